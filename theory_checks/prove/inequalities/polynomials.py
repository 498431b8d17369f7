"""Signs of sums as polynomials in their bases: by Taylor and Bernstein coefficients, and by discriminants."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from math import comb

from ...numerics.ranges import NONNEGATIVE, POSITIVE
from ...terms.logic import at_most
from ...terms.tree import INFINITIES, ZERO, Expr, Symbol
from ..proof import Proof
from ..regions import End, ends, numeric_ends
from ..scope import Scope, claim, remembered, resting_on
from .rewriting import is_evidently_real_throughout
from .terms import Terms, as_constant, bases, by_powers, constant, power_tree, scaled, total, tree, unit_of

_HIGHEST_DEGREE = 24
_WORK = 6000


@remembered
def by_coefficients(scope: Scope, expr: Expr, strict: bool) -> Proof | None:
    """Measure each base from an end of its range, or between its two ends, and find no negative coefficient."""
    with scope.budget.at_most(_WORK):
        if _is_positive(scope, scope.expansion.terms(expr), strict, scope.facts.symbols):
            text = (
                "{}: expanded about the ends of the ranges (Taylor or Bernstein form), it has no negative coefficient"
            )
            return Proof("coefficients", text, (claim(expr, strict),))
    return None


def _is_positive(scope: Scope, terms: Terms, strict: bool, waiting: tuple[Symbol, ...]) -> bool:
    if (value := as_constant(terms)) is not None:
        return bool(value > 0 if strict else value >= 0)
    moving = [base for base in bases(terms) if base.free]
    if not moving:
        values = scope.bounds(tree(terms))
        return values.is_positive if strict else values.is_nonnegative
    # Each variable goes once, the last first, as its ends may hold the earlier ones.
    others = [base for base in moving if base not in waiting]
    base = others[0] if others else max(moving, key=waiting.index)
    powers = by_powers(terms, base)
    unit = unit_of(base, powers)
    least = min(0, *powers)
    if least < 0 and not scope.expansion.base_range(base, least).is_positive:
        return False
    degree = int((max(0, *powers) - least) / unit)
    if degree > _HIGHEST_DEGREE:
        return False
    coefficients = [powers.get(least + position * unit, {}) for position in range(degree + 1)]
    later = waiting if others else tuple(x for x in waiting if x is not base)
    shifted = _about_ends(scope, coefficients, *_ends(scope, base, unit, None if others else later))
    return shifted is not None and _all_positive(scope, *shifted, strict, later)


def _ends(scope: Scope, base: Expr, unit: Fraction, earlier: tuple[Symbol, ...] | None) -> tuple[End, End]:
    """Ends for base**unit."""
    values = scope.expansion.base_range(base, unit)
    if unit != 1:
        values = scope.bounds(power_tree(base, unit)).meet(POSITIVE if values.is_positive else NONNEGATIVE)
    low, high = numeric_ends(values)
    if unit != 1 or earlier is None or not isinstance(base, Symbol):
        return low, high

    def usable(found: tuple[End, ...]) -> Iterator[End]:
        finite = (end for end in found if end.value not in INFINITIES and end.value.free <= {*earlier})
        return (end for end in finite if is_evidently_real_throughout(end.value, scope.expansion))

    lows, highs, _ = ends(base, scope.facts)
    return next(usable(lows), low), next(usable(highs), high)


def _about_ends(scope: Scope, coefficients: list[Terms], low: End, high: End) -> tuple[list[Terms], list[int]] | None:
    """Coefficients whose signs settle the polynomial's, with the positions that give its value at a closed end."""
    at = scope.expansion
    if low.value in INFINITIES and high.value in INFINITIES:
        return None if any(coefficients[1::2]) else (coefficients, [0])
    if low.value in INFINITIES:
        mirrored = [scaled(part, (-1) ** power) for power, part in enumerate(coefficients)]
        return _about_ends(scope, mirrored, End(-high.value, high.is_open), End(-low.value, True))
    shifted, start = list(coefficients), at.terms(low.value)
    for done in range(len(shifted) - 1 if start else 0):
        for power in range(len(shifted) - 2, done - 1, -1):
            shifted[power] = total([shifted[power], at.times(start, shifted[power + 1])])
    if high.value in INFINITIES:
        return shifted, [] if low.is_open else [0]
    degree, width, reach = len(shifted) - 1, at.terms(high.value - low.value), constant(1)
    for power in range(1, degree + 1):
        reach = at.times(reach, width)
        shifted[power] = at.times(shifted[power], reach)
    bernstein = [total(scaled(shifted[i], comb(degree - i, j - i)) for i in range(j + 1)) for j in range(degree + 1)]
    return bernstein, [position for position, end in ((0, low), (degree, high)) if not end.is_open]


def _all_positive(
    scope: Scope, coefficients: list[Terms], at_ends: list[int], strict: bool, later: tuple[Symbol, ...]
) -> bool:
    if not all(_is_positive(scope, part, strict and i in at_ends, later) for i, part in enumerate(coefficients)):
        return False
    return not strict or bool(at_ends) or any(_is_positive(scope, part, True, later) for part in coefficients)


def by_discriminant(scope: Scope, expr: Expr, strict: bool) -> Proof | None:
    """a*u**2 + b*u + c is at least 0 if a and c are, and b**2 is at most 4*a*c."""
    terms = scope.expansion.terms(expr)
    for base in bases(terms):
        powers = by_powers(terms, base)
        degree = max(powers)
        if not base.free or powers.keys() != {0, degree / Fraction(2), degree}:
            continue
        a, b, c = (tree(powers[power]) for power in (degree, degree / Fraction(2), 0))
        room = 4 * a * c - b**2
        wanted = [(a, False), (c, False), (room, strict)]
        if not any(scope.samples.refute(claim(*part)) for part in wanted):
            text = "{}, as a quadratic in {} that has at most one zero"
            premises = (scope.positive(*part) for part in wanted)
            if proof := resting_on(
                premises, "discriminant", text, claim(expr, strict), power_tree(base, degree / Fraction(2))
            ):
                return proof
    return None


def by_ordering(scope: Scope, expr: Expr, strict: bool) -> Proof | None:
    """A polynomial, for each sign of its variables and each order among them."""
    variables = [x for x in scope.facts.symbols if x in expr.free]
    if not 2 <= len(variables) <= 4 or any(
        base.free and base not in variables for base in bases(scope.expansion.terms(expr))
    ):
        return None
    for left, right in [*((ZERO, x) for x in variables), *combinations(variables, 2)]:
        orders = at_most(left, right), at_most(right, left)
        if not any(map(scope.evident, orders)):
            parts = (scope.assuming(order) for order in orders)
            proofs = (by_coefficients(part, expr, strict) or by_ordering(part, expr, strict) for part in parts)
            shown = (
                resting_on([proof], "cases", "where {}:", order) for proof, order in zip(proofs, orders, strict=True)
            )
            return resting_on(shown, "cases", "{}, in two cases", claim(expr, strict))
    return None
