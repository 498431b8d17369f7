"""The values of operators, against closed forms and against mpmath."""

from pathlib import Path

import mpmath
import pytest
from flint import acb, arb, ctx, fmpq
from hypothesis import given
from hypothesis import strategies as st

from theory_checks.budget import Budget, Exhausted
from theory_checks.numerics.values import ball
from theory_checks.oracles.enclosures import Evaluator, Infinite, Undecided, Undefined
from theory_checks.oracles.enclosures.operators import without_plain_integrals
from theory_checks.refute.evaluation import advice, decide
from theory_checks.syntax.reading import parse_formula, parse_lemma, parse_value
from theory_checks.terms.tree import Kind, Symbol

X, Z = Symbol("x"), Symbol("z", Kind.COMPLEX)


def rows(name):
    lines = Path(__file__).with_name(name).read_text().splitlines()
    return [line for line in lines if not line.startswith("#")]


def value(text, bits=64, work=400_000):
    text, _, place = text.partition(" at ")
    with ctx.workprec(bits):
        point = dict.fromkeys((X, Z), parse_value(place or "0"))
        return Evaluator(point, Budget(work), advice=advice(Budget(10**6))).value(parse_value(text, [X, Z]))


def assert_encloses(text, expected, bits=64, good_bits=30):
    found, exact = ball(value(text, bits)), ball(value(expected, bits + 600))
    assert acb(found).overlaps(acb(exact))
    assert found.rad() <= arb(2) ** -good_bits * (abs(exact) if exact != 0 else 1)
    return found, exact


@pytest.mark.parametrize("row", rows("formulas.txt"))
def test_a_known_value(row):
    text, expected = row.rsplit(" = ", 1)
    if expected in ("oo", "-oo"):
        with pytest.raises(Infinite) as raised:
            value(text)
        assert raised.value.sign == (1 if expected == "oo" else -1)
    elif expected == "undefined":
        with pytest.raises(Undefined):
            value(text)
        formulas = (parse_formula(f"{text} == {end}", []) for end in ("oo", "-oo") if " at " not in text)
        assert not any(decide(formula, {}) for formula in formulas)
    else:
        found, exact = assert_encloses(text, expected)
        assert isinstance(found, type(exact))


@pytest.mark.parametrize(("name", "point"), [("sqrt", "-1"), ("atan", "2*I"), ("loggamma", "-1/2")])
def test_a_derivative_on_a_branch_cut_is_left_open(name, point):
    with pytest.raises(Undecided, match="branch cut"):
        value(f"Derivative({name}(z), z) at {point}")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Integral(log(t)*exp(-t), (t, 0, oo))", "-EulerGamma"),
        ("Integral(cos(t)/(1 + t**2), (t, -oo, oo))", "pi/E"),
        ("Sum((-1)**k/(2*k + 1)**2, (k, 0, oo))", "Catalan"),
        ("Sup(t**2*exp(-t), (t, 0, oo))", "4/E**2"),
    ],
)
def test_more_precision_gives_more_bits(text, expected):
    assert_encloses(text, expected, bits=256, good_bits=130)


def fractions(low, high):
    return st.integers(12 * low, 12 * high).map(lambda n: f"({n}/12)")


def complexes(low, high):
    return st.builds("({} + {}*I)".format, fractions(low, high), fractions(-2, 2))


@given(complexes(0, 5), complexes(1, 4))
def test_eulers_integrals(s, rate):
    assert_encloses(f"Integral(t**({s} - 9/10)*exp(-{rate}*t), (t, 0, oo))", f"gamma({s} + 0.1)/{rate}**({s} + 0.1)")


@given(complexes(-1, 3), fractions(0, 6))
def test_a_hurwitz_sum_converges_just_where_it_should(s, shift):
    text = f"Sum((k + {shift})**(-{s}), (k, 1, oo))"
    if ball(value(s)).real > 1:
        assert_encloses(text, f"zeta({s}, {shift} + 1)")
    else:
        with pytest.raises(Undefined):
            value(text)


@given(fractions(1, 5), fractions(0, 2))
def test_a_fourier_series(angle, power):
    assert_encloses(f"Sum(exp(I*{angle}*k)/k**({power} + 0.1), (k, 1, oo))", f"polylog({power} + 0.1, exp(I*{angle}))")


