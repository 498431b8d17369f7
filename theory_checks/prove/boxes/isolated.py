"""Settles a neighbourhood of an isolated point where the gap vanishes, by its gradient and its Hessian."""

from collections.abc import Sequence

from flint import arb

from ...semantics.calculus import NoDerivative, derivative
from ...terms.build import substitute
from ...terms.logic import at_most, equal
from ...terms.tree import ZERO, Expr
from ..advising import decide
from ..proof import Proof
from .claims import Claim, end_enclosure
from .gradients import gradient
from .intervals import Interval, enclose, is_bounded

_SHRINKINGS = (3, 5, 7, 9, 12, 16, 22)


def neighbourhood(claim: Claim, point: tuple[Expr, ...]) -> tuple[list[Interval], Proof] | None:
    """A box around the point, on whose part in the region the claim holds.

    The gap rises from the faces of the region that pass through the point. Along them it is strictly convex, and
    stationary at the point.
    """
    variables = claim.region.variables
    inward = [(x is variable.low) - (x is variable.high) for x, variable in zip(point, variables, strict=True)]
    if claim.strict and not claim.region.excludes(point):
        return None
    tape = claim.tape.copy()
    slopes = gradient(tape, claim.output)
    hessian = [gradient(tape, slope) for slope in slopes]
    centre = [end_enclosure(coordinate) for coordinate in point]
    if not all(side[0] <= at[0] and at[1] <= side[1] for at, side in zip(centre, claim.region.box, strict=True)):
        return None
    for shrinking in _SHRINKINGS:
        around = [_widened(at, side, shrinking) for at, side in zip(centre, claim.region.box, strict=True)]
        box = [(max(a, low), min(b, high)) for (a, b), (low, high) in zip(around, claim.region.box, strict=True)]
        found = enclose(tape, box)
        if not all(is_bounded(found[place]) for place in (claim.output, *slopes)):
            continue
        along = [i for i, way in enumerate(inward) if not (way and way * found[slopes[i]][way < 0] > 0)]
        found = enclose(tape, [box[i] if i in along else centre[i] for i in range(len(box))])
        if _is_positive_definite([[arb.union(*found[hessian[i][j]]) for j in along] for i in along]):
            if not _is_least(claim, point, along):
                return None
            text = "near {}, it rises from the faces of the box, and has a positive definite Hessian along them"
            return around, Proof("boxes", text, (", ".join(map(str, point)),))
    return None


def _widened(centre: Interval, side: Interval, shrinking: int) -> Interval:
    radius = (side[1] - side[0]) / 2**shrinking
    return (centre[0] - radius).lower(), (centre[1] + radius).upper()


def _is_least(claim: Claim, point: tuple[Expr, ...], along: Sequence[int]) -> bool:
    symbols = claim.region.symbols
    try:
        stationary = [equal(derivative(claim.gap, symbols[i]), ZERO) for i in along]
    except NoDerivative:
        return False
    values = dict(zip(symbols, point, strict=True))
    return all(decide(substitute(part, values), {}, claim.budget) for part in (at_most(ZERO, claim.gap), *stationary))


def _is_positive_definite(rows: list[list[arb]]) -> bool:
    """Whether every symmetric matrix in the balls is: elimination meets only positive pivots."""
    while rows:
        pivot, *top = rows[0]
        if not (pivot.is_finite() and pivot > 0):
            return False
        rows = [[b - row[0] * a / pivot for a, b in zip(top, row[1:], strict=True)] for row in rows[1:]]
    return True
