"""What an operator runs over, and how far it reaches."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ...terms.tree import Kind
from .lists import DIRECTIONS, written_out
from .names import Spelling, lone_name, spelling
from .scope import Scope
from .sets import Range, end, read_set
from .syntax import Bracket, Chain, Factor, Integral, Node, Side, children, clause_of, grouped, outline, refusal, walk

if TYPE_CHECKING:
    from .reader import Reader

INDEX_LETTERS = ("i", "j", "k", "l", "ell", "m", "n")
_OPERATORS = {
    "sum": "Sum", "prod": "Product", "lim": "Limit", "sup": "Sup", "inf": "Inf", "max": "Sup", "min": "Inf",
    "Max": "Sup", "Min": "Inf", "Pr": "Prob",
}  # fmt: skip
_MEANS = {"E": "Expect", "P": "Prob", "Var": "Var"}
RANGE_USAGE = r"Write \sum_{k=1}^n, \lim_{x \to 0}, \sup_{0 \le t \le 1} or \mathbb{E}_{g \sim LAW}[..]."


@dataclass(frozen=True)
class Index:
    """A variable under an operator, at a position in a chain."""

    name: Spelling
    chain: Chain
    position: int


def operator_of(factor: Factor, scope: Scope) -> str | None:
    """The operator of the plain language that the factor stands for."""
    if factor.kind == "operator" or (factor.kind == "function" and factor.script("_")):
        return _OPERATORS.get(factor.word)
    if factor.words.isdisjoint(_MEANS) or not (name := spelling(factor)) or name.marks:
        return None
    is_drawn = "~" in outline(name.rest.script("_"))
    is_set_apart = name.font in ("bb", "macro") and not scope.knows(name.stem)
    return _MEANS.get(name.base) if is_drawn or is_set_apart or (not scope.find(name)[0] and scope.laws) else None


def indices_of(head: Factor, scope: Scope, inside: Iterable[str] = ()) -> tuple[list[Index], list[Chain]]:
    """The variables of an operator, the outermost first, and the further conditions on them."""
    group = (name.rest if (name := spelling(head)) else head).script("_")
    while group and len(group.side) == 1 and group.side[0].kind == "group" and not spelling(group.side[0]):
        if group.side[0].scripts or group.side[0].sign or not isinstance(group.side[0].atom, Bracket):
            break
        group = group.side[0].atom
    indices: list[Index] = []
    conditions: list[Chain] = []
    for clause in written_out(group.clauses if group else ()):
        if any(token.kind not in ("comma", "and", "row", "colon", "where") for token in clause.lead):
            raise refusal("The range of this operator is not understood", RANGE_USAGE, clause)
        chain, taken = _without_bars(clause.chain), {*inside, *(index.name.name for index in indices)}
        named = [Index(name, chain, at) for at, side in enumerate(chain.sides) if (name := lone_name(side))]
        new = [each for each in named if each.name.name not in taken and not scope.find_whole(each.name)]
        if len(chain.sides) > 2:
            found = [each for each in named if 0 < each.position < len(chain.sides) - 1]
            found += [each for each in new if not each.position and each.name.base in INDEX_LETTERS]
        elif chain.signs and chain.signs[0] not in (*DIRECTIONS, "!="):
            found = [each for each in named if not each.position]
        else:
            found = [each for each in new if each.name.name not in ("pi", "e") or each is named[0] is new[-1]]
            found = found if found or indices else named[:1]
        earlier = {index.name.name for index in indices}
        if found and not earlier.intersection(each.name.name for each in found):
            indices += sorted(found, key=lambda each: -each.position)
        else:
            conditions.append(clause.chain)
    return indices, conditions


def _without_bars(chain: Chain) -> Chain:
    """``|t| < c`` as ``-c < t < c``."""
    bars = chain.sides[0][0] if chain.signs in (["<"], ["<="]) and len(chain.sides[0]) == 1 else None
    if not bars or bars.kind != "Abs" or bars.sign or bars.scripts or not isinstance(bars.atom, Bracket):
        return chain
    minus = replace(bars.first, kind="sign", value="-")
    low = Factor(minus, grouped(clause_of(*chain.sides[1]), "("))
    return Chain(((low,), bars.atom.side, chain.sides[1]), chain.relations * 2) if lone_name(bars.atom.side) else chain


def written_range(reader: Reader, index: Index, others: Iterable[Index], top: Side | None) -> Range:
    """The range as far as it is written. A bound by a variable that is bound further in passes on to that one's."""
    chain, at = index.chain, index.position
    if chain.signs == ["in"] and not top:
        return read_set(reader, chain.sides[1])
    if chain.signs == ["=="] and top:
        return Range(end(reader, chain.sides[1]), end(reader, top), kind=Kind.INTEGER)
    if chain.signs == ["=="]:
        raise refusal("Both ends are needed", r"Write them as in \sum_{k=1}^n.", chain)
    directions = {DIRECTIONS.get(sign) for sign in chain.signs}
    if chain.signs in ([], ["!="]):
        found = Range()
    elif directions in ({1}, {-1}):
        inner = {other.position for other in others if other.chain is chain and other.position < at}
        first = max(set(range(at)) - inner, default=None)
        before = ("", False) if first is None else (end(reader, chain.sides[first]), chain.signs[first] in ("<", ">"))
        after = (end(reader, chain.sides[at + 1]), chain.signs[at] in ("<", ">")) if chain.signs[at:] else ("", False)
        (low, low_open), (high, high_open) = (before, after) if directions == {1} else (after, before)
        found = Range(low or "-oo", high or "oo", low_open, high_open)
    else:
        raise refusal("The range of this operator is not understood", RANGE_USAGE, chain)
    if top and (found.high != "oo" or found.low == "-oo" or len(chain.sides) > 2):
        raise refusal("The range of this operator is not understood", RANGE_USAGE, top)
    return replace(found, high=end(reader, top), kind=Kind.INTEGER) if top else found


