"""Suggestions and audits for statements about matrices, sequences, functions and random variables."""

import pytest

from theory_checks.advise.audit_relations import audit_statement
from theory_checks.advise.hypotheses import missing_hypothesis
from theory_checks.advise.members import Members
from theory_checks.advise.repairs import suggestions
from theory_checks.engine import counterexample
from theory_checks.refute.judge import Outcome
from theory_checks.syntax.reading import parse_statement


def read(row):
    text, over, given, *_ = *row.split(" | "), ""
    return parse_statement(text, over.split("; "), given.split("; ") if given else ())


@pytest.mark.parametrize(
    ("row", "hypothesis"),
    [
        ("(A + B)*(A - B) == A*A - B*B | n in 1..oo; A, B in pd(n)", "A and B commute"),
        ("dot(x, A*y) == dot(A*x, y) | n in 1..oo; A in reals^(n, n); x, y in reals^n", "A is symmetric"),
        ("dot(x, B*x) >= 0 | n in 1..oo; x in reals^n; B in symmetric(n)", "B is positive semidefinite"),
        ("f((x + y)/2) <= (f(x) + f(y))/2 | f in reals -> reals; x, y in reals", "f is convex"),
        ("a[1] <= a[3] | a in 1..3 -> [0, 1]", "a is increasing"),
        ("Var(X + Y) == Var(X) + Var(Y) | X, Y in random reals", "X and Y are independent"),
        ("Var(X) == Expect(X**2) | X in random reals", "X is of mean zero"),
        ("Prob(X >= t) <= Expect(X)/t | X in random reals; t in (0, oo)", "X is non-negative"),
    ],
)
def test_the_missing_hypothesis_is_suggested(row, hypothesis):
    statement = read(row)
    found = next(suggestions(statement, counterexample(statement))).row
    assert (found["kind"], found["change"]) == ("hypothesis", f"holds if {hypothesis}")
    assert found["verdict"] == "proved" and found["statement"] == statement.text


@pytest.mark.parametrize(
    "row",
    [
        "A*B == B*A | n in 1..oo; A, B in pd(n)",  # It would assume the claim.
        "Expect(X) <= 0 | X in random [0, 1]",  # Only the constant would be left.
        "trace(A) > 0 | A in psd(1) | A[1, 1] == 0",  # Nothing would be left.
    ],
)
def test_a_hypothesis_that_empties_the_claim_is_not_suggested(row):
    statement = read(row)
    assert missing_hypothesis(statement, counterexample(statement).witness) is None


@pytest.mark.parametrize(
    ("row", "unused"),
    [
        ("trace(A + B) == trace(A) + trace(B) | n in 1..oo; A in psd(n); B in reals^(n, n)", "PSD(A)"),
        ("f(x) <= f(x + 1) | f in reals -> reals; x in reals | Increasing(f); Convex(f)", "Convex(f)"),
        ("Expect(X + Y) == Expect(X) + Expect(Y) | X, Y in random reals | Independent(X, Y)", "Independent(X, Y)"),
        ("a[1] >= 0 | a in 0..oo -> [0, oo) | Decreasing(a)", "Decreasing(a)"),
        ("p[1] >= 0 | d in 1..oo; p in simplex(d)", "== 1"),
    ],
)
def test_an_audit_names_the_hypotheses_that_the_proof_never_used(row, unused):
    audit = next(audit_statement(read(row)))
    (text,) = [flag["text"] for flag in audit.row["flags"]]
    assert text.startswith("its proof never uses") and text.endswith(unused)


@pytest.mark.parametrize(
    ("row", "flag"),
    [("PSD(A) | A in symmetric(2)", "refuted"), ("PD(A) | A in pd(1) | A[1, 1] == 0", "vacuous")],
)
def test_a_general_claim_that_does_not_stand_has_no_audit(row, flag):
    (audit,) = audit_statement(read(row))
    assert [each["kind"] for each in audit.row["flags"]] == [flag]


def test_a_matrix_written_by_rows_is_audited_in_its_entries():
    *_, audit = audit_statement(read("trace([[t, t], [t, t]]) == 2*t | t in reals"))
    assert audit.refuted and not audit.row["flags"]


def test_members_of_the_domain_refute_a_false_mutant_and_no_true_one():
    domain = " | n in 1..oo; A, B in psd(n) | PSD(B - A)"
    members = Members(read("trace(A) <= trace(B)" + domain))
    assert members.verdict_on(read("trace(B) <= trace(A)" + domain).formula) is Outcome.FAILS
    assert members.verdict_on(read("trace(A) <= 2*trace(B)" + domain).formula) is Outcome.UNSURE


def test_a_slip_in_a_dimension_does_not_stop_an_audit():
    *_, audit = audit_statement(read("trace(A + eye(n)) == trace(A) + n | n in 1..oo; A in reals^(n, n)"))
    assert audit.refuted > 4 and not audit.row["flags"]
