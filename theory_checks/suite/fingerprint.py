"""A digest of all that a Python claim depends on in its author's code.

It starts from the statement that declares the claim. It takes in each statement that binds a name which is used, and
each that may change what those made, and so on. It reads text and never values, so it is the same on every machine.
"""

import ast
import hashlib
import inspect
import os
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TypeGuard

from ..claim import Claim, Details, Experiment, Property
from . import syntax
from .collect import Suite
from .effects import Effects, sets_attributes
from .sources import Module, Node, Sources, Statement

_USE_HINTS = ("from_type", "singledispatch", "singledispatchmethod", "get_type_hints", "__annotations__")
_WRITES_A_FILE = re.compile(r"(write|save|dump|to_csv|to_json|basicConfig|FileHandler).*")
_FILE_NAME = re.compile(r"[\w .-][\w ./-]{0,200}")


class Fingerprints:
    def __init__(self, suite: Suite) -> None:
        self._program = cache(lambda keep_hints: _Program(suite, keep_hints))

    def of(self, claim: Claim) -> str:
        with _deep_recursion():
            needed = self._program(False).needed_by(claim)
            if keep_hints := any(view.uses_hints for view in needed):
                needed = self._program(True).needed_by(claim)
            lines = sorted(self._program(keep_hints).described(claim, needed))
        return hashlib.sha256("\n".join(lines).encode(errors="backslashreplace")).hexdigest()[:12]


@dataclass(eq=False)
class _View:
    """A statement as one claim sees it: without the declarations of other claims, and without what is only prose."""

    statement: Statement
    node: ast.AST
    uses: set[Node]

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.node))

    @cached_property
    def uses_hints(self) -> bool:
        return any(syntax.last_word(node) in _USE_HINTS or _infers_arguments(node) for node in self.nodes)

    @cached_property
    def relation_names(self) -> set[str]:
        """The names from which it builds the text of a relation."""
        texts = (node.args[0] for node in self.nodes if _is_holds(node))
        return {syntax.last_word(inner) for text in texts for inner in ast.walk(text)} - {""}

    @cached_property
    def assigned(self) -> set[str]:
        return {node.id for node in self.nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}

    @cached_property
    def looks_at_names(self) -> bool:
        """Whether what it makes can depend on when it runs. A function's body looks only when it is called."""
        return any(isinstance(node, ast.Name) for node in syntax.executed(self.node))


