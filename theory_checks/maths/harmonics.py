r"""Spherical harmonics on the unit sphere of $R^d$, for any ``dimension`` $d \ge 2$.

Means are taken under the uniform probability measure. A *zonal* function is $x \mapsto f(v \cdot x)$ for a unit
vector $v$, its axis; $f$ is its *profile*, a function on $[-1, 1]$ that takes and returns arrays.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator
from itertools import count, islice

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaln, gammaln

from .arguments import Floats, as_cosines, as_finite, require_dimension, require_integer

Profile = Callable[[Floats], Floats]

_PANEL_NODES, _PANEL_WEIGHTS = np.polynomial.legendre.leggauss(32)
_DEGREES_PER_PANEL = 12


def log_sphere_area(dimension: ArrayLike) -> Floats:
    """The logarithm of `sphere_area`, which stays in range where the area underflows (past dimension 438)."""
    dimensions = np.asarray(dimension)
    require_integer("dimension", dimensions.min(initial=1).item(), 1)
    return math.log(2) + dimensions / 2 * math.log(math.pi) - gammaln(dimensions / 2)


def sphere_area(dimension: ArrayLike) -> Floats:
    r"""$2 \pi^{d/2} / \Gamma(d/2)$, the area of the unit sphere of $R^d$.

    >>> sphere_area([2, 3]) / np.pi
    array([2., 4.])
    """
    return np.exp(log_sphere_area(dimension))


def harmonic_dimension(dimension: int, degree: int) -> int:
    r"""$N(d, k)$, the number of independent spherical harmonics of degree $k$, exactly.

    >>> [harmonic_dimension(3, degree) for degree in range(4)]
    [1, 3, 5, 7]
    """
    require_dimension(dimension)
    require_integer("degree", degree, 0)
    if degree == 0:
        return 1
    return math.comb(degree + dimension - 2, degree) + math.comb(degree + dimension - 3, degree - 1)


def log_harmonic_dimensions(dimension: int, max_degree: int) -> Floats:
    r"""$\log N(d, k)$ for $k = 0, \dots,$ ``max_degree``. $N$ itself soon passes the largest float."""
    require_dimension(dimension)
    require_integer("max_degree", max_degree, 0)
    degrees = np.arange(1, max_degree + 1)
    logarithms = np.log((2 * degrees + dimension - 2) / degrees) - np.log(degrees + dimension - 2)
    return np.concatenate([[0.0], logarithms - betaln(degrees, dimension - 1)])


def _legendre_rows(dimension: int, max_degree: int, cosines: ArrayLike) -> Iterator[Floats]:
    """Each degree in turn, so that memory does not grow with the degree."""
    require_dimension(dimension)
    require_integer("degree", max_degree, 0)
    return islice(_legendre_recurrence(dimension, as_cosines(cosines)), max_degree + 1)


def _legendre_recurrence(dimension: int, cosines: Floats) -> Iterator[Floats]:
    # The three-term recurrence, run on the differences P_k - P_(k-1) at |t|: in its usual form the
    # rounding error near the ends grows with the square of the degree.
    signs = np.copysign(1.0, cosines)
    offset = np.abs(cosines) - 1
    value, difference = np.abs(cosines), offset.copy()
    yield np.ones_like(cosines)
    for degree in count(1):
        yield value * signs if degree % 2 else value
        difference *= degree / (degree + dimension - 2)
        difference += (2 * degree + dimension - 2) / (degree + dimension - 2) * offset * value
        value = value + difference


def legendre(dimension: int, degree: int, cosines: ArrayLike) -> Floats:
    r"""$P_{d,k}(t)$, the profile of the zonal harmonic of degree $k$, normalised by $P_{d,k}(1) = 1$.

    It is Chebyshev's $T_k$ for $d = 2$ and Legendre's polynomial for $d = 3$, and $|P_{d,k}| \le 1$.

    >>> legendre(3, 2, [0, 0.5, 1])    # (3 t^2 - 1) / 2
    array([-0.5  , -0.125,  1.   ])

    The error is absolute: a value next to a zero has few correct digits.
    """
    return deque(_legendre_rows(dimension, degree, cosines), maxlen=1).pop()


def legendre_table(dimension: int, max_degree: int, cosines: ArrayLike) -> Floats:
    """`legendre` for every degree up to ``max_degree``, at the cost of the last one. Row k holds degree k.

    >>> legendre_table(2, 3, 0.5)    # cos(k pi / 3)
    array([ 1. ,  0.5, -0.5, -1. ])
    """
    rows = _legendre_rows(dimension, max_degree, cosines)
    table = np.empty((max_degree + 1, *np.shape(cosines)))
    for degree, row in enumerate(rows):
        table[degree] = row
    return table


def legendre_series(dimension: int, coefficients: ArrayLike, cosines: ArrayLike) -> Floats:
    r"""$\sum_k a_k P_{d,k}(t)$, with $a_k$ = ``coefficients[k]``.

    >>> legendre_series(3, [1 / 3, 0, 2 / 3], [0.5, 1])    # t^2
    array([0.25, 1.  ])
    """
    weights = as_finite("coefficients", coefficients, axes=1)
    total = np.zeros(np.shape(cosines))
    for weight, row in zip(weights, _legendre_rows(dimension, len(weights) - 1, cosines), strict=True):
        total += weight * row
    return total


def angle_quadrature(dimension: int, degree: int = 0, cuts: ArrayLike = ()) -> tuple[Floats, Floats]:
    r"""Angles in $(0, \pi)$ and the logarithms of their weights, for means over the angle to a fixed axis.

    The rule is Gauss's, on panels that end at the angles ``cuts`` and resolve polynomials of that ``degree`` in
    the cosine. In the angle the density $\sin^{d-2}$ is smooth; in the cosine it is not.
    """
    require_dimension(dimension)
    require_integer("degree", degree, 0)
    panels = 4 + math.isqrt(dimension) + degree // _DEGREES_PER_PANEL
    ends = np.union1d(np.linspace(0, np.pi, panels + 1), np.clip(cuts, 0, np.pi))
    half_widths = np.diff(ends)[:, None] / 2
    angles = (ends[:-1, None] + half_widths * (1 + _PANEL_NODES)).ravel()
    log_weights = np.log(half_widths * _PANEL_WEIGHTS).ravel() + (dimension - 2) * np.log(np.sin(angles))
    return angles, log_weights - np.log(np.exp(log_weights).sum())


def cosine_quadrature(dimension: int, degree: int = 0, kinks: ArrayLike = ()) -> tuple[Floats, Floats]:
    r"""Nodes and weights for the law of $t = v \cdot x$, with $x$ uniform on the sphere. The weights sum to 1.

    Accurate to rounding for polynomials of that ``degree`` times a factor that is smooth between the ``kinks``.

    >>> cosines, weights = cosine_quadrature(3, kinks=[0])    # t is uniform on [-1, 1]
    >>> print(round(weights @ np.abs(cosines), 12))
    0.5
    """
    angles, log_weights = angle_quadrature(dimension, degree, np.arccos(as_cosines(kinks)))
    return np.cos(angles), np.exp(log_weights)


def funk_hecke_coefficients(dimension: int, max_degree: int, profile: Profile, kinks: ArrayLike = ()) -> Floats:
    r"""$c_k = E[f(t) P_{d,k}(t)]$ for $k = 0, \dots,$ ``max_degree``.

    Averaging against $f(x \cdot y)$ multiplies each harmonic of degree $k$ by $c_k$, and
    $f = \sum_k N(d, k) c_k P_{d,k}$. Name in ``kinks`` each cosine at which $f$ is not smooth.

    >>> funk_hecke_coefficients(3, 2, lambda t: np.maximum(t, 0), kinks=[0]) * 48
    array([12.,  8.,  3.])

    The error is about $10^{-15} \|f\| / \sqrt{N(d, k)}$, and a coefficient below that is noise.
    """
    cosines, weights = cosine_quadrature(dimension, max_degree, kinks)
    weighted = weights * profile(cosines)
    return np.array([weighted @ row for row in _legendre_rows(dimension, max_degree, cosines)])
