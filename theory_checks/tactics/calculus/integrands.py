"""Reads an integrand as a sum of products of powers. It only steers: each step that uses a reading proves it."""

from collections.abc import Iterable, Mapping
from functools import reduce
from typing import NamedTuple

from ...polynomial.normal import canonical, normal_form, with_parts
from ...semantics.definedness import defined, integer, real
from ...terms.arithmetic import add, multiply
from ...terms.build import call, substitute
from ...terms.logic import less, unequal
from ...terms.tree import HALF, ONE, ZERO, Call, E, Expr, Number, Operand, Symbol, as_integer, walk
from ...theory.functions import function
from ..context import Context, Stuck
from ..rewriting import right_side, simplified
from ..signs import factors_of

_MOST_TERMS, _HIGHEST_POWER = 600, 64
_WITH_SYMMETRIES = ("sin", "cos", "sinh", "cosh", "tanh", "asin", "acos", "atan", "erf")


class PowerProduct(NamedTuple):
    """A constant times powers that move with the variable. The exponentials are one power of ``E``."""

    coefficient: Expr
    powers: Mapping[Expr, Expr]

    @property
    def moving(self) -> Expr:
        return multiply(*(base**exponent for base, exponent in self.powers.items()))

    @property
    def tree(self) -> Expr:
        return self.coefficient * self.moving

    def without(self, *bases: Expr) -> "PowerProduct":
        return self._replace(powers={base: power for base, power in self.powers.items() if base not in bases})


def total(terms: Iterable[PowerProduct]) -> Expr:
    return add(*(term.tree for term in terms))


def knows(context: Context, condition: Expr) -> bool:
    """Whether it holds plainly, or seems to hold and has a short proof."""
    if context.holds(condition):
        return True
    return not context.samples.refute(condition) and context.attempt(condition) is not None


