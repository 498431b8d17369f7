"""Shows a statement case by case, on as large a range of its integer variables as the budget allows.

Each case is a theorem, or a judgement in balls. If the cases fill the domain, one theorem is made of them all.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from math import ceil, floor, inf, prod

from flint import ctx

from ..budget import Budget, Exhausted
from ..kernel import rules
from ..kernel.theorem import Theorem
from ..numerics.point import Evaluator
from ..numerics.ranges import Range, is_finite
from ..numerics.values import Undecided, Undefined
from ..refute.evaluation import decide
from ..refute.judge import ExactPoint, Judge, Outcome
from ..tactics.boxes.covering import by_a_cover
from ..tactics.closed_forms import by_closed_forms
from ..tactics.context import FAILURES, Context, Method
from ..tactics.dispatch import rounds, start
from ..tactics.enclosures import evaluated
from ..tactics.ranges import ranges
from ..tactics.rewriting import rewritten_back, right_side
from ..tactics.signs import by_evaluation
from ..tactics.sums.integers import each_value
from ..terms.build import replace
from ..terms.logic import RELATIONS, all_of, at_most, for_all, implies
from ..terms.statement import Statement
from ..terms.tree import Call, Expr, Kind, Number, Symbol, walk
from ..verdict import Evidence, Verdict
from .proofs import proved
from .refutations import refuted_at

Ranges = dict[Symbol, tuple[int, int]]
Spans = dict[Symbol, tuple[float, float]]
_WIDTHS = (1, 2, 3, 4, 6, 8, 10, 12, 16, 20, 25, 30, 40, 50, 64, 80, 100, 128, 160, 200, 300, 500, 1000)
_FINITE_WIDTHS = (2_000, 5_000, 10_000, 100_000)
_WORK_ON_A_TRIAL, _WORK_A_CASE, _WORK_ON_SEARCHES, _WORK_ON_A_THEOREM = 7_000, 50_000, 150_000, 1_000_000
_PRECISIONS = (64, 512, 4096)
_LEAST_CASES, _FEWEST_CASES, _FEW_CASES, _WIDE_ENOUGH = 3, 50, 10_000, 8
_DEPTH_FOR_CLOSED_FORMS = 2


def certify(statement: Statement, budget: Budget) -> Iterator[Evidence]:
    """Ever wider certificates; a proof if the domain is finite and gets covered; a refutation if a case fails.

    The caller has found a point of the domain.
    """
    context, judge = start(statement.hypotheses, budget), Judge(statement)
    spans = _spans(statement, context)
    # Cutting one variable leaves the others whole, which says more and costs less.
    for x in spans if len(spans) > 1 and _count(spans) > _FEW_CASES else ():
        if (cases := _Cases(judge, {x: spans[x]}, context)).look_promising():
            yield from cases.evidence()
            if cases.is_settled:
                return
    if spans:
        yield from _Cases(judge, spans, context).evidence()


def has_few_cases(statement: Statement) -> bool:
    with suppress(Exhausted):
        spans = _spans(statement, start(statement.hypotheses, Budget(_WORK_ON_A_TRIAL)))
        return bool(spans) and _count(spans) <= _FEW_CASES
    return False


def _spans(statement: Statement, context: Context) -> Spans:
    used = frozenset().union(*(tree.free for tree in statement.trees))
    return {x: _span(context, x) for x in statement.symbols if x.kind is Kind.INTEGER and x in used}


def _span(context: Context, x: Symbol) -> tuple[float, float]:
    """Integers, or infinities, between which an integer variable is proved to lie."""
    low, high, *_ = ranges(context).range(x) or Range()
    return (
        ceil(low) if is_finite(low) and context.holds(at_most(ceil(low), x)) else -inf,
        floor(high) if is_finite(high) and context.holds(at_most(x, floor(high))) else inf,
    )


def _count(spans: Spans) -> float:
    lengths = [inf if inf in (-low, high) else high - low + 1 for low, high in spans.values()]
    return inf if inf in lengths else prod(lengths)


class _Cases:
    """The values of the variables in ``spans``. The other variables keep their domains."""

    def __init__(self, judge: Judge, spans: Spans, context: Context) -> None:
        self.statement, self.judge, self.spans = judge.statement, judge, spans
        self.context, self.budget = context, context.budget
        self.are_points = len(spans) == len(self.statement.variables)
        self.methods: list[Method] = [self._by_search] if self.are_points else [_on_a_box, self._by_search]
        if judge.is_costly and _count(spans) <= _FEWEST_CASES:
            self.methods.insert(0, _by_closed_forms)
        self.depth, self.work_on_searches = 0, inf if _count(spans) <= _FEW_CASES else _WORK_ON_SEARCHES
        self.done: set[tuple[int, ...]] = set()
        self.shown = 0
        """How many of those that are done were not seen to be outside the domain."""
        self.is_settled = False
        self.refutation: Evidence | None = None

    def look_promising(self) -> bool:
        case = {x: Number(high) for x, (_, high) in self._ranges(5).items()}
        return self._holds(case, _WORK_ON_A_TRIAL * (1 if self.statement.is_scalar else 5)) and self.shown > 0

    def evidence(self) -> Iterator[Evidence]:
        work = inf if _count(self.spans) <= _FEW_CASES else _WORK_A_CASE
        for width in _WIDTHS + _FINITE_WIDTHS * (_count(self.spans) < inf):
            ranges = self._ranges(width)
            for values in product(*(range(low, high + 1) for low, high in ranges.values())):
                case = dict(zip(ranges, map(Number, values), strict=True))
                if values not in self.done and not self._holds(case, work):
                    yield from filter(None, [self.refutation])
                    return
                self.done.add(values)
            is_whole = ranges == self.spans
            self.is_settled = is_whole or width >= _WIDE_ENOUGH
            if is_whole or self.shown >= _LEAST_CASES:
                yield self._certificate(ranges)
            if is_whole:
                yield from filter(None, [self._proof(ranges)])
                return

    def _ranges(self, width: int) -> Ranges:
        ranges = {}
        for x, (low, high) in self.spans.items():
            anchor = min(max(0, low), high)
            centre = 0 if abs(anchor) <= width // 2 else anchor
            ranges[x] = int(max(low, centre - width)), int(min(high, centre + width))
        return ranges

    def _holds(self, values: ExactPoint, work: float) -> bool:
        self.budget.spend(20)
        with self.budget.at_most(work):
            # Balls are the quick way to a point, but they never show an integral's exact value.
            if self.are_points and self.statement.is_scalar and not (self.judge.is_costly and self.judge.has_equation):
                if self._holds_in_balls(values):
                    self.shown += 1
                    return True
                judgement = self.judge(values, self.budget)
                if judgement.outcome is Outcome.FAILS:
                    self.refutation, self.is_settled = refuted_at(self.statement, values, judgement, "cases"), True
                    return False
                if judgement.outcome is Outcome.HOLDS:
                    self.shown += 1
                    return True
            case = self.statement.at(values)
            if any(not c.free and decide(c, {}, self.budget) is False for c in case.hypotheses):
                return True
            there = Context(self.context.search).assuming(*(c for c in case.hypotheses if c.free))
            theorem = self._case(there, case.formula)
            self.shown += (is_shown := theorem is not None and theorem.proves(case))
            return is_shown
        return False

    def _holds_in_balls(self, point: ExactPoint) -> bool:
        """More bits cost far less than the tactics, which the judge asks first."""
        with suppress(Undecided, Undefined):
            for bits in _PRECISIONS if not self.judge.has_equation and self.judge.contains(point, self.budget) else ():
                with ctx.workprec(bits):
                    if (truth := Evaluator(point, self.budget).truth(self.statement.formula)) is not None:
                        return truth
        return False

    def _case(self, context: Context, goal: Expr) -> Theorem | None:
        """What served for the last case is tried first."""
        for method in self.methods:
            with context.trying(1 if method is self.methods[-1] else 3 / 4):
                if theorem := method(context, goal):
                    self.methods.sort(key=lambda other: other is not method)
                    return theorem
        return None

    def _by_search(self, context: Context, goal: Expr) -> Theorem | None:
        """It starts at the depth that the last case needed."""
        before, theorem = self.budget.left, None
        with self.budget.at_most(self.work_on_searches):
            for depth, theorem in enumerate(rounds(context.at_depth(self.depth), goal), self.depth):
                self.depth = depth if theorem else self.depth
        self.work_on_searches -= before - self.budget.left
        return theorem

    def _proof(self, ranges: Ranges) -> Evidence | None:
        """There is none if the cases are too many for a certificate."""
        context, goal = self.context, self.statement.formula
        for method in self._at_once, self._one_by_one:
            with context.with_own_work(_WORK_ON_A_THEOREM), suppress(*FAILURES):
                if method(ranges, context, goal):
                    return proved(self.statement, context.by(rules.remark, "cases", goal))
        return None

    def _at_once(self, ranges: Ranges, context: Context, goal: Expr) -> Theorem | None:
        """One evaluation runs through all the points."""
        claims = [implies(all_of(*self.statement.hypotheses), goal)]
        for x, ends in ranges.items():
            claims.append(for_all(x, Call("..", tuple(map(Number, ends))), claims[-1]))
        if (whole := claims[-1]).free or (self.judge.is_costly and self.judge.has_equation):
            return None
        if not (by_evaluation(context, whole, _WORK_ON_A_THEOREM / 2) or evaluated(context, whole)):
            return None
        for x, claim in reversed([*zip(ranges, claims[1:], strict=True)]):
            context.by(rules.instance, claim, x)
        return context.by(rules.modus_ponens, claims[0])

    def _one_by_one(self, ranges: Ranges, context: Context, goal: Expr) -> Theorem | None:
        if not ranges:
            return self._case(context, goal)
        (x, ends), *others = ranges.items()
        return each_value(context, goal, x, *ends, partial(self._one_by_one, dict(others)))

    def _certificate(self, ranges: Ranges) -> Evidence:
        limits = []
        for x, (low, high) in ranges.items():
            lower, upper = (ranges == self.spans or end != self.spans[x][side] for side, end in enumerate((low, high)))
            if lower or upper:
                limits.append(f"{low} <= " * lower + x.name + f" <= {high}" * upper)
        spans = ", ".join(f"{x.name} in {low}..{high}" for x, (low, high) in ranges.items())
        step = f"Each case of {spans} that is in the domain is shown on its own, exactly or in balls"
        named = {x.name: ends for x, ends in ranges.items()}
        return Evidence(Verdict.CERTIFIED, "cases", ", ".join(limits), steps=(step,), ranges=named)


def _by_closed_forms(context: Context, goal: Expr) -> Theorem | None:
    """In a search it has only a share of the work, and starts again in each round."""
    return by_closed_forms(context.at_depth(_DEPTH_FOR_CLOSED_FORMS), goal) if goal.op in RELATIONS else None


def _on_a_box(context: Context, goal: Expr) -> Theorem | None:
    """In a case, a sum or a product often has a known number of terms."""
    operators = [node for node in walk(goal) if node.op in ("Sum", "Product") and node.free and node.free <= goal.free]
    equations = [context.by(rules.written_out, node) for node in operators]
    plain = replace(goal, {node: right_side(each) for node, each in zip(operators, equations, strict=True)})
    theorem = by_a_cover(context, plain, may_consult=True) if goal.is_plain else None
    return rewritten_back(context, goal, equations) if theorem and equations else theorem
