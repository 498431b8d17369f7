"""Size alone should not cost a proof."""

import pytest

from theory_checks.budget import Budget
from theory_checks.syntax.reading import parse_statement
from theory_checks.tactics.dispatch import deepening, start


def each(term, count=50, between=" + "):
    return "(" + between.join(term.replace("#", str(k)) for k in range(1, count + 1)) + ")"


def declared(names, domain, count=50):
    return f"{each(names, count, ', ')[1:-1]} in {domain}"


def proof_of(text, over, given=(), work=500_000):
    statement = parse_statement(text, over, given)
    with (budget := Budget(work + 1)).at_most(work):
        return deepening(start(statement.hypotheses, budget), statement.formula)
    return None


@pytest.mark.parametrize(
    ("text", "over", "given"),
    [
        (f"{each('a#*b#')}**2 <= {each('a#**2')}*{each('b#**2')}", declared("a#, b#", "reals"), ()),
        (f"{each('x#')}/50 <= sqrt({each('x#**2')}/50)", declared("x#", "reals"), ()),
        (f"{each('x#', 30)}*{each('1/x#', 30)} >= 900", declared("x#", "(0, oo)", 30), ()),
        (f"{each('x#', 12)} >= 12", declared("x#", "(0, oo)", 12), f"{each('x#', 12, '*')} == 1"),
        (f"{each('1/(sqrt(x + #) + sqrt(x + # + 1))', 200)} == sqrt(x + 201) - sqrt(x + 1)", "x in (0, oo)", ()),
        ("Sum(x[i], (i, 1, 50))**2 <= 50*Sum(x[i]**2, (i, 1, 50))", "x in 1..50 -> reals", ()),
    ],
    ids=["Cauchy-Schwarz", "AM-QM", "AM-HM", "AM-GM", "telescoping", "Sum"],
)
def test_long_statement_is_proved(text, over, given):
    assert proof_of(text, over, given)


def test_near_miss_is_not_proved():
    assert not proof_of(f"{each('x#', 10)}**2 <= 9*{each('x#**2', 10)}", declared("x#", "reals", 10), work=20_000)
