"""A real variable between two ends: derivatives inside, and values or limits at the ends."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ...semantics.calculus import NoDerivative, derivative
from ...terms.build import rebuild, substitute
from ...terms.logic import equal, less
from ...terms.tree import FALSE, INFINITIES, INFINITY, ZERO, Binder, Expr, Kind, Number, Symbol
from ...terms.variables import Variable
from ..definedness import continuous_where, holds, real_throughout, smooth_where
from ..linear import canonical
from ..proof import Proof
from ..regions import End, affine, between, ends, without
from ..scope import PLAIN, Scope, claim, resting_on


@dataclass(frozen=True)
class Stretch:
    """A real variable between two ends, for each point of ``rest``, which is about the other variables."""

    x: Symbol
    low: End
    high: End
    rest: Scope

    @cached_property
    def inner(self) -> Scope:
        low, high = End(self.low.value, True), End(self.high.value, True)
        return self.rest.within(between(self.x, low, high, self.proper.facts))

    @cached_property
    def proper(self) -> Scope:
        """The points of ``rest`` at which the ends differ."""
        is_finite = not {self.low.value, self.high.value} & {*INFINITIES}
        return self.rest.assuming(less(self.low.value, self.high.value)) if is_finite else self.rest

    def end(self, side: int) -> End:
        return self.low if side < 0 else self.high

    def deeper(self) -> "Stretch | None":
        rest = self.rest.deeper()
        return replace(self, rest=rest) if rest else None

    def slope(self, expr: Expr) -> tuple[Expr, Proof] | None:
        """The derivative of a tree that is real throughout the inside, where it is analytic."""
        condition = smooth_where(expr, self.x, all_real=True)
        try:
            slope = derivative(expr, self.x)
        except NoDerivative:
            return None
        self.rest.budget.spend(10 + slope.size)
        if condition is FALSE or self.inner.samples.is_empty:
            return None
        steps = (step() for step in (lambda: holds(self.inner, condition), lambda: real_throughout(self.inner, slope)))
        proof = resting_on(steps, "definedness", "it is differentiable there")
        return (self.inner.expansion.normal(slope), proof if proof.premises else PLAIN) if proof else None

    def reaches(self, expr: Expr, side: int, scope: Scope) -> Proof | None:
        """The tree, real throughout the inside, is real and continuous up to a finite end."""
        point = self.end(side).value
        if point in INFINITIES or not (valued := real_throughout(scope, substitute(expr, {self.x: point}))):
            return None
        condition = substitute(continuous_where(expr, self.x, self.inner.facts), {self.x: point})
        return valued if holds(scope, condition) else None

    def at_end(self, expr: Expr, side: int, strict: bool) -> Proof | None:
        """The limit at an end is at least 0, or above 0; +oo will do."""
        point, scope = self.end(side).value, self.proper
        if self.reaches(expr, side, scope):
            proof = scope.prove(claim(substitute(expr, {self.x: point}), strict))
            return resting_on([proof], "end", "at {} = {}:", self.x, point)
        value = self.limit(expr, side)
        if value in INFINITIES:
            return Proof("limit", "it tends to oo as {} tends to {}", (self.x, point)) if value is INFINITY else None
        if value is ZERO and not strict:
            return Proof("limit", "it tends to 0 as {} tends to {}", (self.x, point))
        proof = scope.prove(claim(value, strict)) if value else None
        return resting_on([proof], "limit", "it tends to {} as {} tends to {}", value, self.x, point)

    def limit(self, expr: Expr, side: int) -> Expr | None:
        point = self.end(side).value
        return self.proper.limit(without_tails(expr, self.x, point), self.x, point, -side)

    @property
    def domain(self) -> Variable:
        return Variable(self.x, self.low.value, self.high.value, self.low.is_open, self.high.is_open)


def stretches(scope: Scope, expr: Expr, x: Symbol) -> Iterator[Stretch]:
    """Each covers the facts. An integer is let run over the reals."""
    lows, highs, _ = ends(x, scope.facts)
    rest, real = scope.within(without(x, scope.facts)), x.of_kind(Kind.REAL)
    if lows[0].value is not ZERO and scope.bounds(x).is_positive:
        at_zero = substitute(expr, {real: ZERO})
        if not rest.samples.refute(equal(at_zero, 0), most=3):  # A longer stretch then has a plainer end.
            yield Stretch(real, End(ZERO, True), highs[0], rest)
    pairs = [(low, highs[0]) for low in lows[:3]] + [(lows[0], high) for high in highs[1:3]]
    yield from (Stretch(real, low, high, rest) for low, high in pairs)


def without_tails(expr: Expr, x: Symbol, point: Expr) -> Expr:
    """A tree with the same limit: the remainder of a convergent sum or integral tends to 0."""
    if expr.op in ("+", "-") or (expr.op in ("*", "/") and [x in arg.free for arg in expr.args].count(True) == 1):
        moved = [arg if expr.op == "/" and i else without_tails(arg, x, point) for i, arg in enumerate(expr.args)]
        return rebuild(expr, moved)
    if isinstance(expr, Binder) and expr.op in ("Sum", "Integral") and x not in expr.body.free:
        low, high = expr.args
        if expr.op == "Integral" and {low, high} == {x, point}:
            return ZERO
        speed = canonical(pieces[0]) if (pieces := affine(low, x)) else None
        if point is high is INFINITY and isinstance(speed, Number) and speed.value > 0:
            return ZERO
    return expr
