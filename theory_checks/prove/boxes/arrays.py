"""Runs a tape on many boxes at once. An array of shape (2, n) holds n lower ends, then n upper ends.

As in ``intervals``, values are enclosed wherever they are defined. NaN stands for an end that is not known, and
fails every comparison. Ends are rounded outwards in one of two ways:

- ``+ - * /`` and ``sqrt`` are correctly rounded (IEEE 754), so one step of ``nextafter`` is enough.
- Other results are widened by a stated relative error, plus a tiny absolute one for underflow.

Run it under ``numpy.errstate(all="ignore")``.
"""

from collections.abc import Callable
from math import inf, nextafter, pi
from typing import Any

import numpy as np
from flint import arb, fmpq

from .intervals import Interval, around, image
from .tape import Step, Tape

Ends = Any
_OUTWARDS = np.array([[-inf], [inf]])
_SIDES = np.array([[-1.0], [1.0]])
_UNDERFLOW = _SIDES * 2.0**-1000
_A_FEW_ROUNDINGS = _SIDES * 2.0**-50
_LIBRARY_ERROR = _SIDES * 2.0**-44
"""At least 256 units in the last place. This is an assumption: NumPy guarantees no accuracy. The authors of its
AVX-512 versions of exp, log, sin, cos and arctan report at most 4 (numpy/numpy#19478). A test compares with mpmath."""


def outwards(ends: Ends) -> Ends:
    return np.nextafter(ends, _OUTWARDS, out=ends)


def _widened(ends: Ends, relative: Any) -> Ends:
    return ends + (np.abs(ends) * relative + _UNDERFLOW)


def float_ends(interval: Interval) -> tuple[float, float]:
    """Floats at or beyond the ends."""
    low, high = map(float, interval)
    return (
        low if arb(low) <= interval[0] else nextafter(low, -inf),
        high if arb(high) >= interval[1] else nextafter(high, inf),
    )


def product(first: Ends, second: Ends) -> Ends:
    return _hull(first * second, first * second[::-1])


def _hull(some: Ends, others: Ends) -> Ends:
    least, most = np.minimum(some, others), np.maximum(some, others)
    np.minimum(least[0], least[1], out=least[0])
    np.maximum(most[0], most[1], out=least[1])
    return outwards(least)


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
    return _widened(result, _A_FEW_ROUNDINGS * exponent)


def _wave(ends: Ends, op: str) -> Ends:
    """The values at the ends, and each crest or trough that may lie between. The turns suffer three roundings."""
    turns = _widened(ends / (2 * pi), _A_FEW_ROUNDINGS)
    values = getattr(np, op)(ends)
    hull = _widened(np.array([values.min(axis=0), values.max(axis=0)]), _LIBRARY_ERROR)
    for side, phase in enumerate((0.75, 0.25) if op == "sin" else (0.5, 0.0)):
        first, last = outwards(turns - phase)
        hull[side] = np.where(np.floor(last) < first, hull[side], _SIDES[side])
    return hull


def _logarithm(ends: Ends) -> Ends:
    return _widened(np.log(np.maximum(ends, 0)), _LIBRARY_ERROR)


def _exponential(ends: Ends) -> Ends:
    return np.maximum(_widened(np.exp(ends), _LIBRARY_ERROR), 0)


_FUNCTIONS: dict[str, Callable[..., Ends]] = {
    "*": product,
    "/": _quotient,
    "Max": np.maximum,
    "Min": np.minimum,
    "Abs": _magnitude,
    "sqrt": lambda ends: np.maximum(outwards(np.sqrt(np.maximum(ends, 0))), 0),
    "exp": _exponential,
    "log": _logarithm,
    "atan": lambda ends: _widened(np.arctan(ends), _LIBRARY_ERROR),
    "sin": lambda ends: _wave(ends, "sin"),
    "cos": lambda ends: _wave(ends, "cos"),
    "kink": lambda ends: np.where(ends * _SIDES < 0, -_SIDES, _SIDES),
}


def _column(value: Any) -> Ends:
    return np.array(float_ends(around(value))).reshape(2, 1)


class Program:
    """A tape, prepared for arrays. Functions that NumPy does not vouch for come from Arb, interval by interval."""

    def __init__(self, tape: Tape) -> None:
        self.tape = tape
        self.steps = [self._prepared(step) for step in tape.steps]
        # The fewest boxes on which the work outweighs the cost of the calls.
        self.worth_a_pass = 64 if any(step.op == "special" for step in tape.steps) else 512
        self.images: dict[tuple[int, float, float], tuple[float, float]] = {}

    @staticmethod
    def _prepared(step: Step) -> Step:
        if step.op == "constant":
            return step._replace(data=_column(step.data))
        if step.op != "sum":
            return step
        weights, constant = step.data
        return step._replace(data=([*map(_weight, weights)], _column(constant) if constant else None))

    def run(self, boxes: Any, length: int) -> list[Ends]:
        """The first steps, given the ends of each variable."""
        count = boxes[0].shape[1]
        self.tape.budget.spend(length * (1 + count / 120))
        found = list(boxes)
        for place in range(len(found), length):
            op, args, data = self.steps[place]
            if op == "sum":
                found.append(_weighted_sum([found[arg] for arg in args], *data))
            elif op in _FUNCTIONS:
                found.append(_FUNCTIONS[op](*[found[arg] for arg in args]))
            elif op == "power":
                found.append(_power(found[args[0]], data))
            elif op == "constant":
                found.append(data.repeat(count, axis=1))
            else:
                found.append(self._through_arb(place, found[args[0]]))
        return found

    def _through_arb(self, place: int, argument: Ends) -> Ends:
        lows, highs = np.where(np.isnan(argument), _OUTWARDS, argument).tolist()
        keys = [(place, low, high) for low, high in zip(lows, highs, strict=True)]
        for key in keys:
            if key not in self.images:
                self.tape.budget.spend(2)
                self.images[key] = float_ends(image(self.tape.steps[place], arb(key[1]), arb(key[2]), self.tape.budget))
        return np.array([self.images[key] for key in keys]).T


def _weight(weight: fmpq) -> Any:
    """1 or -1 if it is that; else the nearest float, or the two around it if it is very large or small."""
    if abs(weight) == 1:
        return int(weight.p)
    return int(weight.p) / int(weight.q) if weight.height_bits() < 900 else _column(weight)


def _weighted_sum(terms: list[Ends], weights: list[Any], total: Ends | None) -> Ends:
    for term, weight in zip(terms, weights, strict=True):
        if isinstance(weight, float):
            term = _widened(weight * (term if weight > 0 else term[::-1]), _A_FEW_ROUNDINGS)
        elif not isinstance(weight, int):
            term = product(term, weight)
        elif weight < 0:
            term = -term[::-1]
        total = term if total is None else outwards(total + term)
    return total
