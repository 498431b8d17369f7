import json
import os
import subprocess
import sys
from textwrap import dedent

import pytest
from click.testing import CliRunner

from theory_checks.cli import main

HEADER = """
from fractions import Fraction
from hypothesis import assume, strategies as st
from theory_checks import Paper, figures, holds, plot
demo = Paper("demo")
"""


class Project:
    """An author's folder, which is also the working directory."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text), encoding="utf-8")
        return path

    def claims(self, text, name="lemmas.py"):
        return self.write(f"claims/{name}", HEADER + dedent(text))

    def cli(self, *arguments):
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    def results(self, *arguments):
        """The exit status of a command with --json, and its results by id."""
        done = self.cli(*arguments, "--json", "--jobs", "1")
        return done.exit_code, {row["id"]: row for row in map(json.loads, done.stdout.splitlines())}

    def start(self, module, *arguments, cwd=None, **environment):
        """A process of its own, for what cannot be seen from within this one."""
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
        return subprocess.Popen(
            [sys.executable, "-P", "-m", module, *arguments],
            cwd=cwd,
            env=inherited | environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def finish(self, module, *arguments, **environment):
        with self.start(module, *arguments, **environment) as process:
            output = process.communicate(timeout=300)[0]
        return process.returncode, output


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "mon théorème"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr(sys, "path", list(sys.path))
    return Project(folder)
