"""Reads sums, products, limits, extrema, expectations and derivatives."""

from __future__ import annotations

from collections import deque
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from ...terms.tree import INFINITIES, ONE, ZERO, Kind, as_integer
from ..latex import GREEK
from .indices import (
    INDEX_LETTERS,
    RANGE_USAGE,
    Index,
    bound_by,
    coordinates,
    indices_of,
    occurrences,
    occurs,
    operator_of,
    subscripted,
    written_range,
)
from .laws import read_law
from .lists import names_in
from .names import Spelling, is_d, lone_name, spelling
from .scope import Scope, mentions
from .sets import Range, end, read_set
from .syntax import BRACKET_IT, Chain, Command, Factor, Integral, Side, outline, refusal, walk

if TYPE_CHECKING:
    from .reader import Reader

_MOST_LISTED = 30
_COUNT_LETTERS = ("d", "K", "M", "N", "T")
_REAL_LETTERS = (*"uvwxyz", *(name for name in GREEK if name != "ell"))


def read_operator(reader: Reader, op: str, head: Factor, rest: deque[Factor], is_alone: bool) -> str:
    """``is_alone`` says that no sign or factor applies to the operator."""
    head = found.rest if (found := spelling(head)) else head
    indices, conditions = indices_of(head, reader.scope)
    top = head.script("^")
    if head.without("_", "^").scripts or (top and not top.side) or (conditions and op not in ("Sum", "Product")):
        raise refusal("The range of this operator is not understood", RANGE_USAGE, head.atom)
    if op in ("Expect", "Prob", "Var") and not top:
        return _mean(reader, op, head, indices, rest, is_alone)
    if not indices and not head.scripts and op == "Sum":
        indices = _implicit_index(reader.scope, tuple(islice(rest, _term_length(rest))))
    if not indices or (top and op not in ("Sum", "Product", "Sup", "Inf")) or (op == "Limit" and indices[1:]):
        raise refusal("The range of this operator is not understood", RANGE_USAGE, head.atom)
    body = _reach(reader.scope, op, head, [index.name for index in indices], rest, is_alone)
    if op == "Limit":
        return _limit(reader, indices[0], body)
    if op in ("Sum", "Product"):
        conditions += dict.fromkeys(index.chain for index in indices if index.chain.signs == ["!="])
        return _sum(reader, op, indices, top.side if top else None, conditions, body)
    return _extremum(reader, op, head, indices, body)


def _term_length(rest: deque[Factor], start: int = 0) -> int:
    """Where the term that holds this position ends."""
    ends = (at for at, factor in enumerate(islice(rest, start + 1, None), start + 1) if factor.starts_term)
    return next(ends, len(rest))


def _take(rest: deque[Factor], count: int, head: Factor) -> Side:
    if not rest or (rest[0].sign and rest[0].sign.value != "-"):
        raise refusal("This operator has nothing to work on", "Put what follows it in brackets.", head.atom)
    return tuple(rest.popleft() for _ in range(count))


def _reach(scope: Scope, op: str, head: Factor, own: list[Spelling], rest: deque[Factor], is_alone: bool) -> Side:
    """An operator reaches to the end of its term, and on through the last term that holds its variable."""
    length, names = _term_length(rest), [name.name for name in own]
    term = tuple(islice(rest, length))
    inner = [name for factor in term for name in bound_by(factor, scope, names)]
    last = max((at for name in names for at in occurrences(name, term, scope)), default=None)
    if last is not None:
        cut = next((at for at in range(last + 1, length) if _is_operator(term[at], scope)), None)
        if cut is not None and not any(_is_operator(factor, scope) for factor in term[:cut]):
            return _take(rest, cut, head)
    later = {
        length + at: name
        for name in dict.fromkeys([*names, *inner])
        for at in occurrences(name, islice(rest, length, None), scope, is_bound=False)
    }
    if not later:
        apart = [factor for factor in term[(last or 0) + 1 :] if factor.sign]
        if apart and last is not None and op == "Product":
            raise refusal("It is not clear whether this is inside the product", BRACKET_IT, apart[0])
        return _take(rest, length, head)
    for at, name in later.items():
        if scope.is_variable(name) or any(each.name == name and scope.find_whole(each) for each in own):
            raise refusal(f"This {name} may be the operator's, or the one outside it", BRACKET_IT, rest[at])
    length = _term_length(rest, max(later))
    following = tuple(islice(rest, length, _term_length(rest, length)))
    is_open_ended = following and not any(_is_operator(factor, scope) for factor in following)
    if is_open_ended and (op in ("Sum", "Product", "Var") or not is_alone):
        raise refusal("It is not clear whether the operator reaches this term", BRACKET_IT, following)
    return _take(rest, length, head)


