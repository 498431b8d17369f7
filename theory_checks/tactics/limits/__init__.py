"""Limits and orders of growth: by the lemmas where they are easy, and else by the oracle."""

from collections.abc import Callable
from contextlib import suppress

from ...kernel.theorem import Theorem
from ...semantics.definedness import is_against_infinity
from ...terms.build import lambda_
from ...terms.tree import INFINITIES, INFINITY, Binder, Expr
from ..advising import by_oracle
from ..context import FAILURES, Context, Stuck
from ..rewriting import right_side
from .at_a_point import by_lemmas
from .steps import by_lemma

_WORK_ON_LEMMAS = 30_000


def limit_value(context: Context, node: Expr) -> Theorem:
    """``node == value`` for a ``Limit``, where the value may be ``oo`` or ``-oo``. Or raises ``Stuck``."""
    assert isinstance(node, Binder)
    if theorem := _easily(context, node, by_lemmas) or by_oracle(context, "limits", node):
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
    if theorem := _easily(context, goal, _by_its_limit):
        return theorem
    theorem = by_oracle(context, "limits", goal)
    return theorem if theorem and theorem.conclusion is goal else None


def _by_its_limit(context: Context, goal: Binder) -> Theorem:
    x, (top, bottom) = goal.variable, goal.body.args
    if goal.args[0] is not INFINITY:
        raise Stuck
    limit = right_side(by_lemmas(context, Binder("Limit", x, top / bottom, goal.args)))
    if limit in INFINITIES:
        raise Stuck
    return by_lemma(context, f"{goal.op}_{x.kind.name.lower()}", f=lambda_(x, top), g=lambda_(x, bottom), x=0, c=limit)


def _easily(context: Context, node: Binder, method: Callable[[Context, Binder], Theorem]) -> Theorem | None:
    """The lemmas get one try, whatever the depth, so that no oracle is named for lack of work."""

    def attempt() -> Theorem | None:
        with context.with_own_work(_WORK_ON_LEMMAS), suppress(*FAILURES):
            return method(context.at_depth(0), node)
        return None

    return context.once((method, node), attempt)
