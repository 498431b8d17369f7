"""Intervals of the extended real line with open or closed ends, and their images under monotone functions."""

from fractions import Fraction
from functools import lru_cache
from math import ceil, floor, inf
from typing import NamedTuple, TypeAlias

from flint import acb, arb, ctx, fmpq

from ..theory.functions import FUNCTIONS

End: TypeAlias = Fraction | float
"""An exact rational, or ``inf`` or ``-inf``."""

_BITS = 64
_HUGE = Fraction(2) ** 1000


_fraction = lru_cache(maxsize=1 << 12)(Fraction)


def fraction(value: fmpq) -> Fraction:
    return _fraction(int(value.p), int(value.q))


def rational(value: End) -> fmpq:
    return fmpq(*value.as_integer_ratio())


def is_finite(end: End) -> bool:
    return type(end) is not float


class Range(NamedTuple):
    low: End = -inf
    high: End = inf
    low_open: bool = True
    high_open: bool = True

    @classmethod
    def point(cls, value: End) -> "Range":
        return cls(end := value if type(value) is Fraction else Fraction(value), end, False, False)

    @classmethod
    def closed(cls, low: End, high: End) -> "Range":
        return cls(_exact(low), _exact(high), not is_finite(low), not is_finite(high))

    @classmethod
    def open(cls, low: End, high: End) -> "Range":
        return cls(_exact(low), _exact(high))

    @classmethod
    def parse(cls, text: str) -> "Range":
        """From an interval such as ``[3/2, oo)``."""
        low, high = (
            float(end.replace("oo", "inf")) if "oo" in end else Fraction(end) for end in text[1:-1].split(", ")
        )
        return cls(low, high, text[0] == "(", text[-1] == ")")

    @classmethod
    def of_value(cls, value: fmpq | arb | acb) -> "Range":
        """A range that holds the real part."""
        if isinstance(value, fmpq):
            return cls.point(fraction(value))
        if not value.is_finite():
            return REALS
        signed = POSITIVE if value.real > 0 else POSITIVE.negated() if value.real < 0 else REALS
        return cls.closed(_below(value.real), -_below(-value.real)).meet(signed)

    @property
    def is_empty(self) -> bool:
        return self.low > self.high or (self.low == self.high and (self.low_open or self.high_open))

    @property
    def is_bounded(self) -> bool:
        return is_finite(self.low) and is_finite(self.high)

    @property
    def width(self) -> End:
        """Python cannot subtract an infinity from a rational that no float holds."""
        return self.high - self.low if self.is_bounded else inf

    @property
    def is_positive(self) -> bool:
        return self.low > 0 or (self.low == 0 and self.low_open)

    @property
    def is_negative(self) -> bool:
        return self.high < 0 or (self.high == 0 and self.high_open)

    @property
    def is_nonnegative(self) -> bool:
        return self.low >= 0

    @property
    def is_nonpositive(self) -> bool:
        return self.high <= 0

    @property
    def is_zero(self) -> bool:
        return self.low == 0 == self.high

    def within(self, other: "Range") -> bool:
        return self.meet(other) == self

    def meet(self, other: "Range") -> "Range":
        if other is REALS:
            return self
        low, low_open = max((self.low, self.low_open), (other.low, other.low_open))
        high, high_closed = min((self.high, not self.high_open), (other.high, not other.high_open))
        return Range(low, high, low_open, not high_closed)

    def hull(self, other: "Range") -> "Range":
        low, low_open = min((self.low, self.low_open), (other.low, other.low_open))
        high, high_closed = max((self.high, not self.high_open), (other.high, not other.high_open))
        return Range(low, high, low_open, not high_closed)

    def closure(self) -> "Range":
        return Range.closed(self.low, self.high)

    def integers(self) -> "Range":
        """The hull of the integers in the range."""
        low, high = self.low, self.high
        if is_finite(low):
            low = Fraction(floor(low) + 1 if self.low_open else ceil(low))
        if is_finite(high):
            high = Fraction(ceil(high) - 1 if self.high_open else floor(high))
        return Range.closed(low, high)

    def negated(self) -> "Range":
        return Range(-self.high, -self.low, self.high_open, self.low_open)

    def plus(self, other: "Range") -> "Range":
        low = self.low + other.low if is_finite(self.low) and is_finite(other.low) else -inf
        high = self.high + other.high if is_finite(self.high) and is_finite(other.high) else inf
        return Range(low, high, self.low_open or other.low_open, self.high_open or other.high_open)

    def scaled(self, factor: Fraction) -> "Range":
        """The product with a number that is not 0."""
        if factor < 0:
            return self.negated().scaled(-factor)
        if factor == 1:
            return self
        return Range(_times(self.low, factor), _times(self.high, factor), self.low_open, self.high_open)

    def times(self, other: "Range") -> "Range":
        corners = [
            (_times(a, b), (a_open or b_open) and (a_open or a != 0) and (b_open or b != 0))
            for a, a_open in ((self.low, self.low_open), (self.high, self.high_open))
            for b, b_open in ((other.low, other.low_open), (other.high, other.high_open))
        ]
        low, low_open = min(corners)
        high, high_closed = max((value, not is_open) for value, is_open in corners)
        return Range(low, high, low_open, not high_closed)

    def absolute(self) -> "Range":
        if self.is_nonnegative or self.is_nonpositive:
            return self if self.is_nonnegative else self.negated()
        return self.hull(self.negated()).meet(NONNEGATIVE)

    def reciprocal(self) -> "Range":
        """Holds 1/x for each x of the range other than 0."""
        if self.is_empty or self.is_zero or self.low < 0 < self.high:
            return REALS
        if self.is_nonpositive:
            return self.negated().reciprocal().negated()
        low = 1 / self.high if is_finite(self.high) else Fraction(0)
        return Range(low, 1 / self.low if self.low else inf, self.high_open, self.low_open or not self.low)

    def power(self, exponent: int) -> "Range":
        if exponent < 0:
            return self.power(-exponent).reciprocal()
        if exponent == 0:
            return Range.point(Fraction(1))
        base = self if exponent % 2 else self.absolute()
        ends = [end for end in (base.low, base.high) if isinstance(end, Fraction)]
        if any(rational(end).height_bits() * exponent > 20_000 and abs(end) not in (0, 1) for end in ends):
            return NONNEGATIVE if base.is_nonnegative else REALS
        low, high = (end**exponent if is_finite(end) else end for end in (base.low, base.high))
        return Range(low, high, base.low_open, base.high_open)


