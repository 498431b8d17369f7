"""Looks for an inequality at each point whose total is the goal.

The goal says that ``F(m1, m2, ...)`` is not negative, where each m is the total of a body f. So does the total of
``F + dF/dm1*(f1 - m1) + ...``, and if F is convex that is the tangent of Jensen's inequality. Any multiple of a
variable less its mean may be added, and the multiple is chosen to make a tangent at the mean, or a chord.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical, normal_form
from ...semantics.calculus import NoDerivative, derivative
from ...semantics.definedness import defined, evaluated_parts
from ...terms.arithmetic import add
from ...terms.build import replace, substitute
from ...terms.logic import negate
from ...terms.sorts import shape
from ...terms.tree import ONE, TRUE, ZERO, Binder, Expr, walk
from ..context import FAILURES, Context, Method
from ..probability.inequalities import event_of
from .moments import Moments, has_means
from .numbers import named, unknown_terms
from .spaces import Part, Space, everywhere

_FEW_EVENTS = 2


class Combination(NamedTuple):
    parts: tuple[Part, ...]
    rest: Expr

    @property
    def body(self) -> Expr:
        return add(*(c * term for c, term in self.parts), self.rest)


def slopes(space: Space, term: Expr) -> dict[Binder, Expr]:
    """The derivative of a term in each of its scalar totals."""
    names = named(space.inside, unknown_terms(term), term)
    formula, back = replace(term, {**names}), {x: node for node, x in names.items()}
    nodes = (node for node in space.totals_in(term) if node in names and not shape(node))
    found = {node: canonical(substitute(derivative(formula, names[node]), back)) for node in nodes}
    return {node: slope for node, slope in found.items() if slope is not ZERO}


def combinations(moments: Moments, goal: Expr) -> list[Combination]:
    """Those whose total is the gap of the goal, the plainest first."""
    space, found = moments.space, list[Combination]()
    with suppress(NoDerivative, *FAILURES):
        tangent = slopes(space, gap(goal))
        parts = [(slope, space.body(node)) for node, slope in tangent.items()]
        constant = canonical(gap(goal) - add(*(slope * node for node, slope in tangent.items())))
        for unit in _units(moments):
            start = _collected(space, [*parts, (constant, unit)])
            found.append(start)
            with suppress(NoDerivative, *FAILURES):
                found.extend(_with_multipliers(moments, start, unit))
    return sorted({canonical(each.body): each for each in reversed(found)}.values(), key=found.index)


def _units(moments: Moments) -> list[Expr]:
    """Terms whose total is 1, over which a constant may be shared out."""
    space = moments.space
    if space.is_random:
        return [ONE, *space.weights]
    weights = space.weights
    return [*weights, 1 / space.size, *[add(*weights) / 2] * (len(weights) == 2)]


def _collected(space: Space, parts: list[Part]) -> Combination:
    sums: dict[Expr, Expr] = {}
    for c, term in parts:
        sums[term] = canonical(sums.get(term, ZERO) + c)
    moving = tuple((c, term) for term, c in sums.items() if space.varies(term) and c is not ZERO)
    return Combination(moving, canonical(add(*(c * term for term, c in sums.items() if not space.varies(term)))))


def _with_multipliers(moments: Moments, start: Combination, unit: Expr) -> Iterator[Combination]:
    space, body = moments.space, _away_from_0(start.body)
    variables = [term for term in unknown_terms(body) if space.varies(term)]
    if any(map(shape, variables)) or any(map(has_means, variables)):
        return
    names = named(space.inside, unknown_terms(body), body)
    formula, back = replace(body, {**names}), {x: term for term, x in names.items()}
    controls: dict[Expr, tuple[Expr, Expr]] = {}  # For each variable, a body that is linear in it, and its total.
    for u in (u for u in variables if u is not unit):
        for control in canonical(unit * u), u:
            node = canonical(space.total(control))
            is_known = space.is_random or node in moments.values or node in walk(start.body, *moments.stated)
            if (
                u not in controls
                and (is_known or control in (t for _, t in start.parts))
                and space.has_a_total(control)
            ):
                controls[u] = control, moments.value(space.total(control))

    def at(term: Expr, values: dict[Expr, Expr]) -> Expr:
        there = canonical(substitute(term, back | {names[u]: value for u, value in values.items()}))
        return canonical(replace(there, dict.fromkeys(filter(space.varies, unknown_terms(there)), ONE)))

    def added(multipliers: dict[Expr, Expr]) -> Combination:
        pairs = (((c, controls[u][0]), (-c * controls[u][1], unit)) for u, c in multipliers.items())
        return _collected(space, [*start.parts, (start.rest, ONE), *(part for pair in pairs for part in pair)])

    centre = {u: canonical(value * unit * u / control) for u, (control, value) in controls.items()}
    with suppress(*FAILURES):
        yield added({u: -at(derivative(formula, names[u]) * u / controls[u][0], centre) for u in controls})
    for u, (control, _) in controls.items():
        low, high = space.ends(u)
        if low and high and normal_form(high - low):
            rise = substitute(formula, {names[u]: high}) - substitute(formula, {names[u]: low})
            yield added({u: -at(rise / (high - low) * canonical(u / control), {})})


def _away_from_0(term: Expr) -> Expr:
    """Without the branches that only say that 0 log 0 is 0."""
    nodes = (node for node in walk(term) if node.op == "Piecewise" and len(node.args) == 4)
    return replace(term, {node: node.args[2] for node in nodes if node.args[1].op == "=="})


def by_a_combination(moments: Moments, context: Context, goal: Expr, chosen: Combination, each: Method) -> Theorem:
    found = moments.space.within(context).averaged(chosen.parts, chosen.rest, goal.op, each)
    theorem = moments.space.within(context).combined(goal, moments.expanded_fact(found.conclusion))
    return context.by(
        rules.remark, "the mean of a pointwise bound" if moments.space.is_random else "term by term", theorem.conclusion
    )


def by_the_events_of_a_union(context: Context, claim: Expr) -> Theorem | None:
    """One case for each event of a long union, and one for none. Each split on an indicator doubles the cases."""
    unions = [node for node in evaluated_parts(claim) if (event := event_of(node)) and event.op == "or"]
    if len(unions) != 1 or len((union := unions[0].args[1]).args) <= _FEW_EVENTS:
        return None

    def with_the_value(there: Context, indicator: Expr, position: int) -> Theorem:
        value = there.by(rules.selected_branch, indicator, position, indicator.args[2 * position], each=everywhere)
        return there.by(rules.intervals, claim, (value.conclusion,), each=everywhere)

    context = context.at_depth(0)
    with suppress(*FAILURES):
        everywhere(context, defined(claim))
        with_the_value(context.assuming(negate(union)), unions[0], 1)
        for event in union.args:
            with_the_value(context.assuming(event), unions[0].with_children([ONE, event, ZERO, TRUE]), 0)
        context.assuming(union).by(rules.cases, union, claim)
        return context.by(rules.true_or_false, union, claim, each=everywhere)
    return None
