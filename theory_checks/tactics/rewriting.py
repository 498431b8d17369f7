"""Reasoning with equations: chains of them, putting equals for equals, and the one simplifier."""

from collections.abc import Callable, Sequence
from functools import reduce

from ..kernel import rules
from ..kernel.theorem import Rejected, Theorem
from ..polynomial.normal import canonical
from ..semantics.definedness import defined, operands
from ..terms.build import replace
from ..terms.kinds import kind
from ..terms.logic import branches, equal, negate
from ..terms.sorts import sort_of
from ..terms.tree import ONE, Binder, Call, Expr, Kind, Number, Symbol, fresh
from .context import Context
from .matching import lemmas_about

Rewrite = Callable[[Context, Expr], Theorem | None]
"""Gives ``node == something plainer`` for a node that is defined, and whose operands are simplified already."""

_MOST_PASSES = 20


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


def rewritten(context: Context, tree: Expr, equations: Sequence[Theorem]) -> Theorem:
    """With right sides for left ones throughout: the new formula, if the old one holds, or that two terms are equal."""
    return context.by(rules.congruence, *_with_holes(tree, [each.conclusion for each in equations]))


def rewritten_back(context: Context, goal: Expr, equations: Sequence[Theorem]) -> Theorem:
    """Proves a goal from the same goal with right sides for left ones."""
    pattern, holes = _with_holes(goal, [each.conclusion for each in equations])
    backwards = {each.conclusion: flipped(context, each).conclusion for each in equations}
    return context.by(rules.congruence, pattern, tuple((hole, backwards[equation]) for hole, equation in holes))


def _with_holes(tree: Expr, equations: Sequence[Expr]) -> tuple[Expr, tuple[tuple[Symbol, Expr], ...]]:
    by_left = {equation.args[0]: equation for equation in equations}
    holes = {left: fresh(f"hole{n}", sort_of(left), tree) for n, left in enumerate(by_left)}
    pattern = replace(tree, holes)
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


def rewritten_throughout(context: Context, term: Expr, rewrite: Rewrite) -> Theorem:
    """Rewrites from the leaves up until nothing changes, and keeps the term in normal form. It must be defined."""
    return context.once((rewrite, term), lambda: _to_a_fixed_point(context, term, rewrite))


def _to_a_fixed_point(context: Context, term: Expr, rewrite: Rewrite) -> Theorem:
    context.prove(defined(term))
    equation = normalised(context, term)
    for _ in range(_MOST_PASSES):
        current = right_side(equation)
        steps = [step for node in _outermost_calls(current) if (step := _call_rewritten(context, node, rewrite))]
        if not steps:
            break
        changed = rewritten(context, current, steps)
        equation = chained(context, equation, changed, normalised(context, right_side(changed)))
        if right_side(equation) is current:
            break
    return equation


def _outermost_calls(term: Expr) -> list[Expr]:
    """The nodes that arithmetic joins."""
    if isinstance(term, Number | Symbol):
        return []
    is_whole_power = term.op == "**" and isinstance(term.args[1], Number) and term.args[1].value.q == 1
    if term.op in ("+", "-", "*", "/") or is_whole_power:
        return list(dict.fromkeys(node for arg in term.args for node in _outermost_calls(arg)))
    return [term]


def _call_rewritten(context: Context, node: Expr, rewrite: Rewrite) -> Theorem | None:
    def compute() -> Theorem | None:
        inner = [] if node.op == "Piecewise" or isinstance(node, Binder) else operands(node)
        terms = [arg for arg in inner if arg.children and kind(arg) <= Kind.MATRIX and arg.op != "oo"]
        equations = [rewritten_throughout(context, arg, rewrite) for arg in terms]
        changed = [each for each in equations if right_side(each) is not each.conclusion.args[0]]
        return rewritten(context, node, changed) if changed else rewrite(context, node)

    return context.once((_call_rewritten, rewrite, node), compute)


def simplified(context: Context, term: Expr) -> Theorem:
    """``term == a plainer term``, by what plainly holds here. The term must be defined."""
    return rewritten_throughout(context, term, plainer_value)


def plainer_value(context: Context, node: Expr) -> Theorem | None:
    if node.op == "Piecewise":
        for position, (_, condition) in enumerate(branches(node)):
            if context.holds(condition):
                return context.by(rules.selected_branch, node, position, node)
            if not context.holds(negate(condition)):
                return None
    if node.op == "**" and isinstance(node.args[1], Number):
        return None
    attempts = (context.try_lemma(*each) for each in lemmas_about("values", node))
    return next(filter(None, attempts), None)


def after_simplifying(context: Context, goal: Expr) -> Theorem | None:
    """A relation, from the same relation between simplified sides."""
    equations = [simplified(context, side) for side in goal.args]
    if all(right_side(each) is canonical(side) for each, side in zip(equations, goal.args, strict=True)):
        return None
    context.prove(Call(goal.op, tuple(map(right_side, equations))))
    return rewritten_back(
        context, goal, [each for each in equations if right_side(each) is not each.conclusion.args[0]]
    )
