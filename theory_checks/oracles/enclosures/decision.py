"""Decides a formula at a point, with as much precision as it takes."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import inf
from typing import Any

from flint import ctx, fmpq

from ...budget import Budget
from ...numerics.values import Undecided, Undefined, Value
from ...terms.tree import Expr, Symbol
from .point import Evaluator, Point

_ATTEMPTS = ((64, False), (256, False), (256, True), (2048, False), (2048, True))
_DEFAULT_WORK = 400_000


def evaluators(point: Point, budget: Budget) -> Iterator[tuple[int, Evaluator]]:
    """Ever more thorough evaluators, each with the precision to use it at."""
    return ((bits, Evaluator(point, budget, careful)) for bits, careful in _ATTEMPTS)


def decide(formula: Expr, values: Mapping[Any, Any], budget: Budget | None = None) -> bool | None:
    """Whether the formula is true; one that is undefined is not. ``None`` if that could not be shown either way.

    Values go by symbol or by name, and may be integers, fractions, balls or closed trees.
    """
    budget = budget or Budget(inf)
    with budget.at_most(_DEFAULT_WORK):
        for bits, evaluator in evaluators(_point(formula, values), budget):
            try:
                with ctx.workprec(bits):
                    if (holds := evaluator.truth(formula)) is not None:
                        return holds
            except Undefined:
                return False
            except Undecided:
                continue
    return None


def enclosure(expr: Expr, values: Mapping[Any, Any], budget: Budget | None = None) -> Value:
    """A finite value, at the current precision or above. May raise ``Undefined`` or ``Undecided``."""
    budget = budget or Budget(inf)
    doubt = Undecided("the budget ran out")
    with budget.at_most(_DEFAULT_WORK):
        for bits, evaluator in evaluators(_point(expr, values), budget):
            try:
                with ctx.workprec(max(bits, ctx.prec)):
                    return evaluator.value(expr)
            except Undecided as undecided:
                doubt = undecided
    raise doubt


def _point(expr: Expr, values: Mapping[Any, Any]) -> dict[Symbol, Any]:
    point = {symbol: values[symbol] if symbol in values else values[symbol.name] for symbol in expr.free}
    return {s: fmpq(v.numerator, v.denominator) if isinstance(v, int | Fraction) else v for s, v in point.items()}
