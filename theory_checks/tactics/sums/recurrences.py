"""The step of an induction: uses each hypothesis once, to take a sum or a term of a sequence out of the goal."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, product

from flint import fmpq

from ...kernel import rules
from ...kernel.algebra import Term, gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Atom, Form, Role
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import defined, is_against_infinity
from ...terms.arithmetic import add
from ...terms.build import call, replace
from ...terms.kinds import kind
from ...terms.logic import ORDERS, all_of, at_most, less
from ...terms.sorts import shape
from ...terms.tree import ONE, ZERO, Binder, Call, Expr, Kind, walk
from ..abstraction import has_sequences, in_scalars
from ..context import FAILURES, Context, Stuck, plainly
from ..instances import instances, opaque_terms
from ..isolation import by_a_bound_on
from ..linear import Row, fact_rows, rows_of
from ..rewriting import left_side, rewritten_back, right_side
from ..signs import form_of_gap
from ..univariate import by_powers, coefficient, divisor
from .integers import integers_in
from .linearity import expanded, in_normal_form, plain
from .operators import OPERATORS, Operator, among_numbers, operators_in, without_sums, without_values
from .termwise import term_by_term

_MOST_TRIED = 4


def by_recurrences(context: Context, goal: Expr, rounds: int = 2, insists: bool = True) -> Theorem | None:
    """Lines the sums up with those of the facts, puts in the indices that then occur, and lines them up once more."""
    if goal.op == "and":
        return context.by(rules.conjunction, goal, each=by_recurrences)
    if goal.op not in (*ORDERS, "==") or is_against_infinity(goal):
        return None
    without_sums(context).holds(defined(goal)) or without_values(context).prove(defined(goal))
    there, equations = in_normal_form(context, goal, expanded if _has_a_moving_mean(goal) else plain)
    plainer = replace(goal, {left_side(each): right_side(each) for each in equations})
    is_worth_asking = goal.op != "==" and not has_sequences(plainer)
    if rounds > 1:
        there = there.knowing(*(found := instances(there, opaque_terms(plainer))))
        there = _with_next_vectors(there, plainer, found).knowing(*_inner_products(there, plainer))
        by_recurrences(there, plainer, rounds - 1, insists)
    elif not ((is_worth_asking and there.holds(plainer)) or by_elimination(there, plainer)):
        if not insists:
            raise Stuck
        there.prove(plainer)
    return rewritten_back(there, goal, equations) if equations else there.recall(goal)


def _has_a_moving_mean(goal: Expr) -> bool:
    """Whether each term holds a whole sum, as a variance does. Only multiplying out will separate the two."""
    return any(s.variable not in inner.free for s in operators_in(goal) for inner in operators_in(s.body))


def integer_facts(context: Context) -> list[Binder]:
    """The hypotheses on each index of a range."""
    facts = (fact.conclusion for fact in context.facts)
    return [f for f in facts if isinstance(f, Binder) and f.op == "ForAll" and f.args[0].op == ".."]


def local_instances(context: Context, formulas: Sequence[Expr]) -> list[Theorem]:
    """Those that speak only of the terms of sequences that the formulas have."""
    terms = [term for formula in formulas for term in opaque_terms(formula)]
    own = _values_in(*formulas)
    return [each for each in instances(context, terms) if _values_in(each.conclusion) <= own]


def _values_in(*formulas: Expr) -> set[Expr]:
    return {canonical(term) for formula in formulas for term in opaque_terms(formula) if term.op == "apply"}


def _with_next_vectors(context: Context, goal: Expr, found: list[Theorem]) -> Context:
    """A recurrence for vectors is kept if it gives one of the goal, along with what is known of its other vectors."""
    equations = [each.conclusion for each in found if each.conclusion.op == "==" and shape(each.conclusion.args[0])]
    own = _values_in(goal)
    idle = [each for each in equations if each.args[0].op == "apply" and canonical(each.args[0]) not in own]
    if goal.op == "==" and shape(goal.args[0]):
        return context.knowing(*instances(context, opaque_terms(all_of(*(e for e in equations if e not in idle)))))
    if not (kept := [each for each in equations if each not in idle]):
        return context.without(idle)
    return context.without(idle).knowing(*local_instances(context, [goal, *kept]))


def _inner_products(context: Context, goal: Expr) -> Iterator[Theorem]:
    """A sum of vectors is orthogonal to a vector, or makes an obtuse or an acute angle with it, if each term does."""
    if not any(node.op == "dot" for fact in integer_facts(context) for node in walk(fact)):
        return
    for node in (atom.tree for atom in normal_form(gap(goal)).atoms if atom.tree.op == "dot"):
        whole, v = sorted(node.args, key=lambda side: side.op != "Sum")
        if whole.op == "Sum" and v.op != "Sum":
            vectors = Operator(context.at_depth(0), whole, goal)
            products = vectors.over(call("dot", vectors.body, v))
            for sign in ONE, -ONE:
                with suppress(*FAILURES):
                    signed = products.over(sign * products.body).law("sum_bounds.sums_nonnegative")
                    steps = (ONE, signed), (ONE, products.law("factor", c=sign)), (sign, vectors.law("dot", v=v))
                    terms = [(c, ((step.conclusion, 1),)) for c, step in steps]
                    yield context.by(rules.combination, at_most(0, sign * node), tuple(terms))


def squared(context: Context, fact: Expr) -> list[Row]:
    """A bound on a length, between squares."""
    is_a_bound = fact.op == "<=" and fact.args[0].op in ("norm", "Abs")
    if not is_a_bound or not context.holds(sign := at_most(0, add(*fact.args))):
        return []
    squares = at_most(*(side**2 for side in fact.args))
    return rows_of(context, context.by(rules.combination, squares, ((ONE, ((fact, 1), (sign, 1))),)).conclusion)


def by_elimination(context: Context, goal: Expr) -> Theorem | None:
    if kind(goal.args[0]) > Kind.COMPLEX:
        return _between_arrays(context, goal)
    rows = [row for row in fact_rows(context) if goal.op != "==" or row.relation == "=="]
    form, alone = form_of_gap(context, goal), without_values(context)
    backwards = islice(eliminations(alone, form, rows[::-1], _goes_back), 1)
    others = islice(eliminations(alone, form, rows[::-1]), 1 if goal.op == "==" else _MOST_TRIED)
    found = [*{each[0]: each for each in (*backwards, *others)}.values()]
    found += [(form, [], False)] * bool(found[-1][1] and goal.op != "==" and has_sequences(goal))
    for rest, terms, is_strict in found:
        remaining = Call("<=" if is_strict and goal.op == "<" else goal.op, (ZERO, rest.tree))
        there = context if operators_in(remaining) else alone
        unused = [row for row in rows if all(row.factors[-1] not in factors for _, factors in terms)]
        if _by_the_index(there, remaining, unused) or in_scalars(there, remaining) or _by_its_sum(there, remaining):
            return context.by(rules.combination, goal, (*terms, (ONE, ((remaining, 1),))))
    return None


def _by_its_sum(context: Context, goal: Expr) -> Theorem | None:
    """What is left may only ask for a bound on one sum, which follows from a bound on each term."""
    sums = operators_in(goal)
    if len(sums) != 1 or sums[0].is_plain or {*opaque_terms(goal)} != {*opaque_terms(sums[0])} or goal.op == "==":
        return None
    with context.trying(1 / 2):
        return by_a_bound_on(without_sums(context), goal, sums[0], term_by_term)
    return None


def _between_arrays(context: Context, goal: Expr) -> Theorem | None:
    """An equation between vectors or matrices, as a combination of others."""
    facts = (fact.conclusion for fact in reversed(context.facts))
    rows = [Row.of(fact) for fact in facts if fact.op == "==" and shape(fact.args[0]) == shape(goal.args[0])]
    found = eliminations(without_values(context), form_of_gap(context, goal), rows, lambda *_: True)
    terms = next((terms for rest, terms, _ in islice(found, _MOST_TRIED**2) if not rest), None)
    return None if terms is None else context.by(rules.combination, goal, tuple(terms))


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


def _ties_terms(row: Row, atom: Atom, form: Form) -> bool:
    """A mere sign is left to the end, as it may give too much away."""
    return len(row.form.terms) > 1


def _goes_back(row: Row, atom: Atom, form: Form) -> bool:
    """Whether it brings in no later term than the one that it takes out."""
    new = (other for other in row.form.atoms if other not in form.atoms and has_sequences(other.tree))
    return _ties_terms(row, atom, form) and all(
        _lateness(other)[1:] <= _lateness(atom)[1:] or not has_sequences(atom.tree) or operators_in(atom.tree)
        for other in new
    )


def eliminations(
    context: Context, form: Form, rows: Sequence[Row], may_use: Callable[[Row, Atom, Form], bool] = _ties_terms
) -> Iterator[tuple[Form, list[Term], bool]]:
    """What is left of a form, the multiples of facts that were taken from it, and whether one of them is positive."""
    for atom in sorted(filter(_is_recurrent, form.atoms), key=_lateness, reverse=True):
        powers = by_powers(form, atom)
        for row in (row for row in rows if atom in row.form.atoms and may_use(row, atom, form)):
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
                for left, terms, is_strict in eliminations(context, rest, others, may_use):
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


def _lateness(atom: Atom) -> tuple[bool, bool, tuple[bool, fmpq]]:
    """Sums first, then the terms of sequences from the latest back, and their first terms last."""
    indices = [node.args[1] for node in walk(atom.tree) if node.op == "apply"]
    places = [(bool(index.free), normal_form(index).constant_term) for index in indices]
    return atom.tree.op in (*OPERATORS, "Abs"), bool(places), max(places, default=(False, fmpq(0)))
