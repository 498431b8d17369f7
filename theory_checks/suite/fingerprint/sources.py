"""The author's code as text: a suite's modules and those of the project that they import. Nothing here is run."""

import ast
import copy
import os
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from ..layout import FOLDER_NAME, module_files, project_folder
from . import python_ast as syntax
from .python_ast import Read

ANY_NAME = "*"
_IMPORTERS = ("import_module", "__import__")
_SEE_EVERY_NAME = ("globals", "eval", "exec")
_SEE_THEIR_SCOPE = ("locals", "vars")


@dataclass(eq=False)
class Statement:
    """One at the top level of a module. An import of several names is one for each."""

    module: "Module"
    position: int
    node: ast.stmt

    @cached_property
    def shared(self) -> set[str]:
        """The names that its functions declare global, and so may bind whenever they are called."""
        return syntax.declared_global(self.node)

    @cached_property
    def replaces(self) -> set[str]:
        return syntax.surely_bound(self.node)

    @cached_property
    def imports(self) -> list[tuple[str, Read]]:
        nodes = ast.walk(self.node) if self.shared else syntax.in_scope(self.node)
        return [pair for node in nodes for pair in syntax.imported(node)]


class Module:
    def __init__(self, file: Path, keep_hints: bool) -> None:
        self.file = file
        self.tree = _parsed(file, keep_hints)
        nodes = (each for node in self.tree.body for each in _one_name_each(node))
        self.statements = [Statement(self, position, node) for position, node in enumerate(nodes)]
        self.nodes = list(ast.walk(self.tree))
        self.origins = {name: source.origin or "" for node in self.nodes for name, source in syntax.imported(node)}
        """Where each name that is imported anywhere in the module comes from."""
        self.binders: dict[str, list[Statement]] = defaultdict(list)
        self.lines: dict[int, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            for name in syntax.bound(statement.node) | statement.shared:
                self.binders[name].append(statement)
            for line in syntax.lines(statement.node):
                self.lines[line].append(statement)

    def binding(self, name: str, reader: Statement | None, late: bool) -> list[Statement]:
        """The statements whose value of ``name`` the reader may see. None is a reader in another module."""
        binders = self.binders.get(name, [])
        if reader is None or late:
            return [each for each in binders if reader is None or each.position >= reader.position]
        earlier = [each for each in binders if each.position < reader.position]
        start = max((each.position for each in earlier if name in each.replaces), default=0)
        return [each for each in binders if start <= each.position < reader.position or name in each.shared]


Node = Statement | Module | str
"""What code can depend on: a statement, the whole of a module, or the library of this name."""


class Sources:
    def __init__(self, root: Path, keep_hints: bool) -> None:
        self.folder = root.parent if root.is_file() else root
        self.project = project_folder(self.folder)
        self._module = cache(lambda file: Module(file, keep_hints))
        self.find = cache(self._find)
        self._suite = [self._module(file) for file in module_files(root)]
        self.modules: dict[Path, Module] = {}
        pending = list(self._suite)
        while pending:
            if (module := pending.pop()).file not in self.modules:
                self.modules[module.file] = module
                pending += self._imported_by(module)

    def used(self, statement: Statement, node: ast.AST) -> Iterator[Node]:
        """What ``node``, which is the statement or some of it, names directly."""
        module = statement.module
        for read in syntax.reads(node):
            if read.origin is not None:
                yield from self._follow(module, read, frozenset())
            else:
                yield from self._look_up(module, read.path, frozenset(), statement, read.late)
        for inner in ast.walk(node):
            yield from self._reached_by_text(module, inner)
        if any(syntax.called(inner) in _SEE_THEIR_SCOPE for inner in syntax.executed(node)):
            yield module

    def contents(self, module: Module) -> Iterator[Node]:
        """All that can be reached from a module object."""
        yield from module.statements
        for _, source in (pair for statement in module.statements for pair in statement.imports):
            yield from self._follow(module, source, frozenset())
        if module.file.name == "__init__.py":
            yield from (other for file, other in self.modules.items() if file.is_relative_to(module.file.parent))

    def _look_up(
        self, module: Module, path: tuple[str, ...], seen: frozenset[object], reader: Statement | None, late: bool
    ) -> Iterator[Node]:
        for statement in module.binding(path[0], reader, late):
            yield statement
            for name, source in statement.imports:
                if name == path[0]:
                    yield from self._follow(module, Read(source.path + path[1:], source.origin), seen)
        for statement in module.binders.get(ANY_NAME, ()):
            for origin in (source.origin or "" for name, source in statement.imports if name == ANY_NAME):
                yield from self._from_star(statement, origin, path, seen)

    def _from_star(self, star: Statement, origin: str, path: tuple[str, ...], seen: frozenset[object]) -> list[Node]:
        found: list[Node] = []
        for source in self.find(star.module, origin):
            if inside := list(self._attribute(source, path, seen)):
                found += [star, *inside, *source.binders.get("__all__", ())]
        return found if self.find(star.module, origin) else [star, origin.partition(".")[0]]

    def _follow(self, importer: Module, read: Read, seen: frozenset[object]) -> Iterator[Node]:
        origin = read.origin or ""
        if not (modules := self.find(importer, origin)):
            yield origin.partition(".")[0]
        for module in modules:
            # A name that the module does not bind may be set from outside, or made by its __getattr__.
            yield from list(self._attribute(module, read.path, seen)) or (
                [] if (module, read.path) in seen else [module]
            )

    def _attribute(self, module: Module, path: tuple[str, ...], seen: frozenset[object]) -> Iterator[Node]:
        if not path:
            yield module
        elif (module, path) not in seen:
            seen |= {(module, path)}
            yield from self._look_up(module, path, seen, None, False)
            for inner in self.find(module, f".{path[0]}") if module.file.name == "__init__.py" else ():
                yield from list(self._attribute(inner, path[1:], seen)) or [inner]

    def _reached_by_text(self, module: Module, node: ast.AST) -> Iterator[Module]:
        """The modules that ``globals()``, ``import_module(name)`` and the like may lead to."""
        if isinstance(node, ast.Name) and node.id in _SEE_EVERY_NAME:
            yield module
        elif syntax.called(node) in _IMPORTERS or syntax.dotted(node) == ("sys", "modules"):
            first = node.args[0] if isinstance(node, ast.Call) and node.args else None
            is_literal = isinstance(first, ast.Constant)
            yield from () if is_literal else self._neighbours(module)
            for text in syntax.strings([first] if first and is_literal else module.nodes):
                yield from self.find(module, text)

    def _neighbours(self, module: Module) -> list[Module]:
        """The rest of its suite, or of its package."""
        if module in self._suite:
            return self._suite
        is_in_package = os.path.isfile(module.file.with_name("__init__.py"))
        return list(map(self._module, module.file.parent.glob("*.py"))) if is_in_package else [module]

    def _imported_by(self, module: Module) -> Iterator[Module]:
        for node in module.nodes:
            yield from self._reached_by_text(module, node)
            for name in syntax.modules_named(node):
                words = name.lstrip(".").split(".")
                dots = name[: len(name) - len(name.lstrip("."))]
                for length in range(len(words) + 1):
                    yield from self.find(module, dots + ".".join(words[:length]))

    def _find(self, importer: Module, name: str) -> list[Module]:
        """The project's modules that an import may mean. There are none if it means a library."""
        words = [word for word in name.split(".") if word]
        level = len(name) - len(name.lstrip("."))
        if not all(word.isidentifier() for word in words):
            return []
        if level:
            return self._under(importer.file.parents[level - 1 : level], words)
        if not words or words[0] in sys.stdlib_module_names or words[0] == __name__.partition(".")[0]:
            return []
        beside = [self.folder.parent] if self.folder.name == FOLDER_NAME else []
        # The project's own copy comes first, so that it makes no difference whether and how it is installed.
        places = ([importer.file.parent, self.folder, *beside], [self.project, self.project / "src"], self._on_path)
        return next(filter(None, (self._under(folders, words) for folders in places)), [])

    @cached_property
    def _on_path(self) -> list[Path]:
        folders = (Path(entry).resolve() for entry in sys.path)
        inside = (folder for folder in folders if folder.is_relative_to(self.project))
        return [folder for folder in inside if {"site-packages", "dist-packages"}.isdisjoint(folder.parts)]

    def _under(self, folders: Iterable[Path], words: list[str]) -> list[Module]:
        files = []
        for path in (folder.joinpath(*words) for folder in folders):
            files += [path / "__init__.py"] if os.path.isdir(path) else []  # Empty, if the package has no such file.
            files += [Path(f"{path}.py")] if words and os.path.isfile(f"{path}.py") else []
        return [self._module(file) for file in dict.fromkeys(files)]


def _parsed(file: Path, keep_hints: bool) -> ast.Module:
    """A module that is missing or is no Python binds nothing: whatever needs it fails by itself."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return syntax.stripped(ast.parse(file.read_bytes()), keep_hints)
    except (OSError, SyntaxError, ValueError):
        return ast.Module([], [])


def _one_name_each(node: ast.stmt) -> Iterator[ast.stmt]:
    if not isinstance(node, syntax.IMPORTS):
        yield node
        return
    for alias in node.names:
        single = copy.copy(node)
        single.names = [alias]
        yield single
