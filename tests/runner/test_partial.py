"""The verdict `partial`: which claims get it, and that it is never shown without what was checked."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import theory_checks

MODULE = """
demo.parts("theorem", "Every learner is slow.", where="Theorem 2", scope="the exponent", uses="lemma")
demo.claim("theorem.power", "(2/7)*(7/2) == 1", step_of="Theorem 2")
demo.claim("theorem.sign", "2/7 > 0")
demo.claim("lemma.true", "1 < 2", where="Lemma 1")
demo.property("lemma.drawn", over={"n": st.integers(0, 3)}, scope="small n")(lambda n: holds("n < 4", n=n))
demo.parts("constants", step_of=["Theorem 2", "Lemma 1"])
demo.claim("constants.ten", "9 < 10")
demo.claim("slip", "n < 3", "n in 0..3", step_of="Theorem 2", corrected="n <= 3")
demo.misprint("garbled", "A stray letter.")
demo.claim("garbled.corrected", "1 < 2", scope="one case")
demo.cited("quoted", "A classical fact.", source="a book", scope="its first half")
demo.claim("user", "1 < 2", uses="theorem")
"""
STEP, STEPS = "a step in the proof of Theorem 2", "a step in the proofs of Theorem 2 and Lemma 1"
EXPECTED = {
    "theorem": ("partial", "proved", f"the exponent; power: {STEP}", "Theorem 2"),
    "theorem.power": ("partial", "proved", STEP, ""),
    "theorem.sign": ("proved", None, "", ""),
    "lemma": ("partial", "tested", "true: proved; drawn: small n", "Lemma 1"),
    "lemma.true": ("proved", None, "", "Lemma 1"),
    "lemma.drawn": ("partial", "tested", "small n", ""),
    "constants": ("partial", "proved", STEPS, ""),
    "constants.ten": ("partial", "proved", STEPS, ""),
    "slip": ("refuted", None, STEP, ""),
    "slip.corrected": ("partial", "proved", STEP, ""),
    "garbled": ("partial", "proved", "the intended reading only; one case", ""),
    "garbled.corrected": ("partial", "proved", "one case", ""),
    "quoted": ("cited", None, "its first half", ""),
    "user": ("proved", None, "", ""),
}
PARTIAL = {f"demo.{name}": checked for name, (verdict, _, checked, _) in EXPECTED.items() if verdict == "partial"}


@pytest.fixture
def results(project):
    project.claims(MODULE)
    return theory_checks.run(jobs=1, report="report")


def test_which_claims_are_partial_and_that_they_pass(results):
    found = {name[5:]: (each.verdict, each.core_verdict, each.checked, each.where) for name, each in results.items()}
    assert found == EXPECTED
    assert results and results["demo.theorem"] and results["demo.user"].support == "supported"
    assert results["demo.lemma.drawn"].scope == "small n; 4 examples"


def test_what_was_checked_stands_beside_each_verdict(project, results):
    terminal = project.cli("run", "--jobs", "1").output
    table, page = Path("report/report.md").read_text(), Path("report/index.html").read_text()
    assert "3 proved, 9 partial, 1 refuted, 1 cited" in terminal
    for name, checked in PARTIAL.items():
        assert re.search(rf"^partial +{name} .*checked only: {checked}", terminal, re.MULTILINE)
        for text in (table, results._repr_markdown_()):
            assert re.search(rf"^\| {name} \|.*\| partial.* \(checked only: {checked}\) \|", text, re.MULTILINE)
        assert checked in re.search(rf'id="{name}".*?</summary>', page, re.DOTALL)[0]
        for text in (repr(results[name]), results[name]._repr_markdown_()):
            assert checked in text and "the result itself was not checked" in text
    assert "partial · checked only: the exponent" in page
    assert "Steps in its proof: `demo.theorem.power`, `demo.constants`, `demo.slip`." in table
    assert f"partial; checked only: {STEP}; that is proved" in Path("report/errata-demo.md").read_text()
    assert "demo.theorem [checked only: the exponent" in project.cli("show", "user", "--jobs", "1").output


def test_pytest_passes_a_partial_claim_and_says_what_was_checked(project):
    project.claims(MODULE)
    status, output = project.finish("pytest", "-v", "--junitxml", "junit.xml", "-k", "corrected")
    assert (status, "garbled.corrected PASSED (partial; checked only: one case)" in output) == (0, True), output
    properties = {(each.get("name"), each.get("value")) for each in ElementTree.parse("junit.xml").iter("property")}
    assert {("verdict", "partial"), ("scope", "one case")} <= properties


def test_a_refuted_step_does_not_refute_its_result(project):
    project.claims("demo.claim('theorem.step', '2 < 1', step_of='Theorem 2').erratum()")
    status, rows = project.results("run")
    assert (status, rows["demo.theorem"]["verdict"]) == (1, "unknown")
    assert "leaves the result open" in rows["demo.theorem"]["reason"]


def test_a_scope_neither_saves_a_false_claim_nor_hides_one_from_the_audit(project):
    project.claims("demo.claim('core', '2*3 == 6', scope='one case')\ndemo.claim('slip', '2 < 1', scope='one case')")
    assert project.results("run")[1]["demo.slip"]["problems"]
    assert project.results("audit", "-k", "core")[1]["demo.core"]["refuted"] > 0
