"""The textbook moves of probability and calculus that leave smaller goals."""

from collections.abc import Iterator

from ...terms.tree import Expr, Symbol
from .classical import conjugate_norms
from .jensen import convex_functions, with_weights
from .laws import Comparison
from .means import by_means
from .patterns import from_the_textbook
from .premises import Setting
from .probabilities import by_outcomes


def moves(goal: Expr, index: Symbol, setting: Setting) -> Iterator[Comparison]:
    """``index`` is new, as for ``comparisons``."""
    yield from by_outcomes(goal, index, [fact.tree for fact in setting.facts])
    yield from by_means(goal, index)
    yield from with_weights(goal, index, convex_functions(setting.scope))
    yield from conjugate_norms(goal)
    yield from from_the_textbook(goal, index, setting.facts)
