"""Statements whose verdict would suggest more than was shown, if they were read carelessly."""

import pytest

from theory_checks.budget import Budget
from theory_checks.engine import counterexample, evidence_for
from theory_checks.engine.proofs import Prover
from theory_checks.errors import InputError
from theory_checks.syntax.reading import parse_statement
from theory_checks.tactics.dispatch import start

RANDOM = ["t in reals", "X, Y in random reals"]


def verdict(text, over=()):
    return [*evidence_for(parse_statement(text, over))][-1].verdict


@pytest.mark.parametrize("text", ["Implies(t > 0, Exists(c in reals, X == c))", "t <= 0 or Exists(c in reals, X == c)"])
def test_a_constant_does_not_depend_on_the_outcome_after_a_condition(text):
    statement = parse_statement(text, ["t in reals", "X in random reals"])
    assert not Prover(statement).attempt(10_000)
    assert counterexample(statement, [{"t": "1", "X": "Table((1/2, 0), (1/2, 1))"}])


@pytest.mark.parametrize(
    "text",
    [
        "Implies(X >= 0, Expect(X) >= 0)",
        "Implies(X >= 0, Expect(X | Y) >= 0)",
        "ForAll(c in reals, Implies(X <= c, t <= c))",
        "Y == 0 or Exists(c in reals, X == c)",
        "Implies(Y > 0, t > 0 and Exists(c in reals, X == c))",
    ],
)
def test_what_may_be_meant_of_each_outcome_or_of_all_is_refused(text):
    with pytest.raises(InputError, match="round the whole"):
        parse_statement(text, RANDOM)
    assert parse_statement(f"Prob({text}) == 1", RANDOM)


def test_an_implication_between_random_relations_is_read_at_each_outcome():
    assert Prover(parse_statement("Implies(X > 1, X**2 > X)", "X in random reals")).attempt(100_000)


def test_points_that_fail_the_condition_of_an_implication_are_no_evidence():
    assert verdict("Implies(x**2 + y**2 == 1, x + y <= 1.4)", "x, y in reals") == "refuted"
    assert verdict("Implies(x > 1 and x < 0, x > 7)", "x in reals") == "unknown"


@pytest.mark.parametrize("call", ["elliptic_pi(2, 1/2)", "elliptic_pi(2, 1, 1/2)", "elliptic_pi(2, 3, 1/2)"])
def test_an_integral_through_a_pole_is_not_taken_to_be_real(call):
    statement = parse_statement(f"im({call}) == 0", given=f"Abs({call}) >= 0")
    assert not start(statement.hypotheses, Budget(20_000)).at_depth(2).attempt(statement.formula)


def test_a_wave_is_not_fitted_as_a_function_that_vanishes():
    assert verdict("Limit(sqrt(x)*besselj(0, x), x, oo) == 0") in ("unknown", "refuted")
