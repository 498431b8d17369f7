"""Finds a generator that a claim's code makes and drops, as when ``yield from`` is forgotten.

Its body never starts, so none of its relations is ever made, and only the source can show the slip.
"""

import ast
import inspect
import linecache
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from types import CodeType, FunctionType
from typing import Any

from ..own_code import is_authors
from .findings import LostRelation


def refuse_idle_generators(function: Callable[..., Any]) -> None:
    """Look through the function, and through those of the author's that it names."""
    pending, seen = [function], set()
    while pending:
        current = _plain(pending.pop())
        if current is None or current in seen or not is_authors(current.__code__.co_filename):
            continue
        seen.add(current)
        code = current.__code__
        scope = (
            {"map": map} | current.__globals__ | _closure(current) | dict.fromkeys(code.co_varnames + code.co_cellvars)
        )
        scope |= {inner.co_name: inner for inner in code.co_consts if isinstance(inner, CodeType)}
        nodes = list(_nodes(code))
        read = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
        for value in (value for node in nodes for value in _never_iterated(node, read)):
            if _makes_a_generator(value, scope):
                message = f"{ast.unparse(value):.60} is a generator that is never run. Put `yield from` before it."
                raise LostRelation(message, (code.co_filename, value.lineno))
        pending += [_named(node, scope) for node in nodes if isinstance(node, ast.Name | ast.Attribute)]


def _never_iterated(node: ast.AST, read: set[str]) -> list[ast.expr]:
    """The parts of a node whose values are dropped, or only tested for truth."""
    match node:
        case ast.Expr(value) | ast.Assert(value) | ast.If(value) | ast.IfExp(value):
            return [value]
        case ast.Assign([ast.Name(name)], value) if name not in read:
            return [value]
        case ast.BoolOp(_, values):
            return values[:-1]
    return []


def _plain(value: Any) -> FunctionType | None:
    """The Python function behind a partial, a method or a decorator."""
    if isinstance(value, partial):
        return _plain(value.func)
    function = inspect.unwrap(value.__func__ if inspect.ismethod(value) else value) if callable(value) else None
    return function if isinstance(function, FunctionType) else None


def _closure(function: FunctionType) -> dict[str, Any]:
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # The cell is still empty.
            values[name] = cell.cell_contents
    return values


def _nodes(code: CodeType) -> Iterator[ast.AST]:
    for definition in _definitions(code.co_filename).get(code.co_firstlineno, ()):
        yield from ast.walk(definition)


@lru_cache
def _definitions(file: str) -> dict[int, list[ast.AST]]:
    """The functions of a file, by first line."""
    found: dict[int, list[ast.AST]] = {}
    for node in ast.walk(ast.parse("".join(linecache.getlines(file)))):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            found.setdefault([*getattr(node, "decorator_list", ()), node][0].lineno, []).append(node)
    return found


def _named(node: ast.expr, scope: Mapping[str, Any]) -> Any:
    match node:
        case ast.Name(name):
            return scope.get(name)
        case ast.Attribute(owner, name):
            return inspect.getattr_static(_named(owner, scope), name, None)
    return None


def _makes_a_generator(node: ast.expr, scope: Mapping[str, Any]) -> bool:
    if not isinstance(node, ast.Call):
        return isinstance(node, ast.GeneratorExp)
    called = _named(node.func, scope)
    if isinstance(called, CodeType):
        return bool(called.co_flags & inspect.CO_GENERATOR)
    return called is map or inspect.isgeneratorfunction(called)
