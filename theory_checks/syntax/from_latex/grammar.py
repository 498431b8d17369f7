r"""Parses tokens, by recursive descent. No name has to be declared, and an unknown macro is an atom like any other.

    clauses = (separator* chain)*
    chain   = side? (relation side)*
    side    = (sign? atom script*)+
    atom    = token | open clauses close | command group+

A row break or a wide space is a separator too, where it stands between two chains.
"""

import re
from dataclasses import dataclass, replace
from typing import NoReturn

from .independence import with_subjects_joined
from .integrals import with_integrals
from .names import is_d
from .syntax import (
    MAX_DEPTH,
    Bracket,
    Chain,
    Clause,
    Command,
    Display,
    Factor,
    Script,
    Side,
    Token,
    clause_of,
    grouped,
    refusal,
)
from .vocabulary import LAYOUT, MEDIUM, PUNCTUATION, SEPARATORS, WIDE

_LEAVES = ("number", "letter", "word", "macro", "function", "operator", "mark")
_OPERANDS = (*_LEAVES, "open", "bar", "command", "accent", "font")
_JOINS = ("sign", "times", "lattice")
_INLINE = ("(", "[", "{", "floor", "ceiling", "Abs", "norm", "dot", "group")


def parse(tokens: list[Token]) -> Display:
    parser = _Parser(tokens)
    clauses = parser.clauses(_Place())
    if parser.next.kind != "end":
        parser.unexpected()
    return Display(clauses, tuple(sorted(parser.asides, key=lambda aside: aside.start)))


