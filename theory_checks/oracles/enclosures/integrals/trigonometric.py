"""Trigonometric polynomials with rational frequencies, and their exact integrals."""

from functools import reduce
from typing import TypeAlias

from flint import fmpq

from ....terms.arithmetic import add
from ....terms.build import call
from ....terms.tree import ONE, PI, Call, Expr, Number, Symbol
from .. import Evaluator
from ..shapes import factors, quadratic
from .pieces import Piece

Angle: TypeAlias = frozenset[tuple[Expr, fmpq]]
"""A combination of the variable and of constants."""
Waves: TypeAlias = dict[Angle, fmpq]
"""A combination of cosines, which holds each angle and its opposite with equal weights."""
_MOST_WAVES = 1000


def wave_integral(piece: Piece, t: Symbol, at: Evaluator) -> Expr | None:
    parts = factors(piece.body)
    waves = _waves(Call("*", (ONE, *(part for part in parts if t in part.free))), t, at)
    if waves is None:
        return None
    terms = []
    for angle, weight in waves.items():
        speed = dict(angle).get(t, 0)
        phase = add(*(times * atom for atom, times in sorted(angle, key=str) if atom is not t))
        if speed > 0:
            rise = call("sin", speed * piece.high + phase) - call("sin", speed * piece.low + phase)
            terms.append(Number(2 * weight / speed) * rise)
        elif speed == 0:
            terms.append(Number(weight) * call("cos", phase) * (piece.high - piece.low))
    return reduce(Expr.__mul__, (part for part in parts if t not in part.free), add(*terms))


def _waves(expr: Expr, t: Symbol, at: Evaluator) -> Waves | None:
    if t not in expr.free:
        value = at.value(expr)
        return {frozenset(): value} if isinstance(value, fmpq) else None
    match expr:
        case Call("sin" | "cos", (angle,)) if (line := quadratic(angle, t)) and len(line) == 2:
            speed, phase = at.value(line[1]), at.value(line[0])
            if not isinstance(speed, fmpq):
                return None
            parts = (t, speed), (line[0], fmpq(0 if phase == 0 else 1)), (PI, fmpq(-(expr.op == "sin"), 2))
            return _sum({_angle(*parts): fmpq(1, 2)}, {_angle(*((atom, -n) for atom, n in parts)): fmpq(1, 2)})
        case Call("-" | "/") if len(split := factors(expr)) > 1:
            return _waves(Call("*", tuple(split)), t, at)
        case Call("**", (base, exponent)) if t not in exponent.free:
            n = at.value(exponent)
            if isinstance(n, fmpq) and n.q == 1 and 0 <= n <= 100 and _waves(base, t, at) is not None:
                return _waves(Call("*", (ONE, *[base] * int(n.p))), t, at)
        case Call("+" | "*" as op, args):
            total: Waves = {frozenset(): fmpq(op == "*")}
            for arg in args:
                if (part := _waves(arg, t, at)) is None or len(total) > _MOST_WAVES:
                    return None
                at.budget.spend(len(total) * len(part))
                total = _sum(total, part) if op == "+" else _product(total, part)
            return total
    return None


def _angle(*parts: tuple[Expr, fmpq]) -> Angle:
    total: dict[Expr, fmpq] = {}
    for atom, times in parts:
        total[atom] = total.get(atom, 0) + times
    return frozenset((atom, times) for atom, times in total.items() if times)


def _sum(*parts: Waves) -> Waves:
    total: Waves = {}
    for part in parts:
        for angle, weight in part.items():
            total[angle] = total.get(angle, 0) + weight
    return total


def _product(first: Waves, second: Waves) -> Waves:
    return _sum(*({_angle(*a, *b): left * right} for a, left in first.items() for b, right in second.items()))
