"""What a property or an experiment hands back: relations for the engine to decide, figures and plots."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, SupportsFloat

from numpy.typing import NDArray

from .entries import copy_of
from .value_text import rounded_text


@dataclass(frozen=True, eq=False)
class Relation:
    text: str
    values: Mapping[str, NDArray[Any]]
    place: tuple[str, int]
    """The file and the line of the call."""

    def __bool__(self) -> bool:
        raise TypeError(f"holds({self.text!r}, ...) is not decided yet. Return or yield it, and the engine decides it.")


class LostRelation(Exception):
    """The author's code states a relation at ``place``, and never hands it to the engine."""

    def __init__(self, message: str, place: tuple[str, int]) -> None:
        super().__init__(message)
        self.place = place


_records: list[list[Relation]] = []


@contextmanager
def recorded() -> Iterator[list[Relation]]:
    """Every relation that is made within the block, in any thread."""
    _records.append([])
    try:
        yield _records[-1]
    finally:
        _records.pop()


@dataclass(frozen=True)
class Figures:
    values: Mapping[str, str]


@dataclass(frozen=True)
class Plot:
    title: str
    x: list[float]
    series: dict[str, list[float]]
    x_label: str
    y_label: str
    log: str


def holds(relation: str, /, **values: Any) -> Relation:
    """A relation in the statement language, with a value for each name in it. Arrays go entry by entry.

    The values are copied now. Return or yield the result: one that is left behind is an error.
    """
    if not isinstance(relation, str):
        raise TypeError(
            f"holds() takes the relation as text, not {relation!r:.60}. Write it as in holds('a < 1', a=a)."
        )
    caller = sys._getframe(1)
    copies = {name: copy_of(name, value) for name, value in values.items()}
    made = Relation(relation, copies, (caller.f_code.co_filename, caller.f_lineno))
    if _records:
        _records[-1].append(made)
    return made


def figures(**values: Any) -> Figures:
    """Numbers to show in the report. They have no bearing on the verdict."""
    return Figures({name: rounded_text(value) for name, value in values.items()})


def plot(
    title: str,
    x: Iterable[SupportsFloat],
    series: Mapping[str, Iterable[SupportsFloat]],
    *,
    x_label: str = "",
    y_label: str = "",
    log: Literal["", "x", "y", "xy"] = "",
) -> Plot:
    """Curves over a common ``x``, to draw in the report. ``log`` names the logarithmic axes."""
    abscissae = [float(value) for value in x]
    curves = {label: [float(value) for value in values] for label, values in series.items()}
    for label, curve in curves.items():
        if len(curve) != len(abscissae):
            raise ValueError(
                f"series {label!r} has {len(curve)} values, but x has {len(abscissae)}. Give one for each x."
            )
    return Plot(title, abscissae, curves, x_label, y_label, log)
