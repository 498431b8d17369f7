"""Moments and moment generating functions, over the whole of a law or over an interval.

Each rule gives the expectation of ``x**power * exp(slope*x + curvature*x**2)`` on ``low <= x < high``, and a
condition under which that is right. They are the Gaussian, gamma and beta integrals (DLMF 7.2, 8.2 and 8.17), and
the factorial moments of the binomial and Poisson laws.
"""

from collections.abc import Callable
from math import comb, prod

from flint import fmpz

from ..syntax.settling import template
from ..terms.arithmetic import add, multiply
from ..terms.build import call
from ..terms.logic import all_of, any_of, at_most, equal, less
from ..terms.tree import HALF, INFINITIES, INFINITY, MINUS_INFINITY, ONE, TRUE, ZERO, Expr, Number
from .knowledge import cases
from .laws import Law
from .terms import Term, Unsuited, exponential, raised, times

Moment = tuple[Expr, Expr]


def moment(law: Law, term: Term, low: Expr, high: Expr) -> Moment:
    """A power that is not a natural number needs ``low >= 0``."""
    if law.name not in _RULES or (term.curvature is not ZERO and law.name != "Normal"):
        raise Unsuited
    return _RULES[law.name](law, term, low, high)


def _rising(base: Expr, count: Expr) -> Expr:
    if (degree := Term(ONE, count).degree) is not None:
        return multiply(*(base + step for step in range(degree)))
    return call("gamma", base + count) / call("gamma", base)


def _normal(law: Law, term: Term, low: Expr, high: Expr) -> Moment:
    """The exponential factor turns the law into another Gaussian one."""
    precision = 1 - times(Number(2), term.curvature)
    scale, centre = raised(precision, HALF), times(term.slope, 1 / precision)
    start, end = (edge if edge in INFINITIES else times(edge - centre, scale) for edge in (low, high))
    factor = exponential(times(HALF, term.slope, centre)) / scale
    if (degree := term.degree) is not None:
        parts = (
            times(Number(comb(degree, k)), raised(centre, Number(degree - k)), _gaussian(k, start, end))
            / raised(scale, Number(k))
            for k in range(degree + 1)
        )
        return factor * add(*parts), less(0, precision)
    if term.slope is not ZERO:
        raise Unsuited
    ends = (edge if edge in (ZERO, INFINITY) else edge**2 / 2 for edge in (start, end))
    value = template("2**(p/2)/(2*sqrt(pi))", p=term.power) * _gamma((term.power + 1) / 2, *ends)
    return factor * value / raised(scale, term.power), all_of(less(0, precision), less(-1, term.power))


def _gaussian(degree: int, low: Expr, high: Expr) -> Expr:
    """By parts."""
    if degree == 0:
        if low is MINUS_INFINITY:
            return ONE if high is INFINITY else _gaussian(0, -high, INFINITY)
        beyond = HALF if low is ZERO else template("erfc(a/sqrt(2))/2", a=low)
        return beyond if high is INFINITY else beyond - _gaussian(0, high, INFINITY)
    start, end = (
        ZERO
        if edge in INFINITIES
        else times(raised(edge, Number(degree - 1)), template("exp(-a**2/2)/sqrt(2*pi)", a=edge))
        for edge in (low, high)
    )
    return start - end + (times(Number(degree - 1), _gaussian(degree - 2, low, high)) if degree > 1 else ZERO)


def _gamma(shape: Expr, low: Expr, high: Expr) -> Expr:
    if low is ZERO:
        return call("gamma", shape) if high is INFINITY else call("lowergamma", shape, high)
    return call("uppergamma", shape, low) - (ZERO if high is INFINITY else call("uppergamma", shape, high))


def _chi_squared(law: Law, term: Term, low: Expr, high: Expr) -> Moment:
    half, rate = law.node.args[0] / 2, 1 - times(Number(2), term.slope)
    shape = half + term.power
    if (low, high) == (ZERO, INFINITY):
        mass = _rising(half, term.power)
    else:
        ends = (edge if edge in (ZERO, INFINITY) else rate * edge / 2 for edge in (low, high))
        mass = _gamma(shape, *ends) / call("gamma", half)
    return raised(Number(2), term.power) * mass * raised(rate, -shape), all_of(less(0, rate), less(0, shape))


def _uniform(law: Law, term: Term, low: Expr, high: Expr) -> Moment:
    def between(antiderivative: Callable[[Expr], Expr]) -> Expr:
        return (antiderivative(high) - antiderivative(low)) / (law.high - law.low)

    plain = between(lambda x: x ** (term.power + 1) / (term.power + 1))
    if term.slope is ZERO:
        return plain, less(-1, term.power)
    if (degree := term.degree) is None:
        raise Unsuited
    weights = [(-1) ** k * prod(range(degree - k + 1, degree + 1)) / term.slope ** (k + 1) for k in range(degree + 1)]
    tilted = between(
        lambda x: call("exp", term.slope * x) * add(*(w * raised(x, Number(degree - k)) for k, w in enumerate(weights)))
    )
    return cases(equal(term.slope, 0), plain, tilted), TRUE


