"""True identities are proved, and those that fail only at an edge are not."""

from math import inf
from pathlib import Path

import pytest
from theory_checks.closed_forms import eliminate
from theory_checks.prove.facts import Facts
from theory_checks.prove.goals import prove

from theory_checks.budget import Budget
from theory_checks.syntax.reading import parse_statement


def lines(name):
    return [line for line in Path(__file__).with_name(name).read_text().splitlines() if not line.startswith("#")]


def read(line):
    text, domains, conditions, *_ = *line.split("|"), "", ""
    return parse_statement(text, *([part for part in listed.split(";") if part] for listed in (domains, conditions)))


def proof_of(line, work):
    statement, budget = read(line), Budget(inf)
    with budget.at_most(work):
        return prove(statement.formula, Facts.of(statement), budget)
    return None


@pytest.mark.parametrize("line", lines("identities.txt"))
def test_identity_is_proved(line):
    assert proof_of(line, 600_000)


@pytest.mark.parametrize("line", lines("near_misses.txt"))
def test_near_miss_is_not_proved(line):
    assert not proof_of(line, 40_000)


def test_a_closed_form_is_in_pieces_where_the_ratio_may_be_one():
    statement = read("Sum(x**k, (k, 0, n)) == 0 | n in 0..oo; x in reals")
    value, proof = eliminate(statement.formula.args[0], Facts.of(statement), Budget(1e5))
    assert value.op == "Piecewise"
    assert "n + 1" in map(str, value.args)
    assert any("is the difference of" in line for line in proof.lines())
