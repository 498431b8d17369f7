from pathlib import Path

import pytest

from theory_checks.manuscript.results import Manuscript


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder, with room outside it."""
    (tmp_path / "paper").mkdir()
    monkeypatch.chdir(tmp_path / "paper")
    return tmp_path / "paper"


@pytest.fixture
def manuscript(folder):
    def write(text, **others):
        for name, content in {"main.tex": text, **others}.items():
            (folder / name.replace("_", ".")).write_text(content, encoding="utf-8")
        return Manuscript(Path("main.tex"))

    return write


@pytest.fixture
def read(manuscript):
    """The rows of a source, checked in this process."""

    def rows(text, **others):
        paper = manuscript(text, **others)
        return [paper.located(step) | paper.checked(step) for step in paper.steps]

    return rows
