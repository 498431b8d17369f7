"""An integral: cut into pieces, with a germ for the tail at each end that is infinite or singular."""

from contextlib import suppress
from functools import partial

from flint import arb, fmpq

from ....numerics.values import Infinite, Undecided, Undefined, Value, ball
from ....terms.arithmetic import add
from ....terms.binding import bind
from ....terms.build import call, replace, substitute
from ....terms.tree import INFINITIES, INFINITY, Binder, Expr, Kind, Number, Symbol, fresh, walk
from .. import Evaluator
from ..germs.enclosed_numbers import size, whole_above, widened
from ..germs.reach import Reach, beside, total
from ..germs.tails import Diverges, Tail
from .exact import exact_integral
from .pieces import Piece, inside, order, pieces, written_out
from .quadrature import Break, Quadrature
from .trigonometric import wave_integral

_WAVES = ("sin", "cos", "sinc", "besselj", "bessely")
_MANY_WAVES = 1000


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
            raise Diverges(-infinite.sign, str(infinite)) from None
    if (exact := exact_integral(Piece(node.body, low, high), node.variable, at)) is not None:
        return at.value(exact)
    quadrature = Quadrature(node.variable, at, goal)
    try:
        return _over(Piece(written_out(node.body, node.variable, at), low, high), quadrature)
    except Undefined as undefined:
        if isinstance(undefined, Diverges) or not any(part.op == "Derivative" for part in walk(node.body)):
            raise
        raise Undecided(str(undefined)) from None  # The formula of a derivative may be undefined where that is not.


def closed_integral(node: Binder, at: Evaluator) -> Expr | None:
    """A tree without the integral that has its value at the point, if each piece is a polynomial of some kind."""
    t, (low, high) = node.variable, node.args
    if t in node.free or low in INFINITIES or high in INFINITIES or order(low, high, at) <= 0:
        return None
    if (exact := exact_integral(Piece(node.body, low, high), t, at)) is not None:
        return exact
    parts = []
    for piece in pieces(Piece(written_out(node.body, t, at), low, high), t, at):
        if (part := exact_integral(piece, t, at) or wave_integral(piece, t, at)) is None:
            return None
        parts.append(part)
    return add(*parts)


def _over(whole: Piece, quadrature: Quadrature) -> Value:
    return total(partial(_piece, piece, quadrature) for piece in pieces(whole, quadrature.t, quadrature.at))


def _piece(piece: Piece, quadrature: Quadrature) -> Value:
    body, low, high = piece
    t, at = quadrature.t, quadrature.at
    if (exact := exact_integral(piece, t, at)) is not None:
        return at.value(exact)
    if high is INFINITY and low not in INFINITIES and (folded := _folded(piece, quadrature)) is not None:
        return folded
    if (cut := _start_of_many_waves(piece, t, at)) is not None:
        with suppress(Undecided, Undefined, Break):
            return _piece(Piece(body, low, Number(cut)), quadrature) + _across(body, cut, high, quadrature)
    try:
        singular = [end in INFINITIES or not quadrature.is_regular(body, ball(at.value(end))) for end in (low, high)]
        if not any(singular):
            return quadrature.integrate(body, ball(at.value(low)), ball(at.value(high)))
        middle = ball(at.value(inside(low, high)))
        if not all(singular):
            middle = ball(at.value(high if singular[0] else low))
        sides = [(end, side) for end, side, needed in zip((low, high), (-1, 1), singular, strict=True) if needed]
        return total(partial(_towards, body, middle, end, side, quadrature) for end, side in sides)
    except Break as found:
        halves = Piece(body, low, found.point), Piece(body, found.point, high)
        return total(partial(_piece, half, quadrature) for half in halves)


def _folded(piece: Piece, quadrature: Quadrature) -> Value | None:
    """With floor(t) in it, the integral from an integer on is that over 0 < s < 1 of the sum over t = k + s."""
    t, at = quadrature.t, quadrature.at
    k, s = fresh("k", Kind.INTEGER, piece.body), fresh("s", Kind.REAL, piece.body)
    steps = {call("floor", t): k, call("ceiling", t): k + 1, call("Mod", t, 1): s}
    if steps.keys().isdisjoint(walk(piece.body)):
        return None
    first = whole_above(ball(at.value(piece.low))) + 4
    terms = bind("Sum", k, substitute(replace(piece.body, steps), {t: k + s}), first, INFINITY)
    try:
        tail = Quadrature(s, at, quadrature.goal).integrate(terms, arb(0), arb(1))
    except (Undecided, Undefined, Break):
        return None
    return _over(Piece(piece.body, piece.low, Number(first)), quadrature) + tail


def _start_of_many_waves(piece: Piece, t: Symbol, at: Evaluator) -> int | None:
    if INFINITY in (piece.high, -piece.low) or not any(n.op in _WAVES and t in n.free for n in walk(piece.body)):
        return None
    cut = whole_above(ball(at.value(piece.low))) + 16
    return cut if at.value(piece.high) > cut + _MANY_WAVES else None


def _across(body: Expr, start: int, high: Expr, quadrature: Quadrature) -> Value:
    """A long finite range is a tail that stops, at the next integer."""
    end = ball(quadrature.at.value(high))
    stop = whole_above(end) + 1
    return _towards(body, arb(start), INFINITY, 1, quadrature, stop) - quadrature.integrate(body, end, arb(stop))


def _tends_to_infinity(integrand: Expr, x: Symbol, at: Evaluator) -> bool:
    """Limits reach towers of exponentials, which germs do not."""
    with suppress(Undecided, Undefined):
        try:
            at.value(Binder("Limit", x, integrand, (INFINITY, Number(0))))
        except Infinite:
            return True
    return False


def _towards(body: Expr, start: arb, end: Expr, side: int, quadrature: Quadrature, stop: int | None = None) -> Value:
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
        reach = Reach(integrand, x, at, Tail, whole_above(nearest), stop)
    except Undecided:
        if stop is not None:
            raise
        if end in INFINITIES:
            between(start, whole_above(nearest) + 16)  # An integrand that is undefined needs no tail.
            if _tends_to_infinity(integrand, x, at):
                raise Diverges(0) from None
            raise
        return quadrature.integrate(body, *(start, ball(at.value(end)))[::side])  # It may at least be bounded.
    if stop is not None and reach.start > stop - 2:
        raise Undecided("the range ends before the tail begins")
    try:
        value, place = between(start, reach.start)
    except Undecided:
        if reach.divergence:
            raise Diverges(0) from None
        raise
    if reach.divergence:
        raise beside(reach.divergence, value)
    farthest, tail, error = reach.until(quadrature.scale.max(size(value)), quadrature.goal)
    if farthest > reach.start:
        value += between(place, farthest)[0]
    return value + widened(tail, error, reach.real)
