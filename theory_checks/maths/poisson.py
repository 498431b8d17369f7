r"""Poisson smoothing on the unit sphere of $R^d$: the harmonic of degree $k$ is damped by $r^k$."""

import math

import numpy as np
from numpy.typing import ArrayLike

from .arguments import Floats, as_cosines, require_dimension
from .harmonics import Profile, angle_quadrature


def _require_radius(radius: float) -> None:
    if not 0 <= radius < 1:
        raise ValueError(f"radius is {radius!r}; it must lie in [0, 1). The nearer to 1, the lighter the smoothing.")


def _log_kernel(dimension: int, radius: float, squared_chords: Floats) -> Floats:
    return math.log((1 - radius) * (1 + radius)) - dimension / 2 * np.log((1 - radius) ** 2 + radius * squared_chords)


def poisson_kernel(dimension: int, radius: float, cosines: ArrayLike) -> Floats:
    r"""$\sum_k r^k N(d, k) P_{d,k}(t) = (1 - r^2) / (1 + r^2 - 2 r t)^{d/2}$, which has mean 1 on the sphere.

    >>> poisson_kernel(2, 0.5, [-1, 1]) * 3
    array([1., 9.])
    """
    require_dimension(dimension)
    _require_radius(radius)
    return np.exp(_log_kernel(dimension, radius, 2 * (1 - as_cosines(cosines))))


def poisson_smoothing(
    dimension: int, radius: float, profile: Profile, cosines: ArrayLike, kinks: ArrayLike = ()
) -> Floats:
    r"""The profile of $\sum_k r^k g_k$ at ``cosines``, for the zonal function $g$ with that ``profile``.

    This is the harmonic extension of $g$ into the ball, at distance ``radius`` from the centre. It is computed as a
    mean against the kernel, with positive weights: in high dimension the series would lose every digit.

    >>> poisson_smoothing(5, 0.5, lambda t: 1 + t, [-1, 0, 1])
    array([0.5, 1. , 1.5])
    """
    require_dimension(dimension)
    _require_radius(radius)
    # The kernel varies on every scale from 1 - r up, and more sharply as the dimension grows.
    panels = math.ceil(math.sqrt(dimension) / 5 * math.log2(math.pi / (1 - radius)))
    scales = np.geomspace(1 - radius, math.pi, panels + 2)
    azimuths, azimuth_log_weights = _azimuth_quadrature(dimension, scales)
    kink_angles = np.arccos(as_cosines(kinks)).ravel()

    def smoothed(centre: float) -> float:
        cuts = np.concatenate([kink_angles, centre - scales, [centre], centre + scales])
        angles, log_weights = angle_quadrature(dimension, cuts=cuts)
        across = np.outer(np.sin(azimuths / 2) ** 2, np.sin(angles) * math.sin(centre))
        squared_chords = 4 * (np.sin((angles - centre) / 2) ** 2 + across)
        log_masses = _log_kernel(dimension, radius, squared_chords) + log_weights + azimuth_log_weights[:, None]
        masses = np.exp(log_masses).sum(axis=0)
        return float(np.sum(masses * profile(np.cos(angles))) / masses.sum())

    return np.vectorize(smoothed, otypes=[float])(np.arccos(as_cosines(cosines)))


def _azimuth_quadrature(dimension: int, cuts: Floats) -> tuple[Floats, Floats]:
    """The angle around the axis. On the circle it is 0 or pi."""
    if dimension == 2:
        return np.array([0, np.pi]), np.log([0.5, 0.5])
    return angle_quadrature(dimension - 1, cuts=cuts)
