"""A tree at one point, with exact algebra where balls cannot decide. Each oracle adds its operators."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Self

from flint import acb, arb, ctx, fmpq

from ..budget import Budget
from ..numerics import point as plain
from ..numerics.point import Point
from ..numerics.values import Undecided, Undefined, Value, ball, compare, narrowed, real_part
from ..polynomial.normal import normal_form
from ..semantics.definedness import defined
from ..terms.build import call
from ..terms.kinds import is_polynomial
from ..terms.logic import ORDERS, equal, fails, for_all, implies
from ..terms.sets import COMPLEXES, INTEGERS, REALS
from ..terms.tree import Call, Expr, Kind
from . import Account
from .adviser import Advice

_ATTEMPTS = ((64, False), (256, False), (256, True), (2048, False), (2048, True), (8192, False), (20_000, False))
_NUMBERS = {Kind.INTEGER: INTEGERS, Kind.REAL: REALS, Kind.COMPLEX: COMPLEXES}


class Evaluator(plain.Evaluator):
    """A ``careful`` evaluator also asks exact algebra about every value that might be an integer in disguise."""

    def __init__(
        self,
        point: Point,
        budget: Budget,
        careful: bool = False,
        outer: "Evaluator | None" = None,
        advice: Advice | None = None,
    ) -> None:
        super().__init__(point, budget, outer)
        self.careful = careful
        self.advice: Advice = advice or (outer.advice if outer else Advice())
        self.remarks: dict[Expr, str] = {}  # why a formula without two sides holds or fails

    @classmethod
    def ever_more_thorough(cls, point: Point, budget: Budget, advice: Advice, most: int) -> Iterator[tuple[int, Self]]:
        """Evaluators, each with the precision to use it at."""
        return ((bits, cls(point, budget, careful, advice=advice)) for bits, careful in _ATTEMPTS if bits <= most)

    @classmethod
    def established(cls, formula: Expr, advice: Advice, budget: Budget) -> tuple[Expr, Account] | None:
        """That a formula without free symbols holds, or that it fails."""
        for bits, at in () if formula.free else cls.ever_more_thorough({}, budget, advice, _ATTEMPTS[-1][0]):
            with ctx.workprec(bits), suppress(Undecided):
                conclusion = formula if at.is_true(formula) else fails(formula)
                return conclusion, Account("evaluation", (f"{conclusion}, by rigorous evaluation",))
        return None

    def where(self, point: Point) -> Self:
        return type(self)(point, self.budget, self.careful, self)

    def anew(self, point: Point, careful: bool = False) -> Self:
        """One that takes no value from this one, whose precision may be lower."""
        return type(self)(point, self.budget, careful, advice=self.advice)

    def vanishes(self, expr: Expr) -> bool:
        """Whether a tree that is defined at the point is shown to be exactly 0 there, which no ball can."""
        self.budget.spend(20 + min(expr.size, 1000))
        term = self._in_closed_form(self.closed(expr) or expr)
        if not normal_form(term) or is_polynomial(term):
            return not normal_form(term)
        claim = implies(defined(term), equal(0, term)) if term.free else equal(0, term)
        for x in sorted(term.free, key=lambda x: (x.name, x.origin)):
            claim = for_all(x, _NUMBERS[x.kind], claim)
        return self.advice.holds(claim)

    def _in_closed_form(self, term: Expr) -> Expr:
        return term

    def _compute(self, expr: Expr) -> Value:
        found = super()._compute(expr)
        return self._sharpened(expr, found) if self.careful and not isinstance(found, fmpq) else found

    def _too_close(self, op: str, difference: Expr) -> bool | None:
        closed = self.closed(difference) if self.careful else None
        terms = difference.args if difference.op == "+" else [difference]
        if closed is None or not all(_is_narrow(self.value(part)) for part in terms):
            return None
        return op in ("==", "<=") if self.vanishes(closed) else self._after_cancelling(op, closed)

    def _after_cancelling(self, op: str, difference: Expr) -> bool | None:
        """Exact algebra can leave a difference, such as ``exp(-10**6)``, that no precision would reach."""
        with self.budget.at_most(1000), suppress(Undecided, Undefined):
            rest = normal_form(self.advice.simpler(difference)).tree
            value = type(self)({}, self.budget, outer=self).value(rest)
            return compare(op, real_part(value) if op in ORDERS else value)
        return None

    def _sharpened(self, expr: Expr, value: arb | acb) -> Value:
        """The value, with each part that is exactly an integer or a half made exact."""
        if isinstance(expr, Call) and not expr.args:
            return value
        real, imaginary = _candidate(value.real), _candidate(value.imag)
        if (real is None and imaginary is None) or (real is None and isinstance(value, arb)) or not self.closed(expr):
            return value
        if isinstance(value, arb):
            return real if real is not None and self.vanishes(expr - real) else value
        if real is not None and imaginary is not None and self.vanishes(expr - real - imaginary * Call("I")):
            return narrowed(acb(ball(real), ball(imaginary)))
        if imaginary == 0 and self.vanishes(call("im", expr)):
            return real_part(value)
        if real is not None and not value.real.is_exact() and self.vanishes(call("re", expr) - real):
            return acb(ball(real), value.imag)
        return value


def _is_narrow(value: Value) -> bool:
    """Wide balls that overlap are no reason to think that their values are equal."""
    return isinstance(value, fmpq) or value.rel_one_accuracy_bits() > 20


def _candidate(part: arb) -> fmpq | None:
    if not (part.rad() < 2.0**-20 and abs(part) < arb(2) ** ctx.prec):
        return None
    doubled = (2 * part.mid() + 0.5).floor()
    # FLINT aborts the process if `unique_fmpz` meets a huge exponent, so it only gets a rounded number.
    return fmpq(doubled.unique_fmpz(), 2) if doubled.is_exact() and (2 * part).contains(doubled) else None
