"""Proves that two trees are equal: by normal forms, and then by continuity, by cases or by derivatives."""

from collections.abc import Iterator
from contextlib import suppress

from ..budget import Budget
from ..language.tree import Expr
from ..prove.facts import Facts
from ..prove.proof import Proof
from .context import Context
from .polynomials import Declined
from .reduction import residue

_METHOD = "algebra"


def prove_identity(left: Expr, right: Expr, facts: Facts, budget: Budget) -> Proof | None:
    """A proof that the two are equal wherever the facts hold and both are defined."""
    context = Context(left - right, facts, budget)
    with suppress(Declined):
        if not residue(context, context.form(context.expr)):
            steps = tuple(Proof(_METHOD, text, subjects) for text, subjects in context.steps)
            return Proof(_METHOD, "{} == {}, as both have the same normal form", (left, right), steps)
    return None
