"""Proves a statement case by case, on as large a range of its integer variables as the budget allows."""

from collections.abc import Iterator
from itertools import product
from math import ceil, floor, inf, prod

from ..budget import Budget
from ..numerics.ranges import Range, is_finite
from ..refute.evaluation import decide
from ..refute.judge import Judge, Outcome
from ..tactics.dispatch import deepening, start
from ..tactics.ranges import ranges
from ..terms.statement import Statement
from ..terms.tree import Expr, Kind, Number, Symbol
from ..terms.variables import Variable
from ..verdict import Evidence, Verdict
from .refutations import refuted_at

Ranges = dict[Symbol, tuple[int, int]]
Spans = dict[Symbol, tuple[float, float]]
_WIDTHS = (1, 2, 3, 4, 6, 8, 10, 12, 16, 20, 25, 30, 40, 50, 64, 80, 100, 128, 160, 200, 300, 500, 1000)
_FINITE_WIDTHS = (2_000, 5_000, 10_000, 100_000)
_WORK_A_CASE = 20_000
_LEAST_CASES, _FEW_CASES = 3, 10_000


def certify(statement: Statement, budget: Budget) -> Iterator[Evidence]:
    """Ever wider certificates; a proof if the domain is finite and gets covered; a refutation if a case fails."""
    used = frozenset().union(*(tree.free for tree in statement.trees))
    integers = [v for v in statement.variables if v.symbol.kind is Kind.INTEGER and v.symbol in used]
    judge = Judge(statement)
    known = ranges(start(statement.hypotheses, budget))
    spans = {variable.symbol: _span(known.range(variable.symbol)) for variable in integers}
    is_small = all(map(_is_finite, spans.values())) and prod(b - a + 1 for a, b in spans.values()) <= _FEW_CASES
    # Cutting one variable leaves the others whole, which says more and costs less.
    choices = [[variable] for variable in integers if integers[1:] and not is_small] + [integers] * bool(integers)
    for cut in choices:
        cases = _Cases(judge, cut, spans, budget)
        if cut is integers or cases.look_promising():
            yield from cases.certificates()
            if cases.widest >= 8 or cases.refuted:
                return


class _Cases:
    def __init__(self, judge: Judge, cut: list[Variable], spans: Spans, budget: Budget) -> None:
        self.statement, self.judge, self.cut, self.spans, self.budget = judge.statement, judge, cut, spans, budget
        self.rest = [variable for variable in self.statement.variables if variable not in cut]
        self.done: set[tuple[int, ...]] = set()
        self.proved, self.widest = 0, 0
        self.refuted: Evidence | None = None

    def look_promising(self) -> bool:
        (symbol,) = (variable.symbol for variable in self.cut)
        return self._holds({symbol: Number(self._ranges(5)[symbol][1])}, _WORK_A_CASE / 3) and self.proved > 0

    def certificates(self) -> Iterator[Evidence]:
        is_finite = all(_is_finite(self.spans[variable.symbol]) for variable in self.cut)
        for width in _WIDTHS + _FINITE_WIDTHS * is_finite:
            ranges = self._ranges(width)
            for values in product(*(range(low, high + 1) for low, high in ranges.values())):
                if values not in self.done and not self._holds(dict(zip(ranges, map(Number, values), strict=True))):
                    yield from filter(None, [self.refuted])
                    return
                self.done.add(values)
            self.widest = width
            if all(ranges[symbol] == self.spans[symbol] for symbol in ranges):
                yield Evidence(Verdict.PROVED, "cases", steps=(self._step(ranges),))
                return
            if self.proved >= _LEAST_CASES:
                yield self._certificate(ranges)

    def _ranges(self, width: int) -> Ranges:
        ranges = {}
        for symbol in (variable.symbol for variable in self.cut):
            low, high = self.spans[symbol]
            anchor = min(max(0, low), high)
            centre = 0 if abs(anchor) <= width // 2 else anchor
            ranges[symbol] = int(max(low, centre - width)), int(min(high, centre + width))
        return ranges

    def _holds(self, case: dict[Symbol, Expr], work: float = _WORK_A_CASE) -> bool:
        self.budget.spend(20)
        if not self.statement.is_scalar:
            return self._by_tactics(self.statement.at(case), 5 * work)
        with self.budget.at_most(work):
            # Balls are the quick way to a case without variables, but they never show an integral's exact value.
            if not self.rest and not (self.judge.is_costly and self.judge.has_equation):
                point = {symbol: case[symbol] for symbol in self.statement.symbols}
                judgement = self.judge(point, self.budget)
                if judgement.outcome is Outcome.FAILS:
                    self.refuted = refuted_at(self.statement, point, judgement, "cases")
                    return False
                if judgement.outcome is Outcome.HOLDS:
                    self.proved += 1
                    return True
            return self._by_tactics(self.statement.at(case), work)
        return False

    def _by_tactics(self, case: Statement, work: float) -> bool:
        if any(not c.free and decide(c, {}, self.budget) is False for c in case.hypotheses):
            return True
        with self.budget.at_most(work):
            holds = deepening(start(case.hypotheses, self.budget), case.formula) is not None
            self.proved += holds
            return holds
        return False

    def _step(self, ranges: Ranges) -> str:
        spans = ", ".join(f"{symbol.name} in {low}..{high}" for symbol, (low, high) in ranges.items())
        return f"Each case of {spans} that is in the domain is shown on its own, exactly or in balls"

    def _certificate(self, ranges: Ranges) -> Evidence:
        limits = []
        for symbol, (low, high) in ranges.items():
            lower, upper = low > self.spans[symbol][0], high < self.spans[symbol][1]
            if lower or upper:
                limits.append(f"{low} <= " * lower + symbol.name + f" <= {high}" * upper)
        named = {symbol.name: span for symbol, span in ranges.items()}
        return Evidence(Verdict.CERTIFIED, "cases", ", ".join(limits), steps=(self._step(ranges),), ranges=named)


def _is_finite(span: tuple[float, float]) -> bool:
    return -inf < span[0] and span[1] < inf


def _span(values: Range | None) -> tuple[float, float]:
    """Integers, or infinities, between which all the values of an integer variable lie."""
    low = ceil(values.low) if values and is_finite(values.low) else -inf
    return low, floor(values.high) if values and is_finite(values.high) else inf
