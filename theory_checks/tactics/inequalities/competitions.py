"""Algebraic inequalities in a few variables, as competitions set them: one long attempt, in a fixed order of steps.

Linear conditions give new variables. Hölder's inequality may turn many roots into one. Another condition makes the
inequality homogeneous, conjugates remove its roots, and what is left is about polynomials on the orthant.
"""

from collections.abc import Callable

from flint import fmpq_mat

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import total
from ...polynomial.normal import normal_form
from ...semantics.definedness import defined
from ...terms.build import substitute
from ...terms.logic import at_most, equal, less, negate
from ...terms.tree import ZERO, Call, Expr, Kind, Symbol
from ..context import Context, Method, Stuck
from ..linear import fact_rows
from ..rewriting import left_side, rewritten, rewritten_back, right_side, simplified_as_it_stands
from .conjugates import roots_in, without_roots
from .differences import facets
from .fractions import in_fractions, in_quotients, on_cosines
from .gaps import variables_of
from .homogenising import homogenised
from .radicals import with_weights
from .substitution import in_new_variables


def in_coordinates(context: Context, goal: Expr) -> Theorem:
    """Where linear inequalities bound a cone, such as that of the sides of a triangle, their gaps are the variables."""
    symbols = variables_of(goal)
    monomials = [normal_form(x).monomial or () for x in symbols]
    linear = [row for row in fact_rows(context) if not row.form.bottom and row.form.terms.keys() <= {(), *monomials}]
    rows = [row for row in facets(context, linear) if row.relation != "=="]
    matrix = fmpq_mat([[row.form.terms.get(monomial, 0) for monomial in monomials] for row in rows])
    if len(rows) != len(symbols) or not matrix.det() or all(row.form.tree in symbols for row in rows):
        return _in_cone(context, goal)
    names = [context.fresh(f"u_{n + 1}", Kind.REAL, goal) for n in range(len(rows))]
    shifted = [normal_form(u) - row.form.constant_term for u, row in zip(names, rows, strict=True)]
    changes = {
        x: total(u * c for u, c in zip(shifted, weights, strict=True)).tree
        for x, weights in zip(symbols, matrix.inv().tolist(), strict=True)
    }
    values = {u: row.form.tree for u, row in zip(names, rows, strict=True)}
    known = [context.prove(Call(row.relation, (ZERO, row.form.tree))) for row in rows]
    return in_new_variables(context, goal, values, changes, known, _in_cone)


def _in_cone(context: Context, goal: Expr) -> Theorem:
    if not (row := on_cosines(context, goal)):
        return _with_a_plain_condition(context, goal)
    with context.trying(1 / 4):
        return _with_plain_roots(context, goal)
    return _inside(context, goal, lambda there, same: in_quotients(there, same, row, _with_a_plain_condition))


def _with_a_plain_condition(context: Context, goal: Expr) -> Theorem:
    return in_fractions(context, goal, _with_plain_roots) or _with_plain_roots(context, goal)


def _with_plain_roots(context: Context, goal: Expr, then: Method | None = None) -> Theorem:
    """With each root taken apart into those of its factors."""
    context.at_depth(1).prove(defined(goal))
    equations = [simplified_as_it_stands(context, side) for side in goal.args]
    equations = [each for each in equations if normal_form(left_side(each)) != normal_form(right_side(each))]
    sides = {left_side(each): right_side(each) for each in equations}
    if not (theorem := (then or _with_few_roots)(context, Call(goal.op, tuple(sides.get(x, x) for x in goal.args)))):
        raise Stuck
    return rewritten_back(context, goal, equations) if equations else theorem


def _with_few_roots(context: Context, goal: Expr) -> Theorem | None:
    """Hölder's inequality loses a little, and takes any number of roots. Conjugates are exact, but long."""
    if len(roots_in(normal_form(gap(goal)))) > 2:
        with context.trying(2 / 3):
            return _inside(context, goal, _by_holder)
    return _exactly(context, goal)


def _exactly(context: Context, goal: Expr) -> Theorem | None:
    return homogenised(
        context,
        goal,
        lambda there, new: without_roots(there, new) if new is goal else _with_plain_roots(there, new, without_roots),
    )


def _inside(context: Context, goal: Expr, method: Callable[[Context, Expr], Theorem]) -> Theorem:
    """For a method that needs positive variables. The faces where one of them is 0 are proved apart."""
    for x in variables_of(goal):
        if not context.holds(inside := less(ZERO, x)) and context.holds(at_most(ZERO, x)):
            _inside(context.assuming(inside), goal, method)
            _on_a_face(context.assuming(negate(inside)), goal, x)
            return context.by(rules.true_or_false, inside, goal)
    return method(context, goal)


def _by_holder(context: Context, goal: Expr) -> Theorem:
    form = normal_form(gap(goal))
    if not with_weights(context, goal, form, roots_in(form), _exactly):
        raise Stuck
    return context.by(rules.remark, "Hölder's inequality", goal)


def _on_a_face(context: Context, goal: Expr, x: Symbol) -> Theorem:
    vanishes = [context.prove(equal(x, ZERO))]
    formulas = [fact.conclusion for fact in context.facts if fact.conclusion.free > {x}]
    there = context.knowing(*(rewritten(context, each, vanishes) for each in formulas)).forgetting([x])
    for side in goal.args:
        rewritten(context, Call("Real", (side,)), vanishes)
    _with_plain_roots(there, substitute(goal, {x: ZERO}), _exactly)
    return rewritten_back(context, goal, vanishes)
