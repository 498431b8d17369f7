"""Proofs that use other claims. The tactics know no bound on Si, so here every such bound rests on another."""

import json
import re
import tomllib

import pytest

from theory_checks.suite.cache import CACHE_VARIABLE

CHAIN = """
from theory_checks import use
demo.claim("top", "Si(3*u) <= 4", over="u in reals", proof=use("middle", t="3*u/2"))
demo.claim("middle", "Si(2*t) <= 3", over="t in reals", uses="gibbs")
demo.cited("gibbs", source="Gibbs", title="Gibbs's bound", statement="Si(x) <= 2", over="x in reals")
demo.claim("whole.part", "Si(x) < 5", over="x in reals", proof=use("gibbs"))
demo.claim("apart", "x <= x + 1", over="x in reals", uses="gibbs")
"""
GIBBS = {"demo.gibbs": "Gibbs's bound"}


def test_a_proof_says_what_it_is_given_wherever_its_verdict_is_shown(project):
    project.claims(CHAIN)
    output = project.cli("run", "--jobs", "1", "--report", "report").output
    rows = {row["id"]: row for row in json.loads((project.folder / "report/results.json").read_text())["claims"]}
    assert [rows[f"demo.{name}"]["unproved"] for name in ("top", "middle", "whole", "apart")] == [GIBBS] * 3 + [{}]
    assert list(rows["demo.top"]["premises"]) == ["demo.middle", "demo.gibbs"]
    assert (rows["demo.top"]["verdict"], rows["demo.gibbs"]["verdict"]) == ("proved", "cited")
    assert "proved    demo.top [given Gibbs's bound]" in output
    assert "4 verdicts rest on a claim that is not proved" in output
    assert re.match(r"PROVED demo.whole .*, given Gibbs's bound", project.cli("show", "whole").output)
    markdown, page = ((project.folder / "report" / name).read_text() for name in ("report.md", "index.html"))
    assert markdown.count("proved (given Gibbs's bound)") == markdown.count("**Proved**, given Gibbs's bound") == 4
    assert page.count("<b>proved</b>, given Gibbs&#39;s bound") == 4


def test_what_a_proof_rests_on_is_checked_though_it_is_not_selected(project):
    project.claims(CHAIN)
    _, rows = project.results("run", "-k", "top")
    assert {name: row["unproved"] for name, row in rows.items()} == {"demo.top": GIBBS}
    project.claims(CHAIN.replace("Si(x) <= 2", "Si(x) <= 1"))
    _, rows = project.results("run", "--shard", "2/5")
    assert {name: (row["verdict"], row["premises"]) for name, row in rows.items()} == {"demo.middle": ("tested", {})}


def test_pytest_says_it_too_from_another_process(project):
    project.claims(CHAIN)
    status, output = project.finish("pytest", "claims", "-v", "-n", "1", "-k", "whole.part")
    assert (status, "PASSED (proved, given Gibbs's bound)" in output) == (0, True), output


@pytest.mark.parametrize(
    ("lemma", "cause"),
    [
        ('demo.cited("lemma", source="S", statement="Si(x) <= 1", over="x in reals")', "is refuted or has an error"),
        ('demo.claim("lemma", "Si(x) <= y", over="x in reals")', "is refuted or has an error"),
        ('demo.claim("lemma", "Si(x) <= 1", over="x in reals").erratum()', "is an erratum"),
        ('demo.cited("lemma", "Si is bounded.", source="S")', "has no formal statement"),
        ("", "is not declared"),
    ],
)
def test_nothing_rests_on_a_claim_that_fails(project, lemma, cause):
    user = 'demo.claim("user", "Si(x) <= 3", over="x in [0, oo)", proof=use("lemma"))'
    project.claims(f"from theory_checks import use\n{user}\n{lemma}")
    row = project.results("run", "-k", "user")[1]["demo.user"]
    assert (row["verdict"], row["premises"]) == ("unknown", {})
    assert cause in row["reason"]


