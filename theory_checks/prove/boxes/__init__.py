"""Proves inequalities on boxes. ``docs/boxes.md`` describes the methods."""

from .goals import prove_on_box
from .rehearsal import warm_up

__all__ = ["prove_on_box", "warm_up"]
