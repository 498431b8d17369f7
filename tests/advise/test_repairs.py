import json

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import theory_checks
from theory_checks.advise.mutations import confusions, slips
from theory_checks.advise.probes import Probes
from theory_checks.advise.repairs import suggestions
from theory_checks.advise.sites import reread
from theory_checks.advise.tightness import tightest
from theory_checks.advise.triviality import is_real_repair
from theory_checks.budget import Budget
from theory_checks.cli import main
from theory_checks.engine import evidence_for
from theory_checks.oracles.enclosures import decide
from theory_checks.syntax.reading import parse_statement
from theory_checks.syntax.settling import settle
from theory_checks.terms.statement import Statement


def repairs(text, *over):
    statement = parse_statement(text, over)
    *_, evidence = evidence_for(statement)
    assert evidence.verdict == "refuted"
    return suggestions(statement, evidence)


@pytest.mark.parametrize(
    ("wrong", "over", "right"),
    [
        ("cos(2*x) == cos(x)**2 + sin(x)**2", "x in reals", "cos(2*x) == cos(x)**2 - sin(x)**2"),
        ("Sum(2**k, (k, 1, n)) == 2**(n + 1) - 1", "n in 1..oo", "Sum(2**k, (k, 0, n)) == 2**(n + 1) - 1"),
        ("gamma(n) == factorial(n)", "n in 1..oo", "gamma(n) == factorial(n - 1)"),
        ("exp(x) > 1 + x", "x in reals", "exp(x) >= 1 + x"),
        ("(x + 1)**2 == x**2 + 17*x + 1", "x in reals", "(x + 1)**2 == x**2 + 2*x + 1"),
        ("(x + 3)**2 == x**2 + 9", "x in reals", "(x + 3)**2 == x**2 + 9 + 6*x"),
        ("sinh(2*x) == 2*sinh(x)*cos(x)", "x in reals", "sinh(2*x) == 2*sinh(x)*cosh(x)"),
        ("gamma(x + 2) == gamma(x)", "x in (0, oo)", "gamma(x + 2) == x*(x + 1)*gamma(x)"),
        ("gamma(x)*gamma(1 - x) == 3/sin(x)", "x in (0, 1)", "gamma(x)*gamma(1 - x) == pi/sin(pi*x)"),
        ("Expect(X**2, (X, Normal(m, 1))) == m**2 - 1", "m in reals", "Expect(X**2, (X, Normal(m, 1))) == m**2 + 1"),
        ("x*(1 - x) <= 1/7", "x in [0, 1]", "x*(1 - x) <= 1/4"),
        ("atan(x) < 1.57", "x in reals", "atan(x) < pi/2"),
    ],
)
def test_the_intended_formula_is_suggested(wrong, over, right):
    assert any(found.statement.text == right and found.statement.over == (over,) for found in repairs(wrong, over))


@pytest.mark.parametrize(
    ("wrong", "over", "narrowed", "conditions"),
    [
        ("log(1 + x) >= x - x**2/2", "x in (-1, oo)", "x in [0, oo)", ()),
        ("sin(x)/x < 1", "x in [0, 1]", "x in (0, 1]", ()),
        ("(x**2 - 4)/(x - 2) == x + 2", "x in reals", "x in reals", ("x != 2",)),
        ("2**n >= n**2", "n in 1..oo", "n in 1..oo", ("n != 3",)),
    ],
)
def test_a_smaller_domain_comes_last(wrong, over, narrowed, conditions):
    *_, last = repairs(wrong, over)
    assert (last.statement.text, last.statement.over, last.statement.given) == (wrong, (narrowed,), conditions)


def test_a_plain_condition_is_listed_before_a_rounded_constant():
    result = theory_checks.check("log(1 + x) >= x - x**2/2", over="x in (-1, oo)", suggest=True)
    assert [each["change"] for each in result.suggestions] == ["only where x >= 0", "1 + x becomes 1.224 + x"]


@pytest.mark.parametrize(
    ("wrong", "way_out"),
    [
        ("sin(x) == cos(x)", "sin(x) == sin(x)"),
        ("sin(x) == x", "sin(x) == x*(sin(x)/x)"),
        ("BigO(t**2, t, (t, oo))", "BigO(t, t, (t, oo))"),
        ("not x > sin(x)", "not -x > -sin(x)"),
        ("x <= sin(x)", "-x <= -sin(x)"),
        ("x <= sin(x)", "-x <= sin(x)"),
        ("x <= sin(x)", "0*x <= sin(x)"),
        ("x - sin(x) <= 0", "sin(x) - x <= 0"),
        ("x*sin(x) == x*cos(x)", "0*sin(x) == x*cos(pi/2)"),
    ],
)
def test_a_way_out_is_no_repair(wrong, way_out):
    statement = parse_statement(wrong, "x in (0, 1]")
    probes = Probes(statement, Budget(float("inf")))
    probes.gather(12)
    assert not is_real_repair(
        statement.printed.formula, parse_statement(way_out, "x in (0, 1]").printed.formula, probes
    )


