"""The oracles, with these provers for their adviser."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ..budget import Budget, Exhausted
from ..numerics.values import Undefined, Value
from ..oracles import enclosures
from ..oracles.adviser import Advice
from ..terms.tree import ONE, Binder, Expr, Number, Symbol
from ..terms.variables import Variable
from .facts import Facts
from .proof import Proof


class OldProvers:
    def __init__(self, facts: Facts, budget: Budget) -> None:
        self.facts, self.budget = facts, budget

    def confirms(self, formula: Expr) -> bool:
        from ..algebra import is_zero
        from .definedness import prove_defined
        from .goals import prove

        with suppress(Exhausted), self.budget.at_most(4_000 if formula.op in ("<", "<=", "!=") else 40_000):
            if formula.op in ("Defined", "Real"):
                return bool(prove_defined(formula.args[0], self.facts, self.budget, formula.op == "Real"))
            if formula.op == "ForAll":
                while isinstance(formula, Binder):
                    formula = formula.body
                formula = formula.args[1]
            if formula.op == "==":
                return is_zero(formula.args[1] - formula.args[0], self.facts, self.budget)
            return formula.op != "Integer" and bool(prove(formula, self.facts, self.budget))
        return False

    def simpler(self, term: Expr, x: Symbol | None) -> Expr:
        from ..algebra import simplify
        from ..closed_forms import eliminate

        with suppress(Exhausted):
            if x is None:
                return simplify(term, self.facts, self.budget)
            return (eliminate(term, self.facts.declare(Variable(x, ONE)), self.budget) or [term])[0]
        return term


def limit(expr: Expr, variable: Symbol, point: Expr, side: int, facts: Facts, budget: Budget) -> Expr | None:
    from ..oracles.limits.approaches import find_limit

    with suppress(Undefined):
        node = Binder("Limit", variable, expr, (point, Number(side)))
        return find_limit(node, Advice(OldProvers(facts, budget)), budget)
    return None


def prove_asymptotic(node: Binder, facts: Facts, budget: Budget) -> Proof | None:
    from ..oracles.limits.approaches import decide_order

    found = decide_order(node, Advice(OldProvers(facts, budget)), budget)
    return Proof("expansion", "{}: by asymptotic expansion, {}", (node, found[1])) if found and found[0] else None


def decide(formula: Expr, values: Mapping[Any, Any], budget: Budget | None = None) -> bool | None:
    budget = budget or Budget(400_000)
    return enclosures.decide(formula, values, budget, Advice(OldProvers(Facts(), budget)))


def enclosure(expr: Expr, values: Mapping[Any, Any], budget: Budget) -> Value:
    return enclosures.enclosure(expr, values, budget, Advice(OldProvers(Facts(), budget)))


def vanishes(constant: Expr, budget: Budget) -> bool:
    return enclosures.Evaluator({}, budget, advice=Advice(OldProvers(Facts(), budget))).vanishes(constant)
