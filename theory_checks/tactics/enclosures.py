"""Settles what has no free symbol by rigorous evaluation, where that needs an oracle."""

from ..kernel.theorem import Theorem
from ..oracles import subject_of
from ..semantics.definedness import is_against_infinity
from ..terms.logic import ASYMPTOTICS
from ..terms.tree import INFINITIES, Binder, Expr, walk
from .advising import by_oracle
from .context import Context


def by_enclosures(context: Context, goal: Expr) -> Theorem | None:
    """A relation, or that a term is defined or real. Balls never show that an integral has exactly some value."""
    operators = _operators(goal)
    if goal.free or (goal.op == "==" and not is_against_infinity(goal) and any(map(_is_endless, operators))):
        return None
    if any(inner.op == "Expect" for node in operators if node.op == "Expect" for inner in walk(node.body)):
        return None  # A multiple integral is too slow. The inner expectation must be worked out first.
    return evaluated(context, goal)


def evaluated(context: Context, goal: Expr) -> Theorem | None:
    """A closed formula, or that one fails, by the narrowest oracle that knows its operators."""
    operators = {node.op for node in _operators(goal)}
    name = "limits" if operators and operators <= {"Limit", *ASYMPTOTICS} else "enclosures"
    theorem = by_oracle(context, name, subject_of(goal))
    return theorem if theorem and theorem.conclusion is goal else None


def _operators(formula: Expr) -> list[Binder]:
    return [node for node in walk(formula) if isinstance(node, Binder)]


def _is_endless(node: Binder) -> bool:
    return node.op not in ("Sum", "Product", "Derivative") or any(end in INFINITIES for end in node.args)
