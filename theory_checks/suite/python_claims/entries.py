"""Copies what an author passes to ``holds`` into arrays of immutable numbers: exact, balls, or floats."""

import decimal
import math
import numbers
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from flint import acb, arb, fmpq, fmpz
from numpy.typing import NDArray

DOUBLE_BITS = 53
MASKED = None
"""Stands for an entry that a masked array leaves out."""


@dataclass(frozen=True)
class Float:
    """A number of any floating-point type: its exact value, and the bits of precision that it was rounded to."""

    value: arb | acb | fmpq
    bits: int
    is_double: bool = False
    """Whether it is Python's own float or a narrower one. The other types leave the precision to the author."""


Entry: TypeAlias = int | Fraction | arb | acb | Float


def copy_of(name: str, value: Any) -> NDArray[Any]:
    """An array of entries, which shares nothing that can change with ``value``."""
    if value is np.ma.masked:
        return _single(MASKED)
    if (number := _number(value)) is not None:
        return _single(number)
    if hasattr(value, "tolist") and not isinstance(value, np.ndarray | np.generic):
        return copy_of(name, value.tolist())  # The matrices of FLINT, mpmath and SymPy; series and tensors.
    if hasattr(value, "__array__") and not isinstance(value, np.generic):
        array = np.ma.asarray(value)
        masks, items = np.ma.getmaskarray(array).flat, np.asarray(array).flat
        parts = [copy_of(name, np.ma.masked if masked else item) for masked, item in zip(masks, items, strict=True)]
        return _stacked(name, parts, array.shape)
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | Set):
        parts = [copy_of(name, item) for item in value]
        return _stacked(name, parts, (len(parts),))
    raise TypeError(
        f"{name} holds {value!r:.60}, a {type(value).__name__}. "
        "Pass an int, Fraction, arb, acb or float, or a list or array of them."
    )


def _single(entry: Entry | None) -> NDArray[Any]:
    array = np.empty((), dtype=object)
    array[()] = entry
    return array


def _stacked(name: str, parts: list[NDArray[Any]], shape: tuple[int, ...]) -> NDArray[Any]:
    if len(shapes := {part.shape for part in parts}) > 1:
        raise ValueError(f"the rows of {name} have different shapes, {sorted(shapes)}. Pass one row at a time.")
    return np.stack(parts).reshape(shape + parts[0].shape) if parts else np.empty(shape, dtype=object)


def _number(value: Any) -> Entry | None:
    if isinstance(value, numbers.Integral | fmpz | np.bool_):
        return int(value)
    if isinstance(value, numbers.Rational | fmpq):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, arb | acb):
        return value
    if isinstance(value, numbers.Complex) and not isinstance(value, numbers.Real):
        real, imaginary = _real_float(value.real), _real_float(value.imag)
        return real and imaginary and replace(real, value=acb(real.value, imaginary.value))
    return _real_float(value)


def _real_float(value: Any) -> Float | None:
    if isinstance(value, float | np.float32 | np.float16):
        return Float(arb(float(value)), DOUBLE_BITS, is_double=True)  # Less precision earns no more tolerance.
    if isinstance(value, np.longdouble):
        if not np.isfinite(value):
            return _real_float(float(value))
        top, power_of_two = value.as_integer_ratio()
        return Float(arb((top, 1 - power_of_two.bit_length())), np.finfo(value.dtype).nmant + 1)
    if isinstance(value, decimal.Decimal):
        digits = max(decimal.getcontext().prec, len(value.as_tuple().digits))
        exact = fmpq(*value.as_integer_ratio()) if value.is_finite() else arb.nan()
        return Float(exact, math.ceil(digits * math.log2(10)))
    if hasattr(value, "_mpf_"):  # The protocol of mpmath, which SymPy's floats follow.
        sign, mantissa, exponent, length = value._mpf_
        # Infinity and nan have no mantissa, but an exponent. A value may have been computed at a higher precision.
        exact = arb(((-1) ** sign * int(mantissa), int(exponent))) if mantissa or not exponent else arb.nan()
        return Float(exact, max(value.context.prec if hasattr(value, "context") else value._prec, int(length)))
    return None
