"""Parses a formula into chains of relations. What cannot be parsed costs only the side that holds it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise

from ...errors import InputError
from ...syntax.from_latex import lex, parse
from ...syntax.from_latex.names import lone_spelling
from ...syntax.from_latex.syntax import Bracket, Clause, Factor, Side, Token, outline, span
from ...syntax.from_latex.vocabulary import LAYOUT, PUNCTUATION
from .pieces import ENDLESS, UNBALANCED
from .remarks import Span, without_remarks
from .tokens import settled

MAX_CHARACTERS = 20_000
UNREAD = "unread: "
"""Starts the value of a token that stands for a side that could not be parsed."""
_CAUSES = {UNBALANCED: "a brace has no partner", ENDLESS: "a macro expands for ever"}
_RELATION = re.compile(r"[=<>]|\\[lg]eq?(?:slant)?(?![a-z])")


@dataclass
class Chain:
    """Its role is ``claim``, ``condition``, ``quantifier``, ``antecedent`` or ``alternative``."""

    role: str
    sides: list[Side]
    signs: list[Token] = field(default_factory=list)


@lru_cache(maxsize=1 << 11)
def chains_of(text: str) -> tuple[list[Chain], list[Span]]:
    """The chains, and where the remarks among them hold formulas."""
    if len(text) > MAX_CHARACTERS:
        return _all_unread(text[:MAX_CHARACTERS], f"the formula has more than {MAX_CHARACTERS:,} characters"), []
    text, remarks = without_remarks(text)
    try:
        tokens = settled(lex(text))
        try:
            clauses = parse(list(tokens)).clauses
        except InputError:
            clauses = parse(_salvaged(tokens)).clauses
    except InputError as error:
        return _all_unread(text, _cause(error)), remarks
    return _chains(_unwrapped(clauses), text), remarks


def _cause(error: InputError) -> str:
    return error.cause[0].lower() + error.cause[1:]


def _unread(cause: str, start: int, end: int) -> Token:
    return Token("mark", UNREAD + cause, start, end)


def _all_unread(text: str, cause: str) -> list[Chain]:
    if not (sign := _RELATION.search(text)):
        return []
    sides: list[Side] = [
        (Factor(None, _unread(cause, *span)),) for span in ((0, sign.start()), (sign.end(), len(text)))
    ]
    return [Chain("claim", sides, [Token("relation", "==", *sign.span())])]


def _salvaged(tokens: list[Token]) -> list[Token]:
    """A relation that starts a row is outside all brackets, whatever was left open."""
    cuts, depth = [-1], 0
    for k, token in enumerate(tokens):
        depth = max(0, depth + (token.kind == "open") - (token.kind == "close"))
        if token.kind == "relation" and (not depth or {each.kind for each in tokens[k - 2 : k]} == {"row", "column"}):
            cuts, depth = [*cuts, k], 0
    found: list[Token] = []
    for before, after in pairwise([*cuts, len(tokens) - 1]):
        part = tokens[before + 1 : after]
        if _error(part):  # An integral whose differential is not found is left with no variable.
            part = [replace(token, kind="macro") if token.value == "int" else token for token in part]
        if error := _error(part):
            cause = next((_CAUSES[token.value] for token in part if token.value in _CAUSES), _cause(error))
            written = [token for token in part if token.kind not in LAYOUT]
            part = [_unread(cause, written[0].start, written[-1].end)]
        if before >= 0 and all(token.kind in PUNCTUATION for token in part):
            part = [_unread("a side is missing", tokens[before].start, tokens[before].end)]
        found += [*part, tokens[after]]
    return found


def _error(part: list[Token]) -> InputError | None:
    try:
        parse([*part, Token("end", "", 0, 0)])
    except InputError as error:
        return error
    return None


def _unwrapped(clauses: tuple[Clause, ...]) -> tuple[Clause, ...]:
    side = clauses[0].value if len(clauses) == 1 else ()
    group = side[0].atom if len(side) == 1 and side[0].kind == "group" and not side[0].scripts else None
    return _unwrapped(group.clauses) if isinstance(group, Bracket) else clauses


def _chains(clauses: tuple[Clause, ...], text: str) -> list[Chain]:
    found: list[Chain] = []
    for clause in clauses:
        sides, signs = list(clause.chain.sides), list(clause.chain.relations)
        claim = next((chain for chain in reversed(found) if chain.role in ("claim", "antecedent")), None)
        is_only_layout = all(token.kind in LAYOUT for token in clause.lead)
        is_elided = outline(sides[0]) == ["dots"] and (is_only_layout or clause.led_by("row"))
        if signs and (not sides[0] or (claim and claim.signs and is_elided)):
            if claim:
                claim.sides += sides[1:]
                claim.signs += signs
            else:
                found.append(Chain("claim", sides, signs))
        elif claim and claim.signs and is_only_layout and (reasons := _in_parentheses(clause)):
            found += [replace(chain, role="condition") for chain in _chains(reasons, text)]
        elif claim and claim is found[-1] and is_only_layout and _continues(claim, clause, text):
            claim.sides[-1:] = [claim.sides[-1] + sides[0], *sides[1:]]
            claim.signs += signs
        elif sides[0]:
            found.append(Chain(_role(clause, found), sides, signs))
        if claim and claim is not found[-1] and clause.led_by("then", "iff") and claim is _first_with_signs(found):
            claim.role = "antecedent"
    return _distributed(list(_with_ranges([_without_dots(chain) for chain in found])))


def _without_dots(chain: Chain) -> Chain:
    r"""``a \le \dots \le b`` says at least that ``a \le b``."""
    for k in range(len(chain.sides) - 2, 0, -1):
        if outline(chain.sides[k]) == ["dots"] and chain.signs[k - 1].value == chain.signs[k].value != "!=":
            del chain.sides[k], chain.signs[k - 1]
    return chain


def _in_parentheses(clause: Clause) -> tuple[Clause, ...]:
    r"""The relations of a reason such as ``\quad (n \ge 1)``."""
    bracket = clause.value[0].bracket if len(clause.value) == 1 and not clause.value[0].scripts else None
    return (
        bracket.clauses
        if bracket and all(each.chain.relations and each.chain.sides[0] for each in bracket.clauses)
        else ()
    )


def _first_with_signs(chains: list[Chain]) -> Chain | None:
    return next((chain for chain in chains if chain.signs and chain.role != "quantifier"), None)


def _continues(claim: Chain, clause: Clause, text: str) -> bool:
    """A product that goes on in the next row, or after a gap."""
    first, is_same_row = clause.chain.sides[0], not clause.led_by("row")
    is_indented = bool(claim.signs and first and clause.lead) and clause.lead[-1].kind == "column"
    is_indented = is_indented and "\\\\" in text[span(first)[1] : span(clause.chain.relations[:1])[0]]
    goes_on = not clause.chain.relations or (is_same_row and not claim.signs) or is_indented
    return bool(first) and goes_on and "dots" not in outline(first[0])


def _role(clause: Clause, earlier: list[Chain]) -> str:
    last = earlier[-1] if earlier else None
    if clause.led_by("or") and last:
        last.role = "alternative"
        return "alternative"
    if clause.led_by("for", "exists"):
        return "quantifier"
    if clause.led_by("if", "where") or (last and "are" in clause.chain.signs):
        return "condition"
    if not last or clause.led_by("then", "iff", "row", "colon"):
        return "claim"
    has_claim = any(chain.role == "claim" and chain.signs for chain in earlier)
    is_small = all(len(side) == 1 and len(outline(side)) <= 3 for side in clause.chain.sides)
    if last.role == "quantifier" and (has_claim or not last.signs) and (is_small or "in" in clause.chain.signs):
        return "quantifier"
    return "condition" if has_claim and (is_small or last.role == "condition") else "claim"


def _with_ranges(chains: list[Chain]) -> Iterator[Chain]:
    r"""``t = 1, \dots, T`` gives t no value. It says that t runs from 1 to T."""
    waiting = list(reversed(chains))
    while waiting:
        chain, listed = waiting.pop(), list[Side]()
        while _starts_a_list(chain) and waiting and not waiting[-1].signs and waiting[-1].role != "alternative":
            listed += waiting.pop().sides
        if not listed and not (_starts_a_list(chain) and "dots" in outline(chain.sides[1])):
            yield chain
            continue
        (name, first), sign = chain.sides, chain.signs[0]
        start = [*outline(first), *(outline(listed[0]) if listed else ["dots"]), "", ""]
        is_upwards = start[0] in ("0", "1", "2") and start[1] in (str(int(start[0]) + 1), "dots")
        if not is_upwards or "/" in start:
            yield Chain("quantifier", [name])
            continue
        yield Chain("quantifier", [name, first], [replace(sign, value=">=")])
        if listed and outline(listed[-1]) not in (["dots"], ["infty"]):
            yield Chain("quantifier", [name, listed[-1]], [replace(sign, value="<=")])


def _starts_a_list(chain: Chain) -> bool:
    is_an_equation = [sign.value for sign in chain.signs] == ["=="]
    return is_an_equation and len(outline(chain.sides[0])) == 1 and len(outline(chain.sides[1])) <= 3


def _distributed(chains: list[Chain]) -> list[Chain]:
    """``a, b > 0`` speaks of both."""
    for later, chain in pairwise(reversed(chains)):
        is_listed = lone_spelling(chain.sides[0]) or outline(chain.sides[0]) == ["dots"]
        is_condition = len(later.signs) == 1 and later.signs[0].value not in ("==", ":=")
        if not chain.signs and is_listed and is_condition and (lone_spelling(later.sides[0]) or later.role == "dots"):
            chain.sides, chain.signs = [chain.sides[0], later.sides[1]], later.signs
            chain.role = chain.role if lone_spelling(chain.sides[0]) else "dots"
    return [chain for chain in chains if chain.role != "dots"]