class Integrands:
    """Functions of x, where the facts of ``inside`` hold."""

    def __init__(self, inside: Context, x: Symbol) -> None:
        self.inside, self.x = inside, x

    def at(self, expr: Expr, value: Operand) -> Expr:
        return substitute(expr, {self.x: value})

    def moving_parts(self, expr: Expr) -> list[Expr]:
        return [node for node in walk(expr) if self.x in node.free and node is not self.x]

    def is_polynomial(self, expr: Expr) -> bool:
        if self.x not in expr.free or expr is self.x:
            return True
        if expr.op == "**":
            return 0 <= (as_integer(expr.args[1]) or -1) <= _HIGHEST_POWER and self.is_polynomial(expr.args[0])
        if expr.op == "/" and self.x in expr.args[1].free:
            return False
        return expr.op in ("+", "-", "*", "/") and all(map(self.is_polynomial, expr.args))

    def polynomial(self, expr: Expr) -> list[Expr]:
        """The coefficients, the constant one first."""
        if not self.is_polynomial(expr):
            raise Stuck
        degrees = {as_integer(term.powers.get(self.x, ZERO)) or 0: term.coefficient for term in self.terms(expr)}
        return [degrees.get(degree, ZERO) for degree in range(max(degrees, default=0) + 1)]

    def line(self, expr: Expr) -> tuple[Expr, Expr]:
        """The slope, and the value at 0."""
        start, slope, *rest = *self.polynomial(expr), ZERO
        if len(rest) > 1:
            raise Stuck
        return slope, start

    def terms(self, expr: Expr) -> list[PowerProduct]:
        """Multiplied out, with like terms collected."""
        key = "terms", self.x, expr, self.inside.depth
        return self.inside.once(key, lambda: self._collected(self._expanded(expr)))

    def term(self, expr: Expr) -> PowerProduct:
        """As one product."""
        return self.inside.once(("term", self.x, expr, self.inside.depth), lambda: self._read(expr))

    def times(self, *terms: PowerProduct) -> PowerProduct:
        self.inside.budget.spend(4 * len(terms))
        powers: dict[Expr, Expr] = {}
        for base, exponent in (power for term in terms for power in term.powers.items()):
            powers[base] = canonical(powers[base] + exponent) if base in powers else exponent
        kept = {base: power for base, power in powers.items() if power is not ZERO}
        return PowerProduct(multiply(*(term.coefficient for term in terms)), kept)

    def factored(self, polynomial: Expr) -> PowerProduct:
        scale, factors = factors_of(normal_form(polynomial))
        parts = [(self._scaled(self.terms(b)) if b.op == "+" else self.term(b), Number(n)) for b, n in factors]
        return self.times(PowerProduct(Number(scale), {}), *(self._raised(*part) for part in parts))

    def positive(self, term: PowerProduct) -> PowerProduct | None:
        """The same product, with bases that are positive and exponents that are real."""
        factors = [PowerProduct(term.coefficient, {})]
        for base, exponent in term.powers.items():
            if knows(self.inside, real(exponent)) and knows(self.inside, less(0, base)):
                factors.append(PowerProduct(ONE, {base: exponent}))
            elif as_integer(exponent) is not None and knows(self.inside, less(base, 0)):
                factors.append(PowerProduct((-ONE) ** exponent, {canonical(-base): exponent}))
            else:
                return None
        return self.times(*factors)

    def _collected(self, terms: list[PowerProduct]) -> list[PowerProduct]:
        groups: dict[frozenset[tuple[Expr, Expr]], list[PowerProduct]] = {}
        for term in terms:
            groups.setdefault(frozenset(term.powers.items()), []).append(term)
        sums = (alike[0]._replace(coefficient=canonical(add(*(t[0] for t in alike)))) for alike in groups.values())
        return [term for term in sums if term.coefficient is not ZERO]

    def _product(self, left: list[PowerProduct], right: list[PowerProduct]) -> list[PowerProduct]:
        if len(left) * len(right) > _MOST_TERMS:
            raise Stuck
        return self._collected([self.times(first, second) for first in left for second in right])

    def _expanded(self, expr: Expr) -> list[PowerProduct]:
        entry = function(expr.op, len(expr.args))
        match expr:
            case _ if self.x not in expr.free:
                pass
            case Call(op) if op in _WITH_SYMMETRIES and (plain := self._plain(expr)).op == "+":
                return self.terms(plain)
            case Call("+", parts):
                return [term for part in parts for term in self._expanded(part)]
            case Call("-", (inner,)):
                return [term._replace(coefficient=-term.coefficient) for term in self._expanded(inner)]
            case Call("*", factors):
                return reduce(self._product, map(self.terms, factors))
            case Call("/", (top, bottom)):
                return self._product(self.terms(top), [self._raised(self.term(bottom), -ONE)])
            case Call("**", (base, exponent)) if 0 < (count := as_integer(canonical(exponent)) or 0) <= _HIGHEST_POWER:
                return reduce(self._product, [self.terms(base)] * count)
            case Call(_, (*parameters, u)) if entry and entry.polynomial:
                values = [normal_form(parameter).rational for parameter in parameters]
                if None not in values and (found := entry.polynomial(*values)) is not None:
                    return self.terms(
                        add(*(Number(c) * u**n if n else Number(c) for n, c in enumerate(found.coeffs())))
                    )
        return [self.term(expr)]

    def _read(self, expr: Expr) -> PowerProduct:
        match expr:
            case _ if self.x not in expr.free:
                return PowerProduct(expr, {})
            case Call("*", factors):
                return self.times(*map(self.term, factors))
            case Call("-", (inner,)):
                return self.times(PowerProduct(-ONE, {}), self.term(inner))
            case Call("/", (top, bottom)):
                return self.times(self.term(top), self._raised(self.term(bottom), -ONE))
            case Call("**", (base, exponent)):
                return self._power(base, canonical(exponent))
            case Call("sqrt", (base,)):
                return self._power(base, HALF)
            case Call("exp", (exponent,)):
                return self._exponential(exponent)
            case Call("tan", (angle,)):
                return self.term(call("sin", angle) / call("cos", angle))
            case Call("sinc", (angle,)) if self.inside.holds(unequal(angle, 0)):
                return self.term(call("sin", angle) / angle)
            case Call("+"):
                return self._sum(expr)
            case Call() if self._has_symmetry(expr) and (plain := self._plain(expr)) is not with_parts(expr, canonical):
                return self.term(plain)
            case Call("log", (inner,)) if len((found := self.term(inner)).powers) == 1 and found.coefficient is ONE:
                [(base, power)] = found.powers.items()
                if power is not ONE and knows(self.inside, less(0, base)):
                    return self.term(power if base is E else power * call("log", base))
        return PowerProduct(ONE, {with_parts(expr, canonical) if expr.children else expr: ONE})

    def _has_symmetry(self, node: Expr) -> bool:
        """An orthogonal polynomial is left alone unless its parity helps, as it could be written out."""
        entry = function(node.op, len(node.args))
        return node.op in _WITH_SYMMETRIES or bool(entry and entry.polynomial and canonical(-node.args[-1]) is self.x)

    def _plain(self, node: Expr) -> Expr:
        return right_side(simplified(self.inside, node)) if self.inside.holds(defined(node)) else canonical(node)

    def _raised(self, term: PowerProduct, exponent: Expr) -> PowerProduct:
        """The exponent is an integer, or else the bases are positive and their exponents real."""
        powers = {base: canonical(power * exponent) for base, power in term.powers.items()}
        return self.times(PowerProduct(ONE if term.coefficient is ONE else term.coefficient**exponent, powers))

    def _power(self, base: Expr, exponent: Expr) -> PowerProduct:
        if self.x not in base.free:
            return self._exponential(exponent * call("log", base))
        if self.x not in exponent.free and base is not self.x:
            inner = self.term(base)
            is_plain = inner.coefficient is ONE and list(inner.powers.values()) == [ONE]
            if is_plain or self.inside.holds(integer(exponent)):
                return self._raised(inner, exponent)
            if positive := self.positive(inner):
                return self._raised(positive, exponent)
        return self.times(PowerProduct(ONE, {base: exponent}))

    def _exponential(self, exponent: Expr) -> PowerProduct:
        factors = []
        for term in self.terms(exponent):
            if not term.powers:
                factors.append(PowerProduct(call("exp", term.coefficient), {}))
            elif term.moving.op == "log":
                factors.append(self._power(term.moving.args[0], term.coefficient))
            else:
                factors.append(PowerProduct(ONE, {E: canonical(term.tree)}))
        return self.times(*factors)

    def _sum(self, expr: Expr) -> PowerProduct:
        """A polynomial is factored, unless it is a constant and one more term, as in ``1 - t**2``."""
        parts = self.terms(expr)
        if len(parts) < 2:
            return parts[0] if parts else PowerProduct(ZERO, {})
        lowest = min(normal_form(term.powers.get(self.x, ZERO)).rational or 0 for term in parts)
        if lowest < 0 or (lowest and not self.is_polynomial(expr)):
            common = PowerProduct(ONE, {self.x: Number(lowest)})
            return self.times(common, self.term(total(self.terms(expr / common.moving))))
        if len(parts) == 2 and not all(term.powers for term in parts):
            return self._scaled(parts)
        return self.factored(expr) if self.is_polynomial(expr) else self._scaled(parts)

    def _scaled(self, parts: list[PowerProduct]) -> PowerProduct:
        """With 1 or -1 for the constant term, and positive if it has one sign."""
        scale = next((term.coefficient for term in parts if not term.powers), ONE)
        if not self.inside.holds(unequal(scale, 0)):
            scale = ONE

        def over(scale: Expr) -> Expr:
            return add(*sorted((canonical(term.coefficient / scale) * term.moving for term in parts), key=hash))

        signs = self.inside.samples.signs(over(scale))
        if signs == {-1} or (not signs and self.inside.holds(less(over(scale), 0))):
            scale = -scale
        return (
            PowerProduct(scale, {over(scale): ONE}) if any(t.powers for t in parts) else PowerProduct(total(parts), {})
        )
