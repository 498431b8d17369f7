"""The normal form has the value of the tree, and is defined wherever the tree is."""

import pytest
from flint import acb, ctx, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from theory_checks.budget import Budget, Exhausted
from theory_checks.numerics.point import Evaluator
from theory_checks.numerics.values import Undecided, Undefined, ball
from theory_checks.polynomial.covering import covers
from theory_checks.polynomial.normal import canonical, normal_form
from theory_checks.polynomial.sparse import exponent
from theory_checks.syntax.reading import parse_value
from theory_checks.terms.tree import Kind, Symbol

SYMBOLS = [Symbol("n", Kind.INTEGER), Symbol("x"), Symbol("y"), Symbol("z", Kind.COMPLEX)]
LEAVES = st.sampled_from(["n", "x", "y", "z", "0", "1", "2", "(-1)", "(1/2)", "12", "I", "pi", "E"])
FORMS = ["({} + {})", "({} - {})", "({}*{})", "({}/{})", "({})**({})", "sqrt({})", "exp({})", "log({})", "Abs({})"]
FORMS += ["({})**2", "({})**(-1)", "({})**(1/3)", "({})**(-3/2)", "exp(I*pi*{})", "gamma({})", "Sum({}, (n, 1, 2))"]
TREES = st.recursive(LEAVES, lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner), max_leaves=12)
REALS = st.sampled_from(["0", "1", "-1", "2", "-1/2", "7/3"])
POINTS = st.tuples(
    st.sampled_from(["0", "1", "-1", "2", "-3"]), REALS, REALS, REALS | st.sampled_from(["I", "-2 - I", "4*I"])
)


def read(text):
    return parse_value(text, SYMBOLS)


def value(tree, point):
    with ctx.workprec(100):
        return acb(ball(Evaluator(dict(zip(SYMBOLS, map(parse_value, point), strict=True)), Budget(5000)).value(tree)))


@settings(max_examples=10 * settings().max_examples)
@given(TREES, TREES, POINTS)
def test_value_and_definedness_are_kept(text, other, point):
    tree = read(text)
    try:
        expected = value(tree, point)
    except (Undefined, Undecided, Exhausted):
        return
    try:
        assert value(canonical(tree), point).overlaps(expected)
        if covers(tree, read(other)):
            value(read(other), point)
    except (Undecided, Exhausted):
        pass


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("(x**2 - 1)/(x - 1)", "x + 1"),
        ("exp(x + y)", "exp(x)*E**y"),
        ("sqrt(8*x)**2", "8*x"),
        ("2**(n + 1)*3**n", "2*6**n"),
        ("(-1)**(2*n + 1)", "-1"),
        ("exp(I*pi/2)", "I"),
        ("exp(2*log(z))", "z**2"),
        ("log(12*exp(x))", "2*log(2) + log(3) + x"),
        ("gamma(1 + x)*Sum(n*x, (n, 1, 2))", "Sum(x*k, (k, 1, 2))*gamma(x + 1)"),
    ],
)
def test_equal_terms(left, right):
    assert not normal_form(read(left)) - normal_form(read(right))
    assert covers(read(left), canonical(read(left)))


@pytest.mark.parametrize(
    ("left", "right"),
    [("sqrt(x**2)", "x"), ("log(exp(z))", "z"), ("sqrt(x*y)", "sqrt(x)*sqrt(y)"), ("gamma(x - 1)", "gamma(x - 2)")],
)
def test_terms_that_are_not_always_equal(left, right):
    assert normal_form(read(left)) - normal_form(read(right))


@pytest.mark.parametrize(
    ("old", "new"), [("1", "x/x"), ("1/x", "1/(x*y)"), ("sqrt(x)", "log(x)"), ("gamma(x)", "gamma(y)")]
)
def test_what_may_be_undefined_is_not_covered(old, new):
    assert not covers(read(old), read(new))


@given(st.integers(-50, 50), st.integers(1, 12))
def test_an_exponent_is_the_same_key_as_its_rational(top, bottom):
    assert {fmpq(top, bottom): True}[exponent(fmpq(top, bottom))]
