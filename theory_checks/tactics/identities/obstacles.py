"""The undecided conditions that kept an equation from being reduced to 0."""

from collections.abc import Iterator

from ...semantics.conditions import defined_when
from ...semantics.definedness import defined, evaluated_parts
from ...terms.kinds import kind
from ...terms.logic import ORDERS, RELATIONS, conjuncts, negate
from ...terms.tree import Call, Expr, Kind
from ..context import Context, Stuck
from ..rewriting.table import doubts, seems_and_holds
from .reduction import residue


def rest_of(context: Context, goal: Expr) -> Expr:
    if kind(goal.args[0]) > Kind.COMPLEX:
        raise Stuck
    return residue(context, goal.args[0] - goal.args[1]).rest


def obstacles(context: Context, goal: Expr) -> list[Expr]:
    """The conditions of the lemmas that may yet apply to what is left."""
    found: list[Expr] = []
    for node in evaluated_parts(rest_of(context, goal)):
        for conditions in list(doubts(context).get(node, ())):
            parts = [
                part for condition in conditions for part in conjuncts(condition) if not seems_and_holds(context, part)
            ]
            if not any(_is_out_of_reach(context, part) for part in parts):
                found += parts
    return list(dict.fromkeys(found))


def _is_out_of_reach(context: Context, condition: Expr) -> bool:
    if condition.op == "Integer":
        return any(x.kind is not Kind.INTEGER for x in condition.free) or not condition.free
    if condition.op == "Real":
        return context.samples.refute(condition)
    return not condition.free or (condition.op != "Defined" and bool(seems_and_holds(context, negate(condition))))


def undecided_relations(context: Context, condition: Expr) -> Iterator[Expr]:
    """Those within a condition. Orders come first: among integers, they set the few exceptions apart at once."""
    if condition.op == "Defined":
        calls = (
            node for node in evaluated_parts(condition.args[0]) if isinstance(node, Call) and node.op != "Piecewise"
        )
        if culprit := next((node for node in calls if not seems_and_holds(context, defined(node))), None):
            yield from undecided_relations(context, defined_when(culprit))
    elif seems_and_holds(context, condition) or seems_and_holds(context, negate(condition)):
        return
    elif condition.op in ("and", "or"):
        for part in sorted(condition.args, key=lambda part: part.op not in ORDERS):
            yield from undecided_relations(context, part)
    elif condition.op in RELATIONS:
        yield condition
