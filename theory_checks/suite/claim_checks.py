"""What a worker does with one claim of a suite."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

from flint import ctx

from ..engine import cross_check, evidence_for
from ..engine.rechecking import is_confirmed
from ..errors import InputError
from ..terms.statement import Statement
from ..verdict import Evidence, Verdict
from .cache import Cache
from .cases import as_read, import_every_method, parsed, reported
from .collect import Suite
from .declarations import Experiment, Formula, Property
from .own_code import open_project
from .paper import Claim
from .python_claims.findings import LostRelation
from .python_claims.trial import Trial
from .results import Extras, Row, as_evidence, as_row, error_row


@contextmanager
def steadied(suite: Suite) -> Iterator[None]:
    """Check one claim in the same way, whatever was loaded or checked before it."""
    open_project(suite.folder)
    with ctx.workprec(ctx.prec):  # One claim's change of precision must not reach the next.
        yield


def import_every_check() -> None:
    import_every_method()
    for module in ".python_claims.running", ".side_plots":
        import_module(module, __package__)


def examine(suite: Suite, extras: Extras, cache: Cache | None, name: str) -> Iterator[Row]:
    claim = suite.claims[name]
    try:
        with steadied(suite):
            if isinstance(claim.body, Formula):
                yield from _formula(claim, claim.body, extras, cache)
            else:
                yield from _program(suite, claim)
    except InputError as error:
        yield error_row(str(error))


def _formula(claim: Claim, formula: Formula, extras: Extras, cache: Cache | None) -> Iterator[Row]:
    statement = parsed(formula, claim.paper.definitions)
    yield (stated := as_read(statement))
    question = stated, formula.hints
    earlier = (cache and cache.read(claim.id, question)) or {}
    found: Row = {}
    for update in _checked(statement, formula, earlier, with_certificate=extras.certificate or bool(cache)):
        found |= update
        yield {key: value for key, value in update.items() if extras.certificate or key != "certificate"}
    if "plots" in earlier and as_evidence(earlier) == as_evidence(found):
        found["plots"] = earlier["plots"]
    elif extras.plots:
        from .side_plots import plot_of_sides

        with suppress(Exception):  # A worker that raises loses its verdict, which a picture must never cost.
            found["plots"] = [*filter(None, [plot_of_sides(statement, as_evidence(found))])]
    if extras.plots:
        yield {"plots": found.get("plots", [])}
    if cache and found != earlier:
        cache.write(claim.id, question, found)


def _checked(statement: Statement, formula: Formula, earlier: Row, with_certificate: bool) -> Iterator[Row]:
    """Every verdict is shown in this run. An ``earlier`` result only says what to replay, or where to stop looking."""
    before = as_evidence(earlier) if earlier else None
    if before and is_confirmed(statement, before, json.loads(earlier.get("certificate", "null"))):
        yield {key: value for key, value in earlier.items() if key != "plots"}
        return
    for evidence in evidence_for(statement, formula.hints, may_time_out=True):
        yield reported(evidence, with_certificate)
        if before and as_row(evidence) == as_row(before):
            return
    yield as_row(cross_check(statement, evidence))


def _program(suite: Suite, claim: Claim) -> Iterator[Row]:
    assert isinstance(claim.body, Property | Experiment)
    trial = Trial(claim.body.function, claim.paper.definitions)
    evidence = evidence_from_code(suite, claim, trial)
    yield as_row(evidence) | ({} if evidence.verdict is Verdict.ERROR else trial.details())


def evidence_from_code(suite: Suite, claim: Claim, trial: Trial) -> Evidence:
    """Run a property or an experiment. What its code raises is an error at the author's line, and no fault of ours."""
    from .python_claims.running import run_program

    assert isinstance(claim.body, Property | Experiment)
    try:
        return run_program(claim.body, trial)
    except (InputError, MemoryError):
        raise
    except LostRelation as lost:
        file, line = lost.place
        return Evidence(Verdict.ERROR, reason=f"at {os.path.relpath(file, suite.folder)}:{line}, {lost}")
    except BaseException as error:  # sys.exit and pytest.fail too. A worker ignores Ctrl-C.
        fault = suite.explain(error, suite.files[claim.id])
        return Evidence(
            Verdict.ERROR, reason=f"its code failed at {suite.relative(fault.file)}:{fault.line}\n{fault.message}"
        )
