"""Finds the next decision that evaluating a tree has to make, and takes it one way or the other."""

from collections.abc import Iterator

from ..terms.build import rebuild, replace
from ..terms.logic import RELATIONS, at_most, branches, less
from ..terms.tree import FALSE, ONE, TRUE, ZERO, Binder, Call, Expr, Symbol, walk
from .terms import Unsuited

KINKS = ("Abs", "Max", "Min", "sign")


def decisions(expr: Expr, symbols: frozenset[Symbol]) -> Iterator[Expr]:
    """The relations and kinks that shape how the tree depends on the symbols, and that are always evaluated.

    A relation comes before its parts, and a kink after them.
    """
    if expr.op == "Piecewise" and not expr.free.isdisjoint(symbols):
        condition = expr.args[1]
        while condition.op in ("and", "or"):
            condition = condition.args[0]
        if condition.op in RELATIONS:
            yield condition
            yield from decisions(condition, symbols)
    elif not expr.free.isdisjoint(symbols) and not isinstance(expr, Binder):
        for arg in expr.args:
            yield from decisions(arg, symbols)
        if expr.op in KINKS:
            yield expr


def by_cases(kink: Expr) -> Expr:
    """The kink, whose arguments must be real, as a ``Piecewise``."""
    first, last = kink.args[0], kink.args[-1]
    if kink.op == "sign":
        return Call("Piecewise", (-ONE, less(first, 0), ZERO, at_most(first, 0), ONE, TRUE))
    if kink.op == "Abs":
        return Call("Piecewise", (-first, less(first, 0), first, TRUE))
    smaller, larger = (first, last) if kink.op == "Min" else (last, first)
    return Call("Piecewise", (smaller, less(first, last), larger, TRUE))


def taken(expr: Expr, relation: Expr, formula: Expr) -> Expr:
    """The tree with a formula in place of a relation, less the branches that this closes."""
    expr = replace(expr, {relation: formula})
    while settled := {node: short for node in walk(expr) if (short := _without_dead_branches(node)) is not node}:
        expr, before = replace(expr, settled), expr
        if expr is before:
            break
    return expr


def _without_dead_branches(node: Expr) -> Expr:
    if node.op != "Piecewise":
        return node
    live = [part for value, condition in branches(node) if condition is not FALSE for part in (value, condition)]
    if not live:
        raise Unsuited
    return live[0] if live[1] is TRUE else rebuild(node, live)
