"""True statements that each method must prove, each beside a near miss that nothing may prove."""

import pytest
from theory_checks.prove.definedness import prove_defined
from theory_checks.prove.facts import Facts
from theory_checks.prove.goals import prove
from theory_checks.prove.samples import Samples

from theory_checks.budget import Budget
from theory_checks.engine.hunt import Hunt
from theory_checks.syntax.reading import parse_statement


def read(text):
    formula, *rest = (part.strip() for part in text.split("|"))
    over, conditions = ([item for item in part.split(";") if item] for part in (*rest, "", "")[:2])
    return parse_statement(formula, over, conditions)


def attempt(text, work=600_000):
    statement, budget = read(text), Budget(2 * work)
    with budget.at_most(work):
        return prove(statement.formula, Facts.of(statement), budget)
    return None


# A true statement; then a part of it, and what makes it false when put in that part's place.
CASES = [
    ("log(1 - p + p*exp(t)) <= p*t + t**2/8 | p in [0, 1]; t in reals", "/8", "/8.01"),
    ("p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= 2*(p-q)**2 | p, q in (0, 1)", ">=", ">"),
    ("(1 + u)*log(1 + u) - u >= u**2/(2 + 2*u/3) | u in [0, oo)", "u/3", "u/3.01"),
    ("exp(x) - 1 - x <= x**2/(2 - 2*x/3) | x in [0, 3)", "3)", "3]"),
    ("(1 + x)**r >= 1 + r*x | x in [-1, oo); r in [1, oo)", "[1", "[0.99"),
    ("erfc(x) > 2*x*exp(-x**2)/(sqrt(pi)*(1 + 2*x**2)) | x in (0, oo)", "(1 +", "(0.99 +"),
    ("atan(x) > pi*x/(pi + 2*x) | x in (0, oo)", "(0, oo)", "[0, oo)"),
    ("x - sin(x) > 0 | x in (0, oo)", "(0, oo)", "[0, oo)"),
    ("x**x >= exp(-1/E) | x in (0, oo)", ">=", ">"),
    ("1/x + x >= 2 | x in (0, oo)", "(0, oo)", "reals | x != 0"),
    ("floor(x) - x > -1 | x in [0, oo)", "> -1", ">= 0"),
    ("tan(x) >= x | x in [0, pi/2)", "pi/2)", "3) | x != pi/2"),
    ("exp(x) > x**10 | x in [36, oo)", "36", "35"),
    ("x >= a*log(x) | a in [1, oo); x in (0, oo) | x >= 2*a*log(2*a)", "2*a*log(2*a)", "a*log(a)"),
    ("a**t*b**(1 - t) <= t*a + (1 - t)*b | a, b in [0, oo); t in [0, 1]", "[0, 1]", "[0, 1.01]"),
    ("Abs(tanh(x) - tanh(y)) <= Abs(x - y) | x, y in reals", "<=", "<"),
    ("Max(a, b)**2 >= 0 and Max(a, b)*Max(a, b) >= b**2 | a in reals; b in [0, oo)", "b**2", "a**2"),
    ("Max(x, 0) < log(1 + exp(x)) <= Max(x, 0) + log(2) | x in reals", "<=", "<"),
    ("sqrt(a + b) <= sqrt(a) + sqrt(b) | a, b in [0, oo)", "<=", "<"),
    ("x <= b + a**2 + a*sqrt(b) | x, a, b in [0, oo) | x <= a*sqrt(x) + b", "+ a**2", "+ a**2/2"),
    ("a*x + b*y <= 1 | a, b, x, y in reals | a**2 + b**2 <= 1; x**2 + y**2 <= 1", "y <= 1", "y < 1"),
    ("a*(a-b)*(a-c) + b*(b-a)*(b-c) + c*(c-a)*(c-b) >= 0 | a, b, c in [0, oo)", "[0", "[-1"),
    ("x*y <= 1 | x, y in reals | x + y == 2", "<= 1", "< 1"),
    ("factorial(n) <= E*sqrt(n)*(n/E)**n | n in 1..oo", "<=", "<"),
    ("gamma(x + s) <= x**s*gamma(x) | x in (0, oo); s in [0, 1]", "1]", "1.01]"),
    ("digamma(x + 1) > log(x + 1/2) | x in (0, oo)", "1/2", "0.501"),
    ("2**n >= n**2 | n in 4..oo", "4..", "3.."),
    ("n*floor(x) <= floor(n*x) | x in reals; n in 0..oo", "0..", "-2.."),
    ("(-1)**n*x**n <= 1 + x**(2*n) | x in (0, oo); n in 0..oo", "<= 1 +", "<="),
    ("Sum(1/k**2, (k, 1, n)) <= 2 - 1/n | n in 1..oo", "<=", "<"),
    ("Sum(1/k**2, (k, n + 1, oo)) < 1/n | n in 1..oo", "n + 1", "n"),
    ("Product(1 - 1/(2*k), (k, 1, n)) <= 1/sqrt(3*n + 1) | n in 1..oo", "3*n + 1", "3*n + 2"),
    ("Sum(binomial(m, j), (j, 0, v)) <= (E*m/v)**v | m in 1..oo; v in 1..m", "1..m", "1..3*m"),
    ("Abs(Sum((-1)**k/sqrt(k), (k, m, n))) <= 1/sqrt(m) | m in 1..oo; n in m..oo", "<=", "<"),
    ("Integral(exp(-t**3), (t, x, oo)) <= exp(-x**3)/(3*x**2) | x in (0, oo)", "(3*x", "(3.01*x"),
    ("Integral(t**n/(1 + t), (t, 0, x)) <= x | x in [0, 1]; n in 0..oo", "[0, 1]", "[-1/2, 1]"),
    ("Abs(exp(z) - 1) <= Abs(z)*exp(Abs(z)) | z in complexes", "<=", "<"),
    ("Abs((z - 1)/(z + 1)) < 1 | z in complexes | re(z) > 0", "> 0", ">= 0"),
    ("z**2 + 1 != 0 | z in complexes | Abs(z) < 1", "< 1", "<= 1"),
    ("LambertW(z) + 1 != 0 | z in complexes | re(z) > 0", "> 0", "> -1"),
    ("sqrt(a**2 + b**2) <= (a**p + b**p)**(1/p) | a, b in (0, oo); p in [1, 2]", "2]", "2.01]"),
    ("Sum(1/factorial(k), (k, n, oo)) <= 2/factorial(n) | n in 1..oo", "1..", "0.."),
    ("elliptic_k(m) >= pi/2 | m in [0, 1)", "[0", "[-0.01"),
    ("x == 0 or x/x > 0 | x in reals", "x == 0 or x/x > 0", "x/x > 0 or x == 0"),
    ("x**2 >= 4 or Abs(x) < 2 | x in reals", ">= 4", "> 4"),
    ("0*log(x) <= 1 | x in (0, 1]", "(0, 1]", "[0, 1]"),
    ("sqrt(x)**2 >= x and sqrt(x) >= 0 | x in [0, oo)", "[0", "[-1"),
    ("Derivative(Abs(x), x) > 0 | x in (0, oo)", "(0, oo)", "[0, oo)"),
    ("Derivative(Piecewise((x, x <= 1), (1, True)), x) == 1 | x in (0, 1)", "(0, 1)", "(0, 1]"),
    ("Sum(k*factorial(k), (k, 1, n)) == factorial(n + 1) - 1 | n in 0..oo", "0..", "-2.."),
]


