"""What is known at one place in a guided proof, and the search for one step from there."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from typing import Any, NamedTuple

from ...budget import Budget, Exhausted
from ...errors import InputError
from ...kernel import rules
from ...kernel.theorem import Rule, Step, Theorem
from ...polynomial.normal import standardised
from ...semantics.definedness import consequences
from ...syntax.steps import Vocabulary
from ...tactics.context import FAILURES, Context
from ...tactics.dispatch import rounds
from ...tactics.known_results import Memory, Results, prefix, read_off, start_with, with_instances_for
from ...tactics.matching import Values, match
from ...terms.build import body_at, substitute
from ...terms.logic import RELATIONS, any_of, conjuncts
from ...terms.sets import constraints
from ...terms.signatures import KIND_CLAIMS
from ...terms.statement import Statement
from ...terms.text import abridged
from ...terms.tree import TRUE, Binder, Expr, fresh, walk
from ...terms.variables import Variable
from ...verdict import Evidence
from .. import counterexample
from ..proofs import Prover
from ..routine import is_formality
from .arithmetic import rounds_in_numbers
from .letters import ELEMENTARY, InLetters
from .totals import has_totals, is_pointwise, rounds_of_totals

_FIRST_WORK, _SECOND_WORK, _THIRD_WORK, _WORK = 15_000, 40_000, 100_000, 500_000
_FIRST_BOX_WORK, _BOX_WORK = 20_000, 600_000
_LEAST_WORK, _LONGEST_SHOWN = 4_000, 300


class _Search(NamedTuple):
    """What one search is offered."""

    hypotheses: tuple[Expr, ...]
    facts: tuple[Theorem, ...]
    results: Results
    method: Callable[[Context, Expr], Iterator[Theorem | None]] = rounds


def _plainly(context: Context, goal: Expr) -> Iterator[Theorem | None]:
    yield context.holds(goal)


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
    memory: Memory | None = field(default_factory=Memory)
    """Without one, each search starts from nothing."""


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

    def restated(self, goal: Expr) -> Theorem | None:
        """The goal, if it only repeats hypotheses and earlier steps, or parts of them."""
        assumed = (Theorem(Step(rules.assumption, each)) for each in self.hypotheses)
        known = {
            standardised(part.conclusion): part
            for each in (*self.standing, *self.facts, *assumed)
            for part in parts_of(each)
        }
        found = []
        for part in conjuncts(goal):
            if not (same := known.get(standardised(part))):
                return None
            is_same = same.conclusion is part
            found.append(same if is_same else Theorem(Step(rules.restatement, same.conclusion, part), [same]))
        return found[0] if len(found) == 1 else Theorem(Step(rules.conjunction, goal), found)

    def by(self, place: str, rule: Rule, *data: Any, given: Sequence[Theorem] = ()) -> Theorem:
        """A step of the kernel. Those of its premises that are not ``given`` are searched for."""
        step, known = Step(rule, *data), {theorem.conclusion for theorem in given}
        missing = (premise.formula for premise in step.inference.premises if premise.formula not in known)
        return Theorem(step, [*given, *(self.shown(formula, f"a condition of {place}") for formula in missing)])

    def shown(self, goal: Expr, place: str, text: str = "") -> Theorem:
        """Raises ``Gap`` unless the goal follows. Several searches take turns, with growing work."""
        assumed = {*self.hypotheses, *(claim.conclusion for claim in self._claims)}
        known = None if self.effort.is_patient else self.effort.shown.get(goal)
        if not known or not known.hypotheses <= assumed:
            known = self.effort.shown[goal] = self._sought(goal, place, text or abridged(goal, _LONGEST_SHOWN))
        return known

    def _sought(self, goal: Expr, place: str, text: str) -> Theorem:
        self.effort.announce(f"{place.rstrip(',')}: {text}")
        if theorem := self._known(goal):
            return theorem
        searches, boxes = self._searches(goal), Prover(Statement(goal, (), self._near(goal)))
        first = partial(self._first, goal, searches)
        bare = [search for search in searches if not search.facts and not search.results and search.method is rounds]
        bare = [] if self._is_prepared(goal) and goal.op not in KIND_CLAIMS else bare
        theorem = self._first(goal, bare, _LEAST_WORK) or first(_FIRST_WORK) or boxes.on_a_box(_FIRST_BOX_WORK)
        if not theorem and not self.effort.is_patient:
            raise Gap(f"{place} has no short proof")
        refuted = None if theorem else self._counterexample(goal, thorough=False)
        if not theorem and not refuted:
            theorem = first(_SECOND_WORK) or first(_THIRD_WORK) or self._at_length(goal, boxes)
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

    def _at_length(self, goal: Expr, boxes: Prover) -> Theorem | None:
        """With no memory, as a tactic may need what the search for a side condition finds on its way."""
        anew = replace(self, effort=replace(self.effort, memory=None))
        first = partial(anew._first, goal, self._searches(goal))
        return anew._known(goal) or first(_THIRD_WORK) or boxes.on_a_box(_BOX_WORK, may_consult=True) or first(_WORK)

    def _briefly(self, goal: Expr) -> Theorem | None:
        """Most steps follow from the domains alone, or by algebra from the steps of their own list."""
        if isinstance(goal, Binder) and goal.op == "ForAll":
            return self._at_each_point(goal)
        if goal.op == "and" and all(parts := [self._known(part) for part in goal.args]):
            return Theorem(Step(rules.conjunction, goal), filter(None, parts))
        bare, domains, named = replace(self, standing=()), self._domains(goal), self._abbreviations(goal)
        own = tuple(fact for fact in self.facts[self.outer :] if fact.conclusion.op != "ForAll")
        methods = InLetters(is_linear=True), InLetters(named), InLetters(), InLetters(named, ELEMENTARY)
        in_letters = [_Search(self._specific, own, {}, method) for method in dict.fromkeys(methods)]
        is_light = goal.is_plain and not self._is_prepared(goal)
        return (
            self._in_the_domains(goal)
            or self._first(goal, in_letters, _FIRST_WORK)
            or (bare._first(goal, [_Search(domains, (), {})], _FIRST_WORK) if is_light else None)
        )

    def _is_prepared(self, goal: Expr) -> bool:
        """A sum, an integral or a limit is slow to work out afresh, and the steps before have most often done that."""
        return bool(self.facts) and goal.is_plain and any(isinstance(node, Binder) for node in walk(goal))

    def _at_each_point(self, goal: Binder) -> Theorem | None:
        """From what the steps say of each point of the same domain."""
        symbols, [domain] = (variable.symbol for variable in self.names.variables), goal.args
        x = fresh(goal.variable, goal.variable.sort, goal, *symbols)
        there = self.supposing(*constraints(x, domain), variables=[Variable.within(x, domain)]).afresh()
        for fact in self.facts:
            if (formula := fact.conclusion).op == "ForAll" and standardised(formula.args[0]) is standardised(domain):
                step = Step(rules.instance, formula, x)
                inside = [there._known(premise.formula) for premise in step.inference.premises]
                there = there.knowing(Theorem(step, filter(None, inside))) if all(inside) else there
        body = body_at(goal, x)
        theorem = there._known(body) or there._first(body, there._searches(body), _FIRST_WORK)
        return theorem and Theorem(Step(rules.generalisation, goal, x), [theorem])

    def _known(self, goal: Expr) -> Theorem | None:
        """What needs no long search."""
        ways = (
            self.restated,
            self._evaluated,
            self._by_cases,
            self._by_its_condition,
            self._as_an_instance,
            self._briefly,
        )
        return next(filter(None, (way(goal) for way in ways)), None)

    def _as_an_instance(self, goal: Expr) -> Theorem | None:
        """Where the goal has the form of a universal hypothesis or step, at values that plainly meet its conditions."""
        if goal.op == "and":
            return None
        assumed = (Theorem(Step(rules.assumption, each)) for each in self.hypotheses)
        for fact in (part for each in (*self.facts, *assumed) for part in parts_of(each)):
            variables, body = prefix(fact.conclusion)
            namesakes: Values = {x: y for x in variables for y in goal.free if (x.name, x.sort) == (y.name, y.sort)}
            for part in conjuncts(body) if variables else ():
                is_same = standardised(substitute(part, namesakes)) is standardised(goal)
                values = namesakes if is_same else match(part, goal, variables)
                if values and len(values) == len(variables):
                    with suppress(*FAILURES):
                        instance = self._instance(fact, [values[x] for x in variables])
                        if theorem := instance and self.knowing(instance).restated(goal):
                            return theorem
        return None

    def _in_the_domains(self, goal: Expr) -> Theorem | None:
        return replace(self, standing=())._first(goal, [_Search(self._domains(goal), (), {}, _plainly)], _LEAST_WORK)

    def _domains(self, goal: Expr) -> tuple[Expr, ...]:
        """The domains and the conditions on numbers alone, of the goal's variables and of those that they depend on."""
        bounds, linked = self._bounds, set(goal.free)
        simple = [h for h in self._near(goal) if h in bounds or is_formality(h) or (h.is_plain and h.op in RELATIONS)]
        for _ in simple:
            linked.update(*(each.free for each in simple if each.free & linked))
        return tuple(each for each in simple if each.free & linked)

    def _instance(self, theorem: Theorem, values: list[Expr]) -> Theorem | None:
        while (formula := theorem.conclusion).op == "Implies" or values:
            data = (
                (rules.modus_ponens, formula) if formula.op == "Implies" else (rules.instance, formula, values.pop(0))
            )
            step = Step(*data)
            needed = (each.formula for each in step.inference.premises if each.formula is not formula)
            conditions = [self.restated(each) or self._in_the_domains(each) for each in needed]
            if not all(conditions):
                return None
            theorem = Theorem(step, [theorem, *filter(None, conditions)])
        return theorem

    def _evaluated(self, goal: Expr) -> Theorem | None:
        """That a term is defined or real, as a step has it, however its bound variables are named there."""
        for fact in reversed(self.facts) if goal.op in KIND_CLAIMS else ():
            alike = [each for each in consequences(fact.conclusion) if standardised(each) is standardised(goal)]
            if claim := min(alike, key=str, default=None):
                theorem = Theorem(Step(rules.part_of_a_truth, fact.conclusion, claim), [fact])
                return Theorem(Step(rules.restatement, claim, goal), [theorem])
        return None

    def _by_its_condition(self, goal: Expr) -> Theorem | None:
        """Where a step or an earlier case shows the goal under a condition that has been shown since."""
        for fact in (each for each in (*self.standing, *self.facts) if each.conclusion.op == "Implies"):
            condition, result = fact.conclusion.args
            if standardised(result) is standardised(goal) and (met := self.restated(condition)):
                theorem = Theorem(Step(rules.modus_ponens, fact.conclusion), [fact, met])
                return Theorem(Step(rules.restatement, result, goal), [theorem])
        return None

    def _by_cases(self, goal: Expr) -> Theorem | None:
        """Where earlier steps show the goal under conditions, one of which holds."""
        conditional = (fact for fact in self.facts if fact.conclusion.op == "Implies")
        cases = {fact.conclusion.args[0]: fact for fact in conditional if fact.conclusion.args[1] is goal}
        if len(cases) < 2 or not (one := self.restated(either := any_of(*cases)) or self.quickly(either)):
            return None
        each = (
            Theorem(Step(rules.modus_ponens, fact.conclusion), [fact, Theorem(Step(rules.assumption, case))])
            for case, fact in cases.items()
        )
        return Theorem(Step(rules.cases, either, goal), [one, *each]) if either.args == tuple(cases) else None

    def quickly(self, goal: Expr) -> Theorem | None:
        return self._first(goal, [_Search(self.hypotheses, (), {})], 2 * _FIRST_WORK)

    def by_the_premises(self, goal: Expr, work: float) -> Theorem | None:
        searches = [_Search(self.hypotheses, (), self._claims, method) for method in (rounds_in_numbers, rounds)]
        return self._first(goal, searches, work)

    @property
    def _claims(self) -> Results:
        return {premise.theorem: premise.label for premise in self.premises.values()}

    @property
    def _bounds(self) -> set[Expr]:
        return {bound for variable in self.names.variables for bound in variable.bounds}

    @property
    def _specific(self) -> tuple[Expr, ...]:
        """Without the conditions on whole functions and sequences, of which the steps have often drawn enough."""
        bounds = self._bounds
        return tuple(h for h in self.hypotheses if h in bounds or not isinstance(h, Binder) or is_formality(h))

    @property
    def _broad(self) -> set[Expr]:
        """Such conditions where they are parts of one hypothesis, as after ``obtain``."""
        parts = (part for h in self.hypotheses if h.op == "and" for part in h.args)
        return {part for part in parts if isinstance(part, Binder) and not is_formality(part)}

    def _abbreviations(self, goal: Expr) -> frozenset[Expr]:
        """The terms that have a name of their own, if the goal has one of them."""
        named = frozenset(standardised(each.body) for each in self.names.definitions.values() if not each.parameters)
        is_used = any(node.free and node.args and standardised(node) in named for node in walk(goal))
        return named if is_used else frozenset()

    def _near(self, goal: Expr) -> tuple[Expr, ...]:
        """A step about numbers alone seldom needs what is assumed of functions or vectors."""
        return tuple(each for each in self._specific if each.is_plain or not goal.is_plain)

    def _searches(self, goal: Expr) -> list[_Search]:
        """Fewer facts make a quicker search. The premises come last, so that no step rests on them idly."""
        assumed = (each for each in self.hypotheses if each.op == "ForAll" and not is_formality(each))
        general = {fact: "an earlier step" for fact in self.facts if fact.conclusion.op == "ForAll"}
        general |= {case: "an earlier case" for case in self.standing if case.conclusion.op == "ForAll"}
        general |= {Theorem(Step(rules.assumption, each)): "a hypothesis" for each in assumed}
        particular = tuple(fact for fact in self.facts if fact not in general)
        own = tuple(fact for fact in self.facts[self.outer :] if fact not in general)
        last = [fact for fact in self.facts[-1:] if is_pointwise(fact.conclusion) and has_totals(goal)]
        searches = [
            *([_Search(self._specific, particular, {}, partial(read_off, general))] if general else []),
            *(_Search(self._specific, (), {}, partial(rounds_of_totals, fact)) for fact in last),
            _Search(self._specific, self.facts[len(self.facts) - self.latest :], {}),
            *[_Search(self._specific, own, {}, rounds_in_numbers), _Search(self._specific, own, {})] * bool(self.outer),
            _Search(self._specific, particular, general, rounds_in_numbers),
            _Search(self._specific, particular, general),
            _Search(self._near(goal), (), {}),
            _Search(self.hypotheses, (), {}),
            _Search(self.hypotheses, self.facts, general),
            _Search(self.hypotheses, self.facts, {**general, **self._claims}),
        ]
        searches = [search for search in searches if goal.op in RELATIONS or search.method is not rounds_in_numbers]
        return [search for number, search in enumerate(searches) if search not in searches[:number]]

    def _first(self, goal: Expr, searches: list[_Search], work: float) -> Theorem | None:
        """Each gets that much work. One that fails with most of it to spare is taken off the list."""
        cited = [claim for claim in self._claims if any(claim.conclusion in fact.hypotheses for fact in self.facts)]
        shown, allowance = (*self.standing, *self.facts, *cited), self.effort.allowance
        for search in list(searches):
            if allowance.left <= 0:
                break
            budget, theorem = Budget(work), None
            # Many facts about sums can outrun the stack.
            with suppress(Exhausted, RecursionError, *FAILURES), ExitStack() as ending:
                context = start_with(search.hypotheses, shown, budget, search.results, self.effort.memory or Memory())
                ending.callback(context.search.close)
                context = context if search.hypotheses is self.hypotheses else context.without(self._broad)
                context = context.knowing(*self.standing, *search.facts)
                context = with_instances_for(context, goal, search.results)
                theorem = next(filter(None, search.method(context, goal)), None)
            allowance.left -= work - budget.left
            if theorem:
                return theorem
            if budget.left > work * 7 / 8:
                searches.remove(search)
        return None

    def _counterexample(self, goal: Expr, thorough: bool) -> Evidence | None:
        """The earlier steps follow from the hypotheses, so a witness need only meet those."""
        variables, bounds = self.names.variables, self._bounds
        step = Statement(goal, variables, tuple(each for each in self.hypotheses if each not in bounds))
        with suppress(InputError):
            return counterexample(step, thorough=thorough)
        return None
