r"""Writes out what commas abbreviate: ``a, b > 0``, ``0 < a, b < 1`` and ``k = 1, \dots, n``."""

from dataclasses import replace

from .names import lone_name, spelling
from .syntax import Bracket, Chain, Clause, Factor, Side, Token, grouped, outline, refusal, tokens, walk
from .vocabulary import MEDIUM, WIDE

LISTED = "listed"
"""The value of the ``and`` that stands for a comma between two names."""
DIRECTIONS = {"<": 1, "<=": 1, ">": -1, ">=": -1}


def written_out(clauses: tuple[Clause, ...]) -> list[Clause]:
    """The clauses, with each name of a list in a relation of its own. Those are led by ``and``."""
    done: list[Clause] = []
    at = 0
    while at < len(clauses):
        end = at + 1
        while end < len(clauses) and _follows_comma(clauses[end]) and clauses[end].value:
            end += 1
        first, values = clauses[at], [clause.value for clause in clauses[at + 1 : end]]
        last = clauses[end] if end < len(clauses) and _follows_comma(clauses[end]) else None
        if first.chain.signs == ["=="] and any(map(is_dots, values)):
            chains = [_enumeration(first, clauses[at + 1 : end])]
        elif last and (chains := _shared(first.chain, values, last.chain)):
            end += 1
        elif (
            values
            and DIRECTIONS.keys() & first.chain.signs[-1:]
            and all(map(subject, [first.chain.sides[-1], *values]))
        ):
            chains = [first.chain, *(replace(first.chain, sides=(*first.chain.sides[:-1], side)) for side in values)]
        else:
            done += clauses[at:end]
            at = end
            continue
        done.append(replace(first, chain=chains[0]))
        for chain in chains[1:]:
            done.append(Clause((replace(next(tokens(chain)), kind="and", value=LISTED),), chain))
        at = end
    return done


def is_dots(side: Side) -> bool:
    return outline(side) == ["dots"]


def subject(side: Side) -> str | None:
    """The letter of a side that is one name, perhaps between bars."""
    if len(side) == 1 and isinstance(side[0].atom, Bracket) and side[0].kind in ("Abs", "norm") and not side[0].sign:
        side = () if side[0].script("^") else side[0].atom.side
    name = lone_name(side)
    return name.name if name else None


def names_in(*sides: Side) -> set[str]:
    """The names in the sides, with and without their subscripts."""
    found = (spelling(node) for node in walk(sides) if isinstance(node, Factor))
    return {name for each in found if each and each.base != "1" for name in (each.name, each.stem)}


def subscripts_in(*sides: Side) -> set[str]:
    groups = (node.script("_") for node in walk(sides) if isinstance(node, Factor))
    return names_in(*(group.side for group in groups if group))


def _follows_comma(clause: Clause) -> bool:
    return [token.kind for token in clause.lead] == ["comma"] and _space_before(clause.chain) < WIDE


def _space_before(chain: Chain) -> int:
    return next((token.space for token in tokens(chain)), WIDE)


def _enumeration(first: Clause, rest: tuple[Clause, ...]) -> Chain:
    name, start = first.chain.sides
    items = grouped((Clause((), Chain((start,))), *rest), "{")
    return Chain((name, (Factor(None, items),)), (replace(first.chain.relations[0], value="in"),))


def _shared(first: Chain, between: list[Side], last: Chain) -> list[Chain]:
    """One chain for each name, where the names share what stands round them; else none."""
    listed = [first.sides[-1], *between, last.sides[0]]
    names = [subject(side) for side in listed]
    if not last.relations or not all(names) or len(set(names)) < len(names):
        return []
    if (names_in(*first.sides[:-1], *last.sides[1:]) | subscripts_in(*listed)).intersection(names[:-1]):
        return []
    if "independent" in last.signs:
        remedy = r"Write X, Y, Z \text{ are independent}, or state each pair."
        raise refusal("These may be independent of it one by one, or together", remedy, last)
    if first.relations:
        directions = {DIRECTIONS.get(sign) for sign in (*first.signs, *last.signs)}
        if len(directions) > 1 or None in directions:
            return []
        has_variable = names_in(*first.sides[:-1]) - {"pi"}
        if not between and (has_variable or _space_before(last) >= MEDIUM):
            remedy = r"Give each name its bounds, or write \text{ and } between the two relations."
            raise refusal("This comma may part two relations, or two names with the same bounds", remedy, listed[-1])
    relations: tuple[Token, ...] = (*first.relations, *last.relations)
    return [Chain((*first.sides[:-1], side, *last.sides[1:]), relations) for side in listed]
