"""Markov, Chernoff, Jensen and their kin: each is a bound on the body at every point, whose mean is known."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical
from ...semantics.calculus import NoDerivative, derivative
from ...semantics.definedness import defined, real
from ...terms.build import call, replace, substitute
from ...terms.kinds import kind
from ...terms.logic import ORDERS, at_most, less
from ...terms.tree import HALF, ONE, TRUE, ZERO, Binder, Expr, Kind, Number, Operand, walk
from ..abstraction import in_scalars
from ..closed_forms import METHODS, closed_form
from ..context import FAILURES, Context, Method, Stuck
from ..rewriting import chained, left_side, rewritten, right_side, simplified
from ..vectors.coordinates import about_a_norm
from .draws import Draw, by_branches

_JENSEN = "Jensen's inequality"


class Bound(NamedTuple):
    """Where the conditions hold, ``prove`` gives an order between an expectation and the value."""

    conditions: tuple[Expr, ...]
    value: Expr
    source: str
    prove: Callable[[Context], Theorem]


class Draws:
    """The variables of nested expectations, outermost first, and the body within them all."""

    def __init__(self, context: Context, node: Expr) -> None:
        self.context, self.node, self.draws = context, node, list[Draw]()
        while node.op == "Expect":
            draw, node = Draw.of(context, node)
            self.draws.append(draw)
            context = draw.inside
        self.body, self.inside = node, context

    def is_random(self, term: Expr) -> bool:
        return any(draw.x in term.free for draw in self.draws)

    def mean(self, body: Expr) -> Expr:
        for draw in reversed(self.draws):
            body = draw.mean(body)
        return body

    def closed(self, body: Expr) -> Theorem:
        """``mean(body) == a formula``."""
        found = closed_form(self.context, self.mean(body))
        if found is None:
            raise Stuck
        found = chained(self.context, found, simplified(self.context.at_depth(0), right_side(found)))
        if any(node.op in (*METHODS, "Sum") for node in walk(right_side(found))):
            raise Stuck
        return found

    def moment(self, body: Expr) -> Expr:
        return right_side(self.closed(body))

    def compared(self, low: Expr, high: Expr, op: str = "<=") -> Theorem:
        """The order between the means, if it holds at each point. A lower body that is not negative has a mean."""
        is_a_majorant = op == "<=" and self.inside.holds(at_most(0, low))
        for draw in reversed(self.draws):
            for body in [high] if is_a_majorant else [high, low]:
                draw.context.at_depth(max(draw.context.depth, 1)).prove(defined(draw.mean(body)))
            name = "majorant" if is_a_majorant else "strictness" if op == "<" else "monotonicity"
            found = draw.context.parts(draw.lemma(name, by_branches, f=low, g=high))[-1]
            low, high = draw.mean(low), draw.mean(high)
        return found

    def by_a_body(self, other: Expr, is_upper: bool, *reasons: Theorem) -> Theorem:
        """The order between the expectation and the closed form for another body. The reasons give it at a point."""
        low, high = (self.body, other) if is_upper else (other, self.body)
        self.inside.knowing(*reasons).prove(at_most(low, high))
        value = self.closed(other)
        return rewritten(self.context, self.compared(low, high).conclusion, [value], [self.mean(self.body)])

    def majorant(self, name: str, /, **values: Operand) -> Theorem:
        return self.inside.lemma(f"majorants.{name}", **values)


def bounds(context: Context, node: Expr, is_upper: bool) -> Iterator[Bound]:
    draws = Draws(context, node)
    event = event_of(draws.body)
    methods = [_by_tangents, _by_other_moments] if event is None else [_reaching] * is_upper
    for method in methods:
        with suppress(NoDerivative, *FAILURES):
            yield from method(draws, is_upper)
    if (event and is_upper) or (not is_upper and draws.inside.holds(at_most(0, draws.body))):
        end = ONE if is_upper else ZERO
        yield Bound((), end, "", lambda there: Draws(there, node).by_a_body(end, is_upper))


def event_of(body: Expr) -> Expr | None:
    return body.args[1] if body.op == "Piecewise" and body.args[::2] == (ONE, ZERO) and body.args[3] is TRUE else None


def _pointwise(
    draws: Draws,
    is_upper: bool,
    source: str,
    conditions: tuple[Expr, ...],
    reasons: Callable[[Draws], list[Theorem]],
    other: Expr,
) -> Bound:
    """``reasons`` give the order between the body and another at each point."""
    there = Draws(draws.context.assuming(*conditions), draws.node)

    def prove(context: Context) -> Theorem:
        here = Draws(context, draws.node)
        return here.by_a_body(other, is_upper, *reasons(here))

    return Bound(conditions, there.moment(other), source, prove)


def _reaching(draws: Draws, _: bool) -> Iterator[Bound]:
    """On the probability that a random quantity y reaches a level a."""
    event = event_of(draws.body)
    if not event or event.op not in ORDERS:
        return
    a, y = event.args
    if draws.is_random(a):
        a, y = (ZERO, y - a) if draws.is_random(y) else (-y, -a)
    is_size = y.op == "Abs" and draws.inside.holds(real(y.args[0]))

    def bound(source: str, conditions: list[Expr], *uses: tuple[str, dict[str, Expr]]) -> Bound:
        def reasons(here: Draws) -> list[Theorem]:
            weakly = by_branches(here.inside, at_most(here.body, call("Indicator", at_most(a, y))))
            two_sides = [here.majorant("two_sides", a=a, y=y.args[0])] if uses[1:] else []
            return [*filter(None, [weakly]), *two_sides, *(here.majorant(name, a=a, **values) for name, values in uses)]

        there = Draws(draws.context.assuming(*conditions), draws.node)
        other = sum((right_side(there.majorant(name, a=a, **values)) for name, values in uses), ZERO)
        return _pointwise(draws, True, source, tuple(conditions), reasons, other)

    markov = [("chebyshev", {"y": y, "n": ONE}), ("markov", {"y": y}), ("chebyshev", {"y": y, "n": Number(2)})]
    for use in markov:
        with suppress(*FAILURES):
            yield bound("Markov's inequality", [less(0, a)], use)
    with suppress(*FAILURES):
        sides = [y.args[0], -y.args[0]] if is_size else [y]
        means = [draws.moment(side) for side in sides]
        v = canonical(draws.moment(sides[0] ** 2) - means[0] ** 2)
        beyond = [*(less(m, a) for m in means), less(0, v)]
        pairs = list(zip(sides, means, strict=True))
        yield bound(
            "Cantelli's inequality",
            [*beyond[:-1], at_most(0, v)],
            *(("cantelli", {"y": side, "m": m, "v": v}) for side, m in pairs),
        )
        yield bound("Chernoff's bound", beyond, *(("chernoff", {"y": side, "s": (a - m) / v}) for side, m in pairs))
    if draws.inside.holds(at_most(y, 0)):
        m, square = draws.moment(y), draws.moment(y**2)
        conditions = [at_most(a, 0), less(m, a), less(0, square)]
        yield bound("the Paley-Zygmund inequality", conditions, ("paley_zygmund", {"y": y, "s": (a - m) / square}))


def _by_other_moments(draws: Draws, is_upper: bool) -> Iterator[Bound]:
    """For a power of a quantity that is not negative."""
    body = draws.body
    y, p = body.args if body.op == "**" else (body.args[0], HALF) if body.op == "sqrt" else (body, ONE)
    if draws.is_random(p) or not draws.inside.holds(at_most(0, y)):
        return
    for order in (Number(n) for n in (2, 1, 4) if Number(n) is not p):
        with suppress(*FAILURES):
            yield _concave(draws, y, p, order) if is_upper else _convex(draws, y, p, order)
    if not is_upper:
        second, fourth = draws.moment(y**2), draws.moment(y**4)
        conditions = less(0, p), at_most(p, 2), less(0, second), less(0, fourth)
        values = {"y": y, "r": p, "m": call("sqrt", fourth / second)}
        other = left_side(Draws(draws.context.assuming(*conditions), draws.node).majorant("interpolation", **values))
        reasons = lambda here: [here.majorant("interpolation", **values)]  # noqa: E731
        yield _pointwise(draws, False, "Hölder's inequality", conditions, reasons, other)


def _convex(draws: Draws, y: Expr, p: Expr, order: Expr) -> Bound:
    values = {"y": y**order, "r": p / order, "m": draws.moment(y**order)}
    conditions = at_most(order, p), less(0, values["m"])
    other = left_side(Draws(draws.context.assuming(*conditions), draws.node).majorant("convex_power", **values))
    return _pointwise(draws, False, _JENSEN, conditions, lambda here: [here.majorant("convex_power", **values)], other)


def _concave(draws: Draws, y: Expr, p: Expr, order: Expr) -> Bound:
    """The tangents at all positive points, as the moment may be 0. A norm may first give way to one of lower order."""
    is_a_norm = y.op == "norm" and y.args[1:] and p is ONE
    z = call("norm", y.args[0], order) if is_a_norm and draws.context.holds(less(order, y.args[1])) else y
    moment, r = draws.moment(z**order), p / order

    def by_the_tangent(context: Context, m: Expr) -> Theorem:
        here = Draws(context, draws.node)
        tangent = here.majorant("concave_power", y=z**order, m=m, r=r)
        wider = [about_a_norm(here.inside, "orders", y, p=order, q=y.args[1])] if z is not y else []
        return here.by_a_body(right_side(tangent), True, tangent, *wider)

    def prove(context: Context) -> Theorem:
        m, mean = context.fresh("m", Kind.REAL, draws.node), left_side(by_the_tangent(context, ONE))
        found = by_the_tangent(context.assuming(less(0, m)), m)

        def at_each_point(there: Context, goal: Expr) -> Theorem:
            return there.by(rules.generalisation, goal, m, each=lambda at, claim: at.knowing(found).holds(claim))

        each: Method = lambda there, goal: at_each_point(there, goal) if goal.op == "ForAll" else None  # noqa: E731
        return context.lemma("majorants.best_tangent", each, e=mean, y=moment, r=r)

    return Bound((less(0, p), at_most(p, order)), moment**r, _JENSEN, prove)


def _by_tangents(draws: Draws, is_upper: bool) -> Iterator[Bound]:
    """Jensen's inequality needs only that the body keeps to one side of its tangent at the mean."""
    for quantities in _quantities(draws):
        with suppress(*FAILURES):
            names = {y: draws.inside.fresh(f"y{k}", Kind.REAL, draws.body) for k, y in enumerate(quantities)}
            outer, centre = replace(draws.body, names), {t: draws.moment(y) for y, t in names.items()}
            height = substitute(outer, centre)
            slopes = (substitute(derivative(outer, t), centre) * (y - centre[t]) for y, t in names.items())
            line = sum(slopes, height)

            def reasons(here: Draws, line: Expr = line) -> list[Theorem]:
                claim = at_most(here.body, line) if is_upper else at_most(line, here.body)
                return [theorem] if (theorem := in_scalars(here.inside, claim)) else []

            yield _pointwise(draws, is_upper, _JENSEN, (), reasons, line)


def _quantities(draws: Draws) -> Iterator[list[Expr]]:
    """Each term of which the body is a function, outermost first; and then the variables together."""
    term = draws.body
    while len(moving := {arg for arg in term.args if draws.is_random(arg)}) == 1 and not isinstance(term, Binder):
        [inner] = moving
        if kind(inner) > Kind.COMPLEX:
            return
        if term.op not in ("+", "-", "*") and not (term.op == "/" and inner is term.args[0]):
            yield [inner]
        term = inner
    if term.args and all(draw.x.kind <= Kind.REAL for draw in draws.draws):
        yield [draw.x for draw in draws.draws]
