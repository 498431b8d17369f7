"""Lets the old provers ask the tactics for boxes."""

from contextlib import suppress

from ..budget import Budget
from ..tactics.boxes.covering import by_a_cover
from ..tactics.context import FAILURES
from ..tactics.dispatch import start
from ..terms.tree import Expr
from .facts import Facts
from .proof import Proof


def prove_on_box(goal: Expr, facts: Facts, budget: Budget) -> Proof | None:
    with suppress(*FAILURES):
        if by_a_cover(start(facts.relations, budget), goal, may_consult=True):
            return Proof("boxes", "{}, by a cover with boxes", (goal,))
    return None
