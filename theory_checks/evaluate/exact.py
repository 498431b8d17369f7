"""Shows that a constant is exactly zero, which no ball can."""

from ..budget import Budget
from ..language.tree import ZERO, Expr


def vanishes(constant: Expr, budget: Budget) -> bool:
    """Whether a closed tree, known to be defined, is shown to be 0."""
    return constant is ZERO
