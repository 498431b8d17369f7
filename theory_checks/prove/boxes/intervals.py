"""Runs a tape on one box, in intervals whose ends are exact ``arb`` numbers or infinite.

An interval holds the step's value at each point of the box where the step is defined and real. That it is so
everywhere is shown apart, in ``definedness``.
"""

from collections.abc import Callable, Sequence
from math import factorial
from typing import Any, TypeAlias

from flint import arb

from ...budget import Budget
from ...numerics.values import ball
from ...oracles.enclosures import Evaluator, Undecided, Undefined
from ...terms.tree import Expr
from .special import polynomial_about, special_about
from .tape import ARGUMENT, Step, Tape

Interval: TypeAlias = tuple[arb, arb]
TOP, BOTTOM = arb.pos_inf(), arb.neg_inf()
WHOLE = (BOTTOM, TOP)
_ZERO, _ONE = arb(0), arb(1)
_UNIT, _POSITIVE = (-_ONE, _ONE), (_ZERO, TOP)
_QUARTER_TURN = (arb.pi() / 2).upper()

# The domain and the range of each function that increases.
INCREASING: dict[str, tuple[Interval, Interval]] = {
    "exp": (WHOLE, _POSITIVE),
    "log": (_POSITIVE, WHOLE),
    "sqrt": (_POSITIVE, _POSITIVE),
    "atan": (WHOLE, (-_QUARTER_TURN, _QUARTER_TURN)),
    "asin": (_UNIT, WHOLE),
    "sinh": (WHOLE, WHOLE),
    "tanh": (WHOLE, _UNIT),
    "asinh": (WHOLE, WHOLE),
    "acosh": ((_ONE, TOP), _POSITIVE),
    "atanh": (_UNIT, WHOLE),
    "erf": (WHOLE, _UNIT),
    "floor": (WHOLE, WHOLE),
    "ceiling": (WHOLE, WHOLE),
    "sign": (WHOLE, _UNIT),
}
DECREASING: dict[str, tuple[Interval, Interval]] = {"acos": (_UNIT, _POSITIVE), "erfc": (WHOLE, (_ZERO, arb(2)))}
_METHODS = {"ceiling": "ceil", "sign": "sgn"}


def between(low: arb, high: arb) -> Interval:
    """From below one ball to above another. What is not finite says nothing, so it becomes an infinite end."""
    return low.lower() if low.is_finite() else BOTTOM, high.upper() if high.is_finite() else TOP


def around(value: Any) -> Interval:
    enclosure = arb(value)
    return between(enclosure, enclosure)


def is_bounded(interval: Interval) -> bool:
    return bool(interval[0].is_finite() and interval[1].is_finite())


def enclose(tape: Tape, box: Sequence[Interval]) -> list[Interval]:
    """An interval for each step."""
    tape.budget.spend(len(tape.steps) / 2)
    found = list(box)
    for step in tape.steps[len(box) :]:
        op, args, data = step
        if op == "sum":
            found.append(_weighted_sum(found, args, *data))
        elif op == "*":
            found.append(_product(found[args[0]], found[args[1]]))
        elif op == "constant":
            found.append(around(data))
        elif op == "/":
            found.append(_product(found[args[0]], _reciprocal(*found[args[1]])))
        elif op in ("Max", "Min"):
            low, high = map(max if op == "Max" else min, found[args[0]], found[args[1]])
            found.append((low, high))
        else:
            found.append(image(step, *found[args[0]], tape.budget))
    return found


def _weighted_sum(found: list[Interval], args: tuple[int, ...], weights: Sequence[Any], constant: Any) -> Interval:
    low = high = arb(constant)
    for arg, weight in zip(args, weights, strict=True):
        least, most = found[arg] if weight > 0 else found[arg][::-1]
        low, high = low + least * weight, high + most * weight
    return between(low, high)


def _product(first: Interval, second: Interval) -> Interval:
    (a, b), (c, d) = first, second
    if a >= _ZERO:
        return between((a if c >= _ZERO else b) * c, (b if d >= _ZERO else a) * d)
    if b <= _ZERO:
        return between((a if d >= _ZERO else b) * d, (b if c >= _ZERO else a) * c)
    if c >= _ZERO or d <= _ZERO:
        return _product(second, first)
    (low, high), (other_low, other_high) = between(a * d, a * c), between(b * c, b * d)
    return min(low, other_low), max(high, other_high)


def _reciprocal(low: arb, high: arb) -> Interval:
    if low >= _ZERO and high > _ZERO:
        return between(1 / high if high.is_finite() else _ZERO, 1 / low)
    if high <= _ZERO and low < _ZERO:
        return between(1 / high, 1 / low if low.is_finite() else _ZERO)
    return WHOLE


