"""Where a tactic works: what is known there, how much deeper it may search, and the one way to ask for a proof."""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib import import_module
from math import inf
from typing import Any, NamedTuple, TypeVar

from ..budget import Budget, Exhausted
from ..kernel import rules
from ..kernel.theorem import Premise, Rejected, Rule, Step, Theorem
from ..semantics.definedness import consequences, defined, is_against_infinity
from ..semantics.lemmas import lemma_statement
from ..terms.logic import RELATIONS
from ..terms.signatures import KIND_CLAIMS
from ..terms.sorts import IllSorted
from ..terms.tree import TRUE, Expr, Kind, Operand, Sort, Symbol, fresh, lift
from .samples import Samples

_Value = TypeVar("_Value")
_UNKNOWN: Any = object()
_MOST_NESTED = 60  # Keeps well within the depth of Python's stack.
_LONGEST_WAIT = 3
MATRICES = "any matrix"
"""What a tactic may be ``about``, besides functions and operators."""
_FIRST_SHARE, _GROWTH = 9000, 1.7
_step = lru_cache(maxsize=1 << 14)(Step)  # The same step comes up under many sets of facts.


class Stuck(Exception):
    """A tactic cannot go on. The next one is tried."""


class Hopeless(Exception):
    """An easier form of the goal was not proved, so no other tactic is tried on the goal itself."""


FAILURES = (Stuck, Rejected, IllSorted, ArithmeticError)
Method = Callable[["Context", Expr], Theorem | None]


class Tactic(NamedTuple):
    """``method(context, goal)`` gives a theorem that concludes the goal, or gives ``None``, or raises ``Stuck``."""

    method: Method | str
    """The function, or its name within this package."""
    ops: Sequence[str]
    """The forms of goal that it is for. With none, it is for every goal."""
    name: str = ""
    """What a reader would call the step. Routine steps have no name."""
    depth: int = 0
    """How much of the depth it uses up. With 0 it is cheap, and is tried on every side condition."""
    needs_values: bool = True
    """Whether a relation must first be shown to be defined."""
    beyond_scalars: bool = False
    """Whether it is only for goals with vectors, expectations or extrema. No other goal then loads it."""
    about: Sequence[str] = ()
    """If any are given, one of these functions or operators must occur in the goal."""
    given: Sequence[str] = ()
    """The same for the facts."""
    least_size: int = 0
    """A goal with fewer nodes does not load it."""


@dataclass
class Search:
    """What one search has found so far. ``cutoffs`` counts the times that depth or work stopped a tactic."""

    tactics: Sequence[Tactic]
    budget: Budget
    proved: dict[Expr, list[Theorem]] = field(default_factory=dict)
    implying: dict[Expr, list[Theorem]] = field(default_factory=dict)
    unread: list[Theorem] = field(default_factory=list)
    """Those not yet in ``implying``. Many proofs never ask what is defined."""
    places: dict[tuple[tuple[Expr, ...], frozenset[Expr]], "_Place"] = field(default_factory=dict)
    asides: list["_Place"] = field(default_factory=list)
    closed_forms: dict[Hashable, list[Theorem]] = field(default_factory=dict)
    given_forms: list[Method] = field(default_factory=list)
    """Each gives ``node == value`` by an equation that a proof has shown or cited, or gives ``None``."""
    further_tactics: Sequence[Tactic] = ()
    cutoffs: int = 0
    nesting: int = 0
    _fitting: dict[tuple[str, bool, frozenset[str]], list[Tactic]] = field(default_factory=dict)

    def close(self) -> None:
        """Frees all at once. It is full of cycles, which the garbage collector would have to trace."""
        for place in (*self.places.values(), *self.asides):
            place.known.clear()
        self.places.clear()
        self.asides.clear()
        self.closed_forms.clear()
        self.proved, self.implying, self.unread = {}, {}, []

    def begin_again(self, further_tactics: Sequence[Tactic]) -> None:
        """For another goal. It keeps its theorems and what it has worked out from each set of facts, but no failure."""
        self.further_tactics, self.given_forms = further_tactics, []
        for place in self.places.values():
            if not place.facts:
                place.known.clear()  # Tactics note here what is to be tried once in a whole search.
            if place.failed_at or place.notes:
                place.failed_at, place.postponed, place.notes = {}, {}, {}

    def tactics_for(self, goal: Expr) -> Sequence[Tactic]:
        if (key := (goal.op, goal.is_plain, ops := _ops_in(goal))) not in self._fitting:
            self._fitting[key] = [
                tactic
                for tactic in self.tactics
                if (not tactic.ops or goal.op in tactic.ops)
                and not (tactic.beyond_scalars and goal.is_plain)
                and not (tactic.about and ops.isdisjoint(tactic.about))
            ]
        return [*self._fitting[key], *self.further_tactics] if self.further_tactics else self._fitting[key]


