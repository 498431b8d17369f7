"""Closed forms of products."""

from ..syntax.settling import template
from ..terms.arithmetic import add, multiply
from ..terms.build import call
from ..terms.logic import unequal
from ..terms.tree import INFINITY, ONE, ZERO, Binder, E, Expr, as_integer
from .hypergeometric import at_high_end
from .sums import over_integers, sum_over
from .terms import Span, Term
from .work import Stuck, Work


def product(node: Binder, work: Work) -> Expr:
    return multiply(*over_integers(node, work, _value))


def _value(body: Expr, span: Span) -> Expr:
    return span.work.first((_through_gamma, _by_neighbours), span.term(body), span)


def _through_gamma(term: Term, span: Span) -> Expr:
    """Linear factors give rising factorials (DLMF 5.2.5), or in the limit values of gamma (DLMF 5.8.1)."""
    work, scale = span.outer, term.coefficient
    growth, firsts = {}, []
    for base, exponent in term.powers.items():
        if span.x not in base.free and work.holds(unequal(base, 0)):
            growth[base] = exponent
            continue
        if span.x in exponent.free:
            raise Stuck
        leading, shifts = _linear_factors(base, span)
        if as_integer(exponent) is None:
            if len(shifts) > 1:
                raise Stuck
            work.require("c > 0 and a > 0", c=leading, a=span.low + shifts[0])
        scale *= leading**exponent
        firsts += [(work.tidy(span.low + shift), exponent) for shift in shifts]
    work.note("{} is a product of linear factors and exponentials", term.tree)
    if span.high is not INFINITY:
        count = work.tidy(span.high - span.low + 1)
        factors = [scale**count, *(call("rf", first, count) ** power for first, power in firsts)]
    elif work.is_zero(scale - 1) and work.is_zero(add(*(power for _, power in firsts))):
        factors = [call("rgamma", first) ** power for first, power in firsts]
        # The first N factors grow like N**excess, and N like exp(harmonic(N) - EulerGamma).
        if (excess := work.tidy(add(*(first * power for first, power in firsts)))) is not ZERO:
            growth[E] = growth.get(E, ZERO) + excess / (span.x - span.low + 1)
            factors.append(template("exp(-s*EulerGamma)", s=excess))
    else:
        raise Stuck
    return multiply(*factors, *(base ** sum_over(exponent, span) for base, exponent in growth.items()))


def _linear_factors(polynomial: Expr, span: Span) -> tuple[Expr, list[Expr]]:
    """The leading coefficient, and each a for which k + a is a factor."""
    *rest, leading = span.polynomial(polynomial)
    match [span.outer.quotient(coefficient, leading) for coefficient in rest]:
        case [start]:
            return leading, [start]
        case [c, b]:
            return leading, [template("b/2 + side*I*sqrt(c - b**2/4)", b=b, c=c, side=side) for side in (1, -1)]
    raise Stuck


def _by_neighbours(term: Term, span: Span) -> Expr:
    """A factor that is f(k + 1)/f(k), for an f among its own parts."""
    x = span.x
    longer = span.between(span.low, span.high if span.high is INFINITY else span.high + 1)
    for base, exponent in term.powers.items():
        for candidate in base**-exponent, span.at(base**exponent, x - 1):
            if longer.work.is_defined(ONE / candidate) and span.work.is_zero(
                span.at(candidate, x + 1) - term.tree * candidate
            ):
                span.work.note("{} is the ratio of {} at successive {}", term.tree, candidate, x)
                return at_high_end(candidate, longer) / span.at(candidate, span.low)
    raise Stuck
