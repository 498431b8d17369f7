import json
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import theory_checks
from theory_checks.errors import InputError
from theory_checks.kernel.certificates import replay
from theory_checks.kernel.theorem import Rejected
from theory_checks.suite import verification
from theory_checks.suite.proof_names import file_stem

TRUE = {"statement": "2*x <= x**2 + Abs(y) + 1", "for": ["x, y in reals"], "given": ["x**2 != y"]}
SQUARE = {"statement": "(x + y)**2 == x**2 + 2*x*y + y**2", "for": ["x, y in complexes"]}
FALSE = {"statement": "x < x**2", "for": ["x in reals"]}
CLAIMS = """
    demo.define("twice(t) = 2*t")
    demo.claim("whole.sum", "x + x == twice(x)", "x in reals")
    demo.claim("whole.size", "x <= Abs(x) + x**2", "x in reals")
    demo.claim("core", "0 <= x**2", "x in reals", scope="one dimension")
    demo.misprint("slip", "a stray bracket")
    demo.claim("slip.corrected", "1 < 2")
    demo.claim("wrong", "x < 1", "x in [0, 1]", corrected="x <= 1")
"""
FILES = {"whole.sum", "whole.size", "core@core", "slip.corrected", "wrong.corrected"}


def check(project, *cases):
    project.write("cases.jsonl", "\n".join(map(json.dumps, cases)))
    return project.cli("check", "--file", "cases.jsonl", "--proofs", "out", "--jobs", "1", "--json")


def names(project):
    return {path.name for path in (project.folder / "out").iterdir()}


def verify(project, *paths):
    done = project.cli("verify", *paths, "--json", "--jobs", "1")
    return done.exit_code, [*map(json.loads, done.stdout.splitlines())], done.stderr


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("proofs")
    assert all(theory_checks.check_all([{"id": "a"} | SQUARE], proofs=folder, jobs=1))
    return (folder / "a.json").read_text()


def test_a_proof_is_written_and_replayed(project):
    done = check(project, {"id": "a"} | TRUE, {"id": "b"} | FALSE)
    result = json.loads(done.stdout.splitlines()[0])
    assert names(project) == {"a.json"} and "certificate" not in result
    data = json.loads(Path("out/a.json").read_text())
    assert {key: data[key] for key in ("version", "statement", "given", "exists")} == {
        "version": 1,
        "statement": TRUE["statement"],
        "given": TRUE["given"],
        "exists": [],
    }
    expected = {"id": "a", "verified": True, "oracles": result["oracles"], "lemmas": result["lemmas"]}
    assert verify(project, "out")[:2] == (0, [expected])
    assert TRUE["statement"] in project.cli("verify", "out/a.json").output


def test_every_id_gets_a_file_of_its_own_inside_the_folder(project):
    ids = ["a/b", "../up", "Same", "same", "same", "same~2", "nul", "", ".", "é" * 300, "é", "e\u0301", "a\n\ud800", 7]
    for _ in range(2):
        done = check(project, *({"id": name} | SQUARE for name in ids), SQUARE)
        assert len({name.casefold() for name in names(project)}) == len(ids) + 1 and "Also" not in done.stderr
    assert {path.name for path in project.folder.iterdir()} == {"out", "cases.jsonl"}
    status, rows, _ = verify(project, "out")
    assert status == 0 and sorted(repr(row["id"]) for row in rows) == sorted(map(repr, [*ids, "line 15"]))


@given(st.text(st.characters(), max_size=300))
def test_a_name_suits_every_file_system(name):
    stem = file_stem(name)
    assert 0 < len(stem.encode()) <= 200 and stem[0] != "." and not set(stem) & set('/\\:*?"<>|\0\n')


def test_statements_with_no_id_do_not_overwrite_each_other(project):
    for statement in ("1 < 2", "2 < 3", "1 < 2"):
        project.cli("check", statement, "--proofs", "out")
    assert len(names(project)) == 2 and verify(project, "out")[0] == 0


def test_a_stale_certificate_is_removed_or_named(project):
    check(project, {"id": "a"} | SQUARE, {"id": "b"} | SQUARE)
    done = check(project, {"id": "a"} | FALSE)
    assert names(project) == {"b.json"}
    assert "no longer proved: a.json" in done.stderr and "out of date: b.json" in done.stderr


def test_other_data_in_the_folder_is_left_alone(project):
    kept = [project.write(f"out/{name}.json", '{"mine": 1}') for name in "ab"]
    project.write("out/c.json", '{"version": 1, "ste')
    check(project, {"id": "a"} | SQUARE, {"id": "b"} | FALSE, {"id": "c"} | SQUARE)
    assert {path.read_text() for path in kept} == {'{"mine": 1}'}
    assert verify(project, "out/a~2.json", "out/c.json")[0] == 0


def test_the_three_ways_to_run_a_suite_write_the_same_files(project):
    project.claims(CLAIMS)
    status, rows = project.results("run", "--proofs", "out")
    assert status == 0 and names(project) == {f"demo.{name}.json" for name in FILES}
    assert rows["demo.whole"]["lemmas"] == rows["demo.whole.size"]["lemmas"]
    assert verify(project, "out")[0] == 0
    assert json.loads(Path("out/demo.core@core.json").read_text())["scope"] == "one dimension"
    assert "certificate" not in theory_checks.run(proofs="python", jobs=1)["demo.core"].row
    assert project.finish("pytest", "claims", "--claims-proofs", "pytest", "--claims-report", "report")[0] == 0
    assert '"certificate"' not in Path("report/results.json").read_text()
    contents = [{path.name: path.read_text() for path in Path(each).iterdir()} for each in ("out", "python", "pytest")]
    assert contents[0] == contents[1] == contents[2]


