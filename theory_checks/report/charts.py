"""Where the curves, ticks and marks of a plot go. The template draws them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from ..suite.results import Row

LEFT, RIGHT, TOP, BOTTOM = 54, 388, 10, 196
_MOST_POINTS = 400
_MOST_DOTS = 40
_TOLERANCE = 0.4  # In pixels: how far a drawn line may pass from a point that it leaves out.
_HUGE = 1e300
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

Ticks = list[tuple[float, str]]
Spot = tuple[float, float]


@dataclass(frozen=True)
class Curve:
    label: str
    path: str
    dotted: bool


@dataclass(frozen=True)
class Chart:
    x_ticks: Ticks
    y_ticks: Ticks
    curves: list[Curve]
    mark: float | None
    marked: list[Spot]


class _Axis:
    def __init__(self, values: list[float | None], logarithmic: bool, start: float, end: float, padding: float) -> None:
        self._logarithmic, self._start, self._end = logarithmic, start, end
        scaled = [each for each in map(self._scaled, values) if each is not None] or [0.0]
        low, high = min(scaled), max(scaled)
        room = (high - low) * padding if high - low > 1e-9 * abs(high) + 1 / _HUGE else max(abs(high) / 10, 1)
        self._low, self._high = low - room, high + room
        self._whole = all(value.is_integer() for value in scaled) and len(scaled) > 2

    def place(self, value: float | None) -> float | None:
        scaled = self._scaled(value)
        return None if scaled is None else self._position(scaled)

    def ticks(self) -> Ticks:
        if not self._logarithmic:
            values = _round_numbers(self._low, self._high, self._whole)
            return [(self._position(value), number(value)) for value in values]
        if self._high - self._low >= 2:
            return [(self._position(power), _power(power)) for power in _round_numbers(self._low, self._high, True)]
        decades = range(math.floor(self._low), math.ceil(self._high))
        values = [factor * 10.0**power for power in decades for factor in (1, 2, 5)]
        values = [value for value in values if self._low <= math.log10(value) <= self._high]
        values = values if len(values) > 1 else _round_numbers(10**self._low, 10**self._high, False)
        return [(self._position(math.log10(value)), number(value)) for value in values]

    def _scaled(self, value: float | None) -> float | None:
        if value is None or abs(value) > _HUGE or (self._logarithmic and value < 1 / _HUGE):
            return None
        return math.log10(value) if self._logarithmic else float(value)

    def _position(self, scaled: float) -> float:
        return round(self._start + (scaled - self._low) / (self._high - self._low) * (self._end - self._start), 1)


def chart(plot: Row) -> Chart:
    across = _Axis(plot["x"], "x" in plot["log"], LEFT, RIGHT, 0.025)
    up = _Axis([value for values in plot["series"].values() for value in values], "y" in plot["log"], BOTTOM, TOP, 0.06)
    xs = list(map(across.place, plot["x"]))
    mark = across.place(plot["mark"]["x"]) if plot.get("mark") else None
    dotted = plot.get("discrete", True) and len(xs) <= _MOST_DOTS
    curves, marked = [], []
    for label, values in plot["series"].items():
        spots = [None if x is None or y is None else (x, y) for x, y in zip(xs, map(up.place, values), strict=True)]
        curves.append(Curve(label, _path(_thinned(spots), dotted), dotted))
        marked += [spot for spot in spots if spot and spot[0] == mark][:1]
    return Chart(across.ticks(), up.ticks(), curves, mark, marked)


def _thinned(spots: list[Spot | None]) -> Iterator[Spot | None]:
    """A long curve keeps the highest and the lowest point of each stretch, so that no spike is lost."""
    stride = math.ceil(len(spots) / _MOST_POINTS) or 1
    for start in range(0, len(spots), stride):
        stretch = [spot for spot in spots[start : start + stride] if spot]
        by_height = sorted(stretch, key=lambda spot: spot[1])
        yield from sorted({by_height[0], by_height[-1]}, key=stretch.index) if stretch else [None]


def _corners(run: list[Spot]) -> list[Spot]:
    """Douglas and Peucker's method: leaves out the points that the line passes through anyway."""
    (x0, y0), (x1, y1) = run[0], run[-1]
    if len(run) < 3 or x0 == x1:
        return run
    misses = [abs(y0 + (y1 - y0) * (x - x0) / (x1 - x0) - y) for x, y in run]
    if max(misses) <= _TOLERANCE:
        return [run[0], run[-1]]
    farthest = misses.index(max(misses))
    return _corners(run[: farthest + 1])[:-1] + _corners(run[farthest:])


def _path(spots: Iterator[Spot | None], dotted: bool) -> str:
    runs = (list(filter(None, run)) for drawn, run in groupby(spots, key=bool) if drawn)
    runs = (run if dotted or run != sorted(run) else _corners(run) for run in runs)
    return "".join("M" + " ".join(f"{x:g} {y:g}" for x, y in run) + "h0" * (len(run) == 1) for run in runs)


def _round_numbers(low: float, high: float, whole: bool) -> list[float]:
    unit = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = max(next(unit * factor for factor in (1, 2, 5, 10, 20) if (high - low) / (unit * factor) <= 6), whole)
    return [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _power(exponent: float) -> str:
    return number(10.0**exponent) if abs(exponent) <= 2 else "10" + f"{exponent:.0f}".translate(_SUPERSCRIPTS)


def number(value: float) -> str:
    digits, _, exponent = f"{value:.6g}".partition("e")
    written = f"{digits}·{_power(int(exponent))}".removeprefix("1·") if exponent else digits
    return written.replace("-", "−")
