"""Reasoning with equations: chains of them, and putting equals for equals."""

from collections.abc import Iterable, Sequence
from functools import reduce

from ...kernel import rules
from ...kernel.theorem import Rejected, Theorem
from ...polynomial.covering import covers
from ...polynomial.normal import canonical
from ...semantics.definedness import defined, operands
from ...terms.build import replace
from ...terms.logic import equal, unequal
from ...terms.sorts import sort_of
from ...terms.tree import ONE, ZERO, Call, Expr, Symbol, fresh
from ..context import Context


def left_side(equation: Theorem) -> Expr:
    return equation.conclusion.args[0]


def right_side(equation: Theorem) -> Expr:
    return equation.conclusion.args[1]


def reflexive(context: Context, term: Expr) -> Theorem:
    return context.recall(equal(term, term)) or context.by(rules.simplification, term, term)


def flipped(context: Context, equation: Theorem) -> Theorem:
    left, right = equation.conclusion.args
    return context.recall(equal(right, left)) or context.by(
        rules.combination, equal(right, left), ((-ONE, ((equation.conclusion, 1),)),)
    )


def chained(context: Context, *equations: Theorem) -> Theorem:
    """From ``a == b``, ``b == c`` and so on, that the first term is the last."""

    def joined(first: Theorem, second: Theorem) -> Theorem:
        start, middle = first.conclusion.args
        if start is middle or right_side(second) is middle:
            return second if start is middle else first
        hole = fresh("hole", sort_of(middle), start, middle)
        return context.by(rules.congruence, equal(start, hole), ((hole, second.conclusion),))

    return reduce(joined, equations)


def rewritten(context: Context, tree: Expr, equations: Sequence[Theorem], sparing: Iterable[Expr] = ()) -> Theorem:
    """With right sides for left ones: the new formula, if the old one holds, or that two terms are equal.

    Nothing is changed inside the nodes that are spared.
    """
    return context.by(rules.congruence, *_with_holes(tree, [each.conclusion for each in equations], sparing))


def rewritten_back(context: Context, goal: Expr, equations: Sequence[Theorem]) -> Theorem:
    """Proves a goal from the same goal with right sides for left ones."""
    pattern, holes = _with_holes(goal, [each.conclusion for each in equations])
    backwards = {each.conclusion: flipped(context, each).conclusion for each in equations}
    return context.by(rules.congruence, pattern, tuple((hole, backwards[equation]) for hole, equation in holes))


def _with_holes(
    tree: Expr, equations: Sequence[Expr], sparing: Iterable[Expr] = ()
) -> tuple[Expr, tuple[tuple[Symbol, Expr], ...]]:
    by_left = {equation.args[0]: equation for equation in equations}
    holes = {left: fresh(f"hole{n}", sort_of(left), tree) for n, left in enumerate(by_left)}
    pattern = replace(tree, {**{node: node for node in sparing}, **holes})
    return pattern, tuple((hole, by_left[left]) for left, hole in holes.items() if hole in pattern.free)


def equal_by_algebra(context: Context, term: Expr, other: Expr) -> Theorem:
    """For two terms with the same normal form. The second is shown to be defined only if it is not so at sight."""
    try:
        return context.recall(equal(term, other)) or context.by(rules.simplification, term, other)
    except Rejected:
        return context.by(rules.combination, equal(term, other), ())


def normalised(context: Context, term: Expr) -> Theorem:
    """That a term is the tree of its normal form. After this, that tree's atoms are known to be defined."""
    return equal_by_algebra(context, term, canonical(term))


def respelled(context: Context, node: Expr, other: Expr) -> Theorem:
    """For two calls of one function, whose operands have the same normal forms. The first must be defined."""
    if node.op != other.op or covers(node, other):
        return equal_by_algebra(context, node, other)
    pairs = list(zip(operands(node), operands(other), strict=True))
    equations = [equal_by_algebra(context, old, new) for old, new in pairs if old is not new]
    step = rewritten(context, node, equations, sparing=operands(node))
    return step if right_side(step) is other else equal_by_algebra(context, node, other)


def defined_within(context: Context, whole: Expr, part: Expr) -> Theorem | None:
    """That a term is defined, if it is made of the atoms of one that is, and divides by nothing new."""
    if not context.recall(defined(part)) and covers(whole, part):
        context.by(rules.simplification, whole, whole + Call("*", (ZERO, part)))
    return context.recall(defined(part))


def divisor_is_not_0(context: Context, term: Expr, divisor: Expr) -> Theorem | None:
    """``divisor != 0``, if a term that is defined could not be so otherwise."""
    if not (known := context.recall(unequal(divisor, ZERO))) and defined_within(context, term, ONE / divisor):
        return context.by(rules.within_domain, ONE / divisor, ())
    return known
