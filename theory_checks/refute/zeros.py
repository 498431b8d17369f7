"""Looks where a denominator, or the difference of two sides that must not be equal, changes sign."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from flint import arb, ctx

from ..budget import Budget
from ..numerics.series import taylor
from ..numerics.values import ball
from ..oracles.enclosures import Evaluator, Undecided, Undefined
from ..polynomial.normal import normal_form
from ..tactics.signs import factors_of
from ..terms.text import abridged
from ..terms.tree import INFINITIES, Binder, Expr, Number
from .judge import ExactPoint, Judge
from .landmarks import critical_expressions
from .screening import crossings
from .witness import written

_MOST_EXPRESSIONS = 10


class Crossing(NamedTuple):
    """Between two neighbouring points an expression changes sign, and the statement seems to fail where it is 0."""

    expr: Expr
    before: ExactPoint
    after: ExactPoint

    @property
    def reason(self) -> str:
        place = ", ".join(
            f"{symbol.name} = {written(value)}"
            if value is self.after[symbol]
            else f"{symbol.name} between {written(value)} and {written(self.after[symbol])}"
            for symbol, value in self.before.items()
        )
        return f"it fails where {abridged(self.expr)} is 0, and that changes sign continuously for {place}"


def zeros(judge: Judge, budget: Budget) -> Iterator[ExactPoint | Crossing]:
    """Points that may be exact zeros; and after them, the crossing of a fatal zero that none of them hits."""
    statement = judge.statement
    fatal = [factor for expr in _fatal(statement.formula) for factor in _factors(expr)]
    for expr in list(dict.fromkeys([*fatal, *critical_expressions(statement)]))[:_MOST_EXPRESSIONS]:
        for before, after in crossings(statement, expr, budget):
            yield before
            if expr in fatal and before != after and (crossing := _crossing(expr, before, after, judge, budget)):
                yield crossing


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


def _factors(expr: Expr) -> Iterator[Expr]:
    """Where one of these is 0, the expression is 0 or undefined. A square does not change sign, but its root does."""
    for factor, power in factors_of(normal_form(expr))[1]:
        while factor.op in ("Abs", "sqrt") or (factor.op == "**" and _is_positive(factor.args[1])):
            factor = factor.args[0]
        if power > 0 and factor.free:
            yield factor


def _is_positive(expr: Expr) -> bool:
    return isinstance(expr, Number) and expr.value > 0


def _crossing(expr: Expr, before: ExactPoint, after: ExactPoint, judge: Judge, budget: Budget) -> Crossing | None:
    """With the lower end first. A pole or a jump is no crossing."""
    (symbol,) = (symbol for symbol in before if before[symbol] is not after[symbol])
    with ctx.workprec(128), suppress(Undecided, Undefined):
        first, second = (ball(Evaluator(point, budget).value(symbol)) for point in (before, after))
        across = Evaluator({**before, symbol: first.union(second)}, budget)
        if isinstance(taylor(expr, symbol, 2, across)[0], arb) and all(map(across.meets, judge.membership)):
            return Crossing(expr, before, after) if first < second else Crossing(expr, after, before)
    return None
