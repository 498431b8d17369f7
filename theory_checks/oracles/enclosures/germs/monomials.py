"""The functions of x that germs are made of: x**a * log(x)**b * exp(c1*x**p1 + c2*x*log(x) + ...).

Each is the exponential of a combination of growths. The growth (p, m) is x**p * log(x)**m, except that (0, 0) is
log(log(x)). Growths compare as tuples, and all are positive and increasing for x >= 16.
"""

from collections.abc import Mapping
from functools import cached_property
from math import floor, pi
from typing import Any, TypeAlias

from flint import acb, arb, fmpq

from ....numerics.values import Undecided, Value, ball
from ....terms.tree import PI, I
from .. import Evaluator
from .enclosed_numbers import Constant, rational

Growth: TypeAlias = tuple[Any, int]
Rank: TypeAlias = tuple[tuple[Any, ...], ...]
Twist: TypeAlias = dict[Growth, Constant]
LINEAR, POWER, LOGS = (1, 0), (0, 1), (0, 0)
LEVEL: Rank = ((0,),)
"""The rank of a constant."""
NEAREST = 16


class TooNear(Undecided):
    """The asymptotic behaviour has not set in yet: a later start may do."""


def rank(exponents: Mapping[Growth, fmpq]) -> Rank:
    """A key that sorts positive monomials by their eventual size."""
    ordered = sorted(exponents.items(), reverse=True)
    return (*((1, p, m, c) if c > 0 else (-1, -p, -m, c) for (p, m), c in ordered if c), (0,))


def growth_at(growth: Growth, x: arb) -> arb:
    return x.log().log() if growth == LOGS else x ** arb(growth[0]) * x.log() ** growth[1]


class Monomial:
    """Made by a ``Scale``, which shares equal ones. The exponents that are not rational are in ``twist``."""

    def __init__(self, scale: "Scale", plain: dict[Growth, fmpq], twist: Twist) -> None:
        self.scale, self.plain, self.twist = scale, plain, twist
        self._products: dict[Monomial, Monomial] = {}

    def __mul__(self, other: "Monomial") -> "Monomial":
        found = self._products.get(other)
        if found is None:
            plain = dict(self.plain)
            for growth, exponent in other.plain.items():
                plain[growth] = plain.get(growth, 0) + exponent
            twist = self.twist or other.twist
            if self.twist and other.twist:
                both = self.scale.twisted(self.twist, other.twist)
                twist = both.twist
                for growth, exponent in both.plain.items():
                    plain[growth] = plain.get(growth, 0) + exponent
            found = self._products[other] = self.scale.shared(plain, twist)
        return found

    @cached_property
    def exponents(self) -> dict[Growth, Constant]:
        found = {growth: Constant(exponent) for growth, exponent in self.plain.items()}
        return found | {growth: found[growth] + c if growth in found else c for growth, c in self.twist.items()}

    def exponent(self, growth: Growth) -> Value:
        return self.exponents[growth].value if growth in self.exponents else fmpq(0)

    def raised(self, power: Constant) -> "Monomial":
        """The principal power, if the monomial is positive or the power is an integer."""
        return self.scale.monomial({growth: c * power for growth, c in self.exponents.items()})

    @cached_property
    def inverse(self) -> "Monomial":
        plain = self.scale.shared({growth: -exponent for growth, exponent in self.plain.items()})
        return plain * self.scale.untwisted(self.twist) if self.twist else plain

    def conjugate(self) -> "Monomial":
        if self.is_positive:
            return self
        return self.scale.monomial({growth: c.conjugate() for growth, c in self.twist.items()}, self.plain)

    @cached_property
    def is_positive(self) -> bool:
        return not any(isinstance(c.value, acb) for c in self.twist.values())

    @cached_property
    def envelope(self) -> "Monomial":
        """The modulus."""
        return self if self.is_positive else self.scale.shared(self.plain) * self.scale.modulus(self.twist)

    @cached_property
    def ceiling(self) -> "Monomial":
        """A positive monomial with rational exponents that is at least the modulus."""
        modulus = self.envelope
        rounded = {g: rational(c.value.upper()) + modulus.plain.get(g, 0) for g, c in modulus.twist.items()}
        return self.scale.shared(modulus.plain | rounded) if rounded else modulus

    @cached_property
    def rank(self) -> Rank:
        """The ceiling's: compare it only with that of a monomial whose exponents are rational, or use ``below``."""
        return rank(self.ceiling.plain)

    def below(self, other: "Monomial") -> bool:
        """Whether its ratio to the other certainly tends to 0."""
        return (self.envelope * other.envelope.inverse).rank < LEVEL

    @property
    def lasts(self) -> bool:
        """Whether its modulus certainly stays away from 0."""
        return self.envelope.inverse.rank <= LEVEL

    @cached_property
    def fastest(self) -> Growth:
        return max(self.exponents, default=LOGS)

    def at(self, x: arb) -> arb | acb:
        self.scale.at.budget.spend(len(self.exponents) / 2)
        return sum((c.value * growth_at(growth, x) for growth, c in self.exponents.items()), arb(0)).exp()

    @cached_property
    def peak(self) -> arb:
        return self.peak_from(arb(self.scale.start))

    def peak_from(self, x: arb) -> arb:
        """A bound on the modulus from x on.

        The logarithm is the fastest growth times a bracket. Where the rising parts of the bracket have begun to
        fall and the bracket is negative, the product is largest at the start.
        """
        envelope = self.ceiling
        if envelope.rank > LEVEL:
            raise Undecided("a remainder is unbounded")
        rising = [growth for growth, exponent in envelope.plain.items() if exponent > 0]
        if rising:
            (p, m), logarithm = envelope.fastest, x.log()
            falling = all(q == p or arb(p - q) * logarithm >= max(n, 1) - m for q, n in rising)
            if not (falling and sum(envelope.plain[g] * growth_at(g, x) for g in ((p, m), *rising)) <= 0):
                raise TooNear("a remainder is still growing")
        return envelope.at(x).upper()

    @cached_property
    def slope(self) -> dict["Monomial", Value]:
        """The derivative of the logarithm."""
        terms: dict[Monomial, Value] = {}
        for (p, m), c in self.exponents.items():
            for factor, logs in ((1, -1),) if (p, m) == LOGS else ((p, m), (m, m - 1)):
                if factor:
                    term = self.scale.power(p - 1, logs)
                    terms[term] = terms.get(term, 0) + factor * c.value
        return terms


