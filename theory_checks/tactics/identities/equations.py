"""Proves an equation: by reducing the difference of its sides to 0, and else by one of a few arguments."""

from contextlib import suppress
from functools import partial

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...semantics.definedness import defined
from ...terms.kinds import kind
from ...terms.logic import RELATIONS
from ...terms.tree import FALSE, ONE, TRUE, Expr, Kind
from ..context import FAILURES, Context, Method, Stuck
from .calls import seems_0
from .cases import by_cases
from .continuity import by_continuity
from .derivatives import by_equal_derivatives
from .obstacles import obstacles, rest_of
from .reduction import shown_equal
from .roots import by_squares, for_either_root

_DEEPEST, _MOST_CONDITIONS = 8, 3


def between_constants(context: Context, goal: Expr) -> Theorem | None:
    """Two constants that no ball tells apart. There is no search in this, so side conditions may use it."""
    left, right = goal.args
    if goal.free or not seems_0(context, left - right) or not (equation := shown_equal(context, left, right)):
        return None
    return equation if goal.op == "==" else context.by(rules.combination, goal, ((ONE, ((equation.conclusion, 1),)),))


def as_an_identity(context: Context, goal: Expr, level: int = 0) -> Theorem | None:
    """An argument leads to other equations, which are defined, and are taken in the same way."""
    if kind(goal.args[0]) > Kind.COMPLEX:
        return None
    if level and context.holds(FALSE):
        return context.by(rules.contradiction, TRUE, goal)
    if found := context.recall(goal) or shown_equal(context, *goal.args):
        return found
    if level == _DEEPEST or context.samples.refute(goal):
        return None
    argued: set[tuple[Expr, int]] = context.notes(as_an_identity, set)
    if (attempt := (rest_of(context, goal), context.depth)) in argued and not level:
        return None  # The search also offers the goal with its sides simplified.
    argued.add(attempt)
    for name, argument, deepest in _ARGUMENTS:
        with suppress(*FAILURES):
            if level <= deepest and argument(context, goal, partial(_further, level=level + 1)):
                return context.by(rules.remark, name, goal) if name else context.recall(goal)
    return None


def _further(context: Context, goal: Expr, level: int) -> Theorem | None:
    """For the premises of a step. It leaves those that are not equations to the search."""
    if goal.op != "==":
        return None
    context.prove(defined(goal))
    if found := as_an_identity(context, goal, level):
        return found
    raise Stuck


def _with_a_side_condition(context: Context, goal: Expr, further: Method) -> Theorem | None:
    """A lemma's condition may need more than the cheap tactics."""
    likely = [each for each in obstacles(context, goal) if each.op in RELATIONS and not context.samples.refute(each)]
    for condition in likely[:_MOST_CONDITIONS]:
        with context.trying(1 / 3):
            context.prove(condition)
        if found := context.recall(condition):
            return further(context.knowing(found), goal)
    return None


_ARGUMENTS = [
    ("both square roots", for_either_root, _DEEPEST),
    ("", _with_a_side_condition, 3),
    ("continuity", by_continuity, 1),
    ("equal squares and signs", by_squares, 2),
    ("cases", by_cases, _DEEPEST),
    ("equal derivatives", by_equal_derivatives, 1),
]
"""Each with the deepest level at which it is tried."""
