"""A few points where some facts hold. A goal that fails at one is not worth trying."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random

from flint import acb, ctx, fmpq

from ..budget import Budget
from ..numerics.point import Evaluator
from ..numerics.ranges import Range, is_finite, rational
from ..numerics.values import Undecided, Undefined, Value
from ..terms.logic import ORDERS
from ..terms.tree import Expr, I, Kind, Number, Symbol, walk

_WANTED, _DRAWS, _WORK_A_POINT = 8, 40, 400
_SHARES = [fmpq(p, q) for p, q in ((3, 7), (1, 19), (10, 11), (2, 3), (1, 5), (1, 300), (299, 300))]
_DISTANCES = [fmpq(p, q) for p, q in ((2, 7), (13, 9), (17, 4), (1, 23), (31, 1), (5, 6), (8, 3))]
Point = dict[Symbol, Expr]


class Samples:
    def __init__(self, facts: Sequence[Expr], budget: Budget) -> None:
        self.facts, self.budget, self.random = facts, budget, Random(0)
        self.symbols = [x for x in walk(*facts) if isinstance(x, Symbol) and any(x in fact.free for fact in facts)]
        self.points: list[Point] = []
        self._refuted: dict[Expr, bool] = {}
        for _ in range(_DRAWS if all(fact.is_plain for fact in facts) else 0):
            point = self._completed({}, self.symbols)
            if len(self.points) < _WANTED and all(self._truth(fact, point) for fact in facts):
                self.points.append(point)
            if len(self.points) == _WANTED:
                break

    def refute(self, goal: Expr) -> bool:
        """Whether the goal is false or undefined at one of the points."""
        if goal not in self._refuted:
            points = self.points if goal.free else self.points[:1]
            self._refuted[goal] = goal.is_plain and any(self._truth(goal, point) is False for point in points)
        return self._refuted[goal]

    def values(self, term: Expr) -> list[Value]:
        """At each point where it has one."""
        found = (self._value(term, self._with(point, term)) for point in self.points if term.is_plain)
        return [value for value in found if value is not None]

    def signs(self, term: Expr) -> set[int]:
        """The signs, 1 and -1, that a real term is seen to take."""
        real = [value for value in self.values(term) if not isinstance(value, acb)]
        return {sign for sign in (1, -1) if any(sign * value > 0 for value in real)}

    def _with(self, point: Point, tree: Expr) -> Point:
        return self._completed(point, sorted(tree.free - point.keys(), key=lambda x: x.name))

    def _truth(self, formula: Expr, point: Point) -> bool | None:
        with self.budget.at_most(_WORK_A_POINT + formula.size), ctx.workprec(80):
            try:
                return Evaluator(self._with(point, formula), self.budget).truth(formula)
            except Undefined:
                return False
            except Undecided:
                return None
        return None

    def _value(self, term: Expr, point: Point) -> Value | None:
        with self.budget.at_most(_WORK_A_POINT + term.size), ctx.workprec(80), suppress(Undecided, Undefined):
            return Evaluator(point, self.budget).value(term)
        return None

    def _completed(self, point: Point, symbols: Sequence[Symbol]) -> Point:
        """Adds to the point itself, so that a symbol that no fact speaks of keeps its value."""
        for x in symbols:
            point[x] = self._draw(x, point)
        return point

    def _draw(self, x: Symbol, point: Point) -> Expr:
        allowed = Range()
        for fact in self.facts:
            if fact.op in (*ORDERS, "==") and x in fact.args:
                side = fact.args.index(x)
                other = fact.args[1 - side]
                if other.free <= point.keys() and (value := self._value(other, point)) is not None:
                    if fact.op == "==" and isinstance(value, fmpq):
                        return Number(value)
                    end = Range.of_value(value)
                    allowed = allowed.meet(Range(low=end.high) if side else Range(high=end.low))
        if x.kind is Kind.COMPLEX:
            return Number(self._within(Range())) + Number(self._within(Range())) * I
        value = self._within(allowed)
        return Number(self.random.choice([value.floor(), value.ceil()]) if x.kind is Kind.INTEGER else value)

    def _within(self, allowed: Range) -> fmpq:
        self.budget.spend(3)
        low, high = (rational(end) if is_finite(end) else None for end in allowed[:2])
        if low is not None and high is not None:
            return low + (high - low) * self.random.choice(_SHARES)
        distance = self.random.choice(_DISTANCES)
        if low is None and high is None:
            return self.random.choice([1, -1]) * distance
        return high - distance if low is None else low + distance
