"""Events as formulas of logic, so that a truth table can compare them.

An inequality is itself. A set of which nothing is known is the equation ``set == 1``. A union over a family, and a
maximum that passes a level, are an ``Exists`` whose domain is the operator's range.
"""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from ...kernel.algebra import gap
from ...polynomial.forms import Role
from ...polynomial.normal import canonical, normal_form
from ...terms.build import body_at, call
from ...terms.build import replace as replace_parts
from ...terms.logic import ORDERS, all_of, any_of, conjuncts, equal, negate
from ...terms.tree import ONE, TRUE, Binder, Expr, Kind, Symbol, walk
from ..meaning.opaque import NUMBER, Operator, form_of, has_an_event, is_array, name_of, outermost, sort_of, unknown
from .families import is_finite, over_the_same_range
from .laws import inequality, is_a_probability

Outcome = dict[Hashable, bool]
"""The truth of each atom."""
_GIVEN, _BRACKETS = r"# \mid #", (r"\{#\}", "(#)")
_OPPOSITES = {"# != #": "# == #", "# notin #": "# in #", r"# \notin #": "# in #"}
_MOST_ATOMS = 6


class Chance(NamedTuple):
    """A probability or an indicator. ``measure`` is the same for those that differ only in what they speak of."""

    term: Expr
    measure: tuple[object, ...]
    event: Expr
    condition: Expr

    @classmethod
    def of(cls, term: Expr) -> "Chance | None":
        count = form_of(term).count("(") or 1
        scripts, parts = term.args[1:-count], list(term.args[-count:])
        cut = next((k + 1 for k, part in enumerate(parts) if name_of(part) == _GIVEN), count)
        parts[cut - 1 : cut] = parts[cut - 1].args[1:] if name_of(parts[cut - 1]) == _GIVEN else parts[cut - 1 : cut]
        if (cut > 1 and not all(map(has_an_event, parts[:cut]))) or any(_GIVEN in map(name_of, walk(x)) for x in parts):
            return None
        measure = name_of(term), *map(canonical, scripts)
        return cls(term, measure, all_of(*map(formula, parts[:cut])), all_of(*map(formula, parts[cut:])))

    @property
    def is_an_indicator(self) -> bool:
        return name_of(self.term)[0] in "1I"

    @property
    def space(self) -> Hashable:
        return self.measure, key(self.condition)


def formula(event: Expr) -> Expr:
    name, parts = name_of(event), event.args[1:]
    if name in _BRACKETS:
        return formula(parts[0])
    if re.fullmatch(r"#(?: \\cap#)+", name) or (re.fullmatch("#(?:, #)+", name) and all(map(has_an_event, parts))):
        return all_of(*map(formula, parts))
    if re.fullmatch(r"#(?: \\cup#)+", name):
        return any_of(*map(formula, parts))
    if event.op in ("Max", "Min") and all(map(has_an_event, event.args)):
        return (any_of if event.op == "Max" else all_of)(*map(formula, event.args))
    if name == r"# \setminus#":
        return all_of(formula(parts[0]), negate(formula(parts[1])))
    if opposite := _complemented(event):
        return negate(formula(opposite))
    if family := as_a_family(event):
        quantifier = "Exists" if family.name == "bigcup" else "ForAll"
        return Binder(quantifier, family.index, formula(family.body), (over_the_same_range(family, "bigcup").kind,))
    if name == "# == #" and sort_of(parts[0]) == sort_of(parts[1]) == NUMBER:
        return equal(*parts)
    is_a_name = name and "#" not in name
    return inequality(event) or equal(_plain(name, form_of(event), parts) if is_a_name else _plain("#", "", [event]), 1)


def _plain(name: str, form: str, parts: Sequence[Expr]) -> Expr:
    return unknown(name, NUMBER, *parts, form=f"set {form}", is_fixed=False)


def _complemented(event: Expr) -> Expr | None:
    name, form = name_of(event), form_of(event)
    if name in _OPPOSITES:
        return unknown(_OPPOSITES[name], NUMBER, *event.args[1:], form=form)
    if event.op == "*" and len(event.args) == 2 and name_of(event.args[0]) == "not":
        return event.args[1]
    if not event.args or name_of(event.args[-1]) != "c" or event.args[-1].args:
        return None
    if form.endswith("^"):
        return unknown(name, NUMBER, *event.args[1:-1], form=form[:-1])
    return event.args[-2] if event.op == "**" or name in ("#^#", "#^{#}") else None


