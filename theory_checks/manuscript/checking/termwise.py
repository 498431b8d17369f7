"""Goes inside sums, integrals, means, products, limits and extrema: what holds of the terms holds of the whole."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...polynomial.forms import Form, total
from ...polynomial.normal import canonical, normal_form
from ...terms.arithmetic import add
from ...terms.build import replace, substitute
from ...terms.logic import all_of, at_most, equal, implies
from ...terms.tree import TRUE, ZERO, Call, Expr, Symbol, walk
from ..meaning.linearity import measure, variation
from ..meaning.opaque import NUMBER, Operator, form_of, is_array, name_of, outermost, sort_of, unknown
from .congruence import Descent
from .laws import MONOTONE, TERMWISE, gathered, inequality, is_a_norm, is_infinite, prerequisites
from .parts import Parts

EXTREMA = {"sup": 1, "max": 1, "inf": -1, "min": -1}
_LINEAR = ("sum", "int", "E", "lim")


class Multiple(NamedTuple):
    summand: Form
    coefficient: Expr
    operator: Operator

    @property
    def sign(self) -> int:
        return 1 if self.summand.primitive[0] > 0 else -1


def termwise(parts: Parts, index: Symbol) -> Iterator[Descent]:
    """``index`` is new. It stands for the index, point or outcome at which a goal comes nearest to failing."""
    for group in groups(parts):
        operator, rest = group[0].operator, parts.tree(parts.gap - total(each.summand for each in group))
        index = _named(index, operator)
        body = add(*(each.coefficient * each.operator.at(index) for each in group))
        if variation(operator)(rest):
            continue
        if operator.name in _LINEAR:
            yield from _linear(parts, group, body, rest, index)
        elif operator.name in EXTREMA and parts.op == "<=":
            # One term is taken where it is attained. There the others are bounds, if their signs are right.
            others = [each for each in group if each.sign == EXTREMA[operator.name]]
            if len(others) == len(group) - 1:
                signs = [at_most(0, each.coefficient * each.sign) for each in others]
                inner = under(within(operator, index), at_most(0, body + rest))
                yield Descent((inner, *signs), TERMWISE, events_of(operator, index), is_aligned=bool(others))


def _named(index: Symbol, operator: Operator) -> Symbol:
    """With the operator's own letter. The marks after it keep it new, and are not printed."""
    marks = index.name.removeprefix(index.name.rstrip("_"))
    return Symbol(operator.index.name.rstrip("_") + marks, index.sort, index.origin)


def by_groups(parts: Parts) -> Iterator[Expr]:
    """Goals for the multiples of one operator, if it is on both sides and there is more to the goal."""
    for group in groups(parts) if parts.op != "<" else ():
        form = total(each.summand for each in group)
        if len({each.sign for each in group}) == 2 and len(group) < len(parts.gap.terms):
            yield parts.goal(form)


def groups(parts: Parts) -> list[list[Multiple]]:
    """The terms that are a coefficient times an operator, by the operator. One that is on both sides comes first."""
    by_kind: dict[Expr, dict[Form, Multiple]] = {}
    for summand in parts.gap.summands():
        [monomial] = summand.terms
        for atom, power in monomial:
            if power == 1 and (operator := Operator.of(parts.written[atom.tree])):
                coefficient = parts.tree(summand / Form.term(((atom, 1),)))
                if not variation(operator)(coefficient):
                    by_kind.setdefault(operator.kind, {})[summand] = Multiple(summand, coefficient, operator)
    found = [list(group.values()) for group in by_kind.values()]
    return sorted(found, key=lambda group: (-len({each.sign for each in group}), group[0].operator.name in _LINEAR))


def _linear(parts: Parts, group: list[Multiple], body: Expr, rest: Expr, index: Symbol) -> Iterator[Descent]:
    operator, is_aligned = group[0].operator, len({each.sign for each in group}) == 2
    inside, size = within(operator, index), measure(operator)
    if parts.op == "<":
        return
    if rest is not ZERO:
        has_more = is_aligned and any(map(Operator.of, outermost(rest)))
        if size.op == "Sum" or has_more or not _linear_ones(rest) <= _linear_ones(body):
            return
        inside = TRUE if _may_be_left_alone(rest, canonical(size), parts.tree(parts.gap)) else inside
        body, is_aligned = size * body + rest, False
    yield from _inside(operator, index, inside, [Call(parts.op, (ZERO, body))], is_aligned)


def _linear_ones(tree: Expr) -> set[str]:
    return {each.name for node in walk(tree) if (each := Operator.of(node)) and each.name in _LINEAR}


def _may_be_left_alone(rest: Expr, size: Expr, difference: Expr) -> bool:
    """With a size of 0 there is no index in the range, and the rest is still to be shown."""
    divisors = (node.args[1] for node in walk(difference) if node.op == "/")
    divides = any(size is each or (each.op == "*" and size in each.args) for each in divisors)
    return bool(size.free) and not divides and bool(normal_form(replace(rest, {size: ZERO})))


