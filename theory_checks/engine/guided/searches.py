"""The searches for one step of a guided proof: what each is offered, and how it is run."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...budget import Exhausted
from ...kernel import rules
from ...kernel.theorem import Step, Theorem
from ...polynomial.normal import standardised
from ...semantics.definedness import evaluated_parts
from ...tactics.context import FAILURES, Context
from ...tactics.dispatch import rounds
from ...tactics.known_results import Results, go_on_with, read_off, with_instances_for
from ...tactics.rewriting import rewritten_back
from ...terms.logic import RELATIONS, is_guarded
from ...terms.tree import Expr, walk
from ..routine import is_formality
from .arithmetic import rounds_in_numbers
from .letters import ELEMENTARY, InLetters
from .scope import Scope, new_search
from .totals import has_totals, is_pointwise, rounds_of_totals

FIRST_WORK, _WORK_IN_THE_DOMAINS = 15_000, 4_000


class Offer(NamedTuple):
    """What one search is offered."""

    hypotheses: tuple[Expr, ...]
    facts: tuple[Theorem, ...]
    results: Results
    method: Callable[[Context, Expr], Iterator[Theorem | None]] = rounds


def _plainly(context: Context, goal: Expr) -> Iterator[Theorem | None]:
    yield context.holds(goal)


def offers_of_totals(scope: Scope, goal: Expr) -> list[Offer]:
    last = [fact for fact in scope.facts[-1:] if is_pointwise(fact.conclusion) and has_totals(goal)]
    return [Offer(scope.specific, (), {}, partial(rounds_of_totals, fact)) for fact in last]


def offers_past_guards(scope: Scope, goal: Expr) -> list[Offer]:
    """A formula that was put for a function has a value only where its argument does. Most often that is plain."""
    guarded = [node for node in evaluated_parts(goal) if is_guarded(node)]

    def unguarded(context: Context, goal: Expr) -> Iterator[Theorem | None]:
        yield rewritten_back(context, goal, [context.by(rules.selected_branch, node, 0, node) for node in guarded])

    return [Offer(scope.specific, scope.own, {}, unguarded)] if guarded else []


def offers_in_letters(scope: Scope, goal: Expr) -> list[Offer]:
    named = _abbreviations(scope, goal)
    methods = InLetters(is_linear=True), InLetters(named), InLetters(named, ELEMENTARY), InLetters()
    return [Offer(scope.specific, scope.own, {}, method) for method in dict.fromkeys(methods)]


def _abbreviations(scope: Scope, goal: Expr) -> frozenset[Expr]:
    """The terms that have a name of their own, if the goal has one of them."""
    named = frozenset(standardised(each.body) for each in scope.names.definitions.values() if not each.parameters)
    is_used = any(node.free and node.args and standardised(node) in named for node in walk(goal))
    return named if is_used else frozenset()


def offers_for(scope: Scope, goal: Expr) -> list[Offer]:
    """Fewer facts make a quicker search. The premises come last, so that no step rests on them idly."""
    assumed = (each for each in scope.hypotheses if each.op == "ForAll" and not is_formality(each))
    general = {fact: "an earlier step" for fact in scope.facts if fact.conclusion.op == "ForAll"}
    general |= {case: "an earlier case" for case in scope.standing if case.conclusion.op == "ForAll"}
    general |= {Theorem(Step(rules.assumption, each)): "a hypothesis" for each in assumed}
    particular = tuple(fact for fact in scope.facts if fact not in general)
    own = tuple(fact for fact in scope.facts[scope.outer :] if fact not in general)
    offers = [
        *([Offer(scope.specific, particular, {}, partial(read_off, general))] if general else []),
        *offers_of_totals(scope, goal),
        Offer(scope.specific, scope.latest_facts, {}),
        *[Offer(scope.specific, own, {}, rounds_in_numbers), Offer(scope.specific, own, {})] * bool(scope.outer),
        Offer(scope.specific, particular, general, rounds_in_numbers),
        Offer(scope.specific, particular, general),
        Offer(scope.near(goal), (), {}),
        Offer(scope.hypotheses, (), {}),
        Offer(scope.hypotheses, scope.facts, general),
        Offer(scope.hypotheses, scope.facts, {**general, **scope.claims}),
    ]
    offers = [offer for offer in offers if goal.op in RELATIONS or offer.method is not rounds_in_numbers]
    return [offer for number, offer in enumerate(offers) if offer not in offers[:number]]


def first_found(scope: Scope, goal: Expr, offers: list[Offer], work: float) -> Theorem | None:
    """Each gets that much work. One that fails with most of it to spare is taken off the list."""
    allowance = scope.effort.allowance
    for offer in list(offers):
        if allowance.left <= 0:
            break
        theorem, spent = _tried(scope, goal, offer, work)
        allowance.left -= spent
        if theorem:
            return theorem
        if spent < work / 8:
            offers.remove(offer)
    return None


def _tried(scope: Scope, goal: Expr, offer: Offer, work: float) -> tuple[Theorem | None, float]:
    """What it finds, and what it spends."""
    cited = [claim for claim in scope.claims if any(claim.conclusion in fact.hypotheses for fact in scope.facts)]
    search, theorem = scope.effort.memory or new_search(), None
    search.budget.left = work
    with suppress(Exhausted, RecursionError, *FAILURES):  # Many facts about sums can outrun the stack.
        context = go_on_with(search, offer.hypotheses, (*scope.standing, *scope.facts, *cited), offer.results)
        context = context if offer.hypotheses is scope.hypotheses else context.without(scope.broad)
        context = with_instances_for(context.knowing(*scope.standing, *offer.facts), goal, offer.results)
        theorem = next(filter(None, offer.method(context, goal)), None)
    return theorem, work - search.budget.left


def in_the_domains(scope: Scope, goal: Expr, work: float = _WORK_IN_THE_DOMAINS) -> Theorem | None:
    return first_found(replace(scope, standing=()), goal, [Offer(scope.domains(goal), (), {}, _plainly)], work)


def quickly(scope: Scope, goal: Expr) -> Theorem | None:
    return first_found(scope, goal, [Offer(scope.hypotheses, (), {})], 2 * FIRST_WORK)


def by_the_premises(scope: Scope, goal: Expr, work: float) -> Theorem | None:
    offers = [Offer(scope.hypotheses, (), scope.claims, method) for method in (rounds_in_numbers, rounds)]
    return first_found(scope, goal, offers, work)
