"""Splits a goal into cases, each a goal with the conditions under which it is needed."""

from collections.abc import Iterator
from typing import TypeAlias

from ...budget import Budget
from ...terms.arithmetic import add, multiply
from ...terms.build import replace, substitute
from ...terms.kinds import is_real
from ...terms.logic import RELATIONS, at_most, branches, equal, less, negate
from ...terms.tree import FALSE, TRUE, ZERO, Binder, Call, Expr, Kind, Number, as_integer, walk
from ..facts import Facts
from .framing import solved
from .tape import Unsupported, linear_form

Case: TypeAlias = tuple[Expr, tuple[Expr, ...]]
KINKS = ("Abs", "Max", "Min", "sign")
_MOST_TERMS, _MOST_INTEGERS = 200, 256
_LONGEST_CONDITIONS = 120
"""Each relation in them nests one more case."""


def written_out(goal: Expr, budget: Budget) -> Expr:
    """With each short sum or product over varying terms replaced by its terms."""
    while node := next((n for n in reversed([*walk(goal)]) if isinstance(n, Binder) and n.free & goal.free), None):
        low, high = map(as_integer, node.args) if node.op in ("Sum", "Product") else (None, None)
        if low is None or high is None or not -1 <= high - low <= _MOST_TERMS:
            raise Unsupported
        budget.spend(goal.size + (high - low + 1) * node.body.size)
        terms = [substitute(node.body, {node.variable: k}) for k in range(low, high + 1)]
        goal, before = replace(goal, {node: (add if node.op == "Sum" else multiply)(*terms)}), goal
        if goal is before:
            raise Unsupported
    return goal


def by_branches(goal: Expr) -> tuple[list[Expr], list[Case]] | None:
    """For an outermost ``Piecewise``: the sides that its first condition compares, and the cases that it makes."""
    nodes = [node for node in walk(goal) if node.op == "Piecewise" and node.free & goal.free]
    if not nodes or sum(condition.size for node in nodes for _, condition in branches(node)) > _LONGEST_CONDITIONS:
        return None
    node = nodes[-1]
    (value, condition), *others = branches(node)
    if condition is TRUE:
        return [], [(replace(goal, {node: value}), ())]
    if condition is FALSE:
        if not others:
            return [], [(FALSE, ())]
        return [], [(replace(goal, {node: Call("Piecewise", node.args[2:])}), ())]
    test = condition
    while test.op in ("and", "or"):
        test = test.args[0]
    if test.op not in RELATIONS:
        raise Unsupported
    cases: list[Case] = []
    for outcome, relation in ((TRUE, test), (FALSE, negate(test))):
        decided = Call("Piecewise", (value, replace(condition, {test: outcome}), *node.args[2:]))
        cases += [(replace(goal, {node: decided}), (part,)) for part in _without_holes(relation)]
    return list(test.args), cases


def _without_holes(relation: Expr) -> list[Expr]:
    return [less(*relation.args), less(*reversed(relation.args))] if relation.op == "!=" else [relation]


def by_holes(goal: Expr, facts: Facts) -> tuple[Facts, list[Case]] | None:
    """For a condition ``a != b`` between real sides: the facts without it, and a case for each order."""
    for condition in facts.conditions:
        if (
            condition.op == "!="
            and condition.free
            and condition.free <= goal.free
            and all(map(is_real, condition.args))
        ):
            rest = Facts(facts.variables, tuple(other for other in facts.conditions if other is not condition))
            return rest, [(goal, (part,)) for part in _without_holes(condition)]
    return None


def _pieces(node: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Each value that a kink takes, and where."""
    first, second = (node.args[0], ZERO) if len(node.args) == 1 else node.args
    if node.op == "sign":
        yield from ((Number(1), less(ZERO, first)), (Number(-1), less(first, ZERO)), (ZERO, equal(first, ZERO)))
        return
    ahead, behind = _branches_of(node)
    yield from ((ahead, at_most(second, first)), (behind, at_most(first, second)))


def _branches_of(node: Expr) -> tuple[Expr, ...]:
    """What an ``Abs``, a ``Max`` or a ``Min`` is where its first argument is the greater, and where it is not."""
    return (node.args[0], -node.args[0]) if node.op == "Abs" else node.args[:: 1 if node.op == "Max" else -1]


def worst_branches(gap: Expr) -> list[Expr] | None:
    """Gaps whose least is this one, if it subtracts an ``Abs`` or a ``Max`` or adds a ``Min``."""
    weights, constant = linear_form(gap)
    for node, weight in weights.items():
        if node.free and (weight > 0 if node.op == "Min" else weight < 0 and node.op in ("Abs", "Max")):
            rest = [term * factor for term, factor in weights.items() if term is not node]
            return [add(*rest, value * weight, Number(constant)) for value in _branches_of(node)]
    return None


def by_kink(goal: Expr, only_straight: bool) -> list[Case] | None:
    """A case for each side of an innermost kink. A straight one lies at a fixed value of one variable."""
    for node in walk(goal):
        if node.op in KINKS and node.free and node.free <= goal.free:
            pieces = list(_pieces(node))
            if not only_straight or (len(node.free) == 1 and solved(pieces[0][1], *node.free)):
                return [(replace(goal, {node: value}), (where,)) for value, where in pieces]
    return None


def by_integer(goal: Expr, facts: Facts) -> list[Case] | None:
    """A case for each value of an integer variable with a short range."""
    for variable in facts.variables:
        symbol, low, high = variable.symbol, as_integer(variable.low), as_integer(variable.high)
        if symbol in goal.free and symbol.kind is Kind.INTEGER and low is not None and high is not None:
            values = range(low, high + 1) if high - low < _MOST_INTEGERS else ()
            return [(substitute(goal, {symbol: n}), (equal(symbol, n),)) for n in values] or None
    return None
