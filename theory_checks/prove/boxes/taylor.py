"""Taylor models of a tape in one variable, on the interval ``centre + radius*s`` with -1 <= s <= 1.

A model is a polynomial in s with ball coefficients: at each s where the function is defined, some numbers in the balls
give its value. For an elementary function, a truncated series only proposes the polynomial. Its error is bounded by
how far it is from solving the function's own equation, which is much tighter than Lagrange's remainder.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from flint import arb, arb_poly, arb_series

from ...budget import Budget
from ...terms.tree import Call
from .bernstein import basis_change
from .intervals import around, image
from .special import polynomial_about, special_about
from .tape import ARGUMENT, Step, Tape

LENGTH = 13
"""The number of coefficients. ``ctx.cap`` must be at least this."""
PARTS = 16
"""The number of equal parts of the interval on which a model is bounded apart."""
_ANY_S = arb(0, 1)
_GAMMA, _LOGGAMMA = (Call(name, (ARGUMENT,)) for name in ("gamma", "loggamma"))


class NoModel(Exception):
    """The function is not shown to be bounded on the interval."""


def models(tape: Tape, centre: arb, radius: arb) -> list[arb_poly]:
    """A model for each step."""
    tape.budget.spend(1.5 * len(tape.steps))
    found = [arb_poly([centre, radius])]
    logarithms: dict[int, arb_poly] = {}  # Of steps that grow fast. Their ratios are far tighter this way.
    for step in tape.steps[1:]:
        op, args, data = step
        if op == "sum":
            model = data[1]
            for arg, weight in zip(args, data[0], strict=True):
                model = (found[arg] if weight == 1 else found[arg] * weight) + model
        elif op == "constant":
            model = arb_poly([data])
        elif (logarithm := _logarithm(step, found, logarithms, tape.budget)) is not None:
            logarithms[len(found)], model = logarithm, _exp(logarithm)
        elif op == "*":
            model = _shortened(found[args[0]] * found[args[1]])
        elif op == "/":
            model = _quotient(found[args[0]], found[args[1]])
        elif op in ("Max", "Min"):
            first, second = found[args[0]], found[args[1]]
            model = (first + second + _abs(first - second) * (1 if op == "Max" else -1)) * 0.5
        else:
            model = _function(step, found[args[0]], tape.budget)
        found.append(model)
    return found


@cache
def _to_bernstein(length: int) -> Any:
    """For each index, the Bernstein coefficient on each part of each power of s. None is above 1 in size."""
    parts = [basis_change(length - 1, 2 * k / PARTS - 1, 2 * (k + 1) / PARTS - 1) for k in range(PARTS)]
    return np.array(parts).transpose(2, 0, 1).reshape(-1, length)


def lower_bounds(model: arb_poly) -> tuple[list[float], float, arb]:
    """On each part, the model is at least ``(bound - error)*scale``. Gives the bounds, the error and the scale.

    The floats err by less than 100 * 2**-53 of the sum of the sizes of the coefficients, which is scaled to about 1.
    """
    scale = _values(model).abs_upper()
    if scale.is_zero():
        return [0.0] * PARTS, 0.0, scale
    coefficients = (model * (1 / scale)).coeffs()
    middles = [*map(float, coefficients)]
    blur = sum(map(float, map(arb.rad, coefficients)))
    points = _to_bernstein(len(middles)).dot(middles).reshape(-1, PARTS)
    return np.minimum.reduce(points).tolist(), blur + (blur + sum(map(abs, middles))) * 2.0**-44, scale


def _values(model: arb_poly) -> arb:
    """A ball that holds the values."""
    values = model(_ANY_S)
    if not values.is_finite():
        raise NoModel
    return values


def _least(model: arb_poly) -> arb:
    """A positive lower bound. It takes more care where the first is poor."""
    values = _values(model)
    if values > 0 and (model.length() <= 2 or 2 * values.rad() < values.mid()):
        return values.lower()
    bounds, error, scale = lower_bounds(model)
    if not min(bounds) > error:
        raise NoModel
    return ((arb(min(bounds)) - error) * scale).lower()


def _side(model: arb_poly) -> int:
    return 1 if model[0].mid() > 0 else -1


def _shortened(model: arb_poly) -> arb_poly:
    return model if model.length() <= LENGTH else model.truncate(LENGTH) + model.right_shift(LENGTH)(_ANY_S) * _ANY_S


def _middle(model: arb_poly) -> arb_poly:
    return arb_poly([*map(arb.mid, model.coeffs())])


def _series(model: arb_poly) -> arb_series:
    return arb_series(model, prec=LENGTH)


def _polynomial(series: arb_series) -> arb_poly:
    return arb_poly(series.coeffs())


def _drift(defect: arb_poly) -> arb:
    """Bounds the integral of its size from 0 to s. Nearly all of it is a multiple of s**(LENGTH - 1)."""
    head, tail = defect.truncate(LENGTH - 1), defect.right_shift(LENGTH - 1)
    return head(_ANY_S).abs_upper() + tail(_ANY_S).abs_upper() / LENGTH


def _plus_error(model: arb_poly, bound: arb) -> arb_poly:
    if not bound.is_finite():
        raise NoModel
    return model + bound * _ANY_S


def _quotient(top: arb_poly, bottom: arb_poly) -> arb_poly:
    """a/b - v = (a - b*v)/b."""
    least = _least(bottom if _side(bottom) > 0 else -bottom)
    _values(top)
    guess = _polynomial(_series(_middle(top)) / _series(_middle(bottom)))
    return _plus_error(guess, (top - bottom * guess)(_ANY_S) / least)


def _sqrt(model: arb_poly) -> arb_poly:
    """sqrt(u) - v = (u - v**2)/(sqrt(u) + v)."""
    least = _least(model).sqrt()
    guess = _polynomial(_series(_middle(model)).sqrt())
    return _plus_error(guess, (model - guess * guess)(_ANY_S) / (least + _least(guess)))


def _parts(model: arb_poly) -> tuple[arb_series, arb_poly, arb]:
    """One polynomial p of the model, as a series and as it is, and how far the others are from it."""
    inner = _middle(model)
    return _series(inner), inner, (model - inner)(_ANY_S).abs_upper()


def _log(model: arb_poly) -> arb_poly:
    """(log(p) - v)' = (p' - p*v')/p."""
    least = _least(model)
    series, inner, blur = _parts(model)
    guess = _polynomial(series.log())
    return _plus_error(guess, (_drift(inner.derivative() - inner * guess.derivative()) + blur) / least)


