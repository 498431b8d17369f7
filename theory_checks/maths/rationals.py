"""Exact rational values of the numbers that solvers and users hand over."""

from fractions import Fraction
from typing import TypeAlias

import numpy as np
from flint import arb, fmpq, fmpq_mat
from numpy.typing import ArrayLike

Number: TypeAlias = "int | float | str | Fraction | fmpq"


def rational(value: Number) -> fmpq:
    """The exact value of a number. A float means its binary value, so write decimals as text.

    >>> rational("0.1"), rational(0.25), rational(0.1) == rational("0.1")
    (1/10, 1/4, False)
    """
    if isinstance(value, fmpq):
        return value
    numerator, denominator = Fraction(value).as_integer_ratio()
    return fmpq(int(numerator), int(denominator))


def rational_matrix(rows: ArrayLike) -> fmpq_mat:
    """The exact value of a two-dimensional array."""
    entries = np.asarray(rows, dtype=object)
    return fmpq_mat(*entries.shape, [rational(entry) for entry in entries.flat])


def midpoint(ball: arb) -> fmpq:
    """The exact midpoint of a finite ball."""
    mantissa, exponent = ball.mid().man_exp()
    return mantissa * fmpq(2) ** exponent
