"""Reads gradients, derivatives and increments."""

from __future__ import annotations

import re
from collections import deque
from dataclasses import replace
from typing import TYPE_CHECKING

from ...syntax.from_latex.names import Spelling, is_d, lone_spelling, spelling
from ...syntax.from_latex.syntax import Bracket, Command, Factor, Side, outline
from .shapes import NEAR
from .terms import Term, Unread, over
from .usage import plain, role_key

if TYPE_CHECKING:
    from .reader import Reader, Row

_INDICES = frozenset("ijklmnt")
_INCREMENTS = {"Delta": "change_", "delta": "variation_"}


_DERIVED = re.compile(r"(?P<gradient>grad2?_)(?P<of>\w+)|(?P<function>\w+?)(?P<primes>(?:_prime){1,2})")


def differentiated(name: str) -> str:
    """The function whose derivative or gradient has that name, if any."""
    found = _DERIVED.fullmatch(name)
    return found["of"] or found["function"] if found else ""


def read_gradient(reader: Reader, word: str, factor: Factor, rest: Row) -> Term:
    """That of a named function is another function. That of a formula is an operator."""
    name, below = spelling(plain(rest[0])), factor.script("_")
    order = "".join(outline(factor.script("^")))
    after = plain(rest[1]) if len(rest) > 1 and not rest[1].sign else None
    if name and not reader.word(rest[0]) and (not after or after.bracket or not below):
        prefix = f"{'grad' if word == 'nabla' else 'partial'}{order}_"
        point = lone_spelling(after.bracket.side) if after and after.bracket else None
        is_its_argument = word == "nabla" and point and outline(below)[-1:] == [point.base] and not name.rest.scripts
        is_a_coordinate = outline(below) in (["i"], ["j"], ["k"], ["l"])
        prefix = prefix.replace("grad", "partial") if is_a_coordinate else prefix
        prefix += "".join(f"{w}_" for w in outline(below) if not is_its_argument and not is_a_coordinate)
        term = reader.name(name, plain(rest.popleft()), rest, prefix)
        may_vary = word == "partial" or {*outline(below)} & _INDICES
        hidden = [*(reader.indices(below) if below and may_vary else ()), *_symbolic(reader, factor.script("^"))]
        return reader.at(over("opaque", term, *hidden, text="#") if hidden else term, factor)
    variables = tuple(reader.values(below)) if below else ()
    return reader.at(_differentiated(reader, f"{word}{order}", variables, rest), factor)


def read_derivative(reader: Reader, factor: Factor, rest: Row) -> Term | None:
    r"""``\frac{df}{dx}`` is no quotient."""
    if not isinstance(factor.atom, Command) or factor.kind != "frac":
        return None
    top, bottom = (part.side for part in factor.atom.arguments)
    if not (top and bottom[1:] and _starts_with_d(top) and _starts_with_d(bottom)):
        return None
    variables = tuple(reader.factor(deque([part])) for part in bottom if not is_d(plain(part)))
    order = "d" + "".join(outline(top[0].script("^")))
    variables = tuple(
        each.args[0] if order[1:] and each.op == "**" and not variables[1:] else each for each in variables
    )
    after = plain(rest[0]) if rest and not rest[0].sign and lone_spelling(top[1:]) and not factor.scripts else None
    if after and after.bracket and after.kind == "(":
        return _at_a_point(reader, order, variables, top[1], rest)
    found = _differentiated(reader, order, variables, deque(top[1:]) or rest)
    found = replace(found, args=(*found.args, *_symbolic(reader, top[0].script("^"))))
    return reader.scripted(reader.at(found, factor.atom), factor.scripts, rest)


def _symbolic(reader: Reader, order: Bracket | None) -> list[Term]:
    """The order of a derivative, if it may vary."""
    return [reader.group(order)] if order and {*outline(order)} & _INDICES else []


def read_increment(reader: Reader, name: Spelling, factor: Factor, rest: Row) -> Term | None:
    r"""``\Delta x`` may be one. So may ``\delta x`` and ``\Delta_t x``, if the letter never stands alone."""
    if name.stem not in _INCREMENTS or name.rest.without("_").scripts or not rest or rest[0].sign:
        return None
    after, below = None if reader.word(rest[0]) else spelling(plain(rest[0])), name.rest.script("_")
    is_a_number = reader.evidence.nearest(
        ("stands alone", *role_key(name)), reader.offset + factor.first.start, 5 * NEAR
    )
    if name.stem == "Delta" and not below:
        if is_a_number and not plain(rest[0]).bracket and (not after or after.stem in ("n", "N", "K")):
            return None
    elif is_a_number or not after:
        return None
    operand, indices = reader.factor(rest), reader.indices(below) if below else []
    found = None if below else _prefixed(operand, _INCREMENTS[name.stem])
    return reader.at(found or over("name", *indices, operand, text="Delta", form="_" * len(indices) + "("), factor)


def _prefixed(term: Term, prefix: str) -> Term | None:
    """The increment of a name is another name. It may be transposed, or have an index above."""
    if term.op == "transpose" or (term.op == "**" and term.args[1].free):
        inner = _prefixed(term.args[0], prefix)
        return inner and replace(term, args=(inner, *term.args[1:]))
    return replace(term, text=prefix + term.text) if term.op == "name" else None


def _at_a_point(reader: Reader, order: str, variables: tuple[Term, ...], function: Factor, rest: Row) -> Term:
    r"""``\frac{df}{dx}(x)`` is ``\frac{d}{dx} f(x)``. At any other point, it is no product either."""
    after = plain(rest.popleft())
    assert after.bracket
    points = reader.values(after.bracket)
    if all(point.is_bare for point in points) and {each.text for each in variables} <= {each.text for each in points}:
        found = _differentiated(reader, order, variables, deque([function, replace(after, scripts=())]))
    else:
        found = over(
            "opaque",
            _differentiated(reader, order, variables, deque([function])),
            *points,
            text="#" + "(#)" * len(points),
        )
    return reader.scripted(reader.at(found, after.atom), after.scripts, rest)


def _differentiated(reader: Reader, kind: str, variables: tuple[Term, ...], rest: Row) -> Term:
    if not rest or rest[0].starts_term:
        raise Unread("a derivative is taken of nothing")
    is_whole = plain(rest[0]).bracket and not {"top", "T"} & {*outline(rest[0].script("^"))}
    body = reader.factor(rest) if is_whole else reader.product(rest)
    found = over("operator", body, *variables, text="derivative", form=kind)
    return over("opaque", replace(found, bound=tuple(v for v in variables if v.op == "name")), *variables, text="#")


def _starts_with_d(side: Side) -> bool:
    first = plain(side[0])
    return not first.sign and is_d(first) and not (side[1:] and side[1].sign)
