"""Runs the checks on a statement without constants, cheapest first."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING

from ..budget import Budget, Exhausted
from ..errors import InputError
from ..kernel.theorem import Theorem
from ..oracles.enclosures import decide
from ..terms.logic import all_of
from ..terms.statement import Statement
from ..terms.tree import INFINITIES, TRUE, Kind
from ..verdict import Evidence, Verdict
from .members import shows_a_member
from .proofs import Prover, proved

if TYPE_CHECKING:
    from .proofs import AnyHunt

Hints = Sequence[Mapping[str, str]]
_FIRST_BOX_WORK, _SECOND_BOX_WORK, _BOX_WORK = 20_000, 150_000, 600_000
_FIRST_PROOF_WORK, _PROOF_WORK = 100_000, 500_000
_WORK_ON_A_MEMBER = 2_000
_CASE_WORK = 750_000


def hunt_for(statement: Statement) -> "AnyHunt":
    if statement.is_scalar:
        from .hunt import Hunt

        return Hunt(statement)
    if statement.is_general:
        from .general_hunt import GeneralHunt

        return GeneralHunt(statement)
    from .instance_hunt import InstanceHunt

    return InstanceHunt(statement)


def evidence_for(statement: Statement, hints: Hints = (), may_time_out: bool = False) -> Iterator[Evidence]:
    """As ``engine.evidence_for``."""
    prover = Prover(statement)
    theorem = None if hints else prover.on_a_box(_FIRST_BOX_WORK)
    if theorem and _is_plainly_inhabited(statement):
        yield proved(statement, theorem)
        return
    hunt = hunt_for(statement)
    if not theorem and (refuted := hunt.try_hints(hints) or hunt.quick()):
        yield refuted
        return
    if not theorem and may_time_out and (so_far := hunt.tested_so_far()):
        yield so_far
    if not theorem and not hints and prover.box_wants_more:  # That is still quicker than the first rounds of tactics.
        theorem = prover.on_a_box(_SECOND_BOX_WORK)
    theorem = theorem or prover.attempt(_PROOF_WORK, pause_after=_FIRST_PROOF_WORK * min(hunt.scale, 2))
    theorem = theorem or prover.on_a_box(_SECOND_BOX_WORK, may_consult=True)
    if theorem:
        yield _proved(statement, theorem, hunt)
        return
    yield (searched := hunt.thorough() or hunt.summary())
    if searched.verdict is not Verdict.REFUTED:
        yield from _beyond_points(prover, hunt, searched)


def in_brief(statement: Statement, work: float) -> Evidence:
    """A quick refutation, or a proof within that much work."""
    prover, hunt = Prover(statement), hunt_for(statement)
    if refuted := hunt.quick():
        return refuted
    theorem = prover.on_a_box(_FIRST_BOX_WORK) or prover.attempt(work) or prover.on_a_box(work, may_consult=True)
    return _proved(statement, theorem, hunt) if theorem else Evidence(Verdict.UNKNOWN)


def _beyond_points(prover: Prover, hunt: "AnyHunt", searched: Evidence) -> Iterator[Evidence]:
    """The long search for a proof, and cases. Where those are few, they are the likelier way."""
    from .certify import has_few_cases
    from .hunt import Hunt

    statement = prover.statement
    cases = by_cases(statement, searched.points) if searched.verdict is Verdict.TESTED else iter(())
    for evidence in cases if has_few_cases(statement) else ():
        yield evidence
        if evidence.verdict is not Verdict.CERTIFIED:
            return
    theorem = prover.on_a_box(_BOX_WORK, may_consult=True) if prover.box_wants_more else None
    if theorem := theorem or prover.attempt(_PROOF_WORK):
        yield _proved(statement, theorem, hunt)
        return
    refuted = hunt.by_short_proofs() if isinstance(hunt, Hunt) else None
    if statement.is_general or searched.verdict is Verdict.UNKNOWN:
        refuted = refuted or hunt.last_resort()
    yield from [refuted] if refuted else cases


def _proved(statement: Statement, theorem: Theorem, hunt: "AnyHunt") -> Evidence:
    return proved(statement, theorem, hunt=hunt) if hunt.finds_member() else hunt.summary()


def has_a_member(statement: Statement, hints: Hints = (), shown: Theorem | None = None) -> bool:
    """The domain is searched by itself first, as the search for a counterexample would work on the formula too."""
    if shows_a_member(shown, statement) or _is_plainly_inhabited(statement):
        return True
    with suppress(InputError):  # A hint may be written for another kind of search.
        if _finds_a_member(Statement(TRUE, statement.variables, statement.conditions), hints):
            return True
    return _finds_a_member(statement, hints)


def _finds_a_member(statement: Statement, hints: Hints) -> bool:
    hunt = hunt_for(statement)
    hunt.try_hints(hints)
    return hunt.finds_member()


def _is_plainly_inhabited(statement: Statement) -> bool:
    """Reading a statement has already refused the empty intervals among those with numbers for ends."""
    variables = statement.variables
    if any(variable.space for variable in variables):
        return False
    if not statement.conditions and all(variable.has_plain_ends for variable in variables):
        return True
    ends = [end for variable in variables for end in (variable.low, variable.high)]
    if any(end.free or end in INFINITIES for end in ends) or any(v.symbol.kind is not Kind.REAL for v in variables):
        return False
    inside = all_of(*statement.hypotheses)
    points = ({v.symbol: v.low + (v.high - v.low) / parts for v in variables} for parts in (2, 8))
    budget = Budget(inf)
    with budget.at_most(_WORK_ON_A_MEMBER):
        return any(decide(inside, point, budget) for point in points)
    return False


def by_cases(statement: Statement, points: int) -> Iterator[Evidence]:
    from .certify import certify

    with suppress(Exhausted):
        for evidence in certify(statement, Budget(_CASE_WORK)):
            yield replace(evidence, points=points) if evidence.verdict is Verdict.CERTIFIED else evidence
