"""A limit at any point, by continuity, or from a limit as a real variable tends to +oo."""

from contextlib import suppress

from ...kernel.theorem import Theorem
from ...semantics.definedness import defined
from ...terms.build import body_at, lambda_
from ...terms.logic import equal
from ...terms.tree import INFINITIES, INFINITY, ONE, Binder, Expr, Kind, as_integer
from ..closed_forms import as_stated, continued
from ..context import FAILURES, Context, Stuck
from ..rewriting import chained, right_side, simplified
from .at_infinity import limit_at_infinity
from .steps import by_lemma, noted, word_for

_SIDES = {1: "right", -1: "left", 0: "both"}


def by_lemmas(context: Context, node: Binder) -> Theorem:
    """``node == value``, or raises ``Stuck``."""
    theorem = _by_its_approach(context, node)
    theorem = as_stated(context, theorem, equal(node, right_side(theorem)))
    if right_side(theorem) not in INFINITIES:
        theorem = chained(context, theorem, simplified(context, right_side(theorem)))
    return noted(context, theorem)


def _by_its_approach(context: Context, node: Binder) -> Theorem:
    point, side = node.args[0], as_integer(node.args[1]) or 0
    t = context.fresh("t", Kind.REAL, node)
    f = lambda_(t, body_at(node, t))

    def through(name: str, path: Expr) -> Theorem:
        value = right_side(limit_at_infinity(context, t, body_at(node, path)))
        return by_lemma(context, f"{name}_{word_for(value)}", f=f, a=point, n=0, c=value)

    if node.variable.kind is Kind.INTEGER and point is INFINITY:
        return through("sequence", t)
    if node.variable.kind is not Kind.REAL:
        raise Stuck
    if point in INFINITIES:
        return limit_at_infinity(context, t, f.body) if point is INFINITY else through("to_minus_infinity", -t)
    with suppress(*FAILURES):
        return _at_a_regular_point(context, node, _SIDES[side])
    if side:
        return through(f"from_the_{_SIDES[side]}", point + ONE / t if side > 0 else point - ONE / t)
    right, _ = (by_lemmas(context, Binder("Limit", t, f.body, (point, each))) for each in (ONE, -ONE))
    return by_lemma(context, f"from_both_sides_{word_for(right_side(right))}", f=f, a=point, c=right_side(right))


def _at_a_regular_point(context: Context, node: Binder, side: str) -> Theorem:
    x, point = node.variable, node.args[0]
    if context.holds(defined(body_at(node, point))):
        return context.lemma(f"limits.continuity_{side}", f=lambda_(x, node.body), a=point)
    if node.body.op != "/":
        raise Stuck
    top, bottom = (lambda_(x, part) for part in node.body.args)
    return continued(context, context.lemma(f"limits.quotient_of_zeros_{side}", f=top, g=bottom, a=point))
