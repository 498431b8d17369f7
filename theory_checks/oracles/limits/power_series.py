"""Series in one small, positive function w. Their exponents are real constants."""

from collections.abc import Callable, Iterable
from functools import cmp_to_key
from math import factorial
from typing import NamedTuple

from flint import fmpq

from ...budget import Budget
from ...polynomial.forms import Form, total
from .constants import NOUGHT, UNITY, Constants, Unclear

Term = tuple[Form, Form]
"""An exponent and a coefficient. The coefficient may move, but more slowly than any power of w."""


class TooShort(Unclear):
    """Every known term cancelled. More terms may help."""


class Series(NamedTuple):
    """The sum of the terms, largest first, plus ``O(w**e)`` for every e below ``error``."""

    terms: tuple[Term, ...] = ()
    error: Form | None = None

    @classmethod
    def term(cls, coefficient: Form, exponent: Form = NOUGHT) -> "Series":
        return cls(((exponent, coefficient),) if coefficient else ())

    @property
    def order(self) -> Form | None:
        """The least exponent. The series that is exactly 0 has none."""
        return self.terms[0][0] if self.terms else self.error


class Arithmetic:
    """Each power series is cut after ``length`` terms."""

    def __init__(self, constants: Constants, budget: Budget, length: int) -> None:
        self.sign, self.budget, self.length = constants.sign, budget, length
        self._key = cmp_to_key(self._compare)

    def _compare(self, first: Form, second: Form) -> int:
        if (a := first.rational) is not None and (b := second.rational) is not None:
            return (a > b) - (a < b)
        return 0 if first == second else self.sign((first - second).cancelled())

    def _collected(self, terms: Iterable[tuple[Form, Form, Form]], errors: Iterable[Form | None]) -> Series:
        """From exponents, each with the two factors of a coefficient. Only those that are kept are multiplied."""
        error = min((each for each in errors if each is not None), key=self._key, default=None)
        groups: list[tuple[Form, list[tuple[Form, Form]]]] = []
        visible = (term for term in terms if error is None or self._compare(term[0], error) < 0)
        for exponent, first, second in sorted(visible, key=lambda term: self._key(term[0])):
            if not groups or self._compare(groups[-1][0], exponent):
                groups.append((exponent, []))
            groups[-1][1].append((first, second))
        kept: list[Term] = []
        for exponent, pairs in groups:
            if len(kept) > self.length:
                return Series(tuple(kept), exponent)
            self.budget.spend(sum(3 + first.size * second.size / 4 for first, second in pairs))
            if coefficient := total(first * second for first, second in pairs).cancelled():
                kept.append((exponent, coefficient))
        return Series(tuple(kept), error)

    def plus(self, *parts: Series) -> Series:
        if len(parts) == 1:
            return parts[0]
        return self._collected(((*term, UNITY) for part in parts for term in part.terms), (p.error for p in parts))

    def times(self, first: Series, second: Series) -> Series:
        self.budget.spend(1 + 2 * len(first.terms) * len(second.terms))
        terms = (((a + b).cancelled(), x, y) for a, x in first.terms for b, y in second.terms)
        pairs = ((first.error, second.order), (first.order, second.error))
        return self._collected(terms, (a + b for a, b in pairs if a is not None and b is not None))

    def power(self, base: Series, n: int) -> Series:
        """For a positive n."""
        if n == 1:
            return base
        half = self.power(self.times(base, base), n // 2)
        return self.times(half, base) if n % 2 else half

    def split(self, series: Series) -> tuple[Form, Series]:
        """The coefficient of ``w**0`` and the rest, of a series that has no larger term."""
        if series.error is not None and self.sign(series.error) <= 0:
            raise TooShort("the error is not small")
        if not series.terms or (sign := self.sign(series.terms[0][0])) > 0:
            return NOUGHT, series
        if sign < 0:
            raise Unclear("this grows like a power")
        return series.terms[0][1], Series(series.terms[1:], series.error)

    def taylor(self, coefficients: Callable[[int], Form | None], small: Series) -> Series:
        """A function with slowly growing derivatives, at a small step. The coefficients may end early, in ``None``."""
        parts, power = [], Series.term(UNITY)
        for k in range(self.length):
            if power.order is None or (coefficient := coefficients(k)) is None:
                break
            parts.append(self.times(Series.term(coefficient), power))
            if small.order is not None:
                power = self.plus(power, Series((), small.order * (self.length - 1)))  # No more of it is needed.
            power = self.times(power, small) if k else small
        return self.plus(*parts, Series((), None if small.order is None else small.order * len(parts)))

    def exp(self, small: Series) -> Series:
        return self.taylor(lambda k: Form.number(fmpq(1, factorial(k))), small)

    def reciprocal(self, series: Series) -> Series:
        """The first coefficient must not be 0, and its reciprocal must be slow too."""
        exponent, coefficient = series.terms[0]
        first = Series.term(coefficient.inverse, -exponent)
        small = self.times(Series(series.terms[1:], series.error), first)
        return self.times(first, self.taylor(lambda k: Form.number((-1) ** k), small))
