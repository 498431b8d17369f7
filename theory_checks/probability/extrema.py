"""Suprema and infima in closed form: a point is proposed, and then shown to be the best."""

from collections.abc import Iterator
from contextlib import suppress
from math import inf

from ..algebra import factored
from ..budget import Budget
from ..prove.advising import limit
from ..prove.cases import evaluated_parts
from ..prove.definedness import continuous_where, smooth_where
from ..prove.facts import Facts
from ..prove.proof import Proof
from ..prove.scope import first, resting_on
from ..semantics.calculus import NoDerivative, derivative
from ..tactics.solving import solutions
from ..terms.build import call, replace, substitute
from ..terms.logic import ORDERS, all_of, at_most, conjuncts, equal, negate
from ..terms.sets import ends as ends_of
from ..terms.sets import interval, is_closed_interval
from ..terms.tree import FALSE, INFINITIES, INFINITY, TRUE, ZERO, Binder, Expr, Kind, Number, Symbol, walk
from ..terms.variables import Variable
from .events import is_threshold, solved
from .expectations import without_expectations
from .knowledge import cases, decided, has, is_real, plainer, proof_of, shown
from .terms import Unsuited

_STEP_WORK = 40_000
_PROPOSING_WORK = 20_000


class Extremum:
    """A supremum or an infimum of a function that is defined and real on an interval that is not empty."""

    def __init__(self, node: Binder, facts: Facts) -> None:
        self.facts, self.sign = facts, 1 if node.op == "Sup" else -1
        if not is_closed_interval(node.args[0]):
            raise Unsuited
        node = Binder(node.op, node.variable, node.body, ends_of(node.args[0]))
        self.low, self.high = node.args
        self.range = Variable.closed(node.variable, *node.args)
        self.inside, self.t, body = facts.under(self.range, node.body)
        self.range = self.inside.variables[-1]
        self.body = in_closed_form(without_expectations(body, self.inside), self.inside)
        ends = [end for end in node.args if end not in INFINITIES]
        is_sound = all(is_real(end, facts) for end in ends) and (not ends[1:] or shown(at_most(*ends), facts))
        if not is_sound or self.low is INFINITY or self.high is -INFINITY or not is_real(self.body, self.inside):
            raise Unsuited

    def at(self, point: Expr) -> Expr:
        return substitute(self.body, {self.t: point})

    def beats(self, better: Expr, worse: Expr, op: str = "<=") -> Expr:
        return call(op, worse, better) if self.sign > 0 else call(op, better, worse)

    def holds(self, point: Expr) -> Expr:
        """That the point is in the interval. An order is defined only between reals, so this says that it is real."""
        bounds = self.range.bounds or (at_most(self.t, self.t),)
        return all_of(*(substitute(bound, {self.t: point}) for bound in bounds))

    def proposals(self) -> list[Expr]:
        """Stationary points and kinks, and then the ends."""
        budget, found = Budget(inf), []
        kinks = [n.args[0] - (n.args[1] if n.args[1:] else 0) for n in walk(self.body) if n.op in ("Abs", "Max", "Min")]
        with suppress(NoDerivative), budget.at_most(_PROPOSING_WORK):
            for smooth in _smooth_parts(self.body, self.t):
                slope = derivative(smooth, self.t)
                for factor in [slope, *(f for f, power in factored(slope, self.inside, budget)[1] if power > 0)]:
                    found += solutions(factor, self.t) or _exponential_roots(factor, self.t, self.inside)
        found += [root for kink in kinks for root in solutions(kink, self.t)]
        points = (plainer(point, self.facts) if is_real(point, self.facts) else point for point in found)
        return list(dict.fromkeys([*(p for p in points if self.t not in p.free), self.low, self.high]))[:12]

    def value(self, facts: Facts, points: list[Expr]) -> Expr:
        """By cases, if one point does not serve for all values of the parameters."""
        for position, point in enumerate(points):
            when = TRUE if point in (self.low, self.high) else decided(self.holds(point), facts)
            if when is FALSE or not is_real(when, facts):
                continue
            if (best := self._best(point, facts.assume(when))) is not None:
                parts, others = conjuncts(when), points[position + 1 :]
                for k in reversed(range(len(parts))):
                    best = cases(parts[k], best, self.value(facts.assume(*parts[:k], negate(parts[k])), others))
                return best
        return self._by_a_sign(facts, points)

    def _by_a_sign(self, facts: Facts, points: list[Expr]) -> Expr:
        """Which of two points is better may depend on the parameters."""
        usable = [p for p in points if p not in INFINITIES and shown(self.holds(p), facts)]
        if len(usable) > 1:
            best = call("Max" if self.sign > 0 else "Min", *map(self.at, usable))
            if proof_of(self.beats(best, self.body), facts.declare(self.range), _STEP_WORK):
                return best
        raise Unsuited

    def _best(self, point: Expr, facts: Facts) -> Expr | None:
        if (height := self.height(point, facts)) is None:
            return None
        inside = facts.declare(self.range)
        is_best = (point not in INFINITIES and self._is_best_by_shape(point, facts, inside)) or proof_of(
            self.beats(height, self.body), inside, _STEP_WORK
        )
        return height if is_best else None

    def height(self, point: Expr, facts: Facts) -> Expr | None:
        """The value at a point of the interval, or the finite limit at an infinite end."""
        if point not in INFINITIES:
            return plainer(self.at(point), facts) if is_real(self.at(point), facts) else self.at(point)
        budget = Budget(inf)
        with budget.at_most(_PROPOSING_WORK):
            found = limit(self.body, self.t, point, 0, facts, budget)
            return None if found in INFINITIES else found
        return None

    def _is_best_by_shape(self, point: Expr, facts: Facts, inside: Facts) -> bool:
        """A smooth concave function is largest where it is stationary."""
        with suppress(NoDerivative):
            slope = derivative(self.body, self.t)
            return (
                shown(equal(substitute(slope, {self.t: point}), 0), facts)
                and shown(smooth_where(self.body, self.t), inside)
                and proof_of(self.beats(ZERO, derivative(slope, self.t)), inside, _STEP_WORK) is not None
            )
        return False


