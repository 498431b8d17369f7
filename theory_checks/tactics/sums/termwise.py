"""Compares sums and products term by term."""

from collections.abc import Iterator
from itertools import permutations

from ...kernel import rules
from ...kernel.algebra import Factor
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form, Role
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import defined
from ...terms.arithmetic import add
from ...terms.build import body_at
from ...terms.logic import at_most, less, negate
from ...terms.sorts import shape
from ...terms.tree import INFINITIES, ONE, ZERO, Binder, Call, Expr
from ..context import FAILURES, Context, Stuck
from ..linear import fact_rows
from ..logic import split
from ..rewriting import flipped, rewritten_back
from ..signs import form_of_gap
from .linearity import cut
from .operators import Operator, operators_in, whole_number

Sums = dict[Binder, Form]
"""Sums over one range, each with its coefficient."""
_SIGNS = {"<=": "sum_bounds.{}_nonnegative", "<": "sum_bounds.{}_positive", "==": "zero"}


def by_range(form: Form) -> tuple[list[Sums], Form]:
    """The sums in which a form is linear, by their ranges, and what is left."""
    ranges: dict[tuple[Expr, ...], Sums] = {}
    rest = Form.number(0)
    for summand in form.summands():
        [(monomial, c)] = summand.terms.items()
        atom = next((a for a, e in reversed(monomial) if e == 1 and a.role is Role.PLAIN and a.tree.op == "Sum"), None)
        if atom is None:
            rest += summand
            continue
        node = atom.tree
        assert isinstance(node, Binder)
        sums = ranges.setdefault(node.args, {})
        sums[node] = Form({tuple(power for power in monomial if power[0] != atom): c}, form.bottom) + sums.get(node, 0)
    return [{node: c.cancelled() for node, c in sums.items()} for sums in ranges.values()], rest.cancelled()


def term_by_term(context: Context, goal: Expr) -> Theorem | None:
    """The sums over each range are taken as one. What stands beside them is left, or is shared out over the first."""
    if not operators_in(goal) or shape(goal.args[0]):
        return None
    groups, rest = by_range(form_of_gap(context, goal))
    for shared, left, reasons in _sharings(context, groups[0], rest) if groups else ():
        try:
            # A strict order may owe that to the first range, or to what is left.
            own = "<=" if goal.op == "<" and context.holds(less(0, left.tree)) else goal.op
            weak = "<=" if goal.op == "<" else goal.op
            reasons += _compared(context, Call(weak if own == goal.op else goal.op, (ZERO, left.tree)), {})
            for position, sums in enumerate([shared, *groups[1:]]):
                reasons += _compared(context, Call(weak if position else own, (ZERO, ZERO)), sums, goal)
            return context.by(rules.combination, goal, tuple(reasons))
        except FAILURES:
            continue
    return None


Reason = tuple[Expr, tuple[tuple[Expr, int], ...]]


def _sharings(context: Context, sums: Sums, rest: Form) -> Iterator[tuple[Sums, Form, list[Reason]]]:
    """The rest stays apart; or joins the sums in proportion to weights whose total is given; or joins them evenly."""
    yield sums, rest, []
    first = Operator(context, next(iter(sums)))
    totals = [*_totals(first)] if rest else []
    if rest and first.is_finite and context.holds(at_most(first.low, first.high)):
        count = flipped(context, (ones := first.over(ONE)).law("constant", c=ONE)).conclusion
        totals.append(({ones.node: Form.number(1)}, -normal_form(count.args[0]), ((count, 1),)))
    for weights, total, factors in totals:
        if context.holds(defined((share := (rest / total).cancelled()).tree)):
            joined = {node: -share * weights.get(node, 0) + sums.get(node, 0) for node in sums | weights}
            yield joined, Form.number(0), [(share.tree, factors)]


def _totals(operator: Operator) -> Iterator[tuple[Sums, Form, tuple[Factor, ...]]]:
    """Sums over the same range and a constant, which an equation among the facts says add up to 0."""
    for row in fact_rows(operator.context):
        groups, total = by_range(row.form)
        if row.relation == "==" and total and len(groups) == 1 and next(iter(groups[0])).args == operator.node.args:
            yield groups[0], total, row.factors


def known_totals(operator: Operator) -> Iterator[Expr]:
    """Terms in the operator's index whose sums are given to be 1."""
    for sums, total, _ in _totals(operator):
        yield add(*((-c / total).tree * body_at(node, operator.k) for node, c in sums.items()))


def _compared(context: Context, relation: Expr, sums: Sums, *around: Expr) -> list[Reason]:
    """Terms for ``rules.combination`` that add up to the sums, with the relation to 0. With no sums, the relation."""
    if not sums:
        is_idle = relation.args[1] is ZERO and relation.op != "<"
        return [] if is_idle else [(ONE, ((context.prove(relation).conclusion, 1),))]
    first = Operator(context, next(iter(sums)), *around, *sums)
    parts = [(c.tree, body_at(node, first.k)) for node, c in sums.items()]
    for node in sums:
        Operator(context, node, *around, *sums).inside  # noqa: B018  (it says that the term is defined)
    if relation.op == "<" and first.is_finite:
        context.prove(at_most(first.low, first.high))
    if first.inside.samples.refute(claim := Call(relation.op, (ZERO, add(*(c * term for c, term in parts))))):
        raise Stuck
    first.inside.prove(claim)
    whole, equations = first.combination(parts)
    sign = whole.law(_SIGNS[relation.op].format(whole.topic)).conclusion
    return [(-ONE if relation.op == "==" else ONE, ((sign, 1),)), *((ONE, ((e.conclusion, 1),)) for e in equations)]


def on_common_ranges(context: Context, goal: Expr) -> Theorem | None:
    """Moves one sum to the range of another that is as long, or cuts it where the other stops."""
    nodes = [node for node in operators_in(goal) if node.args[0] not in INFINITIES]
    for one, other in permutations([Operator(context, node) for node in nodes], 2):
        if one.node.op != other.node.op or canonical(one.over(ONE).node) is canonical(other.over(ONE).node):
            continue
        c = canonical(one.low - other.low)
        is_as_long = one.is_finite and other.is_finite and whole_number(one.high - other.high - c) == 0
        if equation := one.law("shift", c=c) if is_as_long else cut(one, other):
            return rewritten_back(context.at_depth(context.depth + 1), goal, [equation])
    return None


def by_whether_empty(context: Context, goal: Expr) -> Theorem | None:
    for low, high in (node.args for node in operators_in(goal) if not {*node.args} & {*INFINITIES}):
        if not (context.holds(has_terms := at_most(low, high)) or context.holds(negate(has_terms))):
            return split(context, has_terms, goal)
    return None
