"""Proves inequalities on boxes. ``docs/boxes.md`` describes the methods."""

from .goals import prove_on_box

__all__ = ["prove_on_box"]
