"""An integral: cut into pieces, with a germ for the tail at each end that is infinite or singular."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from flint import arb, fmpq

from ...language.build import call, substitute
from ...language.tree import INFINITIES, PI, Binder, Expr, Kind, Number, Symbol, fresh
from ..germs.constants import blurred, rational, size, whole_above
from ..germs.limits import Reach, beside, total
from ..germs.tails import Diverges, Tail
from ..point import Evaluator
from ..values import Undecided, Value, ball
from .exact import exact_integral
from .pieces import Piece, inside, order, pieces, written_out
from .quadrature import Quadrature, Stuck


def integral(node: Binder, at: Evaluator, goal: int) -> Value:
    low, high = node.args
    try:
        direction = order(low, high, at)
    except Undecided:  # The ends are too close to tell, so the range is tiny, or they are wide balls.
        s = fresh("s", Kind.REAL, node, node.body)
        body = (high - low) * substitute(node.body, {node.variable: low + (high - low) * s})
        return integral(Binder("Integral", s, body, (Number(0), Number(1))), at, goal)
    if direction == 0:
        return fmpq(0)
    if direction < 0:
        try:
            return -integral(Binder("Integral", node.variable, node.body, (high, low)), at, goal)
        except Diverges as infinite:
            raise Diverges(str(infinite), -infinite.sign) from None
    if (exact := exact_integral(Piece(node.body, low, high), node.variable, at)) is not None:
        return exact
    quadrature = Quadrature(node.variable, at, goal)
    return _over(Piece(written_out(node.body, node.variable, at), low, high), quadrature)


def _over(whole: Piece, quadrature: Quadrature) -> Value:
    return total(partial(_piece, piece, quadrature) for piece in pieces(whole, quadrature.t, quadrature.at))


def _piece(piece: Piece, quadrature: Quadrature) -> Value:
    body, low, high = piece
    t, at = quadrature.t, quadrature.at
    if (exact := exact_integral(piece, t, at)) is not None:
        return exact
    try:
        singular = [end in INFINITIES or not quadrature.is_regular(body, ball(at.value(end))) for end in (low, high)]
        if not any(singular):
            return quadrature.integrate(body, ball(at.value(low)), ball(at.value(high)))
        middle = ball(at.value(inside(low, high)))
        if not all(singular):
            middle = ball(at.value(high if singular[0] else low))
        sides = [(end, side) for end, side, needed in zip((low, high), (-1, 1), singular, strict=True) if needed]
        return total(partial(_towards, body, middle, end, side, quadrature) for end, side in sides)
    except Stuck as stuck:
        for point in _guesses(stuck.where):
            place = ball(at.value(point))
            within = stuck.where.overlaps(place) and order(low, point, at) > 0 < order(point, high, at)
            if within and not quadrature.is_regular(body, place):
                halves = Piece(body, low, point), Piece(body, point, high)
                return total(partial(_piece, half, quadrature) for half in halves)
        raise


def _guesses(where: arb) -> Iterator[Expr]:
    """Plain numbers that may lie in a narrow ball."""
    if not 2.0**-200 < size(where) < 2.0**200 or where.contains(0):
        yield Number(0)
        return
    sign = 1 if where > 0 else -1
    forms = [
        (where, lambda q: q),
        (where / arb.pi(), lambda q: q * PI),
        (where * where, lambda q: sign * call("sqrt", q)),
        (abs(where).log(), lambda q: sign * call("exp", q)),
        (where.min(arb(50)).max(arb(-5)).exp(), lambda q: call("log", q)),
    ]
    for value, form in forms:
        exact = rational(value.mid())
        simple = Fraction(int(exact.p), int(exact.q)).limit_denominator(1000)
        yield form(Number(fmpq(simple.numerator, simple.denominator)))


def _towards(body: Expr, start: arb, end: Expr, side: int, quadrature: Quadrature) -> Value:
    """The integral between a regular point and the upper end (side 1) or the lower end (side -1)."""
    t, at = quadrature.t, quadrature.at
    x: Symbol = fresh("x", Kind.REAL, body, end)
    if end in INFINITIES:
        path, integrand, nearest = side * x, substitute(body, {t: side * x}), 2 * size(start)
    else:
        path = end - side * x**-1
        integrand, nearest = substitute(body, {t: path}) * x**-2, 2 / abs(at.value(end) - start)

    def between(first: arb, reached: int) -> tuple[Value, arb]:
        last = ball(at.where({x: fmpq(reached)}).value(path))
        return quadrature.integrate(body, *((first, last) if side > 0 else (last, first))), last

    try:
        reach = Reach(integrand, x, at, Tail, whole_above(nearest))
    except Undecided:
        if end in INFINITIES:
            raise
        return quadrature.integrate(body, *(start, ball(at.value(end)))[::side])  # It may at least be bounded.
    value, place = between(start, reach.start)
    if reach.divergence:
        raise beside(reach.divergence, value)
    farthest, tail, error = reach.until(quadrature.scale.max(size(value)), quadrature.goal)
    if farthest > reach.start:
        value += between(place, farthest)[0]
    return value + blurred(tail, error, reach.real)
