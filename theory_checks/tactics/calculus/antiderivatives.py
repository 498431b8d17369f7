"""Proposes antiderivatives. Each is differentiated before it is used."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from math import prod
from typing import TypeVar

from ...polynomial.forms import Form
from ...polynomial.normal import canonical, normal_form
from ...semantics.calculus import NoDerivative, derivative
from ...semantics.definedness import real
from ...syntax.reading import parse_value
from ...syntax.settling import template
from ...terms.arithmetic import add
from ...terms.build import call, lambda_, replace, substitute
from ...terms.logic import less, unequal
from ...terms.tree import INFINITY, MINUS_INFINITY, ONE, ZERO, Binder, E, Expr, Number, Symbol, as_integer
from ..closed_forms import decide
from ..context import FAILURES, Stuck
from .integrands import PowerProduct, knows
from .spans import Span
from .tables import functions_in, instances
from .waves import linearised

_Value = TypeVar("_Value")
_HIGHEST_DEGREE = 40
BY_PARTS = (
    *("log", "atan", "asin", "acos", "asinh", "acosh", "atanh", "acot", "acoth", "erf", "erfc", "Ei", "Si", "Ci"),
    *("Shi", "Chi", "li", "fresnels", "fresnelc", "digamma"),
)
_STANDARD = {
    "1/sqrt(1 - a*t**2)": "asin(sqrt(a)*t)/sqrt(a)",
    "sqrt(1 - a*t**2)": "(t*sqrt(1 - a*t**2) + asin(sqrt(a)*t)/sqrt(a))/2",
    "t**2/sqrt(1 - a*t**2)": "(asin(sqrt(a)*t)/sqrt(a) - t*sqrt(1 - a*t**2))/(2*a)",
    "1/sqrt(1 + a*t**2)": "asinh(sqrt(a)*t)/sqrt(a)",
    "sqrt(1 + a*t**2)": "(t*sqrt(1 + a*t**2) + asinh(sqrt(a)*t)/sqrt(a))/2",
    "1/sqrt(a*t**2 - 1)": "acosh(sqrt(a)*t)/sqrt(a)",
    "(1 + a*t**2)**(-3/2)": "t/sqrt(1 + a*t**2)",
    "1/cos(t)**2": "tan(t)",
    "sin(t)**2/cos(t)**2": "tan(t) - t",
    "1/sin(t)**2": "-cot(t)",
    "1/(sin(t)*cos(t))": "log(tan(t))",
    "1/cos(t)": "atanh(sin(t))",
    "1/sin(t)": "-atanh(cos(t))",
    "1/cosh(t)**2": "tanh(t)",
    "1/cosh(t)": "atan(sinh(t))",
    "tanh(t)": "log(cosh(t))",
    "sin(t)/t": "Si(t)",
    "sinc(t)": "Si(t)",
    "cos(t)/t": "Ci(t)",
    "sinh(t)/t": "Shi(t)",
    "cosh(t)/t": "Chi(t)",
    "sin(a*t**2)": "sqrt(pi/(2*a))*fresnels(sqrt(2*a/pi)*t)",
    "cos(a*t**2)": "sqrt(pi/(2*a))*fresnelc(sqrt(2*a/pi)*t)",
    "1/sqrt(1 - b*sin(t)**2)": "elliptic_f(t, b)",
    "sqrt(1 - b*sin(t)**2)": "elliptic_e(t, b)",
    "exp(b*t)/t": "Ei(b*t)",
    "1/log(t)": "Ei(log(t))",
    "digamma(t)": "loggamma(t)",
    "besselj(1, t)": "-besselj(0, t)",
    "t**n*besselj(n - 1, t)": "t**n*besselj(n, t)",
    "legendre(n, t)": "(legendre(n + 1, t) - legendre(n - 1, t))/(2*n + 1)",
    "bernoulli(n, t)": "bernoulli(n + 1, t)/(n + 1)",
    "hermite(n, t)": "hermite(n + 1, t)/(2*n + 2)",
    "chebyshevu(n, t)": "chebyshevt(n + 1, t)/(n + 1)",
    "t**n*exp(-a*t)": "-uppergamma(n + 1, a*t)/a**(n + 1)",
}
"""Here a is positive."""


def first(methods: Iterable[Callable[..., _Value]], *arguments: object) -> _Value:
    for method in methods:
        with suppress(*FAILURES):
            return method(*arguments)
    raise Stuck


def antiderivative(expr: Expr, span: Span, depth: int = 2) -> Expr:
    span.inside.budget.spend(20 + expr.size)
    methods = _power, _exponential, _listed, _rational, _linearised, _by_parts, _by_substitution
    return add(*(c * first(methods, PowerProduct(ONE, powers), span, depth) for c, powers in span.terms(expr)))


def slope_of(expr: Expr, span: Span) -> Expr:
    try:
        return derivative(expr, span.x)
    except NoDerivative:
        raise Stuck from None


def _is_nonzero(constant: Expr, span: Span) -> bool:
    return decide(span.outer, unequal(canonical(constant), 0))


def _logarithm(base: Expr, span: Span) -> Expr:
    return call("log", -base if span.inside.holds(less(base, 0)) else base)


def _power(term: PowerProduct, span: Span, depth: int) -> Expr:
    """Of a line."""
    (base, exponent), *others = term.powers.items() or [(span.x, ZERO)]
    if others or span.x in exponent.free:
        raise Stuck
    slope, start = span.line(base)
    if not _is_nonzero(slope, span):
        return span.x * start**exponent
    raised = canonical(exponent + 1)
    return (base**raised / raised if _is_nonzero(raised, span) else _logarithm(base, span)) / slope


def _exponential(term: PowerProduct, span: Span, depth: int) -> Expr:
    """A power of the variable, times the exponential of a quadratic, or of a line and then perhaps a wave."""
    x, growth, wave = span.x, term.powers.get(E, ZERO), term.without(span.x, E).moving
    degree = as_integer(term.powers.get(x, ZERO))
    _, rate, curve, *higher = *span.polynomial(growth), ZERO, ZERO
    if degree not in range(_HIGHEST_DEGREE) or {*higher} - {ZERO} or not (wave is ONE or wave.op in ("sin", "cos")):
        raise Stuck
    assert degree is not None
    if curve is not ZERO and _is_nonzero(curve, span):
        if wave is not ONE:
            raise Stuck
        return _gaussian(degree, curve, rate, span)
    angle = ZERO if wave is ONE else wave.args[0]
    speed = span.line(angle)[0]
    if not _is_nonzero(rate if speed is ZERO else speed if rate is ZERO else rate**2 + speed**2, span):
        return span.at(term.without(x).moving, 0) * x ** (degree + 1) / (degree + 1)
    cosine: Expr = ZERO if wave.op == "sin" else ONE
    sine = 1 - cosine
    parts: list[Expr] = []
    for power in range(degree, -1, -1):
        turned = rate * cosine - speed * sine, rate * sine + speed * cosine
        cosine, sine = (canonical(part / (rate**2 + speed**2)) for part in turned)
        value = cosine if wave is ONE else cosine * call("cos", angle) + sine * call("sin", angle)
        parts.append(x**power * value if power else value)
        cosine, sine = -power * cosine, -power * sine
    return add(*parts) if growth is ZERO else add(*parts) * call("exp", growth)


def _gaussian(degree: int, curve: Expr, rate: Expr, span: Span) -> Expr:
    """Of ``x**degree*exp(curve*x**2 + rate*x)``: a polynomial times the exponential, and an error function."""
    x, left, parts = span.x, list[Expr]([*[ZERO] * degree, ONE]), []
    for power in range(degree, 0, -1):
        scale = canonical(left[power] / (2 * curve))
        parts.append(scale * x ** (power - 1) if power > 1 else scale)
        left[power - 1] -= scale * rate
        if power > 1:
            left[power - 2] -= scale * (power - 1)
    smooth = add(*parts) * call("exp", curve * x**2 + rate * x) if parts else ZERO
    if not normal_form(left[0]):
        return smooth
    sign, name = (1, "erfi") if span.outer.holds(less(0, curve)) else (-1, "erf")
    root, centre = canonical(call("sqrt", sign * curve)), canonical(-rate / (2 * curve))
    scale = canonical(left[0] * call("exp", rate * centre / 2) * template("sqrt(pi)/2") / root)
    return smooth + scale * call(name, root * (x - centre))


def _listed(term: PowerProduct, span: Span, depth: int) -> Expr:
    for pattern, primitive in _standard_forms():
        for values in instances(pattern, term, span):
            if all(knows(span.outer, less(0, value)) for symbol, value in values.items() if symbol.name == "a"):
                return substitute(primitive, {**values, pattern.variable: span.x})
    raise Stuck


@cache
def _standard_forms() -> list[tuple[Binder, Expr]]:
    return [(lambda_(Symbol("t"), parse_value(f, "abnt")), parse_value(F, "abnt")) for f, F in _STANDARD.items()]


def _rational(term: PowerProduct, span: Span, depth: int) -> Expr:
    """By partial fractions."""
    if not all(span.is_polynomial(base) and as_integer(power) is not None for base, power in term.powers.items()):
        raise Stuck
    form, below = normal_form(term.moving), dict[Form, int]()
    for factor, power in form.factored[2] + [(Form.term(((atom, 1),)), int(e)) for atom, e in form.factored[1]]:
        for part in _real_factors(factor, span) if power < 0 and span.x in factor.tree.free else ():
            below[part] = -power
    if not below or sum(_leading(base, span)[0] * power for base, power in below.items()) > _HIGHEST_DEGREE:
        raise Stuck
    bottom = prod((base**power for base, power in below.items()), start=Form.number(1))
    whole, top = _divided((form * bottom).cancelled(), bottom, span)
    parts = [antiderivative(whole.tree, span)]
    for base, power in below.items():
        others = _divided(bottom, base**power, span)[0]
        digits = _divided(top * _inverse(others, base**power, span), base**power, span)[1]
        for order in range(power, 0, -1):
            digits, digit = _divided(digits, base, span)
            parts += [_of_fraction(digit.tree, base.tree, order, span)] if digit else []
    return add(*parts)


def _real_factors(factor: Form, span: Span) -> list[Form]:
    """An even quartic with no real root in its square is a difference of two squares."""
    match span.polynomial(factor.tree):
        case [c, Number(0), b, Number(0), a] if span.outer.holds(less(b**2, 4 * a * c)):
            middle = template("sqrt(2*sqrt(c/a) - b/a)", a=a, b=b, c=c)
            return [normal_form(span.x**2 + side * middle * span.x + call("sqrt", c / a)) for side in (1, -1)]
    return [factor]


def _leading(form: Form, span: Span) -> tuple[int, Form]:
    coefficients = span.polynomial(form.tree)
    return len(coefficients) - 1, normal_form(coefficients[-1])


def _divided(top: Form, bottom: Form, span: Span) -> tuple[Form, Form]:
    quotient, (degree, lead) = Form.number(0), _leading(bottom, span)
    for _ in range(4 * _HIGHEST_DEGREE):
        if not top or (highest := _leading(top, span))[0] < degree:
            return quotient.cancelled(), top
        step = highest[1] / lead * normal_form(span.x) ** (highest[0] - degree)
        quotient, top = quotient + step, (top - step * bottom).cancelled()
    raise Stuck


def _inverse(form: Form, modulus: Form, span: Span) -> Form:
    """By Euclid's algorithm."""
    earlier, later, weights = modulus, _divided(form, modulus, span)[1], (Form.number(0), Form.number(1))
    while _leading(later, span)[0]:
        quotient, rest = _divided(earlier, later, span)
        earlier, later, weights = later, rest, (weights[1], (weights[0] - quotient * weights[1]).cancelled())
    return (weights[1] / later).cancelled()


