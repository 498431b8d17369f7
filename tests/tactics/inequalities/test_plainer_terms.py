"""The terms that the methods for inequalities work on keep the values of those that were written."""

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from theory_checks.budget import Budget
from theory_checks.oracles.enclosures import decide
from theory_checks.syntax.reading import parse_statement
from theory_checks.tactics.dispatch import start
from theory_checks.tactics.rewriting import right_side, simplified
from theory_checks.terms.build import call
from theory_checks.terms.logic import at_most
from theory_checks.terms.tree import I, Number

reals = st.one_of(st.integers(-3, 7).map(fmpq), st.integers(-16, 16).map(lambda n: fmpq(n, 16)))
reals |= st.integers(-90, 400).map(lambda n: fmpq(n, 23))
complexes = st.builds(lambda x, y: Number(x) + y * I, reals, reals)
TINY = Number(fmpq(1, 10**30))


def assert_keeps_its_value(text, over, points, conditions=()):
    statement = parse_statement(f"{text} == 0", over, conditions)
    term = statement.formula.args[0]
    context = start([*statement.hypotheses, call("Defined", term)], Budget(10**6))
    plainer = right_side(simplified(context, term))

    @settings(max_examples=12)
    @given(st.fixed_dictionaries(points))
    def agree(point):
        assert decide(at_most(call("Abs", term - plainer), TINY * (1 + call("Abs", term))), point, Budget(100_000))

    agree()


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
def test_real_terms(text):
    points = {"x": reals.filter(lambda x: x > 0), "y": reals, "n": st.integers(0, 6)}
    assert_keeps_its_value(text, ["x in (0, oo)", "y in reals", "n in 0..oo"], points)


def test_moduli_and_parts():
    moduli = "Abs(z**w) + Abs(sqrt(z)*exp(w)/z**2) + Abs(sin(w)) + Abs(cos(w)) + Abs(sinh(w)) + Abs(cosh(w))"
    parts = "Abs(log(z)) + re(w/z**2 + sin(w)) + im(conjugate(w)*cos(w) - z**-3 + cosh(w) + log(z))"
    points = {"z": complexes.filter(lambda z: decide(call("!=", z, 0), {})), "w": complexes}
    assert_keeps_its_value(f"{moduli} + {parts}", "z, w in complexes", points, "z != 0")
