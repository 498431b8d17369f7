import re
from pathlib import Path

import pytest

import theory_checks
from theory_checks.suite.keywords import matches

TRUE, FALSE = '"n < 4", "n in 0..3"', '"n < 3", "n in 0..3"'


def verdicts(results):
    return {name.removeprefix("demo."): result.verdict for name, result in results.items()}


@pytest.mark.parametrize(
    ("declaration", "status"),
    [
        (f"claim('a', {TRUE})", 0),
        (f"claim('a', {FALSE})", 1),
        (f"claim('a', {FALSE}).erratum()", 0),
        (f"claim('a', {TRUE}).erratum()", 1),
        (f"claim('a', {FALSE}, corrected='n <= 3')", 0),
        (f"claim('a', {FALSE}, corrected='n <= 2')", 1),
        (f"claim('a', {FALSE}).correct(given='n != 3')", 0),
        (f"claim('a', {FALSE}, witness=dict(n=3)).correct('m <= 3', over='m in 0..3')", 0),
        (f"claim('a.first', {FALSE}).correct(over='n in 0..2')", 0),
        (f"claim('a', {TRUE}, given='n > 9')", 1),
        ("claim('a', 'm < 3')", 2),
        (f"claim('a.corrected', {TRUE})", 2),
        ("misprint('a', 'No reading is given.')", 2),
    ],
)
def test_claims_must_be_as_declared(project, declaration, status):
    project.claims(f"demo.{declaration}")
    assert project.results("run")[0] == status


def test_derived_verdicts(project):
    project.claims(f"""
        demo.claim("whole.true", {TRUE})
        demo.claim("whole.false", {FALSE}, corrected="n <= 3")
        demo.implies("stronger", "Some theorem.", consequence="whole.false")
        demo.implies("unshaken", "Another.", consequence="whole.true")
        demo.claim("core", {TRUE}, scope="its first cases")
        demo.misprint("garbled", "A stray letter.")
        demo.claim("garbled.corrected", {TRUE})
    """)
    results = theory_checks.run()
    assert verdicts(results) == {
        "whole": "refuted",
        "whole.true": "proved",
        "whole.false": "refuted",
        "whole.false.corrected": "proved",
        "stronger": "refuted",
        "unshaken": "unknown",
        "core": "partial",
        "garbled": "proved",
        "garbled.corrected": "proved",
    }
    assert (results["demo.stronger"].witness, "demo.whole.false" in results["demo.stronger"].reason) == (None, True)
    assert "its first cases" in results["demo.core"].scope
    assert "intended reading" in results["demo.garbled"].scope


def test_inherited_status_is_kept_apart(project):
    project.claims(f"""
        demo.claim("mended.part", {FALSE}, corrected="n <= 3")
        demo.claim("broken", {FALSE}).erratum()
        demo.claim("badly_mended", {FALSE}).correct("n <= 3", uses="broken")
        demo.claim("a", {TRUE}, uses="mended")
        demo.claim("b.part", {TRUE}, uses="demo.a")
        demo.claim("c", {TRUE}, uses=["b", "broken"])
        demo.claim("d", {TRUE}, uses="badly_mended")
    """)
    results = theory_checks.run()
    support = [results[f"demo.{name}"].support for name in ("mended", "badly_mended", "a", "b", "c", "d")]
    assert support == ["supported", "supported", "restored", "restored", "unsupported", "unsupported"]
    assert (results["demo.c"].verdict, results["demo.c"].rests_on) == ("proved", ["demo.broken", "demo.mended"])
    assert theory_checks.run(keyword="demo.c")["demo.c"].support == "unchecked"
    shown = project.cli("show", "a").output
    assert re.search(r"uses:\s+refuted +demo.mended\s+used by:\s+proved +demo.b.part", shown)
    assert "Did you mean 'demo.broken'" in project.cli("show", "demo.brokn").output


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"demo.claim('good', {TRUE})", "duplicate id"),
        (f"demo.claim('a', {TRUE}, uses='god')", "Did you mean 'demo.good'"),
        (f"demo.claim('a', {TRUE}, uses='b'); demo.claim('b', {TRUE}, uses='a')", "circular"),
        (f"demo.claim('a', {TRUE}, were='Lemma 1')", "no option 'were'"),
        ("demo.define('f(x) = y')", "InputError"),
        ("import no_such_module", "no_such_module"),
        ("def (", "SyntaxError"),
        ("raise SystemExit", "cannot be imported"),
    ],
)
def test_a_faulty_module_does_not_stop_the_others(project, text, message):
    project.claims(f"print('noise'); demo.claim('good', {TRUE})", "first.py")
    project.claims(text, "second.py")
    status, rows = project.results("run")
    assert (status, rows["demo.good"]["verdict"]) == (2, "proved")
    assert message in rows["second.py:6"]["reason"]


