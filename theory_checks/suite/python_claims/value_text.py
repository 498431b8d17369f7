"""An author's Python values as text: exact for a witness, rounded for a reader."""

import re
from fractions import Fraction
from typing import Any

import numpy as np
from flint import acb, arb, ctx, fmpq

from ...numerics.values import ball, show
from .entries import Float


def exact_text(value: Any) -> str:
    """Write an argument or a value in the statement language, with no digit lost."""
    if isinstance(value, np.ndarray | np.generic):
        return exact_text(value.tolist())
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(exact_text, value))}]"
    if isinstance(value, set | frozenset):
        return f"{{{', '.join(sorted(map(exact_text, value)))}}}"
    if isinstance(value, float) and np.isfinite(value):
        return str(Fraction(value))
    if isinstance(value, complex):
        return f"{exact_text(value.real)} + {exact_text(value.imag)}*I"
    if isinstance(value, Fraction) or type(value) is int:
        return str(fmpq(value.numerator, value.denominator))  # Python will not print a very long integer.
    return re.sub(r" at 0x[0-9a-f]+", "", str(value))


def rounded_text(value: Any) -> str:
    """Write a value for a reader."""
    if isinstance(value, Float) and value.is_double:
        return str(complex(value.value) if isinstance(value.value, acb) else float(value.value))
    if isinstance(value, Float):  # With all its digits, as a relation may fail far down them.
        with ctx.workprec(value.bits):
            number = ball(value.value)
            return show(number, value.bits * 3 // 10) if number.is_finite() else str(number)
    if isinstance(value, arb | acb):
        return show(value) if value.is_finite() else "nan"
    if isinstance(value, np.ndarray | list | tuple) and np.ndim(np.asarray(value, dtype=object)):
        return f"[{', '.join(map(rounded_text, value))}]"
    return f"{value:.6g}" if isinstance(value, float | complex | np.inexact) else exact_text(value)