class _Program:
    def __init__(self, suite: Suite, keep_hints: bool) -> None:
        self._files = suite.files
        self._sources = Sources(suite.root, keep_hints)
        self._effects = Effects(self._sources, suite.claims.values())
        self._view, self._text, self._file_digest = cache(self._new_view), cache(_text), cache(_file_digest)
        self._declarations_in = cache(lambda statement: self._effects.declarations & set(ast.walk(statement.node)))
        self._changers: dict[Node, set[Statement]] = defaultdict(set)
        for statement in (each for module in self._sources.modules.values() for each in module.statements):
            for changed in set(self._changed_by(statement)) - {statement}:
                self._changers[changed].add(statement)
        self._acting = set[Statement]().union(*self._changers.values())

    def needed_by(self, claim: Claim) -> list[_View]:
        trail = frozenset(node for node, _ in self._effects.trail(claim))
        prose = frozenset((claim.title, claim.where, claim.note))

        def view(statement: Statement) -> _View:
            own = trail & self._declarations_in(statement)
            return self._view(statement, own, prose if own else frozenset())

        def needs(node: Node) -> Iterator[Node]:
            yield from self._uses(node, view)
            yield from self._changers.get(node, ())
            yield from self._changers.get(node.module, ()) if isinstance(node, Statement) else ()

        return [view(node) for node in _closure(self._roots(claim), needs) if isinstance(node, Statement)]

    def described(self, claim: Claim, needed: list[_View]) -> Iterator[str]:
        """A line for each statement and data file, which is the same wherever the project lies."""
        relation_names = {name for view in needed for name in view.relation_names}
        by_module: dict[Module, list[_View]] = defaultdict(list)
        for view in sorted(needed, key=lambda view: view.statement.position):
            by_module[view.statement.module].append(view)
        for module, views in by_module.items():
            label = "" if module.file == self._files[claim.id] else self._label(module.file)
            for view, stage in zip(views, self._stages(views), strict=True):
                yield f"{label} {stage} {self._text(view, frozenset(relation_names & view.assigned))}"
        for file in self._data_files(needed):
            yield f"{self._label(file)} {self._file_digest(file)}"

    def _roots(self, claim: Claim) -> list[Node]:
        assert isinstance(claim.body, Property | Experiment)
        function = inspect.unwrap(getattr(claim.body.function, "func", claim.body.function))
        code = getattr(function, "__code__", None)
        places = [*claim.trail, *([(code.co_filename, code.co_firstlineno)] if code else [])]
        modules = self._sources.modules
        roots: list[Node] = [
            each for file, line in places if Path(file) in modules for each in modules[Path(file)].lines.get(line, ())
        ]
        # A claim that is declared by generated code depends on the whole of its module.
        return roots if Path(claim.file) in modules else [*roots, *modules[self._files[claim.id]].statements]

    def _uses(self, node: Node, view: Callable[[Statement], _View]) -> Iterable[Node]:
        if isinstance(node, Module):
            inside = self._sources.contents(node)
            return [each for each in inside if getattr(each, "node", None) not in self._effects.declarations]
        return view(node).uses if isinstance(node, Statement) else ()

    def _changed_by(self, statement: Statement) -> Iterator[Node]:
        """What a statement may change as its module is imported."""

        def view(statement: Statement) -> _View:
            return self._view(statement, frozenset(), frozenset())

        effects = self._effects
        if statement.node in effects.declarations or not effects.may_act(statement.module, view(statement).node):
            return
        reached = _closure([statement], lambda node: self._uses(node, view))
        views = [view(node) for node in reached if isinstance(node, Statement)]
        changes_anything = any(sets_attributes(each.node) for each in views)
        yield from (node for node in reached if isinstance(node, Module))
        for each in views:
            module = each.statement.module
            is_import = isinstance(each.node, syntax.IMPORTS)
            if not is_import and (changes_anything or effects.holds_data(module, each.node)):
                yield each.statement
            yield from effects.libraries_set(module, each.node)

    def _new_view(self, statement: Statement, own: frozenset[ast.stmt], prose: frozenset[str]) -> _View:
        others = self._declarations_in(statement) - own - {statement.node}
        is_used = cache(lambda: {node.id for node in ast.walk(statement.node) if _is_load(node)})
        declaring = {call for node in own for call in syntax.executed(node) if isinstance(call, ast.Call)}

        def rewrite(node: ast.AST) -> ast.AST | None:
            if node in others and not isinstance(node, ast.Return) and not syntax.bound(node) & is_used():
                return None
            if not isinstance(node, ast.Call):
                return node
            is_ours = syntax.called(node) not in self._effects.defined
            name = (
                syntax.called(node) if is_ours or (node in declaring and isinstance(node.func, ast.Attribute)) else ""
            )
            if name in ("Paper", "erratum"):
                return ast.Call(node.func, [], [])
            if name in ("property", "experiment"):
                return ast.Call(node.func, node.args, [each for each in node.keywords if not _is_detail(each)])
            if node in declaring:
                kept = [each for each in node.keywords if not (_is_detail(each) and _is_one_of(each.value, prose))]
                return ast.Call(node.func, node.args, kept)
            return node

        node = syntax.rewritten(statement.node, rewrite)
        return _View(statement, node, set(self._sources.used(statement, node)))

    def _stages(self, views: list[_View]) -> Iterator[int]:
        """Order counts only across a statement that changes something, or binds a name a second time."""
        binds = {view: syntax.bound(view.node) for view in views}
        counts = Counter(name for names in binds.values() for name in names)
        stage = 0
        for view in views:
            is_step = any(counts[name] > 1 or counts["*"] for name in binds[view]) or view.statement in self._acting
            yield stage + is_step if is_step or view.looks_at_names else 0
            stage += 2 * is_step

    def _data_files(self, needed: list[_View]) -> set[Path]:
        """The project's files that the code names, unless it writes files: those may differ on every run."""
        nodes = [node for view in needed for node in view.nodes]
        names = {text for text in syntax.strings(nodes) if _FILE_NAME.fullmatch(text)}
        files = {name for name in names if Path(name).suffix}
        if not files or any(_WRITES_A_FILE.fullmatch(syntax.called(node)) for node in nodes):
            return set()
        sources = self._sources
        folders = {sources.project, sources.folder.parent, *(view.statement.module.file.parent for view in needed)}
        folders |= {folder / name for folder in folders for name in names - files if os.path.isdir(folder / name)}
        paths = {Path(os.path.normpath(folder / name)) for folder in folders for name in files}
        return {path for path in paths if path.is_relative_to(sources.project) and os.path.isfile(path)}

    def _label(self, file: Path) -> str:
        return Path(os.path.relpath(file, self._sources.folder)).as_posix()


@contextmanager
def _deep_recursion() -> Iterator[None]:
    """Python compiles a generated sum of some thousands of terms, whose tree is as deep."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, 30_000))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


def _closure(starts: Iterable[Node], following: Callable[[Node], Iterable[Node]]) -> set[Node]:
    reached, pending = set(), list(starts)
    while pending:
        if (node := pending.pop()) not in reached:
            reached.add(node)
            pending += following(node)
    return reached


def _text(view: _View, relation_names: frozenset[str]) -> str:
    def respace(node: ast.AST) -> ast.AST:
        match node:
            case ast.Call(function, [text, *others], keywords) if _is_holds(node):
                return ast.Call(function, [syntax.respaced(text), *others], keywords)
            case ast.Assign([ast.Name(name) as target], text) if name in relation_names:
                return ast.Assign([target], syntax.respaced(text))
            case ast.For(ast.Name(name) as target, texts, body, otherwise) if name in relation_names:
                return ast.For(target, syntax.respaced(texts), body, otherwise)
        return node

    return syntax.canonical(syntax.rewritten(view.node, respace))


def _file_digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def _is_holds(node: ast.AST) -> TypeGuard[ast.Call]:
    return isinstance(node, ast.Call) and syntax.called(node) == "holds" and bool(node.args)


def _is_load(node: ast.AST) -> TypeGuard[ast.Name]:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)


def _is_detail(keyword: ast.keyword) -> bool:
    return keyword.arg in Details.__annotations__


def _is_one_of(node: ast.expr, texts: frozenset[str]) -> bool:
    return isinstance(node, ast.Constant) and node.value in texts


def _infers_arguments(node: ast.AST) -> bool:
    """``builds(f)`` and ``builds(f, x=...)`` draw what the type hints of ``f`` say."""
    if not isinstance(node, ast.Call) or syntax.called(node) != "builds":
        return False
    given = [*node.args[1:], *(keyword.value for keyword in node.keywords)]
    return not given or any(getattr(each, "value", None) is ... for each in given)
