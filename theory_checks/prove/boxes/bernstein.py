"""Bounds a polynomial on a box by its Bernstein coefficients, whose hull holds its values."""

from collections.abc import Sequence
from functools import cache, lru_cache
from math import comb, prod
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq, fmpq_poly

from ...budget import Budget
from .tape import Unsupported

Terms: TypeAlias = dict[tuple[int, ...], fmpq]
Sides: TypeAlias = Sequence[tuple[fmpq, fmpq]]

_EPSILON = 2.0**-52
_MOST_COEFFICIENTS = 300_000
_HIGHEST_DEGREE = 50
"""Up to here, the weights of a halving are floats without rounding."""
_LARGEST, _UNDERFLOW = fmpq(10) ** 100, 1e-190


def basis_change(degree: int, low: fmpq, high: fmpq) -> list[list[fmpq]]:
    """Row i holds the i-th Bernstein coefficient of each power of x: the mean of the products of k of its nodes."""
    left, right = fmpq_poly([1, low]), fmpq_poly([1, high])
    rows = (left ** (degree - i) * right**i for i in range(degree + 1))
    return [[row[k] / comb(degree, k) for k in range(degree + 1)] for row in rows]


def _nearest(number: fmpq) -> float:
    """Python divides integers with correct rounding."""
    if abs(number) > _LARGEST:
        raise Unsupported
    return int(number.p) / int(number.q)


@lru_cache(maxsize=256)
def _basis_array(degree: int, low: fmpq, high: fmpq, exact: bool) -> Any:
    rows = basis_change(degree, low, high)
    return np.array(rows if exact else [[_nearest(entry) for entry in row] for row in rows]).T


@cache
def _halving(degree: int, exact: bool) -> Any:
    """De Casteljau's weights: the coefficients on the left half, then those on the right."""
    left = [[fmpq(comb(i, j), 2**i) for j in range(degree + 1)] for i in range(degree + 1)]
    rows = left + [row[::-1] for row in reversed(left)]
    return np.array(rows if exact else [[_nearest(entry) for entry in row] for row in rows])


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
        grid = np.full(shape, fmpq(0)) if exact else np.zeros(shape)
        for exponents, coefficient in terms.items():
            grid[exponents] = coefficient if exact else _nearest(coefficient)
        self.error = 0 if exact else self._first_error(terms, sides)
        for degree, (low, high) in zip(self.degrees, sides, strict=True):
            grid = grid.reshape(degree + 1, -1).T @ _basis_array(degree, low, high, exact)
        self.grids = grid.reshape(1, *shape)
        self._corners = (slice(None), *(slice(None, None, degree or 1) for degree in self.degrees))
        self.seen = self.grids[self._corners].min()
        """The least value met at a corner, up to the error."""
        self._measure()

    def _first_error(self, terms: Terms, sides: Sides) -> float:
        """An entry of a basis change is at most the power of the larger end. The factor 2 covers these floats."""
        reaches = [max(abs(low), abs(high)) for low, high in sides]
        _nearest(prod(max(reach, fmpq(1)) ** degree for reach, degree in zip(reaches, self.degrees, strict=True)))
        size = sum(abs(c) * prod(reaches[i] ** e for i, e in enumerate(powers) if e) for powers, c in terms.items())
        return 2 * sum(degree + 3 for degree in self.degrees) * _EPSILON * _nearest(size) + _UNDERFLOW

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
        level = min(target if self.exact else _nearest(target) + 4 * self.error, self.seen)
        kept = (self.lows < level) | (self.lows == self.low)
        dropped = None if kept.all() else self.bound(self.lows[~kept].min())
        grids = self.grids[kept]
        self._pay(2 * grids.size, len(self.degrees))
        axis = max(range(len(self.degrees)), key=lambda axis: self._convexity(grids, axis))
        degree = self.degrees[axis]
        if not self.exact:
            self.error += 2 * (degree + 2) * _EPSILON * (float(np.abs(grids).max()) + self.error)
        halves = _halving(degree, self.exact) @ grids.reshape(-1, degree + 1, prod(grids.shape[axis + 2 :]))
        halves = halves.reshape(len(grids), -1, 2, degree + 1, halves.shape[-1]).swapaxes(1, 2)
        self.grids = halves.reshape(-1, *grids.shape[1:])
        self.count += len(grids)
        self.seen = min(self.seen, self.grids[self._corners].min())
        self._measure()
        return dropped

    def _convexity(self, grids: Any, axis: int) -> Any:
        """Only along an axis where the coefficients bend upwards can the least of them be off the corners."""
        if self.degrees[axis] < 2:
            return -1
        rows = grids.swapaxes(axis + 1, 0)
        return (rows[2:] + rows[:-2] - 2 * rows[1:-1]).max() * self.degrees[axis]
