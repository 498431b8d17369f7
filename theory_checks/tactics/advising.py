"""Consults an oracle, and answers its questions by the tactics."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from ..budget import Budget, Exhausted
from ..kernel import rules
from ..kernel.theorem import Theorem
from ..oracles import inquire
from ..oracles.adviser import equality
from ..terms.build import substitute
from ..terms.sets import constraints
from ..terms.tree import Binder, Expr, Symbol
from .closed_forms import with_closed_forms
from .context import FAILURES, Context
from .rewriting import chained, right_side, simplified

_ORACLE_WORK = {"limits": 300_000, "enclosures": 600_000, "singularities": 60_000, "cells": 200_000}
_ADVICE_WORK, _WORK_A_CONDITION, _WORK_AN_EQUATION = 200_000, 6_000, 40_000
_DEPTH = 2
_Answer = TypeVar("_Answer")


def by_oracle(context: Context, name: str, subject: Expr) -> Theorem | None:
    """What the oracle finds. It cannot pause, so it is asked once, with work of its own beyond any tactic's share."""
    there = context if subject.free else Context(context.search)
    work = _ORACLE_WORK[name]

    def ask() -> Theorem | None:
        own, finding = Budget(work), None
        with there.with_own_work(_ADVICE_WORK):
            finding = inquire(name, subject, TacticsAsAdviser(there), own)
        with there.with_own_work(_ADVICE_WORK + work):
            there.budget.spend(work - own.left)
            return there.by(rules.oracle, name, finding.conclusion, finding.facts, work) if finding else None
        return None

    return there.once((by_oracle, name, subject), ask)


class TacticsAsAdviser:
    """Each answer is a theorem, which can then be recalled."""

    def __init__(self, context: Context) -> None:
        self.context = context.at_depth(_DEPTH)

    def confirms(self, formula: Expr) -> bool:
        work = _WORK_A_CONDITION if formula.op in ("<", "<=", "!=", "and", "or") else _WORK_AN_EQUATION
        if formula.is_plain and self._within(work, lambda: self.context.samples.refute(formula)):
            return False
        return bool(self._within(work, lambda: self.context.holds(formula) or self.context.attempt(formula)))

    def simpler(self, term: Expr, x: Symbol | None) -> Expr:
        found = self._within(_WORK_AN_EQUATION, lambda: self._plainer(term) if x is None else self._closed(term, x))
        return found or term

    def _plainer(self, term: Expr) -> Expr:
        closed = with_closed_forms(self.context, term)
        plain = simplified(self.context.at_depth(0), right_side(closed) if closed else term)
        return right_side(chained(self.context, closed, plain) if closed else plain)

    def _closed(self, node: Expr, x: Symbol) -> Expr:
        y = self.context.fresh("y", x.sort, node)
        [domain] = equality(node, node, x).args
        equation = with_closed_forms(self.context.assuming(*constraints(y, domain)), substitute(node, {x: y}))
        if equation is None:
            return node
        value = substitute(right_side(equation), {y: x})
        claim = equality(node, value, x)
        assert isinstance(claim, Binder)
        self.context.by(rules.generalisation, claim, y)
        return value

    def _within(self, work: float, method: Callable[[], _Answer]) -> _Answer | None:
        with suppress(Exhausted, *FAILURES), self.context.budget.at_most(work):
            return method()
        return None
