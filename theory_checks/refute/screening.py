"""Finds suspicious points in floating point: screens a cloud, then climbs down the margin."""

from collections.abc import Iterator
from itertools import islice
from typing import TypeVar

import numpy as np

from ..budget import Budget
from ..terms.logic import all_of, conjuncts
from ..terms.statement import Statement
from ..terms.tree import Expr, Kind
from .arrays import Array, Arrays, cost
from .judge import ExactPoint
from .population import Cloud, Population

Item = TypeVar("Item")
_ADDITIONS_PER_UNIT = 400
_PARENTS = 12
_OUTSIDE = 2.0
_MOST_SWEPT, _BATCH, _SWEEP_WORK, _MOST_SUSPECTS = 1 << 21, 1 << 14, 50_000, 12


class Screen:
    """Hunts for failures of one formula in a statement's domain."""

    def __init__(self, statement: Statement, formula: Expr, budget: Budget) -> None:
        self.formula, self.budget = formula, budget
        self.population = Population(statement)
        bounds = (bound for variable in statement.variables for bound in variable.bounds)
        self.conditions = all_of(*statement.conditions)
        self.domain = all_of(*bounds, self.conditions)
        self.cost = 2 * cost(formula) + cost(self.domain) + 60 * len(statement.variables)
        self.points = 0

    def affordable(self, most: int, units: int) -> int:
        return min(most, units * _ADDITIONS_PER_UNIT // self.cost)

    def scores(self, cloud: Cloud) -> tuple[Array, Array]:
        """The margin, relative and absolute, each within ±1 and raised by its noise. Points outside score above 2."""
        size = len(next(iter(cloud.values())))
        self.budget.spend(size * self.cost / _ADDITIONS_PER_UNIT + 6 * (self.formula.size + self.domain.size))
        self.points += size
        arrays = Arrays(cloud)
        margin, scale = arrays.margin(self.formula)
        noise = np.abs(margin - Arrays(cloud, shaken=True).margin(self.formula)[0])
        margin = margin + 8 * noise + 1e-14 * scale + np.where(scale > 0, 1e-290, 0) + np.zeros(size)
        violation, extent = arrays.margin(self.conditions)
        outside = _OUTSIDE + np.nan_to_num(np.abs(violation) / (extent + 1), nan=1)
        inside = arrays.holds(self.domain)
        relative, absolute = (np.where(inside, margin / (by + 1e-300), outside) for by in (scale, 1 + np.abs(margin)))
        return relative, absolute

    def suspects(self, size: int, rounds: int) -> Iterator[ExactPoint]:
        """Points that seem to fail or to be undefined; and after climbing, those where the margin seems to vanish."""
        cloud = self.population.draw(size, spread=6)
        relative, absolute = self.scores(cloud)
        plainness = sum(np.abs(np.log(np.abs(values) + 0.3)) for values in cloud.values())
        for suspicious in (relative < 0, np.isnan(relative)):
            ranked = np.flatnonzero(suspicious)[np.argsort(np.asarray(plainness)[suspicious], kind="stable")]
            yield from self._exact(cloud, [*ranked[:3], *ranked[3 :: max(1, len(ranked) // 3)]])
        if not rounds or self.formula.op == "==":
            return
        for kind, scores in enumerate((relative, absolute)):
            yield from self._climb(cloud, scores, kind, size // 8, rounds)

    def _climb(self, cloud: Cloud, scores: Array, kind: int, size: int, rounds: int) -> Iterator[ExactPoint]:
        """Early rounds keep a spread of parents, so that a touching point does not draw them all from a real dip."""
        for done in range(rounds):
            best = self._distinct(cloud, scores, coarseness=0.2 if 3 * done < 2 * rounds else 1e-9)
            parents = {symbol: values[best] for symbol, values in cloud.items()}
            children = self.population.scatter(parents, max(size, 16))
            cloud = {symbol: np.concatenate([parents[symbol], children[symbol]]) for symbol in cloud}
            scores = np.concatenate([scores[best], self.scores(children)[kind]])
            if np.nanmin(scores, initial=1) < -1e-6 and done >= rounds // 3:
                break
        best = self._distinct(cloud, scores, coarseness=0.2)
        yield from self._exact(cloud, best[:2])
        for index in best[:4]:
            if scores[index] < 1e-7:
                for tolerance in (1e-7, 1e-3):
                    yield from self.population.named(cloud, index, self.budget, tolerance)

    def _distinct(self, cloud: Cloud, scores: Array, coarseness: float) -> Array:
        """The best points, one to a cell of a grid that widens away from 0."""
        order = np.argsort(scores, kind="stable")[:1000]
        parts = [part(values[order]) for values in cloud.values() for part in (np.real, np.imag)]
        cells = sum(
            np.floor(np.arcsinh(part) / coarseness) * np.pi**position for position, part in enumerate(parts[:24])
        )
        return order[np.sort(np.unique(cells, return_index=True)[1])[:_PARENTS]]

    def _exact(self, cloud: Cloud, indices: Array | list[int]) -> Iterator[ExactPoint]:
        for index in indices:
            if point := self.population.exact(cloud, index, self.budget):
                yield point


def suspects(statement: Statement, budget: Budget, thorough: bool) -> Iterator[ExactPoint]:
    parts = conjuncts(statement.formula)
    for formula in parts if thorough and len(parts) <= 6 else [statement.formula]:
        screen = Screen(statement, formula, budget)
        size = screen.affordable(8000, 8000) if thorough else screen.affordable(1000, 800)
        if size >= 16:
            yield from _quietly(screen.suspects(size, rounds=24 * thorough))


def samples(statement: Statement, budget: Budget, size: int) -> Iterator[ExactPoint]:
    """Plain random points that seem to be in the domain, the early ones of moderate size."""
    screen = Screen(statement, all_of(), budget)

    def drawn() -> Iterator[ExactPoint]:
        for spread, share in (0.5, size // 2), (3, size // 4), (10, size // 4):
            cloud = screen.population.draw(share * (20 if statement.conditions else 2), spread)
            inside = np.flatnonzero(screen.scores(cloud)[0] < _OUTSIDE)
            for index in inside[:share]:
                if point := screen.population.exact(cloud, index, budget, digits=2 + index % 3):
                    yield point

    return _quietly(drawn())


def sweep(statement: Statement, budget: Budget) -> Iterator[ExactPoint]:
    """Runs through the smallest values of the integer variables, as a failure at one of them may give no warning."""
    screen = Screen(statement, statement.formula, budget)
    integers = [v for v in statement.variables if v.symbol.kind is Kind.INTEGER and v.symbol in statement.formula.free]
    total = min(_MOST_SWEPT, _SWEEP_WORK * _ADDITIONS_PER_UNIT // cost(statement.formula))

    def failing() -> Iterator[ExactPoint]:
        width, drawn = int(total ** (1 / len(integers))), screen.population.draw(_BATCH, spread=1)
        for start in range(0, width ** len(integers), _BATCH):
            budget.spend(_BATCH * cost(statement.formula) / _ADDITIONS_PER_UNIT)
            steps = {v: np.arange(start, start + _BATCH) // width**k % width for k, v in enumerate(integers)}
            cloud = screen.population.stepped(drawn, steps)
            arrays = Arrays(cloud)
            margin, size = arrays.margin(statement.formula)
            is_wrong = (margin < -1e-9 * size) | ((margin == 0) & ~arrays.holds(statement.formula))
            for index in np.flatnonzero(arrays.holds(screen.domain) & is_wrong)[:2]:
                yield from filter(None, [screen.population.exact(cloud, index, budget)])

    return _quietly(islice(failing(), _MOST_SUSPECTS)) if 0 < len(integers) <= 4 and total >= _BATCH else iter(())


def members(statement: Statement, budget: Budget) -> Iterator[ExactPoint]:
    """Points that seem to be in the domain, climbing towards it if it is hard to hit."""
    yield from samples(statement, budget, 12)
    if not statement.variables:
        return
    screen = Screen(statement, all_of(), budget)
    yield from _quietly(screen.suspects(max(16, screen.affordable(2000, 2000)), rounds=24))


def crossings(statement: Statement, expr: Expr, budget: Budget) -> Iterator[tuple[ExactPoint, ExactPoint]]:
    """Pairs of neighbouring points between which the expression seems to change sign along one real variable."""
    screen = Screen(statement, all_of(), budget)
    real = [symbol for symbol in statement.symbols if symbol.kind is Kind.REAL and symbol in expr.free]

    def bisected() -> Iterator[tuple[ExactPoint, ExactPoint]]:
        first, second = (screen.population.draw(200, spread=2) for _ in range(2))
        second = {**first, real[-1]: second[real[-1]]}
        signs = [np.sign(np.real(Arrays(cloud).value(expr))) for cloud in (first, second)]
        inside = (screen.scores(first)[0] < _OUTSIDE) & (screen.scores(second)[0] < _OUTSIDE)
        for index in np.flatnonzero(inside & (signs[0] * signs[1] < 0))[:2]:
            cloud = {symbol: np.full(1025, values[index]) for symbol, values in first.items()}
            ends = first[real[-1]][index], second[real[-1]][index]
            for _ in range(4):
                cloud[real[-1]] = np.linspace(*ends, 1025)
                crossed = max(1, int(np.argmax(np.sign(np.real(Arrays(cloud).value(expr))) != signs[0][index])))
                ends = cloud[real[-1]][crossed - 1], cloud[real[-1]][crossed]
            for point in screen.population.named(cloud, crossed, budget, 1e-10):
                yield point, point
            before, after = (
                screen.population.exact(cloud, i, budget) for i in (max(0, crossed - 9), min(1024, crossed + 9))
            )
            if before and after:
                yield before, after

    return _quietly(bisected()) if real and not screen.population.solved and cost(expr) < 2000 else iter(())


def _quietly(steps: Iterator[Item]) -> Iterator[Item]:
    """Overflow and division by zero are expected here. The caller's own NumPy settings hold between steps."""
    while True:
        with np.errstate(all="ignore"):
            item = next(steps, None)
        if item is None:
            return
        yield item
