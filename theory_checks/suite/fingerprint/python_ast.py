"""One statement's syntax tree: stripped of what has no effect, and asked what it binds, reads and may change."""

import ast
import copy
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_NO_EFFECT = ("kind", "type_comment", "type_params", "ctx", "simple")
_WORD = re.compile(r"\\?\w+(?:\.\w+)?|\.\.|\*\*|[<>=!]=|\S")


@dataclass(frozen=True)
class Read:
    """A use of ``a.b.c``. It starts among the module's own names, or in the imported module ``origin``."""

    path: tuple[str, ...]
    origin: str | None = None
    late: bool = False
    """In a function's body, and so perhaps after later statements have run."""


def stripped(tree: ast.Module, keep_hints: bool) -> ast.Module:
    """Without docstrings, the block that runs only in a script, and type hints."""
    return (_WithoutProse() if keep_hints else _WithoutHints()).visit(tree)


class _WithoutProse(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> Any:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Pass(self, node: ast.Pass) -> None:
        return None

    def visit_If(self, node: ast.If) -> Any:
        is_script = isinstance(node.test, ast.Compare) and ast.unparse(node.test) == "__name__ == '__main__'"
        self.generic_visit(node)
        return node.orelse if is_script else node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> Any:
        # Some versions of Python leave empty pieces in an f-string.
        node.values = [piece for piece in node.values if getattr(piece, "value", None) != ""]
        return self.generic_visit(node)


class _WithoutHints(_WithoutProse):
    _declares_fields = False

    def visit_arg(self, node: ast.arg) -> Any:
        node.annotation = None
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> Any:
        node.returns = None
        return self._scope(node, declares_fields=False)

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> Any:
        is_record = bool(node.decorator_list) or any("NamedTuple" in dotted(base) for base in node.bases)
        return self._scope(node, declares_fields=is_record)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        node.annotation = ast.Constant("field")
        self.generic_visit(node)
        if self._declares_fields:
            return node
        return node.value and ast.copy_location(ast.Assign([node.target], node.value), node)

    def _scope(self, node: ast.AST, declares_fields: bool) -> ast.AST:
        outer, self._declares_fields = self._declares_fields, declares_fields
        self.generic_visit(node)
        self._declares_fields = outer
        return node


def rewritten(node: Any, rewrite: Callable[[ast.AST], ast.AST | None]) -> Any:
    """A copy in which ``rewrite`` has replaced each node, from the outside in. None removes a node from its list."""
    if isinstance(node, list):
        return [new for old in node if (new := rewritten(old, rewrite)) is not None or old is None]
    if not isinstance(node, ast.AST) or (node := rewrite(node)) is None:
        return node
    node = copy.copy(node)
    for name, value in ast.iter_fields(node):
        setattr(node, name, rewritten(value, rewrite))
    return node


def canonical(node: Any) -> str:
    """Like ``ast.dump``, less the empty fields, which each new Python adds to."""
    if isinstance(node, ast.AST):
        fields = [(name, value) for name, value in ast.iter_fields(node) if name not in _NO_EFFECT]
        texts = sorted(f"{name}={canonical(value)}" for name, value in fields if value not in (None, []))
        return f"{type(node).__name__}({','.join(texts)})"
    if isinstance(node, list):
        return f"[{','.join(map(canonical, node))}]"
    return hex(node) if type(node) is int else ascii(node)


def respaced(node: ast.expr) -> ast.expr:
    """An expression for the text of a relation, with one space between the words and signs of its strings."""
    match node:
        case ast.Constant(str(text)):
            return ast.Constant(" ".join(_WORD.findall(text)))
        case ast.JoinedStr(pieces):
            holes = [piece for piece in pieces if not isinstance(piece, ast.Constant)]
            template = "".join(str(piece.value) if isinstance(piece, ast.Constant) else "_hole_" for piece in pieces)
            return ast.JoinedStr([respaced(ast.Constant(template)), *holes])
        case ast.List(items) | ast.Tuple(items):
            return type(node)(list(map(respaced, items)), ast.Load())
        case ast.Dict(keys, values):
            return ast.Dict(keys, list(map(respaced, values)))
        case ast.IfExp(test, body, otherwise):
            return ast.IfExp(test, respaced(body), respaced(otherwise))
        case ast.BinOp(left, ast.Add() | ast.Mod() as operator, right):
            return ast.BinOp(respaced(left), operator, respaced(right))
        case ast.Call(ast.Attribute(template, "format"), arguments, keywords):
            return ast.Call(ast.Attribute(respaced(template), "format", ast.Load()), arguments, keywords)
    return node


def dotted(node: ast.AST) -> tuple[str, ...]:
    """The words of ``a.b.c``; none if the node is anything else."""
    if isinstance(node, ast.Attribute):
        return (*start, node.attr) if (start := dotted(node.value)) else ()
    return (node.id,) if isinstance(node, ast.Name) else ()


def last_word(node: ast.AST) -> str:
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def called(node: ast.AST) -> str:
    return last_word(node.func) if isinstance(node, ast.Call) else ""


def strings(nodes: Iterable[ast.AST]) -> Iterator[str]:
    return (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))


