"""Exact numbers near a float: the plainest rationals, and constants that it may be."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import exp, isfinite, log, pi

from flint import fmpq

from ..terms.build import call
from ..terms.tree import PI, ZERO, Expr, I, Number


def rational(value: float, digits: int = 17) -> Number:
    """The float, rounded to so many significant digits."""
    exact = Fraction(f"{value:.{digits - 1}e}")
    return Number(fmpq(exact.numerator, exact.denominator))


def complex_number(real: Expr, imaginary: Expr) -> Expr:
    return real if imaginary is ZERO else real + _multiple(imaginary, I)


def _multiple(factor: Expr, constant: Expr) -> Expr:
    """Written as people write it: ``-3*pi/2``."""
    if not isinstance(factor, Number):
        return factor * constant
    size = Number(abs(factor.value.p)) * constant / Number(factor.value.q)
    return size if factor.value > 0 else -size


def constants_near(value: float, tolerance: float = 1e-7) -> Iterator[Expr]:
    """Simple fractions, and their multiples of pi, roots, logarithms and exponentials, that the value may be."""
    if abs(value) < tolerance:
        yield ZERO
        return
    sign = 1 if value > 0 else -1
    forms: list[tuple[float, Callable[[Expr], Expr]]] = [
        (value, lambda q: q),
        (value / pi, lambda q: _multiple(q, PI)),
        (value * value, lambda q: sign * call("sqrt", q)),
        (log(abs(value)), lambda q: sign * call("exp", q)),
        (exp(min(value, 50)), lambda q: call("log", q)),
        (value**3 if abs(value) < 1e50 else 0, lambda q: sign * (sign * q) ** fmpq(1, 3)),
    ]
    for position, (image, undo) in enumerate(forms):
        simple = Fraction(image).limit_denominator(200 if position else 2000) if isfinite(image) else Fraction(0)
        if simple and abs(simple - image) <= tolerance * max(1, abs(image)) and (not position or abs(simple) < 1e4):
            yield undo(Number(fmpq(simple.numerator, simple.denominator)))
