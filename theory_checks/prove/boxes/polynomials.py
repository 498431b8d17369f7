"""Rational inequalities in several variables: split into sums over separate variables, and bound each part."""

from typing import Any

from flint import arb, arb_poly, fmpq, fmpq_poly

from ...budget import Budget
from ..proof import Proof
from .bernstein import Patches, Sides, Terms
from .claims import Claim, LooksFalse, Sign
from .rational import Quotients

_MOST_ROUNDS, _MOST_EXACT_ROUNDS = 200, 3


def by_bernstein(claim: Claim, exact: bool = False) -> Proof | None:
    """Looks at the whole box, whatever the constraints. In floats it is quick; in rationals it allows touching."""
    top, bottom = Quotients(claim.tape).of(claim.output)
    sides = claim.region.rational_box
    if bottom.is_constant():
        side = bottom.leading_coefficient()
    else:
        side = bottom(*((low + high) / 2 for low, high in sides))
        # It has no zero in the region, so a weak sign is enough.
        if not side or not _boxes_needed(bottom * side, sides, Sign(claim.gap, False), exact, claim.budget):
            return None
    boxes = _boxes_needed(top if side > 0 else -top, sides, claim.sign, exact, claim.budget)
    claim.seems_to_touch = boxes is None
    if boxes == 0 and not claim.region.constraints:
        raise LooksFalse
    return claim.proof("bernstein", "by Bernstein coefficients on boxes ({} in all)", boxes) if boxes else None


def _boxes_needed(polynomial: Any, sides: Sides, sign: Sign, exact: bool, budget: Budget) -> int | None:
    """How many boxes it took to show the sign; 0 if a corner seems to refute it."""
    constant, parts = _separated(polynomial)
    budget.spend(5 + len(polynomial))
    patches = []
    for axes, terms in parts:
        if len(axes) == 1:
            constant += _least_value(terms, *sides[axes[0]], budget)
        else:
            patches.append(Patches(terms, [sides[axis] for axis in axes], exact, budget))
    floors: list[list[fmpq]] = [[] for _ in patches]
    for _ in range(_MOST_EXACT_ROUNDS if exact else _MOST_ROUNDS):
        lows = [min([part.bound(part.low), *floor]) for part, floor in zip(patches, floors, strict=True)]
        if sign.follows_from(total := sum(lows, constant)):
            return max(1, sum(part.count for part in patches))
        seen = sum((part.bound(part.seen) for part in patches), constant)
        if seen < 0 or not patches:
            return 0 if float(seen) < -4 * sum(part.error for part in patches) - 1e-25 else None
        index = max(range(len(patches)), key=lambda i: patches[i].seen - patches[i].low)
        if patches[index].seen == patches[index].low:
            return None
        if (dropped := patches[index].refine(lows[index] - total)) is not None:
            floors[index].append(dropped)
    return None


def _separated(polynomial: Any) -> tuple[fmpq, list[tuple[list[int], Terms]]]:
    """The constant term, and polynomials in disjoint sets of variables whose sum is the rest."""
    constant = fmpq(0)
    groups: list[tuple[set[int], Terms]] = []
    for powers, coefficient in polynomial.terms():
        exponents = tuple(map(int, powers))
        axes = {axis for axis, exponent in enumerate(exponents) if exponent}
        if not axes:
            constant = coefficient
            continue
        terms = {exponents: coefficient}
        for group in [group for group in groups if not axes.isdisjoint(group[0])]:
            groups.remove(group)
            axes, terms = axes | group[0], terms | group[1]
        groups.append((axes, terms))
    ordered = [(sorted(axes), terms) for axes, terms in groups]
    return constant, [(axes, {tuple(e[axis] for axis in axes): c for e, c in terms.items()}) for axes, terms in ordered]


def _least_value(terms: Terms, low: fmpq, high: fmpq, budget: Budget) -> fmpq:
    """A sharp lower bound in one variable, from the ends and the critical points."""
    budget.spend((max(terms)[0] - 1) ** 3 + 1)
    polynomial = fmpq_poly([terms.get((k,), 0) for k in range(max(terms)[0] + 1)])
    values = [polynomial(low), polynomial(high)]
    slope = polynomial.derivative()
    for factor, _ in slope.factor()[1] if slope.degree() > 1 else [(slope, 1)] * slope.degree():
        if factor.degree() == 1:
            values += [polynomial(root)] if low < (root := -factor[0] / factor[1]) < high else []
            continue
        for root, _ in factor.complex_roots():
            if root.imag.contains(0) and not (root.real < arb(low) or root.real > arb(high)):
                values.append(arb_poly(polynomial)(root.real).lower().fmpq())
    return min(values)
