r"""Zonotopes $[0, t_1] + \dots + [0, t_r]$, and the Hausdorff form of the ReLU step (Bach, Section 3.3)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import lsq_linear

from . import conic
from .arguments import Floats
from .arrangements import faces


@dataclass(frozen=True)
class Excess:
    """How far one set reaches outside another: its ``point`` is ``distance`` from ``nearest`` in the other."""

    distance: float
    point: Floats
    nearest: Floats


class Zonotope:
    """The sum of the segments from the origin to each row of ``generators``.

    >>> square, diagonal = Zonotope([[1, 0], [0, 1]]), Zonotope([[1, 1]])
    >>> round(square.hausdorff_distance(diagonal) ** 2, 9)
    0.5
    """

    def __init__(self, generators: ArrayLike) -> None:
        self.generators = np.asarray(generators, dtype=float)
        if self.generators.ndim != 2:
            raise ValueError(f"generators has shape {self.generators.shape}; give a matrix with a generator to a row")

    @property
    def centre(self) -> Floats:
        return self.generators.sum(axis=0) / 2

    def support(self, directions: ArrayLike) -> Floats:
        r"""$\max_{y} y \cdot v = \sum_i (t_i \cdot v)_+$, for each $v$ along the last axis."""
        return np.maximum(np.asarray(directions) @ self.generators.T, 0).sum(axis=-1)

    def vertices(self) -> Floats:
        """One vertex for each cell of the arrangement normal to the generators: O(r^(m-1)) in R^m."""
        signs = faces(self.generators).signs
        cells = signs[signs[:, signs.any(axis=0)].all(axis=1)]
        return (cells > 0) @ self.generators

    def nearest(self, point: ArrayLike, q: float = 2) -> Floats:
        """A point of the zonotope closest to ``point`` in the ℓq norm, for ``q`` 2 or infinity."""
        if q not in (2, np.inf):
            raise ValueError(f"q is {q}, but distances are available only for q = 2 and q = inf")
        target, columns = np.asarray(point, dtype=float), self.generators.T
        if not columns.any():
            return np.zeros_like(target)
        if q == 2:
            return columns @ lsq_linear(columns, target, bounds=(0, 1), method="bvls", tol=1e-14, max_iter=1000).x
        count = len(self.generators)
        shares, distance = np.eye(count + 1)[:-1], np.eye(count + 1)[-1]
        within = [conic.nonnegative(distance + side * columns @ shares, -side * target) for side in (1, -1)]
        box = [conic.nonnegative(shares), conic.nonnegative(-shares, 1)]
        return columns @ conic.minimise(distance, within + box).x[:-1]

    def excess(self, other: "Zonotope", q: float = 2) -> Excess:
        """The largest ℓq distance from a point of this zonotope to ``other``; by convexity a vertex attains it."""
        points = self.vertices()
        nearest = np.array([other.nearest(point, q) for point in points])
        distances = np.linalg.norm(points - nearest, q, axis=1)
        farthest = distances.argmax()
        return Excess(float(distances[farthest]), points[farthest], nearest[farthest])

    def hausdorff_distance(self, other: "Zonotope", q: float = 2) -> float:
        return max(self.excess(other, q).distance, other.excess(self, q).distance)


def step_zonotopes(inputs: ArrayLike, weights: ArrayLike) -> tuple[Zonotope, Zonotope]:
    r"""The zonotopes of $|y_i| z_i$ for $y_i \ge 0$ and for $y_i < 0$.

    Their ℓq Hausdorff distance is $\max_{\|v\|_p \le 1} |\sum_i y_i (v \cdot z_i)_+|$, where 1/p + 1/q = 1.
    """
    y = np.asarray(weights, dtype=float)
    generators = np.abs(y)[:, None] * np.asarray(inputs)
    return Zonotope(generators[y >= 0]), Zonotope(generators[y < 0])
