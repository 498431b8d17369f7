"""A rational function of several variables, by Bernstein coefficients: the least bounds a polynomial on a box."""

from functools import cache
from itertools import compress
from math import comb, inf, lcm, prod
from typing import Any

import numpy as np
from flint import arb_poly, fmpq, fmpq_mat, fmpq_mpoly_ctx, fmpq_poly

from ...budget import Budget
from ...numerics.polynomials import bernstein_basis, quotients
from ..theorem import require
from . import Cover, Sides

_MOST_COEFFICIENTS, _HIGHEST_DEGREE, _HIGHEST_IN_64_BITS, _HIGHEST_SOLVED = 300_000, 60, 14, 12
Terms = dict[tuple[int, ...], fmpq]


class BernsteinCover(Cover):
    """It ignores the constraints. The polynomial is a sum of parts in separate variables, each bounded apart.

    After ``expand``, a cut is a part, a level, and axes. Its boxes that go below the level are halved along those.
    """

    least_of_branches = False

    def __init__(self, *claim: Any) -> None:
        super().__init__(*claim)
        self.parts: list[Patches] | None = None

    def _expand(self) -> None:
        ring = fmpq_mpoly_ctx.get(("x", len(self.variables)), "lex")
        top, bottom = quotients(self.program, list(ring.gens()), self.signs[0].place + 1)[self.signs[0].place]
        polynomial, box, self.doubts = top * bottom, self.box, self.irregular  # It has the sign of the quotient.
        self.budget.spend(5 + len(polynomial))
        terms = {tuple(map(int, powers)): c for powers, c in zip(polynomial.monoms(), polynomial.coeffs(), strict=True)}
        self.constant, parts = terms.pop((0,) * len(box), fmpq(0)), []
        for axes, own in _separated(terms, len(box)):
            sides, least = [box[axis] for axis in axes], None
            if len(axes) == 1 and max(own)[0] <= _HIGHEST_SOLVED:
                line = fmpq_poly([own.get((k,), 0) for k in range(max(own)[0] + 1)])
                least = _least_value(line, *sides[0], self.budget)
            elif len(own) > len(axes) and max(map(sum, own)) == 2:
                least = _bottom_of_a_bowl(own, sides, self.budget)
            if least is None:
                parts.append(Patches(own, sides, self.budget))
            else:
                self.constant += least
        self.parts = parts

    @property
    def lower_bound(self) -> fmpq:
        return sum((part.low * part.unit for part in self.parts or ()), self.constant)

    def _is_closed(self) -> bool:
        return self.parts is not None and bool(self.signs[0].follows_from(self.lower_bound))

    def _cut(self, how: str) -> None:
        if self.parts is None:
            require(how == "expand", "the polynomial must be expanded first")
            self._expand()
        else:
            part, level, *axes = map(int, how.split())
            self.parts[part].halve(level, axes)


def _separated(terms: Terms, dimension: int) -> list[tuple[list[int], Terms]]:
    """The least groups of axes that no term joins, each with its terms in those axes."""
    groups: list[set[int]] = []
    for powers in terms:
        axes = set(compress(range(dimension), powers))
        if not (groups and axes <= groups[-1]):
            groups = [*filter(axes.isdisjoint, groups), axes.union(*(group for group in groups if group & axes))]
            if len(groups[-1]) == dimension:
                return [([*range(dimension)], terms)]
    return [
        (
            group,
            {
                tuple(map(powers.__getitem__, group)): c
                for powers, c in terms.items()
                if any(map(powers.__getitem__, group))
            },
        )
        for group in sorted(map(sorted, groups))
    ]


def _bottom_of_a_bowl(terms: Terms, box: Sides, budget: Budget) -> fmpq | None:
    """The least value of a quadratic with no constant term, if it is strictly convex and takes that in the box."""
    n = len(box)
    budget.spend(len(terms) + n**3 / 20)
    hessian, slope = fmpq_mat(n, n), fmpq_mat(n, 1)
    for powers, c in terms.items():
        axes = [*compress(range(n), powers)]
        if sum(powers) == 1:
            slope[axes[0], 0] = c
        else:
            hessian[axes[0], axes[-1]] = hessian[axes[-1], axes[0]] = c * max(powers)
    # The eigenvalues are real, so they are all positive just if these coefficients are.
    if not all(c > 0 for c in (-hessian).charpoly().coeffs()):
        return None
    point = -hessian.solve(slope)
    is_inside = all(low <= x <= high for x, (low, high) in zip(point.entries(), box, strict=True))
    return (slope.transpose() * point)[0, 0] / 2 if is_inside else None


