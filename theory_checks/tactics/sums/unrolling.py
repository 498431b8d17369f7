"""Solves a recurrence of the first order, so that what is left is an inequality between formulas."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from ...kernel import rules
from ...kernel.algebra import Term
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form
from ...polynomial.normal import canonical, standardised
from ...semantics.definedness import defined
from ...terms.binding import bind
from ...terms.build import call, replace, substitute
from ...terms.kinds import kind
from ...terms.logic import ORDERS, RELATIONS, at_most, for_all, less
from ...terms.sets import REALS, integer_range
from ...terms.sorts import shape, sort_of
from ...terms.tree import INFINITY, ONE, Binder, Expr, Kind, as_integer, walk
from ..abstraction import has_sequences, in_scalars
from ..context import Context, plainly
from ..instances import last_indices, opaque_terms
from ..linear import Row, rows_of
from ..rewriting import left_side, rewritten, rewritten_back, right_side
from ..signs import form_of_gap
from ..univariate import by_powers, value_at
from .induction import new_index
from .invariants import latest_parts
from .linearity import expanded, in_normal_form
from .operators import among_numbers
from .recurrences import by_elimination, by_recurrences, eliminations, integer_facts, local_instances, squared

_MOST_ELIMINATIONS, _NEAR = 12, 3


class Recurrence(NamedTuple):
    """From k to k + 1, the potential is multiplied by the factor at most, and then grows by the increment at most."""

    potential: Form
    factor: Form
    increment: Form
    reasons: list[Term]


def by_unrolling(context: Context, goal: Expr) -> Theorem | None:
    """For a goal that is not the solution itself, such as the number of steps that reach some accuracy."""
    given = [fact.conclusion for fact in context.facts if fact.conclusion.op in RELATIONS]
    solved = []
    for fact in integer_facts(context) if goal.op in ORDERS else ():
        steps = _Steps(context, fact, goal)
        for recurrence in steps.recurrences():
            for end in steps.ends(recurrence.potential, [goal, *given]):
                with context.trying(1 / 2):
                    solved.append(steps.solved(recurrence, end))
    if not solved:
        return None
    there = context.knowing(*(_in_lengths(context, each) for each in solved))
    there, equations = in_normal_form(there, goal, expanded)
    plainer = replace(goal, {left_side(each): right_side(each) for each in equations})
    if any(node.op == "exp" for each in solved for node in walk(each.conclusion)) and not _values_of(goal, solved):
        there = there.knowing(*_logarithms(there))
    with context.trying(1 / 2):
        _values_of(goal, solved) and by_elimination(there, plainer)
    if not (there.recall(plainer) or in_scalars(there, plainer, with_every_fact=True)):
        return None
    found = rewritten_back(there, goal, equations) if equations else there.prove(goal)
    return context.by(rules.remark, "solving the recurrence", found.conclusion)


def on_parameters(context: Context, goal: Expr) -> Theorem | None:
    """A goal with no sequence in it may bound the number of steps, as for the perceptron."""
    lengths = {x for fact in integer_facts(context) for x in fact.args[0].free}
    is_wanted = context.search.nesting == 1 and goal.is_plain and lengths & goal.free
    return by_unrolling(context.deeper(), goal) if is_wanted else None


def at_a_far_index(context: Context, goal: Expr) -> Theorem | None:
    """To reach ``a[100]``, one induction is shorter than a hundred instances."""
    before, last = last_indices(goal)
    is_wanted = context.search.nesting == 1 and last - before > _NEAR
    return by_unrolling(context.deeper().at_depth(context.depth + 1), goal) if is_wanted else None


class _Steps:
    """A hypothesis at an arbitrary index k, with the others that speak of the same terms."""

    def __init__(self, context: Context, fact: Binder, goal: Expr) -> None:
        self.context, self.fact, self.k = context, fact, new_index(context, goal)
        self.low, high = fact.args[0].args
        self.last = high if high is INFINITY else canonical(high + 1)
        self.inside = context.assuming(
            at_most(self.low, self.k), *[at_most(self.k + 1, self.last)] * (high is not INFINITY)
        )
        formulas = [goal, *(each.conclusion for each in context.facts)]
        self.has_logarithms = any(node.op in ("log", "exp") for node in walk(*formulas))

    def recurrences(self) -> Iterator[Recurrence]:
        inside, k = self.inside, self.k
        own = inside.parts(inside.by(rules.instance, self.fact, k))
        for row in (row for part in own for row in self._readings(part.conclusion)):
            if later := latest_parts(row.form, k):
                others = local_instances(inside, [part.conclusion for part in own])
                rows = [
                    each for f in others for each in (*rows_of(inside, f.conclusion), *squared(inside, f.conclusion))
                ]
                rows = [row, *(each for each in rows if not latest_parts(each.form, k))]
                for side in (-1, 1) if row.relation == "==" else (-1,):
                    yield from islice(self._bounds(later * side, rows), 1)

    def _readings(self, formula: Expr) -> Iterator[Row]:
        """An equation between vectors says how the length changes, and the part along each fixed vector."""
        if formula.op == "==" and kind(formula.args[0]) is Kind.VECTOR:
            hole = self.inside.fresh("hole", sort_of(formula.args[0]), formula)
            fixed = {x for fact in self.context.facts for x in fact.conclusion.free if x.sort == hole.sort}
            for reading in call("norm", hole) ** 2, *(call("dot", x, hole) for x in sorted(fixed, key=str)):
                yield from rows_of(
                    self.inside, self.inside.by(rules.congruence, reading, ((hole, formula),)).conclusion
                )
        yield from rows_of(self.inside, formula)

    def _bounds(self, later: Form, rows: list[Row]) -> Iterator[Recurrence]:
        k, potential = self.k, value_at(later, self.k, self.k - 1)
        atom = next(atom for atom in potential.atoms if k in atom.tree.free and not atom.tree.is_plain)
        power, its = max(by_powers(potential, atom).items(), key=lambda item: item[0], default=(0, None))
        found = chain(eliminations(self.inside, -later, rows), eliminations(self.inside, -later, rows, lambda *_: True))
        for rest, reasons, _ in islice(found, _MOST_ELIMINATIONS):
            if its and (mine := by_powers(-rest, atom).get(power)):
                factor = (mine / its).cancelled()
                increment = (-rest - factor * potential).cancelled()
                is_constant = k not in factor.tree.free | increment.tree.free
                if is_constant or not (increment or atom in factor.atoms):
                    yield Recurrence(potential, factor, increment, reasons)

    def ends(self, potential: Form, formulas: list[Expr]) -> list[Expr]:
        """The indices at which the statement speaks of the potential; or else the last one."""
        own = [node for node in walk(potential.tree) if node.op == "apply" and self.k in node.free][:1]
        terms = (term for formula in formulas for term in opaque_terms(formula) if term.op == "apply")
        wanted = (term for term in terms if term.args[1].free or (as_integer(term.args[1]) or 0) > _NEAR)
        found = [t.args[1] - o.args[1] + self.k for t in wanted for o in own if t.args[0] is o.args[0]]
        return [*dict.fromkeys(map(canonical, found or [self.last] * (self.last is not INFINITY)))]

    def solved(self, recurrence: Recurrence, end: Expr) -> Theorem:
        """By induction. A factor is bounded by an exponential if it varies, or if the statement has logarithms."""
        context, inside, k, low = self.context, self.inside, self.k, self.low
        potential, factor, increment = (part.tree for part in recurrence[:3])
        first, later = substitute(potential, {k: low}), substitute(potential, {k: k + 1})
        step = at_most(later, factor * potential + increment)
        known = inside.by(rules.combination, step, tuple(recurrence.reasons))
        limit = canonical(increment / (1 - factor)) if factor is not ONE else None
        if limit is None:
            bound = first + (k - low) * increment
        elif k in factor.free or (self.has_logarithms and not recurrence.increment):
            j = context.fresh("j", Kind.INTEGER, step)
            growth = bind("Sum", j, canonical(substitute(factor, {k: j}) - 1), low, k - 1)
            rate = call("exp", factor - 1)
            bound = first * call("exp", standardised(growth) if k in factor.free else (k - low) * (factor - 1))
            signs = inside.at_depth(2).prove(at_most(0, potential)), _below_its_exponential(inside, factor)
            reasons = (ONE, ((step, 1),)), (ONE, tuple((sign.conclusion, 1) for sign in signs))
            known = inside.by(rules.combination, at_most(later, rate * potential), reasons)
        else:
            plainly(context, defined(limit))
            bound = factor ** (k - low) * (first - limit) + limit

        claim = at_most(potential, bound)
        inside.prove(defined(substitute(claim, {k: k + 1})))
        alone = among_numbers(inside).assuming(claim).knowing(known)
        by_recurrences(alone, substitute(claim, {k: k + 1}), rounds=1, insists=False)
        by_recurrences(context, substitute(claim, {k: low}), insists=False)
        whole = context.by(rules.induction, for_all(k, integer_range(low, self.last), claim), k)
        context.by(rules.remark, f"induction on {k}", whole.conclusion)
        return context.by(rules.instance, whole.conclusion, end)


def _below_its_exponential(context: Context, factor: Expr) -> Theorem:
    x = context.fresh("x", Kind.REAL, factor)
    general = Context(context.search).at_depth(2).prove(for_all(x, REALS, at_most(x, call("exp", x - 1))))
    return context.by(rules.instance, general.conclusion, factor)


def _in_lengths(context: Context, solved: Theorem) -> Theorem:
    """The part of a vector along another is no more than their lengths allow. Some lengths are given."""
    products = [term.args for term in opaque_terms(solved.conclusion) if term.op == "dot"]
    bounds = (context.lemma("norms.cauchy_schwarz", d=shape(x)[0], x=x, y=y) for x, y in products)
    rows = [row for bound in bounds for part in context.parts(bound) for row in rows_of(context, part.conclusion)]
    rest, terms, _ = next(eliminations(context, -form_of_gap(context, solved.conclusion), rows))
    if terms:
        solved = context.by(rules.combination, at_most(rest.tree, 0), ((ONE, ((solved.conclusion, 1),)), *terms))
    given = [
        f for f in context.facts if f.conclusion.op == "==" and left_side(f).op == "norm" and right_side(f).is_plain
    ]
    given = [fact for fact in given if left_side(fact) in opaque_terms(solved.conclusion)]
    return rewritten(context, solved.conclusion, given) if given else solved


def _values_of(goal: Expr, solved: list[Theorem]) -> set[Expr]:
    """The terms of the goal that the solutions bound."""
    return {term for each in solved for term in opaque_terms(each.conclusion.args[0])} & {*opaque_terms(goal)}


def _logarithms(context: Context) -> Iterator[Theorem]:
    """Of both sides of the facts on a positive potential, such as a total weight. That makes them linear."""
    for fact in (each.conclusion for each in context.facts if each.conclusion.op in ("<=", "==")):
        if has_sequences(fact) and kind(fact.args[0]) <= Kind.COMPLEX and context.holds(less(0, fact.args[0])):
            with context.trying(1 / 3):
                if fact.op == "==":
                    hole = context.fresh("hole", Kind.REAL, fact)
                    yield context.by(rules.congruence, call("log", hole), ((hole, fact),))
                else:
                    yield plainly(context, at_most(*(call("log", side) for side in fact.args)))
