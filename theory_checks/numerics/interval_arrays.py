"""Runs a program on many boxes at once. An array of shape (2, n) holds n lower ends, then n upper ends.
Each operation also takes stacks of such arrays.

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


def _swapped(ends: Ends) -> Ends:
    return ends[..., ::-1, :]


def product(first: Ends, second: Ends) -> Ends:
    return _hull(first * second, first * _swapped(second))


def _hull(some: Ends, others: Ends, relative: Any = _A_FEW_ROUNDINGS) -> Ends:
    """It writes over both."""
    least, most = np.minimum(some, others), np.maximum(some, others, out=others)
    np.minimum(least[..., 0, :], least[..., 1, :], out=some[..., 0, :])
    np.maximum(most[..., 0, :], most[..., 1, :], out=some[..., 1, :])
    return outwards(some, relative)


def summation(weights: Sequence[Sequence[float]], constants: Sequence[float]) -> Callable[[Any], Ends]:
    """Several sums, for terms of shape (sums, terms, 2, n) whose ends are already swapped where the weight is negative.

    A dot product of n terms, in any order, errs by less than n * 2**-52 times the sum of their sizes, and rounding
    the weights counts as one more term. The sizes are doubled, so that they overflow whenever the sum does.
    """
    signed, shifts = np.array(weights)[:, None], np.array(constants)[:, None, None]
    sizes, least_slack = 2 * np.abs(signed) + _TINY, 2 * np.abs(shifts) + _TINY
    error = _SIDES * ((len(weights[0]) + 4) * 2.0**-52)
    dot = np.matmul if weights[0][1:] else np.multiply

    def total(terms: Any) -> Ends:
        rows = terms.reshape(*terms.shape[:2], -1)
        ends, slack = dot(signed, rows).reshape(len(rows), 2, -1), dot(sizes, np.abs(rows)).reshape(len(rows), 2, -1)
        slack += least_slack
        slack *= error
        ends += shifts
        ends += slack
        return ends

    return total


def _quotient(top: Ends, bottom: Ends) -> Ends:
    has_a_sign = (bottom[..., :1, :] >= 0) | (bottom[..., 1:, :] < 0)
    bottom = bottom + np.where(has_a_sign, 0.0, np.nan)  # Adding turns -0.0 into 0.0.
    return _hull(top / bottom, top / _swapped(bottom))


def _magnitude(ends: Ends) -> Ends:
    return np.maximum(np.maximum(ends, -_swapped(ends)), 0.0)


def _power(ends: Ends, n: int) -> Ends:
    result = base = ends if n % 2 else _magnitude(ends)
    for bit in bin(n)[3:]:
        result = result * result * base if bit == "1" else result * result
    return outwards(result, _A_FEW_ROUNDINGS * n)


def _sine(ends: Ends, quarter_turns: int = 0) -> Ends:
    """The values at the ends, and each trough or crest that may lie between. Widening covers the rounding of pi."""
    half_turns = outwards(outwards(ends / pi) + 0.5) if quarter_turns else outwards(ends / pi)
    turns = outwards(half_turns[..., None, :, :] / 2 - _TROUGH_AND_CREST)
    values = elementary.sin_pi(half_turns)
    hull = _hull(values, _swapped(values).copy(), _ELEMENTARY_ERROR)
    return np.where(np.floor(turns[..., 1, :]) < turns[..., 0, :], hull, _SIDES)


_FUNCTIONS: dict[str, Callable[..., Ends]] = {
    "*": product, "/": _quotient, "Max": np.maximum, "Abs": _magnitude, "sign": np.sign, "floor": np.floor,
    "sin": _sine, "cos": partial(_sine, quarter_turns=1),
    "sqrt": lambda ends: np.maximum(outwards(np.sqrt(np.maximum(ends, 0.0))), 0.0),
    "exp": lambda ends: np.maximum(outwards(elementary.exp(np.minimum(ends, _BELOW_OVERFLOW)), _ELEMENTARY_ERROR), 0.0),
    "log": lambda ends: outwards(elementary.log(np.maximum(ends, 0.0)), _ELEMENTARY_ERROR),
    "atan": lambda ends: outwards(elementary.atan(ends), _ELEMENTARY_ERROR),
    "steady": lambda ends: np.where(ends == _swapped(ends), 0.0, np.nan),
}  # fmt: skip


def enclosures(program: Program, boxes: Any, length: int | None = None) -> Any:
    """For the first places, or all, in an array of shape (places, 2, n). The boxes are its first rows."""
    length = length or len(program.instructions)
    program.budget.spend((length - len(boxes)) * (1 + boxes.shape[2] / 120))
    if length not in program.prepared:
        program.prepared[length] = [_batch(program, places) for places in _alike(program, length)]
    found = np.empty((length, *boxes.shape[1:]))
    found[: len(boxes)] = boxes
    for places, run in program.prepared[length]:
        found[places] = run(found)
    return found


def _alike(program: Program, length: int) -> list[list[int]]:
    """Places with the same operation, none of which needs another or a later one. A call of NumPy does them all."""
    levels, groups = [0] * program.dimension, dict[tuple[Any, ...], list[int]]()
    for place, (op, args, data) in enumerate(program.instructions[len(levels) : length], len(levels)):
        levels.append(1 + max(map(levels.__getitem__, args)) if args else 0)
        form = data if op == "power" else len(args) if op in _FUNCTIONS or op in ("sum", "constant") else place
        groups.setdefault((levels[-1], op, form), []).append(place)
    return [groups[key] for key in sorted(groups)]


def _batch(program: Program, places: list[int]) -> tuple[Any, Callable[[Any], Ends]]:
    """An index of the places, and what computes them from the earlier ones."""
    (op, *_), args, data = zip(*map(program.instructions.__getitem__, places), strict=True)
    if op == "constant":
        values = np.array([*map(float_ends, data)])[:, :, None]
        return _index(places), lambda found: values
    if op == "sum":
        total = summation([[*map(_nearest, weights)] for weights, _ in data], [_nearest(c) for _, c in data])
        swaps = np.array([[(0, 1) if weight.p > 0 else (1, 0) for weight in weights] for weights, _ in data])
        rows = 2 * np.array(args)[:, :, None] + swaps
        return _index(places), lambda found: total(found.reshape(2 * len(found), -1).take(rows, axis=0))
    if op != "power" and op not in _FUNCTIONS:
        return places[0], lambda found: _by_arb(program, op, data[0], found[args[0][0]])
    function, operands = _FUNCTIONS.get(op) or partial(_power, n=data[0]), [*map(_index, zip(*args, strict=True))]
    return _index(places), lambda found: function(*map(found.__getitem__, operands))


def _index(places: Sequence[int]) -> Any:
    return np.array(places) if places[1:] else places[0]


def _nearest(value: fmpq) -> float:
    return int(value.p) / int(value.q)  # Correctly rounded.


def _by_arb(program: Program, op: str, data: Any, ends: Ends) -> Ends:
    pairs = [*zip(*ends.tolist(), strict=True)]
    images = {pair: _through_arb(program, op, data, *pair) for pair in dict.fromkeys(pairs)}
    return np.array([images[pair] for pair in pairs]).T


def _through_arb(program: Program, op: str, data: Any, low: float, high: float) -> tuple[float, float]:
    program.budget.spend(4)
    least, most = image(program, op, data, arb(low if low == low else -inf), arb(high if high == high else inf))
    return float_ends(least)[0], float_ends(most)[1]


def is_regular(program: Program, place: int, found: Any) -> Any:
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
