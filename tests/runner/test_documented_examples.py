"""Every example in the docs runs, in order, in an empty folder.

A `sh` line must succeed. A `console` block shows commands with some lines of their output. A `python` block is run,
unless its first line names the file that it is.
"""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"```(sh|console|python)\n(.*?)```", re.DOTALL)
PAGES = {page.name: BLOCK.findall(page.read_text("utf-8")) for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def run(project, line):
    program, *arguments = shlex.split(line)
    if program == "pytest":
        return project.finish("pytest", *arguments)
    done = project.cli(*arguments)
    return done.exit_code, done.output


def run_console(project, block):
    block = block.replace("\\\n", "")
    for command, *shown in (part.splitlines() for part in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]):
        status, output = run(project, command)
        assert [line for line in shown if line.strip() not in output] == [], output
        assert status == (1 if re.search("^REFUTED", output, re.MULTILINE) else 0), output


@pytest.mark.parametrize("page", sorted(name for name, blocks in PAGES.items() if blocks))
def test_the_examples_run(project, page):
    names = {}
    for language, block in PAGES[page]:
        if language == "console":
            run_console(project, block)
        elif language == "sh":
            # The rest set up an environment, as CI does to get here.
            for line in (line for line in block.splitlines() if line.startswith("theory-checks ")):
                status, output = run(project, line)
                assert status == (1 if "--suggest" in line and "efuted" in output.lower() else 0), output
        elif file := re.match(r"# (claims/\w+\.py)\n", block):
            project.write(file[1], block)
        else:
            exec(block, names)


@pytest.mark.parametrize("page", [*sorted(PAGES), "CHANGELOG.md"])
def test_links_lead_somewhere(page):
    path = ROOT / page if page in ("README.md", "CHANGELOG.md") else ROOT / "docs" / page
    prose = re.sub(r"```.*?```|`[^`]*`", "", path.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!http)([\w./-]+)", prose)
    assert [target for target in targets if not (path.parent / target).exists()] == []
    sections = re.findall(r"\]\(([\w./-]*\.md)?#([^)]+)\)", prose)
    assert [(file, name) for file, name in sections if name not in anchors(path.parent / (file or path.name))] == []


def anchors(path):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
