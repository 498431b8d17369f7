"""Shows an earlier verdict again, with no search for a proof: from its certificate, witness, cases or points."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..errors import InputError
from ..kernel.certificates import derived, replay, trusted
from ..kernel.theorem import Rejected
from ..terms.statement import Statement
from ..verdict import Evidence, Verdict
from . import counterexample, evidence_for, is_inhabited, is_inhabited_at, scalar
from .proofs import constants_taken


def is_confirmed(
    statement: Statement,
    earlier: Evidence,
    certificate: Mapping[str, Any] | None,
    premises: Iterable[Statement] = (),
    hints: scalar.Hints = (),
    member: dict[str, Any] | None = None,
) -> bool:
    """``member`` holds the steps of a theorem that the domain has a point. Without one, a point is searched for."""
    with suppress(InputError, Rejected):
        if earlier.verdict is Verdict.PROVED and certificate:
            theorem = replay(certificate)[1]
            is_same = trusted(theorem) == {"oracles": [*earlier.oracles], "lemmas": [*earlier.lemmas]}
            if not (is_same and theorem.proves(statement, premises)):
                return False
            shown = derived(member) if member else None
            return is_inhabited_at(statement, constants_taken(statement, theorem), hints, shown)
        if earlier.verdict is Verdict.REFUTED and earlier.witness:
            found = next(evidence_for(statement, [earlier.witness]))
            return found.verdict is Verdict.REFUTED and found.witness == earlier.witness
        if statement.constants or statement.notions:
            return False
        if earlier.verdict is Verdict.CERTIFIED and earlier.ranges:
            return _has_the_same_cases(statement, earlier, hints)
        if earlier.verdict is Verdict.TESTED:
            hunt = scalar.hunt_for(statement)
            found = hunt.try_hints(hints) or hunt.quick() or hunt.thorough() or hunt.summary()
            return replace(found, assumptions=statement.assumptions) == earlier
    return False


def _has_the_same_cases(statement: Statement, earlier: Evidence, hints: scalar.Hints) -> bool:
    if counterexample(statement, hints, thorough=False) or not is_inhabited(statement, hints):
        return False
    shown = scalar.by_cases(statement, earlier.points)
    return any(replace(each, assumptions=statement.assumptions) == earlier for each in shown)
