"""A statement as one claim sees it: without the declarations of other claims, and without what is only prose."""

import ast
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeGuard

from ..declarations import Details
from . import python_ast as syntax
from .effects import Effects
from .sources import Statement

_USE_HINTS = ("from_type", "singledispatch", "singledispatchmethod", "get_type_hints", "__annotations__")
_WRITERS = re.compile(r"(write|save).*|imsave|dump|tofile|to_(csv|json|pickle)|basicConfig|FileHandler")
_PATH = re.compile(r"[\w .-][\w ./-]{0,200}")


@dataclass(eq=False)
class View:
    statement: Statement
    node: ast.AST
    _texts: dict[frozenset[str], str] = field(default_factory=dict)

    def text(self, relation_names: set[str]) -> str:
        """In canonical form. What goes to ``holds``, directly or by one of these names, has canonical spacing too."""
        names = frozenset(relation_names & self._assigned)

        def respace(node: ast.AST) -> ast.AST:
            match node:
                case ast.Call(function, [text, *others], keywords) if _is_holds(node):
                    return ast.Call(function, [syntax.respaced(text), *others], keywords)
                case ast.Assign([ast.Name(name) as target], text) if name in names:
                    return ast.Assign([target], syntax.respaced(text))
                case ast.For(ast.Name(name) as target, texts, body, otherwise) if name in names:
                    return ast.For(target, syntax.respaced(texts), body, otherwise)
            return node

        if names not in self._texts:
            self._texts[names] = syntax.canonical(syntax.rewritten(self.node, respace))
        return self._texts[names]

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, syntax.IMPORTS)

    @cached_property
    def binds(self) -> set[str]:
        return syntax.bound(self.node)

    @cached_property
    def looks_at_names(self) -> bool:
        """Whether what it makes can depend on when it runs. A function's body looks only when it is called."""
        return any(isinstance(node, ast.Name) for node in syntax.executed(self.node))

    @cached_property
    def uses_hints(self) -> bool:
        return any(syntax.last_word(node) in _USE_HINTS or _infers_arguments(node) for node in ast.walk(self.node))

    @cached_property
    def relation_names(self) -> set[str]:
        """The names from which it builds the text of a relation."""
        texts = (node.args[0] for node in ast.walk(self.node) if _is_holds(node))
        return {syntax.last_word(inner) for text in texts for inner in ast.walk(text)} - {""}

    @cached_property
    def paths(self) -> set[str]:
        """Its strings that could name a file or a folder."""
        return set(filter(_PATH.fullmatch, syntax.strings(ast.walk(self.node))))

    @cached_property
    def writes_files(self) -> bool:
        return any(map(_writes_a_file, ast.walk(self.node)))

    @cached_property
    def _assigned(self) -> set[str]:
        return _names(self.node, ast.Store)


def view_of(statement: Statement, own: frozenset[ast.stmt], prose: frozenset[str], effects: Effects) -> View:
    """``own`` are the statements within it that declare the claim, whose title, place and note are ``prose``."""
    others = effects.declarations_in(statement) - own - {statement.node}
    loaded = _names(statement.node, ast.Load) if any(isinstance(node, ast.FunctionDef) for node in others) else set()
    declaring = {call for node in own for call in syntax.executed(node) if isinstance(call, ast.Call)}

    def rewrite(node: ast.AST) -> ast.AST | None:
        if node in others and isinstance(node, ast.Expr | ast.FunctionDef) and not syntax.bound(node) & loaded:
            return None
        if not isinstance(node, ast.Call):
            return node
        name = syntax.called(node)
        is_ours = name not in effects.defined or (node in declaring and isinstance(node.func, ast.Attribute))
        if is_ours and name in ("Paper", "erratum"):
            return ast.Call(node.func, [], [])
        if is_ours and name in ("property", "experiment"):
            return ast.Call(node.func, node.args, [each for each in node.keywords if not _is_detail(each)])
        if node in declaring:
            kept = [each for each in node.keywords if not (_is_detail(each) and _is_one_of(each.value, prose))]
            return ast.Call(node.func, node.args, kept)
        return node

    return View(statement, syntax.rewritten(statement.node, rewrite))


def _names(tree: ast.AST, context: type[ast.expr_context]) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, context)}


def _is_holds(node: ast.AST) -> TypeGuard[ast.Call]:
    return isinstance(node, ast.Call) and syntax.called(node) == "holds" and bool(node.args)


def _is_detail(keyword: ast.keyword) -> bool:
    return keyword.arg in Details.__annotations__


def _is_one_of(node: ast.expr, texts: frozenset[str]) -> bool:
    return isinstance(node, ast.Constant) and node.value in texts


def _writes_a_file(node: ast.AST) -> bool:
    if syntax.called(node) == "open":
        return any(re.fullmatch(r"[wax][bt+]*", text) for text in syntax.strings(ast.walk(node)))
    return bool(_WRITERS.fullmatch(syntax.called(node)))


def _infers_arguments(node: ast.AST) -> bool:
    """``builds(f)`` and ``builds(f, x=...)`` draw what the type hints of ``f`` say."""
    if not isinstance(node, ast.Call) or syntax.called(node) != "builds":
        return False
    given = [*node.args[1:], *(keyword.value for keyword in node.keywords)]
    return not given or any(getattr(each, "value", None) is ... for each in given)
