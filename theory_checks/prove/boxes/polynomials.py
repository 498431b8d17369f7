"""Rational inequalities in several variables: split into sums over separate variables, and bound each part."""

from itertools import compress, filterfalse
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
        # It has no zero in the region, so it keeps its sign if that is a box, and else a weak sign is enough.
        is_box = not claim.region.constraints and claim.region.has_rational_ends
        if not (side and (is_box or _boxes_needed(bottom * side, sides, Sign(claim.gap, False), exact, claim.budget))):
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
            return 0 if arb(seen) < -4 * float(sum(part.error for part in patches)) - 1e-25 else None
        index = max(range(len(patches)), key=lambda i: patches[i].seen - patches[i].low)
        if patches[index].seen == patches[index].low:
            return None
        if (dropped := patches[index].refine(lows[index] - total)) is not None:
            floors[index].append(dropped)
    return None


def _separated(polynomial: Any) -> tuple[fmpq, list[tuple[list[int], Terms]]]:
    """The constant term, and polynomials in disjoint sets of variables whose sum is the rest."""
    terms = {tuple(map(int, powers)): c for powers, c in zip(polynomial.monoms(), polynomial.coeffs(), strict=True)}
    every_axis = range(polynomial.context().nvars())
    constant = terms.pop((0,) * len(every_axis), fmpq(0))
    groups: list[set[int]] = []
    for axes in dict.fromkeys(frozenset(compress(every_axis, exponents)) for exponents in terms):
        if not any(map(axes.issubset, groups)):
            joined = set(axes).union(*filterfalse(axes.isdisjoint, groups))
            groups = [*filter(axes.isdisjoint, groups), joined]
    parts = []
    for group in groups:
        chosen = [axis in group for axis in every_axis]
        own = {tuple(compress(exponents, chosen)): c for exponents, c in terms.items()}
        own.pop((0,) * len(group), None)
        parts.append((sorted(group), own))
    return constant, parts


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
