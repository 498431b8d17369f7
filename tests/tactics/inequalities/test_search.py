"""How the search for a proof of an inequality behaves, apart from what it proves."""

import os
from pathlib import Path

import pytest

from theory_checks.budget import Budget
from theory_checks.engine.hunt import Hunt
from theory_checks.engine.proofs import Prover, proved
from theory_checks.syntax.reading import parse_statement
from theory_checks.tactics.dispatch import deepening, start
from theory_checks.tactics.samples import Samples

LINES = Path(__file__).with_name("methods.txt").read_text().splitlines()
NEAR_MISSES = [line[1:] for line in LINES if line.startswith("!")]
SOME_NEAR_MISSES = NEAR_MISSES[:: 1 if os.environ.get("HYPOTHESIS_PROFILE") == "long" else 7]


def read(line):
    text, domains, conditions, *_ = *line.split("|"), "", ""
    return parse_statement(text, *([part for part in listed.split(";") if part] for listed in (domains, conditions)))


@pytest.mark.parametrize("line", NEAR_MISSES)
def test_a_near_miss_is_false(line):
    hunt = Hunt(read(line))
    assert hunt.quick() or hunt.thorough()


@pytest.mark.parametrize("line", SOME_NEAR_MISSES)
def test_no_near_miss_is_proved_even_if_no_sample_warns(line, monkeypatch):
    monkeypatch.setattr(Samples, "refute", lambda *_: False)
    assert not Prover(read(line)).attempt(40_000)


@pytest.mark.parametrize(
    "line", ["Abs(legendre(n, x)) <= 1 | n in 0..oo; x in [-1, 1]", "digamma(x) < log(x) - 1/(2*x) | x in (0, oo)"]
)
def test_a_look_up_says_so(line):
    statement = read(line)
    assert proved(statement, Prover(statement).attempt(60_000)).method == "look-up"


def test_an_easy_goal_is_cheap_and_a_false_one_is_given_up_early():
    assert Prover(read("n/(n + 1) < 1 | n in 0..oo")).attempt(1000)
    statement = read("exp(x) <= 1 + x + x**2 | x in [0, oo)")
    assert deepening(start(statement.hypotheses, Budget(10_000)), statement.formula) is None


def test_a_side_condition_that_ran_out_of_work_is_asked_again():
    statement = read("0 < x**2 - x + 1 | x in reals")
    context = start(statement.hypotheses, budget := Budget(10_000))
    with budget.at_most(20):
        context.holds(statement.formula)
    assert not context.recall(statement.formula) and context.holds(statement.formula)