def _atan(model: arb_poly) -> arb_poly:
    """(atan(p) - v)' = (p' - (1 + p**2)*v')/(1 + p**2)."""
    least = _values(model).abs_lower()
    series, inner, blur = _parts(model)
    guess = _polynomial(series.atan())
    defect = inner.derivative() - (inner * inner + 1) * guess.derivative()
    return _plus_error(guess, (_drift(defect) + blur) / (1 + least * least))


def _exp(model: arb_poly) -> arb_poly:
    """(v*exp(-p))' = (v' - p'*v)*exp(-p)."""
    values = _values(model)
    series, inner, blur = _parts(model)
    guess = _polynomial(series.exp())
    drift = _drift(guess.derivative() - inner.derivative() * guess)
    return _plus_error(guess, drift * (2 * values.rad()).exp() + blur * values.upper().exp())


def _sin_cos(model: arb_poly) -> tuple[arb_poly, arb_poly]:
    """As for exp(I*p), whose modulus is 1."""
    _values(model)
    series, inner, blur = _parts(model)
    (sine, cosine), speed = map(_polynomial, series.sin_cos()), inner.derivative()
    error = _drift(sine.derivative() - speed * cosine) + _drift(cosine.derivative() + speed * sine) + blur
    return _plus_error(sine, error), _plus_error(cosine, error)


def _erfc(model: arb_poly) -> arb_poly:
    """(erfc(p) - v)' = -2/sqrt(pi)*exp(-p**2)*p' - v'."""
    least, height = _values(model).abs_lower(), 2 / arb.pi().sqrt()
    series, inner, blur = _parts(model)
    guess = _polynomial(series.erfc())
    defect = _exp(-_shortened(inner * inner)) * inner.derivative() * height + guess.derivative()
    return _plus_error(guess, _drift(defect) + blur * height * (-least * least).exp())


