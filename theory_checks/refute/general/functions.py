"""Families of functions: three quadratic pieces in one variable, and a quadratic or an affine map in several."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import isfinite
from typing import NamedTuple

import numpy as np

from ...terms.arithmetic import add
from ...terms.build import call
from ...terms.logic import at_most
from ...terms.tree import TRUE, ZERO, Call, Expr, Number
from .batches import Unsupported, stacked, widened
from .genes import Array


def exact(number: Array) -> Number:
    """The plainest rational that the one float is close to."""
    if not isfinite(value := float(np.ravel(number)[0])):
        raise Unsupported
    near = (Fraction(value).limit_denominator(10**digits) for digits in (2, 4, 6, 8, 12))
    return Number(next((each for each in near if abs(each - value) <= 1e-12 * max(1, abs(value))), Fraction(value)))


def literal(entries: Sequence[Expr], sizes: Sequence[int]) -> Expr:
    if sizes[1:]:
        return Call("matrix", (Number(sizes[1]), *entries))
    return Call("vector", tuple(entries)) if sizes else entries[0]


def combination(*terms: tuple[Array | Number, Expr]) -> Expr:
    """Written as a person would: no 0*x, and x/2 for 1/2*x."""
    parts = []
    for factor, term in ((c if isinstance(c, Number) else exact(c), term) for c, term in terms):
        top, bottom = factor.ratio
        parts += [(abs(top) * term / bottom) if top > 0 else -(abs(top) * term / bottom)] if top else []
    return add(*parts)


class Parabola(NamedTuple):
    centre: Array
    height: Array
    rate: Array
    curvature: Array

    def at(self, x: Array) -> Array:
        offset = x - self.centre
        return self.height + offset * (self.rate + self.curvature / 2 * offset)

    def slope(self, x: Array) -> Array:
        return self.rate + self.curvature * (x - self.centre)

    def tree(self, x: Expr) -> Expr:
        return combination((self.curvature / 2, x**2), (self.slope(0), x), (self.at(0), Number(1)))


@dataclass
class Spline:
    """It is continuous, so it may be a quadratic, an absolute value, a hinge, a clipped line or a Huber function."""

    left: Parabola
    middle: Parabola
    right: Parabola
    rank_in: int
    rank_out: int

    def _chosen(self, x: Array, read: Callable[[Parabola], Array], step: float = 0) -> Array:
        x = x + step if step else x
        outer = np.where(x > self.right.centre, read(self.right), read(self.middle))
        return np.where(x < self.left.centre, read(self.left), outer)

    def __call__(self, point: Array) -> Array:
        x = point[(..., *[0] * self.rank_in)] if self.rank_in else point
        return widened(self._chosen(x, lambda piece: piece.at(x)), self.rank_out)

    def slope(self, point: Array) -> Array:
        x = point[(..., *[0] * self.rank_in)] if self.rank_in else point
        before, after = (self._chosen(x, lambda piece: piece.slope(x), step) for step in (-1e-10, 1e-10))
        return widened(np.where(np.abs(after - before) < 1e-8, after, np.nan), self.rank_in)

    def tree(self, coordinates: list[Expr]) -> Expr:
        [x], (low, high) = coordinates, (exact(piece.centre) for piece in (self.left, self.right))
        left, middle, right = (piece.tree(x) for piece in (self.left, self.middle, self.right))
        middle = right if low is high else middle
        parts = [*(left, at_most(x, low)) * (left is not middle), *(middle, at_most(x, high)) * (middle is not right)]
        body = Call("Piecewise", (*parts, right, TRUE)) if parts else right
        if low is high is ZERO and right is combination((exact(self.right.rate), x)) and left is -right is not ZERO:
            body = combination((self.right.rate, call("Abs", x)))
        return literal([body], [1] * self.rank_out)


@dataclass
class Quadratic:
    """``height + rates*x + x'*curvatures*x/2``, with the coordinates of all its arguments in ``x``."""

    height: Array
    rates: list[Array]
    curvatures: dict[tuple[int, int], Array]
    ranks: list[int]
    sizes: tuple[int, ...]

    def _coordinates(self, points: Sequence[Array]) -> list[Array]:
        pairs = zip(points, self.ranks, strict=True)
        return [x[(..., *place)] for x, rank in pairs for place in np.ndindex(np.shape(x)[np.ndim(x) - rank :])]

    def __call__(self, *points: Array) -> Array:
        x = self._coordinates([*map(np.asarray, points)])
        linear = sum(rate * widened(each, len(self.sizes)) for rate, each in zip(self.rates, x, strict=True))
        return self.height + linear + sum(c / (1 + (i == j)) * x[i] * x[j] for (i, j), c in self.curvatures.items())

    def slope(self, point: Array) -> Array:
        if self.ranks[1:]:
            raise Unsupported
        x, slopes = self._coordinates([np.asarray(point)]), list(self.rates)
        for (i, j), c in self.curvatures.items():
            for k, other in {(i, j), (j, i)}:
                slopes[k] = slopes[k] + c * x[other]
        found = stacked(slopes)
        return found.reshape(found.shape[:-1] + np.shape(point)[np.ndim(point) - self.ranks[0] :])

    def tree(self, x: list[Expr]) -> Expr:
        squares = [(c / (1 + (i == j)), x[i] ** 2 if i == j else x[i] * x[j]) for (i, j), c in self.curvatures.items()]
        entries = [
            combination(
                *squares,
                *((np.ravel(a)[k], b) for a, b in zip([*self.rates, self.height], [*x, Number(1)], strict=True)),
            )
            for k in range(np.size(self.height))
        ]
        return literal(entries, self.sizes)
