"""The steps of a guided proof that need no long search, such as one that repeats what is known."""

from contextlib import suppress
from itertools import takewhile

from ...kernel import rules
from ...kernel.theorem import Step, Theorem
from ...polynomial.normal import standardised
from ...semantics.definedness import consequences
from ...tactics.context import FAILURES
from ...tactics.instances import opaque_terms
from ...tactics.known_results import prefix
from ...tactics.matching import Values, match
from ...terms.build import body_at, substitute
from ...terms.logic import RELATIONS, any_of, conjuncts
from ...terms.sets import constraints
from ...terms.signatures import KIND_CLAIMS
from ...terms.tree import Binder, Expr, fresh, walk
from ...terms.variables import Variable
from ..routine import is_formality
from .scope import Scope, parts_of
from .searches import (
    FIRST_WORK,
    Offer,
    first_found,
    in_the_domains,
    offers_for,
    offers_in_letters,
    offers_of_totals,
    offers_past_guards,
    quickly,
)

_WORK_AT_A_GLANCE, _WORK_ALONE, _WORK_IN_LETTERS = 2_500, 6_000, 8_000


def at_once(scope: Scope, goal: Expr) -> Theorem | None:
    """What needs no long search."""
    ways = (
        restated,
        _evaluated,
        _by_cases,
        _by_its_condition,
        _as_an_instance,
        _briefly,
    )
    return next(filter(None, (way(scope, goal) for way in ways)), None)


def restated(scope: Scope, goal: Expr) -> Theorem | None:
    """The goal, if it only repeats hypotheses and earlier steps, or parts of them."""
    assumed = (Theorem(Step(rules.assumption, each)) for each in scope.hypotheses)
    known = {
        standardised(part.conclusion): part
        for each in (*scope.standing, *scope.facts, *assumed)
        for part in parts_of(each)
    }
    found = []
    for part in conjuncts(goal):
        if not (same := known.get(standardised(part))):
            return None
        is_same = same.conclusion is part
        found.append(same if is_same else Theorem(Step(rules.restatement, same.conclusion, part), [same]))
    return found[0] if len(found) == 1 else Theorem(Step(rules.conjunction, goal), found)


def _evaluated(scope: Scope, goal: Expr) -> Theorem | None:
    """That a term is defined or real, as a step has it, however its bound variables are named there."""
    for fact in reversed(scope.facts) if goal.op in KIND_CLAIMS else ():
        alike = [each for each in consequences(fact.conclusion) if standardised(each) is standardised(goal)]
        if claim := min(alike, key=str, default=None):
            theorem = Theorem(Step(rules.part_of_a_truth, fact.conclusion, claim), [fact])
            return Theorem(Step(rules.restatement, claim, goal), [theorem])
    return None


def _by_cases(scope: Scope, goal: Expr) -> Theorem | None:
    """Where earlier steps show the goal under conditions, one of which holds."""
    conditional = (fact for fact in scope.facts if fact.conclusion.op == "Implies")
    cases = {fact.conclusion.args[0]: fact for fact in conditional if fact.conclusion.args[1] is goal}
    if len(cases) < 2 or not (one := restated(scope, either := any_of(*cases)) or quickly(scope, either)):
        return None
    each = (
        Theorem(Step(rules.modus_ponens, fact.conclusion), [fact, Theorem(Step(rules.assumption, case))])
        for case, fact in cases.items()
    )
    return Theorem(Step(rules.cases, either, goal), [one, *each]) if either.args == tuple(cases) else None


def _by_its_condition(scope: Scope, goal: Expr) -> Theorem | None:
    """Where a step or an earlier case shows the goal under a condition that has been shown since."""
    for fact in (each for each in (*scope.standing, *scope.facts) if each.conclusion.op == "Implies"):
        condition, result = fact.conclusion.args
        if standardised(result) is standardised(goal) and (met := restated(scope, condition)):
            theorem = Theorem(Step(rules.modus_ponens, fact.conclusion), [fact, met])
            return Theorem(Step(rules.restatement, result, goal), [theorem])
    return None


