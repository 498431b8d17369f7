"""The parse tree of a formula. It records what is written, and where, and knows nothing of what a name stands for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

from ...errors import InputError

MAX_DEPTH = 40
BRACKET_IT = "Add brackets."


@dataclass(frozen=True)
class Token:
    """``start`` and ``end`` are its place in the source; ``space`` is the width set before it, in mu."""

    kind: str
    value: str
    start: int
    end: int
    space: int = 0
    after_blank: bool = False

    @property
    def touches(self) -> bool:
        """Whether it follows the token before with no space, in print or in the source."""
        return not self.space and not self.after_blank


@dataclass(frozen=True)
class Bracket:
    """Brackets, bars, an environment such as ``cases``, or a group in braces, which prints nothing."""

    opening: Token
    clauses: tuple[Clause, ...]
    closing: Token

    @property
    def side(self) -> Side:
        """Its content, if that is one value."""
        return self.clauses[0].value if len(self.clauses) == 1 and not self.clauses[0].lead else ()


@dataclass(frozen=True)
class Command:
    """A fraction, a root, an accent or a font."""

    head: Token
    arguments: tuple[Bracket, ...]


@dataclass(frozen=True)
class Integral:
    head: Factor
    body: Side
    d: Factor
    variable: Factor


@dataclass(frozen=True)
class Script:
    """``^`` or ``_`` with its group; or a prime or a factorial, with none."""

    sign: Token
    group: Bracket | None = None


@dataclass(frozen=True)
class Factor:
    """``sign`` joins it to what comes before: ``+``, ``-``, a product, a quotient, or nothing."""

    sign: Token | None
    atom: Token | Bracket | Command | Integral
    scripts: tuple[Script, ...] = ()

    @property
    def kind(self) -> str:
        """The kind of its token, the value of its opening bracket, or the name of its command."""
        match self.atom:
            case Token(kind):
                return kind
            case Bracket(opening):
                return opening.value
            case Command(head):
                return head.value if head.kind in ("command", "infix") else head.kind
        return "integral"

    @property
    def word(self) -> str:
        return self.atom.value if isinstance(self.atom, Token) else ""

    @property
    def bracket(self) -> Bracket | None:
        """Its brackets, if they are of a kind that only groups."""
        atom = self.atom
        return atom if isinstance(atom, Bracket) and self.kind == atom.closing.value in ("(", "[", "{") else None

    @property
    def starts_term(self) -> bool:
        return self.sign is not None and self.sign.kind == "sign"

    @property
    def first(self) -> Token:
        """Its first token after the sign."""
        return next(tokens(self.atom))

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(outline(self))

    def script(self, sign: str) -> Bracket | None:
        return next((script.group for script in self.scripts if script.sign.value == sign), None)

    def without(self, *signs: str) -> Factor:
        return replace(self, scripts=tuple(script for script in self.scripts if script.sign.value not in signs))


Side: TypeAlias = tuple[Factor, ...]
"""Factors in a row. How far a function or an operator reaches among them is a matter of meaning."""


@dataclass(frozen=True)
class Chain:
    """Sides with relations between them. The first side is empty where a row goes on from an earlier one."""

    sides: tuple[Side, ...]
    relations: tuple[Token, ...] = ()

    @property
    def signs(self) -> list[str]:
        return [relation.value for relation in self.relations]


@dataclass(frozen=True)
class Clause:
    """A chain, after the punctuation and words that lead to it. With no lead, only a gap parts it from the last."""

    lead: tuple[Token, ...]
    chain: Chain

    @property
    def value(self) -> Side:
        return () if self.chain.relations else self.chain.sides[0]

    def led_by(self, *kinds: str) -> bool:
        return any(token.kind in kinds for token in self.lead)


@dataclass(frozen=True)
class Display:
    """``asides`` are the labels, equation numbers and reasons, which are no part of the formula."""

    clauses: tuple[Clause, ...]
    asides: tuple[Token, ...]


Node: TypeAlias = Token | Bracket | Command | Integral | Script | Factor | Chain | Clause | tuple["Node", ...] | None


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case tuple():
            return node
        case Bracket(opening, clauses, closing):
            return opening, *clauses, closing
        case Command(head, arguments):
            return head, *arguments
        case Integral(head, body, d, variable):
            return head, *body, d, variable
        case Script(sign, group):
            return sign, group
        case Factor(sign, atom, scripts):
            return sign, atom, *scripts
        case Chain(sides, relations):
            return sides[0], *zip(relations, sides[1:], strict=True)
        case Clause(lead, chain):
            return *lead, chain
    return ()


def walk(root: Node) -> Iterator[Node]:
    """Each node, before its children."""
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending.extend(reversed(children(node)))


def tokens(root: Node) -> Iterator[Token]:
    return (node for node in walk(root) if isinstance(node, Token))


def outline(root: Node) -> list[str]:
    """The values of the tokens, without braces."""
    return [token.value for token in tokens(root) if token.value != "group"]


def span(root: Node) -> tuple[int, int]:
    found = list(tokens(root))
    return min((token.start for token in found), default=0), max((token.end for token in found), default=0)


def grouped(clauses: tuple[Clause, ...], shape: str = "group") -> Bracket:
    """Brackets that are not written, and so take no room in the source."""
    start, end = span(clauses)
    return Bracket(Token("open", shape, start, start), clauses, Token("close", shape, end, end))


def clause_of(*factors: Factor) -> tuple[Clause]:
    return (Clause((), Chain((factors,))),)


def unsigned(side: Side) -> Side:
    return (replace(side[0], sign=None), *side[1:]) if side else ()


def is_sum(side: Side) -> bool:
    return any(factor.starts_term for factor in side[1:])


def refusal(cause: str, remedy: str, at: Node) -> InputError:
    """An error at a place in the source. Whoever holds the source adds it."""
    return InputError(cause, remedy, position=span(at)[0])
