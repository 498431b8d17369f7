"""The integral or the sum of a germ from some x on."""

from collections.abc import Mapping
from math import factorial
from typing import TypeAlias

from flint import acb, acb_poly, arb, fmpq

from ....numerics.values import Undecided, Undefined, Value, ball
from .enclosed_numbers import size
from .germ import Germ, TooShallow
from .monomials import LEVEL, LINEAR, LOGS, POWER, Monomial

Terms: TypeAlias = dict[Monomial, Value]


class Diverges(Undefined):
    """The operator at hand, rather than one inside it, has no finite value.

    It tends to +oo or -oo as ``sign`` is 1 or -1. If ``sign`` is 0, it may do either or neither.
    """

    def __init__(self, sign: int, reason: str = "it diverges") -> None:
        super().__init__(reason)
        self.sign = sign


def _add(terms: Terms, monomial: Monomial, coefficient: Value) -> None:
    terms[monomial] = terms.get(monomial, 0) + coefficient


def _value(terms: Terms, x: arb) -> Value:
    return sum((coefficient * monomial.at(x) for monomial, coefficient in terms.items()), arb(0))


def _is_exponential(monomial: Monomial) -> bool:
    return monomial.fastest > POWER


def _is_integrable(monomial: Monomial) -> bool:
    """Absolutely, and so also summable."""
    return monomial.rank < monomial.scale.power(-1, -1).rank


def _power_primitive(monomial: Monomial, x: arb) -> Value:
    """A primitive of x**a*log(x)**b, which vanishes at infinity if any does."""
    rate, logs, logarithm = monomial.exponent(POWER) + 1, monomial.exponent(LOGS), x.log()
    if rate == 0:
        return logarithm.log() if logs == -1 else logarithm ** ball(logs + 1) / (logs + 1)
    if isinstance(logs, fmpq) and logs.q == 1 and 0 <= logs <= 100:
        total = 1 / ball(rate)
        for k in range(1, int(logs.p) + 1):
            total = (logarithm**k - k * total) / rate
        return total * (rate * logarithm).exp()
    if not (ball(rate).real < 0 or ball(rate).imag != 0):
        raise Undecided("no primitive is known for a power of the logarithm")
    return -acb(-rate * logarithm).gamma_upper(acb(ball(logs + 1))) / acb(ball(-rate)) ** acb(ball(logs + 1))


def _absolute(terms: Mapping[Monomial, Value], x: arb) -> arb:
    """A bound on the integral of the modulus from x on, and on its sum over the integers after x."""
    total = arb(0)
    sizes: Terms = {}
    for monomial, coefficient in terms.items():
        _add(sizes, monomial.ceiling, size(coefficient))
    for envelope, coefficient in sizes.items():
        if not _is_integrable(envelope):
            raise TooShallow("a remainder is not integrable")
        if _is_exponential(envelope):
            total += size(coefficient) * (envelope * envelope.scale.power(2)).peak_from(x) / x
        else:
            envelope.peak_from(x)  # Raises unless it falls from x on.
            total += size(coefficient) * size(_power_primitive(envelope, x))
    return total


class _Primitive:
    """A primitive of a sum of terms, by parts: what is left over has to be bounded."""

    def __init__(self, terms: Terms, rounds: int) -> None:
        self.powers = {monomial: c for monomial, c in terms.items() if not _is_exponential(monomial)}
        self.left = {monomial: c for monomial, c in terms.items() if _is_exponential(monomial)}
        self.parts: Terms = {}
        for _ in range(rounds):
            pending, self.left = self.left, {}
            for monomial, coefficient in pending.items():
                self._by_parts(monomial, coefficient)

    def _by_parts(self, monomial: Monomial, coefficient: Value) -> None:
        lead = _leading_slope(monomial)
        if ball(monomial.slope[lead]).contains(0):
            _add(self.left, monomial, coefficient)
            return
        part, factor = monomial * lead.inverse, coefficient / monomial.slope[lead]
        _add(self.parts, part, factor)
        for term, rate in part.slope.items():
            if term is not lead:
                _add(self.left, part * term, -factor * rate)

    def at(self, x: arb) -> Value:
        return _value(self.parts, x) + sum(c * _power_primitive(monomial, x) for monomial, c in self.powers.items())


