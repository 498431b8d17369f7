"""Where a statement comes closest to failing, in floating point. It only ever suggests where to look."""

from typing import Any

import numpy as np

from ..terms.statement import Statement
from ..terms.tree import Symbol
from .arrays import Arrays
from .population import Cloud, Population

_PARENTS = 4


def closest(statement: Statement, size: int = 200, rounds: int = 2, reach: float = 1e6) -> dict[Symbol, float] | None:
    """The point of least relative margin, among those whose coordinates are 0 or within a factor ``reach`` of 1."""
    population = Population(statement)
    with np.errstate(all="ignore"):
        best = _best(statement, population.draw(size, float(np.log10(reach)) / 2), reach)
        for _ in range(rounds):
            if best:
                near = population.scatter(best, size)
                best = _best(statement, {symbol: np.append(best[symbol], near[symbol]) for symbol in near}, reach)
    return {symbol: values[0] for symbol, values in best.items()} if best else None


def in_domain(statement: Statement, arrays: Arrays) -> Any:
    inside: Any = True
    for condition in (*(bound for variable in statement.variables for bound in variable.bounds), *statement.conditions):
        inside = inside & arrays.holds(condition)
    return inside


def _best(statement: Statement, cloud: Cloud, reach: float) -> Cloud | None:
    arrays = Arrays(cloud)
    margin, size = arrays.margin(statement.formula)
    ratio = np.round(margin / size, 9)  # Rounding errors must not break ties.
    usable = np.isfinite(ratio) & in_domain(statement, arrays)
    for values in cloud.values():
        usable = usable & ((values == 0) | ((abs(values) <= reach) & (abs(values) * reach >= 1)))
    order = np.argsort(np.where(usable, ratio, np.inf), kind="stable")[: min(usable.sum(), _PARENTS)]
    return {symbol: values[order] for symbol, values in cloud.items()} if len(order) else None
