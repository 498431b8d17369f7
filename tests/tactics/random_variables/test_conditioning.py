"""Conditional expectations. The bar in them keeps these statements out of the text files."""

import pytest

from theory_checks.budget import Budget
from theory_checks.syntax.reading import parse_statement
from theory_checks.tactics.dispatch import deepening, start

NUMBERS, VECTORS = ["X, Y in random reals"], ["d in 1..oo", "X, G in random reals^d"]
FAMILY = ["n in 2..oo", "X in 1..n -> random reals"]


def proof(text, over, given, work):
    statement = parse_statement(text, over, given)
    with (budget := Budget(work + 1)).at_most(work):
        return deepening(start(statement.hypotheses, budget), statement.formula)
    return None


@pytest.mark.parametrize(
    ("text", "over", "given"),
    [
        ("Var(Expect(X | Y)) <= Var(X)", NUMBERS, []),
        ("Expect(X*Y | Y) == Y*Expect(X | Y)", NUMBERS, []),
        ("Expect(X | Y) == Expect(X)", NUMBERS, ["Independent(X, Y)"]),
        ("Expect(X[n]*X[1]) == 0", FAMILY, ["Expect(X[n] | Family(X[j], j in 1..n - 1)) == 0"]),
        (
            "Expect(norm(X - G)**2) <= 3 - Expect(norm(X)**2)",
            VECTORS,
            ["Expect(G | X) == X", "Expect(norm(G)**2 | X) <= 3"],
        ),
    ],
)
def test_it_is_proved(text, over, given):
    assert proof(text, over, given, 300_000)


@pytest.mark.parametrize(
    ("text", "over", "given"),
    [
        ("Expect(X*Y | Y) == X*Expect(Y | Y)", NUMBERS, []),
        ("Expect(X | Y) == Expect(X)", NUMBERS, []),
        ("Expect(X[n]*X[1]) == 0", FAMILY, ["Expect(X[n] | Family(X[j], j in 2..n - 1)) == 0"]),
    ],
)
def test_a_near_miss_is_not_proved(text, over, given):
    assert not proof(text, over, given, 30_000)
