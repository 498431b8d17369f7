"""The provers that do not yet give their steps to the kernel."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from graphlib import CycleError, TopologicalSorter

from ..budget import Budget
from ..prove.facts import Facts
from ..prove.proof import Proof
from ..terms.kinds import is_truth
from ..terms.logic import ORDERS
from ..terms.signatures import KIND_CLAIMS
from ..terms.tree import INFINITIES, Expr, Kind, Symbol, walk
from ..terms.variables import Variable
from . import Account

_UNKNOWN_TO_THEM = frozenset([*KIND_CLAIMS, "Implies", "Analytic", "Continuous"])


def understands(formula: Expr) -> bool:
    return formula.is_plain and not any(node.op in _UNKNOWN_TO_THEM for node in walk(formula))


def in_general(goal: Expr, facts: tuple[Expr, ...], budget: Budget) -> Account | None:
    from ..prove.definedness import prove_defined
    from ..prove.goals import prove

    if goal.op in ("Defined", "Real") and (goal.op == "Defined" or not is_truth(goal.args[0])):
        return _ask(partial(prove_defined, real=goal.op == "Real"), goal.args[0], facts, budget)
    return _ask(prove, goal, facts, budget)


def _ask(
    prover: Callable[[Expr, Facts, Budget], Proof | None], goal: Expr, facts: tuple[Expr, ...], budget: Budget
) -> Account | None:
    if not all(map(understands, (goal, *facts))):
        return None
    symbols = [node for node in walk(*facts, goal) if isinstance(node, Symbol)]
    symbols = [x for x in symbols if any(x in tree.free for tree in (goal, *facts))]
    if len({x.name for x in symbols}) < len(symbols):
        return None
    proof = prover(goal, _as_domains(symbols, facts), budget)
    return Account(proof.method, tuple(proof.lines())) if proof else None


def _as_domains(symbols: list[Symbol], facts: tuple[Expr, ...]) -> Facts:
    """Takes the first bound on each side of a variable for an end of its domain."""
    variables, conditions = {x: Variable(x) for x in symbols}, []
    for fact in facts:
        if not any(_take(variables, fact, side) for side in (1, 0)):
            conditions.append(fact)
    return Facts(tuple(variables[x] for x in _in_order(variables))).assume(*conditions)


def _take(variables: dict[Symbol, Variable], fact: Expr, side: int) -> bool:
    if fact.op not in ORDERS or not isinstance(x := fact.args[side], Symbol) or x.kind > Kind.REAL:
        return False
    old, end, is_open = variables[x], fact.args[1 - side], fact.op == "<"
    if (old.low if side else old.high) not in INFINITIES or end in INFINITIES or (is_open and x.kind is Kind.INTEGER):
        return False
    new = replace(old, low=end, low_open=is_open) if side else replace(old, high=end, high_open=is_open)
    try:
        _in_order(variables | {x: new})
    except CycleError:
        return False
    variables[x] = new
    return True


def _in_order(variables: dict[Symbol, Variable]) -> list[Symbol]:
    earlier = {x: v.low.free | v.high.free for x, v in variables.items()}
    TopologicalSorter(earlier).prepare()
    ordered: list[Symbol] = []
    while len(ordered) < len(variables):
        ordered.append(next(x for x in variables if x not in ordered and earlier[x] <= {*ordered}))
    return ordered
