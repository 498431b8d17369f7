"""One variable: bisect, bound each piece by a Taylor model, and treat touching points by expansions."""

from collections.abc import Sequence
from itertools import groupby

from flint import arb, arb_poly

from ...numerics.series import capped
from ...terms.tree import Expr
from ..proof import Proof
from .claims import Claim, LooksFalse, end_enclosure
from .expansions import sign_beside
from .intervals import Interval, enclose
from .landmarks import landmarks
from .taylor import LENGTH, PARTS, NoModel, lower_bounds, models

_DEEPEST = 90


def by_bisection(claim: Claim, gaps: Sequence[Expr] = ()) -> Proof | None:
    """If there are ``gaps``, the claim's own is the least of them."""
    with capped(LENGTH):
        return _Bisection(claim, gaps).run()


class _Bisection:
    def __init__(self, claim: Claim, gaps: Sequence[Expr]) -> None:
        self.claim, self.tape = claim, claim.tape_of(*gaps) if gaps else claim.tape
        self.branches = [self.tape.places[gap] for gap in gaps or [claim.gap]]
        (self.variable,) = claim.region.variables
        self.constraints = [self.tape.places[gap] for gap, _ in claim.region.constraints]
        self.tried: set[Expr] = set()
        self.settled: list[Interval] = []
        self.premises: list[Proof] = []

    def run(self) -> Proof | None:
        variable, (start, end) = self.variable, self.claim.region.box[0]
        parts, _ = self._open_parts(start, end, 0)
        ends = (variable.low, 1, variable.low_open), (variable.high, -1, variable.high_open)
        for point, side, is_open in ends if parts else ():
            self.tried.add(point)
            is_left = parts[0][0] <= start if side > 0 else parts[-1][1] >= end
            if is_left and self._is_delicate(point, is_open) and not self._settle_near(point, (side,), is_open):
                return None
        pending, count = [(*part, 1) for part in reversed(parts)], 1
        while pending:
            low, high, depth = pending.pop()
            if self.settled and any(start < high and low < end for start, end in self.settled):
                pending += [(*part, depth) for part in self._unsettled(low, high)]
                continue
            parts, is_close = self._open_parts(low, high, depth)
            count += 1
            if parts and depth > _DEEPEST:
                return None
            contact = self._touching_point(parts[0][0], parts[-1][1], depth) if parts and is_close else None
            if contact is not None and not self._settle_near(contact, (-1, 1), excluded=False):
                return None
            pending += [(*part, depth + 1) for part in reversed(parts)]
        reason = "by Taylor models on subintervals ({} in all)" + (", and expansions:" if self.premises else "")
        return self.claim.proof("taylor", reason, count, premises=self.premises)

    def _unsettled(self, low: arb, high: arb) -> list[Interval]:
        parts = [(low, high)]
        for start, end in self.settled:
            parts = [(a, b) for c, d in parts for a, b in ((c, min(d, start)), (max(c, end), d)) if a < b]
        return parts

    def _is_delicate(self, point: Expr, excluded: bool = False) -> bool:
        """Whether the gap seems to vanish or to be singular at a point that no constraint clearly rules out."""
        found = enclose(self.tape, [end_enclosure(point)])
        low, high = self._gap(found)
        if any(found[place][1] < 0 for place in self.constraints):
            return False
        if high < 0 and not excluded and all(found[place][0] > 0 for place in self.constraints):
            raise LooksFalse
        return not low > 0 and not (high < 0 and self.constraints)

    def _touching_point(self, low: arb, high: arb, depth: int) -> Expr | None:
        self.claim.budget.spend(10)
        start, end = end_enclosure(self.variable.low)[1], end_enclosure(self.variable.high)[0]
        margin = 2 * (high - low)
        for point in landmarks(float(low - margin), float(high + margin), irrational=depth >= 4 and depth % 2 == 0):
            if point not in self.tried:
                self.tried.add(point)
                below, above = end_enclosure(point)
                if start < below and above < end and self._is_delicate(point):
                    return point
        return None

    def _settle_near(self, point: Expr, sides: tuple[int, ...], excluded: bool) -> bool:
        if not excluded and not self.claim.holds_at([point]):
            return False
        start, end = below, above = end_enclosure(point)
        for side in sides:
            found = sign_beside(self.claim, point, side)
            if found is None:
                return False
            reach, proof = found
            start, end = (start, (below + reach).lower()) if side > 0 else ((above - reach).upper(), end)
            self.premises.append(proof)
        self.settled.append((start, end))
        return True

    def _open_parts(self, low: arb, high: arb, depth: int) -> tuple[list[Interval], bool]:
        """The parts of an interval that are left, in order, and whether the gap may come near 0 or be singular."""
        middle = ((low + high) / 2).mid()
        radius = max((high - middle).upper(), (middle - low).upper())
        self.claim.budget.spend(6)
        try:
            is_open, is_close = self._examined(models(self.tape, middle, radius))
            is_close = depth >= 2 and (is_close or depth % 3 == 0)
        except NoModel:
            is_open, is_close = [True] * PARTS, depth > 0
        if not any(is_open) or (is_close and self._holds_by_intervals(low, high)):
            return [], False
        parts, done, step = [], -PARTS // 2, 2 * radius / PARTS
        for is_left, run in groupby(is_open):
            first, done = done, done + len([*run])
            if is_left:
                start, end = max(low, (middle + first * step).lower()), min(high, (middle + done * step).upper())
                cut = _splitting_point(start, end) if done - first > PARTS // 2 else None
                parts += [(start, end)] if cut is None else [(start, cut), (cut, end)]
        return parts, is_close and depth >= 2

    def _examined(self, found: list[arb_poly]) -> tuple[list[bool], bool]:
        """Whether each part is left open, and whether more than the error of the models is to blame."""
        is_open, is_close, follows = [False] * PARTS, False, self.claim.sign.follows_from
        for place in self.branches:
            bounds, error, _ = lower_bounds(found[place])
            if follows((least := min(bounds)) - error):
                continue
            if found[place][0] < 0 and all(found[other][0] > 0 for other in self.constraints):
                raise LooksFalse
            is_open = [was or not bound > error for was, bound in zip(is_open, bounds, strict=True)]
            is_close |= least <= 0
        for place in self.constraints:
            bounds, error, _ = lower_bounds(-found[place])
            is_open = [was and not bound > error for was, bound in zip(is_open, bounds, strict=True)]
        return is_open, is_close

    def _gap(self, found: list[Interval]) -> Interval:
        return min(found[place][0] for place in self.branches), min(found[place][1] for place in self.branches)

    def _holds_by_intervals(self, low: arb, high: arb) -> bool:
        found = enclose(self.tape, [(low, high)])
        least, most = self._gap(found)
        if most < 0 and all(found[place][0] > 0 for place in self.constraints):
            raise LooksFalse
        return self.claim.sign.follows_from(least) or any(found[place][1] < 0 for place in self.constraints)


def _splitting_point(low: arb, high: arb) -> arb:
    """The middle, taken on a logarithmic scale if the ends are far apart in size."""
    if (low > 0 and high > 4 * low) or (high < 0 and low < 4 * high):
        return ((low * high).sqrt() * low.sgn()).mid()
    return ((low + high) / 2).mid()
