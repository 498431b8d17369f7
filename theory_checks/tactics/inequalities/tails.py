"""Proves an inequality far out on a half-line apart from the rest, which is then a box or a few integers."""

from math import ceil, floor

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...numerics.ranges import is_finite
from ...terms.logic import at_most, negate
from ...terms.tree import ONE, ZERO, Expr, Kind, Symbol, walk
from ..boxes.covering import on_a_box
from ..context import Context, Stuck
from ..logic import split
from ..ranges import ranges
from .gaps import is_algebraic, plain_gap
from .substitution import in_new_variables, range_of

_REAL_CUTS, _WHOLE_CUTS = (1, 4, 32, 1024), (1, 3, 8, 30, 120)


def by_cutting(context: Context, goal: Expr) -> Theorem | None:
    form = plain_gap(context, goal)
    symbols = [x for x in walk(form.tree) if isinstance(x, Symbol) and x in goal.free and x.kind <= Kind.REAL]
    unbounded = {x: values for x in symbols if (values := ranges(context).range(x)) and not values.is_bounded}
    cuts_made = Context(context.search).once(by_cutting, set[Expr])
    if not goal.is_plain or not cuts_made.isdisjoint(context.assumptions):
        return None
    for x, values in unbounded.items():
        is_whole = x.kind is Kind.INTEGER
        if not is_whole and (len(unbounded) > 1 or (symbols[1:] and all(map(is_algebraic, form.atoms)))):
            continue
        if not (is_finite(values.low) or is_finite(values.high)):
            return split(context.at_depth(context.depth + 1), at_most(ZERO, x), goal)
        side, start = (1, floor(values.low)) if is_finite(values.low) else (-1, -ceil(values.high))
        distances = _WHOLE_CUTS[: 2 if symbols[1:] else None] if is_whole else _REAL_CUTS
        tails = [at_most(*((start if is_whole else max(start, 0)) + distance, side * x)) for distance in distances]
        cuts_made.update(tails)
        for depth, far in (
            (depth, far) for depth in sorted({0, min(1, context.depth), context.depth}) for far in tails
        ):
            with context.trying(share=1 / 2):
                tail = context.assuming(far).at_depth(depth)
                if not tail.attempt(goal):
                    _by_the_reciprocal(tail, goal, side * x)
                break
        else:
            continue
        with context.trying():
            context.assuming(negate(far)).at_depth(context.depth + 2).prove(goal)
            return context.by(rules.true_or_false, far, goal)
    return None


def _by_the_reciprocal(context: Context, goal: Expr, far: Expr) -> Theorem:
    """Its range is bounded."""
    if len(goal.free) > 1 or not context.depth:
        raise Stuck
    t, [x] = context.fresh("t", Kind.REAL, goal), goal.free
    change = ONE / t if far is x else -ONE / t
    return in_new_variables(context, goal, {t: ONE / far}, {x: change}, range_of(context, ONE / far), _on_a_box)


def _on_a_box(context: Context, goal: Expr) -> Theorem:
    if theorem := on_a_box(context, goal):
        return theorem
    raise Stuck
