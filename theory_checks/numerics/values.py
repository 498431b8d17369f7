"""Rigorous values: exact rationals and finite balls. A value of type ``arb`` is known to be real."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias

from flint import acb, acb_poly, arb, arb_poly, ctx, fmpq, fmpq_poly

Value: TypeAlias = fmpq | arb | acb


class Undecided(Exception):
    """Nothing could be shown, at this precision or by these methods."""


class Undefined(Exception):
    """The expression certainly has no finite value here."""


class Infinite(Undefined):
    """A sum, product, integral or limit that certainly tends to +oo (sign 1) or -oo (sign -1)."""

    def __init__(self, reason: str, sign: int) -> None:
        super().__init__(reason)
        self.sign = sign


@contextmanager
def capped(length: int) -> Iterator[None]:
    """FLINT cuts every series to the length that is set here."""
    before, ctx.cap = ctx.cap, length
    try:
        yield
    finally:
        ctx.cap = before


def ball(value: Value) -> arb | acb:
    if isinstance(value, fmpq):
        return arb(value.p) if value.q == 1 else arb(value)
    return value


def narrowed(value: Value) -> Value:
    """The narrowest type that certainly holds the value."""
    if isinstance(value, fmpq):
        return value if value.height_bits() <= 128 * ctx.prec else arb(value)
    if isinstance(value, acb):
        if not value.imag.is_zero():
            return value
        value = value.real
    if value.is_exact():
        mantissa, exponent = value.man_exp()
        if abs(exponent) <= ctx.prec:
            return fmpq(mantissa) * fmpq(2) ** int(exponent)
    return value


def real_part(value: Value) -> fmpq | arb:
    return value.real if isinstance(value, acb) else value


def polynomial_at(polynomial: fmpq_poly, x: arb | acb) -> arb | acb:
    # Expanded coefficients cancel: pay for that in bits.
    with ctx.workprec(ctx.prec + 2 * max(0, polynomial.degree())):
        return arb_poly(polynomial)(x) if isinstance(x, arb) else acb_poly(arb_poly(polynomial))(x)


def compare(relation: str, difference: Value) -> bool | None:
    """Whether ``difference relation 0``; ``None`` if the ball is too wide to tell."""
    if relation in ("==", "!="):
        vanishes = True if difference == 0 else False if difference != 0 else None
        return vanishes if vanishes is None or relation == "==" else not vanishes
    if relation == "<":
        return True if difference < 0 else False if difference >= 0 else None
    return True if difference <= 0 else False if difference > 0 else None


def show(value: Value, digits: int = 12) -> str:
    """The exact value if it is short, else digits that are all right but perhaps the last."""
    if isinstance(value, fmpq) and value.height_bits() <= 100:
        return str(value)
    value = ball(value)
    if isinstance(value, acb):
        imaginary = show(value.imag, digits)
        return f"{show(value.real, digits)} {f'- {imaginary[1:]}' if imaginary[0] == '-' else f'+ {imaginary}'}*I"
    if value.is_zero():
        return "0"
    if value.contains(0):
        return f"0 ± {value.abs_upper().str(2, radius=False)}"
    return str(value.str(digits, radius=False) if value.rel_accuracy_bits() > 8 else value.str(digits))
