"""Limits and orders of growth that need no oracle."""

import pytest

from theory_checks.budget import Budget
from theory_checks.kernel.certificates import certificate, replay, trusted
from theory_checks.syntax.reading import parse_statement
from theory_checks.tactics.dispatch import deepening, start

OVER = ["n in 1..oo", "a in reals", "p in (0, oo)", "r in (-1, 1)"]


def proof(text):
    statement = parse_statement(text, OVER)
    theorem = deepening(start(statement.hypotheses, Budget(200_000)), statement.formula)
    return theorem and replay(certificate(statement, theorem))[1]


@pytest.mark.parametrize(
    "text",
    [
        "Limit(exp(x) + a, x, 1) == E + a",
        "Limit(sin(a*x)/x, x, 0) == a",
        "Limit((2*n + 1)/(n + 3), n, oo) == 2",
        "Limit(1/(x + a), x, oo) == 0",
        "Limit(x**p*log(x), x, 0, '+') == 0",
        "Limit((1 - x)**p*log(1 - x), x, 1, '-') == 0",
        "Limit(x**a*exp(-p*x), x, oo) == 0",
        "Limit(exp(a*x - x**2), x, oo) == 0",
        "Limit(log(x)**9/x**p, x, oo) == 0",
        "Limit(a*erf(x/sqrt(2)) - x*exp(-x**2/2), x, -oo) == -a",
        "Limit(atan(x/p), x, oo) == pi/2",
        "Limit(n*r**(n + 1)/(1 - r), n, oo) == 0",
        "Limit(n**2*(-1/3)**n, n, oo) == 0",
        "Limit(exp(-x)*(sin(x) + cos(x)), x, oo) == 0",
        "Limit(x*sin(1/x), x, 0) == 0",
        "Limit(x**x, x, 0, '+') == 1",
        "Limit((1 + x**2)**(-p), x, oo) == 0",
        "Limit(exp(x)/(1 + exp(x)), x, oo) == 1",
        "Limit(log(1 + exp(-x)), x, oo) == 0",
        "Limit((Max(1 - x, 0) - 1)/x, x, 0, '+') == -1",
        "Limit(Piecewise((x**3, x <= 1), (x + 4, True)), x, 1, '+') == 5",
        "Limit(1/x**2, x, 0) == oo",
        "Limit(log(x), x, 0, '+') == -oo",
        "Limit(x**2 - 5*x*log(x), x, oo) == oo",
        "LittleO(log(n)**3, sqrt(n), (n, oo))",
        "BigTheta(3*x**2 + x, x**2, (x, oo))",
        "BigO(x + log(x), x, (x, oo))",
        "Equivalent(x + sin(x), x, (x, oo))",
    ],
)
def test_it_is_proved_from_lemmas(text):
    assert trusted(proof(text))["oracles"] == []


@pytest.mark.parametrize(
    "text",
    [
        "Limit(1/x, x, 0) == oo",
        "Limit(x*r**x*a**x, x, oo) == 0",
        "Limit(x**a, x, oo) == oo",
        "Limit(x + I, x, oo) == oo",
        "Limit(x - x*(1 + 1/x), x, oo) == 0",
        "Limit(sin(x), x, oo) == 0",
        "Limit(Abs(x)/x, x, 0) == 1",
        "BigTheta(a*x, x, (x, oo))",
    ],
)
def test_a_false_one_is_not_proved(text):
    assert not proof(text)
