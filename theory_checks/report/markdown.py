"""``report.md``, and a paper's errata page. They are meant to be committed, so they hold only what is steady."""

import re
from collections.abc import Iterable, Iterator

from ..suite.declarations import as_tuple
from ..suite.results import Row, caveats, tally, within_scope
from ..suite.wording import counted
from .contents import Assertion, Result
from .errata import RANKS, Erratum, Side, contrast
from .notation import Notation
from .outline import Outline, place
from .plain import (
    MEANINGS,
    SUPPORT,
    assignments,
    basis,
    briefly,
    evidence,
    extent,
    lateness,
    paragraphs,
    proviso,
    stated,
    without_echo,
)
from .reading import Reading, readings
from .typeset import pieces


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
        meanings,
    ]
    if shard := document["shard"]:
        blocks.append(f"This is shard {shard['index']} of {shard['count']} only.")
    if failing := [row for row in claims if row["problems"]]:
        blocks.append("## Not as declared or locked")
        for row in failing:
            blocks += [code(row["id"]), fenced([*row["problems"], *evidence(row)])]
    for reading in readings(outline).values():
        paper, contents = reading.paper, reading.contents
        blocks += [f"## {plain(reading.title)}", _byline(paper), prose(paper["summary"]), *_results(reading)]
        blocks += [f"{reading.errata.tally}. See the [errata](errata-{reading.name}.md)."]
        groups = {result.name: result.claims for result in contents.results.values()} | contents.sections
        rows = [row for group in groups.values() for row in group]
        counts = f"{counted(len(rows), 'claim')}, with parts, steps and corrections: {_tally(rows).lower()}."
        blocks += ["### Every claim", " ".join(filter(None, [counts, reading.refutations, caveats(rows)]))]
        blocks += [verdict_table(rows), *_notation(rows, "### Notation")]
        for row in rows:
            heading = ": ".join(filter(None, [row["id"], row["title"]])) + (f" ({place(row)})" if place(row) else "")
            blocks += [f"### {plain(heading)}", *claim_blocks(row)]
            if steps := outline.steps(row):
                blocks.append(f"Steps in its proof: {_names(steps)}.")
    return page(blocks)


def errata_page(document: Row, name: str) -> str:
    reading = Reading(Outline(document), name)
    paper, errata = reading.paper, reading.errata
    blocks = [f"# Errata: {plain(reading.title)}", _byline(paper)]
    if not errata.all:
        return page([*blocks, prose(paper["summary"]), "No claim that was checked is refuted."])
    blocks += [
        f"{errata.tally}. The [report](report.md) says how far each result was checked.",
        *_errata_table(reading),
    ]
    blocks += ["## Summary", prose(paper["summary"])] if paper["summary"] else []
    if causes := errata.causes():
        blocks += ["## Root causes", "\n".join(f"- {plain(text)} {_numbers(found)}." for text, found in causes.items())]
    for rank, found in errata.ranked.items():
        blocks.append(f"## {RANKS[rank] if errata.is_ranked else 'The errata'}")
        blocks += [block for erratum in found for block in _erratum(erratum, reading.notation)]
    shown = [row for erratum in errata.all for row in (erratum.row, *erratum.corrections)]
    return page([*blocks, *_standing(reading.outline, name), *_notation(shown, "## Notation")])


def _results(reading: Reading) -> Iterator[str]:
    if results := reading.contents.results.values():
        verdicts = ", ".join(f"{count} {verdict}" for verdict, count in reading.verdicts.items())
        yield f"{counted(len(results), 'numbered result')}: {verdicts}. {reading.conditional}".rstrip()
        heads = ["Result", "Statement", "What was shown", "Rests on", "Errata"]
        yield _table([heads, *(cells for result in results for cells in _result(result, reading))])


def _result(result: Result, reading: Reading) -> Iterator[list[str]]:
    """A line for each of its statements."""
    own, inherited = reading.errata.own.get(result.name, []), reading.errata.inherited.get(result.name, [])
    through = _numbers(inherited) and f"in what it rests on, {_numbers(inherited).lower()}"
    errata = "; ".join(filter(None, [_numbers(own), through]))
    lines = [_assertion(each, reading) for each in result.assertions] or [["No claim states it.", ""]]
    yield [
        f"**{plain(result.name)}**: {result.verdict}{', conditionally' * result.is_conditional}",
        *lines[0],
        plain(", ".join(reading.grounds(result))),
        errata,
    ]
    yield from (["", *line, "", ""] for line in lines[1:])


def _assertion(assertion: Assertion, reading: Reading) -> list[str]:
    row, erratum = assertion.row, reading.errata.by_id.get(assertion.row["id"])
    if erratum and erratum.printed:
        statement = plain(erratum.printed)
    elif row["kind"] != "relation" and not row["latex"]:
        statement = _with_formulas(row["statement"]) or plain(row["title"]) or f"Its parts: {_names(row['parts'])}"
    else:
        case = (
            plain(f"{row['title'] and row['title'].rstrip('.') + '. '}The case checked:") + " " if row["core"] else ""
        )
        formula, domain = reading.notation.statement(row)
        if preamble := reading.notation.preamble(row):
            formula, domain = rf"{preamble} :\quad {formula}", ""
        title = row["title"] and plain(row["title"].rstrip(".") + ".") + " "
        statement = (case or title) + _inline(r",\quad ".join(filter(None, [formula, domain])), row["statement"])
    part = assertion.part and f"({plain(assertion.part)}) "
    shown = [_shown(row), *(f"in code, {_shown(within_scope(each))}" for each in assertion.evidence)]
    shown += [f"the correction is {_shown(erratum.corrections[0])}"] if erratum and erratum.corrections else []
    return [part + statement, "; ".join(shown)]


