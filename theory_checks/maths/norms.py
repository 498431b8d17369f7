r"""The norms of a function written as a mixture $g(x) = \int (w \cdot x)_+^\alpha d\mu(w)$ over the unit sphere.

$\gamma_1(g)$ is the least total variation of $\mu$, and $\gamma_2(g)$ the least $L^2$ norm of its density, so
$\gamma_1 \le \gamma_2$. A zonal function is given by the ``coefficients`` $a_k$ of its profile $\sum_k a_k P_{d,k}$.
"""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.optimize.elementwise import find_root
from scipy.special import expit, logsumexp

from .arguments import Floats, as_finite
from .harmonics import cosine_quadrature, legendre_series, log_harmonic_dimensions
from .kernels import activation_coefficients, gram_matrix, log_activation_coefficients

_INTERPOLATION_RESIDUAL = 1e-6


def _log_sizes(dimension: int, alpha: int, coefficients: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """The logarithms of |g_k|, |lambda_k| and N(d, k), over the degrees that g has."""
    values = as_finite("coefficients", coefficients, axes=1)
    present = values != 0
    log_counts = log_harmonic_dimensions(dimension, len(values) - 1)[present]
    log_multipliers = log_activation_coefficients(dimension, alpha, len(values) - 1)[present]
    return np.log(np.abs(values[present])) - log_counts / 2, log_multipliers, log_counts


def _log_length(logarithms: Floats) -> float:
    return float(logsumexp(2 * logarithms)) / 2 if logarithms.size else -math.inf


def gamma2_norm(dimension: int, alpha: int, coefficients: ArrayLike) -> float:
    r"""$\gamma_2(g) = (\sum_k \|g_k\|^2 / \lambda_k^2)^{1/2}$ for a zonal $g$.

    >>> round(gamma2_norm(4, 1, [0, 1]), 12)    # a linear function: 2 sqrt(d)
    4.0

    It is infinite if $g$ has any harmonic, however small, that the units lack. Set those of a computed series to 0.

    >>> gamma2_norm(4, 1, [0, 1, 0, 1e-17])
    inf
    """
    log_norms, log_multipliers, _ = _log_sizes(dimension, alpha, coefficients)
    return float(np.exp(_log_length(log_norms - log_multipliers)))


def gamma1_bounds(dimension: int, alpha: int, coefficients: ArrayLike) -> tuple[float, float]:
    r"""A lower and an upper bound on $\gamma_1(g)$ for a zonal $g$.

    Since $|P_{d,k}| \le 1$, every $\mu$ has total variation at least $|a_k| / (N(d, k) |\lambda_k|)$. The upper
    bound is the $L^1$ norm of the density that attains $\gamma_2$.

    >>> np.round(gamma1_bounds(3, 1, [0, 1]), 12)    # t = (t)_+ - (-t)_+ attains the lower one
    array([2., 3.])
    """
    log_norms, log_multipliers, log_counts = _log_sizes(dimension, alpha, coefficients)
    lower = float(np.exp(np.max(log_norms - log_counts / 2 - log_multipliers, initial=-np.inf)))
    values = np.asarray(coefficients, dtype=float)
    multipliers = activation_coefficients(dimension, alpha, len(values) - 1)
    if np.any((multipliers == 0) & (values != 0)):
        return lower, gamma2_norm(dimension, alpha, values)
    density = np.divide(values, multipliers, out=np.zeros_like(values), where=values != 0)
    return lower, _mean_absolute_value(dimension, density)


def _mean_absolute_value(dimension: int, coefficients: Floats) -> float:
    def series(cosines: ArrayLike) -> Floats:
        return legendre_series(dimension, coefficients, cosines)

    cosines, _ = cosine_quadrature(dimension, 4 * len(coefficients))
    crossings = np.flatnonzero(np.diff(series(cosines) > 0))
    zeros = find_root(series, (cosines[crossings + 1], cosines[crossings])).x
    cosines, weights = cosine_quadrature(dimension, len(coefficients), zeros)
    return float(weights @ np.abs(series(cosines)))


def approximation_error(dimension: int, alpha: int, coefficients: ArrayLike, budget: float) -> float:
    r"""The least $L^2$ distance from a zonal $g$ to a function with $\gamma_2 \le$ ``budget``.

    The nearest function is $\sum_k g_k / (1 + \mu / \lambda_k^2)$, with $\mu$ set to spend the budget.

    >>> round(approximation_error(3, 1, [1], budget=3), 12)    # the constant 1 has norm 4
    0.25
    """
    if not budget > 0:
        raise ValueError(f"budget is {budget!r}; it must be positive.")
    log_norms, log_multipliers, _ = _log_sizes(dimension, alpha, coefficients)
    reachable = np.isfinite(log_multipliers)
    log_costs, log_eigenvalues = (log_norms - log_multipliers)[reachable], 2 * log_multipliers[reachable]

    def log_overspend(log_penalty: float) -> float:
        return _log_length(log_costs - np.logaddexp(0, log_penalty - log_eigenvalues)) - math.log(budget)

    excess = log_overspend(-math.inf)
    lost = np.where(reachable, 0.0, 1.0)
    if excess > 0:
        # Below the first end no harmonic shrinks, to rounding; at the second each shrinks by more than the excess.
        log_penalty = brentq(log_overspend, log_eigenvalues.min() - 750, log_eigenvalues.max() + excess + 1)
        lost[reachable] = expit(log_penalty - log_eigenvalues)
    return float(np.linalg.norm(lost * np.exp(log_norms)))


def interpolation_norm(alpha: int, points: ArrayLike, values: ArrayLike) -> float:
    r"""The least $\gamma_2$ of a function with those ``values`` at the rows of ``points``.

    So it bounds from below the norm of any function sampled there, zonal or not.

    >>> round(interpolation_norm(1, [[1, 0]], [1]), 12)
    2.0

    It is infinite when no function fits, or none that floating point can find.

    >>> interpolation_norm(1, [[1, 0], [2, 0]], [1, 1])
    inf
    """
    gram, targets = gram_matrix(alpha, points), as_finite("values", values, axes=1)
    if len(targets) != len(gram):
        raise ValueError(f"There are {len(targets)} values for {len(gram)} points; give one value a point.")
    weights = np.linalg.lstsq(gram, targets)[0]
    if np.linalg.norm(gram @ weights - targets) > _INTERPOLATION_RESIDUAL * np.linalg.norm(targets):
        return math.inf
    return math.sqrt(weights @ targets)
