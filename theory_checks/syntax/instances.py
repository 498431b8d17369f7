"""Reads the exact value of a variable of any sort, as a witness gives it."""

from collections.abc import Mapping

from ..terms.build import lambda_, substitute
from ..terms.general import OUTCOME, shaped
from ..terms.sorts import sort_of
from ..terms.tree import Expr, Kind, Sort, Symbol
from .settling import SettlingParser
from .tokens import END

_USAGE = "Write a function or a sequence as in Lambda(x, x**2)."


def parse_instance(text: str, symbol: Symbol, sizes: Mapping[Symbol, Expr] | None = None) -> Expr:
    """A closed tree that may stand for the symbol. ``sizes`` has values for the symbols of its dimensions.

    >>> parse_instance("Table((1/3, 0), (2/3, 5))", Symbol("X", Sort(Kind.REAL, (), (Sort(Kind.OUTCOME),))))
    Table((1/3, 0), (2/3, 5))
    """
    parser, wanted = SettlingParser(text, {}, {}), symbol.sort.map(lambda size: substitute(size, sizes or {}))
    value = read_instance(parser, wanted)
    parser.expect(END)
    if value.free or (found := sort_of(value))[1:] != wanted[1:]:
        raise parser.error(f"This is not of the sort of {symbol.name}", "See its domain, and its dimensions.", 0)
    if wanted.parameters and found.kind > wanted.kind:
        remedy = "Put re(...) round it, or floor(...) for integers."
        raise parser.error(f"The form of this does not show that {symbol.name} has values of its kind", remedy, 0)
    return value


def read_instance(parser: SettlingParser, sort: Sort) -> Expr:
    if not sort.parameters:
        return shaped(parser.value(), sort.shape)
    first, rest = sort.parameters[0], sort._replace(parameters=sort.parameters[1:])
    if first.kind is Kind.OUTCOME:
        return lambda_(OUTCOME, read_instance(parser, rest))
    if not parser.accept("Lambda"):
        raise parser.error("A function is needed here", _USAGE)
    parser.expect("(", _USAGE)
    variable = Symbol(parser.name(_USAGE), first)
    parser.expect(",", _USAGE)
    parser.enter([variable])
    body = read_instance(parser, rest)
    parser.expect(")", _USAGE)
    return lambda_(variable, body)
