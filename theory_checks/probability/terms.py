"""An integrand as a sum of terms ``coefficient * x**power * exp(slope*x + curvature*x**2)``."""

from functools import reduce
from typing import NamedTuple

from ..prove.facts import Facts
from ..terms.arithmetic import add, multiply
from ..terms.build import call, replace
from ..terms.kinds import kind
from ..terms.logic import at_most, less
from ..terms.tree import HALF, INFINITIES, ONE, ZERO, Binder, Call, Expr, Kind, Number, Symbol, as_integer, walk
from .knowledge import shown

_TAME = ("Max", "Min", "sign", "sin", "cos", "tanh", "atan", "erf", "erfc", "floor", "ceiling")
_MOST_TERMS, _HIGHEST_POWER = 64, 24


class Term(NamedTuple):
    coefficient: Expr
    power: Expr = ZERO
    slope: Expr = ZERO
    curvature: Expr = ZERO

    @property
    def degree(self) -> int | None:
        """The power, if it is a small natural number."""
        degree = as_integer(self.power)
        return degree if degree is not None and 0 <= degree <= _HIGHEST_POWER else None

    @property
    def is_power(self) -> bool:
        return self.slope is ZERO and self.curvature is ZERO

    def raised(self, exponent: Expr) -> "Term":
        return Term(raised(self.coefficient, exponent), *(times(exponent, part) for part in self[1:]))


class Unsuited(Exception):
    """The tree does not have the form that a method needs."""


def times(*factors: Expr) -> Expr:
    """A product of factors that are all defined."""
    return ZERO if ZERO in factors else multiply(*factors)


def raised(base: Expr, exponent: Expr) -> Expr:
    return ONE if exponent is ZERO or base is ONE else base**exponent


def exponential(exponent: Expr) -> Expr:
    return ONE if exponent is ZERO else call("exp", exponent)


def terms(expr: Expr, x: Symbol, facts: Facts, is_positive: bool = False) -> list[Term]:
    """The parts without x must be defined and real. ``is_positive`` says that only ``x > 0`` matters."""

    def of(part: Expr) -> list[Term]:
        return terms(part, x, facts, is_positive)

    if x not in expr.free:
        return [Term(expr)]
    match expr:
        case Symbol():
            return [Term(ONE, ONE)]
        case Call("+", parts):
            return _collected([term for part in parts for term in of(part)])
        case Call("-", (inner,)):
            return [term._replace(coefficient=-term.coefficient) for term in of(inner)]
        case Call("*", factors):
            return reduce(_product, map(of, factors))
        case Call("/", (top, bottom)) if x not in bottom.free:
            return [term._replace(coefficient=term.coefficient / bottom) for term in of(top)]
        case Call("/", (top, bottom)):
            return _product(of(top), _power(of(bottom), -ONE, facts, is_positive))
        case Call("sqrt", (base,)):
            return _power(of(base), HALF, facts, is_positive)
        case Call("**", (base, exponent)) if x not in exponent.free:
            return _power(of(base), exponent, facts, is_positive)
        case Call("**", (base, exponent)) if x not in base.free and shown(less(0, base), facts):
            return of(call("exp", exponent * call("log", base)))
        case Call("cosh" | "sinh" as op, (inner,)):
            return of((call("exp", inner) + (1 if op == "cosh" else -1) * call("exp", -inner)) / 2)
        case Call("exp", (inner,)):
            constant, slope, curvature = polynomial(of(inner), 2)
            return [Term(exponential(constant), ZERO, slope, curvature)]
    raise Unsuited


def polynomial(found: list[Term], degree: int) -> list[Expr]:
    """The coefficients up to a degree, the constant one first."""
    if any(not term.is_power or term.degree is None or term.degree > degree for term in found):
        raise Unsuited
    return [add(*(term.coefficient for term in found if term.degree == power)) for power in range(degree + 1)]


def _power(base: list[Term], exponent: Expr, facts: Facts, is_positive: bool) -> list[Term]:
    if count := Term(ONE, exponent).degree:
        return reduce(_product, [base] * count)
    if len(base) == 1 and exponent is not ZERO:
        if kind(exponent) is Kind.INTEGER and kind(base[0].power) is Kind.INTEGER:
            return [base[0].raised(exponent)]
        if (is_positive or base[0].power is ZERO) and shown(at_most(0, base[0].coefficient), facts):
            return [base[0].raised(exponent)]
    raise Unsuited


def _product(left: list[Term], right: list[Term]) -> list[Term]:
    return _collected([Term(a.coefficient * b.coefficient, *map(add, a[1:], b[1:])) for a in left for b in right])


