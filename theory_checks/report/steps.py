"""The steps of a manuscript as plain text, in the form that editors and CI annotate."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ..suite.results import Row
from ..suite.wording import counted

_COUNTED = {
    "follows": ("follows", "follow"),
    "needs": ("needs more", "need more"),
    "suspect": ("suspect", "suspect"),
    "definition": ("definition", "definitions"),
    "unread": ("unread", "unread"),
}


def gist(row: Row) -> str:
    """What there is to say of a step besides its outcome."""
    return "; ".join(filter(None, [row["repair"], row["needs_latex"], row["reason"]]))


def describe_step(row: Row, in_full: bool = False) -> str:
    lines = [f"{row['file']}:{row['lines'][0]}: {row['outcome']}: {gist(row)}".removesuffix(": ")]
    if row["witness"]:
        values = (
            f"{row['symbols'].get(name, name)} = {value}" for name, value in row["witness"].items() if name != "dim"
        )
        lines.append(f"    fails at {', '.join(values)}")
    if in_full:
        lines += [
            f"    given {fact}  ({source})" for fact, source in zip(row["premises_latex"], row["sources"], strict=True)
        ]
    return "\n".join(lines)


def gaps(rows: Sequence[Row]) -> list[list[int]]:
    """For each step that follows, the steps that it rests on, directly or not, and that were not shown."""
    users = defaultdict(list)
    for number, row in enumerate(rows):
        for used in row["uses"] if row["outcome"] == "follows" else ():
            users[used].append(number)
    found: list[list[int]] = [[] for _ in rows]
    for gap in (number for number, row in enumerate(rows) if row["outcome"] not in ("follows", "definition")):
        pending = list(users[gap])
        while pending:
            if gap not in found[user := pending.pop()]:
                found[user].append(gap)
                pending += users[user]
    return found


def tally_steps(rows: Sequence[Row]) -> str:
    counts = Counter(row["outcome"] for row in rows)
    parts = [counted(counts[outcome], *words) for outcome, words in _COUNTED.items() if counts[outcome]]
    tally = f"{counted(len(rows), 'step')}: {', '.join(parts)}." if rows else "No displayed step was found."
    if resting := sum(map(bool, gaps(rows))):
        return f"{tally} Of those that follow, {counted(resting, 'rests', 'rest')} on a step that was not shown."
    return tally
