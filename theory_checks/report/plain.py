"""A result in plain text, for terminals, pytest and the code blocks of a report."""

import re
from collections.abc import Iterator, Mapping
from textwrap import indent

from ..suite.results import Row, stands
from ..suite.wording import printable
from ..syntax.tokens import ABSTRACT

MEANINGS = {
    "proved": "holds on the whole stated domain",
    "certified": "holds rigorously within its stated scope",
    "tested": "met no counterexample, which is no proof",
    "partial": "is checked only in the step, special case or finite core that its scope names",
    "refuted": "fails at an exact witness, or for the reason given",
    "unknown": "could not be settled",
    "cited": "is taken on trust, from elsewhere or from the paper itself, and is not proved here",
    "error": "could not be read or run",
}
SUPPORT = {
    "restored": "relies on an erratum that has a correction",
    "unsupported": "relies on an erratum that has no correction",
    "unsettled": "relies on a claim that is not settled",
    "unchecked": "relies on a claim that this run did not check",
}
_LONGEST_ECHO = 2000


def describe(row: Row, *, explain: bool = False) -> str:
    """The verdict on one line, then the statement and the evidence under it."""
    statement = [line if len(line) < _LONGEST_ECHO else line[:_LONGEST_ECHO] + " ..." for line in stated(row)]
    lines = [*statement, *evidence(row), *advice(row)]
    lines += [f"where {text}" for text in row.get("definitions", ()) if explain or ABSTRACT in text]
    if explain:
        lines += [f"method: {row['method']}"] if row["method"] else []
        lines += [f"  {step}" for step in row["steps"]]
        lines += [f"{label}: {text}" for label, text in basis(row).items()]
    if row["verdict"] != "error" and row.get("kind") != "vanished":
        lines += [f"FAILS: {problem}" for problem in row.get("problems", ())]
    return printable("\n".join([headline(row), *(indent(line, "  ") for line in lines)]))


def headline(row: Row) -> str:
    place = row.get("location") if row.get("kind") != "fault" else None
    name = row["location"] if row.get("kind") == "fault" and "location" in row else row["id"]
    words = [row["verdict"].upper() + lateness(row), "" if name is None else str(name), f"({place})" if place else ""]
    return ", ".join(filter(None, [" ".join(filter(None, words)), proviso(row)]))


def proviso(row: Row) -> str:
    """What a verdict rests on that is not proved, as in ``given John's lemma``."""
    names = [" ".join(name.split()) for name in row.get("unproved", {}).values()]
    return f"given {', '.join(names[:-1])}{' and ' * bool(names[1:])}{names[-1]}" if names else ""


def lateness(row: Row) -> str:
    """What follows a verdict that is only the best reached in time."""
    return " (timed out)" if row.get("timed_out") else ""


def stated(row: Row) -> Iterator[str]:
    if row["statement"]:
        yield row["statement"]
    for key in ("exists", "for", "given"):
        if row[key]:
            yield f"  {key} {', '.join(row[key])}"


def evidence(row: Row) -> Iterator[str]:
    if row["witness"]:
        yield f"fails at {assignments(row['witness'])}"
    if row["reason"]:
        yield row["reason"]
    yield from (f"  {name} = {value}" for name, value in row["values"].items())
    if row["scope"]:
        yield f"scope: {row['scope']}"
    yield from (f"assuming that {assumption}" for assumption in row.get("assumptions") or ())
    if row.get("core_verdict"):
        yield core_outcome(row)


def basis(row: Row) -> dict[str, str]:
    """What a verdict rests on outside the kernel."""
    lookup = (
        row.get("lookup") and f"the statement is just an instance of the lemma {row['lookup']}, which is not derived"
    )
    lists = {key: ", ".join(row.get(key) or ()) for key in ("oracles", "lemmas")}
    lists["claims used"] = ", ".join(row.get("premises", ()))
    return {label: text for label, text in ({"look-up": lookup} | lists).items() if text}


def core_outcome(row: Row) -> str:
    return f"what was checked is {row['core_verdict']}; the result itself was not checked"


def extent(row: Row) -> str:
    """What must be read beside a verdict, wherever there is no room for the evidence."""
    own = row["reason"] if row.get("kind") == "assumed" and stands(row) else ""
    if not row.get("checked"):
        return own or proviso(row)
    limits = f"{'checked only' if stands(row) and row['verdict'] != 'cited' else 'scope'}: {row['checked']}"
    return "; ".join(filter(None, [own, proviso(row), limits]))


def briefly(row: Row) -> str:
    """``extent``, for a numbered result: that its parts are steps of its own proof goes without saying."""
    if not row["core"]:
        return re.sub(r"(?<!only): a step in the proof of [^;]+;(?! [\w, -]+:)", ":", extent(row))
    return re.sub(r"; [\w, -]+: a step in the proof of [^;]+(?=; [\w, -]+:|$)", "", extent(row))


def brief(row: Row) -> str:
    """A result on one line."""
    declared = row["erratum"] and (" (a misprint)" if row["erratum"]["misprint"] else " (a declared erratum)")
    limits = " ".join(extent(row).split())
    return printable(f"{row['verdict'] + lateness(row):9} {row['id']}{declared or ''}{limits and f' [{limits}]'}")


def without_echo(row: Row) -> Row:
    """For a page that has just shown the statement: drop a reason that only repeats it."""
    echo, (start, cut, end) = f"{row['statement']} is false", (row["reason"] or "").partition(" ... ")
    is_echo = row["reason"] == echo or (cut and echo.startswith(start) and echo.endswith(end))
    echoes = is_echo and (row["witness"] or row["values"])
    return row | {"reason": None} if echoes else row


def advice(row: Row) -> Iterator[str]:
    """What ``--suggest`` adds."""
    for suggestion in row.get("suggestions", ()):
        yield f"suggestion ({suggestion['verdict']}): {suggestion['change']}"
        yield from (f"  {line}" for line in stated(suggestion | {"exists": ()}))
        if suggestion["scope"]:
            yield f"  scope: {suggestion['scope']}"
    if "suggestions" in row and not row["suggestions"] and row["verdict"] == "refuted":
        yield "no suggestion was found" + " in time" * row["timed_out"]
    if row.get("advice_fault"):
        yield f"the search for advice stopped: {row['advice_fault']}"
    if tightest := row.get("tightest"):
        place = f"tightest found at {assignments(tightest['point'])}: " if tightest["point"] else ""
        yield f"{place}slack {tightest['slack']}"


def assignments(values: Mapping[str, str]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


def paragraphs(text: str) -> list[str]:
    return list(filter(None, re.split(r"\n\s*\n", text.strip())))


def portrait(name: str, rows: Mapping[str, Row], users: list[str], causes: Mapping[str, str]) -> str:
    """All that is known of one claim, with the claims around it."""
    row = rows[name]
    erratum = row["erratum"] or {}
    facts = {key: row[key] for key in ("title", "where", "note")}
    cause = erratum.get("cause", "")
    facts |= {"cause": causes.get(cause, cause), "effect": erratum.get("effect")} | row["figures"]
    if row["support"] in SUPPORT:
        facts["support"] = f"{SUPPORT[row['support']]} ({', '.join(row['rests_on'])})"
    lines = [describe(row, explain=True), *(f"  {key}: {value}" for key, value in facts.items() if value)]
    around = {"parts": row["parts"], "correction": [row["correction"]], "uses": row["uses"], "used by": users}
    for label, names in around.items():
        if any(names):
            lines += [f"  {label}:", *(f"    {brief(rows[other])}" for other in names)]
    return printable("\n".join(lines))
