"""The author's own modules, wherever they lie. Each run reads them from their source, so that it sees every edit."""

import linecache
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, PathFinder, SourceFileLoader
from itertools import dropwhile
from pathlib import Path
from types import CodeType, ModuleType

from .layout import FOLDER_NAME

_NOT_THE_AUTHORS = (os.path.dirname(os.__file__) + os.sep, os.path.dirname(os.path.dirname(__file__)) + os.sep)
_projects: set[str] = set()
"""The folders that ``open_project`` has put on the path."""


def is_authors(file: str) -> bool:
    """Whether a source file is one that an author may edit: no part of Python, of an installed library, or of us."""
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(file.split(os.sep))
    return file.endswith(".py") and not is_installed and not file.startswith(_NOT_THE_AUTHORS)


@dataclass(frozen=True)
class Guard:
    """Stands round the import of each of the author's modules."""

    refused: Mapping[str, str] = field(default_factory=dict)
    """What went wrong with each file that must not be imported again."""
    trail: Path | None = None
    """A file that is to name the innermost module under way, for when the process is killed."""

    @contextmanager
    def importing(self, file: str) -> Iterator[None]:
        if file in self.refused:
            raise ImportError(f"importing {os.path.basename(file)} {self.refused[file]}")
        if self.trail is None:
            yield
            return
        outer = self.trail.read_bytes()
        self.trail.write_bytes(os.fsencode(file))
        try:
            yield
        finally:
            self.trail.write_bytes(outer)


_guards = [Guard()]


@contextmanager
def guarded(guard: Guard) -> Iterator[None]:
    _guards.append(guard)
    try:
        yield
    finally:
        _guards.pop()


class SourceLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        with _guards[-1].importing(self.path):
            super().exec_module(module)

    def get_code(self, fullname: str) -> CodeType:
        # Cached bytecode misses an edit of one digit that is made within the second, and -O drops assertions.
        linecache.cache.pop(self.path, None)
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True, optimize=0)


class SourceFinder:
    """Finds a module as Python would, and gives the author's a ``SourceLoader``."""

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        later = list(dropwhile(lambda finder: finder is not cls, sys.meta_path))[1:]
        others = (finder for finder in later if hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec and type(spec.loader) is SourceFileLoader and is_authors(spec.loader.path):
            spec.loader = SourceLoader(name, spec.loader.path)
        return spec


def open_project(folder: Path) -> None:
    """Let imports reach the code beside a claims folder, and not that of another project under the same name."""
    if SourceFinder not in sys.meta_path:
        sys.meta_path.insert(0, SourceFinder)
    if folder.name != FOLDER_NAME:
        return
    project = str(folder.parent)
    for other in _projects - {project}:
        for name, file in _loaded().items():
            if file.startswith(other + os.sep) and PathFinder.find_spec(name.partition(".")[0], [project]):
                del sys.modules[name]
    if project not in sys.path:
        _projects.add(project)
    others = [entry for entry in sys.path if entry in _projects - {project}]
    sys.path[:] = dict.fromkeys([*(entry for entry in sys.path if entry not in others), project, *others])


@contextmanager
def afresh() -> Iterator[None]:
    """Import the author's modules anew within the block, and give the caller its own back afterwards."""
    set_aside = {name: sys.modules.pop(name) for name in _loaded()}
    path, finders = list(sys.path), list(sys.meta_path)
    try:
        yield
    finally:
        for name in _loaded():
            del sys.modules[name]
        sys.modules.update(set_aside)
        sys.path[:] = path
        sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not SourceFinder or finder in finders]
        _projects.intersection_update(path)


def _loaded() -> dict[str, str]:
    """The place of each of the author's modules, but for packages with compiled parts, which load only once."""
    places = {name: _place(module) for name, module in list(sys.modules.items()) if type(module) is ModuleType}
    kept = {name.partition(".")[0] for name, place in places.items() if place.endswith(tuple(EXTENSION_SUFFIXES))}
    kept |= {"__main__", "__mp_main__", __name__.partition(".")[0]}
    return {name: place for name, place in places.items() if is_authors(place) and name.partition(".")[0] not in kept}


def _place(module: ModuleType) -> str:
    folders = list(vars(module).get("__path__") or ())  # A package may have no __init__.py.
    return vars(module).get("__file__") or (os.path.join(folders[0], "__init__.py") if folders else "")
