"""The searches for one step of a guided proof: what each is offered, and how it is run."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...budget import Budget, Exhausted
from ...kernel import rules
from ...kernel.theorem import Step, Theorem
from ...tactics.context import FAILURES, Context
from ...tactics.dispatch import rounds
from ...tactics.known_results import Memory, Results, read_off, start_with, with_instances_for
from ...terms.logic import RELATIONS
from ...terms.tree import Expr
from ..routine import is_formality
from .arithmetic import rounds_in_numbers
from .scope import Scope
from .totals import has_totals, is_pointwise, rounds_of_totals

LEAST_WORK, FIRST_WORK = 4_000, 15_000


class Search(NamedTuple):
    """What one search is offered."""

    hypotheses: tuple[Expr, ...]
    facts: tuple[Theorem, ...]
    results: Results
    method: Callable[[Context, Expr], Iterator[Theorem | None]] = rounds


def _plainly(context: Context, goal: Expr) -> Iterator[Theorem | None]:
    yield context.holds(goal)


def searches_for(scope: Scope, goal: Expr) -> list[Search]:
    """Fewer facts make a quicker search. The premises come last, so that no step rests on them idly."""
    assumed = (each for each in scope.hypotheses if each.op == "ForAll" and not is_formality(each))
    general = {fact: "an earlier step" for fact in scope.facts if fact.conclusion.op == "ForAll"}
    general |= {case: "an earlier case" for case in scope.standing if case.conclusion.op == "ForAll"}
    general |= {Theorem(Step(rules.assumption, each)): "a hypothesis" for each in assumed}
    particular = tuple(fact for fact in scope.facts if fact not in general)
    own = tuple(fact for fact in scope.facts[scope.outer :] if fact not in general)
    last = [fact for fact in scope.facts[-1:] if is_pointwise(fact.conclusion) and has_totals(goal)]
    searches = [
        *([Search(scope.specific, particular, {}, partial(read_off, general))] if general else []),
        *(Search(scope.specific, (), {}, partial(rounds_of_totals, fact)) for fact in last),
        Search(scope.specific, scope.facts[len(scope.facts) - scope.latest :], {}),
        *[Search(scope.specific, own, {}, rounds_in_numbers), Search(scope.specific, own, {})] * bool(scope.outer),
        Search(scope.specific, particular, general, rounds_in_numbers),
        Search(scope.specific, particular, general),
        Search(scope.near(goal), (), {}),
        Search(scope.hypotheses, (), {}),
        Search(scope.hypotheses, scope.facts, general),
        Search(scope.hypotheses, scope.facts, {**general, **scope.claims}),
    ]
    searches = [search for search in searches if goal.op in RELATIONS or search.method is not rounds_in_numbers]
    return [search for number, search in enumerate(searches) if search not in searches[:number]]


def first_found(scope: Scope, goal: Expr, searches: list[Search], work: float) -> Theorem | None:
    """Each gets that much work. One that fails with most of it to spare is taken off the list."""
    cited = [claim for claim in scope.claims if any(claim.conclusion in fact.hypotheses for fact in scope.facts)]
    shown, allowance = (*scope.standing, *scope.facts, *cited), scope.effort.allowance
    for search in list(searches):
        if allowance.left <= 0:
            break
        budget, theorem = Budget(work), None
        # Many facts about sums can outrun the stack.
        with suppress(Exhausted, RecursionError, *FAILURES), ExitStack() as ending:
            context = start_with(search.hypotheses, shown, budget, search.results, scope.effort.memory or Memory())
            ending.callback(context.search.close)
            context = context if search.hypotheses is scope.hypotheses else context.without(scope.broad)
            context = context.knowing(*scope.standing, *search.facts)
            context = with_instances_for(context, goal, search.results)
            theorem = next(filter(None, search.method(context, goal)), None)
        allowance.left -= work - budget.left
        if theorem:
            return theorem
        if budget.left > work * 7 / 8:
            searches.remove(search)
    return None


def in_the_domains(scope: Scope, goal: Expr) -> Theorem | None:
    return first_found(replace(scope, standing=()), goal, [Search(scope.domains(goal), (), {}, _plainly)], LEAST_WORK)


def quickly(scope: Scope, goal: Expr) -> Theorem | None:
    return first_found(scope, goal, [Search(scope.hypotheses, (), {})], 2 * FIRST_WORK)


def by_the_premises(scope: Scope, goal: Expr, work: float) -> Theorem | None:
    searches = [Search(scope.hypotheses, (), scope.claims, method) for method in (rounds_in_numbers, rounds)]
    return first_found(scope, goal, searches, work)
