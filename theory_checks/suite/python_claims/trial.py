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

from ...syntax.definitions import Definitions
from ...verdict import Evidence, Verdict
from ..results import Row
from .deciding import Instance, Relations, Truth, entries
from .findings import Figures, LostRelation, Plot, Relation, recorded
from .value_text import rounded_text

_ASSERTION = re.compile(r"\s*([\w.]+\.)?assert(\b|_)")
_DOUBTS = {
    Truth.FALSE_IN_FLOATS: "fails, but in floating point or in Python only. Give holds() exact or ball values.",
    Truth.UNDEFINED: "was given nan or an infinity. Keep to where it is defined, or raise the precision.",
    Truth.UNDECIDED: "could not be decided. Give exact values or narrower balls, and no ball that stands for 0.",
}


class Trial:
    """The record of one property or experiment, over any number of calls."""

    def __init__(self, function: Callable[..., Any], definitions: Definitions) -> None:
        self.outcomes: Counter[Truth] = Counter()
        self.masked = 0
        self._first: dict[Truth, Instance] = {}
        self._evaluated: Counter[tuple[str, tuple[str, int]]] = Counter()
        """How many entries each call of ``holds`` in the source has had."""
        self._function = function
        self._relations = Relations(definitions)
        self._figures: dict[str, str] = {}
        self._plots: dict[str, Row] = {}
        self._returns_findings = False

    @property
    def passes(self) -> int:
        return self.outcomes[Truth.TRUE] + self.outcomes[Truth.PLAUSIBLE]

    def call(self, *arguments: Any, **named: Any) -> Instance | None:
        """Call the function once, and return the first relation that is rigorously false."""
        refutation = None
        for instance in self._instances(arguments, named):
            self.outcomes[instance.outcome] += 1
            self._first.setdefault(instance.outcome, instance)
            if instance.outcome == Truth.FALSE:
                refutation = refutation or instance
        return refutation

    def doubt(self, method: str) -> Evidence | None:
        """Why the trial is no pass, though nothing refutes it."""
        for outcome, cause in _DOUBTS.items():
            if instance := self._first.get(outcome):
                return Evidence(Verdict.UNKNOWN, method, reason=f"{instance.text} {cause}", values=values_of(instance))
        for (text, _), count in self._evaluated.items():
            if not count:  # A relation that passes must not hide one that is never evaluated.
                reason = f"{text} was never evaluated: its arrays are empty, or wholly masked."
                return Evidence(Verdict.UNKNOWN, method, reason=reason)
        if not self.passes:
            return Evidence(Verdict.UNKNOWN, method, reason="nothing was evaluated. Return or yield holds(...).")
        return None

    def details(self) -> Row:
        stated = {"relations": self._relations.texts(), "definitions": self._relations.definitions()}
        return stated | {"figures": self._figures, "plots": list(self._plots.values())}

    def _instances(self, arguments: tuple[Any, ...], named: Mapping[str, Any]) -> Iterator[Instance]:
        findings: list[Any] = []
        try:
            with recorded() as made, _assertions_run(self._function, watch=not self._returns_findings) as assertions:
                findings.extend(_flatten(self._function(*arguments, **named)))
        except AssertionError as error:  # What was yielded before it still counts.
            line = traceback.extract_tb(error.__traceback__)[-1].line
            yield Instance(Truth.FALSE_IN_FLOATS, f"`{line}`", named)
        else:
            _refuse_lost(made, findings)
            if assertions:
                yield Instance(Truth.PLAUSIBLE, "assert", {})
        for finding in findings:
            yield from self._take(finding, named)

    def _take(self, finding: Any, named: Mapping[str, Any]) -> Iterator[Instance]:
        match finding:
            case Relation():
                self._returns_findings = True
                found = list(entries(finding))
                unmasked = [values for values in found if values is not None]
                self.masked += len(found) - len(unmasked)
                self._evaluated[finding.text, finding.place] += len(unmasked)
                yield from (self._relations.decide(finding.text, values) for values in unmasked)
            case bool() | np.bool_():
                yield Instance(Truth.PLAUSIBLE if finding else Truth.FALSE_IN_FLOATS, "the returned bool", named)
            case Figures(values):
                self._figures |= values
            case Plot():
                series = {label: _finite(curve) for label, curve in finding.series.items()}
                self._plots[finding.title] = asdict(finding) | {"x": _finite(finding.x), "series": series}
            case _:
                raise TypeError(f"the function returned {finding!r}. Return holds(...), figures(...) or plot(...).")


def values_of(instance: Instance) -> dict[str, str]:
    return {name: rounded_text(value) for name, value in instance.values.items()}


def _refuse_lost(made: list[Relation], findings: list[Any]) -> None:
    returned = {finding for finding in findings if isinstance(finding, Relation)}
    for relation in made:
        if relation not in returned:
            message = f"holds({relation.text!r}, ...) is never checked. Return or yield it, from a helper too."
            raise LostRelation(message, relation.place)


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
