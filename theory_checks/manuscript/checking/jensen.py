"""Jensen's inequality for the usual functions, and for those that the paper calls convex."""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from itertools import permutations

from ...polynomial.normal import canonical, normal_form
from ...terms.arithmetic import add, multiply
from ...terms.build import replace as replace_parts
from ...terms.build import substitute
from ...terms.logic import ORDERS, all_of, at_most, implies, less
from ...terms.tree import ONE, ZERO, Call, Expr, Number, Symbol, walk
from ..meaning.linearity import linearised, measure, variation
from ..meaning.opaque import (
    Operator,
    is_array,
    operators_among,
    outermost,
    sort_of,
)
from ..scope import Scope
from .laws import (
    JENSEN,
    Comparison,
    Law,
    gathered,
    is_among,
)
from .termwise import under, within

_MOST = 6


def convex_functions(scope: Scope) -> set[str]:
    return {each.function for each in scope.regularities if each.kind == "convex"}


def jensen(nodes: Sequence[Expr], convex: Collection[str]) -> Iterator[Law]:
    """For the mean of a convex or concave function, and for a named convex function at an average."""
    for term, operator in operators_among(nodes)[:_MOST]:
        body, size = operator.body, measure(operator)
        if not _is_an_average(operator) or is_array(term):
            continue
        if power := _as_a_power(body):
            inner, p = power
            whole = Call("norm", (operator.over(inner),)) if is_array(inner) else operator.over(inner)
            orders = (whole**p, size ** (p - 1) * term) if p > 1 else (term, size ** (1 - p) * whole**p)
            yield at_most(*orders), JENSEN
        elif body.op in ("log", "exp") or _is_convex(body, convex, operator):
            value = size * body.with_children([*body.args[:-1], operator.over(body.args[-1]) / size])
            yield _with_terms(size, at_most(term, value) if body.op == "log" else at_most(value, term)), JENSEN
    for value in [node for node in nodes if is_among(node, convex)][:_MOST]:
        average = gathered(value.args[-1])
        if average and _is_an_average(average) and _is_convex(value, convex, average):
            size = measure(average)
            values = average.over(value.with_children([*value.args[:-1], canonical(size * average.body)]))
            yield _with_terms(size, at_most(size * value, values)), JENSEN
    for middle, first, second in permutations([node for node in nodes if is_among(node, convex)][:4], 3):
        is_one_function = middle.args[:-1] == first.args[:-1] == second.args[:-1] and not is_array(middle)
        if is_one_function and (weight := _weight(*(each.args[-1] for each in (middle, first, second)))):
            given = all_of(at_most(0, weight), at_most(weight, 1))
            yield implies(given, at_most(middle, weight * first + (1 - weight) * second)), JENSEN


def _weight(middle: Expr, first: Expr, second: Expr) -> Expr | None:
    """That of the first point, if the middle one is written as a point of the line through both."""
    if (not isinstance(first, Symbol) and first.op != "apply") or not sort_of(middle) == sort_of(first) == sort_of(
        second
    ):
        return None
    multiples = (
        each for each in normal_form(middle - second).summands() if first in each.tree.args or each.tree is first
    )
    weight = add(ZERO, *(replace_parts(each.tree, {first: ONE}) for each in multiples))
    is_on_it = (
        weight is not ZERO and not is_array(weight) and not normal_form(middle - second - weight * (first - second))
    )
    return weight if is_on_it and first not in walk(weight) else None


def with_weights(goal: Expr, index: Symbol, convex: Collection[str]) -> Iterator[Comparison]:
    """A convex function at a weighted average."""
    for total in filter(None, map(Operator.of, outermost(goal))) if goal.op in ORDERS and convex else ():
        factors = total.body.args if total.body.op == "*" and total.name in ("sum", "int") else ()
        for k, value in enumerate(factors if "?" not in total.form else ()):
            if _is_convex(value, convex, total) and not is_array(weight := multiply(*factors[:k], *factors[k + 1 :])):
                size = linearised(total.over(weight))
                middle = value.with_children([*value.args[:-1], total.over(weight * value.args[-1]) / size])
                sign = under(within(total, index), at_most(0, substitute(weight, {total.index: index})))
                yield Comparison(at_most(size * middle, total.over(total.body)), (sign,), JENSEN)


def _is_an_average(operator: Operator) -> bool:
    return operator.name == "E" or (operator.name == "sum" and measure(operator).op != "Sum")


def _with_terms(size: Expr, order: Expr) -> Expr:
    return implies(less(0, size), order) if canonical(size).free else order


def _as_a_power(tree: Expr) -> tuple[Expr, Fraction] | None:
    """Its base and exponent, if it is a concave power, an even one, or a power of a norm, whose vector is the base."""
    if tree.op in ("sqrt", "norm", "Abs"):
        return tree.args[0] if tree.op == "sqrt" else tree**2, Fraction(1, 2)
    if tree.op != "**" or not isinstance(exponent := tree.args[1], Number):
        return None
    base, p = tree.args[0], Fraction(int(exponent.value.p), int(exponent.value.q))
    if base.op == "norm" and p > 1:
        return base.args[0], p
    return (base, p) if p > 0 and (p < 1 or p % 2 == 0) else None


def _is_convex(value: Expr, convex: Collection[str], operator: Operator) -> bool:
    """Whether it is one of those functions, and the same one throughout the operator."""
    is_named = is_among(value, convex) and not is_array(value)
    return is_named and not any(map(variation(operator), value.args[:-1]))
