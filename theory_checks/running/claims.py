"""What a worker does with one claim of a suite. Importing this loads the engine and Hypothesis."""

from collections.abc import Iterator
from contextlib import suppress

from flint import ctx

from ..claim import Claim, Experiment, Formula, Property
from ..engine import cross_check, evidence_for
from ..language import InputError, parse_statement
from ..report.sides import plot_of_sides
from ..results import Row, as_row, error_row
from ..suite.collect import Suite
from .cases import as_read
from .programs import run_experiment, run_property, seed_global_generators, steady_hypothesis
from .trial import Trial


def examine(suite: Suite, name: str, illustrated: bool = False) -> Iterator[Row]:
    claim = suite.claims[name]
    steady_hypothesis()
    try:
        # One claim's change of precision must not reach the next.
        with ctx.workprec(ctx.prec):
            if isinstance(claim.body, Formula):
                yield from _formula(claim, claim.body, illustrated)
            else:
                yield from _program(suite, claim)
    except InputError as error:
        yield error_row(str(error))


def _formula(claim: Claim, formula: Formula, illustrated: bool) -> Iterator[Row]:
    statement = parse_statement(formula.source, formula.over, formula.given, formula.exists, claim.paper.definitions)
    yield as_read(statement)
    for evidence in evidence_for(statement, formula.hints):
        yield as_row(evidence)
    evidence = cross_check(statement, evidence)
    yield as_row(evidence)
    if illustrated:
        with suppress(Exception):  # A worker that raises loses its verdict, which a picture must never cost.
            if plot := plot_of_sides(statement, evidence):
                yield {"plots": [plot]}


def _program(suite: Suite, claim: Claim) -> Iterator[Row]:
    body = claim.body
    assert isinstance(body, Property | Experiment)
    seed_global_generators(body.seed if isinstance(body, Experiment) else 0)
    trial = Trial(body.function, claim.paper.definitions)
    try:
        evidence = run_property(body, trial) if isinstance(body, Property) else run_experiment(body, trial)
    except (InputError, MemoryError):
        raise
    except BaseException as error:  # sys.exit and pytest.fail too. A worker ignores Ctrl-C.
        fault = suite.explain(error, suite.files[claim.id])
        yield error_row(f"its code failed at {suite.relative(fault.file)}:{fault.line}\n{fault.message}")
    else:
        yield as_row(evidence) | trial.details()
