"""What a worker does with one claim of a suite. Importing this loads the engine and Hypothesis."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from flint import ctx

from ..engine import cross_check, evidence_for
from ..errors import InputError
from ..verdict import Evidence, Verdict
from .cases import as_read, parsed, reported
from .collect import Suite
from .declarations import Experiment, Formula, Property
from .own_code import open_project
from .paper import Claim
from .python_claims.findings import LostRelation
from .python_claims.running import run_program
from .python_claims.trial import Trial
from .results import Extras, Row, as_row, error_row
from .side_plots import plot_of_sides


@contextmanager
def steadied(suite: Suite) -> Iterator[None]:
    """Check one claim in the same way, whatever was loaded or checked before it."""
    open_project(suite.folder)
    with ctx.workprec(ctx.prec):  # One claim's change of precision must not reach the next.
        yield


def examine(suite: Suite, extras: Extras, name: str) -> Iterator[Row]:
    claim = suite.claims[name]
    try:
        with steadied(suite):
            if isinstance(claim.body, Formula):
                yield from _formula(claim, claim.body, extras)
            else:
                yield from _program(suite, claim)
    except InputError as error:
        yield error_row(str(error))


def _formula(claim: Claim, formula: Formula, extras: Extras) -> Iterator[Row]:
    statement = parsed(formula, claim.paper.definitions)
    yield as_read(statement)
    for evidence in evidence_for(statement, formula.hints):
        yield reported(evidence, extras.certificate)
    evidence = cross_check(statement, evidence)
    yield as_row(evidence)
    if extras.plots:
        with suppress(Exception):  # A worker that raises loses its verdict, which a picture must never cost.
            if plot := plot_of_sides(statement, evidence):
                yield {"plots": [plot]}


def _program(suite: Suite, claim: Claim) -> Iterator[Row]:
    assert isinstance(claim.body, Property | Experiment)
    trial = Trial(claim.body.function, claim.paper.definitions)
    evidence = evidence_from_code(suite, claim, trial)
    yield as_row(evidence) | ({} if evidence.verdict is Verdict.ERROR else trial.details())


def evidence_from_code(suite: Suite, claim: Claim, trial: Trial) -> Evidence:
    """Run a property or an experiment. What its code raises is an error at the author's line, and no fault of ours."""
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
