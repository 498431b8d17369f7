"""Taylor's theorem about a point where the two sides of an order may touch. Enclosures show that the gap is smooth."""

from flint import arb

from ...budget import Budget
from ...numerics.taylor_models import lower_bounds, models
from ...semantics.calculus import derivative
from ...terms.build import substitute
from ...terms.logic import any_of, at_most, equal, unequal
from ...terms.tree import TRUE, Expr, Kind, Symbol, fresh
from ..theorem import require
from . import Cover, Sides, rational_ends

_HIGHEST_ORDER = 12
Point = tuple[tuple[Symbol, Expr, int], ...]


def premises_of_contact(goal: Expr, facts: tuple[Expr, ...], point: Point, order: int, budget: Budget) -> list[Expr]:
    """The gap is at least 0 at the point, and no lower derivative makes it fall from there."""
    require(point and all(x.kind <= Kind.REAL and side in (-1, 0, 1) for x, _, side in point), "this is not a point")
    variables, values, sides = zip(*point, strict=True)
    require(len(set(variables)) == len(point) and 0 < order <= _HIGHEST_ORDER, "a variable or the order is amiss")
    centre, ends = [*map(rational_ends, values)], Cover(goal, variables, facts, budget).box
    box = [(min(a, low), max(b, high)) for (a, b), (low, high) in zip(centre, ends, strict=True)]
    reals = tuple(fresh(f"x{axis}", Kind.REAL, goal) for axis in range(len(point)))  # Integers have no derivatives.
    left, right = (substitute(side, dict(zip(variables, reals, strict=True))) for side in goal.args)
    plain = _Whole(at_most(left, right), reals, (), budget)
    require(not plain.program.needs, "a function is not known to be smooth")
    if len(point) == 1:
        lower = _on_a_line(plain, right - left, box, sides[0], order)
    else:
        along = _axes_of_convexity(plain, box, centre, sides)
        lower = [(derivative(right - left, reals[axis]), sides[axis]) for axis in along]
    signs = [at_most(left, right), *(at_most(0, sign * term) if sign else equal(term, 0) for term, sign in lower)]
    return [
        *facts,
        *(at_most(*(value, x)[::side]) for x, value, side in point if side),
        any_of(*(unequal(x, value) for x, value, _ in point)) if goal.op == "<" else TRUE,
        *(substitute(sign, dict(zip(reals, values, strict=True))) for sign in signs),
    ]


class _Whole(Cover):
    least_of_branches = False


def _on_a_line(plain: Cover, gap: Expr, box: Sides, side: int, order: int) -> list[tuple[Expr, int]]:
    """The derivatives below the order, each with the sign of its power of the distance, or 0 if that varies."""
    lower = [gap]
    for _ in range(order):
        lower.append(derivative(lower[-1], plain.variables[0]))
    *_, last = map(plain.program.place, lower)
    found, singular = models(plain.program, *box[0])
    bounds, error, _ = lower_bounds(found[last] * (side if order % 2 else 1))
    require(not singular and not plain.program.needs and min(bounds) > error, "the derivative may not keep its sign")
    return [(lower[k], side if k % 2 else 1) for k in range(1, order)]


def _axes_of_convexity(plain: Cover, box: Sides, centre: Sides, sides: tuple[int, ...]) -> list[int]:
    """The gap rises strictly from the point's faces in the other axes, and on those faces it is strictly convex."""
    import numpy as np

    from ...numerics.interval_arrays import enclosures, gradient, is_regular
    from .intervals import float_box

    program = plain.program
    slopes = gradient(program, plain.signs[0].place)
    with np.errstate(all="ignore"):
        found = enclosures(program, float_box(box)[:, :, None])
        is_smooth = all(is_regular(program, place, found) for place in program.conditions)
        require(is_smooth and np.isfinite([found[place] for place in slopes]).all(), "the gap may not be smooth")
        along = [axis for axis, side in enumerate(sides) if not (side * found[slopes[axis]] > 0).all()]
        hessian = [gradient(program, slopes[axis]) for axis in along]
        face = [box[axis] if axis in along else centre[axis] for axis in range(len(box))]
        found = enclosures(program, float_box(face)[:, :, None])
    rows = [[arb.union(*map(arb, found[row[axis]][:, 0].tolist())) for axis in along] for row in hessian]
    while rows:  # Each symmetric matrix in the balls is positive definite if elimination meets only positive pivots.
        (pivot, *top), *rest = rows
        require(pivot.is_finite() and pivot > 0, "the gap may not be convex")
        rows = [[b - row[0] * a / pivot for a, b in zip(top, row[1:], strict=True)] for row in rest]
    return along
