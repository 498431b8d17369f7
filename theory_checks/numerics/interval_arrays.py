"""Runs a program on many boxes at once. An array of shape (2, n) holds n lower ends, then n upper ends.

Values are enclosed wherever they are defined and real. NaN stands for an end that is not known, and fails every
comparison. Each result is widened by a relative error, plus a tiny absolute one for underflow. ``+ - * /`` and ``sqrt``
are correctly rounded (IEEE 754), so they err by at most 2**-53 of their size, and so does the widening itself.

Run it under ``numpy.errstate(all="ignore")``.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf, nextafter, pi
from typing import Any

import numpy as np
from flint import arb, fmpq

from . import elementary
from .intervals import image
from .programs import Program

Ends = Any
_SIDES, _TROUGH_AND_CREST = np.array([[-1.0], [1.0]]), np.array([[[0.75]], [[0.25]]])
_TINY = 2.0**-950
"""Added to each size. Times any of the errors below, it is far more than an underflow loses."""
_A_FEW_ROUNDINGS, _ELEMENTARY_ERROR = _SIDES * 2.0**-50, _SIDES * elementary.ERROR
_1, _BELOW_OVERFLOW = fmpq(1), np.array([[700], [inf]])


def outwards(ends: Ends, relative: Any = _A_FEW_ROUNDINGS) -> Ends:
    """In place. An end that overflowed inwards becomes NaN."""
    slack = np.abs(ends)
    slack += _TINY
    slack *= relative
    ends += slack
    return ends


def float_ends(value: arb | fmpq) -> tuple[float, float]:
    """Floats around a ball or a rational."""
    if isinstance(value, fmpq) and value.height_bits() < 1000:
        near = (p := int(value.p)) / (q := int(value.q))  # Correctly rounded.
        return (near, near) if near.as_integer_ratio() == (p, q) else (nextafter(near, -inf), nextafter(near, inf))
    value = arb(value)
    low, high = float(value.lower()), float(value.upper())
    return low if low <= value else nextafter(low, -inf), high if high >= value else nextafter(high, inf)


def product(first: Ends, second: Ends) -> Ends:
    """Also of stacks of such arrays."""
    return _hull(first * second, first * second[..., ::-1, :])


def _hull(some: Ends, others: Ends) -> Ends:
    least, most = np.minimum(some, others), np.maximum(some, others)
    np.minimum(least[..., 0, :], least[..., 1, :], out=least[..., 0, :])
    np.maximum(most[..., 0, :], most[..., 1, :], out=least[..., 1, :])
    return outwards(least)


def summation(weights: Sequence[float], constant: float = 0.0) -> Callable[[Any], Ends]:
    """For a stack of arrays whose ends are already swapped where the weight is negative.

    A dot product of n terms, in any order, errs by less than n * 2**-52 times the sum of their sizes, and rounding
    the weights counts as one more term. The sizes are doubled, so that they overflow whenever the sum does.
    """
    signed, sizes = np.array([weights, [2 * abs(weight) + _TINY for weight in weights]])
    error = _SIDES * ((len(weights) + 4) * 2.0**-52)

    def total(terms: Any) -> Ends:
        rows = terms.reshape(len(terms), -1)
        ends, slack = signed.dot(rows).reshape(2, -1), sizes.dot(np.abs(rows)).reshape(2, -1)
        slack += 2 * abs(constant) + _TINY
        slack *= error
        ends += constant
        ends += slack
        return ends

    return total


def _quotient(top: Ends, bottom: Ends) -> Ends:
    bottom = np.where((bottom[0] >= 0) | (bottom[1] < 0), bottom + 0.0, np.nan)  # Adding turns -0.0 into 0.0.
    return _hull(top / bottom, top / bottom[::-1])


def _magnitude(ends: Ends) -> Ends:
    return np.maximum(np.maximum(ends, -ends[::-1]), 0.0)


def _power(ends: Ends, n: int) -> Ends:
    result = base = ends if n % 2 else _magnitude(ends)
    for bit in bin(n)[3:]:
        result = result * result * base if bit == "1" else result * result
    return outwards(result, _A_FEW_ROUNDINGS * n)


def _sine(ends: Ends, quarter_turns: int = 0) -> Ends:
    """The values at the ends, and each trough or crest that may lie between. Widening covers the rounding of pi."""
    half_turns = outwards(outwards(ends / pi) + 0.5) if quarter_turns else outwards(ends / pi)
    turns = outwards(half_turns / 2 - _TROUGH_AND_CREST)
    values = elementary.sin_pi(half_turns)
    hull = np.array([np.minimum(values[0], values[1]), np.maximum(values[0], values[1])])
    return np.where(np.floor(turns[:, 1]) < turns[:, 0], outwards(hull, _ELEMENTARY_ERROR), _SIDES)


_FUNCTIONS: dict[str, Callable[..., Ends]] = {
    "*": product, "/": _quotient, "Max": np.maximum, "Abs": _magnitude, "sign": np.sign, "floor": np.floor,
    "sin": _sine, "cos": partial(_sine, quarter_turns=1),
    "sqrt": lambda ends: np.maximum(outwards(np.sqrt(np.maximum(ends, 0.0))), 0.0),
    "exp": lambda ends: np.maximum(outwards(elementary.exp(np.minimum(ends, _BELOW_OVERFLOW)), _ELEMENTARY_ERROR), 0.0),
    "log": lambda ends: outwards(elementary.log(np.maximum(ends, 0.0)), _ELEMENTARY_ERROR),
    "atan": lambda ends: outwards(elementary.atan(ends), _ELEMENTARY_ERROR),
    "steady": lambda ends: np.where(ends == ends[::-1], 0.0, np.nan),
}  # fmt: skip


def enclosures(program: Program, boxes: Any, length: int | None = None) -> list[Ends]:
    """For the first places, or all. The boxes are an array of shape (variables, 2, n)."""
    found, instructions = list(boxes), program.instructions[len(boxes) : length]
    program.budget.spend(len(instructions) * (1 + boxes.shape[2] / 120))
    for op, args, data in instructions:
        if op == "sum":
            if len(found) not in program.prepared:
                *weights, constant = [int(c.p) / int(c.q) for c in (*data[0], data[1])]  # Correctly rounded.
                program.prepared[len(found)] = [1 if c.p > 0 else -1 for c in data[0]], summation(weights, constant)
            orders, total = program.prepared[len(found)]
            found.append(total(np.array([found[arg][::order] for arg, order in zip(args, orders, strict=True)])))
        elif op in _FUNCTIONS:
            found.append(_FUNCTIONS[op](*[found[arg] for arg in args]))
        elif op == "power":
            found.append(_power(found[args[0]], data))
        elif op == "constant":
            found.append(np.array(float_ends(data))[:, None].repeat(boxes.shape[2], axis=1))
        else:
            pairs = [*zip(*found[args[0]].tolist(), strict=True)]
            images = {pair: _through_arb(program, op, data, *pair) for pair in dict.fromkeys(pairs)}
            found.append(np.array([images[pair] for pair in pairs]).T)
    return found


def _through_arb(program: Program, op: str, data: Any, low: float, high: float) -> tuple[float, float]:
    program.budget.spend(4)
    least, most = image(program, op, data, arb(low if low == low else -inf), arb(high if high == high else inf))
    return float_ends(least)[0], float_ends(most)[1]


def is_regular(program: Program, place: int, found: list[Ends]) -> Any:
    """For each box, whether the operands of a place are strictly inside its domain, if they are defined and real."""
    low, high = found[place]
    return (low > (0 if program.instructions[place].op == "sqrt" else -inf)) & (high < inf)


def gradient(program: Program, output: int) -> list[int]:
    """Adds the partial derivatives to the program, by the chain rule in reverse, and gives their places.

    On a box where each place is regular and these are finite, the function is Lipschitz, and they hold its slopes.
    """
    owed: dict[int, list[tuple[int | None, fmpq]]] = {output: [(None, _1)]}  # Multiples of places, or of 1.

    def summed(terms: list[tuple[int | None, fmpq]]) -> int:
        constant = sum((weight for place, weight in terms if place is None), fmpq(0))
        return program.sum([(place, weight) for place, weight in terms if place is not None], constant)

    for place in range(output, program.dimension - 1, -1):
        if terms := owed.pop(place, None):
            program.budget.spend()
            outer, scale = terms[0] if len(terms) == 1 else (summed(terms), _1)
            for position, arg in enumerate(program.instructions[place].args):
                if program.instructions[arg].op != "constant":
                    inner, weight = _partial(program, place, position)
                    both = outer if inner is None else inner if outer is None else program.add("*", outer, inner)
                    owed.setdefault(arg, []).append((both, scale * weight))
    return [summed(owed.get(variable, [])) for variable in range(program.dimension)]


def _partial(program: Program, place: int, position: int) -> tuple[int | None, fmpq]:
    op, args, data = program.instructions[place]
    add, x = program.add, args[0]
    match op:
        case "sum":
            return None, data[0][position]
        case "*":
            return args[1 - position], _1
        case "/" if position:
            return add("/", place, args[1]), -_1
        case "/" | "log" | "sqrt":
            return add("/", program.sum((), _1), place if op == "sqrt" else args[-1]), _1 / 2 if op == "sqrt" else _1
        case "power":
            return program.power(x, data - 1), fmpq(data)
        case "exp" | "steady":
            return place, _1
        case "sin" | "cos":
            return (add("cos", x), _1) if op == "sin" else (add("sin", x), -_1)
        case "Abs":  # A sum is widened, so a kink on a face of the box gives both slopes.
            return add("sign", add("sum", x, data=((_1,), 0 * _1))), _1
        case "atan":
            return add("/", program.sum((), _1), program.sum([(program.power(x, 2), _1)], _1)), _1
        case "erfc":
            bell = add("exp", program.sum([(program.power(x, 2), -_1)]))
            return add("*", bell, add("constant", data=arb.pi().rsqrt())), -2 * _1
        case "Max":
            ahead = add("sign", program.sum([(args[position], _1), (args[1 - position], -_1)]))
            return program.sum([(ahead, _1)], _1), _1 / 2
        case "sign" | "floor":
            return add("steady", place), _1
    return add(op, x, data=(data[0], data[1] + 1) if op == "special" else data.derivative()), _1