def lines(node: ast.stmt) -> range:
    first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
    return range(first, (node.end_lineno or first) + 1)


def executed(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that run when this one does, which leaves out the bodies of its functions."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += _header(node) if isinstance(node, FUNCTIONS) else ast.iter_child_nodes(node)


def imported(node: ast.AST) -> Iterator[tuple[str, Read]]:
    """The names that an import binds, each with where it leads."""
    for alias in node.names if isinstance(node, IMPORTS) else ():
        if isinstance(node, ast.ImportFrom):
            path = () if alias.name == "*" else (alias.name,)
            yield alias.asname or alias.name, Read(path, "." * node.level + (node.module or ""))
        else:
            first = alias.name.partition(".")[0]
            yield alias.asname or first, Read((), alias.name if alias.asname else first)


def modules_named(node: ast.AST) -> Iterator[str]:
    """What an import may load. ``from a import b`` may mean the module ``a.b``."""
    if isinstance(node, ast.ImportFrom):
        package = "." * node.level + (f"{node.module}." if node.module else "")
        yield from (package + alias.name for alias in node.names)
    elif isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)


def in_scope(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that can bind a name in the scope in which this one runs."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, _COMPREHENSIONS):
            pending += [inner.target for inner in ast.walk(node) if isinstance(inner, ast.NamedExpr)]
        elif not isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            pending += ast.iter_child_nodes(node)


def bound(*nodes: ast.AST) -> set[str]:
    """The names that these nodes may bind or delete."""
    names = set()
    for node in (inner for outer in nodes for inner in in_scope(outer)):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, (*DEFINITIONS, ast.ExceptHandler, ast.MatchAs, ast.MatchStar)) and node.name:
            names.add(node.name)
        elif isinstance(node, ast.MatchMapping) and node.rest:
            names.add(node.rest)
        names |= {name for name, _ in imported(node)}
    return names


def surely_bound(node: ast.AST) -> set[str]:
    """The names whose earlier values a statement is sure to replace."""
    if isinstance(node, ast.Assign):
        return bound(*node.targets)
    return bound(node) - {"*"} if isinstance(node, (*DEFINITIONS, *IMPORTS)) else set()


def declared_global(node: ast.AST) -> set[str]:
    return {name for inner in ast.walk(node) if isinstance(inner, ast.Global) for name in inner.names}


def reads(node: ast.AST) -> set[Read]:
    """What a node uses from outside itself."""
    match node:
        case ast.Name(name, ast.Load()) | ast.AugAssign(ast.Name(name)):
            return {Read((name,))} | _all_reads(ast.iter_child_nodes(node))
        case ast.Attribute(ctx=ast.Load()) if path := dotted(node):
            return {Read(path)}
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
            inner = _function_reads(node)
            return _all_reads(_header(node)) | inner | {replace(read, late=True) for read in inner}
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            own = bound(*(loop.target for loop in node.generators))
            inner = _without(_all_reads(ast.iter_child_nodes(node)), own)
            lazy = {replace(read, late=True) for read in inner if isinstance(node, ast.GeneratorExp)}
            return reads(node.generators[0].iter) | inner | lazy
        case ast.ClassDef(body=body):
            sources = {source for statement in body for _, source in imported(statement)}
            return sources | _all_reads(ast.iter_child_nodes(node))
        case ast.For(target, iterable, body, otherwise):
            own, inner = bound(target), set()
            for statement in body:
                inner |= {read for read in reads(statement) if read.late or read.origin or read.path[0] not in own}
                own |= surely_bound(statement)
            return inner | _all_reads([target, iterable, *otherwise])
    return _all_reads(ast.iter_child_nodes(node))


def _function_reads(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> set[Read]:
    body = [node.body] if isinstance(node, ast.Lambda) else node.body
    found = _all_reads(body)
    for name, source in (pair for statement in body for inner in in_scope(statement) for pair in imported(inner)):
        uses = [read for read in found if read.origin is None and read.path[0] == name]
        found |= {Read(source.path + read.path[1:], source.origin) for read in uses}
    parameters = {inner.arg for inner in ast.iter_child_nodes(node.args) if isinstance(inner, ast.arg)}
    return _without(found, (parameters | bound(*body)) - declared_global(node))


def _header(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> list[ast.AST]:
    returns = getattr(node, "returns", None)
    return [node.args, *getattr(node, "decorator_list", ()), *([returns] if returns else [])]


def _all_reads(nodes: Iterable[ast.AST]) -> set[Read]:
    return {read for node in nodes for read in reads(node)}


def _without(found: set[Read], names: set[str]) -> set[Read]:
    return {read for read in found if read.origin or read.path[0] not in names}