def _counting(law: Law, term: Term, low: Expr, high: Expr) -> Moment:
    """Powers are sums of falling factorials, with Stirling's numbers for weights."""
    if (degree := term.degree) is None or low is not ZERO or (high is not law.high + 1 and high is not INFINITY):
        raise Unsuited
    growth = exponential(term.slope)

    def falling(count: int) -> Expr:
        if law.name == "Poisson":
            rate = law.node.args[0]
            return raised(rate * growth, Number(count)) * exponential(times(rate, growth - 1))
        n, p = law.node.args
        base = ONE if growth is ONE else 1 - p + p * growth
        return multiply(
            *(n - step for step in range(count)), raised(p * growth, Number(count)), raised(base, n - count)
        )

    return add(*(times(Number(fmpz.stirling_s2(degree, k)), falling(k)) for k in range(degree + 1))), TRUE


def _poisson(law: Law, term: Term, low: Expr, high: Expr) -> Moment:
    if term.is_power and term.power is ZERO and low is not ZERO and high is INFINITY:
        return cases(at_most(low, 0), ONE, law.formula("lowergamma(m, rate)/gamma(m)", m=low)), TRUE
    if term.is_power and term.power is ZERO and low is ZERO and high is not INFINITY:
        return cases(at_most(high, 0), ZERO, law.formula("uppergamma(m, rate)/gamma(m)", m=high)), TRUE
    return _counting(law, term, low, high)


def _beta_below(x: Expr, a: Expr, b: Expr) -> Expr:
    if x in (ZERO, ONE):
        return x
    return template("x**a*hyper([a, 1 - b], [a + 1], x)/(a*beta(a, b))", x=x, a=a, b=b)


def _share(law: Law, term: Term, low: Expr, high: Expr) -> Moment:
    k, d = law.node.args
    return _beta(k / 2, (d - k) / 2, term, low, high)


def _beta(a: Expr, b: Expr, term: Term, low: Expr, high: Expr) -> Moment:
    if not term.is_power:
        raise Unsuited
    shape = a + term.power
    mass = _beta_below(1 - low, b, shape) if high is ONE else _beta_below(high, shape, b) - _beta_below(low, shape, b)
    return mass * _rising(a, term.power) / _rising(a + b, term.power), less(0, shape)


def _coordinate(law: Law, term: Term, low: Expr, high: Expr) -> Moment:
    """Its square has a beta law. The forms for the whole line hold for d = 1 too."""
    (d,) = law.node.args
    if (low, high) == (-ONE, ONE):
        if term.slope is not ZERO and term.power is ZERO:
            return template("hyper([], [d/2], s**2/4)", d=d, s=term.slope), TRUE
        if term.degree is None or not term.is_power:
            raise Unsuited
        return ZERO if term.degree % 2 else _rising(HALF, term.power / 2) / _rising(d / 2, term.power / 2), TRUE
    squares = (edge if edge in (ZERO, ONE) else edge**2 for edge in (low, high))
    value, converges = _beta(HALF, (d - 1) / 2, term._replace(power=term.power / 2), *squares)
    return value / 2, all_of(at_most(0, low), converges, any_of(less(1, d), all_of(equal(low, 0), equal(high, 1))))


def _largest(law: Law, term: Term, low: Expr, high: Expr) -> Moment:
    if term.power is not ZERO or not term.is_power:
        raise Unsuited
    start, end = (ONE if edge is INFINITY else law.formula("erf(a/sqrt(2))**d", a=edge) for edge in (low, high))
    return end - start, TRUE


def _signed_sum(law: Law, term: Term, low: Expr, high: Expr) -> Moment:
    known = {0: "1", 1: "0", 2: "two**2", 3: "0", 4: "3*two**4 - 2*four**4", 5: "0"}
    if term.degree is None or term.degree not in known or not term.is_power or {low, high} != {*INFINITIES}:
        raise Unsuited
    return law.formula(known[term.degree]), TRUE


_RULES: dict[str, Callable[[Law, Term, Expr, Expr], Moment]] = {
    "Normal": _normal,
    "ChiSquared": _chi_squared,
    "Uniform": _uniform,
    "Binomial": _counting,
    "Poisson": _poisson,
    "Coordinate": _coordinate,
    "Share": _share,
    "Largest": _largest,
    "SignedSum": _signed_sum,
}
