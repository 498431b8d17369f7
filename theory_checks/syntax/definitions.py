"""An author's own functions and constants."""

from collections.abc import Iterator, Mapping

from ..errors import InputError
from ..terms.statement import Statement
from ..terms.text import to_text
from ..terms.tree import Definition, Expr, Use, walk
from .notions import parse_notion
from .parser import CALLABLE, CONSTANTS, parse_definition
from .tokens import ABSTRACT


class Definitions(Mapping[str, Definition]):
    def __init__(self) -> None:
        self._by_name: dict[str, Definition] = {}

    def define(self, text: str) -> Definition:
        """Add ``name(parameters) = body`` or ``name = body``. The body may use earlier definitions."""
        if ABSTRACT in text:
            definition = parse_notion(text.partition(ABSTRACT)[0], text)
        else:
            definition = parse_definition(text, self._by_name)
        name = definition.name
        if name in CALLABLE or name in CONSTANTS:
            raise InputError(f"{name} is built in", "Choose another name.", text, text.find(name))
        if self._by_name.setdefault(name, definition) != definition:
            earlier = definition_text(self._by_name[name])
            raise InputError(f"{name} is already defined, as {earlier}", "Choose another name.", text, text.find(name))
        return definition

    def __getitem__(self, name: str) -> Definition:
        return self._by_name[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)


def definition_text(definition: Definition) -> str:
    if definition.notion:
        return definition.notion.origin
    return f"{to_text(Use(definition, definition.parameters))} = {to_text(definition.body)}"


def definitions_in_order(*printed: Expr) -> list[Definition]:
    """The definitions that the trees use, directly or through others, each after those that it uses."""
    found: dict[Definition, None] = {}

    def visit(*trees: Expr) -> None:
        for node in walk(*trees):
            if isinstance(node, Use) and node.definition not in found:
                visit(node.definition.body)
                found[node.definition] = None

    visit(*printed)
    return list(found)


def definitions_in(*printed: Expr) -> list[Definition]:
    """The same, by name."""
    return sorted(definitions_in_order(*printed), key=lambda definition: definition.name)


def definitions_used(statement: Statement) -> tuple[str, ...]:
    return tuple(map(definition_text, definitions_in(*statement.printed.trees)))