def test_nothing_rests_on_itself(project):
    project.claims("""
        demo.claim("loop.one", "Si(x) <= 2", over="x in reals", uses="loop")
        demo.claim("loop.two", "Si(y) <= 2", over="y in reals", uses="loop")
    """)
    status, rows = project.results("run")
    assert (status, rows["demo.loop"]["verdict"], rows["demo.loop.two"]["verdict"]) == (0, "tested", "tested")
    assert list(rows["demo.loop.one"]["unproved"]) == ["demo.loop.two"]


def test_an_erratum_stands_for_its_correction_and_a_proved_claim_is_no_proviso(project):
    project.claims("""
        from theory_checks import use
        demo.claim("bound", "Si(x) <= 1", over="x in reals").erratum()
        demo.cited("bound.corrected", source="S", statement="Si(x) <= 2", over="x in reals")
        demo.claim("user", "Si(x**2) <= 2", over="x in reals", uses="bound")
        demo.claim("log", "log(1 + x) <= x", over="x in [0, oo)")
        demo.claim("plain", "log(1 + t**2) <= t**2", over="t in reals", proof=use("log", x="t**2"))
    """)
    status, rows = project.results("run")
    assert (status, list(rows["demo.user"]["unproved"])) == (0, ["demo.bound.corrected"])
    assert (list(rows["demo.plain"]["premises"]), rows["demo.plain"]["unproved"]) == (["demo.log"], {})
    assert set(rows["demo.plain"]["lemmas"]) >= set(rows["demo.log"]["lemmas"]) > set()


def test_the_lock_and_the_cache_follow_a_used_statement(project, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, "cache")
    project.claims(CHAIN)
    assert project.cli("lock", "--jobs", "1").exit_code == 0
    locked = tomllib.loads((project.folder / "claims/claims.lock").read_text())["claims"]
    assert locked["demo.top"]["unproved"] == ["demo.gibbs"]
    status, rows = project.results("run", "-k", "top")
    assert (status, rows["demo.top"]["unproved"]) == (0, GIBBS)
    project.claims(CHAIN.replace("Si(x) <= 2", "Si(x) <= 5/2"))
    status, rows = project.results("run", "-k", "top")
    assert rows["demo.top"]["problems"] == ["its proof rests on demo.gibbs, whose statement changed since the lock"]
    project.claims(CHAIN.replace("Si(x) <= 2", "Si(x) <= 7"))
    assert project.results("run", "-k", "middle")[1]["demo.middle"]["verdict"] == "tested"


def test_an_outright_proof_may_not_become_a_conditional_one(project):
    module = """
        from theory_checks import use
        demo.claim("user", "x <= 2*x", over="x in [0, 1]", proof=use("lemma"))
        demo.{}statement="x <= 2*x", over="x in [0, oo)")
    """
    project.claims(module.format('claim("lemma", '))
    assert project.cli("lock", "--jobs", "1").exit_code == 0
    project.claims(module.format('cited("lemma", source="S", '))
    [problem] = project.results("run", "-k", "user")[1]["demo.user"]["problems"]
    assert problem.startswith("its proof now rests on what is not proved")


def test_a_certificate_carries_what_it_is_given(project):
    project.claims(CHAIN)
    project.cli("run", "-k", "whole", "--proofs", "proofs")
    output = project.cli("verify", "proofs").output
    assert "given the claim demo.gibbs, which this file does not prove:\n      Si(x) <= 2\n" in output
    assert "1 verified; 1 holds only given other claims" in output
    assert project.results("verify", "proofs")[1]["demo.whole.part"]["given"] == ["demo.gibbs"]
    path = project.folder / "proofs/demo.whole.part.json"
    data = json.loads(path.read_text())
    [given] = data["given"]
    for conditions, status in [([], 1), ([given | {"statement": "Si(x) <= 9"}], 1), ([{"id": "demo.gibbs"}], 2)]:
        path.write_text(json.dumps(data | {"given": conditions}))
        assert project.cli("verify", "proofs").exit_code == status
