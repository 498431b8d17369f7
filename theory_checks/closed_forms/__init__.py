"""Closed forms of sums, products, integrals and limits. ``docs/closed-forms.md`` describes the methods."""

from .elimination import eliminate

__all__ = ["eliminate"]
