"""The one splitter: takes a relation apart where a function in it changes from one formula to another."""

from collections.abc import Iterable

from ..kernel.theorem import Theorem
from ..semantics.definedness import evaluated_parts, integer, real
from ..terms.logic import ORDERS, RELATIONS, all_of, at_most, branches, equal, less, negate, unequal
from ..terms.tree import TRUE, ZERO, Binder, Call, Expr, walk
from .context import Context
from .logic import split
from .samples import linked_symbols

IN_PIECES = ("Abs", "Max", "Min", "sign", "Piecewise")


def by_pieces(context: Context, goal: Expr) -> Theorem | None:
    """In each case the simplifier then removes the node."""
    return _split_at(context, goal, evaluated_parts(goal))


def by_pieces_of_the_facts(context: Context, goal: Expr) -> Theorem | None:
    formulas = [fact.conclusion for fact in context.facts if fact.conclusion.op in RELATIONS]
    linked = linked_symbols(goal.free, formulas)
    parts = (node for formula in formulas if formula.free & linked for node in evaluated_parts(formula))
    return _split_at(context, goal, (node for node in parts if node.op in IN_PIECES))


def by_a_guarded_divisor(context: Context, goal: Expr) -> Theorem | None:
    """A branch under an operator may divide by a parameter that is 0 only where the branch is never taken."""
    branching = (node for operator in evaluated_parts(goal) for node in walk(operator) if isinstance(operator, Binder))
    guarded = (part for node in branching if node.op == "Piecewise" for part in walk(*node.args[::2]))
    divisors = dict.fromkeys(part.args[1] for part in guarded if part.op == "/" and part.args[1].free <= goal.free)
    for condition in (unequal(divisor, ZERO) for divisor in divisors if divisor.free):
        if not (context.holds(condition) or context.holds(negate(condition))):
            return split(context.at_depth(context.depth + 1), condition, goal)
    return None


def open_condition(context: Context, nodes: Iterable[Expr]) -> Expr | None:
    """The first that would decide a piece of one of the nodes, and that is not plainly true or false."""
    conditions = (condition for node in nodes for condition in _edges(context, node))
    return next((each for each in conditions if not (context.holds(each) or context.holds(negate(each)))), None)


def _split_at(context: Context, goal: Expr, nodes: Iterable[Expr]) -> Theorem | None:
    if (condition := open_condition(context, nodes)) is None:
        return None
    there = context.at_depth(context.depth + 1)
    context.postpone(goal, goal.op in ORDERS)
    for case in (condition, negate(condition)) if condition.op in ORDERS and context.samples.points else ():
        if not context.samples.refute(case) and (settled := context.attempt(case)):
            return there.knowing(settled).prove(goal)
    return split(there, condition, goal)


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
        case Call("sinc", (inner,)) if inner.free:
            return [unequal(inner, ZERO)]
        case Call("**", (base, exponent)) if (
            exponent.free and context.holds(real(base)) and not context.holds(at_most(base, ZERO))
        ):
            return [less(ZERO, base)]
        case Call("**", (base, exponent)) if exponent.free and base.free and context.holds(real(base)):
            return [less(base, ZERO), *[equal(exponent, ZERO)] * bool(context.holds(at_most(ZERO, base)))]
        case Call("binomial", (n, k)) if k.free and context.holds(all_of(integer(n), integer(k))):
            return [at_most(ZERO, k), *[at_most(k, n)] * bool(context.holds(at_most(ZERO, n)))]
    return []
