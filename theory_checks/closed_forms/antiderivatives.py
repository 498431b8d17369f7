"""Proposes antiderivatives. Nothing here is trusted: ``integrals`` differentiates each before it uses it."""

from collections.abc import Iterator
from functools import partial

from ..semantics.calculus import NoDerivative, derivative
from ..syntax.settling import template
from ..terms.arithmetic import add
from ..terms.build import call, replace, substitute
from ..terms.logic import less
from ..terms.tree import HALF, INFINITY, MINUS_INFINITY, ONE, ZERO, E, Expr, Kind, Number, as_integer
from .fractions import Fraction, partial_fractions
from .matching import Family, X, heads, pattern
from .terms import Span, Term, is_polynomial
from .waves import linearised
from .work import Stuck

_DEEPEST = 2
_HIGHEST_DEGREE = 40
BY_PARTS = ("log", "atan", "asin", "acos", "asinh", "acosh", "atanh", "erf", "erfc", "Ei", "Si", "Ci", "digamma")

# fmt: off
PRIMITIVES = [Family(body, value, when, "checked by differentiation") for body, value, when in (
    ("1/(1 - a*t**2)", "atanh(sqrt(a)*t)/sqrt(a)", "a > 0"),
    ("1/sqrt(1 - a*t**2)", "asin(sqrt(a)*t)/sqrt(a)", "a > 0"),
    ("sqrt(1 - a*t**2)", "(t*sqrt(1 - a*t**2) + asin(sqrt(a)*t)/sqrt(a))/2", "a > 0"),
    ("t**2/sqrt(1 - a*t**2)", "(asin(sqrt(a)*t)/sqrt(a) - t*sqrt(1 - a*t**2))/(2*a)", "a > 0"),
    ("1/sqrt(1 + a*t**2)", "asinh(sqrt(a)*t)/sqrt(a)", "a > 0"),
    ("sqrt(1 + a*t**2)", "(t*sqrt(1 + a*t**2) + asinh(sqrt(a)*t)/sqrt(a))/2", "a > 0"),
    ("1/sqrt(a*t**2 - 1)", "acosh(sqrt(a)*t)/sqrt(a)", "a > 0"),
    ("(1 + a*t**2)**(-3/2)", "t/sqrt(1 + a*t**2)", "True"),
    ("1/cos(t)**2", "tan(t)", "True"),
    ("sin(t)**2/cos(t)**2", "tan(t) - t", "True"),
    ("1/sin(t)**2", "-cot(t)", "True"),
    ("1/(sin(t)*cos(t))", "log(tan(t))", "True"),
    ("1/cos(t)", "atanh(sin(t))", "True"),
    ("1/sin(t)", "-atanh(cos(t))", "True"),
    ("1/cosh(t)**2", "tanh(t)", "True"),
    ("1/cosh(t)", "atan(sinh(t))", "True"),
    ("tanh(t)", "log(cosh(t))", "True"),
    ("sin(t)/t", "Si(t)", "True"),
    ("sinc(t)", "Si(t)", "True"),
    ("cos(t)/t", "Ci(t)", "True"),
    ("exp(a*t)/t", "Ei(a*t)", "a != 0"),
    ("1/log(t)", "Ei(log(t))", "True"),
    ("digamma(t)", "loggamma(t)", "True"),
    ("besselj(1, t)", "-besselj(0, t)", "True"),
    ("t**n*besselj(n - 1, t)", "t**n*besselj(n, t)", "True"),
    ("legendre(n, t)", "(legendre(n + 1, t) - legendre(n - 1, t))/(2*n + 1)", "natural(n - 1)"),
    ("bernoulli(n, t)", "bernoulli(n + 1, t)/(n + 1)", "natural(n)"),
    ("hermite(n, t)", "hermite(n + 1, t)/(2*n + 2)", "natural(n)"),
    ("chebyshevu(n, t)", "chebyshevt(n + 1, t)/(n + 1)", "natural(n)"),
    ("t**a*exp(-b*t)", "-uppergamma(a + 1, b*t)/b**(a + 1)", "b > 0"),
)]
# fmt: on


def antiderivative(expr: Expr, span: Span, depth: int = _DEEPEST) -> Expr:
    span.work.budget.spend(10 + expr.size)
    methods = _power, _exponential, _listed, _rational, _linearised, _by_parts, _by_substitution
    return add(
        *(term.coefficient * span.work.first(methods, Term(ONE, term.powers), span, depth) for term in span.terms(expr))
    )


def _degree(term: Term, span: Span) -> int:
    degree = as_integer(term.powers.get(span.x, ZERO))
    if degree is None or not 0 <= degree <= _HIGHEST_DEGREE:
        raise Stuck
    return degree


