"""``index.html``: the whole report as one file, which asks nothing of the network."""

import hashlib
import json
import shlex
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.resources import files
from itertools import accumulate

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..suite.layout import FOLDER_NAME
from ..suite.results import Row, caveats, within_scope
from ..suite.wording import counted
from ..verdict import Verdict
from . import charts, graph
from .contents import UNCHECKED
from .errata import RANKS, contrast
from .notation import Notation
from .outline import Outline
from .places import DIVISIONS, SPELLINGS, places
from .plain import MEANINGS, SUPPORT, basis, briefly, core_outcome, extent, paragraphs, proviso, stated, without_echo
from .reading import Reading, readings
from .repeats import without_repeats
from .typeset import is_long, mathml, with_formulas

_GLYPHS = {
    "proved": "✓", "certified": "◆", "tested": "○", "partial": "◔",
    "refuted": "✗", "unknown": "?", "cited": "§", "error": "!", UNCHECKED: "–",
}  # fmt: skip
_LONGEST_PROOF, _OPENING = 2000, 300
_MOST_LINKS = 40


@dataclass(frozen=True)
class _Step:
    depth: int
    text: str


def web_page(document: Row) -> str:
    outline = Outline(document)
    papers = readings(outline)
    environment = templates()
    environment.filters |= {"paragraphs": paragraphs, "counted": counted, "number": charts.number}
    environment.globals |= {
        "outline": outline,
        "readings": papers,
        "notations": {"": Notation()} | {name: reading.notation for name, reading in papers.items()},
        "PLACES": json.dumps({"spellings": SPELLINGS, "divisions": list(DIVISIONS)}),
        "RANKS": RANKS,
        "charts": charts,
        "graph": graph,
        "GLYPHS": _GLYPHS,
        "MEANINGS": MEANINGS,
        "SUPPORT": SUPPORT,
        "MOST_LINKS": _MOST_LINKS,
    }
    helpers: tuple[Callable[..., object], ...] = (mathml, with_formulas, stated, without_echo, extent, core_outcome)
    helpers += (basis, caveats, proviso, _tally, _supports, _steps, _commands, _places, contrast, briefly, within_scope)
    helpers += (is_long,)
    environment.globals |= {helper.__name__.lstrip("_"): helper for helper in helpers}
    style, script = (asset(name) for name in ("page.css", "page.js"))
    digest = b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = environment.get_template("page.html.j2").render(document=document, style=style, script=script, digest=digest)
    return without_repeats(page)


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
    """A proof that is quick to read is shown whole. Of a longer one, only the opening is."""
    shown = row["steps"]
    if sum(map(len, shown)) > _LONGEST_PROOF:
        cut = [step if len(step) <= _OPENING else step[:_OPENING] + " …" for step in shown]
        shown = [
            step for step, before in zip(cut, accumulate(map(len, cut), initial=0), strict=False) if before < _OPENING
        ]
    return [_Step((len(step) - len(step.lstrip())) // 2, step.strip()) for step in shown]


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


def _places(row: Row, reading: Reading | None, results: Iterable[str] | None = None) -> str:
    """The places by which a search finds a claim: its own, and of the numbered results only those that list it."""
    if not reading:
        return ""
    around = [reading.outline.rows[name] for name in reading.outline.lineage(row["id"])]
    own = {str(place) for each in around for place in places(each["where"])} - reading.contents.results.keys()
    home = reading.contents.homes.get(row["id"], "")
    return "|".join(sorted(own | ({home} if results is None else set(results))))
