"""Laws that compare opaque terms by what is inside them. Each leaves smaller goals, which are shown like any step."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from ...kernel.algebra import gap
from ...polynomial.forms import total as sum_of
from ...polynomial.normal import canonical, normal_form
from ...terms.arithmetic import add
from ...terms.build import call, replace, substitute
from ...terms.logic import all_of, at_most, equal, implies, less
from ...terms.tree import ONE, TRUE, ZERO, Call, Expr, Kind, Number, Symbol, as_integer, walk
from ..meaning.linearity import measure, variation
from ..meaning.opaque import Operator, form_of, is_array, is_closed, is_fixed, is_opaque, name_of, outermost, sort_of
from .events import without_exponentials
from .instances import match
from .laws import MONOTONE, ends_in_its_event, inequality, is_a_probability, looks_negative, prerequisites
from .members import Members

_LINEAR = ("sum", "int", "E", "lim")
_EXTREMA = {"sup": 1, "max": 1, "inf": -1, "min": -1}
_TERMWISE, IMPLIES = "it holds term by term", "the one event implies the other"
_MOST_TERMS = 4
Multiple = tuple[Expr, Expr, Operator]
"""A coefficient, a term, and that term as an operator."""


class Comparison(NamedTuple):
    """The conclusion holds if each of the goals does."""

    conclusion: Expr
    goals: tuple[Expr, ...]
    law: str


def comparisons(goal: Expr, index: Symbol, members: Members) -> Iterator[Comparison]:
    """``index`` is new. It stands for the index, point or outcome at which a goal comes nearest to failing."""
    difference, op = canonical(gap(goal)), "==" if goal.op == "==" else "<="
    signed = list(dict.fromkeys(signed_terms(difference, 1)))
    low, high = ([term for term, sign in signed if sign == side][:_MOST_TERMS] for side in (-1, 1))
    groups = {} if is_array(difference) else _multiples(difference)
    for group in groups.values():
        if group[0][2].name in _LINEAR:
            yield from _linear(op, difference, group, index)
        elif group[0][2].name in _EXTREMA and op == "<=":
            yield from _extreme(difference, group, index)
    for first, second in product(low, high):
        if first is not second and sort_of(first) == sort_of(second):
            yield from _pair(op, first, second, index, members)
    if op == "<=":
        yield from _products(low, high, index)
        yield from _markov(difference, low, groups)
        yield from _attained(difference, signed, members)
    elif not is_array(difference) and any(map(_is_only_ordered, low + high)):
        yield Comparison(goal, (at_most(*goal.args), at_most(*goal.args[::-1])), "it holds both ways")


def _is_only_ordered(term: Expr) -> bool:
    return is_a_probability(term) or bool((operator := Operator.of(term)) and operator.name in _EXTREMA)


def signed_terms(tree: Expr, sign: int) -> Iterator[tuple[Expr, int]]:
    """Each opaque term, with the way in which the whole seems to move with it. This only steers the search."""
    if is_opaque(tree):
        yield tree, sign
    elif tree.op in ("/", "**"):
        yield from signed_terms(tree.args[0], -sign if tree.op == "**" and _is_negative(tree.args[1]) else sign)
        yield from signed_terms(tree.args[1], -sign if tree.op == "/" else sign)
    else:
        is_flipped = tree.op == "-" or (tree.op == "*" and any(map(_is_negative, tree.args)))
        for arg in tree.args:
            yield from signed_terms(arg, -sign if is_flipped else sign)


def _is_negative(tree: Expr) -> bool:
    return isinstance(tree, Number) and tree.value < 0


def _multiples(tree: Expr) -> dict[Expr, list[Multiple]]:
    """The terms of a scalar that are a coefficient times an operator, grouped by the operator."""
    groups: dict[Expr, list[Multiple]] = {}
    for summand in normal_form(tree).summands():
        [monomial] = summand.terms
        found = [(atom.tree, each) for atom, power in monomial if power == 1 and (each := Operator.of(atom.tree))]
        if len(found) == 1:
            term, operator = found[0]
            coefficient = (summand / normal_form(term)).cancelled().tree
            if not variation(operator)(coefficient):
                groups.setdefault(operator.kind, []).append((coefficient, term, operator))
    return groups


def _parts(difference: Expr, group: list[Multiple], index: Symbol) -> tuple[Expr, Expr, Expr]:
    """The multiples of the bodies, the multiples of the terms, and what else there is in the difference."""
    total = add(*(c * term for c, term, _ in group))
    return add(*(c * each.at(index) for c, _, each in group)), total, canonical(difference - total)


def _linear(op: str, difference: Expr, group: list[Multiple], index: Symbol) -> Iterator[Comparison]:
    operator, (body, total, rest) = group[0][2], _parts(difference, group, index)
    inside, size = within(operator, index), measure(operator)
    is_plain = not any((each := Operator.of(term)) and each.name in _LINEAR for term in outermost(rest))
    if rest is not ZERO and is_plain and size.op != "Sum" and not variation(operator)(rest):
        given = TRUE if _may_be_left_alone(rest, canonical(size), difference) else inside
        yield from _termwise(Call(op, (ZERO, total + rest)), operator, given, Call(op, (ZERO, size * body + rest)))
    if rest is ZERO or group[1:]:
        yield from _termwise(Call(op, (ZERO, total)), operator, inside, Call(op, (ZERO, body)))


def _termwise(conclusion: Expr, operator: Operator, inside: Expr, *goals: Expr) -> Iterator[Comparison]:
    """An equation passes to an integral that runs backwards too, but then nothing lies between its ends."""
    orders = prerequisites(operator.kind, _TERMWISE) if conclusion.op == "==" and inside is not TRUE else []
    forwards = [each for each in orders if (slack := normal_form(gap(each)).rational) is None or slack < 0]
    if forwards:
        yield Comparison(conclusion, goals, _TERMWISE)
    yield Comparison(conclusion, (*forwards, *(under(inside, each) for each in goals)), _TERMWISE)


def _may_be_left_alone(rest: Expr, size: Expr, difference: Expr) -> bool:
    """With a size of 0 there is no index in the range, and the rest is still to be shown."""
    divisors = (node.args[1] for node in walk(difference) if node.op == "/")
    divides = any(size is each or (each.op == "*" and size in each.args) for each in divisors)
    return bool(size.free) and not divides and bool(normal_form(replace(rest, {size: ZERO})))


def _extreme(difference: Expr, group: list[Multiple], index: Symbol) -> Iterator[Comparison]:
    """One term is taken where it is attained. There the others are bounds, if their signs are right."""
    operator, (body, total, rest) = group[0][2], _parts(difference, group, index)
    sign = _EXTREMA[operator.name]
    others = [c for c, _, _ in group if looks_negative(c) == (sign < 0)]
    if len(others) == len(group) - 1 and not variation(operator)(rest):
        signs = [at_most(0, sign * c) for c in others if normal_form(c).rational is None]
        for each in dict.fromkeys([rest, ZERO] if others else [rest]):
            inner = under(within(operator, index), at_most(0, body + each))
            yield Comparison(at_most(0, total + each), (*signs, inner), _TERMWISE)


def under(hypothesis: Expr, goal: Expr) -> Expr:
    return goal if hypothesis is TRUE else implies(hypothesis, goal)


def _conditions(operator: Operator, index: Expr) -> list[Expr]:
    """The events that give its range, and the variables that are written there with none."""
    ranging = [substitute(each, {operator.index: index}) for each in operator.ranging]
    return [part for each in ranging for part in (each.args[1:] if name_of(each).startswith("#, #") else [each])]


def within(operator: Operator, index: Symbol) -> Expr:
    """The inequalities that hold in its range."""
    if operator.form.endswith("?") or (operator.name == "E" and {*operator.form} != {"|"}):
        return TRUE
    if operator.form != "..":
        return all_of(*filter(None, map(inequality, _conditions(operator, index))))
    return all_of(*_between(operator, operator.variable(index)))


def _between(operator: Operator, value: Expr) -> list[Expr]:
    orders = (operator.ranging[0], value), (value, operator.ranging[1])
    return [at_most(*pair) for pair in orders if not any(name_of(node) == "infty" for node in walk(*pair))]


def _pair(op: str, first: Expr, second: Expr, index: Symbol, members: Members) -> Iterator[Comparison]:
    one, other = Operator.of(first), Operator.of(second)
    if not one or not other:
        yield from _congruent(first, second)
    elif one.kind is other.kind and one.name != "derivative" and sort_of(one.body) == sort_of(other.body):
        if op == "==" and one.name in ("argmin", "argmax") and (scale := _scale(one.at(index), other.at(index), index)):
            yield Comparison(equal(first, second), (less(0, scale),), "a positive multiple has the same extremum")
        elif op == "==" or (one.name in MONOTONE and not is_array(first)):
            goals = [at_most(0, one.at(index))] * (one.name == "prod" and op != "==")
            goals.append(Call(op, (one.at(index), other.at(index))))
            yield from _termwise(Call(op, (first, second)), one, within(one, index), *goals)
    elif op == "<=" and one.name == other.name == "sum" and one.form == other.form == ".." and not is_array(first):
        inner = [*_between(other, index), at_most(one.at(index), other.at(index))]
        goals = [under(within(one, index), each) for each in inner]
        goals.append(under(within(other, index), at_most(0, other.at(index))))
        yield Comparison(at_most(first, second), tuple(goals), "the range is wider")
    elif op == "<=" and one.name in _EXTREMA and _EXTREMA[one.name] == _EXTREMA.get(other.name):
        narrow, wide = (one, other)[:: _EXTREMA[one.name]]
        if not is_array(first) and (goals_of_range := _inclusion(narrow, wide, index, members)) is not None:
            goals = [*goals_of_range, at_most(one.at(index), other.at(index))]
            inside = within(narrow, index)
            yield Comparison(at_most(first, second), tuple(under(inside, g) for g in goals), "the range is wider")


def _scale(first: Expr, second: Expr, index: Symbol) -> Expr | None:
    """The factor that takes the one to the other, but for terms that are free of the index."""
    parts = [
        sum_of(each for each in normal_form(tree).summands() if index in each.tree.free) for tree in (first, second)
    ]
    scale = (parts[0] / parts[1]).cancelled().tree if all(parts) and not is_array(first) else index
    return None if index in scale.free else scale


def _inclusion(narrow: Operator, wide: Operator, index: Symbol, members: Members) -> list[Expr] | None:
    """What puts the one range within the other."""
    if narrow.form == wide.form == "..":
        return _between(wide, wide.variable(index))
    if {*narrow.form, *wide.form} != {"_"}:
        return None
    given, wanted = _conditions(narrow, index), _conditions(wide, index)
    points = [
        {node for node in walk(*each) if node.op == "apply" and name_of(node) == "point"} for each in (given, wanted)
    ]
    events = [each for each in wanted if form_of(each) == "event"]
    if points[0] != points[1] or not events:
        return None
    return _left_to_show([each for each in wanted if each not in points[1]], members.knowing(given))


def _left_to_show(events: list[Expr], members: Members) -> list[Expr] | None:
    """The inequalities among the events, if the others are known."""
    orders = [inequality(each) for each in events if not members.holds(each)]
    return [each for each in orders if each] if all(orders) else None


def _congruent(first: Expr, second: Expr) -> Iterator[Comparison]:
    """A derivative or an increment is no function of the value of what it is taken of."""
    if first.op == second.op == "apply" and first.args[0] is second.args[0]:
        name = name_of(first)
        is_a_function = ("#" not in name and name not in ("Delta", "hidden index", "point")) or name[:1] == "\\"
        pairs = [(a, b) for a, b in zip(first.args[1:], second.args[1:], strict=True) if a is not b]
        if is_a_function and not any(form_of(part) == "event" for pair in pairs for part in pair):
            yield Comparison(equal(first, second), tuple(equal(*pair) for pair in pairs), "the arguments are equal")


def _products(low: list[Expr], high: list[Expr], index: Symbol) -> Iterator[Comparison]:
    """A product of factors ``1 + u`` that are not negative is at most the exponential of the sum of the u."""
    for term in low if any(map(Operator.of, high)) else ():
        if (each := Operator.of(term)) and each.name == "prod" and not is_array(term):
            total = Operator("sum", each.form, each.index, each.body, each.ranging).over(each.body - 1)
            goal = under(within(each, index), at_most(0, each.at(index)))
            yield Comparison(at_most(term, call("exp", total)), (goal,), _TERMWISE)


def _probabilities(terms: list[Expr]) -> list[tuple[Expr, Expr]]:
    events = ((term, inequality(term.args[-1])) for term in terms if ends_in_its_event(term))
    return [(term, without_exponentials(event)) for term, event in events if event]


def _cases(event: Expr) -> list[Expr]:
    """Events of which it implies one, as an absolute value is its argument or minus that."""
    size = next((node for node in walk(event) if node.op == "Abs" and is_closed(node)), None)
    return [replace(event, {size: sign * size.args[0]}) for sign in (1, -1)] if size else [event]


def _markov(difference: Expr, low: list[Expr], groups: dict[Expr, list[Multiple]]) -> Iterator[Comparison]:
    """A variable that is not negative, and is at least some level on an event, has at least that much mean."""
    means = [group for group in groups.values() if group[0][2].name == "E" and not group[0][2].form]
    for (term, event), group in product(_probabilities(low)[:2], means):
        level = canonical(replace(difference, {term: ZERO}) - replace(difference, {term: ONE}))
        if len(term.args) == 2 and name_of(term)[0] in "Pp" and is_fixed(level):
            variable, total = add(*(c * each.body for c, _, each in group)), add(*(c * mean for c, mean, _ in group))
            goals = at_most(0, variable), *(implies(case, at_most(level, variable)) for case in _cases(event))
            yield Comparison(at_most(level * term, total), goals, "Markov's inequality")


def _attained(difference: Expr, signed: list[tuple[Expr, int]], members: Members) -> Iterator[Comparison]:
    """An extremum bounds the value at each point of its range. The points are those that are written."""
    nodes = list(filter(is_opaque, walk(difference)))
    for term, sign in signed:
        operator = Operator.of(term)
        if operator and _EXTREMA.get(operator.name) == sign and not is_array(term) and "?" not in operator.form:
            for point, value in _points(operator, nodes):
                if (goals := _in_range(operator, point, value, members)) is not None:
                    orders = (replace(operator.body, {point: value}), term)[::sign]
                    yield Comparison(at_most(*orders), tuple(goals), "an extremum bounds each value")
    for best in (node for node in nodes if is_closed(node)):
        operator = Operator.of(best)
        if operator and operator.name in ("argmin", "argmax") and "?" not in operator.form:
            for point, value in _points(operator, nodes):
                is_another = value is not best and not _captures(operator.body, point, best)
                if is_another and (goals := _in_range(operator, point, value, members)) is not None:
                    values = [replace(operator.body, {point: each}) for each in (value, best)]
                    conclusion = at_most(*values[:: _EXTREMA[operator.name[3:]]])
                    yield Comparison(conclusion, tuple(goals), "an extremum bounds each value")


def _points(operator: Operator, nodes: list[Expr]) -> Iterator[tuple[Expr, Expr]]:
    """Its one variable, with each value that makes a term of its body one that is written."""
    points = {node for node in walk(operator.body, *operator.ranging) if _is_its_point(node, operator)}
    for point in points if len(points) == 1 and not is_array(operator.body) else ():
        x = Symbol("any point", sort_of(point))
        parts = [node for node in walk(replace(operator.body, {point: x})) if node.op == "apply" and x in node.free]
        found = (
            match(part, node, [x, *(y for y in part.free if y.origin == "bound")], {})
            for part, node in product(parts, nodes)
        )
        values = dict.fromkeys(each[x] for each in found if each and x in each and is_closed(each[x]))
        yield from ((point, value) for value in list(values)[:2] if not _captures(operator.body, point, value))


def _captures(body: Expr, point: Expr, value: Expr) -> bool:
    """Whether a mean, a probability or a derivative that holds the point still would act on the value in its place."""
    for node in (node for node in walk(body) if is_opaque(node) and point in walk(node)):
        name = operator.name if (operator := Operator.of(node)) else name_of(node)
        is_a_mean = name in ("E", "var", "Var", "Cov") or is_a_probability(node)
        if name == "derivative" or (is_a_mean and not is_fixed(value)):
            return True
    return False


def _is_its_point(node: Expr, operator: Operator) -> bool:
    return node.op == "apply" and name_of(node) == "point" and node.args[1] is operator.index


def _in_range(operator: Operator, point: Expr, value: Expr, members: Members) -> list[Expr] | None:
    if operator.form == "..":
        is_whole = all(
            isinstance(x, Symbol) and (x.kind is Kind.INTEGER or x.name in "ijkmnstKNT") for x in outermost(value)
        )
        is_whole &= all(node.op in ("+", "-", "symbol") or as_integer(node) is not None for node in walk(value))
        return _between(operator, value) if is_whole else None
    events = [replace(each, {point: value}) for each in _conditions(operator, operator.index) if each is not point]
    if (best := Operator.of(value)) and best.name in ("argmin", "argmax"):
        own = {node: value for node in walk(*best.ranging) if _is_its_point(node, best)}
        members = members.knowing([replace(each, own) for each in _conditions(best, best.index)] * (len(own) == 1))
    return _left_to_show(events, members)
