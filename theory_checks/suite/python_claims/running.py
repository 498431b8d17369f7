"""The claims that are Python functions: properties and experiments."""

import inspect
import random
import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis.errors import Unsatisfiable, UnsatisfiedAssumption

from ...verdict import Evidence, Verdict
from ..declarations import Experiment, Property
from ..wording import counted
from .deciding import Instance, Truth
from .draws import draw
from .idle_generators import refuse_idle_generators
from .trial import Trial, values_of
from .value_text import exact_text

_SHRINKING_CALLS = 300


class _Refuted(Exception):
    """Asks Hypothesis for a simpler example."""


class _SimpleEnough(BaseException):
    """Stops Hypothesis, whose own limit on shrinking is a time."""


def run_program(claim: Property | Experiment, trial: Trial) -> Evidence:
    refuse_idle_generators(claim.function)
    seed = claim.seed if isinstance(claim, Experiment) else 0
    random.seed(seed)  # Code that draws from the global generators must not depend on earlier claims either.
    np.random.seed(seed % 2**32)
    return _run_property(claim, trial) if isinstance(claim, Property) else _run_experiment(claim, trial)


def _run_property(claim: Property, trial: Trial) -> Evidence:
    refutation: Evidence | None = None
    evaluated = shrinking = 0

    def attempt(arguments: Mapping[str, Any]) -> None:
        nonlocal refutation, evaluated, shrinking
        shrinking += refutation is not None
        if shrinking > _SHRINKING_CALLS:
            raise _SimpleEnough
        witness = {name: exact_text(value) for name, value in arguments.items()}  # The call may alter them.
        passes = trial.passes
        if instance := trial.call(**arguments):
            refutation = _refutation("property", instance, witness)
            raise _Refuted
        evaluated += trial.passes > passes

    with suppress(_Refuted, _SimpleEnough, Unsatisfiable):
        for example in claim.examples or ([] if claim.strategies else [{}]):
            with suppress(UnsatisfiedAssumption), warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Using `(assume|reject)` outside")
                attempt(example)
        if claim.strategies:
            draw(claim.strategies, claim.runs, attempt)
    scope = counted(evaluated, "example") + _masked(trial)
    return refutation or trial.doubt("property") or Evidence(Verdict.TESTED, "property", scope, points=evaluated)


def _run_experiment(claim: Experiment, trial: Trial) -> Evidence:
    seeded = bool(inspect.signature(claim.function).parameters)
    instance = trial.call(*([np.random.default_rng(claim.seed)] if seeded else []))
    if instance:
        exact = {
            name: exact_text(value) for name, value in instance.values.items() if isinstance(value, int | Fraction)
        }
        return _refutation("experiment", instance, exact or {"seed": str(claim.seed)})
    scope = counted(trial.passes, "computed instance") + (f", seed {claim.seed}" if seeded else "") + _masked(trial)
    evidence = Evidence(Verdict.TESTED, "experiment", scope, points=trial.passes)
    rigorous = trial.outcomes.keys() == {Truth.TRUE}
    return trial.doubt("experiment") or (replace(evidence, verdict=Verdict.CERTIFIED) if rigorous else evidence)


def _refutation(method: str, instance: Instance, witness: Mapping[str, str]) -> Evidence:
    values = {name: text for name, text in values_of(instance).items() if witness.get(name) != text}
    return Evidence(Verdict.REFUTED, method, reason=f"{instance.text} fails", witness=witness, values=values)


def _masked(trial: Trial) -> str:
    return f"; {counted(trial.masked, 'masked entry', 'masked entries')} left out" if trial.masked else ""
