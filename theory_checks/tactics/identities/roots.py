"""Equations with square roots whose signs are not plain."""

from contextlib import suppress

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.normal import normal_form
from ...terms.logic import at_most
from ...terms.tree import ONE, ZERO, Expr, walk
from ..context import FAILURES, Context, Stuck
from ..matching import square_root
from ..rewriting import defined_within
from .calls import calls_in
from .obstacles import rest_of
from .reduction import shown_equal

_MOST_ROOTS = 3


def for_either_root(context: Context, goal: Expr, allowed: int = _MOST_ROOTS) -> Theorem | None:
    """A square root is one of two values that are simpler, and it need not be known which."""

    def in_case(there: Context, premise: Expr) -> Theorem:
        if found := shown_equal(there, *goal.args) or (allowed > 1 and for_either_root(there, goal, allowed - 1)):
            return found
        raise Stuck

    for root in calls_in(rest_of(context, goal)):
        if root.op == "sqrt" and root.free:
            value = square_root(normal_form(root.args[0])).tree
            if root not in walk(value) and defined_within(context, root, value):
                either = context.lemma("identities.either_root", z=root, w=value)
                return context.by(rules.cases, either.conclusion, goal, each=in_case)
    return None


def by_squares(context: Context, goal: Expr) -> Theorem | None:
    left, right = goal.args
    has_roots = any(node.op in ("sqrt", "Abs") for node in calls_in(rest_of(context, goal)))
    if not has_roots or ZERO in goal.args or not shown_equal(context, left**2, right**2):
        return None
    for signs in ([at_most(ZERO, side) for side in goal.args], [at_most(side, ZERO) for side in goal.args]):
        with suppress(*FAILURES):
            if not any(map(context.samples.refute, signs)):
                factors = tuple((context.prove(sign).conclusion, 1) for sign in signs)
                context.by(rules.combination, at_most(ZERO, left * right), ((ONE, factors),))
    return context.lemma("identities.equal_squares", x=left, y=right)
