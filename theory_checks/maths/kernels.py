r"""The units $x \mapsto (w \cdot x)_+^\alpha$ with $w$ uniform on the unit sphere of $R^d$, and their kernels.

``alpha`` is a non-negative integer: 0 is the step (which is 0 at 0), 1 the ReLU. Points are the rows of a matrix.
For units with a bias, `lift` the points first.
"""

import math

import numpy as np
from flint import arb, ctx
from numpy.typing import ArrayLike

from .arguments import Floats, as_cosines, as_finite, require_dimension, require_integer
from .threads import one_thread

_BLOCK_ENTRIES = 2**15
"""A block of a Gram matrix, with its temporaries, stays in the processor's cache."""

_NEARLY_PARALLEL = 1 - 1e-4


def activation(alpha: int, inputs: ArrayLike) -> Floats:
    r"""$(u)_+^\alpha$, with $0^0 = 0$.

    >>> activation(0, [-1, 0, 2]), activation(2, [-1, 0, 2])
    (array([0., 0., 1.]), array([0., 0., 4.]))
    """
    require_integer("alpha", alpha, 0)
    values = np.asarray(inputs, dtype=float)
    return np.maximum(values, 0) ** alpha if alpha else np.heaviside(values, 0)


def lift(points: ArrayLike, radius: float = 1.0) -> Floats:
    """Each row x as (x / radius, 1), so that the last weight of a unit is its bias.

    >>> lift([[1, 2]], radius=2)
    array([[0.5, 1. , 1. ]])
    """
    if not 0 < radius < math.inf:
        raise ValueError(f"radius is {radius!r}; it must be positive and finite.")
    rows = as_finite("points", points, axes=2)
    return np.column_stack([rows / radius, np.ones(len(rows))])


def _moment(dimension: int, power: int) -> float:
    """The mean of (t)_+^power, for one coordinate t of a point of the sphere."""
    with ctx.workprec(128):
        half_power = arb(int(power)) / 2
        return float(arb(0.5).rising(half_power) / arb(dimension / 2).rising(half_power) / 2)


