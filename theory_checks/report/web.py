"""``index.html``: the whole report as one file, which asks nothing of the network."""

import hashlib
import re
import shlex
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.resources import files
from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..suite.layout import FOLDER_NAME
from ..suite.results import Row, caveats
from ..suite.wording import counted
from ..verdict import Verdict
from . import charts, graph
from .outline import Outline, is_erratum
from .plain import MEANINGS, SUPPORT, basis, core_outcome, extent, paragraphs, proviso, stated, without_echo
from .typeset import Notation, mathml

_GLYPHS = {
    "proved": "✓", "certified": "◆", "tested": "○", "partial": "◔",
    "refuted": "✗", "unknown": "?", "cited": "§", "error": "!",
}  # fmt: skip
_MOST_STEPS = 60
_MOST_LINKS = 40


@dataclass(frozen=True)
class _Step:
    depth: int
    text: str


def web_page(document: Row) -> str:
    outline = Outline(document)
    environment = templates()
    environment.filters |= {"paragraphs": paragraphs, "counted": counted, "number": charts.number}
    environment.globals |= {
        "outline": outline,
        "notations": {
            name: Notation(text for row in outline.claims(name) for text in row["definitions"])
            for name in ["", *outline.papers]
        },
        "charts": charts,
        "graph": graph,
        "GLYPHS": _GLYPHS,
        "MEANINGS": MEANINGS,
        "SUPPORT": SUPPORT,
        "MOST_STEPS": _MOST_STEPS,
        "MOST_LINKS": _MOST_LINKS,
    }
    helpers: tuple[Callable[..., object], ...] = (mathml, is_erratum, stated, without_echo, extent, core_outcome)
    helpers += (basis, caveats, proviso, _tally, _supports, _steps, _commands, _topics)
    environment.globals |= {helper.__name__.lstrip("_"): helper for helper in helpers}
    style, script = (asset(name) for name in ("page.css", "page.js"))
    digest = b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return environment.get_template("page.html.j2").render(document=document, style=style, script=script, digest=digest)


def templates() -> Environment:
    return Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def asset(name: str) -> Markup:
    return Markup((files(__package__) / "templates" / name).read_text(encoding="utf-8"))


def _tally(rows: Iterable[Row]) -> dict[str, int]:
    counts = Counter(row["verdict"] for row in rows)
    return {verdict.value: counts[verdict] for verdict in Verdict if counts[verdict]}


def _supports(rows: list[Row]) -> list[str]:
    return [support for support in SUPPORT if any(row["support"] == support for row in rows)]


def _steps(row: Row) -> list[_Step]:
    return [_Step((len(step) - len(step.lstrip())) // 2, step.strip()) for step in row["steps"][:_MOST_STEPS]]


def _commands(row: Row, paper: Row) -> list[str]:
    """One for whoever has the suite; and one for anybody, if the statement needs none of its definitions."""
    suite = paper.get("suite", FOLDER_NAME)
    commands = [_command("show", row["id"], *([] if suite == FOLDER_NAME else [suite]))]
    if row["latex"] and not row["definitions"]:
        options = [word for key in ("exists", "for", "given") for item in row[key] for word in (f"--{key}", item)]
        commands.append(_command("check", row["statement"], *options))
    return commands


def _command(*words: str) -> str:
    return shlex.join(["theory-checks", *words])


def _topics(outline: Outline, paper: str) -> list[tuple[str, list[Row]]]:
    """The claims under the names of their modules."""
    return [
        (
            re.sub(r"^.*/|\.py$", "", file).replace("_", " "),
            [row for each in run for row in outline.families[each["id"]]],
        )
        for file, run in groupby(outline.results(paper), key=lambda row: row["file"])
    ]
