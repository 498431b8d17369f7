import json
import multiprocessing
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import theory_checks
from theory_checks.engine import is_inhabited, proofs, scalar
from theory_checks.engine.rechecking import is_confirmed
from theory_checks.kernel.certificates import derived
from theory_checks.suite import cache, claim_checks
from theory_checks.syntax.reading import parse_statement

CLAIMS = """
    demo.define("f(t) = t**2")
    demo.claim("square", "2*x <= f(x) + 1", "x in reals")
    demo.claim("wrong", "x <= x**2", "x in [0, 2]").erratum()
    demo.claim("nowhere", "x == x", "x in reals", given="x**2 < 0")
    @demo.experiment("code")
    def code():
        with open("calls", "a") as file:
            file.write(".")
        return holds("a < 2", a=1)
"""


def run(project, *options):
    rows = project.results("run", "--report", "report", *options)[1]
    return {name: row | {"seconds": 0} for name, row in rows.items()}


def entries():
    return sorted(Path(".theory_checks_cache").glob("[!.]*"))


@pytest.fixture
def first(project):
    project.claims(CLAIMS)
    rows = run(project)
    assert [row["verdict"] for row in rows.values()] == ["proved", "refuted", "unknown", "certified"]
    return rows


def test_a_rerun_searches_for_no_proof_and_says_the_same(project, first, monkeypatch):
    monkeypatch.setattr(claim_checks, "evidence_for", None)
    monkeypatch.setattr(proofs.Prover, "attempt", None)
    again = run(project, "--proofs", "out", "-k", "not nowhere")
    assert again == {name: row for name, row in first.items() if name != "demo.nowhere"}
    assert again["demo.square"]["plots"] and Path("calls").read_text() == ".."
    assert project.cli("verify", "out").exit_code == 0


def test_a_damaged_cache_changes_nothing(project, first):
    texts = [path.read_bytes() for path in entries()]
    edited = [text.replace(b'"method": "', b'"method": "my ').replace(b"unknown", b"proved") for text in texts]
    for damaged in edited, [*texts[1:], texts[0]], [text[:99] for text in texts]:
        for path, text in zip(entries(), damaged, strict=True):
            path.write_bytes(text)
        assert run(project) == first


def test_an_edit_to_a_definition_is_seen(project, first):
    project.claims(CLAIMS.replace("t**2", "t**3"))
    assert run(project)["demo.square"]["verdict"] == "refuted"


def test_even_a_sealed_entry_is_not_believed(project, first, monkeypatch):
    proof, witness = (
        next(e for p in entries() if (e := json.loads(p.read_text()[65:]))["verdict"] == verdict)
        for verdict in ("proved", "refuted")
    )
    vacuous = json.loads(proof["certificate"]) | {"statement": "x == x", "given": ["x**2 < 0"], "definitions": []}
    vacuous["terms"] = [["symbol", "x", "", ["real", [], []]], ["call", "==", [0, 0]]]
    vacuous["steps"] = [["combination", [1, []], []]]
    empty = proof | {"certificate": json.dumps(vacuous), "oracles": [], "lemmas": []}
    for forged in proof, witness, empty, proof | {"verdict": "certified"}, proof | {"verdict": "tested"}:
        monkeypatch.setattr(cache.Cache, "read", lambda *_, forged=forged: forged)
        assert [row["verdict"] for row in run(project).values()] == [row["verdict"] for row in first.values()]


def test_a_proof_with_a_constant_is_replayed(project, monkeypatch):
    project.claims('demo.claim("bound", "x <= C", "x in [0, 2]", exists="C in (0, oo)")')
    first = run(project)
    monkeypatch.setattr(claim_checks, "evidence_for", None)
    assert first["demo.bound"]["verdict"] == "proved" and run(project) == first


def test_a_member_of_the_domain_is_replayed_and_serves_that_domain_alone(project, monkeypatch):
    claim = 'demo.claim("{}", "f(0) <= f(0) + 1", "f in reals -> reals", given=["Convex(f)", "{}"])\n'
    project.claims(claim.format("some", "f(1) > 0") + claim.format("none", "f(1)**2 < 0"))
    first = run(project)
    assert first["demo.some"]["verdict"] == "proved" != first["demo.none"]["verdict"]
    [member] = [e["member"] for p in entries() if "member" in (e := json.loads(p.read_text()[65:]))]
    empty = parse_statement("0 <= 1", "f in reals -> reals", ["Convex(f)", "f(1)**2 < 0"])
    assert not is_inhabited(empty, shown=derived(member))
    monkeypatch.setattr(scalar, "hunt_for", None)
    assert run(project, "-k", "some") == {"demo.some": first["demo.some"]}


def test_a_certified_range_is_shown_again_without_the_search_for_a_proof(monkeypatch):
    monkeypatch.setattr(proofs.Prover, "attempt", None)
    true, false, false_beyond = (parse_statement(text, "n in 0..oo") for text in ("n < 2**n", "n < 2", "n < 5"))
    earlier = next(scalar.by_cases(true, points=9))
    assert earlier.ranges == {"n": (0, 2)} and is_confirmed(true, earlier, None)
    assert not is_confirmed(false, earlier, None) and not is_confirmed(false_beyond, earlier, None)


def test_a_test_is_repeated_without_the_search_for_a_proof(monkeypatch):
    monkeypatch.setattr(proofs.Prover, "attempt", None)
    true, false = (parse_statement(text, "n in 0..9") for text in ("n < 10", "n < 9"))
    hunt = scalar.hunt_for(true)
    earlier = hunt.quick() or hunt.thorough() or hunt.summary()
    assert earlier.verdict == "tested" and is_confirmed(true, earlier, None) and not is_confirmed(false, earlier, None)


def test_the_cache_can_be_off_or_out_of_reach(project, monkeypatch):
    project.claims('demo.claim("a", "1 < 2")')
    for setting in "off", "claims/lemmas.py/cache":
        monkeypatch.setenv("THEORY_CHECKS_CACHE", setting)
        assert project.cli("run").exit_code == 0
    assert [path.name for path in project.folder.iterdir()] == ["claims"]


def test_a_session_that_is_older_than_the_installed_tool_keeps_no_cache(monkeypatch):
    monkeypatch.delenv(cache.CACHE_VARIABLE, raising=False)
    monkeypatch.setattr(cache, "LOADED_AT", time.time())
    assert cache.open_cache()
    monkeypatch.setattr(cache, "LOADED_AT", 0)
    assert cache.open_cache() is None


def test_calls_in_a_loop_share_a_worker():
    def workers():
        assert theory_checks.check("1 < 2")
        return {process.pid for process in multiprocessing.active_children()}

    assert workers() == workers() != set()
    with ThreadPoolExecutor(2) as pool:
        results = pool.map(lambda n: theory_checks.check(f"{n} < 3").verdict, range(6))
        assert list(results) == ["proved"] * 3 + ["refuted"] * 3
