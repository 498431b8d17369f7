"""One variable: splits the interval until Taylor models or intervals close each part, and leaves holes at contacts."""

from contextlib import suppress

from flint import fmpq

from ...kernel.covers import rational_ends
from ...kernel.covers.taylor import TaylorCover
from ...numerics.values import Undecided
from ...terms.tree import Expr
from ..context import Context, Stuck
from .contacts import hole_on_a_line
from .landmarks import landmarks
from .poles import singular_points
from .regions import LooksFalse, Region, Touches, gap_at, slack_at

_NARROW, _VERY_NARROW = fmpq(1, 64), fmpq(1, 4096)
"""Shares of the whole, within which a point of contact is sought among the fractions, and among other constants."""
_FINEST = fmpq(1, 2**100)
_REACH = 0.72
"""A model is tried if its radius is at most this share of the distance to a singular point."""


class Bisection:
    def __init__(self, context: Context, goal: Expr, region: Region, cover: TaylorCover, may_consult: bool) -> None:
        self.context, self.goal, self.region, self.may_consult = context, goal, region, may_consult
        self.cover = cover
        [self.x], self.width = region.variables, self.cover.whole[1] - self.cover.whole[0]
        self.tried: set[Expr] = set()
        self.model_was_vain = False
        """Whether the last model closed nothing. Then intervals, which are cheaper, get the first try."""
        fits_floats = all(end.height_bits() < 900 for end in cover.whole)
        self.poles = singular_points(cover.program) if fits_floats else []
        self.has_kinks = any(op in ("Abs", "Max") for op, _, _ in cover.program.instructions[: cover.signs[0].place])

    def run(self) -> TaylorCover:
        cover, narrow, finest = self.cover, self.width * _NARROW, self.width * _FINEST**3
        while cover.open:
            (low, high), others = cover.open[-1], len(cover.open) - 1
            is_close = self._tested(low, high) or high - low <= narrow
            if not (left := cover.open[others:]):
                continue
            start, end = left[-1][0], left[0][1]
            if high - low <= narrow and end - start <= _FINEST * max(abs(start), abs(end), finest):
                raise Stuck
            if not (is_close and self._leaves_a_hole(start, end)) and left[-1][1] - start > (high - low) / 2:
                cover.cut(str(self._splitting_point(*left[-1])))
        return cover

    def _tested(self, low: fmpq, high: fmpq) -> bool:
        """Whether more than the error of a model may be to blame for what is left of the first interval."""
        cover, count, is_close = self.cover, len(self.cover.open), False
        if self.model_was_vain:
            cover.cut("intervals")
            if len(cover.open) < count:
                return False
        if self._is_within_reach(low, high):
            with suppress(Undecided):
                cover.cut("model")
                is_inside = all(cover.models[place][0] > 0 for place, _ in cover.constraints)
                if cover.open and is_inside and any(cover.models[place][0] < 0 for place, _ in cover.signs):
                    raise LooksFalse
                is_close = any(min(bounds) <= error >> 8 for bounds, error, _ in cover.bounds)
        self.model_was_vain = cover.open[-1:] == [(low, high)]
        return is_close

    def _is_within_reach(self, low: fmpq, high: fmpq) -> bool:
        if self.has_kinks and low < 0 < high:
            return False
        return not self.poles or float(high - low) / 2 <= _REACH * self._clearance((low + high) / 2)

    def _clearance(self, point: fmpq) -> float:
        x = float(point)
        return min([abs(x - pole) for pole in self.poles])

    def _splitting_point(self, low: fmpq, high: fmpq) -> fmpq:
        """The middle, as the singular points see it. It is on a logarithmic scale if the ends are far apart in size."""
        if self.has_kinks and low < 0 < high:
            return fmpq(0)
        if self.poles and (total := sum(weights := [self._clearance(end) ** 0.5 for end in (low, high)])):
            return low + (high - low) * min(max(round(32 * weights[0] / total), 4), 28) / 32
        return _middle(low, high)

    def _leaves_a_hole(self, low: fmpq, high: fmpq) -> bool:
        is_narrow = high - low <= self.width * _NARROW
        first, last = ends = self.region.ends[self.x]
        margin = 2 * (high - low) if is_narrow else 0
        points = [end for end in ends if low - margin <= rational_ends(end)[end is last] <= high + margin]
        if is_narrow and abs(low) + abs(high) < 10**300:
            self.context.budget.spend(10)
            guesses = landmarks(float(low - margin), float(high + margin), high - low <= self.width * _VERY_NARROW)
            start, stop = rational_ends(first)[1], rational_ends(last)[0]
            points += [p for p in guesses if start < rational_ends(p)[0] and rational_ends(p)[1] < stop]
        for point in points:
            if point not in self.tried and self._is_delicate(point, is_narrow):
                if not (hole := hole_on_a_line(self.context, self.goal, self.region, point, self.may_consult)):
                    raise Touches((point,))
                self.cover.cut("hole {} {}".format(*hole))
                return True
        return False

    def _is_delicate(self, point: Expr, is_narrow: bool) -> bool:
        """Whether the gap seems to vanish or to be singular there, and no constraint clearly rules the point out."""
        gap = gap_at(self.context, self.goal, {self.x: point})
        if gap is None and not is_narrow:  # Intervals may yet close the part beside a pole.
            return False
        self.tried.add(point)
        if (gap is not None and gap > 0) or (slack := slack_at(self.context, self.region, {self.x: point})) < 0:
            return False
        if gap is not None and gap < 0 and slack > 0 and not self.region.excludes((point,)):
            raise LooksFalse
        return True


def _middle(low: fmpq, high: fmpq) -> fmpq:
    """The middle, taken on a logarithmic scale if the ends are far apart in size."""
    if high < 0:
        return -_middle(-high, -low)
    if 0 < 4 * low < high:
        return low * 2 ** ((high / low).floor().bit_length() // 2)
    return (low + high) / 2
