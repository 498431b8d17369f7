"""The values of sums, products, integrals, derivatives and extrema at a point."""

from collections.abc import Callable
from contextlib import suppress
from math import factorial
from typing import Any

from flint import acb, arb, ctx, fmpq

from ...numerics.series import taylor
from ...numerics.values import Infinite, Undecided, Undefined, Value, ball
from ...semantics.calculus import NoDerivative, derivative
from ...semantics.conditions import defined_when, real_when
from ...semantics.definedness import operands
from ...terms.arithmetic import multiply
from ...terms.binding import bind
from ...terms.build import call, replace, substitute
from ...terms.text import abridged
from ...terms.tree import INFINITIES, Binder, Expr, Kind, Symbol, fresh, walk
from . import Evaluator
from .derivatives import derivative_at
from .extrema import extremum
from .germs.tails import Diverges
from .integrals import closed_integral, integral
from .integrals.holomorphic import complexified, guarded, with_fixed_ends
from .sums import sum_or_product

_METHODS: dict[str, Callable[[Binder, Evaluator, int], Value]] = {
    "Integral": integral,
    "Sum": sum_or_product,
    "Product": sum_or_product,
    "Sup": extremum,
    "Inf": extremum,
}
_UNKNOWN_INSIDE = ("Expect", "Sup", "Inf", "dot", "norm", "index")
_GUARD_BITS = 32
_HIGHEST_GOAL = 320
_LONGEST_SERIES = 13


class _NotFinite(Infinite):
    """Certainly without a finite value. Whoever asks whether it is +oo or -oo gets no answer."""

    def __init__(self, reason: str) -> None:
        Undefined.__init__(self, reason)

    @property
    def sign(self) -> int:  # type: ignore[override]
        raise Undecided(f"{self}, but may not tend to +oo or -oo")


