"""One engine both proves and refutes limits, so the search is no check on it. Values near the point are."""

from math import inf
from random import Random

import mpmath
import pytest

from theory_checks.budget import Budget
from theory_checks.oracles.limits.approaches import find_limit
from theory_checks.refute.evaluation import advice
from theory_checks.refute.second_opinion import NoOpinion, opinion
from theory_checks.syntax.reading import parse_statement, parse_value
from theory_checks.terms.tree import INFINITIES

# Most of these tend to a pole, a branch point or a branch cut of some function below.
LEAVES = "x -x x**2 1/x I*x x-1 1+x I*x-1 I*x-2 x+I x+2*I 2+I*x"
FUNCTIONS = "exp log log sqrt sqrt sin cos tan atan asin acosh atanh gamma erf digamma arg sign Abs LambertW Ei"


def expression(random, depth):
    if depth == 0:
        return random.choice(LEAVES.split())
    inner = expression(random, depth - 1)
    call, power = (
        f"{random.choice(FUNCTIONS.split())}({inner})",
        f"({inner})**({random.choice(['1/3', '-1/2', 'x', 'I'])})",
    )
    operation = f"({inner}) {random.choice('+-*/')} ({expression(random, random.randrange(depth))})"
    return random.choice([call, call, power, operation])


@pytest.mark.parametrize("side", "+-")
def test_finite_limits_agree_with_values_near_the_point(side):
    random, compared = Random(side), 0
    for _ in range(120):
        statement = parse_statement(f"Limit({expression(random, 2)}, x, 0, '{side}') == 0")
        node = statement.formula.args[0]
        (x,) = node.body.free
        try:
            near, nearer = (opinion(node.body, {x: parse_value(f"{side}sqrt(2)/10**{k}")}, 600) for k in (30, 45))
        except NoOpinion:
            continue
        if not (mpmath.mag(nearer) < 20 and mpmath.mag(near) < 20 and abs(near - nearer) < 1e-8):
            continue
        limit = find_limit(node, advice(Budget(inf)), Budget(inf))
        if limit is not None:
            assert limit not in INFINITIES, node
            assert abs(opinion(limit, {}, 100) - nearer) < 1e-6, node
            compared += 1
    assert compared > 40
