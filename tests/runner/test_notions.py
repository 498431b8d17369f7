"""Claims about functions that a paper names and does not define, and attempts to cheat with them."""

import json

import pytest

from theory_checks.engine import counterexample, evidence_for
from theory_checks.errors import InputError
from theory_checks.kernel import rules
from theory_checks.kernel.theorem import Rejected, Step, Theorem
from theory_checks.suite.paper import Paper
from theory_checks.syntax.reading import parse_statement
from theory_checks.terms.logic import for_all
from theory_checks.terms.sets import REALS
from theory_checks.terms.tree import Call

PAPER = Paper("paper")
PAPER.notion("error(n)", "the error")
PAPER.notion("size(f: function)", "a norm")
PAPER.notion("small(x: vector) -> condition", "x is small")
PAPER.notion("spread(X: random)", "a spread")
PAPER.notion("count -> integer", "a number of things")
PAPER.define("twice(n) = 2*error(n)")
VARIABLES = ["s, t in reals", "d in 1..oo", "x in reals^d", "f, g in reals -> reals", "X in random reals"]

SUITE = r"""
from theory_checks import use
demo.notion("error(n)", "the error of the learner on $n$ examples")
demo.notion("other(n)", "the error of another learner")
demo.notion("size(d, f: function)", "the norm of f")
demo.notion("spread(X: random)", "the spread of X")
demo.assumed("rate", statement="error(n) <= 1/n", over="n in 1..oo", where="Theorem 1")
demo.cited("scale", source="S", statement="size(d, Family(c*f(x), x in reals^d)) == Abs(c)*size(d, f)",
           over=["d in 1..oo", "f in reals^d -> reals", "c in reals"])
demo.cited("shift", source="S", statement="spread(X + c) == spread(X)", over=["X in random reals", "c in reals"])
demo.claim("enough", "error(2*k) < 1/k", over="k in 1..oo", uses="rate")
demo.claim("double", "size(m + 1, Family(g(y)*2, y in reals^(m + 1))) == 2*size(m + 1, g)",
           over=["m in 1..oo", "g in reals^(m + 1) -> reals"], proof=use("scale", f="g", c="2"))
demo.claim("moved", "spread(Y**2 + 1) == spread(Y**2)", over="Y in random reals", proof=use("shift", X="Y**2", c="1"))
"""
CHEATS = """
demo.claim("other", "other(k) <= 1/k", over="k in 1..oo", uses="rate")
demo.claim("shadow", "error[k] <= 1/k", over=["k in 1..oo", "error in 1..oo -> reals"], proof=use("rate", n="k"))
demo.claim("chosen", "2 <= 1/k", over="k in 1..oo", given="error(k) > 0", proof=use("rate", error="Lambda(n, 2)"))
second = Paper("second")
second.notion("error(n)", "the error of the learner on $n$ examples")
second.claim("namesake", "error(k) <= 1/k", over="k in 1..oo", uses="demo.rate")
@demo.property("code", examples={"n": 1})
def code(n):
    return holds("error(n) <= 1", n=n)
"""


def read(text, given=(), over=VARIABLES):
    return parse_statement(text, over, given, definitions=PAPER.definitions)


def verdict(text, given=()):
    return [*evidence_for(read(text, given))][-1]


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("twice(s + 1) - error(1 + s) == error(s + 1)", ()),
        ("error(s) == error(t)", "s == t"),
        ("size(Family(f(u) + f(u), u in reals)) == size(Family(2*f(v), v in reals))", ()),
        ("small(x) or not small(x)", ()),
        ("count >= 1", "count > 0"),
    ],
)
def test_what_holds_of_any_notion_is_proved(text, given):
    assert verdict(text, given).verdict == "proved"


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("error(s) >= 0", ()),
        ("error(1/s) == error(1/s)", ()),
        ("size(Family(u/u, u in reals)) == size(Family(1, u in reals))", ()),
        ("size(Family(f(u), u in [0, 1])) == size(f)", ()),
        ("size(Family(1, u in [0, 1/s])) == size(Family(1, u in [0, 1/s]))", ()),
        ("size(f) == size(g)", "f(s) == g(s)"),
        ("spread(X) == spread(Expect(X))", ()),
        ("1 < 0", ["error(s) < 0", "error(s) > 0"]),
    ],
)
def test_anything_else_is_neither_proved_nor_tested_nor_refuted(text, given, monkeypatch):
    monkeypatch.setattr("theory_checks.engine.notions._PROOF_WORK", 10_000)
    assert verdict(text, given).verdict == "unknown"
    assert counterexample(read(text, given)) is None


