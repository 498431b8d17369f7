"""``index.html`` for a manuscript: its derivations typeset, with each sign marked by its outcome."""

import json
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from ..manuscript.results import Manuscript
from ..suite.files import write_atomically
from ..suite.results import Row
from ..suite.wording import printable
from .steps import gaps, tally_steps
from .typeset import mathml
from .web import asset, templates

STEPS_NAME = "steps.json"
_MARKS = {
    "suspect": ("✗", "refuted", "fails at a point, and there is evidence of a slip"),
    "needs": ("?", "unknown", "was not shown, and may well be right; the fact beside it would give it"),
    "follows": ("✓", "proved", "proved as read, from the listed premises alone"),
    "follows, if": ("✓", "partial", "the same, but a premise comes from a step that was not shown"),
    "definition": ("≔", "cited", "defines or assumes something"),
    "unread": ("–", "cited", "not understood"),
}


def write_derivations(manuscript: Manuscript, rows: Sequence[Row], folder: Path) -> None:
    marked = [
        row | {"number": number, "gaps": {gap: rows[gap] for gap in found}}
        for number, (row, found) in enumerate(zip(rows, gaps(rows), strict=True))
    ]
    steps = zip(manuscript.steps, marked, strict=True)
    displays = [
        [row | {"parts": manuscript.parts(step)} for step, row in run]
        for _, run in groupby(steps, key=lambda pair: pair[0].formula)
    ]
    page = (
        templates()
        .get_template("derivations.html.j2")
        .render(
            name=manuscript.root.name,
            messages=manuscript.messages,
            tally=tally_steps(rows),
            suspects=[display for display in displays if any(step["outcome"] == "suspect" for step in display)],
            displays=displays,
            style=asset("page.css") + asset("derivations.css"),
            mathml=mathml,
            MARKS=_MARKS,
        )
    )
    write_atomically(folder / "index.html", printable(page))
    write_atomically(folder / STEPS_NAME, json.dumps({"version": 1, "steps": rows}, indent=1) + "\n")
