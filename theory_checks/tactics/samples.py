"""A few points where some facts hold. A goal that fails at one is not worth trying."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from random import Random
from typing import Any

from flint import acb, arb, ctx, fmpq

from ..budget import Budget
from ..numerics.point import Evaluator
from ..numerics.ranges import REALS, Range, fraction, is_finite, rational
from ..numerics.values import Undecided, Undefined, Value
from ..polynomial.forms import Form
from ..polynomial.normal import normal_form
from ..semantics.definedness import is_against_infinity
from ..terms.build import call, substitute
from ..terms.kinds import kind
from ..terms.logic import ORDERS, equal
from ..terms.tree import INFINITIES, Binder, Expr, I, Kind, Number, Symbol, walk

_GENERIC, _WANTED, _DRAWS, _WORK_A_POINT = 7, 10, 50, 400
_SHARES = [fmpq(p, q) for p, q in ((3, 7), (1, 19), (10, 11), (2, 3), (1, 5), (1, 300), (299, 300), (6, 11), (4, 5))]
_DISTANCES = [fmpq(p, q) for p, q in ((2, 7), (13, 9), (17, 4), (1, 23), (31, 1), (5, 6), (8, 3), (1, 200), (12, 1))]
Point = dict[Symbol, Expr]


class Samples:
    """The first points are in general position. The last are where bounds are often attained: ends, 0, 1 and ties."""

    def __init__(self, facts: Sequence[Expr], budget: Budget, wanted: int = _WANTED) -> None:
        self.wanted = wanted
        self.facts, self.budget, self.random = [*filter(_is_computable, facts)], budget, Random(0)
        self.is_complete = len(self.facts) == len(facts)
        self.uncertain = linked_symbols({x for f in facts if not _is_computable(f) for x in f.free}, self.facts)
        """The symbols that facts which cannot be computed may restrict further."""
        self._refuted: dict[Expr, bool] = {}

    @cached_property
    def _evaluators(self) -> list[tuple[Point, Evaluator]]:
        symbols = [x for x in walk(*self.facts) if isinstance(x, Symbol) and any(x in f.free for f in self.facts)]
        found: list[tuple[Point, Evaluator]] = []
        for _ in range(_DRAWS):
            point: Point = {}
            there = Evaluator(point, self.budget)
            if all(self._extend(point, there, x, is_special=len(found) >= _GENERIC) for x in symbols):
                found += [(point, there)] * all(self._holds(fact, there) for fact in self.facts if not fact.free)
            else:
                self.random.shuffle(symbols)  # A fact is easiest to meet if the variable that it bounds comes last.
            if len(found) == self.wanted:
                break
        return found

    @property
    def points(self) -> list[Point]:
        return [point for point, _ in self._evaluators]

    def refute(self, goal: Expr) -> bool:
        """Whether the goal is false or undefined at one of the points."""
        if goal not in self._refuted:
            is_trusted = goal.is_plain and (self.uncertain.isdisjoint(goal.free) if goal.free else self.is_complete)
            self._refuted[goal] = is_trusted and any(
                self._tried(there.truth, goal, if_undefined=False) is False for there in self._covering(goal)
            )
            self._refuted[goal] |= is_trusted and goal.op == "!=" and self._allow(equal(*goal.args))
        return self._refuted[goal]

    def _allow(self, equation: Expr) -> bool:
        """Whether the facts still hold when one variable of a point is moved to solve the equation."""
        for x in sorted(equation.free, key=lambda x: x.name):
            if not (solved := _solved(equation, x)) or kind(solved[0]) > x.kind:
                continue
            for point in self.points[:2]:
                there = Evaluator({**point, x: substitute(solved[0], point)}, self.budget)
                if self._tried(there.value, x) is not None and all(self._holds(f, there) for f in self.facts):
                    return True
        return False

    def values(self, term: Expr) -> list[Value]:
        """At each point where it has one."""
        found = (self._tried(there.value, term) for there in (self._covering(term) if term.is_plain else ()))
        return [value for value in found if value is not None]

    def signs(self, term: Expr) -> set[int]:
        """The signs, 1 and -1, that a real term is seen to take."""
        real = [v for v in (self.values(term) if self.uncertain.isdisjoint(term.free) else ()) if type(v) is not acb]
        return {sign for sign in (1, -1) if any(sign * value > 0 for value in real)}

    def crosses_downwards(self, term: Expr, x: Symbol) -> bool:
        """Whether, as x alone grows through its values at the points, the term is never positive once negative."""
        places = sorted({value for value in self.values(x) if isinstance(value, fmpq)})
        for _, there in self._evaluators[: 1 if term.free == {x} else 4]:
            signs = ""
            for moved in (there.where({x: place}) for place in places):
                is_allowed = all(self._holds(fact, moved) for fact in self.facts if x in fact.free)
                if is_allowed and isinstance(value := self._tried(moved.value, term), fmpq | arb):
                    signs += "+" if value > 0 else "-" if value < 0 else ""
            if "-+" in signs:
                return False
        return True

    def _covering(self, tree: Expr) -> Iterable[Evaluator]:
        """Adds to the points themselves, so that a symbol that no fact speaks of keeps its value."""
        for position, (point, there) in enumerate(self._evaluators):
            for x in sorted(tree.free.difference(point), key=lambda x: x.name):
                self._extend(point, there, x, is_special=position >= _GENERIC)
            yield there

    def _tried(self, ask: Callable[[Expr], Any], tree: Expr, if_undefined: bool | None = None) -> Any:
        with self.budget.at_most(_WORK_A_POINT + tree.size), ctx.workprec(80):
            try:
                return ask(tree)
            except Undefined:
                return if_undefined
            except Undecided:
                return None
        return None

    def _value(self, term: Expr, there: Evaluator) -> Any:
        return term.value if isinstance(term, Number) else self._tried(there.value, term)

    def _holds(self, fact: Expr, there: Evaluator) -> bool:
        return bool(self._tried(there.truth, fact))

    def _extend(self, point: Point, there: Evaluator, x: Symbol, is_special: bool) -> bool:
        """Draws a value, and tells whether it meets the facts that have no other symbol left."""
        due = [fact for fact in self.facts if x in fact.free and all(y is x or y in point for y in fact.free)]
        self.budget.spend(3 + 2 * len(due))
        allowed = REALS
        for fact in due:
            root, slope = _solved(fact, x) or (None, None)
            if root and slope and (value := self._value(root, there)) is not None:
                if fact.op == "==" and (x.kind is not Kind.INTEGER or (type(value) is fmpq and value.q == 1)):
                    point[x] = Number(value) if type(value) is fmpq else substitute(root, point)
                    is_allowed = x.kind is Kind.COMPLEX or type(value) is not acb
                    return is_allowed and all(self._holds(other, there) for other in due if other is not fact)
                if fact.op != "==" and (steepness := self._value(slope, there)):
                    end = Range.of_value(value)
                    is_lower = steepness > 0 if type(steepness) is fmpq else Range.of_value(steepness).is_positive
                    allowed = (Range(low=end.high) if is_lower else Range(high=end.low)).meet(allowed)
        value = self._special(allowed, point) if is_special else self._within(allowed)
        point[x] = Number(self.random.choice([value.floor(), value.ceil()]) if x.kind is Kind.INTEGER else value)
        if x.kind is Kind.COMPLEX and self.random.random() < 2 / 3:  # Cuts and poles lie on the real line.
            point[x] += Number(self._within(Range())) * I
        return all(self._holds(fact, there) for fact in due)

    def _special(self, allowed: Range, point: Point) -> fmpq:
        ties = [value.value for value in point.values() if isinstance(value, Number)]
        options = [fmpq(0), fmpq(1), *ties, *(rational(end) for end in allowed[:2] if is_finite(end))]
        options = [value for value in options if allowed.low <= fraction(value) <= allowed.high]
        return self.random.choice([*options, self._within(allowed)])

    def _within(self, allowed: Range) -> fmpq:
        low, high = (rational(end) if is_finite(end) else None for end in allowed[:2])
        if low is not None and high is not None:
            return low + (high - low) * self.random.choice(_SHARES)
        distance = self.random.choice(_DISTANCES)
        if low is None and high is None:
            return self.random.choice([1, -1]) * distance
        return high - distance if low is None else low + distance


def linked_symbols(start: Iterable[Symbol], facts: Sequence[Expr]) -> set[Symbol]:
    """Those symbols, and the others that a chain of facts ties to them."""
    found = set(start)
    while more := [fact.free for fact in facts if not (fact.free <= found or found.isdisjoint(fact.free))]:
        found.update(*more)
    return found


@lru_cache(maxsize=1 << 12)
def _is_computable(fact: Expr) -> bool:
    operators = (node for node in walk(fact) if isinstance(node, Binder))
    return fact.is_plain and all(n.op in ("Sum", "Product") and not {*n.args} & {*INFINITIES} for n in operators)


@lru_cache(maxsize=1 << 12)
def _solved(fact: Expr, x: Symbol) -> tuple[Expr, Expr] | None:
    """Where the gap of a relation vanishes, and its slope in x, if it is affine in x or an equation of degree 2."""
    if fact.op not in (*ORDERS, "==") or is_against_infinity(fact):
        return None
    form = normal_form(fact.args[1] - fact.args[0])
    moving = [atom for atom in form.atoms if x in atom.tree.free]
    if len(moving) != 1 or Form.term(((moving[0], 1),)).tree is not x or (form.bottom and fact.op != "=="):
        return None
    powers = form.top.by_powers(moving[0])
    c, b, a = (powers[n].tree if n in powers else Number(0) for n in (0, 1, 2))
    if powers.keys() <= {0, 1}:
        return -c / b, b
    is_quadratic = fact.op == "==" and powers.keys() <= {0, 1, 2}
    return ((call("sqrt", b**2 - 4 * a * c) - b) / (2 * a), a) if is_quadratic else None
