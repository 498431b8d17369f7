"""What importing a statement does: declare claims, or perhaps change data that other statements made."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from ..paper import Claim
from . import python_ast as syntax
from .sources import Module, Sources

_MAKE_NO_DATA = {
    *("Paper", "Fraction", "fmpq", "range", "len", "abs", "int", "float", "str", "round", "format", "join"),
    *("dataclass", "staticmethod", "classmethod", "property"),
}
_CHANGE_NOTHING = _MAKE_NO_DATA | {
    *("list", "tuple", "dict", "set", "frozenset", "sorted", "reversed", "zip", "enumerate", "sum", "min", "max"),
    *("items", "keys", "values", "get", "copy", "getattr", "print", "partial", "cache", "lru_cache", "wraps"),
    *("define", "erratum", "experiment"),
}
_TAKE_OUT = ("pop", "popitem", "popleft", "heappop", "next")
_CONTAINERS = (ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp, ast.GeneratorExp)


class Effects:
    """Any call may change all that it can reach, except a claim's declaration and calls that are known to read."""

    def __init__(self, sources: Sources, claims: Iterable[Claim]) -> None:
        self._sources = sources
        self._by_line = cache(_statements_by_line)
        self.declarations_in = cache(lambda statement: self.declarations.intersection(ast.walk(statement.node)))
        trails = [list(self.trail(claim)) for claim in claims]
        on_trails = {node for trail in trails for node, _ in trail}
        acts = cache(lambda function: _evidently_acts(function, on_trails))
        takes_out = cache(_takes_out)
        self.declarations = set(on_trails)
        """The statements, at any depth, that do nothing but declare claims."""
        for trail in trails:
            is_called_for_effect = False
            for node, function in trail:
                is_called_for_effect |= takes_out(node)
                if is_called_for_effect:
                    self.declarations.discard(node)
                is_called_for_effect |= acts(function)
        nodes = [node for module in sources.modules.values() for node in module.nodes if node not in on_trails]
        self._lists_subclasses = any(syntax.last_word(node) == "__subclasses__" for node in nodes)
        self.defined = {node.name for node in nodes if isinstance(node, syntax.DEFINITIONS)}
        """An author's function may have a familiar name, and do anything."""

    def trail(self, claim: Claim) -> Iterator[tuple[ast.stmt, ast.AST | None]]:
        """The statements that were running as a claim was declared, innermost first, each with its function."""
        for file, line in claim.trail:
            module = self._sources.modules.get(Path(file))
            if module and len(found := self._by_line(module).get(line, [])) == 1:
                yield found[0]

    def may_act(self, module: Module, node: ast.AST) -> bool:
        return any(
            _stores(inner)
            or isinstance(inner, ast.AugAssign)
            or (isinstance(inner, ast.ClassDef) and bool(inner.bases or inner.keywords))
            or any(not self._is_known(module, callee, _CHANGE_NOTHING) for callee in _callees(inner))
            for inner in syntax.executed(node)
        )

    def holds_data(self, module: Module, node: ast.AST) -> bool:
        """Whether it may make something that a call can change, unlike a number, a string or a plain function."""
        return bool(syntax.declared_global(node)) or any(
            isinstance(inner, _CONTAINERS)
            or (isinstance(inner, ast.ClassDef) and self._lists_subclasses)
            or any(not self._is_known(module, callee, _MAKE_NO_DATA) for callee in _callees(inner))
            for inner in syntax.executed(node)
        )

    def libraries_set(self, module: Module, node: ast.AST) -> set[str]:
        """Those whose settings it may change, as ``ctx.prec = 20`` and ``np.seterr(...)`` do."""
        # Within a function, most calls for effect change an argument, as np.fill_diagonal does.
        within = (
            inner for inner in ast.walk(node) if _stores(inner) or syntax.called(inner).startswith(("set", "seed"))
        )
        origins = {module.origins.get(_root(each), "") for each in [*within, *filter(_is_act, syntax.executed(node))]}
        libraries = {origin.partition(".")[0] for origin in origins if not self._sources.find(module, origin)}
        return libraries - {"", "hypothesis"}  # Its settings are ours to choose, and `assume` changes none.

    def _is_known(self, module: Module, callee: ast.expr, names: set[str]) -> bool:
        is_strategy = module.origins.get(_root(callee), "").partition(".")[0] == "hypothesis"
        name = syntax.last_word(callee)
        is_library = name in module.origins and not self._sources.find(module, module.origins[name])
        is_alias = isinstance(callee, ast.Name) and name in module.binders and not is_library
        return is_strategy or (name in names and name not in self.defined and not is_alias)


def sets_attributes(node: ast.AST) -> bool:
    """Such code can change anything that it reaches, even a function or a class. ``self.x = ...`` changes only data."""
    return any(
        (isinstance(inner, ast.Attribute) and _stores(inner) and syntax.dotted(inner.value) != ("self",))
        or syntax.last_word(inner) in ("setattr", "delattr", "__dict__", "__kwdefaults__", "__globals__")
        for inner in ast.walk(node)
    )


def _evidently_acts(function: ast.AST | None, apart_from: set[ast.stmt]) -> bool:
    body = [node for statement in getattr(function, "body", ()) for node in syntax.executed(statement)]
    others = (node for node in body if node not in apart_from)
    return any(_is_act(node) or _takes_out(node) or isinstance(node, ast.Global | ast.Nonlocal) for node in others)


def _takes_out(node: ast.AST) -> bool:
    return any(syntax.called(inner) in _TAKE_OUT for inner in syntax.executed(node))


def _is_act(node: ast.AST) -> bool:
    """A store into an object, or a call that is made for its effect."""
    return _stores(node) or (isinstance(node, ast.Expr) and syntax.called(node.value) not in ("", *_CHANGE_NOTHING))


def _stores(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load)


def _callees(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, syntax.DEFINITIONS):
        return [each.func if isinstance(each, ast.Call) else each for each in node.decorator_list]
    return [node.func] if isinstance(node, ast.Call) else []


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Expr | ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _statements_by_line(module: Module) -> dict[int, list[tuple[ast.stmt, ast.AST | None]]]:
    """The statements that can declare a claim, each with the function that it is in."""
    found: dict[int, list[tuple[ast.stmt, ast.AST | None]]] = defaultdict(list)
    pending: list[tuple[ast.AST, ast.AST | None]] = [(module.tree, None)]
    while pending:
        node, function = pending.pop()
        if isinstance(node, ast.Expr | ast.Assign | ast.AnnAssign | ast.Return):
            lines = syntax.lines(node)
        elif isinstance(node, ast.FunctionDef):
            lines, pending = (
                range(syntax.lines(node).start, node.lineno),
                pending + [(each, node) for each in node.body],
            )
        else:
            pending += [(child, function) for child in ast.iter_child_nodes(node)]
            continue
        for line in lines:
            found[line].append((node, function))
    return found
