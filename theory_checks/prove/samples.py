"""A few points of the facts. They only steer the search for a proof: nothing is concluded from them."""

from collections.abc import Iterator
from random import Random
from typing import Any

from flint import acb, arb, ctx, fmpq

from ..budget import Budget
from ..oracles.enclosures import Evaluator, Undecided, Undefined
from ..terms.tree import INFINITIES, Binder, Expr, Kind, Symbol, walk
from ..theory.functions import function
from .facts import Facts
from .regions import End, ends, without

_BITS = 128
_WORK_AT_A_POINT = 1500
_SHARES = ("0.41", "0", "1", "0.93", "0.06", "0.68", "0.22", "0.0007", "0.9993", "0.53", "0.81", "0.13")
_DISTANCES = ("1.3", "0", "0.27", "4.3", "0.003", "31", "0.63", "2.3", "0.07", "9.7", "1009", "100003")
_STEPS = (2, 0, 1, 7, 3, 24, 4, 13, 101, 1000, 5, 100003)
_FAR = 32


class Samples:
    def __init__(self, facts: Facts, budget: Budget) -> None:
        self.facts, self.budget = facts, budget
        self._found: list[Evaluator] = []
        self._tried = 0
        self._random = Random(0)
        self._stages = [facts]
        for x in reversed(facts.symbols[1:]):
            self._stages.insert(0, without(x, self._stages[0]))
        lines = sum(x.kind is Kind.COMPLEX or not facts.relations for x in facts.symbols)
        self._wanted = min(30, len(_SHARES) * (len(facts.symbols) + lines)) or 1

    def _points(self) -> Iterator[Evaluator]:
        for position in range(self._wanted):
            while len(self._found) <= position:
                limit = self._wanted * (1 if len(self.facts.symbols) == 1 and len(self._found) > 5 else 4)
                if self._tried >= limit:
                    return
                self._tried += 1
                with ctx.workprec(_BITS):
                    self._found += filter(None, [self._draw()])
            yield self._found[position]

    def _draw(self) -> Evaluator | None:
        point: dict[Symbol, Any] = {}
        at = Evaluator(point, self.budget)
        self.budget.spend(5 + 5 * len(self._stages))
        for x, stage in zip(self.facts.symbols, self._stages, strict=False):
            turn = self._tried - 1 if len(self._stages) == 1 else self._random.randrange(2 * len(_SHARES))
            if (value := self._choose(x, stage, turn, at)) is None:
                return None
            point[x] = value
        return at if all(self._truth(relation, at) is not False for relation in self.facts.relations) else None

    def _choose(self, x: Symbol, stage: Facts, turn: int, at: Evaluator) -> Any:
        if x.kind is Kind.COMPLEX:
            return acb(*(self._random.choice((1, -1)) * arb(self._random.choice(_DISTANCES[:-2])) for _ in range(2)))
        if x.kind > Kind.COMPLEX:
            return None
        lows, highs, _ = ends(x, stage)
        low, high = self._tightest(lows, 1, at), self._tightest(highs, -1, at)
        index = turn % len(_SHARES)
        if low is not None and high is not None:
            share = arb(_SHARES[index]) if turn < 2 * len(_SHARES) else arb(self._random.random())
            value = (low, high)[int(_SHARES[index])] if len(_SHARES[index]) == 1 else low + (high - low) * share
        else:
            distance = fmpq(_STEPS[index]) if x.kind is Kind.INTEGER else arb(_DISTANCES[index])
            upwards = low is not None or (high is None and (turn + turn // len(_SHARES)) % 2 == 0)
            start = next(end for end in (low, high, fmpq(0)) if end is not None)
            value = start if distance == 0 else start + distance if upwards else start - distance
        if x.kind is Kind.INTEGER and not (isinstance(value, fmpq) and value.q == 1):
            whole = (arb(value) + 0.5).mid().floor().unique_fmpz() if abs(arb(value)) < 1e30 else None
            return None if whole is None else fmpq(whole)
        return value

    def _tightest(self, found: tuple[End, ...], sign: int, at: Evaluator) -> Any:
        values = (self._value(end.value, at) for end in found if end.value not in INFINITIES)
        real = [value for value in values if isinstance(value, fmpq | arb)]
        return max(real, key=lambda value: sign * float(arb(value)), default=None)

    def _value(self, expr: Expr, at: Evaluator) -> Any:
        with self.budget.at_most(_WORK_AT_A_POINT):
            try:
                return at.value(expr)
            except (Undecided, Undefined):
                return None
        return None

    def _truth(self, formula: Expr, at: Evaluator) -> bool | None:
        with self.budget.at_most(_WORK_AT_A_POINT):
            try:
                return at.truth(formula)
            except Undecided:
                return None
            except Undefined:
                return False
        return None

    def _suited(self, expr: Expr) -> Iterator[Evaluator]:
        """The points; but none far out if the tree is costly there, and only a few if it has an integral."""
        if not expr.free <= {*self.facts.symbols}:
            return
        operators = {node.op for node in walk(expr) if isinstance(node, Binder)}
        entries = (function(node.op, len(node.args)) for node in walk(expr) if node.op != "polygamma")
        is_costly = bool(operators) or any(entry and entry.largest for entry in entries)
        for position, at in enumerate(self._points()):
            if position > 5 and operators - {"Sum", "Product"}:
                return
            if not is_costly or all(abs(value) <= _FAR for value in at.point.values()):
                yield at

    def signs(self, expr: Expr) -> set[int]:
        """The signs that a real tree is seen to take; it stops once it has seen both 1 and -1."""
        seen: set[int] = set()
        with ctx.workprec(_BITS):
            for at in self._suited(expr):
                if isinstance(value := self._value(expr, at), fmpq | arb):
                    seen.update([1] if value > 0 else [-1] if value < 0 else [0] if value == 0 else [])
                if {1, -1} <= seen:
                    break
        return seen

    def refute(self, formula: Expr, most: int | None = None) -> bool:
        """Whether the formula is seen to be false or undefined at one of the points, or of the first few."""
        with ctx.workprec(_BITS):
            points = zip(range(most or self._wanted), self._suited(formula), strict=False)
            return any(self._truth(formula, at) is False for _, at in points)

    def seems_constant(self, expr: Expr) -> bool:
        seen: list[arb] = []
        with ctx.workprec(_BITS):
            for at in self._suited(expr):
                if isinstance(value := self._value(expr, at), fmpq | arb) and arb(value).rel_accuracy_bits() > 30:
                    seen.append(arb(value))
                if len(seen) > 3 or (seen and not seen[0].overlaps(seen[-1])):
                    break
        return len(seen) > 3 and all(seen[0].overlaps(value) for value in seen)

    def graph(self, x: Symbol, expr: Expr) -> list[tuple[arb, arb]]:
        """The variable and the tree at each point where the tree has a real value."""
        with ctx.workprec(_BITS):
            pairs = [(at.point[x], self._value(expr, at)) for at in self._suited(expr)]
            return [(arb(point), arb(value)) for point, value in pairs if isinstance(value, fmpq | arb)]

    @property
    def is_empty(self) -> bool:
        return next(self._points(), None) is None
