"""Derivatives of symbolic order."""

from ..syntax.settling import template
from ..terms.build import substitute
from ..terms.logic import all_of, less
from ..terms.tree import INFINITIES, Binder, Expr, Kind, as_integer
from .matching import Family, Use, X, pattern
from .terms import Span
from .work import Stuck, Work

# fmt: off
DERIVATIVES = [
    Family("exp(a*t)", "a**n*exp(a*t)", "True", "the chain rule", "-oo"),
    Family("exp(-a*t**2)", "(-sqrt(a))**n*hermite(n, sqrt(a)*t)*exp(-a*t**2)", "True", "18.5.5", "-oo"),
    Family("t**a", "ff(a, n)*t**(a - n)", "True", "the power rule"),
    Family("(1 - t**2)**a", "(-2)**n*ff(a, n)*(1 - t**2)**(a - n)*spherical_legendre(2*(a - n) + 3, n, t)",
           "a - n > -1", "18.5.5", "-1", "1"),
    Family("(1 - t)**a*(1 + t)**b", "(-2)**n*factorial(n)*(1 - t)**(a - n)*(1 + t)**(b - n)*jacobi(n, a - n, b - n, t)",
           "True", "18.5.5", "-1", "1"),
]
"""Here a value is the derivative of order n, between the ends."""
# fmt: on


def higher_derivative(node: Binder, work: Work) -> Expr:
    point, order = node.args
    if as_integer(order) is not None or node.variable.kind is not Kind.REAL or not work.is_defined(point, real=True):
        raise Stuck
    if not work.proves(template("natural(n)", n=order)):
        raise Stuck
    x = work.facts.fresh(node.variable, Kind.REAL, node)
    body = substitute(node.body, {node.variable: x})
    for family in DERIVATIVES:
        span = Span(work, x, *family.ends)
        pairs = (pair for pair in ((span.low, point), (point, span.high)) if not {*pair} & {*INFINITIES})
        if work.holds(all_of(*(less(*pair) for pair in pairs))) and span.work.is_defined(body):
            for values in family.instances(span.term(body), span, (pattern("n"), order)):
                work.note("for the derivative of order n, {}", Use(family, values))
                return span.term(body).coefficient * substitute(pattern(family.value), {**values, X: point})
    raise Stuck