def outwards(goal: Expr) -> Expr:
    """With each mean outside its sum, if that brings it level with another. This is only proposed."""
    operators = {term: each for term in outermost(goal) if (each := Operator.of(term))}
    means, swapped = {each.kind for each in operators.values() if each.name == "E"}, {}
    for term, outer in operators.items():
        mean = gathered(outer.body) if outer.name in ("sum", "int") and means else None
        if mean and mean.kind in means and mean.index is not outer.index:
            swapped[term] = mean.over(outer.over(mean.body))
    return replace(goal, swapped)


def alike_operators(op: str, first: Expr, second: Expr, index: Symbol) -> Iterator[Descent]:
    """The same operator on both sides, even one that is not linear, or whose terms are arrays."""
    one, other = Operator.of(first), Operator.of(second)
    if not one or not other or one.kind is not other.kind or one.name == "derivative":
        return
    if sort_of(one.body) == sort_of(other.body) and (op == "==" or (op == "<=" and one.name in MONOTONE)):
        index = _named(index, one)
        signs = [at_most(0, one.at(index))] * (one.name == "prod" and op != "==")
        yield from _inside(one, index, within(one, index), [Call(op, (one.at(index), other.at(index))), *signs], True)


def _inside(operator: Operator, index: Symbol, inside: Expr, goals: list[Expr], is_aligned: bool) -> Iterator[Descent]:
    """An equation passes to an integral that runs backwards too, but then nothing lies between its ends."""
    forwards = [each for each in prerequisites(operator.kind, TERMWISE) if not _is_met(each)]
    events, is_pointwise = events_of(operator, index), operator.name != "E"
    if forwards and goals[0].op == "==":
        yield Descent(tuple(goals), TERMWISE, (), is_pointwise, is_aligned)
    yield Descent((*(under(inside, each) for each in goals), *forwards), TERMWISE, events, is_pointwise, is_aligned)


def _is_met(order: Expr) -> bool:
    slack = normal_form(order.args[1] - order.args[0]).rational
    return slack is not None and slack >= 0


def under(hypothesis: Expr, goal: Expr) -> Expr:
    return goal if hypothesis is TRUE else implies(hypothesis, goal)


def events_of(operator: Operator, index: Expr) -> tuple[Expr, ...]:
    """The events that give its range."""
    if operator.form == "..":
        return (ranges_over(operator, operator.variable(index)),)
    if operator.form.endswith("?") or (operator.name == "E" and {*operator.form} != {"|"}):
        return ()
    events = [each for each in conditions(operator, index) if form_of(each) == "event"]
    return tuple(dict.fromkeys([*events, *(part for each in events for part in taken_apart(each))]))


def taken_apart(event: Expr) -> list[Expr]:
    """What it takes to lie in an intersection, or in the set of the points that meet an inequality."""
    if name_of(event) != "# in #":
        return [event]
    member, space = event.args[1:]
    if re.fullmatch(r"#(?: \\cap#)+", name_of(space)):
        return [part for each in space.args[1:] for part in taken_apart(_membership(member, each))]
    if name_of(space) != r"\{#: #\}" or not inequality(space.args[2]):
        return [event]
    head, condition = space.args[1:]
    variable, *whole = head.args[1:] if name_of(head) == "# in #" else [head]
    namesakes = {x for x in condition.free if x.name == name_of(variable)}
    if namesakes != {variable} or sort_of(variable) != sort_of(member):
        return [event]
    return [*(_membership(member, each) for each in whole), replace(condition, {variable: member})]


def _membership(member: Expr, space: Expr) -> Expr:
    return unknown("# in #", NUMBER, member, space, form="event")


def ranges_over(operator: Operator, value: Expr) -> Expr:
    """The event that the value is one that the operator's variable takes, be that whole or real."""
    return unknown(f"# from # to # in a {operator.name}", NUMBER, value, *operator.ranging, form="event")


def conditions(operator: Operator, index: Expr) -> list[Expr]:
    """The events that give its range, and the variables that are written there with none."""
    ranging = [substitute(each, {operator.index: index}) for each in operator.ranging]
    return [part for each in ranging for part in (each.args[1:] if name_of(each).startswith("#, #") else [each])]


def within(operator: Operator, index: Symbol) -> Expr:
    """The relations that hold in its range."""
    if operator.form == "..":
        return all_of(*between(operator, operator.variable(index)))
    events = events_of(operator, index)
    far = (each.args[1] for each in events if name_of(each) == "# to #" and name_of(each.args[2]) == "infty")
    return all_of(*filter(None, map(relation, events)), *(at_most(1, x) for x in far if not is_array(x)))


def relation(event: Expr) -> Expr | None:
    """What the event says, if that is an order or gives the value of a norm. Any other equation may define a range."""
    if name_of(event) == "# == #" and is_a_norm(event.args[1]) and not is_array(event.args[2]):
        return equal(*event.args[1:])
    return inequality(event)


def between(operator: Operator, value: Expr) -> list[Expr]:
    orders = (operator.ranging[0], value), (value, operator.ranging[1])
    return [at_most(*pair) for pair, end in zip(orders, operator.ranging, strict=True) if not is_infinite(end)]
