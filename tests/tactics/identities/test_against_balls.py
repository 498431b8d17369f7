"""Random expressions, against ball evaluation at points that are negative, whole, complex, or on cuts."""

from contextlib import suppress
from random import Random

from flint import ctx
from hypothesis import given
from hypothesis import strategies as st

from theory_checks.budget import Budget, Exhausted
from theory_checks.numerics.values import Undecided, ball
from theory_checks.oracles.enclosures import Evaluator
from theory_checks.semantics.definedness import defined
from theory_checks.syntax.reading import parse_statement, parse_value
from theory_checks.tactics.dispatch import start
from theory_checks.tactics.identities.equations import as_an_identity
from theory_checks.tactics.identities.reduction import reduced
from theory_checks.terms.logic import all_of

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
LEAVES = """
    x x z z n p 1 2 -1 1/2 I pi x+1 1-x -z 2*z z+1 1-z z**2 1/z I*x n+1 n/2 pi*n x*p 1-x**2 -n
""".split()  # noqa: SIM905
UNARY = """
    sqrt sqrt exp exp log log Abs sign re im arg conjugate floor ceiling sin cos tan sinh cosh tanh sinc asin acos
    atan asinh acosh atanh gamma gamma loggamma digamma factorial2 erf erfc erfi zeta harmonic LambertW fibonacci
""".split()  # noqa: SIM905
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


def assert_holds(equation, statement, seed):
    """Wherever the hypotheses hold and the first side is defined."""
    random = Random(seed)
    for _ in range(40):
        at = Evaluator({x: random.choice(VALUES[x.name]) for x in statement.symbols}, Budget(1e5))
        with ctx.workprec(128), suppress(Undecided, Exhausted):
            if at.meets(all_of(*statement.hypotheses, *map(defined, statement.formula.args))):
                assert ball(at.value(equation.args[0] - equation.args[1])).contains(0), (equation, at.point)


def context_of(statement):
    return start([*statement.hypotheses, *map(defined, statement.formula.args)], Budget(6_000))


SETTINGS = st.sampled_from(DOMAINS), st.sampled_from(GIVEN), st.integers(0, 1000)


@given(st.builds(filled, st.sampled_from(SHAPES), texts(4), texts(3)), *SETTINGS)
def test_a_reduced_term_is_defined_and_equal_wherever_the_term_is_defined(text, domains, conditions, seed):
    statement = parse_statement(f"{text} == 0", domains, conditions)
    with suppress(Exhausted):
        assert_holds(reduced(context_of(statement), statement.formula.args[0]).conclusion, statement, seed)


@given(st.builds(filled, st.sampled_from(EQUATIONS), texts(2), texts(1)), *SETTINGS)
def test_no_proved_identity_has_a_counterexample(text, domains, conditions, seed):
    statement = parse_statement(text, domains, conditions)
    with suppress(Exhausted):
        if as_an_identity(context_of(statement), statement.formula):
            assert_holds(statement.formula, statement, seed)
