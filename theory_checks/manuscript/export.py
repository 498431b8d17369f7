"""Writes the steps of a manuscript as a claim module, to edit and lock."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..suite.results import Row


def claim_module(root: Path, rows: Iterable[Row]) -> str:
    """Text from the paper goes only into string literals and into comments of one line."""
    name = _word(root.stem)
    lines = [
        '"""The steps of a manuscript, as `theory-checks read` took them."""',
        "",
        "from theory_checks import Paper",
        "",
    ]
    lines.append(f"paper = Paper({name!r})")
    counts = Counter[str]()
    for row in rows:
        if row["outcome"] in ("follows", "needs", "suspect") and row["statement"]:
            stem = f"{_word(Path(row['file']).stem)}_{row['lines'][0]}"
            counts[stem] += 1
            lines += ["", *_claim(stem if counts[stem] == 1 else f"{stem}_{counts[stem]}", row)]
    return "\n".join(lines) + "\n"


def _claim(name: str, row: Row) -> Iterator[str]:
    if row["outcome"] == "suspect":
        yield _comment(f"Suspect: {row['repair'] or row['reason'] or 'it fails at a point'}")
    yield from (_comment(f"{symbol} is {latex}") for symbol, latex in row["symbols"].items())
    yield from ("paper.claim(", f"    {name!r},", f"    {row['statement']!r},", f"    over={row['for']!r},")
    given = [*zip(row["premises"], row["sources"], strict=True)]
    given += [(row["needs"], "needed, and not found in the paper")] * (row["outcome"] == "needs")
    if given:
        yield from ("    given=[", *(f"        {fact!r},  {_comment(source)}" for fact, source in given), "    ],")
    yield f"    where={row['file'] + ':' + str(row['lines'][0])!r},"
    yield ")"


def _word(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_") or "paper"


def _comment(text: str) -> str:
    return "# " + "".join(letter if letter.isprintable() else " " for letter in text)
