r"""Reads relations and connectives, and ``\vee`` and ``\wedge``, which join values as well as statements."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from ...terms.kinds import is_truth
from ...terms.tree import Kind
from .general import read_property
from .independence import read_independence
from .indices import operator_of
from .lists import DIRECTIONS, names_in, subject, written_out
from .matrices import ORDERS, read_order
from .quantifiers import read_quantified
from .sets import membership
from .syntax import BRACKET_IT, Bracket, Chain, Clause, Factor, Side, Token, is_sum, outline, refusal, unsigned
from .vocabulary import MEDIUM, WIDE

if TYPE_CHECKING:
    from .reader import Reader

_READ = (*DIRECTIONS, "==", "!=")
_UNREAD = {
    ":=": ("A definition cannot stand here", "Put it at an end of the claim, or after \\text{where}."),
    "~": ("A law cannot stand here", r"Write \mathbb{E}_{g \sim LAW}. For growth, use Equivalent(f, g, (x, oo))."),
    "to": ("An arrow cannot stand here", r"Write \lim_{x \to a} f = b, or \implies."),
    "in": ("A set cannot stand in a chain", "State it apart."),
}
_NEEDS_STATEMENT = "This is a value, where a statement is needed", "Add a relation, such as = 0 or \\le 1."
_LATTICE = ("or", "and", "vee", "wedge")
JOINS = ("and", "or", "iff")


def read_truth(reader: Reader, clauses: Iterable[Clause]) -> str:
    """Clauses that make one statement. A comma is ``and``."""
    listed = written_out(tuple(clauses))
    if quantified := read_quantified(reader, listed):
        return quantified
    for position, clause in enumerate(listed):
        allowed = (*JOINS, "then", "comma", "row") if position else ()
        if stray := next((token for token in clause.lead if token.kind not in allowed), None):
            remedy = "Only the claim itself may have conditions. Give each as a condition of its own."
            raise refusal("A condition or a quantifier cannot stand here", remedy, stray)
    if not listed:
        raise refusal("A statement is missing", "Complete the formula.", tuple(listed))
    has_comma = any(not clause.led_by(*JOINS, "then") for clause in listed[1:])
    if has_comma and (other := next((clause for clause in listed if clause.led_by("or", "iff", "then")), None)):
        raise refusal("It is not clear how the commas and this connective group", BRACKET_IT, other)
    return connected(reader, listed)


def connected(reader: Reader, clauses: Sequence[Clause]) -> str:
    for word in "iff", "then", "or":
        cuts = [0, *(at for at, clause in enumerate(clauses) if at and clause.led_by(word)), len(clauses)]
        if len(cuts) == 2:
            continue
        if word != "or" and sum(clause.led_by("iff", "then") for clause in clauses[1:]) > 1:
            raise refusal("This holds more than one implication", "State each apart.", clauses[cuts[-2]])
        parts = [connected(reader, clauses[start:end]) for start, end in pairwise(cuts)]
        if word == "iff":
            return "(({0} and {1}) or (not {0} and not {1}))".format(*parts)
        return f"(not {parts[0]} or {parts[1]})" if word == "then" else f"({' or '.join(parts)})"
    return f"({' and '.join(read_chain(reader, clause.chain) for clause in clauses)})"


def read_chain(reader: Reader, chain: Chain) -> str:
    if not all(chain.sides):
        raise refusal("A side of this relation is missing", "Complete it.", chain)
    if parts := _statements(reader, chain):
        return connected(reader, parts)
    first = chain.sides[0][0]
    if outline(first) == ["not"] and chain.sides[0][1:]:
        return f"(not {read_chain(reader, replace(chain, sides=(chain.sides[0][1:], *chain.sides[1:])))})"
    if chain.signs in (["in"], ["notin"]):
        return f"({'not ' * (chain.signs == ['notin'])}{membership(reader, *chain.sides)})"
    if chain.signs in (["are"], ["independent"]):
        return read_independence(reader, chain)
    if chain.signs == ["is"]:
        return read_property(reader, chain)
    if chain.signs and ORDERS.keys() >= set(chain.signs):
        return read_order(reader, chain)
    for relation in chain.relations:
        if relation.value not in _READ:
            known = _UNREAD.get({"=:": ":=", "notin": "in"}.get(relation.value, relation.value.rstrip("+-")))
            cause = f"{relation.value} is not understood", "It has no exact meaning here: write = or an inequality."
            raise refusal(*(known or cause), relation)
    for before, side, after in zip(chain.signs, chain.sides[1:], chain.signs[1:], strict=False):
        _require_one_side(side, turns=DIRECTIONS.get(before, 0) * DIRECTIONS.get(after, 0) < 0)
    for side, relation in zip(chain.sides, chain.relations, strict=False):
        if outline(side[-1].scripts[-1:]) == ["factorial"] and relation.value == "==" and relation.touches:
            _require_factorial(reader, side[-1])
    texts = [reader.value(side) for side in chain.sides]
    if not chain.relations and reader.scope.kind(texts[0]) is not Kind.TRUTH:
        raise refusal(*_NEEDS_STATEMENT, chain)
    for side, text in zip(chain.sides, texts, strict=True):
        if (
            outline(side) == ["i"]
            and side[0].kind == "letter"
            and reader.scope.is_complex(text)
            and DIRECTIONS.keys() & chain.signs
        ):
            raise refusal("i has no domain", 'Declare it, as in "i in 1..n".', side)
    return f"({texts[0]}{''.join(f' {sign} {text}' for sign, text in zip(chain.signs, texts[1:], strict=True))})"


def _require_factorial(reader: Reader, factor: Factor) -> None:
    """``x!=y`` is a factorial only of integers."""
    if any(
        symbol.kind is not Kind.INTEGER for name in names_in((factor,)) if (symbol := reader.scope.symbols.get(name))
    ):
        raise refusal("This may be ≠, or a factorial before =", r"Write \ne, or put a space after the !.", factor)


def _require_one_side(side: Side, turns: bool) -> None:
    r"""The middle of ``x^2 \le x \; x \ge 1`` is two sides, of two relations."""
    last, name = side[-1], subject(unsigned(side[-1:]))
    juxtaposed = [factor for factor in side[1:] if not factor.sign and not factor.first.touches]
    is_last_apart = bool(juxtaposed) and juxtaposed[-1] is last
    starts_range = [factor for factor in juxtaposed if factor.kind == "number" or (factor is last and name)]
    minus = last.sign if side[1:] and last.sign and last.sign.value == "-" and last.first.touches else None
    if (
        (turns and juxtaposed)
        or any(factor.first.space >= MEDIUM for factor in starts_range)
        or (is_last_apart and name in names_in(side[-2:-1]))
        or (minus and MEDIUM <= minus.space < WIDE)
    ):
        remedy = r"Write \text{ for } before a condition, or \cdot for a product."
        raise refusal("This may be a product, or the start of a condition", remedy, last)


def _statements(reader: Reader, chain: Chain) -> list[Clause]:
    r"""The chain cut at ``\lor`` and ``\land``, if these join statements; else nothing."""
    for signs in _LATTICE, ("or", "and"):
        parts = _cut(chain, signs)
        if len(parts) > 1 and all(part.chain.relations or _is_statement(reader, part.value) for part in parts):
            for left, right in pairwise(parts):
                pair = {DIRECTIONS.get(sign, 0) for sign in (*left.chain.signs[-1:], *right.chain.signs[:1])}
                are_equations = left.chain.signs == right.chain.signs == ["=="]
                may_be_value = left.chain.relations and right.chain.relations and pair != {1, -1} and not are_equations
                if may_be_value and right.lead[0].value in ("vee", "wedge"):
                    remedy = r"Write \max or \min for values, and \lor or \land for statements."
                    raise refusal("This may join two values or two statements", remedy, right.lead)
            return parts
    return []


def _is_statement(reader: Reader, side: Side) -> bool:
    if outline(side[:1]) == ["not"]:
        return True
    if not side or side[2:] or any(factor.sign for factor in side):
        return False
    first = side[0]
    if isinstance(first.atom, Bracket) and first.kind in ("(", "[", "group") and not side[1:]:
        inner = _cut(Chain((first.atom.side,)), _LATTICE)
        return any(clause.chain.relations for clause in first.atom.clauses) or all(
            _is_statement(reader, part.value) for part in inner
        )
    definition = reader.scope.definitions.get(first.word)
    return is_truth(definition.body) if definition else first.word in ("true", "false")


def _cut(chain: Chain, signs: tuple[str, ...]) -> list[Clause]:
    parts: list[Clause] = []
    lead: tuple[Token, ...] = ()
    sides: list[Side] = []
    first_relation = 0
    for position, side in enumerate(chain.sides):
        start = 0
        for at, factor in enumerate(side):
            if at and factor.sign and factor.sign.value in signs:
                sides.append(unsigned(side[start:at]) if start else side[:at])
                parts.append(Clause(lead, Chain(tuple(sides), chain.relations[first_relation:position])))
                lead = (replace(factor.sign, kind="or" if factor.sign.value in ("or", "vee") else "and"),)
                sides, start, first_relation = [], at, position
        sides.append(unsigned(side[start:]) if start else side)
    return [*parts, Clause(lead, Chain(tuple(sides), chain.relations[first_relation:]))]


def read_lattice(reader: Reader, side: Side) -> str:
    r"""``a \vee b`` is the maximum. Authors differ on how tightly it binds."""
    if statements := _statements(reader, Chain((side,))):
        return connected(reader, statements)
    parts = _cut(Chain((side,)), _LATTICE)
    kinds = {part.lead[0].kind for part in parts[1:]}
    has_operator = any(operator_of(factor, reader.scope) for part in parts[:-1] for factor in part.value)
    if len(kinds) != 1 or is_sum(side) or side[0].sign or has_operator:
        raise refusal("It is not clear how far this maximum or minimum reaches", BRACKET_IT, parts[-1])
    return f"{'Max' if kinds == {'or'} else 'Min'}({', '.join(reader.value(part.value) for part in parts)})"


def read_cases(reader: Reader, bracket: Bracket) -> str:
    rows: list[list[Clause]] = []
    for clause in bracket.clauses:
        rows += [[]] * (not rows or clause.led_by("row"))
        rows[-1].append(clause)
    branches = []
    for head, *when in rows:
        if not head.value or not when or any(token.kind not in ("row", "comma", "stop") for token in head.lead):
            raise refusal("A case is a value and its condition", r"Write x & \text{if } x > 0.", head)
        words = [token.kind for token in when[0].lead if token.kind not in ("column", "comma", "stop")]
        if words == ["otherwise"] and len(when) == 1 and not any(when[0].chain.sides) and head is rows[-1][0]:
            condition = "True"
        elif words in ([], ["if"], ["for"]):
            condition = reader.truth((replace(when[0], lead=()), *when[1:]))
        else:
            raise refusal(
                "This condition is not understood", r"Write \text{if} ..., and last \text{otherwise}.", when[0]
            )
        branches.append(f"({reader.value(head.value)}, {condition})")
    return f"Piecewise({', '.join(branches)})"
