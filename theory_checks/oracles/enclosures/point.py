"""A tree at one point, with every operator, and with exact algebra where balls cannot decide."""

from contextlib import suppress
from typing import Any

from flint import acb, arb, ctx, fmpq

from ...budget import Budget
from ...numerics import point as plain
from ...numerics.point import Point
from ...numerics.values import Undecided, Undefined, Value, ball, compare, narrowed, real_part
from ...terms.build import call
from ...terms.logic import ASYMPTOTICS, ORDERS
from ...terms.tree import INFINITIES, Binder, Call, Expr, Symbol


class Evaluator(plain.Evaluator):
    """A ``careful`` evaluator also asks exact algebra about every value that might be an integer in disguise."""

    def __init__(self, point: Point, budget: Budget, careful: bool = False, outer: "Evaluator | None" = None) -> None:
        super().__init__(point, budget, outer)
        self.careful = careful
        self.remarks: dict[Expr, str] = {}  # why a formula without two sides holds or fails

    def where(self, point: Point) -> "Evaluator":
        return Evaluator(point, self.budget, self.careful, self)

    def _compute(self, expr: Expr) -> Value:
        found = super()._compute(expr)
        return self._sharpened(expr, found) if self.careful and not isinstance(found, fmpq) else found

    def _operator(self, node: Binder) -> Value:
        if node.op == "Limit":
            from ..limits import limit_value

            return limit_value(node, self)
        ends = node.args[0].args if node.args[0].op == ".." else node.args if node.op in ("Sum", "Product") else ()
        if ends and not node.is_plain and not {*ends} & {*INFINITIES}:
            return super()._operator(node)
        from .operators import enclose

        return narrowed(enclose(node, self))

    def operator_series(self, node: Binder, variable: Symbol, length: int) -> list[Any]:
        from .operators import operator_series

        return operator_series(node, variable, length, self)

    def _beyond_arb(self, node: Expr) -> Value:
        from .operators import hyper_by_series

        return hyper_by_series(node, self) if node.op == "hyper" else super()._beyond_arb(node)

    def _predicate(self, formula: Expr) -> bool | None:
        if isinstance(formula, Binder) and formula.op in ASYMPTOTICS:
            from ..limits import asymptotic_truth

            return asymptotic_truth(formula, self)
        return super()._predicate(formula)

    def _too_close(self, op: str, difference: Expr) -> bool | None:
        if not self.careful:
            return None
        return op in ("==", "<=") if self._vanishes(difference) else self._after_cancelling(op, difference)

    def _after_cancelling(self, op: str, difference: Expr) -> bool | None:
        """Exact algebra can leave a difference, such as ``exp(-10**6)``, that no precision would reach."""
        from ...algebra import simplify
        from ...prove.facts import Facts

        closed = self.closed(difference)
        with self.budget.at_most(1000), suppress(Undecided, Undefined):
            if closed is not None:
                value = Evaluator({}, self.budget, outer=self).value(simplify(closed, Facts(), self.budget))
                return compare(op, real_part(value) if op in ORDERS else value)
        return None

    def _vanishes(self, expr: Expr) -> bool:
        from .exact import vanishes
        from .operators import without_plain_integrals

        closed = self.closed(expr)
        return closed is not None and vanishes(without_plain_integrals(closed, self.budget), self.budget)

    def _sharpened(self, expr: Expr, value: arb | acb) -> Value:
        """The value, with each part that is exactly an integer or a half made exact."""
        if isinstance(expr, Call) and not expr.args:
            return value
        real, imaginary = _candidate(value.real), _candidate(value.imag)
        if isinstance(value, arb):
            return real if real is not None and self._vanishes(expr - real) else value
        if real is not None and imaginary is not None and self._vanishes(expr - real - imaginary * Call("I")):
            return narrowed(acb(ball(real), ball(imaginary)))
        if imaginary == 0 and self._vanishes(call("im", expr)):
            return real_part(value)
        if real is not None and not value.real.is_exact() and self._vanishes(call("re", expr) - real):
            return acb(ball(real), value.imag)
        return value


def _candidate(part: arb) -> fmpq | None:
    if not (part.rad() < 2.0**-20 and abs(part) < arb(2) ** ctx.prec):
        return None
    doubled = (2 * part.mid() + 0.5).floor()
    # FLINT aborts the process if `unique_fmpz` meets a huge exponent, so it only gets a rounded number.
    return fmpq(doubled.unique_fmpz(), 2) if doubled.is_exact() and (2 * part).contains(doubled) else None
