"""One variable: bisect, bound each piece by a Taylor model, and treat touching points by expansions."""

from enum import Enum, auto

from flint import arb

from ...evaluate.series import capped
from ...language.tree import Expr
from ..proof import Proof
from .cases import worst_branches
from .claims import Claim, LooksFalse, end_enclosure
from .expansions import sign_beside
from .intervals import Interval, enclose
from .landmarks import landmarks
from .taylor import LENGTH, NoModel, control_points, models

_DEEPEST = 90


class _Outlook(Enum):
    HOLDS = auto()
    TOO_WIDE = auto()
    CLOSE = auto()
    """The gap may come near 0, or be singular."""


def by_bisection(claim: Claim) -> Proof | None:
    with capped(LENGTH):
        return _Bisection(claim).run()


class _Bisection:
    def __init__(self, claim: Claim) -> None:
        gaps = worst_branches(claim.gap)
        self.claim, self.tape = claim, claim.about(claim.gap).tape if gaps else claim.tape
        self.output, *self.branches = map(self.tape.place, [claim.gap, *(gaps or [claim.gap])])
        (self.variable,) = claim.region.variables
        self.constraints = [self.tape.places[gap] for gap, _ in claim.region.constraints]
        self.tried: set[Expr] = set()
        self.settled: list[Interval] = []
        self.premises: list[Proof] = []

    def run(self) -> Proof | None:
        variable = self.variable
        for end, side, is_open in ((variable.low, 1, variable.low_open), (variable.high, -1, variable.high_open)):
            self.tried.add(end)
            if self._is_delicate(end, is_open) and not self._settle_near(end, (side,), is_open):
                return None
        pending, pieces = [(*self.claim.region.box[0], 0)], 0
        while pending:
            low, high, depth = pending.pop()
            if self.settled and any(start < high and low < end for start, end in self.settled):
                pending += [(*part, depth) for part in self._unsettled(low, high)]
                continue
            outlook = self._outlook(low, high, depth)
            if outlook is _Outlook.HOLDS:
                pieces += 1
            elif depth > _DEEPEST:
                return None
            elif outlook is _Outlook.CLOSE and (point := self._touching_point(low, high, depth)) is not None:
                if not self._settle_near(point, (-1, 1), excluded=False):
                    return None
                pending.append((low, high, depth + 1))
            else:
                middle = _splitting_point(low, high)
                pending += [(middle, high, depth + 1), (low, middle, depth + 1)]
        reason = "by Taylor models on subintervals ({} in all)" + (", and expansions:" if self.premises else "")
        return self.claim.proof("taylor", reason, pieces, premises=self.premises)

    def _unsettled(self, low: arb, high: arb) -> list[Interval]:
        parts = [(low, high)]
        for start, end in self.settled:
            parts = [(a, b) for c, d in parts for a, b in ((c, min(d, start)), (max(c, end), d)) if a < b]
        return parts

    def _is_delicate(self, point: Expr, excluded: bool = False) -> bool:
        """Whether the gap seems to vanish or to be singular at a point that no constraint clearly rules out."""
        found = enclose(self.tape, [end_enclosure(point)])
        low, high = found[self.output]
        if any(found[place][1] < 0 for place in self.constraints):
            return False
        if high < 0 and not excluded and all(found[place][0] > 0 for place in self.constraints):
            raise LooksFalse
        return not low > 0 and not (high < 0 and self.constraints)

    def _touching_point(self, low: arb, high: arb, depth: int) -> Expr | None:
        if depth < 4:
            return None
        self.claim.budget.spend(10)
        start, end = end_enclosure(self.variable.low)[1], end_enclosure(self.variable.high)[0]
        margin = 2 * (high - low)
        for point in landmarks(float(low - margin), float(high + margin), irrational=depth >= 10 and depth % 4 == 0):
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

    def _outlook(self, low: arb, high: arb, depth: int) -> _Outlook:
        middle = ((low + high) / 2).mid()
        radius = max((high - middle).upper(), (middle - low).upper())
        self.claim.budget.spend(6)
        try:
            found = models(self.tape, middle, radius)
        except NoModel:
            return _Outlook.HOLDS if self._holds_by_intervals(low, high) else _Outlook.CLOSE
        points = [point for place in self.branches for point in control_points(found[place])]
        if all(map(self.claim.sign.follows_from, points)):
            return _Outlook.HOLDS
        if any(all(point < 0 for point in control_points(found[place])) for place in self.constraints):
            return _Outlook.HOLDS
        if any(found[place][0] < 0 for place in self.branches) and all(found[p][0] > 0 for p in self.constraints):
            raise LooksFalse
        if depth < 3 or (all(point.mid() > 0 for point in points) and depth % 3):
            return _Outlook.TOO_WIDE
        return _Outlook.HOLDS if self._holds_by_intervals(low, high) else _Outlook.CLOSE

    def _holds_by_intervals(self, low: arb, high: arb) -> bool:
        found = enclose(self.tape, [(low, high)])
        if found[self.output][1] < 0 and all(found[place][0] > 0 for place in self.constraints):
            raise LooksFalse
        return self.claim.sign.follows_from(found[self.output][0]) or any(found[p][1] < 0 for p in self.constraints)


def _splitting_point(low: arb, high: arb) -> arb:
    """The middle, taken on a logarithmic scale if the ends are far apart in size."""
    if (low > 0 and high > 4 * low) or (high < 0 and low < 4 * high):
        return ((low * high).sqrt() * low.sgn()).mid()
    return ((low + high) / 2).mid()
