"""Exact rewritings of trees with vectors in them: guards, bilinearity, and sums over coordinates."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import filterfalse

from ..semantics.conditions import defined_when, tidy, undefined_when
from ..syntax.settling import template
from ..terms.arithmetic import add, multiply
from ..terms.build import call, rebuild, replace, substitute
from ..terms.kinds import kind
from ..terms.logic import ORDERS, all_of, any_of, at_most, equal, less, negate
from ..terms.statement import Statement
from ..terms.tree import (
    INFINITIES,
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Binder,
    Call,
    Expr,
    Kind,
    Number,
    Symbol,
    as_integer,
    fresh,
    walk,
)
from .joint import iterated
from .knowledge import as_real, guarded, has
from .shapes import Dimensions, dimension
from .terms import Unsuited, monomials

Change = Callable[[Expr, Dimensions], Expr]
TWO = Number(2)


def dimensions_of(statement: Statement) -> dict[Symbol, Expr]:
    return {variable.symbol: variable.dimension for variable in statement.variables if variable.dimension}


def vectors_in(expr: Expr) -> list[Symbol]:
    return sorted((symbol for symbol in expr.free if symbol.kind is Kind.VECTOR), key=lambda symbol: symbol.name)


def is_vector(expr: Expr) -> bool:
    return (expr.op == "symbol" and kind(expr) is Kind.VECTOR) or (
        expr.op in ("+", "-", "*", "/") and any(map(is_vector, expr.args))
    )


def changed(expr: Expr, known: Dimensions, change: Change) -> Expr:
    """Applies a change to each node, from the inside out."""
    if expr.is_plain and not vectors_in(expr):
        return expr
    children = [changed(arg, known, change) for arg in expr.args]
    if isinstance(expr, Binder):
        is_drawn = expr.variable.kind is Kind.VECTOR
        inner = {**known, expr.variable: expr.args[0].args[0]} if is_drawn else known
        children.insert(0, changed(expr.body, inner, change))
    return change(rebuild(expr, children), known)


def combination(vector: Expr) -> dict[Symbol, Expr]:
    """The coefficient of each named vector."""
    if isinstance(vector, Symbol):
        return {vector: ONE}
    if vector.op == "+":
        parts = list(map(combination, vector.args))
        return {x: add(*(part[x] for part in parts if x in part)) for some in parts for x in some}
    inner = next(filter(is_vector, vector.args))
    rest = [arg for arg in vector.args if arg is not inner]
    scale = {"-": lambda c: -c, "/": lambda c: c / rest[0], "*": lambda c: multiply(c, *rest)}[vector.op]
    return {x: scale(coefficient) for x, coefficient in combination(inner).items()}


def norm(vector: Expr, order: Expr = TWO) -> Expr:
    return Call("norm", (vector,) if order is TWO else (vector, order))


def order_of(node: Expr) -> Expr:
    return node.args[1] if node.args[1:] else TWO


def coordinate(vector: Expr, position: Expr) -> Expr:
    return Call("index", (vector, position))


def inner_product(left: Expr, right: Expr) -> Expr:
    """Multiplied out, over pairs of named vectors."""
    pairs = ((a * b, x, y) for x, a in combination(left).items() for y, b in combination(right).items())
    return add(*(c * (norm(x) ** 2 if x is y else Call("dot", tuple(sorted((x, y), key=str)))) for c, x, y in pairs))


def with_guards(expr: Expr, known: Dimensions) -> Expr:
    """Writes out where a vector operation, an extremum or a joint expectation is undefined: later steps do not ask."""
    return _guard_positions(changed(iterated(expr), known, _guard), known, frozenset())


def where_defined(expr: Expr) -> Expr:
    """For a tree with its guards, a formula that is defined everywhere, and true exactly where the tree is defined."""
    needs = all_of(*map(where_defined, expr.children))
    match expr:
        case Call("Piecewise", (value, condition)):
            return all_of(where_defined(condition), condition, where_defined(value))
        case Binder() | Call("Piecewise" | "and" | "or"):
            is_finite = expr.op in ("Sum", "Product") and not {*expr.args} & {*INFINITIES}
            if needs is TRUE and (is_finite or expr.op in ("and", "or") or expr.args[-1] is TRUE):
                return TRUE
        case Call(op, sides) if op in ORDERS:
            return all_of(needs, *(tidy(equal(call("im", side), 0)) for side in sides))
        case _ if (own := defined_when(expr)) is TRUE or undefined_when(expr) is negate(own):
            return all_of(needs, own)
    raise Unsuited


def in_range(position: Expr, size: Expr) -> Expr:
    return TRUE if position is ONE else tidy(template("integer(i) and 1 <= i and i <= d", i=position, d=size))


def _guard(node: Expr, known: Dimensions) -> Expr:
    match node:
        case Call("*", parts) if is_vector(node):
            factor = multiply(*filterfalse(is_vector, parts))
            return node if as_real(factor) is factor else as_real(factor) * next(filter(is_vector, parts))
        case Call("/", (top, bottom)) if is_vector(top):
            return top / as_real(bottom)
        case Call("==" | "!=" as op, (left, right)) if is_vector(left) or is_vector(right):
            return call(op, norm(left - right), 0)
        case Call("norm", (vector, order)) if order is not INFINITY:
            return guarded(norm(vector, order), tidy(less(0, order)))
        case Binder("Sup" | "Inf", _, _, (Call("[]", (low, high)),)):
            return guarded(node, tidy(at_most(low, high)))
        case Call("index", (vector, position)):
            return add(*(factor * coordinate(x, position) for x, factor in combination(vector).items()))
    return node


def _guard_positions(expr: Expr, known: Dimensions, safe: frozenset[tuple[Expr, Expr]]) -> Expr:
    """``safe`` holds the positions that are known to lie within a dimension."""
    if not has(expr, "index"):
        return expr
    args = [_guard_positions(arg, known, safe) for arg in expr.args]
    if isinstance(expr, Binder):
        x, body = expr.variable, expr.body
        inner = {**known, x: args[0].args[0]} if x.kind is Kind.VECTOR else known
        kept = frozenset(pair for pair in safe if x not in pair[0].free | pair[1].free)
        sizes = list(_indexed_sizes(expr, known)) if expr.op in ("Sum", "Product") else []
        node = rebuild(expr, [_guard_positions(body, inner, kept | {(x, size) for size in sizes}), *args])
        return guarded(node, all_of(*(_fits(args[0], args[1], size) for size in sizes)))
    if expr.op != "index" or expr.args[1] is ONE or (expr.args[1], size := _size(expr.args[0], known)) in safe:
        return rebuild(expr, args)
    return guarded(rebuild(expr, args), in_range(args[1], size))


def _indexed_sizes(node: Binder, known: Dimensions) -> Iterator[Expr]:
    """The dimensions that the whole range of a sum must fit in."""
    is_always_read = not any(part.op == "Piecewise" or isinstance(part, Binder) for part in walk(node.body))
    positions = (part for part in walk(node.body) if part.op == "index" and part.args[1] is node.variable)
    for size in dict.fromkeys(known[x] for part in positions if (x := part.args[0]) in node.free):
        if (is_always_read and INFINITY not in node.args) or node.args == (ONE, size):
            yield size


def _fits(low: Expr, high: Expr, size: Expr) -> Expr:
    return tidy(any_of(all_of(at_most(1, low), at_most(high, size)), less(high, low)))


def _size(vector: Expr, known: Dimensions) -> Expr:
    size = dimension(vector, known)
    assert size is not None
    return size


def multiplied_out(node: Expr) -> Expr:
    """An inner product over named vectors; a norm with its scalar factor outside, or its even power expanded."""
    match node:
        case Call("dot", (left, right)):
            return inner_product(left, right)
        case Call("norm", (vector, *_)) if len(parts := combination(vector)) == 1:
            ((x, factor),) = parts.items()
            return norm(x, order_of(node)) * (
                Number(abs(factor.value)) if isinstance(factor, Number) else call("Abs", factor)
            )
        case Call("**", (Call("norm", (vector,)), power)) if as_integer(power) in (2, 4, 6) and vector.op != "symbol":
            return inner_product(vector, vector) ** (power / 2)
    return node


def coordinates_in(node: Binder, known: Dimensions) -> list[Symbol]:
    """The vectors of a sum or a product that runs over all their coordinates, and uses its index for nothing else."""
    read = [x for x in vectors_in(node) if coordinate(x, node.variable) in walk(node.body)]
    rest = replace(node.body, {coordinate(x, node.variable): ZERO for x in read})
    return read if node.variable not in rest.free and all(node.args == (ONE, known[x]) for x in read) else []


def total(vector: Symbol, known: Dimensions) -> Expr:
    index = fresh("i", Kind.INTEGER, known[vector])
    return Binder("Sum", index, coordinate(vector, index), (ONE, known[vector]))


def gathered(node: Expr, known: Dimensions) -> Expr:
    """A sum over all coordinates, as norms and inner products as far as that goes."""
    if not isinstance(node, Binder) or node.op != "Sum" or not (read := coordinates_in(node, known)):
        return node
    names = [fresh(x, Kind.REAL, node, style="{}_entry") for x in read]
    entries = {coordinate(x, node.variable): name for x, name in zip(read, names, strict=True)}
    vector_of: dict[Expr, Symbol] = dict(zip(names, read, strict=True))

    def monomial(degrees: tuple[int, ...]) -> Expr:
        factors = [x for x, degree in zip(read, degrees, strict=True) for _ in range(degree)]
        if len(factors) <= 2:
            return inner_product(*factors) if factors[1:] else total(factors[0], known) if factors else node.args[1]
        if len({*factors}) == 1 and len(factors) % 2 == 0:
            return norm(factors[0], Number(len(factors))) ** len(factors)
        raise Unsuited

    def summed(body: Expr) -> Expr:
        with suppress(Unsuited):
            return add(*(factor * monomial(degrees) for degrees, factor in monomials(body, names).items()))
        moving = [arg for arg in body.args if not arg.free.isdisjoint(names)]
        match body:
            case Call("+" | "-"):
                return rebuild(body, list(map(summed, body.args)))
            case Call("*" | "/", args) if len(moving) == 1 and (body.op == "*" or moving[0] is args[0]):
                return rebuild(body, [summed(arg) if arg is moving[0] else arg for arg in args])
            case Call("Abs", (entry,)) if entry in vector_of:
                return norm(vector_of[entry], ONE)
            case Call("**", (Call("Abs", (entry,)), Number(p) as power)) if entry in vector_of and p > 0:
                return norm(vector_of[entry], power) ** power
        return node.with_children([substitute(body, {name: entry for entry, name in entries.items()}), *node.args])

    return summed(replace(node.body, entries))