def _is_operator(factor: Factor, scope: Scope) -> bool:
    return operator_of(factor, scope) is not None


def _implicit_index(scope: Scope, term: Side) -> list[Index]:
    r"""``\sum x_i`` runs over its one undeclared subscript."""
    groups = (node.script("_") for node in walk(term) if isinstance(node, Factor))
    found = {
        name.name: Index(name, Chain((group.side,)), 0)
        for group in groups
        if group and (name := lone_name(group.side)) and not scope.find(name)[0]
    }
    return list(found.values()) if len(found) == 1 else []


def _completed(scope: Scope, found: Range, index: Index, body: Side) -> Range:
    """An end that is left out is that of the coordinates which the index picks."""
    name = index.name.name
    if found.kind is not None or "infty" in outline(index.chain) or (found.low != "-oo" and found.high != "oo"):
        return found
    if whole := coordinates(name, body, scope):
        low, high = whole.low if found.low == "-oo" else found.low, whole.high if found.high == "oo" else found.high
        return replace(found, low=low, high=high)
    follows_counter = any(mentions(found.low, counter) for counter in scope.counters)
    if found.low == "-oo" or follows_counter or subscripted(name, body, scope):
        raise refusal(f"The range of {name} is not given", RANGE_USAGE, index.chain)
    return found


def _sum(reader: Reader, op: str, indices: list[Index], top: Side | None, conditions: list[Chain], body: Side) -> str:
    tails = []
    for index in indices:
        found = written_range(reader, index, indices, top if index.chain.signs != ["!="] else None)
        if found.kind not in (None, Kind.INTEGER):
            raise refusal("A sum or a product runs over integers", RANGE_USAGE, index.chain)
        found = _completed(reader.scope, found, index, body).over_integers(reader)
        tails.append(f"({index.name.name}, {found.low}, {found.high})")
        scope = reader.scope.binding(index.name, Kind.INTEGER, found.low)
        counters = scope.counters | {index.name.name} if found.high != "oo" else scope.counters
        reader = replace(reader, scope=replace(scope, counters=counters))
    if top and all(index.chain.signs == ["!="] for index in indices):
        raise refusal("Both ends are needed", r"Write \sum_{j=1, j \ne i}^n.", top)
    text = reader.value(body, is_body=True)
    if conditions:
        text = f"Piecewise(({text}, {' and '.join(map(reader.chain, conditions))}), ({int(op == 'Product')}, True))"
    return f"{op}({text}, {', '.join(reversed(tails))})"


def _extremum(reader: Reader, op: str, head: Factor, indices: list[Index], body: Side) -> str:
    if not indices:
        return reader.value(body, is_body=True)
    index, scope, top = indices[0], reader.scope, head.script("^")
    if index.chain.signs == ["!="] or any(other.chain is index.chain for other in indices[1:]):
        raise refusal("The range of this operator is not understood", RANGE_USAGE, index.chain)
    found, name = written_range(reader, index, (), top.side if top else None), index.name.name
    if found.kind in (Kind.VECTOR, Kind.MATRIX, Kind.COMPLEX):
        raise refusal("An extremum runs over real numbers or integers", "State it for each point.", index.chain)
    if _runs_over_integers(scope, index, found, body, head.word):
        found = _completed(scope, found, index, body).over_integers(reader)
        first, last = (as_integer(scope.tree(text)) for text in (found.low, found.high))
        if first is not None and last is not None and 0 < last - first < _MOST_LISTED and not indices[1:]:
            scopes = (scope.binding(index.name, Kind.INTEGER, value=f"({at})") for at in range(first, last + 1))
            values = (replace(reader, scope=each).value(body, is_body=True) for each in scopes)
            if not any(_is_operator(node, scope) for node in walk(body) if isinstance(node, Factor)):
                return f"{'Max' if op == 'Sup' else 'Min'}({', '.join(values)})"
        low, high = (
            end if end in ("oo", "-oo") or scope.kind(end) is Kind.INTEGER else f"{rounded}({end})"
            for end, rounded in ((found.low, "ceiling"), (found.high, "floor"))
        )
        found = replace(found, low=low, high=high)
    elif not index.chain.relations and scope.find_whole(index.name):
        raise refusal(f"The range of {name} is not given", RANGE_USAGE, index.chain)
    else:
        found = replace(found, kind=Kind.REAL)
    assert found.kind is not None
    inner = replace(reader, scope=scope.binding(index.name, found.kind, found.low))
    return f"{op}({_extremum(inner, op, head, indices[1:], body)}, {name} in {found.domain})"