def as_a_family(event: Expr) -> Operator | None:
    """The union or the intersection that it is. The greatest term passes a level just if one of the terms does."""
    if name_of(event) in _BRACKETS:
        return as_a_family(event.args[1])
    if operator := Operator.of(event):
        return operator if operator.name in ("bigcup", "bigcap") and "?" not in operator.form else None
    order = inequality(event)
    for term in outermost(order) if order else ():
        each = Operator.of(term)
        if not order or not each or each.name not in ("max", "sup", "min", "inf") or "?" in each.form:
            continue
        if is_array(term) or not (slope := coefficient(term, gap(order))):
            continue
        is_a_union = (slope > 0) == (each.name in ("max", "sup"))
        is_attained = each.name in ("max", "min") or is_finite(each)
        if each.index not in event.free and (is_attained or is_a_union == (order.op == "<")):
            body = replace_parts(event, {term: each.body})
            form = "real" if each.form == ".." and not is_finite(each) else each.form
            return replace(each, name="bigcup" if is_a_union else "bigcap", body=body, form=form)
    return None


def coefficient(term: Expr, tree: Expr) -> Fraction:
    """That of a term which stands in it only as a numerical multiple. Else it is 0."""
    slope = normal_form(replace_parts(tree, {term: term + 1}) - tree).cancelled().rational or 0
    rest, own = (normal_form(tree) - normal_form(term) * slope).cancelled(), canonical(term)
    return Fraction(str(slope)) * all(own not in walk(atom.tree) for atom in rest.atoms)


def key(event: Expr, depth: int = 0) -> Hashable:
    """The same for two formulas that differ only in their arrangement."""
    if event.op in ("and", "or") or event is TRUE:
        return event.op, frozenset(key(part, depth) for part in event.args)
    if event.op in ("<", "!=", "ForAll"):
        return "not", key(negate(event), depth)
    if isinstance(event, Binder):
        member = Symbol(f"member{depth}", Kind.INTEGER, "bound")
        return event.args[0], key(body_at(event, member), depth + 1)
    form = normal_form(gap(event))
    scale, rest = form.primitive
    return event.op, event.op == "<=" and scale < 0, rest


def _literals(event: Expr) -> Iterator[Expr]:
    if event.op in ("and", "or") or event is TRUE:
        yield from (each for part in event.args for each in _literals(part))
    else:
        yield event


def _positive(literal: Expr) -> Expr:
    return negate(literal) if literal.op in ("<", "!=", "ForAll") else literal


class Table:
    """Every way in which the atoms of some events might be true and false. It is empty if they are too many."""

    def __init__(self, events: Sequence[Expr]) -> None:
        self._keys = {each: key(_positive(each)) for event in events for each in _literals(event)}
        self.atoms = {key: _positive(each) for each, key in self._keys.items()}
        rows = product((True, False), repeat=len(self.atoms)) if len(self.atoms) <= _MOST_ATOMS else ()
        self.outcomes = [dict(zip(self.atoms, row, strict=True)) for row in rows]

    def holds(self, event: Expr, outcome: Outcome) -> bool:
        if event in self._keys:
            return outcome[self._keys[event]] == (_positive(event) is event)
        return (any if event.op == "or" else all)(self.holds(part, outcome) for part in event.args)

    def column(self, event: Expr) -> tuple[int, ...]:
        return tuple(int(self.holds(event, outcome)) for outcome in self.outcomes)

    def cases(self, is_wanted: Callable[[Outcome], bool]) -> list[list[Expr]]:
        """Conjunctions of few literals, of which one holds at each outcome that is wanted."""
        others, found = [each for each in self.outcomes if not is_wanted(each)], list[Outcome]()
        for outcome in self.outcomes:
            if outcome not in others and not any(case.items() <= outcome.items() for case in found):
                for atom in self.atoms:
                    fewer = {each: truth for each, truth in outcome.items() if each != atom}
                    outcome = outcome if any(fewer.items() <= other.items() for other in others) else fewer
                found.append(outcome)
        return [[self.atoms[x] if truth else negate(self.atoms[x]) for x, truth in case.items()] for case in found]


def is_arithmetic(literal: Expr) -> bool:
    is_of_a_set = literal.op == "==" and literal.args[1] is ONE and form_of(literal.args[0]).startswith("set")
    return literal.op in (*ORDERS, "==") and not is_of_a_set


def without_exponentials(event: Expr) -> Expr:
    """``exp(a) <= exp(b)`` is ``a <= b``."""
    sides = sorted(normal_form(gap(event)).summands(), key=lambda side: side.primitive[0])
    if len(sides) != 2 or any(atom.role is not Role.EXPONENTIAL for side in sides for atom in side.atoms):
        return event
    if any(side.bottom for side in sides) or not sides[0].primitive[0] < 0 < sides[1].primitive[0]:
        return event
    return event.with_children([canonical(call("log", side.tree)) for side in (-sides[0], sides[1])])


def where_it_is_1(term: Expr) -> list[Expr]:
    """The relations that hold wherever it is not 0, if it is an indicator."""
    chance = Chance.of(term) if is_a_probability(term) and has_an_event(term) else None
    is_plain = chance and chance.is_an_indicator and chance.condition is TRUE and not chance.measure[1:]
    return list(filter(is_arithmetic, conjuncts(chance.event))) if chance and is_plain else []