def _logarithm(base: Expr, span: Span) -> Expr:
    return call("log", -base if span.work.holds(less(base, 0)) else base)


def _power(term: Term, span: Span, depth: int) -> Expr:
    """Of a line."""
    if len(term.powers) > 1:
        raise Stuck
    base, exponent = next(iter(term.powers.items()), (span.x, ZERO))
    if span.x in exponent.free:
        raise Stuck
    scale, raised = span.outer.quotient(1, span.line(base)[0]), span.outer.tidy(exponent + 1)
    return scale * (base**raised / raised if span.outer.is_nonzero(raised) else _logarithm(base, span))


def _exponential(term: Term, span: Span, depth: int) -> Expr:
    """A power of the variable, times the exponential of a quadratic, or of a line and then perhaps a wave."""
    x, work, degree = span.x, span.outer, _degree(term, span)
    growth, waves = term.powers.get(E, ZERO), term.without(x, E).moving
    _, rate, curve, *higher = *span.polynomial(growth), ZERO, ZERO
    if any(part is not ZERO for part in higher) or (waves is not ONE and waves.op not in ("sin", "cos")):
        raise Stuck
    if curve is not ZERO:
        if waves is not ONE:
            raise Stuck
        return _gaussian(degree, curve, rate, span)
    speed = ZERO if waves is ONE else span.line(waves.args[0])[0]
    inverse = work.quotient(1, rate if waves is ONE else speed if rate is ZERO else rate**2 + speed**2)
    inverse = inverse**2 if waves is ONE or rate is ZERO else inverse
    angle = ZERO if waves is ONE else waves.args[0]
    cosine: Expr = ZERO if waves.op == "sin" else ONE
    sine = 1 - cosine
    parts = []
    for power in range(degree, -1, -1):
        cosine, sine = (
            work.tidy(inverse * part) for part in (rate * cosine - speed * sine, rate * sine + speed * cosine)
        )
        wave = cosine if waves is ONE else cosine * call("cos", angle) + sine * call("sin", angle)
        parts.append(x**power * wave if power else wave)
        cosine, sine = -power * cosine, -power * sine
    return add(*parts) if growth is ZERO else add(*parts) * call("exp", growth)


def _gaussian(degree: int, curve: Expr, rate: Expr, span: Span) -> Expr:
    """Of ``x**degree*exp(curve*x**2 + rate*x)``: a polynomial times the exponential, and an error function."""
    x, work = span.x, span.outer
    inverse = work.quotient(HALF, curve)
    left: list[Expr] = [*[ZERO] * degree, ONE]
    parts = []
    for power in range(degree, 0, -1):
        scale = work.tidy(left[power] * inverse)
        parts.append(scale * x ** (power - 1) if power > 1 else scale)
        left[power - 1] -= scale * rate
        if power > 1:
            left[power - 2] -= scale * (power - 1)
    smooth = add(*parts) * call("exp", curve * x**2 + rate * x) if parts else ZERO
    if work.tidy(left[0]) is ZERO:
        return smooth
    sign, name = (1, "erfi") if work.holds(less(0, curve)) else (-1, "erf")
    root, centre = work.tidy(call("sqrt", sign * curve)), work.tidy(-rate * inverse)
    scale = work.tidy(left[0] * call("exp", rate * centre / 2) * template("sqrt(pi)/2") / root)
    return smooth + scale * call(name, root * (x - centre))


def _rational(term: Term, span: Span, depth: int) -> Expr:
    if not span.is_rational(term):
        raise Stuck
    whole, fractions = partial_fractions([term], span)
    return add(antiderivative(whole, span), *(_of_fraction(fraction, span) for fraction in fractions))


def _of_fraction(fraction: Fraction, span: Span) -> Expr:
    top, base, power = fraction
    work, coefficients = span.outer, span.polynomial(base)
    outer = _logarithm(base, span) if power == 1 else base ** (1 - power) / (1 - power)
    if len(coefficients) == 2:
        return top * outer
    if len(coefficients) > 3:
        raise Stuck
    (rate, start), half = span.line(top), work.tidy(coefficients[1] / 2)
    shifted, gap = span.x + half, work.tidy(coefficients[0] - half**2)
    inverse = work.quotient(1, gap)
    if work.holds(less(gap, 0)):
        root = work.tidy(call("sqrt", -gap))
        plain = (_logarithm(shifted - root, span) - _logarithm(shifted + root, span)) / (2 * root)
    else:
        root = work.tidy(call("sqrt", gap))
        plain = call("atan", shifted / root) / root
    for n in range(1, power):
        plain = inverse * (shifted / base**n + (2 * n - 1) * plain) / (2 * n)
    scales = work.tidy(rate / 2), work.tidy(start - rate * half)
    return add(*(scale * part for scale, part in zip(scales, (outer, plain), strict=True) if scale is not ZERO))


