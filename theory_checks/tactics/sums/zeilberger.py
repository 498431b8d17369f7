"""Proves an identity by a recurrence that its sum obeys, and by its first values."""

from contextlib import suppress
from functools import partial
from math import lcm

from ...kernel.theorem import Theorem
from ...terms.build import replace, substitute
from ...terms.tree import Binder, Expr, Symbol, walk
from ..closed_forms import closed_forms_in
from ..context import FAILURES, Context
from ..rewriting import left_side, rewritten_back, right_side, simplified
from .gosper import recurrence
from .induction import Scheme, generalised, induction, new_index, starts
from .integers import each_residue, period
from .operators import Operator, operators_in, without_values
from .recurrences import by_recurrences

_SCHEMES = Scheme(1, 1), Scheme(2, 2), Scheme(3, 1), Scheme(4, 2)  # A recurrence may be singular at first.


def by_a_recurrence(context: Context, goal: Expr) -> Theorem | None:
    """It waits for closed forms to fail. Its steps are forced, so it may then take much of the work at once."""
    nodes = operators_in(goal)
    if len(nodes) != 1 or not goal.is_plain or not _moving(nodes[0]):
        return None
    there = context.deeper(2).at_depth(context.depth - 1)
    context.search.cutoffs += 1
    with context.budget.at_most(context.budget.left / 2):
        return _proved(there, goal)
    return None


def _moving(node: Binder) -> frozenset[Symbol]:
    """The variables of a sum's term that its upper end moves with."""
    return (
        (node.body.free - {node.variable}) & node.args[1].free - node.args[0].free if node.op == "Sum" else frozenset()
    )


def _proved(context: Context, goal: Expr) -> Theorem | None:
    [node] = operators_in(goal)
    others = [each for part in walk(goal) if part.op == "Integral" for each in closed_forms_in(context, part)]
    end = simplified(context, node.args[1])
    if equations := others + [end] * (right_side(end).size < node.args[1].size):
        plainer = replace(goal, {left_side(each): right_side(each) for each in equations})
        return _proved(context, plainer) and rewritten_back(context, goal, equations)
    for n, low in (start for start in starts(context, goal) if start[0] in _moving(node)):
        if (modulus := lcm(*(period(part, n) for part in walk(node.args[1])))) > 1:
            return each_residue(context, goal, n, modulus, _proved)
        m = new_index(context, goal)
        for scheme in _SCHEMES:
            with suppress(*FAILURES):
                step = partial(_step, generalised(node, n, m), m, scheme.earlier_cases)
                return induction(context, m, generalised(goal, n, m), low, n, scheme, step)
    return None


def _step(node: Expr, m: Symbol, order: int, context: Context, goal: Expr) -> Theorem | None:
    """Or a first case, which has no m."""
    alone = without_values(context)
    if m not in goal.free:
        return by_recurrences(alone, goal)
    found = recurrence(Operator(alone, substitute(node, {m: m + (1 - order)})), m, order)
    return by_recurrences(context.knowing(found), goal, insists=False)
