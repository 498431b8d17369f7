"""Shares the work among the families of a statement, and judges their instances exactly."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from math import inf

import numpy as np
from flint import ctx

from ...budget import Budget, Exhausted
from ...numerics import point as plain
from ...numerics.general.coordinates import in_scalars
from ...numerics.values import ball
from ...oracles.enclosures import Evaluator, Undecided, Undefined
from ...terms.build import substitute
from ...terms.logic import conjuncts
from ...terms.sorts import IllSorted, shape
from ...terms.statement import Statement
from ...terms.tree import Expr, Number, Symbol, walk
from ..judge import Judgement, Outcome, judge_formula
from .batches import Unsupported
from .evolution import Evolution, Scored
from .exact import exact_point
from .genes import Array
from .plans import Plan, are_small, sizes_for, tables_for
from .probes import fails_somewhere

Point = dict[Symbol, Expr]
_POPULATION, _KEPT, _MOST_FALSE_ALARMS, _MOST_GIVENS = 600, 3, 18, 200
_WORK_ON_AN_ALARM, _WORK_ON_AN_INSTANCE, _WORK_ON_A_STEP, _WORK_ON_A_GENERATION = 8_000, 800, 500, 80_000
_HEAD_START, _PLAIN_BITS = 30_000.0, 14
_WORK_ON_A_POINT, _WORK_ON_TESTING, _BITS = 30_000, 60_000, 128


def meets_hypotheses(statement: Statement, point: Point, budget: Budget | None = None) -> bool | None:
    """``None`` if evaluation alone does not tell."""
    budget, found = budget or Budget(inf), None
    with budget.at_most(_WORK_ON_A_POINT), ctx.workprec(_BITS), suppress(ArithmeticError, IllSorted):
        at, is_shown = plain.Evaluator({}, budget), True
        for hypothesis in statement.hypotheses:
            try:
                if not at.is_true(closed := substitute(hypothesis, point)):
                    return False
            except Undecided:
                if fails_somewhere(closed, at):
                    return False
                is_shown = False
        found = is_shown or None
    return found


def judged(statement: Statement, point: Point, budget: Budget | None = None) -> Judgement:
    """``FAILS``, ``HOLDS`` and ``AGREES`` are only for a point that is shown to meet the hypotheses."""
    budget = budget or Budget(inf)
    if (is_inside := meets_hypotheses(statement, point, budget)) is False:
        return Judgement(Outcome.OUTSIDE)
    found = judged_inside(statement, point, budget)
    if is_inside or found.outcome is Outcome.UNSURE:
        return found
    return replace(found, outcome=Outcome.UNSURE) if found.outcome is Outcome.FAILS else Judgement(Outcome.OUTSIDE)


def judged_inside(statement: Statement, point: Point, budget: Budget) -> Judgement:
    """At a point that is taken to meet the hypotheses."""
    found = Judgement(Outcome.UNSURE)
    with budget.at_most(_WORK_ON_A_POINT), ctx.workprec(_BITS), suppress(ArithmeticError, IllSorted):
        at, order = Evaluator({}, budget), [Outcome.FAILS, Outcome.UNSURE, Outcome.AGREES, Outcome.HOLDS]
        parts = (
            replace(_of_a_part(substitute(part, point), at), relation=part) for part in conjuncts(statement.formula)
        )
        found = min(parts, key=lambda each: order.index(each.outcome), default=Judgement(Outcome.HOLDS))
    return Judgement(Outcome.UNSURE) if found.outcome is Outcome.UNSURE else found


def _of_a_part(formula: Expr, at: Evaluator) -> Judgement:
    """Balls leave open a case of equality between arrays, or under a quantifier. So it is judged entry by entry."""
    if (found := judge_formula(formula, at)).outcome is not Outcome.UNSURE:
        return found
    with suppress(Undecided, Undefined):
        if formula.op == "==" and shape(formula.args[0]):
            left, right = map(at.grid, formula.args)
            gaps = (abs(ball(a - b)) for rows in zip(left, right, strict=True) for a, b in zip(*rows, strict=True))
            return Judgement(Outcome.AGREES) if all(gap < 2.0 ** (-_BITS // 2) for gap in gaps) else found
        if (plainer := in_scalars(at, formula)) is not formula:
            outcomes = {judge_formula(part, at).outcome for part in conjuncts(plainer)}
            return Judgement(Outcome.AGREES) if outcomes <= {Outcome.HOLDS, Outcome.AGREES} else found
    return found


@dataclass(eq=False)
class _Family:
    evolution: Evolution
    inside: list[Array] = field(default_factory=list)
    """Some instances that seem to meet the hypotheses: the plainest, and others."""
    spent: float = 0
    false_alarms: int = 0


class Search:
    def __init__(self, statement: Statement) -> None:
        self.statement, self.budget = statement, Budget(inf)
        self.families: list[_Family] = []
        self._steps, self._suspected = self._generations(), set[tuple[Expr, ...]]()
        self.work = self._wasted = self._last_judged = 0.0

    def _plans(self) -> Iterator[Plan]:
        for sizes in (each for each in sizes_for(self.statement) if are_small(self.statement, each)):
            yield from (Plan(self.statement, sizes, table) for table in tables_for(self.statement, sizes))

    def _generations(self) -> Iterator[tuple[_Family, Scored]]:
        """The families come in from the smallest. More work goes to the small ones, and to the nearest misses."""
        plans = (plan for plan in self._plans() if len(plan.givens) <= _MOST_GIVENS or not self.families)
        living: list[_Family] = []
        on_old, on_new = 0.0, -_HEAD_START
        while (plan := next(plans, None) if on_new <= on_old or not living else None) or living:
            ranked, scored = sorted(living, key=lambda each: each.evolution.best), None
            with self._in_floats():
                if plan:
                    living.append(family := _Family(Evolution(plan, self.budget)))
                    self.families.append(family)
                else:
                    family = min(living, key=lambda each: each.spent * (2 + ranked.index(each) + living.index(each)))
                scored = self._bred(family)
            spent = _WORK_ON_A_GENERATION - self.budget.left
            on_old, on_new = (on_old, on_new + spent) if plan else (on_old + spent, on_new)
            if scored:
                family.spent += spent
                yield family, scored
            elif not plan or len(living) > len(ranked):
                living.remove(family)

    @contextmanager
    def _in_floats(self) -> Iterator[None]:
        """The block just ends if floats cannot do it, or would take too long."""
        self.budget.left = _WORK_ON_A_GENERATION
        with suppress(Unsupported, Exhausted, OverflowError, np.linalg.LinAlgError), np.errstate(all="ignore"):
            yield
        self.work += _WORK_ON_A_GENERATION - self.budget.left

    def _bred(self, family: _Family) -> Scored:
        scored = family.evolution.generation(_POPULATION * (3 if family.spent else 1))
        if len(family.inside) < 4 * _KEPT:
            inside = family.evolution.plainest_first(scored, scored.violation == 0)
            family.inside += [*inside[:1], *inside[:: -max(1, len(inside) // 4)], *inside[1:4]]
        return scored

    def _within(self, work: float) -> Iterator[tuple[_Family, Scored]]:
        end = self.work + work
        while self.work < end and (step := next(self._steps, None)):
            self.work += _WORK_ON_A_STEP
            yield step

    def _exact(self, family: _Family, one: Array) -> Point | None:
        with self._in_floats(), ctx.workprec(_BITS):
            return exact_point(family.evolution.members(one))
        return None

    def suspects(self, work: float, in_vain: float = inf) -> Iterator[tuple[Point, Judgement]]:
        """Instances at which the statement fails, or may. The search goes on from where it last stopped.

        It stops early once it has spent ``in_vain`` on finding and judging instances where the formula has no
        value that can be computed.
        """
        limit = self._wasted + in_vain
        for family, scored in self._within(work):
            failing = family.evolution.plainest_first(scored, scored.fails)
            # Where floats cannot evaluate the formula, a few members are judged exactly.
            members = family.inside[family.false_alarms : 2 * _KEPT] if family.evolution.is_blind else []
            room = max(0, _MOST_FALSE_ALARMS - family.false_alarms - len(members))
            for number, one in enumerate([*members, *[*failing[:2], *failing[2::50]][:room]]):
                family.false_alarms += 1
                self.work += _WORK_ON_AN_ALARM
                yield from self._as_it_is(family, one) if number < len(members) else self._alarm(family, one)
                if self._wasted >= limit:
                    return

    def _as_it_is(self, family: _Family, one: Array) -> Iterator[tuple[Point, Judgement]]:
        if (point := self._exact(family, one)) is not None:
            yield from self._if_new(point, self._judged(point))

    def _alarm(self, family: _Family, one: Array) -> Iterator[tuple[Point, Judgement]]:
        """The plainest variant comes first. Where floats have plainly erred, none is sought."""
        family.spent += _WORK_ON_AN_ALARM
        point = self._exact(family, one)
        judgement = Judgement(Outcome.UNSURE) if point is None else self._judged(point)
        if judgement.outcome is Outcome.FAILS or family.false_alarms < _MOST_FALSE_ALARMS / 3:
            steps = []
            with self._in_floats():
                steps = family.evolution.simplified(one)
            for plainer in (each for step in steps[:-4:-1] if (each := self._exact(family, step)) is not None):
                if (found := self._judged(plainer)).outcome in (Outcome.FAILS, judgement.outcome):
                    yield from self._if_new(plainer, found)
        yield from () if point is None else self._if_new(point, judgement)

    def _judged(self, point: Point) -> Judgement:
        budget = Budget(work := 3 * _WORK_ON_A_POINT)
        found = judged(self.statement, point, budget)
        if found.outcome is Outcome.UNSURE and not found.relation:
            self._wasted += work - budget.left + self.work - self._last_judged
        self._last_judged = self.work
        return found

    def _if_new(self, point: Point, judgement: Judgement) -> Iterator[tuple[Point, Judgement]]:
        """One that is in doubt is left to the tactics, unless its long numbers suggest a rounding error."""
        numbers = (node.value for node in walk(*point.values()) if isinstance(node, Number))
        is_doubtful = judgement.outcome is Outcome.UNSURE and all(x.height_bits() <= _PLAIN_BITS for x in numbers)
        if (key := tuple(point.values())) not in self._suspected and (
            is_doubtful or judgement.outcome is Outcome.FAILS
        ):
            self._suspected.add(key)
            yield point, judgement

    def members(self, work: float) -> Iterator[Point]:
        """Instances that seem to meet the hypotheses, the plainest first."""
        seen: dict[int, int] = {}
        for family in list(self.families):
            yield from self._new_members(family, seen)
        for family, _ in self._within(work):
            yield from self._new_members(family, seen)

    def _new_members(self, family: _Family, seen: dict[int, int]) -> Iterator[Point]:
        for one in family.inside[seen.get(id(family), 0) :]:
            if (point := self._exact(family, one)) is not None and meets_hypotheses(self.statement, point) is not False:
                yield point
        seen[id(family)] = len(family.inside)

    def tested(self, most: int = 10**6, is_member: Callable[[Point], bool] | None = None) -> list[Point]:
        """Instances that are shown to meet the hypotheses, and at which the statement holds or its sides agree."""
        found, budget = dict[tuple[Expr, ...], Point](), Budget(_WORK_ON_TESTING)
        order = (*range(1, 2 * _KEPT), 0)  # The plainest says least.
        with suppress(Exhausted):
            for family, one in ((each, each.inside[k]) for k in order for each in self.families if each.inside[k:]):
                budget.spend(_WORK_ON_AN_INSTANCE + 20 * len(one))
                if (point := self._exact(family, one)) is None:
                    continue
                holds = judged_inside(self.statement, point, budget).outcome in (Outcome.HOLDS, Outcome.AGREES)
                if holds and (is_member(point) if is_member else meets_hypotheses(self.statement, point, budget)):
                    found[tuple(point.values())] = point
                if len(found) == most:
                    break
        return [*found.values()]
