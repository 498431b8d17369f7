"""Proper integrals, by Gauss-Legendre rules with error bounds, and bisection wherever those do not apply."""

from dataclasses import dataclass
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count
from math import ceil, log
from typing import Any

from flint import acb, arb, ctx

from ...language.build import bind, rebuild, template
from ...language.kinds import is_real
from ...language.logic import branches
from ...language.text import abridged
from ...language.tree import ZERO, Binder, Expr, Symbol, as_integer, walk
from ..germs.constants import blurred, size
from ..point import Evaluator
from ..values import Undecided, Undefined, Value, ball
from .holomorphic import Holomorphic, NotHolomorphic
from .pieces import Piece, branch, is_rough, order, pieces

_ELLIPSES = (2.5, 4.5, 10, 32)
_THROUGH_CONJUGATES = {
    "re": "(x + conjugate(x))/2", "im": "(x - conjugate(x))/(2*I)", "Abs": "sqrt(x*conjugate(x))",
    "sign": "x/sqrt(x*conjugate(x))", "arg": "(log(x) - conjugate(log(x)))/(2*I)",
}  # fmt: skip


class Stuck(Undecided):
    """The integrand could not be bounded on a narrow interval."""

    def __init__(self, where: arb) -> None:
        super().__init__(f"could not bound the integrand near {where.mid().str(6, radius=False)}")
        self.where = where


class Hull(Evaluator):
    """Where a condition changes within a ball, encloses all the branches that may apply."""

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
                    possible.append(ball(self._finite(value)))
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
    depth: int


@lru_cache(maxsize=256)
def _rule(points: int, bits: int) -> list[tuple[arb, arb]]:
    """The positive nodes of a rule with an even number of points, with their weights."""
    with ctx.workprec(bits):
        return [arb.legendre_p_root(points, k, weight=True) for k in range(points // 2)]


class Quadrature:
    """Aims at an error of ``2**-goal`` times ``scale``, the size of the largest part found so far."""

    def __init__(self, t: Symbol, at: Evaluator, goal: int) -> None:
        self.t, self.at, self.goal = t, at, goal
        self.scale, self.accuracy = arb(0), arb(2) ** -goal
        self.blur = max((value.rad() for value in at.point.values() if isinstance(value, arb | acb)), default=arb(0))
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
            if interval.values is None:
                if spent or (interval.depth > 20 and width < (abs(middle) * arb(2) ** (-24 - self.goal // 2))):
                    raise Stuck(interval.low.union(interval.high))
            elif spent or (not interval.function and width < self.blur) or interval.values.rad() * size(width) <= self.scale * self.accuracy:
                total += interval.values * width
                continue
            elif interval.function and (part := self._gauss(interval, interval.function)) is not None:
                total += part
                self.scale = self.scale.max(size(part))
                continue
            splits += 1
            push(self._interval(interval.low, middle, interval.body, interval.depth + 1))
            push(self._interval(middle, interval.high, interval.body, interval.depth + 1))
        return ball(total).real if is_real(body) else total

    def _interval(self, low: arb, high: arb, body: Expr, depth: int) -> _Interval:
        self.at.budget.spend(6)
        span = low.union(high)
        function = self._compile(body)
        values = function.over(acb(span)) if function else None
        there = Hull({self.t: span}, self.at.budget, outer=self.at)
        if values is None and (smoother := self._smoothed(body, there)) is not body:
            return self._interval(low, high, smoother, depth)
        if values is not None and values.imag.is_zero():
            values = values.real
        elif values is None or values.imag.contains(0):
            try:
                if values is None and function and any(isinstance(node, Binder) for node in walk(body)) and depth < 8:
                    raise Undecided("the inner operator has just failed on this interval")
                values = ball(there.value(body))
            except Undecided:
                pass
        return _Interval(low, high, body, function, values, depth)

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
            on_cut = expr.op in ("log", "sqrt") or (expr.op == "**" and as_integer(expr.args[1]) is None)
            if is_rough(expr) or (on_cut and self.t in expr.args[0].free):
                smoother = branch(expr, there)
                if smoother is None and expr.op in _THROUGH_CONJUGATES:
                    value = there.value(expr.args[0])
                    if isinstance(value, acb) and (expr.op in ("re", "im") or value != 0):
                        smoother = template(_THROUGH_CONJUGATES[expr.op], x=expr.args[0])
                if smoother is not None:
                    return self._smoothed(smoother, there)
        except (Undecided, Undefined):
            pass
        if expr.op == "Piecewise":
            return expr
        return rebuild(expr, [self._smoothed(arg, there) for arg in expr.args])

    def _inner_integral(self, node: Binder, there: Evaluator) -> Expr:
        """Cut where the inner integrand breaks: those places move smoothly with t."""
        if not any(is_rough(part) and self.t in part.free for part in walk(node.body)):
            return node.with_children([node.body, *(self._smoothed(end, there) for end in node.args)])
        if order(*node.args, there) <= 0:
            return node
        parts = pieces(Piece(node.body, *node.args), node.variable, there)
        return sum((bind("Integral", node.variable, *part) for part in parts), ZERO)

    def _gauss(self, interval: _Interval, function: Holomorphic) -> Value | None:
        middle, half = (interval.low + interval.high) / 2, (interval.high - interval.low) / 2
        tolerance = self.scale * self.accuracy
        best: tuple[int, arb, float] | None = None
        for rho in _ELLIPSES:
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
        return blurred(total * half, factor / arb(rho) ** (2 * points), real)

    def _is_real_at(self, interval: _Interval, point: arb) -> bool:
        try:
            return not isinstance(self.at.where({self.t: point}).value(interval.body), acb)
        except Undecided:
            return False
