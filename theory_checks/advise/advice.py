"""What ``--suggest`` adds to a result."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial

from ..suite.cases import import_every_method
from ..suite.claim_checks import steadied
from ..suite.collect import Suite
from ..suite.declarations import Formula
from ..suite.guides import Guide
from ..suite.results import Row, as_evidence
from ..suite.workers.pool import Workers
from ..terms.statement import Statement
from ..verdict import Evidence, Verdict
from .repairs import suggestions
from .tightness import tightest


def advice_on(statement: Statement, evidence: Evidence, guide: Guide | None = None) -> Iterator[Row]:
    """Each suggestion is sent as it is found, so that a time-out keeps those so far."""
    if evidence.verdict is Verdict.REFUTED:
        found = []
        for suggestion in suggestions(statement, evidence, guide):
            found.append(suggestion)
            found.sort(key=lambda each: each.rounds_a_threshold(statement))
            yield {"suggestions": [each.row for each in found]}
    elif evidence.verdict is not Verdict.UNKNOWN and (point := tightest(statement)):
        yield {"tightest": asdict(point)}


def advice_on_claim(suite: Suite, name: str, result: Row, timeout: float) -> Row:
    """The fields that ``--suggest`` adds to the result of a claim. Its own steps are tried on each repair."""
    if not isinstance(suite.claims[name].body, Formula):
        return {}
    work, fresh = partial(_advised, suite, as_evidence(result)), suite.needs_fresh_workers
    with Workers(work, import_every_method, jobs=1, timeout=timeout, blank={"reason": None}, fresh=fresh) as workers:
        [row] = workers.map([name])
    found = {"suggestions": row.get("suggestions", ()), "tightest": row.get("tightest")}
    return found | ({"advice_fault": row["reason"]} if row["reason"] else {})


def _advised(suite: Suite, evidence: Evidence, name: str) -> Iterator[Row]:
    with steadied(suite):
        if evidence.verdict is not Verdict.ERROR:
            guide = Guide(suite, name)
            yield from advice_on(guide.statement, evidence, guide)
