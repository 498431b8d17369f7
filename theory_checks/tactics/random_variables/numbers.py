"""Leaves a claim about means, or about the values at one point, to the tactics for numbers."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...numerics.ranges import Range
from ...polynomial.covering import covers
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import defined, evaluated_parts, has, is_against_infinity, real, requirements
from ...terms.build import replace
from ...terms.kinds import is_truth, kind
from ...terms.logic import RELATIONS, all_of, equal, for_all, implies
from ...terms.sets import REALS
from ...terms.signatures import EXTREMA, GENERAL_CALLS, KIND_CLAIMS
from ...terms.sorts import shape, sort_of
from ...terms.tree import ONE, TRUE, Binder, Expr, Kind, Symbol, walk
from ..abstraction import for_those_values
from ..context import FAILURES, Context, Stuck, plainly
from ..logic import without_other_sums
from ..ranges import ranges
from ..samples import Samples

_POINTS, _DEPTH_OF_CASES = 24, 4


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
        for x, y in (goal.args, goal.args[::-1]) if goal.op == "==" else ():
            if context.recall(defined(x)) and covers(x, y):
                context.by(rules.simplification, x, y)
        return context.recall(goal) or context.by(rules.combination, goal, (), each=of_a_kind)
    context = context.knowing(*_twins(context, goal)) if reach else context
    bare, hypothesis, claim, names = _abstracted(context, goal, reach)
    there = bare.assuming(hypothesis)
    if claim.is_plain and context.depth and _samples(there).refute(claim):
        raise Stuck
    there.prove(claim)
    for term in names:
        if (needed := real(term) if kind(term) <= Kind.COMPLEX else defined(term)) is not TRUE:
            of_a_kind(context, needed)
    found = for_those_values(context.at_depth(0), bare.by(rules.implication, implies(hypothesis, claim)), names)
    return context.recall(goal) or context.by(rules.restatement, found.conclusion, goal)


def _twins(context: Context, goal: Expr) -> Iterator[Theorem]:
    """Equations between terms that differ only in how they are written."""
    facts = (fact.conclusion for fact in context.facts if is_a_formula(fact.conclusion))
    first: dict[Expr, Expr] = {}
    for term in dict.fromkeys(term for formula in (goal, *facts) for term in unknown_terms(formula)):
        if (other := first.setdefault(canonical(term), term)) is not term:
            with suppress(*FAILURES):
                yield among_numbers(context.at_depth(0), equal(term, other))


def generically(context: Context, claim: Callable[..., Expr], *values: Expr, given: Callable[..., Expr]) -> Theorem:
    """``claim(*values)``, as it holds of all real numbers that meet ``given``. The values would only distract."""
    names = [Symbol(f"v{place}", Kind.REAL, "generic") for place in range(len(values))]
    formula = implies(given(*names), claim(*names))
    Context(context.search, depth=_DEPTH_OF_CASES).prove(formula)
    for x in reversed(names):
        formula = context.by(rules.generalisation, for_all(x, REALS, formula), x).conclusion
    for value in values:
        formula = context.by(rules.instance, formula, value, each=of_a_kind).conclusion
    return context.by(rules.modus_ponens, formula, each=among_numbers)


def of_a_kind(context: Context, claim: Expr) -> Theorem:
    """That a term is defined or real, for which its unknown terms are taken one by one."""
    [term] = claim.args
    if known := context.recall(claim):
        return known
    if any(node.op in EXTREMA for node in evaluated_parts(term)):
        return context.at_depth(2).prove(claim)
    if term in unknown_terms(term) or not unknown_terms(term):
        has_binders = any(isinstance(node, Binder) for node in walk(term))
        bare = context.without({fact.conclusion for fact in context.facts if not fact.conclusion.is_plain})
        for fact in (each.conclusion for each in context.facts if shape(term) and each.conclusion.op == "ForAll"):
            if term in walk(fact):  # That a vector is defined may be said only through its entries.
                with suppress(*FAILURES):
                    bare.by(rules.instance, fact, ONE, each=plainly)
        found = bare.holds(claim) if not has_binders and term.op != "apply" else bare.recall(claim)
        return found or without_other_sums(context, term).holds(claim) or plainly(context, claim)
    if has(term, KIND_CLAIMS[claim.op]) is not claim:
        return context.by(rules.by_form, claim, each=of_a_kind)
    if claim.op == "Defined" and (needed := requirements(term)) and needed[1] is TRUE:
        return context.by(rules.well_defined, term, (), each=of_a_kind)
    return plainly_true(context, claim) or plainly(context, claim)


def plainly_true(context: Context, goal: Expr) -> Theorem | None:
    """As ``Context.holds``, which would be slow to fail among facts about means and sums."""
    with suppress(*FAILURES):
        return among_numbers(context.at_depth(0), goal)
    return None


def range_of(context: Context, term: Expr) -> Range | None:
    bare, hypothesis, formula, _ = _abstracted(context.at_depth(0), term, 0)
    there = bare.assuming(hypothesis)
    return ranges(there).range(formula) if there.holds(real(formula)) else None


def _abstracted(context: Context, tree: Expr, reach: int) -> tuple[Context, Expr, Expr, dict[Expr, Symbol]]:
    """The context without unknown terms; and with names for them, what it said of them, and the tree."""
    facts = [fact.conclusion for fact in context.facts if is_a_formula(fact.conclusion)]
    linked = _linked(tree, [fact for fact in facts if unknown_terms(fact)], reach)
    names = named(context, (term for formula in (*linked, tree) for term in unknown_terms(formula)), tree)
    values: dict[Expr, Expr] = {**names}
    formula, hypothesis = replace(tree, values), all_of(*(replace(fact, values) for fact in linked))
    kept = {fact for fact in facts if not unknown_terms(fact) and (fact.is_plain or not formula.is_plain)}
    return context.without({fact.conclusion for fact in context.facts} - kept), hypothesis, formula, names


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
