"""Cuts each of an array of boxes, of shape (variables, 2, count), into many pieces at once."""

from functools import cache
from typing import Any

import numpy as np


def shares(halvings: Any, times: int) -> Any:
    """The ends, between 0 and 1, of the pieces that so many halvings along each axis make of each box."""
    earlier, counts = (halvings.cumsum(axis=0) - halvings)[:, :, None], (1 << halvings)[:, :, None]
    positions = (np.arange(1 << times) >> earlier) & (counts - 1)
    return (positions[:, None] + np.array([[[0.0]], [[1.0]]])) / counts[:, None]


@cache
def even_grid(dimension: int, times: int, earlier: int = 0) -> Any:
    """The shares for halvings that take the axes in turn, after some earlier ones."""
    turns = np.arange(earlier, earlier + times) % dimension
    return shares(np.bincount(turns, minlength=dimension)[:, None], times)


def cut(boxes: Any, ends: Any) -> Any:
    """At the given shares. Neighbours get the same float for their common end, and rounding keeps the order."""
    lows, highs = boxes[:, :1, :, None], boxes[:, 1:, :, None]
    return np.where(ends == 1, highs, lows + (highs - lows) * ends).reshape(len(boxes), 2, -1)
