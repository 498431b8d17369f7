r"""The kernel SVM on the hard distribution: solved in floating point, and its optimum enclosed in Arb.

The program minimises the hinge risk of $f + b$ over $\|f\|_k \le C$ on the sphere of $R^d$. Averaging over the
rotations that fix the axis raises neither norm nor risk, so it is enough to search among functions of the height,
$f(t) = \sum_n u_n \sqrt{b_n} P_n(t)$ with $|u| \le C$, where $b_n$ are the kernel's Legendre coefficients. The noise
is cut into cells of equal mass, and by Jensen's inequality the mean of $f$ over each cell bounds the risk below.

A *site* is the height $\gamma$, the height $-\gamma$, or a cell; every list over sites is in that order.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from flint import arb, arb_mat, arb_poly, ctx, fmpq
from scipy import sparse

from . import conic
from .arguments import Floats, require_integer
from .dot_product_kernels import DotProductKernel, legendre_expansion, legendre_polynomials
from .hard_distribution import NOISE_RADIUS, HardDistribution, noise_nodes
from .rationals import Number, midpoint, rational

_PRECISION = 512
_NEGLIGIBLE = 1e-9
_MOST_TERMS = 1000
_UNCONSTRAINED_REACH = 1e3


@dataclass(frozen=True)
class GapCertificate:
    """Rigorous bounds on the least hinge risk, each as a ball."""

    lower: arb
    """No function within the radius has less risk."""
    upper: arb
    """A function within the radius has at most this risk."""
    lower_if_correct: arb
    """No function within the radius whose mean on the minority class is at most 0 has less risk."""
    margin_error: arb
    """The strict margin error of the axis, so at least that of the best halfspace."""

    @property
    def gap(self) -> arb:
        """A lower bound on the ratio of the optimum to the best margin error."""
        return self.lower / self.margin_error

    @property
    def mislabels_minority(self) -> bool:
        """Whether every minimiser is shown to have a positive mean on the class whose label is -1."""
        return bool(self.upper < self.lower_if_correct)


def certify_gap(
    kernel: DotProductKernel, dimension: int, distribution: HardDistribution, radius: Number, cells: int = 64
) -> GapCertificate:
    """Solve the program, and bound its optimum from the dual and from the solution. More ``cells`` tighten both.

    >>> from theory_checks.maths.dot_product_kernels import GAUSSIAN
    >>> found = certify_gap(GAUSSIAN, 50, HardDistribution(margin="1e-6", noise="150e-6"), radius=10**12)
    >>> found.lower > 0.5992, found.upper < 0.5994, found.gap > 7989, found.mislabels_minority
    (True, True, True, True)
    """
    program = ReducedProgram(kernel, dimension, distribution, radius, cells)
    coefficients, offset, multipliers = program.solve()
    *_, multipliers_if_correct = program.solve(minority_correct=True)
    return GapCertificate(
        program.dual_bound(multipliers),
        program.risk_bound(coefficients, offset),
        program.dual_bound(multipliers_if_correct, minority_correct=True),
        distribution.margin_error(),
    )


class ReducedProgram:
    """The program on heights. `solve` only proposes; `dual_bound` and `risk_bound` check whatever they are given."""

    @ctx.workprec(_PRECISION)
    def __init__(
        self, kernel: DotProductKernel, dimension: int, distribution: HardDistribution, radius: Number, cells: int = 64
    ) -> None:
        require_integer("cells", cells, 1)
        self.distribution, self.radius, self.cells = distribution, rational(radius), distribution.nodes or cells
        if self.radius <= 0:
            raise ValueError(f"radius is {radius}, but must be positive")
        taylor, self._tail = _leading_terms(kernel, self.radius)
        self._terms = terms = len(taylor)
        polynomials = legendre_polynomials(dimension, terms - 1)
        scaled = [
            arb_poly(p) * b.sqrt() for p, b in zip(polynomials, legendre_expansion(dimension, taylor), strict=True)
        ]
        self._basis = arb_mat([_padded(polynomial, terms) for polynomial in scaled]).transpose()
        self._features = self._moments(terms) * self._basis

    @ctx.workprec(_PRECISION)
    def dual_bound(self, multipliers: Sequence[fmpq], *, minority_correct: bool = False) -> arb:
        r"""A lower bound on the optimum, from a signed mass $c$ on each site, of total exactly 0.

        For $g = f + b$, each site's risk is at least a constant minus $c$ times the mean of $g$ there. The offset
        cancels in the sum, and Cauchy–Schwarz bounds what is left. ``minority_correct`` adds $g(-\gamma) \le 0$.
        """
        positive, negative, *noise = multipliers
        if len(noise) != self.cells or sum(multipliers) != 0 or positive < 0 or negative > 0:
            raise ValueError(f"need {self.cells + 2} multipliers of total 0, the first >= 0 and the second <= 0")
        if self._overload(multipliers, minority_correct) > 1:
            raise ValueError("a multiplier exceeds the probability of its site and label; scale them all down")
        constants = positive + min(-negative, self.distribution.clean_masses[1])
        constants += self.distribution.noise - sum(abs(mass) for mass in noise)
        # The Taylor terms left out form a kernel of their own, whose values are at most their sum.
        squared_norm = _squared_length(arb_mat([multipliers]) * self._features)
        squared_norm += self._tail * sum(abs(mass) for mass in multipliers) ** 2
        return constants - self.radius * squared_norm.abs_upper().sqrt()

    @ctx.workprec(_PRECISION)
    def risk_bound(self, coefficients: Sequence[fmpq], offset: fmpq) -> arb:
        r"""An upper bound on the risk of the function with these $u_n$ and this offset, hence on the optimum."""
        if len(coefficients) != self._terms or sum(u * u for u in coefficients) > self.radius**2:
            raise ValueError(f"need {self._terms} coefficients whose Euclidean norm is at most the radius")
        function = arb_poly((self._basis * arb_mat([coefficients]).transpose()).entries()) + offset
        squares = self._moments(2 * self._terms) * arb_mat([_padded(function**2, 2 * self._terms)]).transpose()
        # Under a fair label the loss is (1 + sqrt(max(1, g^2)))/2. Where g varies, 1 + g^2 stands for that maximum.
        peaks = [square.max(1) if self.distribution.nodes else 1 + square for square in squares.entries()[2:]]
        noise_risk = sum((1 + peak.sqrt()) / 2 for peak in peaks) / self.cells
        margin, (positive, negative) = self.distribution.margin, self.distribution.clean_masses
        clean_risk = positive * (1 - function(arb(margin))).max(0) + negative * (1 + function(arb(-margin))).max(0)
        return clean_risk + self.distribution.noise * noise_risk

    @ctx.workprec(_PRECISION)
    def solve(self, *, minority_correct: bool = False) -> tuple[list[fmpq], fmpq, list[fmpq]]:
        """Feasible coefficients, an offset and feasible multipliers, all near the optimum.

        With a radius of 1e12, doubles give a wrong optimum and call it solved. So the few directions that matter are
        found in Arb first, and each is scaled to move the risk by about 1.
        """
        centre, directions, units, moves = self._frame
        shares = np.array([float(unit / self.radius) for unit in units])

        columns = np.array([move.entries() for move in moves], dtype=float).reshape(len(moves), self.cells + 2)
        steps, level, masses = _solve_scaled(self.distribution, columns.T, shares, minority_correct)

        vector = arb_mat(self._terms, 1)
        for direction, unit, step in zip(directions, units, steps, strict=True):
            vector += direction * unit * float(step)
        vector *= self.radius / (_squared_length(vector).abs_upper().sqrt() * (1 + 1e-12)).max(self.radius)
        # The radius multiplies whatever the multipliers leave along a direction that the norm hardly constrains.
        free = [move for move, share in zip(moves, shares, strict=True) if share * _UNCONSTRAINED_REACH < 1]
        multipliers = self._feasible(masses, free, minority_correct)
        return [midpoint(u) for u in vector.entries()], midpoint(float(level) - (centre * vector)[0, 0]), multipliers

    @cached_property
    def _frame(self) -> tuple[arb_mat, list[arb_mat], list[arb], list[arb_mat]]:
        """The clean sites' mean features; the directions that matter, a unit for each, and how it moves each site."""
        centre = arb_mat([[fmpq(1, 2)] * 2 + [0] * self.cells]) * self._features
        centred = (self._features - arb_mat([[1]] * (self.cells + 2)) * centre).mid()
        directions, lengths = _principal_directions(centred, arb(_NEGLIGIBLE) / self.radius)
        units = [(1 / (self.distribution.margin * length)).min(self.radius) for length in lengths]
        moves = [centred * direction * unit for direction, unit in zip(directions, units, strict=True)]
        return centre, directions, units, moves

    def _moments(self, count: int) -> arb_mat:
        """The mean of each power of the height below ``count``, a row for each site."""
        margin, discrete = arb(self.distribution.margin), self.distribution.nodes is not None
        noise = _noise_moments(self.cells, discrete, 1 << count.bit_length())
        return arb_mat([_powers(margin, count), _powers(-margin, count), *(row[:count] for row in noise)])

    def _overload(self, multipliers: Sequence[fmpq], minority_correct: bool) -> fmpq:
        positive, negative = self.distribution.clean_masses
        noise = max(abs(mass) for mass in multipliers[2:]) * 2 * self.cells / self.distribution.noise
        return max(noise, multipliers[0] / positive, 0 if minority_correct else -multipliers[1] / negative)

    def _feasible(self, masses: Floats, free: list[arb_mat], minority_correct: bool) -> list[fmpq]:
        """The least change to the noise masses that cancels the offset and the ``free`` moves, then scaled to fit."""
        multipliers = [rational(mass) for mass in masses]
        # The noise has too little mass to take up the solver's error in the total. A clean site can, by growing.
        total = sum(multipliers)
        multipliers[1 if total > 0 else 0] -= total
        rows = [[1] * (self.cells + 2), *(move.entries() for move in free)][: self.cells]
        on_noise = arb_mat([row[2:] for row in rows])
        residual = arb_mat(rows) * arb_mat([multipliers]).transpose()
        change = on_noise.transpose() * (on_noise * on_noise.transpose()).solve(residual, algorithm="approx")
        multipliers[2:] = [midpoint(mass - step) for mass, step in zip(multipliers[2:], change.entries(), strict=True)]
        multipliers[-1] -= sum(multipliers)
        scale = max(1, self._overload(multipliers, minority_correct))
        return [mass / scale for mass in multipliers]