def _coefficient_factors(dimension: int, alpha: int, max_degree: int) -> Floats:
    """Rows that start with (lambda_0, lambda_1) and go on with the ratios lambda_(k+2) / lambda_k."""
    require_dimension(dimension)
    require_integer("alpha", alpha, 0)
    require_integer("max_degree", max_degree, 0)
    degrees = np.arange(max_degree // 2 * 2, dtype=float)
    first = [_moment(dimension, alpha), _moment(dimension, alpha + 1)]
    return np.concatenate([first, (alpha - degrees) / (degrees + (dimension + alpha))]).reshape(-1, 2)


def activation_coefficients(dimension: int, alpha: int, max_degree: int) -> Floats:
    r"""$\lambda_k = E[(t)_+^\alpha P_{d,k}(t)]$ for $k = 0, \dots,$ ``max_degree``, to full relative accuracy.

    They carry signs, and are exactly 0 where $k - \alpha$ is positive and even. The kernel's eigenvalues are
    their squares.

    >>> activation_coefficients(3, 1, 4) * 96
    array([24., 16.,  6.,  0., -1.])

    At high degree in high dimension they underflow to 0; `log_activation_coefficients` does not.
    """
    return np.cumprod(_coefficient_factors(dimension, alpha, max_degree), axis=0).ravel()[: max_degree + 1] + 0.0


def log_activation_coefficients(dimension: int, alpha: int, max_degree: int) -> Floats:
    r"""$\log |\lambda_k|$ for $k = 0, \dots,$ ``max_degree``; it is $-\infty$ only where $\lambda_k = 0$."""
    with np.errstate(divide="ignore"):
        logarithms = np.log(np.abs(_coefficient_factors(dimension, alpha, max_degree)))
    return np.cumsum(logarithms, axis=0).ravel()[: max_degree + 1]


def _profile(dimension: int, alpha: int, cosines: Floats, supplements: Floats) -> Floats:
    """The kernel from the cosine of the angle and from pi minus the angle, by a recurrence in alpha."""
    previous = supplements * (0.5 / np.pi)
    if alpha == 0:
        return previous
    squared_sines = (1 - cosines) * (1 + cosines)
    current = (np.sqrt(squared_sines) + supplements * cosines) / (2 * np.pi * dimension)
    for power in range(1, alpha):
        correction = power**2 / (dimension + 2 * power - 2) * squared_sines * previous
        previous, current = current, ((2 * power + 1) * cosines * current + correction) / (dimension + 2 * power)
    return current


def kernel_profile(dimension: int, alpha: int, cosines: ArrayLike) -> Floats:
    r"""$E_w[(w \cdot x)_+^\alpha (w \cdot y)_+^\alpha]$ for unit vectors with $x \cdot y$ = ``cosines``.

    >>> kernel_profile(3, 0, [-1, 0, 1])    # the share of the sphere in both half-spaces
    array([0.  , 0.25, 0.5 ])
    """
    require_dimension(dimension)
    require_integer("alpha", alpha, 0)
    values = as_cosines(cosines)
    return _profile(dimension, alpha, values, np.arccos(-values))


def _polar(name: str, points: ArrayLike) -> tuple[Floats, Floats]:
    rows = as_finite(name, points, axes=2)
    lengths = np.linalg.norm(rows, axis=1)
    return lengths, rows / np.where(lengths > 0, lengths, 1)[:, None]


def _unit_gram(alpha: int, left: Floats, right: Floats) -> Floats:
    cosines = left @ right.T
    np.clip(cosines, -1, 1, out=cosines)
    supplements = np.arccos(-cosines)
    if alpha == 0:
        # The step's kernel has infinite slope at cosines of 1 and -1, so there the angle comes from the chords.
        rows, columns = np.divmod(np.flatnonzero(np.abs(cosines) > _NEARLY_PARALLEL), len(right))
        chords = [np.linalg.norm(left[rows] + sign * right[columns], axis=1) for sign in (1, -1)]
        supplements[rows, columns] = 2 * np.arctan2(*chords)
    return _profile(left.shape[1], alpha, cosines, supplements)


@one_thread()
def gram_matrix(alpha: int, points: ArrayLike, others: ArrayLike | None = None) -> Floats:
    r"""$E_w[(w \cdot x)_+^\alpha (w \cdot y)_+^\alpha]$ for each row $x$ of ``points`` and $y$ of ``others``.

    The rows may have any length. ``others`` defaults to ``points``.

    >>> gram_matrix(1, [[1, 0], [-2, 0]])
    array([[0.25, 0.  ],
           [0.  , 1.  ]])
    """
    require_integer("alpha", alpha, 0)
    left_lengths, left = _polar("points", points)
    right_lengths, right = (left_lengths, left) if others is None else _polar("others", others)
    if left.shape[1] != right.shape[1]:
        raise ValueError(f"points has {left.shape[1]} columns and others has {right.shape[1]}; they must agree.")
    left_scales, right_scales = activation(alpha, left_lengths), activation(alpha, right_lengths)
    scaled = (left_scales != 1).any() or (right_scales != 1).any()
    gram = np.empty((len(left), len(right)))
    height = max(32, _BLOCK_ENTRIES // len(right))
    for start in range(0, len(left), height):
        rows, columns = slice(start, start + height), slice(start if others is None else 0, None)
        block = _unit_gram(alpha, left[rows], right[columns])
        if scaled:
            block *= left_scales[rows, None] * right_scales[columns]
        gram[rows, columns] = block
        if others is None:
            gram[columns, rows] = block.T
    return gram


def random_directions(dimension: int, count: int, seed: int | np.random.Generator) -> Floats:
    """``count`` independent points, uniform on the unit sphere, as rows."""
    require_integer("dimension", dimension, 1)
    require_integer("count", count, 1)
    return _polar("directions", np.random.default_rng(seed).standard_normal((count, dimension)))[1]


def random_features(alpha: int, points: ArrayLike, count: int, seed: int | np.random.Generator) -> Floats:
    """``count`` random units at each point, scaled so that ``features @ features.T`` has mean `gram_matrix`.

    The same integer ``seed`` gives the same units, so it can be used again on new points.

    >>> features = random_features(1, [[1, 0], [0, 1]], count=100_000, seed=0)
    >>> np.allclose(features @ features.T, gram_matrix(1, [[1, 0], [0, 1]]), atol=0.01)
    True
    """
    rows = as_finite("points", points, axes=2)
    return activation(alpha, rows @ random_directions(rows.shape[1], count, seed).T) / math.sqrt(count)
