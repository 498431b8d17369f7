"""Unrolls a line that bounds each term of a sequence by a multiple of the one before, and something more."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from ...polynomial.forms import Form
from ...polynomial.normal import canonical, normal_form
from ...terms.build import replace as replace_parts
from ...terms.build import substitute
from ...terms.logic import all_of, at_most, less
from ...terms.tree import ONE, Call, Expr, Kind, Symbol, walk
from ..meaning.linearity import linearised
from ..meaning.opaque import Operator, form_of, is_closed, looks_whole, outermost
from .instances import Fact, match
from .laws import is_not_negative, looks_negative
from .means import mean_of
from .termwise import under

UNROLLED = "it is unrolled, taking for granted that the last index is not below the first"
_INDEX = Symbol("k", Kind.INTEGER, "bound")


def unrolled(fact: Fact, goal: Expr) -> Iterator[Fact]:
    """The line holds at each value of its one general index. It is run between two terms that the goal writes."""
    [t], tree = fact.general, fact.tree
    has_a_mean = any(_plain_mean(term) for term in outermost(goal))
    for side in (0, 1):
        for first, last in _ends(tree.args[side], t, goal):
            sides = [linearised(mean_of(each) if has_a_mean else each) for each in tree.args]
            after, before = sides[side], substitute(sides[side], {t: t - 1})
            ratio = _ratio(normal_form(sides[1 - side]), normal_form(before), t)
            if not ratio or t in ratio.free:
                continue
            rest = canonical(sides[1 - side] - ratio * before)
            if not _sequences(after, t).isdisjoint(_sequences(rest, t)):
                continue
            given, total = _total(ratio, rest, t, first, last)
            start = _as_written(substitute(after, {t: first}), goal)
            sides = [substitute(after, {t: last}), ratio ** canonical(last - first) * start + total]
            vanishes = not side and not normal_form(rest) and is_not_negative(tree.args[0])  # If the ratio is negative.
            given += [at_most(0, ratio)] * (tree.op != "==" and not vanishes and not is_not_negative(ratio))
            order = Call("==" if tree.op == "==" else "<=", tuple(sides[:: 1 - 2 * side]))
            ends = (substitute(each, {t: canonical(end)}) for each in fact.conditions for end in (first + 1, last))
            yield replace(fact, tree=under(all_of(*given), order), conditions=tuple(ends))


def _plain_mean(term: Expr) -> Operator | None:
    mean = Operator.of(term)
    return mean if mean and (mean.name, mean.form) == ("E", "") else None


def _as_written(start: Expr, goal: Expr) -> Expr:
    """The first term is taken not to be random if the goal writes it outside every mean."""
    outside = set(map(canonical, outermost(goal)))
    means = ((term, mean.body) for term in outermost(start) if (mean := _plain_mean(term)))
    return replace_parts(start, {term: body for term, body in means if {*outermost(body)} <= outside})


def _ratio(bound: Form, before: Form, t: Symbol) -> Expr | None:
    """The multiple of the term before that stands in the bound."""
    for atom in (atom for atom in before.top.atoms if _sequences(atom.tree, t)):
        own, its = (form.top.by_powers(atom) for form in (before, bound))
        if (power := max(own)) in its:
            return (its[power] * bound / bound.top / own[power] / (before / before.top)).cancelled().tree
    return None


def _sequences(tree: Expr, t: Symbol) -> set[Expr]:
    return {node.args[0] for node in walk(tree) if form_of(node)[:1] in ("_", "^") and t in node.free}


def _ends(term: Expr, t: Symbol, goal: Expr) -> list[tuple[Expr, Expr]]:
    """Two values of the index at which the goal writes it: a number, and one that is not."""
    written = [node for node in walk(goal) if node.op == "apply" and is_closed(node)]
    heads, patterns = _sequences(term, t), (node for node in walk(term) if node.op == "apply" and t in node.free)
    found = (match(part, node, [t], {}) for part in patterns if part.args[0] in heads for node in written)
    values = list(dict.fromkeys(canonical(each[t]) for each in found if each and looks_whole(each[t])))
    pairs = (
        (first, last)
        for first, last in permutations(values, 2)
        if not first.free and last.free and not looks_negative(last)
    )
    return list(pairs)[:1]


def _total(ratio: Expr, rest: Expr, t: Symbol, first: Expr, last: Expr) -> tuple[list[Expr], Expr]:
    """What the further terms come to, and the conditions for that."""
    if t in rest.free:
        body = ratio ** canonical(last - _INDEX) * substitute(rest, {t: _INDEX})
        return [], Operator("sum", "..", _INDEX, body, (canonical(first + 1), last)).over(body)
    if not normal_form(rest) or ratio is ONE:
        return [], rest * (last - first)
    return [less(ratio, 1)], rest * (1 - ratio ** canonical(last - first)) / (1 - ratio)