def image(step: Step, low: arb, high: arb, budget: Budget) -> Interval:
    """The values of a function of one argument."""
    op, _, data = step
    if op == "power":
        low, high = (low, high) if data % 2 else _magnitude(low, high)
        return between(low**data, high**data)
    if op in INCREASING or op in DECREASING:
        method = getattr(arb, _METHODS.get(op, op))
        return _monotone(method, low, high, *(INCREASING.get(op) or DECREASING[op]), rises=op in INCREASING)
    match op:
        case "Abs":
            return _magnitude(low, high)
        case "root":
            return _monotone(lambda x: x ** arb(data), low, high, _POSITIVE, _POSITIVE, rises=data > 0)
        case "cosh":
            return _monotone(arb.cosh, *_magnitude(low, high), _POSITIVE, (_ONE, TOP), rises=True)
        case "sin" | "cos":
            return _wave(op, low, high)
        case "tan":
            least, most = _wave("cos", low, high)
            return between(low.tan(), high.tan()) if least > 0 or most < 0 else WHOLE
        case "kink":
            return _ONE if low > 0 else -_ONE, -_ONE if high < 0 else _ONE
        case "jump":
            steady = low > 0 or high < 0 if data == "sign" else high.floor() < low
            return (_ZERO, _ZERO) if steady else WHOLE
    if not is_bounded((low, high)):
        return WHOLE
    if op == "polynomial":
        budget.spend(data.degree() ** 2 / 50)
        return around(polynomial_about(data, low.union(high), 1)[0])
    return _special(data[0], data[1], low, high, budget)


def _magnitude(low: arb, high: arb) -> Interval:
    least, most = between(-high, -low)
    return max(low, least, _ZERO), max(high, most)


def _monotone(
    method: Callable[[arb], arb], low: arb, high: arb, domain: Interval, values: Interval, rises: bool
) -> Interval:
    ends = [min(max(end, domain[0]), domain[1]) for end in ((low, high) if rises else (high, low))]
    least, most = between(*(method(end) if end.is_finite() else end for end in ends))
    return max(least, values[0]), min(most, values[1])


def _wave(op: str, low: arb, high: arb) -> Interval:
    """The values at the ends, and each crest or trough that may lie between."""
    if not is_bounded((low, high)):
        return _UNIT
    method, shift = (arb.sin, 0.25) if op == "sin" else (arb.cos, 0)
    first, last = (end / (2 * arb.pi()) - shift for end in (low, high))
    (a, b), (c, d) = around(method(low)), around(method(high))
    no_crest = last.upper().floor() < first.lower()
    no_trough = (last + 0.5).upper().floor() < (first + 0.5).lower()
    return max(min(a, c), -_ONE) if no_trough else -_ONE, min(max(b, d), _ONE) if no_crest else _ONE


def _special(shape: Expr, order: int, low: arb, high: arb, budget: Budget) -> Interval:
    """A derivative of a special function: from its ends where it is monotone, and else by the mean value theorem."""

    def at(point: arb) -> arb:
        found = special_about(shape, point, order + 1, budget)
        return found[order] * factorial(order) if found else arb.nan()

    if shape.op == "gamma" and not order and low > 0:
        return _gamma(low, high)
    whole = low.union(high)
    coefficients = special_about(shape, whole, order + 2, budget)
    if coefficients is None:
        return WHOLE if order else _plain_value(shape, whole, budget)
    slope = coefficients[order + 1] * factorial(order + 1)
    if high - low < 2.0**-40 * abs(low):
        return around(coefficients[order] * factorial(order))
    if slope > 0 or slope < 0:
        return between(at(low), at(high)) if slope > 0 else between(at(high), at(low))
    least, most = around(at(whole.mid()) + slope * (whole - whole.mid()))
    direct = around(coefficients[order] * factorial(order))
    return max(least, direct[0]), min(most, direct[1])


def _gamma(low: arb, high: arb) -> Interval:
    """It is convex on the positive axis: greatest at an end, and least at one unless its slope changes sign."""
    (a, b), (c, d) = around(low.gamma()), around(high.gamma())
    if low.digamma() > 0 or high.digamma() < 0:
        return min(a, c), max(b, d)
    tangent = around(low.gamma() * (1 + low.digamma() * (high - low)))[0]
    return max(min(a, tangent), arb(0.875)), max(b, d)  # Its least value is 0.8856... (DLMF 5.4(iii)).


def _plain_value(shape: Expr, argument: arb, budget: Budget) -> Interval:
    try:
        value = ball(Evaluator({ARGUMENT: argument}, budget).value(shape))
    except (Undecided, Undefined):
        return WHOLE
    return around(value.real)
