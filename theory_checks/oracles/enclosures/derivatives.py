"""Derivatives at a point: by Taylor series where the function is analytic, and by one-sided germs at a break."""

from contextlib import suppress
from math import factorial

from flint import acb, arb, ctx, fmpq

from ...numerics.series import taylor
from ...numerics.values import Infinite, Undecided, Undefined, Value, ball
from ...semantics.conditions import analytic_when, defined_when
from ...syntax.settling import template
from ...terms.build import substitute
from ...terms.logic import ORDERS
from ...terms.text import abridged
from ...terms.tree import ONE, Binder, Call, Expr, I, Kind, Symbol, fresh, walk
from ...theory.functions import function
from . import Evaluator
from .germs.enclosed_numbers import Constant, size, widened
from .germs.germ import Germ
from .germs.monomials import POWER
from .germs.of_trees import Germs, germs
from .integrals.holomorphic import Holomorphic, guarded
from .integrals.pieces import has_breaks
from .shapes import polynomial

_HIGHEST_ORDER = 1000
_HIGHEST_ORDER_AT_A_BREAK = 12


def derivative_at(node: Binder, at: Evaluator) -> Value:
    order, variable = at.integer(node.args[1]), node.variable
    if not 0 <= order <= _HIGHEST_ORDER:
        raise Undecided(f"the order of {abridged(node)} is out of range")
    point = at.value(node.args[0])
    there = at.where({variable: at.closed(node.args[0]) or point})
    try:
        value = there.value(node.body)
    except Infinite as infinite:
        raise Undefined(str(infinite)) from None
    if order == 0:
        return value
    if isinstance(point, fmpq) and (exact := polynomial(node.body, variable, there)) is not None:
        for _ in range(order):
            exact = exact.derivative()
        return exact(point)
    try:
        if (formula := _tabled(node, order)) is not None:
            taylor(node.body, variable, 1, there)  # Raises unless the function is analytic.
            with suppress(Undefined):
                return there.value(formula)
        return taylor(node.body, variable, order + 1, there)[order] * factorial(order)
    except Undecided:
        if order > _HIGHEST_ORDER_AT_A_BREAK or at.closed(node) is None:
            raise
    with suppress(Undecided, Undefined):
        return _by_cauchy(node, order, at)
    return _at_a_break(node, order, at)


