"""Two sides are equal if they agree at one point, and their derivatives agree along a path from there."""

from collections.abc import Iterator
from contextlib import suppress

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...semantics.definedness import defined
from ...terms.build import call, lambda_, substitute
from ...terms.logic import ORDERS, at_most, equal
from ...terms.tree import ONE, ZERO, Binder, Expr, I, Kind, Symbol, walk
from ...theory.functions import function
from ..context import FAILURES, Context, Method
from ..rewriting import flipped, rewritten, right_side, simplified
from .calls import calls_in
from .obstacles import rest_of

_MOST_POINTS = 2


def by_equal_derivatives(context: Context, goal: Expr, further: Method) -> Theorem | None:
    rest, difference = rest_of(context, goal), goal.args[0] - goal.args[1]
    if any(isinstance(node, Binder) for node in walk(goal)) or not goal.is_plain:
        return None
    gets_plainer = {x for node in calls_in(rest) if _has_a_plainer_derivative(node) for x in node.args[-1].free}
    for x in sorted(gets_plainer & goal.free, key=lambda x: x.name):
        for start in [*_points(context, x, difference)][:_MOST_POINTS] if x.kind is not Kind.INTEGER else ():
            for path in _paths(context, x, start, goal):
                with suppress(*FAILURES):
                    return _along(context, goal, x, path, further)
    return None


def _has_a_plainer_derivative(node: Expr) -> bool:
    entry = function(node.op, len(node.args))
    return bool(entry and entry.derivatives and entry.analytic != "False" and node.op not in ("exp", "**", "sqrt"))


def _points(context: Context, x: Symbol, difference: Expr) -> Iterator[Expr]:
    """Where the sides have values, at the ends of the variable's range or within it."""
    bounds = [fact.conclusion for fact in context.facts if fact.conclusion.op in ORDERS and x in fact.conclusion.free]
    ends = [side for bound in bounds if x in bound.args for side in bound.args if x not in side.free]
    for point in dict.fromkeys([ZERO, *ends, ONE, -ONE, ONE / 2, *[I, -I] * (x.kind is Kind.COMPLEX)]):
        inside = (substitute(at_most(*bound.args), {x: point}) for bound in bounds)
        if all(map(context.holds, inside)) and context.holds(defined(substitute(difference, {x: point}))):
            yield point


Leg = tuple[Symbol, Expr, Expr, Expr]
"""A real parameter, the point that it stands for, and its first and last values."""


def _paths(context: Context, x: Symbol, start: Expr, goal: Expr) -> Iterator[list[Leg]]:
    """In the plane, parallel to the axes, so that conditions on the two parts stay linear."""
    t = context.fresh("t", Kind.REAL, goal)
    if x.kind is Kind.REAL:
        yield [(t, t, start, x)]
        return
    (a, b), (u, v) = ([right_side(simplified(context, call(op, z))) for op in ("re", "im")] for z in (start, x))
    yield [(t, a + I * t, b, v), (t, t + I * v, a, u)]
    yield [(t, t + I * b, a, u), (t, u + I * t, b, v)]


def _along(context: Context, goal: Expr, x: Symbol, path: list[Leg], further: Method) -> Theorem:
    difference = goal.args[0] - goal.args[1]
    equations: list[Theorem] = []
    for t, point, first, last in path:
        moved = substitute(difference, {x: point})
        if not equations:
            start = equal(substitute(moved, {t: first}), ZERO)
            equations.append(further(context, start) or context.prove(start))
        equations.append(_constant(context.deeper(), lambda_(t, moved), first, last))
    if x.kind is Kind.COMPLEX:
        equations.append(rewritten(context, difference, [context.lemma("complex_parts.coordinates", z=x)]))
    return context.by(rules.combination, goal, tuple((ONE, ((each.conclusion, 1),)) for each in equations))


def _constant(context: Context, f: Binder, first: Expr, last: Expr) -> Theorem:
    """``f(last) == f(first)``, whichever end is the greater."""
    order, goal = at_most(first, last), equal(*(substitute(f.body, {f.variable: end}) for end in (last, first)))

    def in_case(there: Context, premise: Expr) -> Theorem | None:
        if premise is goal and there.holds(order):
            return flipped(there, there.lemma("calculus.constant", f=f, a=first, b=last))
        return there.lemma("calculus.constant", f=f, a=last, b=first) if premise is goal else None

    is_plain = context.holds(order) or context.holds(at_most(last, first))
    return (is_plain and in_case(context, goal)) or context.by(rules.true_or_false, order, goal, each=in_case)
