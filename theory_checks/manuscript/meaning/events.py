"""Reads events: indicators, and those with "and", "or" or a quantifier, as intersections or unions."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from ...syntax.from_latex.names import Spelling
from ...syntax.from_latex.syntax import Chain, Clause, Factor, Script, grouped, unsigned
from .ranging import read_range, refuse_alternatives
from .terms import SET, Term, Unread, over
from .usage import plain

if TYPE_CHECKING:
    from .reader import Reader, Row

Clauses = tuple[Clause, ...]
PROBABILITIES = re.compile(r"P(?:r|rob|_bb|_bf|_sf)?|pr|1_b[bf]|I_bb")
_WORDS = {"or": "or", "vee": "or", r"\cup": "or", "and": "and", "wedge": "and", r"\cap": "and"}
_SIGNS = {"or": r" \cup#", "and": r" \cap#"}
_QUANTIFIERS = {"exists": "bigcup", "for": "bigcap"}


def read_event(reader: Reader, name: Term, clauses: Clauses) -> Term | None:
    """That of a probability or an indicator, if it is made of others and has no condition."""
    if not PROBABILITIES.fullmatch(name.text) or not all(clause.chain.sides[0] for clause in clauses):
        return None
    clauses = tuple(part for clause in clauses for part in _parted(clause))
    is_compound = any(clause.led_by(*_SIGNS, *_QUANTIFIERS) for clause in clauses)
    if is_compound and any(r"\mid" in clause.chain.signs for clause in clauses):
        if not all(clause.lead[0].kind != "lattice" for clause in clauses if clause.lead):
            raise Unread("it is not clear how far its condition reaches")
        return None
    return _event(reader, clauses) if is_compound else None


def _parted(clause: Clause) -> Clauses:
    r"""``X > s \wedge Y > t`` is two events, but ``0 < X \wedge Y < t`` may have a minimum."""
    sides, relations = clause.chain.sides, clause.chain.relations
    for k, side in enumerate(sides[1:-1], 1):
        for cut, sign in enumerate(factor.sign for factor in side):
            if cut and sign and sign.value in _WORDS and r"\mid" not in clause.chain.signs[k - 1 : k + 1]:
                if sign.value in ("vee", "wedge") and {*clause.chain.signs} <= {"<", "<="}:
                    raise Unread(r"\vee or \wedge may join two numbers or two events")
                lead = (replace(sign, kind="lattice"), replace(sign, kind=_WORDS[sign.value]))
                rest = Clause(lead, Chain((unsigned(side[cut:]), *sides[k + 1 :]), relations[k:]))
                return Clause(clause.lead, Chain((*sides[:k], side[:cut]), relations[:k])), *_parted(rest)
    return (clause,)


def _event(reader: Reader, clauses: Clauses) -> Term | None:
    quantified = [k for k, clause in enumerate(clauses) if clause.led_by(*_QUANTIFIERS)]
    if quantified == [len(clauses) - 1] == [1] and not clauses[1].led_by(*_SIGNS):
        return _quantified(reader, clauses[1:], clauses[:1])
    if quantified[:1] == [0]:
        ends = (k for k, clause in enumerate(clauses) if k and clause.led_by("colon", "where", *_QUANTIFIERS))
        cut = next(ends, 1 if len(clauses) == 2 else 0)
        return _quantified(reader, clauses[:cut], clauses[cut:]) if cut else None
    words = {_word(clause) for clause in clauses[1:]}
    if quantified or len(words) > 1 or "" in words:
        return None
    parts = [reader.chain(clause.chain) for clause in clauses]
    return over("opaque", *parts, text="#" + _SIGNS[min(words)] * len(parts[1:])) if words else parts[0]


def _word(clause: Clause) -> str:
    """What joins it to the one before. A comma alone says "and"."""
    kinds = {token.kind for token in clause.lead} - {"lattice"}
    return "or" if kinds - {"comma"} == {"or"} else "and" if kinds and kinds <= {"and", "comma"} else ""


def _quantified(reader: Reader, prefix: Clauses, body: Clauses) -> Term | None:
    word = next(token for token in prefix[0].lead if token.kind in _QUANTIFIERS)
    if word.value == "for" and word.end - word.start < len("forall"):  # A mere "for" may give one value.
        return None
    head = Factor(None, word, (Script(replace(word, value="_"), grouped(prefix)),))
    variables, ends, form = read_range(reader, head, is_counted=False)
    event = _event(reader, body)
    if not event or not variables or not all(each.is_bare for each in variables) or any(map(_word, prefix[2:])):
        return None
    return replace(over("operator", event, *ends, text=_QUANTIFIERS[word.kind], form=form), bound=variables)


def read_indicator(reader: Reader, name: Spelling, factor: Factor, rest: Row) -> Term | None:
    r"""``1\{X > t\}``, ``\mathbb{I}(X > t)`` and ``\mathbf{1}_{X > t}`` are one term."""
    if name.base not in ("1", "I", "chi", "indicator") or name.marks or name.rest.without("_").scripts:
        return None
    after, below = plain(rest[0]) if rest and not rest[0].sign else None, name.rest.script("_")
    bracket = below or (after and after.bracket)
    events = [unwrapped(each) for each in reader.apart().values(bracket)] if bracket else []
    is_named = len(events) == 1 and events[0].op == "name" and re.match(r"[ABEFG](?:_|$)|\w_cal", events[0].text)
    is_a_set = is_named and name.font and name.base == "1" and not (below and after and after.kind == "(")
    is_a_set = is_a_set and (name.font == "bb" or not below)  # A bold one may be a vector.
    is_a_list = bracket and not any(clause.led_by("stop") for clause in bracket.clauses)
    if not events or not is_a_list or not (is_a_set or all(map(_is_an_event, events))):
        return None
    if event := read_event(reader, Term("name", text="1_bb"), bracket.clauses if bracket else ()):
        events = [event]
    elif bracket:
        refuse_alternatives(bracket.clauses)
    term = reader.at(over("name", *events, text="1_bb", form="(" * len(events)), factor, bracket)
    return term if below else reader.scripted(term, rest.popleft().scripts, rest)


def _is_an_event(term: Term) -> bool:
    return term.op == "relation" or (term.text.startswith("#, #") and all(map(_is_an_event, term.args)))


def unwrapped(event: Term) -> Term:
    """Without the brackets or the braces round it."""
    is_wrapped = event.text in (SET, "(#)", "[#]", "{#}") and _is_an_event(event.args[0])
    return unwrapped(event.args[0]) if is_wrapped else event
