"""Shows a goal from its premises, or else by comparing its opaque terms, which leaves goals to show in the same way."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ...terms.logic import ORDERS, all_of, conjuncts, implies
from ...terms.sorts import IllSorted
from ...terms.tree import Expr, Kind, Symbol
from ..meaning.opaque import is_fixed
from .attempt import Attempt
from .comparisons import IMPLIES, Comparison, comparisons
from .explicit import written_out
from .moves import moves
from .premises import Premise, Setting

_QUICK, _WORK, _LONG, _DEPTH = 12_000, 25_000, 60_000, 2
_OF_SUMS = ("the sums", "a sum", "Jensen", "the Cauchy")
_DEEPEST, _MOST_GOALS, _MOST_FAILURES, _MOST_NODES = 4, 12, 3, 1500
_SUPPOSED = "it is supposed"


class Search:
    """``settings`` has the paper's own names first, and its definitions written out last."""

    def __init__(self, setting: Setting) -> None:
        self.settings = [each for each in (setting, setting.unfolding()) if each]
        self._shown: dict[tuple[Expr, tuple[Expr, ...]], list[Premise] | None] = {}
        self._failures = self._nodes = 0

    def attempts(self, goal: Expr) -> Iterator[Attempt]:
        return (Attempt(setting, goal, setting.premises(goal)) for setting in self.settings)

    def outright(self, attempt: Attempt) -> list[Premise] | None:
        if not attempt.obstacle and (used := attempt.proof(_WORK, _DEPTH)) is not None:
            return used
        if equations := written_out(attempt.reduced, attempt.setting):
            plain = [premise for premise in attempt.offered if not premise.law.startswith(_OF_SUMS)]
            if not (explicit := Attempt(attempt.setting, attempt.written, [*equations, *plain])).failure:
                return explicit.proof(_LONG, _DEPTH + 1)
        return None

    def proof(self, goal: Expr) -> list[Premise] | None:
        for attempt in self.attempts(goal):
            if (used := self.outright(attempt)) is not None:
                return used
        return self.by_comparing(goal)

    def by_comparing(self, goal: Expr, given: tuple[Expr, ...] = (), depth: int = 0) -> list[Premise] | None:
        if not depth:
            self._shown.clear()
            self._failures = self._nodes = 0
        lemmas: dict[Expr, Premise] = {}
        for setting, comparison in self._comparisons(goal, depth) if goal.op in (*ORDERS, "==") else ():
            if self._failures >= _MOST_FAILURES or self._nodes > _MOST_NODES:
                break
            with suppress(IllSorted, ArithmeticError):
                if comparison.conclusion not in lemmas and (lemma := self._lemma(setting, comparison, given, depth)):
                    lemmas[comparison.conclusion] = lemma
                    known = [*lemmas.values(), *(Premise(each, law=_SUPPOSED) for each in given)]
                    if (used := self.outright(Attempt(setting, goal, setting.premises(goal, known)))) is not None:
                        return _listed(used)
        return None

    def _comparisons(self, goal: Expr, depth: int) -> Iterator[tuple[Setting, Comparison]]:
        index, (first, last) = (
            Symbol(f"index{depth + 1}", Kind.INTEGER, "typical"),
            self.settings[:1] + self.settings[-1:],
        )
        goals = dict.fromkeys((goal, *first.remainders(goal)), first)
        for setting, each in [(setting, each) for setting in (first, last) for each in goals]:
            goals.setdefault(setting.expanded(each), setting)
        for each, setting in goals.items() if depth < _DEEPEST else ():
            yield from ((setting, found) for found in moves(each, index, setting))
            yield from ((setting, found) for found in comparisons(each, index, first.members))

    def _lemma(self, setting: Setting, comparison: Comparison, given: tuple[Expr, ...], depth: int) -> Premise | None:
        basis: list[Premise] = []
        for goal in comparison.goals:
            supposed, inner = (conjuncts(goal.args[0]), goal.args[1]) if goal.op == "Implies" else ((), goal)
            key = inner, (*filter(is_fixed, given), *supposed)  # An event that is supposed says nothing of a mean.
            if key not in self._shown and len(self._shown) < _MOST_GOALS and setting.may_show(inner):
                self._shown[key] = None
                self._shown[key] = self._inner_proof(*key, depth + 1)
            if (used := self._shown.get(key)) is None:
                return None
            own = {setting.abstraction(each) for each in supposed}
            if comparison.law == IMPLIES and own.isdisjoint(each.formula for each in used):
                return None  # Then a line that only describes an event has been taken for a fact.
            basis += [each for each in used if each.law != _SUPPOSED or each.formula not in own]
        hypothesis = setting.abstraction(all_of(*comparison.goals)) if comparison.goals else None
        return Premise(comparison.conclusion, law=comparison.law, hypothesis=hypothesis, basis=tuple(basis))

    def _inner_proof(self, goal: Expr, given: tuple[Expr, ...], depth: int) -> list[Premise] | None:
        """What fails with the definitions written out is not tried without them."""
        known = [Premise(each, law=_SUPPOSED) for each in given]
        self._nodes += self.settings[-1].expanded(goal).size
        for setting in reversed(self.settings):
            attempt = Attempt(setting, goal, setting.premises(goal, known))
            if attempt.obstacle:
                break
            if (used := attempt.proof(_QUICK, _DEPTH)) is not None:
                return used
            self._failures += setting is self.settings[0]
        return self.by_comparing(goal, given, depth)


def _listed(premises: list[Premise]) -> list[Premise]:
    """Each conclusion of a comparison as the instance of its law, after the premises that gave its hypothesis."""
    found: dict[Expr, Premise] = {}
    for premise in premises:
        formula = implies(premise.hypothesis, premise.formula) if premise.hypothesis else premise.formula
        for each in (*premise.basis, replace(premise, formula=formula, hypothesis=None, basis=())):
            found.setdefault(each.formula, each)
    return list(found.values())
