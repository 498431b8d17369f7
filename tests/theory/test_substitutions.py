"""Rigorous quadrature cannot reach a pole of the tangent, so SciPy checks the changes of variable that do."""

import math

import pytest
from flint import fmpq
from scipy.integrate import quad

from theory_checks.budget import Budget
from theory_checks.numerics.point import Evaluator
from theory_checks.numerics.values import ball
from theory_checks.semantics.lemmas import lemma_statement
from theory_checks.syntax.reading import parse_value
from theory_checks.terms.build import lambda_, substitute
from theory_checks.terms.tree import INFINITY, MINUS_INFINITY, Symbol


def number(term, point=None):
    ends = {INFINITY: math.inf, MINUS_INFINITY: -math.inf}
    return ends[term] if term in ends else float(ball(Evaluator(point or {}, Budget(1e4)).value(term)))


def integral(node):
    return quad(lambda t: number(node.body, {node.variable: fmpq(*t.as_integer_ratio())}), *map(number, node.args))[0]


@pytest.mark.parametrize("name", ["tangent_up", "of_tangent_up", "of_tangent_on_reals"])
@pytest.mark.parametrize(("f", "n", "a"), [("1/(1 + t + t**2)", "2", "-1"), ("exp(t - t**2)", "3/2", "1/2")])
def test_both_sides_agree(name, f, n, a):
    statement = lemma_statement(f"substitutions.{name}")
    values = {"f": lambda_(Symbol("t"), parse_value(f, "t")), "n": parse_value(n), "a": parse_value(a)}
    left, right = substitute(statement.formula, {x: values[x.name] for x in statement.symbols}).args
    assert integral(left) == pytest.approx(integral(right))
