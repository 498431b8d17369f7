"""Looks at single points, to choose which symbolic steps are worth trying. No proof rests on this."""

from flint import arb

from ...terms.tree import Expr
from .claims import Claim
from .intervals import Interval, around, enclose, is_bounded
from .tape import Tape


def generic_point(claim: Claim, choice: int = 1) -> list[Interval]:
    """A point of the box on no simple line."""
    shares = (arb(k + 2).log() * 7 * choice for k in range(len(claim.region.box)))
    sides = zip(claim.region.box, shares, strict=True)
    return [around((low + (high - low) * (share - share.floor())).mid()) for (low, high), share in sides]


def seems_to_vanish(claim: Claim, point: list[Interval]) -> bool:
    low, high = value = enclose(claim.tape, point)[claim.output]
    return is_bounded(value) and bool(low <= 0 <= high)


def value_at(claim: Claim, expr: Expr, point: list[Interval]) -> Interval:
    tape = Tape(claim.region.symbols, claim.budget)
    place = tape.place(expr)
    return enclose(tape, point)[place]


def seems_to_fail(claim: Claim) -> bool:
    if claim.region.constraints or not claim.region.is_bounded:
        return False
    return any(enclose(claim.tape, generic_point(claim, choice))[claim.output][1] < 0 for choice in range(1, 5))
