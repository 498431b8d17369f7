"""The files in version_1/ were written by theory-checks 0.1.0, from the modules beside them."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

from theory_checks.suite.lock import regressions
from theory_checks.suite.migrations import upgraded_lock

SAVED = Path(__file__).parent / "version_1"
PARTIAL = {"rate", "whole", "whole.case", "garbled", "garbled.corrected", "slip.corrected", "drawn"}


@pytest.fixture
def old(project):
    shutil.copytree(SAVED, "claims")
    Path("claims/lock.toml").rename("claims/claims.lock")
    return project


def edit(name, old, new):
    path = Path("claims", name)
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def partial_in(rows):
    return {row["id"].removeprefix("demo.") for row in rows if row["verdict"] == "partial"}


def test_an_old_lock_passes_and_is_renewed_only_on_request(old):
    done = old.cli("run", "--jobs", "1")
    assert (done.exit_code, "For 2 Python claims the lock is of version 1" in done.output) == (0, True), done.output
    assert Path("claims/claims.lock").read_bytes() == (SAVED / "lock.toml").read_bytes()
    assert old.cli("lock", "--jobs", "1").exit_code == 0
    assert tomllib.loads(Path("claims/claims.lock").read_text())["version"] == 2
    assert old.cli("run", "--jobs", "1").output.endswith("as declared and as locked.\n")


@pytest.mark.parametrize(
    ("file", "before", "after", "message"),
    [
        ("helpers.py", "LIMIT = 9", "LIMIT = 99", "code changed"),
        ("lemmas.py", "the exponent", "all", "declared scope changed"),
        ("lemmas.py", '"1 < 2", ', '"1 < 2", step_of="Theorem 3", ', "was proved, and is now partial"),
        ("lemmas.py", 'demo.claim("rate"', '# demo.claim("rate"', "vanished"),
        (
            "claims.lock",
            'code = "121533c486a6"\nverdict = "tested"',
            'code = "121533c486a6"\nverdict = "certified"',
            "weaker",
        ),
    ],
)
def test_an_old_lock_guards_what_it_did_even_after_another_file_is_locked(old, file, before, after, message):
    edit(file, before, after)
    for _ in range(2):
        done = old.cli("run", "claims/lemmas.py", "--jobs", "1")
        assert (done.exit_code, message in done.output) == (1, True), done.output
        old.claims("demo.claim('new', '1 < 2')", "new.py")
        assert old.cli("lock", "claims/new.py", "--jobs", "1").output.startswith(("added demo.new\nLocked", "Locked"))


def test_old_results_keep_all_they_held_and_say_no_more_than_new_ones(old):
    assert old.cli("report", "claims/results.json", "-o", "upgraded").exit_code == 0
    old.cli("run", "--jobs", "1", "--report", "new")
    saved, upgraded, new = (json.loads(Path(each, "results.json").read_bytes()) for each in (SAVED, "upgraded", "new"))
    assert (upgraded["version"], upgraded["papers"]) == (2, saved["papers"])
    assert partial_in(upgraded["claims"]) == partial_in(new["claims"]) == PARTIAL
    for before, after, now in zip(saved["claims"], upgraded["claims"], new["claims"], strict=True):
        assert before.items() <= (after | {"verdict": after["core_verdict"] or after["verdict"]}).items()
        assert after["checked"] == now["checked"]
    assert "| partial (checked only: the exponent) |" in Path("upgraded/report.md").read_text()


def test_an_old_whole_that_was_saved_without_its_parts_is_partial(old):
    document = json.loads(Path("claims/results.json").read_bytes())
    document["claims"] = [row for row in document["claims"] if row["id"] == "demo.whole"]
    old.write("alone.json", json.dumps(document))
    assert "1 partial" in old.cli("report", "alone.json").output


def test_an_old_lock_wrote_a_joint_expectation_as_a_nested_one():
    joint = "Expect(Max(a, b)*c, (a, Uniform(0, 1)), (b, Normal(0, 1)), (c, Rademacher())) == 0"
    nested = "Expect(Expect(Expect(Max(a, b)*c, (a, Uniform(0, 1))), (b, Normal(0, 1))), (c, Rademacher())) == 0"
    locked = upgraded_lock({"mean": {"kind": "relation", "statement": nested, "verdict": "proved"}})["mean"]
    row = {"kind": "relation", "statement": joint, "verdict": "proved"}
    assert not list(regressions(row, locked))
    assert list(regressions(row | {"statement": joint.replace("Max", "Min")}, locked))
