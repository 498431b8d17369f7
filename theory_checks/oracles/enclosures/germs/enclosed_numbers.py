"""Enclosed numbers that remember how they were made, so that an exact cancellation can be shown when it matters."""

from collections.abc import Callable

from flint import acb, arb, ctx, fmpq

from ....numerics.values import Undecided, Value, ball, narrowed
from ....terms.build import call
from ....terms.tree import Expr, I, Number
from .. import Evaluator


class Constant:
    __slots__ = ("_recipe", "value")

    def __init__(self, value: Value, recipe: Expr | Callable[[], Expr] | None = None) -> None:
        """Only a rational needs no recipe."""
        self.value, self._recipe = value, recipe

    @classmethod
    def of(cls, expr: Expr, at: Evaluator) -> "Constant":
        return cls(at.value(expr), expr)

    @property
    def tree(self) -> Expr:
        if isinstance(self.value, fmpq):
            return Number(self.value)
        assert self._recipe is not None
        if not isinstance(self._recipe, Expr):
            self._recipe = self._recipe()
        return self._recipe

    def __add__(self, other: "Constant") -> "Constant":
        return Constant(self.value + other.value, lambda: self.tree + other.tree)

    def __mul__(self, other: "Constant") -> "Constant":
        return Constant(self.value * other.value, lambda: self.tree * other.tree)

    def __neg__(self) -> "Constant":
        return Constant(-self.value, lambda: -self.tree)

    def conjugate(self) -> "Constant":
        if not isinstance(self.value, acb):
            return self
        return Constant(self.value.conjugate(), lambda: call("conjugate", self.tree))

    def real(self) -> "Constant":
        return Constant(self.value.real, lambda: call("re", self.tree)) if isinstance(self.value, acb) else self

    def is_zero(self, at: Evaluator) -> bool:
        """Whether it is shown to be exactly 0."""
        return bool(self.value == 0) or (ball(self.value).contains(0) and at.vanishes(self.tree))

    def sharpened(self, at: Evaluator) -> "Constant":
        """The same number, with a part that is exactly an integer or a half made exact."""
        value = narrowed(self.value)
        if isinstance(value, fmpq):
            return Constant(value)
        real, imaginary = value.real, value.imag
        nearest = (2 * real.mid() + 0.5).floor()
        half = nearest.unique_fmpz() if abs(real) < 2**32 and (2 * real).contains(nearest) else None
        if half is not None and imaginary.contains(0) and at.vanishes(self.tree - fmpq(half, 2)):
            return Constant(fmpq(half, 2))
        if isinstance(value, acb):
            if imaginary.contains(0) and at.vanishes(call("im", self.tree)):
                imaginary = arb(0)
            if half is not None and not real.is_exact() and at.vanishes(call("re", self.tree) - fmpq(half, 2)):
                real = arb(fmpq(half, 2))
            value = narrowed(acb(real, imaginary))
        return Constant(value, self.tree)


UNIT, IMAGINARY_UNIT = Constant(fmpq(1)), Constant(acb(0, 1), I)


def size(value: Value) -> arb:
    """An upper bound on the modulus."""
    return ball(value).abs_upper()


def whole_above(value: arb) -> int:
    if not abs(value) < 2.0**1000:
        raise Undecided("a number is out of range")
    return int(value.abs_upper().ceil().unique_fmpz())


def rational(exact: arb) -> fmpq:
    mantissa, exponent = exact.man_exp()
    if abs(exponent) > 20_000:
        raise Undecided("a number is out of range")
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def widened(value: Value, error: arb, real: bool) -> arb | acb:
    """The ball of the numbers within ``error`` of the value: of the real ones, if ``real``."""
    spread = arb(0, error.abs_upper())
    return ball(value).real + spread if real else acb(ball(value)) + acb(spread, spread)


def cost() -> int:
    """Budget units for one ball operation."""
    return 1 + ctx.prec // 512
