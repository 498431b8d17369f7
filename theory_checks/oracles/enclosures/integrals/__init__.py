"""Enclosures of integrals."""

from .improper import closed_integral, integral

__all__ = ["closed_integral", "integral"]
