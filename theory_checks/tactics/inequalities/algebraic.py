"""Picks out the algebraic inequalities in a few variables. Any side condition comes here, so it loads little."""

from ...kernel.theorem import Theorem
from ...terms.logic import RELATIONS, at_most, less
from ...terms.tree import ZERO, Expr, Kind, Number, Symbol, walk
from ..context import Context
from .gaps import ORTHANT, variables_of

_MOST_VARIABLES, _ROUND = 8, 2


def as_algebraic(context: Context, goal: Expr) -> Theorem | None:
    """Its share of the work does not grow with the depth, since a second try would only repeat the first."""
    if not context.depth or not 2 <= len(goal.free) <= _MOST_VARIABLES or not _is_algebraic(goal):
        return None
    context.deeper(_ROUND)
    there = _with_algebraic_facts(context.at_depth(0), goal)
    if there.samples.refute(goal) or not (untried := context.once((as_algebraic, goal.free), lambda: [goal])):
        return None
    untried.clear()  # Other tactics will only pass on the same goal in other words.
    from .competitions import in_coordinates

    before = context.budget.left
    with context.trying(2 / 3):
        return in_coordinates(there, goal)
    # Where this has failed at length, the other tactics seldom succeed.
    context.budget.spend(min(before - context.budget.left, context.budget.left / 4))
    return None


def _is_algebraic(formula: Expr) -> bool:
    def is_allowed(node: Expr) -> bool:
        if isinstance(node, Symbol):
            return node.kind is Kind.REAL and not node.sort.parameters and node.origin != ORTHANT
        is_a_power = node.op == "**" and isinstance(node.args[1], Number)
        return isinstance(node, Number) or is_a_power or node.op in ("+", "-", "*", "/", "sqrt")

    return formula.op in RELATIONS and all(map(is_allowed, walk(*formula.args)))


def _with_algebraic_facts(context: Context, goal: Expr) -> Context:
    """Only those about the variables of the goal, with the signs that the others may give."""
    facts = (fact.conclusion for fact in context.facts)
    if not (others := [fact for fact in facts if not (fact.free <= goal.free and _is_algebraic(fact))]):
        return context
    signs = (context.holds(less(ZERO, x)) or context.holds(at_most(ZERO, x)) for x in variables_of(goal))
    return context.knowing(*filter(None, signs)).without(others)
