"""The one splitter: takes a relation apart where a function in it changes from one formula to another."""

from ..kernel.theorem import Theorem
from ..semantics.definedness import evaluated_parts, real
from ..terms.logic import at_most, branches, less, negate
from ..terms.tree import TRUE, ZERO, Call, Expr
from .context import Context
from .logic import split


def by_pieces(context: Context, goal: Expr) -> Theorem | None:
    """In each case the simplifier then removes the node."""
    for node in evaluated_parts(goal):
        for condition in _edges(context, node):
            if not (context.holds(condition) or context.holds(negate(condition))):
                return split(context.at_depth(context.depth + 1), condition, goal)
    return None


def _edges(context: Context, node: Expr) -> list[Expr]:
    """The conditions that decide which piece of a node applies."""
    match node:
        case Call("Piecewise"):
            found = []
            for _, condition in branches(node):
                if condition is TRUE or context.holds(condition):
                    break
                found.append(condition)
            return found
        case Call("Abs", (inner,)) if context.holds(real(inner)) and not context.holds(at_most(inner, ZERO)):
            return [at_most(ZERO, inner)]
        case Call("sign", (inner,)) if context.holds(real(inner)):
            return [less(ZERO, inner), less(inner, ZERO)]
        case Call("Max" | "Min", (first, second)) if not context.holds(at_most(second, first)):
            return [at_most(first, second)]
    return []