def subscripted(name: str, body: Node, scope: Scope) -> list[tuple[str, Side]]:
    """The dimension of each vector whose subscript holds the name, with that subscript."""
    uses = []
    for node in walk(body):
        found = spelling(node) if isinstance(node, Factor) else None
        if found and (group := found.rest.script("_")) and occurs(name, group.side, scope):
            vector = scope.find(replace(found, rest=found.rest.without("_")))[0]
            uses += [(scope.dimensions[vector], group.side)] if vector and vector in scope.dimensions else []
    return uses


def coordinates(name: str, body: Node, scope: Scope) -> Range | None:
    """The range of an index that is used only as the whole subscript of vectors of one dimension."""
    uses = subscripted(name, body, scope)
    sizes = {scope.tree(size) for size, _ in uses}
    if len(sizes) != 1 or not all(lone_name(side) for _, side in uses):
        return None
    return Range("1", uses[0][0], kind=Kind.INTEGER)


def bound_by(factor: Factor, scope: Scope, inside: Iterable[str] = ()) -> list[str]:
    op = operator_of(factor, scope)
    if not op:
        return []
    names = [index.name.name for index in indices_of(factor, scope, inside)[0]]
    return names or list(scope.laws if op in _MEANS.values() else ())


def occurrences(name: str, factors: Iterable[Factor], scope: Scope, is_bound: bool = True) -> Iterator[int]:
    """The positions of the factors in which the name is free, up to an operator that binds it again."""
    letter, *details = name.split("_")
    needed = {letter, *filter(str.isdigit, details)}
    for position, factor in enumerate(factors):
        if not (needed <= factor.words or name in factor.words or scope.laws):
            continue
        if name in bound_by(factor, scope, [name] * is_bound):
            return
        if _holds(factor, name, scope, is_bound):
            yield position


def occurs(name: str, side: Side, scope: Scope, is_bound: bool = True) -> bool:
    return next(occurrences(name, side, scope, is_bound), None) is not None


def _holds(node: Node, name: str, scope: Scope, is_bound: bool) -> bool:
    if isinstance(node, Chain):
        return any(occurs(name, side, scope, is_bound) for side in node.sides)
    if isinstance(node, Integral):
        variable = spelling(node.variable)
        is_free = not variable or variable.name != name
        return _holds(node.head, name, scope, is_bound) or (is_free and occurs(name, node.body, scope, is_bound))
    if isinstance(node, Factor) and (found := spelling(node)):
        return name in (found.name, found.stem) or _holds(found.rest.scripts, name, scope, is_bound)
    return any(_holds(child, name, scope, is_bound) for child in children(node))
