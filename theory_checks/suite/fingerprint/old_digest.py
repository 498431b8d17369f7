"""The digest of a Python claim's code that locks of version 1 hold. It must never change, or they would fail."""

import ast
import hashlib
import inspect
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

_DETAILS = ("where", "title", "note", "uses", "scope")


class Fingerprints:
    """Digests a function with the functions, classes and constants that it names within the given files."""

    def __init__(self, files: list[Path]) -> None:
        self._files = files
        self._module = cache(_Module)

    def of(self, function: Callable[..., Any]) -> str:
        code = getattr(inspect.unwrap(getattr(function, "func", function)), "__code__", None)
        if code is None or Path(code.co_filename) not in self._files:
            return ""
        file = Path(code.co_filename)
        pending = [(file, node) for node in self._module(file).functions[code.co_firstlineno]]
        seen: set[ast.AST] = set()
        while pending:
            file, node = pending.pop()
            if node not in seen:
                seen.add(node)
                names = {item.id for item in ast.walk(node) if isinstance(item, ast.Name)}
                pending += [found for name in names for found in self._definitions(file, name, frozenset())]
        return hashlib.sha256("\n".join(sorted(map(_canonical, seen))).encode()).hexdigest()[:12]

    def _definitions(self, file: Path, name: str, visited: frozenset[Path]) -> Iterator[tuple[Path, ast.AST]]:
        module = self._module(file)
        yield from ((file, node) for node in module.bindings.get(name, ()))
        if name in module.imports:
            stem, original = module.imports[name]
            sources = [other for other in self._files if other.stem == stem and other not in visited]
            for source in [other for other in sources if other.parent == file.parent] or sources:
                yield from self._definitions(source, original, visited | {file})


class _Module:
    def __init__(self, file: Path) -> None:
        tree = _WithoutProse().visit(ast.parse(file.read_bytes()))
        self.functions: dict[int, list[ast.AST]] = defaultdict(list)
        self.bindings: dict[str, list[ast.AST]] = defaultdict(list)
        self.imports: dict[str, tuple[str, str]] = {}
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.Lambda):
                self.functions[min(item.lineno for item in [node, *getattr(node, "decorator_list", ())])].append(node)
        for node in tree.body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                self.bindings[node.name].append(node)
            elif isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
                for item in ast.walk(node):
                    if isinstance(item, ast.Name) and isinstance(item.ctx, ast.Store):
                        self.bindings[item.id].append(node)
            elif isinstance(node, ast.ImportFrom):
                stem = (node.module or "").rpartition(".")[2]
                self.imports |= {alias.asname or alias.name: (stem, alias.name) for alias in node.names}


class _WithoutProse(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Attribute) and node.func.attr in ("property", "experiment"):
            node.func, node.args = ast.Constant(node.func.attr), []
            node.keywords = [keyword for keyword in node.keywords if keyword.arg not in _DETAILS]
        elif isinstance(node.func, ast.Name) and node.func.id == "Paper":
            node.keywords = []
        return self.generic_visit(node)


def _canonical(node: Any) -> str:
    """Like ``ast.dump``, less the empty fields, which each new Python adds to."""
    if isinstance(node, ast.AST):
        fields = [f"{name}={_canonical(value)}" for name, value in ast.iter_fields(node) if value not in (None, [])]
        return f"{type(node).__name__}({','.join(sorted(fields))})"
    return f"[{','.join(map(_canonical, node))}]" if isinstance(node, list) else ascii(node)
