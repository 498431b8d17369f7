"""Limits and orders of growth, derived from asymptotic expansions with exact coefficients."""

from ...budget import Budget
from ...prove.facts import Facts
from ...prove.proof import Proof
from ...terms.text import abridged
from ...terms.tree import INFINITIES, INFINITY, Binder, Expr, Symbol
from ..enclosures import Evaluator, Infinite, Undecided, Undefined, Value
from .approaches import Approach, find_limit
from .orders import decide_order

__all__ = ["asymptotic_truth", "limit", "limit_value", "prove_asymptotic"]


def limit(expr: Expr, variable: Symbol, point: Expr, side: int, facts: Facts, budget: Budget) -> Expr | None:
    """The limit, perhaps infinite, for each fixed value of the other variables. The point must be defined.

    The expression is then also defined near the point. ``side`` is 1, -1, or 0 for both; an integer variable makes a
    sequence. Facts about the variable itself are set aside.
    """
    try:
        return find_limit(expr, Approach(variable, point, side), facts, budget)
    except Undefined:
        return None


def prove_asymptotic(node: Binder, facts: Facts, budget: Budget) -> Proof | None:
    from ...prove.definedness import prove_defined

    if node.args[0] not in INFINITIES and prove_defined(node.args[0], facts, budget) is None:
        return None
    found = decide_order(node, facts, budget)
    return Proof("expansion", "{}: by asymptotic expansion, {}", (node, found[1])) if found and found[0] else None


def limit_value(node: Binder, at: Evaluator) -> Value:
    closed = _closed(node, at)
    found = find_limit(closed.body, Approach.of(closed), Facts(), at.budget)
    if found is None:
        raise Undecided(f"no limit was derived for {abridged(node)}")
    if found in INFINITIES:
        raise Infinite(f"{abridged(node)} is {found}", 1 if found is INFINITY else -1)
    return at.value(found)


def asymptotic_truth(node: Binder, at: Evaluator) -> bool:
    found = decide_order(_closed(node, at), Facts(), at.budget)
    if found is None:
        raise Undecided(f"no expansion was derived for {abridged(node)}")
    at.remarks[node] = found[1]
    return found[0]


def _closed(node: Binder, at: Evaluator) -> Binder:
    if node.args[0] not in INFINITIES:
        at.value(node.args[0])
    closed = at.closed(node)
    if not isinstance(closed, Binder):
        raise Undecided("a limit needs exact parameters")
    return closed