@given(fractions(-2, 2), fractions(1, 3), fractions(-3, 0), fractions(1, 4))
def test_an_integral_with_a_kink_agrees_with_mpmath(kink, speed, low, high):
    found = value(f"Integral(Abs(t - {kink})*cos({speed}*t)/(2 + t**2), (t, {low}, {high}))")
    with mpmath.workdps(25), ctx.workprec(100):
        k, w, a, b = (mpmath.mpf(int(q.p)) / int(q.q) for q in map(value, (kink, speed, low, high)))
        expected = mpmath.quad(lambda t: abs(t - k) * mpmath.cos(w * t) / (2 + t * t), [a, min(b, max(a, k)), b])
        assert found.overlaps(arb(str(expected), 1e-20))


@given(fractions(-2, 2))
def test_a_pole_that_depends_on_a_parameter(level):
    text = f"Integral(1/({level} + cos(t)), (t, 0, pi))"
    if abs(value(level)) > 1:
        assert_encloses(text, f"sign({level})*pi/sqrt({level}**2 - 1)")
    else:
        with pytest.raises(Undefined):
            value(text)


def test_a_ball_of_parameters_is_enclosed_as_a_whole():
    integral = parse_value("Integral(exp(-x*t)/sqrt(t), (t, 0, oo))", [X])
    found = Evaluator({X: arb(2, 0.125)}, Budget(10**5)).value(integral)
    assert all(found.contains((arb.pi() / x).sqrt()) for x in (1.875, 2, 2.125))


def test_polynomials_are_exact():
    assert value("Integral(legendre(200, t)**2, (t, -1, 1))") == fmpq(2, 401)
    assert value("Integral(t*spherical_legendre(4, 9, t)*sqrt(1 - t**2), (t, -1, 1))") == fmpq(0)
    assert value("Sum(k**2, (k, -10**9, 10**9))") == fmpq(10**9 * (10**9 + 1) * (2 * 10**9 + 1), 3)


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("Integral(t**2*sqrt(1 - t**2), (t, -1, 1))", "pi/8"),
        ("Integral(8/(pi*sqrt(1 - 64*t**2)), (t, -1/8, 1/8))", "1"),
        ("Integral(t*Derivative((1 - t**2)**(5/2), (t, 2)), (t, 0, 1))", "1"),
        ("Integral(Max(cos(t), 0)**2*cos(2*t), (t, -pi, pi))", "pi/4"),
        ("Integral(sin(t)*cos(t - 1), (t, 0, pi))", "pi/2*sin(1)"),
    ],
)
def test_plain_integrals_are_written_out(text, exact):
    at = Evaluator({}, Budget(10**5), advice=advice(Budget(10**5)))
    written = without_plain_integrals(parse_value(text), at)
    assert at.vanishes(written - parse_value(exact))
    assert not at.vanishes(written - parse_value(exact) + fmpq(1, 10**40))


@pytest.mark.parametrize("text", ["Sum(1/(k + I), (k, 1, oo))", "Integral(1/(t - cos(t))**2, (t, 0, 2))"])
def test_a_divergence_without_a_known_sign_is_not_compared_with_infinity(text):
    assert decide(parse_formula(f"{text} == 1", []), {}) is False
    assert decide(parse_formula(f"{text} == oo", []), {}) is None


def test_an_infinite_part_does_not_lend_its_sign():
    assert decide(parse_formula("Integral(-Sum(1/k, (k, 1, oo))*t, (t, 0, 1)) == oo", []), {}) is False


@pytest.mark.parametrize(
    "text",
    [
        "Sum(sin(k**2)/k, (k, 1, oo))",
        "Sum(1/(k**3*sin(k)**2), (k, 1, oo))",
        "Sum(cos(k**2), (k, 1, 10**15))",
        "Derivative(Piecewise((x**9*sin(x**-20), x != 0), (0, True)), (x, 2)) at 0",
    ],
)
def test_what_is_out_of_reach_stays_undecided(text):
    with pytest.raises(Undecided):
        value(text)


@pytest.mark.parametrize(
    "text",
    [
        "Integral(Max(t + I*(t - 1/2), I*(t - 1/2)), (t, 0, 1))",
        "Derivative(Piecewise((1, Integer(x)), (0, True)), x)",
        "Derivative(Piecewise((1, Real(I*x)), (0, True)), x)",
        "Derivative(Piecewise((1, ForAll(k in 1..2, k*x <= 0)), (0, True)), x)",
    ],
)
def test_what_holds_at_one_point_is_not_taken_to_hold_nearby(text):
    assert not decide(parse_lemma(f"Defined({text})", ["x in reals"], []).formula, {"x": 0})


def test_work_is_charged():
    with pytest.raises(Exhausted):
        value("Integral(sin(1000*t)*exp(t), (t, 0, 100))", work=2000)
