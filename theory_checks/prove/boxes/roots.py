"""Decides rational inequalities in one variable exactly, by isolating real roots with Descartes' rule of signs."""

from itertools import chain, pairwise
from math import prod
from operator import ne

from flint import fmpq, fmpq_poly, fmpz, fmpz_poly

from ...budget import Budget
from ...terms.tree import INFINITIES
from ...terms.variables import Variable
from ..proof import Proof
from .claims import Claim, LooksFalse, rational_end
from .rational import Quotients

_ZERO, _ONE_MORE = fmpz(0), fmpz_poly([1, 1])


def by_roots(claim: Claim) -> Proof | None:
    """Checks the signs in each cell that the roots cut out. Complete, unless an end is irrational."""
    (variable,) = claim.region.variables
    signs = (*claim.region.constraints, claim.sign)
    quotients = Quotients(claim.tape, dense=True)
    # Where a quotient is defined, it has the sign of its numerator times its denominator.
    polynomials = [top * bottom for top, bottom in (quotients.of(claim.tape.places[gap]) for gap, _ in signs)]
    cuts = squarefree(prod((p for p in polynomials if p), start=fmpq_poly([1])))
    low, high = _finite_ends(variable, cuts)
    roots = isolated_roots(cuts, low, high, claim.budget)
    points = [end for end, is_open in ((low, variable.low_open), (high, variable.high_open)) if not is_open]
    in_cells = ([p(point) for p in polynomials] for point in (*points, *between_roots(roots, low, high)))
    at_roots = ([_sign_at_root(p, *root) for p in polynomials] for root in roots)
    for values in chain(in_cells, at_roots):
        *feasible, holds = (sign.follows_from(value) for sign, value in zip(signs, values, strict=True))
        if all(feasible) and not holds:
            if claim.region.has_rational_ends:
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


def squarefree(polynomial: fmpq_poly) -> fmpq_poly:
    return polynomial / polynomial.gcd(polynomial.derivative()) if polynomial else polynomial


def isolated_roots(polynomial: fmpq_poly, low: fmpq, high: fmpq, budget: Budget) -> list[tuple[fmpq, fmpq]]:
    """The roots of a squarefree polynomial strictly between the ends, in order.

    Each is given twice, or by two numbers around it that are neither roots nor ends.
    """
    roots, pending = [], [(low, high)] if low < high and polynomial.degree() > 0 else []
    while pending:
        start, end = pending.pop()
        middle = (start + end) / 2
        budget.spend(3 + polynomial.degree() ** 2 * (100 + middle.height_bits()) / 4000)
        changes = _sign_changes(polynomial, start, end)
        if changes == 1 and low < start and end < high and polynomial(start) and polynomial(end):
            roots.append((start, end))
        elif changes:
            roots += [] if polynomial(middle) else [(middle, middle)]
            pending += [(middle, end), (start, middle)]
    return sorted(roots)


def between_roots(roots: list[tuple[fmpq, fmpq]], low: fmpq, high: fmpq) -> list[fmpq]:
    """A point in each open interval that the roots leave."""
    return [(first[1] + second[0]) / 2 for first, second in pairwise([(low, low), *roots, (high, high)])]


def _sign_at_root(polynomial: fmpq_poly, start: fmpq, end: fmpq) -> fmpq:
    """A number with its sign, at a root isolated from all of its other roots."""
    simple = squarefree(polynomial)
    return polynomial(start) if simple(start) * simple(end) > 0 else fmpq(0)


def _sign_changes(polynomial: fmpq_poly, start: fmpq, end: fmpq) -> int:
    """The number of roots strictly between the ends is this, or less by an even number."""
    on_unit = polynomial(fmpq_poly([start, end - start])).numer()
    signs = [c > _ZERO for c in fmpz_poly(on_unit.coeffs()[::-1])(_ONE_MORE).coeffs() if c]
    return sum(map(ne, signs, signs[1:]))
