"""Arithmetic on numbers, columns, rows and matrices. Where shapes do not fit, the result is opaque."""

from ...terms.arithmetic import multiply
from ...terms.tree import ZERO, Call, Expr, Symbol
from .opaque import MATRIX, NUMBER, VECTOR, is_array, name_of, sort_of, unknown
from .terms import Unread

_ROW = "#^\\top"
"""A row is an unknown function of its column, until a product uses it."""
ANY = Symbol("any", VECTOR, " fixed")
"""The arbitrary vector through which the order between matrices is read."""


def row_of(column: Expr) -> Expr:
    return unknown(_ROW, VECTOR, column)


def column_of(tree: Expr) -> Expr | None:
    """That of which it is the transpose, if it is a row."""
    return tree.args[1] if name_of(tree) == _ROW and sort_of(tree) == VECTOR else None


def transposed(tree: Expr) -> Expr:
    if sort_of(tree) == VECTOR:
        return column_of(tree) or row_of(tree)
    return Call("transpose", (tree,)) if is_array(tree) else unknown(_ROW, NUMBER, tree)


def times(left: Expr, right: Expr) -> Expr:
    sorts, row, right_row = (sort_of(left), sort_of(right)), column_of(left), column_of(right)
    if NUMBER in sorts:
        factor, array = (left, right) if sorts[0] == NUMBER else (right, left)
        return row_of(multiply(factor, column)) if (column := column_of(array)) else multiply(factor, array)
    if row and sorts[1] == MATRIX:
        return row_of(multiply(transposed(right), row))
    if row and not right_row:
        return Call("dot", (row, right))
    if right_row and sorts[0] == VECTOR and not row:
        return Call("outer", (left, right_row))
    if sorts[0] == MATRIX and not right_row:
        return multiply(left, right)
    return unknown("# #", VECTOR if MATRIX in sorts else NUMBER, left, right)


def quotient(top: Expr, bottom: Expr) -> Expr:
    if bottom is ZERO:
        raise Unread("it divides by 0")
    if is_array(bottom):
        return unknown(r"\frac{#}{#}", sort_of(top), top, bottom)
    return row_of(column / bottom) if (column := column_of(top)) else top / bottom


def alike(parts: list[Expr]) -> list[Expr]:
    """The parts of a sum or the sides of a relation, with one shape."""
    sort = max(map(sort_of, parts), key=lambda sort: len(sort.shape))
    if all(sort_of(part) == sort for part in parts):
        return parts
    zero: Expr = Call("zeros", sort.shape)
    zero = row_of(zero) if any(map(column_of, parts)) else zero
    return [
        part if sort_of(part) == sort else zero if part is ZERO else unknown("misfit", sort, part) for part in parts
    ]


def tested(array: Expr, is_loewner: bool) -> Expr:
    """An order entry by entry does not hold at every vector, so it has one of its own."""
    if sort_of(array) == VECTOR:
        return Call("dot", (unknown("any_entry", VECTOR), array))
    if is_loewner:
        return Call("dot", (ANY, multiply(array, ANY)))
    return Call("trace", (multiply(unknown("Any", MATRIX), array),))
