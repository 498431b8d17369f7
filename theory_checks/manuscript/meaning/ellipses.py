r"""Reads ``a_1 + \dots + a_n`` as a sum, and ``a_1 \cdots a_n`` as a product, where the pattern is evident."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from .terms import Term, number, over

_LETTERS = (*"dijklmnpqrstKLMNT", "ell")
Pair = tuple[Term, Term]


def without_dots(terms: list[Term], operator: str) -> list[Term]:
    """The terms of a sum, or the factors of a product, with each run that has dots in it as one operator."""
    for k in range(1, len(terms) - 1):
        if _unsigned(terms[k]).text == "dots" and (found := _run(terms, k, operator)):
            start, end, whole = found
            return [*terms[:start], *without_dots([whole, *terms[end:]], operator)]
    return terms


def _unsigned(term: Term) -> Term:
    return term.args[0] if term.op in ("-", "plus") else term


def _run(terms: list[Term], dots: int, operator: str) -> tuple[int, int, Term] | None:
    """Its index must go in steps of 1, and the terms next to it that look alike must keep to that."""
    first, last = _unsigned(terms[dots - 1]), _unsigned(terms[dots + 1])
    is_minus, pairs = terms[dots].op == "-", _differences(first, last)
    gaps = {_gap(*pair) for pair in pairs}
    if len(gaps) != 1 or not (gap := gaps.pop()) or any((terms[dots + k].op == "-") != is_minus for k in (-1, 1)):
        return None
    slopes = {slope for letter, slope in gap if letter} or {1 if gap[0][1] > 0 else -1}
    step = 1 if 1 in slopes else -1
    if not slopes <= {1, -1} or (step < 0 and operator == "prod"):
        return None
    ends = [dots - 1, dots + 1]
    for side, (model, way) in enumerate([(first, -1), (last, 1)]):
        while 0 <= (k := ends[side] + way) < len(terms):
            found = _differences(model, _unsigned(terms[k]))
            shifts = {_gap(*pair) for pair in found}
            if [own for own, _ in found] != [pair[side] for pair in pairs] or None in shifts:
                break
            if shifts != {(("", step * (k - dots - way)),)} or (terms[k].op == "-") != is_minus:
                return None
            ends[side] = k
    if ends[0] == dots - 1 > 0 and not _may_start(first, pairs[0][0], _unsigned(terms[dots - 2])):
        return None
    limits = [_shifted(pairs[0][side], step * (ends[side] - dots - way)) for side, way in enumerate((-1, 1))]
    whole = _operator(operator, first, [own for own, _ in pairs], limits[::step])
    if not whole:
        return None
    whole = replace(whole, start=terms[ends[0]].start, end=terms[ends[1]].end)
    return ends[0], ends[1] + 1, over("-", whole) if is_minus else whole


def _may_start(first: Term, index: Term, before: Term) -> bool:
    r"""``x + x^2 + \dots`` goes in steps of 1, but ``1 + x^2 + \dots`` need not."""
    is_second = index.text == "2" and first.op in ("**", "/") and first.args[0].outline == before.outline
    return index.op != "number" or index.text in ("0", "1") or is_second


def _operator(name: str, model: Term, slots: list[Term], limits: list[Term]) -> Term | None:
    taken = {part.text for term in (model, *limits) for part in term.walk()}
    letter = next((letter for letter in "ijkl" if letter not in taken), None)
    offsets = [_gap(slots[0], each) for each in slots]
    if not letter or any(offset is None or any(each for each, _ in offset) for offset in offsets):
        return None
    index = Term("name", text=letter, start=model.start, end=model.start)
    values = {
        each: _shifted(index, sum(k for _, k in offset or ())) for each, offset in zip(slots, offsets, strict=True)
    }
    return replace(over("operator", _with(model, values), *limits, text=name, form=".."), bound=(index,))


def _with(term: Term, values: dict[Term, Term]) -> Term:
    return values.get(term) or replace(term, args=tuple(_with(arg, values) for arg in term.args))


def _shifted(term: Term, shift: int) -> Term:
    if term.op == "number":
        return number(int(term.text) + shift, term)
    return over("+", term, number(shift, term)) if shift else term


def _differences(first: Term, second: Term) -> list[Pair]:
    """The largest whole-number parts in which they differ, or else the smallest of any kind."""
    if first.outline == second.outline:
        return []
    is_alike = first.outline[:3] == second.outline[:3] and len(first.args) == len(second.args)
    if not is_alike or _gap(first, second) is not None:
        return [(first, second)]
    return [pair for parts in zip(first.args, second.args, strict=True) for pair in _differences(*parts)]


def _gap(low: Term, high: Term) -> tuple[tuple[str, int], ...] | None:
    """Their difference as a multiple of each letter, and of "" for 1, if both are sums of such."""
    total: Counter[str] = Counter()
    for letter, count in (*_summands(high, 1), *_summands(low, -1)):
        if letter is None:
            return None
        total[letter] += count
    return tuple(sorted(item for item in total.items() if item[1]))


def _summands(term: Term, sign: int) -> Iterator[tuple[str | None, int]]:
    if term.op in ("+", "-", "plus", "brackets"):
        yield from (each for arg in term.args for each in _summands(arg, -sign if term.op == "-" else sign))
    elif term.op == "number" and term.text.isdigit():
        yield "", sign * int(term.text)
    else:
        yield term.text if term.is_bare and term.text in _LETTERS else None, sign
