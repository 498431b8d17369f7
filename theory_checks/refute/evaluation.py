"""Rigorous evaluation, with the tactics to advise it where balls cannot decide."""

from collections.abc import Mapping
from functools import cached_property
from math import inf
from typing import Any

from ..budget import Budget
from ..numerics.values import Value
from ..oracles import enclosures
from ..oracles.adviser import Advice, Adviser
from ..terms.tree import Expr, Symbol


class _WhenAsked:
    """Most points raise no question, and then the tactics are not even loaded."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    @cached_property
    def adviser(self) -> Adviser:
        from ..tactics.advising import TacticsAsAdviser
        from ..tactics.dispatch import start

        return TacticsAsAdviser(start((), self.budget))

    def confirms(self, formula: Expr) -> bool:
        return self.adviser.confirms(formula)

    def simpler(self, term: Expr, x: Symbol | None) -> Expr:
        return self.adviser.simpler(term, x)


def advice(budget: Budget) -> Advice:
    return Advice(_WhenAsked(budget))


def decide(formula: Expr, values: Mapping[Any, Any], budget: Budget | None = None) -> bool | None:
    budget = budget or Budget(inf)
    return enclosures.decide(formula, values, budget, advice(budget))


def enclosure(expr: Expr, values: Mapping[Any, Any], budget: Budget | None = None) -> Value:
    budget = budget or Budget(inf)
    return enclosures.enclosure(expr, values, budget, advice(budget))
