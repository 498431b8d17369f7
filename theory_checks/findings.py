"""What a property or an experiment hands back: relations for the engine to decide, figures and plots."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, SupportsFloat


@dataclass(frozen=True)
class Relation:
    text: str
    values: Mapping[str, Any]

    def __bool__(self) -> bool:
        raise TypeError(f"holds({self.text!r}, ...) is not decided yet. Return or yield it, and the engine decides it.")


@dataclass(frozen=True)
class Figures:
    values: Mapping[str, Any]


@dataclass(frozen=True)
class Plot:
    title: str
    x: list[float]
    series: dict[str, list[float]]
    x_label: str
    y_label: str
    log: str


def holds(relation: str, /, **values: Any) -> Relation:
    """A relation in the statement language, with a value for each name in it. Arrays go entry by entry."""
    return Relation(relation, values)


def figures(**values: Any) -> Figures:
    """Numbers to show in the report. They have no bearing on the verdict."""
    return Figures(values)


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
