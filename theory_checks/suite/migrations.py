"""Reading locks and results of version 1, which had no verdict ``partial`` and a narrower digest of code."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ..verdict import Verdict
from .declarations import CORRECTED
from .results import BLANK_CLAIM, Row
from .scopes import capped, scoped

OLD_CODE = "code_1"
"""In a lock entry, the digest that `fingerprint.old_digest` gives. It is kept until the entry is renewed."""
OLD_SPELLING = "spelling_1"
"""Marks a lock entry in which an expectation over several pairs may be written as a nested one."""
ORACLES_UNRECORDED = "oracles_unrecorded"
"""Marks an entry of version 1, which named no oracles, and so allows any. It too is kept until then."""


def upgraded_lock(entries: Mapping[str, Row]) -> dict[str, Row]:
    def upgrade(entry: Row, needed: list[Row]) -> Row:
        if entry.get("kind") in ("property", "experiment"):
            entry = dict(entry)
            entry[OLD_CODE] = entry.pop("code", "")
        if "Expect(Expect(" in str(entry):
            entry = entry | {OLD_SPELLING: True}
        return capped(entry, needed) | {ORACLES_UNRECORDED: True}

    return _innermost_first(entries, upgrade)


def in_old_spelling(stated: Any) -> Any:
    """Version 1 wrote ``Expect(f, A, B)`` as ``Expect(Expect(f, A), B)``."""
    if not isinstance(stated, str):
        return [*map(in_old_spelling, stated)] if isinstance(stated, list) else stated
    tokens = re.split(r"(\bExpect\(|[][(),])", stated)
    open_calls: list[list[int]] = []  # where each starts, and then its commas
    for position, token in enumerate(tokens):
        if token in ("Expect(", "(", "["):
            open_calls.append([position])
        elif token == "," and open_calls:
            open_calls[-1].append(position)
        elif token in (")", "]") and open_calls:
            start, *commas = open_calls.pop()
            for comma in commas[1:] if tokens[start] == "Expect(" else ():
                tokens[start], tokens[comma] = tokens[start] + "Expect(", "),"
    return "".join(tokens)


def upgraded_results(rows: list[Row]) -> list[Row]:
    def upgrade(row: Row, needed: list[Row]) -> Row:
        found = (row["scope"] or "").removeprefix(row["core"]).removeprefix("; ")
        return scoped(row | {"scope": found}, needed) | {"scope": row["scope"]}

    claims = _innermost_first({row["id"]: row for row in rows if row["paper"]}, upgrade)
    return [claims[row["id"]] if row["paper"] else row for row in rows]


def _innermost_first(rows: Mapping[str, Row], upgrade: Callable[[Row, list[Row]], Row]) -> dict[str, Row]:
    done: dict[str, Row] = {}
    for name in sorted(rows, key=len, reverse=True):
        row = rows[name]
        done[name] = upgrade(row, [done.get(other) or _absent(other, row) for other in _needs(name, row)])
    return {name: done[name] for name in rows}


def _needs(name: str, row: Row) -> Iterable[str]:
    return [f"{name}.{CORRECTED}"] if row.get("kind") == "misprint" else row.get("parts", ())


def _absent(name: str, whole: Row) -> Row:
    """A part that was not saved with its whole. It may have had a scope, unless the whole was ``proved``."""
    part = BLANK_CLAIM | {"id": name, "verdict": whole["verdict"]}
    if whole["verdict"] == Verdict.PROVED:
        return part
    return capped(part | {"core": "not recorded", "checked": "its scope was not recorded"}, [])
