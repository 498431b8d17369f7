"""Proper integrals, by Gauss-Legendre rules with error bounds, and bisection wherever those do not apply."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count
from math import ceil, log
from typing import Any

from flint import acb, arb, ctx, fmpq

from ....numerics.point import Point
from ....numerics.values import Undecided, Undefined, Value, ball
from ....syntax.settling import template
from ....terms.binding import bind
from ....terms.build import call, rebuild
from ....terms.kinds import is_real
from ....terms.logic import branches
from ....terms.text import abridged
from ....terms.tree import PI, ZERO, Binder, Expr, Number, Symbol, as_integer, walk
from .. import Evaluator
from ..germs.enclosed_numbers import size, widened
from ..germs.tails import Diverges
from ..shapes import factors
from .holomorphic import Holomorphic, NotHolomorphic
from .pieces import Piece, branch, has_breaks, order, pieces

_ELLIPSES = (2.5, 4.5, 10, 32)
_THROUGH_CONJUGATES = {
    "re": "(x + conjugate(x))/2", "im": "(x - conjugate(x))/(2*I)", "Abs": "sqrt(x*conjugate(x))",
    "sign": "x/sqrt(x*conjugate(x))", "arg": "(log(x) - conjugate(log(x)))/(2*I)",
}  # fmt: skip


class Break(Exception):
    """The integrand has a singular point strictly inside the range."""

    def __init__(self, point: Expr) -> None:
        self.point = point


class Hull(Evaluator):
    """Where a condition changes within a ball, encloses all the branches that may apply."""

    def where(self, point: Point) -> Any:
        return Evaluator(point, self.budget, self.careful, self)

    def anew(self, point: Point, careful: bool = False) -> Any:
        return Evaluator(point, self.budget, careful, advice=self.advice)

    def _compute(self, expr: Expr) -> Value:
        if expr.op != "Piecewise":
            return super()._compute(expr)
        possible: list[Any] = []
        doubtful = False
        try:
            for value, condition in branches(expr):
                holds = self.truth(condition)
                doubtful |= holds is None
                if holds is not False:
                    possible.append(ball(self.finite(value)))
                if holds:
                    kind = acb if any(isinstance(item, acb) for item in possible) else arb
                    total = kind(possible[0])
                    for item in possible[1:]:
                        total = total.union(kind(item))
                    return total
            raise Undefined(f"no branch of {abridged(expr)} applies")
        except Undefined as undefined:
            raise Undecided(str(undefined)) if doubtful else undefined from None


@dataclass
class _Interval:
    low: arb
    high: arb
    body: Expr
    function: Holomorphic | None
    values: Any
    """A ball that holds the integrand's values, or ``None``."""
    holomorphic: bool
    depth: int


