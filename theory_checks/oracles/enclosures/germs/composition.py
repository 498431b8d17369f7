"""Powers, logarithms and exponentials of germs, and any analytic function of a bounded one."""

from contextlib import suppress
from functools import partial, reduce
from math import factorial

from flint import acb, arb, fmpq

from ....numerics.series import taylor
from ....numerics.values import Undecided, Undefined, ball, narrowed
from ....semantics.calculus import NoDerivative, derivative
from ....terms.build import call, substitute
from ....terms.tree import PI, Binder, Call, Expr, I, Kind, Number, Symbol, fresh
from .. import Evaluator
from .enclosed_numbers import IMAGINARY_UNIT, Constant, rational, size
from .germ import Bound, Germ, TooShallow
from .monomials import LEVEL, LINEAR, LOGS, POWER, Growth, Monomial, TooNear


def power(inner: Germ, exponent: Expr) -> Germ:
    scale = inner.scale
    times = Constant.of(exponent, scale.at)
    lead, unit = inner.factored()
    integer = isinstance(times.value, fmpq) and times.value.q == 1
    if not (integer or lead.is_positive):
        raise Undecided("the base of a power oscillates")
    if not integer and _ends_on_the_cut(unit):
        return Germ.term(lead.raised(times)) * exponential(Germ.term(scale.one, times) * logarithm(unit))
    argument = placeholder(unit, exponent)
    result = Germ.term(lead.raised(times)) * composed(Call("**", (argument, exponent)), argument, unit)
    return result.known_real(inner.real and integer)


def logarithm(inner: Germ) -> Germ:
    scale = inner.scale
    lead, unit = inner.factored()
    if not lead.is_positive:
        raise Undecided("the argument of a logarithm oscillates")
    terms = {scale.power(*growth): c for growth, c in lead.exponents.items() if growth != LOGS}
    # log(log(x)) is no monomial, but it is below log(x).
    growing = Germ(scale, terms, [Bound(scale.power(0, 1), size(lead.exponent(LOGS)))], True)
    if _ends_on_the_cut(unit):
        height = ((unit + -unit.conjugate()) * Germ.term(scale.one, -IMAGINARY_UNIT)).known_real()
        turn = Germ.term(scale.one, Constant.of(PI * I if height.sign() >= 0 else -PI * I, scale.at))
        growing, unit = growing + turn, -unit
    argument = placeholder(unit)
    return growing + composed(call("log", argument), argument, unit)


def exponential(inner: Germ) -> Germ:
    scale = inner.scale
    growing = {monomial: c for monomial, c in inner.terms.items() if monomial.rank > LEVEL}
    small = inner.without(*growing)
    exponents = {growth: c for monomial, c in growing.items() if (growth := _as_growth(monomial))}
    if len(exponents) < len(growing) or not small.is_bounded:
        if len(exponents) == len(growing) and scale.depth < 8:
            raise TooShallow("an exponent is not known well enough")
        return _decaying_bound(inner)
    if small.rest and small.rest.envelope.rank == LEVEL and len(growing) >= scale.depth:
        raise TooShallow("an exponent is not known well enough")
    lead = scale.monomial(exponents)
    scale.is_differentiable &= lead.is_positive
    small = small.known_real(inner.real and not any(isinstance(c.value, acb) for c in growing.values()))
    argument = placeholder(small)
    return (Germ.term(lead) * composed(call("exp", argument), argument, small)).known_real(inner.real)


def _decaying_bound(inner: Germ) -> Germ:
    """A bound on an exponential whose exponent falls at least like -x**2, -x or -sqrt(x)."""
    scale = inner.scale
    scale.is_differentiable = False
    lead, unit = inner.factored()
    for degree in (2, 1, fmpq(1, 2)):
        slack = scale.power(degree) * lead.inverse
        if lead.is_positive and slack.rank <= LEVEL and ball(unit.centre.value).real < 0:
            rate = (unit.range().real / slack.peak).upper()
            if not rate < 0:
                raise TooNear("an exponent may still be positive")
            decay = scale.shared({(degree, 0): rational(rate.max(arb(-(2**20))).upper())})
            return Germ.bounded(decay, arb(1), inner.real)
    raise Undecided("no expansion is known for an exponential")


def placeholder(inner: Germ, *around: Expr) -> Symbol:
    return fresh("argument", Kind.REAL if inner.real else Kind.COMPLEX, *around)


def composed(outer: Expr, argument: Symbol, inner: Germ) -> Germ:
    """A function of a bounded germ: by Taylor's theorem if the germ has a limit, else by its range."""
    scale = inner.scale
    centre, offset = inner.centre, inner.offset
    if offset.is_zero:
        return Germ.term(scale.one, Constant.of(substitute(outer, {argument: centre.tree}), scale.at))
    if not offset.decays:
        return ranged(outer, argument, inner)
    depth = scale.depth
    values = taylor(outer, argument, depth, scale.at.where({argument: centre.value}))
    try:
        last = taylor(outer, argument, depth + 1, scale.at.where({argument: inner.range()}))
    except Undecided as undecided:
        raise TooNear(str(undecided)) from None
    total = Germ.bounded(scale.one, size(last[depth]), real=False)
    for order in reversed(range(depth)):
        coefficient = Constant(narrowed(values[order]), partial(_coefficient, outer, argument, order, centre, scale.at))
        total = total * offset + Germ.term(scale.one, coefficient)
    return total.known_real(inner.real and all(isinstance(value, arb) for value in last))


def ranged(outer: Expr, argument: Symbol, inner: Germ) -> Germ:
    scale = inner.scale
    scale.is_differentiable = False
    values = ball(scale.at.where({argument: inner.range()}).value(outer))
    if not 2.0**-1000 < size(values) < 2.0**1000:
        return Germ.bounded(scale.one, size(values), isinstance(values, arb))
    middle = rational(values.real.mid()) if abs(values.real.mid()) > 2.0**-1000 else fmpq(0)
    spread = Germ.bounded(scale.one, size(values - middle), isinstance(values, arb))
    return Germ.term(scale.one, Constant(middle)) + spread


def _ends_on_the_cut(germ: Germ) -> bool:
    limit = ball(germ.centre.value)
    return not germ.real and germ.offset.decays and limit.real < 0 and limit.imag.contains(0)


def _coefficient(outer: Expr, argument: Symbol, order: int, centre: Constant, at: Evaluator) -> Expr:
    """By the table, if its formula has a value here: that for the slope of rgamma at 0 is 0 times a pole."""
    if order <= 6 and outer.op != "sinc":
        with suppress(NoDerivative, Undecided, Undefined):
            slope = reduce(lambda expr, _: derivative(expr, argument), range(order), outer)
            at.where({argument: centre.value}).value(slope)
            return substitute(slope, {argument: centre.tree}) / factorial(order)
    return Binder("Derivative", argument, outer, (centre.tree, Number(order))) / factorial(order)


def _as_growth(monomial: Monomial) -> Growth | None:
    power, logs = monomial.plain.get(POWER, fmpq(0)), monomial.plain.get(LOGS, fmpq(0))
    if monomial.twist or monomial.fastest > POWER or logs.q != 1 or logs < 0:
        return None
    return LINEAR if (power, logs) == LINEAR else (int(power.p) if power.q == 1 else power, int(logs.p))
