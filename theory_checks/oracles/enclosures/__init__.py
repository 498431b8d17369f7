"""The oracle for sums, integrals, derivatives and extrema at a point. docs/proofs.md describes it."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from math import inf
from typing import Any

from flint import arb, ctx, fmpq

from ...budget import Budget
from ...numerics.point import Point
from ...numerics.series import taylor
from ...numerics.values import Infinite, Undecided, Undefined, Value, ball, narrowed
from ...terms.text import abridged
from ...terms.tree import GENERAL_BINDERS, INFINITIES, Binder, Expr, Kind, Symbol, walk
from ..adviser import Advice
from ..limits import LimitEvaluator

__all__ = ["Evaluator", "Infinite", "Point", "Undecided", "Undefined", "Value", "decide", "enclosure", "establish"]
_DEFAULT_WORK, _MOST_BITS = 400_000, 2048


class Evaluator(LimitEvaluator):
    """Of every operator. Their methods are loaded only when one is met."""

    def _operator(self, node: Binder) -> Value:
        if node.op == "Expect":
            from .expectations import expectation

            return expectation(node, self)
        if node.op in GENERAL_BINDERS:
            return super()._operator(node)
        ends = node.args[0].args if node.args[0].op == ".." else node.args if node.op in ("Sum", "Product") else ()
        if node.op == "Limit" or (ends and not node.is_plain and not {*ends} & {*INFINITIES}):
            return super()._operator(node)
        from .operators import enclose

        return narrowed(enclose(node, self))

    def _predicate(self, formula: Expr) -> bool | None:
        """What is shown for a ball that holds an interval is true throughout it."""
        if not isinstance(formula, Binder) or formula.op not in ("ForAll", "Continuous") or formula.args[0].op != "[]":
            return super()._predicate(formula)
        with suppress(Undefined):
            low, high = (ball(self.value(end)) for end in formula.args[0].args)
            if isinstance(low, arb) and isinstance(high, arb) and formula.variable.kind is Kind.REAL:
                across = self.where({formula.variable: low.union(high)})
                if (
                    across.meets(formula.body)
                    if formula.op == "ForAll"
                    else taylor(formula.body, formula.variable, 2, across)
                ):
                    return True
        raise Undecided(f"could not show {abridged(formula)} at one stroke")

    def enclosed(self, node: Binder, goal: int) -> Value:
        """An operator's value, aiming at so many good bits."""
        from .operators import enclose_to

        return enclose_to(node, self, goal)

    def operator_series(self, node: Binder, variable: Symbol, length: int) -> list[Any]:
        from .operators import operator_series

        return operator_series(node, variable, length, self)

    def _beyond_arb(self, node: Expr) -> Value:
        from .operators import hyper_by_series

        return hyper_by_series(node, self) if node.op == "hyper" else super()._beyond_arb(node)

    def _in_closed_form(self, term: Expr) -> Expr:
        if not any(node.op == "Integral" for node in walk(term)):
            return term
        from .operators import without_plain_integrals

        return without_plain_integrals(term, self.anew({}))


establish = Evaluator.established


def decide(
    formula: Expr, values: Mapping[Any, Any], budget: Budget | None = None, advice: Advice | None = None
) -> bool | None:
    """Whether the formula is true; one that is undefined is not. ``None`` if that could not be shown either way.

    Values go by symbol or by name, and may be integers, fractions, balls or closed trees.
    """
    budget = budget or Budget(inf)
    with budget.at_most(_DEFAULT_WORK):
        for bits, at in Evaluator.ever_more_thorough(_point(formula, values), budget, advice or Advice(), _MOST_BITS):
            with ctx.workprec(bits), suppress(Undecided):
                return at.is_true(formula)
    return None


def enclosure(
    expr: Expr, values: Mapping[Any, Any], budget: Budget | None = None, advice: Advice | None = None
) -> Value:
    """A finite value, at the current precision or above. May raise ``Undefined`` or ``Undecided``."""
    budget = budget or Budget(inf)
    doubt = Undecided("the budget ran out")
    with budget.at_most(_DEFAULT_WORK):
        for bits, at in Evaluator.ever_more_thorough(_point(expr, values), budget, advice or Advice(), _MOST_BITS):
            try:
                with ctx.workprec(max(bits, ctx.prec)):
                    return at.value(expr)
            except Undecided as undecided:
                doubt = undecided
    raise doubt


def _point(expr: Expr, values: Mapping[Any, Any]) -> dict[Symbol, Any]:
    point = {symbol: values[symbol] if symbol in values else values[symbol.name] for symbol in expr.free}
    return {s: fmpq(v.numerator, v.denominator) if isinstance(v, int | Fraction) else v for s, v in point.items()}
