"""What is known at one place in a guided proof, and the search for one step from there."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from math import inf
from typing import Any, NamedTuple

from ...budget import Budget, Exhausted
from ...errors import InputError
from ...kernel import rules
from ...kernel.theorem import Rule, Step, Theorem
from ...syntax.steps import Vocabulary
from ...tactics.context import FAILURES
from ...tactics.dispatch import rounds
from ...tactics.known_results import Results, start_with, with_instances_for
from ...terms.statement import Statement
from ...terms.text import abridged
from ...terms.tree import TRUE, Expr
from ...terms.variables import Variable
from ...verdict import Evidence
from .. import counterexample
from ..proofs import Prover

_FIRST_WORK, _WORK, _FIRST_BOX_WORK, _BOX_WORK, _PREMISES_WAIT = 30_000, 500_000, 20_000, 600_000, 10_000
_LONGEST_SHOWN = 300
Rounds = Iterator[tuple[Theorem | None, float]]


class Gap(Exception):
    """A step does not follow. The message says which, and what to do."""


class Premise(NamedTuple):
    """A claim that the proof may use. It is assumed, so the theorem's hypotheses tell whether it was."""

    theorem: Theorem
    label: str
    declared: frozenset[str]

    @classmethod
    def of(cls, name: str, statement: Statement) -> "Premise":
        theorem = Theorem(Step(rules.assumption, statement.closure))
        return cls(theorem, f"the claim {name}", frozenset(x.name for x in statement.symbols))


@dataclass(frozen=True)
class Scope:
    names: Vocabulary
    hypotheses: tuple[Expr, ...]
    premises: Mapping[str, Premise]
    standing: tuple[Theorem, ...] = ()
    """What every step may use, as it does a hypothesis: the earlier cases of an induction."""
    facts: tuple[Theorem, ...] = ()
    latest: int = 0
    """How many of the facts come from the last step, or the last chain."""

    def supposing(self, *formulas: Expr, variables: Sequence[Variable] = ()) -> "Scope":
        hypotheses = tuple(dict.fromkeys([*self.hypotheses, *(each for each in formulas if each is not TRUE)]))
        return replace(self, names=self.names.declaring(*variables), hypotheses=hypotheses)

    def knowing(self, fact: Theorem, continues: bool = False) -> "Scope":
        return replace(self, facts=(*self.facts, fact), latest=self.latest * continues + 1)

    def by(self, place: str, rule: Rule, *data: Any, given: Sequence[Theorem] = ()) -> Theorem:
        """A step of the kernel. Those of its premises that are not ``given`` are searched for."""
        step, known = Step(rule, *data), {theorem.conclusion for theorem in given}
        missing = (premise.formula for premise in step.inference.premises if premise.formula not in known)
        return Theorem(step, [*given, *(self.shown(formula, f"a condition of {place}") for formula in missing)])

    def shown(self, goal: Expr, place: str, text: str = "") -> Theorem:
        """Raises ``Gap`` unless the goal follows. Fewer facts make a quicker search, so several share the work."""
        text = text or abridged(goal, _LONGEST_SHOWN)
        searches = list(self._searches(goal))
        boxes = Prover(Statement(goal, (), self._near(goal)))
        theorem = _first(searches, 0) or boxes.on_a_box(_FIRST_BOX_WORK) or _first(searches, _FIRST_WORK)
        refuted = None if theorem else self._counterexample(goal, thorough=False)
        if not theorem and not refuted:
            theorem = _first(searches, inf) or boxes.on_a_box(_BOX_WORK, may_consult=True)
        if theorem:
            return theorem
        if refuted := refuted or self._counterexample(goal, thorough=True):
            point = ", ".join(map(" = ".join, (refuted.witness or {}).items()))
            lines = [f"{place} is false{point and f' at {point}'}:", f"  {text}"]
            lines += [f"  {refuted.reason}"] if "undefined" in (refuted.reason or "") else []
            lines += [f"  {name} = {value}" for name, value in refuted.values.items()]
            raise Gap("\n".join([*lines, "Mend the proof. This does not refute the claim."]))
        raise Gap(
            f"{place} was not shown to follow:\n  {text}\nNo counterexample to it was found. Add a step before it."
        )

    def quickly(self, goal: Expr) -> Theorem | None:
        return _first([(0, 0, self._rounds(goal, self.hypotheses, (), {}, _FIRST_WORK))], inf)

    def by_the_premises(self, goal: Expr, work: float) -> Theorem | None:
        return _first([(0, 0, self._rounds(goal, self.hypotheses, (), self._claims, work))], inf)

    @property
    def _claims(self) -> Results:
        return {premise.theorem: premise.label for premise in self.premises.values()}

    def _near(self, goal: Expr) -> tuple[Expr, ...]:
        """A step about numbers alone seldom needs what is assumed of functions or vectors."""
        return tuple(each for each in self.hypotheses if each.is_plain or not goal.is_plain)

    def _searches(self, goal: Expr) -> Iterator[tuple[float, int, Rounds]]:
        """The one with the premises waits a little, so that a step rests on them only if it needs them."""
        assumed = [Theorem(Step(rules.assumption, each)) for each in self.hypotheses if each.op == "ForAll"]
        general = {fact: "an earlier step" for fact in self.facts if fact.conclusion.op == "ForAll"}
        general |= dict.fromkeys(assumed, "a hypothesis")
        offers: list[tuple[tuple[Expr, ...], tuple[Theorem, ...], Results]] = [
            (self.hypotheses, self.facts[len(self.facts) - self.latest :], {}),
            (self._near(goal), (), {}),
            (self.hypotheses, self.facts, {}),
            (self.hypotheses, self.facts, general),
            (self.hypotheses, self.facts, {**general, **self._claims}),
        ]
        for number, offer in enumerate(offers):
            if offer not in offers[:number]:
                yield _PREMISES_WAIT * (len(offer[2]) > len(general)), number, self._rounds(goal, *offer, _WORK)

    def _rounds(
        self, goal: Expr, hypotheses: Sequence[Expr], facts: Sequence[Theorem], results: Results, work: float
    ) -> Rounds:
        budget = Budget(work)
        with suppress(Exhausted, *FAILURES):
            context = start_with(hypotheses, (*self.standing, *self.facts), budget, results)
            context = context.knowing(*self.standing, *facts)
            context = with_instances_for(context.at_depth(2), goal, results).at_depth(0)
            for theorem in rounds(context, goal):
                yield theorem, work - budget.left

    def _counterexample(self, goal: Expr, thorough: bool) -> Evidence | None:
        """The earlier steps follow from the hypotheses, so a witness need only meet those."""
        variables = self.names.variables
        bounds = {bound for variable in variables for bound in variable.bounds}
        step = Statement(goal, variables, tuple(each for each in self.hypotheses if each not in bounds))
        with suppress(InputError):
            return counterexample(step, thorough=thorough)
        return None


def _first(searches: list[tuple[float, int, Rounds]], pause_after: float) -> Theorem | None:
    """Gives the next round to the search that has spent least. The list is a heap, and a later call goes on."""
    while searches and searches[0][0] <= pause_after:
        before, number, search = heappop(searches)
        for theorem, spent in search:
            if theorem:
                return theorem
            heappush(searches, (max(before, spent), number, search))
            break
    return None
