"""Enclosures of integrals."""

from .improper import integral

__all__ = ["integral"]