def _as_an_instance(scope: Scope, goal: Expr) -> Theorem | None:
    """Where the goal has the form of a universal hypothesis or step, at values that plainly meet its conditions."""
    if goal.op == "and":
        return None
    assumed = (Theorem(Step(rules.assumption, each)) for each in scope.hypotheses)
    for fact in (part for each in (*scope.facts, *assumed) for part in parts_of(each)):
        variables, body = prefix(fact.conclusion)
        namesakes: Values = {x: y for x in variables for y in goal.free if (x.name, x.sort) == (y.name, y.sort)}
        for part in conjuncts(body) if variables else ():
            is_same = standardised(substitute(part, namesakes)) is standardised(goal)
            values = namesakes if is_same else match(part, goal, variables)
            if values and len(values) == len(variables):
                with suppress(*FAILURES):
                    instance = _instance(scope, fact, [values[x] for x in variables])
                    if theorem := instance and restated(scope.knowing(instance), goal):
                        return theorem
    return None


def _instance(scope: Scope, theorem: Theorem, values: list[Expr]) -> Theorem | None:
    while (formula := theorem.conclusion).op == "Implies" or values:
        data = (rules.modus_ponens, formula) if formula.op == "Implies" else (rules.instance, formula, values.pop(0))
        step = Step(*data)
        needed = (each.formula for each in step.inference.premises if each.formula is not formula)
        conditions = [restated(scope, each) or in_the_domains(scope, each) for each in needed]
        if not all(conditions):
            return None
        theorem = Theorem(step, [theorem, *filter(None, conditions)])
    return theorem


def _briefly(scope: Scope, goal: Expr) -> Theorem | None:
    """Most steps follow from the domains alone, or by algebra from the steps of their own list."""
    if isinstance(goal, Binder) and goal.op == "ForAll":
        return _at_each_point(scope, goal)
    if goal.op == "and":
        parts = [*takewhile(bool, (at_once(scope, part) for part in goal.args))]
        return Theorem(Step(rules.conjunction, goal), filter(None, parts)) if len(parts) == len(goal.args) else None
    is_prepared = bool(scope.own) and not goal.is_plain
    alone = Offer(scope.near(goal) if goal.is_plain else scope.hypotheses, (), {})
    return (
        first_found(scope, goal, offers_past_guards(scope, goal) + offers_of_totals(scope, goal), FIRST_WORK)
        or (None if is_prepared and goal.op in RELATIONS else in_the_domains(scope, goal, _WORK_AT_A_GLANCE))
        or first_found(scope, goal, [alone] * (is_prepared and _has_a_new_term(scope, goal)), _WORK_AT_A_GLANCE)
        or first_found(scope, goal, offers_in_letters(scope, goal) if scope.own else [], _WORK_IN_LETTERS)
        or first_found(scope, goal, [] if is_prepared or _is_worked_out(scope, goal) else [alone], _WORK_ALONE)
    )


def _has_a_new_term(scope: Scope, goal: Expr) -> bool:
    """A term that no step has mentioned, of a sequence that is assumed to obey a rule, calls for that rule."""
    rules_given = (each for each in scope.hypotheses if each.op == "ForAll" and not is_formality(each))
    ruled = {x for each in rules_given for x in each.free}
    terms = {term for term in opaque_terms(goal) if term.op == "apply" and term.args[0] in ruled}
    return bool(terms.difference(*(opaque_terms(fact.conclusion) for fact in scope.facts)))


def _at_each_point(scope: Scope, goal: Binder) -> Theorem | None:
    """From what the steps say of each point of the same domain."""
    symbols, [domain] = (variable.symbol for variable in scope.names.variables), goal.args
    x = fresh(goal.variable, goal.variable.sort, goal, *symbols)
    there = scope.supposing(*constraints(x, domain), variables=[Variable.within(x, domain)]).afresh()
    for fact in scope.facts:
        if (formula := fact.conclusion).op == "ForAll" and standardised(formula.args[0]) is standardised(domain):
            step = Step(rules.instance, formula, x)
            inside = [at_once(there, premise.formula) for premise in step.inference.premises]
            there = there.knowing(Theorem(step, filter(None, inside))) if all(inside) else there
    body = body_at(goal, x)
    theorem = at_once(there, body) or first_found(there, body, offers_for(there, body), FIRST_WORK)
    return theorem and Theorem(Step(rules.generalisation, goal, x), [theorem])


def _is_worked_out(scope: Scope, goal: Expr) -> bool:
    """A sum, an integral or a limit is slow to work out afresh, and the steps before have most often done that."""
    has_operators = goal.is_plain and any(isinstance(node, Binder) for node in walk(goal))
    return has_operators and bool(scope.facts) and goal.op not in KIND_CLAIMS