def _collected(found: list[Term]) -> list[Term]:
    sums: dict[tuple[Expr, ...], Expr] = {}
    for term in found:
        sums[term[1:]] = sums.get(term[1:], ZERO) + term.coefficient
    if len(sums) > _MOST_TERMS or any(coefficient.size > 3000 for coefficient in sums.values()):
        raise Unsuited
    return [Term(coefficient, *shape) for shape, coefficient in sums.items()]


def monomials(expr: Expr, symbols: list[Symbol]) -> dict[tuple[int, ...], Expr]:
    """A polynomial in several symbols: the coefficient for each tuple of degrees."""
    if not symbols:
        return {(): expr}
    found = terms(expr, symbols[0], Facts())
    if not is_tame(expr, symbols[0]) or any(term.degree is None or not term.is_power for term in found):
        raise Unsuited
    return {
        (term.degree or 0, *degrees): coefficient
        for term in found
        for degrees, coefficient in monomials(term.coefficient, symbols[1:]).items()
    }


def is_tame(expr: Expr, x: Symbol) -> bool:
    """Whether the form shows that the tree is bounded by a polynomial, as all the laws here have all moments."""
    match expr:
        case _ if expr is x or x not in expr.free:
            return True
        case Call("Piecewise", parts):
            return all(is_tame(value, x) for value in parts[::2])
        case Call("/", (top, bottom)):
            return x not in bottom.free and is_tame(top, x)
        case Call("**", (base, power)):
            return Term(ONE, power).degree is not None and is_tame(base, x)
        case Call("norm", (_, order)) if x in order.free:
            return False
        case Call("dot" | "norm" | "index", parts):
            return all(part is x or x not in part.free for part in parts)
        case Binder("Sum", _, body, ends):
            return not any(end in INFINITIES or x in end.free for end in ends) and is_tame(body, x)
    if expr.op in ("+", "*", "-", "Abs"):
        return all(is_tame(arg, x) for arg in expr.args)
    return expr.op in _TAME and all(kind(arg) <= Kind.REAL and is_tame(arg, x) for arg in expr.args)


def may_cancel(body: Expr, g: Symbol) -> bool:
    """Whether iterated expectations over the parts of a random vector might converge where the joint one does not."""
    match body:
        case Call("/", (top, Call("norm", (vector,)) | Call("**", (Call("norm", (vector,)), Number())) as bottom)):
            if vector is g and 0 < _order_at_zero(bottom, g) <= _order_at_zero(top, g):
                return not is_tame(top, g)
    return not (keeps_its_sign(body, g) or grows_exponentially(body, g))


def grows_exponentially(body: Expr, g: Symbol) -> bool:
    """Whether the form shows that the tree grows no faster than ``exp(c*Abs(g))``, for some c."""
    exponentials = (node for node in walk(body) if node.op in ("exp", "cosh", "sinh") and _is_linear(node.args[0], g))
    return is_tame(replace(body, {node: node.args[0] for node in exponentials}), g)


def _order_at_zero(expr: Expr, g: Symbol) -> int:
    """A tame tree is bounded near 0 by a multiple of this power of the length of the vector."""
    match expr:
        case Call("dot" | "index" | "norm", parts):
            return parts.count(g)
        case Call("*" | "-" | "Abs", parts):
            return sum(_order_at_zero(part, g) for part in parts)
        case Call("**", (base, power)):
            return _order_at_zero(base, g) * (Term(ONE, power).degree or 0)
    return 0


def _is_linear(expr: Expr, g: Symbol) -> bool:
    """Whether it grows no faster than the length of the vector."""
    moving = [arg for arg in expr.args if g in arg.free]
    is_scaled = expr.op in ("*", "dot", "index", "norm", "/") and len(moving) == 1 and is_tame(expr, g)
    is_sum = expr.op in ("+", "-", "Abs")
    return expr is g or g not in expr.free or ((is_scaled or is_sum) and all(_is_linear(arg, g) for arg in moving))


def keeps_its_sign(expr: Expr, g: Symbol) -> bool:
    if expr.op in ("*", "/", "-"):
        return all(keeps_its_sign(arg, g) for arg in expr.args)
    return g not in expr.free or _is_never_negative(expr)


def _is_never_negative(expr: Expr) -> bool:
    match expr:
        case Number(value):
            return bool(value >= 0)
        case Call("+" | "*" | "/" | "sqrt", parts):
            return all(map(_is_never_negative, parts))
        case Call("**", (base, power)) if kind(power) <= Kind.REAL:
            is_square = (as_integer(power) or 1) % 2 == 0 and kind(base) <= Kind.REAL
            return is_square or _is_never_negative(base)
        case Call("exp" | "cosh", (inner,)):
            return kind(inner) <= Kind.REAL
    return expr.op in ("Abs", "norm", "Indicator")
