"""The Python calls, and results that show well in a terminal or a notebook."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from .report.document import assemble, papers_of
from .report.markdown import claim_blocks, page, verdict_table
from .report.plain import describe
from .report.write import write_report
from .suite.case_file import Case, case_from
from .suite.cases import Adviser, Request, check_cases, check_one, import_every_method
from .suite.declarations import Formula, Texts, as_tuple
from .suite.own_code import afresh
from .suite.proof_folder import ProofFolder
from .suite.results import Extras, Row, stands, suite_status, tally
from .suite.runner import run_selections
from .suite.selection import select
from .suite.workers.settings import CASE_TIMEOUT, CLAIM_TIMEOUT


class Result:
    """One result. Its attributes are the fields of ``--json``; it is true when the statement stands."""

    def __init__(self, row: Row) -> None:
        self.row = row

    def __getattr__(self, name: str) -> Any:
        try:
            return vars(self)["row"][name]
        except KeyError:
            raise AttributeError(f"a result has no field {name!r}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.row]

    def __bool__(self) -> bool:
        return stands(self.row)

    def __repr__(self) -> str:
        return describe(self.row)

    def explain(self) -> str:
        return describe(self.row, explain=True)

    def _repr_markdown_(self) -> str:
        latex = r" \qquad ".join(filter(None, [self.row.get("latex"), self.row.get("latex_domain")]))
        return page([f"$${latex}$$" if latex else "", *claim_blocks(self.row)])


class Results(Mapping[str, Result]):
    """The results of a suite, by id. It is true when every claim is as declared and as locked."""

    def __init__(self, document: Row) -> None:
        self.document = document
        self._results = {row["id"]: Result(row) for row in document["claims"]}

    def __getitem__(self, name: str) -> Result:
        return self._results[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)

    def __bool__(self) -> bool:
        return suite_status(self.document["claims"]) == 0

    def __repr__(self) -> str:
        noted = [repr(result) for result in self.values() if result.problems or result.timed_out or result.unproved]
        return "\n".join([*noted, tally(result.verdict for result in self.values())])

    def _repr_markdown_(self) -> str:
        return page([tally(result.verdict for result in self.values()), verdict_table(self.document["claims"])])


def check(
    statement: Any,
    over: Texts = (),
    given: Any = (),
    *,
    exists: Texts = (),
    suggest: bool = False,
    proofs: str | Path | None = None,
    timeout: float = CASE_TIMEOUT,
) -> Result:
    """Check one statement, given as text or as a SymPy relation. Its certificate goes into the folder ``proofs``."""
    case = Case(None, Formula(statement, as_tuple(over), as_tuple(given), as_tuple(exists)))
    row = check_one(Request(case, _adviser(suggest), proofs is not None, typeset=True), timeout)
    return Result(row if proofs is None else ProofFolder(Path(proofs)).keep(row))


def check_all(
    cases: Iterable[Mapping[str, Any]],
    *,
    suggest: bool = False,
    proofs: str | Path | None = None,
    jobs: int | None = None,
    timeout: float = CASE_TIMEOUT,
) -> Iterator[Result]:
    """Check many cases, each a dict like a line of a case file, and yield their results in order."""
    numbered = (case_from(number, fields) for number, fields in enumerate(cases, start=1))
    requests = (Request(case, _adviser(suggest), proofs is not None) for case in numbered)
    return map(Result, _kept(check_cases(requests, jobs=jobs, timeout=timeout, prepare=import_every_method), proofs))


@afresh()
def run(
    *paths: str | Path,
    papers: bool = False,
    keyword: str = "",
    report: str | Path | None = None,
    proofs: str | Path | None = None,
    jobs: int | None = None,
    timeout: float = CLAIM_TIMEOUT,
) -> Results:
    """Check claim modules, as ``theory-checks run`` does."""
    selections = select(map(Path, paths), keyword, papers=papers, timeout=timeout)
    rows = _kept(
        run_selections(selections, jobs, timeout, extras=Extras(report is not None, proofs is not None)), proofs
    )
    document = assemble(rows, papers_of(each.suite for each in selections))
    if report is not None:
        write_report(document, Path(report))
    return Results(document)


def _adviser(wanted: bool) -> Adviser | None:
    if not wanted:
        return None
    from .advise.advice import advice_on

    return advice_on


def _kept(rows: Iterator[Row], proofs: str | Path | None) -> Iterator[Row]:
    if proofs is None:
        yield from rows
        return
    folder = ProofFolder(Path(proofs))
    yield from map(folder.keep, rows)
    for warning in folder.warnings():
        logging.getLogger(__package__).warning(warning)