def _of_fraction(top: Expr, base: Expr, power: int, span: Span) -> Expr:
    *coefficients, lead = span.polynomial(base)
    outer = _logarithm(base, span) if power == 1 else base ** (1 - power) / (1 - power)
    if len(coefficients) > 2 or not _is_nonzero(lead, span):
        raise Stuck
    if len(coefficients) == 1:
        return canonical(top / lead) * outer
    (rate, start), half = span.line(top), canonical(coefficients[1] / (2 * lead))
    shifted, gap = span.x + half, canonical(coefficients[0] / lead - half**2)
    if not _is_nonzero(gap, span):
        return antiderivative(top / (lead**power * shifted ** (2 * power)), span)
    if knows(span.outer, real(gap)) and decide(span.outer, less(gap, 0)):
        root = canonical(call("sqrt", -gap))
        plain = (_logarithm(shifted - root, span) - _logarithm(shifted + root, span)) / (2 * root)
    else:
        root = canonical(call("sqrt", gap))
        plain = call("atan", shifted / root) / root
    for n in range(1, power):
        plain = (shifted * (lead / base) ** n + (2 * n - 1) * plain) / (2 * n * gap)
    scales = canonical(rate / (2 * lead)), canonical((start - rate * half) / lead**power)
    return add(*(scale * part for scale, part in zip(scales, (outer, plain), strict=True) if scale is not ZERO))


