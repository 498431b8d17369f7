"""Sparse polynomials with rational exponents. FLINT factors them, with a root of each atom as its variable."""

from math import lcm
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from ..budget import Budget

Exponent: TypeAlias = int | fmpq
Monomial: TypeAlias = tuple[tuple[Any, Exponent], ...]
"""Atoms in order, each with an exponent that is not 0."""
Terms: TypeAlias = dict[Monomial, fmpq]

LARGEST_DEGREE = 2000
_LARGEST_PRODUCT = 400_000
_FACTORED_DEGREE, _FACTORED_TERMS, _FACTORED_BITS = 64, 600, 2000
_WORTH_CONVERTING = 12


class Declined(Exception):
    """The expression is too large for exact algebra, or has no value."""


def exponent(value: Exponent) -> Exponent:
    """Whole exponents are kept as ``int``, which hashes faster."""
    return value if type(value) is int or value.denominator != 1 else int(value.numerator)


def monomial_product(left: Monomial, right: Monomial) -> Monomial:
    if not left or not right or left[-1][0] < right[0][0]:
        return left + right
    powers = dict(left)
    for atom, e in right:
        powers[atom] = exponent(powers[atom] + e) if atom in powers else e
    return tuple(sorted([power for power in powers.items() if power[1]]))


def add_into(total: Terms, terms: Terms) -> None:
    for monomial, coefficient in terms.items():
        if (known := total.get(monomial)) is None:
            total[monomial] = coefficient
        elif summed := known + coefficient:
            total[monomial] = summed
        else:
            del total[monomial]


def product(left: Terms, right: Terms, budget: Budget) -> Terms:
    pairs = len(left) * len(right)
    if pairs > _LARGEST_PRODUCT:
        raise Declined
    if min(len(left), len(right)) > _WORTH_CONVERTING:
        budget.spend(pairs / 20)
        ring = _Ring([left, right], budget)
        return ring.terms(ring.polynomials[0] * ring.polynomials[1], monomial_product(*ring.contents))
    budget.spend(1 + pairs / 2)
    total: Terms = {}
    for monomial, coefficient in left.items():
        add_into(total, {monomial_product(monomial, other): coefficient * c for other, c in right.items()})
    return total


def factor(terms: Terms, budget: Budget) -> tuple[fmpq, Monomial, list[tuple[Terms, int]]]:
    """A rational, a monomial, and powers of polynomials with leading coefficient 1. Large ones stay whole."""
    if len(terms) <= 1:
        return next(((c, monomial, []) for monomial, c in terms.items()), (fmpq(0), (), []))
    content = _content(terms)
    if all(len(monomial) <= 1 and all(e == 1 for _, e in monomial) for monomial in terms):
        coefficient, factors = fmpq(1), [(terms, 1)]
    else:
        ring = _Ring([terms], budget)
        [polynomial] = ring.polynomials
        budget.spend(20 + len(terms))
        coefficient, found = polynomial.factor() if ring.is_small else (fmpq(1), [(polynomial, 1)])
        factors = [(ring.terms(part), int(power)) for part, power in found]
    monic = []
    for part, power in factors:
        leading = part[max(part)]
        coefficient *= leading**power
        monic.append(({monomial: c / leading for monomial, c in part.items()}, power))
    return coefficient, content, monic


def cofactors(left: Terms, right: Terms, budget: Budget) -> tuple[Terms, Terms] | None:
    """Both over their greatest common divisor, if they have one."""
    if len(left) <= 1:
        return None
    ring = _Ring([left, right], budget)
    first, second = ring.polynomials
    if not ring.is_small or (common := first.gcd(second)).is_constant():
        return None
    return ring.terms(first / common, ring.contents[0]), ring.terms(second / common, ring.contents[1])


def _content(terms: Terms) -> Monomial:
    rows = [dict(monomial) for monomial in terms]
    lowest = ((atom, min(row.get(atom, 0) for row in rows)) for atom in sorted(set().union(*rows)))
    return tuple(power for power in lowest if power[1])


class _Ring:
    """Some polynomials, each over its monomial content, in one of FLINT's rings."""

    def __init__(self, parts: list[Terms], budget: Budget) -> None:
        self.budget = budget
        scales: dict[Any, int] = {}
        for atom, e in (power for terms in parts for monomial in terms for power in monomial):
            scales[atom] = lcm(scales.get(atom, 1), int(e.denominator))
        self.scales = sorted(scales.items())
        self.contents = [_content(terms) for terms in parts]
        context = fmpq_mpoly_ctx.get(("x", max(1, len(scales))), "lex")
        self.polynomials = [context.from_dict(self._rows(*pair)) for pair in zip(parts, self.contents, strict=True)]

    def _rows(self, terms: Terms, content: Monomial) -> dict[tuple[int, ...], fmpq]:
        self.budget.spend(2 + len(terms))
        lowest = dict(content)
        rows = ((dict(monomial), c) for monomial, c in terms.items())
        return {tuple(int((row.get(a, 0) - lowest.get(a, 0)) * s) for a, s in self.scales): c for row, c in rows}

    @property
    def is_small(self) -> bool:
        return all(
            len(part) <= _FACTORED_TERMS
            and max(part.degrees()) <= _FACTORED_DEGREE
            and max(c.height_bits() for c in part.coeffs()) <= _FACTORED_BITS
            for part in self.polynomials
        )

    def terms(self, polynomial: fmpq_mpoly, content: Monomial = ()) -> Terms:
        self.budget.spend(2 + len(polynomial))
        return {monomial_product(self._monomial(row), content): c for row, c in polynomial.terms()}

    def _monomial(self, row: tuple[Any, ...]) -> Monomial:
        return tuple((atom, exponent(fmpq(e, scale))) for (atom, scale), e in zip(self.scales, row, strict=True) if e)
