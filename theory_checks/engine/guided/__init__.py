"""Proofs that use other claims, or follow the author's steps."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from ...guidance import Guidance
from ...kernel.theorem import Theorem
from ...refute.witness import written
from ...syntax.steps import Vocabulary
from ...tactics.known_results import may_bear_on
from ...terms.statement import Statement
from ...terms.tree import Definition
from ...verdict import Evidence, Verdict
from .. import counterexample, is_inhabited_at, scalar
from ..proofs import constants_taken, proved
from .following import Follower
from .scope import Effort as Effort
from .scope import Premise, Scope
from .searches import by_the_premises
from .showing import Gap

if TYPE_CHECKING:
    from ..proofs import AnyHunt

_WORK_ON_NUMBERS, _WORK_IN_GENERAL = 15_000, 100_000


def by_premises(statement: Statement, premises: Mapping[str, Statement]) -> Evidence | None:
    """A proof from the claims that it uses, by their ids, where the plain search has found none."""
    goal = statement.closure if statement.constants else statement.formula
    offered = {name: Premise.of(name, each) for name, each in premises.items() if may_bear_on(each.closure, goal)}
    work = _WORK_ON_NUMBERS if statement.is_scalar else _WORK_IN_GENERAL  # Many a `uses` only draws an arrow.
    if offered and (theorem := by_the_premises(_scope(statement, {}, offered), goal, work)):
        found = _verdict(statement, theorem, premises)
        return found if found.verdict is Verdict.PROVED else None
    return None


def by_guidance(
    statement: Statement,
    guidance: Guidance,
    definitions: Mapping[str, Definition],
    premises: Mapping[str, Statement],
    references: Mapping[str, str],
    barred: Mapping[str, str],
    hints: scalar.Hints = (),
    effort: Effort | None = None,
) -> Evidence:
    """``references`` gives the id for each name in a ``use``, and ``barred`` says why an id is no premise.

    An impatient effort leaves the search for a counterexample to the caller.
    """
    effort = effort or Effort()
    effort.announce("the search for a counterexample, before step 1")
    hunt = None if statement.constants or statement.notions else scalar.hunt_for(statement)
    if effort.is_patient and (refuted := counterexample(statement, thorough=False, hunt=hunt)):
        return refuted
    scope = _scope(statement, definitions, {name: Premise.of(name, each) for name, each in premises.items()})
    goal = statement.closure if statement.constants else statement.formula
    try:
        theorem = Follower(references, barred).proof(replace(scope, effort=effort), goal, guidance)
    except Gap as gap:
        effort.announce(f"the search for a counterexample, since {gap}")
        refuted = counterexample(statement, hints) if effort.is_patient else None
        return refuted or Evidence(Verdict.UNKNOWN, "guided proof", reason=str(gap))
    finally:
        if effort.memory:
            effort.memory.close()
    effort.announce("the search for a point of the domain, after the last step")
    found = _verdict(statement, theorem, premises, hints, hunt)
    return found if found.lookup else replace(found, method="guided proof")


def _scope(statement: Statement, definitions: Mapping[str, Definition], premises: Mapping[str, Premise]) -> Scope:
    if statement.constants:
        return Scope(Vocabulary((), definitions), (), premises)
    return Scope(Vocabulary(statement.variables, definitions), statement.hypotheses, premises)


def _verdict(
    statement: Statement,
    theorem: Theorem,
    premises: Mapping[str, Statement],
    hints: scalar.Hints = (),
    hunt: "AnyHunt | None" = None,
) -> Evidence:
    values = constants_taken(statement, theorem)
    if not is_inhabited_at(statement, values, hints):
        reason = "its proof holds, but no point of the domain was found. Give one, as its witness"
        return Evidence(Verdict.UNKNOWN, reason=reason)
    used = {name: each for name, each in premises.items() if each.closure in theorem.hypotheses}
    return replace(
        proved(statement, theorem, used, hunt), values={x.name: written(value) for x, value in values.items()}
    )