@pytest.mark.parametrize(
    ("wrong", "empty"),
    [
        ("x < x", "x <= x"),
        ("sin(x)**2 < 1 - cos(x)**2", "sin(x)**2 <= 1 - cos(x)**2"),
        ("x + 1 == x", "x - 1 + 1 == x"),
        ("2*x == x", "2*x == -2*I*I*x"),
        ("x**2 == x**3", "x*x**2 == x**3"),
        ("Expect(X**2, (X, Normal(x, 1))) == x**2", "Expect(X**2, (X, Normal(x, 0))) == x**2"),
        ("Expect(X**2, (X, Normal(0, x))) <= 0", "Expect(X**2, (X, Normal(0, x - x))) <= 0"),
        ("Prob(X > x, (X, Poisson(log(2)))) == 0", "Prob(X > x, (X, Poisson(log(1)))) == 0"),
        ("Expect(x*X, (X, Bernoulli(1/2))) == x", "Expect(x*X, (X, Bernoulli(2/2))) == x"),
        ("Expect(X, (X, Binomial(1, x))) <= x**2", "Expect(X, (X, Binomial(0, x))) <= x**2"),
        ("Integral(exp(t), (t, 0, 1)) == 0", "Integral(exp(t), (t, 1, 1)) == 0"),
        ("Sum(x**k, (k, 1, 2)) == x", "Sum(x**k, (k, 1, 1)) == x"),
        ("Sup(t**2, (t, 0, 1)) <= 0", "Sup(t**2, (t, 0, 0)) <= 0"),
    ],
)
def test_an_empty_statement_is_never_suggested(wrong, empty):
    statement = parse_statement(wrong, "x in (0, 1]")
    probes = Probes(statement, Budget(float("inf")))
    if statement.is_scalar:
        probes.remember({"x": "1/2"})
        probes.gather(12)
    suggested = parse_statement(empty, "x in (0, 1]").printed.formula
    assert not is_real_repair(statement.printed.formula, suggested, probes)


def test_a_suggestion_is_printed_with_its_scope():
    result = theory_checks.check("Mod(fibonacci(5*n), 5) == 1", over="n in 1..oo", suggest=True)
    first = result.suggestions[0]
    assert first["verdict"] != "proved" and f"scope: {first['scope']}" in repr(result)


def test_a_domain_is_not_shrunk_to_the_points_where_it_holds():
    assert all(found.kind != "domain" for found in repairs("n**2 == n", "n in 0..oo"))
    assert all(found.kind != "domain" for found in repairs("(x - y)**2 <= 0", "x, y in reals"))


_RICH = parse_statement("-1 < Sum(x**k/(2*k + 1), (k, 0, n)) - x/3 <= 7/2*exp(-x)*n", ["x in [0, 1]", "n in 1..oo"])
_EDITS = [*slips(_RICH.printed.formula), *confusions(_RICH.printed.formula, _RICH.symbols)]


@settings(max_examples=60)
@given(st.sampled_from(_EDITS), st.fractions(0, 1, max_denominator=9), st.integers(1, 4))
def test_an_edit_means_what_its_text_says(edit, x, n):
    shown = reread(Statement(edit.formula, _RICH.printed.variables)).formula
    truths = {decide(formula, {"x": x, "n": n}, Budget(1e9)) for formula in (shown, settle(edit.formula))}
    assert truths != {True, False}


def test_the_tightest_point():
    found = tightest(parse_statement("x*(3 - x) <= 5/2", "x in [0, 3]"))
    assert (found.point, float(found.slack)) == ({"x": "3/2"}, 0.25)
    assert tightest(parse_statement("x + x == 2*x", "x in reals")) is None


def test_the_command_line_gives_suggestions_for_each_case():
    cases = [{"statement": "sin(pi/6) == 1/3"}, {"statement": "1 < 2"}, {"statement": "1 <"}]
    lines = "\n".join(map(json.dumps, cases))
    done = CliRunner().invoke(main, ["check", "--file", "-", "--suggest", "--json", "--jobs", "1"], input=lines)
    refuted, true, unreadable = map(json.loads, done.stdout.splitlines())
    assert refuted["verdict"] == "refuted"
    assert {"statement": "sin(pi/6) == 1/2", "for": [], "given": [], "verdict": "proved"}.items() <= (
        refuted["suggestions"][0].items()
    )
    assert true["tightest"]["point"] == {} and true["suggestions"] == unreadable["suggestions"] == []


def test_a_fault_in_the_search_keeps_the_refutation_and_the_suggestions_so_far(monkeypatch):
    def failing(statement, evidence, _):
        yield next(suggestions(statement, evidence))
        raise RuntimeError("planted")

    monkeypatch.setenv("THEORY_CHECKS_START_METHOD", "fork")
    monkeypatch.setattr("theory_checks.advise.advice.suggestions", failing)
    # A time-out of its own gets a worker of its own, forked after the fault was planted.
    result = theory_checks.check("x**2 > 0", over="x in reals", suggest=True, timeout=61)
    assert (result.verdict, result.witness) == ("refuted", {"x": "0"})
    assert result.suggestions[0]["statement"] == "x**2 >= 0" and "planted" in result.advice_fault
    assert "suggestion (proved): > becomes >=" in repr(result)
