"""Reads sets, and variables that range over them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..terms.sets import OUTCOMES, carrier, integer_range, interval
from ..terms.signatures import ARRAY_SETS, INTERVALS, NUMBER_SETS
from ..terms.text import SIGN
from ..terms.tree import Call, Expr, Number, Symbol
from ..terms.variables import Variable
from .tokens import END

if TYPE_CHECKING:
    from .parser import Parser

_USAGE = 'Write a domain as in "x in [0, 1]", "x in (0, oo)", "n in 1..oo", "x in reals" or "z in complexes".'


def read_variables(parser: Parser) -> list[Variable]:
    """A whole text of the form ``x in SET``, or ``x, y in SET``."""
    symbols, domain = read_members(parser)
    if parser.tokens[parser.at] in (",", ";", "and"):
        raise parser.error("This holds more than one domain", "Give each its own --for, or its own item in a list.")
    parser.expect(END)
    for position, symbol in enumerate(symbols):
        if symbol.name in parser.scope or symbol in symbols[:position]:
            remedy = "Keep one domain, and put further limits under given."
            raise parser.error(f"{symbol.name} is declared twice", remedy, 2 * position)
    parser.domains.update(dict.fromkeys(symbols, domain))
    return [Variable.within(symbol, domain) for symbol in symbols]


def read_members(parser: Parser) -> tuple[list[Symbol], Expr]:
    names = [parser.name(_USAGE)]
    while parser.accept(","):
        names.append(parser.name(_USAGE))
    if not parser.accept("in"):
        raise parser.error("Expected `in`", _USAGE)
    domain = read_set(parser)
    sort = carrier(domain)
    sort = sort.map(parser.settled) if sort.shape or sort.parameters else sort
    return [Symbol(name, sort) for name in names], domain


def read_set(parser: Parser) -> Expr:
    if parser.knows_kernel_forms and parser.accept("partial"):
        parser.expect("(")
        return Call("partial", parser.sequence(lambda: read_set(parser), ")"))
    if parser.tokens[parser.at] == "random" and "random" not in parser.scope:
        parser.at += 1
        if (values := read_set(parser)).op == "->":
            raise parser.error("A random variable is a number, a vector or a matrix", "Write 1..n -> random reals.")
        return Call("->", (OUTCOMES, values))
    found = _read_numbers(parser)
    if parser.tokens[parser.at] == END:
        return found
    if found.op in ("reals", *INTERVALS):
        if parser.accept("**"):
            is_bracketed = parser.accept("(")
            sizes = parser.sequence(parser.value, ")") if is_bracketed else (parser.value(SIGN),)
            if len(sizes) not in (1, 2):
                raise parser.error("An array has one dimension or two", "Write reals^d or reals^(m, n).", parser.at - 1)
            found = Call("matrices" if sizes[1:] else "vectors", (found, *sizes))
        elif (raised := parser.tokens[parser.at])[:1] == "^" and raised[1:].isdigit():
            parser.at += 1
            found = Call("vectors", (found, Number(int(raised[1:7]))))
    return Call("->", (found, read_set(parser))) if parser.accept("->") else found


def _read_numbers(parser: Parser) -> Expr:
    opening = parser.tokens[parser.at]
    if opening in NUMBER_SETS or (opening == "outcomes" and parser.knows_kernel_forms):
        parser.at += 1
        return Call(opening)
    if opening in ARRAY_SETS and opening != "matrices" and not _is_a_range(parser):
        parser.at += 1
        parser.expect("(", f"Write {opening}(n).")
        size = parser.value()
        parser.expect(")", f"Write {opening}(n).")
        return Call(opening, (size,))
    if opening != "[" and _is_a_range(parser):
        low = parser.value(infinite=True)
        parser.expect("..", _USAGE)
        return integer_range(low, parser.value(infinite=True))
    if opening not in ("[", "("):
        raise parser.error("This is not a set", _USAGE)
    parser.at += 1
    low = parser.value(infinite=True)
    parser.expect(",", _USAGE)
    high = parser.value(infinite=True)
    high_open = parser.accept(")")
    if not high_open:
        parser.expect("]", _USAGE)
    return interval(low, high, opening == "(", high_open)


def _is_a_range(parser: Parser) -> bool:
    """Whether ``..`` comes before this set ends."""
    depth = 0
    for token in parser.tokens[parser.at :]:
        depth += (token in ("(", "[")) - (token in (")", "]"))
        if token == ".." or depth < 0 or (not depth and token in (",", "->")):
            return token == ".."
    return False
