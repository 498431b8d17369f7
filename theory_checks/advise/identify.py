"""Closed forms that a number may have. They are only ever proposals."""

from collections.abc import Iterator
from fractions import Fraction
from math import e, log, pi, sqrt

import mpmath
from flint import acb, arb, fmpq

from ..terms.tree import ONE, PI, ZERO, Call, E, Expr, I, Number
from .sites import divided, joined, negated, number, scaled

_SUMMANDS = {
    PI: mpmath.pi,
    Call("log", (Number(2),)): mpmath.ln2,
    Call("EulerGamma"): mpmath.euler,
    Call("**", (PI, Number(2))): mpmath.mp.constant(lambda *_: (mpmath.pi**2)._mpf_, "pi**2"),
    E: mpmath.e,
}
_ROOT_OF_PI = Call("sqrt", (PI,))
_UNITS = {
    ONE: 1.0, PI: pi, divided(ONE, PI): 1 / pi, E: e, divided(ONE, E): 1 / e, Call("log", (Number(2),)): log(2),
    _ROOT_OF_PI: sqrt(pi), divided(ONE, _ROOT_OF_PI): 1 / sqrt(pi), Call("**", (PI, Number(2))): pi**2,
    divided(ONE, Call("**", (PI, Number(2)))): pi**-2, Call("sqrt", (Number(2),)): sqrt(2),
    Call("sqrt", (Number(3),)): sqrt(3), Call("sqrt", (scaled(PI, Number(2)),)): sqrt(2 * pi),
    divided(ONE, Call("sqrt", (scaled(PI, Number(2)),))): 1 / sqrt(2 * pi), Call("EulerGamma"): 0.5772156649015329,
    Call("sqrt", (E,)): sqrt(e), divided(ONE, Call("log", (Number(2),))): 1 / log(2),
}  # fmt: skip


def identify(value: acb) -> Expr | None:
    """The closed form of a value that is known to many digits."""
    bits = min(value.rel_accuracy_bits(), 120) - 8
    if bits < 36:
        return None
    with mpmath.workprec(bits + 20):
        tolerance = mpmath.mpf(2) ** -bits
        real, imaginary = (
            ZERO if abs(part) < abs(value) * 2.0**-bits else _real(_to_mpmath(part), tolerance)
            for part in (value.real, value.imag)
        )
    if real is None or imaginary is None:
        return None
    return real if imaginary is ZERO else joined("+", [real, scaled(I, imaginary)])


def _to_mpmath(value: arb) -> mpmath.mpf:
    return mpmath.mpf(tuple(map(int, value.mid().man_exp())))


def _real(value: mpmath.mpf, tolerance: mpmath.mpf) -> Expr | None:
    if value < 0:
        size = _real(-value, tolerance)
        return size and negated(size)
    if not 1e-18 < value < 1e18:
        return None
    most = int(min(tolerance**-0.3, 10**6))
    if (ratio := _ratio(value, tolerance, most)) is not None:
        return Number(ratio)
    for half_powers in sorted(range(-8, 9), key=abs):
        power = power_of(PI, Fraction(abs(half_powers), 2))
        rest = value / mpmath.pi ** (half_powers / 2)
        for root in (1, 2, 3, 4):
            if (ratio := _ratio(rest**root, tolerance, most // 30)) is not None and ratio < most:
                factor = power_of(Number(ratio), Fraction(1, root))
                return scaled(power, factor) if half_powers >= 0 else divided(factor, power)
    for name, constant in _SUMMANDS.items():
        if relation := mpmath.pslq([value, +constant, 1], tol=tolerance * 64, maxcoeff=200, maxsteps=300):
            own, multiple, offset = relation
            if own and multiple:
                return joined("+", [scaled(name, number(fmpq(-multiple, own))), number(fmpq(-offset, own))])
    return None


def _ratio(value: mpmath.mpf, tolerance: mpmath.mpf, most: int) -> fmpq | None:
    near = (Fraction(int(value.man)) * Fraction(2) ** int(value.exp)).limit_denominator(max(most, 1))
    miss = abs(value * near.denominator - near.numerator)
    close = miss <= tolerance * near.numerator and miss * near.denominator < 1e-4
    return fmpq(near.numerator, near.denominator) if close else None


def power_of(base: Expr, exponent: Fraction) -> Expr:
    """For an exponent that is not negative."""
    if exponent in (0, 1) or base is ONE:
        return base if exponent else ONE
    if exponent == Fraction(1, 2):
        return Call("sqrt", (base,))
    return Call("**", (base, Number(exponent)))


def names_near(value: float, tolerance: float) -> Iterator[Expr]:
    """Plain multiples of familiar constants within ``tolerance`` of a value that is known only roughly."""
    if abs(value) <= tolerance:
        yield ZERO
        return
    for name, unit in _UNITS.items():
        ratio = Fraction(abs(value) / unit).limit_denominator(30 if name is ONE else 8)
        is_plain = ratio.numerator * ratio.denominator <= (200 if name is ONE else 12) or (
            name is ONE and ratio == int(ratio)
        )
        if ratio and is_plain and abs(ratio * unit - abs(value)) <= tolerance:
            size = Number(ratio) if name is ONE else scaled(name, Number(ratio))
            yield size if value > 0 else negated(size)


def decimal(value: Fraction, places: int) -> Expr:
    """A multiple of ``10**-places``, written with a point."""
    text = f"{float(abs(value)):.{max(places, 0)}f}"
    text = text.rstrip("0").rstrip(".") if "." in text else text
    size = Number(Fraction(text), text if "." in text else None)
    return size if value >= 0 else negated(size)
