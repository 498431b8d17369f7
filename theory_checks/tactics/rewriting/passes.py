"""Rewrites a term from the leaves up, again and again, and keeps it in normal form."""

from collections.abc import Callable
from contextlib import suppress

from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical
from ...semantics.definedness import defined, operands
from ...terms.kinds import is_polynomial, kind
from ...terms.tree import INFINITIES, Binder, Expr, Kind, Number, as_integer
from ..context import FAILURES, Context, Stuck
from .equations import chained, left_side, normalised, rewritten, right_side

Rewrite = Callable[[Context, Expr], Theorem | None]
"""Gives ``node == something plainer`` for a node that is defined, and whose operands are simplified already."""

_MOST_PASSES, _MOST_NESTED = 60, 40


def rewritten_throughout(context: Context, term: Expr, rewrite: Rewrite, whole: Rewrite | None = None) -> Theorem:
    """Until nothing changes. The term must be defined. ``whole`` gets each operand whose nodes stay as they are."""
    return context.once((rewrite, whole, term), lambda: _Passes(context, rewrite, whole).fixed_point(term))


def joined_nodes(term: Expr) -> list[Expr]:
    """The nodes that arithmetic joins. A whole power of a node comes after that node."""
    if isinstance(term, Number):
        return []
    if term.op in ("+", "-", "*", "/"):
        return list(dict.fromkeys(node for arg in term.args for node in joined_nodes(arg)))
    return [*joined_nodes(term.args[0]), term] if is_whole_power(term) else [term]


def is_whole_power(node: Expr) -> bool:
    return node.op == "**" and as_integer(node.args[1]) is not None


def followed(context: Context, equation: Theorem, step: Theorem) -> Theorem:
    """One equation and then another, in normal form."""
    return chained(context, equation, step, normalised(context, right_side(step)))


class _Passes:
    def __init__(self, context: Context, rewrite: Rewrite, whole: Rewrite | None) -> None:
        self.context, self.rewrite, self.whole = context, rewrite, whole
        self.unfinished: set[Expr] = context.once((_Passes, rewrite), set)

    def fixed_point(self, term: Expr) -> Theorem:
        if term in self.unfinished or len(self.unfinished) > _MOST_NESTED:
            raise Stuck
        self.context.prove(defined(term))
        equation, seen = normalised(self.context, term), set[Expr]()
        self.unfinished.add(term)
        try:
            with suppress(*FAILURES):
                while (current := right_side(equation)) not in seen and len(seen) < _MOST_PASSES:
                    seen.add(current)
                    if step := self._one_pass(current):
                        equation = followed(self.context, equation, step)
        finally:
            self.unfinished.remove(term)
        return equation

    def _one_pass(self, term: Expr) -> Theorem | None:
        steps: dict[Expr, Theorem] = {}
        for node in joined_nodes(term):
            if not (is_whole_power(node) and node.args[0] in steps) and (step := self._remembered(node)):
                steps[node] = step
        if term in steps:
            return steps[term]
        return (
            rewritten(self.context, term, [*steps.values()]) if steps else self.whole and self.whole(self.context, term)
        )

    def _remembered(self, node: Expr) -> Theorem | None:
        with suppress(*FAILURES):
            return self.context.once((self.rewrite, self.whole, node, "step"), lambda: self._step(node))
        return None

    def _step(self, node: Expr) -> Theorem | None:
        if node.op == "**" and kind(node) is Kind.MATRIX:  # The laws of powers are about numbers.
            return None
        is_operator = isinstance(node, Binder) and node.op not in ("Sum", "Product")
        is_opaque = node.op == "Piecewise" or is_operator or is_whole_power(node)
        terms = [arg for arg in (() if is_opaque else operands(node)) if self._may_change(arg)]
        equations = [rewritten_throughout(self.context, arg, self.rewrite, self.whole) for arg in terms]
        changed = [each for each in equations if right_side(each) is not left_side(each)]
        if node.op == "exp" and changed and right_side(changed[0]) is canonical(node.args[0]):
            changed = []  # The normal form has its own order for the terms of an exponent.
        return rewritten(self.context, node, changed) if changed else self.rewrite(self.context, node)

    def _may_change(self, operand: Expr) -> bool:
        if is_polynomial(operand) and canonical(operand) is operand:
            return any(self._remembered(x) for x in sorted(operand.free, key=lambda x: x.name))
        return kind(operand) <= Kind.MATRIX and operand not in INFINITIES