def _listed(term: Term, span: Span, depth: int) -> Expr:
    functions = heads(term.moving, span.x)
    for family in PRIMITIVES:
        for values in family.instances(term, span) if family.heads == functions else ():
            return span.work.tidy(substitute(pattern(family.value), {**values, X: span.x}))
    raise Stuck


def _linearised(term: Term, span: Span, depth: int) -> Expr:
    return antiderivative(linearised(term, span), span, depth)


def slope(expr: Expr, span: Span) -> Expr:
    try:
        return derivative(expr, span.x)
    except NoDerivative:
        raise Stuck from None


def _by_parts(term: Term, span: Span, depth: int) -> Expr:
    for base, exponent in term.powers.items():
        if base.op in BY_PARTS and 0 < (as_integer(exponent) or 0) <= 6 and depth:
            rest = antiderivative(term.without(base).moving, span, depth - 1)
            remainder = rest * exponent * base ** (exponent - 1) * slope(base, span)
            # A step is free only if it lowers the power: log(t)**2/t would come back for ever.
            is_lowered = exponent is not ONE and heads(rest, span.x).isdisjoint(BY_PARTS)
            return rest * base**exponent - antiderivative(remainder, span, depth - (not is_lowered))
    raise Stuck


def _by_substitution(term: Term, span: Span, depth: int) -> Expr:
    if not depth:
        raise Stuck
    inners = dict.fromkeys(_inner_parts(term, span))
    return span.work.first((partial(_through, inner) for inner in inners if inner is not span.x), term, span, depth)


def _inner_parts(term: Term, span: Span) -> Iterator[Expr]:
    x = span.x
    for node in span.moving_parts(term.moving):
        if node.op in ("sin", "cos"):
            yield from (node.args[0], call("cos", node.args[0]), call("sin", node.args[0]))
        elif node.op == "**" and isinstance(power := node.args[1], Number) and power.value.q > 1:
            yield from (node.args[0], node.args[0] ** (ONE / power.value.q))
        elif node.op in ("exp", "sqrt") or (node.op == "**" and node.args[0] is x and node.args[1] is not -ONE):
            yield from (node.args[0], node)
        elif node.op not in ("+", "-", "*", "/"):
            yield next(arg for arg in node.children if x in arg.free)
            yield from [] if node.op == "**" else [node]


def _through(inner: Expr, term: Term, span: Span, depth: int) -> Expr:
    """The term as a function of the inner part, times the derivative of that."""
    u = span.work.facts.fresh("u", Kind.REAL, term.moving)
    reduced = span.term(term.moving / slope(inner, span)).tree
    outer = replace(reduced, {inner: u, **_companions(inner, u, reduced, span)})
    if span.x in outer.free:
        outer = span.at(outer, _inverse(inner, u, span))
    low = ZERO if span.work.is_evident(less(0, inner)) else MINUS_INFINITY
    return substitute(antiderivative(outer, Span(span.outer, u, low, INFINITY), depth - 1), {u: inner})


def _companions(inner: Expr, u: Expr, reduced: Expr, span: Span) -> dict[Expr, Expr]:
    """The even powers of a cosine in terms of its sine, and the other way round."""
    if inner.op not in ("sin", "cos"):
        return {}
    other = call("sin" if inner.op == "cos" else "cos", *inner.args)
    powers = (node for node in span.moving_parts(reduced) if node.op == "**" and node.args[0] is other)
    return {node: (1 - u**2) ** (node.args[1] / 2) for node in powers if (as_integer(node.args[1]) or 1) % 2 == 0}


def _inverse(inner: Expr, u: Expr, span: Span) -> Expr:
    """The variable in terms of the inner part."""
    if (
        inner.op == "**"
        and inner.args[0] is span.x
        and isinstance(inner.args[1], Number)
        and as_integer(inner.args[1]) is None
    ):
        return u ** (1 / inner.args[1])
    if inner.op in ("sqrt", "exp", "log"):
        return _inverse(inner.args[0], {"sqrt": u**2, "exp": call("log", u), "log": call("exp", u)}[inner.op], span)
    if not is_polynomial(inner, span.x):
        raise Stuck
    rate, start = span.line(inner)
    return (u - start) * span.outer.quotient(1, rate)
