r"""Semidefinite upper bounds on $\max_{\|v\|_2 = 1} \sum_i y_i (v \cdot z_i)_+$ (Bach, Section 6).

Each writes $2 u_+ = u + |u|$ and replaces the products of the unknowns by a positive semidefinite matrix of moments.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import conic
from .arguments import Floats
from .neuron_step import Neuron, activations


@dataclass(frozen=True)
class Relaxation:
    bound: float
    """At least the true maximum, to about 1e-6: these programs are degenerate, and the solver may stall."""
    neuron: Neuron
    """A true neuron rounded from the solution, and so a lower bound."""
    magnitudes: Floats
    r"""What stands for each $|v \cdot z_i|$ in the solution."""


class _Moments:
    """The moments of (1, s, v), for s in R^n and a unit v. Each entry is a row of coefficients on the unknowns.

    Unless ``joint``, only the moments of (1, v) are tied together, and s enters through its mean alone.
    """

    def __init__(self, inputs: ArrayLike, weights: ArrayLike, *, joint: bool) -> None:
        self.inputs, self.weights = np.asarray(inputs, dtype=float), np.asarray(weights, dtype=float)
        if self.inputs.ndim != 2 or self.weights.shape != self.inputs.shape[:1]:
            raise ValueError(
                f"inputs has shape {self.inputs.shape} and weights {self.weights.shape}; expected (n, m) and (n,)"
            )
        count, dimension = self.inputs.shape
        size = 1 + joint * count + dimension
        row, column = np.tril_indices(size)
        unknowns = np.eye(len(row) + (not joint) * count)
        self.matrix = np.zeros((size, size, len(unknowns)))
        self.matrix[row, column] = self.matrix[column, row] = unknowns[: len(row)]
        self.one, self.v = self.matrix[0, 0], self.matrix[0, -dimension:]
        self.s = self.matrix[0, 1:-dimension] if joint else unknowns[len(row) :]
        self.ss, self.sv = self.matrix[1:-dimension, 1:-dimension], self.matrix[1:-dimension, -dimension:]
        self.vv = self.matrix[-dimension:, -dimension:]

    def products(self) -> Floats:
        """``z_i @ V @ z_j`` for every i and j."""
        return np.einsum("ia,jb,abx->ijx", self.inputs, self.inputs, self.vv, optimize=True)

    def maximise(self, magnitudes: Floats, constraints: list[conic.Constraint]) -> Relaxation:
        """Solve, adding what all three relaxations share: the moment matrix, trace 1, and |V z_i| <= magnitude i."""
        shared = [conic.semidefinite(self.matrix), conic.zero([self.one, np.trace(self.vv)], -1)]
        shared += [conic.second_order([top, *z @ self.vv]) for top, z in zip(magnitudes, self.inputs, strict=True)]
        solution = conic.minimise(
            -self.weights @ (magnitudes + self.inputs @ self.v) / 2, shared + constraints, tolerance=1e-6
        )
        return Relaxation(-solution.value, self._rounded(solution.x), magnitudes @ solution.x)

    def _rounded(self, x: Floats) -> Neuron:
        axes, mean = np.linalg.eigh(self.vv @ x).eigenvectors.T, self.v @ x
        directions = np.vstack([axes, -axes, mean / np.linalg.norm(mean) if mean.any() else axes[0]])
        correlations = activations(directions, self.inputs) @ self.weights
        return Neuron(directions[correlations.argmax()], float(correlations.max()))


def direction_relaxation(inputs: ArrayLike, weights: ArrayLike) -> Relaxation:
    r"""The d-dimensional relaxation: $\|V z_i\| \le s_i \le \sqrt{z_i^T V z_i}$, with $V \succeq v v^T$.

    The paper omits the last constraint, without which the program is unbounded.

    >>> round(direction_relaxation([[3, 4]], [1]).bound, 5)
    5.0
    """
    moments = _Moments(inputs, weights, joint=False)
    squares = np.einsum("iix->ix", moments.products())
    # s² <= t is the cone |(2s, t - 1)| <= t + 1.
    below_root = [conic.second_order([t, 2 * s, t], [1, 0, -1]) for s, t in zip(moments.s, squares, strict=True)]
    return moments.maximise(moments.s, below_root)


def joint_relaxation(inputs: ArrayLike, weights: ArrayLike) -> Relaxation:
    r"""The (n+d)-dimensional relaxation, which adds $S_{ij} \ge |z_i^T V z_j|$, with equality on the diagonal.

    Here $s_i = 2 u_i - v \cdot z_i$, a linear change of the paper's unknowns. It is never looser than the first.
    """
    moments = _Moments(inputs, weights, joint=True)
    products, pairs = moments.products(), np.tril_indices(len(moments.s), -1)
    constraints = [conic.zero(np.einsum("iix->ix", moments.ss - products))]
    constraints += [conic.nonnegative((moments.ss + side * products)[pairs]) for side in (1, -1)]
    return moments.maximise(moments.s, constraints)


def sign_relaxation(inputs: ArrayLike, weights: ArrayLike) -> Relaxation:
    r"""The relaxation of the signs $s_i$ of $v \cdot z_i$: with $J = s v^T$, $(J z_i)_i \ge |(J z_i)_j|$.

    The paper's $\sqrt{z_i^T V z_i} \le (J z_i)_i$ is not convex, so $\|V z_i\| \le (J z_i)_i$ takes its place.
    """
    moments = _Moments(inputs, weights, joint=True)
    signed = np.einsum("ia,jax->ijx", moments.inputs, moments.sv)
    magnitudes, others = np.einsum("iix->ix", signed), ~np.eye(len(signed), dtype=bool)
    constraints = [conic.zero(np.einsum("iix->ix", moments.ss), -1)]
    constraints += [conic.nonnegative((magnitudes[:, None] + side * signed)[others]) for side in (1, -1)]
    return moments.maximise(magnitudes, constraints)
