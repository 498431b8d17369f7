"""Decides rational inequalities in one variable exactly, by isolating real roots with Descartes' rule of signs."""

from collections.abc import Iterator
from itertools import pairwise
from math import prod

from flint import fmpq, fmpq_poly

from ...budget import Budget
from ...language import Variable
from ...language.tree import INFINITIES, Number
from ..proof import Proof
from .claims import Claim, LooksFalse, rational_end
from .rational import Quotients


def by_roots(claim: Claim) -> Proof | None:
    """Checks the signs in each cell that the roots cut out. Complete, unless an end is irrational."""
    (variable,) = claim.region.variables
    signs = (*claim.region.constraints, claim.sign)
    quotients = Quotients(claim.tape, dense=True)
    # Where a quotient is defined, it has the sign of its numerator times its denominator.
    polynomials = [top * bottom for top, bottom in (quotients.of(claim.tape.places[gap]) for gap, _ in signs)]
    cuts = _squarefree(prod((p for p in polynomials if p), start=fmpq_poly([1])))
    ends = variable.low, variable.high
    low, high = _finite_ends(variable, cuts)
    points = [end for end, is_open in ((low, variable.low_open), (high, variable.high_open)) if not is_open]
    for values in _cell_values(polynomials, cuts, points, low, high, claim.budget):
        *feasible, holds = (sign.follows_from(value) for sign, value in zip(signs, values, strict=True))
        if all(feasible) and not holds:
            if all(isinstance(end, Number) or end in INFINITIES for end in ends):
                raise LooksFalse
            return None
    return claim.proof("roots", "by isolating the real roots of a polynomial of degree {}", cuts.degree())


def _finite_ends(variable: Variable, cuts: fmpq_poly) -> tuple[fmpq, fmpq]:
    """Rationals at or beyond the ends. One for an infinite end lies beyond every root, by Cauchy's bound."""
    ends = variable.low, variable.high
    finite = [None if end in INFINITIES else rational_end(end, side) for side, end in enumerate(ends)]
    beyond = fmpq(0)
    if any(end is None for end in finite):
        cauchy = max(map(abs, cuts.coeffs())) / abs(cuts.leading_coefficient())
        beyond = fmpq((2 + cauchy + sum(abs(end) for end in finite if end)).ceil())
    return -beyond if finite[0] is None else finite[0], beyond if finite[1] is None else finite[1]


def _squarefree(polynomial: fmpq_poly) -> fmpq_poly:
    return polynomial / polynomial.gcd(polynomial.derivative()) if polynomial else polynomial


def _cell_values(
    polynomials: list[fmpq_poly], cuts: fmpq_poly, points: list[fmpq], low: fmpq, high: fmpq, budget: Budget
) -> Iterator[list[fmpq]]:
    """Numbers with the signs of the polynomials: at the points, and in each cell strictly between the ends."""
    yield from ([p(point) for p in polynomials] for point in points)
    pending = [(low, high)]
    while pending:
        start, end = pending.pop()
        middle = (start + end) / 2
        yield [p(middle) for p in polynomials]
        budget.spend(3 + cuts.degree() ** 2 * (100 + middle.height_bits()) / 4000)
        changes = _sign_changes(cuts, start, end)
        if changes == 1 and cuts(start) and cuts(end) and low < start and end < high:
            yield from ([p(point) for p in polynomials] for point in (start, end))
            yield [p(start) if _squarefree(p)(start) * _squarefree(p)(end) > 0 else fmpq(0) for p in polynomials]
        elif changes:
            pending += [(middle, end), (start, middle)]


def _sign_changes(polynomial: fmpq_poly, start: fmpq, end: fmpq) -> int:
    """The number of roots strictly between the ends is this, or less by an even number."""
    on_unit = polynomial(fmpq_poly([start, end - start])).numer()
    reversed_ = type(on_unit)(on_unit.coeffs()[::-1])
    signs = [c > 0 for c in reversed_(type(on_unit)([1, 1])).coeffs() if c]
    return sum(first != second for first, second in pairwise(signs))
