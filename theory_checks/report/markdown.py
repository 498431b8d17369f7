"""``report.md``, and a paper's errata page."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..claim import as_tuple
from ..results import Row, stands, tally
from ..verdict import Verdict
from .text import SUPPORT, assignments, evidence, stated

_MEANINGS = (
    "`proved` holds on the whole stated domain. `certified` rigorously holds within its scope. `tested` met no "
    "counterexample. `refuted` fails at an exact witness, or for the reason given. `cited` is not checked here."
)


def report_page(document: Row) -> str:
    claims = document["claims"]
    blocks = ["# Claims and verdicts", f"{tally(row['verdict'] for row in claims).capitalize()}.", _MEANINGS]
    if shard := document["shard"]:
        blocks.append(f"This is shard {shard['index']} of {shard['count']} only.")
    if failing := [row for row in claims if row["problems"]]:
        blocks.append("## Not as declared or locked")
        for row in failing:
            blocks += [code(row["id"]), fenced([*row["problems"], *evidence(row)])]
    for name, paper in document["papers"].items():
        rows = [row for row in claims if row["paper"] == name]
        blocks += [f"## {plain(paper['title'] or name)}", _byline(paper)]
        blocks += [f"{tally(row['verdict'] for row in rows).capitalize()}. See also the [errata](errata-{name}.md)."]
        blocks += [verdict_table(rows), *_notation(rows)]
        for row in rows:
            blocks += [f"### {_heading(row)}", *claim_blocks(row)]
    return page(blocks)


def errata_page(document: Row, name: str) -> str:
    paper = document["papers"][name]
    rows = {row["id"]: row for row in document["claims"] if row["paper"] == name}
    errata = [row for row in rows.values() if _is_erratum(row)]
    blocks = [f"# Errata: {plain(paper['title'] or name)}", _byline(paper), prose(paper["summary"])]
    if not errata:
        return page([*blocks, "No claim that was checked is refuted."])
    touched = defaultdict(list)
    for row in document["claims"]:
        for used in row["rests_on"]:
            touched[used].append(row["id"])
    others = [row for row in rows.values() if not _is_erratum(row)]
    sound = sum(stands(row) and not row["rests_on"] for row in others)
    blocks.append(
        f"Claims that are refuted or misprinted: {len(errata)}. Claims that stand, and rest on none of these: {sound}. "
        "The [report](report.md) says how far each was checked."
    )
    blocks += [*_root_causes(paper, errata), "## The claims"]
    for row in errata:
        blocks += _erratum(row, rows, paper, touched)
    shown = [row for row in rows.values() if row["erratum"] or ".corrected" in row["id"]]
    return page([*blocks, *_standing(rows.values()), *_notation(shown, "## Notation")])


def claim_blocks(row: Row) -> Iterator[str]:
    """One result, without its heading."""
    yield _statement(row)
    if row.get("relations"):
        yield fenced(row["relations"])
    yield f"**{row['verdict'].capitalize()}**" + (f" ({plain(row['method'])})." if row["method"] else ".")
    yield fenced(evidence(row))
    yield plain(assignments(row.get("figures", {})))
    yield prose(row.get("note", ""))
    links = {key: as_tuple(row.get(key)) for key in ("parts", "uses", "correction")}
    yield " ".join(f"{label.capitalize()}: {_names(names)}." for label, names in links.items() if names)
    if row.get("support") in SUPPORT:
        yield f"Inherited status: {SUPPORT[row['support']]} ({_names(row['rests_on'])})."


def verdict_table(rows: Iterable[Row]) -> str:
    lines = ["| Claim | Where | Verdict | Inherits |", "| --- | --- | --- | --- |"]
    for row in rows:
        verdict = row["verdict"] + (" (misprint)" if row["erratum"] and row["erratum"]["misprint"] else "")
        inherits = row["support"] if row["support"] in SUPPORT else ""
        lines.append(f"| {plain(row['id'])} | {plain(row['where'])} | {verdict} | {inherits} |")
    return "\n".join(lines)


def _is_erratum(row: Row) -> bool:
    """A whole that only reflects its parts is left to them, and a declaration that is not borne out is no erratum."""
    if row["kind"] == "parts" and not row["erratum"]:
        return False
    return row["verdict"] == Verdict.REFUTED or row["kind"] == "misprint"


def _root_causes(paper: Row, errata: list[Row]) -> Iterator[str]:
    causes = {
        text: [row["id"] for row in errata if row["erratum"] and row["erratum"]["cause"] == key]
        for key, text in paper["causes"].items()
    }
    if items := [f"1. {plain(text)} Behind {_names(names)}." for text, names in causes.items() if names]:
        yield from ("## Root causes", "\n".join(items))


def _erratum(row: Row, rows: dict[str, Row], paper: Row, touched: dict[str, list[str]]) -> Iterator[str]:
    erratum = row["erratum"] or {"cause": "", "effect": "", "misprint": False}
    yield f"### {_heading(row)}"
    yield "A misprint. As printed:" if erratum["misprint"] else "As printed:"
    yield _statement(row)
    if row["kind"] != "misprint":
        yield from ("This is refuted:", fenced(evidence(row)))
    yield prose(row["note"])
    if erratum["cause"]:
        yield f"**Cause.** {plain(paper['causes'].get(erratum['cause'], erratum['cause']))}"
    corrections = [other for name, other in rows.items() if f"{name}.".startswith(f"{row['id']}.corrected.")]
    for correction in corrections:
        yield f"**Correction** ({code(correction['id'])}), {correction['verdict']}{_within(correction)}:"
        yield _statement(correction)
        yield prose(correction["note"])
    if not corrections and not row["parts"]:
        yield "No correction of its own is offered."
    if erratum["effect"]:
        yield f"**Effect.** {plain(erratum['effect'])}"
    wholes = [name for name, other in rows.items() if other["parts"] and row["id"].startswith(f"{name}.")]
    users = sorted({user for name in [row["id"], *wholes] for user in touched.get(name, ())})
    if users:
        yield f"**Touches** {_names(users)}."


def _standing(rows: Iterable[Row]) -> Iterator[str]:
    heirs = [row for row in rows if row["support"] in SUPPORT and not _is_erratum(row)]
    if heirs:
        yield "## Other claims that rest on these"
        yield (
            "A claim that rests on an erratum is not thereby false, and its verdict is its own. `restored` means that "
            "each such erratum has a correction that stands; `unsupported`, that one has none."
        )
        yield verdict_table(heirs)


def _notation(rows: list[Row], heading: str = "Notation:") -> list[str]:
    definitions = dict.fromkeys(definition for row in rows for definition in row["definitions"])
    return [heading, fenced(definitions)] if definitions else []


def _statement(row: Row) -> str:
    return fenced(stated(row)) if row.get("kind", "relation") == "relation" else prose(row["statement"])


def _within(row: Row) -> str:
    return f" ({plain(row['scope'])})" if row["scope"] else ""


def _heading(row: Row) -> str:
    return plain(
        row["id"] + (f": {row['title']}" if row["title"] else "") + (f" ({row['where']})" if row["where"] else "")
    )


def _byline(paper: Row) -> str:
    version = paper["version"] and f"Version checked: {paper['version']}"
    return plain(" ".join(f"{part.rstrip('.')}." for part in (paper["authors"], version) if part))


def _names(names: Iterable[str]) -> str:
    return ", ".join(map(code, names))


def page(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def plain(text: str) -> str:
    """Text on one line, in which Markdown finds no markup. An underscore within a word is none."""
    escaped = re.sub(r"[\\`*\[\]<>#|&$~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d*)((?<=\d)[.)]|(?<!\d)[-+=])", r"\1\\\2", escaped)


def prose(text: str) -> str:
    return "\n\n".join(map(plain, re.split(r"\n\s*\n", text.strip())))


def code(text: str) -> str:
    return plain(text) if "`" in text else f"`{' '.join(text.split())}`"


def fenced(lines: Iterable[str]) -> str:
    text = "\n".join(lines)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}" if text else ""
