"""Sparse polynomials with rational exponents. FLINT factors them, with a root of each atom as its variable."""

from collections import defaultdict
from functools import lru_cache
from math import lcm
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

Exponent: TypeAlias = int | fmpq
Monomial: TypeAlias = tuple[tuple[Any, Exponent], ...]
"""Atoms in order, each with an exponent that is not 0."""
Terms: TypeAlias = dict[Monomial, fmpq]

MOST_TERMS = 30_000
_MOST_PAIRS = 1_000_000
_FACTORED_DEGREE, _FACTORED_TERMS, _FACTORED_BITS = 64, 600, 2000
_DIVIDED_DEGREE = 5000
_WORTH_CONVERTING = 12


class TooLarge(ArithmeticError):
    """The polynomial is too large to write out."""


class _Fraction(fmpq):
    """A rational that remembers its hash, which takes FLINT's own several microseconds."""

    __slots__ = ("__hash__",)


@lru_cache(maxsize=1 << 10)
def _fraction(top: int, bottom: int) -> fmpq:
    value = _Fraction(top, bottom)
    value.__hash__ = hash(fmpq(top, bottom)).__index__  # type: ignore[method-assign]
    return value


def exponent(value: Exponent) -> Exponent:
    """The same number, of a type that is quick to hash."""
    if type(value) is int or type(value) is _Fraction:
        return value
    top, bottom = int(value.numerator), int(value.denominator)
    return top if bottom == 1 else _fraction(top, bottom)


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


def product(left: Terms, right: Terms) -> Terms:
    if len(left) == 1 == len(right):
        [(first, a)], [(second, b)] = left.items(), right.items()
        return {monomial_product(first, second): a * b}
    if len(left) * len(right) > _MOST_PAIRS:
        raise TooLarge
    if min(len(left), len(right)) > _WORTH_CONVERTING:
        ring = _Ring(left, right)
        if len(found := ring.polynomials[0] * ring.polynomials[1]) > MOST_TERMS:
            raise TooLarge
        return ring.terms(found, monomial_product(*ring.contents))
    total: Terms = {}
    for monomial, coefficient in left.items():
        add_into(total, {monomial_product(monomial, other): coefficient * c for other, c in right.items()})
    if len(total) > MOST_TERMS:
        raise TooLarge
    return total


def factor(terms: Terms) -> tuple[fmpq, Monomial, list[tuple[Terms, int]]]:
    """A rational, a monomial, and powers of polynomials as ``primitive`` leaves them. Large ones stay whole."""
    if len(terms) <= 1:
        return next(((c, monomial, []) for monomial, c in terms.items()), (fmpq(0), (), []))
    common: Monomial
    if all(len(monomial) <= 1 and all(e == 1 for _, e in monomial) for monomial in terms):
        coefficient, common, factors = fmpq(1), (), [(terms, 1)]
    else:
        ring = _Ring(terms)
        [polynomial], [common] = ring.polynomials, ring.contents
        coefficient, found = polynomial.factor() if _is_small(polynomial) else (fmpq(1), [(polynomial, 1)])
        factors = [(ring.terms(part), int(power)) for part, power in found]
    reduced = [(primitive(part), power) for part, power in factors]
    for (scale, _), power in reduced:
        coefficient *= scale**power
    return coefficient, common, [(part, power) for (_, part), power in reduced]


def primitive(terms: Terms) -> tuple[fmpq, Terms]:
    """A rational, and the polynomial over it: coprime integer coefficients, the last of them positive."""
    scale = fmpq(0)
    for coefficient in terms.values():
        scale = scale.gcd(coefficient)
    if terms[max(terms)] < 0:
        scale = -scale
    return scale, terms if scale == 1 else {monomial: c / scale for monomial, c in terms.items()}


def quotient(top: Terms, bottom: Terms) -> Terms | None:
    """The quotient, if it is seen to be exact. ``bottom`` has no monomial factor."""
    if len(top) <= 1 or not _atoms(bottom) <= _atoms(top):
        return None
    ring = _Ring(top, bottom)
    first, second = ring.polynomials
    if max(first.degrees()) > _DIVIDED_DEGREE or first.total_degree() > 3 * _FACTORED_DEGREE > len(first):
        return None
    whole, rest = divmod(first, second)
    return None if rest or ring.contents[1] else ring.terms(whole, ring.contents[0])


def _atoms(terms: Terms) -> set[Any]:
    return {atom for monomial in terms for atom, _ in monomial}


def _is_small(polynomial: fmpq_mpoly) -> bool:
    return (
        len(polynomial) <= _FACTORED_TERMS
        and max(polynomial.degrees()) <= _FACTORED_DEGREE
        and max(c.height_bits() for c in polynomial.coeffs()) <= _FACTORED_BITS
    )


def content(terms: Terms) -> Monomial:
    """The greatest monomial that divides each term."""
    exponents: dict[Any, list[Exponent]] = defaultdict(list)
    for monomial in terms:
        for atom, e in monomial:
            exponents[atom].append(e)
    lowest = ((atom, min(found) if len(found) == len(terms) else min(0, *found)) for atom, found in exponents.items())
    return tuple(sorted(power for power in lowest if power[1]))


class _Ring:
    """Some polynomials, each over its monomial content, in one of FLINT's rings."""

    def __init__(self, *parts: Terms) -> None:
        scales: dict[Any, int] = {}
        for atom, e in {power for terms in parts for monomial in terms for power in monomial}:
            scales[atom] = lcm(scales.get(atom, 1), int(e.denominator))
        self.scales = sorted(scales.items())
        self.contents = [content(terms) for terms in parts]
        context = fmpq_mpoly_ctx.get(("x", max(1, len(scales))), "lex")
        self.polynomials = [context.from_dict(self._rows(*pair)) for pair in zip(parts, self.contents, strict=True)]

    def _rows(self, terms: Terms, content: Monomial) -> dict[tuple[int, ...], fmpq]:
        places = {atom: (place, scale) for place, (atom, scale) in enumerate(self.scales)}

        def row(start: list[int], monomial: Monomial) -> list[int]:
            found = start.copy()
            for atom, e in monomial:
                place, scale = places[atom]
                found[place] += int(e * scale)
            return found

        inverse = [-e for e in row([0] * len(places), content)]
        return {tuple(row(inverse, monomial)): c for monomial, c in terms.items()}

    def terms(self, polynomial: fmpq_mpoly, content: Monomial = ()) -> Terms:
        return {monomial_product(self._monomial(row), content): c for row, c in polynomial.terms()}

    def _monomial(self, row: tuple[Any, ...]) -> Monomial:
        return tuple((atom, exponent(fmpq(e, scale))) for (atom, scale), e in zip(self.scales, row, strict=True) if e)
