"""Audits the claims of a suite, each in a worker."""

from collections.abc import Iterable, Iterator
from functools import partial

from ..errors import InputError, Refusal
from ..suite.cases import import_every_method, parsed
from ..suite.claim_checks import evidence_from_code, steadied
from ..suite.collect import Suite
from ..suite.declarations import Experiment, Formula, Property
from ..suite.guides import Guide
from ..suite.paper import Claim
from ..suite.results import Row
from ..suite.selection import Selection
from ..suite.workers.pool import Workers
from ..suite.workers.settings import CLAIM_TIMEOUT
from .audit_libraries import LIBRARIES, opinions
from .audit_programs import audit_program
from .audit_relations import audit_statement
from .survivors import Audit, Fate

_FAULTS = ("blind", "vacuous", "unfinished", "refuted", "unknown")
_PATIENCE = 10.0  # SymPy can stall on small inputs.


def audit_selections(
    selections: Iterable[Selection], jobs: int | None = None, timeout: float = CLAIM_TIMEOUT
) -> Iterator[Row]:
    """A result for each claim that checks something itself, and is not declared to be false."""
    for selection in selections:
        suite = selection.suite
        if suite.faults:
            raise Refusal(f"{suite.faults[0].message}\nMend the suite before an audit: `run` lists its mistakes.")
        names = [name for name in selection.names if _is_audited(suite, suite.claims[name])]
        pool = partial(Workers, jobs=jobs, blank={"reason": None}, fresh=suite.needs_fresh_workers)
        with (
            pool(partial(_audit, suite), import_every_method, timeout=timeout) as auditors,
            pool(partial(_ask, suite), import_every_method, timeout=min(timeout, _PATIENCE)) as libraries,
        ):
            for name, found in zip(names, auditors.map(names), strict=True):
                row = _result(suite.claims[name], found)
                points = row.pop("points")
                questions = [(name, library, points) for library in LIBRARIES if points]
                answers = dict(zip(LIBRARIES, [*libraries.map(questions)], strict=False))
                row["opinions"] = {library: answer.get("opinion", "none") for library, answer in answers.items()}
                row["flags"] += [{"kind": "disagreement", "text": a["text"]} for a in answers.values() if "text" in a]
                yield row


def _ask(suite: Suite, question: tuple[str, str, list[dict[str, str]]]) -> Iterator[Row]:
    name, library, points = question
    claim = suite.claims[name]
    assert isinstance(claim.body, Formula)
    return opinions(library, parsed(claim.body, claim.paper.definitions), points)


def _is_audited(suite: Suite, claim: Claim) -> bool:
    return isinstance(claim.body, Formula | Property | Experiment) and not suite.is_erratum(claim.id)


def _audit(suite: Suite, name: str) -> Iterator[Row]:
    claim = suite.claims[name]
    body, definitions = claim.body, claim.paper.definitions
    try:
        with steadied(suite):
            if isinstance(body, Property | Experiment):
                stages = audit_program(body, definitions, partial(evidence_from_code, suite, claim))
            else:
                assert isinstance(body, Formula)
                stages = audit_statement(parsed(body, definitions), Guide(suite, name))
            yield from ({"audit": audit.row} for audit in stages)
    except InputError as error:
        yield {"reason": str(error)}


def _result(claim: Claim, found: Row) -> Row:
    row = {"id": claim.id, "kind": claim.kind} | found.get("audit", Audit().row)
    if found["reason"]:
        row["flags"].append({"kind": "unfinished", "text": found["reason"]})
    is_blind = any(survivor["fate"] == Fate.BLIND for survivor in row["survivors"])
    passes = not is_blind and not any(flag["kind"] in _FAULTS for flag in row["flags"])
    return row | {"passes": passes, "seconds": found["seconds"]}
