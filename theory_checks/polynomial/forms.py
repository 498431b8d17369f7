"""Quotients of polynomials in atoms, whose exponents may be any rationals.

A form stands for its value at the points where the trees that it came from are defined. At those points each atom is
finite, and each factor of the denominator and each atom with a negative exponent is not 0. So arithmetic on forms needs
no facts, and the form of a tree is the same in every proof.
"""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum
from functools import cached_property, lru_cache
from hashlib import blake2b
from math import comb, prod
from typing import TypeAlias

from flint import fmpq

from ..terms.arithmetic import add, multiply
from ..terms.kinds import kind
from ..terms.tree import ONE, PI, Binder, Call, E, Expr, I, Kind, Number, Symbol
from . import sparse
from .sparse import Exponent, Monomial, Terms, TooLarge, exponent

_LARGEST_BITS = 200_000


class Role(IntEnum):
    PLAIN = 0
    """The value of the tree. A fractional power of it is the principal one."""
    ROOT = 1
    """The same, for a tree that arithmetic could take apart. Its exponent stays between 0 and 1."""
    EXPONENTIAL = 2
    """``exp`` of the tree. Its power c stands for ``exp(c*tree)``."""


class Atom(int):
    """A value that arithmetic does not take apart. As an integer, it is its place in an order that never varies."""

    tree: Expr
    role: Role
    period: tuple[int, Form] | None
    """A power of the atom that has a value without it."""

    def __new__(cls, tree: Expr, role: Role = Role.PLAIN, period: tuple[int, Form] | None = None) -> Atom:
        name = tree.name.encode()[:8].ljust(8) if isinstance(tree, Symbol) else min(tree.size, 1 << 63).to_bytes(8)
        rank = bytes([bool(tree.free), role, not isinstance(tree, Symbol)])
        atom = super().__new__(cls, int.from_bytes(rank + name + _digest(tree)))
        atom.tree, atom.role, atom.period = tree, role, period
        return atom

    def __repr__(self) -> str:
        return repr(Form({((self, 1),): fmpq(1)}))


@lru_cache(maxsize=1 << 16)
def _digest(tree: Expr) -> bytes:
    """Tells trees apart. Python's own hashes collide: those of -1 and -2 are equal."""
    head, parts = tree.op, tree.children
    if isinstance(tree, Number):
        head = "{:x}/{:x}".format(*tree.ratio)
    elif isinstance(tree, Symbol):
        head, parts = repr((tree.name, tree.origin, tree.sort)), tree.sort.sizes
    elif isinstance(tree, Binder):
        parts = (tree.variable, *parts)
    return blake2b(b"".join([f"{len(parts)} {head}".encode(), *map(_digest, parts)]), digest_size=20).digest()


