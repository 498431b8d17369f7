"""The step of an induction: uses each hypothesis once, to take a sum or a term of a sequence out of the goal."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ...kernel import rules
from ...kernel.algebra import Term
from ...kernel.theorem import Theorem
from ...polynomial.forms import Atom, Form, Role
from ...polynomial.normal import normal_form
from ...semantics.definedness import defined, is_against_infinity
from ...terms.build import replace
from ...terms.kinds import kind
from ...terms.logic import ORDERS, at_most, less
from ...terms.tree import ONE, ZERO, Call, Expr, Kind, walk
from ..abstraction import in_scalars
from ..context import Context, Stuck
from ..instances import instances, opaque_terms
from ..linear import Row, fact_rows
from ..rewriting import left_side, rewritten_back, right_side
from ..signs import form_of_gap
from ..univariate import by_powers
from .linearity import in_normal_form, plain
from .operators import OPERATORS, operators_in, without_values

_MOST_TRIED = 4


def by_recurrences(context: Context, goal: Expr, rounds: int = 2, insists: bool = True) -> Theorem | None:
    """Lines the sums up with those of the facts, puts in the indices that then occur, and lines them up once more."""
    if goal.op == "and":
        return context.by(rules.conjunction, goal, each=by_recurrences)
    if goal.op not in (*ORDERS, "==") or is_against_infinity(goal):
        return None
    without_values(context).prove(defined(goal))
    there, equations = in_normal_form(context, goal, plain)
    plainer = replace(goal, {left_side(each): right_side(each) for each in equations})
    if rounds > 1:
        by_recurrences(there.knowing(*instances(there, opaque_terms(plainer))), plainer, rounds - 1, insists)
    elif not ((goal.op != "==" and there.holds(plainer)) or by_elimination(there, plainer)):
        if not insists:
            raise Stuck
        there.prove(plainer)
    return rewritten_back(there, goal, equations) if equations else there.recall(goal)


def by_elimination(context: Context, goal: Expr) -> Theorem | None:
    if kind(goal.args[0]) > Kind.COMPLEX:
        return None
    rows = [row for row in fact_rows(context) if goal.op != "==" or row.relation == "=="]
    form, plainly = form_of_gap(context, goal), without_values(context)
    found = islice(eliminations(plainly, form, rows[::-1]), 1 if goal.op == "==" else _MOST_TRIED)
    for rest, terms, is_strict in found:
        remaining = Call("<=" if is_strict and goal.op == "<" else goal.op, (ZERO, rest.tree))
        if in_scalars(context if operators_in(remaining) else plainly, remaining):
            return context.by(rules.combination, goal, (*terms, (ONE, ((remaining, 1),))))
    return None


def eliminations(context: Context, form: Form, rows: Sequence[Row]) -> Iterator[tuple[Form, list[Term], bool]]:
    """What is left of a form, the multiples of facts that were taken from it, and whether one of them is positive."""
    for atom in sorted(filter(_is_recurrent, form.atoms), key=_lateness, reverse=True):
        powers = by_powers(form, atom)
        for row in (row for row in rows if atom in row.form.atoms and len(row.form.terms) > 1):
            own = by_powers(row.form, atom)
            brings_a_sum = not operators_in(atom.tree) and {*operators_in(row.form.tree)} - {*operators_in(form.tree)}
            if (
                powers.keys() - {0} != own.keys() - {0}
                or len(own.keys() - {0}) != 1
                or (brings_a_sum and row.relation == "==")
            ):
                continue
            [e] = own.keys() - {0}
            if multiple := _multiple(context, ratio := (powers[e] / own[e]).cancelled(), row):
                rest, others = (form - ratio * row.form).cancelled(), [other for other in rows if other is not row]
                for left, terms, is_strict in eliminations(context, rest, others):
                    yield left, [multiple, *terms], is_strict or all(each.op == "<" for each, _ in multiple[1])
    yield form, [], False


def _multiple(context: Context, ratio: Form, row: Row) -> Term | None:
    context.budget.spend(20 + ratio.size)
    if row.relation == "==":
        return (ratio.tree, row.factors) if context.holds(defined(ratio.tree)) else None
    sign = (row.relation == "<" and context.holds(less(0, ratio.tree))) or context.holds(at_most(0, ratio.tree))
    return (ONE, ((sign.conclusion, 1), *row.factors)) if sign else None


def _is_recurrent(atom: Atom) -> bool:
    is_a_function = atom.role is not Role.ROOT and (atom.role is Role.EXPONENTIAL or bool(atom.tree.children))
    return is_a_function and (bool(operators_in(atom.tree)) or any(x.kind is Kind.INTEGER for x in atom.tree.free))


def _lateness(atom: Atom) -> tuple[bool, bool, object]:
    """Sums first, then the terms of sequences from the latest back."""
    indices = [normal_form(node.args[1]).constant_term for node in walk(atom.tree) if node.op == "apply"]
    return atom.tree.op in (*OPERATORS, "Abs"), bool(indices), max(indices, default=0)