@dataclass(slots=True)
class _Place:
    facts: tuple[Theorem, ...]
    assumptions: frozenset[Expr]
    is_aside: bool = False
    failed_at: dict[Expr, float] = field(default_factory=dict)
    postponed: dict[Expr, int] = field(default_factory=dict)
    known: dict[Hashable, Any] = field(default_factory=dict)
    notes: dict[Hashable, Any] = field(default_factory=dict)


class Context:
    """Every theorem made in a search is remembered, and serves as a premise wherever its hypotheses are assumed.

    So a tactic states its steps in order, and need not hand each theorem on to the next.
    """

    __slots__ = ("_place", "assumptions", "budget", "depth", "facts", "is_aside", "search")

    def __init__(self, search: Search, place: _Place | None = None, depth: int = 0) -> None:
        self.search, self.depth, self.budget = search, depth, search.budget
        self._place = place or search.places.setdefault(((), frozenset()), _Place((), frozenset()))
        self.facts, self.assumptions, self.is_aside = self._place.facts, self._place.assumptions, self._place.is_aside

    # Moving to another context

    def assuming(self, *formulas: Expr) -> "Context":
        return self.knowing(*(self._made(_step(rules.assumption, each)) for each in formulas if each is not TRUE))

    def knowing(self, *theorems: Theorem) -> "Context":
        """With these among the facts, which are what tactics look through. A conjunction comes in as its parts."""
        parts = [part for theorem in theorems for part in self.parts(theorem)]
        if not parts:
            return self
        return self._among([*self.facts, *parts], self.assumptions.union(*(each.hypotheses for each in theorems)))

    def forgetting(self, symbols: Iterable[Symbol]) -> "Context":
        """Without the facts that speak of these symbols."""
        gone = frozenset(symbols)
        return self._among([fact for fact in self.facts if gone.isdisjoint(fact.conclusion.free)], self.assumptions)

    def without(self, formulas: Container[Expr]) -> "Context":
        return self._among([fact for fact in self.facts if fact.conclusion not in formulas], self.assumptions)

    def withholding(self, formula: Expr) -> "Context":
        """With the formula still assumed, but not among the facts."""
        return self._among([fact for fact in self.facts if fact.conclusion is not formula], self.assumptions)

    def aside(self) -> "Context":
        """The same facts, for cheap questions whose failures are not to be remembered here."""
        self.search.asides.append(place := _Place(self.facts, self.assumptions, is_aside=True))
        return Context(self.search, place)

    def _among(self, theorems: Sequence[Theorem], assumptions: frozenset[Expr]) -> "Context":
        facts = {fact.conclusion: fact for fact in reversed(theorems)}
        order = tuple(dict.fromkeys(fact.conclusion for fact in theorems))
        place = self.search.places.get(key := (order, assumptions))
        if place is None:
            self.budget.spend(10 + len(order))
            place = self.search.places[key] = _Place(tuple(map(facts.__getitem__, order)), assumptions)
        return Context(self.search, place, self.depth)

    def at_depth(self, depth: int) -> "Context":
        return Context(self.search, self._place, depth)

    def deeper(self, steps: int = 1) -> "Context":
        """For a speculative step within a tactic. Raises ``Stuck`` if the depth is used up."""
        if self.depth < steps:
            self.search.cutoffs += 1
            raise Stuck
        return self.at_depth(self.depth - steps)

    @contextmanager
    def with_own_work(self, units: float) -> Iterator[None]:
        """For what is tried only once, and so must not starve on a tactic's share. It costs half of that at most."""
        budget, left, cutoffs = self.budget, self.budget.left, self.search.cutoffs
        budget.left = units
        try:
            with suppress(Exhausted):
                yield
        finally:
            budget.left, self.search.cutoffs = left - min(units - budget.left, left / 2), cutoffs

    @contextmanager
    def trying(self, share: float = 1) -> Iterator[None]:
        """For one of several attempts. If it is stuck, or uses up its share of the work, what follows goes on."""
        with suppress(*FAILURES), self.budget.at_most(self.budget.left * share):
            try:
                yield
            except Exhausted:
                self.search.cutoffs += 1
                raise

    def afford(self, units: float) -> None:
        """Pays for work that cannot be cut short. If too little is left it raises ``Stuck``, and spends nothing."""
        if units > self.budget.left:
            self.search.cutoffs += 1
            raise Stuck
        self.budget.spend(units)

    def afford_once(self, key: Hashable, units: float) -> None:
        """The same for what a search does only once, such as loading a library."""
        Context(self.search).once(key, lambda: self.afford(units))

    # Asking

    def prove(self, goal: Expr) -> Theorem:
        if theorem := self.attempt(goal):
            return theorem
        raise Stuck

    def prove_or_give_up(self, goal: Expr) -> Theorem:
        """For a tactic of depth 0 that has only made its goal easier. If this fails, so would the tactics after it."""
        if theorem := self.attempt(goal):
            return theorem
        raise Hopeless

    def holds(self, goal: Expr) -> Theorem | None:
        """A proof by the cheap tactics alone. This is how to ask whether a condition holds."""
        before = self.search.cutoffs
        theorem = (self.at_depth(0) if self.depth else self).attempt(goal)
        self.search.cutoffs = before
        return theorem

    def attempt(self, goal: Expr) -> Theorem | None:
        """A proof by any tactic that the depth allows. A goal that comes up inside its own proof fails there."""
        search, failed_at = self.search, self._place.failed_at
        self.budget.spend()
        # One way of being defined may be plain, where a search for another would be long.
        may_be_plain = self.depth and (goal.op in KIND_CLAIMS or (not goal.is_plain and "Expect" in _ops_in(goal)))
        if theorem := self.recall(goal) or (self.holds(goal) if may_be_plain else None):
            return theorem
        if (reached := failed_at.get(goal, -1)) >= self.depth or search.nesting >= _MOST_NESTED:
            search.cutoffs += reached < inf
            return None
        failed_at[goal], before, reached = inf, search.cutoffs, self.depth
        search.nesting += 1
        try:
            theorem = self._dispatch(goal)
        except Hopeless:
            theorem = None
        except BaseException:
            search.cutoffs += 1
            reached = reached or -1  # No deeper round would ask a side condition again.
            raise
        finally:
            search.nesting -= 1
            if search.cutoffs != before:
                failed_at[goal] = reached
        return theorem

    def postpone(self, goal: Expr, rounds: int = 1) -> None:
        """For a tactic that is nearly always the way. Those after it wait for a deeper round."""
        self._place.postponed[goal] = max(rounds, self._place.postponed.get(goal, 0))

    def prove_instead(self, goal: Expr, plainer: Expr, rounds: int = 1) -> Theorem:
        """An equivalent of the goal. If that fails, the other tactics wait as long for the goal as they do for it."""
        theorem = self.attempt(plainer)
        self.postpone(goal, max(rounds, self._place.postponed.get(plainer, 0)))
        if not theorem:
            raise Stuck
        return theorem

    def has_failed(self, goal: Expr, depth: int) -> bool:
        """Whether the goal is being proved just now, or was given up at that depth or a greater one."""
        return self._place.failed_at.get(goal, -1) >= depth and not self.recall(goal)

    def recall(self, goal: Expr) -> Theorem | None:
        """A theorem that is there already, or that only says that a part of one is defined."""
        for theorem in self.search.proved.get(goal, ()):
            if theorem.hypotheses <= self.assumptions:
                return theorem
        for theorem in self._implying(goal) if goal.op in KIND_CLAIMS else ():
            if theorem.hypotheses <= self.assumptions:
                return self._made(_step(rules.part_of_a_truth, theorem.conclusion, goal), [theorem])
        return self._made(_step(rules.conjunction, goal)) if goal is TRUE else None

    # Making steps

    def by(self, rule: Rule, *data: Any, each: Method | None = None) -> Theorem:
        """A step by a rule of the kernel. A premise is recalled, or proved by ``each``, or else searched for."""
        step = _step(rule, *data)
        return self._made(step, [self._premise(premise, each) for premise in step.inference.premises])

    def lemma(self, name: str, each: Method | None = None, /, **values: Operand) -> Theorem:
        """An instance of a lemma of the table, as in ``context.lemma("order.strictness", x=0, y=t)``."""
        statement = lemma_statement(name)
        assert statement, f"there is no lemma named {name}"
        return self.by(rules.lemma, name, tuple(lift(values[x.name]) for x in statement.symbols), each=each)

    def try_lemma(self, name: str, values: Mapping[Symbol, Expr]) -> Theorem | None:
        """The instance, if its conditions plainly hold."""
        try:
            return self.lemma(name, plainly, **{x.name: value for x, value in values.items()})
        except FAILURES:
            return None

    def parts(self, theorem: Theorem) -> list[Theorem]:
        whole = theorem.conclusion
        if whole.op != "and":
            return [theorem] * (whole is not TRUE)
        return [self._made(_step(rules.conjunct, whole, part), [theorem]) for part in whole.args]

    def fresh(self, name: str | Symbol, sort: Sort | Kind, *around: Expr) -> Symbol:
        """A symbol that is new here, and to the given trees."""
        return fresh(name, sort, *self.assumptions, *(fact.conclusion for fact in self.facts), *around)

    def once(self, key: Hashable, compute: Callable[[], _Value]) -> _Value:
        """The value, worked out only the first time that it is wanted under these facts."""
        if (value := self._place.known.get(key, _UNKNOWN)) is _UNKNOWN:
            value = self._place.known[key] = compute()
        return value

    def notes(self, key: Hashable, blank: Callable[[], _Value]) -> _Value:
        """A tactic's record of what it has tried under these facts. It is forgotten if the search begins again."""
        return self._place.notes.setdefault(key, blank())

    @property
    def samples(self) -> Samples:
        """Some points where the facts hold. They steer the search, and are never evidence."""
        return self.once(Samples, lambda: Samples([fact.conclusion for fact in self.facts], self.budget))

    def _premise(self, premise: Premise, each: Method | None) -> Theorem:
        there = self.assuming(*premise.assuming) if premise.assuming else self
        theorem = there.recall(premise.formula) or (each and each(there, premise.formula))
        return theorem or there.prove(premise.formula)

    def _made(self, step: Step, premises: Iterable[Theorem] = ()) -> Theorem:
        theorem = Theorem(step, premises)
        formula = theorem.conclusion
        known = self.search.proved.setdefault(formula, [])
        self.budget.spend(8 + min(formula.size, 2000) / 4)
        if step.rule is rules.remark:
            known.insert(0, theorem)
        elif not any(other.hypotheses <= theorem.hypotheses for other in known):
            known.append(theorem)
            if step.rule is not rules.part_of_a_truth or formula.op not in KIND_CLAIMS:
                self.search.unread.append(theorem)
        return theorem

    def _implying(self, claim: Expr) -> Sequence[Theorem]:
        search = self.search
        for theorem in search.unread:
            for each in consequences(theorem.conclusion):
                search.implying.setdefault(each, []).append(theorem)
        search.unread.clear()
        return search.implying.get(claim, ())

    def _dispatch(self, goal: Expr) -> Theorem | None:
        is_relation = goal.op in RELATIONS
        has_values: bool | None = None
        self._place.postponed.pop(goal, None)
        for tactic in self.search.tactics_for(goal):
            if goal.size < tactic.least_size:
                continue
            if tactic.given and self.once(_ops_in, self._ops_in_facts).isdisjoint(tactic.given):
                continue
            if depth := tactic.depth:
                if depth > self.depth or depth + self._place.postponed.get(goal, 0) > self.depth:
                    self.search.cutoffs += 1
                    continue
                if self.samples.refute(goal):
                    continue
            if is_relation and tactic.needs_values:
                if has_values is None:
                    has_values = not is_against_infinity(goal) and self.attempt(defined(goal)) is not None
                if not has_values:
                    continue
            waits = min(self._place.postponed.get(goal, 0), self.depth) if self.depth and not depth else 0
            if theorem := (self.at_depth(self.depth - waits) if waits else self)._run(tactic, goal):
                return self._made(_step(rules.remark, tactic.name, goal), [theorem]) if tactic.name else theorem
        return None

    def _ops_in_facts(self) -> frozenset[str]:
        return frozenset[str]().union(*(_ops_in(fact.conclusion) for fact in self.facts))

    def _run(self, tactic: Tactic, goal: Expr) -> Theorem | None:
        """A speculative tactic gets work in keeping with the depth, so that none starves the others."""
        method = load(tactic.method) if isinstance(tactic.method, str) else tactic.method
        try:
            if not tactic.depth:
                return (theorem := method(self, goal)) and self._checked(theorem, goal)
            there = self.at_depth(self.depth - tactic.depth)
            with self.budget.at_most(min(_FIRST_SHARE * _GROWTH**there.depth, self.budget.left * 3 / 4)):
                return self._checked(method(there, goal), goal)
            self.search.cutoffs += 1
            if rounds := self._place.postponed.get(goal):  # The likely way lacked only work.
                self.postpone(goal, min(rounds + 1, _LONGEST_WAIT))
        except FAILURES:
            pass
        return None

    def _checked(self, theorem: Theorem | None, goal: Expr) -> Theorem | None:
        if theorem is None or not theorem.hypotheses <= self.assumptions:
            return None
        if theorem.conclusion is goal:
            return theorem
        return self._made(_step(rules.restatement, theorem.conclusion, goal), [theorem])


@lru_cache(maxsize=1 << 14)
def _ops_in(tree: Expr) -> frozenset[str]:
    return frozenset([MATRICES if _is_a_matrix(tree) else tree.op]).union(*map(_ops_in, tree.children))


def _is_a_matrix(node: Expr) -> bool:
    return node.sort.kind is Kind.MATRIX if isinstance(node, Symbol) else node.op in ("eye", "outer", "diag", "matrix")


@cache
def load(name: str) -> Method:
    module, _, function = name.rpartition(".")
    return getattr(import_module(f".{module}", __package__), function)


def plainly(context: Context, goal: Expr) -> Theorem:
    """As ``each`` of a step, it leaves the premises to the cheap tactics."""
    if theorem := context.holds(goal):
        return theorem
    raise Stuck