def _by_cauchy(node: Binder, order: int, at: Evaluator) -> Value:
    """From values on a circle 256 times smaller than a disc on which the function is bounded and holomorphic.

    The mean over n points confuses a Taylor coefficient with every nth one after it, which Cauchy's estimate bounds.
    """
    if node.variable.kind is Kind.COMPLEX:
        guarded(node.body, node.variable)  # Raises for `conjugate`, which continues only from the real line.
    points = max(order + 1, ctx.prec // 12 + 1)
    for shrunk in (2, 6, 14):
        goal = 8 * points + order * (8 + shrunk)
        with ctx.workprec(goal + 32):
            there = at.anew({symbol: at.closed(symbol) for symbol in node.free})
            continued = Holomorphic(node.body, node.variable, there, goal)
            centre, radius = acb(ball(there.value(node.args[0]))), arb(2) ** -shrunk
            values = continued.over(centre + acb(arb(0, radius), arb(0, radius)))
            if values is None:
                continue
            turns = [(acb(2 * k) / points).exp_pi_i() * radius / 256 for k in range(points)]
            mean = sum((continued(centre + turn) / turn**order for turn in turns), acb(0)) / points
            along = continued.over(centre + arb(0, radius / 256)) if centre.imag.is_zero() else None
            error = 2 * size(values) / radius**order / arb(256) ** points
            if mean.is_finite():
                return widened(mean, error, real=along is not None and along.imag.is_zero()) * factorial(order)
    raise Undecided(f"{abridged(node.body)} may not be holomorphic")


def _tabled(node: Binder, order: int) -> Expr | None:
    """The table's formula for this one order, which is cheaper than the series up to it."""
    *parameters, last = node.body.args or (None,)
    entry = function(node.body.op, len(node.body.args)) if last is node.variable else None
    if entry is None or entry.higher is None or any(node.variable in parameter.free for parameter in parameters):
        return None
    return template(entry.higher, k=order, **dict(zip(entry.parameters, node.body.args, strict=True)))


def _at_a_break(node: Binder, order: int, at: Evaluator) -> Value:
    """A function with a derivative of this order has one Taylor polynomial to that order, from every direction."""
    point, in_the_plane = node.args[0], node.variable.kind is Kind.COMPLEX
    x = fresh("x", Kind.REAL, node, node.body)
    start = Constant.of(substitute(node.body, {node.variable: point}), at)
    sides: list[list[Constant]] = []
    settled = not in_the_plane or _is_meromorphic_but_for_points(node.body, node.variable)
    for direction in (ONE, -ONE, I, -I) if in_the_plane else (ONE, -ONE):
        along = substitute(node.body, {node.variable: point + direction * x**-1})
        try:
            expansion = _deep_enough(along, x, order, at)
            germ = expansion.germ(along)
            coefficients = _peano(germ, order, node)
        except Undecided:
            settled = False
            continue
        sides.append([c * Constant.of(direction**-k, at) for k, c in enumerate(coefficients)])
        # Only without oscillation do the derivatives nearby follow the expansion.
        settled &= expansion.is_laurent if in_the_plane else order == 1 or expansion.scale.is_differentiable
    gaps = [side[0] + -start for side in sides]
    if in_the_plane and any(gap.value != 0 for gap in gaps) and not any(map(has_breaks, walk(node.body))):
        # Tables differentiate the branch that the value belongs to, though no complex derivative exists.
        raise Undecided(f"{abridged(node)} has no agreed value on a branch cut")
    gaps += [first + -second for side in sides[1:] for first, second in zip(side[1:], sides[0][1:], strict=True)]
    if any(gap.value != 0 for gap in gaps):
        raise Undefined(f"{abridged(node)} does not exist: the function breaks here")
    if not (settled and all(gap.is_zero(at) for gap in gaps)):
        raise Undecided(f"could not show that {abridged(node)} exists")
    return sides[0][order].sharpened(at).value * factorial(order)


def _deep_enough(expr: Expr, x: Symbol, order: int, at: Evaluator) -> Germs:
    last = None
    for last in germs(expr, x, at, (order + 2, order + 6, order + 14)):
        rest = last.germ(expr).rest
        if rest is None or rest.envelope.rank < last.scale.power(-order).rank:
            break
    if last is None:
        raise Undecided(f"could not expand {abridged(expr)}")
    return last


def _peano(germ: Germ, order: int, node: Binder) -> list[Constant]:
    """The coefficients of 1/x**k up to the order, if nothing else is that large."""
    powers = [germ.scale.power(-k) for k in range(order + 1)]
    other = germ.without(*powers)
    if other.magnitude and other.magnitude.envelope.rank >= powers[-1].rank:
        lead, unit = other.factored()
        rate = lead.exponent(POWER)
        distinct = not lead.twist or lead.fastest > POWER or all(rate != -k for k in range(order + 1))
        alone = unit.offset.decays or all(m.fastest > POWER for m in other.terms if m.rank == lead.rank)
        clear = other.rest is None or other.rest.envelope.below(lead)
        large = (lead * powers[-1].inverse).lasts
        if distinct and alone and clear and large and unit.centre.value != 0 and _surely_apart(other):
            raise Undefined(f"{abridged(node)} does not exist")
        raise Undecided(f"could not show that {abridged(node)} exists")
    return [germ.terms.get(power, Constant(fmpq(0))) for power in powers]


def _surely_apart(germ: Germ) -> bool:
    """Whether no two terms, nor a term and a power, may be one function written in two ways."""
    monomials = list(germ.terms)
    return all(c.value != 0 for m in monomials for c in m.exponents.values()) and all(
        any(first.exponent(g) - second.exponent(g) != 0 for g in first.exponents.keys() | second.exponents.keys())
        for k, first in enumerate(monomials)
        for second in monomials[:k]
    )


def _is_meromorphic_but_for_points(expr: Expr, z: Symbol) -> bool:
    for node in walk(expr):
        if z in node.free and node is not z:
            if isinstance(node, Binder) or node.op in ORDERS:
                return False
            whole_power = node.op == "**" and isinstance(node, Call) and node.args[1].op == "number"
            if whole_power and node.args[1].value.q == 1:  # type: ignore[attr-defined]
                continue
            if function(node.op, len(node.args)) and analytic_when(node) is not defined_when(node):
                return False
    return True
