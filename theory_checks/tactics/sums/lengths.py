"""A long sum of arbitrary terms is easier for any length than it is when written out."""

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...terms.build import replace
from ...terms.logic import for_all
from ...terms.sets import integer_range
from ...terms.tree import ONE, Expr, Kind, as_integer, walk
from ..context import Context

_LONG, _DEPTH, _WORK = 8, 2, 15_000


def for_any_length(context: Context, goal: Expr) -> Theorem | None:
    """For several sums with the same number for their end. It becomes a variable, wherever it occurs in the goal."""
    sums = [node for node in walk(goal) if node.op == "Sum" and {"apply", "index"} & {x.op for x in walk(node)}]
    if (
        len(sums) < 2
        or len(ends := {node.args[1] for node in sums}) > 1
        or (as_integer(end := ends.pop()) or 0) < _LONG
    ):
        return None

    def generally() -> Theorem | None:
        n = context.fresh("n", Kind.INTEGER, goal)
        with context.trying(), context.budget.at_most(_WORK):
            claim = for_all(n, integer_range(ONE, end), replace(goal, {end: n}))
            context.at_depth(_DEPTH).by(rules.generalisation, claim, n)
            return context.by(rules.instance, claim, end)
        return None

    return context.once((for_any_length, goal), generally)
