"""The numbers that pick one member of a family of instances. Each is drawn from a pool of plain rationals."""

from collections.abc import Hashable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

Array = Any


class Pool(NamedTuple):
    """The plainest value comes first. A ``rare`` gene mostly keeps it."""

    values: tuple[float, ...]
    low: float = -np.inf
    high: float = np.inf
    is_rare: bool = False
    is_whole: bool = False


def _pool(text: str, low: float = -np.inf, high: float = np.inf, **flags: bool) -> Pool:
    return Pool(tuple(float(Fraction(value)) for value in text.split()), low, high, **flags)


_TINY = 1e-9
SIGNED = _pool("0 1 -1 2 -2 1/2 -1/2 3 -3 4 -4 3/2 -3/2 1/4 -1/4 10 -10 1/10 -1/10 100 -100")
SIZE = _pool("0 1 2 1/2 4 3 1/4 3/2 10 1/10 8 100 1/100", 0)
POSITIVE = Pool(SIZE.values[1:], _TINY)
WEIGHT = _pool("0 1 1 3 2 9 1 4 19 99", 0)
SWITCH, MOSTLY = _pool("0 1", 0, 1, is_whole=True), _pool("1 1 0", 0, 1, is_whole=True)
SIGNED_SHARE = _pool("0 1 -1 1/2 -1/2 1/4 -1/4 1/10 -1/10", -1, 1)
RATIO = _pool("1 1/2 2 1/4 3/4 -1 1/10 10", is_rare=True)
RARE = SIGNED._replace(is_rare=True)
WHOLE, NATURAL = _pool("0 1 -1 2 -2 3 -3 10", is_whole=True), _pool("0 1 2 3 4 10", 0, is_whole=True)
_SHARE = _pool("0 1 1/2 3/4 1/4 9/10 1/10 1/3 2/3 99/100 1/100", 0, 1)
_DEPTHS = np.array([2, 3, 5, 7, 12, 30])
_DENOMINATORS = np.array([1, 2, 3, 4, 5, 6, 8, 9, 10, 12, 16, 20, 100, 1000])


def share(low_open: bool, high_open: bool) -> Pool:
    low, high = _TINY * low_open, 1 - _TINY * high_open
    return Pool(tuple(value for value in _SHARE.values if low <= value <= high), low, high)


class Genes:
    """A population is a matrix with a row for each gene, and a column for each instance.

    A gene's name is (symbol, role, place). Those that differ only in their place may be tied to one value.
    """

    def __init__(self) -> None:
        self.rows: dict[tuple[Hashable, ...], int] = {}
        self.pools: list[Pool] = []

    def read(self, population: Array, name: tuple[Hashable, ...], pool: Pool) -> Array:
        """A gene is made when it is first read, and has its plainest value in any older population."""
        if (row := self.rows.setdefault(name, len(self.pools))) == len(self.pools):
            self.pools.append(pool)
        return population[row] if row < len(population) else np.full(population.shape[1], pool.values[0])

    def plainest(self) -> Array:
        return np.array([pool.values[0] for pool in self.pools]).reshape(-1, 1)

    def drawn(self, random: Generator, count: int) -> Array:
        """Each instance reaches to its own depth in the pools, so that many are very plain and some are extreme."""
        common, is_common = random.choice(_DEPTHS, count), random.random(count) < 1 / 2
        owners = dict.fromkeys(name[0] for name in self.rows)
        depths = {owner: np.where(is_common, common, random.choice(_DEPTHS, count)) for owner in owners}
        population = np.empty((len(self.pools), count))
        for (name, row), pool in zip(self.rows.items(), self.pools, strict=True):
            places = random.random(count) ** 1.2 * np.minimum(depths[name[0]], len(pool.values))
            kept = random.random(count) < (0.8 if pool.is_rare else 0)
            population[row] = np.take(pool.values, np.where(kept, 0, places.astype(int)))
        return self._tied(random, population, random.choice([0, 0.2, 0.5, 0.9], count))

    def _tied(self, random: Generator, population: Array, chance: Array) -> Array:
        groups: dict[Hashable, list[int]] = {}
        for name, row in self.rows.items():
            groups.setdefault((name[:2], self.pools[row]), []).append(row)
        for rows in (rows for rows in groups.values() if rows[1:]):
            columns = np.flatnonzero(random.random(population.shape[1]) < chance)
            population[np.array(rows)[:, None], columns] = population[random.choice(rows, len(columns)), columns]
        return population

    def mutated(self, random: Generator, parents: Array, count: int) -> Array:
        old, other = (parents[:, (random.random(count) ** 2 * parents.shape[1]).astype(int)] for _ in range(2))
        steps = random.choice([1, -1, 1 / 2, -1 / 2, 1 / 4, -1 / 4, 1 / 10, -1 / 10], old.shape)
        factors = random.choice([2, 1 / 2, -1, 3 / 2, 2 / 3], old.shape)
        new = np.choose(
            random.integers(0, 4, old.shape), [self.drawn(random, count), old + steps, old * factors, other]
        )
        changes = random.random(old.shape) < random.choice([1, 2, 4], count) / max(2, len(old))
        return self._tied(random, self.allowed(np.where(changes, new, old), old), 0.03)

    def simplified(self, random: Generator, one: Array, count: int) -> Array:
        """Variants of one instance, in which some genes are plainer."""
        old = np.repeat(one, count, axis=1)
        scales = random.choice([1, 1, 2, 10], old.shape)
        choices = [np.broadcast_to(self.plainest(), old.shape), np.round(old * scales) / scales, np.sign(old)]
        new = np.choose(random.choice([0, 0, 1, 2, 3], old.shape), [*choices, self.drawn(random, count)])
        changes = random.random(old.shape) < random.choice([1.5 / max(2, len(old)), 0.1, 0.3, 0.6], count)
        return self.allowed(np.where(changes, new, old), old)

    def allowed(self, new: Array, old: Array) -> Array:
        low, high, is_whole = (np.array([[pool[k]] for pool in self.pools]).reshape(-1, 1) for k in (1, 2, 4))
        fits = (low <= new) & (new <= high) & (np.abs(new) < 1e6) & ((is_whole == 0) | (new == np.round(new)))
        return np.where(fits, new, old)

    def complexity(self, population: Array) -> Array:
        values, places = np.unique(population, return_inverse=True)  # A population has few distinct values.
        multiples = values[:, None] * _DENOMINATORS
        bottom = np.where(np.abs(multiples - np.round(multiples)) < 1e-9, _DENOMINATORS, 1e5).min(axis=-1)
        digits = 1 + np.log2(bottom * (1 + np.abs(values) * bottom)) + (values < 0) / 4
        weights = np.array([1 + 2 * (pool.is_rare or pool is SWITCH) for pool in self.pools]).reshape(-1, 1)
        return np.where(population == self.plainest(), 0, digits[places].reshape(population.shape) * weights).sum(
            axis=0
        )
