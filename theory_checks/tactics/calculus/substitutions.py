"""Proposes changes of variable in an integral."""

from collections.abc import Iterator
from contextlib import suppress
from math import lcm
from typing import NamedTuple

from ...polynomial.normal import canonical, normal_form
from ...syntax.settling import meaning
from ...terms.build import call, replace
from ...terms.logic import all_of, at_most, less
from ...terms.tree import INFINITIES, INFINITY, MINUS_INFINITY, ONE, PI, ZERO, Expr, Number, as_integer
from ..context import Stuck
from .integrands import knows, total
from .spans import Span

_HIGHEST_MULTIPLE = 12


class Change(NamedTuple):
    """A lemma of the topic ``substitutions`` with its values, and the new integrand in a plain form."""

    lemma: str
    values: dict[str, Expr]
    plain: Expr


def affine_changes(body: Expr, span: Span, low: Expr, high: Expr) -> Iterator[Change]:
    """Those after which the integral runs from low to high."""
    x, infinite = span.x, sum(end in INFINITIES for end in (span.low, span.high))
    if infinite != sum(end in INFINITIES for end in (low, high)):
        return
    if span.high is INFINITY and infinite == 1:
        yield Change("shift", {"f": body, "p": span.low}, span.at(body, span.low + x))
    elif infinite == 1:
        yield Change("shift_and_reflection", {"f": body, "p": span.high}, span.at(body, span.high - x))
    elif not infinite:
        q = canonical((span.high - span.low) / (high - low))
        for lemma, p, sign in ("affine", span.low - q * low, 1), ("reflection", span.high + q * low, -1):
            values = {"f": body, "a": low, "b": high, "p": canonical(p), "q": q}
            yield Change(lemma, values, q * span.at(body, canonical(p + sign * q * x)))


def changes(body: Expr, span: Span) -> Iterator[Change]:
    x, low, high, parts = span.x, span.low, span.high, span.moving_parts(body)
    ops = {node.op for node in parts}

    def change(lemma: str, point: Expr, speed: Expr, *plainer: tuple[Expr, Expr], **values: Expr) -> Change:
        known = {node: new for old, new in plainer for node in parts if not normal_form(node - old)}
        return Change(lemma, {"f": body, **values}, replace(body, {x: point, **known}) * speed)

    if span.is_finite and ops & {"sin", "cos", "tan"}:
        with suppress(Stuck):
            yield from sorted(_of_angles(body, span), key=lambda each: _has_a_root(each.plain, span))
    if span.is_finite and low is not ZERO and normal_form(low + high):
        yield next(affine_changes(body, span, canonical((low - high) / 2), canonical((high - low) / 2)))
    sine, cosine = call("sin", x), call("cos", x)
    if ops & {"chebyshevt", "chebyshevu", "acos"} and _lies_in(span, -ONE, ONE):
        firsts = [(node, call("cos", node.args[0] * x)) for node in parts if node.op == "chebyshevt"]
        seconds = [(node, call("sin", (node.args[0] + 1) * x) / sine) for node in parts if node.op == "chebyshevu"]
        of_x = [pair for pair in firsts + seconds if pair[0].args[1] is x]
        yield change("cosine", cosine, sine, (1 - x**2, sine**2), (call("acos", x), x), *of_x)
    elif ("asin" in ops or any(not normal_form(node**2 + x**2 - 1) for node in parts)) and _lies_in(span, -ONE, ONE):
        yield change("sine", sine, cosine, (1 - x**2, cosine**2), (call("asin", x), x))
    if "log" in ops and (low, high) == (ZERO, ONE):
        yield change("decay", call("exp", -x), call("exp", -x))
    if ops & {"log", "atan"} and low is ZERO and high in (ONE, INFINITY) and x**2 in parts and "exp" not in ops:
        yield change(f"tangent{span.suffix}", sine / cosine, cosine**-2, (1 + x**2, cosine**-2), (call("atan", x), x))
    if span.suffix == "_up" and "exp" not in ops and span.outer.holds(less(0, low)):
        yield change("reciprocal", low / x, low / x**2)
    if call("log", x) in parts and high is INFINITY and low in (ZERO, ONE):
        yield change("exponential" + "_on_reals" * (low is ZERO), call("exp", x), call("exp", x))
    if ops & {"exp", "cosh", "sinh"} and high is INFINITY and low in (ZERO, MINUS_INFINITY) and x**2 not in parts:
        hyperbolic = {node: written for node in parts if node.op in ("cosh", "sinh") and (written := meaning(node))}
        plain = span.at(replace(body, hyperbolic), -call("log", x)) / x
        yield Change("logarithm" + "_on_reals" * (low is not ZERO), {"f": body}, canonical(plain))
    if low is ZERO and high in (ONE, INFINITY):
        powers = {span.term(node).powers.get(x) for node in parts if node.op in ("**", "sqrt") and node.args[0] is x}
        for power in sorted((p for p in powers if isinstance(p, Number) and p.value > 0), key=lambda p: p.value)[:2]:
            yield change(f"power{span.suffix}", x ** (1 / power), x ** (1 / power - 1) / power, p=1 / power)


def _has_a_root(body: Expr, span: Span) -> bool:
    return any(as_integer(power) is None for power in span.term(body).powers.values())


def _lies_in(span: Span, low: Expr, high: Expr) -> bool:
    return span.is_finite and knows(span.outer, all_of(at_most(low, span.low), at_most(span.high, high)))


def _of_angles(body: Expr, span: Span) -> Iterator[Change]:
    """For a function of the sine and cosine of one angle: the cosine, the tangent, and the tangent of half of it."""
    x = span.x
    waves = [node for node in span.moving_parts(body) if node.op in ("sin", "cos")]
    lines = [span.line(wave.args[0]) for wave in waves]
    speeds = [slope.value for slope, start in lines if isinstance(slope, Number) and start is ZERO]
    if len(speeds) < len(waves) or x in replace(body, dict.fromkeys(waves, ONE)).free:
        raise Stuck
    n = Number(lcm(*(int(speed.q) for speed in speeds)))
    if max(map(abs, speeds)) * n.value > _HIGHEST_MULTIPLE:
        raise Stuck

    def written(sine: Expr, cosine: Expr, speed: Expr) -> Expr:
        def multiple(name: str, k: Expr) -> Expr:
            polynomial = call("chebyshevt", k, x) if name == "cos" else call("chebyshevu", k - 1, x)
            return span.at(total(span.terms(polynomial)), cosine) * (1 if name == "cos" else sine)

        new = {wave: multiple(wave.op, n * Number(k)) for wave, k in zip(waves, speeds, strict=True)}
        return canonical(replace(body, new) * speed)

    height, length = call("sqrt", 1 - x**2), 1 + x**2
    if _lies_in(span, ZERO, n * PI):
        new = written(height, x, n / height)
        yield Change("of_cosine", {"f": new, "n": n}, new)
    side = call("sqrt", length)
    for scale, sine, cosine in (n, x / side, 1 / side), (2 * n, 2 * x / length, (1 - x**2) / length):
        if _lies_in(span, -scale * PI / 2, scale * PI / 2):
            starts, stops = (
                not normal_form(end - sign * scale * PI / 2) for end, sign in ((span.low, -1), (span.high, 1))
            )
            new = written(sine, cosine, scale / length)
            yield Change(
                "of_tangent" + ("_on_reals" if starts and stops else "_up" * stops), {"f": new, "n": scale}, new
            )
