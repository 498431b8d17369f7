"""Checking bare statements: one from the command line, or a file of them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from ..verdict import Evidence
from .case_file import Case
from .declarations import Formula
from .paper import Claim
from .results import Row, as_row, error_row
from .workers.pool import Workers

if TYPE_CHECKING:
    from ..syntax.definitions import Definitions
    from ..terms.statement import Statement

Adviser = Callable[["Statement", Evidence], Iterator[Row]]
"""Yields what ``--suggest`` adds to a result."""
_MAX_ECHO = 100_000
_NO_ADVICE: Row = {"suggestions": (), "tightest": None}


def check_cases(
    cases: Iterable[Case],
    *,
    jobs: int | None,
    timeout: float,
    prepare: Callable[[], object],
    advise: Adviser | None = None,
    at_hand: Callable[[], bool] = lambda: True,
) -> Iterator[Row]:
    """Yield a result for each case, in order, as soon as it is known."""
    under_way: deque[Row] = deque()

    def noted() -> Iterator[Case]:
        for case in cases:
            under_way.append(_asked(case, advise))
            yield case

    with Workers(partial(_examine, advise=advise), prepare, jobs=jobs, timeout=timeout) as workers:
        for row in workers.map(noted(), at_hand):
            yield under_way.popleft() | _keeping_verdict(row)


def check_typeset(
    formula: Formula, timeout: float, advise: Adviser | None = None, definitions: "Definitions | None" = None
) -> Row:
    """Check one statement, and typeset it too."""
    case = Case(None, formula)
    # A forked worker inherits the formula. Sent as a task, a SymPy relation would be rebuilt, and so simplified.
    work = partial(_examine, case, advise=advise, definitions=definitions)
    with Workers(work, import_every_method, jobs=1, timeout=timeout) as workers:
        return _asked(case, advise) | _keeping_verdict(next(workers.map([True])))


def advise_claim(claim: Claim, advise: Adviser, timeout: float) -> Row:
    """The fields that ``--suggest`` adds to the result of a claim."""
    if not isinstance(claim.body, Formula):
        return {}
    row = check_typeset(claim.body, timeout, advise=advise, definitions=claim.paper.definitions)
    return {key: row[key] for key in (*_NO_ADVICE, "advice_fault") if key in row}


def _asked(case: Case, advise: Adviser | None) -> Row:
    return {"id": case.id} | as_typed(case.formula) | (_NO_ADVICE if advise else {})


def _examine(
    case: Case, typeset: bool = False, advise: Adviser | None = None, definitions: "Definitions | None" = None
) -> Iterator[Row]:
    from ..engine import evidence_for
    from ..errors import InputError
    from ..syntax.tokens import is_latex

    if case.fault:
        yield error_row(case.fault)
        return
    formula = case.formula
    try:
        statement = parsed(formula, definitions)
        if typeset or any(is_latex(str(text)) for text in (formula.source, *formula.given)):
            yield as_read(statement)
        for evidence in evidence_for(statement, formula.hints):
            yield as_row(evidence)
    except InputError as error:
        yield error_row(str(error))
    else:
        if advise:
            yield {"verdict_before_advice": as_row(evidence)}
            yield from advise(statement, evidence)


def _keeping_verdict(row: Row) -> Row:
    """A search for advice that crashes or runs out of time takes nothing from the verdict before it."""
    before = row.pop("verdict_before_advice", {})
    cut_short = {"advice_fault": row["reason"]} if before and row["reason"] != before["reason"] else {}
    return row | before | cut_short


def parsed(formula: Formula, definitions: "Definitions | None") -> "Statement":
    from ..syntax.reading import parse_statement

    statement = parse_statement(formula.source, formula.over, formula.given, formula.exists, definitions)
    if not all(isinstance(item, str) for item in (formula.source, *formula.given)):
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
    from ..syntax.definitions import definitions_used
    from ..syntax.latex import domain_latex, to_latex

    return {
        "statement": statement.text,
        "for": list(statement.over),
        "given": list(statement.given),
        "exists": list(statement.exists),
        "definitions": list(definitions_used(statement)),
        "latex": to_latex(statement.printed.formula),
        "latex_domain": domain_latex(statement.printed),
    }


def import_engine() -> None:
    """Prepare for one statement, which would not repay loading every method."""
    import_module("..engine", __package__)


def import_every_method() -> None:
    from ..engine import warm_up

    warm_up()
