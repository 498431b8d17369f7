"""Limits and orders of growth: by the lemmas where they are easy, and else by the oracle."""

from ..kernel.theorem import Theorem
from ..semantics.definedness import is_against_infinity
from ..terms.tree import INFINITIES, Binder, Expr
from .advising import by_oracle
from .context import Context, Stuck


def limit_value(context: Context, node: Expr) -> Theorem:
    """``node == value`` for a ``Limit``, where the value may be ``oo`` or ``-oo``. Or raises ``Stuck``."""
    if theorem := by_oracle(context, "limits", node):
        return theorem
    raise Stuck


def finite_limit(context: Context, node: Expr) -> Theorem | None:
    """The closed form of a ``Limit``."""
    theorem = limit_value(context, node)
    return None if is_against_infinity(theorem.conclusion) else theorem


def by_an_infinite_limit(context: Context, goal: Expr) -> Theorem | None:
    if goal.args[0].op != "Limit" or goal.args[1] not in INFINITIES:
        return None
    theorem = limit_value(context, goal.args[0])
    return theorem if theorem.conclusion is goal else None


def by_the_ratio(context: Context, goal: Expr) -> Theorem | None:
    """``BigO``, ``BigTheta``, ``LittleO`` or ``Equivalent``."""
    assert isinstance(goal, Binder)
    theorem = by_oracle(context, "limits", goal)
    return theorem if theorem and theorem.conclusion is goal else None
