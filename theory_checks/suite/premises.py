"""Proofs that use other claims: which they may use, and what they then rest on."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence

from ..verdict import Verdict
from .collect import Suite
from .results import Row, stands, within_scope

_STATED = ("statement", "for", "given", "exists", "definitions")


def offers(suite: Suite) -> dict[str, list[str]]:
    """For each claim, the formal statements behind its ``uses``. None of them leads back to it."""
    stated = {name for name, claim in suite.claims.items() if claim.formula and not suite.is_erratum(name)}
    users = [name for name, claim in suite.claims.items() if claim.kind == "relation" and not suite.is_erratum(name)]
    found = {name: [used for used in suite.uses[name] if used in stated] for name in users}
    for name in users:  # A part may name its own whole, so these can make a cycle where ``uses`` has none.
        for used in (each for other in suite.uses[name] for each in _standing_for(suite, other)):
            if used in stated and used not in found[name] and not _leads_to(found, used, name):
                found[name].append(used)
    return found


def _standing_for(suite: Suite, name: str) -> Iterator[str]:
    """A whole stands for its parts, and an erratum for its correction."""
    yield name
    for other in filter(None, [suite.correction(name), *suite.parts.get(name, ())]):
        yield from _standing_for(suite, other)


def _leads_to(graph: Mapping[str, Sequence[str]], start: str, end: str) -> bool:
    seen, pending = set(), [start]
    while pending:
        if (name := pending.pop()) not in seen:
            seen.add(name)
            pending += graph.get(name, ())
    return end in seen


def digest(stated: Row) -> str:
    """Of a statement as the lock compares it: in any order of its variables and conditions."""
    fields = [sorted(value) if isinstance(value := stated[key], list) else value for key in _STATED]
    return hashlib.sha256(json.dumps(fields).encode()).hexdigest()[:16]


def is_sound(row: Row) -> bool:
    """Whether a proof may rest on it."""
    return row["verdict"] not in (Verdict.REFUTED, Verdict.ERROR)


def _label(row: Row) -> str:
    """A numbered result of the paper goes by its number. A section may hold many, so there the title is needed."""
    if row["kind"] != "assumed" or not row["where"]:
        return row["title"] or row["id"]
    is_in_a_section = row["where"].startswith(("Section", "Appendi"))
    return f"{row['title'] or row['id']} ({row['where']})" if is_in_a_section else row["where"]


def resting_on(row: Row, premises: Sequence[Row], needed: Sequence[Row]) -> Row:
    """With all that its own ``premises``, and the results that it is derived from, rest on in turn."""
    if not stands(row):
        return row | {"premises": {}, "unproved": {}}
    unproved = {p["id"]: _label(p) for p in premises if within_scope(p)["verdict"] != Verdict.PROVED}
    found: Row = {"premises": {each["id"]: row["premises"][each["id"]] for each in premises}, "unproved": unproved}
    for key, own in found.items():
        found[key] = own | {name: value for other in (*premises, *needed) for name, value in other[key].items()}
    proofs = [row, *(each for each in premises if each["id"] not in unproved)]
    for key in ("oracles", "lemmas") if premises else ():
        found[key] = sorted({name for each in proofs for name in each[key]})
    return row | found
