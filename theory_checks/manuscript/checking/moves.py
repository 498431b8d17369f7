"""The textbook moves of probability and calculus that leave smaller goals."""

from collections.abc import Iterator

from ...terms.tree import Expr, Symbol
from .comparisons import Comparison
from .patterns import from_the_textbook
from .premises import Setting
from .probabilities import by_outcomes


def moves(goal: Expr, index: Symbol, setting: Setting) -> Iterator[Comparison]:
    """``index`` is new, as for ``comparisons``."""
    yield from by_outcomes(goal, index, [fact.tree for fact in setting.facts])
    yield from from_the_textbook(goal, index, setting.facts)
