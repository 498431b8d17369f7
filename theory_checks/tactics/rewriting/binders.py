"""Rewrites the body of a sum, a product or an integral, with its variable in its range."""

from collections.abc import Callable

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...semantics.definedness import defined
from ...terms.build import body_at, lambda_
from ...terms.logic import for_all, implies
from ...terms.sets import constraints, integer_range, interval
from ...terms.tree import INFINITIES, Binder, Call, Expr
from ..context import Context
from .equations import right_side
from .simplifier import simplified


def under_binder(context: Context, node: Binder, change: Callable[[Context, Expr], Theorem] = simplified) -> Theorem:
    """``node == the same with a new body``. The node must be defined, and the ends of an integral in order.

    ``change`` gives an equation for the body, which it may take to be defined.
    """
    low, high = node.args
    domain = interval(low, high, True, True) if node.op == "Integral" else integer_range(low, high)
    x = context.fresh(node.variable, node.variable.sort, node)
    body = body_at(node, x)
    inside = context.assuming(*constraints(x, domain))
    equation = change(inside.assuming(defined(body)), body)
    claim = implies(Call("Defined", (body,)), equation.conclusion)
    inside.by(rules.implication, claim)
    everywhere = context.by(rules.generalisation, for_all(x, domain, claim), x).conclusion

    def in_the_lemmas_words(there: Context, premise: Expr) -> Theorem | None:
        if premise.op == "ForAll":
            return there.by(rules.restatement, everywhere, premise)
        is_the_node = premise.op == "Defined" and premise.args[0].op == node.op
        return there.by(rules.restatement, defined(node), premise) if is_the_node else None

    ends = ["oo" if end in INFINITIES else name for name, end in zip("ab", node.args, strict=True)]
    f, g = lambda_(x, body), lambda_(x, right_side(equation))
    found = context.lemma(f"binders.{node.op.lower()}_{'_'.join(ends)}", in_the_lemmas_words, f=f, g=g, a=low, b=high)
    new = Binder(node.op, x, right_side(equation), node.args)
    return context.by(rules.restatement, found.conclusion, Call("==", (node, new)))
