"""Several variables, by interval arithmetic on arrays of boxes, each of shape (variables, 2, count)."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

from ...numerics.interval_arrays import Ends, enclosures, float_ends, gradient, is_regular, outwards, product, summation
from ..theorem import require
from . import Cover, Sides

_MAY_JUMP = ("floor", "sign", "special")
_MOST_PIECES, _LARGEST_END = 1 << 16, 1e300
_STARTS = np.concatenate([[0.0], *(np.arange(2**k) / 2**k for k in range(10))])
_STOPS = np.array([start or 2.0 for start in [*_STARTS[1:], 0.0]])
"""At 2**k + j, the ends of the j-th of 2**k equal pieces."""


def float_box(box: Sides) -> Any:
    return np.array([(float_ends(low)[0], float_ends(high)[1]) for low, high in box])


class IntervalCover(Cover):
    """A cut is a test, ``plain`` or ``slopes``, and a group of digits for each of the first few open boxes.

    The digits say how often to halve it along each axis. One group alone is for all. Holes come before slopes.
    """

    least_of_branches = False

    def __init__(self, *claim: Any) -> None:
        super().__init__(*claim)
        self.open, self.length = float_box(self.box)[:, :, None], len(self.program.instructions)
        require(all(abs(end) < _LARGEST_END for end in self.open.ravel().tolist()), "the box is too large for floats")
        self.places = [sign.place for sign in (*self.signs, *self.constraints)]
        self.gradients: list[list[int]] = []
        self.whole, self.may_jump = self.open, any(op in _MAY_JUMP for op, _, _ in self.program.instructions)
        self.whole.flags.writeable = False

    def _is_closed(self) -> bool:
        return not self.open.size

    def _leave(self, hole: Sides) -> None:
        require(not self.gradients, "a box may stand for its face already")

    @np.errstate(all="ignore")
    def _cut(self, how: str) -> None:
        test, _, groups = how.partition(" ")
        require(test in ("plain", "slopes"), "this is not a cut")
        n, is_for_all = len(self.variables), " " not in groups
        shares = (_cached_shares if is_for_all else _shares)(groups, n)
        count = self.open.shape[2] if is_for_all else shares.shape[2]
        require(count <= self.open.shape[2] and count * shares.shape[3] <= _MOST_PIECES, "the cut is too large")
        lows, highs = self.open[:, :1, :count, None], self.open[:, 1:, :count, None]
        # Neighbours get the same float for their common end.
        boxes = np.minimum(lows + (highs - lows) * shares, highs).reshape(n, 2, -1)
        if test == "slopes" and not self.gradients:
            self.gradients = [gradient(self.program, place) for place in self.places]
        found = enclosures(self.program, boxes, self.length if test == "plain" else None)
        closed = self.signs[0].follows_from(found[self.places[0]][0])
        for place in self.places[1:]:
            closed |= found[place][1] < 0
        if self.open is self.whole:
            self.doubts = {p for p in self.program.conditions if not is_regular(self.program, p, found).all()}
        touches_hole = np.zeros(len(closed), bool)
        for hole in self.holes:
            low, high = float_box([side[::-1] for side in hole]).T[::-1, :, None]  # Rounded inwards.
            closed |= ((low <= boxes[:, 0]) & (boxes[:, 1] <= high)).all(axis=0)
            touches_hole |= ((low <= boxes[:, 1]) & (boxes[:, 0] <= high)).all(axis=0)
        if test == "slopes":
            boxes = self._by_slopes(boxes, found, closed, touches_hole)
        else:
            boxes, self.values = boxes[:, :, ~closed], [found[self.places[0]][:, ~closed]]
        self.open = np.concatenate([boxes, self.open[:, :, count:]], axis=2) if count < self.open.shape[2] else boxes
        self.open.flags.writeable = False

    def _by_slopes(self, boxes: Any, found: Any, closed: Any, touches_hole: Any) -> Any:
        """The boxes that the mean value theorem leaves open. It notes the values at their centres, and the slopes."""
        self.budget.spend(len(boxes) * len(self.places) * (10 + len(closed) / 20))
        slopes = found[self.gradients]
        smooth = np.isfinite(slopes.reshape(-1, len(closed)).sum(axis=0))
        for place in self.program.conditions:
            smooth &= is_regular(self.program, place, found)
        inside = smooth & ~touches_hole
        for place in self.places[1:]:
            inside &= found[place][0] > 0
        # Where nothing else can close a box, and the gap is monotone, only the lower face matters.
        rises, falls = inside & (slopes[0, :, 0] > 0), inside & (slopes[0, :, 1] < 0)
        if not (self.holes or self.doubts or self.may_jump):  # It has a least value, and not on an inner face.
            inner = (rises & (boxes[:, 0] > self.whole[:, 0])) | (falls & (boxes[:, 1] < self.whole[:, 1]))
            closed = closed | inner.any(axis=0)
        (kept,), parts = (~closed).nonzero(), (boxes, slopes, smooth, inside, rises, falls)
        boxes, slopes, smooth, inside, rises, falls = (part.take(kept, axis=-1) for part in parts)
        if not len(kept):
            return boxes
        lows, highs, (down, up) = boxes[:, 0], boxes[:, 1], slopes[0].swapaxes(0, 1)
        np.copyto(lows, highs, where=falls)
        np.copyto(highs, lows, where=rises)
        # Baumann's centre gives the best lower bound. Any point of the box would be sound.
        centres = np.fmin(np.fmax(lows + np.where(inside, down / (down - up), 0.5) * (highs - lows), lows), highs)
        found = enclosures(self.program, centres[:, None].repeat(2, axis=1), self.length)
        values, offsets = [found[place] for place in self.places], outwards(boxes - centres[:, None])
        value, slope = _lagrangian(values, slopes, highs - lows, inside) if values[1:] else (values[0], slopes[0])
        closed = self.signs[0].follows_from(_mean_value(value, slope, offsets)[0])
        for constraint, normal in zip(values[1:], slopes[1:], strict=True):
            closed |= _mean_value(constraint, normal, offsets)[1] < 0
        (left,) = (~(closed & smooth)).nonzero()
        self.values, self.inside = [each.take(left, axis=1) for each in values], inside[left]
        self.slope, self.normals = slope.take(left, axis=2), slopes[1:].take(left, axis=3)
        return boxes.take(left, axis=2)


def _shares(groups: str, n: int) -> Any:
    """The ends, from 0, of the pieces that so many halvings along each axis make of each box.

    The last end is 2 instead of 1, so that no rounding leaves it short of the box's own.
    """
    codes = np.frombuffer(f"{groups} ".encode(), np.uint8).reshape(-1, n + 1)
    halvings = (codes[:, :n] - ord("0")).T.astype(np.int32)  # Bytes wrap around, so none is negative.
    require(halvings.max() <= 9 and (codes[:, n] == ord(" ")).all(), "this is not a cut")
    so_far = halvings.cumsum(axis=0, dtype=np.int32)
    times = int(so_far[-1, 0])
    require((so_far[-1] == times).all() and len(codes) << times <= _MOST_PIECES, "the cuts are unequal")
    counts = (1 << halvings)[:, :, None]
    positions = ((np.arange(1 << times, dtype=np.int32) >> (so_far - halvings)[:, :, None]) & (counts - 1)) + counts
    return np.stack([_STARTS.take(positions), _STOPS.take(positions)], axis=1)


_cached_shares = lru_cache(maxsize=256)(_shares)


def _mean_value(value: Ends, slopes: Any, offsets: Any) -> Ends:
    return _plain_sum(len(slopes) + 1)(np.concatenate([value[None], product(slopes, offsets)])[None])[0]


@cache
def _plain_sum(terms: int) -> Any:
    return summation([[1.0] * terms], [0.0])


def _lagrangian(values: list[Ends], slopes: Any, widths: Any, inside: Any) -> tuple[Ends, Any]:
    """The gap less multiples of the constraints: at most the gap where they hold, for any multipliers >= 0.

    Least squares picks those that make it flattest, and keeps small the ones of constraints with room to spare.
    """
    middles, (value, *constraints), slope = (slopes[:, :, 0] + slopes[:, :, 1]) * (widths / 4), values, slopes[0]
    products, others = np.einsum("iab,jab->ijb", middles[1:], middles), range(len(constraints))
    norms = products[others, range(1, len(values))] + np.fmax([c[0] for c in constraints], 0) ** 2 / 4
    products[others, range(1, len(values))] = 0
    products *= np.where((norms > 0) & ~inside, -1 / norms, 0)[:, None]
    weights = np.zeros((len(values), len(inside)))
    weights[0] = -1
    for k in [*others] * (6 if constraints[1:] else 1):
        weights[k + 1] = np.fmax(np.einsum("jb,jb->b", products[k], weights), 0)
    multipliers = weights[1:]
    for multiplier, constraint, normal in zip(multipliers, constraints, slopes[1:], strict=True):
        value = outwards(value - outwards(multiplier * constraint)[::-1])
        slope = outwards(slope - outwards(multiplier * normal)[:, ::-1])
    return value, slope
