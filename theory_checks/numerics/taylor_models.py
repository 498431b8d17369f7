"""Taylor models of a program in one variable, on the interval ``centre + radius*s`` with -1 <= s <= 1.

A model is a polynomial in s with ball coefficients: at each s where the function is defined and real, some numbers in
the balls give its value. For an elementary function, a truncated series only proposes the polynomial. Its error is
bounded by how far it is from solving the function's own equation, which is much tighter than Lagrange's remainder.
"""

from collections.abc import Callable
from struct import Struct
from typing import Any

from flint import arb, arb_poly, arb_series, fmpq, fmpz_mat

from ..budget import Budget
from ..terms.tree import Call
from .polynomials import bernstein_basis
from .programs import ARGUMENT, Instruction, Program
from .values import Undecided, capped

LENGTH, PARTS = 13, 16
"""The number of coefficients, and of equal parts of the interval on which a model is bounded apart."""
_ANY_S = arb(0, 1)
_GAMMA, _LOGGAMMA = ((Call(name, (ARGUMENT,)), 0) for name in ("gamma", "loggamma"))


def models(program: Program, low: fmpq, high: fmpq) -> tuple[list[arb_poly], set[int]]:
    """A model for each place, and the places that are not shown to be real and analytic. May raise ``Undecided``."""
    program.budget.spend(6 + 1.5 * len(program.instructions))
    found, singular = [arb_poly([(low + high) / 2, (high - low) / 2])], set()
    logarithms: dict[int, arb_poly] = {}  # Of what grows fast. Its ratios are far tighter this way.
    with capped(LENGTH):
        for instruction in program.instructions[1:]:
            op, args, data = instruction
            if op == "sum":
                model = data[1]
                for arg, weight in zip(args, data[0], strict=True):
                    model = (found[arg] if weight == 1 else found[arg] * weight) + model
            elif op == "constant":
                model = arb_poly([data])
            elif (logarithm := _logarithm(instruction, found, logarithms, program.budget)) is not None:
                logarithms[len(found)], model = logarithm, _exp(logarithm)
            else:
                try:
                    model = _analytic(op, data, [found[arg] for arg in args], program.budget)
                except Undecided:
                    singular.add(len(found))
                    model = _by_its_range(op, *(found[arg] for arg in args))
            found.append(model)
    return found, singular


