"""The cost of proving an identity. Normal forms and steps are kept between runs, so these are warm times."""

import pytest

from theory_checks.budget import Budget
from theory_checks.syntax.reading import parse_statement
from theory_checks.tactics.dispatch import deepening, start

IDENTITIES = {
    "rational": ("(x**3 - y**3)/(x - y) == x**2 + x*y + y**2", "x, y in reals", "x != y"),
    "trigonometric": ("sin(x) + sin(y) == 2*sin((x + y)/2)*cos((x - y)/2)", "x, y in reals"),
    "gamma": ("(x + y)*beta(x + 1, y) == x*beta(x, y)", "x, y in (0, oo)"),
    "machin": ("4*atan(1/5) - atan(1/239) == pi/4", ()),
}


@pytest.mark.parametrize("name", IDENTITIES)
def test_prove_identity(benchmark, name):
    statement = parse_statement(*IDENTITIES[name])
    assert benchmark(lambda: deepening(start(statement.hypotheses, Budget(1e5)), statement.formula))
