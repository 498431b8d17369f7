"""Runs a tape on many boxes at once. An array of shape (2, n) holds n lower ends, then n upper ends.

As in ``intervals``, values are enclosed wherever they are defined. NaN stands for an end that is not known, and
fails every comparison.

Each result is widened by a relative error, plus a tiny absolute one for underflow. ``+ - * /`` and ``sqrt`` are
correctly rounded (IEEE 754), so they err by at most 2**-53 of their size, and so does the widening itself.
``elementary`` builds the other functions from these.

Run it under ``numpy.errstate(all="ignore")``.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from math import inf, nextafter, pi
from typing import Any

import numpy as np
from flint import arb

from . import elementary
from .intervals import DECREASING, INCREASING, Interval, around, image
from .tape import Step, Tape, nearest

Ends = Any
_OUTWARDS = np.array([[-inf], [inf]])
_SIDES = np.array([[-1.0], [1.0]])
_TROUGH_AND_CREST = np.array([[[0.75]], [[0.25]]])
"""Of the sine, in turns."""
_HALVINGS = 9
_TINY = 2.0**-950
"""Added to each size. Times any of the errors below, it is far more than an underflow loses."""
_A_FEW_ROUNDINGS = _SIDES * 2.0**-50
_ELEMENTARY_ERROR = _SIDES * elementary.ERROR
_MONOTONE = ("exp", "log", "sinh", "tanh", "asin", "acos", "atan", "asinh", "acosh", "atanh")


def outwards(ends: Ends, relative: Any = _A_FEW_ROUNDINGS) -> Ends:
    """In place. An end that overflowed inwards becomes NaN."""
    slack = np.abs(ends)
    slack += _TINY
    slack *= relative
    ends += slack
    return ends


def float_ends(interval: Interval) -> tuple[float, float]:
    """Floats at or beyond the ends."""
    low, high = map(float, interval)
    return (
        low if arb(low) <= interval[0] else nextafter(low, -inf),
        high if arb(high) >= interval[1] else nextafter(high, inf),
    )


def product(first: Ends, second: Ends) -> Ends:
    """Also of stacks of such arrays."""
    return _hull(first * second, first * second[..., ::-1, :])


def _hull(some: Ends, others: Ends) -> Ends:
    least, most = np.minimum(some, others), np.maximum(some, others)
    np.minimum(least[..., 0, :], least[..., 1, :], out=least[..., 0, :])
    np.maximum(most[..., 0, :], most[..., 1, :], out=least[..., 1, :])
    return outwards(least)


def total(terms: Any, weights: Any, constant: float = 0.0) -> Ends:
    """Of a stack of arrays whose ends are already swapped where the weight is negative.

    A dot product of n terms, in any order, errs by less than n * 2**-52 times the sum of their sizes, and rounding
    the weights counts as one more term. The sizes are doubled, so that they overflow whenever the sum does.
    """
    rows = terms.reshape(len(terms), -1)
    ends = weights[0].dot(rows).reshape(2, -1)
    slack = weights[1].dot(np.abs(rows)).reshape(2, -1)
    slack += 2 * abs(constant) + _TINY
    slack *= _sum_error(len(terms))
    ends += constant
    ends += slack
    return ends


@cache
def _sum_error(count: int) -> Any:
    return _SIDES * (count + 4) * 2.0**-52


def weighted(weights: Sequence[float]) -> Any:
    """The weights of a ``total``, and their doubled sizes."""
    return np.array(weights), np.array([2 * abs(weight) + _TINY for weight in weights])


def _quotient(top: Ends, bottom: Ends) -> Ends:
    bottom = np.where((bottom[0] >= 0) | (bottom[1] < 0), bottom + 0.0, np.nan)  # Adding turns -0.0 into 0.0.
    return _hull(top / bottom, top / bottom[::-1])


def _magnitude(ends: Ends) -> Ends:
    both = np.maximum(ends, -ends[::-1])
    return np.maximum(both, 0, out=both)


def _power(ends: Ends, exponent: int) -> Ends:
    result = base = ends if exponent % 2 else _magnitude(ends)
    if exponent == 2:
        return outwards(base * base)
    for bit in bin(exponent)[3:]:
        result = result * result * base if bit == "1" else result * result
    return outwards(result, _A_FEW_ROUNDINGS * exponent)


def _sine(ends: Ends, quarter_turns: int = 0) -> Ends:
    """The values at the ends, and each trough or crest that may lie between. Widening covers the rounding of pi."""
    half_turns = outwards(ends / pi)
    if quarter_turns:
        half_turns = outwards(half_turns + quarter_turns / 2)
    turns = outwards(half_turns / 2 - _TROUGH_AND_CREST)
    values = elementary.sin_pi(half_turns)
    hull = np.array([np.minimum(values[0], values[1]), np.maximum(values[0], values[1])])
    return np.where(np.floor(turns[:, 1]) < turns[:, 0], outwards(hull, _ELEMENTARY_ERROR), _SIDES)


def _monotone(name: str, function: Callable[[Ends], Ends]) -> Callable[[Ends], Ends]:
    domain, values = INCREASING.get(name) or DECREASING[name]
    (start, end), (least, _) = float_ends(domain), float_ends(values)

    def enclosure(ends: Ends) -> Ends:
        ends = ends if start == -inf else np.maximum(ends, start)
        ends = ends if end == inf else np.minimum(ends, end)
        ends = outwards(function(ends if name in INCREASING else ends[::-1]), _ELEMENTARY_ERROR)
        return ends if least else np.maximum(ends, 0.0, out=ends)

    return enclosure


def _root(ends: Ends, exponent: float) -> Ends:
    """The error of the logarithm has room for two more roundings. Below -800, exp has underflowed."""
    logarithms = exponent * elementary.log(np.maximum(ends if exponent > 0 else ends[::-1], 0.0))
    return _FUNCTIONS["exp"](outwards(np.maximum(logarithms, -800.0), _ELEMENTARY_ERROR))


_FUNCTIONS: dict[str, Callable[..., Ends]] = {
    "*": product,
    "/": _quotient,
    "Max": np.maximum,
    "Min": np.minimum,
    "Abs": _magnitude,
    "sqrt": _monotone("sqrt", np.sqrt),
    **{name: _monotone(name, getattr(elementary, name)) for name in _MONOTONE},
    "cosh": lambda ends: outwards(elementary.cosh(_magnitude(ends)), _ELEMENTARY_ERROR),
    "sin": _sine,
    "cos": partial(_sine, quarter_turns=1),
    "tan": lambda ends: _quotient(_sine(ends), _sine(ends, 1)),
    "kink": lambda ends: np.where(ends * _SIDES < 0, -_SIDES, _SIDES),
}


class Program:
    """A tape, prepared for arrays. Functions that are not elementary come from Arb, interval by interval."""

    def __init__(self, tape: Tape) -> None:
        self.tape = tape
        self.steps: list[Step] = []
        # So many halvings of one box give enough boxes for the work to outweigh the cost of the calls.
        self.halvings = 6 if any(step.op == "special" for step in tape.steps) else _HALVINGS
        self.images: dict[tuple[int, float, float], tuple[float, float]] = {}

    def run(self, boxes: Any, length: int) -> list[Ends]:
        """The first steps, given the ends of each variable."""
        count = boxes.shape[2]
        self.tape.budget.spend(length * (1 + count / 120))
        self.steps += map(_prepared, self.tape.steps[len(self.steps) : length])
        found = list(boxes)
        for op, args, data in self.steps[len(found) : length]:
            if op == "sum":
                terms = [found[arg][::order] for arg, order in zip(args, data[0], strict=True)]
                found.append(total(np.array(terms), *data[1:]))
            elif op in _FUNCTIONS:
                found.append(_FUNCTIONS[op](*[found[arg] for arg in args]))
            elif op == "power":
                found.append(_power(found[args[0]], data))
            elif op == "constant":
                found.append(data.repeat(count, axis=1))
            elif op == "root" and data.height_bits() < 32:
                found.append(_root(found[args[0]], nearest(data)))
            else:
                found.append(self._through_arb(len(found), found[args[0]]))
        return found

    def _through_arb(self, place: int, argument: Ends) -> Ends:
        lows, highs = np.where(np.isnan(argument), _OUTWARDS, argument).tolist()
        keys = [(place, low, high) for low, high in zip(lows, highs, strict=True)]
        for key in keys:
            if key not in self.images:
                self.tape.budget.spend(2)
                self.images[key] = float_ends(image(self.tape.steps[place], arb(key[1]), arb(key[2]), self.tape.budget))
        return np.array([self.images[key] for key in keys]).T


def _prepared(step: Step) -> Step:
    op, args, data = step
    if op == "constant":
        return Step(op, args, np.array(float_ends(around(data))).reshape(2, 1))
    if op != "sum":
        return step
    weights = [*map(nearest, data[0])]
    orders = [1 if weight.p > 0 else -1 for weight in data[0]]
    return Step(op, args, (orders, weighted(weights), nearest(data[1])))
