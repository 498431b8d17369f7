"""Reads a function with its argument."""

from __future__ import annotations

import re
from collections import deque
from itertools import pairwise
from typing import TYPE_CHECKING

from ...terms.tree import Kind
from ...theory.functions import SPELLINGS
from .indices import operator_of
from .names import Spelling, spelling
from .scope import Scope
from .sets import membership
from .syntax import BRACKET_IT, Bracket, Factor, Side, is_sum, outline, refusal, tokens

if TYPE_CHECKING:
    from .reader import Reader

_CIRCULAR = frozenset(
    f"{inverse}{name}{hyperbolic}"
    for name in ("sin", "cos", "tan", "cot", "sec", "csc")
    for inverse in ("", "a")
    for hyperbolic in ("", "h")
)
_BARE_ARGUMENT = _CIRCULAR | {"exp", "log", "arg", "re", "im", "sign", "erf", "erfc", "sinc"}
LETTERS = {"Gamma": "gamma", "zeta": "zeta", "psi": "digamma"}
FAMILIES = {
    "P": "legendre", "T": "chebyshevt", "U": "chebyshevu", "J": "besselj", "Y": "bessely", "I": "besseli",
    "K": "besselk",
}  # fmt: skip


def is_called(rest: deque[Factor]) -> bool:
    return bool(rest) and rest[0].bracket is not None and not rest[0].sign


def read_call(reader: Reader, name: str, head: Factor, rest: deque[Factor], leading: Bracket | None = None) -> str:
    """``leading`` holds the arguments that are written as a subscript."""
    name = name if name in reader.scope.definitions else SPELLINGS.get(name, name)
    if not rest or rest[0].sign:
        raise refusal(f"{name} has no argument", "Put it in brackets.", head.atom)
    power = head.script("^")
    if (power and outline(power)[:1] in (["-"], ["("])) or head.without("^", "_").scripts:
        raise refusal("This may be a power, an inverse or a derivative", "Write it out by name.", head.scripts)
    if name == "arg" and operator_of(rest[0], reader.scope):
        raise refusal("There is no arg max or arg min", "State the inequality that the optimum meets.", head.atom)
    outer = Factor(None, head.atom)
    if bracket := _brackets(name, rest[0]):
        outer = rest.popleft()
        arguments = [*map(reader.value, reader.items(leading) if leading else ()), *_arguments(reader, name, bracket)]
        if name in _BARE_ARGUMENT:
            _require_clear_end(reader, name, outer, bracket, rest)
        if name == "log" and outer.scripts:
            arguments, outer = [reader.scripted(f"({arguments[0]})", outer)], Factor(None, head.atom)
    elif name in _BARE_ARGUMENT:
        arguments = [_bare_argument(reader, name, rest)]
    else:
        raise refusal(f"{name} needs brackets round its argument", BRACKET_IT, head.atom)
    if name in ("exp", "log") and not head.scripts and len(arguments) == 1 and reader.scope.is_matrix(arguments[0]):
        name += "m"
    if name == "log" and (base := head.script("_")):
        arguments, head = [*arguments, reader.group(base)], head.without("_")
    if name == "norm" and (order := outer.script("_")):
        arguments, outer = [*arguments, reader.group(order)], outer.without("_")
    if head.script("_") or (power and outer.script("^")):
        raise refusal(f"This script of {name} is not understood", "Remove it, or add brackets.", head.scripts)
    return reader.scripted(reader.scripted(f"{name}({', '.join(arguments)})", head), outer)


def _brackets(name: str, factor: Factor) -> Bracket | None:
    r"""Braces serve a macro, as in ``\abs{x}``, and may hold the real brackets, as in ``\max{(a, b)}``."""
    if factor.kind != "group" or not isinstance(factor.atom, Bracket):
        return factor.bracket
    inner = factor.atom.side
    if len(inner) == 1 and inner[0].bracket and not inner[0].sign and not inner[0].scripts:
        return inner[0].bracket
    return None if name in _BARE_ARGUMENT else factor.atom


def _arguments(reader: Reader, name: str, bracket: Bracket) -> list[str]:
    if name == "Indicator":
        return [reader.truth(bracket.clauses)]
    items = reader.items(bracket)
    if name == "log" and len(items) != 1:
        raise refusal("A logarithm takes one argument", r"Write its base as in \log_2, and 1{,}500 so.", bracket)
    for before, item in pairwise(items) if items[2:] and name in ("Max", "Min") else ():
        left, right = list(tokens(before))[-1], next(tokens(item))
        if right.touches and re.fullmatch(r"[1-9]\d{0,2},\d{3}", f"{left.value},{right.value}"):
            raise refusal("This comma may be inside a number", "Write {,} there, or put a space after it.", right)
    lists = [_list(reader, item) for item in items[:2] if name == "hyper"]
    return [*lists, *map(reader.value, items[len(lists) :])]