def test_a_claim_that_becomes_partial_or_vanishes_loses_its_certificate(project):
    project.claims('demo.claim("a", "1 < 2"); demo.claim("b", "2 < 3")')
    project.cli("lock")
    project.cli("run", "--proofs", "out")
    project.claims('demo.claim("a", "1 < 2", scope="small numbers")')
    project.cli("run", "--proofs", "out")
    assert names(project) == {"demo.a@core.json"}


@pytest.mark.parametrize(
    ("change", "status", "message"),
    [
        ({"statement": "(x + y)**2 == x**2 + y**2"}, 1, "something other than the statement"),
        ({"version": 2}, 2, "has version 2"),
        ({"version": True}, 2, "no version"),
        ({"for": None}, 2, "`for`"),
        ({"statement": r"$(x+y)^2 = x^2+2xy+y^2$"}, 2, "LaTeX"),
        ({"definitions": ["sin(t) = 0"]}, 2, "built in"),
        ({"steps": []}, 2, "0 steps"),
        ({"steps": [["trust_me", [], []]]}, 2, "unknown rule"),
        ({"steps": [["assumption", [-1], []]]}, 2, "Step 0"),
        ({"terms": [["number", "1/0"]]}, 2, "Term 0"),
        ({"terms": [["number", "1"], *(["call", "+", [n, n]] for n in range(99))]}, 2, "too large"),
        ({"terms": [["number", "1"], *(["call", "-", [n]] for n in range(9999))]}, 2, "too large"),
    ],
)
def test_an_altered_certificate_is_not_verified(project, saved, change, status, message):
    project.write("a.json", json.dumps(json.loads(saved) | change))
    found, [row], errors = verify(project, "a.json")
    assert (found, row["verified"]) == (status, False) and message in errors


def test_a_bad_file_stops_no_other(project, saved, monkeypatch):
    monkeypatch.setattr(verification, "LARGEST_FILE", 10**6)
    bad = {
        "not JSON": saved[:200],
        "nested far too deeply": "[" * 500_000,
        "too large": " " * 10**6 + saved,
        "occurs twice": saved.replace("{", '{"statement": "1 == 2",', 1),
        "no version": "[]",
    }
    for number, text in enumerate([*bad.values(), "\ufeff" + saved.replace("\n", "\r\n")]):
        project.write(f"out/{number}.json", text)
    status, rows, errors = verify(project, "out", "absent.json")
    assert status == 2 and [row["id"] for row in rows if row["verified"]] == ["5"] and len(rows) == 7
    assert all(message in errors for message in [*bad, "cannot be read"]) and "internal" not in errors


def test_an_empty_folder_verifies_nothing(project):
    assert verify(project, ".")[0] == 2


@settings(max_examples=300, deadline=None)
@given(st.data())
def test_damage_anywhere_is_refused_or_harmless(saved, data):
    certificate = json.loads(saved)
    place = certificate[data.draw(st.sampled_from(["terms", "steps"]))]
    while isinstance(inner := place[at := data.draw(st.integers(0, len(place) - 1))], list) and inner:
        if data.draw(st.integers(0, 4)) == 0:
            break
        place = inner
    place[at] = data.draw(st.sampled_from([0, 1, 2, 5, -1, 10**30, 0.5, None, True, "", "+", "Sum", [], [0], [[]], {}]))
    certificate["statement"] = "(x + y)**2 == x**2 + y**2"
    with pytest.raises((InputError, Rejected)):
        replay(certificate)


def test_verify_needs_no_tactic_and_loads_little(project):
    check(project, {"id": "a"} | SQUARE)
    package = project.folder / "copy" / "theory_checks"
    untrusted = shutil.ignore_patterns("tactics", "refute", "engine", "advise", "report", "maths", "__pycache__")
    shutil.copytree(Path(theory_checks.__file__).parent, package, ignore=untrusted)
    command = [sys.executable, "-v", "-m", "theory_checks", "verify", "../out", "--jobs", "1"]
    done = subprocess.run(command, cwd=package.parent, capture_output=True, encoding="utf-8")
    assert done.returncode == 0 and "1 verified" in done.stdout
    loaded = [file for file in package.rglob("*.py") if f"# code object from {file}\n" in done.stderr]
    assert 3000 < sum(file.read_text("utf-8").count("\n") for file in loaded) <= 8000


def test_a_new_oracle_fails_a_locked_claim(project):
    project.claims('demo.claim("slow", "Limit((1 + 1/x)**x*(1 + sin(x)/x), x, oo) == E")')
    assert project.cli("lock").exit_code == 0
    lock = Path("claims/claims.lock")
    text = lock.read_text()
    oracles = tomllib.loads(text)["claims"]["demo.slow"]["oracles"]
    assert project.results("run")[1]["demo.slow"]["oracles"] == oracles
    assert f"oracles: {', '.join(oracles)}" in project.cli("show", "slow").output
    without = text[: text.index("oracles")]
    for content, status in [
        (text.replace("oracles = [", 'oracles = ["one more",'), 0),
        (without, 1),
        (without.replace("version = 2", "version = 1"), 0),
        (without.replace('"proved"', '"tested"'), 0),
        (without + "oracles = 3", 2),
    ]:
        lock.write_text(content)
        done = project.cli("run")
        assert done.exit_code == status and ("trusts an oracle" in done.output) == (status == 1)
