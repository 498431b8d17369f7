"""Real trees as sums of products of powers, in which logarithms, exponentials and gamma functions cancel and factor.

Unlike a normal form for identities, this one keeps each factor real and its sign in view. It takes for granted
that every part of the tree is defined and real, apart from the arguments of ``Abs``, ``re``, ``im`` and ``arg``.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import floor, gcd, lcm
from typing import NamedTuple, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx, fmpz

from ...budget import Budget
from ...numerics.ranges import NONNEGATIVE, POSITIVE, Range, rational
from ...terms.arithmetic import add, multiply
from ...terms.tree import ONE, Call, Expr, Number
from ..facts import Facts
from ..signs import bounds

Exponent: TypeAlias = int | Fraction
Monomial: TypeAlias = frozenset[tuple[Expr, Exponent]]
"""Bases with their exponents. A base with a fractional exponent is at least 0, and one with a negative is not 0."""
Terms: TypeAlias = dict[Monomial, fmpq]

CONSTANT: Monomial = frozenset()
COMPOUND = ("+", "*", "-", "/")
_LARGEST_FACTORED = 40
_LARGEST_EXPANDED = 64


class Factored(NamedTuple):
    coefficient: fmpq
    factors: dict[Expr, Exponent]

    def tree(self) -> Expr:
        return term_tree(self.factors.items(), self.coefficient)


def constant(value: fmpq | int) -> Terms:
    return {CONSTANT: fmpq(value)} if value else {}


def single(base: Expr, exponent: Exponent = 1) -> Terms:
    return {frozenset([(base, exponent)]): fmpq(1)}


def as_constant(terms: Terms) -> fmpq | None:
    return terms.get(CONSTANT, fmpq(0)) if terms.keys() <= {CONSTANT} else None


def total(parts: Iterable[Terms]) -> Terms:
    found: Terms = {}
    for part in parts:
        for monomial, coefficient in part.items():
            found[monomial] = found[monomial] + coefficient if monomial in found else coefficient
    return {monomial: coefficient for monomial, coefficient in found.items() if coefficient}


def scaled(terms: Terms, factor: fmpq | int) -> Terms:
    return {monomial: coefficient * factor for monomial, coefficient in terms.items()} if factor else {}


def bases(terms: Terms) -> list[Expr]:
    """The largest first."""
    return sorted({base for monomial in terms for base, _ in monomial}, key=lambda base: (-base.size, hash(base)))


def grouped(terms: Terms, is_key: Callable[[Expr, Exponent], bool]) -> dict[Monomial, Terms]:
    """The coefficient of each product of the chosen powers."""
    groups: dict[Monomial, Terms] = {}
    for monomial, coefficient in terms.items():
        key = frozenset(power for power in monomial if is_key(*power))
        groups.setdefault(key, {})[monomial - key] = coefficient
    return groups


def by_powers(terms: Terms, base: Expr) -> dict[Exponent, Terms]:
    return {dict(key).get(base, 0): part for key, part in grouped(terms, lambda other, _: other is base).items()}


def power_tree(base: Expr, exponent: Exponent) -> Expr:
    if base.op == "exp" and exponent != 1:
        return Call("exp", (Number(rational(exponent)) * base.args[0],))
    return base ** Number(rational(exponent))


def term_tree(powers: Iterable[tuple[Expr, Exponent]], coefficient: fmpq | int = 1) -> Expr:
    ordered = sorted(powers, key=lambda power: (bool(power[0].free), power[0].size, hash(power[0])))
    above = [power_tree(base, e) for base, e in ordered if e > 0 or base.op == "exp"]
    below = [power_tree(base, -e) for base, e in ordered if e < 0 and base.op != "exp"]
    size = multiply(Number(abs(coefficient)), *above) / multiply(*below)
    return -size if coefficient < 0 else size


def tree(terms: Terms) -> Expr:
    parts = [term_tree(monomial, coefficient) for monomial, coefficient in terms.items()]
    return add(*sorted(parts, key=lambda part: (part.op == "-", -part.size, hash(part))))


def _exponent(value: Exponent) -> Exponent:
    return value.numerator if value.denominator == 1 else value


class Expansion:
    """Expands and factors trees under one set of facts."""

    def __init__(self, facts: Facts, budget: Budget) -> None:
        self.facts, self.budget = facts, budget
        self._terms: dict[Expr, Terms] = {}
        self._factored: dict[Expr, Factored] = {}

    def terms(self, expr: Expr) -> Terms:
        from .rewriting import expanded

        if expr not in self._terms:
            self.budget.spend(4)
            self._terms[expr] = expanded(expr, self)
        return self._terms[expr]

    def normal(self, expr: Expr) -> Expr:
        return tree(self.terms(expr))

    def bounds(self, expr: Expr) -> Range:
        self.budget.spend(5 + 3 * min(expr.size, 200))
        return bounds(expr, self.facts)

    def base_range(self, base: Expr, exponent: Exponent) -> Range:
        """The range of a base that occurs with this exponent."""
        values = self.bounds(base)
        if base.op == "exp" or (exponent < 0 and (values.is_nonnegative or exponent.denominator > 1)):
            return values.meet(POSITIVE)
        return values.meet(NONNEGATIVE) if exponent.denominator > 1 else values

    def times(self, left: Terms, right: Terms) -> Terms:
        self.budget.spend(1 + 2 * len(left) * len(right))
        parts = []
        for first, a in left.items():
            for second, b in right.items():
                powers = dict(first)
                for base, exponent in second:
                    powers[base] = powers.get(base, 0) + exponent
                parts.append(self.monomial(powers, a * b))
        return total(parts)

    def product(self, parts: Iterable[Terms]) -> Terms:
        found = constant(1)
        for part in parts:
            found = self.times(found, part)
        return found

    def monomial(self, powers: dict[Expr, Exponent], coefficient: fmpq) -> Terms:
        """A product of powers, with whole powers of sums and numbers and even powers of sines multiplied out."""
        kept, unfolded = [], []
        for base, exponent in powers.items():
            if isinstance(base, Number) and abs(exponent) * base.value.height_bits() < 20_000:
                coefficient, exponent = coefficient * base.value ** floor(exponent), exponent % 1
            elif base.op in COMPOUND and 1 <= exponent <= _LARGEST_EXPANDED:
                unfolded += [self.terms(base)] * floor(exponent)
                exponent %= 1
            elif base.op == "sin" and 2 <= exponent <= _LARGEST_EXPANDED and exponent.denominator == 1:
                unfolded += [{CONSTANT: fmpq(1), **scaled(single(Call("cos", base.args), 2), -1)}] * (exponent // 2)
                exponent %= 2
            if exponent:
                kept.append((base, _exponent(exponent)))
        term = {frozenset(kept): coefficient}
        return self.product([term, *unfolded]) if unfolded else term

    def factored(self, expr: Expr) -> Factored:
        """The tree as a product of powers of bases and of sums that have no denominators."""
        if expr not in self._factored:
            self._factored[expr] = self._factor_tree(expr)
        return self._factored[expr]

    def _factor_tree(self, expr: Expr) -> Factored:
        match expr:
            case Call("*" | "/" | "-", args):
                parts = [(arg, -1 if expr.op == "/" and position else 1) for position, arg in enumerate(args)]
            case Call("**", (base, Number(power))) if power.q == 1 and 0 < abs(power) <= 1000:
                parts = [(base, int(power.p))]
            case _:
                return self.factor(self.terms(expr))
        coefficient, factors = fmpq(-1 if expr.op == "-" else 1), dict[Expr, Exponent]()
        for part, power in parts:
            content, inner = self.factored(part)
            if not content:  # As the tree is defined, this is no denominator.
                return Factored(content, {})
            if content.height_bits() * abs(power) > 20_000:
                content, inner = fmpq(1), {part: 1}
            coefficient *= content**power
            for base, exponent in inner.items():
                factors[base] = _exponent(factors.get(base, 0) + exponent * power)
        return Factored(coefficient, {base: exponent for base, exponent in factors.items() if exponent})

    def factor(self, terms: Terms) -> Factored:
        factors: dict[Expr, Exponent] = {}
        while terms and (common := _common(terms)):
            for base, exponent in common.items():
                factors[base] = factors.get(base, 0) + exponent
            terms = self.times(terms, {frozenset((base, -exponent) for base, exponent in common.items()): fmpq(1)})
        if not terms:
            return Factored(fmpq(0), {})
        coefficient, pieces = (terms[CONSTANT], []) if len(terms) == 1 else self._irreducible(terms)
        for piece, multiplicity in pieces:
            content, base = self._oriented(piece)
            coefficient *= content**multiplicity
            factors[base] = factors.get(base, 0) + multiplicity
        ordered = sorted(factors, key=lambda base: (base.size, hash(base)))
        return Factored(coefficient, {base: _exponent(factors[base]) for base in ordered if factors[base]})

    def _oriented(self, terms: Terms) -> tuple[fmpq, Expr]:
        """A content, and a sum with coprime whole coefficients that is not evidently negative."""
        values = terms.values()
        content = fmpq(gcd(*(int(c.p) for c in values)), lcm(*(int(c.q) for c in values)))
        if terms[max(terms, key=lambda monomial: hash(term_tree(monomial)))] < 0:
            content = -content
        base = tree(scaled(terms, 1 / content))
        if self.bounds(base).is_nonpositive:
            return -content, tree(scaled(terms, -1 / content))
        return content, base

    def _irreducible(self, terms: Terms) -> tuple[fmpq, list[tuple[Terms, int]]]:
        generators = bases(terms)
        rows = [[dict(monomial).get(base, 0) for base in generators] for monomial in terms]
        units = [unit_of(base, column) for base, column in zip(generators, zip(*rows, strict=True), strict=True)]
        degrees = [tuple(int(e / unit) for e, unit in zip(row, units, strict=True)) for row in rows]
        highest = max(map(sum, degrees))
        if highest == 1 or highest > _LARGEST_FACTORED or len(terms) > 400:
            return fmpq(1), [(terms, 1)]
        self.budget.spend(20 + len(terms) * (len(generators) + highest))
        ring = fmpq_mpoly_ctx.get(("g", len(generators)), "lex")
        content, pieces = ring.from_dict(dict(zip(degrees, terms.values(), strict=True))).factor()

        def monomial(degree: tuple[fmpz, ...]) -> Monomial:
            triples = zip(generators, degree, units, strict=True)
            return frozenset((base, _exponent(int(n) * unit)) for base, n, unit in triples if n)

        return content, [({monomial(d): c for d, c in piece.terms()}, int(count)) for piece, count in pieces]


def unit_of(base: Expr, exponents: Iterable[Exponent]) -> Fraction:
    """The power of the base in which these are all whole powers."""
    exponents = list(exponents)
    top = gcd(*(exponent.numerator for exponent in exponents)) if base.op == "exp" else 1
    return Fraction(top, lcm(*(exponent.denominator for exponent in exponents)))


def _common(terms: Terms) -> dict[Expr, Exponent]:
    """The least exponent of each base, where that is not 0."""
    rows = [dict(monomial) for monomial in terms]
    least = {base: min(row.get(base, 0) for row in rows) for base in bases(terms)}
    return {base: exponent for base, exponent in least.items() if exponent and base is not ONE}
