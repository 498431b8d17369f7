"""Finds constants for which a statement holds. Samples only ever choose among constants: they refute nothing."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice, product
from math import inf

from flint import fmpq

from ..budget import Budget, Exhausted
from ..kernel import rules
from ..kernel.theorem import Step, Theorem
from ..polynomial.normal import canonical
from ..refute.instances import Instance, Instances
from ..refute.judge import ExactPoint, Judge, Judgement, Outcome
from ..refute.landmarks import resolved
from ..refute.naming import rational
from ..refute.paths import Path, paths
from ..refute.witness import written
from ..refute.zeros import Crossing
from ..tactics.against_constants import fails_at_points, fails_in_the_end
from ..tactics.context import FAILURES, Context
from ..tactics.counterexamples import closed_truth
from ..tactics.dispatch import start
from ..tactics.solving import solutions
from ..tactics.witnesses import SCALES, towards
from ..terms.build import body_at, substitute
from ..terms.kinds import kind
from ..terms.logic import all_of, for_all, implies
from ..terms.statement import Statement
from ..terms.tree import TRUE, Binder, Expr, Kind, Number, Symbol
from ..terms.variables import Variable
from ..verdict import Evidence, Verdict
from . import scalar
from .hunt import Hunt
from .proofs import Proved, proved
from .refutations import refuted

Values = dict[Symbol, Expr]
_MOST_CANDIDATES, _MOST_INSTANCES, _HALVINGS = 150, 4, 12
_DISTANCES = (10**6, 10**12, 10**24)
_WORK_ON_AN_ARGUMENT, _WORK_ON_ALL_ARGUMENTS = 150_000, 900_000


def evidence_for_constants(statement: Statement) -> Iterator[Evidence]:
    """The statement with values for its constants goes through the checks, like any other."""
    search, names = ConstantSearch(statement), ", ".join(constant.symbol.name for constant in statement.constants)
    found = next(filter(search.survives, search.candidates()), None)
    tightest = search.tightened(found) if found else {}
    unproved: list[tuple[Values, Iterator[Evidence]]] = []
    for position, values in enumerate(search.looser(tightest, found) if found else [{}]):
        checks = scalar.evidence_for(statement.at(values)) if values else iter(())
        if isinstance(first := next(checks, None), Proved):
            yield _naming(_for_these(statement, values, first), values, tightest)
            return
        if not position and (refutation := search.refutation()):
            yield refutation
            return
        unproved += [(values, chain([first], checks))] if first and first.verdict is not Verdict.REFUTED else []
    doubt = f"no value that was tried for {names} serves"
    for values, checks in unproved[:1]:
        keeps_growing, doubt = search.keeps_growing(tightest), f"what is needed of {names} seems to grow without bound"
        for evidence in checks:
            if isinstance(evidence, Proved):
                yield _naming(_for_these(statement, values, evidence), values, tightest)
                return
            if not keeps_growing and evidence.verdict is not Verdict.REFUTED:
                yield _naming(evidence, values, tightest)
        if not keeps_growing and evidence.verdict is not Verdict.REFUTED:
            return
    yield Evidence(Verdict.UNKNOWN, reason=f"{doubt}, but no limit that rules out all was derived")


def _for_these(statement: Statement, values: Values, proof: Proved) -> Evidence:
    """From the proof for some values, the proof that there are such."""
    fixed, theorem, context = proof.statement, proof.theorem, start((), Budget(_WORK_ON_ALL_ARGUMENTS))
    given = context.assuming(all_of(*fixed.conditions))
    for condition in fixed.conditions:
        implication = Theorem(Step(rules.implication, implies(condition, fixed.formula)), [theorem])
        theorem = Theorem(Step(rules.modus_ponens, implication.conclusion), [implication, given.prove(condition)])
    if fixed.conditions:
        theorem = Theorem(Step(rules.implication, implies(all_of(*fixed.conditions), fixed.formula)), [theorem])
    for variable in reversed(fixed.variables):
        whole = for_all(variable.symbol, variable.domain, theorem.conclusion)
        theorem = Theorem(Step(rules.generalisation, whole, variable.symbol), [theorem])
    claims = [statement.closure]
    for value in values.values():
        assert isinstance(claims[-1], Binder)
        claims.append(body_at(claims[-1], value))
    theorem = Theorem(Step(rules.restatement, theorem.conclusion, claims.pop()), [theorem])
    for claim, value in zip(reversed(claims), reversed(values.values()), strict=True):
        step = Step(rules.witness, claim, value)
        others = [
            closed_truth(context, p.formula) for p in step.inference.premises if p.formula is not theorem.conclusion
        ]
        theorem = Theorem(step, [theorem, *others])
    return proved(statement, theorem)


def _naming(evidence: Evidence, values: Values, tightest: Values) -> Evidence:
    named = {symbol.name: written(value) for symbol, value in values.items()}
    return replace(evidence, values=named | {f"tightest {x.name} seen": _decimal(v) for x, v in tightest.items()})


def _decimal(value: Expr) -> str:
    return f"{float(value.value):.3g}" if isinstance(value, Number) else written(value)


def _far_points(statement: Statement) -> Iterator[ExactPoint]:
    """A constant mostly fails far along some path."""
    for distance, path in product((20, _DISTANCES[1]), list(paths(statement, ()))):
        yield from filter(None, [resolved(path.at(distance), Budget(inf))])


class _Sifting(Hunt):
    """A point at which some values seem to fail is only noted. Nothing rests on it, so the kernel is not asked."""

    failure: ExactPoint | None = None

    def _confirmed(self, point: ExactPoint, judgement: Judgement | None) -> Evidence:
        self.failure = point
        return Evidence(Verdict.UNKNOWN)

    def _between(self, crossing: Crossing) -> Evidence:
        return Evidence(Verdict.UNKNOWN)


class ConstantSearch:
    """``hard`` holds the points, each with the judge of its instance, that have ruled out some values."""

    def __init__(self, statement: Statement) -> None:
        self.statement, self.constants = statement, statement.constants
        general = Statement(statement.formula, statement.constants + statement.variables, statement.conditions)
        # An instance that fixes a constant, as a dimension, says nothing about its other values.
        useful = (each for each in Instances(general) if not any(c.symbol in each.sizes for c in self.constants))
        self.instances = {Judge(instance.statement): instance for instance in islice(useful, _MOST_INSTANCES)}
        self.judges = list(self.instances)
        self.hard: list[tuple[Judge, ExactPoint]] = []
        self.hunted: dict[tuple[Expr, ...], bool] = {}
        self.domain = Judge(Statement(TRUE, statement.constants))

    def candidates(self) -> Iterator[Values]:
        """Each constant moves towards one end or the other, ever faster. An equation may fix one outright."""
        count, seen = len(self.constants), set()
        steps = sorted(product(range(len(SCALES)), repeat=count), key=lambda step: (len({*step}) > 1, sum(step)))
        moves = (
            zip(step, sides, strict=True)
            for step in steps[:_MOST_CANDIDATES]
            for sides in product((1, -1), repeat=count)
        )
        ladder = (
            {v.symbol: towards(v.domain, *move) for v, move in zip(self.constants, each, strict=True)} for each in moves
        )
        for chosen in (*self._solved(), *(next(ladder, {}) for _ in range(_MOST_CANDIDATES))):
            values = dict(resolved(chosen, Budget(inf)) or {})
            if values and (key := tuple(values.values())) not in seen and self.domain.contains(values, Budget(inf)):
                seen.add(key)
                yield values

    def _solved(self) -> Iterator[Values]:
        (constant, *others) = (variable.symbol for variable in self.constants)
        for judge in self.judges[:1] if not others else ():
            for part in (part for part in judge.parts if part.op == "=="):
                for path in list(paths(judge.statement, self.constants))[:2]:
                    gap = substitute(part.args[0] - part.args[1], path.at(3))
                    yield from ({constant: canonical(root)} for root in solutions(gap, constant) if not root.free)

    def fails(self, values: Values, points: list[tuple[Judge, ExactPoint]]) -> bool:
        for judge, point in reversed(points):
            budget = Budget(inf)
            with budget.at_most(20_000):
                if judge({**values, **point}, budget).outcome is Outcome.FAILS:
                    return True
        return False

    def survives(self, values: Values) -> bool:
        if self.fails(values, self.hard):
            return False
        if (key := tuple(values.values())) not in self.hunted:
            self.hunted[key] = self._survives_a_hunt(values)
        return self.hunted[key]

    def _survives_a_hunt(self, values: Values) -> bool:
        for judge in self.judges:
            hunt = _Sifting(judge.statement.at(values))
            if hunt.quick() or hunt.try_points(_far_points(hunt.statement)):
                self.hard += [(judge, hunt.failure)] if hunt.failure is not None else []
                return False
        return not self.judges or any(Hunt(judge.statement.at(values)).finds_member() for judge in self.judges)

    def tightened(self, values: Values) -> Values:
        """Moves each constant in turn towards the side on which it fails, as far as the samples allow."""
        for constant in self.constants:
            if (bad := self._failing(values, constant)) is not None:
                values = self._boundary(values, constant.symbol, bad, self.survives)
        return values

    def _failing(self, values: Values, constant: Variable) -> Expr | None:
        for step, side in product((1, 3, 5, 6), (-1, 1)):
            trial = resolved({**values, constant.symbol: towards(constant.domain, step, side)}, Budget(inf))
            if trial and self.domain.contains(trial, Budget(inf)) and not self.survives(dict(trial)):
                return trial[constant.symbol]
        return None

    def _boundary(
        self, values: Values, symbol: Symbol, bad: Expr, serves: Callable[[Values], bool], digits: int = 3
    ) -> Values:
        good = values[symbol]
        for _ in range(_HALVINGS * digits // 3):
            if not isinstance(good, Number) or not isinstance(bad, Number):
                break
            a, b = float(good.value), float(bad.value)
            middle = rational((a * b) ** 0.5 if a > 0 and b > 0 else (a + b) / 2, digits)
            middle = Number((middle.value + fmpq(1, 2)).floor()) if symbol.kind is Kind.INTEGER else middle
            if middle in (good, bad):
                break
            trial = {**values, symbol: middle}
            good, bad = (middle, bad) if self.domain.contains(trial, Budget(inf)) and serves(trial) else (good, middle)
        return {**values, symbol: good}

    def looser(self, tightest: Values, found: Values) -> Iterator[Values]:
        """Constants to check: the plain ones that were found first, and then some with more room, for a proof."""
        yield found
        for factor in (2, 8):
            roomy = {v.symbol: self._loosened(v, tightest, found[v.symbol], factor) for v in self.constants}
            if roomy != found and self.domain.contains(roomy, Budget(inf)) and self.survives(roomy):
                yield roomy

    def _loosened(self, constant: Variable, tightest: Values, value: Expr, factor: int) -> Expr:
        bad = self._failing(tightest, constant)
        if not isinstance(bad, Number) or not isinstance(value, Number):
            return value
        grows = (bad.value < value.value) == (value.value > 0)
        return Number(value.value * factor if grows else value.value / factor)

    def refutation(self) -> Evidence | None:
        """A theorem that no values serve."""
        budget = Budget(_WORK_ON_ALL_ARGUMENTS)
        context = start((), budget)
        with suppress(Exhausted):
            for argument in self._arguments_against():
                with suppress(*FAILURES), budget.at_most(_WORK_ON_AN_ARGUMENT):
                    theorem, reason = argument(context)
                    return refuted(self.statement, theorem, "limit", reason)
        return None

    def _arguments_against(self) -> Iterator[Callable[[Context], tuple[Theorem, str]]]:
        for judge, instance in self.instances.items():
            points = [point for own, point in self.hard if own is judge]
            points = list({tuple(point.values()): point for point in points[:3] + points[-3:]}.values())
            for chosen in [*([point] for point in points), points] if points[1:] else [points] * bool(points):
                yield partial(self._at_points, instance, chosen)
            for path in paths(judge.statement, self.constants):
                if all(kind(value) <= x.kind for x, value in path.values.items()):
                    yield partial(self._along, instance, path)

    def _at_points(self, instance: Instance, points: list[ExactPoint], context: Context) -> tuple[Theorem, str]:
        theorem = fails_at_points(context, self.statement, [self._whole(instance, point) for point in points])
        places = " and at ".join(self._place(instance, point) for point in points)
        return theorem, f"no value of {', '.join(c.symbol.name for c in self.constants)} serves at {places}"

    def _along(self, instance: Instance, path: Path, context: Context) -> tuple[Theorem, str]:
        theorem, why = fails_in_the_end(context, self.statement, path.step, self._whole(instance, path.values))
        names, place = ", ".join(c.symbol.name for c in self.constants), self._place(instance, path.values)
        return theorem, f"for every {names} it fails at {place} once {path.step} is large, as {why}"

    def _whole(self, instance: Instance, point: ExactPoint) -> Values:
        whole = instance.point({**{c.symbol: c.symbol for c in self.constants}, **point})
        return {x: whole[x] for x in self.statement.symbols}

    def _place(self, instance: Instance, point: ExactPoint) -> str:
        texts = instance.witness({**{c.symbol: c.symbol for c in self.constants}, **point})
        return ", ".join(f"{x.name} = {texts[x.name]}" for x in self.statement.symbols)

    def keeps_growing(self, tightest: Values) -> bool:
        """Whether far along some path the constants are still giving way, and by steps that do not shrink."""
        for judge in self.judges:
            for path in paths(judge.statement, self.constants):
                if any(self._gives_way(judge, path, tightest, constant) for constant in self.constants):
                    return True
        return False

    def _gives_way(self, judge: Judge, path: Path, tightest: Values, constant: Variable) -> bool:
        symbol, bad = constant.symbol, self._failing(tightest, constant)
        points = [resolved(dict(path.at(distance)), Budget(inf)) for distance in _DISTANCES]
        if not isinstance(bad, Number) or not isinstance(value := tightest[symbol], Number):
            return False
        loose = {**tightest, symbol: self._loosened(constant, tightest, value, 1000)}
        needed = []
        for point in points:
            if point is None or not self.fails({**tightest, symbol: bad}, [(judge, point)]):
                return False
            if self.fails(loose, [(judge, point)]):
                return True
            edge = self._boundary(loose, symbol, bad, lambda trial: not self.fails(trial, [(judge, point)]), 6)  # noqa: B023
            needed.append(edge[symbol].value / value.value if value.value else edge[symbol].value)  # type: ignore[attr-defined]
        sizes = [float(size if bad.value < value.value or not size else 1 / size) for size in needed]
        return sizes[2] - sizes[1] > max(1e-3, 0.7 * (sizes[1] - sizes[0]))
