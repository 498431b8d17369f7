"""The steps of a manuscript as plain text, in the form that editors and CI annotate."""

from collections import Counter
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


def tally_steps(rows: Sequence[Row]) -> str:
    counts = Counter(row["outcome"] for row in rows)
    parts = [counted(counts[outcome], *words) for outcome, words in _COUNTED.items() if counts[outcome]]
    return f"{counted(len(rows), 'step')}: {', '.join(parts)}." if rows else "No displayed step was found."
