"""A proof about sequences counts only if some sequence meets its hypotheses."""

import pytest

from theory_checks.engine import evidence_for, is_inhabited
from theory_checks.syntax.reading import parse_statement
from theory_checks.verdict import Verdict

SEQUENCE = ["a in 0..oo -> [0, oo)", "n in 0..oo"]


def test_a_statement_on_a_recurrence_is_proved():
    statement = parse_statement("a[n] <= a[0]", SEQUENCE, ["ForAll(k in 0..oo, a[k + 1] <= a[k])"])
    *_, evidence = evidence_for(statement)
    assert evidence.verdict is Verdict.PROVED


@pytest.mark.parametrize(
    ("over", "given", "has_one"),
    [
        (SEQUENCE, ["ForAll(k in 0..oo, a[k] < a[k + 1])"], True),
        (["d in 1..oo", "p in simplex(d)", "x in 1..d -> reals^d"], ["x[1] == p"], True),
        (SEQUENCE, ["ForAll(k in 0..oo, a[k + 1] <= a[k] - 1)"], False),
        (SEQUENCE, ["a[0] == 1", "ForAll(k in 0..oo, a[k] <= 1/2)"], False),
        (["a in 0..oo -> integers"], ["2*a[0] == 1"], False),
        (["c in [0, 0]", "a in 0..oo -> (0, c)"], [], False),
        (["d in 0..0", "x in 0..oo -> reals^d"], [], False),
    ],
)
def test_a_member_meets_each_hypothesis(over, given, has_one):
    assert is_inhabited(parse_statement("0 <= 1", over, given)) is has_one
