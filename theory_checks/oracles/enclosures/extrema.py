"""Suprema and infima over a real interval, by branch and bound, with a germ for each infinite end."""

from contextlib import suppress
from heapq import heappop, heappush
from itertools import count
from typing import Any

from flint import acb, arb, ctx

from ...numerics.series import taylor
from ...numerics.values import Undecided, Undefined, Value, ball
from ...terms.build import body_at, call, substitute
from ...terms.sets import ends, interval
from ...terms.tree import INFINITIES, Binder, Expr, Kind, Symbol, fresh
from . import Evaluator
from .germs.enclosed_numbers import rational, size, whole_above
from .germs.germ import Germ
from .germs.monomials import TooNear
from .germs.of_trees import germs
from .germs.tails import Diverges
from .integrals.pieces import inside, order
from .integrals.quadrature import Hull, plain_numbers


def extremum(node: Binder, at: Evaluator, goal: int) -> Value:
    t, body, (domain,) = node.variable, node.body, node.args
    if t.kind is Kind.INTEGER:  # On an endless range, the floor of a real number runs through the same integers.
        t = fresh("t", Kind.REAL, node, body)
        low, high = ends(domain)
        body, domain = body_at(node, call("floor", t)), interval(low, high)
        for end in {low, high} - {*INFINITIES}:
            at.integer(end)
    if t.kind is not Kind.REAL:
        raise Undecided("only an extremum over an interval is enclosed")
    if node.op == "Sup":
        return _Search(body, t, at, goal).supremum(domain)
    try:
        return -_Search(-body, t, at, goal).supremum(domain)
    except Diverges:
        raise Diverges(-1) from None


