"""Reads the facts as a box and constraints."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from flint import acb, arb, fmpq

from ...kernel import rules
from ...kernel.covers import Cover, Sides, rational_ends
from ...numerics.point import Evaluator, Point
from ...numerics.programs import Program
from ...numerics.values import Undecided, Undefined, ball
from ...terms.logic import ORDERS, at_most, less
from ...terms.tree import ONE, Expr, Kind, Number, Symbol
from ..context import Context, Stuck

_Cover = TypeVar("_Cover", bound=Cover)
_WORK_AT_A_POINT = 3000


class LooksFalse(Stuck):
    """A point was met where the goal seems to fail, so no other method need try."""


class Touches(Stuck):
    """The sides seem to be equal somewhere, in a way that no cover settles."""

    def __init__(self, point: tuple[Expr, ...] = (), degree: int = 0) -> None:
        """A point where it does, if one was met. For a polynomial, its highest degree in one variable."""
        self.point, self.degree = point, degree


@dataclass(frozen=True)
class Region:
    """Some variables, and facts about them that the context can recall."""

    variables: tuple[Symbol, ...]
    bounds: tuple[Expr, ...]
    """Each is between a variable and a constant."""
    constraints: tuple[Expr, ...] = ()

    def start(self, kind: type[_Cover], context: Context, goal: Expr) -> _Cover:
        return kind(goal, self.variables, self.bounds + self.constraints, context.budget)

    @cached_property
    def is_bounded(self) -> bool:
        sides = {(bound.args[side], side) for bound in self.bounds for side in (0, 1)}
        return all((x, 0) in sides and (x, 1) in sides for x in self.variables)

    @cached_property
    def ends(self) -> dict[Symbol, tuple[Expr, Expr]]:
        """The tightest, below and above."""

        def tightest(x: Symbol, side: int) -> Expr:
            found = [bound.args[side] for bound in self.bounds if bound.args[1 - side] is x]
            return (min if side else max)(found, key=lambda end: rational_ends(end)[side])

        return {x: (tightest(x, 0), tightest(x, 1)) for x in self.variables}

    @cached_property
    def box(self) -> Sides:
        return [(rational_ends(low)[0], rational_ends(high)[1]) for low, high in self.ends.values()]

    def excludes(self, point: tuple[Expr, ...]) -> bool:
        """Whether a coordinate is an open end."""
        pairs = zip(self.variables, point, strict=True)
        return any(less(x, value) in self.bounds or less(value, x) in self.bounds for x, value in pairs)

    def generic_point(self, choice: int = 1) -> dict[Symbol, fmpq]:
        """One on no simple line."""
        shares = (fmpq(choice * (379 + 211 * axis * (axis + 1)) % 1009, 1009) for axis in range(len(self.variables)))
        sides = zip(self.variables, self.box, shares, strict=True)
        return {x: low + (high - low) * share for x, (low, high), share in sides}


def region_of(context: Context, goal: Expr) -> Region:
    """The variables of the goal, and the bounded ones that a constraint ties to them."""
    bounds, others, sides = context.once(region_of, lambda: _sorted_facts(context))
    if not (goal.is_plain and goal.free) or any(x.kind > Kind.REAL for x in goal.free):
        raise Stuck
    needed = goal.free
    if not others and all(len(sides.get(x, ())) == 2 for x in needed):
        return Region(
            tuple(filter(needed.__contains__, sides)), tuple([each for each in bounds if each.free <= needed])
        )
    derived = context.once(_derived_bounds, lambda: _derived_bounds(context, others, sides))
    bounds, sides = bounds + derived, _sides(bounds + derived)
    bounded = {x for x in sides if len(sides[x]) == 2}
    usable = [fact for fact in others if fact.free <= bounded | goal.free and _can_be_enclosed(context, fact)]
    for _ in usable:
        needed = needed.union(*(fact.free for fact in usable if fact.free & needed))
    variables = tuple(dict.fromkeys([*(x for x in sides if x in needed), *sorted(needed, key=lambda x: x.name)]))
    constraints = (order for fact in usable if fact.free <= needed for order in _as_orders(context, fact))
    if len(variables) > 1 and not needed <= bounded:
        raise Stuck
    return Region(variables, tuple(bound for bound in bounds if bound.free <= needed), tuple(constraints))


def _sorted_facts(context: Context) -> tuple[list[Expr], list[Expr], dict[Symbol, set[int]]]:
    bounds: list[Expr] = []
    others: list[Expr] = []
    for theorem in context.facts:
        if ((fact := theorem.conclusion).op in ORDERS or fact.op == "==") and fact.is_plain and fact.free:
            x, end = fact.args if fact.args[0].free else fact.args[::-1]
            is_bound = type(x) is Symbol and fact.op != "==" and (type(end) is Number or _is_a_plain_end(end))
            (bounds if is_bound else others).append(fact)
    return bounds, others, _sides(bounds)


def _is_a_plain_end(end: Expr) -> bool:
    with suppress(Undecided, Undefined):
        return not end.free and bool(rational_ends(end))
    return False


def _sides(bounds: list[Expr]) -> dict[Symbol, set[int]]:
    sides: dict[Symbol, set[int]] = {}
    for bound in bounds:
        [x] = bound.free
        sides.setdefault(x, set()).add(bound.args[0] is x)
    return sides


def _derived_bounds(context: Context, facts: list[Expr], sides: dict[Symbol, set[int]]) -> list[Expr]:
    """What the ranges make of ends that depend on other variables."""
    found: list[Expr] = []
    symbols = dict.fromkeys(x for fact in facts for x in sorted(fact.free, key=lambda x: x.name))
    for x in (x for x in symbols if len(sides.get(x, ())) < 2 and x.kind <= Kind.REAL):
        from ...numerics.ranges import is_finite, rational
        from ..ranges import ranges

        if values := ranges(context).range(x):
            above = [(less if values.low_open else at_most)(rational(values.low), x)] if is_finite(values.low) else []
            below = (
                [(less if values.high_open else at_most)(x, rational(values.high))] if is_finite(values.high) else []
            )
            found += filter(context.holds, above + below)
    return found


def _can_be_enclosed(context: Context, fact: Expr) -> bool:
    with suppress(Undecided, Undefined):
        program = Program(tuple(fact.free), context.budget)
        return all(x.kind <= Kind.REAL for x in fact.free) and [*map(program.place, fact.args)] != []
    return False


def _as_orders(context: Context, fact: Expr) -> list[Expr]:
    if fact.op != "==":
        return [fact]
    orders = (at_most(*fact.args), ONE), (at_most(*fact.args[::-1]), -ONE)
    return [context.by(rules.combination, order, ((sign, ((fact, 1),)),)).conclusion for order, sign in orders]


def value_at(context: Context, term: Expr, point: Point) -> arb | None:
    """To steer by. It is ``None`` where the term seems to be singular or not real."""
    with suppress(Undecided, Undefined), context.budget.at_most(_WORK_AT_A_POINT):
        value = ball(Evaluator(point, context.budget).value(term))
        return None if isinstance(value, acb) else value
    return None


def gap_at(context: Context, order: Expr, point: Point) -> arb | None:
    return value_at(context, order.args[1] - order.args[0], point)


def slack_at(context: Context, region: Region, point: Point) -> int:
    """1 if each constraint clearly holds, -1 if one clearly fails, and else 0."""
    gaps = [gap_at(context, constraint, point) for constraint in region.constraints]
    return min((0 if gap is None else (gap > 0) - (gap < 0) for gap in gaps), default=1)
