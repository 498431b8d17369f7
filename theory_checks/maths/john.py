"""John measures: noise under which a small surrogate risk forces a small norm.

These are Lemmas 5.12 and 5.25 of Daniely, Linial and Shalev-Shwartz, for finite sets of points. Floating point
proposes a measure and an inner product; their guarantee is then worked out in exact rational arithmetic.
"""

from dataclasses import dataclass

import numpy as np
from flint import arb, fmpq, fmpq_mat
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import linprog

from .arguments import Floats
from .ellipsoid import Ellipsoid, minimum_volume_ellipsoid
from .rationals import rational, rational_matrix

_WEIGHT_GRID = 2**40
_NEGLIGIBLE_WEIGHT = 1e-7


@dataclass(frozen=True)
class JohnMeasure:
    r"""A probability $\mu$ on the points and an inner product under which they lie in a unit ball, such that

    $$\|f\| \le c \, E_\mu |f|$$

    for every linear function $f(x) = w^\top x$, or every affine one if so built. Here $\|f\|^2 = w^\top A^{-1} w$,
    with $A$ the matrix of the inner product. Under fair random labels the hinge risk is at least $E_\mu|f|/2$.
    """

    probabilities: list[fmpq]
    centre: list[fmpq]
    inner_product: fmpq_mat
    r"""The $A$ for which the largest $(x - \text{centre})^\top A (x - \text{centre})$ is exactly 1."""
    squared_constant: fmpq

    @property
    def constant(self) -> arb:
        """The $c$ of the guarantee."""
        return arb(self.squared_constant).sqrt()

    def squared_norm(self, coefficients: ArrayLike) -> fmpq:
        r"""$\|f\|^2$ for the function with these coefficients $w$."""
        return _quadratic_forms(rational_matrix(np.atleast_2d(coefficients)), self.inner_product.inv())[0]


def john_measure(points: ArrayLike, *, affine: bool = False) -> JohnMeasure:
    r"""The paper's measure on the rows of ``points``, with $c \le m^{1.5}$, or about $m^2$ at most if ``affine``.

    It takes an orthonormal basis of John's inner product, writes the point where each axis leaves the hull as a
    convex combination of the points, and averages these combinations. For linear functions the hull includes the
    negatives of the points; for affine ones each axis is followed both ways.

    >>> measure = john_measure([[1, 1], [1, -1], [1, 0], [0, 1]])
    >>> sum(measure.probabilities), measure.squared_constant <= 2**3
    (1, True)
    """
    ellipsoid = minimum_volume_ellipsoid(points, symmetric=not affine)
    in_ball = ellipsoid.to_ball(points)
    count, dimension = in_ball.shape
    # An axis through a point where the inner ball touches the hull would leave no room for rounding.
    axes = np.linalg.qr(np.random.default_rng(0).normal(size=(dimension, dimension))).Q
    if affine:
        forward = np.array([_exit_combination(in_ball, axis) for axis in axes]) / 2
        backward = np.array([_exit_combination(in_ball, -axis) for axis in axes]) / 2
    else:
        both = np.array([_exit_combination(np.vstack([in_ball, -in_ball]), axis) for axis in axes])
        forward, backward = both[:, :count], both[:, count:]

    centre = [rational(coordinate) for coordinate in ellipsoid.centre]
    centred = _centred(points, centre)
    transform = rational_matrix(ellipsoid.transform)
    inner_product = transform.transpose() * transform
    inner_product /= max(_quadratic_forms(centred, inner_product))

    # Row k of `exits` is a vector b_k with mean_k |w.b_k| <= E|f|, so w is bounded through the inverse matrix.
    exits = rational_matrix(forward - backward) * centred
    longest = max(_quadratic_forms(exits.inv().transpose(), inner_product.inv()))
    probabilities = list((forward + backward).sum(axis=0) / dimension)
    return JohnMeasure(probabilities, centre, inner_product, dimension**2 * longest)


def contact_measure(points: ArrayLike, *, affine: bool = False) -> JohnMeasure:
    r"""The ellipsoid's own weights, on the points that touch it. They give $c \approx m$, and need no linear program.

    This is stronger than the paper's measure. With $S$ the second moment of the weights and $c$ the largest
    $x^\top S^{-1} x$, take $A = S^{-1}/c$. The $g$ of norm 1 along $f$ has $|g| \le 1$, so $E|f| \ge E fg = \|f\|/c$.

    >>> round(float(contact_measure([[0, 0], [1, 0], [0, 1]], affine=True).constant), 6)
    2.0
    """
    probabilities = _contact_probabilities(minimum_volume_ellipsoid(points, symmetric=not affine))
    exact = rational_matrix(points)
    centre = (fmpq_mat([probabilities]) * exact).entries() if affine else [fmpq(0)] * exact.ncols()
    centred = _centred(points, centre)
    weighted = rational_matrix(np.array(probabilities)[:, None] * np.array(centred.tolist()))
    precision = (centred.transpose() * weighted).inv()
    constant = max(_quadratic_forms(centred, precision))
    return JohnMeasure(probabilities, centre, precision / constant, constant**2)


def _contact_probabilities(ellipsoid: Ellipsoid) -> list[fmpq]:
    negligible = ellipsoid.weights < _NEGLIGIBLE_WEIGHT * ellipsoid.weights.max()
    return list(_probabilities(np.where(negligible, 0, ellipsoid.weights)))


def _exit_combination(vertices: Floats, direction: Floats) -> NDArray[np.object_]:
    """Convex weights on the vertices for the point where the ray from 0 along ``direction`` leaves their hull."""
    result = linprog(np.ones(len(vertices)), A_eq=vertices.T, b_eq=direction, options={"presolve": False})
    if not result.success:
        raise ArithmeticError(f"no combination of the points was found along an axis: {result.message}")
    return _probabilities(result.x)


def _probabilities(weights: Floats) -> NDArray[np.object_]:
    counts = np.rint(weights.clip(min=0) / weights.max() * _WEIGHT_GRID).astype(np.int64).tolist()
    total = sum(counts)
    return np.array([fmpq(count, total) for count in counts])


def _centred(points: ArrayLike, centre: list[fmpq]) -> fmpq_mat:
    exact = rational_matrix(points)
    return exact - fmpq_mat([centre] * exact.nrows())


def _quadratic_forms(rows: fmpq_mat, matrix: fmpq_mat) -> list[fmpq]:
    """``x @ matrix @ x`` for each row ``x``; in integers, which spares a gcd at every step."""
    (vectors, vector_scale), (form, form_scale) = rows.numer_denom(), matrix.numer_denom()
    totals = (np.array((vectors * form).tolist()) * np.array(vectors.tolist())).sum(axis=1)
    return [fmpq(total, vector_scale**2 * form_scale) for total in totals]
