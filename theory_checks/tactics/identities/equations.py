"""Proves an equation by reducing the difference of its sides to 0."""

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...terms.kinds import kind
from ...terms.tree import ONE, Expr, Kind
from ..context import Context
from .calls import seems_0
from .obstacles import obstacles
from .reduction import shown_equal

_MOST_CONDITIONS = 3


def by_reduction(context: Context, goal: Expr) -> Theorem | None:
    return shown_equal(context, *goal.args) if kind(goal.args[0]) <= Kind.COMPLEX else None


def between_constants(context: Context, goal: Expr) -> Theorem | None:
    """Two constants that no ball tells apart. There is no search in this, so side conditions may use it."""
    left, right = goal.args
    if goal.free or not seems_0(context, left - right) or not (equation := by_reduction(context, goal)):
        return None
    return equation if goal.op == "==" else context.by(rules.combination, goal, ((ONE, ((equation.conclusion, 1),)),))


def with_a_side_condition(context: Context, goal: Expr) -> Theorem | None:
    """A lemma's condition may need more than the cheap tactics."""
    likely = [each for each in obstacles(context, goal) if not context.samples.refute(each)]
    found = next(filter(None, map(context.attempt, likely[:_MOST_CONDITIONS])), None)
    return found and context.at_depth(context.depth + 1).knowing(found).attempt(goal)
