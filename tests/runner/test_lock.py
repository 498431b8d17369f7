import errno
import os
from pathlib import Path

import pytest

from theory_checks.suite.lock import regressions

MODULE = '''
demo.define("top = 4")
demo.claim("bound", "n < top", "n in 0..3", note="A remark.")
demo.claim("other", "1 < 2")
demo.claim("signs", "a*b > 0", "a, b in reals", given=["a > 0", "b > 0"], step_of="Lemma 1")
LIMIT = 9

def double(n):
    return 2 * n

@demo.property("code", over={"n": st.integers(0, 3)}, where="Lemma 1")
def code(n):
    """Some prose."""
    return holds("a < b", a=double(n), b=LIMIT)
'''
LOCK = Path("claims/claims.lock")


@pytest.fixture
def locked(project):
    project.claims(MODULE)
    assert project.cli("lock", "--jobs", "1").exit_code == 0
    return project


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("n < top", "n <= top", "statement changed"),
        ("0..3", "0..2", "domain changed"),
        ("top = 4", "top = 5", "definitions changed"),
        ('"1 < 2"', '"1 < 2", scope="a part"', "was proved, and is now partial"),
        ('demo.claim("other", "1 < 2")', "", "vanished"),
        (', step_of="Lemma 1"', "", "status as a step changed"),
        ('"b > 0"', '"b > 1"', "conditions changed"),
        ("Some prose", "Other prose", "statement changed"),
        ("a < b", "a <= b", "code changed"),
        ("2 * n", "1 * n", "code changed"),
        ("LIMIT = 9", "LIMIT = 99", "code changed"),
        ("integers(0, 3)", "integers(0, 2)", "code changed"),
    ],
)
def test_a_change_fails(locked, old, new, message):
    locked.claims(MODULE.replace(old, new))
    done = locked.cli("run", "--jobs", "1")
    assert (done.exit_code, message in done.output) == (1, True), done.output


def test_changes_pass_once_they_are_locked(locked):
    edited = MODULE.replace("n < top", "n <= top").replace("LIMIT = 9", "LIMIT = 99").replace('"other"', '"renamed"')
    locked.claims(edited.replace(', step_of="Lemma 1"', ""))
    assert [locked.cli(command, "--jobs", "1").exit_code for command in ("run", "lock", "run")] == [1, 0, 0]


def test_layout_prose_new_claims_and_deselection_pass(locked):
    edited = MODULE.replace("n < top", "n<top").replace("2 * n", "(2*n)  # twice")
    edited = edited.replace('"a > 0", "b > 0"', '"b > 0", "a > 0"').replace("a < b", "a<b")
    edited = edited.replace("double(n):", "double(n: int) -> int:")
    locked.claims(edited.replace("Lemma 1", "Lemma 2").replace("A remark", "Another"))
    locked.claims("demo.claim('new', '1 < 3')", "more.py")
    assert [locked.cli("run", *options).exit_code for options in ([], ["-k", "bound"], ["claims/more.py"])] == [0, 0, 0]
    assert locked.cli("lock", "claims/more.py").output.startswith("added demo.new\nLocked")
    assert "demo.bound" in LOCK.read_text()


@pytest.mark.parametrize(
    ("ranges", "smaller"),
    [({"d": [1, 50]}, False), ({"d": [1, 60]}, False), ({"d": [2, 60]}, True), ({"d": [1, 50], "k": [0, 9]}, True)],
)
def test_a_smaller_scope_is_a_regression(ranges, smaller):
    found = regressions({"verdict": "certified", "ranges": ranges}, {"verdict": "certified", "ranges": {"d": [1, 50]}})
    assert bool(list(found)) == smaller


def test_a_weaker_check_within_a_scope_is_a_regression():
    proved, tested = ({"verdict": "partial", "core_verdict": verdict} for verdict in ("proved", "tested"))
    assert list(regressions(proved, tested)) == []
    assert "within its scope is weaker than in the lock: it was proved" in next(regressions(tested, proved))


@pytest.mark.parametrize("rest", ["", "demo.claim('kept', '1 < 2')"])
def test_a_deleted_claim_fails_when_its_file_is_named(project, rest):
    project.claims(f"demo.claim('gone', '1 < 3')\n{rest}")
    project.claims("demo.claim('other', '1 < 4')", "other.py")
    project.cli("lock", "--jobs", "1")
    project.claims(rest)
    project.write("claims/broken.py", "1 / 0")
    status, rows = project.results("run", "claims/lemmas.py")
    assert (status, rows["demo.gone"]["kind"]) == (1, "vanished")
    status, output = project.finish("pytest", "claims/lemmas.py")
    assert (status, "vanished" in output) == (1, True), output

    assert project.results("run", "claims/other.py")[0] == 0
    assert "demo.gone" not in project.cli("lock", "claims/other.py").output
    assert "removed demo.gone" in project.cli("lock", "claims/lemmas.py").output


def test_a_claim_that_went_with_its_file_fails_any_run(project):
    module = project.claims("demo.claim('gone', '1 < 3'); demo.claim('moved', '1 < 2')")
    project.cli("lock", "--jobs", "1")
    module.rename("claims/renamed.py")
    assert project.results("run", "claims/renamed.py")[0] == 0
    project.claims("demo.claim('moved', '1 < 2')", "renamed.py")
    assert project.results("run", "claims/renamed.py")[0] == 1
    for path in ("claims/renamed.py", "claims"):
        assert "1 failed, 1 passed" in project.finish("pytest", path)[1]


@pytest.mark.parametrize(
    "text", ["<<<<<<< HEAD", "", "version = 3", "version = 2", "version = 1\n[claims.a]\nverdict = 'fine'"]
)
def test_a_damaged_or_newer_lock_is_refused_and_kept(project, text):
    project.claims("demo.claim('a', '1 < 2')")
    LOCK.write_text(text)
    for command in ("run", "lock"):
        done = project.cli(command)
        assert (done.exit_code, "claims.lock" in done.output, LOCK.read_text()) == (2, True, text)
    assert project.cli("lock", "--force").exit_code == project.cli("run").exit_code == 0


def test_a_failure_or_a_time_out_is_never_locked(project):
    project.claims("demo.claim('a', '2 < 1')")
    assert project.cli("lock").exit_code == 1
    project.claims("import time\ndemo.experiment('slow')(lambda: time.sleep(600))")
    assert "timed out" in project.cli("lock", "--timeout", "0.1").output
    assert not LOCK.exists()


def test_a_full_disk_leaves_the_old_lock(locked, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = LOCK.read_text()
    locked.claims("demo.claim('a', '1 < 2')")
    monkeypatch.setattr(os, "fsync", full)
    done = locked.cli("lock")
    assert (done.exit_code, "No space left" in done.output, LOCK.read_text()) == (2, True, before)
    assert sorted(os.listdir("claims")) == ["claims.lock", "lemmas.py"]


def test_a_run_says_whether_it_was_held_to_a_lock(locked):
    assert "as declared and as locked" in locked.cli("run", "-k", "other").output
    locked.claims(MODULE + 'demo.claim("another", "1 < 3")')
    assert "1 is not locked yet" in locked.cli("run", "-k", "other").output
