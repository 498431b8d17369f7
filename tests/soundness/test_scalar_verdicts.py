"""Steps that need a function to be defined, real or smooth. Each row is ``statement | domains | conditions``."""

from math import inf

import numpy as np
import pytest

from theory_checks.budget import Budget
from theory_checks.engine import evidence_for
from theory_checks.engine.proofs import Prover
from theory_checks.oracles.enclosures import decide
from theory_checks.refute.arrays import Arrays
from theory_checks.syntax.definitions import Definitions
from theory_checks.syntax.reading import parse_statement, settled
from theory_checks.terms.build import substitute

DEFINITIONS = Definitions()
DEFINITIONS.define("kink(x) = Derivative(Abs(x), x)")
DEFINITIONS.define("mirror(x) = Derivative(conjugate(x), x)")
DEFINITIONS.define("inverse(x) = Derivative(log(x), x)")
DEFINITIONS.define("from_the_right(x) = Limit(Max(t, 0), t, x, '+')")

PROVED = [
    # A point that is real, though its form does not show it, has the real derivative.
    "kink(sqrt(y)) == 1 | y in [1, 4]",
    "kink(asin(-1/3)) == -1",
    "mirror(log(y)) == 1 | y in [1, 2]",
    "from_the_right(sqrt(y)) == sqrt(y) | y in [1, 4]",
    "Integral(Derivative(Abs(t), t), (t, 1, sqrt(y))) == sqrt(y) - 1 | y in [1, 4]",
    "Derivative(Abs(x), x) == 1 | y in [1, 4]; x in reals | x == sqrt(y)",
    "inverse(sqrt(y)) == 1/sqrt(y) | y in [-4, -1]",
    # An integrand that jumps at one point, as besselj(nu, 0) does at nu = 0.
    "Derivative(Integral(besselj(t**4, 0) + 2, (t, 0, x)), x) == 2 | x in [0, 0]",
    # A condition is not read past the part that decides it.
    "Derivative(Piecewise((x, a > 0 and x > log(a)), (0, True)), x) == 0 | a in [0, 0]; x in [0, 1]",
    # Ends that no float holds.
    "Mod(n**2 + n, 2) == 0 | n in 10**500..oo",
    "Mod(n**2 + n, 2) == 0 | n in -oo..-10**500",
    "exp(log(x) + 720) - log(x) + cosh(y - 1)*exp(x*y) >= 722 | x in [1e-314, 9e-312]; y in [0, 3]",
]
REFUTED = [
    "kink(sqrt(y)) == 1 | y in [0, 4]",
    "kink(sqrt(y)) == 1 | y in [-4, -1]",
    "mirror(z) == 1 | z in complexes | im(z) == 0",
    "Derivative(Derivative(conjugate(z), z), z) == 0 | z in complexes | im(z) == 0",
    # Each has a term c/k, where the table's formula for c is 0 times a pole.
    "Sum(rf(1/k, E)/10**50 + exp(2 + 1/k) - exp(2)*(1 + 1/k), (k, 1, oo)) < 50",
    "Sum(beta(1/2 + 1/k, -1/2)/10**50 + exp(2 + 1/k) - exp(2)*(1 + 1/k), (k, 1, oo)) > -99",
    # The cosine is 1.9177273808...e-17 at the right end, where NumPy's is larger.
    "cos(x) + y >= 1.917727380822e-17 | x in [205097628711448.25, 205097628711448.40625]; y in [0, 1]",
    "asin(x**3) + y <= 9 | x in [-1e160, 1e160]; y in [0, 1] | x**2 + y**2 <= 3",
]
FALSE = [
    # The derivative exists at 0, and is not what the table's rules give: it is 1, and then 2.
    "Derivative(Integral(sign(t)**4, (t, 0, x)), x) == sign(x)**4 | x in [-1, 1]",
    "Derivative(Abs(x)**2, (x, 2)) + Sum(sin(k/10**7)/k, (k, 1, oo)) == (pi - 1/10**7)/2 | x in [0, 0]",
    # At a = 0 the integral is defined only where its ends meet.
    "Derivative(Integral(t + log(a), (t, 0, x)), (x, 2)) == 1 | x in [0, 0]; a in [0, 1]",
    # A real antiderivative whose logarithms cross their cut. Each turn gives 4*pi.
    "Integral(exp(I*t)/(exp(I*t) + 1/3) + exp(-I*t)/(exp(-I*t) + 1/3), (t, 0, 2*n*pi)) == 0 | n in 10**7..oo",
    # An induction may not pass through an n at which a side is undefined: the sign changes there.
    "Derivative(x*exp(x), (x, n)) == (x + n)*exp(x)*Product(Abs(n - 3000)/(3000 - n), (k, 1, 1))"
    " | x in reals; n in 0..oo | n != 3000",
    # At a = 0 the power is 0 but for t = 0, so the integral is 2.
    "Integral(Piecewise((1, a**(t**2) == 0), (0, True)), (t, -1, 1)) == 0 | a in [0, 1]",
]
ON_A_CUT_FOR_EVERY_T = [
    ("Abs(Integral(Derivative(log(I*x - t), x), (t, 2, 3))) < 1", False),
    ("re(Integral(Derivative(x*sqrt(I*x - t)*sqrt(-I*x - t), x), (t, 2, 3))) > 2", True),  # It is 5/2.
]


def read(row):
    text, over, given, *_ = (*row.split(" | "), "", "")
    domains, conditions = ([item for item in part.split("; ") if item] for part in (over, given))
    return parse_statement(text, domains, conditions, definitions=DEFINITIONS)


def verdict(row):
    *_, evidence = evidence_for(read(row))
    return evidence.verdict


@pytest.mark.parametrize("row", PROVED)
def test_true_statement_is_proved(row):
    assert verdict(row) == "proved"


@pytest.mark.parametrize("row", REFUTED)
def test_false_statement_is_refuted(row):
    assert verdict(row) == "refuted"


@pytest.mark.parametrize("row", FALSE)
def test_no_prover_proves_a_false_statement(row):
    prover = Prover(read(row))
    assert not prover.on_a_box(150_000, may_consult=True) and not prover.attempt(150_000)


@pytest.mark.parametrize(("text", "truth"), ON_A_CUT_FOR_EVERY_T)
def test_formula_of_a_derivative_is_not_integrated_where_it_fails_throughout(text, truth):
    statement = read(f"{text} | x in reals")
    with (budget := Budget(inf)).at_most(20_000):
        assert decide(statement.formula, {"x": 0}, budget) in (truth, None)
    assert decide(statement.formula, {"x": 1}) is True


def test_settling_a_printed_derivative_gives_what_is_read_directly():
    statement = read("mirror(z) + Derivative(Abs(z), z) == kink(sqrt(y)) | z in complexes; y in reals")
    assert settled(statement.printed).formula is statement.formula


def test_substitution_keeps_a_real_derivative_real_even_through_a_complex_variable():
    statement = read("Derivative(Abs(x), x) == 1 | x in reals; z in complexes")
    x, z = statement.symbols
    assert decide(substitute(statement.formula, {x: z}), {z: 2}) is True


def test_screening_passes_over_a_point_whose_modulus_overflows():
    statement = read("Ci(z) == 0 | z in complexes")
    values = Arrays({statement.symbols[0]: np.array([1.5e308 + 1.5e308j, 1])}).value(statement.formula.args[0])
    assert np.isnan(values[0]) and values[1] == pytest.approx(0.3374039229)


def test_cases_of_an_integer_that_no_float_holds_are_certified():
    assert verdict("Mod(n**7 - n, 7) == 0 | n in 10**500..oo") in ("certified", "proved")
