"""Sums, products, integrals and factorials that are the same but for their arrangement."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, permutations

from ...polynomial.normal import canonical, normal_form
from ...terms.arithmetic import multiply
from ...terms.build import call
from ...terms.build import replace as replace_parts
from ...terms.logic import at_most, equal, less
from ...terms.tree import Expr
from ..meaning.opaque import NUMBER, Operator, is_array, name_of, operators_among, outermost, sort_of, unknown
from .families import is_finite, over_the_same_range
from .laws import TYPICAL, Comparison, Law, is_not_negative
from .means import means_among

_MOST = 6
_FACTORIAL = "#factorial"
Ranged = list[tuple[Expr, Operator]]


def rearrangements(nodes: Sequence[Expr]) -> Iterator[Law]:
    found = operators_among(nodes)
    sums, products, integrals = (
        [(term, each) for term, each in found if (each.name, each.form) == (name, "..")][:_MOST]
        for name in ("sum", "prod", "int")
    )
    yield from _reindexed(sums)
    yield from _products([(term, each) for term, each in products if not is_array(term) and each.has_finite_ends])
    yield from _cut(integrals)
    yield from _factorials(nodes)


def _are_equal(first: Expr, second: Expr) -> bool:
    return sort_of(first) == sort_of(second) and not normal_form(first - second)


def _reindexed(sums: Ranged) -> Iterator[Law]:
    for (term, first), (other, second) in combinations([each for each in sums if each[1].has_finite_ends], 2):
        (low, high), (start, end) = first.ranging, second.ranging
        matches = (_are_equal(first.at(low + TYPICAL), second.at(k)) for k in (start + TYPICAL, end - TYPICAL))
        if _are_equal(high - low, end - start) and canonical(term) is not canonical(other) and any(matches):
            yield equal(term, other), "the sums have the same terms"


def _products(products: Ranged) -> Iterator[Law]:
    for (term, first), (other, second) in permutations(products, 2):
        (low, high), (start, end) = first.ranging, second.ranging
        for extra, ends in (high, (low, high - 1)), (low, (low + 1, high)):
            if all(map(_are_equal, (*ends, first.at(TYPICAL)), (start, end, second.at(TYPICAL)))):
                yield equal(term, first.at(extra) * other), "the products differ at their ends"
    for term, each in products:
        parts, (low, high) = each.body.args, each.ranging
        if each.body.op == "*" and products[1:] and not any(map(is_array, parts)):
            yield equal(term, multiply(*map(each.over, parts))), "its factors are regrouped"
        elif each.body.op == "/":
            top, bottom = (Operator(each.name, each.form, each.index, part, each.ranging) for part in parts)
            if _are_equal(top.at(TYPICAL), bottom.at(TYPICAL + 1)):
                yield equal(term, top.at(high) / bottom.at(low)), "it telescopes"
            elif _are_equal(top.at(TYPICAL + 1), bottom.at(TYPICAL)):
                yield equal(term, top.at(low) / bottom.at(high)), "it telescopes"


def _cut(integrals: Ranged) -> Iterator[Law]:
    for (term, whole), (one, first), (two, second) in permutations(integrals, 3):
        joints = (*whole.ranging, first.ranging[1]), (first.ranging[0], second.ranging[1], second.ranging[0])
        bodies = [each.at(TYPICAL) for each in (whole, first, second)]
        if all(map(_are_equal, (*joints[0], *bodies[1:]), (*joints[1], *bodies[:2]))):
            yield equal(term, one + two), "an integral is cut in two"


def _may_be_a_count(tree: Expr) -> bool:
    value = normal_form(tree).rational
    return value is None or (value >= 0 and value.q == 1)


def _factorials(nodes: Sequence[Expr]) -> Iterator[Law]:
    terms = [node for node in nodes if name_of(node) == _FACTORIAL and not any(map(is_array, (node, node.args[1])))]
    for term in (node for node in nodes if name_of(node) == "binom{#}{#}"):
        n, k = term.args[1:]
        if not any(map(is_array, (term, n, k))) and all(map(_may_be_a_count, (n, k, n - k))):
            terms += (parts := [unknown(_FACTORIAL, NUMBER, canonical(each)) for each in (n, k, n - k)])
            law = "it is a binomial coefficient, taking for granted that its lower number is from 0 to its upper"
            yield equal(term, parts[0] / (parts[1] * parts[2])), law
    terms = list(dict.fromkeys(map(canonical, terms)))[: 2 * _MOST]
    yield from ((less(0, term), "it is a factorial") for term in terms)
    for first, second in permutations(terms, 2):
        if normal_form(first.args[1] - second.args[1]).rational == 1:
            yield equal(first, first.args[1] * second), "it is a factorial"


def extrema(nodes: Sequence[Expr]) -> Iterator[Law]:
    """The greatest term against the sum, and the difference of two extrema against the greatest difference."""
    found = [(node, each) for node in nodes if (each := Operator.of(node)) and not is_array(node)]
    sizes = {each.kind for _, each in found if each.name == "sum"}
    found = [(term, each) for term, each in found if each.name in ("sup", "max", "inf", "min") and "?" not in each.form]
    for term, each in found[:_MOST] if sizes else ():
        total = over_the_same_range(each, "sum")
        if (
            each.name == "max"
            and is_not_negative(each.body)
            and (is_finite(each) or (each.form != ".." and total.kind in sizes))
        ):
            yield at_most(term, total.over(total.body)), "it is one term"
            for node, mean in ((node, mean) for node, mean in means_among(nodes) if mean.body is term):
                yield at_most(node, mean.over(total.over(total.body))), "it is one term"
    for (term, first), (other, second) in combinations(found[:_MOST], 2):
        if first.kind is second.kind and any(node.op == "Abs" for node in nodes):
            name, each = {"inf": "sup", "min": "max"}.get(first.name, first.name), first.renamed(TYPICAL)
            body = call("Abs", each.body - second.at(TYPICAL))
            bound = Operator(name, each.form, TYPICAL, body, each.ranging).over(body)
            if TYPICAL not in term.free | other.free:
                yield at_most(call("Abs", term - other), bound), "an extremum moves no further than its terms"


def without_heads(goal: Expr) -> Iterator[Comparison]:
    """An infinite sum is cut where a finite sum of the same terms ends."""
    sums = [(x, each) for x in outermost(goal) if (each := Operator.of(x)) and (each.name, each.form) == ("sum", "..")]
    for (term, whole), (head, part) in permutations(sums[:_MOST], 2):
        is_a_head = (
            name_of(whole.ranging[1]) == "infty" and part.has_finite_ends and whole.ranging[0] is part.ranging[0]
        )
        if is_a_head and _are_equal(whole.at(TYPICAL), part.at(TYPICAL)):
            tail = replace(whole, ranging=(canonical(part.ranging[1] + 1), whole.ranging[1]))
            yield Comparison(goal, (replace_parts(goal, {term: head + tail.over(tail.body)}),), "a sum is cut in two")
