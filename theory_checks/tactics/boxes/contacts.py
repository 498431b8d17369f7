"""Proves an order on a small box around a point where its sides touch, or where one is singular."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from flint import fmpq

from ...kernel import rules
from ...kernel.covers import Sides, rational_ends, within
from ...kernel.theorem import Rejected, Theorem
from ...semantics.calculus import NoDerivative, derivative
from ...terms.build import substitute
from ...terms.logic import all_of, equal, implies, less, negate
from ...terms.tree import FALSE, TRUE, Expr, Symbol
from ..context import FAILURES, Context, Stuck
from .regions import Region, gap_at, value_at

_SHRINKINGS = (3, 5, 7, 10, 14, 24, 48)
_HIGHEST_ORDER, _LARGEST_DERIVATIVE = 8, 30_000
_DEPTH_FOR_CONSTANTS = 2


class _TooWide(Exception):
    """A smaller hole may do."""


def hole_around(context: Context, goal: Expr, region: Region, point: tuple[Expr, ...], order: int = 2) -> Sides | None:
    """A box on which the goal is now proved, by the first derivative that does not vanish at the point."""
    sides = [(value is low) - (value is high) for value, (low, high) in zip(point, region.ends.values(), strict=True)]
    placed = tuple(zip(region.variables, point, sides, strict=True))
    for there, hole in _shrinking(context, region, point):
        try:
            _by_contact(there, goal, (*region.bounds, *within(region.variables, hole)), placed, order)
        except _TooWide:
            continue
        except FAILURES:
            break
        return hole
    return None


def hole_on_a_line(
    context: Context, goal: Expr, region: Region, point: Expr, may_consult: bool
) -> tuple[fmpq, fmpq] | None:
    [x] = region.variables
    order = _order_of_contact(context, goal, x, point)
    if (
        order
        and (order % 2 == 0 or point in region.ends[x])
        and (hole := hole_around(context, goal, region, (point,), order))
    ):
        return hole[0]
    for there, hole in _shrinking(context, region, (point,)):
        try:
            _SideBySide(context, goal, region, point, within((x,), hole), may_consult).prove(there)
        except _TooWide:
            continue
        except FAILURES:
            break
        return hole[0]
    return None


def _shrinking(context: Context, region: Region, point: tuple[Expr, ...]) -> Iterator[tuple[Context, Sides]]:
    for bits in _SHRINKINGS:
        hole = []
        for (below, above), (low, high) in zip(map(rational_ends, point), region.box, strict=True):
            size = high - low if len(point) > 1 else min(high - low, fmpq(2))
            step = fmpq(2) ** (size.p.bit_length() - size.q.bit_length() - bits - 2)
            hole.append((((below / step).floor() - 4) * step, ((above / step).ceil() + 4) * step))
        yield context.assuming(*within(region.variables, hole)), hole


def _by_contact(
    context: Context, goal: Expr, bounds: tuple[Expr, ...], point: tuple[tuple[Symbol, Expr, int], ...], order: int
) -> Theorem:
    context.budget.spend(min(goal.size, 300) * (order + len(point)) ** 2)
    asked = []

    def premise(there: Context, formula: Expr) -> Theorem | None:
        asked.append(formula)
        return _of_constants(there, formula) if not formula.free else None

    try:
        return context.by(rules.contact, goal, bounds, point, order, each=premise)
    except Rejected:
        raise Stuck if asked else _TooWide from None


def _of_constants(context: Context, formula: Expr) -> Theorem | None:
    """A relation that is likely to hold with equality."""
    if theorem := context.holds(formula):
        return theorem
    deeper = context.at_depth(_DEPTH_FOR_CONSTANTS)
    if formula.op == "<=" and deeper.attempt(equation := equal(*formula.args)):
        return deeper.knowing(deeper.prove(equation)).attempt(formula)
    return deeper.attempt(formula)


def _order_of_contact(context: Context, goal: Expr, x: Symbol, point: Expr) -> int | None:
    """That of the first derivative of the gap that does not seem to vanish, if the gap seems smooth."""
    slope = goal.args[1] - goal.args[0]
    with suppress(NoDerivative):
        for order in range(_HIGHEST_ORDER + 1):
            if slope.size > _LARGEST_DERIVATIVE or (value := value_at(context, slope, {x: point})) is None:
                break
            if value != 0 and order:
                return order
            slope = derivative(slope, x)
    return None


class _SideBySide:
    """Above the point, below it, and at it. On one side it is enough that a constraint fails."""

    def __init__(
        self, outside: Context, goal: Expr, region: Region, point: Expr, hole: tuple[Expr, ...], may_consult: bool
    ) -> None:
        self.goal, self.region, self.point, self.hole, self.may_consult = goal, region, point, hole, may_consult
        [self.x], self.outside = region.variables, outside

    def prove(self, context: Context) -> Theorem:
        above, below = less(self.point, self.x), less(self.x, self.point)

        def not_above(there: Context) -> Theorem:
            return in_cases(there, below, self.goal, lambda left: self._beside(left, -1), self._at_the_point)

        return in_cases(context, above, self.goal, lambda right: self._beside(right, 1), not_above)

    def _at_the_point(self, context: Context) -> Theorem:
        from ..rewriting.equations import rewritten, rewritten_back

        equation = context.lemma("order.antisymmetry", x=self.x, y=self.point)
        for constraint in self.region.constraints:
            if context.holds(negate(broken := rewritten(context, constraint, [equation]).conclusion)):
                return context.by(rules.contradiction, broken, self.goal)
        if not _of_constants(context, substitute(self.goal, {self.x: self.point})):
            raise Stuck
        return rewritten_back(context, self.goal, [equation])

    def _beside(self, context: Context, side: int) -> Theorem:
        nearby = {self.x: self.point + side * (self.hole[1].args[1] - self.hole[0].args[0]) / 2**20}
        for constraint in self.region.constraints:
            if (gap := gap_at(context, constraint, nearby)) is not None and gap < 0:
                self._order_beside(context, negate(constraint), side)
                return context.by(rules.contradiction, constraint, self.goal)
        return self._order_beside(context, self.goal, side)

    def _order_beside(self, context: Context, goal: Expr, side: int) -> Theorem:
        past, within_reach = less(*(self.point, self.x)[::side]), self.hole[side > 0]
        if theorem := context.holds(goal):
            return theorem
        if order := _order_of_contact(context, goal, self.x, self.point):
            with suppress(*FAILURES):
                return _by_contact(context, goal, (past, within_reach), ((self.x, self.point, side),), order)
        if not self.may_consult:
            raise Stuck
        from ..advising import by_oracle

        # The oracle is asked where the hole is not assumed, so that a smaller hole may use the same answers.
        if not by_oracle(self.outside, "singularities", subject := implies(all_of(past, within_reach), goal)):
            raise _TooWide
        return context.by(rules.modus_ponens, subject)


def in_cases(context: Context, condition: Expr, goal: Expr, *provers: Callable[[Context], Theorem]) -> Theorem:
    """The first prover is for where the condition is true, and the second for where it is false."""
    for case, prove in zip((condition, negate(condition)), provers, strict=True):
        there = context.assuming(case)
        there.by(rules.contradiction, TRUE, goal) if there.holds(FALSE) else prove(there)
    return context.by(rules.true_or_false, condition, goal)
