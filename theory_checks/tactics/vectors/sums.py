"""A sum of vectors inside a norm or an inner product."""

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.normal import normal_form
from ...semantics.definedness import evaluated_parts
from ...terms.tree import ONE, ZERO, Call, Expr
from ..context import Context
from ..linear import Row
from ..rewriting import rewritten_back, rewritten_throughout, right_side
from ..sums.operators import Operator
from ..sums.recurrences import eliminations
from .coordinates import gathered


def by_the_triangle_inequality(context: Context, goal: Expr) -> Theorem | None:
    """The length of a sum gives way to the sum of the lengths."""
    if not any(node.op == "norm" and node.args[0].op != "symbol" for node in evaluated_parts(goal.args[0])):
        return None
    equation = rewritten_throughout(context.at_depth(0), goal.args[0], gathered)
    plain = Call(goal.op, (right_side(equation), goal.args[1]))
    norms = [n for n in evaluated_parts(plain) if n.op == "norm" and len(n.args) == 1 and n.args[0].op == "Sum"]
    rows = [Row.of(Operator(context, norm.args[0]).law("triangle").conclusion) for norm in norms]
    rest, terms, _ = next(eliminations(context, normal_form(plain.args[1] - plain.args[0]), rows))
    if not terms:
        return None
    remaining = context.at_depth(context.depth + 1).prove(Call(goal.op, (ZERO, rest.tree)))
    context.by(rules.combination, plain, (*terms, (ONE, ((remaining.conclusion, 1),))))
    return context.recall(goal) or rewritten_back(context, goal, [equation])
