"""Runs the checks on a statement about numbers, cheapest first."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING

from .budget import Budget
from .evaluate import decide
from .prove.boxes import prove_on_box
from .prove.facts import Facts
from .prove.proof import Proof
from .terms.logic import all_of
from .terms.statement import Statement
from .terms.tree import INFINITIES, Kind, Number
from .verdict import Evidence, Verdict

if TYPE_CHECKING:
    from .search.hunt import Hunt

Hints = Sequence[Mapping[str, str]]
_FIRST_BOX_WORK, _BOX_WORK = 20_000, 600_000
_FIRST_PROOF_WORK, _PROOF_WORK = 60_000, 700_000
_WORK_ON_A_MEMBER = 2_000
_CASE_WORK = 400_000


def evidence_for(statement: Statement, hints: Hints = (), hunt: "Hunt | None" = None) -> Iterator[Evidence]:
    """Ever better evidence. The last is the verdict, and each earlier one is honest if the run is cut short.

    A caller that wants to know which points were tried gives the search.
    """
    on_box = _Prover(prove_on_box, statement)
    proof = None if hints else on_box.attempt(_FIRST_BOX_WORK)
    if proof and _is_plainly_inhabited(statement):
        yield _proved(proof)
        return
    from .prove.goals import prove
    from .search.hunt import Hunt

    hunt, in_general = hunt or Hunt(statement), _Prover(prove, statement)
    if not proof and (refuted := hunt.try_hints(hints) or hunt.quick()):
        yield refuted
        return
    proof = proof or (None if on_box.wants_more else in_general.attempt(_FIRST_PROOF_WORK * hunt.scale))
    if not proof:
        searched = hunt.thorough() or hunt.summary()
        yield searched
        if searched.verdict is Verdict.REFUTED:
            return
        proof = on_box.attempt(_BOX_WORK) or in_general.attempt(_PROOF_WORK)
        if not proof and searched.verdict is Verdict.TESTED:
            yield from (replace(certificate, points=searched.points) for certificate in _certificates(statement))
    if proof:
        yield _proved(proof) if hunt.finds_member() else hunt.summary()


class _Prover:
    """Tried with a small budget before the search, and again with a large one only if work was what it lacked."""

    def __init__(self, method: Callable[..., Proof | None], statement: Statement) -> None:
        self.method, self.statement = method, statement
        self.was_tried, self.wants_more = False, False

    def attempt(self, work: float) -> Proof | None:
        if self.was_tried and not self.wants_more:
            return None
        budget = Budget(work + 1)
        proof = None
        with budget.at_most(work):
            proof = self.method(self.statement.formula, Facts.of(self.statement), budget)
        # Provers lend parts of their budget to methods, so one can starve while much is left.
        self.was_tried, self.wants_more = True, budget.left < 0.8 * work
        return proof


def _is_plainly_inhabited(statement: Statement) -> bool:
    """Reading a statement has already refused the empty intervals among those with numbers for ends."""
    variables = statement.variables
    ends = [end for variable in variables for end in (variable.low, variable.high)]
    if not statement.conditions and all(isinstance(end, Number) or end in INFINITIES for end in ends):
        return True
    if any(end.free or end in INFINITIES for end in ends) or any(v.symbol.kind is not Kind.REAL for v in variables):
        return False
    inside = all_of(*Facts.of(statement).relations)
    points = ({v.symbol: v.low + (v.high - v.low) / parts for v in variables} for parts in (2, 8))
    budget = Budget(inf)
    with budget.at_most(_WORK_ON_A_MEMBER):
        return any(decide(inside, point, budget) for point in points)
    return False


def _certificates(statement: Statement) -> Iterator[Evidence]:
    from .certify import certify

    budget = Budget(inf)
    with budget.at_most(_CASE_WORK):
        yield from certify(statement, budget)


def _proved(proof: Proof) -> Evidence:
    return Evidence(Verdict.PROVED, proof.method, steps=tuple(proof.lines()))
