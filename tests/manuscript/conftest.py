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


@pytest.fixture
def follows_unlike_its_twins(read):
    """Asserts that the last step follows, and no longer does after each change: old and new texts by turns."""

    def check(text, *changes):
        assert read(text)[-1]["outcome"] == "follows"
        for change in changes:
            twin = text
            for old, new in zip(change[::2], change[1::2], strict=True):
                twin = twin.replace(old, new)
            assert read(twin)[-1]["outcome"] != "follows", twin

    return check
