"""Solves an order for one term in it, such as a sum or an expectation, so that a bound on that term is enough."""

from collections.abc import Callable

from ..kernel import rules
from ..kernel.algebra import gap
from ..kernel.theorem import Theorem
from ..polynomial.normal import canonical, normal_form
from ..semantics.definedness import real
from ..terms.build import replace
from ..terms.kinds import is_nonnegative
from ..terms.logic import all_of, at_most, for_all, implies, less
from ..terms.sets import REALS
from ..terms.tree import Call, Expr, Kind
from .context import Context
from .solving import solutions


def by_a_bound_on(
    context: Context, goal: Expr, node: Expr, bound: Callable[[Context, Expr], Theorem | None]
) -> Theorem | None:
    """``bound`` is given an order with the node alone on one side. The node need not be known to be defined."""
    if node in goal.args and all(node is side or side is replace(side, {node: goal}) for side in goal.args):
        return bound(context, goal)
    y = context.fresh("y", Kind.REAL, goal)
    named, signs = replace(goal, {node: y}), _signs(context, node, y)
    for root in solutions(normal_form(gap(named)).top.tree, y)[:2] or solutions(gap(named), y)[:2]:
        for limit in dict.fromkeys([canonical(root), root]):
            if not context.holds(real(limit)):
                continue
            for order in Call(goal.op, (y, limit)), Call(goal.op, (limit, y)):
                if context.assuming(all_of(*signs, order)).attempt(named) and bound(context, replace(order, {y: node})):
                    claim = context.by(rules.implication, implies(all_of(*signs, order), named)).conclusion
                    general = context.by(rules.generalisation, for_all(y, REALS, claim), y).conclusion
                    return context.by(rules.modus_ponens, context.by(rules.instance, general, node).conclusion)
            break
    return None


def _signs(context: Context, node: Expr, y: Expr) -> list[Expr]:
    """What is seen of the node's sign, said of y. An expectation may be ``Defined`` only later."""
    for order in less, at_most:
        if context.at_depth(min(context.depth, 1)).attempt(order(0, node)) if node.op == "Sum" else False:
            return [order(0, y)]
    return [at_most(0, y)] * is_nonnegative(node)
