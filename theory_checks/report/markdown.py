"""``report.md``, and a paper's errata page. They are meant to be committed, so they hold only what is steady."""

import re
from collections.abc import Iterable, Iterator

from ..suite.declarations import as_tuple
from ..suite.results import Row, caveats, stands, tally
from ..suite.wording import counted
from ..verdict import Verdict
from .outline import Erratum, Outline, place
from .plain import (
    MEANINGS,
    SUPPORT,
    assignments,
    basis,
    evidence,
    extent,
    lateness,
    paragraphs,
    proviso,
    stated,
    without_echo,
)


def steady(document: Row) -> Row:
    """The results without what another BLAS or library version may change: figures, counts of samples, last digits."""
    return document | {"claims": list(map(_steady, document["claims"]))}


def _steady(row: Row) -> Row:
    values = {name: _shortened(value) for name, value in row["values"].items()}
    return without_echo(row) | {"figures": {}, "values": values, "scope": row["checked"]}


def _shortened(value: str) -> str:
    centres = re.sub(r" (±|\+/-) [\d.e+-]+", " (nearly)", value)
    return re.sub(r"\d\.\d{5,}(?=e)|\d+\.\d+", lambda digits: f"{float(digits[0]):#.8g}", centres)


def report_page(document: Row) -> str:
    claims, outline = document["claims"], Outline(document)
    present = {row["verdict"] for row in claims}
    meanings = "\n".join(f"- `{verdict}` {meaning}." for verdict, meaning in MEANINGS.items() if verdict in present)
    blocks = [
        "# Claims and verdicts",
        f"With parts and corrections counted: {_tally(claims)}. {caveats(claims)}".rstrip(),
        meanings,
    ]
    if shard := document["shard"]:
        blocks.append(f"This is shard {shard['index']} of {shard['count']} only.")
    if failing := [row for row in claims if row["problems"]]:
        blocks.append("## Not as declared or locked")
        for row in failing:
            blocks += [code(row["id"]), fenced([*row["problems"], *evidence(row)])]
    for name, paper in document["papers"].items():
        rows = outline.claims(name)
        blocks += [f"## {plain(paper['title'] or name)}", _byline(paper), prose(paper["summary"])]
        blocks += [f"{_tally(rows)}. See also the [errata](errata-{name}.md)."]
        blocks += [verdict_table(rows), *_notation(rows, "### Notation")]
        for row in rows:
            heading = ": ".join(filter(None, [row["id"], row["title"]])) + (f" ({place(row)})" if place(row) else "")
            blocks += [f"### {plain(heading)}", *claim_blocks(row)]
            if steps := outline.steps(row):
                blocks.append(f"Steps in its proof: {_names(steps)}.")
    return page(blocks)


def errata_page(document: Row, name: str) -> str:
    paper, outline = document["papers"][name], Outline(document)
    blocks = [f"# Errata: {plain(paper['title'] or name)}", _byline(paper), prose(paper["summary"])]
    if not (causes := outline.causes(name)):
        return page([*blocks, "No claim that was checked is refuted."])
    blocks += _extent(outline, name)
    if causes[0].text:
        items = (
            f"{number}. {plain(cause.text) or 'Other errata.'} See {_names(each.row['id'] for each in cause.errata)}."
            for number, cause in enumerate(causes, start=1)
        )
        blocks += ["## Root causes", "\n".join(items)]
    for number, cause in enumerate(causes, start=1):
        others = "## The errata" if number == 1 else "## Other errata"
        blocks += [f"## Cause {number}", prose(cause.text)] if cause.text else [others]
        blocks += [block for erratum in cause.errata for block in _erratum(erratum)]
    shown = [row for erratum in outline.errata(name) for row in (erratum.row, *erratum.corrections)]
    return page([*blocks, *_standing(outline, name), *_notation(shown, "## Notation")])


def claim_blocks(row: Row) -> Iterator[str]:
    """One result, without its heading."""
    yield _statement(row)
    if row.get("relations"):
        yield fenced(row["relations"])
    yield f"**{row['verdict'].capitalize()}**{lateness(row)}{proviso(row) and f', {plain(proviso(row))}'}" + (
        f" ({plain(row['method'])})." if row["method"] else "."
    )
    yield fenced(evidence(row))
    yield " ".join(f"{label.capitalize()}: {plain(text)}." for label, text in basis(row).items())
    yield plain(assignments(row.get("figures", {})))
    yield prose(row.get("note", ""))
    links = {key: as_tuple(row.get(key)) for key in ("parts", "uses", "correction")}
    yield " ".join(f"{label.capitalize()}: {_names(names)}." for label, names in links.items() if names)
    if row.get("support") in SUPPORT:
        yield f"Inherited status: {SUPPORT[row['support']]} ({_names(row['rests_on'])})."


