"""Quotients of polynomials in atoms, whose exponents may be any rationals.

A form stands for its value at the points where the tree that it came from is defined. At those points each atom is
finite, and each factor of the denominator and each atom with a negative exponent is not 0.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import prod
from typing import TypeAlias

from flint import fmpq

from ..budget import Budget
from ..terms.tree import Expr
from . import polynomials
from .polynomials import Declined, Exponent, Monomial, Terms, exponent

_LARGEST_BITS = 200_000


class Atom(int):
    """A value that arithmetic cannot take apart. As an integer, it is its place in the order of atoms.

    A power of it is the principal power, but ``exp(m)`` to the power ``c`` stands for ``exp(c*m)``.
    A ``root`` is its argument, held whole so that it can take an exponent between 0 and 1.
    """

    op: str
    args: tuple[Form, ...]
    opaque: Expr | None
    """The tree of a symbol, or of an operator whose inside is not looked at."""
    is_closed: bool
    period: tuple[int, Form] | None = None
    """A power of the atom that has a value without it."""


class Form:
    """``terms`` over the product of the powers in ``bottom``. Never changed once made."""

    __slots__ = ("_hash", "bottom", "budget", "terms")

    def __init__(self, budget: Budget, terms: Terms, bottom: dict[Form, int] | None = None) -> None:
        self.budget, self.terms, self.bottom = budget, terms, bottom if bottom and terms else {}
        self._hash: int | None = None

    def __hash__(self) -> int:
        if self._hash is None:
            terms = frozenset((monomial, int(c.p), int(c.q)) for monomial, c in self.terms.items())
            self._hash = hash((terms, frozenset(self.bottom.items())))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.terms == other.terms and self.bottom == other.bottom

    def __bool__(self) -> bool:
        return bool(self.terms)

    def number(self, value: Exponent) -> Form:
        return self.term((), value)

    def term(self, monomial: Monomial, coefficient: Exponent = 1) -> Form:
        return Form(self.budget, {monomial: fmpq(coefficient)} if coefficient else {})

    @property
    def rational(self) -> fmpq | None:
        if not self.terms:
            return fmpq(0)
        return self.terms.get(()) if len(self.terms) == 1 and not self.bottom else None

    @property
    def integer(self) -> int | None:
        value = self.rational
        return int(value.p) if value is not None and value.q == 1 else None

    @property
    def constant_term(self) -> fmpq:
        return fmpq(0) if self.bottom else self.terms.get((), fmpq(0))

    @property
    def monomial(self) -> Monomial | None:
        """The atoms and exponents of a form that is one term."""
        return next(iter(self.terms)) if len(self.terms) == 1 and not self.bottom else None

    @property
    def leading(self) -> fmpq:
        return self.terms[max(self.terms)] if self.terms else fmpq(0)

    @property
    def top(self) -> Form:
        return Form(self.budget, self.terms) if self.bottom else self

    @property
    def powers(self) -> list[tuple[Atom, Exponent]]:
        return [power for part in (self, *self.bottom) for monomial in part.terms for power in monomial]

    @property
    def atoms(self) -> list[Atom]:
        return sorted({atom for atom, _ in self.powers})

    @property
    def is_closed(self) -> bool:
        return all(atom.is_closed for atom, _ in self.powers)

    @property
    def is_rational_function(self) -> bool:
        return all(atom.is_closed or (atom.op == "symbol" and e.denominator == 1) for atom, e in self.powers)

    @property
    def size(self) -> int:
        return sum(len(monomial) + 1 for part in (self, *self.bottom) for monomial in part.terms)

    def coefficient(self, atom: Atom, power: Exponent = 1) -> Form:
        """The terms of the numerator with just this power of the atom, without it."""
        having = ((m, c) for m, c in self.terms.items() if dict(m).get(atom, 0) == power)
        return Form(self.budget, {tuple(pair for pair in m if pair[0] != atom): c for m, c in having})

    def summands(self) -> list[Form]:
        return [Form(self.budget, {monomial: c}, self.bottom) for monomial, c in sorted(self.terms.items())]

    def _lifted(self, other: Operand) -> Form:
        return other if isinstance(other, Form) else self.number(other)

    def __neg__(self) -> Form:
        return self * -1

    def __add__(self, other: Operand) -> Form:
        return self.plus([self._lifted(other)])

    def __sub__(self, other: Operand) -> Form:
        return self + -other

    def __rsub__(self, other: Operand) -> Form:
        return -self + other

    def plus(self, others: Iterable[Form]) -> Form:
        parts = [self, *others]
        bottom: dict[Form, int] = {}
        for part in parts:
            for factor, power in part.bottom.items():
                bottom[factor] = max(power, bottom.get(factor, 0))
        total: Terms = {}
        for part in parts:
            terms = part.terms
            for factor, power in bottom.items() if terms else ():
                for _ in range(power - part.bottom.get(factor, 0)):
                    terms = polynomials.product(terms, factor.terms, self.budget)
            self.budget.spend(len(terms) / 4)
            polynomials.add_into(total, terms)
        return Form(self.budget, total, bottom).settled() if bottom else Form(self.budget, total)

    def __mul__(self, other: Operand) -> Form:
        if not isinstance(other, Form):
            return Form(self.budget, {m: c * other for m, c in self.terms.items()} if other else {}, self.bottom)
        bottom = dict(self.bottom)
        for factor, power in other.bottom.items():
            bottom[factor] = bottom.get(factor, 0) + power
        return Form(self.budget, polynomials.product(self.terms, other.terms, self.budget), bottom).settled()

    def __truediv__(self, other: Operand) -> Form:
        return self * (other.inverse() if isinstance(other, Form) else 1 / fmpq(other))

    def __pow__(self, n: int) -> Form:
        if n <= 1:
            return self.number(1) if n == 0 else self if n == 1 else self.inverse() ** -n
        if max((c.height_bits() - 1 for c in self.terms.values()), default=0) * n > _LARGEST_BITS:
            raise Declined
        if (monomial := self.monomial) is not None:
            coefficient = self.terms[monomial]
            raised = coefficient ** (n % 2 if abs(coefficient) == 1 else n)
            return self.term(tuple((atom, exponent(e * n)) for atom, e in monomial), raised).settled()
        if n > polynomials.LARGEST_DEGREE:
            raise Declined
        half = self ** (n // 2)
        return half * half * self if n % 2 else half * half

    def inverse(self) -> Form:
        if not self.terms:
            raise Declined
        coefficient, monomial, factors = self.top.split()
        inverse = self.term(tuple((atom, -e) for atom, e in monomial), 1 / coefficient).settled()
        for factor, power in factors:
            inverse = inverse * factor._inverse_of_factor() ** power
        return prod((factor**power for factor, power in self.bottom.items()), start=inverse)

    def _inverse_of_factor(self) -> Form:
        # Square roots of -1 and of primes are independent, so this conjugate is not 0.
        if all(
            atom.op == "root" and 2 * e == 1 and abs(atom.args[0].integer or 1000) < 1000 for atom, e in self.powers
        ):
            conjugate = self.flipped(self.atoms[-1])
            return conjugate / (self * conjugate)
        return Form(self.budget, {(): fmpq(1)}, {self: 1})

    def flipped(self, atom: Atom) -> Form:
        """The numerator, with the other sign for the square root of the atom."""
        terms = self.terms.items()
        return Form(
            self.budget, {m: -c if any(a == atom and e.denominator == 2 for a, e in m) else c for m, c in terms}
        )

    def split(self) -> tuple[fmpq, Monomial, list[tuple[Form, int]]]:
        """A rational, a monomial, and powers of polynomials with leading coefficient 1."""
        coefficient, monomial, factors = polynomials.factor(self.terms, self.budget)
        above = [(Form(self.budget, terms), power) for terms, power in factors]
        return coefficient, monomial, above + [(factor, -power) for factor, power in self.bottom.items()]

    def settled(self) -> Form:
        """With each periodic atom's exponent within its period."""
        if not any(atom.period and not 0 <= e < atom.period[0] for monomial in self.terms for atom, e in monomial):
            return self
        groups: dict[tuple[tuple[Form, int], ...], Terms] = {}
        for monomial, coefficient in self.terms.items():
            kept, carried = [], []
            for atom, e in monomial:
                if atom.period and (turns := int((fmpq(e) / atom.period[0]).floor())):
                    carried.append((atom.period[1], turns))
                    e = exponent(e - turns * atom.period[0])
                if e:
                    kept.append((atom, e))
            groups.setdefault(tuple(carried), {})[tuple(kept)] = coefficient
        return self.number(0).plus(
            prod((value**turns for value, turns in carried), start=Form(self.budget, terms, self.bottom))
            for carried, terms in groups.items()
        )

    def cancelled(self) -> Form:
        """In lowest terms, as far as the atoms are independent."""
        form = self
        for factor in sorted(self.bottom, key=hash):
            while factor in form.bottom and (found := polynomials.cofactors(form.terms, factor.terms, self.budget)):
                bottom = {f: left for f, power in form.bottom.items() if (left := power - (f == factor))}
                form = Form(self.budget, found[0], bottom).settled() / Form(self.budget, found[1])
        return form


Operand: TypeAlias = Form | int | fmpq
