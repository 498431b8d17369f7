"""Reading locks and results of version 1, which had no verdict ``partial`` and a narrower digest of code."""

from collections.abc import Callable, Iterable, Mapping

from ..verdict import Verdict
from .declarations import CORRECTED
from .results import BLANK_CLAIM, Row
from .scopes import capped, scoped

OLD_CODE = "code_1"
"""In a lock entry, the digest that `fingerprint.old_digest` gives. It is kept until the entry is renewed."""


def upgraded_lock(entries: Mapping[str, Row]) -> dict[str, Row]:
    def upgrade(entry: Row, needed: list[Row]) -> Row:
        if entry.get("kind") in ("property", "experiment"):
            entry = dict(entry)
            entry[OLD_CODE] = entry.pop("code", "")
        return capped(entry, needed)

    return _innermost_first(entries, upgrade)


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
