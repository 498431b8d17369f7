"""Reads notions: functions and conditions that a paper names, and explains in words, but does not define."""

from ..errors import InputError
from ..terms.tree import Call, Definition, Kind, Sort, Symbol
from .parser import Parser
from .tokens import END

_ARGUMENTS = {"vector": Kind.VECTOR, "matrix": Kind.MATRIX, "function": Kind.FUNCTION, "random": Kind.OUTCOME}
_VALUES = {"real": Kind.REAL, "integer": Kind.INTEGER, "condition": Kind.TRUTH}


def parse_notion(signature: str, declaration: str) -> Definition:
    """The whole declaration is the origin of its symbol, so two notions are one only if they are declared alike."""
    usage = (
        f'Write it as in "size(d, f: function) -> real". An argument is a number, or a {", ".join(_ARGUMENTS)}; '
        f"a value is {', '.join(_VALUES)}."
    )
    parser = Parser(signature, {}, {})

    def one_of(kinds: dict[str, Kind]) -> Kind:
        if (word := parser.name(usage)) not in kinds:
            raise parser.error(f"{word} is not a kind of thing here", usage, parser.at - 1)
        return kinds[word]

    def parameter() -> Symbol:
        return Symbol(parser.name(usage), one_of(_ARGUMENTS) if parser.accept(":") else Kind.COMPLEX)

    name = parser.name(usage)
    parameters = [x for x in parser.sequence(parameter, ")") if isinstance(x, Symbol)] if parser.accept("(") else []
    value = one_of(_VALUES) if parser.accept("->") else Kind.REAL
    parser.expect(END)
    if len({x.name for x in parameters}) < len(parameters):
        raise InputError("Two parameters have the same name", "Rename one.", signature)
    head = Symbol(name, Sort(value, (), (Sort(Kind.REAL),)), declaration)
    return Definition(name, tuple(parameters), Call("notion", (head, *parameters)))