@dataclass(frozen=True)
class _Place:
    """Where a clause stands."""

    opening: Token | None = None
    has_rows: bool = False
    in_script: bool = False
    starts_row: bool = True
    in_prefix: bool = False
    """Among the quantifiers in front of a formula."""
    has_relation: bool = False


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = [token for token in tokens if token.kind != "aside"]
        self.asides = [token for token in tokens if token.kind == "aside"]
        self.at = self.depth = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.at]

    def ahead(self, count: int) -> Token:
        return self.tokens[min(self.at + count, len(self.tokens) - 1)]

    def take(self) -> Token:
        self.at += 1
        return self.tokens[self.at - 1]

    def take_all(self, kinds: tuple[str, ...]) -> tuple[Token, ...]:
        start = self.at
        while self.next.kind in kinds:
            self.at += 1
        return tuple(self.tokens[start : self.at])

    def unexpected(self) -> NoReturn:
        token = self.next
        if token.kind == "end":
            raise refusal("The formula ends too early", "Complete it.", token)
        if token.kind == "unknown":
            raise refusal(f"{token.value!r} is not understood", "Write it out, or use the plain language.", token)
        raise refusal("This cannot stand here", "Check the signs and braces.", token)

    def clauses(self, place: _Place) -> tuple[Clause, ...]:
        found: list[Clause] = []
        in_prefix = not place.opening
        while not (found and _closes(self.next, place)):
            lead = tuple(token for token in self.take_all(SEPARATORS) if token.kind != "empty")
            kinds = {token.kind for token in lead}
            if "otherwise" in kinds and "row" in kinds and lead[-1].kind != "otherwise":
                cut = next(at for at, token in enumerate(lead) if token.kind == "otherwise") + 1
                found.append(Clause(lead[:cut], Chain(((),))))
                lead, kinds = lead[cut:], {token.kind for token in lead[cut:]}
            if self.next.kind in ("end", "close", "infix"):
                found += [Clause(lead, Chain(((),)))] * bool(kinds.difference(PUNCTUATION))
                break
            if lead and lead[-1].value == "." and self.next.space < MEDIUM and not (in_prefix and found):
                raise refusal("This point may end a sentence or multiply", r"For a product, write \cdot.", lead[-1])
            in_prefix = in_prefix and (
                bool(kinds & {"for", "exists"})
                or (bool(found) and kinds == {"comma"} and not found[-1].chain.relations)
            )
            here = replace(place, starts_row=not found or "row" in kinds, in_prefix=in_prefix)
            found.append(Clause(lead, self._chain(here)))
        return with_subjects_joined(found)

    def _chain(self, place: _Place) -> Chain:
        sides, relations = [() if self.next.kind == "relation" else self._side(place)], []
        place = replace(place, has_relation=True)
        while self.next.kind == "relation":
            relations.append(self.take())
            self.take_all(LAYOUT)
            sides.append(self._side(place))
        return Chain(tuple(sides), tuple(relations))

    def _side(self, place: _Place) -> Side:
        factors: list[Factor] = []
        while not factors or (self._goes_on(place, factors) and self.next.kind != "relation"):
            is_mark = self.next.kind in _JOINS and (
                (self.next.value == "ast" and not factors)
                or (place.in_script and self.next.value in ("+", "-", "ast") and self._only_marks_follow())
            )
            if is_mark:
                factors.append(Factor(None, replace(self.take(), kind="mark")))
                continue
            sign = self.take() if self.next.kind in _JOINS else None
            if sign:
                self.take_all(LAYOUT)
            elif self.next.kind == "bar":
                _require_one_pairing(factors, self.next)
            factors.append(self._factor(sign, place))
        return with_integrals(factors)

    def _only_marks_follow(self) -> bool:
        return self.ahead(1).kind == "close" or (
            self.ahead(1).value == self.next.value and self.ahead(2).kind == "close"
        )

    def _goes_on(self, place: _Place, factors: list[Factor]) -> bool:
        """Whether the chain goes on after an operand. If so, the layout before its next token is passed over."""
        start, layout = self.at, [token.kind for token in self.take_all(LAYOUT)]
        token, wants_operand = self.next, factors[-1].kind in ("function", "operator")
        is_last = token.kind not in (*_OPERANDS, *_JOINS, "relation") or (_closes(token, place) and not wants_operand)
        if is_last or (place.has_rows and ("row" in layout or "column" in layout)):
            goes_on = False
        elif "row" in layout and not place.opening:
            goes_on = self._goes_past_row(place, layout)
        elif token.kind in _OPERANDS:
            is_gap = token.space >= (WIDE if not place.in_prefix else MEDIUM if place.has_relation else 1)
            parts = place.has_relation or not place.opening or place.has_rows
            is_differential = is_d(Factor(None, token)) and any(factor.word == "int" for factor in factors)
            is_parted = (is_gap and parts) or ("column" in layout and place.has_relation and not place.opening)
            goes_on = not is_parted or wants_operand or is_differential
        else:
            is_gap = token.space >= WIDE or ("column" in layout and not place.opening)
            goes_on = not (is_gap and token.value == "-" and place.has_relation and "relation" in self._rest_of_row())
        self.at = self.at if goes_on else start
        return goes_on

    def _goes_past_row(self, place: _Place, layout: list[str]) -> bool:
        token = self.next
        if token.kind in _OPERANDS:
            return False
        if not place.has_relation or token.kind == "relation":
            return place.starts_row or not place.has_relation
        row = self._rest_of_row()
        if token.value == "-" and "relation" in row and layout[-1] == "row" and "column" in row:
            return False
        if not place.starts_row or (token.value == "-" and "relation" in row and token.space < WIDE):
            raise refusal("It is not clear what this row goes on from", "Join it to its row, or state it apart.", token)
        return True

    def _rest_of_row(self) -> set[str]:
        """The kinds of token up to the next separator, outside brackets."""
        kinds, depth = set(), 0
        for at in range(self.at, len(self.tokens)):
            kind = self.tokens[at].kind
            depth += (kind == "open") - (kind == "close")
            if depth < 0 or (not depth and kind in SEPARATORS and kind not in ("column", "empty")):
                break
            if not depth:
                kinds.add(kind)
                if {"relation", "column"} <= kinds:
                    break
        return kinds

    def _factor(self, sign: Token | None, place: _Place) -> Factor:
        factor = Factor(sign, self._number(place)) if self.next.kind == "number" else replace(self._atom(), sign=sign)
        scripts = list(factor.scripts)
        seen = {script.sign.value for script in scripts}
        while self.next.kind in ("script", "postfix"):
            mark = self.take()
            if mark.kind == "script" and mark.value in seen:
                raise refusal(f"This has two {'exponents' if mark.value == '^' else 'subscripts'}", "Add braces.", mark)
            if mark.value == "factorial" and self.next.value == "==" and self.next.touches:
                self._require_factorial(mark)
            seen.add(mark.value)
            scripts.append(Script(mark, self._argument(mark) if mark.kind == "script" else None))
        return replace(factor, scripts=tuple(scripts))

    def _require_factorial(self, mark: Token) -> None:
        if not mark.touches or self.ahead(1).value == "0":
            raise refusal("This may be ≠, or a factorial before =", r"Write \ne, or put a space after the !.", mark)

    def _number(self, place: _Place) -> Token:
        """A number, with its groups of three digits or its power of ten."""
        number = self.take()
        first = number.value
        while (count := self._thousands(first, place)) and "." not in number.value:
            self.at += count
            number = replace(number, value=number.value + self.ahead(-1).value, end=self.ahead(-1).end)
        following = [self.ahead(count) for count in range(3)]
        for parts in following[:2], following:
            power = "".join(part.value for part in parts)
            if re.fullmatch(r"[eE][-+]?\d+", power) and all(part.touches for part in parts):
                if self.ahead(len(parts)).kind == "script":
                    break
                if parts[1].kind == "sign" and number.value != "1" and "." not in number.value:
                    remedy = r"Write \cdot 10^{..}, or put spaces round the sign."
                    raise refusal(f"{number.value}{power} may be one number, or a multiple of e", remedy, number)
                self.at += len(parts)
                return replace(number, value=number.value + power, end=parts[-1].end)
        return number

    def _thousands(self, first: str, place: _Place) -> int:
        """How many tokens the next group of three digits takes."""
        values = [self.ahead(count).value for count in range(3)]
        count = 4 if values == ["group", ",", "group"] else 2 if values[0] == "," else 1
        digits = self.ahead(count - 1)
        if digits.kind != "number" or not re.fullmatch(r"[1-9]\d{0,2},\d{3}(\.\d+)?", f"{first},{digits.value}"):
            return 0
        if count != 2:
            return count if count == 4 or 0 < digits.space < WIDE else 0
        is_tightened = digits.start > self.next.end and digits.touches  # by \!
        in_list = place.in_script or (place.opening and place.opening.value != "group")
        if is_tightened or (digits.touches and digits.value[0] == "0"):
            return count
        if digits.touches and not in_list and place.has_relation and self.ahead(2).kind == "relation":
            raise refusal("This comma may be inside a number", "Write {,} there, or put a space after it.", self.next)
        return count if digits.touches and not in_list else 0

    def _atom(self) -> Factor:
        token = self.next
        if token.kind not in _OPERANDS:
            self.unexpected()
        if token.kind in _LEAVES:
            return Factor(None, self.take())
        self._enter()
        factor = Factor(None, self._bracket(_Place())) if token.kind in ("open", "bar") else self._command(self.take())
        self.depth -= 1
        return factor

    def _enter(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise refusal(f"This is nested more than {MAX_DEPTH} deep", "Use the plain language.", self.next)

    def _command(self, head: Token) -> Factor:
        if head.value == "sqrt" and self.next.value == "[" and self.next.kind == "open":
            return Factor(None, Command(head, (self._bracket(_Place()), self._argument(head))))
        first = self._argument(head)
        if head.kind != "command" or head.value == "sqrt":
            return Factor(None, Command(head, (first,)))
        if head.value in ("frac", "binom"):
            return Factor(None, Command(head, (first, self._argument(head))))
        if head.value == "underset":
            base = self._argument(head).side
            if len(base) != 1 or base[0].scripts or base[0].sign:
                raise refusal("This is not understood under another symbol", "Write it as a subscript.", head)
            return replace(base[0], scripts=(Script(replace(head, kind="script", value="_"), first),))
        if self.next.value == {"underbrace": "_", "overbrace": "^"}.get(head.value):
            self._caption()
        return Factor(None, first)

    def _caption(self) -> None:
        """What stands under a brace is a remark."""
        start, depth = self.take().start, 0
        while self.next.kind != "end":
            token = self.take()
            depth += (token.kind == "open") - (token.kind == "close") if token.value == "group" else 0
            if depth <= 0 and token.kind not in ("font", "accent"):
                self.asides.append(Token("aside", "", start, token.end))
                return
        self.unexpected()

    def _argument(self, head: Token) -> Bracket:
        r"""A group, or the one token that TeX takes in its place: ``\frac1a`` is ``\frac{1}{a}``."""
        token, after = self.next, self.ahead(1)
        if token.kind == "open" and token.value == "group":
            nests = head.kind == "script"  # A command has been counted already.
            if nests:
                self._enter()
            group = self._bracket(
                _Place(has_rows=head.value == "substack", in_script=nests or head.value == "underset")
            )
            self.depth -= nests
            return group
        if token.kind == "number" and token.value[1:]:
            is_first = head.value in ("frac", "binom") and self.ahead(-1) is head
            if not (is_first and re.fullmatch(r"\d\d", token.value)):
                raise refusal(
                    f"TeX takes only the first digit of {token.value} here", f"Write {{{token.value}}}.", token
                )
            self.tokens[self.at] = replace(token, value=token.value[1], start=token.start + 1)
            return grouped(clause_of(Factor(None, replace(token, value=token.value[0], end=token.start + 1))))
        takes_more = after.kind in _OPERANDS and after.kind != "bar" and (token.value == "-" or after.touches)
        if head.kind == "script" and (token.value == "ast" or token.kind == "sign"):
            if not (takes_more and token.kind == "sign" and head.value + token.value != "_+"):
                return grouped(clause_of(Factor(None, replace(self.take(), kind="mark"))))
        elif token.kind == "function" and head.value == "_":
            return grouped(clause_of(Factor(None, self.take())))
        elif token.kind not in _OPERANDS:
            raise refusal("An argument is missing", "Add it, in braces.", head)
        if token.kind in ("open", "bar", "function", "sign"):
            raise refusal("TeX takes only one symbol here", "Put the argument in braces.", token)
        return grouped(clause_of(self._atom()))

    def _bracket(self, place: _Place) -> Bracket:
        opening = self.take()
        shape = opening.value.partition("\\")[0]
        place = replace(place, opening=opening, has_rows=place.has_rows or shape not in _INLINE)
        clauses = self.clauses(place)
        if self.next.kind == "infix":
            head = self.take()
            clauses = clause_of(Factor(None, Command(head, (grouped(clauses), grouped(self.clauses(place))))))
        if self.next.kind == "end":
            raise refusal("This is never closed", "Close it.", opening)
        closing = self.next
        is_interval = {shape, closing.value} == {"(", "["}
        if not (_closes(closing, place) or (closing.kind == "close" and (closing.value == shape or is_interval))):
            raise refusal("This closes another kind of bracket", "Make the two match.", closing)
        return Bracket(
            replace(opening, value=shape), clauses, replace(self.take(), value=closing.value.partition("\\")[0])
        )


def _closes(token: Token, place: _Place) -> bool:
    opening = place.opening
    return opening is not None and token.kind == opening.kind == "bar" and token.value == opening.value


def _require_one_pairing(factors: list[Factor], bar: Token) -> None:
    """``|a|b|c|`` may hold ``|b|``."""
    for distance, factor in enumerate(reversed(factors)):
        if distance and factor.kind == bar.value and factor.first.kind == "bar" and not factor.scripts:
            raise refusal("These bars can be paired in two ways", r"Write \left| ... \right|.", bar)
        if factor.kind not in ("letter", "number") or factor.sign or factor.scripts:
            return