def _list(reader: Reader, item: Side) -> str:
    if len(item) != 1 or not item[0].bracket or item[0].sign or item[0].scripts:
        raise refusal("A list is expected", "Write it as [a, b].", item)
    return f"[{', '.join(map(reader.value, reader.items(item[0].bracket)))}]"


def _require_clear_end(reader: Reader, name: str, outer: Factor, bracket: Bracket, rest: deque[Factor]) -> None:
    r"""``\log(x)^2`` and ``\sin(n + 1)\theta`` may use their brackets only to group."""
    if name == "log" and outer.script("^"):
        raise refusal("This may be a power of the logarithm or of its argument", BRACKET_IT, outer.atom)
    if name != "log" and outer.without("^").scripts:
        raise refusal(f"This may apply to {name} or to its argument", BRACKET_IT, outer.scripts)
    after = rest[0] if rest and not rest[0].sign and not rest[0].first.space else None
    if not after or _starts_a_function(after, reader.scope) or _is_exponential(after):
        return
    is_angle = name in _CIRCULAR and (after.kind == "frac" or spelling(after) is not None)
    is_multiple = is_angle and reader.scope.kind(reader.group(bracket)) is Kind.INTEGER
    is_factor = after.bracket is not None and (name == "log" or name in _CIRCULAR)
    if is_multiple or (is_sum(bracket.side) and (is_angle or is_factor)):
        remedy = r"Put the whole argument in brackets, or write \cdot after it."
        raise refusal(f"It is not clear how far the argument of {name} reaches", remedy, after)


def _bare_argument(reader: Reader, name: str, rest: deque[Factor]) -> str:
    r"""``\sin 2x`` takes the numbers and letters that follow, up to the next function."""
    taken = [rest.popleft()]
    if _starts_a_function(taken[0], reader.scope):
        return reader.applied(taken[0], rest)
    reader.require_visible(taken[0], is_multiplied=True, is_argument=True)
    while rest and (not rest[0].sign or rest[0].sign.value == "/"):
        following = rest[0]
        if _starts_a_function(following, reader.scope):
            break
        is_letter = following.kind != "number" and spelling(following) and not _is_exponential(following)
        is_after_letter = taken[-1].kind == "number" or (taken[-1].kind != "group" and spelling(taken[-1]))
        if following.sign or not is_letter or not is_after_letter or following.first.space:
            raise refusal(f"It is not clear how far the argument of {name} reaches", BRACKET_IT, following.atom)
        taken.append(rest.popleft())
    return reader.value(tuple(taken))


def _is_exponential(factor: Factor) -> bool:
    return factor.kind in ("letter", "word") and factor.word == "e"


def _starts_a_function(factor: Factor, scope: Scope) -> bool:
    is_named = factor.kind == "letter" and factor.word in LETTERS and not scope.is_variable(factor.word)
    return is_named or factor.kind in ("function", "operator", "integral") or is_indicator(spelling(factor), scope)


def is_indicator(name: Spelling | None, scope: Scope) -> bool:
    """A 1 or an I in a font of its own. A plain 1 is one only with an event for its subscript."""
    if not name or name.marks or name.base not in ("1", "I") or scope.knows(name.stem):
        return False
    return name.font in ("bb", "bf", "bm") or (name.base == "1" and name.rest.script("_") is not None)


def holds_event(bracket: Bracket | None) -> bool:
    return bracket is not None and any(clause.chain.relations for clause in bracket.clauses)


def read_indicator(reader: Reader, head: Factor, rest: deque[Factor]) -> str:
    r"""``\mathbf{1}\{x > 0\}``, ``1_{x > 0}`` or ``\mathbf{1}_{[0, 1]}(x)``."""
    below = head.script("_")
    inner = below.side[0] if below and len(below.side) == 1 and not below.side[0].sign else None
    event = inner.bracket if inner and not inner.scripts and holds_event(inner.bracket) else below
    if event and holds_event(event):
        return reader.scripted(f"Indicator({reader.truth(event.clauses)})", head.without("_"))
    bracket = _brackets("Indicator", rest[0]) if rest and not rest[0].sign else None
    if not bracket or head.without("_").scripts or (below and not (below.side and bracket.side)):
        raise refusal("This indicator has no event", r"Write \mathbf{1}\{x > 0\}.", head.atom)
    text = membership(reader, bracket.side, below.side) if below else reader.truth(bracket.clauses)
    return reader.scripted(f"Indicator({text})", rest.popleft())
