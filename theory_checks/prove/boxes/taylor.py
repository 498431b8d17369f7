"""Bounds a function of one variable on an interval, by its Taylor polynomial and Lagrange's remainder."""

from collections.abc import Sequence
from functools import cache

from flint import arb, arb_mat, arb_series, fmpq, fmpq_mat

from ...language.tree import Call
from .bernstein import basis_change
from .intervals import polynomial_about, special_about
from .tape import ARGUMENT, JUMPS, Step, Tape

_ENTIRE = frozenset(["sin", "cos", "atan", "erf", "erfc"])
_GAMMA, _LOGGAMMA = ((Call(name, (ARGUMENT,)), 0) for name in ("gamma", "loggamma"))


class NotSmooth(Exception):
    """The function is not shown to be analytic on the whole ball."""


def expand(tape: Tape, centre: arb, scale: arb, length: int) -> list[arb_series]:
    """Each step's series in s at ``c + scale*s``, for every c in the ball. ``ctx.cap`` must be at least the length."""
    tape.budget.spend(len(tape.steps) * (1 + length / 8) / 2)
    found = [arb_series([centre, scale], prec=length)]
    logarithms: dict[int, arb_series] = {}  # Of steps that grow fast. Their ratios are far tighter this way.
    for step in tape.steps[1:]:
        op, args, data = step
        if op == "sum":
            series = data[1] or None
            for arg, weight in zip(args, data[0], strict=True):
                term = found[arg] if weight == 1 else found[arg] * weight
                series = term if series is None else term + series
        elif (logarithm := _logarithm(step, found, logarithms, tape)) is not None:
            logarithms[len(found)], series = logarithm, logarithm.exp()
        elif op == "*":
            series = found[args[0]] * found[args[1]]
        elif op == "constant":
            series = arb_series([data], prec=length)
        elif op == "/":
            _side_of_zero(found[args[1]])
            series = found[args[0]] / found[args[1]]
        elif op in ("Max", "Min"):
            first_is_larger = _side_of_zero(found[args[0]] - found[args[1]]) > 0
            series = found[args[first_is_larger != (op == "Max")]]
        else:
            series = _function(step, found[args[0]], length, tape)
        found.append(series)
    return found


def _logarithm(step: Step, found: list[arb_series], known: dict[int, arb_series], tape: Tape) -> arb_series | None:
    op, args, data = step
    if op == "exp":
        return found[args[0]]
    if op == "special" and data == _GAMMA and found[args[0]][0] > 0:
        return _loggamma(found[args[0]], tape)
    if known and op in ("*", "/") and args[0] in known and args[1] in known:
        return known[args[0]] + known[args[1]] if op == "*" else known[args[0]] - known[args[1]]
    return None


def _loggamma(inner: arb_series, tape: Tape) -> arb_series:
    """On the positive axis each derivative is monotone (DLMF 5.15.1), so the ends of the ball bound it."""
    value, length = inner[0], inner.prec
    tape.budget.spend(4 * length)
    if value.rad() < value.mid() * 2.0**-40:
        return inner.lgamma()
    low, high = (arb_series([end, 1], prec=length).lgamma() for end in (value.lower(), value.upper()))
    slopes = [low[k].union(high[k]) for k in range(1, length)]
    return _compose([value.mid().lgamma() + slopes[0] * (value - value.mid()), *slopes], inner)


def _side_of_zero(series: arb_series) -> int:
    if series[0] > 0:
        return 1
    if series[0] < 0:
        return -1
    raise NotSmooth


def _function(step: Step, inner: arb_series, length: int, tape: Tape) -> arb_series:
    op, _, data = step
    value = inner[0]
    if op == "power":
        result = inner
        for bit in bin(data)[3:]:
            result = result * result * inner if bit == "1" else result * result
        return result
    if not value.is_finite():
        raise NotSmooth
    if op in _ENTIRE:
        return getattr(inner, op)()
    if op in ("log", "sqrt", "root") and value > 0:
        return (inner.log() * data).exp() if op == "root" else getattr(inner, op)()
    if (op in ("asin", "acos") and abs(value) < 1) or (op == "tan" and value.cos() != 0):
        return getattr(inner, op)()
    if op in ("sinh", "cosh", "tanh"):
        return _hyperbolic(op, inner)
    if op == "Abs":
        return inner * _side_of_zero(inner)
    if op == "sign":
        return arb_series([_side_of_zero(inner)], prec=length)
    if op in JUMPS and not value.contains_integer():
        return arb_series([value.floor() if op == "floor" else value.ceil()], prec=length)
    if op == "polynomial":
        tape.budget.spend(data.degree() ** 2 / 50)
        return _compose(polynomial_about(data, value, length), inner)
    if op == "special" and data == _LOGGAMMA and value > 0:
        return _loggamma(inner, tape)
    if op in ("special", "asinh", "acosh", "atanh"):
        shape, order = data or (Call(op, (ARGUMENT,)), 0)
        if not order and (outer := special_about(shape, value, length, tape.budget)):
            return _compose(outer, inner)
    raise NotSmooth


def _hyperbolic(op: str, inner: arb_series) -> arb_series:
    if op != "tanh":
        return (inner.exp() + (-inner).exp() * (1 if op == "cosh" else -1)) / 2
    side = 1 if inner[0].mid() > 0 else -1
    denominator = 1 + (inner * (-2 * side)).exp()
    _side_of_zero(denominator)
    return (2 * denominator.inv() - 1) * side


def _compose(outer: list[arb], inner: arb_series) -> arb_series:
    offset = arb_series([0, *inner.coeffs()[1:]], prec=len(outer))
    return arb_series(outer, prec=len(outer))(offset) if offset.length() else arb_series(outer[:1], prec=len(outer))


@cache
def _to_bernstein(degree: int) -> arb_mat:
    return arb_mat(fmpq_mat(basis_change(degree, fmpq(-1), fmpq(1))))


def control_points(coefficients: Sequence[arb]) -> list[arb]:
    """Balls whose hull holds the values of the polynomial on [-1, 1]."""
    return list((_to_bernstein(len(coefficients) - 1) * arb_mat(len(coefficients), 1, coefficients)).entries())
