"""Laws that compare opaque terms by what is inside them. Each leaves smaller goals, which are shown like any step."""

from collections.abc import Iterator
from itertools import product

from ...kernel.algebra import gap
from ...polynomial.normal import canonical
from ...terms.arithmetic import add
from ...terms.build import call, replace
from ...terms.logic import at_most, implies
from ...terms.tree import ONE, ZERO, Call, Expr, Symbol, walk
from ..meaning.opaque import Operator, head_of, is_array, is_closed, is_fixed, is_opaque, name_of, sort_of
from .congruence import Descent, by_signs, cases, equal_arguments, inversions, two_parts
from .events import without_exponentials
from .extremes import WIDER, one_term, rescaled, wider
from .laws import TERMWISE, Comparison, ends_in_its_event, inequality, is_a_probability
from .matrices import by_quadratic_forms
from .members import Members
from .parts import Parts, has_parts, signed_terms
from .rewriting import into_operators, terms_of
from .termwise import EXTREMA, alike_operators, between, by_groups, groups, termwise, under, within

IMPLIES = "the one event implies the other"
_MOST_TERMS, _MOST_PAIRS = 4, 3


def descents(goal: Expr, index: Symbol) -> Iterator[Descent]:
    """``index`` is new. It stands for the index, point or outcome at which a goal comes nearest to failing."""
    parts = Parts(goal) if has_parts(goal) else None
    pair = two_parts(parts) if parts else (goal.args[0], goal.args[1])
    alike = list(alike_operators(goal.op, *pair, index)) if pair else []
    yield from alike
    if parts:
        yield from into_operators(goal, parts)
        yield from () if alike else termwise(parts, index)
        yield from inversions(goal, parts)
        yield from by_quadratic_forms(parts, pair, index)
        yield from by_signs(parts)
        yield from cases(parts)
    if pair:
        yield from equal_arguments(goal.op, *pair)
    if parts and goal.op == "==" and any(_is_only_ordered(term) for term, _ in signed_terms(parts.tree(parts.gap), 1)):
        yield Descent((at_most(*goal.args), at_most(*goal.args[::-1])), "it holds both ways", is_aligned=False)


def comparisons(goal: Expr, index: Symbol, members: Members) -> Iterator[Comparison]:
    """Facts about some of the terms of a goal, from which it may then follow."""
    parts, op = Parts(goal) if has_parts(goal) else None, "==" if goal.op == "==" else "<="
    difference = parts.tree(parts.gap) if parts else gap(goal)
    signed = list(dict.fromkeys(signed_terms(difference, 1)))
    low, high = ([term for term, sign in signed if sign == side][:_MOST_TERMS] for side in (-1, 1))
    for first, second in product(low, high):
        yield from rescaled(first, second, index)
        if op == "<=":
            yield from wider(first, second, index, members)
            yield from _wider_sum(first, second, index)
    if parts and op == "<=":
        for term in high if not any((each := Operator.of(x)) and each.name == "sum" for x in low) else ():
            yield from one_term(term, goal, index, members)
        yield from _products(low, low + high, index)
        yield from _markov(difference, low, parts)
    smaller = [*(by_groups(parts) if parts else ()), *_counterparts(op, parts.signed() if parts else signed)]
    yield from (Comparison(each, (each,), "", is_pointwise=True) for each in smaller if each is not goal)


def _is_only_ordered(term: Expr) -> bool:
    return is_a_probability(term) or bool((operator := Operator.of(term)) and operator.name in EXTREMA)


def _counterparts(op: str, signed: list[tuple[Expr, int]]) -> list[Expr]:
    """Each term against the one on the other side that is most like it, if they have the same head."""
    low, high = ([term for term, sign in signed if sign == side and _is_compound(term)] for side in (-1, 1))
    pairs = [(a, b) for a, b in product(low, high) if a is not b and _head(a) == _head(b)]
    pairs = [(a, b) for a, b in pairs if any(map(is_opaque, walk(a, b)))]
    pairs.sort(key=lambda pair: len(terms_of(pair[0]) ^ terms_of(pair[1])) - len(terms_of(pair[0]) & terms_of(pair[1])))
    chosen: list[tuple[Expr, Expr]] = []
    for pair in pairs:
        chosen += [pair] * all({*pair}.isdisjoint(other) for other in chosen)
    return [Call("==" if is_array(pair[0]) else op, pair) for pair in chosen[:_MOST_PAIRS]]


def _is_compound(term: Expr) -> bool:
    return term.op != "symbol" and (term.size > 4 or not is_opaque(term))


def _head(term: Expr) -> object:
    return term.op, sort_of(term), operator.kind if (operator := Operator.of(term)) else head_of(term)


def _wider_sum(first: Expr, second: Expr, index: Symbol) -> Iterator[Comparison]:
    one, other = Operator.of(first), Operator.of(second)
    if not one or not other or one.kind is other.kind or is_array(first) or is_array(second):
        return
    if one.name == other.name == "sum" and one.form == other.form == "..":
        inner = [*between(other, index), at_most(one.at(index), other.at(index))]
        goals = [under(within(one, index), each) for each in inner]
        goals.append(under(within(other, index), at_most(0, other.at(index))))
        yield Comparison(at_most(first, second), tuple(goals), WIDER)


def _products(low: list[Expr], terms: list[Expr], index: Symbol) -> Iterator[Comparison]:
    """A product of factors ``1 + u`` that are not negative is at most the exponential of the sum of the u."""
    for term in low if any((each := Operator.of(term)) and each.name == "sum" for term in terms) else ():
        if (each := Operator.of(term)) and each.name == "prod" and not is_array(term):
            total = Operator("sum", each.form, each.index, each.body, each.ranging).over(each.body - 1)
            goal = under(within(each, index), at_most(0, each.at(index)))
            yield Comparison(at_most(term, call("exp", total)), (goal,), TERMWISE)


def _probabilities(terms: list[Expr]) -> list[tuple[Expr, Expr]]:
    events = ((term, inequality(term.args[-1])) for term in terms if ends_in_its_event(term))
    return [(term, without_exponentials(event)) for term, event in events if event]


def _cases(event: Expr) -> list[Expr]:
    """Events of which it implies one, as an absolute value is its argument or minus that."""
    size = next((node for node in walk(event) if node.op == "Abs" and is_closed(node)), None)
    return [replace(event, {size: sign * size.args[0]}) for sign in (1, -1)] if size else [event]


def _markov(difference: Expr, low: list[Expr], parts: Parts) -> Iterator[Comparison]:
    """A variable that is not negative, and is at least some level on an event, has at least that much mean."""
    means = [group for group in groups(parts) if (group[0].operator.name, group[0].operator.form) == ("E", "")]
    for (term, event), group in product(_probabilities(low)[:2], means):
        level = canonical(replace(difference, {term: ZERO}) - replace(difference, {term: ONE}))
        if len(term.args) == 2 and name_of(term)[0] in "Pp" and is_fixed(level):
            variable = add(*(each.coefficient * each.operator.body for each in group))
            total = add(*(parts.tree(each.summand) for each in group))
            goals = at_most(0, variable), *(implies(case, at_most(level, variable)) for case in _cases(event))
            yield Comparison(at_most(level * term, total), goals, "Markov's inequality")