def _abs(model: arb_poly) -> arb_poly:
    signed = model * _side(model)
    try:
        _least(signed)
    except NoModel:
        return arb_poly([_values(model).abs_upper().union(arb(0))])
    return signed


def _tanh(model: arb_poly) -> arb_poly:
    side = _side(model)
    return _quotient(arb_poly([2 * side]), _exp(model * (-2 * side)) + 1) - side


def _asin(model: arb_poly) -> arb_poly:
    return _atan(_quotient(model, _sqrt(1 - _shortened(model * model))))


def _asinh(model: arb_poly) -> arb_poly:
    side = _side(model)
    return _log(model * side + _sqrt(_shortened(model * model) + 1)) * side


_ELEMENTARY: dict[str, Callable[[arb_poly], arb_poly]] = {
    "sqrt": _sqrt,
    "log": _log,
    "atan": _atan,
    "sin": lambda u: _sin_cos(u)[0],
    "cos": lambda u: _sin_cos(u)[1],
    "tan": lambda u: _quotient(*_sin_cos(u)),
    "asin": _asin,
    "acos": lambda u: -_asin(u) + arb.pi() / 2,
    "sinh": lambda u: (_exp(u) - _exp(-u)) * 0.5,
    "cosh": lambda u: (_exp(u) + _exp(-u)) * 0.5,
    "tanh": _tanh,
    "asinh": _asinh,
    "acosh": lambda u: _log(u + _sqrt(_shortened(u * u) - 1)),
    "atanh": lambda u: (_log(1 + u) - _log(1 - u)) * 0.5,
    "erfc": _erfc,
    "erf": lambda u: 1 - _erfc(u),
    "Abs": _abs,
}


def _function(step: Step, inner: arb_poly, budget: Budget) -> arb_poly:
    op, _, data = step
    if op == "power":
        result = inner
        for bit in bin(data)[3:]:
            result = _shortened(result * result * inner if bit == "1" else result * result)
        return result
    budget.spend(4)
    try:
        if op in _ELEMENTARY:
            return _ELEMENTARY[op](inner)
        if op == "root":
            return _exp(_log(inner) * data)
        if op == "polynomial":
            budget.spend(data.degree() * (1 + data.degree() / 50))
            return _composed(polynomial_about(data, inner[0].mid(), max(1, data.length())), inner)
        if op == "special" and not data[1]:
            return _special(data[0], inner, budget)
    except NoModel:
        pass
    # At a kink, a jump or the edge of the domain, the range is all that is known.
    values = arb.union(*image(step, *around(_values(inner)), budget))
    if not values.is_finite():
        raise NoModel
    return arb_poly([values])


def _composed(coefficients: list[arb], inner: arb_poly) -> arb_poly:
    """The polynomial at the distance of the model from the middle of its constant term."""
    offset, total = inner - inner[0].mid(), arb_poly()
    if offset.length() <= 2:
        return _shortened(arb_poly(coefficients)(offset))
    for coefficient in reversed(coefficients):
        total = _shortened(total * offset) + coefficient
    return total


def _special(shape: Call, inner: arb_poly, budget: Budget) -> arb_poly:
    """Taylor's theorem, with Lagrange's remainder."""
    wide = special_about(shape, _values(inner), LENGTH - 1, budget)
    central = wide and special_about(shape, inner[0].mid(), LENGTH - 2, budget)
    if not (wide and central):
        raise NoModel
    return _composed([*central, wide[-1]], inner)


def _logarithm(step: Step, found: list[arb_poly], known: dict[int, arb_poly], budget: Budget) -> arb_poly | None:
    op, args, data = step
    if op == "exp":
        return found[args[0]]
    if op == "special" and data == (_GAMMA, 0) and _values(found[args[0]]) > 0:
        return _special(_LOGGAMMA, found[args[0]], budget)
    if known and op in ("*", "/") and args[0] in known and args[1] in known:
        return known[args[0]] + known[args[1]] if op == "*" else known[args[0]] - known[args[1]]
    return None
