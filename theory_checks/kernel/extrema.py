"""The rules that say what a supremum and an infimum are, over any set."""

from ..semantics.definedness import defined
from ..terms.build import body_at
from ..terms.logic import all_of, at_most, exists, for_all
from ..terms.signatures import EXTREMA
from ..terms.tree import TRUE, Binder, Expr, fresh
from .theorem import Inference, infer, require, rule


def no_better(node: Expr, value: Expr, other: Expr) -> Expr:
    require(isinstance(node, Binder) and node.op in EXTREMA, "this is not a supremum or an infimum")
    return at_most(value, other) if node.op == "Sup" else at_most(other, value)


def is_bound(node: Binder, bound: Expr) -> Expr:
    """That the set has a member, and that the body is nowhere better than the bound."""
    x = fresh(node.variable, node.variable.sort, node, bound)
    return all_of(for_all(x, node.args[0], no_better(node, body_at(node, x), bound)), exists(x, node.args[0], TRUE))


@rule
def extremum_is_a_bound(node: Binder) -> Inference:
    no_better(node, node, node)
    return infer(is_bound(node, node), defined(node))


@rule
def least_bound(node: Binder, bound: Expr) -> Inference:
    return infer(no_better(node, node, bound), *is_bound(node, bound).args)
