"""Statements about sequences that are given by recurrences: which of the methods are tried, and on what."""

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.extrema import is_bound
from ...kernel.theorem import Theorem
from ...polynomial.forms import Atom
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import defined, evaluated_parts, is_against_infinity
from ...terms.build import lambda_, replace
from ...terms.kinds import kind
from ...terms.logic import ORDERS, all_of, at_most, for_all, implies, less
from ...terms.sets import integer_range
from ...terms.sorts import shape
from ...terms.tree import ONE, ZERO, Binder, Call, Expr, Kind, Number, Symbol, walk
from ..abstraction import for_those_values
from ..context import Context, Hopeless, Stuck
from ..instances import opaque_terms
from ..signs import form_of_gap
from ..univariate import coefficient, divisor
from .double import pair_by_pair
from .extreme_terms import by_the_largest_term, is_an_extreme_term
from .induction import by_induction, is_as_stated, new_index
from .integers import integers_in
from .operators import OPERATORS, operators_in, restated
from .recurrences import by_recurrences, integer_facts
from .summing import by_summing
from .unrolling import by_unrolling

_FIRST_SHARE, _GROWTH, _ROUNDS_ALONE = 30_000, 1.7, 4


def on_sequences(context: Context, goal: Expr) -> Theorem | None:
    """With a recurrence, these methods are nearly always the way. So at first the statement gets no other."""
    indices = {n.origin for n in integers_in(goal)}
    if not indices or new_index(context, goal).origin in indices or is_against_infinity(goal):
        return None
    is_recurrent = _has_a_recurrence(context, goal)
    has_an_extreme_term = any(map(is_an_extreme_term, evaluated_parts(goal))) and operators_in(goal)
    if not (is_recurrent or has_an_extreme_term) or normal_form(gap(goal)).rational is not None:
        return None
    if not context.depth and context.search.nesting == 1 and is_recurrent and operators_in(goal):
        context.search.cutoffs += 1
        raise Hopeless  # The cheap tactics are slow to fail on such a statement.
    there = context.deeper()
    if (theorem := context.holds(goal)) or not is_as_stated(context, goal, on_sequences):
        return theorem
    is_main = Context(context.search).once(on_sequences, lambda: context.assumptions) == context.assumptions
    context.prove(defined(goal))
    with context.trying(min(_FIRST_SHARE * _GROWTH**there.depth / (context.budget.left + 1), 3 / 4)):
        return _with_named_bounds(context.at_depth(context.depth + 1) if is_main else there, goal)
    context.search.cutoffs += 1
    raise Hopeless if is_main and is_recurrent and context.depth <= _ROUNDS_ALONE else Stuck


def _has_a_recurrence(context: Context, goal: Expr) -> bool:
    """Whether it has partial sums, or a hypothesis on its sequences ties a term to those at other indices."""
    if any(
        part.op in OPERATORS and s.variable in part.args[1].free for s in operators_in(goal) for part in walk(s.body)
    ):
        return True
    own = {node.args[0] for node in walk(goal) if node.op == "apply"}
    for fact in (f.conclusion for f in context.facts if not own.isdisjoint(f.conclusion.free)):
        if isinstance(fact, Binder) and fact.op == "ForAll" and fact.variable.kind is Kind.INTEGER:
            indices = {node.args[1] for node in walk(fact.body) if node.op in ("apply", *OPERATORS)}
            terms = {node for node in walk(fact.body) if node.op == "apply"}
            moving = [index for index in indices if fact.variable in index.free]
            if len(terms) > 1 and (moving[1:] or any(node.op in OPERATORS for node in walk(fact.body))):
                return True
    return False


def _with_named_bounds(context: Context, goal: Expr) -> Theorem:
    """A maximum that the goal has on its larger side may as well be any upper bound. That saves the cases."""
    symbols: dict[Expr, Symbol] = {}
    bounds: list[Expr] = []
    for node in reversed(evaluated_parts(goal)) if goal.op in ORDERS else ():
        is_constant = node.op in ("Max", "Min") and not integers_in(node)
        if (is_constant or is_an_extreme_term(node)) and not any(node in walk(other) for other in symbols):
            side = 1 if node.op in ("Max", "Sup") else -1
            slope = coefficient(normal_form(gap(goal)), Atom(canonical(node)))
            if not slope or context.holds(at_most(0, side * slope.tree)):
                x = symbols[node] = context.fresh("M", Kind.REAL, goal, *symbols.values())
                if isinstance(node, Binder):
                    context.parts(context.by(rules.extremum_is_a_bound, node))
                    bounds.append(is_bound(node, x).args[0])
                else:
                    bounds += [at_most(*(arg, x)[::side]) for arg in node.args]
    if not symbols:
        return _without_divisors(context, goal)
    claim, hypothesis = replace(goal, {**symbols}), all_of(*bounds)
    _without_divisors(context.assuming(hypothesis), claim)
    return for_those_values(context, context.by(rules.implication, implies(hypothesis, claim)), symbols)


