"""Learning by a convex surrogate: the least weighted risk of an affine function, in a feature space or for a kernel.

These are programs (4) and (5) of Daniely, Linial and Shalev-Shwartz on a finite distribution, solved in floating
point. The offset is always free.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from . import conic
from .arguments import Floats

LOSSES: dict[str, Callable[[Floats], Floats]] = {
    "hinge": lambda margins: np.maximum(0, 1 - margins),
    "logistic": lambda margins: np.logaddexp(0, -margins) / np.log(2),
    "squared": lambda margins: (1 - margins) ** 2,
}
"""Each loss as a function of the label times the prediction. All are convex, and 1 at 0."""

_RANK_TOLERANCE = 1e-12


@dataclass(frozen=True)
class Fit:
    """The function ``rows @ coefficients + offset``, with its risk on the data it was fitted to."""

    coefficients: Floats
    offset: float
    risk: float
    norm: float
    """The norm that the program bounds."""

    def __call__(self, rows: ArrayLike) -> Floats:
        """Predictions, from rows of features or, for a kernel, rows of its values against the training points."""
        return np.asarray(rows, dtype=float) @ self.coefficients + self.offset


def surrogate_risk(
    predictions: ArrayLike, labels: ArrayLike, loss: str = "hinge", weights: ArrayLike | None = None
) -> float:
    """The weighted mean of ``loss(label * prediction)``.

    >>> surrogate_risk([1, 1], [1, -1], weights=[0.7, 0.3])
    0.6
    """
    if loss not in LOSSES:
        raise ValueError(f"loss is {loss!r}; choose one of {', '.join(LOSSES)}")
    margins = np.asarray(predictions, dtype=float) * np.asarray(labels)
    return float(LOSSES[loss](margins) @ _probabilities(weights, len(margins)))


def solve_feature_program(
    features: ArrayLike,
    labels: ArrayLike,
    *,
    radius: float = np.inf,
    norm: int = 2,
    loss: str = "hinge",
    weights: ArrayLike | None = None,
) -> Fit:
    r"""Minimise the risk of $\langle w, x\rangle + b$ over $\|w\| \le$ ``radius``, in the Euclidean norm or the 1-norm.

    >>> fit = solve_feature_program([[1.0], [-1.0]], [1, -1], radius=0.25)
    >>> round(fit.risk, 6), fit.coefficients.round(6)
    (0.75, array([0.25]))
    """
    rows, signs = np.asarray(features, dtype=float), np.asarray(labels, dtype=float)
    if rows.ndim != 2 or signs.shape != rows.shape[:1] or not len(rows) or not np.isfinite(rows).all():
        raise ValueError(f"need a finite row of features for each label, but got shapes {rows.shape} and {signs.shape}")
    if not (np.abs(signs) == 1).all():
        raise ValueError(f"labels must be +1 or -1, but one is {signs[np.abs(signs) != 1][0]}")
    if loss not in LOSSES or norm not in (1, 2) or not radius >= 0:
        raise ValueError(f"need a loss in {list(LOSSES)}, norm 1 or 2 and radius >= 0; got {loss!r}, {norm}, {radius}")

    # The variables: w, b, then a block of helpers for the loss and one for the ball.
    count, size = rows.shape
    loss_helpers, ball_helpers = (3 if loss == "logistic" else 1) * count, size if norm == 1 else 0
    variables = sparse.eye_array(size + 1 + loss_helpers + ball_helpers, format="csr")
    affine, helpers = variables[: size + 1], variables[size + 1 :]
    margins = sparse.csr_array(signs[:, None] * np.column_stack([rows, np.ones(count)])) @ affine
    cost, quadratic, constraints = _loss_model(loss, margins, helpers[:loss_helpers], _probabilities(weights, count))
    if radius < np.inf:
        constraints += _ball(affine[:size], helpers[loss_helpers:], radius, norm)

    solution = conic.minimise(cost, constraints, quadratic).x
    coefficients, offset = solution[:size], float(solution[size])
    length = float(np.linalg.norm(coefficients, norm))
    if length > radius:  # The solver may stop just outside.
        coefficients, length = coefficients * radius / length, radius
    return Fit(coefficients, offset, surrogate_risk(rows @ coefficients + offset, signs, loss, weights), length)


def solve_kernel_program(
    gram: ArrayLike, labels: ArrayLike, *, radius: float, loss: str = "hinge", weights: ArrayLike | None = None
) -> Fit:
    r"""Minimise the risk of $f + b$ over $\|f\|_k \le$ ``radius``, given the kernel's matrix on the points.

    The coefficients are those of $f = \sum_i \alpha_i k(\cdot, x_i)$. Eigenvalues below $10^{-12}$ of the largest
    are rounding and are dropped, so a radius beyond about $10^5$ calls for ``integrality_gap`` instead.

    >>> round(solve_kernel_program(np.eye(2), [1, -1], radius=2**0.5 / 2).risk, 6)
    0.5
    """
    matrix = np.asarray(gram, dtype=float)
    if matrix.ndim != 2 or matrix.shape != matrix.T.shape or not matrix.size or not np.allclose(matrix, matrix.T):
        raise ValueError(f"gram must be a finite symmetric matrix; got an array of shape {matrix.shape} that is not")
    eigenvalues, eigenvectors = np.linalg.eigh(matrix)
    if eigenvalues[0] < -1e-8 * abs(eigenvalues[-1]):
        raise ValueError(f"gram has the eigenvalue {eigenvalues[0]:.3g}, so it is not the matrix of a kernel")
    kept = eigenvalues > _RANK_TOLERANCE * eigenvalues[-1]
    basis, lengths = eigenvectors[:, kept], np.sqrt(eigenvalues[kept])
    fit = solve_feature_program(basis * lengths, labels, radius=radius, loss=loss, weights=weights)
    return Fit(basis @ (fit.coefficients / lengths), fit.offset, fit.risk, fit.norm)


def _probabilities(weights: ArrayLike | None, count: int) -> Floats:
    masses = np.ones(count) if weights is None else np.asarray(weights, dtype=float)
    if masses.shape != (count,) or (masses < 0).any() or not 0 < masses.sum() < np.inf:
        raise ValueError(f"weights must be {count} finite nonnegative numbers, one for each label, and not all 0")
    return masses / masses.sum()


def _loss_model(
    loss: str, margins: sparse.csr_array, helpers: sparse.csr_array, masses: Floats
) -> tuple[Floats, sparse.csr_array | None, list[conic.Constraint]]:
    """The linear cost, the quadratic cost and the constraints whose least value over the helpers is the risk."""
    count = len(masses)
    excess = helpers[:count]
    if loss == "hinge":
        return masses @ excess, None, [conic.nonnegative(excess), conic.nonnegative(excess + margins, -1)]
    if loss == "squared":
        curvature = excess.T @ sparse.diags_array(2 * masses) @ excess
        return np.zeros(helpers.shape[1]), curvature, [conic.zero(excess + margins, -1)]
    # log(1 + exp(-margin)) <= excess exactly when exp(-excess) + exp(-margin - excess) <= 1.
    terms = helpers[count:]
    triples = sparse.vstack([-excess, -margins - excess, 0 * terms, terms], format="csr")
    by_cone = np.arange(6 * count).reshape(3, -1).T.ravel()
    cones = conic.exponential(triples[by_cone], np.tile([0, 1, 0], 2 * count))
    return masses @ excess / np.log(2), None, [cones, conic.nonnegative(-terms[:count] - terms[count:], 1)]


def _ball(vector: sparse.csr_array, helpers: sparse.csr_array, radius: float, norm: int) -> list[conic.Constraint]:
    size, width = vector.shape
    if norm == 2:
        return [conic.second_order(sparse.vstack([sparse.csr_array((1, width)), vector]), [radius] + [0] * size)]
    sizes = conic.nonnegative(sparse.vstack([helpers - vector, helpers + vector]))
    return [sizes, conic.nonnegative(-helpers.sum(axis=0), radius)]
