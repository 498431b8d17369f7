"""Puts closed forms in place of operators, innermost first.

A method takes a node that need not be known to be defined, and gives ``node == value``, or ``None``, or raises
``Stuck``. Where a step depends on a parameter it calls ``decide``. It is then run again in each case, and the closed
form is a ``Piecewise``.
"""

from contextlib import suppress
from itertools import product
from math import inf

from ..kernel import rules
from ..kernel.theorem import Theorem
from ..polynomial.normal import standardised
from ..semantics.definedness import defined, evaluated_parts, is_against_infinity
from ..terms.build import replace
from ..terms.logic import RELATIONS, branches, equal, negate
from ..terms.signatures import KIND_CLAIMS
from ..terms.tree import FALSE, TRUE, Call, Expr, walk
from .context import FAILURES, Context, Stuck, load
from .rewriting import chained, defined_within, flipped, reflexive, rewritten_back, right_side

METHODS = {
    "Sup": "extrema.extremum_value",
    "Inf": "extrema.extremum_value",
    "Expect": "probability.means.mean_value",
    "Limit": "limits.finite_limit",
    "Sum": "sums.values.value_of",
    "Product": "sums.values.value_of",
    "Derivative": "calculus.derivatives.derivative_value",
    "Integral": "calculus.integrals.integral_value",
}
_MOST_NESTED_CASES = 5


class NeedsCases(Exception):
    def __init__(self, condition: Expr) -> None:
        self.condition = condition


def decide(context: Context, condition: Expr) -> bool:
    """Whether a condition on the parameters is true. Its proof, or that of its opposite, can then be recalled."""
    for truth, formula in (True, condition), (False, negate(condition)):
        if context.holds(formula):
            return truth
    for truth, formula in (True, condition), (False, negate(condition)):
        if context.depth and not context.samples.refute(formula) and context.at_depth(1).attempt(formula):
            return truth
    context.prove(defined(condition))
    raise NeedsCases(condition)


def by_closed_forms(context: Context, goal: Expr) -> Theorem | None:
    """A relation from the same one between closed forms; and that an operator is defined, real or whole."""
    if goal.op in KIND_CLAIMS and goal.args[0].op not in METHODS:
        return None
    equations = closed_forms_in(context, goal.args[0] if goal.op in KIND_CLAIMS else goal)
    left = {node.op for each in equations for node in walk(right_side(each))}
    if equations and left.isdisjoint(METHODS) and (goal.op == "==" or "floor" in left):
        context.postpone(goal, 2)  # Otherwise an order may be easier without them.
    for equation, side in product(equations, goal.args):
        defined_within(context, right_side(equation), side)
    return context.recall(goal) or rewritten_back(context, goal, equations) if equations else None


def closed_forms_in(context: Context, tree: Expr) -> list[Theorem]:
    """``node == value`` for each of the outermost operators that has a closed form."""
    if tree.op in METHODS or (tree.op == "Piecewise" and has_operators(tree)):
        return [equation] if (equation := closed_form(context, tree)) else []
    if tree.op in RELATIONS and is_against_infinity(tree):
        return []
    parts = evaluated_parts(tree)
    nodes = [node for node in parts if node.op in METHODS or (node.op == "Piecewise" and has_operators(node))]
    outermost = (node for node in nodes if not any(node in evaluated_parts(n) for n in nodes if n is not node))
    return [equation for node in outermost if (equation := closed_form(context, node))]


def has_operators(tree: Expr) -> bool:
    return any(node.op in METHODS for node in walk(tree))


def with_closed_forms(context: Context, term: Expr) -> Theorem | None:
    """``term == the same with closed forms``, if any operator in it has one. So the term is defined."""
    if not (equations := closed_forms_in(context, term)):
        return None
    if equations[0].conclusion.args[0] is term:
        return equations[0]
    value = replace(term, {each.conclusion.args[0]: right_side(each) for each in equations})
    reflexive(context, value)
    return rewritten_back(context, equal(term, value), equations)


def continued(context: Context, equation: Theorem) -> Theorem:
    """The equation, with closed forms on its right."""
    further = with_closed_forms(context, right_side(equation))
    return chained(context, equation, further) if further else equation


def as_stated(context: Context, theorem: Theorem, formula: Expr) -> Theorem:
    """A lemma has its own names for bound variables."""
    return theorem if theorem.conclusion is formula else context.by(rules.restatement, theorem.conclusion, formula)


def closed_form(context: Context, node: Expr) -> Theorem | None:
    """``node == value``, where the value has as few operators as could be managed."""
    if node.op not in METHODS and node.op != "Piecewise":
        return None
    search = context.search
    known = search.closed_forms.setdefault(node, [])
    if found := next((each for each in known if each.hypotheses <= context.assumptions), None):
        return found
    failed_at: dict[Expr, float] = context.notes(closed_form, dict)
    if (reached := failed_at.get(node, -1)) >= context.depth:
        search.cutoffs += reached < inf
        return None
    failed_at[node], before = inf, search.cutoffs
    try:
        with suppress(*FAILURES):
            found = _in_each_case(context, node, _MOST_NESTED_CASES)
            known.append(found)
    except BaseException:
        search.cutoffs += 1
        raise
    finally:
        if search.cutoffs != before:
            failed_at[node] = context.depth
    return found


def _in_each_case(context: Context, node: Expr, allowed: int) -> Theorem:
    try:
        return _value(context, node)
    except NeedsCases as needs:
        condition = needs.condition
    if not allowed:
        raise Stuck
    cases = {case: context.assuming(case) for case in (condition, negate(condition))}
    found = {c: _in_each_case(there, node, allowed - 1) for c, there in cases.items() if not there.holds(FALSE)}
    values = list(dict.fromkeys(map(right_side, found.values())))
    if not values:
        raise Stuck
    value = Call("Piecewise", (values[0], condition, values[1], TRUE)) if values[1:] else values[0]
    for position, (case, equation) in enumerate(found.items() if values[1:] else ()):
        branch = cases[case].by(rules.selected_branch, value, position, values[position])
        chained(cases[case], equation, flipped(cases[case], branch))
    goal = equal(node, value)
    for there in (there for case, there in cases.items() if case not in found):
        there.by(rules.contradiction, TRUE, goal)
    return context.by(rules.true_or_false, condition, goal)


def _value(context: Context, node: Expr) -> Theorem:
    if node.op == "Piecewise":
        return _selected(context, node)
    for given in filter(None, (method(context, node) for method in context.search.given_forms)):
        if not has_operators(right_side(given := continued(context, given))):
            return given
    if ends := [each for arg in node.args for each in closed_forms_in(context, arg)]:
        plainer = replace(node, {each.conclusion.args[0]: right_side(each) for each in ends})
        if equation := closed_form(context, plainer):
            return rewritten_back(context, equal(node, right_side(equation)), ends)
        raise Stuck
    equation = load(METHODS[node.op])(context, node)
    if equation is None or standardised(right_side(equation)) is standardised(node):
        raise Stuck
    return continued(context, as_stated(context, equation, equal(node, right_side(equation))))


def _selected(context: Context, node: Expr) -> Theorem:
    for position, (value, condition) in enumerate(branches(node)):
        if decide(context, condition):
            inner = with_closed_forms(context, value)
            if inner is None and has_operators(value):
                raise Stuck
            equation = context.by(rules.selected_branch, node, position, value)
            return chained(context, equation, inner) if inner else equation
    raise Stuck
