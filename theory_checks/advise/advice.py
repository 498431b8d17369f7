"""What ``--suggest`` adds to a result."""

from collections.abc import Iterator
from dataclasses import asdict

from ..suite.results import Row
from ..terms.statement import Statement
from ..verdict import Evidence, Verdict
from .repairs import suggestions
from .tightness import tightest


def advice_on(statement: Statement, evidence: Evidence) -> Iterator[Row]:
    """Each suggestion is sent as it is found, so that a time-out keeps those so far."""
    if evidence.verdict is Verdict.REFUTED:
        found: list[Row] = []
        for suggestion in suggestions(statement, evidence):
            found.append(suggestion.row)
            yield {"suggestions": found}
    elif evidence.verdict is not Verdict.UNKNOWN and (point := tightest(statement)):
        yield {"tightest": asdict(point)}