def _without_divisors(context: Context, goal: Expr) -> Theorem:
    """An average is better taken as a sum."""
    context.prove(defined(goal))
    if goal.op in ORDERS and kind(goal.args[0]) <= Kind.COMPLEX and operators_in(goal):
        scale = divisor(form := form_of_gap(context, goal))
        if (
            integers_in(scale.tree)
            and (scale.tree.is_plain or operators_in(scale.tree))
            and (sign := context.holds(less(0, scale.tree)))
        ):
            cleared = _by_any_method(context, Call(goal.op, (ZERO, (form * scale).cancelled().tree)))
            return context.by(rules.combination, goal, ((ONE, ((cleared.conclusion, 1), (sign.conclusion, -1))),))
    return _by_any_method(context, goal)


def _by_any_method(context: Context, goal: Expr) -> Theorem:
    for method, share in (
        (by_the_largest_term, 2 / 3),
        (_by_unrolling, 2 / 3),
        (_pair_by_pair, 2 / 3),
        (by_summing, 2 / 3),
        (_by_the_last_term, 2 / 3),
        (by_induction, 4 / 5),
        (_by_instances, 1),
    ):
        with context.trying(share):
            if theorem := method(context, goal):
                return theorem
    raise Stuck


def _pair_by_pair(context: Context, goal: Expr) -> Theorem | None:
    """As in Chebyshev's inequality, the hypotheses may only say that the sequences are monotone."""
    has_partial_sums = any(operators_in(node.body) for node in operators_in(goal))
    is_wanted = (
        goal.op == "<="
        and not has_partial_sums
        and all(len(opaque_terms(fact.body)) <= 2 for fact in integer_facts(context))
    )
    return pair_by_pair(context, goal) if is_wanted else None


def _by_unrolling(context: Context, goal: Expr) -> Theorem | None:
    """Where another hypothesis speaks of the last index, an induction on the goal itself would lose it."""
    facts = (fact.conclusion for fact in context.facts if fact.conclusion.op in ORDERS)
    about_the_end = (f for f in facts if {*integers_in(goal)} & f.free and any(kind(s) > Kind.INTEGER for s in f.args))
    return by_unrolling(context, goal) if any(about_the_end) else None


def _by_instances(context: Context, goal: Expr) -> Theorem | None:
    return by_recurrences(context, goal, insists=False)


def _by_the_last_term(context: Context, goal: Expr) -> Theorem | None:
    """That of a monotone sequence bounds all the earlier ones, so it gains from their sum."""
    lasts = [node for node in opaque_terms(goal) if node.op == "apply" and integers_in(node) and not shape(node)]
    for node in lasts if goal.op in ORDERS and not operators_in(goal) else ():
        k, x = context.fresh("k", Kind.INTEGER, goal), context.fresh("M", Kind.REAL, goal)
        term, last = Call("apply", (node.args[0], k)), node.args[1]
        slope = coefficient(normal_form(gap(goal)), Atom(canonical(node)))
        side = -1 if slope and context.holds(at_most(0, slope.tree)) else 1
        for first in (ONE, ZERO, Number(2)) if _may_be_monotone(context, node) else ():
            with context.trying(3 / 4):
                name = f"sum_estimates.last_is_{'least' if side > 0 else 'greatest'}"
                found = context.at_depth(0).lemma(name, f=lambda_(k, term), a=first, b=last)
                bound = for_all(k, integer_range(first, last), at_most(*(x, term)[::side]))
                restated(context, found, replace(bound, {x: node}))
                if by_summing(context.assuming(bound), claim := replace(goal, {node: x})):
                    return for_those_values(context, context.by(rules.implication, implies(bound, claim)), {node: x})
    return None


def _may_be_monotone(context: Context, term: Expr) -> bool:
    """Whether the hypotheses on its sequence are at least two: one to show that, and one to be summed."""
    universal = (fact.conclusion for fact in context.facts if fact.conclusion.op == "ForAll")
    relations = {node for fact in universal for node in walk(fact) if node.op in ORDERS and term.args[0] in node.free}
    return len(term.args) == 2 and sum(sum(part.op == "apply" for part in walk(each)) > 1 for each in relations) > 1