def _linearised(term: PowerProduct, span: Span, depth: int) -> Expr:
    return antiderivative(linearised(term, span), span, depth)


def _by_parts(term: PowerProduct, span: Span, depth: int) -> Expr:
    for base, exponent in term.powers.items():
        if base.op in BY_PARTS and 0 < (as_integer(exponent) or 0) <= 6 and depth:
            rest = antiderivative(term.without(base).moving, span, depth - 1)
            remainder = rest * exponent * base ** (exponent - 1) * slope_of(base, span)
            # A step is free only if it lowers the power: log(t)**2/t would come back for ever.
            is_lowered = exponent is not ONE and functions_in(rest, span).isdisjoint(BY_PARTS)
            return rest * base**exponent - antiderivative(remainder, span, depth - (not is_lowered))
    raise Stuck


def _by_substitution(term: PowerProduct, span: Span, depth: int) -> Expr:
    inners = dict.fromkeys(_inner_parts(term, span)) if depth else {}
    return first((partial(_through, inner) for inner in inners if inner is not span.x), term, span, depth)


def _inner_parts(term: PowerProduct, span: Span) -> Iterator[Expr]:
    for node in span.moving_parts(term.moving):
        if node.op in ("sin", "cos"):
            yield from (node.args[0], call("cos", node.args[0]), call("sin", node.args[0]))
        elif node.op == "**" and isinstance(power := node.args[1], Number) and power.value.q > 1:
            yield from (node.args[0], node.args[0] ** (ONE / power.value.q))
        elif node.op not in ("+", "-", "*", "/"):
            yield next(arg for arg in node.children if span.x in arg.free)
            if node.op != "**" or (node.args[0] is span.x and node.args[1] is not -ONE):
                yield node


