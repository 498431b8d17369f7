"""Works out the derivatives in a relation."""

from collections.abc import Iterator

from ..semantics.calculus import NoDerivative, derivative
from ..terms.build import replace, substitute
from ..terms.logic import ORDERS, all_of, branches, conjuncts, equal, less, negate
from ..terms.tree import FALSE, Binder, Expr, Kind, as_integer
from ..terms.variables import Variable
from .cases import evaluated_parts
from .definedness import analytic_at_the_point, continuous_where, defined, holds, smooth_where
from .proof import Proof
from .scope import Scope, first, resting_on

_HIGHEST_ORDER = 8


def with_a_derivative_taken(scope: Scope, goal: Expr) -> Proof | None:
    node = next((node for node in evaluated_parts(goal) if node.op == "Derivative"), None)
    if not isinstance(node, Binder):
        return None
    if node.body.op == "Piecewise":
        return first(_by_a_branch(scope, goal, node))
    point, count = node.args[0], as_integer(node.args[1])
    if count is None or not 0 <= count <= _HIGHEST_ORDER or smooth_where(node.body, node.variable) is FALSE:
        return None
    slope = node.body
    try:
        for _ in range(count):
            scope.budget.spend(slope.size)
            slope = derivative(slope, node.variable)
    except NoDerivative:
        return None
    analytic = analytic_at_the_point(scope, node)
    proof = analytic and scope.prove(replace(goal, {node: substitute(slope, {node.variable: point})}))
    return resting_on([analytic, proof], "derivative", "{}, with the derivative worked out", goal)


def _by_a_branch(scope: Scope, goal: Expr, node: Binder) -> Iterator[Proof | None]:
    """A function in pieces is one of its branches near the point, or even everywhere."""
    facts, x, body = scope.facts.under(Variable(node.variable), node.body)
    line, conditions = scope.within(facts), body.args[1::2]
    for position, (value, condition) in enumerate(branches(body)):
        selected = conjuncts(all_of(*map(negate, conditions[:position]), condition))
        reason = None
        if x.kind is Kind.REAL and all(part.op in ORDERS for part in selected):
            # A strict inequality between functions that are continuous on the whole line holds near the point too.
            strictly = all_of(*(less(*part.args) for part in selected))
            gaps = [part.args[1] - part.args[0] for part in selected]
            if all(defined(line, part) for part in selected) and all(
                holds(line, continuous_where(gap, x, facts)) for gap in gaps
            ):
                reason = scope.prove(substitute(strictly, {x: node.args[0]}))
        if reason := reason or line.prove(equal(body, value)):
            proof = scope.prove(replace(goal, {node: Binder("Derivative", x, value, node.args)}))
            yield resting_on([reason, proof], "derivative", "{}, as near the point the function is {}", goal, value)
