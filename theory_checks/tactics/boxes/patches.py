"""A polynomial in several variables: halves the boxes whose Bernstein coefficients are too low."""

from typing import Any

from ...kernel.covers.bernstein import BernsteinCover, Patches
from ..context import Stuck
from .regions import LooksFalse, Touches

_MOST_ROUNDS, _WORTH_A_CUT = 200, 1000
_ROUNDING = 1 << 8
"""In units, what a coefficient may have lost."""


def by_patches(cover: BernsteinCover) -> BernsteinCover:
    if cover.parts is None:
        cover.cut("expand")
    parts = cover.parts or []
    seen = [_least_corner(part) for part in parts] if not cover.is_complete else []
    for _ in range(_MOST_ROUNDS):
        if cover.is_complete:
            return cover
        room = sum((least * part.unit for least, part in zip(seen, parts, strict=True)), cover.constant)
        blur = _ROUNDING * sum(part.unit for part in parts)
        if not parts and room * 10**25 > -1:
            raise Touches
        if room < -blur:
            raise Stuck if cover.constraints else LooksFalse
        doubts = [(least - part.low) * part.unit for least, part in zip(seen, parts, strict=True)]
        index = doubts.index(max(doubts))
        if doubts[index] <= blur or (room <= blur and len(cover.cuts) > 3 * len(parts)):
            raise Touches(degree=max(max(part.degrees) for part in parts))
        part = parts[index]
        level = max(part.low + 1, min(seen[index], part.low + int((-cover.lower_bound / part.unit).ceil()) + 1))
        level = min(level, seen[index] - int((room / len(parts) / part.unit).floor())) if parts[1:] else level
        cover.cut(" ".join(map(str, [index, level := max(level, part.low + 1), *_axes(part, level)])))
        seen[index] = min(seen[index], _least_corner(part))
    raise Stuck


def _least_corner(part: Patches) -> int:
    """The coefficient at a corner is the value there."""
    return int(part.grids[(slice(None), *(slice(None, None, n) for n in part.degrees))].min())


def _axes(part: Patches, level: int) -> list[int]:
    """Where the lowest box bends most, and again while there are too few coefficients to be worth a cut."""
    lowest, size = part.grids[part.lows.argmin()], int((part.lows < level).sum()) * part.grids[0].size
    bends, axes = [_convexity(lowest, axis, n) for axis, n in enumerate(part.degrees)], list[int]()
    while not axes or size << len(axes) < _WORTH_A_CUT:
        axes.append(bends.index(max(bends)))
        bends[axes[-1]] /= 4
    return axes


def _convexity(grid: Any, axis: int, degree: int) -> float:
    """Only along an axis where the coefficients bend upwards can the least of them be off the corners."""
    if degree < 2:
        return -1
    rows = grid.swapaxes(axis, 0)
    return float((rows[2:] - 2 * rows[1:-1] + rows[:-2]).max()) * degree