def _leading_slope(monomial: Monomial) -> Monomial:
    return max(monomial.slope, key=lambda term: term.rank)


class Tail:
    """From x on, the germ's integral is ``primitive(end) - primitive(x)``, give or take ``error(x)``."""

    def __init__(self, germ: Germ) -> None:
        self.germ, self.scale = germ, germ.scale
        self.terms: Terms = {
            monomial: c.value
            for monomial, c in germ.terms.items()
            if _is_integrable(monomial) or not c.is_zero(germ.scale.at)
        }
        self.bounded: Terms = {germ.rest.envelope: germ.rest.factor} if germ.rest else {}
        self._prepare()

    def _prepare(self) -> None:
        self.integral = _Primitive(self.terms, self.scale.depth)

    def primitive(self, x: arb) -> Value:
        return self.integral.at(x)

    def error(self, x: arb) -> arb:
        return _absolute(self.bounded, x) + _absolute(self.integral.left, x)

    def _accumulated(self, monomial: Monomial) -> Monomial:
        """The order of the term's partial integrals, less their limit. The next log(log(x)) counts as a constant."""
        if _is_exponential(monomial):
            lead = _leading_slope(monomial)
            if ball(monomial.slope[lead]).contains(0):
                raise Undecided("a rate of growth may vanish")
            return monomial * lead.inverse
        rate = monomial.exponent(POWER) + 1
        if not (rate == 0 or rate != 0):
            raise Undecided("a power may be -1")
        return monomial * self.scale.power(1, int(rate == 0))

    def _rest_order(self) -> Monomial | None:
        rest = self.germ.rest
        return None if rest is None or _is_integrable(rest.envelope) else self._accumulated(rest.envelope)

    def require_convergence(self) -> None:
        """Raises ``Undefined`` or ``Diverges`` where divergence is certain, and ``Undecided`` where either is open."""
        orders = {monomial: self._accumulated(monomial) for monomial in self.terms if not _is_integrable(monomial)}
        lasting = {monomial: order for monomial, order in orders.items() if order.rank >= LEVEL}
        rest = self._rest_order()
        if not lasting:
            if rest:
                raise TooShallow("a remainder is not integrable")
            return
        lead = max(lasting, key=lambda monomial: (lasting[monomial].rank, size(self.terms[monomial])))
        least, coefficient = lasting[lead], ball(self.terms[lead])
        rivals = [monomial for monomial, order in lasting.items() if monomial is not lead and not order.below(least)]
        if not (least.lasts and coefficient != 0):
            raise Undecided("the leading term is not known well enough")
        if rest and not rest.below(least):
            self._compare(lead, rivals)
        if lead.is_positive and not rivals:
            raise Diverges((1 if coefficient.real > 0 else -1) if self.germ.real else 0)
        if not all(self._out_of_phase(lead, other) for other in rivals):
            raise Undecided("it may diverge")
        # Waves of different phases cannot cancel. With no steady one, they have no mean to carry them to infinity.
        if all(self._out_of_phase(wave, self.scale.one) for wave in (lead, *rivals)):
            raise Undefined("it oscillates without a limit")
        raise Diverges(0)

    def _compare(self, lead: Monomial, rivals: list[Monomial]) -> None:
        """The comparison test, for a germ that stays above a multiple of its leading term."""
        top, unit = self.germ.factored()
        if unit.real and not rivals and top is lead and unit.is_bounded and unit.range() != 0:
            raise Diverges(self.germ.sign())
        raise TooShallow("a remainder hides the leading term")

    def _out_of_phase(self, first: Monomial, second: Monomial) -> bool:
        growths = first.exponents.keys() | second.exponents.keys()
        return any(ball(first.exponent(growth) - second.exponent(growth)).imag != 0 for growth in growths)


