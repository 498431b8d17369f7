"""Values at one arbitrary point. They only say what is worth trying."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from flint import acb, arb, ctx, fmpq

from ..numerics.ranges import is_finite
from ..numerics.values import Value, ball
from ..oracles.enclosures import Evaluator
from ..prove import signs
from ..terms.logic import all_of, unequal
from ..terms.tree import Binder, Expr, I, Kind, Number, Symbol, walk
from .forms import Form

if TYPE_CHECKING:
    from .context import Context

BITS = 320


def floor_of(value: Value) -> int | None:
    """The floor of the real part, if the ball fixes it. Arb aborts when asked for the integer in an extreme ball."""
    real = ball(value).real
    found = real.floor().unique_fmpz() if abs(real) < arb(2) ** BITS else None
    return None if found is None else int(found)


class Probe:
    def __init__(self, context: Context) -> None:
        self.context = context

    def _coordinate(self, symbol: Symbol) -> Expr:
        share = Fraction(2 * (hash(symbol) % 400_009) + 100_003, 1_000_003)
        values = signs.bounds(symbol, self.context.facts)
        low = values.low if is_finite(values.low) else min(Fraction(0), values.high - 1)
        high = min(values.high, low + (8 if symbol.kind is Kind.INTEGER else 1))
        value = Fraction(low + share * (high - low))
        real = Number(round(value) if symbol.kind is Kind.INTEGER else fmpq(value.numerator, value.denominator))
        return real + I * fmpq(hash(symbol) % 1009 + 1, 3001) if symbol.kind is Kind.COMPLEX else real

    def _point(self, tree: Expr) -> dict[Symbol, Expr] | None:
        is_costly = any(isinstance(node, Binder) and node.op != "Derivative" for node in walk(tree))
        if is_costly or any(symbol.kind > Kind.COMPLEX for symbol in tree.free):
            return None
        return {symbol: self._coordinate(symbol) for symbol in tree.free}

    def value(self, form: Form) -> acb | None:
        tree = self.context.tree(form)
        point = self._point(tree)
        found = None if point is None else self.context.knows.value_at(tree, point, BITS)
        with ctx.workprec(BITS):
            return None if found is None else acb(ball(found))

    def may_vanish(self, form: Form) -> bool:
        if all(atom.op == "symbol" and e.denominator == 1 for atom, e in form.powers):
            return not form
        value = self.value(form)
        return value is None or bool(value.contains(0))

    def _shows(self, condition: Expr) -> bool:
        """Whether the point meets the facts and the condition."""
        everything = all_of(*self.context.given.relations, condition)
        point = self._point(everything)
        with ctx.workprec(64):
            return point is not None and Evaluator(point, self.context.budget).meets(everything)

    def refutes(self) -> bool:
        return self._shows(unequal(self.context.expr, 0))

    def meets(self, condition: Expr) -> bool:
        """Whether the point is no counterexample to the condition."""
        return self._shows(condition) or not self._shows(all_of())