class _Search:
    """``reached`` is a value that the supremum is at least. What is not yet ruled out waits in ``heap``."""

    def __init__(self, body: Expr, t: Symbol, at: Evaluator, goal: int) -> None:
        self.body, self.t, self.at, self.goal = body, t, at, goal
        self.reached: Any = None
        self.noise = arb(0)
        self.heap: list[Any] = []
        self.ticket = count()
        self.x, self.unbounded = fresh("x", Kind.REAL, body, t, *at.point), False

    def supremum(self, domain: Expr) -> Value:
        low, high = ends(domain)
        direction, brackets = order(low, high, self.at), domain.op if domain.args else "()"
        if direction < 0 or (direction == 0 and (brackets != "[]" or low in INFINITIES)):
            raise Undefined("the interval is empty")
        for end, bracket in zip((low, high), brackets, strict=True):
            if bracket in "[]":
                value = self._real(self.at.where({self.t: self.at.closed(end) or self.at.value(end)}))
                if direction == 0:
                    return value
                self._attained(value)
        point = inside(low, high)
        middle = ball(self.at.value(point))
        with suppress(Undecided):  # A germ cannot tell that the function is nowhere defined, as t/0 is.
            self._real(self.at.where({self.t: self.at.closed(point) or middle}))
        self._push(*(self._end(end, side, middle) for end, side in ((low, -1), (high, 1))))
        return self._refine(low, high)

    def _end(self, end: Expr, side: int, middle: arb) -> arb:
        """Where the intervals stop. A germ covers what lies beyond, towards an infinite or a singular end."""
        if end in INFINITIES:
            path, nearest = side * self.x, 2 * size(middle)
        else:
            place = ball(self.at.value(end))
            with suppress(Undecided):
                self._real(Hull({self.t: place + arb(0, 2.0**-40)}, self.at.budget, outer=self.at))
                return place
            path, nearest = end - side * self.x**-1, 2 / abs(place - middle)
        germ = self._germ(substitute(self.body, {self.t: path}), nearest)
        if not germ.is_bounded and germ.sign() > 0 and germ.scale.one.below(germ.factored()[0]):
            self.unbounded = True
        else:
            self._push_tail(germ, path, arb(germ.scale.start))
        return self._along(path, arb(germ.scale.start))

    def _along(self, path: Expr, x: arb) -> arb:
        return ball(self.at.where({self.x: x}).value(path))

    def _germ(self, along: Expr, nearest: arb) -> Germ:
        """One that is real, and bounded or of one sign."""
        for expansion in germs(along, self.x, self.at, (3, 8), whole_above(nearest)):
            germ = expansion.germ(along)
            if germ.real and (germ.is_bounded or germ.terms):
                try:
                    if not germ.is_bounded:
                        germ.sign()
                except TooNear:
                    return self._germ(along, arb(16 * expansion.scale.start))
                return germ
        raise Undecided("the behaviour at an end is not known")

    def _real(self, there: Evaluator) -> Any:
        value = there.value(self.body)
        if isinstance(value, acb):
            raise (Undefined if value.imag != 0 else Undecided)("the function is not real")
        return value

    def _attained(self, value: Value) -> None:
        least = ball(value).lower()
        if self.reached is None or least > self.reached:
            self.reached, self.noise = least, ball(value).rad()

    def _push_tail(self, germ: Germ, path: Expr, x: arb) -> None:
        top = None
        try:
            if germ.is_bounded:
                spread, limit = germ.offset.magnitude, ball(germ.centre.value).real
                top = limit + (spread.factor * spread.envelope.peak_from(x) if spread else 0)
                if germ.offset.decays:
                    self._attained(limit)
            else:
                lead, unit = germ.factored()
                if germ.sign() > 0 or not lead.lasts:
                    raise Undecided("the behaviour at infinity is not known")
                top = unit.range().upper() / lead.inverse.peak_from(x)
        except TooNear:
            pass
        self._wait(top, (germ, path, x))

    def _wait(self, top: arb | None, task: tuple[Any, ...]) -> None:
        ticket = next(self.ticket)
        heappush(self.heap, (0, -ticket, ticket, task) if top is None else (1, -top.upper(), ticket, task))

    def _push(self, low: arb, high: arb) -> None:
        span, middle = low.union(high), ((low + high) / 2).mid()
        there = Hull({self.t: span}, self.at.budget, outer=self.at)
        tops = []
        try:
            centre = self.at.where({self.t: rational(middle) if 2.0**-999 < abs(middle) < 2.0**999 else middle})
            if within := low < middle < high:
                self._attained(self._real(centre))
            tops.append(ball(self._real(there)).upper())
            if within and tops[0] > self.reached:
                tops.append(self._by_taylor(there, centre, span - middle, low, high).upper())
        except Undecided:
            pass
        self._wait(min(tops, default=None), (low, high))

    def _by_taylor(self, there: Evaluator, centre: Evaluator, step: arb, low: arb, high: arb) -> arb:
        wide = taylor(self.body, self.t, 4, type(self.at)(there.point, self.at.budget, outer=self.at))
        if not isinstance(wide[0], arb):
            raise Undecided("the function is not real")
        if wide[1] != 0:
            return ball(self._real(self.at.where({self.t: high if wide[1] > 0 else low})))
        value, slope, curve = (coefficient.real for coefficient in taylor(self.body, self.t, 3, centre))
        bend = (curve + wide[3] * step).upper()
        if bend < 0:  # The top of a parabola that lies above the function.
            return min((value + slope * step).upper(), (value - slope * slope / (4 * bend)).upper())
        return value + slope * step + bend * size(step) * size(step)

    def _refine(self, low: Expr, high: Expr) -> Value:
        for _ in range(30 * self.goal + 200):
            bounded, minus_top, _, task = self.heap[0]
            if bounded and self.unbounded:  # It is defined and real everywhere.
                raise Diverges(1)
            if bounded and self.reached is not None:
                slack = (size(self.reached).max(arb(2) ** -8) * arb(2) ** -self.goal).max(8 * self.noise)
                if -minus_top - self.reached <= slack:
                    break
            if isinstance(task[0], Germ):
                germ, path, x = heappop(self.heap)[-1]
                self._push(*sorted((self._along(path, x), self._along(path, 4 * x)), key=arb.mid))
                self._push_tail(germ, path, 4 * x)
                continue
            middle = ((task[0] + task[1]) / 2).mid()
            if not (task[0] < middle < task[1] and task[1] - task[0] > arb(2) ** -ctx.prec):
                break
            heappop(self.heap)
            self._push(task[0], middle)
            self._push(middle, task[1])
        bounded, minus_top, _, task = self.heap[0]
        if not bounded and not isinstance(task[0], Germ):
            for point in plain_numbers(task[0].union(task[1])):
                if order(low, point, self.at) > 0 < order(point, high, self.at):
                    self._real(self.at.where({self.t: point}))  # It may be undefined there.
        if not bounded or self.unbounded or self.reached is None:
            raise Undecided("the function could not be bounded")
        return self.reached.union(self.reached.max(-minus_top))
