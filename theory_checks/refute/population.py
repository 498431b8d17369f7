"""Clouds of floating-point points in a domain: drawing them, moving them, and making one exact."""

from collections.abc import Iterator
from itertools import islice, product
from typing import Any

import numpy as np

from ..budget import Budget
from ..terms.statement import Statement
from ..terms.tree import Expr, Kind, Number, Symbol
from ..terms.variables import Variable
from .arrays import Array, Arrays
from .judge import ExactPoint
from .landmarks import resolved, solved_variables
from .naming import complex_number, constants_near, rational

Cloud = dict[Symbol, Array]
_ROUND_VALUES = np.array([0, 0, 1, 1, -1, 2, -2, 0.5, -0.5, 3])


class Population:
    def __init__(self, statement: Statement, seed: int = 0) -> None:
        self.statement, self.rng = statement, np.random.default_rng(seed)
        self.solved = solved_variables(statement)

    def draw(self, size: int, spread: float) -> Cloud:
        """Points all over the domain, crowding at its ends. Magnitudes range over about ``10**±spread``."""
        cloud: Cloud = {}
        spreads = spread * self.rng.choice([0.15, 0.4, 1], size)
        for variable in self.statement.variables:
            values = self._line(variable, cloud, spreads)
            if variable.symbol.kind is Kind.COMPLEX:
                kept = self.rng.random((2, size)) > 0.12
                values = values * kept[0] + 1j * self._line(variable, cloud, spreads) * kept[1]
            cloud[variable.symbol] = self._confined(variable, values, cloud)
        return self._on_the_equations(cloud)

    def _line(self, variable: Variable, cloud: Cloud, spreads: Array) -> Array:
        rng, size = self.rng, len(spreads)
        low, high = self._ends(variable, cloud)
        magnitude = 10 ** (
            rng.normal(0.7 * (variable.symbol.kind is Kind.INTEGER), 0.5, size) + spreads * rng.normal(size=size) / 2
        )
        signed = magnitude * rng.choice([-1, 1], size)
        bounded = np.isfinite(low) & np.isfinite(high)
        usual = np.select(
            [bounded, np.isfinite(low), np.isfinite(high)],
            [low + (high - low) * rng.random(size), low + magnitude, high - magnitude],
            signed,
        )
        inset = np.where(bounded, high - low, 1) * np.minimum(magnitude, 1 / magnitude) ** 2
        earlier = np.real(list(cloud.values())[rng.integers(len(cloud))]) if cloud else signed
        others = [low + inset, high - inset, signed, rng.choice(_ROUND_VALUES, size), earlier + signed, earlier]
        values = np.choose(rng.integers(11, size=size), [*others, *[usual] * 5])
        return np.where((low <= values) & (values <= high) & np.isfinite(values), values, usual)

    def scatter(self, parents: Cloud, size: int) -> Cloud:
        """Points near the parents, at every scale: coordinate by coordinate, all together, or towards each other."""
        rng = self.rng
        first, second = rng.integers(len(next(iter(parents.values()))), size=(2, size))
        step, move = 10 ** -(rng.random(size) ** 2 * 9) * 1.5, rng.integers(5, size=size)
        together, reach = step * rng.normal(size=size), rng.normal(size=size) * 3 ** rng.normal(size=size)
        cloud: Cloud = {}
        for variable in self.statement.variables:
            here, there = parents[variable.symbol][first], parents[variable.symbol][second]
            noise = step * rng.normal(size=size) * (rng.random(size) < 0.7)
            if np.iscomplexobj(here):
                noise = noise + 1j * step * rng.normal(size=size) * (rng.random(size) < 0.5)
            low, high = self._ends(variable, cloud)
            width = np.where(np.isfinite(high - low), high - low, 1) + 2 * (variable.symbol.kind is Kind.INTEGER)
            moves = [
                noise * width,
                noise * here,
                together * here,
                (there - here) * (reach + noise / 100),
                together * here + noise,
            ]
            cloud[variable.symbol] = self._confined(variable, here + np.choose(move, moves), cloud)
        return self._on_the_equations(cloud)

    def stepped(self, others: Cloud, steps: dict[Variable, Array]) -> Cloud:
        """With some integers so many steps into their ranges: from an end, or to either side of 0 if there is none."""
        cloud: Cloud = {}
        for variable in self.statement.variables:
            values = others[variable.symbol]
            if (step := steps.get(variable)) is not None:
                low, high = self._ends(variable, cloud)
                outwards = (step + 1) // 2 * np.where(step % 2, 1, -1)
                values = np.where(np.isfinite(low), low + step, np.where(np.isfinite(high), high - step, outwards))
            cloud[variable.symbol] = self._confined(variable, values, cloud)
        return self._on_the_equations(cloud)

    def _ends(self, variable: Variable, cloud: Cloud) -> tuple[Any, Any]:
        arrays = Arrays(cloud)
        return np.real(arrays.value(variable.low)), np.real(arrays.value(variable.high))

    def _confined(self, variable: Variable, values: Array, cloud: Cloud) -> Array:
        if variable.symbol.kind is Kind.COMPLEX:
            return values
        low, high = self._ends(variable, cloud)
        if variable.symbol.kind is Kind.INTEGER:
            return np.clip(np.round(values), np.ceil(low), np.floor(high))
        return np.clip(values, low, high)

    def _on_the_equations(self, cloud: Cloud) -> Cloud:
        for symbol, values in self.solved.items():
            options = [Arrays(cloud).value(value) + 0 * cloud[symbol] for value in values]
            chosen = np.choose(self.rng.integers(len(options), size=len(cloud[symbol])), options)
            cloud[symbol] = (
                chosen if symbol.kind is Kind.COMPLEX else np.where(np.imag(chosen), np.nan, np.real(chosen))
            )
        return cloud

    def exact(self, cloud: Cloud, index: int, budget: Budget, digits: int = 17) -> ExactPoint | None:
        numbers = {symbol: complex(values[index]) for symbol, values in cloud.items()}
        if not np.isfinite(list(numbers.values())).all():
            return None
        chosen = {
            symbol: Number(int(z.real))
            if symbol.kind is Kind.INTEGER
            else complex_number(rational(z.real, digits), rational(z.imag, digits))
            for symbol, z in numbers.items()
        }
        return self._completed(chosen, cloud, index, budget)

    def named(self, cloud: Cloud, index: int, budget: Budget, tolerance: float) -> Iterator[ExactPoint]:
        """Points with simple closed forms that this one may approximate."""

        def names(number: float) -> list[Expr]:
            return [*constants_near(number, tolerance)][:2] or [rational(number, 3)]

        numbers = [complex(values[index]) for values in cloud.values()]
        if np.isfinite(numbers).all():
            options = [[complex_number(*pair) for pair in product(names(z.real), names(z.imag))] for z in numbers]
            for values in islice(product(*options), 4):
                if point := self._completed(dict(zip(cloud, values, strict=True)), cloud, index, budget):
                    yield point

    def _completed(self, chosen: dict[Symbol, Expr], cloud: Cloud, index: int, budget: Budget) -> ExactPoint | None:
        here = Arrays({symbol: values[index] for symbol, values in cloud.items()})
        for symbol, values in self.solved.items():
            misses = [np.nan_to_num(abs(here.value(value) - here.value(symbol)), nan=np.inf) for value in values]
            chosen[symbol] = values[np.argmin(misses)]
        return resolved(chosen, budget)
