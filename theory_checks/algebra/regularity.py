"""Shows that a tree is analytic in some of its symbols, near each point of the facts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from ..prove.definedness import prove_defined
from ..semantics.conditions import analytic_when, defined_when, real_when, smooth_when
from ..syntax.settling import template
from ..terms import kinds
from ..terms.build import substitute
from ..terms.logic import all_of, less
from ..terms.tree import FALSE, TRUE, Binder, Call, Expr, Kind, Symbol
from ..theory.functions import function

if TYPE_CHECKING:
    from .context import Context

_ARITHMETIC = ("+", "*", "-", "list")
# Arguments in which the table has no derivative, though the function is analytic in them.
_ALSO_ANALYTIC = {("zeta", 1): "s", ("gegenbauer", 3): "a", ("jacobi", 4): "ab", ("fibonacci", 1): "n"}


def is_analytic(
    context: Context,
    tree: Expr,
    at: Mapping[Symbol, Expr],
    doubts: list[Expr],
    varying: frozenset[Symbol] = frozenset(),
) -> bool:
    """Whether the tree is defined and analytic in the symbols near ``at``; along the real line for a real symbol.

    An operator or a ``Piecewise`` that does not move is taken to be defined, as it is at the caller's own point. If the
    caller goes on to other values of some symbols, it names them as ``varying``, and a part with these is checked.
    """
    stays_real: dict[Expr, bool] = {}

    def holds(condition: Expr) -> bool:
        return context.knows(substitute(condition, at))

    def stays_defined(node: Expr) -> bool:
        return node.free.isdisjoint(varying) or prove_defined(node, context.facts, context.budget) is not None

    def visit(node: Expr) -> bool:
        if node in stays_real:
            return True
        if isinstance(node, Binder) and node.op == "Derivative" and node.args[0] is node.variable:
            stays_real[node] = False
            inner = {node.variable: node.variable, **at}
            return node.args[1].free.isdisjoint(at) and is_analytic(context, node.body, inner, doubts, varying)
        if not isinstance(node, Call) or node.op == "Piecewise" or node.op in ("dot", "norm", "index"):
            stays_real[node] = kinds.is_real(node)
            return isinstance(node, Symbol) or (node.free.isdisjoint(at) and stays_defined(node))
        if not all(map(visit, node.args)):
            return False
        is_moving = not node.free.isdisjoint(at)
        on_the_line = all(stays_real[arg] for arg in node.args)
        on_the_line &= all(symbol.kind is not Kind.COMPLEX for symbol in node.free if symbol in at)
        if node.op in _ARITHMETIC:
            stays_real[node] = on_the_line
            return True
        needed = _needed(node, frozenset(at), on_the_line) if is_moving else defined_when(node)
        if not holds(needed):
            doubts.append(substitute(needed, at))
            return False
        is_moving_power = node.op == "**" and not node.args[1].free.isdisjoint(at)  # A whole exponent does not stay so.
        real = less(0, node.args[0]) if is_moving_power else real_when(node)
        stays_real[node] = on_the_line and (kinds.is_real(node) or holds(real))
        return True

    return visit(tree)


def _needed(node: Expr, moving: frozenset[Symbol], on_the_line: bool) -> Expr:
    entry = function(node.op, len(node.args))
    if entry is None:
        return FALSE
    moved = {name for name, arg in zip(entry.parameters, node.args, strict=True) if arg.free & moving}
    extra: Expr = TRUE
    if node.op == "hyper":
        upper, lower, x = node.args
        if moved != {"x"} and len(upper.args) > len(lower.args):
            extra = template("off_cut(1 - x)", x=x) if len(upper.args) == len(lower.args) + 1 else FALSE
    elif node.op in ("binomial", "rf") and moved == {"x"} and kinds.kind(node.args[1]) is Kind.INTEGER:
        return defined_when(node)  # A rational function.
    elif node.op != "/" and not moved <= {*entry.derivatives, *_ALSO_ANALYTIC.get((node.op, len(node.args)), "")}:
        return FALSE
    elif node.op == "**" and "y" in moved:
        extra = template("x != 0", x=node.args[0])
    return all_of(defined_when(node), extra, smooth_when(node) if on_the_line else analytic_when(node))