class Form:
    """``terms`` over the product of the powers in ``bottom``. Never changed once made."""

    def __init__(self, terms: Terms, bottom: dict[Form, int] | None = None) -> None:
        self.terms, self.bottom = terms, bottom if bottom and terms else {}

    @classmethod
    def term(cls, monomial: Monomial, coefficient: Exponent = 1) -> Form:
        return cls({monomial: fmpq(coefficient)} if coefficient else {})

    @classmethod
    def number(cls, value: Exponent) -> Form:
        return cls({(): value if type(value) is fmpq else fmpq(value)} if value else {})

    @cached_property
    def _hash(self) -> int:
        terms = frozenset((monomial, int(c.p), int(c.q)) for monomial, c in self.terms.items())
        return hash((terms, frozenset(self.bottom.items())))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.terms == other.terms and self.bottom == other.bottom

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __repr__(self) -> str:
        return repr(self.tree)

    @property
    def rational(self) -> fmpq | None:
        if not self.terms:
            return fmpq(0)
        return self.terms.get(()) if len(self.terms) == 1 and not self.bottom else None

    @property
    def constant_term(self) -> fmpq:
        return fmpq(0) if self.bottom else self.terms.get((), fmpq(0))

    @property
    def monomial(self) -> Monomial | None:
        """The atoms and exponents of a form that is one term."""
        return next(iter(self.terms)) if len(self.terms) == 1 and not self.bottom else None

    @property
    def top(self) -> Form:
        return Form(self.terms) if self.bottom else self

    @cached_property
    def atoms(self) -> list[Atom]:
        return sorted({atom for part in (self, *self.bottom) for monomial in part.terms for atom, _ in monomial})

    @cached_property
    def size(self) -> int:
        return sum(len(monomial) + 1 for part in (self, *self.bottom) for monomial in part.terms)

    def summands(self) -> list[Form]:
        return [Form({monomial: c}, self.bottom) for monomial, c in sorted(self.terms.items())]

    def by_powers(self, atom: Atom) -> dict[Exponent, Form]:
        """The coefficient of each power of an atom of the numerator."""
        found: dict[Exponent, Terms] = {}
        for monomial, c in self.terms.items():
            rest = dict(monomial)
            found.setdefault(rest.pop(atom, 0), {})[tuple(rest.items())] = c
        return {power: Form(terms, self.bottom) for power, terms in found.items()}

    def __neg__(self) -> Form:
        return Form({monomial: -c for monomial, c in self.terms.items()}, self.bottom)

    def __add__(self, other: Operand) -> Form:
        return total([self, other if isinstance(other, Form) else Form.number(other)])

    def __sub__(self, other: Operand) -> Form:
        return self + -other

    def __mul__(self, other: Operand) -> Form:
        if not isinstance(other, Form):
            return Form({m: c * other for m, c in self.terms.items()} if other else {}, self.bottom)
        bottom = dict(self.bottom)
        for factor, power in other.bottom.items():
            bottom[factor] = bottom.get(factor, 0) + power
        return Form(sparse.product(self.terms, other.terms), bottom).within_periods()

    def __truediv__(self, other: Operand) -> Form:
        return self * (other.inverse if isinstance(other, Form) else 1 / fmpq(other))

    def __pow__(self, n: int) -> Form:
        if n <= 1:
            return Form.number(1) if n == 0 else self if n == 1 else self.inverse**-n
        if max((c.height_bits() - 1 for c in self.terms.values()), default=0) * n > _LARGEST_BITS:
            raise TooLarge
        if (monomial := self.monomial) is not None:
            coefficient = self.terms[monomial]
            raised = coefficient ** (n % 2 if abs(coefficient) == 1 else n)
            return Form.term(tuple((atom, exponent(e * n)) for atom, e in monomial), raised).within_periods()
        if n > 2000 or comb(n + (count := min(len(self.terms), len(self.atoms) + 1)) - 1, max(0, count - 1)) > 30_000:
            raise TooLarge
        half = self ** (n // 2)
        return half * half * self if n % 2 else half * half

    @cached_property
    def inverse(self) -> Form:
        if not self.terms:
            raise ZeroDivisionError
        coefficient, monomial, factors = self.top.factored
        inverse = Form.term(tuple((atom, -e) for atom, e in monomial), 1 / coefficient).within_periods()
        inverse *= Form({(): fmpq(1)}, dict(factors))
        return prod((factor**power for factor, power in self.bottom.items()), start=inverse)

    @cached_property
    def factored(self) -> tuple[fmpq, Monomial, list[tuple[Form, int]]]:
        """A rational, a monomial, and powers of primitive polynomials. Those of the denominator are negative."""
        coefficient, monomial, factors = sparse.factor(self.terms)
        above = [(Form(terms), power) for terms, power in factors]
        return coefficient, monomial, above + [(factor, -power) for factor, power in self.bottom.items()]

    @cached_property
    def primitive(self) -> tuple[fmpq, Form]:
        """A rational, and the form over it. Forms that are multiples of each other give the same one."""
        scale, terms = sparse.primitive(self.terms) if self.terms else (fmpq(1), {})
        return scale, Form(terms, self.bottom)

    def within_periods(self) -> Form:
        """With each periodic atom's exponent within its period."""
        for monomial in self.terms:
            for atom, e in monomial:
                if atom.period and not 0 <= e < atom.period[0]:
                    return self._carried()
        return self

    def _carried(self) -> Form:
        groups: dict[tuple[tuple[Form, int], ...], Terms] = {}
        for monomial, coefficient in self.terms.items():
            kept, carried = [], []
            for atom, e in monomial:
                if atom.period and (turns := int((fmpq(e) / atom.period[0]).floor())):
                    carried.append((atom.period[1], turns))
                    e = exponent(e - turns * atom.period[0])
                if e:
                    kept.append((atom, e))
            sparse.add_into(groups.setdefault(tuple(carried), {}), {tuple(kept): coefficient})
        return total(
            prod((value**turns for value, turns in carried), start=Form(terms, self.bottom))
            for carried, terms in groups.items()
        )

    def cancelled(self) -> Form:
        """In lowest terms, as far as the atoms are independent."""
        if not self.bottom:
            return self
        terms, bottom = self.terms, {}
        for factor, power in self.bottom.items():
            while power and (whole := sparse.quotient(terms, factor.terms)):
                terms, power = whole, power - 1
            if power:
                bottom[factor] = power
        return self if terms is self.terms else Form(terms, bottom)

    @cached_property
    def tree(self) -> Expr:
        """The value as a tree, which is defined wherever the trees that the form came from are."""
        terms = ((monomial, int(c.p), int(c.q)) for monomial, c in self.terms.items())
        ordered = sorted(terms, key=lambda term: (term[1] < 0, not term[0], term[0]))
        top = add(*(_term_tree(*term) for term in ordered))
        powers = sorted(self.bottom.items(), key=lambda power: sorted(power[0].terms.items()))
        return top / multiply(*(factor.tree**power for factor, power in powers)) if powers else top


Operand: TypeAlias = Form | int | fmpq


def total(forms: Iterable[Form]) -> Form:
    parts = list(forms)
    if len(parts) == 1 and not parts[0].bottom:
        return parts[0]
    bottom: dict[Form, int] = {}
    for part in parts:
        for factor, power in part.bottom.items():
            bottom[factor] = max(power, bottom.get(factor, 0))
    found: Terms = {}
    for part in parts:
        terms = part.terms
        for factor, power in bottom.items() if bottom and terms else ():
            for _ in range(power - part.bottom.get(factor, 0)):
                terms = sparse.product(terms, factor.terms)
        sparse.add_into(found, terms)
    return Form(found, bottom).within_periods() if bottom else Form(found)


@lru_cache(maxsize=1 << 14)
def _term_tree(monomial: Monomial, top: int, bottom: int) -> Expr:
    if top < 0 and monomial:
        return -_term_tree(monomial, -top, bottom)
    above, below, exponents = list[Expr](), list[Expr](), list[Expr]()
    for atom, e in sorted(monomial, key=lambda power: kind(power[0].tree) > Kind.COMPLEX):
        if atom.role is not Role.EXPONENTIAL:
            (above if e > 0 else below).append(_power_tree(atom.tree, abs(e)))
        elif atom.period and e == 1:
            above.append(Call("**", (-ONE, multiply(*(part for part in atom.tree.args if part not in (I, PI))))))
        elif atom.tree.op == "/":  # Put over a common denominator with others, it would come back as other atoms.
            above.append(Call("exp", (_scaled(e, atom.tree),)))
        else:
            exponents.append(_scaled(e, atom.tree))
    if exponents:
        above.insert(0, E if exponents == [ONE] else Call("exp", (add(*exponents),)))
    if not monomial or not (below or bottom != 1):
        return multiply(Number(fmpq(top, bottom)), *above)
    return multiply(Number(top), *above) / multiply(Number(bottom), *below)


def _power_tree(base: Expr, e: Exponent) -> Expr:
    return I if base is -ONE and 2 * e == 1 else base ** Number(e)


def _scaled(factor: Exponent, tree: Expr) -> Expr:
    return -multiply(Number(-factor), tree) if factor < 0 else multiply(Number(factor), tree)
