"""Shows that a term is defined, real or an integer."""

from collections.abc import Iterator
from contextlib import suppress

from ..kernel import rules
from ..kernel.theorem import Theorem
from ..polynomial.normal import normal_form
from ..semantics.conditions import defined_when, real_when
from ..semantics.definedness import defined, has, integer, real, requirements
from ..terms.build import call
from ..terms.kinds import is_truth, kind
from ..terms.logic import branches, equal, negate, unequal
from ..terms.signatures import KIND_CLAIMS
from ..terms.tree import FALSE, TRUE, ZERO, Binder, Expr, Kind, Number
from .context import FAILURES, Context, Stuck, plainly
from .linear import fact_rows, rearranged, unknowns
from .rewriting import rewritten_back, simplified

_WORK_ON_A_SQUARE = 10_000


def by_structure(context: Context, goal: Expr) -> Theorem | None:
    [node] = goal.args
    if has(node, KIND_CLAIMS[goal.op]) is not goal:
        return context.by(rules.by_form, goal)
    if node.op == "Piecewise":
        return _in_each_branch(context, goal, 0)
    if isinstance(node, Binder) and not is_truth(node):
        return None
    if goal.op == "Integer":
        return context.by(rules.whole_valued, node)
    if goal.op == "Real":
        return context.by(rules.real_valued, node, _kinds(context, node, real_when(node)))
    if node.op == "atan" and (theorem := _off_the_poles_of_atan(context, *node.args)):
        return theorem
    if requirements(node):
        return context.by(rules.well_defined, node, _kinds(context, node, defined_when(node)))
    return context.by(rules.readable, node) if is_truth(node) else None


def _off_the_poles_of_atan(context: Context, z: Expr) -> Theorem | None:
    """The square of a complex operand is often plainer than its real and imaginary parts."""
    if not (context.recall(unequal(call("re", z), ZERO)) or context.holds(real(z))):
        with suppress(*FAILURES), context.budget.at_most(_WORK_ON_A_SQUARE):
            return context.lemma("zeros.within_atan", plainly, z=z)
    return None


def _kinds(context: Context, node: Expr, condition: Expr) -> tuple[int, ...]:
    """The narrowest kinds that the operands are seen to have, if the condition asks about such things."""
    asks = any(part.op in ("re", "im", "floor") for part in _sides(condition))
    if not asks or node.op == "hyper" or kind(node) > Kind.COMPLEX:
        return ()
    found = []
    for arg in node.args:
        context.prove(defined(arg))
        wanted = (each for each in (Kind.INTEGER, Kind.REAL) if kind(arg) <= each or context.holds(has(arg, each)))
        found.append(int(next(wanted, Kind.COMPLEX)))
    return tuple(found)


def _sides(formula: Expr) -> Iterator[Expr]:
    for part in formula.args:
        yield from _sides(part) if formula.op in ("and", "or") else [part]


def _in_each_branch(context: Context, goal: Expr, position: int) -> Theorem | None:
    [node] = goal.args
    if position == len(branches(node)):
        context.prove(FALSE)
        return context.by(rules.contradiction, TRUE, goal)
    value, condition = branches(node)[position]

    def in_case(there: Context, premise: Expr) -> Theorem | None:
        if premise is not goal:
            return None
        if condition is not TRUE and there.recall(negate(condition)):
            return _in_each_branch(there, goal, position + 1)
        if there.holds(FALSE):
            return there.by(rules.contradiction, TRUE, goal)
        there.prove(has(value, KIND_CLAIMS[goal.op]))
        equation = there.by(rules.selected_branch, node, position, value)
        return there.recall(goal) or rewritten_back(there, goal, [equation])

    return (
        in_case(context, goal) if condition is TRUE else context.by(rules.true_or_false, condition, goal, each=in_case)
    )


def by_a_plainer_value(context: Context, goal: Expr) -> Theorem | None:
    """Real or whole, as it is equal to something that is."""
    [node] = goal.args
    if has(node, KIND_CLAIMS[goal.op]) is not goal or (goal.op == "Integer" and _is_plainly_a_fraction(node)):
        return None
    context.prove(defined(node))
    if theorem := _by_a_given_equation(context, goal):
        return theorem
    if goal.op == "Real" and (theorem := _by_an_imaginary_part(context, node)):
        return theorem
    equation = simplified(context, node)
    plainer = equation.conclusion.args[1]
    if plainer is node:
        raise Stuck
    context.prove((integer if goal.op == "Integer" else real)(plainer))
    return rewritten_back(context, goal, [equation])


def _by_an_imaginary_part(context: Context, node: Expr) -> Theorem | None:
    """Where the facts give ``im(w) == 0``, and the node is a real multiple of w plus something real."""
    own = unknowns(form := normal_form(node))
    for row in (row for row in fact_rows(context) if row.relation == "==" and row.form.primitive[1].tree.op == "im"):
        [w] = (part := row.form.primitive[1].tree).args
        given = unknowns(normal_form(w))
        for ratio in dict.fromkeys(own[unknown] / given[unknown] for unknown in own if unknown in given):
            if kind(rest := (form - normal_form(w) * ratio).tree) <= Kind.REAL:
                rearranged(context, equal(part, ZERO), row.factors[0][0])
                theorem = context.lemma("order.real_by_parts", z=w)
                return theorem if w is node else context.lemma("order.equal_to_a_real", z=node, x=ratio * w + rest)
    return None


def _by_a_given_equation(context: Context, goal: Expr) -> Theorem | None:
    """With a multiple of an equation taken off, the form alone shows it."""
    [node] = goal.args
    form, wanted = normal_form(node), KIND_CLAIMS[goal.op]
    for row in (row for row in fact_rows(context) if row.relation == "=="):
        own, given = unknowns(form), unknowns(row.form)
        for ratio in dict.fromkeys(own[unknown] / given[unknown] for unknown in own if unknown in given):
            if kind(rest := (form - row.form * ratio).tree) <= wanted:
                context.by(rules.combination, equal(node, rest), ((Number(-ratio), row.factors),))
                if wanted is Kind.INTEGER:
                    return context.lemma("order.equal_to_an_integer", z=node, n=rest)
                return context.lemma("order.equal_to_a_real", z=node, x=rest)
    return None


def _is_plainly_a_fraction(node: Expr) -> bool:
    value = normal_form(node).rational
    return value is not None and value.q != 1