def _through(inner: Expr, term: PowerProduct, span: Span, depth: int) -> Expr:
    """The term as a function of the inner part, times the derivative of that."""
    u = span.inside.fresh("u", span.x.sort, term.moving)
    reduced = span.term(term.moving / slope_of(inner, span)).tree
    outer = replace(reduced, {inner: u, **_companions(inner, u, reduced, span)})
    if span.x in outer.free:
        outer = span.at(outer, _inverted(inner, u, span))
    line = Span(span.outer, u, ZERO if span.inside.holds(less(0, inner)) else MINUS_INFINITY, INFINITY)
    return line.at(antiderivative(outer, line, depth - 1), inner)


def _companions(inner: Expr, u: Expr, reduced: Expr, span: Span) -> dict[Expr, Expr]:
    """The even powers of a cosine in terms of its sine, and the other way round."""
    if inner.op not in ("sin", "cos"):
        return {}
    other = call("sin" if inner.op == "cos" else "cos", *inner.args)
    powers = (node for node in span.moving_parts(reduced) if node.op == "**" and node.args[0] is other)
    return {node: (1 - u**2) ** (node.args[1] / 2) for node in powers if (as_integer(node.args[1]) or 1) % 2 == 0}


def _inverted(inner: Expr, u: Expr, span: Span) -> Expr:
    """The variable in terms of the inner part."""
    if inner.op == "**" and isinstance(inner.args[1], Number) and as_integer(inner.args[1]) is None:
        return _inverted(inner.args[0], u ** (1 / inner.args[1]), span)
    if inner.op in ("sqrt", "exp", "log"):
        return _inverted(inner.args[0], {"sqrt": u**2, "exp": call("log", u), "log": call("exp", u)}[inner.op], span)
    rate, start = span.line(inner)
    return (u - start) / rate
