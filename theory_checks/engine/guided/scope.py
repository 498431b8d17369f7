"""What is known at one place in a guided proof."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from typing import NamedTuple

from ...budget import Budget
from ...kernel import rules
from ...kernel.theorem import Step, Theorem
from ...syntax.steps import Vocabulary
from ...tactics.context import Search
from ...tactics.dispatch import TACTICS
from ...tactics.known_results import Results, prefix
from ...terms.logic import RELATIONS
from ...terms.statement import Statement
from ...terms.tree import TRUE, Binder, Expr
from ...terms.variables import Variable
from ..routine import is_formality


def new_search() -> Search:
    return Search(TACTICS, Budget(0))


@dataclass(frozen=True)
class Effort:
    """How the searches of a proof are run."""

    announce: Callable[[str], object] = str
    """Is told of each as it starts, so that a time-out can name it."""
    is_patient: bool = True
    """Without patience, a step that no short search shows is given up."""
    allowance: Budget = field(default_factory=lambda: Budget(inf))
    """What the searches for all the steps may spend together."""
    shown: dict[Expr, Theorem] = field(default_factory=dict)
    """The steps of earlier runs, which an impatient one takes wherever their hypotheses are assumed."""
    memory: Search | None = field(default_factory=new_search)
    """One search serves all the steps. Without it, each try starts from nothing."""


class Premise(NamedTuple):
    """A claim that the proof may use. It is assumed, so the theorem's hypotheses tell whether it was."""

    theorem: Theorem
    label: str
    declared: frozenset[str]

    @classmethod
    def of(cls, name: str, statement: Statement) -> "Premise":
        theorem = Theorem(Step(rules.assumption, statement.closure))
        return cls(theorem, f"the claim {name}", frozenset(x.name for x in statement.symbols))


def parts_of(theorem: Theorem) -> list[Theorem]:
    whole = theorem.conclusion
    if whole.op != "and":
        return [theorem]
    return [Theorem(Step(rules.conjunct, whole, part), [theorem]) for part in whole.args]


def own_step(name: str) -> str:
    """The key of a named step among the premises. No id has a space."""
    return f"the step {name}"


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
    outer: int = 0
    """How many of the facts come from outside the list of steps at hand."""
    effort: Effort = field(default_factory=Effort)

    def afresh(self) -> "Scope":
        return replace(self, outer=len(self.facts))

    def supposing(self, *formulas: Expr, variables: Sequence[Variable] = ()) -> "Scope":
        hypotheses = tuple(dict.fromkeys([*self.hypotheses, *(each for each in formulas if each is not TRUE)]))
        return replace(self, names=self.names.declaring(*variables), hypotheses=hypotheses)

    def knowing(self, fact: Theorem, continues: bool = False) -> "Scope":
        return replace(self, facts=(*self.facts, fact), latest=self.latest * continues + 1)

    def calling(self, name: str, step: Theorem) -> "Scope":
        declared = frozenset(x.name for x in prefix(step.conclusion)[0])
        return replace(self, premises={**self.premises, own_step(name): Premise(step, own_step(name), declared)})

    @property
    def latest_facts(self) -> tuple[Theorem, ...]:
        return self.facts[len(self.facts) - self.latest :]

    @property
    def own(self) -> tuple[Theorem, ...]:
        """The facts of the list of steps at hand, other than the universal ones."""
        return tuple(fact for fact in self.facts[self.outer :] if fact.conclusion.op != "ForAll")

    @property
    def claims(self) -> Results:
        return {premise.theorem: premise.label for premise in self.premises.values()}

    @cached_property
    def bounds(self) -> set[Expr]:
        return {bound for variable in self.names.variables for bound in variable.bounds}

    @cached_property
    def specific(self) -> tuple[Expr, ...]:
        """Without the conditions on whole functions and sequences, of which the steps have often drawn enough."""
        bounds = self.bounds
        return tuple(h for h in self.hypotheses if h in bounds or not isinstance(h, Binder) or is_formality(h))

    @property
    def broad(self) -> set[Expr]:
        """Such conditions where they are parts of one hypothesis, as after ``obtain``."""
        parts = (part for h in self.hypotheses if h.op == "and" for part in h.args)
        return {part for part in parts if isinstance(part, Binder) and not is_formality(part)}

    def near(self, goal: Expr) -> tuple[Expr, ...]:
        """A step about numbers alone seldom needs what is assumed of functions or vectors."""
        return tuple(each for each in self.specific if each.is_plain or not goal.is_plain)

    def domains(self, goal: Expr) -> tuple[Expr, ...]:
        """The domains and the conditions on numbers alone, of the goal's variables and of those that they depend on."""
        bounds, linked = self.bounds, set(goal.free)
        simple = [h for h in self.near(goal) if h in bounds or is_formality(h) or (h.is_plain and h.op in RELATIONS)]
        for _ in simple:
            linked.update(*(each.free for each in simple if each.free & linked))
        return tuple(each for each in simple if each.free & linked)
