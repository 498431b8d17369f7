"""The textbook moves of probability and calculus that leave smaller goals."""

from collections.abc import Iterator
from functools import partial

from ...terms.tree import Expr, Symbol, walk
from ..meaning.opaque import is_opaque, name_of
from .attempt import Attempt
from .classical import conjugate_norms
from .jensen import convex_functions, with_weights
from .laws import Comparison, is_a_probability
from .means import by_means
from .patterns import from_the_textbook
from .premises import Setting
from .probabilities import by_cases, by_outcomes
from .rearrangements import without_heads


def moves(goal: Expr, index: Symbol, setting: Setting) -> Iterator[Comparison]:
    """``index`` is new, as for ``comparisons``."""
    yield from by_outcomes(goal, index, [fact.tree for fact in setting.facts], setting.scope)
    yield from by_cases(goal)
    yield from by_means(goal, index)
    yield from with_weights(goal, index, convex_functions(setting.scope))
    yield from conjugate_norms(goal)
    yield from without_heads(goal)
    yield from from_the_textbook(goal, index, setting.facts, partial(_may_hold, setting))


def _may_hold(setting: Setting, goal: Expr) -> bool:
    """A goal about plain names of which no line speaks must hold at every point. That is quickly tried."""
    goal = goal.args[1] if goal.op == "Implies" else goal
    names = {node.args[0] for node in walk(goal) if node.op == "apply"} or goal.free
    is_plain = not any(is_opaque(node) and name_of(node) in ("", "norm") for node in walk(goal))
    is_plain &= not any(map(is_a_probability, walk(goal)))
    is_unspoken = all(names.isdisjoint(fact.tree.free) for fact in setting.facts)
    return not (is_plain and is_unspoken) or not Attempt(setting, goal, setting.stated(goal, [])).failure
