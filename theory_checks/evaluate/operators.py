"""The values of sums, products, integrals, derivatives and limits at a point."""

from math import factorial
from typing import Any

from flint import fmpq

from ..language.text import abridged
from ..language.tree import INFINITIES, Binder, Symbol
from .point import Evaluator
from .series import taylor
from .values import Undecided, Value, narrowed


def enclose(node: Binder, at: Evaluator) -> Value:
    if node.op in ("Sum", "Product") and not any(end in INFINITIES for end in node.args):
        low, high = map(at.integer, node.args)
        at.budget.spend(max(0, high - low))
        total: Value = fmpq(node.op == "Product")
        for k in range(low, high + 1):
            term = at.where({node.variable: fmpq(k)}).value(node.body)
            total = narrowed(total + term if node.op == "Sum" else total * term)
        return total
    if node.op == "Derivative" and 0 <= (order := at.integer(node.args[1])) <= 1000:
        there = at.where({node.variable: at.closed(node.args[0]) or at.value(node.args[0])})
        there.value(node.body)
        return taylor(node.body, node.variable, order + 1, there)[order] * factorial(order)
    raise Undecided(f"no method encloses {abridged(node)}")


def operator_series(node: Binder, variable: Symbol, length: int, at: Evaluator) -> list[Any]:
    """Taylor coefficients of an operator in one of its parameters, with the promises of ``taylor``."""
    raise Undecided(f"no series is known for {abridged(node)}")


def asymptotic_truth(node: Binder, at: Evaluator) -> bool | None:
    raise Undecided(f"no limit was derived for {abridged(node)}")
