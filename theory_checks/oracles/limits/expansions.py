"""Asymptotic expansions with exact coefficients and an honest error term, and their arithmetic."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from math import factorial

from flint import fmpq

from ...syntax.settling import template
from ...terms.arithmetic import add
from ...terms.build import call
from ...terms.logic import any_of, less, unequal
from ...terms.tree import ONE, ZERO, Expr, Number, as_integer
from .scales import CONSTANT, Scale, Scales, TooShort, Unclear

Term = tuple[Scale, Expr]
_MOST_TERMS = 40


@dataclass(frozen=True)
class Expansion:
    """For all large x, a function is defined and is the sum of the terms, fastest first, plus ``O(error)``.

    A coefficient may be 0 for some values of the parameters. ``is_real`` is about the function, not its terms.
    """

    terms: tuple[Term, ...] = ()
    error: Scale | None = None
    is_real: bool = True

    @property
    def size(self) -> Scale | None:
        """A scale that bounds the function; ``None`` if it is exactly 0."""
        return self.terms[0][0] if self.terms else self.error


class Ring:
    """Arithmetic on expansions. Each power series is cut after ``order`` terms."""

    def __init__(self, scales: Scales, order: int) -> None:
        self.scales, self.order = scales, order

    def constant(self, value: Expr) -> Expansion:
        value = self.scales.tidy(value)
        return Expansion(((CONSTANT, value),) * (value is not ZERO), None, self.scales.is_real(value))

    def collect(self, terms: Iterable[Term], errors: Iterable[Scale | None], is_real: bool) -> Expansion:
        scales = self.scales
        error = max((scale for scale in errors if scale is not None), key=scales.key, default=None)
        grouped: dict[Scale, list[Expr]] = {}
        for scale, coefficient in terms:
            if error is None or scales.compare(scale, error) > 0:
                grouped.setdefault(scales.among(grouped, scale), []).append(coefficient)
        totals = ((scale, scales.tidy(add(*grouped[scale]))) for scale in sorted(grouped, key=scales.key, reverse=True))
        kept = [term for term in totals if term[1] is not ZERO]
        if len(kept) > _MOST_TERMS:
            kept, error = kept[:_MOST_TERMS], kept[_MOST_TERMS][0]
        return Expansion(tuple(kept), error, is_real)

    def plus(self, *parts: Expansion) -> Expansion:
        terms = (term for part in parts for term in part.terms)
        return self.collect(terms, (part.error for part in parts), all(part.is_real for part in parts))

    def times(self, first: Expansion, second: Expansion) -> Expansion:
        times = self.scales.times
        self.scales.budget.spend(4 * len(first.terms) * len(second.terms))
        terms = ((times(a, b), x * y) for a, x in first.terms for b, y in second.terms)
        pairs = ((first.error, second.size), (first.size, second.error))
        return self.collect(terms, (times(a, b) for a, b in pairs if a and b), first.is_real and second.is_real)

    def scaled(self, expansion: Expansion, factor: Expr, scale: Scale = CONSTANT) -> Expansion:
        return self.times(expansion, Expansion(((scale, factor),), None, self.scales.is_real(factor)))

    def leading(self, expansion: Expansion) -> Term:
        """The first term, shown not to be 0."""
        if not expansion.terms:
            raise TooShort("all terms cancel") if expansion.error else Unclear("this is exactly 0")
        if not self.scales.is_nonzero(expansion.terms[0][1]):
            raise Unclear(f"{expansion.terms[0][1]} may be 0")
        return expansion.terms[0]

    def sign(self, expansion: Expansion) -> int:
        """The sign for all large x."""
        if not expansion.is_real:
            raise Unclear("this may not be real")
        return 0 if expansion.size is None else self.scales.sign(self.leading(expansion)[1])

    def split(self, expansion: Expansion) -> tuple[list[Term], Expr, Expansion]:
        """The growing terms, the constant, and the rest, which tends to 0."""
        if expansion.error and self.scales.compare(expansion.error, CONSTANT) >= 0:
            raise TooShort("the error does not tend to 0")
        sides: dict[int, list[Term]] = {1: [], 0: [], -1: []}
        for term in expansion.terms:
            sides[self.scales.compare(term[0], CONSTANT)].append(term)
        rest = Expansion(tuple(sides[-1]), expansion.error, expansion.is_real)
        return sides[1], add(*(coefficient for _, coefficient in sides[0])), rest

    def series(self, coefficient: Callable[[int], Expr], small: Expansion, is_real: bool) -> Expansion:
        """An analytic function, given by its Taylor coefficients, at an argument that tends to 0."""
        if small.size is None:
            return self.collect([(CONSTANT, coefficient(0))], [], is_real)
        error = self.scales.power(small.size, Number(self.order))
        terms, errors, power = [(CONSTANT, coefficient(0))], [error, small.error], small
        for k in range(1, self.order):
            factor = coefficient(k)
            terms += [(scale, factor * value) for scale, value in power.terms if factor is not ZERO]
            errors.append(power.error)  # A long power is cut short.
            if k + 1 < self.order:
                power = self.times(
                    self.collect(power.terms, [power.error, self.scales.over(error, small.size)], True), small
                )
        return self.collect(terms, errors, is_real)

    def _factored(self, expansion: Expansion) -> tuple[Scale, Expr, Expansion]:
        """``scale * coefficient * (1 + small)``."""
        scale, coefficient = self.leading(expansion)
        rest = Expansion(expansion.terms[1:], expansion.error, expansion.is_real)
        return scale, coefficient, self.scaled(rest, self.scales.tidy(1 / coefficient), self.scales.power(scale, -ONE))

    def part(self, op: str, expansion: Expansion) -> Expansion:
        """``re`` or ``im``."""
        if expansion.is_real:
            return expansion if op == "re" else Expansion()
        return self.collect(((scale, call(op, c)) for scale, c in expansion.terms), [expansion.error], True)

    def _turns(self, expansion: Expansion, coefficient: Expr) -> int:
        """The whole turns to add to the argument of the leading coefficient: -1 just below the negative axis."""
        off_cut = any_of(less(0, call("re", coefficient)), unequal(call("im", coefficient), 0))
        if expansion.is_real or self.scales.holds(off_cut):
            return 0
        if not (self.scales.is_real(coefficient) and self.scales.holds(less(coefficient, 0))):
            raise Unclear("this may approach a branch cut")
        return min(0, self.sign(self.part("im", expansion)))

    def is_positive(self, expansion: Expansion) -> bool:
        return expansion.is_real and bool(expansion.terms) and self.scales.holds(less(0, expansion.terms[0][1]))

    def power(self, base: Expansion, exponent: Expr) -> Expansion:
        """To a constant, real power."""
        n = as_integer(exponent)
        if n is not None and 0 <= n <= 4:
            return reduce(self.times, [base] * n, self.constant(ONE))
        scale, coefficient, small = self._factored(base)
        factor = coefficient**exponent
        if n is None and self._turns(base, coefficient):
            factor = template("(-c)**p*exp(-pi*I*p)", c=coefficient, p=exponent)
        is_real = base.is_real and (n is not None or self.is_positive(base))
        binomials: list[Expr] = [ONE]
        for k in range(1, self.order):
            binomials.append(self.scales.tidy(binomials[-1] * (exponent - k + 1) / k))
        unit = self.series(binomials.__getitem__, small, True)
        result = self.scaled(unit, self.scales.tidy(factor), self.scales.power(scale, exponent))
        return Expansion(result.terms, result.error, is_real)

    def log(self, expansion: Expansion) -> Expansion:
        scale, coefficient, small = self._factored(expansion)
        start = template("log(-c) - pi*I" if self._turns(expansion, coefficient) else "log(c)", c=coefficient)
        rest = self.series(lambda k: Number(fmpq((-1) ** (k + 1), k)) if k else start, small, True)
        return self.collect([*scale.logarithm, *rest.terms], [rest.error], self.is_positive(expansion))

    def exp(self, expansion: Expansion) -> Expansion:
        scales = self.scales
        large, constant, small = self.split(expansion)
        if not expansion.is_real and not all(scales.is_real(coefficient) for _, coefficient in large):
            # A growing imaginary part turns for ever: only the size is known.
            real = [(scale, scales.tidy(call("re", coefficient))) for scale, coefficient in large]
            return Expansion((), scales.exponential(real), False)
        unit = self.series(lambda k: Number(fmpq(1, factorial(k))), small, True)
        result = self.scaled(unit, scales.tidy(call("exp", constant)), scales.exponential(large))
        return Expansion(result.terms, result.error, expansion.is_real)
