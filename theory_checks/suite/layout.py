"""Which files make up a suite. The pytest plugin asks this of every file, so it imports nothing heavy."""

import os
from pathlib import Path

FOLDER_NAME = "claims"
LOCK_NAME = "claims.lock"
_PROJECT_MARKS = (".git", "pyproject.toml", "setup.py", "tox.ini", "pytest.ini")


def enclosing_folder(path: Path) -> Path | None:
    """The nearest folder at or above ``path``, within its project, that is named ``claims`` or holds a lock."""
    for folder in (path, *path.parents):
        if (folder.name == FOLDER_NAME and folder.is_dir()) or os.path.exists(folder / LOCK_NAME):
            return folder
        if any(os.path.exists(folder / mark) for mark in _PROJECT_MARKS):
            break
    return None


def project_folder(folder: Path) -> Path:
    """The nearest folder at or above a suite's that is marked as a project, or else the one that holds the suite's."""
    marked = (each for each in (folder, *folder.parents) if any(os.path.exists(each / mark) for mark in _PROJECT_MARKS))
    return next(marked, folder.parent)


def module_files(root: Path) -> list[Path]:
    """The claim modules of a folder (or the one module ``root``), each package's ``__init__.py`` first."""
    if root.is_file():
        return [root]
    files: list[Path] = []
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(name for name in subfolders if _may_hold_claims(Path(folder, name)))
        modules = [name for name in names if name.endswith(".py") and name[0] != "." and name != "conftest.py"]
        files += [Path(folder, name) for name in sorted(modules, key=lambda name: (name != "__init__.py", name))]
    return files


def _may_hold_claims(folder: Path) -> bool:
    return not folder.name.startswith(".") and not (folder / "pyvenv.cfg").exists()


def lock_path(root: Path) -> Path:
    return root.with_suffix(".lock") if root.is_file() else root / LOCK_NAME


def bundled_papers() -> Path:
    from importlib import import_module

    return Path(import_module("theory_checks.corpus").__path__[0])
