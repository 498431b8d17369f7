"""Bounds a polynomial on a box by its Bernstein coefficients, whose hull holds its values."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate
from math import comb, prod
from operator import mul
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq

from ...budget import Budget
from .tape import Unsupported, nearest

Terms: TypeAlias = dict[tuple[int, ...], fmpq]
Sides: TypeAlias = Sequence[tuple[fmpq, fmpq]]

_EPSILON = 2.0**-52
_MOST_COEFFICIENTS = 300_000
_HIGHEST_DEGREE = 50
"""Up to here, the weights of a halving are floats without rounding."""
_LARGEST, _UNDERFLOW = 1e100, 1e-100
"""Limits coefficients and monomials, so an underflow, which errs by under 1e-323, grows by at most 1e200."""
_WORTH_A_PASS = 2500


@cache
def _node_choices(degree: int, exact: bool) -> tuple[Any, Any]:
    """At [k, i, j], the share of the ways to pick k nodes, of which i are high ends, that pick j high ends."""
    binomials = np.array([[comb(i, j) for j in range(degree + 1)] for i in range(degree + 1)])
    k, i, j = np.ogrid[: degree + 1, : degree + 1, : degree + 1]
    others = np.maximum(k - j, 0)
    ways, in_all = binomials[i, j] * binomials[degree - i, others] * (j <= k), binomials[degree, k]
    return ways.astype(object) * fmpq(1) / in_all.astype(object) if exact else ways / in_all, others[:, 0]


@lru_cache(maxsize=256, typed=True)
def basis_change(degree: int, low: Any, high: Any) -> Any:
    """Row k holds the Bernstein coefficients of x**k: each is the mean of the products of k of its nodes.

    For floats, an entry errs by at most ``2*(degree + 1) * 2**-52`` times the k-th power of the larger end,
    even if the ends were rounded.
    """
    shares, others = _node_choices(degree, isinstance(low, fmpq))
    lows, highs = np.array([[*accumulate([end] * degree, mul, initial=end**0)] for end in (low, high)])
    return (shares @ (lows[others] * highs)[:, :, None])[:, :, 0]


@cache
def _halving(degree: int, exact: bool) -> Any:
    """De Casteljau's weights: the coefficients on the left half, then those on the right."""
    left = [[fmpq(comb(i, j), 2**i) for j in range(degree + 1)] for i in range(degree + 1)]
    rows = left + [row[::-1] for row in reversed(left)]
    return np.array(rows if exact else [[nearest(entry) for entry in row] for row in rows])


class Patches:
    """Bernstein coefficients on boxes that cover the places where a polynomial may still be below a target.

    In floats, each is within ``error`` of the true one. A dot product of n terms, in any order, errs by at most
    n * 2**-52 times the sum of their sizes; rounding an input counts as one more term.
    """

    def __init__(self, terms: Terms, sides: Sides, exact: bool, budget: Budget) -> None:
        self.degrees = [max(column) for column in zip(*terms, strict=True)]
        self.exact, self.budget, self.count = exact, budget, 1
        shape = [degree + 1 for degree in self.degrees]
        if max(self.degrees) > _HIGHEST_DEGREE:
            raise Unsupported
        self._pay(prod(shape), len(shape))
        values: dict[tuple[int, ...], Any] = terms if exact else {key: nearest(c) for key, c in terms.items()}
        ends: Any = sides if exact else [(nearest(low), nearest(high)) for low, high in sides]
        self.error = 0 if exact else self._first_error(values, ends)
        grid = np.full(shape, fmpq(0)) if exact else np.zeros(shape)
        for exponents, coefficient in values.items():
            grid[exponents] = coefficient
        for degree, side in zip(self.degrees, ends, strict=True):
            grid = grid.reshape(degree + 1, -1).T.dot(basis_change(degree, *side))
        self.grids = grid.reshape(1, *shape)
        self._corners = (slice(None), *(slice(None, None, degree or 1) for degree in self.degrees))
        self.seen = self.grids[self._corners].min()
        """The least value met at a corner, up to the error."""
        self._measure()

    def _first_error(self, terms: dict[tuple[int, ...], float], sides: list[tuple[float, float]]) -> float:
        """An entry of a basis change is at most the power of the larger end. The factor 2 covers these floats."""
        reaches = [max(-low, high) for low, high in sides]
        largest = _monomial([max(reach, 1.0) for reach in reaches], self.degrees)
        if max(largest, *map(abs, terms.values())) > _LARGEST:
            raise Unsupported
        size = sum([abs(c) * _monomial(reaches, powers) for powers, c in terms.items()])
        return 2 * (3 * sum(self.degrees) + 5 * len(sides)) * _EPSILON * size + _UNDERFLOW

    def _pay(self, entries: int, passes: int) -> None:
        cost = 100 if self.exact else 1
        if entries * cost > _MOST_COEFFICIENTS * (3 if self.exact else 1):
            raise Unsupported
        self.budget.spend(passes * (4 + entries * cost / 500))

    def _measure(self) -> None:
        self.lows = self.grids.reshape(len(self.grids), -1).min(axis=1)
        self.low = self.lows.min()

    def bound(self, coefficient: Any) -> fmpq:
        """A rational that the true coefficient is not below."""
        if self.exact:
            return coefficient
        return fmpq(*float(coefficient).as_integer_ratio()) - fmpq(*float(self.error).as_integer_ratio())

    def refine(self, target: fmpq) -> fmpq | None:
        """Halves the boxes that may go below the target. Gives a lower bound on the others, if there are any."""
        level = min(target if self.exact else nearest(target) + 4 * self.error, self.seen)
        kept = self.lows < level if self.low < level else self.lows == self.low
        grids = self.grids[kept]
        dropped = None if len(grids) == len(kept) else self.bound(self.lows[~kept].min())
        lowest = self.grids[self.lows.argmin()]
        bends = [self._convexity(lowest, axis) for axis in range(len(self.degrees))]
        largest = 0 if self.exact else float(np.abs(grids).max())
        while True:  # Again while there are too few coefficients to be worth a pass.
            self._pay(2 * grids.size, len(self.degrees))
            axis = bends.index(max(bends))
            degree, bends[axis] = self.degrees[axis], bends[axis] / 4
            if not self.exact:
                self.error += 2 * (degree + 2) * _EPSILON * (largest + self.error)
            self.count += len(grids)
            grids = _halved(grids, axis + 1, _halving(degree, self.exact))
            if self.exact or grids.size >= _WORTH_A_PASS:
                break
        self.grids = grids
        self.seen = min(self.seen, grids[self._corners].min())
        self._measure()
        return dropped

    def _convexity(self, grid: Any, axis: int) -> Any:
        """Only along an axis where the coefficients bend upwards can the least of them be off the corners."""
        if self.degrees[axis] < 2:
            return -1
        rows = grid.swapaxes(axis, 0)
        slopes = rows[1:] - rows[:-1]
        return (slopes[1:] - slopes[:-1]).max() * self.degrees[axis]


def _monomial(bases: Sequence[float], exponents: Sequence[int]) -> float:
    """By products, as no standard says how accurate ``pow`` is."""
    return prod([base for base, exponent in zip(bases, exponents, strict=True) for _ in range(exponent)], start=1.0)


def _halved(grids: Any, axis: int, weights: Any) -> Any:
    length, after = grids.shape[axis], prod(grids.shape[axis + 1 :])
    columns = grids.reshape(-1, length, after).swapaxes(0, 1).reshape(length, -1)
    return weights.dot(columns).reshape(2, length, -1, after).swapaxes(1, 2).reshape(-1, *grids.shape[1:])
