"""Writes out a hypergeometric series that ends, cancels its common parameters, and orders the rest."""

from ...kernel.theorem import Theorem
from ...terms.tree import ZERO, Call, Expr, as_integer
from ..context import Context
from .equations import chained
from .parameters import in_order, lemma_stem, named, reordered
from .table import by_lemma

_LONGEST = 63


def plainer(context: Context, node: Expr) -> Theorem | None:
    if (stem := lemma_stem(node)) is None:
        return None
    upper, lower, x = node.args
    if x is ZERO:
        return by_lemma(context, node, f"{stem}_at_0", **named(node))
    ends = [a for a in upper.args if (n := as_integer(a)) is not None and -_LONGEST <= n <= 0]
    if last := max(ends, key=lambda a: as_integer(a) or 0, default=None):
        return by_lemma(context, node, f"{stem}_ending", **named(_led_by(node, last)), n=-last)
    for common in (a for a in upper.args if a in lower.args):
        if found := by_lemma(context, node, f"{stem}_cancelled", **named(_led_by(node, common))):
            return found
    swaps = reordered(context, node, in_order(node))
    return chained(context, *swaps) if swaps else None


def _led_by(node: Expr, first: Expr) -> Expr:
    lists = (Call("list", tuple(sorted(each.args, key=lambda a: a is not first))) for each in node.args[:2])
    return Call("hyper", (*lists, node.args[2]))
