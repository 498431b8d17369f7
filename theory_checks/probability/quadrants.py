"""Expectations in two directions of a body that is a polynomial in each quadrant, as for the arc-cosine kernels."""

from contextlib import suppress
from itertools import product

from ..prove.facts import Facts
from ..syntax.settling import template
from ..terms.arithmetic import add, multiply
from ..terms.build import call, replace, substitute
from ..terms.logic import RELATIONS, equal
from ..terms.tree import FALSE, INFINITY, PI, TRUE, ZERO, Expr, Number, Symbol
from ..terms.variables import Variable
from .kinks import by_cases, decisions, taken
from .knowledge import cases, decided, is_real
from .terms import Unsuited, monomials, raised
from .vectors import where_defined

# The integrals of cos(phi)**a * cos(phi - theta)**b where both cosines are positive; c and s are of theta.
_ARCS = {
    (0, 0): "rest",
    (0, 1): "1 + c",
    (1, 1): "(s + rest*c)/2",
    (0, 2): "(rest + s*c)/2",
    (2, 2): "(3*s*c + rest*(1 + 2*c**2))/8",
}
_ARC = "Integral(cos(phi)**a*(c*cos(phi) + s*sin(phi))**b, (phi, pi/2 - rest, pi/2))"


def by_quadrants(body: Expr, names: list[Symbol], lengths: list[Expr], cosine: Expr, law: Expr) -> Expr:
    """The names stand for the inner products with two vectors, neither of which is 0.

    In their plane the random vector has a uniform angle and an independent radius. On a line the same forms hold.
    """
    positive = Facts(tuple(Variable(name, ZERO, INFINITY) for name in names))
    parts = []
    for signs in product((1, -1), repeat=2):
        mirrored = substitute(body, {name: sign * name for name, sign in zip(names, signs, strict=True)})
        for degrees, factor in monomials(_without_kinks(mirrored, positive), names).items():
            scale = multiply(*(raised(length, Number(degree)) for length, degree in zip(lengths, degrees, strict=True)))
            arc = _arc(min(degrees), max(degrees), cosine, signs[0] * signs[1])
            part = factor if factor is ZERO else factor * scale * _radial(sum(degrees), law) * arc / (2 * PI)
            # Between parallel vectors two quadrants have no mass, and the body need not be defined in those.
            parts.append(part if _is_total(factor) else cases(equal(cosine, -signs[0] * signs[1]), ZERO, part))
    return add(*parts)


def _is_total(expr: Expr) -> bool:
    with suppress(Unsuited):
        return where_defined(expr) is TRUE
    return False


def _without_kinks(body: Expr, facts: Facts) -> Expr:
    symbols = frozenset(facts.symbols)
    while found := [part for part in decisions(body, symbols) if part.free <= symbols]:
        part = found[0]
        if not is_real(part, facts):
            raise Unsuited
        if part.op not in RELATIONS:
            body = replace(body, {part: by_cases(part)})
        elif (truth := decided(part, facts)) in (TRUE, FALSE):
            body = taken(body, part, truth)
        else:
            raise Unsuited
    return body


def _arc(low: int, high: int, cosine: Expr, sign: int) -> Expr:
    angle = call("acos", cosine)
    values = {"c": sign * cosine, "s": call("sqrt", 1 - cosine**2), "rest": PI - angle if sign > 0 else angle}
    return template(_ARCS.get((low, high), _ARC), a=low, b=high, **values)


def _radial(degree: int, law: Expr) -> Expr:
    """A moment of the length of the part that lies in the plane."""
    if degree % 2:
        gaussian = "2**(n/2)*gamma(1 + n/2)" if law.op != "Sphere" else "gamma(1 + n/2)*gamma(d/2)/gamma((d + n)/2)"
        return template(gaussian, n=degree, d=law.args[0])
    steps = range(0, degree, 2)
    return multiply(*((step + 2) / (law.args[0] + step) if law.op == "Sphere" else Number(step + 2) for step in steps))
