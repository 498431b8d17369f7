"""Reads a summand or an integrand as a sum of products of powers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import reduce

from .. import algebra
from ..prove import signs
from ..syntax.settling import template
from ..terms.arithmetic import add, multiply
from ..terms.binding import bind
from ..terms.build import call, substitute
from ..terms.logic import less, unequal
from ..terms.tree import HALF, INFINITIES, ONE, ZERO, Call, E, Expr, Kind, Number, Operand, Symbol, as_integer, walk
from ..terms.variables import Variable
from ..theory.functions import function
from .work import Stuck, Work

_MOST_TERMS = 600
_HIGHEST_POWER = 64


@dataclass(frozen=True)
class Term:
    """A constant times powers that move with the variable.

    The exponentials are one power of ``E`` in an integrand, and one ratio to the power of the index in a summand.
    """

    coefficient: Expr
    powers: Mapping[Expr, Expr]

    @property
    def moving(self) -> Expr:
        return multiply(*(base**exponent for base, exponent in self.powers.items()))

    @property
    def tree(self) -> Expr:
        return self.coefficient * self.moving

    def without(self, *bases: Expr) -> "Term":
        return Term(self.coefficient, {base: power for base, power in self.powers.items() if base not in bases})


def total(terms: Iterable[Term]) -> Expr:
    return add(*(term.tree for term in terms))


def is_polynomial(expr: Expr, x: Symbol) -> bool:
    if x not in expr.free or expr is x:
        return True
    if expr.op == "**":
        return 0 <= (as_integer(expr.args[1]) or -1) <= _HIGHEST_POWER and is_polynomial(expr.args[0], x)
    if expr.op == "/" and x in expr.args[1].free:
        return False
    return expr.op in ("+", "-", "*", "/") and all(is_polynomial(arg, x) for arg in expr.args)


class Span:
    """A range that is not empty: of integers with its ends, or of reals without them.

    What is read on it must be defined on it. The result is then defined and equal there.
    """

    def __init__(self, outer: Work, x: Symbol, low: Expr, high: Expr) -> None:
        self.outer, self.x, self.low, self.high = outer, x, low, high
        self.is_discrete = x.kind is Kind.INTEGER
        self.is_finite = low not in INFINITIES and high not in INFINITIES
        variable = Variable.closed(x, low, high) if self.is_discrete else Variable(x, low, high)
        self.work = outer.within(outer.facts.declare(variable))
        self._tidied: set[Expr] = self.work.once(Span, set)

    def between(self, low: Expr, high: Expr) -> "Span":
        return Span(self.outer, self.x, self.outer.tidy(low), self.outer.tidy(high))

    def operator(self, body: Expr) -> Expr:
        return bind("Sum" if self.is_discrete else "Integral", self.x, body, self.low, self.high)

    def at(self, expr: Expr, value: Operand) -> Expr:
        return substitute(expr, {self.x: value})

    def moving_parts(self, expr: Expr) -> list[Expr]:
        return [node for node in walk(expr) if self.x in node.free and node is not self.x]

    def polynomial(self, expr: Expr) -> list[Expr]:
        """The coefficients, the constant one first."""
        if self.x not in expr.free:
            return [expr]
        if not is_polynomial(expr, self.x):
            raise Stuck
        degrees = {as_integer(term.powers.get(self.x, ZERO)) or 0: term.coefficient for term in self.terms(expr)}
        return [degrees.get(degree, ZERO) for degree in range(max(degrees, default=0) + 1)]

    def is_rational(self, term: Term) -> bool:
        return all(is_polynomial(base, self.x) and as_integer(power) is not None for base, power in term.powers.items())

    def line(self, expr: Expr) -> tuple[Expr, Expr]:
        """The slope, and the value at 0."""
        start, slope, *rest = *self.polynomial(expr), ZERO
        if len(rest) > 1:
            raise Stuck
        return slope, start

    def terms(self, expr: Expr) -> list[Term]:
        """Multiplied out, with like terms collected."""
        return self.work.once(("terms", expr), lambda: self._collected(self._expanded(expr)))

    def term(self, expr: Expr) -> Term:
        """As one product."""
        return self.work.once(("term", expr), lambda: self._read(expr))

    def times(self, *terms: Term) -> Term:
        self.work.budget.spend(3 * len(terms))
        powers: dict[Expr, Expr] = {}
        ratios = []
        for base, exponent in (power for term in terms for power in term.powers.items()):
            if self.is_discrete and exponent is self.x and self.x not in base.free:
                ratios.append(base)
            else:
                powers[base] = self.work.tidy(powers[base] + exponent) if base in powers else exponent
        coefficient = multiply(*(term.coefficient for term in terms))
        if ratios:
            ratio = self.work.tidy(multiply(*ratios))
            powers[ratio] = powers.get(ratio, ZERO) + self.x
        return Term(
            coefficient, {base: power for base, power in powers.items() if power is not ZERO and base is not ONE}
        )

    def with_logarithms_apart(self, term: Term) -> Expr:
        """The term, with the logarithm of a product of positive factors written as a sum. It must have had one."""
        for base in (base for base, power in term.powers.items() if base.op == "log" and power is ONE):
            inner = self.term(base.args[0])
            if is_polynomial(inner.moving, self.x):
                inner = self.times(Term(inner.coefficient, {}), self.factored(inner.moving))
            positives = [self._made_positive(*power) for power in inner.powers.items()]
            if len(positives) > 1 and None not in positives:
                whole = self.times(Term(inner.coefficient, {}), *filter(None, positives))
                logarithms = (power * call("log", factor) for factor, power in whole.powers.items())
                return term.without(base).tree * add(call("log", whole.coefficient), *logarithms)
        raise Stuck

    def _collected(self, terms: list[Term]) -> list[Term]:
        groups: dict[frozenset[tuple[Expr, Expr]], list[Term]] = {}
        for term in terms:
            groups.setdefault(frozenset(term.powers.items()), []).append(term)
        sums = (
            Term(self.work.tidy(add(*(t.coefficient for t in alike))), alike[0].powers) for alike in groups.values()
        )
        return [term for term in sums if term.coefficient is not ZERO]

    def _product(self, left: list[Term], right: list[Term]) -> list[Term]:
        if len(left) * len(right) > _MOST_TERMS:
            raise Stuck
        products = [self.times(first, second) for first in left for second in right]
        return self._collected(products) if len(left) > 1 < len(right) else products

    def _expanded(self, expr: Expr) -> list[Term]:
        match expr:
            case _ if self.x not in expr.free or expr is self.x:
                pass
            case Call("+", parts):
                return [term for part in parts for term in self._expanded(part)]
            case Call("-", (inner,)):
                return [Term(-term.coefficient, term.powers) for term in self._expanded(inner)]
            case Call("*", factors):
                return reduce(self._product, map(self.terms, factors))
            case Call("/", (top, bottom)):
                return self._product(self.terms(top), [self._raised(self.term(bottom), -ONE)])
            case Call("**", (base, exponent)):
                if self.x in base.free and 0 < (count := self.work.integer(exponent) or 0) <= _HIGHEST_POWER:
                    return reduce(self._product, [self.terms(base)] * count)
            case _ if expr.op not in ("exp", "sqrt") and (plain := self._plain(expr)) is not expr:
                return self._expanded(plain)
        return [self.term(expr)]

    def _plain(self, node: Expr) -> Expr:
        if node in self._tidied:
            return node
        plain = self.work.tidy(node)
        self._tidied.update(walk(plain))
        return plain

    def _read(self, expr: Expr) -> Term:
        match expr:
            case _ if self.x not in expr.free:
                return Term(expr, {})
            case Call("*", factors):
                return self.times(*map(self.term, factors))
            case Call("-", (inner,)):
                return self.times(Term(-ONE, {}), self.term(inner))
            case Call("/", (top, bottom)):
                return self.times(self.term(top), self._raised(self.term(bottom), -ONE))
            case Call("**", (base, exponent)):
                return self._power(base, self.work.tidy(exponent))
            case Call("sqrt", (base,)):
                return self._power(base, HALF)
            case Call("exp", (exponent,)):
                return self._exponential(E, exponent)
            case Call("tan", (angle,)):
                return self.term(call("sin", angle) / call("cos", angle))
            case Call("sinc", (angle,)) if self.work.is_evident(unequal(angle, 0)):
                return self.term(call("sin", angle) / angle)
            case Call("+"):
                return self._sum(expr)
        entry = function(expr.op, len(expr.args))
        if not (entry and entry.polynomial) and (plain := self._plain(expr)) is not expr:
            return self.term(plain)
        return Term(ONE, {expr: ONE})

    def _raised(self, term: Term, exponent: Expr) -> Term:
        """The exponent is an integer, or else the bases are positive and their exponents real."""
        factors = [Term(ONE if term.coefficient is ONE else term.coefficient**exponent, {})]
        for base, power in term.powers.items():
            if self.x in base.free:
                factors.append(Term(ONE, {base: self.work.tidy(power * exponent)}))
            else:
                factors.append(self._exponential(base, power * exponent))
        return self.times(*factors)

    def _power(self, base: Expr, exponent: Expr) -> Term:
        if self.x not in base.free:
            return self._exponential(base, exponent)
        whole = Term(ONE, {base: exponent})
        if self.x in exponent.free or base is self.x:
            return self.times(whole)
        inner = self.term(base)
        if self.work.is_integer(exponent):
            return self._raised(inner, exponent)
        positives = [self._made_positive(*power) for power in inner.powers.items()]
        if None in positives:
            return whole
        return self._raised(self.times(Term(inner.coefficient, {}), *filter(None, positives)), exponent)

    def _made_positive(self, base: Expr, exponent: Expr) -> Term | None:
        if not signs.is_real(exponent, self.work.facts):
            return None
        if self.work.holds(less(0, base)):
            return Term(ONE, {base: exponent})
        if self.x not in exponent.free and self.work.is_integer(exponent) and self.work.holds(less(base, 0)):
            return Term((-ONE) ** exponent, {self.work.tidy(-base): exponent})
        return None

    def _exponential(self, base: Expr, exponent: Expr) -> Term:
        parts = self.terms(exponent)
        start = total(term for term in parts if not term.powers)
        moving = self.work.tidy(total(term for term in parts if term.powers))
        whole = Term(ONE, {base: self.work.tidy(exponent)})
        if moving is ZERO:
            return Term(base**start, {})
        is_nonzero = base is E or self.work.is_plain(unequal(base, 0))
        scale = ONE if start is ZERO else base**start
        if not self.is_discrete:
            rate = moving if base is E else self.work.tidy(moving * call("log", base)) if is_nonzero else None
            return Term(scale, {E: rate}) if rate else whole
        if any(term.powers and term.powers != {self.x: ONE} for term in parts):
            return whole
        slope = self.work.tidy(self.at(moving, 1))
        if is_nonzero or self.work.is_evident(
            template("natural(a) and natural(b) and k >= 0", a=slope, b=start, k=self.x)
        ):
            return self.times(Term(scale, {base**slope: self.x}))
        return whole

    def _sum(self, expr: Expr) -> Term:
        """A sum is factored, unless it is a constant and one more term of an integrand, as in ``1 - t**2``."""
        parts = self.terms(expr)
        if len(parts) < 2:
            return parts[0] if parts else Term(ZERO, {})
        is_line = all(term.powers in ({}, {self.x: ONE}) for term in parts)
        is_pair = len(parts) == 2 and not self.is_discrete and not all(term.powers for term in parts)
        is_rational = self.is_discrete and all(map(self.is_rational, parts))
        if not is_line and not is_pair and (is_rational or is_polynomial(expr, self.x)):
            return self.factored(expr)
        return self._scaled(parts)

    def factored(self, polynomial: Expr) -> Term:
        scale, factors = algebra.factored(polynomial, self.work.facts, self.work.budget)
        found = [Term(Number(scale), {})]
        for base, power in factors:
            is_sum = base.op == "+" and self.x in base.free
            found.append(self._raised(self._scaled(self.terms(base)) if is_sum else self.term(base), Number(power)))
        return self.times(*found)

    def _scaled(self, parts: list[Term]) -> Term:
        """With 1 or -1 for the constant term of an integrand, or for the leading coefficient of a summand."""
        degrees = [as_integer(term.powers.get(self.x, ZERO)) or 0 for term in parts]
        highest = [parts[degrees.index(max(degrees))]] if any(degrees) else []
        leading = highest if self.is_discrete else [term for term in parts if not term.powers]
        scale = leading[0].coefficient if leading and self.work.is_plain(unequal(leading[0].coefficient, 0)) else ONE

        def over(scale: Expr) -> Expr:
            scaled = (Term(self.work.tidy(term.coefficient / scale), term.powers).tree for term in parts)
            return add(*sorted(scaled, key=hash))

        if not self.is_discrete and self.work.is_evident(less(over(scale), 0)):
            scale = -scale
        return Term(scale, {over(scale): ONE})