def test_a_condition_on_a_notion_is_said_to_be_unchecked():
    assert verdict("count >= 1", "count > 0").assumptions == ("its conditions on count can be met",)


def test_the_kernel_does_not_generalise_an_assumed_claim_over_its_notion():
    statement = read("error(s) >= 0", over="s in reals")
    [notion], assumed = statement.notions, Theorem(Step(rules.assumption, statement.closure))
    whole = for_all(notion, Call("partial", (REALS, REALS)), statement.closure)
    with pytest.raises(Rejected):
        Theorem(Step(rules.generalisation, whole, notion), [assumed])


@pytest.mark.parametrize(
    ("text", "over", "cause"),
    [
        ("error(x) > 0", VARIABLES, "takes a number for n, not a vector"),
        ("size(f(s)) > 0", VARIABLES, "takes a whole function for f"),
        ("error(s, t) > 0", VARIABLES, "takes 1 argument, not 2"),
        ("small(x) > 0", VARIABLES, "where a value is needed"),
        ("s > 0", ["s in (error(1), oo)"], "A domain cannot depend on a notion"),
    ],
)
def test_a_misuse_is_explained(text, over, cause):
    with pytest.raises(InputError, match=cause):
        read(text, over=over)


@pytest.mark.parametrize("signature", ["error(n)", "sin(x)", "new(x: set)", "new(x, x)", "new -> vector"])
def test_a_bad_declaration_is_refused(signature):
    with pytest.raises(InputError):
        PAPER.notion(signature, "something else")


def test_a_notion_goes_with_its_words_into_the_report_the_certificate_and_the_lock(project):
    project.claims(SUITE)
    done = project.cli("run", "--jobs", "1", "--report", "report", "--proofs", "proofs")
    assert (done.exit_code, "proved    demo.enough [given Theorem 1]" in done.output) == (0, True), done.output
    page = (project.folder / "report/index.html").read_text()
    assert "is left abstract: the error of the learner on" in page
    assert "taken from the paper, and not proved here" in page
    assert "cited (taken from the paper, and not proved here)" in (project.folder / "report/report.md").read_text()
    verified = project.cli("verify", "--jobs", "1", "proofs")
    assert "3 verified" in verified.output
    assert "error(n) is left abstract in demo: the error of the learner" in verified.output

    file = project.folder / "proofs/demo.enough.json"
    forged = json.loads(file.read_text())
    forged["definitions"] = ["error(n) is left abstract in demo: the error of any learner"]
    file.write_text(json.dumps(forged))
    assert project.cli("verify", "--jobs", "1", str(file)).exit_code == 1

    status, audits = project.results("audit", "-k", "enough or moved")
    assert (status, [flag["kind"] for flag in audits["demo.enough"]["flags"]]) == (0, ["abstract"])
    assert (audits["demo.enough"]["mutants"], audits["demo.moved"]["refuted"]) == (0, 0)
    assert [each["fate"] for each in audits["demo.moved"]["survivors"]].count("unsettled") >= 3
    assert [flag["kind"] for flag in audits["demo.moved"]["flags"]] == ["abstract", "untried"]
    project.cli("lock", "--jobs", "1")
    project.claims(SUITE.replace("of the learner", "of any learner"))
    problems = project.results("run", "-k", "enough")[1]["demo.enough"]["problems"]
    assert [problem.split()[:3] for problem in problems] == [
        ["its", "definitions", "changed"],
        ["its", "proof", "rests"],
    ]


def test_a_claim_about_one_notion_says_nothing_of_another_function(project):
    project.claims(SUITE + CHEATS)
    rows = project.results("run", "-k", "other or shadow or chosen or namesake or code")[1]
    assert {name.partition(".")[2]: row["verdict"] for name, row in rows.items()} == {
        "other": "unknown",
        "shadow": "refuted",
        "chosen": "error",
        "namesake": "unknown",
        "code": "error",
    }
    assert "left abstract" in rows["demo.code"]["reason"]
