"""Variables with their domains, and how they are read."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ..syntax.parser import Parser
from ..syntax.tokens import END
from .logic import at_most, less
from .text import SIGN, to_text
from .tree import INFINITIES, INFINITY, MINUS_INFINITY, Expr, Kind, Number, Symbol

WHOLE_SETS = {"integers": Kind.INTEGER, "reals": Kind.REAL, "complexes": Kind.COMPLEX}
_USAGE = 'Write a domain as in "x in [0, 1]", "x in (0, oo)", "n in 1..oo", "x in reals" or "z in complexes".'


@dataclass(frozen=True)
class Variable:
    """A symbol that runs between two ends, which may use earlier variables. An infinite end is open."""

    symbol: Symbol
    low: Expr = MINUS_INFINITY
    high: Expr = INFINITY
    low_open: bool = True
    high_open: bool = True
    dimension: Expr | None = None

    @classmethod
    def closed(cls, symbol: Symbol, low: Expr, high: Expr) -> "Variable":
        return cls(symbol, low, high, low in INFINITIES, high in INFINITIES)

    @property
    def bounds(self) -> tuple[Expr, ...]:
        """The finite ends, as relations."""
        lower = (less if self.low_open else at_most)(self.low, self.symbol)
        upper = (less if self.high_open else at_most)(self.symbol, self.high)
        return tuple(bound for bound, end in ((lower, self.low), (upper, self.high)) if end not in INFINITIES)

    def map(self, change: Callable[[Expr], Expr]) -> "Variable":
        dimension = self.dimension and change(self.dimension)
        return replace(self, low=change(self.low), high=change(self.high), dimension=dimension)

    def __str__(self) -> str:
        name, low, high = self.symbol.name, to_text(self.low), to_text(self.high)
        if self.dimension:
            size = to_text(self.dimension)
            return f"{name} in reals^{size if isinstance(self.dimension, Symbol | Number) else f'({size})'}"
        if (self.low, self.high) == (MINUS_INFINITY, INFINITY):
            return f"{name} in {next(word for word, kind in WHOLE_SETS.items() if kind is self.symbol.kind)}"
        if self.symbol.kind is Kind.INTEGER:
            return f"{name} in {low}..{high}"
        return f"{name} in {'(' if self.low_open else '['}{low}, {high}{')' if self.high_open else ']'}"


def read_domain(parser: Parser) -> list[Variable]:
    """``x in SET``, or ``x, y in SET``."""
    names = [parser.name(_USAGE)]
    while parser.accept(","):
        names.append(parser.name(_USAGE))
    if not parser.accept("in"):
        raise parser.error("Expected `in`", _USAGE)
    shared = _read_set(parser, names[0])
    if parser.tokens[parser.at] in (",", ";", "and"):
        raise parser.error("This holds more than one domain", "Give each its own --for, or its own item in a list.")
    parser.expect(END)
    for position, name in enumerate(names):
        if name in parser.scope or name in names[:position]:
            raise parser.error(
                f"{name} is declared twice", "Keep one domain, and put further limits under given.", 2 * position
            )
    return [shared, *(replace(shared, symbol=Symbol(name, shared.symbol.kind)) for name in names[1:])]


def _read_set(parser: Parser, name: str) -> Variable:
    opening = parser.tokens[parser.at]
    if opening in WHOLE_SETS:
        parser.at += 1
        if opening == "reals" and parser.accept("**"):
            return Variable(Symbol(name, Kind.VECTOR), dimension=parser.value(SIGN))
        if opening == "reals" and (raised := parser.tokens[parser.at])[:1] == "^" and raised[1:].isdigit():
            parser.at += 1
            return Variable(Symbol(name, Kind.VECTOR), dimension=Number(int(raised[1:7])))
        return Variable(Symbol(name, WHOLE_SETS[opening]))
    if ".." in parser.tokens and opening != "[":
        low = parser.value(infinite=True)
        parser.expect("..", _USAGE)
        return Variable.closed(Symbol(name, Kind.INTEGER), low, parser.value(infinite=True))
    if opening not in ("[", "("):
        raise parser.error("This is not a set", _USAGE)
    parser.at += 1
    low = parser.value(infinite=True)
    parser.expect(",", _USAGE)
    high = parser.value(infinite=True)
    high_open = parser.accept(")")
    if not high_open:
        parser.expect("]", _USAGE)
    return Variable(Symbol(name), low, high, opening == "(" or low in INFINITIES, high_open or high in INFINITIES)
