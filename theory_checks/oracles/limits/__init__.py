"""The oracle for limits and orders of growth, by Gruntz's method. docs/proofs.md describes it."""

from contextlib import suppress

from ...budget import Budget
from ...numerics.values import Infinite, Undecided, Undefined, Value
from ...terms.logic import ASYMPTOTICS, equal, fails
from ...terms.text import abridged
from ...terms.tree import INFINITIES, INFINITY, Binder, Expr
from .. import Account
from ..adviser import Advice
from ..evaluation import Evaluator


def establish(subject: Expr, advice: Advice, budget: Budget) -> tuple[Expr, Account] | None:
    """The value of a limit, or whether an order of growth holds, or the truth of a closed formula that has them."""
    from .approaches import decide_order, find_limit

    if not isinstance(subject, Binder) or subject.op not in ("Limit", *ASYMPTOTICS):
        return LimitEvaluator.established(subject, advice, budget)
    with suppress(Undefined):
        if subject.op == "Limit" and (value := find_limit(subject, advice, budget)):
            return equal(subject, value), Account("expansion", (f"{subject} == {value}, by asymptotic expansion",))
    if subject.op != "Limit" and (found := decide_order(subject, advice, budget)):
        holds, reason = found
        line = f"{subject}{'' if holds else ' fails'}: by asymptotic expansion, {reason}"
        return subject if holds else fails(subject), Account("expansion", (line,))
    return None


class LimitEvaluator(Evaluator):
    def _operator(self, node: Binder) -> Value:
        if node.op != "Limit":
            return super()._operator(node)
        from .approaches import find_limit

        found = find_limit(self._with_exact_parameters(node), self.advice, self.budget)
        if found is None:
            raise Undecided(f"no limit was derived for {abridged(node)}")
        if found in INFINITIES:
            raise Infinite(f"{abridged(node)} is {found}", 1 if found is INFINITY else -1)
        return self.value(found)

    def _predicate(self, formula: Expr) -> bool | None:
        if not isinstance(formula, Binder) or formula.op not in ASYMPTOTICS:
            return super()._predicate(formula)
        from .approaches import decide_order

        found = decide_order(self._with_exact_parameters(formula), self.advice, self.budget)
        if found is None:
            raise Undecided(f"no expansion was derived for {abridged(formula)}")
        holds, self.remarks[formula] = found
        return holds

    def _with_exact_parameters(self, node: Binder) -> Binder:
        if node.args[0] not in INFINITIES:
            self.finite(node.args[0])
        closed = self.closed(node)
        if not isinstance(closed, Binder):
            raise Undecided("a limit needs exact parameters")
        return closed
