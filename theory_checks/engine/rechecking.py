"""Shows an earlier verdict again from its certificate or its witness, with no search."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from ..errors import InputError
from ..kernel.certificates import replay, trusted
from ..kernel.theorem import Rejected
from ..terms.statement import Statement
from ..verdict import Evidence, Verdict
from . import evidence_for, is_inhabited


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
    return False