def enclose(node: Binder, at: Evaluator) -> Value:
    """Aims at five eighths of the working precision: the rest is room for cancellation."""
    if node.op == "Derivative":
        return derivative_at(node, at)
    goal = min(max(64, ctx.prec - _bits_of_ends(node, at)) * 5 // 8 + 3, _HIGHEST_GOAL)
    if any(part.op == "Integral" and node.variable in part.free for part in walk(node.body)):
        goal = goal * 3 // 4  # The work grows with the cube of the goal, or faster.
    bits = ctx.prec if _is_finite_sum(node) else min(ctx.prec, 2 * _HIGHEST_GOAL) + _GUARD_BITS
    with ctx.workprec(bits):
        value = enclose_to(node, at, goal)
    lost = 0 if isinstance(value, fmpq) else goal - value.rel_accuracy_bits()
    if node.op in ("Integral", "Sum", "Product") and 10 < lost < goal and at.closed(node):  # Its parts cancelled.
        with ctx.workprec(bits + lost), suppress(Undecided):
            value = enclose_to(node, at, goal + lost)
    return value


def _bits_of_ends(node: Binder, at: Evaluator) -> int:
    """The part of the precision that goes into merely holding the ends of a long sum."""
    with suppress(Undefined):
        return max(at.integer(end).bit_length() for end in node.args) // 32 * 32 if _is_finite_sum(node) else 0
    return 0


def _is_finite_sum(node: Binder) -> bool:
    return node.op in ("Sum", "Product") and not any(end in INFINITIES for end in node.args)


def enclose_to(node: Binder, at: Evaluator, goal: int) -> Value:
    """The value, aiming at ``goal`` good bits relative to the size of its parts."""
    varies = (part for part in walk(node.body) if node.variable in part.free)
    if node.op not in _METHODS or (node.op == "Integral" and any(part.op in _UNKNOWN_INSIDE for part in varies)):
        raise Undecided(f"no method encloses {abridged(node)}")
    if any(symbol.name == node.variable.name for symbol in node.free):
        renamed = fresh(node.variable, node.variable.kind, node, node.body)
        node = Binder(node.op, renamed, substitute(node.body, {node.variable: renamed}), node.args)
    point = {symbol: at.closed(symbol) or at.value(symbol) for symbol in node.free}
    careful = at.careful and _is_finite_sum(node)
    try:
        value = _METHODS[node.op](node, at.anew(point, careful), goal)
    except Diverges as infinite:
        if not infinite.sign:
            raise _NotFinite(f"{abridged(node)} has no finite value: {infinite}") from None
        raise Infinite(f"{abridged(node)} is {'+' if infinite.sign > 0 else '-'}oo", infinite.sign) from None
    except Undefined as undefined:
        raise Undefined(f"{abridged(node)} has no value: {undefined}") from None
    if not isinstance(value, fmpq) and not value.is_finite():
        raise Undecided(f"could not enclose {abridged(node)}")
    return value


def without_plain_integrals(constant: Expr, at: Evaluator) -> Expr:
    """A closed tree, with its integrals of polynomials, trigonometric or weighted ones too, written out exactly."""
    found: dict[Expr, Expr] = {}
    for node in walk(constant):
        if isinstance(node, Binder) and node.op == "Integral" and not node.free:
            with suppress(Undecided, Undefined):
                found[node] = closed_integral(node, at) or node
    return replace(constant, found) if found else constant


def hyper_by_series(node: Expr, at: Evaluator) -> Value:
    """A hypergeometric function where Arb gives up, as for 3F2 at 1. Where its series converges, that is its value."""
    upper, lower, x = node.args
    if (len(upper.args), len(lower.args)) == (2, 1) and (value := _degenerate_gauss(node, at)) is not None:
        return value
    k = fresh("k", Kind.INTEGER, node)
    top, bottom = (multiply(*(call("rf", item, k) for item in items.args)) for items in (upper, lower))
    try:
        return at.value(bind("Sum", k, top * x**k / (bottom * call("gamma", k + 1)), 0, INFINITIES[0]))
    except Undefined as undefined:
        raise Undecided(str(undefined)) from None


def _degenerate_gauss(node: Expr, at: Evaluator) -> Value | None:
    """Arb's connection formulas have removable poles, and it cannot see from balls that a difference is an integer."""
    a, b, c, x = map(at.value, operands(node))
    if not (isinstance(a, fmpq) and isinstance(b, fmpq) and isinstance(c, fmpq) and at.meets(defined_when(node))):
        return None
    whole = {"ab": (a - b).q == 1, "ac": (a - c).q == 1, "bc": (b - c).q == 1, "abc": (a + b - c).q == 1}
    value = acb(ball(x)).hypgeom_2f1(acb(a), acb(b), acb(c), **whole)
    if not value.is_finite():
        return None
    return value.real if not isinstance(x, acb) and at.meets(real_when(node)) else value


def operator_series(node: Binder, variable: Symbol, length: int, at: Evaluator) -> list[Any]:
    """Taylor coefficients of an operator in one of its parameters, with the promises of ``taylor``.

    Where a sum or an integral converges uniformly on a complex neighbourhood, it may be differentiated term by term.
    """
    if node.op == "Integral" and variable not in node.body.free - {node.variable}:
        return _by_its_ends(node, variable, length, at)
    if node.op not in ("Sum", "Integral") or length > _LONGEST_SERIES:
        raise Undecided(f"no series is known for {abridged(node)}")
    centre, z = acb(ball(at.value(variable))), fresh("z", Kind.COMPLEX, node, node.body)
    margin = arb(0, (1 + abs(centre)) * 2.0**-24)
    safe = guarded(complexified(node, variable, z), z)
    assert isinstance(safe, Binder)
    try:
        enclose_to(safe, at.where({z: centre + acb(margin, margin)}), goal=3)
        fixed = with_fixed_ends(node, variable)
        assert isinstance(fixed, Binder)
        bodies: list[Expr] = [fixed.body]
        for _ in range(1, length):
            bodies.append(derivative(bodies[-1], variable))
            at.budget.spend(bodies[-1].size // 16)
        found = [ball(at.value(fixed.with_children([body, *fixed.args]))) for body in bodies]
        # Real coefficients at one point do not make the function real nearby.
        along = at.where({variable: centre.real + margin})
        real = variable.kind is not Kind.COMPLEX and not isinstance(enclose_to(node, along, goal=3), acb)
        return [(value.real if real else acb(value)) / factorial(k) for k, value in enumerate(found)]
    except (NoDerivative, Undefined) as error:
        raise Undecided(f"no series is known for {abridged(node)}") from error


def _by_its_ends(node: Binder, variable: Symbol, length: int, at: Evaluator) -> list[Any]:
    """The fundamental theorem, for an integrand that is analytic at each end that moves."""
    try:
        for end in node.args:
            if variable in end.free:
                taylor(end, variable, 1, at)
                taylor(node.body, node.variable, 1, at.where({node.variable: at.value(end)}))
        slopes = taylor(derivative(node, variable), variable, max(1, length - 1), at)
    except (NoDerivative, Undefined) as error:
        raise Undecided(f"no series is known for {abridged(node)}") from error
    return [ball(at.value(node)), *(slope / k for k, slope in enumerate(slopes, 1))][:length]
