"""Shows an earlier verdict again from its certificate, its witness or its cases, with no search for a proof."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..errors import InputError
from ..kernel.certificates import replay, trusted
from ..kernel.theorem import Rejected
from ..terms.statement import Statement
from ..verdict import Evidence, Verdict
from . import counterexample, evidence_for, is_inhabited, scalar


def is_confirmed(
    statement: Statement, earlier: Evidence, certificate: Mapping[str, Any] | None, premises: Iterable[Statement] = ()
) -> bool:
    with suppress(InputError, Rejected):
        if earlier.verdict is Verdict.PROVED and certificate:
            theorem = replay(certificate)[1]
            is_same = trusted(theorem) == {"oracles": [*earlier.oracles], "lemmas": [*earlier.lemmas]}
            return is_same and theorem.proves(statement, premises) and is_inhabited(statement)
        if earlier.verdict is Verdict.REFUTED and earlier.witness:
            found = next(evidence_for(statement, [earlier.witness]))
            return found.verdict is Verdict.REFUTED and found.witness == earlier.witness
        if earlier.verdict is Verdict.CERTIFIED and earlier.ranges and not (statement.constants or statement.notions):
            return _has_the_same_cases(statement, earlier)
    return False


def _has_the_same_cases(statement: Statement, earlier: Evidence) -> bool:
    if counterexample(statement, thorough=False) or not is_inhabited(statement):
        return False
    shown = scalar.by_cases(statement, earlier.points)
    return any(replace(each, assumptions=statement.assumptions) == earlier for each in shown)
