"""Integrals that need no quadrature: polynomials, alone or against the weight (1 - t**2)**a of a sphere."""

from typing import NamedTuple

from flint import fmpq, fmpq_poly

from ....numerics.values import Value
from ....terms.arithmetic import add
from ....terms.build import call, substitute
from ....terms.tree import HALF, INFINITIES, ONE, PI, Binder, Call, Expr, Number, Symbol
from .. import Evaluator
from ..shapes import factors, polynomial
from .pieces import Piece

_CIRCLE, _T = fmpq_poly([1, 0, -1]), fmpq_poly([0, 1])
_LARGEST_EXACT = 2000
_LONGEST_WRITTEN = 24


class _Weighted(NamedTuple):
    """``factor * polynomial(t) * (1 - t**2)**power``"""

    factor: Expr
    polynomial: fmpq_poly
    power: fmpq


def exact_integral(piece: Piece, t: Symbol, at: Evaluator) -> Expr | None:
    """The integral, as a tree without one."""
    if piece.low in INFINITIES or piece.high in INFINITIES:
        return None
    low, high = at.value(piece.low), at.value(piece.high)
    form = _weighted(piece.body, t, at)
    if form is None and isinstance(low, fmpq) and isinstance(high, fmpq) and 0 in (low, high, low + high):
        reach = max(-low, high)  # The weight may be that of a sphere of this radius.
        form, low, high = _weighted(reach * substitute(piece.body, {t: reach * t}), t, at), low / reach, high / reach
    if form is None:
        return None
    if form.power == 0:
        primitive = form.polynomial.integral()
        if len(primitive) > _LONGEST_WRITTEN and not (isinstance(low, fmpq) and isinstance(high, fmpq)):
            return None
        return form.factor * (_at(primitive, piece.high, high) - _at(primitive, piece.low, low))
    if form.power > -1 and all(isinstance(end, fmpq) and end in (-1, 0, 1) for end in (low, high)):
        upper, lower = (_moments(end * form.polynomial(end * _T), form.power) for end in (high, low))
        even, odd = Number(upper[0] - lower[0]), Number(upper[1] - lower[1])
        return form.factor * (odd + even * _half_area(form.power) if even.value else odd)
    return None


def _weighted(expr: Expr, t: Symbol, at: Evaluator) -> _Weighted | None:
    if t not in expr.free:
        return _Weighted(expr, fmpq_poly([1]), fmpq(0))
    match expr:
        case Call("-" | "/" | "*"):
            total = _Weighted(ONE, fmpq_poly([1]), fmpq(0))
            for factor in factors(expr):
                if (part := _weighted(factor, t, at)) is None:
                    return None
                total = _Weighted(
                    total.factor * part.factor, total.polynomial * part.polynomial, total.power + part.power
                )
            return total
        case Call("sqrt", (base,)):
            return _power(base, HALF, t, at)
        case Call("**", (Call("sqrt", (base,)), exponent)):
            return _power(base, exponent / 2, t, at)
        case Call("**", (base, exponent)) if form := _power(base, exponent, t, at):
            return form
        case Binder("Derivative", variable, body, (point, order)) if point is t and t not in order.free:
            if t in body.free - {variable} or not 0 <= at.integer(order) <= _LARGEST_EXACT:
                return None
            form = _weighted(substitute(body, {variable: t}), t, at)
            for _ in range(at.integer(order)):
                at.budget.spend(len(form.polynomial) if form else 0)
                form = form and _slope(form)
            return form
    exact = polynomial(expr, t, at)
    return None if exact is None else _Weighted(ONE, exact, fmpq(0))


def _power(base: Expr, exponent: Expr, t: Symbol, at: Evaluator) -> _Weighted | None:
    exact = None if t in exponent.free else polynomial(base, t, at)
    if (
        exact is None
        or exact[0] <= 0
        or exact != exact[0] * _CIRCLE
        or not isinstance(power := at.value(exponent), fmpq)
    ):
        return None
    return None if power.q == 1 and 0 <= power <= 100 else _Weighted(Number(exact[0]) ** power, fmpq_poly([1]), power)


def _slope(form: _Weighted) -> _Weighted:
    factor, exact, power = form
    if power == 0:
        return _Weighted(factor, exact.derivative(), power)
    return _Weighted(factor, exact.derivative() * _CIRCLE - 2 * power * _T * exact, power - 1)


def _at(exact: fmpq_poly, x: Expr, value: Value) -> Expr:
    if isinstance(value, fmpq):
        return Number(exact(value))
    return add(*(Number(coefficient) * x**k for k, coefficient in enumerate(exact.coeffs()) if coefficient))


def _moments(exact: fmpq_poly, a: fmpq) -> list[fmpq]:
    """The integrals over [0, 1] of the even part, in units of ``_half_area``, and of the odd part.

    That of t**k is B((k + 1)/2, a + 1)/2.
    """
    sums, moments = [fmpq(0), fmpq(0)], [fmpq(1), 1 / (2 * a + 2)]
    for k, coefficient in enumerate(exact.coeffs()):
        sums[k % 2] += coefficient * moments[k % 2]
        moments[k % 2] *= (k + 1) / (k + 2 * a + 3)
    return sums


def _half_area(a: fmpq) -> Expr:
    if a.q != 2 or a > _LARGEST_EXACT:
        return call("beta", HALF, a + 1) / 2
    return PI / 2 * call("binomial", 2 * a + 1, a + fmpq(1, 2)) / Number(2) ** (2 * a + 1)
