"""Checks that vectors and scalars are used where each belongs."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache

from ..errors import InputError
from ..terms.kinds import kind
from ..terms.statement import Statement
from ..terms.text import abridged, to_text
from ..terms.tree import MINUS_INFINITY, ZERO, Binder, Call, Expr, Kind, Number, Symbol

Dimensions = Mapping[Symbol, Expr]
_TO_SCALAR = "Make a scalar of it first: norm(x), dot(x, y), or a coordinate x[i]."


def without_shapes(statement: Statement) -> Statement:
    """The statement with dimensions in its variables' domains alone, which is how this package wants it."""

    @cache
    def bare(node: Expr) -> Expr:
        if isinstance(node, Symbol):
            return node.of_kind(node.kind)
        children = [*map(bare, node.children)]
        if node.op == "Piecewise" and node.args[1].op == "Defined":
            return children[0] + 0 * children[1].args[0]
        if isinstance(node, Binder):
            return Binder(node.op, node.variable.of_kind(node.variable.kind), children[0], tuple(children[1:]))
        return ZERO if node.op == "zeros" else node.with_children(children)

    variables = tuple(replace(v, symbol=v.symbol.of_kind(v.symbol.kind)) for v in statement.variables)
    return replace(statement.map(bare), variables=variables, as_typed=lambda: statement.printed)


def dimension(expr: Expr, known: Dimensions) -> Expr | None:
    """The dimension of a vector, and ``None`` for anything else. Raises ``InputError`` if the shapes do not fit."""
    match expr:
        case Symbol():
            return known.get(expr)
        case Binder():
            _bound(expr, known)
        case Call("+" | "-", terms):
            return _shared(expr, terms, known)
        case Call("*", factors):
            sizes = [size for factor in factors if (size := dimension(factor, known))]
            if len(sizes) > 1:
                raise _error(
                    expr, "Two vectors cannot be multiplied", "Write dot(x, y), or x[i]*y[i] for a coordinate."
                )
            return sizes[0] if sizes else None
        case Call("/", (top, bottom)):
            _scalar(bottom, expr, known)
            return dimension(top, known)
        case Call("==" | "!=", sides):
            _shared(expr, [side for side in sides if side is not ZERO], known)
        case Call("dot" | "norm" | "index"):
            _on_vectors(expr, known)
        case _:
            for part in expr.args:
                _scalar(part, expr, known)
    return None


def _bound(node: Binder, known: Dimensions) -> None:
    for part in node.args:
        _scalar(part, node, known)
    inner = dict(known)
    if node.variable.kind is Kind.VECTOR:
        inner[node.variable] = _whole(node.args[0].args[0])
    if any(node.variable in size.free for symbol, size in known.items() if symbol in node.body.free):
        raise _error(node, f"{node.variable.name} is the dimension of a vector, so it cannot vary here", "Rename it.")
    _scalar(node.body, node, inner)


def _on_vectors(node: Expr, known: Dimensions) -> None:
    vectors, scalars = (node.args, ()) if node.op == "dot" else (node.args[:1], node.args[1:])
    for part in vectors:
        if dimension(part, known) is None:
            remedy = 'Declare a vector as in "x in reals^d". For scalars, write x*y and Abs(x).'
            raise _error(node, f"{abridged(part)} is a scalar, where a vector is needed", remedy)
    _shared(node, vectors, known)
    for part in scalars:
        _scalar(part, node, known)
        if node.op == "norm" and part in (ZERO, MINUS_INFINITY):
            remedy = "Count the coordinates that are not 0 with Sum(Indicator(x[i] != 0), (i, 1, d))."
            raise _error(node, "The order of a norm is positive, or oo", remedy)


def _shared(node: Expr, parts: Iterable[Expr], known: Dimensions) -> Expr | None:
    sizes = {dimension(part, known): part for part in parts}
    if len(sizes) > 1 and None in sizes:
        vector = next(part for size, part in sizes.items() if size)
        raise _error(node, f"{abridged(vector)} is a vector, but {abridged(sizes[None])} is a scalar", _TO_SCALAR)
    if len(sizes) > 1:
        listed = " but ".join(f"{abridged(part)} has dimension {size}" for size, part in sizes.items())
        raise _error(node, listed, "Give them the same dimension, written the same way.")
    return next(iter(sizes), None)


def _scalar(part: Expr, around: Expr, known: Dimensions) -> None:
    if dimension(part, known):
        raise _error(around, f"{abridged(part)} is a vector, where a scalar is needed", _TO_SCALAR)


def _whole(size: Expr) -> Expr:
    is_whole = all(kind(part) is Kind.INTEGER for part in (size, *size.free))
    if not is_whole or (isinstance(size, Number) and size.value < 1):
        raise _error(size, "A dimension is a positive integer", 'Declare it as in "d in 1..oo".')
    return size


def _error(node: Expr, cause: str, remedy: str) -> InputError:
    return InputError(cause, remedy, to_text(node))
