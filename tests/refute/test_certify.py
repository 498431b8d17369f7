from contextlib import suppress

import pytest

from theory_checks.budget import Budget, Exhausted
from theory_checks.engine import cross_check, evidence_for
from theory_checks.engine.certify import certify
from theory_checks.kernel.certificates import certificate, replay
from theory_checks.syntax.reading import parse_statement
from theory_checks.verdict import Evidence, Verdict


def certificates(text, over, conditions=(), work=60_000):
    found = []
    with suppress(Exhausted):
        for evidence in certify(parse_statement(text, over, conditions), Budget(work)):
            found.append(evidence)
    return found


def test_a_certificate_names_its_range_and_stops_short_of_a_failure():
    *held, last = certificates("Mod(n**2 + n + 41, 41) != 0", "n in 1..oo")
    assert (held[-1].verdict, held[-1].scope, held[-1].ranges) == (Verdict.CERTIFIED, "n <= 30", {"n": (1, 30)})
    assert (last.verdict, last.witness) == (Verdict.REFUTED, {"n": "40"})


def test_a_finite_domain_is_proved_by_its_cases():
    assert certificates("Mod(n**5 - k**5 - n + k, 30) == 0", ["n in -9..9", "k in n..12"])[-1].verdict is Verdict.PROVED


def test_real_variables_keep_their_whole_domain():
    found = certificates("chebyshevu(n, x) <= 5", ["n in 0..oo", "x in [-1, 1]"])
    assert [evidence.scope for evidence in found] == ["n <= 2", "n <= 3", "n <= 4"]


def test_a_range_outside_the_conditions_certifies_nothing():
    assert certificates("n < 0", "n in 0..oo", "Mod(n, 5000) == 4999") == []


@pytest.mark.parametrize(("over", "conditions"), [("x in [0, 1]", "x > 2"), (["n in 1..3", "k in 5..n"], ())])
def test_an_empty_domain_is_never_a_pass(over, conditions):
    *_, last = evidence_for(parse_statement("1 < 2", over, conditions))
    assert last.verdict is Verdict.UNKNOWN


def test_a_costly_condition_does_not_lose_the_proof():
    *_, last = evidence_for(parse_statement("x <= 2", "x in [0, 1]", "Sum(sin(k*x), (k, 1, 900)) < 1000"))
    assert last.verdict is Verdict.PROVED


def test_a_proof_that_meets_a_counterexample_is_a_loud_error():
    checked = cross_check(parse_statement("x < 1/2", "x in [0, 1]"), Evidence(Verdict.PROVED, "wishful"))
    assert checked.verdict is Verdict.ERROR
    assert "internal error" in checked.reason


@pytest.mark.parametrize(
    ("text", "over", "conditions"),
    [
        ("Mod(n**2 + n + 41, 41) != 0", "n in 1..oo", "n < 40"),
        ("Mod(factorial(n) + 1, 1009*k) != 0", ["n in 1..40", "k in 2..n"], "k <= 5"),
        ("chebyshevu(n, x) <= n + 1", ["n in 0..9", "x in [-1, 1]"], ()),
        ("Integral(exp(-t**n), (t, 0, 1)) < 1", "n in 1..6", ()),
        ("Integral(Product(sinc(t/3**k), (k, 0, n)), (t, 0, oo)) == pi/2", "n in 0..3", ()),
    ],
)
def test_the_cases_of_a_finite_domain_make_one_theorem(text, over, conditions):
    *_, last = certificates(text, over, conditions, work=200_000)
    assert last.verdict is Verdict.PROVED
    assert replay(certificate(last.statement, last.theorem))[1].proves(last.statement)


def test_cases_that_are_too_many_for_a_theorem_are_certified_on_their_range(monkeypatch):
    monkeypatch.setattr("theory_checks.engine.certify._WORK_ON_A_THEOREM", 10)
    *_, last = certificates("Mod(n**2 + n + 41, 41) != 0", "n in 1..39")
    assert (last.verdict, last.scope) == (Verdict.CERTIFIED, "1 <= n <= 39")


def test_a_product_is_written_out_in_each_case():
    found = certificates("Product(1 + x/k, (k, 1, n)) <= exp(n*x) + 1/9", ["n in 1..oo", "x in [0, 1]"], work=20_000)
    assert found[-1].ranges["n"][1] >= 6


def test_a_run_that_may_time_out_has_early_evidence():
    statement = parse_statement("Abs(zeta(1/2 + I*t)) <= 1 + t", "t in [1, oo)")
    early = next(evidence_for(statement, may_time_out=True))
    assert early.verdict is Verdict.TESTED
    assert 0 < early.points < 40