def verdict_table(rows: list[Row]) -> str:
    columns = 4 if any(row["support"] in SUPPORT for row in rows) else 3
    lines = [["Claim", "Where", "Verdict", "Support"], ["---"] * 4]
    for row in rows:
        verdict = row["verdict"] + lateness(row)
        verdict += " (misprint)" if row["erratum"] and row["erratum"]["misprint"] else ""
        verdict += plain(extent(row)) and f" ({plain(extent(row))})"
        inherits = row["support"] if row["support"] in SUPPORT else ""
        lines.append([plain(row["id"]), plain(row["where"]), verdict, inherits])
    return "\n".join(f"| {' | '.join(cells[:columns])} |" for cells in lines)


def _extent(outline: Outline, name: str) -> Iterator[str]:
    results, errata = outline.results(name), outline.errata(name)
    mended = [each.corrections[0]["verdict"] for each in errata if each.corrections and stands(each.corrections[0])]
    in_part = mended.count(Verdict.PARTIAL)
    yield (
        f"We checked {counted(len(results), 'result')}, each step or formula counting as one, and found "
        f"{counted(len(errata), 'erratum', 'errata')}, {len(mended)} with a correction that stands"
        f"{f' ({in_part} of those are single steps, or checked only in part)' if in_part else ''}. "
        "The [report](report.md) says how far each claim was checked."
    )
    counts = {
        "Unaffected": len(outline.unaffected(name)),
        "With no erratum of their own, but resting on a claim that does not stand as printed": len(outline.heirs(name)),
        "With an erratum or a misprint": sum(map(outline.is_faulty, results)),
    }
    yield "\n".join(f"- {label}: {count}." for label, count in counts.items() if count)


def _erratum(erratum: Erratum) -> Iterator[str]:
    row = erratum.row
    yield f"### {plain(erratum.heading)}"
    yield f"**As printed** ({code(row['id'])}{', a misprint' if erratum.misprint else ''}):"
    yield from (_statement(row, erratum.own_notation(row)), prose(row["note"]))
    if row["kind"] != "misprint":
        yield from ("This is refuted:", fenced(evidence(row)))
    if erratum.cause:
        yield f"**Cause.** {plain(erratum.cause)}"
    for correction in erratum.corrections:
        within = f"; {plain(extent(correction))}" if extent(correction) else ""
        within += f"; that is {correction['core_verdict']}" if correction["core_verdict"] else ""
        yield f"**Corrected** ({code(correction['id'])}, {correction['verdict']}{within}):"
        yield from (_statement(correction, erratum.own_notation(correction)), prose(correction["note"]))
    if not erratum.corrections and not row["parts"]:
        yield "No correction of its own is offered."
    if erratum.effect:
        yield f"**Effect.** {plain(erratum.effect)}"
    if erratum.touches:
        yield f"**Touches** {_names(erratum.touches)}."


def _standing(outline: Outline, name: str) -> Iterator[str]:
    if heirs := outline.heirs(name):
        yield "## Results that rest on these"
        yield (
            "A result that rests on an erratum is not thereby false, and its verdict is its own. `restored` means that "
            "each such erratum has a correction that stands; `unsupported`, that one has none."
        )
        yield verdict_table(heirs)
    if unaffected := outline.unaffected(name):
        yield from ("## Results that are unaffected", "These have no erratum, and rest on none.")
        yield verdict_table(unaffected)


def _notation(rows: list[Row], heading: str) -> list[str]:
    definitions = sorted({definition for row in rows for definition in row["definitions"]})
    return [heading, fenced(definitions)] if definitions else []


def _statement(row: Row, definitions: Iterable[str] = ()) -> str:
    if row.get("kind", "relation") != "relation" and not row["latex"]:
        return prose(row["statement"])
    return fenced([*stated(row), *(f"  where {definition}" for definition in definitions)])


def _tally(rows: Iterable[Row]) -> str:
    return tally(row["verdict"] for row in rows).capitalize()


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
    return "\n\n".join(map(plain, paragraphs(text)))


def code(text: str) -> str:
    return plain(text) if "`" in text else f"`{' '.join(text.split())}`"


def fenced(lines: Iterable[str]) -> str:
    text = "\n".join(lines)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}" if text else ""
