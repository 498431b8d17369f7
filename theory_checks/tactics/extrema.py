"""Suprema and infima. A point is proposed, and then shown to be the best."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from ..kernel import rules
from ..kernel.extrema import is_bound, no_better
from ..kernel.theorem import Theorem
from ..numerics.ranges import is_finite, rational
from ..polynomial.normal import canonical, normal_form
from ..semantics.calculus import NoDerivative, derivative
from ..semantics.definedness import defined, evaluated_parts, has
from ..terms.build import body_at, call, lambda_, replace, substitute
from ..terms.kinds import kind
from ..terms.logic import at_most, equal, exists, for_all
from ..terms.sets import constraints, ends
from ..terms.signatures import EXTREMA, INTERVALS
from ..terms.sorts import shape
from ..terms.tree import INFINITIES, ONE, ZERO, Binder, Call, Expr, Kind, Number, Symbol, as_integer, walk
from .closed_forms import as_stated, decide, with_closed_forms
from .context import FAILURES, Context, Stuck
from .isolation import by_a_bound_on
from .ranges import ranges
from .rewriting import chained, rewritten, rewritten_back, right_side, simplified
from .signs import factors_of
from .solving import solutions

_KINKS = ("Abs", "Max", "Min")
_MOST_PROPOSALS = 10


class Extremum:
    """``body`` is the function at ``t``, and ``plain`` is the same with closed forms."""

    def __init__(self, context: Context, node: Expr) -> None:
        assert isinstance(node, Binder)
        self.context, self.node, self.domain = context, node, node.args[0]
        self.t = context.fresh(node.variable, node.variable.sort, node)
        self.body = body_at(node, self.t)
        self.inside = context.assuming(*constraints(self.t, self.domain))

    @cached_property
    def plain(self) -> Theorem:
        closed = with_closed_forms(self.inside, self.body)
        plain = simplified(self.inside, right_side(closed) if closed else self.body)
        return chained(self.inside, closed, plain) if closed else plain

    def at(self, point: Expr) -> Expr:
        return substitute(right_side(self.plain), {self.t: point})

    def holds(self, point: Expr) -> list[Expr]:
        """What puts a point in the set."""
        return [has(point, self.t.kind), *(substitute(c, {self.t: point}) for c in constraints(self.t, self.domain))]

    def proposals(self) -> list[Expr]:
        """Stationary points and kinks, and then the ends. On the integers, their neighbours."""
        body, t = right_side(self.plain), self.t
        if t.kind > Kind.COMPLEX:
            others = [x for x in self.node.free if x.sort == t.sort]
            zero = [Call("zeros", shape(t))] if t.kind <= Kind.MATRIX else []
            return [*sorted(others, key=lambda x: x.name), *zero]
        x = self.context.fresh("x", Kind.REAL, body)
        found = [*_turning_points(substitute(body, {t: x}), x)]
        found = [point for point in dict.fromkeys(map(canonical, found)) if x not in point.free][:_MOST_PROPOSALS]
        low, high = ends(self.domain)
        if t.kind is Kind.INTEGER:
            count = as_integer(canonical(high - low)) if not {low, high} & {*INFINITIES} else None
            if count is not None and count < _MOST_PROPOSALS:
                return [canonical(low + k) for k in range(count + 1)]
            found = [call(rounded, point) for point in found for rounded in ("floor", "ceiling")]
        return list(dict.fromkeys([*found, low, high]))

    def bounded_by(self, bound: Expr, best: Expr | None = None) -> Theorem:
        """That the extremum is no better than the bound, which is the value at ``best`` if that is given."""
        everywhere, has_member = is_bound(self.node, bound).args
        claim = no_better(self.node, right_side(self.plain), bound)
        if not (self.inside.holds(claim) or (best and self._by_shape(best, claim))):
            self.inside.prove(claim)
        rewritten_back(self.inside, no_better(self.node, self.body, bound), [self.plain])
        self.context.by(rules.generalisation, everywhere, self.t)
        self.context.prove(has_member)
        return self.context.by(rules.least_bound, self.node, bound)

    def _by_shape(self, point: Expr, claim: Expr) -> Theorem | None:
        """A smooth concave function is largest where it is stationary."""
        with suppress(NoDerivative, *FAILURES):
            body, t = right_side(self.plain), self.t
            if t.kind is Kind.REAL and self.context.holds(equal(substitute(derivative(body, t), {t: point}), 0)):
                found = self.inside.lemma(
                    f"extrema.{self.node.op.lower()}_stationary", f=lambda_(t, body), t=t, c=point
                )
                return self.inside.knowing(found).prove(claim)
        return None

    def height(self, point: Expr) -> Theorem | None:
        """``the value at a point, or the limit at an open end == its closed form``."""
        if (approach := self._approach(point)) is None:
            return simplified(self.context, self.at(point))
        return with_closed_forms(self.context, approach[1])

    def _approach(self, point: Expr) -> tuple[str, Expr] | None:
        if self.t.kind is not Kind.REAL or self.domain.op not in ("reals", *INTERVALS):
            return None
        brackets, body = self.domain.op if self.domain.args else "()", right_side(self.plain)
        for side, end, bracket, names in zip(
            (1, -1), ends(self.domain), brackets, ("right down", "left up"), strict=True
        ):
            if point is end and bracket in "()":
                where = (end, ZERO if end in INFINITIES else Number(side))
                return names.split()[end in INFINITIES], Binder("Limit", self.t, body, where)
        return None

    def reaches(self, point: Expr) -> Theorem:
        """That the height at the point is no better than the extremum, which must be known to be defined."""
        context, t, height = self.context, self.t, self.height(point)
        if height is None:
            raise Stuck
        everywhere = context.parts(context.by(rules.extremum_is_a_bound, self.node))[0].conclusion
        claim = rewritten(
            self.inside, self.inside.by(rules.instance, everywhere, t).conclusion, [self.plain], [self.node]
        )
        everywhere = context.by(rules.generalisation, for_all(t, self.domain, claim.conclusion), t).conclusion
        if approach := self._approach(point):
            low, high = ends(self.domain)
            other = high if point is low else low
            finite = point if point not in INFINITIES else other if other not in INFINITIES else ZERO
            values = {"a": finite, "b": other if other not in INFINITIES else finite + (1 if point is low else -1)}

            def nearby(there: Context, premise: Expr) -> Theorem | None:
                if not isinstance(premise, Binder):
                    return (
                        as_stated(there, there.prove(defined(approach[1])), premise)
                        if premise.op == "Defined"
                        else None
                    )
                return there.by(
                    rules.generalisation, premise, t, each=lambda at, _: at.by(rules.instance, everywhere, t)
                )

            name, f = f"extrema.{self.node.op.lower()}_limit_{approach[0]}", lambda_(t, right_side(self.plain))
            found = context.lemma(name, nearby, f=f, c=self.node, **values)
            found = as_stated(context, found, no_better(self.node, approach[1], self.node))
        else:
            found = context.by(rules.instance, everywhere, point)
        return rewritten(context, found.conclusion, [height], [self.node])

    def is_offered(self, point: Expr) -> bool:
        """Whether a point is in the set, or is an end that may be approached. This may ask for cases."""
        if point in INFINITIES or self._approach(point):
            return self._approach(point) is not None
        return is_real_here(self.context, point) and all(decide(self.context, c) for c in self.holds(point)[1:])


def is_real_here(context: Context, point: Expr) -> bool:
    """Whether a proposed root is real. Where that depends on the parameters, it asks for cases."""
    for node in evaluated_parts(point):
        is_root = node.op == "sqrt" or (node.op == "**" and kind(node.args[1]) is not Kind.INTEGER)
        needs = (
            call("!=", node.args[1], 0) if node.op == "/" else call("<", 0, node.args[0]) if node.op == "log" else None
        )
        needs = at_most(0, node.args[0]) if is_root else needs
        if needs and not (context.holds(defined(needs)) and decide(context, needs)):
            return False
    return bool(context.holds(has(point, Kind.REAL) if kind(point) <= Kind.COMPLEX else defined(point)))


def _turning_points(body: Expr, t: Symbol) -> Iterator[Expr]:
    kink = next((node for node in walk(body) if node.op in _KINKS and t in node.free), None)
    if kink is not None:
        sides = kink.args if kink.args[1:] else (kink.args[0], -kink.args[0])
        yield from (point for side in sides for point in _turning_points(replace(body, {kink: side}), t))
        yield from solutions(sides[0] - sides[1], t)
        return
    with suppress(NoDerivative):
        slope = normal_form(derivative(body, t))
        for factor, power in factors_of(slope)[1] if slope else ():
            if power > 0 and t in factor.free:
                yield from solutions(factor, t) or _roots_in_exp(factor, t)


def _roots_in_exp(expr: Expr, t: Symbol) -> list[Expr]:
    in_growth = normal_form(substitute(expr, {t: call("log", t)})).top.tree
    return [call("log", root) for root in solutions(in_growth, t)]


def extremum_value(context: Context, node: Expr) -> Theorem | None:
    """The closed form: the height at one point, or the best of those at several."""
    extremum, offered = Extremum(context, node), []
    if node.args[0].op == ".." and node.args[0].free and any(part.op == "apply" for part in walk(extremum.body)):
        return None  # Any term of a sequence may be the extreme one.
    for point in extremum.proposals():
        with suppress(*FAILURES):
            if extremum.is_offered(point) and (height := extremum.height(point)):
                offered.append((point, right_side(height)))
                if found := _as_the_value(extremum, [offered[-1]], right_side(height)):
                    return found
    if len(offered) < 2:
        return None
    return _as_the_value(extremum, offered, call("Max" if node.op == "Sup" else "Min", *(h for _, h in offered)))


def _as_the_value(extremum: Extremum, points: list[tuple[Expr, Expr]], value: Expr) -> Theorem | None:
    context, node = extremum.context, extremum.node
    if extremum.inside.samples.refute(no_better(node, right_side(extremum.plain), value)):
        return None
    with suppress(*FAILURES):
        is_inner = len(points) == 1 and points[0][0] not in ends(extremum.domain)
        bound = extremum.bounded_by(value, points[0][0] if is_inner else None)
        there = context.knowing(bound, *(extremum.reaches(point) for point, _ in points))
        there.at_depth(context.depth + 1).prove(no_better(node, value, node))
        return context.lemma("order.antisymmetry", x=node, y=value)
    return None


def by_every_point(context: Context, goal: Expr) -> Theorem | None:
    """A supremum is below a level if every value is; and above it if it is finite and one value is."""
    for node in (node for node in reversed(evaluated_parts(goal)) if node.op in EXTREMA):
        with suppress(*FAILURES):
            if theorem := by_a_bound_on(context, goal, node, lambda there, order: _bounded(there, node, order)):  # noqa: B023
                return theorem
    return None


def _bounded(context: Context, node: Expr, order: Expr) -> Theorem | None:
    extremum = Extremum(context, node)
    level = order.args[order.args[0] is node]
    if (order.args[0] is node) == (node.op == "Sup"):
        return extremum.bounded_by(level) if order.op == "<=" else _where_attained(extremum, order)
    context.prove(defined(node))
    integers = [x for x in order.free if x.kind is extremum.t.kind and x.sort == extremum.t.sort]
    for point in dict.fromkeys([*extremum.proposals(), *sorted(integers, key=lambda x: x.name), ZERO, ONE]):
        with suppress(*FAILURES):
            if extremum._approach(point) or (
                point not in INFINITIES and all(map(context.holds, extremum.holds(point)))
            ):
                reached = extremum.reaches(point)
                height = reached.conclusion.args[node.op == "Inf"]
                return context.knowing(reached, context.prove(replace(order, {node: height}))).prove(order)
    return None


def _attained(extremum: Extremum) -> Theorem:
    """On a finite range, and for a continuous function on a closed interval."""
    name = {"..": "finite", "[]": "attained"}.get(extremum.domain.op)
    if not name or {*extremum.domain.args} & {*INFINITIES}:
        raise Stuck
    a, b = ends(extremum.domain)
    f, node = lambda_(extremum.t, extremum.body), extremum.node
    found = extremum.context.lemma(f"extrema.{node.op.lower()}_{name}", f=f, a=a, b=b)
    return as_stated(extremum.context, found, exists(extremum.t, extremum.domain, equal(extremum.body, node)))


def _where_attained(extremum: Extremum, goal: Expr) -> Theorem:
    """A goal about the extremum, from the same one about the value where it is attained."""
    attained, node = _attained(extremum).conclusion, extremum.node
    there = extremum.inside.assuming(equation := equal(extremum.body, node))
    if not there.recall(goal):
        extremum.inside.prove(replace(goal, {node: extremum.body}))
        hole = there.fresh("hole", Kind.REAL, goal)
        there.by(rules.congruence, replace(goal, {node: hole}), ((hole, equation),))
    return extremum.context.by(rules.choice, attained, extremum.t, goal)


def by_being_bounded(context: Context, goal: Expr) -> Theorem | None:
    """An extremum is defined where it is attained, or where the function has a plain bound."""
    if goal.args[0].op not in EXTREMA or goal.op != "Defined":
        return None
    extremum = Extremum(context, goal.args[0])
    with suppress(*FAILURES):
        return _where_attained(extremum, goal)
    values = ranges(extremum.inside).range(right_side(extremum.plain))
    end = values and (values.high if extremum.node.op == "Sup" else values.low)
    return (
        extremum.bounded_by(Number(rational(end))) and context.recall(goal)
        if end is not None and is_finite(end)
        else None
    )
