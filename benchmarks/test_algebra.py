"""The cost of a normal form and of a proof. The oracle for signs keeps its answers, so these are warm times."""

import pytest

from theory_checks.algebra import prove_identity, simplify
from theory_checks.budget import Budget
from theory_checks.prove.facts import Facts
from theory_checks.syntax.reading import parse_statement

IDENTITIES = {
    "rational": ("(x**3 - y**3)/(x - y) == x**2 + x*y + y**2", "x, y in reals"),
    "trigonometric": ("sin(x) + sin(y) == 2*sin((x + y)/2)*cos((x - y)/2)", "x, y in reals"),
    "gamma": ("(x + y)*beta(x + 1, y) == x*beta(x, y)", "x, y in (0, oo)"),
    "machin": ("4*atan(1/5) - atan(1/239) == pi/4", ()),
}


@pytest.mark.parametrize("name", IDENTITIES)
def test_prove_identity(benchmark, name):
    statement = parse_statement(*IDENTITIES[name])
    assert benchmark(lambda: prove_identity(*statement.formula.args, Facts.of(statement), Budget(1e5)))


@pytest.mark.parametrize("name", IDENTITIES)
def test_simplify(benchmark, name):
    statement = parse_statement(*IDENTITIES[name])
    left, right = statement.formula.args
    assert benchmark(lambda: simplify(left - right, Facts.of(statement), Budget(1e5))).value == 0
