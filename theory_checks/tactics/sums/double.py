"""Double sums: swapping their order, and writing a quadratic in sums as one."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from ...kernel.theorem import Theorem
from ...polynomial.forms import Atom
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import evaluated_parts
from ...terms.arithmetic import add
from ...terms.build import lambda_, replace
from ...terms.logic import at_most, equal
from ...terms.sorts import shape
from ...terms.tree import INFINITIES, ONE, ZERO, Expr, Kind
from ..context import FAILURES, Context
from ..rewriting import chained, equal_by_algebra, left_side, rewritten_back, right_side
from ..signs import form_of_gap
from ..univariate import coefficient, coefficients
from .extreme_terms import by_the_order_of
from .linearity import by_normal_form
from .operators import Operator, from_equations, operators_in, restated
from .termwise import known_totals


def _finite_sums(tree: Expr) -> list[Expr]:
    return [node for node in operators_in(tree) if node.op == "Sum" and not {*node.args} & {*INFINITIES}]


def by_swapping(context: Context, goal: Expr) -> Theorem | None:
    for node in _finite_sums(goal):
        with suppress(*FAILURES):
            if equation := _swapped(Operator(context, node)):
                return rewritten_back(context, goal, [restated(context, equation, equal(node, right_side(equation)))])
    return None


def _swapped(outer: Operator) -> Theorem | None:
    """The term may be a multiple of the inner sum. That runs over a fixed range, or from the outer index to its end."""
    form = normal_form(outer.body)
    for node in _finite_sums(form.tree):
        if outer.k in node.free and (c := coefficient(form, Atom(node))) and not form - c * normal_form(node):
            inner = Operator(outer.inside, node, outer.body)
            equal_by_algebra(outer.inside, outer.body, c.tree * node)
            taken_in = inner.over(c.tree * inner.body)
            from_equations(outer.inside, outer.body, taken_in.node, [(-1, inner.law("factor", c=c.tree))])
            f = lambda_(outer.k, lambda_(inner.k, taken_in.body))
            if outer.k not in inner.low.free | inner.high.free:
                swap = outer.over(taken_in.node).law("swap", f=f, c=inner.low, d=inner.high)
            elif (shift := canonical(inner.low - outer.k)) is canonical(inner.high - outer.high):
                swap = outer.over(taken_in.node).law("triangular_swap", f=f, c=shift)
            else:
                return None
            return chained(outer.context, outer.equals(taken_in.node), swap)
    return None


def pair_by_pair(context: Context, goal: Expr) -> Theorem | None:
    """A quadratic in sums over one range is a symmetric double sum. That gives Cauchy's inequality, and others."""
    difference = form_of_gap(context, goal).tree
    nodes = _finite_sums(difference)
    dots = [n for n in evaluated_parts(goal) if n.op == "dot" and nodes and nodes[0].args == (ONE, *shape(n.args[0]))]
    if sums := [context.lemma("coordinates.dot", d=nodes[0].args[1], x=n.args[0], y=n.args[1]) for n in dots]:
        found = pair_by_pair(context, replace(goal, {left_side(each): right_side(each) for each in sums}))
        return found and rewritten_back(context, goal, sums)
    if not nodes or len({node.args for node in nodes}) > 1 or difference.is_plain:
        return None
    outer = Operator(context, nodes[0], goal)
    inner = Operator(outer.inside, nodes[0], goal)
    for term in _pair_terms(outer, inner.k, difference, nodes):
        row = inner.over(term)
        if by_the_order_of(row.inside, at_most(0, term), outer.k, inner.k) or row.inside.attempt(at_most(0, term)):
            row.law("sum_bounds.sums_nonnegative")
            return by_normal_form(context.knowing(outer.over(row.node).law("sum_bounds.sums_nonnegative")), goal)
    return None


def _pair_terms(outer: Operator, j: Expr, quadratic: Expr, nodes: list[Expr]) -> Iterator[Expr]:
    """Parts of lower degree are made up with weights that add up to 1."""
    context, i = outer.context, outer.k
    terms = {node: Operator(context, node, quadratic, *nodes).at(i) for node in nodes}
    t = context.fresh("t", Kind.REAL, quadratic)
    scaled = normal_form(replace(quadratic, {node: t * node for node in nodes}))
    constant, linear, square, *higher = *(c.tree for c in coefficients(scaled, t)), ZERO, ZERO

    def at(part: Expr, *indices: Expr) -> Expr:
        return replace(part, {n: add(*(outer.at(k, term) for k in indices)) for n, term in terms.items()})

    polar = at(square, i, j) - at(square, i) - at(square, j)
    weights = [*known_totals(outer), 1 / (outer.high - outer.low + 1)]
    found = (
        canonical(polar + at(linear, i) * outer.at(j, u) + at(linear, j) * u + 2 * constant * v * outer.at(j, v))
        for u, v in product(weights, repeat=2)
    )
    yield from dict.fromkeys(found) if square is not ZERO and all(c is ZERO for c in higher) else ()
