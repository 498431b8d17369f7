"""Kernels on the sphere that depend on the inner product alone, and their exact expansion in Legendre polynomials."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import comb, factorial
from typing import TypeVar

import numpy as np
from flint import arb, fmpq, fmpq_poly
from numpy.typing import ArrayLike

from .arguments import Floats, require_dimension, require_integer

Scalar = TypeVar("Scalar", fmpq, arb)
_BLOCK = 2**15


@dataclass(frozen=True)
class DotProductKernel:
    r"""$k(x, y) = \kappa(x \cdot y)$, where $\kappa(t) = \sum_j \kappa_j t^j$, $\kappa_j \ge 0$ and $\kappa(1) = 1$.

    >>> GAUSSIAN(np.eye(2), np.eye(2)).round(4)
    array([[1.    , 0.3679],
           [0.3679, 1.    ]])
    """

    name: str
    profile: Callable[[Floats], Floats]
    r"""$\kappa$, on arrays."""
    taylor: Callable[[int], fmpq | arb]
    r"""$\kappa_j$, exactly or as a ball at the working precision."""

    def __call__(self, left: ArrayLike, right: ArrayLike) -> Floats:
        values = np.asarray(left, dtype=float) @ np.asarray(right, dtype=float).T
        if values.size <= _BLOCK:
            return self.profile(values)
        for block in np.array_split(values.reshape(-1), values.size // _BLOCK):
            block[:] = self.profile(block)  # So the profile's own arrays stay small.
        return values


def polynomial_kernel(degree: int) -> DotProductKernel:
    r"""$((1 + t)/2)^\text{degree}$."""
    require_integer("degree", degree, 1)
    return DotProductKernel(
        f"((1 + t)/2)^{degree}", lambda t: ((1 + t) / 2) ** degree, lambda power: fmpq(comb(degree, power), 2**degree)
    )


LINEAR = DotProductKernel("t", lambda t: t, lambda power: fmpq(int(power == 1)))
GAUSSIAN = DotProductKernel("exp(t - 1)", lambda t: np.exp(t - 1), lambda power: arb(-1).exp() / factorial(power))
INVERSE = DotProductKernel("1/(2 - t)", lambda t: 1 / (2 - t), lambda power: fmpq(1, 2 ** (power + 1)))


def legendre_expansion(dimension: int, taylor: Sequence[Scalar]) -> list[Scalar]:
    r"""The $b_n$ with $\sum_j \text{taylor}_j t^j = \sum_n b_n P_n(t)$, for the sphere of $\mathbb R^\text{dimension}$.

    >>> legendre_expansion(3, [fmpq(1, 8), fmpq(3, 8), fmpq(3, 8), fmpq(1, 8)])
    [1/4, 9/20, 1/4, 1/20]
    """
    # Horner's rule in the Legendre basis. No term is ever subtracted.
    down = np.array(_downward_shares(dimension, len(taylor)))
    up = 1 - down
    expansion = np.array([], dtype=object)
    for coefficient in reversed(taylor):
        size = len(expansion)
        raised = np.concatenate([np.array([coefficient]), expansion * up[:size]])
        raised[: max(size - 1, 0)] += (expansion * down[:size])[1:]
        expansion = raised
    return list(expansion)


def legendre_polynomials(dimension: int, max_degree: int) -> list[fmpq_poly]:
    """The polynomials of `harmonics.legendre`, with exact coefficients, from degree 0 up.

    >>> legendre_polynomials(3, 2)[2]
    3/2*x^2 + (-1/2)
    """
    previous, polynomials = fmpq_poly([]), [fmpq_poly([1])]
    for down in _downward_shares(dimension, max_degree):
        polynomials.append((polynomials[-1].left_shift(1) - down * previous) / (1 - down))
        previous = polynomials[-2]
    return polynomials


def _downward_shares(dimension: int, count: int) -> list[fmpq]:
    """The s_n in ``t P_n = (1 - s_n) P_(n+1) + s_n P_(n-1)``."""
    require_dimension(dimension)
    require_integer("degree", count, 0)
    return [fmpq(n, 2 * n + dimension - 2) if n else fmpq(0) for n in range(count)]