@lru_cache(maxsize=256)
def _rule(points: int, bits: int) -> list[tuple[arb, arb]]:
    """The positive nodes of a rule with an even number of points, with their weights."""
    with ctx.workprec(bits):
        return [arb.legendre_p_root(points, k, weight=True) for k in range(points // 2)]


def plain_numbers(where: arb) -> Iterator[Expr]:
    """Plain numbers that may lie in a narrow ball."""
    if where.contains(0):
        yield ZERO
    elif 2.0**-60 < abs(where) < 2.0**60:
        sign = 1 if where > 0 else -1
        forms = [
            (where, lambda q: q),
            (where / arb.pi(), lambda q: q * PI),
            (where * where, lambda q: sign * call("sqrt", q)),
            (abs(where).log(), lambda q: sign * call("exp", q)),
            (where.min(arb(20)).exp(), lambda q: call("log", q)),
        ]
        for value, form in forms:
            largest = int(max(1.0, min(1e6, float(value.rad() + 1e-20) ** -0.5)))
            if simple := Fraction(float(value)).limit_denominator(largest):
                yield form(Number(fmpq(simple.numerator, simple.denominator)))


class Quadrature:
    """Aims at an error of ``2**-goal`` times ``scale``, the size of the largest part found so far."""

    def __init__(self, t: Symbol, at: Evaluator, goal: int) -> None:
        self.t, self.at, self.goal = t, at, goal
        self.scale, self.accuracy = arb(0), arb(2) ** -goal
        self.blur = max((value.rad() for value in at.point.values() if isinstance(value, arb | acb)), default=arb(0))
        self.tried: set[Expr] = set()
        self.compiled: dict[Expr, Holomorphic | None] = {}

    def is_regular(self, body: Expr, point: arb) -> bool:
        near = point + arb(0, (1 + abs(point)) * arb(2) ** (8 - ctx.prec))
        function = self._interval(near.lower(), near.upper(), body, 0).function
        return function is not None and function.over(acb(near, arb(0, near.rad()))) is not None

    def integrate(self, body: Expr, low: arb, high: arb) -> Value:
        total: Value = arb(0)
        ticket, splits = count(), 0
        heap: list[Any] = []

        def push(interval: _Interval) -> None:
            if interval.values is None:  # The deepest first, to find a singular point soon.
                heappush(heap, (0, -interval.depth, next(ticket), interval))
            else:
                heappush(
                    heap,
                    (1, -(interval.values.rad() * size(interval.high - interval.low)).mid(), next(ticket), interval),
                )

        push(self._interval(low, high, body, 0))
        while heap:
            interval = heappop(heap)[-1]
            width, middle = interval.high - interval.low, ((interval.low + interval.high) / 2).mid()
            narrow = not (interval.low < middle < interval.high and width > abs(middle) * arb(2) ** (16 - ctx.prec))
            spent = narrow or interval.depth > 2 * ctx.prec or splits > 40 + 2 * self.goal**2
            if interval.depth % 5 == 4 and (interval.values is None or self._touches_a_cut(interval)):
                self._look_for_a_break(body, middle + arb(0, 2 * size(width)), low, high)
            if interval.values is None and interval.depth % 5 == 4 and width < 2.0**-16 and self._has_pole(interval):
                raise Diverges(0, f"the integrand has a pole near {middle.str(4, radius=False)}")
            if interval.values is None:
                if spent or (interval.depth > 20 and width < (abs(middle) * arb(2) ** (-24 - self.goal // 2))):
                    raise Undecided(f"could not bound the integrand near {middle.str(6, radius=False)}")
            elif (
                spent
                or (not interval.function and width < self.blur)
                or interval.values.rad() * size(width) <= self.scale * self.accuracy
            ):
                total += interval.values * width
                continue
            elif (
                interval.function
                and interval.holomorphic
                and (part := self._gauss(interval, interval.function)) is not None
            ):
                total += part
                self.scale = self.scale.max(size(part))
                continue
            splits += 1
            push(self._interval(interval.low, middle, interval.body, interval.depth + 1))
            push(self._interval(middle, interval.high, interval.body, interval.depth + 1))
        return ball(total).real if is_real(body) else total

    def _touches_a_cut(self, interval: _Interval) -> bool:
        return interval.function is not None and not interval.holomorphic

    def _look_for_a_break(self, body: Expr, where: arb, low: arb, high: arb) -> None:
        for point in plain_numbers(where) if self.blur < 2.0**-30 else ():
            place = ball(self.at.value(point))
            if point not in self.tried and where.overlaps(place) and low < place < high:
                self.tried.add(point)
                if not self.is_regular(body, place):
                    raise Break(point)

    def _has_pole(self, interval: _Interval) -> bool:
        """Whether an analytic divisor changes sign on the interval, while the other factors stay away from 0."""
        span, found = acb(interval.low.union(interval.high)), False
        for factor in factors(interval.body):
            function = self._compile(factor)
            if function and (values := function.over(span)) is not None and values != 0:
                continue
            if factor.op != "**" or (as_integer(factor.args[1]) or 0) >= 0:
                return False
            divisor = factor.args[0]
            while divisor.op == "**" and (as_integer(divisor.args[1]) or 0) > 0:
                divisor = divisor.args[0]
            function = self._compile(divisor)
            if not function or (values := function.over(span)) is None or not values.imag.is_zero():
                return False
            found |= (function(acb(interval.low)) * function(acb(interval.high))).real < 0
        return found

    def _interval(self, low: arb, high: arb, body: Expr, depth: int) -> _Interval:
        self.at.budget.spend(4)
        span = low.union(high)
        function = self._compile(body)
        values = function.over(acb(span)) if function else None
        there = Hull({self.t: span}, self.at.budget, outer=self.at)
        if values is None and (smoother := self._smoothed(body, there)) is not body:
            return self._interval(low, high, smoother, depth)
        holomorphic = values is not None
        if values is not None and values.imag.is_zero():
            values = values.real
        elif values is None or values.imag.contains(0):
            try:
                if values is None and function and any(isinstance(node, Binder) for node in walk(body)) and depth < 8:
                    raise Undecided("the inner operator has just failed on this interval")
                values = ball(there.value(body))
            except Undecided:
                pass
        return _Interval(low, high, body, function, values, holomorphic, depth)

    def _compile(self, body: Expr) -> Holomorphic | None:
        if body not in self.compiled:
            try:
                self.compiled[body] = Holomorphic(body, self.t, self.at, self.goal)
            except NotHolomorphic:
                self.compiled[body] = None
            except (Undecided, Undefined):  # A constant part has no value, but may lie in a branch that is not taken.
                self.compiled[body] = None
        return self.compiled[body]

    def _smoothed(self, expr: Expr, there: Evaluator) -> Expr:
        """The same function on the interval, with each kinked function that keeps to one branch replaced by it."""
        if self.t not in expr.free or not expr.args:
            return expr
        self.at.budget.spend()
        try:
            if isinstance(expr, Binder):
                return self._inner_integral(expr, there) if expr.op == "Integral" else expr
            if expr.op == "atan2" and not any(isinstance(there.value(arg), acb) for arg in expr.args):
                return self._smoothed(template("arg(x + I*y)", y=expr.args[0], x=expr.args[1]), there)
            if expr.op == "**" and expr.args[0].op == "Abs" and (as_integer(expr.args[1]) or 1) % 2 == 0:
                return self._smoothed(
                    template("(x*conjugate(x))**(n/2)", x=expr.args[0].args[0], n=expr.args[1]), there
                )
            on_cut = expr.op in ("log", "sqrt", "Ei") or (expr.op == "**" and as_integer(expr.args[1]) is None)
            if has_breaks(expr) or (on_cut and self.t in expr.args[0].free):
                smoother = branch(expr, there)
                if smoother is None and expr.op in _THROUGH_CONJUGATES:
                    value = there.value(expr.args[0])
                    if isinstance(value, acb) and (expr.op in ("re", "im") or value != 0):
                        smoother = template(_THROUGH_CONJUGATES[expr.op], x=expr.args[0])
                if smoother is not None:
                    return self._smoothed(smoother, there)
        except (Undecided, Undefined):
            pass
        if expr.op == "Piecewise" or isinstance(expr, Binder):
            return expr
        return rebuild(expr, [self._smoothed(arg, there) for arg in expr.args])

    def _inner_integral(self, node: Binder, there: Evaluator) -> Expr:
        """Cut where the inner integrand breaks: those places move smoothly with t."""
        if not any(has_breaks(part) and self.t in part.free for part in walk(node.body)):
            return node.with_children([node.body, *(self._smoothed(end, there) for end in node.args)])
        if order(node.args[0], node.args[1], there) <= 0:
            return node
        parts = pieces(Piece(node.body, *node.args), node.variable, there)
        return sum((bind("Integral", node.variable, *part) for part in parts), ZERO)

    def _gauss(self, interval: _Interval, function: Holomorphic) -> Value | None:
        middle, half = (interval.low + interval.high) / 2, (interval.high - interval.low) / 2
        tolerance = self.scale * self.accuracy
        nested = any(isinstance(node, Binder) for node in function.places)
        best: tuple[int, arb, float] | None = None
        for rho in _ELLIPSES[: 2 if nested else None]:
            long, short = (half * (arb(rho) + sign / arb(rho)) / 2 for sign in (1, -1))
            values = function.over(acb(middle + arb(0, size(long)), arb(0, size(short))))
            if values is None:
                break
            if best is None:
                sample = function(acb(middle)) * half
                if sample.is_finite():
                    tolerance = tolerance.max(size(sample) * self.accuracy).max(sample.rad())
            # Trefethen, Is Gauss quadrature better than Clenshaw-Curtis? (2008), Theorem 4.5.
            factor = 64 * size(values) * size(half) * rho / (15 * (arb(rho) - 1))
            needed = float((factor / tolerance).log().mid()) / (2 * log(rho)) if factor > tolerance else 1
            if not needed <= 8 + self.goal * 0.75:
                break
            points = 2 * ceil(needed / 2) if needed < 16 else 4 * ceil(needed / 4)
            if best and points >= best[0]:
                break
            best = max(2, points), factor, rho
        if best is None:
            return None
        points, factor, rho = best
        total = acb(0)
        for node, weight in _rule(points, ctx.prec):
            total += weight * (function(acb(middle + half * node)) + function(acb(middle - half * node)))
        if not total.is_finite():
            return None
        real = isinstance(interval.values, arb)
        if not real and total.imag.contains(0) and interval.depth < 8 and self._is_real_at(interval, middle + half / 3):
            return None  # It may be shown real on narrower intervals.
        return widened(total * half, factor / arb(rho) ** (2 * points), real)

    def _is_real_at(self, interval: _Interval, point: arb) -> bool:
        try:
            return not isinstance(self.at.where({self.t: point}).value(interval.body), acb)
        except Undecided:
            return False