def _packed_weights() -> list[int]:
    """The Bernstein coefficients on each part of each power of s, in units of 2**-28, rounded. None is above 1.

    Those of one power are the digits of one integer in base 2**64, so that one product combines them all.
    """
    bases = [bernstein_basis(LENGTH - 1, 2 * k - PARTS, 2 * k + 2 - PARTS) for k in range(PARTS)]
    rows = ([(c << 28) // (unit * PARTS**n) for rows, unit in bases for c in rows[n]] for n in range(LENGTH))
    return [sum(weight << 64 * position for position, weight in enumerate(row)) for row in rows]


_WEIGHTS, _DIGITS = fmpz_mat(LENGTH, 1, _packed_weights()), Struct(f"<{LENGTH * PARTS}q")
_OFFSET = sum(1 << 64 * position + 63 for position in range(LENGTH * PARTS))
"""Added to all digits, so that none borrows from the next."""


def lower_bounds(model: arb_poly) -> tuple[list[int], int, arb]:
    """On each part, the model is at least ``(bound - error)*unit``. Gives the bounds, the error and the unit."""
    size = (values := _values(model)).abs_upper()
    if size.is_zero():
        return [0] * PARTS, 0, size
    if 2 * values.rad() < values.mid():
        return [1] * PARTS, 0, values.lower()
    assert model.length() <= LENGTH
    coefficients = (model * (2**30 / size)).coeffs()
    whole = [*map(int, map(float, coefficients))]
    blur = int(1.001 * sum(map(float, map(arb.rad, coefficients)))) + 2 * LENGTH
    packed = int((fmpz_mat(1, LENGTH, whole + [0] * (LENGTH - len(whole))) * _WEIGHTS)[0, 0]) + _OFFSET
    digits = _DIGITS.unpack((packed ^ _OFFSET).to_bytes(_DIGITS.size, "little"))  # In two's complement.
    bounds = [*map(min, zip(*[iter(digits)] * LENGTH, strict=True))]
    return bounds, (blur << 28) + sum(map(abs, whole)), size / 2**58


def _values(model: arb_poly) -> arb:
    """A ball that holds the values."""
    if not (values := model(_ANY_S)).is_finite():
        raise Undecided("the model is not bounded")
    return values


def _least(model: arb_poly) -> arb:
    """A positive lower bound. It takes more care where the first is poor."""
    values = _values(model)
    if values > 0 and (model.length() <= 2 or 2 * values.rad() < values.mid()):
        return values.lower()
    if model(1) > 0 and model(-1) > 0:
        bounds, error, unit = lower_bounds(model)
        if min(bounds) > error:
            return ((min(bounds) - error) * unit).lower()
    raise Undecided("the model may not be positive")


def _side(model: arb_poly) -> int:
    return 1 if model[0].mid() > 0 else -1


def _shortened(model: arb_poly) -> arb_poly:
    return model if model.length() <= LENGTH else model.truncate(LENGTH) + model.right_shift(LENGTH)(_ANY_S) * _ANY_S


def _middle(model: arb_poly | arb_series) -> arb_poly:
    return arb_poly([*map(arb.mid, model.coeffs())])


def _series(model: arb_poly) -> arb_series:
    return arb_series(model, prec=LENGTH)


def _polynomial(series: arb_series) -> arb_poly:
    return arb_poly(series.coeffs())


def _head_and_tail(defect: arb_poly) -> tuple[arb, arb]:
    """Its size is at most head + tail*|s|**(LENGTH - 1). The head comes only from rounding."""
    return defect.truncate(LENGTH - 1)(_ANY_S).abs_upper(), defect.right_shift(LENGTH - 1)(_ANY_S).abs_upper()


def _drift(defect: arb_poly) -> arb:
    """Bounds the integral of its size from 0 to s."""
    head, tail = _head_and_tail(defect)
    return head + tail / LENGTH


def _plus_error(model: arb_poly, bound: arb) -> arb_poly:
    if not bound.is_finite():
        raise Undecided("the error is not finite")
    return model + bound * _ANY_S


def _quotient(top: arb_poly, bottom: arb_poly) -> arb_poly:
    """a/b - v = (a - b*v)/b."""
    least = _least(bottom if _side(bottom) > 0 else -bottom)
    _values(top)
    guess = _middle(_series(top) / _series(bottom))
    return _plus_error(guess, (top - bottom * guess)(_ANY_S) / least)


def _sqrt(model: arb_poly) -> arb_poly:
    """sqrt(u) - v = (u - v**2)/(sqrt(u) + v). If v**2 is near enough to u, then v keeps the sign of v(0)."""
    least = _least(model)
    guess = _middle(_series(model).sqrt())
    defect = (model - guess * guess)(_ANY_S).abs_upper()
    if not (guess[0] > 0 and least > defect):
        raise Undecided("the series is far from the root")
    return _plus_error(guess, defect / (least.sqrt() + (least - defect).sqrt()))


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
    """(v*exp(-p))' = (v' - p'*v)*exp(-p), so the error at s is the integral of that defect times exp(p(s) - p(t)).

    If |p'| <= L, then for 0 < t < s <= 1 that factor is at most exp(L*(1 - t)), and so at most t**-L.
    """
    values = _values(model)
    series, inner, blur = _parts(model)
    guess, speed = _polynomial(series.exp()), inner.derivative()
    head, tail = _head_and_tail(guess.derivative() - speed * guess)
    growth, room = (2 * values.rad()).exp(), LENGTH - speed(_ANY_S).abs_upper()
    error = head * growth + (tail / room if room > 1 else tail * growth / LENGTH)
    return _plus_error(guess, error + blur * values.upper().exp())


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


def _sign(model: arb_poly) -> int:
    _least(model * _side(model))
    return _side(model)


_FUNCTIONS: dict[str, Callable[..., arb_poly]] = {
    "*": lambda u, v: _shortened(u * v),
    "/": _quotient,
    "sqrt": _sqrt,
    "log": _log,
    "atan": _atan,
    "erfc": _erfc,
    "sin": lambda u: _sin_cos(u)[0],
    "cos": lambda u: _sin_cos(u)[1],
    "sign": lambda u: arb_poly([_sign(u)]),
    "Abs": lambda u: u * _sign(u),
    "Max": lambda u, v: u if _sign(u - v) > 0 else v,
}


def _analytic(op: str, data: Any, operands: list[arb_poly], budget: Budget) -> arb_poly:
    result = inner = operands[0]
    if op == "power":
        for bit in bin(data)[3:]:
            result = _shortened(result * result * inner if bit == "1" else result * result)
        return result
    budget.spend(0 if op == "*" else 4)
    if op in _FUNCTIONS:
        return _FUNCTIONS[op](*operands)
    if op == "floor":
        raise Undecided("this may jump")
    return _by_taylors_theorem(data, inner, budget)


def _by_its_range(op: str, inner: arb_poly, *others: arb_poly) -> arb_poly:
    """At a kink, a jump or the edge of the domain, little more than the range is known."""
    if op == "Max":
        return (inner + others[0] + _by_its_range("Abs", inner - others[0])) * 0.5
    values = _values(inner)
    if op == "Abs":  # Where u >= -d, Abs(u) - u is between 0 and 2*d.
        bounds, error, unit = lower_bounds(mostly := inner * _side(inner))
        if (depth := max(0, error - min(bounds)) * unit) < values.abs_upper() / 4:
            return mostly + arb(0).union(2 * depth)
    if op in ("Abs", "sqrt"):
        return arb_poly([arb(0).union(values.abs_upper() if op == "Abs" else values.abs_upper().sqrt())])
    if op in ("sign", "floor"):
        return arb_poly([_ANY_S if op == "sign" else values.lower().floor().union(values.upper().floor())])
    raise Undecided("this may be unbounded")


def _by_taylors_theorem(data: Any, inner: arb_poly, budget: Budget) -> arb_poly:
    """With Lagrange's remainder, unless the function is a polynomial."""
    from .special_series import coefficients_about

    centre, total = inner[0].mid(), arb_poly()
    if isinstance(data, tuple):
        remainder = coefficients_about(data, _values(inner), LENGTH - 1, budget)[-1]
        coefficients = [*coefficients_about(data, centre, LENGTH - 2, budget), remainder]
    else:
        coefficients = coefficients_about(data, centre, data.length(), budget)
    if (offset := inner - centre).length() <= 2:
        return _shortened(arb_poly(coefficients)(offset))
    for coefficient in reversed(coefficients):
        total = _shortened(total * offset) + coefficient
    return total


def _logarithm(node: Instruction, found: list[arb_poly], known: dict[int, arb_poly], budget: Budget) -> arb_poly | None:
    op, args, data = node
    if op == "exp":
        return found[args[0]]
    if op == "special" and data == _GAMMA and _values(found[args[0]]) > 0:
        return _by_taylors_theorem(_LOGGAMMA, found[args[0]], budget)
    if known and op in ("*", "/") and args[0] in known and args[1] in known:
        return known[args[0]] + known[args[1]] if op == "*" else known[args[0]] - known[args[1]]
    return None
