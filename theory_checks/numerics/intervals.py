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


def enclose(
    program: Program, box: Sequence[tuple[fmpq, fmpq]], length: int | None = None
) -> tuple[list[Interval], list[int]]:
    """An interval for the first places, or all; and those whose operands may not be strictly inside their domains."""
    instructions = program.instructions[:length]
    program.budget.spend(len(instructions) / 2)
    found, irregular = [(arb(low).lower(), arb(high).upper()) for low, high in box], []
    for op, args, data in instructions[len(box) :]:
        if op == "sum":
            low = high = arb(data[1])
            for arg, weight in zip(args, data[0], strict=True):
                least, most = found[arg] if weight.p > 0 else found[arg][::-1]
                low, high = low + least * weight, high + most * weight
            ends = _between(low, high)
        elif op == "*" or op == "/":
            ends = _product(found[args[0]], found[args[1]] if op == "*" else _reciprocal(*found[args[1]]))
        elif op == "Max":
            ends = max(found[args[0]][0], found[args[1]][0]), max(found[args[0]][1], found[args[1]][1])
        else:
            ends = _between(arb(data), arb(data)) if op == "constant" else image(program, op, data, *found[args[0]])
        if len(found) in program.conditions and not ((_0 if op == "sqrt" else _BOTTOM) < ends[0] and ends[1] < _TOP):
            irregular.append(len(found))
        found.append(ends)
    return found, irregular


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
    if op == "power" or op == "Abs":
        if (op == "Abs" or data % 2 == 0) and not low >= _0:
            least, most = _between(-high, -low)
            low, high = max(least, _0), max(high, most)
        return _between(low**data, high**data) if data else (low, high)
    if op in _MONOTONE:
        method, start, least, most = _MONOTONE[op]
        low, high = (high, low) if op == "erfc" else (start if low < start else low, start if high < start else high)
        low, high = _between(method(low) if low.is_finite() else low, method(high) if high.is_finite() else high)
        return least if low < least else low, most if high > most else high
    if not (low.is_finite() and high.is_finite()):
        return (-_1, _1) if op in ("sin", "cos") else (_BOTTOM, _TOP)
    if op in ("sin", "cos"):  # The values at the ends, and each trough or crest that may lie between.
        turn, start, method = 2 * arb.pi(), 0.25 if op == "sin" else 0, getattr(arb, op)
        first, last = low / turn - start, high / turn - start
        trough = not (last + 0.5).upper().floor() < (first + 0.5).lower()
        crest = not last.upper().floor() < first.lower()
        (a, b), (c, d) = _between(value := method(low), value), _between(value := method(high), value)
        return -_1 if trough else max(min(a, c), -_1), _1 if crest else min(max(b, d), _1)
    from .special_series import values_between

    return _between(values := values_between(data, low, high, program.budget), values)
