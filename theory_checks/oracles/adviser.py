"""How an oracle learns what it cannot work out itself: a sign, an exact zero, a simpler form."""

from collections.abc import Collection
from contextlib import suppress
from typing import Protocol

from flint import ctx, fmpq

from ..budget import Budget, Exhausted
from ..numerics.point import Evaluator
from ..numerics.values import Undecided, Undefined
from ..terms.logic import equal, for_all
from ..terms.sets import integer_range, interval
from ..terms.tree import FALSE, INFINITY, ONE, TRUE, Binder, Expr, Kind, Number, Symbol

_BITS, _WORK_IN_BALLS = 128, 5_000


class Adviser(Protocol):
    """It is not trusted: each answer becomes a premise of the oracle's step. It spends no work of the oracle's."""

    def confirms(self, formula: Expr) -> bool: ...

    def simpler(self, term: Expr, x: Symbol | None) -> Expr:
        """A term that is equal to this one; for each x from 1 on, if x is given. The term itself says nothing."""


class KnownFacts:
    """The adviser of a replay, which only looks a question up."""

    def __init__(self, facts: Collection[Expr] = ()) -> None:
        self.facts = frozenset(facts)
        equations = (fact.body if isinstance(fact, Binder) else fact for fact in facts)
        self.equal = {equation.args[0]: equation.args[1] for equation in equations if equation.op == "=="}

    def confirms(self, formula: Expr) -> bool:
        return formula in self.facts

    def simpler(self, term: Expr, x: Symbol | None) -> Expr:
        other = self.equal.get(term, term)
        return other if equality(term, other, x) in self.facts else term


def equality(term: Expr, other: Expr, x: Symbol | None) -> Expr:
    if x is None:
        return equal(term, other)
    return for_all(x, (integer_range if x.kind is Kind.INTEGER else interval)(ONE, INFINITY), equal(term, other))


class Advice:
    """Puts each question once, and keeps the ``facts`` that it is told. So a replay from them goes the same way."""

    def __init__(self, adviser: Adviser | None = None) -> None:
        self.adviser = adviser or KnownFacts()
        self.facts: dict[Expr, None] = {}
        self._truths: dict[Expr, bool] = {TRUE: True, FALSE: False}
        self._terms: dict[Expr, Expr] = {}

    def holds(self, formula: Expr) -> bool:
        """Whether it is known to be defined and true."""
        if formula.op == "==" and not isinstance(formula.args[0], Number):  # It must not be taken for a simpler form.
            formula = equal(0, formula.args[0] - formula.args[1])
        if formula not in self._truths:
            truth = None if formula.free else _in_balls(formula)
            if truth is None and (truth := self.adviser.confirms(formula)):
                self.facts[formula] = None
            self._truths[formula] = bool(truth)
        return self._truths[formula]

    def simpler(self, term: Expr, x: Symbol | None = None) -> Expr:
        """If the answer is another term, both are defined."""
        if term not in self._terms:
            other = self.adviser.simpler(term, x) if term.children else term
            self._terms[term] = other if other.free <= term.free else term
            if self._terms[term] is not term:
                self.facts[equality(term, other, x)] = None
        return self._terms[term]


def _in_balls(formula: Expr) -> bool | None:
    with ctx.workprec(_BITS), suppress(Undecided, Exhausted):
        try:
            return Evaluator({}, Budget(_WORK_IN_BALLS)).truth(formula)
        except Undefined:
            return False
    return None


def exact_value(term: Expr) -> fmpq | None:
    """Of a closed term, where plain evaluation finds it to be rational."""
    with ctx.workprec(_BITS), suppress(Undecided, Undefined, Exhausted):
        value = Evaluator({}, Budget(_WORK_IN_BALLS)).value(term)
        return value if isinstance(value, fmpq) else None
    return None