def _least_value(polynomial: fmpq_poly, low: fmpq, high: fmpq, budget: Budget) -> fmpq:
    """A sharp lower bound in one variable, from the ends and the critical points."""
    budget.spend(polynomial.degree() ** 3)
    values = [polynomial(low), polynomial(high)]
    slope = polynomial.derivative()
    for factor, _ in slope.factor()[1] if slope.degree() > 1 else [(slope, 1)]:
        if factor.degree() == 1:
            values += [polynomial(root)] if low < (root := -factor[0] / factor[1]) < high else []
        for ball, _ in factor.complex_roots() if factor.degree() > 1 else ():
            if ball.imag.contains(0) and not (ball.real < low or ball.real > high):
                values.append(arb_poly(polynomial)(ball.real).lower().fmpq())
    return min(values)


class Patches:
    """The coefficients on some boxes, in whole ``unit``s. They are rounded down, which halving keeps so."""

    def __init__(self, terms: Terms, box: Sides, budget: Budget) -> None:
        self.degrees, self.budget = [max(column) for column in zip(*terms, strict=True)], budget
        shape, highest = [n + 1 for n in self.degrees], max(self.degrees)
        require(highest <= _HIGHEST_DEGREE and prod(shape) <= _MOST_COEFFICIENTS, "the polynomial is too large")
        budget.spend(sum(shape) * (2 + prod(shape) / 60))
        # Each variable is scaled to have whole ends, and then the polynomial to have whole coefficients.
        scales = [lcm(int(low.q), int(high.q)) for low, high in box]
        ends = [(int((low * d).p), int((high * d).p)) for (low, high), d in zip(box, scales, strict=True)]
        below = [int(c.q) * prod(map(pow, scales, powers)) for powers, c in terms.items()]
        divisor, reaches = lcm(*below), [max(abs(a), abs(b), 1) for a, b in ends]
        whole = {powers: int(c.p) * (divisor // q) for (powers, c), q in zip(terms.items(), below, strict=True)}
        bases = [bernstein_basis(n, *side) for n, side in zip(self.degrees, ends, strict=True)]
        ways = prod(scale for _, scale in bases)
        # No sum on the way to the coefficients is larger than this. Python's own integers cannot overflow.
        largest = ways * sum((abs(c) + 1) * prod(map(pow, reaches, powers)) for powers, c in whole.items())
        is_small = highest <= _HIGHEST_IN_64_BITS
        grid = np.zeros(shape, np.int64 if is_small and largest < 2**62 else object)
        for powers, c in whole.items():
            grid[powers] = c
        for rows, _ in bases:
            grid = grid.reshape(len(rows), -1).T.dot(np.array(rows, grid.dtype))
        # Halving multiplies by up to 2**highest before it divides.
        shift = (62 - highest if is_small else 256) - int(abs(grid).max()).bit_length()
        grid = grid << shift if shift > 0 else grid >> -shift
        self.unit, self.closed_at = fmpq(1, divisor * ways) / fmpq(2) ** shift, inf
        self._keep((grid.astype(np.int64) if is_small else grid).reshape(1, *shape))

    def _keep(self, grids: Any) -> None:
        self.grids, self.lows = grids, grids.reshape(len(grids), -1).min(axis=1)
        self.grids.flags.writeable = self.lows.flags.writeable = False
        self.low = int(min(self.closed_at, int(self.lows[self.lows.argmin()])))

    def halve(self, level: int, axes: list[int]) -> None:
        is_kept = self.lows < level
        grids = self.grids[is_kept]
        require(0 < grids.size << len(axes) <= 10 * _MOST_COEFFICIENTS, "there are no such boxes, or too many")
        self.budget.spend(len(axes) * 3 + (grids.size << len(axes)) * (0.1 if grids.dtype == object else 0.003))
        for axis in axes:
            require(0 <= axis < len(self.degrees), "there is no such axis")
            n, after = self.degrees[axis], prod(grids.shape[axis + 2 :])
            halves = _de_casteljau(n).astype(grids.dtype) @ grids.reshape(-1, n + 1, after)
            grids = (halves >> n).reshape(-1, *grids.shape[1:])
        self.closed_at = min([self.closed_at, *self.lows[~is_kept].tolist()])
        self._keep(grids)


@cache
def _de_casteljau(n: int) -> Any:
    """The weights, times 2**n, that give the coefficients on the left half and on the right."""
    left = np.array([[comb(i, j) << (n - i) for j in range(n + 1)] for i in range(n + 1)], np.int64)
    return np.array([[left], [left[::-1, ::-1]]])
