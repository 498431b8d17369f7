"""Shows that a constant is exactly zero, which no ball can."""

from ...budget import Budget
from ...terms.tree import Expr

_MOST_WORK = 40_000


def vanishes(constant: Expr, budget: Budget) -> bool:
    """Whether a closed tree, known to be defined, is shown to be 0."""
    from ...algebra import is_zero
    from ...prove.facts import Facts
    from .operators import without_plain_integrals

    with budget.at_most(_MOST_WORK):
        return is_zero(without_plain_integrals(constant, budget), Facts(), budget)
    return False
