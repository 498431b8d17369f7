"""The statements of the text files in the folders here, by the tactics alone."""

from pathlib import Path

import pytest
from hypothesis import settings

from theory_checks.budget import Budget
from theory_checks.syntax.reading import parse_statement
from theory_checks.tactics.dispatch import deepening, start

FILES = sorted(Path(__file__).parent.glob("*/*.txt"))
IS_QUICK = settings().max_examples < 1000


def lines_of(path):
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    return lines[::10] if IS_QUICK and path.stem == "slow" else lines


LINES = [line for path in FILES for line in lines_of(path)]


def proof_of(line, work):
    text, domains, conditions, *_ = *line.split("|"), "", ""
    statement = parse_statement(
        text, *([part for part in listed.split(";") if part] for listed in (domains, conditions))
    )
    with (budget := Budget(work + 1)).at_most(work):
        return deepening(start(statement.hypotheses, budget), statement.formula)
    return None


@pytest.mark.parametrize("line", [line for line in LINES if line[0] != "!"])
def test_true_statement_is_proved(line):
    assert proof_of(line, 500_000)


@pytest.mark.parametrize("line", [line[1:] for line in LINES if line[0] == "!"])
def test_near_miss_is_not_proved(line):
    assert not proof_of(line, 30_000)
