import pytest
from flint import fmpq

from theory_checks.algebra import as_rational_function, factored, is_nonzero, is_zero, simplify
from theory_checks.budget import Budget
from theory_checks.prove.advising import vanishes
from theory_checks.prove.facts import Facts
from theory_checks.syntax.reading import parse_statement, parse_value

FACTS = Facts.of(
    parse_statement("x == x", ["x in (-1, 1)", "p in (0, oo)", "n in 0..oo", "k in 0..n", "z in complexes"])
)
K = FACTS.symbols[3]


def read(text):
    return parse_value(text, FACTS.symbols)


def ask(method, text, *more):
    return method(read(text), *more, FACTS, Budget(100_000))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(x**2 - 1)/(x - 1)", "x + 1"),
        ("1 - cos(x)**2", "sin(x)**2"),
        ("sin(2*x)/cos(x)", "2*sin(x)"),
        ("gamma(n + 3)/gamma(n + 2)", "n + 2"),
        ("sqrt(4*p**2)", "2*p"),
        ("sqrt(x**2)", "Abs(x)"),
        ("sqrt(z**2)", "sqrt(z**2)"),
        ("(-1)**(2*n + 1)", "-1"),
        ("x**(n + 1)/x**n", "x"),
        ("tan(x)", "tan(x)"),
        ("(x + 1)**100000", "(x + 1)**100000"),
        ("10**(10**10)", "10**(10**10)"),
    ],
)
def test_simplify(text, expected):
    assert ask(simplify, text) is read(expected)


def test_factored():
    constant, factors = ask(factored, "(2*x**2 - 2)*exp(p)/(3*p + 1)**2")
    assert constant == fmpq(2)
    assert set(factors) == {(read("exp(p)"), 1), (read("x - 1"), 1), (read("x + 1"), 1), (read("3*p + 1"), -2)}


def test_a_term_ratio_is_a_rational_function():
    top, bottom = ask(as_rational_function, "binomial(n, k + 1)*p**(k + 1)/(binomial(n, k)*p**k)", K)
    assert (len(top), len(bottom)) == (2, 2)
    ratio = (top[0] + top[1] * K) / (bottom[0] + bottom[1] * K)
    assert is_zero(ratio - read("p*(n - k)/(k + 1)"), FACTS, Budget(100_000))
    assert ask(as_rational_function, "2**k + k", K) is None


def test_is_nonzero():
    assert ask(is_nonzero, "z + sqrt(z**2 - 1)")
    assert not ask(is_nonzero, "z + sqrt(z**2)")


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
    assert vanishes(read(text), Budget(100_000))
    assert not vanishes(read(f"{text} + 1/10**60"), Budget(100_000))


@pytest.mark.parametrize("text", ["sqrt(10**80 + 1) - 10**40", "sqrt(2 + 1/10**90) - sqrt(2)", "2**(1/10**50) - 1"])
def test_a_tiny_algebraic_number_does_not_vanish(text):
    assert not vanishes(read(text), Budget(100_000))


@pytest.mark.parametrize("inner", ["exp(-10**30)", "exp(10**30)", "1 + I*exp(-10**30)", "exp(exp(100))"])
def test_extreme_balls_do_not_abort(inner):
    assert not vanishes(read(f"erf({inner}) + floor({inner}) + log(1 + {inner}) - 7"), Budget(100_000))
