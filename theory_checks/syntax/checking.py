"""Checks each part of a text as it is read, so that a fault of sorts or of an index has its position."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..terms.sorts import IllSorted, shape
from ..terms.text import abridged
from ..terms.tree import ONE, Call, Expr, Number, Symbol

if TYPE_CHECKING:
    from .parser import Parser


def check_part(parser: Parser, node: Expr, at: int) -> None:
    try:
        shape(node)
    except IllSorted as error:
        raise parser.error(error.cause, error.remedy, at) from None
    for index, (low, high) in _indices(parser, node):
        if _exceeds(low, index) or _exceeds(index, high):
            cause = f"The index {abridged(index)} of {abridged(node)} is out of range"
            raise parser.error(cause, f"It runs from {abridged(low)} to {abridged(high)}.", at)


def _indices(parser: Parser, node: Expr) -> list[tuple[Expr, tuple[Expr, ...]]]:
    match node:
        case Call("index", (array, *places)):
            return [(place, (ONE, size)) for place, size in zip(places, shape(array), strict=True)]
        case Call("eigenvalue" | "singular_value", (matrix, place)):
            return [(place, (ONE, shape(matrix)[1]))]
        case Call("apply", (Symbol() as head, *args)) if head in parser.domains:
            found, domain = [], parser.domains[head]
            for arg in args:
                source, domain = domain.args
                found += [(arg, source.args)] * (source.op == "..")
            return found
    return []


def _exceeds(left: Expr, right: Expr) -> bool:
    """Whether the two differ by a positive number alone, as ``n + 1`` and ``n`` do."""

    def split(side: Expr) -> tuple[tuple[Expr, ...], Number]:
        *rest, last = side.args if side.op == "+" else (side,)
        return (tuple(rest), last) if isinstance(last, Number) else ((*rest, last), Number(0))

    (ours, shift), (theirs, other) = split(left), split(right)
    return ours == theirs and bool(shift.value > other.value)
