"""The ellipsoid of least volume around a set of points (the Löwner–John ellipsoid)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cho_factor, cho_solve, qr, solve_triangular

from .arguments import Floats, as_finite
from .threads import one_thread

_NEWTON_STEPS = 100
_LEAST_TOLERANCE = 1e-12


@dataclass(frozen=True)
class Ellipsoid:
    r"""The set of $x$ with $|T(x - c)| \le 1$, where $T$ is ``transform`` and $c$ is ``centre``."""

    centre: Floats
    transform: Floats
    weights: Floats
    """A probability for each point, next to nothing away from the boundary: the solution of the dual program."""
    inner_radius: float
    """Shrunk by this factor, the ellipsoid lies in the hull of the points (and of their negatives, if symmetric)."""

    @property
    def matrix(self) -> Floats:
        r"""The $A$ in $(x - c)^\top A (x - c) \le 1$."""
        return self.transform.T @ self.transform

    def to_ball(self, points: ArrayLike) -> Floats:
        """The points, one a row, in coordinates that make the ellipsoid the unit ball."""
        return (np.asarray(points, dtype=float) - self.centre) @ self.transform.T


@one_thread()
def minimum_volume_ellipsoid(points: ArrayLike, *, symmetric: bool = False, tolerance: float = 1e-9) -> Ellipsoid:
    r"""The smallest ellipsoid around the rows of ``points``, and around their negatives too if ``symmetric``.

    Every point is inside, up to rounding. In $m$ dimensions the volume is within a factor
    $(1 + \text{tolerance})^m$ of the least, and the inner radius is John's, to the tolerance:
    $1/m$, or $1/\sqrt m$ if symmetric.

    >>> triangle = minimum_volume_ellipsoid([[0, 0], [1, 0], [0, 1]])
    >>> triangle.matrix.round(6).tolist(), round(triangle.inner_radius, 6)
    ([[3.0, 1.5], [1.5, 3.0]], 0.5)

    Points that lie in a hyperplane have no smallest ellipsoid:

    >>> minimum_volume_ellipsoid([[0, 0], [1, 1], [2, 2]])
    Traceback (most recent call last):
    ValueError: the points span only 1 of their 2 dimensions; give them in coordinates of their span
    """
    cloud = as_finite("points", points, axes=2)
    if not _LEAST_TOLERANCE <= tolerance < 1:
        raise ValueError(f"tolerance is {tolerance}; double precision needs it in [{_LEAST_TOLERANCE}, 1)")
    count, dimension = cloud.shape

    # The optimal weights do not depend on coordinates, so find them in the best conditioned ones.
    if symmetric:
        weights = _optimal_weights(_orthonormal_columns(cloud), tolerance)
    else:
        basis = _orthonormal_columns(cloud - cloud.mean(axis=0))
        weights = _optimal_weights(np.column_stack([basis, np.full(count, count**-0.5)]), tolerance)

    centre = np.zeros(dimension) if symmetric else weights @ cloud
    whitening = _whitening(cloud - centre, weights)
    reach = float(np.linalg.norm((cloud - centre) @ whitening.T, axis=1).max())
    return Ellipsoid(centre, whitening / reach, weights, 1 / reach if symmetric else 1 / reach**2)


def _orthonormal_columns(cloud: Floats) -> Floats:
    scales = np.abs(cloud).max(axis=0)
    balanced = cloud / np.where(scales > 0, scales, 1)
    rank = np.linalg.matrix_rank(balanced)
    if rank < cloud.shape[1]:
        raise ValueError(
            f"the points span only {rank} of their {cloud.shape[1]} dimensions; give them in coordinates of their span"
        )
    return np.linalg.qr(balanced).Q


def _whitening(cloud: Floats, weights: Floats) -> Floats:
    """A linear map under which the weighted second moment of the points is the identity."""
    triangle = np.linalg.qr(np.sqrt(weights)[:, None] * cloud, mode="r")
    return solve_triangular(triangle, np.eye(cloud.shape[1]), check_finite=False).T


def _optimal_weights(cloud: Floats, tolerance: float) -> Floats:
    """Maximise log det of the weighted second moment on a working set, which grows until no point is left outside."""
    count, dimension = cloud.shape
    batch = max(50, 8 * dimension)
    spanning = qr(cloud.T, mode="r", pivoting=True)[1][:dimension]
    working = np.union1d(spanning, np.argsort(-np.square(cloud).sum(axis=1), kind="stable")[:batch])
    while True:
        weights = _interior_point(cloud[working], tolerance / 2)
        excess = np.square(cloud @ _whitening(cloud[working], weights).T).sum(axis=1) / dimension - 1
        outside = np.setdiff1d(np.flatnonzero(excess > tolerance), working)
        if outside.size == 0:
            return np.bincount(working, weights, minlength=count).astype(float)
        working = np.union1d(working, outside[np.argsort(-excess[outside], kind="stable")[:batch]])


def _interior_point(cloud: Floats, tolerance: float) -> Floats:
    """Newton's method on ``leverage + slack = 1`` and ``mass * slack = barrier``, as the barrier falls to 0."""
    count, dimension = cloud.shape
    mass, slack, step = np.full(count, dimension / count), np.ones(count), 0.0
    for _ in range(_NEWTON_STEPS):
        whitened = cloud @ _whitening(cloud, mass).T
        gram = whitened @ whitened.T
        leverage = gram.diagonal()
        if leverage.max() * mass.sum() <= dimension * (1 + tolerance):
            return mass / mass.sum()
        # After a short step, aim nearer the central path. The floor keeps the system positive definite.
        barrier = max(0.05, (1 - step) ** 2 / 2) * max(mass @ slack, tolerance * dimension / 10) / count
        system = cho_factor(gram**2 + np.diag(slack / mass + 1e-14), check_finite=False)
        mass_change = cho_solve(system, leverage - 1 + barrier / mass, check_finite=False)
        slack_change = (barrier - slack * mass_change) / mass - slack
        step = 0.99 / max(0.99, (-mass_change / mass).max(), (-slack_change / slack).max())
        mass, slack = mass + step * mass_change, slack + step * slack_change
    raise ArithmeticError(f"the ellipsoid did not converge in {_NEWTON_STEPS} Newton steps; try a larger tolerance")
