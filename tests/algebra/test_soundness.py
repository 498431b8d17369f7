"""Random expressions, against ball evaluation at points that are negative, whole, complex, or on cuts."""

from contextlib import suppress
from random import Random

from flint import ctx
from hypothesis import given
from hypothesis import strategies as st

from theory_checks.algebra import factored, prove_identity, simplify
from theory_checks.algebra.context import Context
from theory_checks.algebra.polynomials import Declined
from theory_checks.algebra.reduction import reduced
from theory_checks.budget import Budget, Exhausted
from theory_checks.numerics.values import Undecided, Undefined, ball
from theory_checks.oracles.enclosures import Evaluator
from theory_checks.prove.facts import Facts
from theory_checks.syntax.reading import parse_statement, parse_value
from theory_checks.terms.arithmetic import multiply
from theory_checks.terms.logic import all_of
from theory_checks.terms.tree import Number

WHOLE = "0 1 -1 2 -2 3 -3 4"
REAL = f"{WHOLE} 1/2 -1/2 -3/2 1/3 7/3 -9/4 pi -pi pi/2 -pi/2"
COMPLEX = f"{REAL} I -I 2*I -2*I I/2 I*pi -I*pi 1+I -1-I -2+I/3 1/2-4*I 3+7*I"
VALUES = {
    name: [parse_value(item) for item in text.split()]
    for name, text in {"n": WHOLE, "x": REAL, "p": REAL, "z": COMPLEX}.items()
}
DOMAINS = [
    ["n in integers", "x in reals", "p in (0, oo)", "z in complexes"],
    ["n in 0..oo", "x in [-1, 1]", "p in [0, oo)", "z in complexes"],
    ["n in 1..oo", "x in (-oo, 0]", "p in [1, oo)", "z in complexes"],
]
GIVEN = [[], [], ["z != 0", "x != 0"], ["re(z) > 0"], ["im(z) != 0 or re(z) > 0"], ["im(z) <= 0"]]
LEAVES = [
    "x",
    "x",
    "z",
    "z",
    "n",
    "p",
    "1",
    "2",
    "-1",
    "1/2",
    "I",
    "pi",
    "x+1",
    "1-x",
    "-z",
    "2*z",
    "z+1",
    "1-z",
    "z**2",
    "1/z",
    "I*x",
    "n+1",
    "n/2",
    "pi*n",
    "x*p",
    "1-x**2",
    "-n",
]
UNARY = [
    "sqrt",
    "sqrt",
    "exp",
    "exp",
    "log",
    "log",
    "Abs",
    "sign",
    "re",
    "im",
    "arg",
    "conjugate",
    "floor",
    "ceiling",
    "sin",
    "cos",
    "tan",
    "sinh",
    "cosh",
    "tanh",
    "sinc",
    "asin",
    "acos",
    "atan",
    "asinh",
    "acosh",
    "atanh",
    "gamma",
    "gamma",
    "loggamma",
    "digamma",
    "factorial2",
    "erf",
    "erfc",
    "erfi",
    "zeta",
    "harmonic",
    "LambertW",
    "fibonacci",
]
SHAPES = [
    *(f"{name}(A)" for name in UNARY),
    *["A + B", "A - B", "A*B", "A/B", "A**B"] * 5,
    *["A**2", "A**n", "A**(1/3)", "A**(-3/2)", "sqrt(A*B)", "log(A*B)", "log(A/B)", "sqrt(A**2)", "exp(A*log(B))"],
    *["binomial(A, B)", "rf(A, B)", "beta(A, B)", "Max(A, B)", "Mod(A, B)", "atan2(A, B)", "besselj(A, B)"],
    *["chebyshevt(n, A)", "chebyshevu(n, A)", "legendre(n, A)", "bernoulli(n, A)", "polylog(2, A)", "zeta(3, A)"],
    *["Piecewise((A, x > 0), (B, True))", "Piecewise((A, B != 0), (1, True))", "Derivative(A, x)", "Derivative(A, z)"],
    *["Sum(A*k, (k, 1, 2))", "Sum(A**k, (k, 0, n))", "hyper([A, 1], [2], B)", "gamma(A + 1)/gamma(A)"],
]
# Each is true on part of the plane, or everywhere, so that a forgotten side condition shows.
TEMPTING = """
    sqrt(A*B) == sqrt(A)*sqrt(B); sqrt(A/B) == sqrt(A)/sqrt(B); sqrt(A**2) == A; sqrt(-A) == I*sqrt(A)
    log(A*B) == log(A) + log(B); log(1/A) == -log(A); log(exp(A)) == A; log(A**B) == B*log(A); log(A**2) == 2*log(A)
    (A*B)**x == A**x*B**x; (A**x)**B == A**(x*B); A**(n + 1) == A*A**n; A**n*A**x == A**(n + x); exp(A)**B == exp(A*B)
    conjugate(sqrt(A)) == sqrt(conjugate(A)); conjugate(log(A)) == log(conjugate(A)); Abs(A)**2 == A**2
    conjugate(asin(A)) == asin(conjugate(A)); conjugate(loggamma(A)) == loggamma(conjugate(A)); sign(A)**2 == 1
    atan(A) + atan(B) == atan((A + B)/(1 - A*B)); atan(A) + atan(1/A) == pi/2; asin(sin(A)) == A; acosh(cosh(A)) == A
    arg(A*B) == arg(A) + arg(B); arg(-A) == arg(A) + pi; floor(A) + floor(-A) == -1; floor(2*A) == 2*floor(A)
    binomial(A, B) == binomial(A, A - B); binomial(A, n) == binomial(A - 1, n) + binomial(A - 1, n - 1)
    binomial(A, n) == (-1)**n*binomial(n - A - 1, n); rf(A, n + 1) == A*rf(A + 1, n); sinc(A)*A == sin(A)
    LambertW(A*exp(A)) == A; loggamma(A) == log(gamma(A)); Derivative(Abs(A), x) == sign(A); sinc(pi*A) == 0
    asin(A) == atan(A/sqrt(1 - A**2)); acos(2*A**2 - 1) == 2*acos(A); Abs(A**B) == Abs(A)**B
    Derivative(A**2, (x, n)) == 0; sqrt(1 - cos(A)**2) == sin(A)
"""
EQUATIONS = [equation.strip() for line in TEMPTING.split("\n") for equation in line.split(";") if equation.strip()]


