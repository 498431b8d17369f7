"""Elementary functions of arrays of floats, from the operations that IEEE 754 specifies.

NumPy promises no accuracy for its own: its cosine can be thousands of units off. These use only ``+ - * /`` and
``sqrt``, which err by at most u = 2**-53 of their result, and exact roundings to integers and scalings by 2**k.

Each function errs by less than ``ERROR`` = 512u of its value, plus 2**-1000 for underflow. A value of 2**1022 or more,
or one at an argument that large, may come out infinite, with the right sign. Each docstring gives its own count.
Run them under ``numpy.errstate(all="ignore")``.
"""

from collections.abc import Sequence
from math import factorial, inf, pi
from typing import Any

import numpy as np

Floats = Any
ERROR = 2.0**-44

_LOG_2_HEAD, _LOG_2_TAIL = float.fromhex("0x1.62e42feep-1"), float.fromhex("0x1.a39ef35793c76p-33")
"""The head has 32 bits, so its product with an exponent is exact. Their sum is within 2**-85 of log(2)."""
_LOG_2 = _LOG_2_HEAD + _LOG_2_TAIL
_EXP_SERIES = [1 / factorial(k + 1) for k in range(13)]
_SINE_SERIES = [(-1) ** k / factorial(2 * k + 1) for k in range(11)]
_ATANH_SERIES = [1 / (2 * k + 1) for k in range(11)]


def _horner(coefficients: Sequence[float], x: Floats) -> Floats:
    """With at most 13 rounded coefficients, it errs by less than 26u times the sum of the sizes of the terms."""
    total = x * coefficients[-1]
    for coefficient in coefficients[-2:0:-1]:
        total += coefficient
        total *= x
    total += coefficients[0]
    return total


def exp(x: Floats) -> Floats:
    """Within 30u, from r = x - k*log(2). As |r| < 0.35, the terms that are left out come to less than u.

    Past 800, exp has overflowed or underflowed.
    """
    x = np.minimum(np.maximum(x, -800.0), 800.0)
    k = np.rint(x / _LOG_2)
    r = x - k * _LOG_2_HEAD - k * _LOG_2_TAIL
    return np.ldexp(1 + r * _horner(_EXP_SERIES, r), k.astype(np.intc))


def log(x: Floats) -> Floats:
    """For x >= 0, within 50u. With x = m*2**k and 0.707 <= m < 1.414, log(m) cancels about half of k*log(2) at most.

    And log(m) = 2*atanh(s) for s = (m - 1)/(m + 1), within 35u, as s**22, which is cut, is below u.
    """
    mantissa, k = np.frexp(x)
    is_small = mantissa < 0.707
    excess = mantissa + mantissa * is_small - 1
    s = excess / (2 + excess)
    value = (k - is_small) * _LOG_2 + 2 * s * _horner(_ATANH_SERIES, s * s)
    return np.where((x > 0) & (x < inf), value, (x - 1) * inf)


def sin_pi(x: Floats) -> Floats:
    """sin(pi*x), within 80u: the nearest integer is taken off exactly, and the sizes of the terms add up to sinh.

    Up to pi/2, sinh is at most 2.31 times the sine, and the terms that are left out come to less than u.
    """
    k = np.rint(x)
    angle, parity = (x - k) * pi, k - 2 * np.floor(k / 2)
    return (1 - 2 * parity) * angle * _horner(_SINE_SERIES, angle * angle)


def atan(x: Floats) -> Floats:
    """Within 50u. Halving an angle of at most pi/4 twice leaves a tangent t < 0.2, and t**22/23, cut, is below u."""
    size = np.abs(x)
    t = np.minimum(size, 1 / size)
    for _ in range(2):
        t /= 1 + np.sqrt(1 + t * t)
    angle = 4 * t * _horner(_ATANH_SERIES, -t * t)
    return np.copysign(np.where(size > 1, pi / 2 - angle, angle), x)
