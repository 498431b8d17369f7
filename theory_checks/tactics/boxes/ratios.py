"""A bound on a function of one ratio a/sqrt(b), such as an angle, from the order a**2 < r**2*b, which has no root."""

from collections.abc import Callable

from flint import fmpq

from ...kernel import rules
from ...kernel.covers.taylor import TaylorCover
from ...kernel.theorem import Theorem
from ...terms.logic import less
from ...terms.tree import Call, Expr, Number
from ..context import Context

_BITS = 24


def ratio_in(goal: Expr) -> Expr | None:
    """A ratio a/sqrt(b) outside which no variable occurs."""
    node = goal
    while len(moving := [arg for arg in node.args if arg.free]) == 1:
        [node] = moving
    return node if node.op == "/" and node.args[1].op == "sqrt" and moving else None


def by_squaring(context: Context, goal: Expr, ratio: Expr, prove: Callable[[Expr], Theorem | None]) -> Theorem | None:
    """It takes the largest r for which intervals show the goal wherever -r < a/sqrt(b) < r."""

    def bounds(r: fmpq) -> tuple[Expr, Expr]:
        return less(-r, ratio), less(ratio, r)

    def suffices(r: fmpq) -> bool:
        (cover := TaylorCover(goal, (ratio,), bounds(r), context.budget)).cut("evaluate")
        return cover.is_complete

    share = fmpq(0)  # From 0 to 1, as r goes from 0 to oo.
    for bit in range(1, _BITS):
        if suffices((larger := share + fmpq(1, 2**bit)) / (1 - larger)):
            share = larger
    r, top, [square] = share / (1 - share), ratio.args[0], ratio.args[1].args
    if not r or not prove(squared := less(top**2, r**2 * square)):
        return None
    scale, half = Number(1 / r**2), Number(1 / (2 * r))
    positive = less(0, square)
    context.by(rules.combination, positive, ((scale, ((squared, 1),)), (scale, ((Call("Real", (top,)), 2),))))
    there = context.knowing(context.prove(positive))
    for bound, side in zip(bounds(r), (ratio, -ratio), strict=True):
        terms = (half, ((squared, 1), (positive, -1))), (half, ((Call("Real", (side + r,)), 2),))
        there.by(rules.combination, bound, terms)
    there.by(rules.cover, "taylor", goal, (ratio,), bounds(r), ("evaluate",))
    return context.by(rules.remark, "squaring", goal)
