"""The classical inequalities between norms and inner products, as facts about the scalars that stand for them."""

from collections.abc import Callable, Iterator
from itertools import combinations, combinations_with_replacement, permutations, product
from typing import NamedTuple

from ..terms.arithmetic import add
from ..terms.build import call
from ..terms.logic import all_of, at_most, less
from ..terms.tree import INFINITY, ONE, ZERO, Expr, Number
from .shapes import Dimensions
from .terms import raised
from .vectors import combination, inner_product, norm, order_of, total

Shown = Callable[[Expr], bool]


class Fact(NamedTuple):
    formula: Expr
    name: str


def facts_about(atoms: list[Expr], known: Dimensions, shown: Shown) -> Iterator[Fact]:
    """Each holds for all vectors. Its side conditions on the orders are put to ``shown``."""
    norms = [atom for atom in atoms if atom.op == "norm" and _is_order(order_of(atom), shown, ZERO)]
    yield from _between_orders(norms, known, shown)
    convex = [atom for atom in norms if _is_order(order_of(atom), shown, ONE)]
    yield from _holder(convex, known, shown)
    yield from _triangles(convex)
    for size, atom in product(norms, atoms):
        vector = size.args[0]
        if atom.op == "index" and atom.args[0] is vector:
            yield Fact(_within(atom, size), "a coordinate is at most a norm")
        elif size in convex and vector in known and atom is total(vector, known):  # type: ignore[arg-type]
            yield Fact(_within(atom, raised(_size(size, known), 1 - _inverse(size)) * size), "Hölder's inequality")


def _is_order(order: Expr, shown: Shown, least: Expr) -> bool:
    return order is INFINITY or shown(less(0, order) if least is ZERO else at_most(least, order))


def _inverse(size: Expr) -> Expr:
    return ZERO if order_of(size) is INFINITY else 1 / order_of(size)


def _size(size: Expr, known: Dimensions) -> Expr:
    return known[next(iter(combination(size.args[0])))]


def _within(value: Expr, bound: Expr) -> Expr:
    return all_of(at_most(value, bound), at_most(-bound, value))


def _between_orders(norms: list[Expr], known: Dimensions, shown: Shown) -> Iterator[Fact]:
    pairs = [
        (low, high)
        for low, high in permutations(norms, 2)
        if low.args[0] is high.args[0] and shown(at_most(_inverse(high), _inverse(low)))
    ]
    for low, high in pairs:
        yield Fact(at_most(high, low), "a norm falls as its order rises")
        yield Fact(
            at_most(low, raised(_size(low, known), _inverse(low) - _inverse(high)) * high), "Jensen's inequality"
        )
        if order_of(low).free and shown(at_most(1, order_of(low))):  # The weaker form is free of the order.
            yield Fact(at_most(low, raised(_size(low, known), 1 - _inverse(high)) * high), "Jensen's inequality")
    for first, second in permutations(norms, 2):
        if first.args[0] is second.args[0] and not {(first, second), (second, first)} & {*pairs}:
            excess = call("Max", 0, _inverse(first) - _inverse(second))
            yield Fact(at_most(first, _size(first, known) ** excess * second), "Jensen's inequality")
    for (low, middle), (again, high) in product(pairs, repeat=2):
        if middle is again and shown(less(_inverse(high), _inverse(low))):
            share = (_inverse(middle) - _inverse(high)) / (_inverse(low) - _inverse(high))
            yield Fact(at_most(middle, raised(low, share) * raised(high, 1 - share)), "Hölder's inequality")


def _holder(norms: list[Expr], known: Dimensions, shown: Shown) -> Iterator[Fact]:
    for first, second in combinations_with_replacement(norms, 2):
        is_pair = first is not second and _size(first, known) is _size(second, known)
        if is_pair and shown(at_most(1, _inverse(first) + _inverse(second))):
            name = "Hölder's inequality" if first.args[1:] or second.args[1:] else "the Cauchy-Schwarz inequality"
            yield Fact(_within(inner_product(first.args[0], second.args[0]), first * second), name)


def _triangles(norms: list[Expr]) -> Iterator[Fact]:
    name = "the triangle inequality"
    for size in (size for size in norms if size.args[0].op != "symbol"):
        parts = [call("Abs", c) * norm(x, order_of(size)) for x, c in combination(size.args[0]).items()]
        yield Fact(at_most(size, add(*parts)), name)
    for sides in combinations(norms, 3):
        if len({order_of(side) for side in sides}) == 1 and _close_up([side.args[0] for side in sides]):
            yield from (Fact(at_most(a, b + c), name) for a, b, c in (sides[k:] + sides[:k] for k in range(3)))


def _close_up(vectors: list[Expr]) -> bool:
    first, second, third = vectors
    sums = (combination(first + a * second + b * third) for a, b in product((Number(1), Number(-1)), repeat=2))
    return any(all(factor is ZERO for factor in parts.values()) for parts in sums)
