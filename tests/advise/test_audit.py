import json

import pytest
from click.testing import CliRunner

from theory_checks.advise.audit_libraries import LIBRARIES, opinions
from theory_checks.cli import main
from theory_checks.syntax.reading import parse_statement

MODULE = """
from theory_checks import Paper, holds, use

notes = Paper("notes")
notes.claim("square", "(a + b)**2 == a**2 + 2*a*b + b**2", over="a, b in reals")
notes.claim("empty_term", "Sum(k, (k, 0, n)) == n*(n + 1)/2", over="n in 1..oo")
notes.claim("bound", "x**2 <= x", over="x in [0, 1]")
notes.claim("idle", "x**2 >= 0", over="x, y in reals", given="x > 1")
notes.claim("wide", "x + y == 1", over=["x, y in reals", "z in [x, oo)"], given="y == 1 - x and z != 3")
notes.claim("nowhere", "x == 2*x", over="x in [0, 1]", given="x > 2")
notes.claim("same", "x + 1 == 1 + x", over="x in reals")
notes.claim("slip", "cos(x)**2 - sin(x)**2 == 1", over="x in reals").erratum()
notes.claim("mended", "x + x == x", over="x in reals", corrected="x + x == 2*x")
notes.cited("gibbs", source="Gibbs", statement="Si(x) <= 2", over="x in reals")
notes.claim("guided", "Si(x) <= 3", over="x in reals", given="x != 1", proof=use("gibbs"))
notes.claim("gap", "x <= 2", over="x in [0, 1]", proof="x <= 1/2")


@notes.property("sharp", examples=[{"n": 2}, {"n": 3}])
def sharp(n):
    "The first n odd numbers add up to a square."
    return holds("total == n**2", total=sum(range(1, 2 * n, 2)), n=n)


@notes.property("at_zero", examples=[{"n": 0}])
def at_zero(n):
    "The same, where it shows nothing."
    return holds("total == square", total=sum(range(1, 2 * n, 2)), square=n * n)
"""


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    path = tmp_path_factory.mktemp("audited") / "audited_notes.py"
    path.write_text(MODULE)
    return str(path)


@pytest.fixture(scope="module")
def audits(module):
    done = CliRunner().invoke(main, ["audit", module, "--json", "--jobs", "1"])
    assert done.exit_code == 1
    return {row["id"].removeprefix("notes."): row for row in map(json.loads, done.stdout.splitlines())}


def fates(row):
    return {survivor["statement"]: survivor["fate"] for survivor in row["survivors"]}


def flags(row):
    return {flag["kind"] for flag in row["flags"]}


@pytest.mark.parametrize("name", ["square", "sharp"])
def test_every_mutant_of_a_sharp_claim_is_refuted(audits, name):
    assert audits[name]["refuted"] == audits[name]["mutants"] > 5 and audits[name]["passes"]


def test_a_guided_claim_is_audited_through_its_steps(audits):
    assert audits["guided"]["passes"] and flags(audits["guided"]) == {"unused condition"}
    assert audits["guided"]["flags"][0]["text"].endswith("x != 1")
    assert not audits["gap"]["passes"] and "step 1 of its proof is false" in audits["gap"]["flags"][0]["text"]


def test_a_repair_is_proved_by_the_steps_of_its_claim(tmp_path):
    (path := tmp_path / "repaired_notes.py").write_text(
        MODULE.partition("notes.claim")[0]
        + 'notes.cited("gibbs", source="Gibbs", statement="Si(x) <= Si(pi)", over="x in reals")\n'
        + 'notes.claim("strict", "Si(x) < Si(pi)", over="x in reals", witness={"x": "pi"}, proof=use("gibbs"))\n'
    )
    output = CliRunner().invoke(main, ["show", "notes.strict", str(path), "--suggest", "--jobs", "1"]).output
    assert "Si(x) <= Si(pi)" in output and "scope: given notes.gibbs" in output, output


def test_survivors_that_are_still_true_are_explained(audits):
    assert fates(audits["empty_term"]) == {"Sum(k, (k, 1, n)) == n*(n + 1)/2": "equivalent"}
    assert fates(audits["bound"])["x**2 <= 2*x"] == "weaker"
    assert audits["bound"]["passes"] and "2*x**2 <= x" not in fates(audits["bound"])


def test_a_property_that_sees_nothing_is_blind(audits):
    assert set(fates(audits["at_zero"]).values()) == {"blind"}
    assert not audits["at_zero"]["passes"]


def test_idle_parts_and_vacuous_claims_are_flagged(audits):
    assert flags(audits["idle"]) == {"unused variable", "unused condition"} and audits["idle"]["passes"]
    assert flags(audits["nowhere"]) == flags(audits["same"]) == {"vacuous"}


def test_the_hypotheses_that_a_proof_never_uses_are_named(audits):
    texts = {flag["kind"]: flag["text"] for flag in audits["wide"]["flags"]}
    assert texts == {"unused bound": "its proof never uses x <= z", "unused condition": "its proof never uses z != 3"}


def test_only_proved_equations_get_second_opinions(audits):
    assert audits["empty_term"]["opinions"] == {"SymPy": "agrees", "mpmath": "agrees"}
    assert audits["bound"]["opinions"] == audits["sharp"]["opinions"] == {}


@pytest.mark.parametrize("library", ["SymPy", "mpmath"])
@pytest.mark.parametrize(
    ("side", "value"),
    [
        ("Limit((1 + x/t)**t, t, oo)", "exp(x)"),
        ("Limit(x*Abs(t)/t, t, 0, '-')", "-x"),
        ("Integral(exp(-x*t), (t, 0, oo))", "1/x"),
        ("Sum(x**k, (k, 1, oo)) + Sum(k, (k, 5, 2))", "x/(1 - x)"),
        ("Derivative(log2(x), (x, 2))", "-1/(x**2*log(2))"),
        ("Piecewise((sqrt(-x), x < 1), (0, True))", "I*sqrt(x)"),
    ],
)
def test_a_library_tells_a_right_value_from_a_wrong_one(library, side, value):
    for right, expected in (value, "agrees"), (f"1.000001*{value}", "disagrees"):
        [said] = opinions(library, parse_statement(f"{side} == {right}", "x in (0, 1)"), [{"x": "1/3"}])
        assert said["opinion"] == expected


def test_a_disagreement_is_reported(module, monkeypatch):
    monkeypatch.setitem(LIBRARIES, "SymPy", lambda side, point: side.size)
    done = CliRunner().invoke(main, ["audit", module, "-k", "square", "--jobs", "1"])
    assert done.exit_code == 0 and "disagreement: at a = " in done.stdout and "disagrees with 1" in done.stdout


def test_errata_are_left_out_and_their_corrections_audited(audits):
    assert not {"slip", "mended"} & audits.keys() and audits["mended.corrected"]["passes"]


def test_the_text_of_an_audit(module):
    done = CliRunner().invoke(main, ["audit", module, "-k", "empty_term", "-v", "--jobs", "1"])
    assert done.exit_code == 0
    assert "equivalent: Sum(k, (k, 0, n)) becomes Sum(k, (k, 1, n))" in done.stdout


def test_show_suggests_a_repair_for_a_claim(module):
    done = CliRunner().invoke(main, ["show", "slip", module, "--suggest", "--jobs", "1"])
    assert "cos(x)**2 + sin(x)**2 == 1" in done.stdout