def _solve_scaled(
    distribution: HardDistribution, moves: Floats, shares: Floats, minority_correct: bool
) -> tuple[Floats, float, Floats]:
    """Minimise the risk of ``moves @ steps + level`` over ``|shares * steps| <= 1``; give both and the multipliers."""
    cells, size = len(moves) - 2, len(shares)
    sites = np.concatenate([[0, 1], 2 + np.arange(cells), 2 + np.arange(cells)])
    labels = np.concatenate([[1, -1], np.ones(cells), -np.ones(cells)])
    noise_mass = float(distribution.noise) / (2 * cells)
    masses = np.concatenate([np.array(distribution.clean_masses, dtype=float), np.full(2 * cells, noise_mass)])
    # On the noise a useful function is of order 1/margin, so those losses are counted in that unit.
    scales = np.where(sites < 2, 1, float(distribution.margin))

    variables = sparse.eye_array(size + 1 + len(sites), format="csr")
    values = sparse.csr_array(np.column_stack([moves, np.ones(cells + 2)])) @ variables[: size + 1]
    losses = variables[size + 1 :]
    ball = sparse.vstack([0 * variables[:1], sparse.diags_array(np.append(shares, 0)) @ variables[: size + 1]])
    constraints = [
        conic.nonnegative(losses + sparse.diags_array(labels * scales) @ values[sites], -scales),
        conic.nonnegative(losses),
        conic.second_order(ball, np.eye(size + 2)[0]),
        *([conic.nonnegative(-values[1:2])] if minority_correct else []),
    ]
    solution = conic.minimise((masses / scales) @ losses, constraints, tolerance=1e-4)  # Balls check it.
    multipliers = np.bincount(sites, labels * scales * solution.duals[0].clip(min=0)).astype(float)
    if minority_correct:
        multipliers[1] -= max(solution.duals[3][0], 0)
    return solution.x[:size], solution.x[size], multipliers


