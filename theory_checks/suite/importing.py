"""Importing claim modules, each once, under a private package name.

So two folders called ``claims`` never collide, no ``__init__.py`` is needed, and ``from .notation import p``,
``from notation import p`` and ``from claims.notation import p`` all reach the same module.
"""

import builtins
import hashlib
import importlib
import os
import sys
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from .own_code import SourceLoader, open_project

PREFIX = "_theory_claims_"


def open_package(folder: Path) -> None:
    """Forget what was imported from ``folder`` before, so that edits are seen."""
    package = _package_name(folder)
    for name in [name for name in sys.modules if name.partition(".")[0] == package]:
        del sys.modules[name]
    spec = ModuleSpec(package, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules[package] = module_from_spec(spec)
    importlib.invalidate_caches()
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)
    open_project(folder)


def import_file(folder: Path, file: Path) -> ModuleType:
    package = _package_name(folder)
    if file == folder / "__init__.py":
        _Loader(package, str(file)).exec_module(sys.modules[package])
        return sys.modules[package]
    *parents, stem = file.relative_to(folder).with_suffix("").parts
    parent = importlib.import_module(".".join([package, *parents]))
    if stem == "__init__":
        return parent
    # By location, since a name such as lemma_3.1.py cannot be imported.
    name = f"{parent.__name__}.{stem.replace('.', '-')}"
    if "." not in stem:
        return importlib.import_module(name)
    spec = spec_from_file_location(name, file, loader=_Loader(name, str(file)))
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _package_name(folder: Path) -> str:
    return PREFIX + hashlib.sha256(os.fsencode(folder)).hexdigest()[:12]


class _Loader(SourceLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import}
        super().exec_module(module)


class _Finder:
    @staticmethod
    def find_spec(fullname: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(fullname, path) if fullname.startswith(PREFIX) else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(fullname, spec.loader.path)
        return spec


def _import(
    name: str,
    importer: Mapping[str, Any] | None = None,
    local_names: Mapping[str, Any] | None = None,
    fromlist: Sequence[str] = (),
    level: int = 0,
) -> ModuleType:
    """Stand in for ``__import__`` within claim modules."""
    first, dot, rest = name.partition(".")
    private = _private_name(first, importer["__package__"]) if importer and level == 0 else None
    if private is None:
        return builtins.__import__(name, importer, local_names, fromlist, level)
    module = builtins.__import__(private + dot + rest, importer, local_names, fromlist)
    return module if fromlist else sys.modules[private]


def _private_name(name: str, importing_package: str) -> str | None:
    """Where in the suite a top-level name leads, if anywhere. An installed module of that name wins."""
    top = importing_package.partition(".")[0]
    folder = Path(sys.modules[top].__path__[0])
    if name == "claims" == folder.name:
        return top
    for package in (importing_package, top):
        if PathFinder.find_spec(name, list(sys.modules[package].__path__)):
            other = PathFinder.find_spec(name)
            installed = other and other.origin and not Path(other.origin).is_relative_to(folder)
            return None if installed or name in sys.stdlib_module_names else f"{package}.{name}"
    return None
