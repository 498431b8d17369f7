"""Shows a goal from its premises, or else strips what its sides share, and shows what is left in the same way."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from ...kernel.algebra import gap
from ...polynomial.normal import normal_form
from ...terms.build import substitute
from ...terms.logic import ORDERS, RELATIONS, all_of, conjuncts, implies
from ...terms.sorts import IllSorted
from ...terms.tree import Binder, Expr, Kind, Symbol, walk
from ..meaning.opaque import Operator, is_fixed, is_opaque, name_of, outermost
from .attempt import Attempt
from .comparisons import IMPLIES, comparisons, descents
from .congruence import Descent, is_plain, without_factors
from .explicit import written_out
from .extremes import attained
from .laws import LINEARITY, TERMWISE, Comparison, proviso
from .members import Members
from .moves import moves
from .parts import Parts, has_parts
from .premises import WRITTEN, Premise, Setting
from .rewriting import rewritings, rules_of
from .termwise import outwards

_QUICK, _WORK, _LONG, _DEPTH = 12_000, 18_000, 60_000, 2
_MOST_DETOURS, _MOST_FAILURES, _MOST_NODES, _MOST_FACTS = 2, 3, 1500, 20
_DEEPEST = 12
"""Stripping a factor may bring another in, so the descent to what a step needs could go on for ever."""
_SMALL, _LARGE = 4, 25
"""The tactics fail at once on a small goal. On a large one each unit of work takes longer, and seldom helps."""
_ATTEMPT, _VISIT = 60, 5
"""What each costs, in nodes, besides the size of its goal."""
_SUPPOSED = "it is supposed"
Used = list[Premise] | None


class Place(NamedTuple):
    """What holds where a smaller goal stands."""

    given: tuple[Expr, ...] = ()
    events: tuple[Expr, ...] = ()

    def inside(self, way: Descent | Comparison, supposed: Iterable[Expr]) -> "Place":
        """An event that is supposed says nothing of a mean, unless it only places a point that is not random."""
        given = [each for each in self.given if way.is_pointwise or is_fixed(each)]
        events = [each for each in self.events if way.is_pointwise or _places_a_point(each)]
        return Place((*given, *supposed), (*events, *way.events))


class Shortfall(NamedTuple):
    """The goal follows from the premises and what it ``needs``."""

    needs: Expr
    premises: list[Premise]


class Search:
    """``settings`` has the paper's own names first, and its definitions written out last."""

    def __init__(self, setting: Setting) -> None:
        self.settings = [each for each in (setting, setting.unfolding()) if each]
        self._flat = setting.abstraction
        self._proofs: dict[tuple[Expr, Place], list[Premise]] = {}
        self._detours: dict[tuple[Expr, Place], int] = {}
        """How many a goal was allowed when it failed."""
        self._failed: dict[object, Attempt] = {}
        self._failures = self._nodes = 0

    def attempts(self, goal: Expr) -> Iterator[Attempt]:
        for setting in self.settings:
            self._failed[self._key(goal, [])] = attempt = Attempt(setting, goal, setting.premises(goal))
            yield attempt

    def outright(self, attempt: Attempt, work: int = _WORK) -> Used:
        for prove in () if attempt.obstacle else (attempt.proof_with_numbers, attempt.proof):
            if (used := prove(work, _DEPTH)) is not None:
                return used
        as_written = written_out(attempt.goal, attempt.setting)
        # Linearity puts an integrand over one denominator, which undoes the author's partial fractions.
        is_an_integral = any(each.formula.args[1].op == "Integral" for each in as_written)
        if equations := as_written if is_an_integral else written_out(attempt.reduced, attempt.setting):
            plain = [premise for premise in attempt.offered if not self._relates_operators(premise)]
            if not (explicit := Attempt(attempt.setting, attempt.written, [*equations, *plain])).failure:
                has_a_sum = any(isinstance(each.formula.args[1], Binder) for each in equations)
                return explicit.proof(_LONG * work // _WORK if has_a_sum else work, _DEPTH + 1)
        return None

    def _relates_operators(self, premise: Premise) -> bool:
        """Such an instance of a law only distracts the tactics from sums that are written out."""
        terms = (self._flat.terms.get(x, x) for x in premise.formula.free)
        return not premise.lines and premise.formula.op != "==" and sum(bool(Operator.of(term)) for term in terms) > 1

    def proof(self, goal: Expr) -> Used:
        for attempt in self.attempts(goal):
            if (used := self.outright(attempt)) is not None:
                return used
        return self.by_comparing(goal)

    def by_comparing(self, goal: Expr) -> Used:
        """The plainest ways come first, at every depth, and then those that take one detour more."""
        self._failures = self._nodes = 0
        for detours in range(_MOST_DETOURS + 1):
            if (used := self._shown(goal, Place(), detours)) is not None:
                used = _listed(used)
                said = Attempt(self.settings[0], goal, [each for each in used if each.lines or each.law == WRITTEN])
                return used if said.has_a_point else None
        return None

    def shortfall(self, goal: Expr) -> Shortfall | None:
        """What is not shown once all that the sides share is stripped, if that is less than the goal."""
        self._failures = self._nodes = 0
        with suppress(IllSorted, ArithmeticError):
            needs, used = self._left_over(goal, Place())
            if needs and any(premise.law for premise in used):
                return Shortfall(self._flat(all_of(*needs)), _listed(used))
        return None

    def _left_over(self, goal: Expr, place: Place, depth: int = 0) -> tuple[list[Expr], list[Premise]]:
        if (used := self._shown(goal, place, 0)) is not None:
            return [], used
        descent = _stripped(goal) or next((each for each in self._descents(goal, place) if each.is_aligned), None)
        if not descent or depth > _DEEPEST:
            return [goal], []
        found = [
            self._left_over(inner, place.inside(descent, supposed), depth + 1)
            for supposed, inner in map(_split, descent.goals)
        ]
        basis = [premise for _, used in found for premise in used if premise.law != _SUPPOSED]
        needs = list(dict.fromkeys(need for needs, _ in found for need in needs))
        is_shorter = not descent.law or sum(need.size for need in needs) < goal.size
        return (needs, self._concluded(goal, descent, basis)) if is_shorter else ([goal], [])

    @cached_property
    def _forms(self) -> set[object]:
        facts = self.settings[0].facts[:_MOST_FACTS]
        return {_form(fact.tree) for fact in facts if fact.tree.op in RELATIONS}

    @property
    def _is_spent(self) -> bool:
        return self._failures >= _MOST_FAILURES or self._nodes > _MOST_NODES

    def _shown(self, goal: Expr, place: Place, detours: int) -> Used:
        if is_plain(goal):
            return []
        if (key := (goal, place)) not in self._proofs and self._detours.get(key, -1) < detours and not self._is_spent:
            self._detours[key] = detours
            self._nodes += _VISIT
            with suppress(IllSorted, ArithmeticError):
                for used in self._ways(goal, place, detours) if self.settings[0].may_show(goal) else ():
                    if used is not None:
                        return self._proofs.setdefault(key, used)
                    if self._is_spent:
                        break
        return self._proofs.get(key)

    def _ways(self, goal: Expr, place: Place, detours: int) -> Iterator[Used]:
        """The outcome of each in turn. A variant, a rewriting and a second guess each take a detour."""
        if goal.op not in (*ORDERS, "=="):
            yield self._inner_proof(goal, _supposed(place))
            return
        if stripped := _stripped(goal):
            if _form(goal) in self._forms:
                yield self._inner_proof(goal, _supposed(place))
            yield self._descended(goal, stripped, place, detours)
            if not detours or all(self._shown(sign, place, 0) is not None for sign in stripped.goals[1:]):
                return  # The stripped goal is as good as this one.
            detours -= 1
        for setting, variant in self._variants(goal) if detours else ():
            yield self._unfolded(goal, setting, variant, place, detours - 1)
        found = self._descents(goal, place)
        yield from (self._descended(goal, each, place, detours) for each in found if each.is_aligned)
        known = [*_supposed(place), *self._extremes(goal, place)]
        yield self._inner_proof(goal, known)
        index = _index(goal, place)
        laws = list(moves(goal, index, self.settings[0]))
        yield from self._with_lemmas(goal, [each for each in laws if not each.goals], known, place, detours)
        for descent in self._rewritings(goal, known) if detours else ():
            yield self._descended(goal, descent, place, detours - 1)
        for rank, descent in enumerate(found):
            if not descent.is_aligned and (left := detours - bool(rank)) >= 0:
                yield self._descended(goal, descent, place, left)
        others = chain(laws, comparisons(goal, index, self._members(place)))
        yield from self._with_lemmas(goal, others, known, place, detours)

    def _with_lemmas(
        self, goal: Expr, found: Iterable[Comparison], known: list[Premise], place: Place, detours: int
    ) -> Iterator[Used]:
        """Each conclusion that is shown is added to what is ``known``."""
        for comparison in found:
            is_new = all(each.formula is not comparison.conclusion for each in known)
            if is_new and (lemma := self._lemma(comparison, place, detours - (not comparison.law))):
                known.append(lemma)
                yield self._inner_proof(goal, known)

    def _descents(self, goal: Expr, place: Place) -> list[Descent]:
        return list(descents(goal, _index(goal, place))) if goal.op in (*ORDERS, "==") else []

    def _members(self, place: Place) -> Members:
        return self.settings[0].members.knowing(place.events)

    def _descended(self, goal: Expr, descent: Descent, place: Place, detours: int) -> Used:
        basis = self._basis(descent, place, detours)
        return None if basis is None else self._concluded(goal, descent, basis)

    def _concluded(self, goal: Expr, descent: Descent, basis: list[Premise]) -> list[Premise]:
        if not descent.law:
            return basis
        goals, conclusion = [each for each in descent.goals if not is_plain(each)], self._flat(goal)
        formula = implies(self._flat(all_of(*goals)), conclusion) if goals else conclusion
        return [*basis, Premise(formula, law=descent.law + proviso(goal) * (descent.law == TERMWISE))]

    def _lemma(self, comparison: Comparison, place: Place, detours: int) -> Premise | None:
        if detours < 0 or (basis := self._basis(comparison, place, detours)) is None:
            return None
        goals = [each for each in comparison.goals if not is_plain(each)]
        hypothesis = self._flat(all_of(*goals)) if goals else None
        return Premise(comparison.conclusion, law=comparison.law, hypothesis=hypothesis, basis=tuple(basis))

    def _basis(self, way: Descent | Comparison, place: Place, detours: int) -> Used:
        basis: list[Premise] = []
        for supposed, inner in map(_split, way.goals):
            if (used := self._shown(inner, place.inside(way, supposed), detours)) is None:
                return None
            own = {self._flat(each) for each in supposed}
            if way.law == IMPLIES and own.isdisjoint(each.formula for each in _listed(used)):
                return None  # Then a line that only describes an event has been taken for a fact.
            basis += [each for each in _listed(used) if each.law != _SUPPOSED or each.formula not in own]
        return basis

    def _extremes(self, goal: Expr, place: Place) -> list[Premise]:
        """The bounds that the extrema of the goal put on its other terms."""
        found = attained(goal, self._members(place)) if goal.op in ORDERS else ()
        return list(filter(None, (self._lemma(each, place, 0) for each in dict.fromkeys(found))))

    def _variants(self, goal: Expr) -> Iterator[tuple[Setting, Expr]]:
        """With its definitions written out, its operators taken apart, or its means brought to the front."""
        first, last = self.settings[0], self.settings[-1]
        seen = [normal_form(gap(goal))]
        variants = (last, last.definitions.unfolded(goal)[0]), (first, first.expanded(goal)), (first, outwards(goal))
        for setting, variant in variants:
            if any(map(is_opaque, outermost(variant))) and (form := normal_form(gap(variant))) not in seen:
                seen.append(form)
                yield setting, variant

    def _unfolded(self, goal: Expr, setting: Setting, variant: Expr, place: Place, detours: int) -> Used:
        if (basis := self._shown(variant, place, detours)) is None:
            return None
        known = _supposed(place)
        known.append(Premise(variant, hypothesis=self._flat(variant), basis=tuple(basis)))
        return Attempt(setting, goal, setting.stated(goal, known)).proof(_WORK, _DEPTH)

    def _rewritings(self, goal: Expr, known: Sequence[Premise]) -> list[Descent]:
        if not (attempt := self._failed.get(self._key(goal, known))):
            return []
        offered = (each for each in attempt.offered if each.law != WRITTEN and not each.law.startswith(LINEARITY))
        rules = [rule for each in offered for rule in rules_of(substitute(each.formula, self._flat.terms))]
        has_an_operator = any(map(Operator.of, walk(goal)))
        facts = (fact for fact in self.settings[0].facts[:_MOST_FACTS] if has_an_operator or fact.tree.op == "==")
        rules += [rule for fact in facts for rule in rules_of(fact.tree, fact.general | fact.summed)]
        self._nodes += len(rules)
        return rewritings(goal, rules, is_shallow_of_use=not attempt.obstacle)

    def _key(self, goal: Expr, known: Sequence[Premise]) -> object:
        return _form(self.settings[-1].expanded(goal)), *(each.formula for each in known)

    def _inner_proof(self, goal: Expr, known: Sequence[Premise]) -> Used:
        """What fails at a point with the definitions written out is not tried without them."""
        if (key := self._key(goal, known)) in self._failed:
            return None
        for setting in reversed(self.settings):
            self._nodes += _ATTEMPT + setting.expanded(goal).size
            attempt = Attempt(setting, goal, setting.premises(goal, known))
            if (used := self.outright(attempt, _QUICK * _LARGE // max(_LARGE, attempt.reduced.size))) is not None:
                return used
            if attempt.obstacle:
                break
            size = attempt.reduced.size
            self._failures += size > (_SMALL if setting is self.settings[0] else _LARGE)
        self._failed[key] = attempt
        return None


def _places_a_point(event: Expr) -> bool:
    return is_fixed(event) or (
        name_of(event) == "# in #" and name_of(event.args[1]) == "point" and is_fixed(event.args[1])
    )


def _supposed(place: Place) -> list[Premise]:
    return [Premise(each, law=_SUPPOSED) for each in place.given]


def _form(formula: Expr) -> object:
    """The same for two relations that differ by a numerical factor, or by terms that cancel."""
    scale, form = normal_form(gap(formula)).primitive
    return formula.op, formula.op == "==" or scale > 0, form


def _stripped(goal: Expr) -> Descent | None:
    descent = without_factors(Parts(goal)) if has_parts(goal) else None
    return descent if descent and descent.goals[:1] != (goal,) else None


def _split(goal: Expr) -> tuple[Sequence[Expr], Expr]:
    return (conjuncts(goal.args[0]), goal.args[1]) if goal.op == "Implies" else ((), goal)


def _index(goal: Expr, place: Place) -> Symbol:
    """A symbol with more marks after its name than any that is in use."""
    names = (x.name for tree in (goal, *place.given, *place.events) for x in tree.free if x.origin == "typical")
    depth = max((len(name) - len(name.rstrip("_")) for name in names), default=0)
    return Symbol("index" + "_" * (depth + 1), Kind.INTEGER, "typical")


def _listed(premises: list[Premise]) -> list[Premise]:
    """Each conclusion of a comparison as the instance of its law, after the premises that gave its hypothesis."""
    found: dict[Expr, Premise] = {}
    for premise in premises:
        formula = implies(premise.hypothesis, premise.formula) if premise.hypothesis else premise.formula
        own = [replace(premise, formula=formula, hypothesis=None, basis=())] * bool(premise.law or premise.lines)
        for each in (*_listed([*premise.basis]), *own):
            found.setdefault(each.formula, each)
    return list(found.values())
