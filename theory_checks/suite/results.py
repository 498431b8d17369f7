"""A result is a plain JSON object, so that it crosses processes and machines unchanged."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from ..verdict import Evidence, Verdict
from .wording import counted

Row = dict[str, Any]

WEAK_TO_STRONG = (
    Verdict.ERROR,
    Verdict.REFUTED,
    Verdict.UNKNOWN,
    Verdict.CITED,
    Verdict.PARTIAL,
    Verdict.TESTED,
    Verdict.CERTIFIED,
    Verdict.PROVED,
)
UNSETTLED = (Verdict.UNKNOWN, Verdict.ERROR)


class Extras(NamedTuple):
    """What a worker adds to a result only on request."""

    plots: bool = False
    certificate: bool = False
    """As JSON text. ``ProofFolder.keep`` takes it off again."""


NO_EXTRAS = Extras()


def strength(row: Row) -> int:
    return WEAK_TO_STRONG.index(row["verdict"])


def stands(row: Row) -> bool:
    return strength(row) >= WEAK_TO_STRONG.index(Verdict.CITED)


def within_scope(row: Row) -> Row:
    """A ``partial`` result with the verdict of what was checked; any other as it is."""
    return row | {"verdict": row.get("core_verdict") or row["verdict"]}


def as_row(evidence: Evidence) -> Row:
    return {
        "verdict": evidence.verdict.value,
        "method": evidence.method,
        "scope": evidence.scope,
        "witness": None if evidence.witness is None else dict(evidence.witness),
        "reason": evidence.reason,
        "values": dict(evidence.values),
        "steps": list(evidence.steps),
        "ranges": {name: list(ends) for name, ends in evidence.ranges.items()},
        "points": evidence.points,
        "oracles": list(evidence.oracles),
        "lemmas": list(evidence.lemmas),
        "assumptions": list(evidence.assumptions),
        "lookup": evidence.lookup,
    }


def as_evidence(row: Row) -> Evidence:
    values: Row = {key: tuple(row[key]) if isinstance(row[key], list) else row[key] for key in BLANK_VERDICT}
    ranges = {name: tuple(ends) for name, ends in row["ranges"].items()}
    values.update(verdict=Verdict(row["verdict"]), ranges=ranges)
    return Evidence(**values)


BLANK_VERDICT = as_row(Evidence(Verdict.UNKNOWN))
BLANK_CLAIM: Row = {
    **dict.fromkeys(("id", "paper", "kind", "title", "where", "note", "file", "location"), ""),
    **dict.fromkeys(("statement", "latex", "latex_domain", "core", "checked", "code"), ""),
    **dict.fromkeys(("for", "given", "exists", "definitions", "relations", "uses", "parts", "plots", "problems"), ()),
    **dict.fromkeys(("erratum", "correction", "consequence", "core_verdict")),
    "step_of": (),
    "premises": {},
    "unproved": {},
    "figures": {},
    "line": 1,
    "position": -1,
    "seconds": 0.0,
    "timed_out": False,
    **BLANK_VERDICT,
}
"""Every field of a claim's result. docs/results.md describes them."""


def error_row(reason: str) -> Row:
    return as_row(Evidence(Verdict.ERROR, reason=reason))


def exit_status(verdicts: Iterable[str]) -> int:
    """The exit status of ``check``."""
    seen = set(verdicts)
    return 2 if Verdict.ERROR in seen else 1 if Verdict.REFUTED in seen else 3 if Verdict.UNKNOWN in seen else 0


def suite_status(rows: Iterable[Row]) -> int:
    """The exit status of ``run``."""
    return max((2 if row["verdict"] == Verdict.ERROR else int(bool(row["problems"])) for row in rows), default=0)


def tally(verdicts: Iterable[str]) -> str:
    """Count verdicts, as in ``3 proved, 1 refuted``."""
    counts = Counter(verdicts)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict]) or "nothing checked"


def caveats(rows: Collection[Row]) -> str:
    """Counts apart the proofs that only quote the table, and the verdicts that rest on what is not proved."""
    looked_up, resting = (sum(bool(row.get(key)) for row in rows) for key in ("lookup", "unproved"))
    sentences = (
        looked_up and f"{counted(looked_up, 'proof only looks', 'proofs only look')} the statement up in the table.",
        resting and f"{counted(resting, 'verdict rests', 'verdicts rest')} on a claim that is not proved.",
    )
    return " ".join(sentence for sentence in sentences if sentence)
