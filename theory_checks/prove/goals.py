"""Proves a formula, by taking it apart and trying each method on its relations."""

from ..budget import Budget
from ..evaluate import decide
from ..language.tree import Expr
from .facts import Facts
from .proof import Proof


def prove(goal: Expr, facts: Facts, budget: Budget) -> Proof | None:
    """A proof that the goal is defined and true wherever the facts hold. May raise ``Exhausted``."""
    if not goal.free and decide(goal, {}, budget):
        return Proof("evaluation", "{}, by rigorous evaluation", (goal,))
    return None