def _runs_over_integers(scope: Scope, index: Index, found: Range, body: Side, word: str) -> bool:
    """By the set, else by the variable's domain, else by its use as a subscript, else by its letter."""
    name = index.name
    if found.kind is Kind.INTEGER or subscripted(name.name, body, scope):
        return True
    declared = scope.find_whole(name)
    if declared and declared in scope.symbols and declared not in scope.bound:
        return scope.symbols[declared].kind is Kind.INTEGER
    if found.kind is not None:
        return False
    ends = [tree for tree in map(scope.tree, (found.low, found.high)) if tree not in INFINITIES]
    has_count = any(symbol.kind is Kind.INTEGER for tree in ends for symbol in tree.free)
    is_whole = all(scope.kind(str(tree)) is Kind.INTEGER for tree in ends)
    if name.base in INDEX_LETTERS:
        is_unit = found.high != "oo" and all(tree in (ZERO, ONE, -ONE) for tree in ends)
        is_any_positive = found.low_open and found.high == "oo"
        if has_count or (is_whole and not is_unit and not is_any_positive):
            return True
    elif name.base in _COUNT_LETTERS:
        if not (is_whole and ends and ends[0] is not ZERO and not found.low_open):
            return False
    elif name.base in _REAL_LETTERS or not has_count or word in ("sup", "inf"):
        return False
    remedy = rf"Write {name.name} \in [a, b], or {name.name} \in \{{a, \dots, b\}}."
    raise refusal(f"{name.name} may run over the integers or over the reals", remedy, index.chain)


def _limit(reader: Reader, index: Index, body: Side) -> str:
    chain, name, scope = index.chain, index.name.name, reader.scope
    if chain.signs not in (["to"], ["to+"], ["to-"]):
        raise refusal("The range of this operator is not understood", RANGE_USAGE, chain)
    point, side = chain.sides[1], chain.signs[0][2:]
    last = outline(point[-1].scripts[-1:]) or outline(point[-1])
    if not side and last in (["^", "+"], ["^", "-"], ["_", "+"], ["_", "-"]):
        point, side = (*point[:-1], point[-1].without(last[0])), last[1]
    elif not side and last in (["+"], ["-"]) and point[1:]:
        point, side = point[:-1], last[0]
    target = end(reader, point)
    declared = scope.symbols.get(scope.find_whole(index.name) or "")
    is_count = declared.kind is Kind.INTEGER if declared else index.name.base in (*INDEX_LETTERS, "N", "d")
    is_sequence = is_count and target in ("oo", "-oo")
    if is_sequence and name not in scope.symbols:
        scope.record.sequences[name] = None
    inner = scope.binding(index.name, Kind.INTEGER if is_sequence else Kind.REAL, "0" if target == "oo" else "-oo")
    text = replace(reader, scope=inner).value(body, is_body=True)
    return f"Limit({text}, {name}, {target}{f', {side!r}' if side else ''})"


def _mean(reader: Reader, op: str, head: Factor, indices: list[Index], rest: deque[Factor], is_alone: bool) -> str:
    scope = reader.scope
    drawn = {index.name.name: (index.name, index.chain.sides[1]) for index in indices if index.chain.signs == ["~"]}
    if len(drawn) < len(indices) or not indices:
        drawn = _drawn_in_prose(scope, head, indices, rest)
    names = list(drawn)
    term = tuple(islice(rest, _term_length(rest)))
    outer = term[0] if term and term[0].bracket and not term[0].sign else None
    if outer and op == "Expect" and any(occurs(name, term[1:], scope) for name in names):
        outer = None
    if outer and outer.scripts and outer.kind != "[" and op == "Expect":
        remedy = r"Write \mathbb{E}[(..)^2], or (\mathbb{E}[..])^2."
        raise refusal("This may be a power of the expectation or of what is averaged", remedy, outer.atom)
    if op != "Expect" and not outer:
        raise refusal("This needs brackets round its argument", BRACKET_IT, head.atom)
    body = () if outer else _reach(scope, op, head, [name for name, _ in drawn.values()], rest, is_alone)
    inner, tails = reader, ""
    for name, side in drawn.values():
        law, sort, dimension = read_law(inner, side)
        inner = replace(inner, scope=inner.scope.binding(name, sort, dimension=dimension))
        tails = f", ({name.name}, {law}){tails}"
    if not outer or not outer.bracket:
        return f"Expect({inner.value(body, is_body=True)}{tails})"
    rest.popleft()
    text = inner.truth(outer.bracket.clauses) if op == "Prob" else inner.group(outer.bracket)
    if op == "Var":
        op, text = "Expect", f"({text} - Expect({text}{tails}))**2"
    return reader.scripted(f"{op}({text}{tails})", outer)


