"""The data of the plots of both sides."""

import math

import pytest

import theory_checks
from theory_checks.suite.side_plots import plot_of_sides
from theory_checks.syntax.reading import parse_statement
from theory_checks.verdict import Evidence, Verdict


def plot(text, over, given=(), **witness):
    evidence = Evidence(Verdict.REFUTED, witness=witness) if witness else Evidence(Verdict.PROVED)
    return plot_of_sides(parse_statement(text, over, given), evidence)


def test_the_slice_runs_through_the_witness_with_the_sides_as_typed():
    found = plot("exp(x) >= a*x**2", ["a in 1..1", "x in reals"], a="1", x="-sqrt(2)")
    assert (found["title"], found["x_label"]) == ("Both sides, at a = 1", "x")
    assert found["mark"] == {"label": "witness", "x": -1.41421}
    assert found["mark"]["x"] in found["x"]
    assert found["series"]["left side"] == pytest.approx([math.exp(x) for x in found["x"]], rel=1e-3)
    assert found["series"]["right side"] == pytest.approx([x * x for x in found["x"]], rel=1e-3)


def test_the_tightest_point_is_marked():
    assert plot("x + 4/x >= 4", "x in (0, oo)")["mark"]["x"] == pytest.approx(2, abs=0.1)
    assert plot("2**n >= n**2", "n in 4..oo")["mark"]["x"] == 4
    assert plot("sin(2*x) == 2*sin(x)*cos(x)", "x in reals")["mark"] is None


def test_only_the_domain_is_plotted():
    found = plot("x**2 >= x", "x in [-3, 3]", "Abs(x) >= 1")
    drawn = [x for x, y in zip(found["x"], found["series"]["left side"], strict=True) if y is not None]
    assert min(map(abs, drawn)) >= 1 and min(drawn) == -3 and max(drawn) == 3
    assert None in found["series"]["left side"], "a line must not cross the gap"


def test_a_chain_shows_the_link_that_fails():
    assert list(plot("0 <= x <= x**2", "x in [0, 2]", x="1/2")["series"]) == ["left: x", "right: x**2"]


@pytest.mark.parametrize(
    ("text", "over"),
    [
        ("pi < 4", []),
        ("Abs(z) >= re(z)", "z in complexes"),
        ("BigO(n, n**2, (n, oo))", "n in 1..oo"),
        ("(sqrt(x + 10**40) - 10**20)*10**21 > x", "x in [1, 2]"),
    ],
)
def test_no_plot_where_floats_have_nothing_true_to_show(text, over):
    assert plot(text, over) is None


def test_plots_are_made_only_for_a_report(report, document):
    assert next(row for row in document["claims"] if row["id"] == "demo.log")["plots"]
    assert not theory_checks.run(report / "claims", keyword="demo.log", jobs=1)["demo.log"].plots
