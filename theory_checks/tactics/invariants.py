"""Proves a claim about every term of a sequence that is given by ``Iterate``."""

from contextlib import suppress

from flint import ctx

from ..kernel import rules
from ..kernel.theorem import Theorem
from ..numerics.point import Evaluator
from ..numerics.values import Undecided, Undefined
from ..terms.logic import all_of, at_most, less
from ..terms.tree import TRUE, Binder, Call, Expr, Number, Symbol, fresh, walk
from .context import Context, Method, Stuck

_FIRST_STATES = 10


def by_an_invariant(context: Context, goal: Expr, each: Method) -> Theorem:
    """The invariant is the signs that the entries of the first few states have, or else none."""
    nodes = [node for node in walk(goal) if node.op == "Iterate" and node.free]
    if goal.op != "ForAll" or not nodes or not isinstance(step := nodes[0].children[0], Binder):
        raise Stuck
    s = fresh("state", step.variable.sort, goal)
    candidates = [_signs(context, nodes[0], s), TRUE]
    for invariant in dict.fromkeys(candidates[::-1] if s.sort.shape else candidates):
        with context.trying():
            return context.by(rules.invariance, goal, s, invariant, each=each)
    raise Stuck


def _signs(context: Context, node: Expr, s: Symbol) -> Expr:
    step, low, _, start = node.children
    at, signs = Evaluator({}, context.budget), []
    with suppress(Undecided, Undefined), ctx.workprec(64):
        states = [at.grid(node.with_children([step, low, low + (j - 1), start])) for j in range(_FIRST_STATES)]
        for i, values in enumerate(zip(*states, strict=True)):
            entry = Call("index", (s, Number(i + 1))) if s.sort.shape else s
            if all(value >= 0 for (value,) in values):
                signs.append((less if all(value > 0 for (value,) in values) else at_most)(0, entry))
    return all_of(*signs)