def _shown(row: Row) -> str:
    lookup = " by look-up" * bool(row["lookup"])
    return str(row["verdict"]) + lookup + lateness(row) + (briefly(row) and f" ({plain(briefly(row))})")


def _errata_table(reading: Reading) -> Iterator[str]:
    errata = reading.errata
    lines = [["No.", "Place", "Printed", "Should be", "Effect"]]
    for rank, found in errata.ranked.items():
        if found != errata.left_out:
            lines += [["", f"**{RANKS[rank]}**", "", "", ""]] if errata.is_ranked else []
            for each, others in errata.tabled(rank):
                where = plain(each.place) + (f". With it: {_numbers(others).lower()}" if others else "")
                lines.append(
                    [str(each.number), where, *map(_side, contrast(each, reading.notation)), plain(each.effect)]
                )
    yield _table(lines)
    if errata.left_out:
        yield (
            "Misprints and harmless slips: "
            + "; ".join(f"**{each.number}** {plain(each.place)}" for each in errata.left_out)
            + "."
        )


def _side(side: Side) -> str:
    formula = side.source and _inline(side.latex, side.source)
    return " ".join(filter(None, [plain(side.words), _with_formulas(side.text), formula]))


def _numbers(errata: list[Erratum]) -> str:
    numbers = ", ".join(str(each.number) for each in errata)
    return numbers and f"{'Erratum' if len(errata) == 1 else 'Errata'} {numbers}"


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
        yield f"It {SUPPORT[row['support']]} ({_names(row['rests_on'])})."


def verdict_table(rows: list[Row]) -> str:
    columns = 4 if any(row["support"] in SUPPORT for row in rows) else 3
    lines = [["Claim", "Where", "Verdict", "Support"]]
    for row in rows:
        verdict = row["verdict"] + lateness(row)
        verdict += " (misprint)" if row["erratum"] and row["erratum"]["misprint"] else ""
        verdict += plain(extent(row)) and f" ({plain(extent(row))})"
        inherits = SUPPORT.get(row["support"], "")
        lines.append([plain(row["id"]), plain(row["where"]), verdict, inherits])
    return _table([cells[:columns] for cells in lines])


def _table(lines: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (lines[0], ["---"] * len(lines[0]), *lines[1:]))


def _erratum(erratum: Erratum, notation: Notation) -> Iterator[str]:
    row = erratum.row
    yield f"### Erratum {erratum.number}. {plain(erratum.place if erratum.printed else erratum.heading)}"
    if erratum.printed:
        yield f"**The paper says:** {plain(erratum.printed.rstrip('.'))}."
    yield f"**{erratum.label}** ({code(row['id'])}):"
    yield from (_typeset(row, notation), _statement(row, erratum.own_notation(row)), prose(row["note"]))
    if row["kind"] != "misprint":
        yield from ("This is refuted:", fenced(evidence(row)))
    if erratum.cause:
        yield f"**Cause.** {plain(erratum.cause)}"
    if erratum.should_be:
        yield f"**It should say:** {plain(erratum.should_be.rstrip('.'))}."
    for correction in erratum.corrections:
        within = f"; {plain(extent(correction))}" if extent(correction) else ""
        within += f"; that is {correction['core_verdict']}" if correction["core_verdict"] else ""
        yield f"**Corrected** ({code(correction['id'])}, {correction['verdict']}{within}):"
        yield from (_typeset(correction, notation), _statement(correction, erratum.own_notation(correction)))
        yield prose(correction["note"])
    if not erratum.corrections and not row["parts"]:
        yield "No correction of its own is offered."
    if erratum.effect:
        yield f"**Effect.** {plain(erratum.effect)}"
    if erratum.touches:
        yield f"**Touches** {_names(erratum.touches)}."


def _standing(outline: Outline, name: str) -> Iterator[str]:
    if heirs := outline.resting(name):
        yield "## Claims that rest on these"
        yield "A claim that relies on an erratum is not thereby false, and its verdict is its own."
        yield verdict_table(heirs)
    if unaffected := outline.unaffected(name):
        yield from ("## Claims that are unaffected", "These have no erratum, and rest on none.")
        yield verdict_table(unaffected)


def _notation(rows: list[Row], heading: str) -> list[str]:
    definitions = sorted({definition for row in rows for definition in row["definitions"]})
    return [heading, fenced(definitions)] if definitions else []


def _statement(row: Row, definitions: Iterable[str] = ()) -> str:
    if row.get("kind", "relation") != "relation" and not row["latex"]:
        return "\n\n".join(map(_with_formulas, paragraphs(row["statement"])))
    return fenced([*stated(row), *(f"  where {definition}" for definition in definitions)])


def _typeset(row: Row, notation: Notation) -> str:
    lines = filter(None, notation.statement(row))
    return "\n\n".join(fenced([line], "math") for line in lines)


def _inline(latex: str, source: str) -> str:
    """GitHub's inline formula, which elsewhere is code. A bar would end a table's cell."""
    barless = " ".join(latex.replace(r"\|", r"\Vert ").replace("|", r"\vert ").split())
    return f"$`{barless}`$" if barless and "`" not in barless else plain(source)


def _with_formulas(text: str) -> str:
    written = []
    for index, piece in enumerate(pieces(text)):
        before, after = " " * piece[:1].isspace(), " " * (piece[-1:].isspace() and not piece.isspace())
        written.append(_inline(piece, f"${piece}$") if index % 2 else before + plain(piece) + after)
    return "".join(written).strip()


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


def fenced(lines: Iterable[str], language: str = "text") -> str:
    text = "\n".join(lines)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}" if text else ""
