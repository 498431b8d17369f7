"""Shows one step of a guided proof, by ever longer searches, or says why it does not follow."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from ...errors import InputError
from ...kernel import rules
from ...kernel.theorem import Rule, Step, Theorem
from ...terms.statement import Statement
from ...terms.text import abridged
from ...terms.tree import Expr
from ...verdict import Evidence
from .. import counterexample
from ..proofs import Prover
from .scope import Scope
from .searches import FIRST_WORK, Offer, first_found, offers_for, offers_in_letters
from .shortcuts import at_once

_LEAST_WORK, _WORK_ON_THE_LATEST = 1_500, 5_000
_SECOND_WORK, _THIRD_WORK, _WORK = 40_000, 100_000, 500_000
_FIRST_BOX_WORK, _BOX_WORK = 20_000, 600_000
_LONGEST_SHOWN = 300


class Gap(Exception):
    """A step does not follow. The message says which, and what to do."""


def by_rule(scope: Scope, place: str, rule: Rule, *data: Any, given: Sequence[Theorem] = ()) -> Theorem:
    """A step of the kernel. Those of its premises that are not ``given`` are searched for."""
    step, known = Step(rule, *data), {theorem.conclusion for theorem in given}
    missing = (premise.formula for premise in step.inference.premises if premise.formula not in known)
    return Theorem(step, [*given, *(shown(scope, formula, f"a condition of {place}") for formula in missing)])


def shown(scope: Scope, goal: Expr, place: str, text: str = "") -> Theorem:
    """Raises ``Gap`` unless the goal follows. Several searches take turns, with growing work."""
    assumed = {*scope.hypotheses, *(claim.conclusion for claim in scope.claims)}
    known = None if scope.effort.is_patient else scope.effort.shown.get(goal)
    if not known or not known.hypotheses <= assumed:
        known = scope.effort.shown[goal] = _sought(scope, goal, place, text or abridged(goal, _LONGEST_SHOWN))
    return known


def _sought(scope: Scope, goal: Expr, place: str, text: str) -> Theorem:
    scope.effort.announce(f"{place.rstrip(',')}: {text}")
    if theorem := at_once(scope, goal):
        return theorem
    if goal.op == "and":  # Its parts may each need other facts.
        return Theorem(Step(rules.conjunction, goal), [_sought(scope, part, place, text) for part in goal.args])
    within, boxes = partial(first_found, scope, goal), Prover(Statement(goal, (), scope.near(goal)))
    first = partial(within, offers_for(scope, goal))
    theorem = (
        within([Offer(scope.specific, scope.latest_facts, {})], _WORK_ON_THE_LATEST)
        or first(_LEAST_WORK)
        or within(offers_in_letters(scope, goal), FIRST_WORK)
        or first(FIRST_WORK)
        or within([Offer(scope.domains(goal), (), {})] * goal.is_plain, FIRST_WORK)
        or boxes.on_a_box(_FIRST_BOX_WORK)
    )
    if not theorem and not scope.effort.is_patient:
        raise Gap(f"{place} has no short proof")
    refuted = None if theorem else _counterexample(scope, goal, thorough=False)
    if not theorem and not refuted:
        theorem = first(_SECOND_WORK) or first(_THIRD_WORK) or _at_length(scope, goal, boxes)
    if theorem:
        return theorem
    if refuted := refuted or _counterexample(scope, goal, thorough=True):
        point = ", ".join(map(" = ".join, (refuted.witness or {}).items()))
        lines = [f"{place} is false{point and f' at {point}'}:", f"  {text}"]
        lines += [f"  {refuted.reason}"] if "undefined" in (refuted.reason or "") else []
        lines += [f"  {name} = {value}" for name, value in refuted.values.items()]
        raise Gap("\n".join([*lines, "Mend the proof. This does not refute the claim."]))
    raise Gap(f"{place} was not shown to follow:\n  {text}\nNo counterexample to it was found. Add a step before it.")


def _at_length(scope: Scope, goal: Expr, boxes: Prover) -> Theorem | None:
    """With no memory, as a tactic may need what the search for a side condition finds on its way."""
    anew = replace(scope, effort=replace(scope.effort, memory=None))
    first = partial(first_found, anew, goal, offers_for(scope, goal))
    return at_once(anew, goal) or first(_THIRD_WORK) or boxes.on_a_box(_BOX_WORK, may_consult=True) or first(_WORK)


def _counterexample(scope: Scope, goal: Expr, thorough: bool) -> Evidence | None:
    """The earlier steps follow from the hypotheses, so a witness need only meet those."""
    variables, bounds = scope.names.variables, scope.bounds
    step = Statement(goal, variables, tuple(each for each in scope.hypotheses if each not in bounds))
    with suppress(InputError):
        return counterexample(step, thorough=thorough)
    return None
