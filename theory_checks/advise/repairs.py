"""Suggests repairs for a refuted statement. Probes screen the candidates, and the engine checks those that are left."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from math import inf
from statistics import fmean

from ..budget import Budget
from ..engine import brief_evidence
from ..engine.hunt import Hunt
from ..errors import InputError
from ..refute.general.search import judged
from ..refute.judge import Outcome
from ..suite.guides import Guide
from ..suite.results import Row
from ..terms.logic import ORDERS, conjuncts
from ..terms.statement import Statement
from ..terms.text import to_text
from ..terms.tree import Number
from ..verdict import Evidence, Verdict
from .equation_repairs import fitted, with_a_factor
from .hypotheses import Witness, instance, missing_hypothesis
from .mutations import confusions, distinct, slips
from .narrowing import Narrowing
from .probes import STANDING, Probes, stages_for
from .sites import Edit, reread, settle, sites
from .thresholds import best_constants, decimals_mended
from .triviality import is_real_repair, is_same_relation, relations_of

_MOST_NODES = 400
_MOST_EDITS, _MOST_UNSCREENED = 3, 80
_SCREENING_WORK, _FITTING_WORK, _PROOF_WORK = 250_000, 150_000, 80_000
_NARROWING_ROUNDS = 12
# A full check is charged by how it ends: a proof is quick, and anything less has used every budget of the engine.
_CHARGES = {Verdict.PROVED: 1.0, Verdict.REFUTED: 1.0}
_FULL_CHARGE, _QUICK_CHARGE = 3.0, 0.15
_ALLOWANCE = 4.0


@dataclass(frozen=True)
class Suggestion:
    """A statement close to the refuted one, which stands."""

    statement: Statement
    evidence: Evidence
    kind: str
    change: str

    @property
    def row(self) -> Row:
        said, found = self.statement, self.evidence
        fields: Row = {"statement": said.text, "for": list(said.over), "given": list(said.given)}
        return fields | {"verdict": found.verdict.value, "scope": found.scope, "kind": self.kind, "change": self.change}

    def rounds_a_threshold(self, original: Statement) -> bool:
        """Whether it brings in a decimal such as 1.224, which is seldom what an author meant."""
        return _decimals(self.statement) > _decimals(original)


def _decimals(statement: Statement) -> int:
    nodes = (site.node for tree in statement.printed.trees for site in sites(tree))
    return sum(isinstance(node, Number) and "." in (node.written or "") for node in nodes)


def suggestions(statement: Statement, refutation: Evidence, guide: Guide | None = None) -> Iterator[Suggestion]:
    """Repairs of the formula on its whole domain, smallest first; then a smaller domain for the formula as it is."""
    if statement.printed.formula.size > _MOST_NODES or statement.constants:
        return
    probes = Probes(statement, Budget(inf))
    if not statement.is_scalar:
        witness = refutation.witness if statement.is_general else None
        if witness and (found := missing_hypothesis(statement, witness, guide)):
            yield Suggestion(found[0], found[1], "hypothesis", found[2])
        yield from _unscreened(probes, witness, guide)
        return
    if refutation.witness is not None:
        probes.remember(refutation.witness)
    probes.gather(8 if probes.is_costly else 24)
    checker = _Checker(probes, guide)
    yield from _mended(checker)
    if statement.variables:
        checker.allowance = max(checker.allowance, 1 if checker.shown else _ALLOWANCE)
        yield from _narrowed(checker)


class _Checker:
    """Runs the engine on candidates while the allowance lasts, and remembers the points that refute them.

    Once there is one suggestion, another is worth the wait only if it has a short proof, or just moves an end.
    """

    def __init__(self, probes: Probes, guide: Guide | None) -> None:
        self.probes, self.guide, self.allowance, self.shown = probes, guide, _ALLOWANCE, 0

    def check(self, printed: Statement, kind: str, change: str) -> Suggestion | None:
        moves_an_end = kind == "domain" and printed.conditions == self.probes.statement.printed.conditions
        needs_a_proof = self.shown > 0 and not moves_an_end
        try:
            candidate = reread(printed)
            evidence, charge = Hunt(candidate).quick(), _QUICK_CHARGE
            if evidence is None:
                evidence = self._evidence(candidate, needs_a_proof)
                charge = _CHARGES.get(evidence.verdict, _FULL_CHARGE)
        except InputError:
            return None
        self.allowance -= charge
        if evidence.witness is not None:
            probe = self.probes.remember(evidence.witness, formula_fails=kind == "domain")
            if kind == "domain":
                self.probes.surround(probe)
        if evidence.verdict not in ((Verdict.PROVED,) if needs_a_proof else STANDING):
            return None
        self.shown += 1
        return Suggestion(candidate, evidence, kind, change)

    def _evidence(self, candidate: Statement, needs_a_proof: bool) -> Evidence:
        if needs_a_proof and not (self.guide and self.guide.has_steps):
            return brief_evidence(candidate, _PROOF_WORK)
        stages = stages_for(candidate, self.guide)
        return next(stages) if self.shown else [*stages][-1]


def _mended(checker: _Checker) -> Iterator[Suggestion]:
    probes = checker.probes
    is_order = any(relation.op in ORDERS for relation in relations_of(probes.statement.formula))
    shown: list[Edit] = []
    for edit in _plausible(probes, is_order):
        if checker.allowance <= 0 or len(shown) == _MOST_EDITS or (shown and edit.size > shown[0].size + 0.9):
            return
        formula = settle(edit.formula)
        if any(is_same_relation(formula, settle(other.formula)) for other in shown):
            continue
        if is_order and shown and (edit.size > 2 or any(_is_no_tighter(edit, other, probes) for other in shown)):
            continue
        if probes.verdict_on(formula) is Outcome.HOLDS:
            printed = replace(probes.statement.printed, formula=edit.formula)
            if found := checker.check(printed, edit.kind, edit.change):
                shown.append(edit)
                yield found
                if found.evidence.verdict is not Verdict.PROVED:
                    return


def _unscreened(probes: Probes, witness: Witness | None, guide: Guide | None) -> Iterator[Suggestion]:
    """Expectations, extrema and vectors have no values at a probe, so the engine tries the smallest edits."""
    printed, doubts = probes.statement.printed, 0
    formula = printed.formula
    is_equation = all(part.op == "==" for part in conjuncts(probes.statement.formula))
    edits = distinct(formula, [*slips(formula), *confusions(formula, printed.symbols)])
    # Without values, nothing tells a mended sign or function in an inequality from a trivial one.
    safe = [edit for edit in edits if is_equation or edit.kind in ("strictness", "constant", "exponent", "factor")]
    for edit in islice((edit for edit in safe if is_real_repair(formula, edit.formula, probes)), _MOST_UNSCREENED):
        with suppress(InputError):
            candidate = reread(replace(printed, formula=edit.formula))
            if witness and judged(candidate, instance(candidate, witness)).outcome is Outcome.FAILS:
                continue
            *_, evidence = stages_for(candidate, guide)
            if evidence.verdict in STANDING:
                yield Suggestion(candidate, evidence, edit.kind, edit.change)
            doubts += evidence.verdict is Verdict.UNKNOWN
            if evidence.verdict in STANDING or doubts > 2:
                return


def _plausible(probes: Probes, is_order: bool) -> list[Edit]:
    """The edits that pass at every probe. Of two that are about as small, the tighter comes first."""
    statement, budget = probes.statement, probes.budget
    formula = statement.printed.formula
    passed: list[Edit] = []

    def screen(edits: list[Edit]) -> None:
        for edit in edits:
            if passed and not is_order and edit.size > passed[0].size + 0.5:
                return
            new = settle(edit.formula)
            if probes.verdict_on(new) is Outcome.HOLDS and is_real_repair(formula, edit.formula, probes):
                # Other things being equal: the shorter text, and the left side as it was.
                extra = (len(to_text(edit.formula)) - len(statement.text)) / 1_000 + (
                    edit.formula.args[:1] != formula.args[:1]
                ) / 50
                passed.append(replace(edit, size=edit.size + extra + (_looseness(edit, probes) if is_order else 0)))

    edits = distinct(formula, [*slips(formula), *decimals_mended(formula), *confusions(formula, statement.symbols)])
    with budget.at_most(_SCREENING_WORK * (1 if statement.variables else 2)):
        screen(edits)
    if is_order or not passed or passed[0].size > 1.5:
        with budget.at_most(_FITTING_WORK), suppress(InputError):
            for edit in best_constants(formula, probes) if is_order else fitted(formula, probes):
                screen([edit])
    if not is_order and not passed:
        with budget.at_most(_FITTING_WORK):
            for edit in with_a_factor(edits, probes):
                screen([edit])
    return distinct(formula, passed)


def _looseness(edit: Edit, probes: Probes) -> float:
    margins = [margin for margin in probes.margins(settle(edit.formula)) if margin < inf]
    return fmean(margins) + min(margins) if margins and edit.kind != "strictness" else 0


def _is_no_tighter(edit: Edit, other: Edit, probes: Probes) -> bool:
    ours, theirs = (probes.margins(settle(each.formula)) for each in (edit, other))
    return all(a >= b - 1e-12 for a, b in zip(ours, theirs, strict=True))


def _narrowed(checker: _Checker) -> Iterator[Suggestion]:
    probes = checker.probes
    if not probes.passing:
        return
    formula = probes.statement.formula
    for probe in [probe for probe in probes.passing if probe.judge(formula).outcome is Outcome.FAILS]:
        probes.passing.remove(probe)
        probes.failing.append(probe)
    for probe in probes.failing[:3]:
        probes.surround(probe)
    narrowing = Narrowing(probes)
    for _ in range(_NARROWING_ROUNDS):
        if checker.allowance <= 0 or not (proposal := narrowing.propose()):
            return
        if found := checker.check(proposal[0], "domain", proposal[1]):
            yield found
            return