def _smooth_parts(body: Expr, t: Symbol) -> list[Expr]:
    kink = next((node for node in walk(body) if node.op in ("Abs", "Max", "Min") and t in node.free), None)
    if kink is None:
        return [body]
    sides = kink.args if kink.args[1:] else (kink.args[0], -kink.args[0])
    return [part for side in sides for part in _smooth_parts(replace(body, {kink: side}), t)][:4]


def _exponential_roots(expr: Expr, t: Symbol, facts: Facts) -> list[Expr]:
    growth = facts.fresh("growth", Kind.REAL)
    known = facts.declare(Variable(growth, ZERO, INFINITY))
    in_growth = plainer(substitute(expr, {t: call("log", growth)}), known) if has(expr, "exp") else ZERO
    return [call("log", root) for root in solutions(in_growth, growth)] if growth in in_growth.free else []


def in_closed_form(expr: Expr, facts: Facts) -> Expr:
    """With the value of each extremum that is always evaluated, where one is found."""
    found: dict[Expr, Expr] = {}
    for node in _extrema(expr):
        with suppress(Unsuited):
            extremum = Extremum(node, facts)
            found[node] = extremum.value(facts, extremum.proposals())
    return replace(expr, found) if found else expr


def _extrema(expr: Expr) -> Iterator[Binder]:
    return (node for node in evaluated_parts(expr) if isinstance(node, Binder) and node.op in ("Sup", "Inf"))


def by_every_point(goal: Expr, facts: Facts, work: float) -> Proof | None:
    """A supremum is below a level if every value is; and above it if it is finite and one value is."""
    for node in _extrema(goal) if goal.op in ORDERS else ():
        with suppress(Unsuited):
            extremum, value = Extremum(node, facts), facts.fresh("extremum", Kind.REAL, goal)
            with_value = facts.declare(Variable(value))
            shaped = in_closed_form(replace(goal, {node: value}), with_value)
            if is_real(shaped, with_value) and is_threshold(relation := solved(shaped, value, with_value), value):
                is_upper = relation.args[0] is value
                method = _bounds_all if is_upper == (extremum.sign > 0) else _is_passed
                proof = method(extremum, relation.op, relation.args[is_upper], work)
                if proof := resting_on([proof], "extremum", "{}", goal):
                    return proof
    return None


def _bounds_all(extremum: Extremum, op: str, level: Expr, work: float) -> Proof | None:
    """A strict bound passes to the supremum only where that is attained."""
    t, inside = extremum.t, extremum.inside
    is_compact = not {extremum.low, extremum.high} & {*INFINITIES}
    if op == "<" and not (is_compact and shown(continuous_where(extremum.body, t, inside), inside)):
        return None
    return proof_of(extremum.beats(level, extremum.body, op), inside, work)


def _is_passed(extremum: Extremum, op: str, level: Expr, work: float) -> Proof | None:
    facts, points = extremum.facts, extremum.proposals()
    on_an_interval = Binder(
        "Sup" if extremum.sign > 0 else "Inf", extremum.t, extremum.body, (interval(extremum.low, extremum.high),)
    )
    ceilings = (extremum.beats(Number(extremum.sign * size), extremum.body) for size in (0, 1))
    if not is_real(on_an_interval, facts) and not any(shown(ceiling, extremum.inside) for ceiling in ceilings):
        return None
    heights = (extremum.height(p, facts) for p in points if p in INFINITIES or shown(extremum.holds(p), facts))
    return first(proof_of(extremum.beats(height, level, op), facts, work / 4) for height in heights if height)
