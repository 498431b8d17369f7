"""Laws of probabilities and indicators whose events are made of others. Each instance is a listed premise."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

from ...polynomial.normal import canonical
from ...terms.build import replace as replace_parts
from ...terms.logic import at_most, equal
from ...terms.tree import Expr
from ..meaning.opaque import Operator, form_of, is_array, is_fixed, name_of, outermost
from .laws import Law, ends_in_its_event, inequality, is_a_probability, is_over_a_sequence

_MOST = 6


def compound_events(nodes: Sequence[Expr]) -> Iterator[Law]:
    terms = [node for node in nodes if is_a_probability(node) or _is_of_a_set(node)][:_MOST]
    for first, second in permutations(terms, 2):
        if name_of(first) == name_of(second) and (own := _conjuncts(first)) and (others := _conjuncts(second)):
            if others < own:
                yield at_most(first, second), "the one event implies the other"
            elif len(own) == len(others) == 1 and _is_the_complement(*own, *others):
                yield equal(first + second, 1), "the events are opposite"
    yield from (law for term in terms for law in _of_a_maximum(term))


def _is_of_a_set(term: Expr) -> bool:
    return name_of(term) in ("P_bb", "1_bb") and len(term.args) == 2 and not is_array(term)


def _conjuncts(term: Expr) -> set[Expr]:
    """The events that are to hold together. There are none if it has any other index or argument."""
    events = term.args[1:]
    if events[1:] and ({*form_of(term)} != {"("} or any(form_of(each) != "event" for each in events)):
        return set()
    if not events[1:] and {*name_of(events[0]).split(" ")[1:]} == {r"\cap#"} and name_of(events[0])[:2] == "# ":
        events = events[0].args[1:]
    return {canonical(each.args[1] if name_of(each) == r"\{#\}" else each) for each in events}


def _is_the_complement(one: Expr, other: Expr) -> bool:
    is_marked = form_of(one) == form_of(other) + "^" and name_of(one.args[-1]) == "c"
    return is_marked and name_of(one) == name_of(other) and one.args[1:-1] == other.args[1:]


def _of_a_maximum(term: Expr) -> Iterator[Law]:
    """If the greatest of some terms passes a level, one of them does."""
    event = term.args[-1]
    for greatest in outermost(event.args[1]) if inequality(event) and ends_in_its_event(term) else ():
        each = Operator.of(greatest)
        if each and each.name == "max" and is_over_a_sequence(each) and not is_array(greatest):
            is_fixed_in_number = all(is_fixed(end) and name_of(end) != "infty" for end in each.ranging)
            if is_fixed_in_number and each.index not in term.free:
                value = replace_parts(each.body, {each.variable(each.index): each.index})
                body = term.with_children([*term.args[:-1], replace_parts(event, {greatest: value})])
                yield at_most(term, replace(each, name="sum").over(body)), "the union bound"
