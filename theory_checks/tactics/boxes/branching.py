"""Several variables: branch and bound. It chooses where to cut, and leaves holes at isolated points of contact."""

from typing import Any

import numpy as np

from ...kernel.covers import Sides
from ...kernel.covers.intervals import IntervalCover
from ...numerics.interval_arrays import enclosures
from ...terms.tree import Expr
from ..context import Context, Stuck
from .landmarks import landmarks
from .regions import LooksFalse, Region, Touches, gap_at, slack_at

_BATCH, _MOST_CONTACTS = 1024, 16
_HALVINGS, _HALVINGS_IN_ARB, _CLUSTER = 9, 6, 16
_NARROWEST = 2.0**-44


class BranchAndBound:
    def __init__(self, context: Context, goal: Expr, region: Region, cover: IntervalCover) -> None:
        self.context, self.goal, self.region = context, goal, region
        self.cover = cover
        self.whole, self.dimension = self.cover.open[:, :, 0], len(region.variables)
        # So many halvings of one box give enough boxes for the work to outweigh the cost of the calls.
        through_arb = any(op in ("special", "polynomial", "erfc") for op, _, _ in self.cover.program.instructions)
        self.halvings, self.made = _HALVINGS_IN_ARB if through_arb else _HALVINGS, 0
        self.tried: set[tuple[Expr, ...]] = set()

    @np.errstate(all="ignore")
    def run(self) -> IntervalCover:
        self._cut_evenly("plain", self.halvings)
        if self.cover.is_complete:
            return self.cover
        if self._has_a_singular_face():
            raise Stuck
        (low, high), times = self.cover.values[0], self._times(self.cover.open.shape[2])
        if times and ((high + low) * 2 ** (times / self.dimension) > high - low).all():
            self._cut_evenly("plain", times)
        while (hole := self._searched()) is not None:
            if len(holes := [*self.cover.holes, hole]) > _MOST_CONTACTS:
                raise Stuck
            self.cover, self.made = self.region.start(IntervalCover, self.context, self.goal), 0
            for each in holes:
                self.cover.cut(" ".join(["hole", *(str(end) for side in each for end in side)]))
            self._cut_evenly("plain", self.halvings)
        return self.cover

    def _times(self, count: int) -> int:
        return max(0, self.halvings - (count - 1).bit_length())

    def _cut_evenly(self, test: str, times: int) -> None:
        n = self.dimension
        digits = (str(times // n + ((axis - self.made) % n < times % n)) for axis in range(n))
        self.cover.cut(f"{test} {''.join(digits)}")
        self.made += times

    def _searched(self) -> Sides | None:
        """Cuts until nothing is open, or a hole is called for."""
        cover, waiting, rounds = self.cover, np.empty((self.dimension, 0)), 0
        least = 0.0
        if not cover.is_complete:
            self._cut_evenly("slopes", self._times(cover.open.shape[2]))
        while not cover.is_complete:
            rounds, count = rounds + 1, cover.open.shape[2] - waiting.shape[1]
            if count:
                smears = self._smears(cover.open[:, :, :count])
                value, *constraints = cover.values
                if value[1].min() < 0 and np.all([value[1] < 0, *(c[0] > 0 for c in constraints)], axis=0).any():
                    raise LooksFalse
                is_stuck, lowest = not smears.any(axis=0).all(), np.fmin(value[1], np.inf).argmin()
                # Near a contact, the least value that is seen keeps falling.
                is_level, least = 0 < least < 2 * value[0, lowest] and rounds % 4, value[1, lowest]
                if ((rounds >= 3 and not is_level) or is_stuck) and (hole := self._hole_near(cover.open[:, :, lowest])):
                    return hole
                if is_stuck:
                    raise Stuck
                waiting = np.concatenate([smears, waiting], axis=1)
            cover.cut(self._halvings_for(waiting[:, :_BATCH]))
            waiting = waiting[:, _BATCH:]
        return None

    def _smears(self, boxes: Any) -> Any:
        """Each variable's share in the width of the bounds. Where slopes are not finite, its relative width."""
        widths, cover = boxes[:, 1] - boxes[:, 0], self.cover
        smears = np.abs(cover.slope).max(axis=1) * widths
        if len(cover.normals):
            shares = np.abs(cover.normals).max(axis=2) * widths
            blurred = np.nan_to_num(shares / shares.sum(axis=1, keepdims=True)).mean(axis=0)
            smears = smears / smears.sum(axis=0) + np.where(cover.inside, 0, blurred / 2)
        relative = np.fmax(widths / (self.whole[:, 1:] - self.whole[:, :1]), 0.0)
        return np.where(np.isfinite(smears).all(axis=0), smears, relative) * (relative > _NARROWEST)

    def _halvings_for(self, smears: Any) -> str:
        """The k-th halving along an axis takes away a share 2**-k of its smear. The most useful ones are made."""
        n, count = smears.shape
        extra = self.halvings == _HALVINGS and count >= _CLUSTER  # Many boxes mean many rounds, so larger ones pay.
        times = max(1, self.halvings + 1 + extra - count.bit_length())
        gains = (smears[:, None] * 0.5 ** np.arange(times)[:, None]).reshape(-1, count)
        axes = (-gains).argsort(axis=0, kind="stable")[:times] // times
        text = np.full((count, n + 1), ord(" "), np.uint8)
        text[:, 1:] = (axes[:, :, None] == np.arange(n)).sum(axis=0) + ord("0")
        return "slopes" + text.tobytes().decode()

    def _has_a_singular_face(self) -> bool:
        """Whether the enclosure has no lower bound on a face, as for x*log(x) at 0: no cut mends that."""
        if self.region.constraints or (self.cover.values[0][0] > -np.inf).all():
            return False
        n, (lows, highs) = self.dimension, self.whole.T
        points = (lows + 0.4 * (highs - lows))[:, None].repeat(2 * n, axis=1)
        points[np.arange(n).repeat(2), np.arange(2 * n)] = self.whole.ravel()
        found = enclosures(self.cover.program, points[:, None].repeat(2, axis=1), self.cover.length)
        return not (found[self.cover.places[0]][0] > -np.inf).all()

    def _hole_near(self, box: Any) -> Sides | None:
        """Tries the simplest point near a box. Gaps often vanish where variables are equal, too."""
        self.context.budget.spend(10 * len(box))
        around = box + np.outer(2 * (box[:, 1] - box[:, 0]), (-1, 1))
        points = [tuple(self._landmark(axis, *ends) for axis, ends in enumerate(around.tolist()))]
        low, high = around[:, 0].max(), around[:, 1].min()
        if low < high and (self.whole == self.whole[0]).all():
            points.append((self._landmark(0, float(low), float(high)),) * len(box))
        return next(filter(None, map(self._hole_at, points)), None)

    def _hole_at(self, point: tuple[Expr, ...]) -> Sides | None:
        context, region, values = self.context, self.region, dict(zip(self.region.variables, point, strict=True))
        if point in self.tried:
            return None
        self.tried.add(point)
        if (gap := gap_at(context, self.goal, values)) is None or gap != 0 or slack_at(context, region, values) < 0:
            return None
        from .contacts import hole_around

        if hole := hole_around(context, self.goal, region, point):
            return hole
        raise Touches(point)

    def _landmark(self, axis: int, low: float, high: float) -> Expr:
        (start, end), (first, last) = self.whole[axis], self.region.ends[self.region.variables[axis]]
        margin = (end - start) * _NARROWEST
        if low <= start + margin or high >= end - margin:
            return first if low <= start + margin else last
        found = landmarks(low, high, irrational=high - low < (end - start) / 512)
        return found[0] if found else first  # There is none where a reciprocal overflows.
