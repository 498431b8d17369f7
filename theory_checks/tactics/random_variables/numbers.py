"""Leaves a claim about means, or about the values at one point, to the tactics for numbers."""

from collections.abc import Iterable
from functools import lru_cache

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.normal import normal_form
from ...semantics.definedness import defined, is_against_infinity, real
from ...terms.build import replace
from ...terms.kinds import is_truth, kind
from ...terms.logic import RELATIONS, all_of, implies
from ...terms.signatures import GENERAL_CALLS
from ...terms.sorts import shape, sort_of
from ...terms.tree import TRUE, Binder, Expr, Kind, Symbol
from ..abstraction import for_those_values
from ..context import Context, Stuck
from ..samples import Samples

_POINTS = 24


@lru_cache(maxsize=1 << 12)
def unknown_terms(tree: Expr) -> tuple[Expr, ...]:
    """The outermost terms that are not formulas: means, sums, entries, and the values of unknown functions."""
    if tree.is_plain:
        return ()
    if not is_truth(tree) and (isinstance(tree, Binder) or tree.op in ("apply", "index", *GENERAL_CALLS)):
        return (tree,)
    return tuple(dict.fromkeys(term for arg in tree.args for term in unknown_terms(arg)))


def named(context: Context, terms: Iterable[Expr], *around: Expr) -> dict[Expr, Symbol]:
    names: dict[Expr, Symbol] = {}
    for term in dict.fromkeys(terms):
        sort = sort_of(term) if shape(term) else Kind.REAL
        names[term] = context.fresh("u", sort, *around, *names.values())
    return names


def is_a_formula(fact: Expr) -> bool:
    if fact.op in ("and", "or"):
        return all(map(is_a_formula, fact.args))
    return fact is TRUE or (fact.op in RELATIONS and not is_against_infinity(fact))


def among_numbers(context: Context, goal: Expr, reach: int = 0) -> Theorem:
    """The goal, whatever values its unknown terms have. A fact counts if so many links tie its terms to the goal."""
    if known := context.recall(goal):
        return known
    if goal.op in RELATIONS and (difference := normal_form(gap(goal)).rational) is not None:
        if not RELATIONS[goal.op](0, difference):
            raise Stuck
        return context.by(rules.combination, goal, ())
    facts = [fact.conclusion for fact in context.facts if is_a_formula(fact.conclusion)]
    linked = _linked(goal, [fact for fact in facts if unknown_terms(fact)], reach)
    names = named(context, (term for formula in (*linked, goal) for term in unknown_terms(formula)), goal)
    values: dict[Expr, Expr] = {**names}
    claim, hypothesis = replace(goal, values), all_of(*(replace(fact, values) for fact in linked))
    kept = {fact for fact in facts if fact.is_plain or not (claim.is_plain or unknown_terms(fact))}
    bare = context.without({fact.conclusion for fact in context.facts} - kept)
    there = bare.assuming(hypothesis)
    if claim.is_plain and _samples(there).refute(claim):
        raise Stuck
    for term in names:
        context.at_depth(0).prove(real(term) if kind(term) <= Kind.COMPLEX else defined(term))
    there.prove(claim)
    found = for_those_values(context.at_depth(0), bare.by(rules.implication, implies(hypothesis, claim)), names)
    return context.recall(goal) or context.by(rules.restatement, found.conclusion, goal)


def _samples(context: Context) -> Samples:
    """More points than usual, as most of the claims that are tried are false."""
    facts = [fact.conclusion for fact in context.facts]
    return context.once(_samples, lambda: Samples(facts, context.budget, _POINTS))


def _linked(goal: Expr, facts: list[Expr], reach: int) -> list[Expr]:
    terms = {*unknown_terms(goal)}
    parameters = {x for x in goal.free if x.is_plain and x.kind is Kind.REAL}

    def is_tied(fact: Expr) -> bool:
        return not (terms.isdisjoint(unknown_terms(fact)) and parameters.isdisjoint(fact.args))

    for _ in range(reach):
        terms.update(*[unknown_terms(fact) for fact in facts if is_tied(fact)])
    is_short = [fact for fact in facts if is_tied(fact) and any(x.kind is Kind.OUTCOME for x in fact.free)]
    terms.update(*map(unknown_terms, is_short))
    return [fact for fact in facts if terms.issuperset(unknown_terms(fact))]
