"""Points of a domain at which many similar formulas are tried. Each point remembers the values that they share."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from math import inf

from flint import acb, ctx

from ..budget import Budget
from ..engine import evidence_for
from ..engine.proofs import Proved
from ..numerics.values import ball
from ..oracles.enclosures import Evaluator, Point, Undecided, Undefined
from ..refute.judge import ExactPoint, Judge, Judgement, Outcome, judge_formula
from ..refute.landmarks import Landmarks
from ..refute.naming import rational
from ..refute.screening import samples
from ..suite.guides import Guide
from ..syntax.reading import parse_value
from ..terms.logic import conjuncts
from ..terms.statement import Statement
from ..terms.tree import ONE, ZERO, Expr, I, Kind
from ..verdict import Evidence, Verdict

STANDING = (Verdict.PROVED, Verdict.CERTIFIED, Verdict.TESTED)
PASSES = (Outcome.HOLDS, Outcome.AGREES)
_WORST_FIRST = (Outcome.FAILS, Outcome.UNSURE, Outcome.AGREES, Outcome.HOLDS)
_UNSURE, _HOLDS = Judgement(Outcome.UNSURE), Judgement(Outcome.HOLDS)


def stages_for(candidate: Statement, guide: Guide | None) -> Iterator[Evidence]:
    """As ``evidence_for``, unless the steps of the claim that it repairs settle it. The scope names what those use."""
    if guide and (found := guide.on(candidate)):
        used = ", ".join(found.premises) if isinstance(found, Proved) else ""
        return iter([replace(found, scope=f"given {used}") if used else found])
    return evidence_for(candidate)


class Probe:
    def __init__(self, point: ExactPoint, bits: int, work: float, budget: Budget) -> None:
        self.point, self.bits, self.work, self.budget = point, bits, work, budget
        self.at = Evaluator(point, budget)
        self._judged: dict[Expr, Judgement] = {}

    def judge(self, formula: Expr) -> Judgement:
        found = []
        for part in conjuncts(formula):
            if part not in self._judged:
                with ctx.workprec(self.bits), self.budget.at_most(self.work):
                    self._judged[part] = judge_formula(part, self.at)
            found.append(self._judged.get(part, _UNSURE))
            if found[-1].outcome is Outcome.FAILS:
                break
        return min(found, key=lambda j: (_WORST_FIRST.index(j.outcome), j.margin), default=_HOLDS)

    def meets(self, condition: Expr) -> bool:
        """Whether the condition is shown to hold. It measures no margin, and so is quicker than ``judge``."""
        with ctx.workprec(self.bits), self.budget.at_most(self.work), suppress(Undecided, Undefined):
            return self.at.truth(condition) is True
        return False

    def value(self, expr: Expr, extra: Point | None = None) -> acb | None:
        with ctx.workprec(self.bits), self.budget.at_most(self.work), suppress(Undecided, Undefined):
            return acb(ball((self.at.where(extra) if extra else self.at).value(expr)))
        return None

    def number(self, expr: Expr) -> complex | None:
        """The value as a float, if it is known that well."""
        value = self.value(expr)
        if value is None or not abs(value) < 1e300:
            return None
        return complex(value) if value.rel_accuracy_bits() > 36 else 0 if abs(value) < 1e-15 else None


class Probes:
    """A statement's points, sorted into those where it fails and those where it passes."""

    def __init__(self, statement: Statement, budget: Budget) -> None:
        self.statement, self.budget, self.judge = statement, budget, Judge(statement)
        self.is_costly = self.judge.is_costly
        self.bits = (80 if self.is_costly else 160) + 2 * self.judge.detail
        self.work = 12_000 if self.is_costly else 2_000 + 30 * statement.formula.size
        if not statement.variables:  # There is just one point.
            self.work *= 3 if self.is_costly else 20
        self.failing: list[Probe] = []
        self.passing: list[Probe] = []
        self.generic: list[Probe] = []
        """Drawn at random, so unlikely to hide a difference."""
        self._seen: set[tuple[Expr, ...]] = set()

    @property
    def all(self) -> list[Probe]:
        return self.failing + self.passing

    def gather(self, count: int) -> None:
        if not self.statement.variables:
            self.generic = self._add([{}]) or self.all
            return
        with self.budget.at_most(80_000):
            self.generic = self._add(islice(samples(self.statement, self.budget, 3 * count), count))
        with self.budget.at_most(60_000):
            self._add(islice(Landmarks(self.statement, self.budget, thorough=False).points(count), count))

    def remember(self, witness: Mapping[str, str], formula_fails: bool = True) -> Probe:
        """Try this point first from now on: it has refuted the statement, or one like it."""
        symbols = self.statement.symbols
        point = {s: parse_value(witness[s.name]) if s.name in witness else ZERO for s in symbols}
        self._seen.add(tuple(point.values()))
        probe = Probe(point, self.bits, (4 if point else 1) * self.work, self.budget)
        (self.failing if formula_fails else self.passing).insert(0, probe)
        return probe

    def surround(self, probe: Probe) -> None:
        """Add the point's neighbours, which tell a lone failure from one of many. One in doubt counts as failing."""
        near = []
        for symbol, value in probe.point.items():
            size = probe.number(symbol) or 0
            step = ONE if symbol.kind is Kind.INTEGER else rational((abs(size) or 1) / 3_000, 1)
            steps = [step, -step] + [step * I, -step * I] * (symbol.kind is Kind.COMPLEX)
            near += [{**probe.point, symbol: value + each} for each in steps]
        with self.budget.at_most(40_000):
            self._add(near[:12], doubts_fail=True)

    def _add(self, points: Iterable[ExactPoint], doubts_fail: bool = False) -> list[Probe]:
        added = []
        for point in points:
            if (key := tuple(point.values())) in self._seen or not self.judge.contains(point, self.budget):
                continue
            self._seen.add(key)
            probe = Probe(point, self.bits, self.work, self.budget)
            outcome = probe.judge(self.statement.formula).outcome
            if outcome is not Outcome.UNSURE or doubts_fail:
                (self.passing if outcome in PASSES else self.failing).append(probe)
                added.append(probe)
        return added

    def verdict_on(self, formula: Expr) -> Outcome:
        """Whether a formula fails at some point, or passes at some and fails at none. Gives up on a few doubts."""
        doubts, passed = 0, False
        for probe in self.all:
            outcome = probe.judge(formula).outcome
            if outcome is Outcome.FAILS:
                return outcome
            passed = passed or outcome in PASSES
            doubts += outcome is Outcome.UNSURE
            if not passed and doubts > (1 if self.is_costly else 5):
                break
        return Outcome.HOLDS if passed else Outcome.UNSURE

    def margins(self, formula: Expr) -> list[float]:
        """At each point, how far the formula is from failing: from 0 to 1, or ``inf`` if that has no meaning."""
        judgements = (probe.judge(formula) for probe in self.all)
        return [0 if j.outcome is Outcome.AGREES else j.margin if j.margin > -inf else inf for j in judgements]
