"""Quadratics on the unit ball, and the Hausdorff distance between ellipsoids (Bach, Appendix E, as corrected).

An ellipsoid is given by its centre a and its positive definite shape A, as ``(x - a) @ inv(A) @ (x - a) <= 1``.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq, minimize_scalar

from .arguments import Floats
from .zonotopes import Excess


@dataclass(frozen=True)
class BallMinimum:
    x: Floats
    value: float
    multiplier: float
    """The λ >= 0 for which (Q + λI) x = q and Q + λI is positive semidefinite."""


def minimise_on_ball(quadratic: ArrayLike, linear: ArrayLike) -> BallMinimum:
    """The global minimum of ``x @ Q @ x / 2 - q @ x`` over |x| <= 1, for any symmetric Q, convex or not.

    It covers the case that the paper's secular equation misses, with q orthogonal to the lowest eigenvector:

    >>> best = minimise_on_ball([[-2, 0], [0, 0]], [0, 1])
    >>> round(best.value, 9), round(best.multiplier, 9)
    (-1.25, 2.0)
    """
    eigenvalues, axes = np.linalg.eigh(np.asarray(quadratic, dtype=float))
    q = np.asarray(linear, dtype=float) @ axes
    least = max(-eigenvalues[0], 0)
    shifted, reach = eigenvalues + least, np.linalg.norm(q)
    # The multiplier is least + extra. Searching for log(extra) keeps its digits when it is tiny.
    extra = 1e-18 * max(reach, np.abs(eigenvalues).max()) or 1e-300
    if np.linalg.norm(q / (shifted + extra)) > 1:
        extra = np.exp(brentq(lambda t: np.linalg.norm(q / (shifted + np.exp(t))) - 1, *np.log([extra / 2, 2 * reach])))
        x = q / (shifted + extra)
    else:
        x, extra = q / (shifted + extra), 0
        if least > 0:
            x[0] = np.copysign(np.sqrt(max(1 - x[1:] @ x[1:], 0)), q[0])
    return BallMinimum(axes @ x, float(eigenvalues @ x**2 / 2 - q @ x), float(least + extra))


def ellipsoid_excess(centre: ArrayLike, shape: ArrayLike, other_centre: ArrayLike, other_shape: ArrayLike) -> Excess:
    """The largest Euclidean distance from a point of the first ellipsoid to the second.

    For each multiplier λ of the inner problem, the outer one is a concave quadratic on the ball. As in the paper,
    λ is searched exhaustively: on a geometric grid, refined around every peak.

    >>> round(ellipsoid_excess([3, 0], np.diag([4, 1]), [0, 0], np.eye(2)).distance, 9)
    4.0
    """
    root, other_root = _square_root(shape), _square_root(other_shape)
    origin = np.asarray(other_centre, dtype=float)
    offset, other = np.asarray(centre, dtype=float) - origin, other_root @ other_root

    def farthest(log_multiplier: float) -> tuple[float, Floats]:
        multiplier = np.exp(log_multiplier)
        metric = np.linalg.inv(np.eye(len(offset)) + other / multiplier)
        best = minimise_on_ball(-root @ metric @ root, root @ metric @ offset)
        return (offset @ metric @ offset - multiplier) / 2 - best.value, best.x

    def excess_at(u: Floats) -> Excess:
        reached = offset + root @ u
        nearest = other_root @ minimise_on_ball(other, other_root @ reached).x
        return Excess(float(np.linalg.norm(reached - nearest)), origin + reached, origin + nearest)

    largest = (np.linalg.norm(offset) + np.linalg.norm(root, 2)) ** 2
    grid = np.log(largest) + np.linspace(-30, 0.5, 62)
    heights = np.array([-np.inf, *(farthest(t)[0] for t in grid), -np.inf])
    peaks = grid[(heights[1:-1] >= heights[:-2]) & (heights[1:-1] >= heights[2:])]
    refined = [
        minimize_scalar(lambda t: -farthest(t)[0], bounds=(peak - 0.5, peak + 0.5), options={"xatol": 1e-9}).x
        for peak in peaks
    ]
    return max((excess_at(farthest(t)[1]) for t in refined), key=lambda excess: excess.distance)


def ellipsoid_hausdorff_distance(
    centre: ArrayLike, shape: ArrayLike, other_centre: ArrayLike, other_shape: ArrayLike
) -> float:
    """The larger of the two excesses."""
    first, second = (centre, shape), (other_centre, other_shape)
    return max(ellipsoid_excess(*first, *second).distance, ellipsoid_excess(*second, *first).distance)


def _square_root(shape: ArrayLike) -> Floats:
    matrix = np.asarray(shape, dtype=float)
    eigenvalues, axes = np.linalg.eigh(matrix)
    if eigenvalues[0] <= 0 or not np.allclose(matrix, matrix.T):
        raise ValueError(f"the shape of an ellipsoid must be symmetric and positive definite, not {matrix.tolist()}")
    return (axes * np.sqrt(eigenvalues)) @ axes.T
