import pytest

from theory_checks.budget import Budget
from theory_checks.engine.explanation import explained
from theory_checks.polynomial.normal import canonical
from theory_checks.semantics.definedness import defined
from theory_checks.syntax.reading import parse_statement, parse_value
from theory_checks.tactics.dispatch import deepening, start
from theory_checks.tactics.identities.reduction import reduced
from theory_checks.tactics.rewriting import right_side, simplified, under_binder
from theory_checks.terms.logic import equal, unequal

DOMAINS = ["x in (-1, 1)", "p in (0, oo)", "r in [0, oo)", "n in 0..oo", "k in 0..n", "z in complexes", "u in reals"]
SETTING = parse_statement("x == x", DOMAINS, ["u == 2*x + 1"])


def read(text):
    return parse_value(text, SETTING.symbols)


def result(method, text):
    return right_side(method(start([*SETTING.hypotheses, defined(read(text))], Budget(100_000)), read(text)))


def is_0(text):
    return start([], Budget(100_000)).holds(equal(read(text), 0))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(x**2 - 1)/(x - 1)", "x + 1"),
        ("1 - cos(x)**2", "sin(x)**2"),
        ("gamma(n + 3)/gamma(n + 2)", "n + 2"),
        ("sqrt(4*p**2)", "2*p"),
        ("sqrt(x**2)", "Abs(x)"),
        ("sqrt(z**2)", "sqrt(z**2)"),
        ("log(p*(x - 2)**2)", "log(p) + 2*log(2 - x)"),
        ("(r**p)**(1/p)", "r"),
        ("(-1)**(2*n + 1)", "-1"),
        ("x**(n + 1)/x**n", "x"),
        ("im(1/(p + I*x))", "-x/(p**2 + x**2)"),
        ("sin(x + n*pi + pi/2)", "(-1)**n*cos(x)"),
        ("floor(x/4 + n + 3/2)", "n + 1"),
        ("u - 1", "2*x"),
        ("legendre(2, x) + Sum(j*x, (j, 1, 3))", "(3*x**2 - 1)/2 + 6*x"),
        ("tan(x)", "tan(x)"),
        ("(x + 1)**100000", "(x + 1)**100000"),
        ("10**(10**10)", "10**(10**10)"),
    ],
)
def test_simplified(text, expected):
    assert result(simplified, text) is canonical(read(expected))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("binomial(n + 1, k)/binomial(n, k)", "(n + 1)/(n + 1 - k)"),
        ("sin(2*x)/(cos(x)*sin(x))", "2"),
    ],
)
def test_reduced(text, expected):
    assert result(reduced, text) is canonical(read(expected))


def test_under_a_binder_the_variable_is_in_its_range():
    assert result(under_binder, "Sum(sqrt(j**2), (j, 1, n))") is read("Sum(j, (j, 1, n))")
    assert result(under_binder, "Sum(sqrt(j**2), (j, -n, n))") is read("Sum(Abs(j), (j, -n, n))")
    assert result(under_binder, "Integral(Abs(t)*t/t, (t, 0, p))") is read("Integral(t, (t, 0, p))")


def test_a_value_is_not_0_by_its_conjugate():
    assert start([], Budget(100_000)).holds(unequal(read("z + sqrt(z**2 - 1)"), 0))
    assert not start([], Budget(100_000)).holds(unequal(read("z + sqrt(z**2)"), 0))


def test_the_proof_names_its_argument_and_its_lemmas():
    statement = parse_statement("sinc(z)*cos(z) == sinc(2*z)", ["z in complexes"])
    lines = "\n".join(explained(deepening(start([], Budget(100_000)), statement.formula)))
    assert "continuity" in lines
    assert "sin(z_near)/z_near" in lines


@pytest.mark.parametrize(
    "text",
    [
        "(2 + sqrt(5))**(1/3) - (sqrt(5) - 2)**(1/3) - 1",
        "tan(3*pi/11) + 4*sin(2*pi/11) - sqrt(11)",
        "log(12) - 2*log(2) - log(3)",
        "log(3 + 2*sqrt(2)) - 2*asinh(1)",
        "48*atan(1/18) + 32*atan(1/57) - 20*atan(1/239) - pi",
        "gamma(-3/2) - 4*sqrt(pi)/3",
        "gamma(1/6) - gamma(1/3)**2*sqrt(3/pi)/2**(1/3)",
        "zeta(6) - pi**6/945",
        "digamma(1/6) + sqrt(3)*pi/2 + EulerGamma + 2*log(2) + 3*log(3)/2",
        "LambertW(-log(2)/2) + log(2)",
        "Abs(gamma(I))**2 - pi/sinh(pi)",
        "arg(-1 - I) + 3*pi/4",
        "cos(7*pi/2)",
        "floor(sqrt(3 + 2*sqrt(2)) - sqrt(2)) - 1",
    ],
)
def test_a_constant_vanishes_and_its_neighbour_does_not(text):
    assert is_0(text)
    assert not is_0(f"{text} + 1/10**60")


@pytest.mark.parametrize("text", ["sqrt(10**80 + 1) - 10**40", "sqrt(2 + 1/10**90) - sqrt(2)", "2**(1/10**50) - 1"])
def test_a_tiny_algebraic_number_does_not_vanish(text):
    assert not is_0(text)


@pytest.mark.parametrize("inner", ["exp(-10**30)", "exp(10**30)", "1 + I*exp(-10**30)", "exp(exp(100))"])
def test_extreme_balls_do_not_abort(inner):
    assert not is_0(f"erf({inner}) + floor({inner}) + log(1 + {inner}) - 7")
