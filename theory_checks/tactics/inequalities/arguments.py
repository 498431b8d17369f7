"""Compares two values of a monotone function by their arguments."""

from collections.abc import Iterator

from ...kernel.theorem import Theorem
from ...polynomial.forms import Form, Role
from ...semantics.definedness import defined
from ...terms.build import call, substitute
from ...terms.tree import Call, Expr, Number
from ..context import FAILURES, Context
from ..linear import rearranged
from ..matching import lemmas_with, match, statement_of
from ..signs import form_of_gap


def by_arguments(context: Context, goal: Expr) -> Theorem | None:
    for sides in dict.fromkeys(_pairs(context, goal)):
        if theorem := compared(context, Call(goal.op, sides)):
            return theorem if theorem.conclusion is goal else rearranged(context, goal, theorem.conclusion)
    return None


def _pairs(context: Context, goal: Expr) -> Iterator[tuple[Expr, ...]]:
    """The sides as they are written, and the two terms of the gap if they have the same size."""
    yield goal.args
    form = form_of_gap(context, goal)
    if len(form.terms) == 2 and not form.bottom and sum(form.terms.values()) == 0:
        monomials = sorted(form.terms, key=form.terms.__getitem__)
        if all(atom.role is Role.EXPONENTIAL for atom in form.atoms):
            yield tuple(call("exp", sum((a.tree * e for a, e in each), start=Number(0))) for each in monomials)
        else:
            yield tuple(Form.term(monomial).tree for monomial in monomials)


def compared(context: Context, goal: Expr) -> Theorem | None:
    """By a lemma of the goal's very form. Its last condition, on the arguments, is searched for at the depth."""
    left, right = goal.args
    if left.op != right.op or not isinstance(left, Call) or left.op in ("+", "-", "*", "/"):
        return None
    for name in (*lemmas_with("functions", left.op), *lemmas_with("monotone", left.op)):
        statement = statement_of(name)
        if statement.formula.op != goal.op or (values := match(statement.formula, goal, statement.symbols)) is None:
            continue
        *provisos, last = (substitute(hypothesis, values) for hypothesis in statement.hypotheses)
        if all(map(context.holds, (defined(goal), *provisos))) and context.attempt(last):
            try:
                return context.lemma(name, **{x.name: value for x, value in values.items()})
            except FAILURES:
                continue
    return None
