"""How long classical inequalities on unbounded domains take to prove."""

import pytest

from theory_checks.budget import Budget
from theory_checks.syntax.reading import parse_statement
from theory_checks.tactics.dispatch import deepening, start

STATEMENTS = {
    "hoeffding": ("log(1 - p + p*exp(t)) <= p*t + t**2/8", ["p in [0, 1]", "t in reals"]),
    "bernoulli": ("(1 + x)**r >= 1 + r*x", ["x in [-1, oo)", "r in [1, oo)"]),
    "wendel": ("gamma(x + s) <= x**s*gamma(x)", ["x in (0, oo)", "s in [0, 1]"]),
    "sauer": ("Sum(binomial(m, j), (j, 0, v)) <= (E*m/v)**v", ["m in 1..oo", "v in 1..m"]),
}


@pytest.mark.parametrize("name", STATEMENTS)
def test_prove(benchmark, name):
    statement = parse_statement(*STATEMENTS[name])
    assert benchmark(lambda: deepening(start(statement.hypotheses, Budget(500_000)), statement.formula))
