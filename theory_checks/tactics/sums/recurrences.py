"""The step of an induction: uses each hypothesis once, to take a sum or a term of a sequence out of the goal."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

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
from ..abstraction import has_sequences, in_scalars
from ..context import Context, Stuck, plainly
from ..instances import instances, opaque_terms
from ..linear import Row, fact_rows
from ..rewriting import left_side, rewritten_back, right_side
from ..signs import form_of_gap
from ..univariate import by_powers, coefficient, divisor
from .integers import integers_in
from .linearity import in_normal_form, plain
from .operators import OPERATORS, among_numbers, operators_in, without_sums, without_values

_MOST_TRIED = 4


def by_recurrences(context: Context, goal: Expr, rounds: int = 2, insists: bool = True) -> Theorem | None:
    """Lines the sums up with those of the facts, puts in the indices that then occur, and lines them up once more."""
    if goal.op == "and":
        return context.by(rules.conjunction, goal, each=by_recurrences)
    if goal.op not in (*ORDERS, "==") or is_against_infinity(goal):
        return None
    without_sums(context).holds(defined(goal)) or without_values(context).prove(defined(goal))
    there, equations = in_normal_form(context, goal, plain)
    plainer = replace(goal, {left_side(each): right_side(each) for each in equations})
    is_worth_asking = goal.op != "==" and not has_sequences(plainer)
    if rounds > 1:
        by_recurrences(there.knowing(*instances(there, opaque_terms(plainer))), plainer, rounds - 1, insists)
    elif not ((is_worth_asking and there.holds(plainer)) or by_elimination(there, plainer)):
        if not insists:
            raise Stuck
        there.prove(plainer)
    return rewritten_back(there, goal, equations) if equations else there.recall(goal)


def by_elimination(context: Context, goal: Expr) -> Theorem | None:
    if kind(goal.args[0]) > Kind.COMPLEX:
        return None
    rows = [row for row in fact_rows(context) if goal.op != "==" or row.relation == "=="]
    form, alone = form_of_gap(context, goal), without_values(context)
    found = [*islice(eliminations(alone, form, rows[::-1]), 1 if goal.op == "==" else _MOST_TRIED)]
    found += [(form, [], False)] * bool(found[-1][1] and goal.op != "==" and has_sequences(goal))
    for rest, terms, is_strict in found:
        remaining = Call("<=" if is_strict and goal.op == "<" else goal.op, (ZERO, rest.tree))
        there = context if operators_in(remaining) else alone
        unused = [row for row in rows if all(row.factors[-1] not in factors for _, factors in terms)]
        if _by_the_index(there, remaining, unused) or in_scalars(there, remaining):
            return context.by(rules.combination, goal, (*terms, (ONE, ((remaining, 1),))))
    return None


def _by_the_index(context: Context, goal: Expr, rows: Sequence[Row]) -> Theorem | None:
    """Where a rate such as 1/n follows from a recurrence that is not linear, it is the index that is taken out."""
    form = normal_form(goal.args[1])
    curved = {a for a in form.atoms if a.tree.op == "apply" and by_powers(form.top, a).keys() - {0, 1}}
    for row, index in product((row for row in rows if curved.intersection(row.form.atoms)), integers_in(goal)):
        mine, its = (coefficient((each * divisor(each)).cancelled(), Atom(index)) for each in (form, row.form))
        if mine and its and goal.op == "<=":
            sign = at_most(0, (mine / its).cancelled().tree)
            ratio = (mine / its * divisor(row.form) / divisor(form)).cancelled()
            with context.trying(1 / 2):
                plainly(context, defined(sign))
                usual, rest = context.assuming(sign), at_most(0, (form - ratio * row.form).cancelled().tree)
                if (multiple := multiple_of(usual, ratio, row)) and in_scalars(usual, rest):
                    usual.by(rules.combination, goal, (multiple, (ONE, ((rest, 1),))))
                    return context.by(rules.true_or_false, sign, goal, each=in_scalars)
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
            if multiple := multiple_of(context, ratio := (powers[e] / own[e]).cancelled(), row):
                rest, others = (form - ratio * row.form).cancelled(), [other for other in rows if other is not row]
                for left, terms, is_strict in eliminations(context, rest, others):
                    yield left, [multiple, *terms], is_strict or all(each.op == "<" for each, _ in multiple[1])
    yield form, [], False


def multiple_of(context: Context, ratio: Form, row: Row) -> Term | None:
    """As a term that is not negative, if that is plain."""
    context.budget.spend(20 + ratio.size)
    context = context if operators_in(ratio.tree) else without_sums(context)
    if row.relation == "==":
        return (ratio.tree, row.factors) if context.holds(defined(ratio.tree)) else None
    sign = (row.relation == "<" and context.holds(less(0, ratio.tree))) or context.holds(at_most(0, ratio.tree))
    if not sign and context.depth and ratio.tree.is_plain and ratio.tree.free:
        sign = among_numbers(context).at_depth(1).attempt(at_most(0, ratio.tree))
    return (ONE, ((sign.conclusion, 1), *row.factors)) if sign else None


def _is_recurrent(atom: Atom) -> bool:
    is_a_function = atom.role is not Role.ROOT and (atom.role is Role.EXPONENTIAL or bool(atom.tree.children))
    return is_a_function and (bool(operators_in(atom.tree)) or any(x.kind is Kind.INTEGER for x in atom.tree.free))


def _lateness(atom: Atom) -> tuple[bool, bool, object]:
    """Sums first, then the terms of sequences from the latest back."""
    indices = [normal_form(node.args[1]).constant_term for node in walk(atom.tree) if node.op == "apply"]
    return atom.tree.op in (*OPERATORS, "Abs"), bool(indices), max(indices, default=0)
