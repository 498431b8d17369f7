"""Checking bare statements: one from the command line, or a file of them."""

import json
import reprlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, TextIO

from ..claim import Claim, Formula, as_tuple
from ..results import Row, as_row, error_row
from ..verdict import Evidence, Verdict
from .workers import Workers

if TYPE_CHECKING:
    from ..language import Definitions, Statement

MAX_LINE = 2**27
_MAX_ECHO = 100_000
_NO_ADVICE: Row = {"suggestions": (), "tightest": None}
_EXAMPLE = '{"id": "jordan", "statement": "2*x/pi <= sin(x)", "for": ["x in [0, pi/2]"]}'


@dataclass(frozen=True)
class Case:
    id: str | int | None
    formula: Formula
    fault: str = ""
    """Why the case could not be read."""


def read_cases(file: TextIO) -> Iterator[Case]:
    """Read JSON Lines. A line that is not a case becomes one with a ``fault``."""
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE), ""), start=1):
        if len(line) == MAX_LINE and not line.endswith("\n"):
            while line and not line.endswith("\n"):
                line = file.readline(2**20)
            yield _unreadable(number, None, f"it is longer than {MAX_LINE:,} characters")
        elif not line.isspace():
            yield _read_case(number, line)


def _read_case(number: int, line: str) -> Case:
    try:
        fields = json.loads(line)
    except json.JSONDecodeError as error:
        return _unreadable(number, None, f"it is not JSON ({error.msg}: column {error.pos + 1})")
    except (ValueError, RecursionError):
        return _unreadable(number, None, "its JSON is nested too deeply, or holds too long a number")
    return case_from(number, fields)


def case_from(number: int, fields: object) -> Case:
    if not isinstance(fields, Mapping):
        return _unreadable(number, None, f"{reprlib.repr(fields)} is not a JSON object")
    name = fields.get("id")
    if not isinstance(name, str | int | None):
        return _unreadable(number, None, f'"id" is {reprlib.repr(name)}, not a string')
    if not isinstance(fields.get("statement"), str):
        return _unreadable(number, name, 'it needs a "statement" that is a string')
    for key in ("for", "given", "exists"):
        if isinstance(fields.get(key), dict) or not all(isinstance(item, str) for item in as_tuple(fields.get(key))):
            return _unreadable(number, name, f'"{key}" is {reprlib.repr(fields[key])}, not a list of strings')
    over, given, exists = (as_tuple(fields.get(key)) for key in ("for", "given", "exists"))
    return Case(_name(number, name), Formula(fields["statement"], over, given, exists))


def _unreadable(number: int, name: str | int | None, cause: str) -> Case:
    return Case(_name(number, name), Formula(""), f"line {number}: {cause}. Write one case a line, as in {_EXAMPLE}")


def _name(number: int, name: str | int | None) -> str | int:
    return f"line {number}" if name is None else name


def check_cases(
    cases: Iterable[Case], *, jobs: int | None, timeout: float, prepare: Callable[[], object], suggest: bool = False
) -> Iterator[Row]:
    """Yield a result for each case, in order, as soon as it is known."""
    under_way: deque[Row] = deque()

    def noted() -> Iterator[Case]:
        for case in cases:
            under_way.append({"id": case.id} | as_typed(case.formula) | (_NO_ADVICE if suggest else {}))
            yield case

    with Workers(partial(_examine, suggest=suggest), prepare, jobs=jobs, timeout=timeout) as workers:
        for row in workers.map(noted()):
            yield under_way.popleft() | _keeping_verdict(row)


def check_typeset(formula: Formula, timeout: float, suggest: bool = False) -> Row:
    """Check one statement, and typeset it too."""
    # A forked worker inherits the formula. Sent as a task, a SymPy relation would be rebuilt, and so simplified.
    work = partial(_examine, Case(None, formula), suggest=suggest)
    with Workers(work, import_every_method, jobs=1, timeout=timeout) as workers:
        return (
            {"id": None}
            | as_typed(formula)
            | (_NO_ADVICE if suggest else {})
            | _keeping_verdict(next(workers.map([True])))
        )


def advise_claim(claim: Claim, timeout: float) -> Row:
    """The fields that ``--suggest`` adds to the result of a claim."""
    if not isinstance(claim.body, Formula):
        return {}
    work = partial(_examine, Case(None, claim.body), suggest=True, definitions=claim.paper.definitions)
    with Workers(work, import_every_method, jobs=1, timeout=timeout) as workers:
        row = next(workers.map([False]))
    return {key: row.get(key, nothing) for key, nothing in _NO_ADVICE.items()}


def _examine(
    case: Case, typeset: bool = False, suggest: bool = False, definitions: "Definitions | None" = None
) -> Iterator[Row]:
    from ..engine import evidence_for
    from ..language import InputError, is_latex, parse_statement

    if case.fault:
        yield error_row(case.fault)
        return
    formula = case.formula
    try:
        statement = parse_statement(formula.source, formula.over, formula.given, formula.exists, definitions)
        if typeset or is_latex(str(formula.source)):
            yield as_read(statement)
        for evidence in evidence_for(statement, formula.hints):
            yield as_row(evidence)
    except InputError as error:
        yield error_row(str(error))
    else:
        if suggest:
            yield from _advice(statement, evidence)


def _advice(statement: "Statement", evidence: Evidence) -> Iterator[Row]:
    """Each suggestion is sent as it is found, so that a time-out keeps the verdict and the suggestions so far."""
    yield {"verdict_before_advice": as_row(evidence)}
    from ..advise import suggestions, tightest

    if evidence.verdict is Verdict.REFUTED:
        found: list[Row] = []
        for suggestion in suggestions(statement, evidence):
            found.append(suggestion.row)
            yield {"suggestions": found}
    elif evidence.verdict is not Verdict.UNKNOWN and (point := tightest(statement)):
        yield {"tightest": asdict(point)}


def _keeping_verdict(row: Row) -> Row:
    """A search for advice that crashes or runs out of time takes nothing from the verdict before it."""
    before = row.pop("verdict_before_advice", {})
    cut_short = {"advice_fault": row["reason"]} if before and row["reason"] != before["reason"] else {}
    return row | before | cut_short


def as_typed(formula: Formula) -> Row:
    """The fields that say what was asked, before it is parsed."""
    lists = {"for": formula.over, "given": formula.given, "exists": formula.exists}
    return {"statement": str(formula.source)[:_MAX_ECHO]} | {
        key: [str(item)[:_MAX_ECHO] for item in items] for key, items in lists.items()
    }


def as_read(statement: "Statement") -> Row:
    """The same fields in canonical form, with the definitions that they use, and typeset."""
    return {
        "statement": statement.text,
        "for": list(statement.over),
        "given": list(statement.given),
        "exists": list(statement.exists),
        "definitions": list(statement.definitions),
        "latex": statement.latex,
        "latex_domain": statement.latex_domain,
    }


def import_engine() -> None:
    """Prepare for one statement, which would not repay loading every method."""
    import_module("..engine", __package__)


def import_every_method() -> None:
    from ..engine import warm_up

    warm_up()