@pytest.mark.parametrize("text", [case[0] for case in CASES])
def test_proves(text):
    proof = attempt(text)
    assert proof and all(proof.lines())


@pytest.mark.parametrize(("text", "old", "new"), CASES)
def test_no_near_miss_is_proved_even_if_no_sample_warns(text, old, new, monkeypatch):
    monkeypatch.setattr(Samples, "refute", lambda *_, **__: False)
    head, found, tail = text.rpartition(old)
    hunt = Hunt(read(head + new + tail))
    assert found and (hunt.quick() or hunt.thorough())
    assert not attempt(head + new + tail, work=40_000)


def test_a_look_up_says_so():
    for text in ("Abs(legendre(n, x)) <= 1 | n in 0..oo; x in [-1, 1]", "digamma(x) < log(x) - 1/(2*x) | x in (0, oo)"):
        assert "look" in "\n".join(attempt(text).lines())


def test_an_easy_goal_is_cheap_and_a_false_one_is_given_up_early():
    assert attempt("n/(n + 1) < 1 | n in 0..oo", work=1000)
    statement, budget = read("exp(x) <= 1 + x + x**2 | x in [0, oo)"), Budget(10_000)
    assert prove(statement.formula, Facts.of(statement), budget) is None


@pytest.mark.parametrize(
    ("value", "good", "bad"),
    [
        ("gamma(n - k + 1)", "n in 0..oo; k in 0..n", "n in 0..oo; k in 0..n + 1"),
        ("1/(exp(x) - 1 - x)", "x in (0, oo)", "x in [0, oo)"),
        ("Piecewise((1/x, x > 0), (0, x == 0))", "x in [0, 1]", "x in [-1, 1]"),
        ("Sum(1/(k - x), (k, 1, n))", "n in 1..oo; x in (0, 1)", "n in 1..oo; x in (0, 1]"),
        ("Sum(sin(k)**2/k**s, (k, 1, oo))", "s in (1, oo)", "s in [1, oo)"),
        ("Integral(t**s*cos(t)*exp(t**2), (t, 0, 1))", "s in (-1, oo)", "s in [-1, oo)"),
        ("Integral(exp(-x*t)/sqrt(1 + t), (t, 0, oo))", "x in (0, oo)", "x in [0, oo)"),
        ("Integral(sqrt(log(1/t))/(2 - t), (t, 0, x))", "x in (0, 1]", "x in (0, 2]"),
        ("Integral(1/(t - x), (t, 0, 1))", "x in (1, 2)", "x in (1/2, 2)"),
        ("Derivative(log(z), z)", "z in complexes | re(z) > 0", "z in complexes | z != 0"),
        ("tan(z)", "z in complexes | im(z) > 0", "z in complexes | im(z) >= 0"),
    ],
)
def test_definedness(value, good, bad):
    def is_defined(domain):
        statement, budget = read(f"{value} == 0 | {domain}"), Budget(10**6)
        with budget.at_most(100_000):
            return prove_defined(statement.formula.args[0], Facts.of(statement), budget) is not None
        return False

    assert is_defined(good) and not is_defined(bad)


def test_real_values():
    statement = read("sqrt(x - log(1 + x)) == sqrt(log(x)) | x in (0, oo)")
    found = [prove_defined(side, Facts.of(statement), Budget(10**6), real=True) for side in statement.formula.args]
    assert found[0] and not found[1]