class Scale:
    """The monomials of one expansion, which holds for every x >= ``start``: every integer one, if ``whole``.

    ``is_differentiable`` stays true while nothing oscillates or is merely bounded.
    """

    def __init__(self, at: Evaluator, start: int, depth: int, whole: bool) -> None:
        self.at, self.start, self.depth, self.whole = at, start, depth, whole
        self.is_differentiable = True
        self._monomials: dict[Any, Monomial] = {}
        self._twists: dict[int, list[Twist]] = {}
        self._derived: dict[tuple[Any, ...], Monomial] = {}
        self.one, self.x = self.power(0), self.power(1)

    def power(self, power: Any, logs: Any = 0) -> Monomial:
        return self.shared({POWER: fmpq(power), LOGS: fmpq(logs)})

    def shared(self, plain: Mapping[Growth, fmpq], twist: Twist | None = None) -> Monomial:
        self.at.budget.spend()
        kept = {growth: exponent for growth, exponent in plain.items() if exponent}
        key = frozenset((growth, c.p, c.q) for growth, c in kept.items()), id(twist) if twist else None
        if key not in self._monomials:
            self._monomials[key] = Monomial(self, kept, twist or {})
        return self._monomials[key]

    def monomial(self, exponents: Mapping[Growth, Constant], times: Mapping[Growth, fmpq] | None = None) -> Monomial:
        plain, twist = dict(times or {}), {}
        for growth, given in exponents.items():
            periodic = self.whole and isinstance(growth[0], int) and growth[0] > 0 and growth[1] == 0
            exponent = (self._aliased(given) if periodic else given).sharpened(self.at)
            if isinstance(exponent.value, fmpq):
                plain[growth] = plain.get(growth, 0) + exponent.value
                continue
            if not abs(exponent.value) < 2.0**200 or 0 < abs(exponent.value.real.mid()) < 2.0**-1000:
                raise Undecided("a rate of growth is out of range")
            if growth == POWER:  # So that x*x**a and x**(a + 1) are one monomial.
                whole = fmpq(floor(float(exponent.value.real) + 0.37))
                plain[growth], exponent = plain.get(growth, 0) + whole, exponent + Constant(-whole)
            twist[growth] = exponent
        return self.shared(plain, self._known(twist) if twist else None)

    def twisted(self, first: Twist, second: Twist) -> Monomial:
        """The product."""
        key = "product", *sorted((id(first), id(second)))
        if key not in self._derived:
            self._derived[key] = self.monomial(
                first | second | {g: first[g] + c for g, c in second.items() if g in first}
            )
        return self._derived[key]

    def untwisted(self, twist: Twist) -> Monomial:
        """The inverse. That the two cancel needs no algebra."""
        key = "inverse", id(twist)
        if key not in self._derived:
            found = self._derived[key] = self.monomial({growth: -c for growth, c in twist.items()})
            if found.twist:
                product = self.shared({growth: -exponent for growth, exponent in found.plain.items()})
                self._derived["product", *sorted((id(twist), id(found.twist)))] = product
        return self._derived[key]

    def modulus(self, twist: Twist) -> Monomial:
        key = "modulus", id(twist)
        if key not in self._derived:
            self._derived[key] = self.monomial({growth: c.real() for growth, c in twist.items()})
        return self._derived[key]

    def _aliased(self, rate: Constant) -> Constant:
        """At the integers, frequencies that differ by whole turns are the same."""
        frequency = ball(rate.value).imag
        turns = floor(float(frequency) / (2 * pi) + 0.49) if abs(frequency) < 2**40 else 0
        return rate + Constant.of(-2 * turns * PI * I, self.at) if turns else rate

    def _known(self, twist: Twist) -> dict[Growth, Constant]:
        weight = sum((ball(c.value).real + 3 * ball(c.value).imag for c in twist.values()), arb(0))
        similar = self._twists.setdefault(floor(float(weight) * 1009 + 0.318), [])
        for known in similar:
            near = known.keys() == twist.keys() and not any(known[g].value != c.value for g, c in twist.items())
            # A positive monomial has to stay visibly positive.
            near = near and all(type(known[g].value) is type(c.value) for g, c in twist.items())
            if near and all(c.tree is known[g].tree or (known[g] + -c).is_zero(self.at) for g, c in twist.items()):
                return known
        similar.append(twist)
        return twist
