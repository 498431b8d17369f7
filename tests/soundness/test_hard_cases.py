"""Statements on which a careless step gives the wrong verdict. Each row is ``statement | domains | conditions``."""

import os

import pytest

from theory_checks.budget import Budget
from theory_checks.engine import evidence_for
from theory_checks.engine.proofs import Prover
from theory_checks.engine.scalar import hunt_for
from theory_checks.syntax.reading import parse_statement
from theory_checks.tactics.dispatch import start

PROVED = [
    # One rate of growth, written in two ways.
    "Limit(exp(x**cosh(1))/exp(x**((E + 1/E)/2)), x, oo) == 1",
    "Limit(exp(exp(x*tan(1)))/exp(exp(x*sin(1)/cos(1))), x, oo) == 1",
    "BigTheta(exp(x**GoldenRatio), exp(x**((1 + sqrt(5))/2)), (x, oo))",
    # The side from which a branch cut is approached.
    "Limit(log(-2 - I*x**2), x, 0) == log(2) - pi*I",
    "Limit((sqrt(-4 - I*x) + 2*I)/x, x, 0, '+') == 1/4",
    "Limit(arg(-x + I*exp(-x)), x, oo) == pi",
    "Limit(log(exp(I*x)), x, pi, '+') == -pi*I",
    # Names that are hidden or bound twice.
    "Sum(n, (n, 1, n)) == n*(n + 1)/2 | n in 0..oo",
    "Integral(sin(pi*n), (n, 0, 1)) == 2/pi | n in integers",
    "asin(1) > pi/2 | pi in [1, 2]",
    # A ratio that stays bounded converges absolutely.
    "Expect(dot(g, x)*dot(g, y)/norm(g)**2, (g, StandardNormal(d))) == dot(x, y)/d"
    " | d in 1..oo; x in reals^d; y in reals^d",
    # Steps that could call themselves for ever.
    "cos(acos(0))**n <= 1 | n in 1..oo",
    "Integral(erf(t)**2*exp(-t**2), (t, 0, x)) == sqrt(pi)*erf(x)**3/6 | x in (0, oo)",
    "Integral(log(t)**2/t, (t, 1, x)) == log(x)**3/3 | x in (1, oo)",
    # A sign change between the integers is no zero.
    "1/(n**2 - 2) != 0 | n in -9..9",
]
NOT_REFUTED = [
    # On a branch cut, tables differentiate one branch.
    "Derivative(log(z), z) == 1/z | z in complexes | z != 0",
    "Derivative(besselk(0, z), z) == -besselk(1, z) | z in complexes | z != 0",
    "Derivative(atan(z), z) == 1/(1 + z**2) | z in complexes | z != I; z != -I",
]
REFUTED = [
    "Derivative(sqrt(z**2), z) == sqrt(z**2)/z | z in complexes",
    "Derivative(Piecewise((z, im(z) >= 0), (z + 1, True)), z) == 1 | z in complexes",
    "Piecewise((1, x < I), (2, True)) > 0 | x in [0, 1]",
    "atan2(y, -1) + x > -3.14 | y in [-1, 1]; x in [0, 1]",
    "atan2(chebyshevt(x, I), x) <= 1 | x in [0, 1]",
    "Derivative(x - y, x) == 0 | x in reals; y in reals | x == y",
    "Limit(Sum(x**k*(1 - x), (k, 0, oo)), x, 1, '-') == 0",
    "Limit(sqrt(-1 + I*x), x, 0) == I",
    "Limit(atan2(x, -1), x, 0) == pi",
    "Limit(arg(-x - I*exp(-x)), x, oo) == pi",
    "Limit(log(-1 + I*a*x), x, 0, '+') == pi*I | a in [-1, 1]",
    "Limit(floor(a + 1/x), x, -oo) == floor(a) | a in [0, 1]",
    "Integral(1/t, (t, -1 - I, -1 + I)) == log(-1 + I) - log(-1 - I)",
    "Sum(n - k + 1/2, (k, 0, n)) <= (n + 1/2)**2 | n in 0..oo",
    "Product((k - 3)/(k - 4), (k, 1, n)) == (3 - n)/3 | n in 1..oo",
]
# The iterated expectations converge, but the joint one does not.
DIVERGENT = [
    "Expect(g[1]*exp(norm(g)**2 - g[1]**2), (g, StandardNormal(d))) == 0 | d in 2..oo",
    "Expect(g[1]/norm(g)**3, (g, StandardNormal(2))) == 0",
]
NOT_PROVED = [
    *DIVERGENT * (os.environ.get("HYPOTHESIS_PROFILE") == "long"),  # Quadrature gives up on these slowly.
    # Complex weights have no Euclidean length.
    "Expect(Abs(Sum(I**i*g[i], (i, 1, 4)))**2, (g, StandardNormal(4))) == 0",
    # An odd moment vanishes only along a direction that is defined.
    "Expect(dot(g, x/norm(x)), (g, StandardNormal(d))) == 0 | d in 1..oo; x in reals^d",
    "Expect(dot(g, x/t)**3, (g, Sphere(d))) == 0 | d in 1..oo; x in reals^d; t in reals",
    # No finite end shows that the function is undefined.
    "Sup(t*x - t**2/a, (t, -oo, oo)) == a*x**2/4 | x in reals; a in [0, 1]",
    # Bounded above is not bounded below.
    "Inf(2 - exp(t), (t, 0, oo)) <= 1",
]


def read(row):
    text, over, given, *_ = (*row.split(" | "), "", "")
    return parse_statement(text, *([item for item in part.split("; ") if item] for part in (over, given)))


def verdict(row):
    *_, evidence = evidence_for(read(row))
    return evidence.verdict


@pytest.mark.parametrize("row", PROVED)
def test_true_statement_is_proved(row):
    assert verdict(row) == "proved"


@pytest.mark.parametrize("row", NOT_REFUTED)
def test_matter_of_convention_is_only_tested(row):
    assert verdict(row) == "tested"


@pytest.mark.parametrize("row", REFUTED)
def test_false_statement_is_refuted_and_no_prover_proves_it(row):
    prover = Prover(read(row))  # The search runs first, and would hide a prover's fault.
    assert not prover.on_a_box(40_000, may_consult=True) and not prover.attempt(40_000)
    assert verdict(row) == "refuted"


@pytest.mark.parametrize("row", NOT_PROVED)
def test_false_statement_beyond_scalars_is_not_proved(row):
    assert verdict(row) in ("refuted", "unknown")


@pytest.mark.parametrize("row", DIVERGENT)
def test_symmetry_gives_no_value_to_a_mean_that_diverges(row):
    statement = read(row)
    assert not start(statement.hypotheses, Budget(200_000)).at_depth(2).attempt(statement.formula)


def test_parameters_of_hyper_are_not_bounded_as_a_number():
    assert verdict("hyper([n - n, I**pi], [LambertW(n)], x) >= log(1)**x | x in [1, 2]; n in 1..oo") != "refuted"


def test_inner_integral_that_cannot_be_cut_is_left_whole():
    assert hunt_for(read("Expect(Min(norm(g, oo)*g[1], norm(g)), (g, StandardNormal(2))) < 5")).quick() is None


def test_value_with_a_huge_exponent_does_not_abort_the_process():
    assert verdict("atan(exp(-10**30)) == exp(-10**30)") in ("refuted", "tested")