def filled(shape, first, second):
    return shape.replace("Abs", "abs").replace("A", f"({first})").replace("B", f"({second})")


def texts(most):
    extend = lambda inner: st.builds(filled, st.sampled_from(SHAPES), inner, inner)  # noqa: E731
    return st.recursive(st.sampled_from(LEAVES), extend, max_leaves=most)


def read(text, domains, conditions):
    statement = parse_statement(text, domains, conditions)
    return *statement.formula.args, Facts.of(statement)


def evaluators(facts, seed):
    random = Random(seed)
    for _ in range(40):
        at = Evaluator({x: random.choice(VALUES[x.name]) for x in facts.symbols}, Budget(1e5))
        if at.meets(all_of(*facts.relations)):
            yield at


def assert_equal(expr, other, facts, seed, defined_too):
    with ctx.workprec(128):
        for at in evaluators(facts, seed):
            with suppress(Undecided, Undefined, Exhausted):
                value = at.value(expr)
                try:
                    assert ball(value - at.value(other)).contains(0), (expr, other, at.point)
                except Undefined:
                    assert not defined_too, (expr, other, at.point)


SETTINGS = st.sampled_from(DOMAINS), st.sampled_from(GIVEN), st.integers(0, 1000)


@given(st.builds(filled, st.sampled_from(SHAPES), texts(4), texts(3)), *SETTINGS)
def test_normal_forms_are_defined_and_equal_wherever_the_input_is_defined(text, domains, conditions, seed):
    expr, _, facts = read(f"{text} == 0", domains, conditions)
    with suppress(Exhausted, Declined):
        assert_equal(expr, simplify(expr, facts, Budget(20_000)), facts, seed, defined_too=True)
        constant, factors = factored(expr, facts, Budget(20_000))
        product = multiply(Number(constant), *(factor**power for factor, power in factors))
        assert_equal(expr, product, facts, seed, defined_too=True)
        context = Context(expr, facts, Budget(20_000))
        assert_equal(expr, context.tree(reduced(context, context.form(expr))), facts, seed, defined_too=True)


@given(st.builds(filled, st.sampled_from(EQUATIONS), texts(2), texts(1)), *SETTINGS)
def test_no_proved_identity_has_a_counterexample(text, domains, conditions, seed):
    left, right, facts = read(text, domains, conditions)
    with suppress(Exhausted):
        if prove_identity(left, right, facts, Budget(20_000)):
            assert_equal(left, right, facts, seed, defined_too=False)
