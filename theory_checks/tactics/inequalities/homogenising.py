"""Uses a condition such as ``a*b*c == 1`` to give all the terms of an algebraic inequality the same degree.

A condition with terms of two degrees compares a scale with 1, here ``(a*b*c)**(1/3)``. Each variable is measured in it.
"""

from collections.abc import Iterator
from math import comb
from typing import Any

from flint import fmpq

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Atom, Form
from ...polynomial.normal import normal_form
from ...semantics.definedness import is_against_infinity
from ...terms.build import substitute
from ...terms.logic import RELATIONS, at_most, equal, for_all, less
from ...terms.sets import constraints, interval
from ...terms.tree import INFINITY, ONE, ZERO, Call, Expr, Kind, Number, Symbol
from ..context import Context, Method
from ..linear import Row, fact_rows
from ..rewriting import left_side, rewritten, rewritten_back, simplified_as_it_stands
from .constraints import cleared
from .gaps import variables_of

_WORK_A_TERM = 8


def homogenised(context: Context, goal: Expr, then: Method) -> Theorem | None:
    """``then`` gets the homogeneous goal, or the goal as it is if no condition serves."""
    rows = [row for row in conditions_on(context, goal) if len(by_degree(row.form)) == 2]
    if not rows or _is_homogeneous(goal):
        return then(context, goal)
    row = min(rows, key=lambda row: row.relation != "==")
    (low_degree, low), (high_degree, high) = by_degree(row.form).items()
    side = 1 if context.holds(less(low.tree, ZERO)) else -1  # With 1, the scale is at least 1.
    ratio, divisor = (high / -low).cancelled().tree, context.prove(less(ZERO, (low * -side).tree)).conclusion
    scale, factors = ratio ** Number(1 / (high_degree - low_degree)), (*row.factors, (divisor, -1))
    if len(high.terms) + len(low.terms) > 2:  # Powers of the scale will fill in every monomial.
        degree, count = (
            int((max(by_degree(normal_form(gap(goal)).top), default=0) / high_degree).floor()),
            len(goal.free),
        )
        context.afford(_WORK_A_TERM * comb(max(0, degree) + count - 1, count - 1))
    if row.relation == "==":
        is_1 = context.by(rules.combination, equal(ratio, ONE), ((Number(-side), factors),))
        return _at_scale_1(context, goal, is_1, scale, then)
    context.by(rules.combination, at_most(*(ONE, ratio)[::side]), ((ONE, factors),))
    context.at_depth(1).prove(at_most(*(ONE, scale)[::side]))
    there = _without_a_unit(context).knowing(*(context.at_depth(1).prove(less(ZERO, x)) for x in (ratio, scale)))
    domain = interval(ONE, INFINITY) if side > 0 else interval(ZERO, ONE, low_open=True)
    return _at_any_scale(context, there, goal, scale, domain, then)


def conditions_on(context: Context, goal: Expr) -> Iterator[Row]:
    """The facts that tie all the variables of the goal together, as polynomials."""
    for row in fact_rows(context):
        found = cleared(context, row) if row.form.tree.free == goal.free else None
        if found and all(isinstance(atom.tree, Symbol) for atom in found.form.atoms):
            yield found


def by_degree(form: Form) -> dict[fmpq, Form]:
    found: dict[fmpq, Form] = {}
    for monomial, c in form.terms.items():
        found.setdefault(fmpq(sum(e for _, e in monomial)), Form({})).terms[monomial] = c
    return dict(sorted(found.items()))


def _at_scale_1(context: Context, goal: Expr, ratio_is_1: Theorem, scale: Expr, then: Method) -> Theorem | None:
    at_1, symbols = rewritten(context, scale, [ratio_is_1]).conclusion, variables_of(goal)
    is_1 = context.by(rules.combination, equal(scale, ONE), ((ONE, ((at_1, 1),)),))
    if normal_form(left_side(ratio_is_1)).monomial:  # The roots of single variables need not be removed.
        positive = [context.at_depth(1).attempt(less(ZERO, x)) for x in symbols if context.holds(at_most(ZERO, x))]
        context = context.knowing(*filter(None, positive))
        is_1 = rewritten(context, is_1.conclusion, [simplified_as_it_stands(context, scale)])
        scale = left_side(is_1)
    signs = [
        context.by(rules.combination, less(ZERO, left_side(each)), ((-ONE, ((each.conclusion, 1),)), (ONE, ())))
        for each in (ratio_is_1, is_1)
    ]
    equations = [
        context.knowing(*signs).by(rules.combination, equal(x, x / scale), ((x / scale, ((is_1.conclusion, 1),)),))
        for x in symbols
    ]
    for side in goal.args:
        rewritten(context, Call("Real", (side,)), equations)
    there = _without_a_unit(context).knowing(*signs)
    if not then(there, substitute(goal, {x: x / scale for x in goal.free})):
        return None
    return context.by(rules.remark, "homogenising", rewritten_back(context, goal, equations).conclusion)


def _at_any_scale(
    context: Context, there: Context, goal: Expr, scale: Expr, domain: Expr, then: Method
) -> Theorem | None:
    """The scale becomes a variable of its own."""
    t, symbols = context.fresh("t", Kind.REAL, goal), variables_of(goal)
    scaled, inner = substitute(goal, {x: t * x / scale for x in symbols}), there.assuming(*constraints(t, domain))
    if not then(inner, scaled):
        return None
    context.by(rules.instance, there.by(rules.generalisation, for_all(t, domain, scaled), t).conclusion, scale)
    equations = (context.by(rules.combination, equal(scale * x / scale, x), ()).conclusion for x in symbols)
    return context.by(rules.congruence, goal, tuple(zip(symbols, equations, strict=True)))


def _without_a_unit(context: Context) -> Context:
    return context.without([fact.conclusion for fact in context.facts if not _is_homogeneous(fact.conclusion)])


def _is_homogeneous(formula: Expr) -> bool:
    is_between_values = formula.op in RELATIONS and not is_against_infinity(formula)
    return is_between_values and _degree(normal_form(gap(formula))) is not None


def _degree(form: Form) -> fmpq | None:
    """That of each term, if they all have the same."""
    degrees: dict[Atom, Any] = {
        atom: _degree(atom.period[1]) if atom.period else fmpq(bool(atom.tree.free)) for atom in form.atoms
    }
    if None in degrees.values():
        return None
    parts = [(form.top, 1), *((factor, -n) for factor, n in form.bottom.items())]
    found = [({sum(e * degrees[atom] for atom, e in monomial) for monomial in part.terms}, n) for part, n in parts]
    return fmpq(sum(min(each) * n for each, n in found)) if all(len(each) == 1 for each, _ in found) else None
