"""What happens when the author's modules are imported."""

import os
import sys
from importlib import import_module

import pytest

import theory_checks
from theory_checks.suite import loading


def edit_unseen(path, old, new):
    """Keep the size and the time, by which cached bytecode is told to be stale."""
    before = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    ("file", "top", "inside"),
    [
        ("claims/sizes.py", "from .sizes import N", "pass"),
        ("sizes.py", "from sizes import N", "pass"),
        ("sizes.py", "", "from sizes import N"),
        ("sizes.py", "from relay import N", "pass"),
        ("tools/sizes.py", "from tools import sizes; N = sizes.N", "pass"),
        ("src/sizes.py", "import importlib; N = importlib.import_module('sizes').N", "pass"),
    ],
)
def test_a_second_run_sees_an_edited_helper(project, monkeypatch, file, top, inside):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    helper = project.write(file, "N = 1")
    project.write("relay.py", "from sizes import N")
    sys.path.append(str(project.folder / "src"))
    project.claims(f"{top}\n@demo.experiment('small')\ndef small():\n    {inside}\n    return holds('N < 2', N=N)")
    assert theory_checks.run(jobs=1)["demo.small"].verdict == "certified"
    edit_unseen(helper, "1", "3")
    assert theory_checks.run(jobs=1)["demo.small"].verdict == "refuted"


def test_the_callers_own_import_is_neither_used_nor_disturbed(project, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    helper = project.write("session_sizes.py", "N = 1")
    project.claims("from session_sizes import N\ndemo.claim('small', f'{N} < 2')")
    monkeypatch.syspath_prepend(project.folder)
    mine = import_module("session_sizes")
    edit_unseen(helper, "1", "3")
    assert theory_checks.run(jobs=1)["demo.small"].verdict == "refuted"
    assert sys.modules.pop("session_sizes") is mine


def test_two_projects_keep_their_own_helpers(project):
    for name, size in ("first", 1), ("second", 3):
        project.write(f"{name}/sizes.py", f"N = {size}")
        module = f"""
            from theory_checks import Paper, holds
            from sizes import N
            paper = Paper({name!r})
            paper.claim("early", f"{{N}} == {size}")
            paper.experiment("late")(lambda: holds("N == {size}", N=__import__("sizes").N))
        """
        project.write(f"{name}/claims/lemmas.py", module)
    results = theory_checks.run("first", "second", jobs=1)
    assert len(results) == 4 and results, results


@pytest.mark.parametrize(
    ("trouble", "message"),
    [
        ("while True: pass", "did not finish in 2 s"),
        ("sum(range(10**12))", "did not finish in 2 s"),
        ("import os; os._exit(0)", "ended the process"),
    ],
)
def test_a_module_that_never_returns_is_an_error_and_the_others_run(project, monkeypatch, trouble, message):
    monkeypatch.setattr(loading, "_LEAST_SECONDS", 2)
    project.write("stuck.py", f"open('attempts', 'a', buffering=1).write('once\\n')\n{trouble}")
    project.claims("import stuck", "a.py")
    project.claims("import stuck", "b.py")
    project.claims("demo.cited('good', 'A theorem.', source='a book')", "c.py")
    status, rows = project.results("run", "--timeout", "0.1")
    assert (status, [row["verdict"] for row in rows.values()]) == (2, ["error", "error", "cited"])
    assert f"importing stuck.py {message}" in rows["b.py:6"]["reason"]
    assert (project.folder / "attempts").read_text() == "once\n"


def test_pytest_meets_the_time_out_at_import(project):
    project.claims("while True: pass")
    status, output = project.finish("pytest", "--claims-timeout", "1")
    assert (status, "importing lemmas.py did not finish in 5 s" in output) == (1, True), output


def test_a_relation_outside_every_claim_is_an_error(project):
    project.claims("KEPT = holds('1 < 2')\nholds('2 < 1')\ndemo.experiment('kept')(lambda: KEPT)")
    status, rows = project.results("run")
    assert (status, {name: row["verdict"] for name, row in rows.items()}) == (
        2,
        {"lemmas.py:7": "error", "demo.kept": "certified"},
    )
