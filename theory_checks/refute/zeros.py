"""Looks where a denominator, or the difference of two sides that must not be equal, changes sign."""

from collections.abc import Iterator

from flint import arb, ctx

from ..algebra import factored
from ..budget import Budget
from ..numerics.series import taylor
from ..numerics.values import ball
from ..oracles.enclosures import Evaluator, Undecided, Undefined
from ..prove.facts import Facts
from ..terms.text import abridged
from ..terms.tree import INFINITIES, Binder, Expr, Number
from .judge import Crossing, ExactPoint, Judge
from .landmarks import critical_expressions
from .screening import crossings
from .witness import written

_MOST_EXPRESSIONS = 10


def zeros(judge: Judge, budget: Budget) -> Iterator[ExactPoint]:
    """Yields points that may be exact zeros. Raises ``Crossing`` for a fatal zero that none of them hits."""
    statement = judge.statement
    fatal = [factor for expr in _fatal(statement.formula) for factor in _factors(expr, Facts.of(statement), budget)]
    for expr in list(dict.fromkeys([*fatal, *critical_expressions(statement)]))[:_MOST_EXPRESSIONS]:
        for before, after in crossings(statement, expr, budget):
            yield before
            if expr in fatal and before != after and _vanishes_between(expr, before, after, judge, budget):
                place = ", ".join(
                    f"{symbol.name} = {written(value)}"
                    if value is after[symbol]
                    else f"{symbol.name} between {written(value)} and {written(after[symbol])}"
                    for symbol, value in before.items()
                )
                raise Crossing(f"it fails where {abridged(expr)} is 0, and that changes sign continuously for {place}")


def _fatal(formula: Expr) -> Iterator[Expr]:
    """Expressions that cannot vanish where the formula is true."""
    if formula.op in ("or", "Piecewise") or isinstance(formula, Binder) or not formula.free:
        return
    if formula.op in ("!=", "<") and not any(side in INFINITIES for side in formula.args):
        yield formula.args[0] - formula.args[1]
    elif formula.op in ("/", "log"):
        yield formula.args[-1]
    for arg in formula.args:
        yield from _fatal(arg)


def _factors(expr: Expr, facts: Facts, budget: Budget) -> Iterator[Expr]:
    """Where one of these is 0, the expression is 0 or undefined. A square does not change sign, but its root does."""
    for factor, power in factored(expr, facts, budget)[1] if expr.free else ():
        while factor.op in ("Abs", "sqrt") or (factor.op == "**" and _is_positive(factor.args[1])):
            factor = factor.args[0]
        if power > 0 and factor.free:
            yield factor


def _is_positive(expr: Expr) -> bool:
    return isinstance(expr, Number) and expr.value > 0


def _vanishes_between(expr: Expr, before: ExactPoint, after: ExactPoint, judge: Judge, budget: Budget) -> bool:
    (symbol,) = (symbol for symbol in before if before[symbol] is not after[symbol])
    try:
        with ctx.workprec(128):
            ends = [Evaluator(point, budget) for point in (before, after)]
            segment = ball(ends[0].value(symbol)).union(ball(ends[1].value(symbol)))
            across = Evaluator({**before, symbol: segment}, budget)
            is_continuous = isinstance(taylor(expr, symbol, 2, across)[0], arb)
            changes = is_continuous and ends[0].value(expr) * ends[1].value(expr) < 0
            return bool(changes and judge.contains(before, budget) and all(map(across.meets, judge.membership)))
    except (Undecided, Undefined):
        return False
