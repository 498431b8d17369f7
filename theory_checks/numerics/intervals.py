"""Runs a program on one box, in intervals whose ends are exact ``arb`` numbers or infinite.

An interval holds the value at each point of the box where that is defined and real.
"""

from collections.abc import Sequence
from typing import Any

from flint import arb, fmpq

from .programs import Program

Interval = tuple[arb, arb]
_TOP, _BOTTOM, _0, _1 = arb.pos_inf(), arb.neg_inf(), arb(0), arb(1)
_QUARTER_TURN = (arb.pi() / 2).upper()
# For each monotone function: its method, where its domain starts, and its least and greatest values.
_MONOTONE = {
    "exp": (arb.exp, _BOTTOM, _0, _TOP), "log": (arb.log, _0, _BOTTOM, _TOP), "sqrt": (arb.sqrt, _0, _0, _TOP),
    "atan": (arb.atan, _BOTTOM, -_QUARTER_TURN, _QUARTER_TURN), "erfc": (arb.erfc, _BOTTOM, _0, arb(2)),
    "floor": (arb.floor, _BOTTOM, _BOTTOM, _TOP), "sign": (arb.sgn, _BOTTOM, -_1, _1),
}  # fmt: skip


def enclose(program: Program, box: Sequence[tuple[fmpq, fmpq]]) -> tuple[list[Interval], list[int]]:
    """An interval for each place, and the places whose operands may not be strictly inside their domains."""
    program.budget.spend(len(program.instructions) / 2)
    found = [_between(arb(low), arb(high)) for low, high in box]
    for op, args, data in program.instructions[len(box) :]:
        if op == "sum":
            low = high = arb(data[1])
            for arg, weight in zip(args, data[0], strict=True):
                least, most = found[arg] if weight.p > 0 else found[arg][::-1]
                low, high = low + least * weight, high + most * weight
            found.append(_between(low, high))
        elif op in ("*", "/"):
            found.append(_product(found[args[0]], found[args[1]] if op == "*" else _reciprocal(*found[args[1]])))
        elif op == "Max":
            found.append((max(found[args[0]][0], found[args[1]][0]), max(found[args[0]][1], found[args[1]][1])))
        else:
            found.append(
                _between(arb(data), arb(data)) if op == "constant" else image(program, op, data, *found[args[0]])
            )
    floors = ((place, _0 if program.instructions[place].op == "sqrt" else _BOTTOM) for place in program.conditions)
    return found, [place for place, floor in floors if not (floor < found[place][0] and found[place][1] < _TOP)]


def _between(low: arb, high: arb) -> Interval:
    """From below one ball to above another. What is not finite says nothing, so it becomes an infinite end."""
    return low.lower() if low.is_finite() else _BOTTOM, high.upper() if high.is_finite() else _TOP


def _product(first: Interval, second: Interval) -> Interval:
    """Arb makes NaN of 0 times an infinity, so an unbounded factor always shows."""
    (a, b), (c, d) = first, second
    if a >= _0:
        return _between((a if c >= _0 else b) * c, (b if d >= _0 else a) * d)
    if b <= _0:
        return _between((a if d >= _0 else b) * d, (b if c >= _0 else a) * c)
    (low, high), (other_low, other_high) = _between(a * d, a * c), _between(b * c, b * d)
    return min(low, other_low), max(high, other_high)


def _reciprocal(low: arb, high: arb) -> Interval:
    if low >= _0 < high:
        return _between(1 / high if high.is_finite() else _0, 1 / low)
    return _between(1 / high, 1 / low if low.is_finite() else _0) if high <= _0 > low else (_BOTTOM, _TOP)


def image(program: Program, op: str, data: Any, low: arb, high: arb) -> Interval:
    """The values of a function of one operand."""
    if op == "Abs" or (op == "power" and data % 2 == 0):
        least, most = _between(-high, -low)
        low, high = max(low, least, _0), max(high, most)
    if op in ("Abs", "power"):
        return _between(low ** (data or 1), high ** (data or 1))
    if op in _MONOTONE:
        method, start, least, most = _MONOTONE[op]
        ends = [max(end, start) for end in ((high, low) if op == "erfc" else (low, high))]
        low, high = _between(*(method(end) if end.is_finite() else end for end in ends))
        return max(low, least), min(high, most)
    if not (low.is_finite() and high.is_finite()):
        return (-_1, _1) if op in ("sin", "cos") else (_BOTTOM, _TOP)
    if op in ("sin", "cos"):  # The values at the ends, and each trough or crest that may lie between.
        first, last = (end / (2 * arb.pi()) - (0.25 if op == "sin" else 0) for end in (low, high))
        trough, crest = (not (last + shift).upper().floor() < (first + shift).lower() for shift in (0.5, 0))
        (a, b), (c, d) = (_between(value := getattr(end, op)(), value) for end in (low, high))
        return -_1 if trough else max(min(a, c), -_1), _1 if crest else min(max(b, d), _1)
    from .special_series import values_between

    return _between(values := values_between(data, low, high, program.budget), values)