@pytest.mark.parametrize("package", [True, False])
def test_every_style_of_import_reaches_one_module(project, package):
    project.claims(f"demo.define('two = 2'); demo.claim('base', {TRUE})", "notation.py")
    if package:
        project.write("claims/__init__.py", "")
    modules = {"a": "from notation import demo", "deep/b": "from ..notation import demo"}
    modules |= {"random": "import claims.notation; demo = claims.notation.demo"}
    modules |= {"lemma 3.1": "import random, notation; random.seed; demo = notation.demo"}
    for number, (name, line) in enumerate(modules.items()):
        project.write(f"claims/{name}.py", f"{line}\ndemo.claim('n{number}', 'two == 2', uses='base')")
    assert verdicts(theory_checks.run()) == dict.fromkeys(["base", "n0", "n1", "n2", "n3"], "proved")
    assert verdicts(theory_checks.run("claims/deep")) == {"n1": "proved"}
    assert verdicts(theory_checks.run(keyword="n0 or demo.n and not 1 and not 2")).keys() == {"n0", "n3"}


def test_paths_outside_a_claims_folder(project):
    project.claims(f"demo.claim('a', {TRUE})")
    project.write("setup.py", "raise SystemExit('not to be run')")
    project.write("notes/b.py", f"import theory_checks\ntheory_checks.Paper('demo').claim('b', {TRUE})")
    done = project.cli("run", ".", "notes", "notes/b.py")
    assert (done.exit_code, re.findall(r"demo\.\w", done.output)) == (0, ["demo.a", "demo.b"])


def test_finding_nothing_is_an_error(project):
    assert project.cli("run").exit_code == 2
    project.claims("")
    assert project.cli("run").exit_code == 2
    project.claims(f"demo.claim('a', {TRUE})")
    assert project.cli("run", "-k", "absent").exit_code == 2


def test_init_passes_at_once_and_overwrites_nothing(project):
    assert project.cli("init", "--source", "git+https://example.org/tool.git").exit_code == 0
    files = [path for path in project.folder.rglob("*") if path.is_file() and "cache" not in str(path.parent)]
    assert project.cli("run").exit_code == 0
    assert "Did you mean 'paper.square'?" in project.cli("show", "squar").output
    assert {path.name for path in files} == {"lemmas.py", "claims.lock", "claims.yml"}
    for path in files:
        path.write_text("mine")
    assert "--source was not used" in project.cli("init", "--source", "git+https://example.org/other.git").output
    assert {path.read_text() for path in files} == {"mine"}


def test_the_workflow_lies_at_the_root_and_installs_what_exists(project, monkeypatch):
    project.write(".git/HEAD", "")
    project.write("our tools/tool.whl", "")
    outside = project.write("../other.whl", "")
    for source in ("theory-checks", "absent.whl", str(outside), "https://example.org/${{secrets.KEY}}"):
        assert project.cli("init", "paper", "--source", source).exit_code == 2
    assert not Path("paper").exists()
    done = project.cli("init", "paper")
    assert done.exit_code == 0 and "--source" in done.output and not Path(".github").exists()
    monkeypatch.chdir("paper")
    assert project.cli("init", "--source", "../our tools/tool.whl").exit_code == 0
    workflow = (project.folder / ".github/workflows/claims-paper.yml").read_text()
    assert """- run: "pip install './our tools/tool.whl'"\n""" in workflow
    assert workflow.startswith('name: "claims paper"')
    assert 'working-directory: "paper"' in workflow and 'path: "paper/report"' in workflow


def test_the_documented_module_is_as_declared(project):
    page = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    project.write("claims/demo.py", "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)))
    results = theory_checks.run()
    assert results, results
    assert "| demo.jordan | Lemma 1 |" in results._repr_markdown_()


def test_skips_and_exits_are_errors_at_the_authors_line(project):
    project.claims("import pytest; pytest.importorskip('absent')", "skipped.py")
    project.claims("""
        import pytest, sys
        demo.experiment("fails")(lambda: pytest.fail("on purpose"))
        demo.experiment("exits")(lambda: sys.exit(0))
    """)
    status, rows = project.results("run")
    assert (status, [row["verdict"] for row in rows.values()]) == (2, ["error"] * 3)
    assert "lemmas.py:8" in rows["demo.fails"]["reason"]


def test_what_a_module_writes_stays_out_of_the_results(project, capfd):
    project.claims("import os; os.write(1, b'noise'); demo.claim('one', '1 < 2')")
    assert project.results("run")[0] == 0
    assert capfd.readouterr() == ("", "noise")


@pytest.mark.parametrize(
    ("keyword", "chosen"),
    [
        ("", "ab ac bc"),
        ("A and not b", "ac"),
        ("not(ab or ac)", "bc"),
        ("ab or b and c", "ab bc"),
        ("(ab or b) and c", "bc"),
    ],
)
def test_keywords_join_as_in_pytest(keyword, chosen):
    assert [name for name in ("ab", "ac", "bc") if matches(keyword, name)] == chosen.split()


@pytest.mark.parametrize("keyword", ["not", "a b", "(a", "a)", "a or", "()"])
def test_malformed_keywords_are_refused(keyword):
    with pytest.raises(ValueError, match="cannot read -k"):
        matches(keyword, "ab")


def test_an_audit_blames_failing_code_on_its_own_line(project):
    project.claims('demo.experiment("broken")(lambda: 1 / 0)')
    status, rows = project.results("audit")
    (flag,) = rows["demo.broken"]["flags"]
    assert (status, flag["kind"]) == (1, "unfinished")
    assert flag["text"].startswith("its code failed at lemmas.py:6")