def _drawn_in_prose(
    scope: Scope, head: Factor, indices: list[Index], rest: deque[Factor]
) -> dict[str, tuple[Spelling, Side]]:
    r"""The one variable of this expectation whose law a condition gives: ``\text{where } g \sim ...``."""
    term = tuple(islice(rest, 1 if rest and rest[0].bracket else _term_length(rest)))
    names = {index.name.name for index in indices} or names_in(term).intersection(scope.laws)
    if len(names) > 1 and names <= scope.laws.keys():
        remedy = r"If they are, write \mathbb{E}_{g \sim .., h \sim ..}."
        raise refusal(f"{' and '.join(sorted(names))} may or may not be independent", remedy, head.atom)
    if not names or not names <= scope.laws.keys() or any(index.chain.relations for index in indices):
        raise refusal("No law is given for this", r"Write it as in \mathbb{E}_{g \sim \mathcal{N}(0, 1)}.", head.atom)
    scope.record.used |= names
    return {name: scope.laws[name] for name in names}


def read_integral(reader: Reader, node: Integral) -> str:
    head, variable = node.head, spelling(node.variable)
    below, above = head.script("_"), head.script("^")
    assert variable
    if head.without("_", "^").scripts or not (below and below.side) or (above and not above.side):
        raise refusal("Both ends are needed", r"Write them as in \int_0^1.", head.atom)
    if above:
        found = Range(end(reader, below.side), end(reader, above.side))
    elif (found := read_set(reader, below.side)).kind is not Kind.REAL:
        raise refusal("An integral runs over an interval", r"Write \int_0^1.", below)
    is_ascending = reader.scope.is_nonnegative(found.high) or found.high == "oo"
    inner = reader.scope.binding(variable, Kind.REAL, found.low if is_ascending else "-oo")
    body = replace(reader, scope=inner).value(node.body, is_body=True) if node.body else "1"
    return f"Integral({body}, ({variable.name}, {found.low}, {found.high}))"


def read_derivative(reader: Reader, head: Factor, rest: deque[Factor]) -> str | None:
    r"""``\frac{d^n}{dx^n} f`` or ``\frac{d f}{dx}``; or ``None`` for any other fraction."""
    if not is_derivative(head):
        return None
    assert isinstance(head.atom, Command)
    top, (d, below) = (argument.side for argument in head.atom.arguments)
    variable, scope = spelling(below), reader.scope
    if top[0].kind == d.kind == "letter" and scope.is_variable("d"):
        if top[1:]:
            return None
        raise refusal("d may be the variable or a derivative", r"Write \mathrm{d}, or cancel it.", head.atom)
    if (
        not variable
        or head.scripts
        or d.scripts
        or top[0].without("^").scripts
        or variable.rest.without("_", "^").scripts
    ):
        raise refusal("This derivative is not understood", r"Write \frac{\mathrm{d}^n}{\mathrm{d}x^n}.", head.atom)
    orders = {reader.group(power) if (power := part.script("^")) else "1" for part in (top[0], variable.rest)}
    if len(orders) > 1:
        raise refusal("The two orders of this derivative differ", "Make them the same.", head.atom)
    body = top[1:] or _take(rest, _term_length(rest), head)
    if top[1:] and not occurs(variable.name, body, scope):
        raise refusal(f"This does not show how it depends on {variable.name}", "Write the function out.", body)
    for at, factor in enumerate(body[1:], 1):
        may_be_outside = factor.sign or is_derivative(factor) or (body[0].bracket and at == 1)
        is_quotient = factor.sign and factor.sign.value == "/" and not body[0].bracket
        is_nested = all(map(is_derivative, body[:at]))
        if may_be_outside and not (top[1:] or is_quotient or is_nested) and occurs(variable.name, body[at:], scope):
            raise refusal("It is not clear whether this is differentiated", BRACKET_IT, factor)
    name = reader.variable(replace(variable, rest=variable.rest.without("^")))
    return f"Derivative({reader.value(body, is_body=True)}, ({name}, {orders.pop()}))"


def is_derivative(factor: Factor) -> bool:
    if not isinstance(factor.atom, Command) or factor.kind != "frac":
        return False
    top, bottom = (argument.side for argument in factor.atom.arguments)
    is_unsigned = not any(part.sign for part in (*top[:2], *bottom))
    return bool(top) and len(bottom) == 2 and is_d(top[0]) and is_d(bottom[0]) and is_unsigned
