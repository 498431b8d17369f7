"""The range of a function or operator, from what is known of its arguments."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from math import floor, inf, pi
from typing import TYPE_CHECKING

from flint import ctx

from ..budget import Budget, Exhausted
from ..numerics.ranges import MONOTONE, NONNEGATIVE, POSITIVE, REALS, UNIT, Range, image, rational
from ..oracles.enclosures import Evaluator, Undecided, Undefined
from ..syntax.settling import template
from ..terms.logic import all_of, at_most, less
from ..terms.tree import INFINITIES, INFINITY, MINUS_INFINITY, ONE, PI, Binder, Call, Expr, Number, walk
from .linear import linear, powers

if TYPE_CHECKING:
    from .knowledge import Knowledge

_AT_LEAST_ONE = Range.closed(1, inf)

VALUES: dict[tuple[str, int], list[tuple[str, Range]]] = {
    ("gamma", 1): [("a > 0", Range.open(Fraction(885, 1000), inf))],
    ("rgamma", 1): [("a > 0", Range.open(0, Fraction(113, 100))), ("a >= 0 or a == floor(a)", NONNEGATIVE)],
    ("loggamma", 1): [("a > 0", Range.open(Fraction(-122, 1000), inf))],
    ("beta", 2): [("a > 0 and b > 0", POSITIVE)],
    ("binomial", 2): [
        ("0 <= b <= a", _AT_LEAST_ONE),
        ("a > -1 and -1 < b < a + 1", POSITIVE),
        ("a >= 0 and a == floor(a) and b == floor(b)", NONNEGATIVE),
    ],
    ("rf", 2): [("a > 0 and a + b > 0", POSITIVE), ("a >= 0 and b >= 0", NONNEGATIVE)],
    ("factorial2", 1): [("a >= -1", _AT_LEAST_ONE)],
    ("fibonacci", 1): [("a >= 1 and a == floor(a)", _AT_LEAST_ONE), ("a >= 0", NONNEGATIVE)],
    ("polygamma", 2): [
        ("b > 0 and (a + 1)/2 == floor((a + 1)/2)", POSITIVE),
        ("b > 0 and a > 0 and a/2 == floor(a/2)", POSITIVE.negated()),
    ],
    ("harmonic", 2): [("a >= 1 and a == floor(a)", _AT_LEAST_ONE), ("a >= 0 and a == floor(a)", NONNEGATIVE)],
    ("zeta", 2): [("a > 1 and b > 0", POSITIVE)],
    ("uppergamma", 2): [("b >= 0", POSITIVE)],
    ("lowergamma", 2): [("a > 0 and b > 0", POSITIVE), ("a > 0 and b >= 0", NONNEGATIVE)],
    ("besseli", 2): [("a > -1 and b > 0", POSITIVE), ("a >= 0 and b >= 0", NONNEGATIVE)],
    ("besselk", 2): [("b > 0", POSITIVE)],
    ("besselj", 2): [("a == floor(a) or (a >= 0 and b >= 0)", UNIT)],  # DLMF 10.14.1
    ("legendre", 2): [("a == floor(a) and -1 <= b <= 1", UNIT), ("a == floor(a) and b >= 1", _AT_LEAST_ONE)],
    ("chebyshevt", 2): [("-1 < b <= 1 or (a == floor(a) and b == -1)", UNIT), ("b >= 1", _AT_LEAST_ONE)],
    ("spherical_legendre", 3): [("a >= 2 and -1 <= c <= 1", UNIT)],  # DLMF 18.14.4
    ("sinc", 1): [
        ("a != 0 and -pi < a < pi", Range.open(0, 1)),
        ("-pi < a < pi", Range(Fraction(0), Fraction(1), True, False)),
        ("-pi <= a <= pi", Range.closed(0, 1)),
        ("a != 0", Range.open(Fraction(-1, 3), 1)),
        ("True", Range.closed(Fraction(-1, 3), 1)),
    ],
    ("Ei", 1): [("a < 0", POSITIVE.negated())],
    ("LambertW", 1): [("a >= -1/E", Range.closed(-1, inf))],
    ("Mod", 2): [("b > 0", NONNEGATIVE)],
}
"""The values of a function at real arguments a, b, c, under the first of the conditions that holds."""


CLASSICAL_RANGES = ("besselj", "legendre", "chebyshevt", "spherical_legendre")
"""Those whose range is a theorem in itself, so that a proof must say that it was looked up."""


def range_of(node: Expr, known: Knowledge) -> Range:
    """Holds the value of an atom that is real, wherever it is defined."""
    if not node.free and (found := _evaluated(node)) is not None:
        return found
    match node:
        case Binder():
            return _operator(node, known)
        case Call("re", (inner,)):
            if known.is_real_by_form(inner):
                return range_of(inner, known)
            return NONNEGATIVE if inner.op in ("sqrt", "acos", "acosh") else REALS
        case Call("im", (inner,)):
            return Range.point(Fraction(0)) if known.is_real_by_form(inner) else REALS
        case Call("Abs", (inner,)):
            size = known.bounds(inner).absolute() if known.is_real(inner) else NONNEGATIVE
            return size.meet(POSITIVE) if size.low == 0 and known.is_nonzero(inner) else size
        case Call("norm"):
            return NONNEGATIVE
        case Call("Piecewise"):
            pieces = [inside.bounds(value) for inside, value in known.branches(node)]
            return reduce(Range.hull, pieces) if pieces else REALS
        case Call("hyper", (upper, lower, x)) if len(upper.args) <= len(lower.args) + 1:
            # No term of the series is negative, and the first is 1.
            reach = [less(x, 1)] * (len(upper.args) > len(lower.args))
            provisos = all_of(*(at_most(0, a) for a in (*upper.args, x)), *(less(0, b) for b in lower.args), *reach)
            return _AT_LEAST_ONE if known.evident(provisos) else REALS
        case Call(op, args) if op not in ("hyper", "dot", "index") and all(map(known.is_real, args)):
            return _function(node, known).meet(_listed(node, known))
    return REALS


def _evaluated(constant: Expr) -> Range | None:
    if any(isinstance(part, Binder) for part in walk(constant)):
        return None
    try:
        with ctx.workprec(64):
            return Range.of_value(Evaluator({}, Budget(500)).value(constant))
    except (Undecided, Undefined, Exhausted):
        return None


def _listed(node: Expr, known: Knowledge) -> Range:
    arguments = dict(zip("abc", node.args, strict=False))
    entries = VALUES.get((node.op, len(node.args)), ())
    return next((values for when, values in entries if known.evident(template(when, **arguments))), REALS)


def _function(node: Expr, known: Knowledge) -> Range:
    match node:
        case Call("*"):
            return _product(node, known)
        case Call("**", (base, exponent)):
            [(_, whole)] = powers(node)
            return _power(base, exponent, known) if whole == 1 else _signed(base, known).power(whole)
        case Call("sin", (angle,)):
            return _sine(angle, known)
        case Call("cos", (angle,)):
            return _sine(angle + PI / 2, known)
        case Call("tan", (angle,)):
            return _sine(angle, known).times(_sine(angle + PI / 2, known).reciprocal())
        case Call("cosh", (inner,)):
            return image("cosh", known.bounds(Call("Abs", (inner,))))
        case Call("floor", (inner,)):
            return known.bounds(inner).plus(Range(Fraction(-1), Fraction(0), True, False))
        case Call("sign", (inner,)):
            values = known.bounds(inner)
            low = 1 if values.is_positive else 0 if values.is_nonnegative else -1
            return Range.closed(low, -1 if values.is_negative else 0 if values.is_nonpositive else 1)
        case Call("Max", args):
            return _maximum(*map(known.bounds, args))
        case Call("Min", args):
            return _maximum(*(known.bounds(arg).negated() for arg in args)).negated()
        case Call(op, (inner,)) if op in MONOTONE:
            values = known.bounds(inner)
            # These are real only where they are monotone, and the node is known to be real.
            if op in ("sqrt", "log") or values.within(MONOTONE[op][1]):
                return image(op, _signed(inner, known))
    return REALS


def _signed(expr: Expr, known: Knowledge) -> Range:
    values = known.bounds(expr)
    return values.meet(POSITIVE) if values.low == 0 < values.high and known.is_nonzero(expr) else values


def _maximum(first: Range, second: Range) -> Range:
    both, either = first.meet(second), first.hull(second)
    return Range(both.low, either.high, both.low_open, either.high_open)


def _product(node: Expr, known: Knowledge) -> Range:
    factors = sorted(powers(node), key=lambda pair: -pair[1])
    found = Range.point(Fraction(1))
    for base, exponent in factors:
        found = found.times(known.bounds(base**exponent))
    if [exponent for _, exponent in factors] == [1, -1]:
        # top/bottom = c + (top - c*bottom)/bottom, which uses what relates the two.
        (top, _), (bottom, _) = factors
        above, below, inverse = linear(top), linear(bottom), known.bounds(bottom).reciprocal()
        shared = [above[atom] / below[atom] for atom in above if atom in below and atom is not ONE]
        for ratio in dict.fromkeys([*shared, Fraction(1), Fraction(-1)] if inverse != REALS else []):
            rest = known.bounds(top * ratio.denominator - bottom * ratio.numerator).times(inverse)
            found = found.meet(rest.scaled(Fraction(1, ratio.denominator)).plus(Range.point(ratio)))
    return found


def _power_of_nonnegative(values: Range, exponents: Range) -> Range:
    found = image("exp", image("log", values).times(exponents))
    return found if values.is_positive else found.hull(Range.closed(0, 0 if exponents.is_positive else 1))


def _power(base: Expr, exponent: Expr, known: Knowledge) -> Range:
    values, exponents = _signed(base, known), known.bounds(exponent)
    if values.is_nonnegative:
        return _power_of_nonnegative(values, exponents)
    if not known.is_integer(exponent):
        return REALS
    # The ball of a modulus that is exactly 0 reaches below 0.
    size = _power_of_nonnegative(_signed(Call("Abs", (base,)), known).meet(NONNEGATIVE), exponents)
    if known.is_integer(exponent / 2):
        return size
    return (
        size.negated() if values.is_nonpositive and known.is_integer((exponent + 1) / 2) else size.hull(size.negated())
    )


def _sine(angle: Expr, known: Knowledge) -> Range:
    values = known.bounds(angle)
    if not values.within(Range.open(-1000, 1000)) or values.width > 7:
        return UNIT
    middle = float(values.low + values.high) / 2 / pi
    found = UNIT
    # Between neighbouring zeros it has one sign, and between neighbouring peaks it is monotone.
    turn = floor(middle)
    after, before = known.bounds(angle - turn * PI), known.bounds((turn + 1) * PI - angle)
    if after.is_nonnegative and before.is_nonnegative:
        arch = POSITIVE if after.is_positive and before.is_positive else NONNEGATIVE
        found = found.meet(arch.negated() if turn % 2 else arch)
    for sign in (1, -1):
        peak = 4 * floor((middle - sign / 2) / 2) + sign
        if known.bounds(2 * angle - peak * PI).is_positive and known.bounds((peak + 4) * PI - 2 * angle).is_positive:
            below = Range.open(-inf, 1).meet(_at_ends(values, sign, peak))
            found = found.meet(below if sign == 1 else below.negated())
    return found


def _at_ends(angles: Range, sign: int, peak: int) -> Range:
    """Bounds sign*sin by its values at the ends, if these lie between the peak at peak*pi/2 and the next one."""
    low, high = (Number(rational(end)) for end in (angles.low, angles.high))
    gaps = (_evaluated(gap) or REALS for gap in (2 * low - peak * PI, (peak + 4) * PI - 2 * high))
    if not all(gap.is_nonnegative for gap in gaps):
        return REALS
    return Range.closed(-inf, max((_evaluated(sign * Call("sin", (end,))) or REALS).high for end in (low, high)))


def _operator(node: Binder, known: Knowledge) -> Range:
    if (entered := known.inside(node)) is None:
        return REALS
    inside, body = entered
    if not inside.is_real(body):
        return REALS
    values = inside.bounds(body)
    if node.op in ("Expect", "Sup", "Inf"):
        return values.closure()
    low, high = node.args
    if node.op == "Product":
        if values.is_positive and low not in INFINITIES and high not in INFINITIES:
            return POSITIVE.meet(_AT_LEAST_ONE if values.low >= 1 else Range.closed(0, 1 if values.high <= 1 else inf))
        return NONNEGATIVE if values.is_nonnegative else REALS
    if node.op == "Integral":
        return _length(low, high, known).times(values.closure())
    count = _length(low, high, known).plus(Range.point(Fraction(1)))
    return _maximum(count, Range.point(Fraction(0))).times(values)


def _length(low: Expr, high: Expr, known: Knowledge) -> Range:
    if low not in INFINITIES and high not in INFINITIES:
        return known.bounds(high - low)
    return POSITIVE if low is not INFINITY and high is not MINUS_INFINITY else REALS
