"""The best constant of a false inequality, and the place where it starts to fail, both in floating point."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import ceil, floor, log10

import numpy as np

from ..budget import Budget
from ..refute.arrays import Array, Arrays, cost
from ..refute.closest import closest, in_domain
from ..refute.naming import rational
from ..refute.population import Cloud, Population
from ..terms.build import substitute
from ..terms.kinds import is_truth
from ..terms.statement import Statement
from ..terms.tree import Call, Expr, Number, Symbol
from .identify import decimal, names_near
from .probes import Probes
from .sites import ORDERS, Edit, Site, joined, literal, scaled, settle, sites

_HOLE = Symbol("?")
_DIGITS = 4
_MOST_COST = 5_000
_MOST_PLACES = 10


def cloud_in(probes: Probes, size: int, spread: float) -> Cloud:
    """Random points of the domain, and those where the statement is known to fail."""
    statement = probes.statement
    drawn = Population(statement).draw(size, spread)
    inside = in_domain(statement, Arrays(drawn)) & np.ones(size, dtype=bool)
    known = {symbol: np.array([probe.number(symbol) or 0 for probe in probes.failing]) for symbol in drawn}
    return {s: np.append(values[inside], np.real_if_close(known[s], tol=0)) for s, values in drawn.items()}


def failing(formula: Expr, cloud: Cloud) -> Array:
    return _failing(formula, Arrays(cloud))


def _failing(formula: Expr, arrays: Arrays) -> Array:
    margin, size = arrays.margin(formula)
    return np.asarray(margin < -(1e-7 if formula.op == "==" else 1e-12) * size - 1e-15)


def roundings(value: float, upwards: bool, tolerance: float = 1e-5) -> Iterator[Expr]:
    """What a threshold may be exactly, then a short decimal on its safe side."""
    yield from names_near(value, tolerance * max(abs(value), 0.01))
    if 1e-9 < abs(value) < 1e12:
        places = _DIGITS - 1 - floor(log10(abs(value)))
        unit = Fraction(10) ** -places
        yield decimal((ceil if upwards else floor)(Fraction(value) / unit) * unit, places)


def decimals_mended(formula: Expr) -> Iterator[Edit]:
    """A decimal may stand for a closed form, or have been rounded the wrong way."""
    for site in sites(formula):
        node = site.node.args[0] if site.node.op == "-" else site.node
        if isinstance(node, Number) and node.written and (value := literal(site.node)) is not None:
            places = len(node.written.partition(".")[2])
            exact, unit = Fraction(int(value.p), int(value.q)), Fraction(1, 10**places)
            if places and "e" not in node.written.lower() and abs(exact) < 1e15:
                slack = max(1.001 * float(unit), 1e-15 * abs(exact))
                yield from (
                    site.edit(name, "constant", 0.7 + name.size / 50) for name in names_near(float(exact), slack)
                )
                yield from (site.edit(decimal(exact + step * unit, places), "constant", 0.9) for step in (1, -1))


def best_constants(formula: Expr, probes: Probes) -> Iterator[Edit]:
    statement = probes.statement
    if not any(site.node.op in (*ORDERS, "chain") for site in sites(formula)) or cost(statement.formula) > _MOST_COST:
        return
    places = [site for site in sites(formula) if site.is_value]
    numbers = [site for site in places if literal(site.node) is not None and site.under not in ("Sum", "Product")]
    for site in numbers[:_MOST_PLACES]:
        yield from _best(site, lambda value: value, float(literal(site.node) or 0), 0.75, probes)
    for site in (site for site in places if site.is_side and literal(site.node) is None):
        yield from _best(site, lambda value, node=site.node: scaled(node, value), 1, 1.7, probes)  # type: ignore[misc]
        if site.position:
            yield from _best(site, lambda c, node=site.node: joined("+", [node, c]), 0, 2.5, probes)  # type: ignore[misc]


def _best(site: Site, fill: Callable[[Expr], Expr], start: float, size: float, probes: Probes) -> list[Edit]:
    holed = settle(site.put(fill(Call("+", (_HOLE, Number(0))))))
    with np.errstate(all="ignore"):
        best = _threshold(holed, start, probes)
    if best is None or best * start < 0:
        return []
    values = list(roundings(best, upwards=best > start, tolerance=2e-4))
    return [site.edit(fill(value), "best constant", size + 0.2 * (value is values[-1])) for value in values]


def _threshold(holed: Expr, start: float, probes: Probes) -> float | None:
    """The value nearest to ``start`` at which no point fails. Each round adds the point that then does worst."""
    statement, best = probes.statement, None
    cloud = cloud_in(probes, 300, spread=5) if statement.variables else {}
    for _ in range(3):
        best = _nearest_safe(holed, cloud, start, probes.budget)
        if best is None or not cloud:
            return best
        trial = Statement(substitute(holed, {_HOLE: rational(best)}), statement.variables, statement.conditions)
        probes.budget.spend(2_000 + 6 * cost(holed))
        worst = closest(trial, size=150, rounds=8) or {}
        cloud = {symbol: np.append(values, worst.get(symbol, values[0])) for symbol, values in cloud.items()}
    return _nearest_safe(holed, cloud, start, probes.budget)


def _nearest_safe(holed: Expr, cloud: Cloud, start: float, budget: Budget) -> float | None:
    fixed = Arrays(cloud)
    known = {part: fixed.value(part) for part in _parts_without_the_hole(holed)}
    work = 10 + holed.size + cost(holed) / 2

    def fails(value: float) -> bool:
        budget.spend(work)
        arrays = Arrays({**cloud, _HOLE: np.array([value])})
        arrays.known |= known
        return bool(_failing(holed, arrays).any())

    if not fails(start):
        return None
    steps = (sign * (abs(start) or 1) * step for step in (0.001, 0.03, 0.2, 0.5, 0.9, 2, 7) for sign in (1, -1))
    safe = next((start + step for step in steps if not fails(start + step)), None)
    if safe is None:
        return None
    for _ in range(26):
        middle = (start + safe) / 2
        start, safe = (middle, safe) if fails(middle) else (start, middle)
    return safe


def _parts_without_the_hole(node: Expr) -> Iterator[Expr]:
    """The largest terms that a search for the hole's value need compute only once."""
    if _HOLE not in node.free and not is_truth(node):
        yield node
    elif isinstance(node, Call) and (is_truth(node) or node.op in ("+", "-", "*", "/", "**")):
        for operand in node.args:
            yield from _parts_without_the_hole(operand)