def _leading_terms(kernel: DotProductKernel, radius: fmpq) -> tuple[list[arb], arb]:
    """Enough Taylor coefficients that the rest cannot move a function within the radius, and the sum of the rest."""
    terms: list[arb] = []
    tail = arb(1)
    while not (abs(tail) < _NEGLIGIBLE**2 and abs(tail) * radius**2 < _NEGLIGIBLE**2):
        terms.append(arb(kernel.taylor(len(terms))))
        tail -= terms[-1]
        if not terms[-1] >= 0 or tail < 0:
            raise ValueError(f"the Taylor coefficients of {kernel.name} must be nonnegative and sum to 1")
        if len(terms) > _MOST_TERMS:
            raise ValueError(f"{_MOST_TERMS} terms of {kernel.name} leave {tail.str(3)}; use a smaller radius")
    return terms, tail


def _principal_directions(rows: arb_mat, least_length: arb) -> tuple[list[arb_mat], list[arb]]:
    """Gram–Schmidt on the longest row left, until it is too short: unit columns, and the lengths found."""
    directions: list[arb_mat] = []
    lengths: list[arb] = []
    squares = np.square(np.array(rows.tolist())).sum(axis=1)
    while True:
        pivot = int(squares.astype(float).argmax())
        longest = arb_mat([[rows[pivot, column]] for column in range(rows.ncols())])
        length = _squared_length(longest).abs_upper().sqrt()
        if not length > least_length or len(lengths) == min(rows.nrows(), rows.ncols()):
            return directions, lengths
        directions.append((longest / length).mid())
        lengths.append(length)
        shadows = rows * directions[-1]
        rows = (rows - shadows * directions[-1].transpose()).mid()
        squares -= np.square(np.array(shadows.entries()))


