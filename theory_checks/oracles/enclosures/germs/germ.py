"""Arithmetic on expansions with explicit remainders."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from flint import acb, arb, fmpq

from ....numerics.values import Undecided
from .enclosed_numbers import UNIT, Constant, cost, size, widened
from .monomials import LEVEL, LOGS, POWER, Monomial, Scale, TooNear


class TooShallow(Undecided):
    """All the known terms cancelled: a deeper expansion may do."""


class Bound(NamedTuple):
    """A function whose modulus is at most ``factor * envelope``."""

    envelope: Monomial
    factor: arb

    def times(self, other: "Bound") -> "Bound":
        return Bound(self.envelope * other.envelope, self.factor * other.factor)


def combined(bounds: Sequence[Bound]) -> Bound | None:
    if len(bounds) < 2:
        return bounds[0] if bounds else None
    top = max((bound.envelope for bound in bounds), key=lambda envelope: envelope.rank)
    if top.twist and any((envelope * top.inverse).rank > LEVEL for envelope, _ in bounds):
        top = top.ceiling
    return Bound(top, sum((factor * (envelope * top.inverse).peak for envelope, factor in bounds), arb(0)).upper())


class Germ:
    """A function that is defined for x >= ``scale.start``, and is there the sum of ``terms`` and of ``rest``.

    The terms come largest first, with coefficients that do not depend on x. ``real`` speaks of the whole.
    """

    def __init__(self, scale: Scale, terms: dict[Monomial, Constant], rests: Iterable[Bound | None], real: bool):
        self.scale, self.real = scale, real
        scale.at.budget.spend((1 + len(terms) / 2) * cost())
        bounds = [bound for bound in rests if bound and not bound.factor.is_zero()]
        cutoff = max((bound.envelope.rank for bound in bounds), default=None)
        self.terms: dict[Monomial, Constant] = {}
        ranks, previous = 0, None
        for monomial in sorted(terms, key=lambda item: item.rank, reverse=True):
            coefficient = terms[monomial]
            # A term of the remainder's own size still tells the sign, as in 2 + O(1).
            hidden = cutoff is not None and monomial.rank < cutoff
            if coefficient.value == 0 or (not ranks and not hidden and coefficient.is_zero(scale.at)):
                continue
            # Growing logarithms come free, so that an exponent such as Stirling's reaches its constant term.
            free = bool(ranks) and LOGS in monomial.plain and monomial.rank > LEVEL and monomial.fastest <= POWER
            ranks, previous = ranks + (monomial.rank != previous and not free), monomial.rank
            if hidden or ranks > scale.depth:
                bounds.append(Bound(monomial.envelope, size(coefficient.value)))
            else:
                self.terms[monomial] = coefficient
        self.rest = combined(bounds)

    @classmethod
    def term(cls, monomial: Monomial, coefficient: Constant = UNIT) -> "Germ":
        real = monomial.is_positive and not isinstance(coefficient.value, acb)
        return cls(monomial.scale, {monomial: coefficient}, (), real)

    @classmethod
    def bounded(cls, envelope: Monomial, factor: arb, real: bool) -> "Germ":
        return cls(envelope.scale, {}, [Bound(envelope, factor)], real)

    def known_real(self, real: bool = True) -> "Germ":
        return Germ(self.scale, self.terms, [self.rest], True) if real and not self.real else self

    def without(self, *monomials: Monomial) -> "Germ":
        terms = {monomial: c for monomial, c in self.terms.items() if monomial not in monomials}
        return Germ(self.scale, terms, [self.rest], False)

    def __add__(self, other: "Germ") -> "Germ":
        terms = dict(self.terms)
        for monomial, coefficient in other.terms.items():
            terms[monomial] = terms[monomial] + coefficient if monomial in terms else coefficient
        return Germ(self.scale, terms, [self.rest, other.rest], self.real and other.real)

    def __neg__(self) -> "Germ":
        return Germ(self.scale, {monomial: -c for monomial, c in self.terms.items()}, [self.rest], self.real)

    def __mul__(self, other: "Germ") -> "Germ":
        self.scale.at.budget.spend(len(self.terms) * len(other.terms) * cost() / 2)
        terms: dict[Monomial, Constant] = {}
        for first, left in self.terms.items():
            for second, right in other.terms.items():
                monomial, product = first * second, left * right
                terms[monomial] = terms[monomial] + product if monomial in terms else product
        rests = [a.rest.times(b.magnitude) for a, b in ((self, other), (other, self)) if a.rest and b.magnitude]
        return Germ(self.scale, terms, rests, self.real and other.real)

    def conjugate(self) -> "Germ":
        if self.real:
            return self
        parts = (Germ.term(monomial.conjugate(), c.conjugate()) for monomial, c in self.terms.items())
        return sum(parts, Germ(self.scale, {}, [self.rest], False))

    @cached_property
    def magnitude(self) -> Bound | None:
        """A bound on the whole function, unless that is 0."""
        bounds = [Bound(monomial.envelope, size(c.value)) for monomial, c in self.terms.items()]
        return combined([*bounds, self.rest] if self.rest else bounds)

    @property
    def is_zero(self) -> bool:
        return not self.terms and not self.rest

    @property
    def decays(self) -> bool:
        return self.magnitude is None or self.magnitude.envelope.rank < LEVEL

    @property
    def is_bounded(self) -> bool:
        return self.magnitude is None or self.magnitude.envelope.rank <= LEVEL

    @cached_property
    def centre(self) -> Constant:
        """The constant term."""
        found = self.terms.get(self.scale.one, Constant(fmpq(0)))
        # Other terms cannot cancel the imaginary part of a limit.
        if self.real and isinstance(found.value, acb) and self.offset.decays:
            return Constant(found.value.real, lambda: found.tree)
        return found

    @cached_property
    def offset(self) -> "Germ":
        return self.without(self.scale.one)

    def range(self) -> arb | acb:
        """A ball that holds every value of a bounded germ."""
        spread = self.offset.magnitude
        return widened(self.centre.value, spread.factor * spread.envelope.peak if spread else arb(0), self.real)

    def factored(self) -> tuple[Monomial, "Germ"]:
        """The leading monomial, and the germ divided by it."""
        if not self.terms:
            raise (TooShallow if self.rest else Undecided)("no leading term is known")
        top = next(iter(self.terms)).rank
        lead = max((m for m in self.terms if m.rank == top), key=lambda m: (m.is_positive, size(self.terms[m].value)))
        terms = {self.scale.one if m is lead else m * lead.inverse: c for m, c in self.terms.items()}
        if len(terms) < len(self.terms):
            raise Undecided("two terms could not be told apart")
        rest = self.rest and self.rest.times(Bound(lead.envelope.inverse, arb(1)))
        return lead, Germ(self.scale, terms, [rest], self.real and lead.is_positive)

    def sign(self) -> int:
        """The one sign that a real germ has."""
        if self.is_zero:
            return 0
        _, unit = self.factored()
        if not (unit.real and unit.centre.value != 0):
            raise Undecided("a sign is not known")
        values = unit.range()
        if values > 0 or values < 0:
            return 1 if values > 0 else -1
        raise (TooNear if unit.offset.decays else Undecided)("a sign may still change")
