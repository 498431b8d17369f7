"""Sums the step before over its index, or takes its mean. The bodies are compared as they stand."""

from collections.abc import Iterator
from itertools import chain

from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical
from ...semantics.definedness import is_against_infinity
from ...tactics.context import Context
from ...tactics.known_results import with_instances_for
from ...terms.arithmetic import add
from ...terms.build import replace
from ...terms.general import OUTCOME
from ...terms.logic import ORDERS
from ...terms.sorts import shape
from ...terms.tree import INFINITIES, ONE, ZERO, Binder, Call, Expr
from .arithmetic import rounds_in_numbers
from .letters import InLetters


def is_pointwise(step: Expr) -> bool:
    """Whether it speaks of every value of a variable, or is an instance at random values."""
    return step.op == "ForAll" or OUTCOME in step.free


def has_totals(goal: Expr) -> bool:
    is_of_numbers = goal.op in (*ORDERS, "==") and not is_against_infinity(goal) and not shape(goal.args[0])
    return is_of_numbers and bool(_totals(goal))


def rounds_of_totals(step: Theorem, context: Context, goal: Expr) -> Iterator[Theorem | None]:
    """For a goal that is linear in means, or in sums over one range. What stands beside them is shared out evenly."""
    from ...tactics.random_variables.spaces import Space

    totals = [node for node in _totals(goal) if node.op == "Mean"] or _totals(goal)
    if len({(node.op, node.args) for node in totals}) > 1:
        return
    strangers = {fact.conclusion for fact in context.facts if not fact.conclusion.free <= goal.free}
    first, context = totals[0], context.without(strangers).knowing(step)
    space = Space.of_outcomes(context) if first.op == "Mean" else Space.of_indices(context, first.args, goal)

    def with_only(kept: Expr | None) -> Expr:
        return replace(gap(goal), {node: ONE if node is kept else ZERO for node in totals})

    rest = canonical(with_only(None))
    parts = [(canonical(with_only(node) - rest), space.body(node)) for node in totals]
    if canonical(add(*(c * node for (c, _), node in zip(parts, totals, strict=True)), rest, -gap(goal))) is not ZERO:
        return
    share = canonical(rest / space.size)
    claim = Call(goal.op, (ZERO, add(*(c * body for c, body in parts), share)))
    is_at_hand = step.conclusion.op != "ForAll" or step.conclusion.args[0] is space.domain
    inside = space.inside if is_at_hand else with_instances_for(space.inside, claim, {step: "the step before"})
    for theorem in chain(InLetters()(inside, claim), rounds_in_numbers(inside, claim)):
        yield theorem and space.combined(goal, space.averaged(parts, share, goal.op))


def _totals(tree: Expr) -> list[Binder]:
    """The outermost means and finite sums."""
    if isinstance(tree, Binder):
        return [tree] if tree.op in ("Mean", "Sum") and {*tree.args}.isdisjoint(INFINITIES) else []
    return [*dict.fromkeys(node for arg in tree.args for node in _totals(arg))]
