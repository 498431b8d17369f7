import errno
import os
from pathlib import Path

import pytest

from theory_checks.suite.lock import regressions

MODULE = '''
demo.define("top = 4")
demo.claim("bound", "n < top", "n in 0..3", note="A remark.")
demo.claim("other", "1 < 2")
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
        ('"1 < 2"', '"1 < 2", scope="a part"', "was proved, and is now certified"),
        ('demo.claim("other", "1 < 2")', "", "vanished"),
        ("Some prose", "Other prose", "statement changed"),
        ("a < b", "a <= b", "code changed"),
        ("2 * n", "1 * n", "code changed"),
        ("LIMIT = 9", "LIMIT = 99", "code changed"),
        ("integers(0, 3)", "integers(0, 2)", "code changed"),
    ],
)
def test_a_change_fails_until_it_is_locked(locked, old, new, message):
    locked.claims(MODULE.replace(old, new))
    done = locked.cli("run", "--jobs", "1")
    assert (done.exit_code, message in done.output) == (1, True), done.output
    assert locked.cli("lock", "--jobs", "1").exit_code == locked.cli("run", "--jobs", "1").exit_code == 0


def test_layout_prose_new_claims_and_deselection_pass(locked):
    edited = MODULE.replace("n < top", "n<top").replace("2 * n", "(2*n)  # twice")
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


@pytest.mark.parametrize("text", ["<<<<<<< HEAD", "", "version = 2", "version = 1\n[claims.a]\nverdict = 'fine'"])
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
