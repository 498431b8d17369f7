"""What a claim inherits from those that it uses. This never changes its own verdict."""

from collections import defaultdict
from collections.abc import Iterator

from ..verdict import Verdict
from .declarations import CORRECTED
from .results import UNSETTLED, Row, stands

_BEST_TO_WORST = ("supported", "restored", "unsettled", "unchecked", "unsupported")


def with_support(rows: list[Row]) -> list[Row]:
    """Add ``support``, and ``rests_on``: the refuted, unsettled or unchecked claims that each one depends on."""
    by_id = {row["id"]: row for row in rows}
    users: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        for used in row["uses"]:
            users[used].append(row["id"])
    wholes = {part: row["id"] for row in rows for part in row["parts"]}
    inherited: dict[str, dict[str, str]] = defaultdict(dict)
    for name in sorted(users):
        if (status := _bequest(name, by_id)) != "supported":
            for heir in _heirs(name, users, wholes):
                inherited[heir][name] = status
    return [
        row
        | {
            "support": max(inherited[row["id"]].values(), key=_BEST_TO_WORST.index, default="supported"),
            "rests_on": list(inherited[row["id"]]),
        }
        for row in rows
    ]


def _bequest(name: str, by_id: dict[str, Row]) -> str:
    """The status that a claim passes to its users."""
    if name not in by_id:
        return "unchecked"
    row = by_id[name]
    if row["verdict"] != Verdict.REFUTED:
        return "unsettled" if row["verdict"] in UNSETTLED else "supported"
    if correction := row["correction"]:
        if correction not in by_id:
            return "unchecked"
        return "restored" if stands(by_id[correction]) else "unsupported"
    return max((_bequest(part, by_id) for part in row["parts"]), key=_BEST_TO_WORST.index, default="unsupported")


def _heirs(name: str, users: dict[str, list[str]], wholes: dict[str, str]) -> set[str]:
    heirs: set[str] = set()
    pending = list(users[name])
    while pending:
        heir = pending.pop()
        if heir not in heirs:
            heirs.add(heir)
            pending += [wholes[heir]] if heir in wholes else []
            pending += [user for known_as in _stands_in_for(heir, wholes) for user in users.get(known_as, ())]
    return heirs - {name}


def _stands_in_for(name: str, wholes: dict[str, str]) -> Iterator[str]:
    """Whoever uses an erratum relies on its correction."""
    yield name
    original: str | None = name.removesuffix(f".{CORRECTED}")
    while original and original != name:
        yield original
        original = wholes.get(original)
