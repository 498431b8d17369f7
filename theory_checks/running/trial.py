"""Calling an author's function, and keeping count of what its findings show."""

import inspect
import linecache
import math
import re
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from types import FrameType
from typing import Any

import numpy as np

from ..findings import Figures, Plot, Relation
from ..language import Definitions
from ..results import Row
from ..verdict import Evidence, Verdict
from .relations import Instance, Outcome, Relations
from .value_text import rounded_text

_ASSERTION = re.compile(r"\s*([\w.]+\.)?assert(\b|_)")


class Trial:
    """The record of one property or experiment, over any number of calls."""

    def __init__(self, function: Callable[..., Any], definitions: Definitions) -> None:
        self.outcomes: Counter[Outcome] = Counter()
        self._failure: Instance | None = None
        self._undecided: dict[str, Instance] = {}
        self._passed: set[str] = set()
        self._function = function
        self._relations = Relations(definitions)
        self._figures: dict[str, str] = {}
        self._plots: dict[str, Row] = {}
        self._returns_findings = False

    @property
    def passes(self) -> int:
        return self.outcomes[Outcome.TRUE] + self.outcomes[Outcome.PLAUSIBLE]

    def call(self, *arguments: Any, **named: Any) -> Instance | None:
        """Call the function once, and return the first relation that is rigorously false."""
        refutation = None
        for instance in self._instances(arguments, named):
            self.outcomes[instance.outcome] += 1
            if instance.outcome == Outcome.FALSE:
                refutation = refutation or instance
            elif instance.outcome == Outcome.FALSE_IN_FLOATS:
                self._failure = self._failure or instance
            elif instance.outcome == Outcome.UNDECIDED:
                self._undecided.setdefault(instance.text, instance)
            else:
                self._passed.add(instance.text)
        return refutation

    def doubt(self, method: str) -> Evidence | None:
        """Why the trial is no pass, though nothing refutes it."""
        if failure := self._failure:
            reason = (
                f"{failure.text} fails, but in floating point or in Python only. Give holds() exact or ball values."
            )
            return Evidence(Verdict.UNKNOWN, method, reason=reason, values=values_of(failure))
        for text, undecided in self._undecided.items():
            if text not in self._passed:  # A relation that passes must not hide one that is never decided.
                reason = f"{text} could not be decided. Compute its values in narrower balls."
                return Evidence(Verdict.UNKNOWN, method, reason=reason, values=values_of(undecided))
        if not self.passes:
            return Evidence(Verdict.UNKNOWN, method, reason="nothing was evaluated. Return or yield holds(...).")
        return None

    def details(self) -> Row:
        stated = {"relations": self._relations.texts(), "definitions": self._relations.definitions()}
        return stated | {"figures": self._figures, "plots": list(self._plots.values())}

    def _instances(self, arguments: tuple[Any, ...], named: Mapping[str, Any]) -> Iterator[Instance]:
        try:
            with _assertions_run(self._function, watch=not self._returns_findings) as assertions:
                findings = list(_flatten(self._function(*arguments, **named)))
        except AssertionError as error:
            line = traceback.extract_tb(error.__traceback__)[-1].line
            yield Instance(Outcome.FALSE_IN_FLOATS, f"`{line}`", named)
            return
        if assertions:
            yield Instance(Outcome.PLAUSIBLE, "assert", {})
        for finding in findings:
            yield from self._take(finding, named)

    def _take(self, finding: Any, named: Mapping[str, Any]) -> Iterator[Instance]:
        match finding:
            case Relation():
                self._returns_findings = True
                yield from self._relations.decide(finding)
            case bool() | np.bool_():
                yield Instance(Outcome.PLAUSIBLE if finding else Outcome.FALSE_IN_FLOATS, "the returned bool", named)
            case Figures(values):
                self._figures |= {name: rounded_text(value) for name, value in values.items()}
            case Plot():
                series = {label: _finite(curve) for label, curve in finding.series.items()}
                self._plots[finding.title] = asdict(finding) | {"x": _finite(finding.x), "series": series}
            case _:
                raise TypeError(f"the function returned {finding!r}. Return holds(...), figures(...) or plot(...).")


def values_of(instance: Instance) -> dict[str, str]:
    return {name: rounded_text(value) for name, value in instance.values.items()}


def _flatten(returned: Any) -> Iterator[Any]:
    if isinstance(returned, Iterable) and not isinstance(returned, str | Mapping):
        for item in returned:
            yield from _flatten(item)
    elif returned is not None:
        yield returned


def _finite(values: list[float]) -> list[float | None]:
    return [value if math.isfinite(value) else None for value in values]  # JSON has no nan.


@contextmanager
def _assertions_run(function: Callable[..., Any], watch: bool) -> Iterator[list[int]]:
    """Note whether the function reaches an assertion: one that returns before it has checked nothing."""
    file = getattr(getattr(inspect.unwrap(function), "__code__", None), "co_filename", "")
    reached: list[int] = []

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        if reached or frame.f_code.co_filename != file:
            return None
        if event == "line" and _ASSERTION.match(linecache.getline(file, frame.f_lineno)):
            reached.append(frame.f_lineno)
        return trace

    previous = sys.gettrace()
    if watch and any(map(_ASSERTION.match, linecache.getlines(file))):
        sys.settrace(trace)
    try:
        yield reached
    finally:
        sys.settrace(previous)