def _exact(end: End) -> End:
    return Fraction(end) if type(end) is int else end


def _times(a: End, b: End) -> End:
    if is_finite(a) and is_finite(b):
        return a * b
    return Fraction(0) if a == 0 or b == 0 else inf if (a > 0) == (b > 0) else -inf


def _below(value: arb) -> End:
    """A rational of moderate size that no point of the ball is below."""
    with ctx.workprec(_BITS):
        mantissa, exponent = value.lower().man_exp()
    if exponent > 1000:
        return _HUGE if mantissa > 0 else -inf
    if exponent < -1100:
        return Fraction(0) if mantissa > 0 else -1 / _HUGE
    return int(mantissa) * Fraction(2) ** int(exponent)


REALS, POSITIVE, NONNEGATIVE, UNIT = Range(), Range.open(0, inf), Range.closed(0, inf), Range.closed(-1, 1)

MONOTONE = {
    entry.name: (entry.monotone.direction, Range.parse(entry.monotone.on), Range.parse(entry.monotone.values))
    for entry in FUNCTIONS.values()
    if entry.monotone
}
"""Functions of one argument: 1 if strictly increasing or -1 if decreasing, on which range, and with which values."""


def image(name: str, argument: Range) -> Range:
    """The values of a function of ``MONOTONE`` on the part of the range where it is listed as monotone."""
    direction, domain, values = MONOTONE[name]
    argument = argument.meet(domain)
    if argument.is_empty:
        return values
    ends = [(argument.low, argument.low_open), (argument.high, argument.high_open)][::direction]
    (first, low_open), (last, high_open) = ends
    low, high = _at(name, first).low, _at(name, last).high
    return Range(low, high, low_open or not is_finite(low), high_open or not is_finite(high)).meet(values)


def _at(name: str, end: End) -> Range:
    if not is_finite(end):
        return REALS
    entry, point = FUNCTIONS[name, 1], rational(end)
    assert entry.ball is not None
    if entry.largest and not -entry.largest[0] <= end <= entry.largest[0]:
        return REALS
    with ctx.workprec(_BITS):
        exact = entry.exact(point) if entry.exact else None
        ball = acb(arb(point)) if entry.complex_only else arb(point)
        return Range.of_value(entry.ball(ball) if exact is None else exact)


def maximum(first: Range, second: Range) -> Range:
    both, either = first.meet(second), first.hull(second)
    return Range(both.low, either.high, both.low_open, either.high_open)


def wave(name: str, angles: Range) -> Range:
    """The values of ``sin`` or ``cos``. They lie between those at the ends, unless a peak may lie between."""
    if not angles.within(Range.open(-1000, 1000)):
        return UNIT
    found = _at(name, angles.low).hull(_at(name, angles.high))
    with ctx.workprec(_BITS):
        # In these units the peaks are at the integers: 1 at the even ones, and -1 at the odd.
        low, high = (arb(rational(end)) / arb.pi() - fmpq(1 if name == "sin" else 0, 2) for end in angles[:2])
        peaks = range(ceil(Range.of_value(low).low), floor(Range.of_value(high).high) + 1)
    for peak in peaks[:2]:
        found = found.hull(Range.point(Fraction(-1 if peak % 2 else 1)))
    return found