class SumTail(Tail):
    """The same for the sum over the integers from x to ``end - 1``.

    A term is exp(w*k)*g(k) with g slow. Poisson's formula and m integrations by parts give Euler-Maclaurin's
    formula (w = 0) and Boole's (w = i*pi) at once: the coefficients of g's derivatives are those of 1/(exp(w + t) - 1),
    and the error is at most the sum of |w + 2*pi*i*n|**-m times the integral of |exp(w*x) * g^(m)(x)|.
    """

    def _prepare(self) -> None:
        self.corrections: Terms = {}
        self.left: Terms = {}
        steady: Terms = {}
        waves: dict[Monomial, Terms] = {}
        for monomial, coefficient in self.terms.items():
            rate = ball(monomial.exponent(LINEAR))
            if monomial.fastest > LINEAR or not (rate == 0 or rate != 0) or not abs(rate.imag) < 3.25:
                _add(self.bounded, monomial, size(coefficient))
                continue
            if rate == 0:
                steady[monomial] = coefficient
            wave = self.scale.monomial({g: c for g, c in monomial.exponents.items() if g == LINEAR})
            waves.setdefault(wave, {})[monomial] = coefficient
        self.integral = _Primitive(steady, self.scale.depth)
        for wave, terms in waves.items():
            self._correct(ball(wave.exponent(LINEAR)), terms)

    def _correct(self, rate: arb | acb, terms: Terms) -> None:
        order = self.scale.depth + 2
        for weight in _weights(rate, order):
            slopes: Terms = {}
            for monomial, coefficient in terms.items():
                _add(self.corrections, monomial, weight * coefficient)
                for term, factor in monomial.slope.items():
                    if term is not self.scale.one:  # That one is the wave's.
                        _add(slopes, monomial * term, coefficient * factor)
            terms = slopes
        aliases = 3 / arb(3) ** order + (0 if rate == 0 else 1 / rate.abs_lower() ** order)
        for monomial, coefficient in terms.items():
            _add(self.left, monomial, aliases * size(coefficient))

    def primitive(self, x: arb) -> Value:
        return self.integral.at(x) + _value(self.corrections, x)

    def error(self, x: arb) -> arb:
        first = sum(size(c) * monomial.envelope.at(x) for monomial, c in self.bounded.items())
        return super().error(x) + first + _absolute(self.left, x)

    def _accumulated(self, monomial: Monomial) -> Monomial:
        if monomial.fastest < LINEAR:
            return super()._accumulated(monomial)
        fast = {growth: ball(c.value) for growth, c in monomial.exponents.items() if growth > LINEAR}
        if any(isinstance(rate, acb) for rate in fast.values()) or not ball(monomial.exponent(monomial.fastest)) != 0:
            raise Undecided("the phase of the terms is not known")
        if not abs(ball(monomial.exponent(LINEAR)).imag) < 3.25:
            raise Undecided("the phase of the terms is not known")
        return monomial

    def _out_of_phase(self, first: Monomial, second: Monomial) -> bool:
        gap = ball(first.exponent(LINEAR) - second.exponent(LINEAR)).imag
        return bool(abs(gap) < 6.28) and super()._out_of_phase(first, second)


def _weights(rate: arb | acb, length: int) -> list[Value]:
    """The Taylor coefficients of 1/(exp(rate + t) - 1), less its pole if the rate is 0."""
    if rate == 0:
        return [fmpq.bernoulli(k + 1) / factorial(k + 1) for k in range(length)]
    # With y = 1/(exp(rate + t) - 1), y' = -y - y**2: each derivative is a polynomial in y.
    start, polynomial, weights = acb(1 / rate.expm1()), acb_poly([0, 1]), []
    for k in range(1, length + 1):
        weights.append(polynomial(start))
        polynomial = polynomial.derivative() * acb_poly([0, -1, -1]) * (acb(1) / k)
    return weights
