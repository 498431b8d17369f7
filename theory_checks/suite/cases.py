"""Checking bare statements: one from the command line, or a file of them."""

import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from ..errors import InputError
from ..syntax.tokens import is_latex
from ..verdict import Evidence
from .case_file import Case
from .declarations import Formula
from .results import BLANK_VERDICT, Row, as_row, error_row
from .workers.pool import Workers
from .workers.standby import ask_standby

if TYPE_CHECKING:
    from ..syntax.definitions import Definitions
    from ..terms.statement import Statement

Adviser = Callable[["Statement", Evidence], Iterator[Row]]
"""Yields what ``--suggest`` adds to a result."""
_MAX_ECHO = 100_000
_NO_ADVICE: Row = {"suggestions": (), "tightest": None}


class Request(NamedTuple):
    """A worker's task."""

    case: Case
    advise: Adviser | None = None
    with_certificate: bool = False
    typeset: bool = False


def check_cases(
    requests: Iterable[Request],
    *,
    jobs: int | None,
    timeout: float,
    prepare: Callable[[], object],
    at_hand: Callable[[], bool] = lambda: True,
) -> Iterator[Row]:
    """Yield a result for each case, in order, as soon as it is known."""
    under_way: deque[Row] = deque()

    def noted() -> Iterator[Request]:
        for request in requests:
            under_way.append(_asked(request))
            yield request

    with Workers(_examine, prepare, jobs=jobs, timeout=timeout, blank=BLANK_VERDICT) as workers:
        for row in workers.map(noted(), at_hand):
            yield under_way.popleft() | _keeping_verdict(row)


def check_one(request: Request, timeout: float) -> Row:
    formula = request.case.formula
    if _is_text(formula):
        found = ask_standby(_examine, import_every_method, request, timeout=timeout, blank=BLANK_VERDICT)
    else:
        # A forked worker inherits the formula. Sent as a task, a SymPy relation would be rebuilt, and so simplified.
        work = partial(_examine_inherited, request)
        with Workers(work, import_every_method, jobs=1, timeout=timeout, blank=BLANK_VERDICT) as workers:
            [found] = workers.map([None])
    return _asked(request) | _keeping_verdict(found)


def _asked(request: Request) -> Row:
    return {"id": request.case.id} | as_typed(request.case.formula) | (_NO_ADVICE if request.advise else {})


def _is_text(formula: Formula) -> bool:
    return all(isinstance(item, str) for item in (formula.source, *formula.given, *formula.over, *formula.exists))


def _examine_inherited(request: Request, _: None) -> Iterator[Row]:
    return _examine(request)


def _examine(request: Request) -> Iterator[Row]:
    from ..engine import evidence_for

    if request.case.fault:
        yield error_row(request.case.fault)
        return
    formula = request.case.formula
    try:
        statement = parsed(formula, None)
        if request.typeset or any(is_latex(str(text)) for text in (formula.source, *formula.given)):
            yield as_read(statement)
        for evidence in evidence_for(statement, formula.hints, may_time_out=True):
            yield reported(evidence, request.with_certificate)
    except InputError as error:
        yield error_row(str(error))
    else:
        if request.advise:
            yield {"verdict_before_advice": as_row(evidence)}
            yield from request.advise(statement, evidence)


def reported(evidence: Evidence, with_certificate: bool) -> Row:
    from ..engine.proofs import Proved
    from ..kernel.certificates import certificate

    if with_certificate and isinstance(evidence, Proved):
        written = certificate(evidence.statement, evidence.theorem, evidence.premises)
        return as_row(evidence) | {"certificate": json.dumps(written)}
    return as_row(evidence)


def _keeping_verdict(row: Row) -> Row:
    """A search for advice that crashes or runs out of time takes nothing from the verdict before it."""
    before = row.pop("verdict_before_advice", {})
    cut_short = {"advice_fault": row["reason"]} if before and row["reason"] != before["reason"] else {}
    return row | before | cut_short


def parsed(formula: Formula, definitions: "Definitions | None") -> "Statement":
    from ..syntax.reading import parse_statement

    statement = parse_statement(formula.source, formula.over, formula.given, formula.exists, definitions)
    if not _is_text(formula):
        from .sympy_assumptions import require_assumptions

        require_assumptions(formula, statement, definitions)
    return statement


def as_typed(formula: Formula) -> Row:
    """The fields that say what was asked, before it is parsed."""
    lists = {"for": formula.over, "given": formula.given, "exists": formula.exists}
    return {"statement": str(formula.source)[:_MAX_ECHO]} | {
        key: [str(item)[:_MAX_ECHO] for item in items] for key, items in lists.items()
    }


def as_read(statement: "Statement") -> Row:
    """The same fields in canonical form, with the definitions that they use, and typeset."""
    from ..syntax.latex import domain_latex, to_latex

    typeset = {"latex": to_latex(statement.printed.formula), "latex_domain": domain_latex(statement.printed)}
    return in_canonical_form(statement) | typeset


def in_canonical_form(statement: "Statement") -> Row:
    from ..syntax.definitions import definitions_used

    return {
        "statement": statement.text,
        "for": list(statement.over),
        "given": list(statement.given),
        "exists": list(statement.exists),
        "definitions": list(definitions_used(statement)),
    }


def import_engine() -> None:
    """Prepare for one statement, which would not repay loading every method."""
    import_module("..engine", __package__)


@cache
def import_every_method() -> None:
    from ..engine import warm_up

    warm_up()
