import json
import runpy
import shutil
from pathlib import Path

from click.testing import CliRunner

from theory_checks.cli import main
from theory_checks.syntax.reading import parse_statement

ROOT = Path(__file__).parents[2]
EXAMPLE = "examples/descent/paper.tex"


def run(*arguments):
    return CliRunner().invoke(main, ["read", *arguments, "--jobs", "1"])


def test_the_example_prints_what_the_readme_shows_and_writes_its_report_and_claims(folder):
    shutil.copytree(ROOT / "examples/descent", folder / "examples/descent")
    done = run(EXAMPLE, "--report", "report", "--claims", "claims/steps.py")
    assert done.exit_code == 1
    assert f"$ theory-checks read {EXAMPLE}\n{done.output}```" in (ROOT / "README.md").read_text("utf-8")

    page = (folder / "report/index.html").read_text("utf-8")
    assert page.split('data-outcome="')[1].startswith("suspect")
    assert page.count("data-outcome") == 10
    # The theorem, and the two lines that lead to it, hold only if the step that lacks a bound on the gradient does.
    assert page.count('<a href="#step-4">line 27</a>') == 3 and page.count('id="step-4"') == 1
    assert "<code>\\" not in page  # Every formula is typeset.

    steps = json.loads((folder / "report/steps.json").read_text("utf-8"))["steps"]
    for step in steps:
        parse_statement(step["statement"], over=step["for"], given=step["premises"])
    assert runpy.run_path("claims/steps.py")["paper"].name == "paper"
    assert (folder / "claims/steps.py").read_text("utf-8").count("paper.claim(") == len(steps)
    assert run(EXAMPLE, "--claims", "claims/steps.py").exit_code == 2


def test_json_has_the_steps_of_one_file(manuscript):
    manuscript(r"\[ 1 = 2 \] \input{part} \input{gone}", part_tex=r"\[ u \le v \]")
    done = run("main.tex", "--only", "part.tex", "--json")
    [row] = map(json.loads, done.stdout.splitlines())
    assert done.exit_code == 0
    assert {
        "file": "part.tex",
        "lines": [1, 1],
        "outcome": "needs",
        "needs": "u <= v",
        "repair": None,
    }.items() <= row.items()
    assert "gone was not found" in done.stderr


def test_an_error_has_status_2(manuscript):
    manuscript("")
    assert (run("nowhere.tex").exit_code, run("main.tex", "--only", "other.tex").exit_code) == (2, 2)


def test_the_papers_text_stays_text(manuscript, folder):
    manuscript("\\input{<script>} \\[ \\text{<script>} = 1 \\] \\[ 1 = 2 \\] % theory-checks: accept <script>\x9b")
    done = run("main.tex", "--all", "--report", "report")
    assert "\x9b" not in done.output
    assert "<script>" not in (folder / "report/index.html").read_text("utf-8")