@lru_cache(maxsize=8)
@ctx.workprec(_PRECISION)
def _noise_moments(cells: int, discrete: bool, count: int) -> list[list[arb]]:
    if discrete:
        return [_powers(node, count) for node in noise_nodes(cells)]
    integrals = np.array([_power_integrals(fmpq(end, cells), count) for end in range(cells + 1)])
    return (np.diff(integrals, axis=0) * (cells / arb.pi())).tolist()


def _power_integrals(turn: fmpq, count: int) -> list[arb]:
    """The integral of each power of ``cos(phi)/8`` from 0 to ``turn * pi``, by parts."""
    sine, cosine = (NOISE_RADIUS * value for value in arb.sin_cos_pi_fmpq(turn))
    integrals, boundary = [turn * arb.pi(), sine], sine
    for power in range(2, count):
        boundary *= cosine
        integrals.append((boundary + (power - 1) * NOISE_RADIUS**2 * integrals[-2]) / power)
    return integrals


def _powers(base: arb, count: int) -> list[arb]:
    return list(np.cumprod(np.array([arb(1)] + [base] * (count - 1))))


def _padded(polynomial: arb_poly, length: int) -> list[arb]:
    return polynomial.coeffs() + [arb(0)] * (length - len(polynomial))


def _squared_length(vector: arb_mat) -> arb:
    return sum(entry * entry for entry in vector.entries())
