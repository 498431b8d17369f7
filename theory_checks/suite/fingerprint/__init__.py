"""A digest of all that a Python claim depends on in its author's code.

It starts from the statement that declares the claim. It takes in each statement that binds a name which is used, and
each that may change what those made, and so on. It reads text and never values, so it is the same on every machine.
"""

import hashlib
import os
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from ..collect import Suite
from ..paper import Claim
from .dependencies import Dependencies, Needed
from .sources import ANY_NAME, Module, Sources
from .views import View


class Fingerprints:
    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._dependencies = cache(lambda keep_hints: Dependencies(suite, Sources(suite.root, keep_hints)))
        self._file_digest = cache(lambda file: _digest(file.read_bytes().replace(b"\r\n", b"\n")))

    def of(self, claim: Claim) -> str:
        with _deep_recursion():
            dependencies = self._dependencies(False)
            needed = dependencies.of(claim)
            if any(view.uses_hints for view in needed.views):
                needed = self._dependencies(True).of(claim)
            lines = list(self._described(claim, needed))
        lines += [f"{self._label(file)} {self._file_digest(file)}" for file in _data(needed, dependencies.sources)]
        return _digest("\n".join(sorted(lines)).encode(errors="backslashreplace"))

    def _described(self, claim: Claim, needed: Needed) -> Iterator[str]:
        """A line for each statement. The claim's own module has no label, so that it can be renamed."""
        relation_names = {name for view in needed.views for name in view.relation_names}
        by_module: dict[Module, list[View]] = defaultdict(list)
        for view in sorted(needed.views, key=lambda view: view.statement.position):
            by_module[view.statement.module].append(view)
        for module, views in by_module.items():
            label = "" if module.file == self._suite.files[claim.id] else self._label(module.file)
            for stage, view in _staged(list(_without_repeated_imports(views)), needed):
                yield f"{label} {stage} {view.text(relation_names)}"

    def _label(self, file: Path) -> str:
        return Path(os.path.relpath(file, self._suite.folder)).as_posix()


def _staged(views: list[View], needed: Needed) -> Iterator[tuple[int, View]]:
    """Order counts only across a statement that may change another's data, or whose name another binds too."""
    binders = Counter(name for view in views for name in view.binds)
    stage = 0
    for view in views:
        is_step = view.statement in needed.changers or any(binders[name] + binders[ANY_NAME] > 1 for name in view.binds)
        yield stage + is_step if is_step or view.looks_at_names else 0, view
        stage += 2 * is_step


def _without_repeated_imports(views: list[View]) -> Iterator[View]:
    latest: dict[str, str] = {}
    for view in views:
        text = view.text(set()) if view.is_import else ""
        if not text or any(latest.get(name) != text for name in view.binds):
            yield view
        if ANY_NAME in view.binds:
            latest.clear()
        latest |= {ANY_NAME: ""} | dict.fromkeys(view.binds, text)


def _data(needed: Needed, sources: Sources) -> set[Path]:
    """The project's files that the code names, unless it writes files: those may differ on every run."""
    names = {name for view in needed.views for name in view.paths}
    files = {name for name in names if Path(name).suffix}
    if not files or any(view.writes_files for view in needed.views):
        return set()
    folders = {sources.project, sources.folder.parent, *(view.statement.module.file.parent for view in needed.views)}
    folders |= {folder / name for folder in folders for name in names - files if os.path.isdir(folder / name)}
    paths = {Path(os.path.normpath(folder / name)) for folder in folders for name in files}
    return {path for path in paths if path.is_relative_to(sources.project) and os.path.isfile(path)}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


@contextmanager
def _deep_recursion() -> Iterator[None]:
    """Python compiles a generated sum of some thousands of terms, whose tree is as deep."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, 30_000))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
