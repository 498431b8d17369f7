"""Changes of variable in an integral."""

from collections.abc import Iterator
from math import lcm
from typing import NamedTuple

from ..terms.build import call, replace
from ..terms.logic import all_of, at_most, less
from ..terms.tree import INFINITY, MINUS_INFINITY, ONE, PI, ZERO, Expr, Number
from .terms import Span
from .work import Stuck

_HIGHEST_MULTIPLE = 12


class Change(NamedTuple):
    """As the variable runs from low to high, ``point`` runs smoothly through the span, one way, at this speed."""

    point: Expr
    speed: Expr
    low: Expr
    high: Expr
    body: Expr


def changes(body: Expr, span: Span) -> Iterator[Change]:
    ops = {node.op for node in span.moving_parts(body)}
    if span.is_finite and ops & {"sin", "cos"}:
        yield from span.work.attempt(_of_angles, body, span) or ()
    for point, speed, low, high in _maps(body, ops, span):
        yield Change(point, speed, low, high, _at_tangent(body, span) if point.op == "tan" else span.at(body, point))


def _at_tangent(body: Expr, span: Span) -> Expr:
    x = span.x
    lengths = [node for node in span.moving_parts(body) if node.op == "+" and span.work.tidy(node - x**2) is ONE]
    return replace(body, {x: call("tan", x), **dict.fromkeys(lengths, call("cos", x) ** -2)})


def _lies_in(span: Span, low: Expr, high: Expr) -> bool:
    return span.is_finite and span.outer.holds(all_of(at_most(low, span.low), at_most(span.high, high)))


def _maps(body: Expr, ops: set[str], span: Span) -> Iterator[tuple[Expr, Expr, Expr, Expr]]:
    x, low, high, work = span.x, span.low, span.high, span.outer
    parts = span.moving_parts(body)
    if span.is_finite and low is not ZERO and work.tidy(low + high) is not ZERO:
        yield x + work.tidy((low + high) / 2), ONE, (low - high) / 2, (high - low) / 2
    if ops & {"chebyshevt", "chebyshevu", "acos"} and _lies_in(span, -ONE, ONE):
        yield call("cos", x), call("sin", x), call("acos", high), call("acos", low)
    elif ("asin" in ops or call("sqrt", work.tidy(1 - x**2)) in parts) and _lies_in(span, -ONE, ONE):
        yield call("sin", x), call("cos", x), call("asin", low), call("asin", high)
    if "log" in ops and (low, high) == (ZERO, ONE):
        yield call("exp", -x), call("exp", -x), ZERO, INFINITY
    if ops & {"log", "atan"} and low is ZERO and high in (ONE, INFINITY) and x**2 in parts and "exp" not in ops:
        yield call("tan", x), 1 / call("cos", x) ** 2, ZERO, PI / 4 if high is ONE else PI / 2
    if high is INFINITY and low not in (ZERO, MINUS_INFINITY) and "exp" not in ops and work.holds(less(0, low)):
        yield low / x, low / x**2, ZERO, ONE
    if call("log", x) in parts and high is INFINITY and low in (ZERO, ONE):
        yield call("exp", x), call("exp", x), ZERO if low is ONE else MINUS_INFINITY, INFINITY
    if ops & {"exp", "cosh", "sinh"} and high is INFINITY and low in (ZERO, MINUS_INFINITY) and x**2 not in parts:
        yield -call("log", x), 1 / x, ZERO, ONE if low is ZERO else INFINITY
    if low is ZERO and high in (ONE, INFINITY):
        powers = {span.term(node).powers.get(x) for node in parts if node.op in ("**", "sqrt") and node.args[0] is x}
        for power in sorted((p for p in powers if isinstance(p, Number) and p.value > 0), key=lambda p: p.value)[:2]:
            yield x ** (1 / power), x ** (1 / power - 1) / power, low, high


def _of_angles(body: Expr, span: Span) -> list[Change]:
    """For a function of the sine and cosine of one angle: the cosine, the tangent, and the tangent of half of it."""
    x, tidy = span.x, span.outer.tidy
    waves = [node for node in span.moving_parts(body) if node.op in ("sin", "cos")]
    lines = [span.line(wave.args[0]) for wave in waves]
    speeds = [slope.value for slope, start in lines if isinstance(slope, Number) and start is ZERO]
    if len(speeds) < len(waves) or x in replace(body, dict.fromkeys(waves, ONE)).free:
        raise Stuck
    parts = lcm(*(int(speed.q) for speed in speeds))
    if max(map(abs, speeds)) * parts > _HIGHEST_MULTIPLE:
        raise Stuck
    angles = span.between(span.low / parts, span.high / parts)

    def written(sine: Expr, cosine: Expr) -> Expr:
        def multiple(name: str, n: Expr) -> Expr:
            return call("chebyshevt", n, cosine) if name == "cos" else sine * call("chebyshevu", n - 1, cosine)

        return replace(body, {w: multiple(w.op, Number(speed * parts)) for w, speed in zip(waves, speeds, strict=True)})

    def tangents(fraction: int) -> list[Expr]:
        ends = (tidy(end / fraction) for end in (angles.low, angles.high))
        poles = {tidy(PI / 2): INFINITY, tidy(-PI / 2): MINUS_INFINITY}
        return [poles.get(end) or call("sin", end) / call("cos", end) for end in ends]

    found, height, length = [], call("sqrt", 1 - x**2), 1 + x**2
    if _lies_in(angles, ZERO, PI):
        ends = [call("cos", angles.high), call("cos", angles.low)]
        found.append(Change(parts * call("acos", x), parts / height, ends[0], ends[1], written(height, x)))
    if _lies_in(angles, -PI / 2, PI / 2):
        ends, side = tangents(1), call("sqrt", length)
        found.append(Change(parts * call("atan", x), parts / length, ends[0], ends[1], written(x / side, 1 / side)))
    if _lies_in(angles, -PI, PI):
        ends, halved = tangents(2), written(2 * x / length, (1 - x**2) / length)
        found.append(Change(2 * parts * call("atan", x), 2 * parts / length, ends[0], ends[1], halved))
    return found
