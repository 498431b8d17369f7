"""A refutation is a theorem, whatever the search believes."""

import pytest

from theory_checks.budget import Budget
from theory_checks.engine import evidence_for
from theory_checks.engine.hunt import Hunt
from theory_checks.engine.refutations import refuted, refuted_at, refuted_between
from theory_checks.refute.judge import Judge, Judgement, Outcome
from theory_checks.refute.zeros import Crossing
from theory_checks.syntax.reading import parse_lemma, parse_statement, parse_value
from theory_checks.tactics.counterexamples import fails_at
from theory_checks.tactics.dispatch import start
from theory_checks.terms.build import lambda_
from theory_checks.terms.tree import Symbol
from theory_checks.verdict import Verdict


def at(statement, **values):
    return {x: parse_value(values[x.name]) for x in statement.symbols}


def searched(text, over=(), given=()):
    hunt = Hunt(parse_statement(text, over, given))
    return hunt.quick() or hunt.thorough() or hunt.summary()


@pytest.mark.parametrize(
    ("text", "over", "oracles"),
    [
        ("sin(x) >= x/2", "x in [0, 3]", ()),
        ("exp(x) > x**E", "x in (0, oo)", ()),
        ("1/(x - 1) != 0 and x < 2", "x in [0, 1]", ()),
        ("Integral(exp(-t**3), (t, 0, x)) <= x/2", "x in [0, 1]", ("enclosures",)),
        ("BigO(gamma(n + a), gamma(n), (n, oo))", "a in [0, 1]", ("limits",)),
        ("Limit(sin(1/x), x, 0) == 0", (), ("limits",)),
    ],
)
def test_the_evidence_names_its_oracles(text, over, oracles):
    found = searched(text, over)
    assert (found.verdict, found.oracles) == (Verdict.REFUTED, oracles)


@pytest.mark.parametrize(("slope", "witness"), [("sign(x)**2", {"x": "0"}), ("1", None)])
def test_a_point_that_balls_leave_open_is_put_to_the_tactics(slope, witness):
    hunt = Hunt(parse_statement(f"Derivative(Integral(sign(t)**2, (t, 0, x)), x) == {slope}", "x in reals"))
    assert hunt.quick() is None
    found = hunt.by_short_proofs()
    assert (found and found.witness) == witness


@pytest.mark.parametrize(
    ("text", "over", "given"),
    [
        ("cos(x) != x", "x in [0, 1]", ()),
        ("1/(x**5 + x - 1) != 0", "x in [0, 1]", ()),
        ("1/Abs(exp(x) - 3*x) > 0", "x in [0, 1]", ()),
        ("log((x - cos(x))**2) < 5", "x in [0, 1]", "sin(x) > 1/2"),
        ("(gamma(x) - x - 3)**2*y > 0", ["y in [1, 2]", "x in [3, 6]"], ()),
        ("besselj(0, x) != x/7", "x in [1, 3]", ()),
        ("1/sqrt(Abs(zeta(x) - x)) > 0", "x in [3/2, 3]", ()),
    ],
)
def test_a_zero_with_no_closed_form(text, over, given):
    found = searched(text, over, given)
    assert (found.verdict, found.method, found.witness) == (Verdict.REFUTED, "intermediate value", None)
    assert "calculus.intermediate_value" in found.lemmas


@pytest.mark.parametrize("text", ["tan(x) != 0", "sign(x - 3/2) + 1/2 != 0", "(x - 3/2)**2 >= 0"])
def test_a_pole_a_jump_or_a_harmless_zero_refutes_nothing(text):
    statement = parse_statement(text, "x in [1, 2]")
    expr = statement.formula.args[0] if "!=" in text else statement.symbols[0] - parse_value("3/2")
    assert refuted_between(statement, Crossing(expr, at(statement, x="1"), at(statement, x="2"))) is None


@pytest.mark.parametrize(("n", "x"), [("3", "1/2"), ("0", "2"), ("3/2", "2"), ("3", "5"), ("3", "2*I"), ("2", "2")])
def test_a_point_that_holds_or_is_outside_the_domain_is_no_witness(n, x):
    statement = parse_statement("Abs(x) < 1", ["n in 1..oo", "x in [0, 4]"], "n != 2")
    assert refuted_at(statement, at(statement, n="3", x="2")).witness == {"n": "3", "x": "2"}
    assert refuted_at(statement, at(statement, n=n, x=x)) is None


def test_a_mistake_of_the_search_is_not_a_refutation(monkeypatch):
    monkeypatch.setattr(Judge, "__call__", lambda self, *_: Judgement(Outcome.FAILS, self.statement.formula))
    found = searched("sin(x) <= 1", "x in [0, 1]")
    assert found.verdict is Verdict.UNKNOWN
    assert "could not be proved" in found.reason


def test_a_theorem_about_another_statement_is_refused():
    wide, narrow = (parse_statement("x < 1", f"x in [0, {end}]") for end in ("2", "1/2"))
    theorem = fails_at(start((), Budget(10**5)), wide, at(wide, x="2"))
    assert refuted(wide, theorem, "search", "").verdict is Verdict.REFUTED
    assert refuted(narrow, theorem, "search", "").verdict is Verdict.UNKNOWN


def test_a_function_can_be_a_witness():
    statement, t = parse_lemma("f(x) <= f(x + 1)", ["f in reals -> [0, oo)", "x in reals"], []), Symbol("t")
    f, x = statement.symbols
    assert refuted_at(statement, {f: lambda_(t, t**2), x: parse_value("-1")}).verdict is Verdict.REFUTED
    assert refuted_at(statement, {f: lambda_(t, -t), x: parse_value("-1")}) is None


def test_a_vector_can_be_a_witness():
    statement = parse_statement("norm(x, 1) <= norm(x)", ["d in 1..oo", "x in [0, 1]^d"])
    d, x = statement.symbols
    inside, outside = parse_value("[1, 1/2]"), parse_value("[1, 2]")
    assert refuted_at(statement, {d: parse_value("2"), x: inside}).verdict is Verdict.REFUTED
    assert refuted_at(statement, {d: parse_value("2"), x: outside}) is None


@pytest.mark.parametrize(
    ("text", "over"),
    [
        ("Mod(n**2 + 3, 100003) != 0", "n in 1..oo"),
        ("Abs(cos(n)) > 2e-5", "n in integers"),
        ("Mod(a**2 + 3*b**2, 100003) != 0", "a, b in 1..oo"),
    ],
)
def test_a_lone_failure_at_a_large_integer(text, over):
    assert searched(text, over).verdict is Verdict.REFUTED


def test_gauss_function_beside_its_logarithmic_singularity():
    assert [*evidence_for(parse_statement("hyper([1/5, 4/5], [1], 1 - 10**-15) < 6"))][-1].verdict is Verdict.REFUTED


def test_an_exact_tie_is_refuted_by_the_tactics():
    *_, found = evidence_for(parse_statement("Integral(exp(-t**2), (t, 0, oo)) < sqrt(pi)/2"))
    assert found.verdict is Verdict.REFUTED
