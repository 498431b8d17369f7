"""Sets around the points of the facts, for arguments by continuity and by derivatives."""

from collections.abc import Iterator
from typing import NamedTuple

from ..prove import regions, signs
from ..prove.facts import Facts
from ..prove.linear import linear
from ..terms import kinds
from ..terms.build import call, substitute
from ..terms.logic import ORDERS, all_of, less, negate
from ..terms.tree import INFINITIES, ONE, ZERO, Call, Expr, I, Kind, Symbol, walk

_CONTINUOUS = ("symbol", "+", "*", "-", "re", "im", "Abs", "conjugate")


def free_to_move(facts: Facts, symbols: list[Symbol]) -> list[Symbol]:
    """Those that range over the plane or a true interval, and that no other variable's ends depend on."""
    tied = {x for v in facts.variables for end in (v.low, v.high, v.dimension or ZERO) for x in end.free}
    return [
        v.symbol
        for v in facts.variables
        if v.symbol in symbols
        and v.symbol not in tied
        and v.symbol.kind in (Kind.REAL, Kind.COMPLEX)
        and (v.low_open or v.high_open or signs.evident(less(v.low, v.high), facts))
    ]


def opened(facts: Facts, moving: frozenset[Symbol]) -> Facts:
    """Without the conditions that a small move of these symbols might break."""
    return Facts(facts.variables, tuple(c for c in facts.conditions if _is_open(c, moving)))


def _is_open(condition: Expr, moving: frozenset[Symbol]) -> bool:
    match condition:
        case _ if condition.free.isdisjoint(moving):
            return True
        case Call("and" | "or", parts):
            return all(_is_open(part, moving) and _is_total(part) for part in parts)
        case Call("!=", (inner, Call("floor", (same,)))) if inner is same:
            sides: tuple[Expr, ...] = (inner,)
        case Call("!=", sides):
            pass
        case Call("<", sides) if all(map(kinds.is_real, sides)):
            pass
        case _:
            return False
    return all(node.op in _CONTINUOUS for node in walk(*sides) if node.free & moving)


def _is_total(condition: Expr) -> bool:
    """Whether a part of a condition is defined at every point, whatever the parts before it say."""
    total = (*_CONTINUOUS, "floor", "and", "or", "==", "!=")
    nodes = (node for node in walk(condition) if node.free)
    return all(node.op in total or (node.op in ORDERS and all(map(kinds.is_real, node.args))) for node in nodes)


class Region(NamedTuple):
    """A set that is connected in one variable, some points of it, and the ends that the facts may add to it."""

    facts: Facts
    points: list[Expr]
    ends: tuple[Expr, ...] = ()


def connected(facts: Facts, x: Symbol) -> Iterator[Region]:
    if x.kind is Kind.REAL:
        yield from _intervals(facts, x)
    elif x.kind is Kind.COMPLEX:
        yield from _plane_regions(facts, x)


def _intervals(facts: Facts, x: Symbol) -> Iterator[Region]:
    (low, *_), (high, *_), _ = regions.ends(x, facts)
    rest = regions.without(x, facts)
    closed = tuple(end.value for end in (low, high) if not end.is_open)
    finite = [end.value + step for end, step in ((low, 1), (high, -1)) if end.value not in INFINITIES]
    candidates = [ZERO, ONE, -ONE, *closed, *(finite if len(finite) < 2 else [(low.value + high.value) / 2])]
    for ends in dict.fromkeys([(), closed]):
        inner = [regions.End(end.value, end.is_open or bool(ends)) for end in (low, high)]
        region = regions.between(x, inner[0], inner[1], rest)
        yield Region(region, _members(candidates, all_of(*region.variables[-1].bounds), x, rest), ends)


def _plane_regions(facts: Facts, x: Symbol) -> Iterator[Region]:
    rest = regions.without(x, facts)
    plane = rest.declare(next(variable for variable in facts.variables if variable.symbol is x))
    stated = [condition for condition in facts.conditions if x in condition.free]
    convex = all_of(*(condition for condition in stated if _is_convex(condition, x)))
    candidates = [ZERO, ONE, -ONE, I, ONE / 2, ONE * 2]
    yield Region(plane.assume(convex), _members(candidates, convex, x, rest))
    for condition in stated:  # Two half planes, joined at a point of the line between them.
        first = condition.args[0] if condition.op == "or" and _is_total(condition) else condition
        if first is not condition and first.op == "!=" and first.args in [(call(op, x), ZERO) for op in ("re", "im")]:
            yield Region(plane.assume(condition), _members(candidates, all_of(negate(first), condition), x, rest))


def _is_convex(condition: Expr, x: Symbol) -> bool:
    if condition.op not in ORDERS or any(side in INFINITIES or not kinds.is_real(side) for side in condition.args):
        return False
    terms = linear(condition.args[0] - condition.args[1]).items()
    flat = call("re", x), call("im", x)
    return all(x not in atom.free or atom in flat or (atom is call("Abs", x) and c > 0) for atom, c in terms)


def _members(candidates: list[Expr], condition: Expr, x: Symbol, rest: Facts) -> list[Expr]:
    return [p for p in dict.fromkeys(candidates) if signs.evident(substitute(condition, {x: p}), rest)][:3]
