"""Every tabulated bound and every rewriting rule, against Arb."""

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st
from theory_checks.prove.facts import Facts
from theory_checks.prove.inequalities.classical import BRANCHES, MODULI, SERIES, families
from theory_checks.prove.inequalities.moduli import in_real_terms
from theory_checks.prove.inequalities.terms import Expansion

from theory_checks.budget import Budget
from theory_checks.oracles.enclosures import decide
from theory_checks.syntax.reading import parse_statement
from theory_checks.syntax.settling import template
from theory_checks.terms.build import call
from theory_checks.terms.logic import at_most, less
from theory_checks.terms.tree import I, Number

reals = st.one_of(st.integers(-3, 7).map(fmpq), st.integers(-16, 16).map(lambda n: fmpq(n, 16)))
reals |= st.integers(-90, 400).map(lambda n: fmpq(n, 23))
complexes = st.builds(lambda x, y: Number(x) + y * I, reals, reals)
TINY = Number(fmpq(1, 10**30))


def is_true(formula, point=()):
    return decide(formula, dict(point), Budget(100_000))


def check(family, arguments, taken=lambda node: node):
    named = dict(zip("abc", arguments, strict=True))
    for bound in family.bounds:
        if not is_true(template(bound.condition, **named)):
            continue
        value = taken(call(bound.function, *arguments[: bound.arity]))
        for side, text in ((-1, bound.lower), (1, bound.upper)):
            if text:
                gap = side * (template(text, **named) - value)
                is_strict = family.strict and side != bound.attained
                assert is_true(less(0 if is_strict else -TINY, gap)), (bound, side)


@given(reals, reals, reals)
def test_bounds_on_real_functions(a, b, c):
    for family in families():
        check(family, (a, b, c))


@given(complexes, st.integers(-3, 3))
def test_bounds_on_complex_functions(a, branch):
    for family in MODULI:
        check(family, (a, 0, 0), lambda node: call("Abs", node))
    check(BRANCHES, (a, branch, 0), lambda node: call("im", node))


@settings(max_examples=25)
@given(complexes, st.sampled_from([1, 20, 400]))
def test_majorants_of_series(direction, scale):
    u = direction / scale
    size = call("Abs", u)
    for name, series in SERIES.items():
        if series.radius and not is_true(less(size, template(series.radius))):
            continue
        rest, majorant = call(name, series.centre + u), template(series.majorant, r=size)
        for term in (*series.terms, "0"):
            assert is_true(at_most(call("Abs", rest), majorant + TINY)), (name, term)
            rest, majorant = rest - template(term, u=u), majorant - template(term.lstrip("-"), u=size)


def agree(left, right, point):
    return is_true(at_most(call("Abs", left - right), TINY * (1 + call("Abs", left))), point)


@pytest.mark.parametrize(
    "text",
    [
        "sqrt(y**2*x) + sqrt(x**2*y**4 + y**6) + (12*x)**(2/3) + (-y)**3",
        "log(x**2*(y**2 + 1)/6) + log((y**2 + x)**2) + exp(2*log(x + 1) - y/2) + (2*x)**(y + 1)",
        "gamma(x + 3)/gamma(x + 1/2) + loggamma(x + 2) + log(gamma(x + 1)) + gamma(7/2) + loggamma(3/2)",
        "digamma(x + 2) + polygamma(n + 1, x + 2) + harmonic(n + 2) + digamma(5/2) + rgamma(x + 1)",
        "binomial(n + 3, n) + binomial(y, 3) + rf(x, y**2) + beta(x, n + 1) + factorial2(2*n + 1) + factorial2(2*n)",
        "sin(-y)**4 + cos(-y) + sin(pi*(2*n + 1/2)) + cos(pi*(2*n + 1)) + tanh(y) + atan(-1) + sinc(x)",
        "floor(y + n + 3/2) + ceiling(y) + Mod(n, 3) + (-1)**(2*n + 1) + Abs(-2*y) + Abs(-x) + fibonacci(n)",
        "exp(LambertW(x)/2) + log(LambertW(x)) + legendre(3, y) + uppergamma(x, 0) + lowergamma(x, 0)",
        "1/(1/x + 1/(x + 1)) - (x**2 - y**2)/sqrt(x + y**2)",
    ],
)
@settings(max_examples=12)
@given(reals.filter(lambda x: x > 0), reals, st.integers(0, 6))
def test_expanding_and_factoring_keep_the_value(text, x, y, n):
    statement = parse_statement(f"{text} == 0", ["x in (0, oo)", "y in reals", "n in 0..oo"])
    expr, expansion = statement.formula.args[0], Expansion(Facts.of(statement), Budget(10**6))
    for form in (expansion.normal(expr), expansion.factored(expr).tree()):
        assert agree(expr, form, {"x": x, "y": y, "n": n})


@settings(max_examples=20)
@given(complexes.filter(lambda z: is_true(call("!=", z, 0))), complexes)
def test_real_terms_keep_the_value(z, w):
    moduli = "Abs(z**w) + Abs(sqrt(z)*exp(w)/z**2) + Abs(sin(w)) + Abs(cos(w)) + Abs(sinh(w)) + Abs(cosh(w))"
    parts = "Abs(log(z)) + re(w/z**2 + sin(w)) + im(conjugate(w)*cos(w) - z**-3 + cosh(w) + log(z))"
    statement = parse_statement(f"{moduli} + {parts} == 0", "z, w in complexes", "z != 0")
    expr = statement.formula.args[0]
    assert agree(expr, in_real_terms(expr, Facts.of(statement), split_sums=True), {"z": z, "w": w})
