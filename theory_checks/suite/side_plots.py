"""The data for a plot of both sides of a relation: a slice along one variable. No verdict rests on it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..refute.arrays import Array, Arrays, cost
from ..refute.closest import closest, in_domain
from ..refute.population import Population
from ..syntax.reading import parse_value
from ..syntax.settling import settle
from ..terms.logic import ORDERS, RELATIONS
from ..terms.statement import Statement
from ..terms.text import abridged
from ..terms.tree import Expr, Kind, Symbol
from ..terms.variables import Variable
from ..verdict import Evidence, Verdict
from .results import Row

Point = dict[Symbol, float]
_SAMPLES = 61
_INTEGERS = 16
_SEARCH_WORK = 4_000_000
_REACH = 12.0
_ACCURACY = 1e-3


@dataclass(frozen=True)
class _Slice:
    relation: Expr
    variable: Symbol
    point: Point
    x: Array
    sides: Array
    margin: Array
    """Relative, and below 0 where the relation fails."""

    @property
    def interest(self) -> tuple[bool, bool, int, bool]:
        """Best is a slice that has many points, along which the gap and both sides move."""
        moving = sum(_moves(values) for values in (*self.sides, self.margin))
        return moving > 0, bool(np.isfinite(self.margin).sum() > 5), moving, self.variable.kind is Kind.REAL


def plot_of_sides(statement: Statement, evidence: Evidence) -> Row | None:
    """A plot through the witness or the tightest point, or None where floats give no faithful picture."""
    kinds = {symbol.kind for symbol in statement.symbols}
    size = min(_SEARCH_WORK // (cost(statement.formula) or 1), 200)
    needed = 1 if evidence.verdict is Verdict.REFUTED else 10  # A witness spares the search.
    if not kinds or not kinds <= {Kind.INTEGER, Kind.REAL} or statement.constants or size < needed:
        return None
    with np.errstate(all="ignore"):
        for point in _anchors(statement, evidence, size):
            slices = [each for each in _slices(statement, point) if _agrees(each, evidence) and each.interest[0]]
            if slices:
                return _described(max(slices, key=lambda each: each.interest), statement, evidence)
    return None


def _anchors(statement: Statement, evidence: Evidence, size: int) -> Iterator[Point]:
    if evidence.verdict is Verdict.REFUTED:
        witness = evidence.witness or {}
        if all(symbol.name in witness for symbol in statement.symbols):
            values = {symbol: Arrays({}).value(parse_value(witness[symbol.name])) for symbol in statement.symbols}
            if all(np.isreal(value) and abs(value) < 1e12 for value in values.values()):
                yield {symbol: np.real(value) for symbol, value in values.items()}
        return
    if statement.formula.op != "==" and (found := closest(statement, size, reach=_REACH)):
        yield _rounded_point(found)
    cloud = Population(statement).draw(40, 0.5)  # An identity is tight everywhere, so any plain point serves.
    plain = in_domain(statement, Arrays(cloud))
    for coordinates in cloud.values():
        plain = plain & (abs(coordinates) <= _REACH) & (abs(coordinates) > 0.1)
    for index in np.flatnonzero(plain)[:2]:
        yield _rounded_point({symbol: values[index] for symbol, values in cloud.items()})


def _slices(statement: Statement, point: Point) -> Iterator[_Slice]:
    relations = [node for node in _conjuncts(statement.printed.formula) if node.op in (*RELATIONS, ">", ">=")]
    if not relations:
        return
    relation = min(relations, key=lambda each: np.nan_to_num(_margin(each, Arrays(_as_arrays(point))), nan=np.inf))
    for variable in [each for each in statement.variables if each.symbol in settle(relation).free][-4:]:
        x = _abscissae(variable, point)
        cloud = _as_arrays(point) | {variable.symbol: x}
        arrays = Arrays(cloud)
        sides, shaken = (
            np.array([each.value(settle(side)) + 0 * x for side in relation.args])
            for each in (arrays, Arrays(cloud, shaken=True))
        )
        inside = in_domain(statement, arrays) + np.zeros(len(x), bool)
        accurate = abs(sides - shaken) + abs(sides.imag) <= _ACCURACY * abs(sides).max(axis=0) + 1e-13
        sides = np.where(inside & accurate & (abs(sides) < 1e100), sides.real, np.nan)
        margin = np.where(np.isfinite(sides).all(axis=0), _margin(relation, arrays), np.nan)
        if np.isfinite(margin).sum() >= 3:
            span = slice(np.argmax(inside), len(x) - np.argmax(inside[::-1]))
            yield _Slice(relation, variable.symbol, point, x[span], sides[:, span], margin[span])


def _conjuncts(formula: Expr) -> Iterator[Expr]:
    if formula.op in ("and", "chain"):
        for part in formula.args:
            yield from _conjuncts(part)
    else:
        yield formula


def _abscissae(variable: Variable, point: Point) -> Array:
    here, arrays = point[variable.symbol], Arrays(_as_arrays(point))
    low, high = (float(np.real(arrays.value(end))) for end in (variable.low, variable.high))
    if not low < high:
        return np.array([here])
    if variable.symbol.kind is Kind.INTEGER:
        start = max(np.ceil(low), here - _INTEGERS // 2)
        return np.arange(start, min(np.floor(high), start + _INTEGERS - 1) + 1)
    if not high - low <= 20 * max(abs(here), 1):
        width = max(4, abs(here))
        low, high = max(low, here - width), min(high, here + width)
    return np.union1d(np.linspace(low, high, _SAMPLES), [here])


def _margin(relation: Expr, arrays: Arrays) -> Array:
    margin, size = arrays.margin(settle(relation))
    return np.round(margin / (size + 1e-9), 6)


def _agrees(found: _Slice, evidence: Evidence) -> bool:
    """Floats lose their digits in places. A picture that contradicts the verdict is not shown."""
    if evidence.verdict is Verdict.REFUTED:
        return not (found.margin[found.x == found.point[found.variable]] > _ACCURACY).any()
    return not (found.margin < -_ACCURACY).any()


def _described(found: _Slice, statement: Statement, evidence: Evidence) -> Row:
    fixed = [f"{symbol.name} = {value:.4g}" for symbol, value in found.point.items() if symbol is not found.variable]
    mark = None
    if evidence.verdict is Verdict.REFUTED:
        mark = {"label": "witness", "x": _rounded(found.point[found.variable], 6)}
    elif settle(found.relation).op in ORDERS and _moves(found.margin):
        mark = {"label": "tightest here, by ratio", "x": _rounded(found.x[np.nanargmin(found.margin)], 6)}
    finite = found.sides[np.isfinite(found.sides)]
    logarithmic = bool(finite.min() > 0 and finite.max() > 30 * np.median(finite))
    floor = 0 if logarithmic else 1e-9 * abs(finite).max()
    labels = [
        f"{name} side" if found.relation is statement.printed.formula else f"{name}: {abridged(side, 90)}"
        for name, side in zip(("left", "right"), found.relation.args, strict=True)
    ]
    series = {
        label: [_rounded(value * (abs(value) > floor), 5) for value in values]
        for label, values in zip(labels, found.sides, strict=True)
    }
    return {
        "title": "Both sides" + (f", at {', '.join(fixed)}" if fixed else ""),
        "x": [_rounded(value, 6) for value in np.round(found.x, 14)],
        "series": series,
        "x_label": found.variable.name,
        "y_label": "",
        "log": "y" if logarithmic else "",
        "mark": mark,
        "discrete": found.variable.kind is Kind.INTEGER,
    }


def _moves(values: Array) -> bool:
    finite = values[np.isfinite(values)]
    return bool(len(finite) and np.ptp(finite) > 1e-4 * abs(finite).max() + 1e-12)


def _as_arrays(point: Point) -> dict[Symbol, Array]:
    return {symbol: np.asarray(value, dtype=float) for symbol, value in point.items()}


def _rounded_point(point: Point) -> Point:
    return {symbol: float(f"{value:.2g}") for symbol, value in point.items()}


def _rounded(value: float, digits: int) -> float | None:
    return float(f"{value:.{digits}g}") + 0.0 if np.isfinite(value) else None
