"""Bounds a sum or a product that has no closed form, and shows that a series converges."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...numerics.ranges import is_finite, rational
from ...polynomial.forms import Atom
from ...polynomial.normal import canonical, standardised
from ...semantics.definedness import defined, evaluated_parts, real
from ...terms.arithmetic import multiply
from ...terms.binding import bind
from ...terms.build import call, lambda_
from ...terms.logic import at_most, less
from ...terms.sorts import shape
from ...terms.tree import INFINITY, ONE, Expr, Kind, Number, Operand, Symbol, walk
from ..closed_forms import closed_form, closed_forms_in
from ..context import FAILURES, Context, Stuck
from ..instances import opaque_terms
from ..ranges import ranges
from ..rewriting import rewritten, right_side, simplified
from ..signs import form_of_gap
from ..univariate import coefficient
from .operators import Operator, operators_in
from .recurrences import by_recurrences
from .values import closed

Estimate = Callable[[], Theorem]
_SPECIAL = ("loggamma", "digamma", "zeta", "polylog", "hyper", "rf", "gamma")
"""A closed form with one of these may be harder to bound than its sum."""


def by_an_estimate(context: Context, goal: Expr) -> Theorem | None:
    """Each estimate becomes a fact, which is then used as a hypothesis is in an induction."""
    form = form_of_gap(context, goal)
    for node in operators_in(form.tree):
        value = closed_form(context, node)
        if shape(node) or (value and not any(part.op in _SPECIAL for part in walk(right_side(value)))):
            continue
        is_modulus = call("Abs", node) in evaluated_parts(form.tree)
        slope = coefficient(form, Atom(node))
        sides = [-side for side in (1, -1) if slope and context.holds(at_most(0, side * slope.tree))] or [1, -1]
        operator = Operator(context, node, goal)
        for estimate in _estimates(operator, goal, [0] if is_modulus else sides):
            with suppress(*FAILURES):
                bounds = [with_closed_forms(context, part, node) for part in context.parts(estimate())]
                if len((there := context.knowing(*bounds)).facts) > len(context.facts):
                    return by_recurrences(there, goal, rounds=1, insists=False)
    return None


def with_closed_forms(context: Context, bound: Theorem, node: Expr) -> Theorem:
    equations = [each for each in closed_forms_in(context, bound.conclusion) if each.conclusion.args[0] is not node]
    return rewritten(context, bound.conclusion, equations) if equations else bound


def _law(operator: Operator, name: str, /, **values: Operand) -> Estimate:
    return partial(operator.law, f"sum_estimates.{operator.topic}_{name}", **values)


def _estimates(operator: Operator, goal: Expr, sides: list[int]) -> Iterator[Estimate]:
    """From above for side 1, from below for side -1, and of the modulus for side 0."""
    if operator.node.op == "Product":
        yield from [_law(operator, "exponential")] * (1 in sides)
        yield partial(operator.law, "through_logarithms")
        return
    if size := _without_alternation(operator):
        yield _law(operator, "alternating", g=size[1], c=size[0])
    for side in sides:
        if side > 0 and operator.node.is_plain:
            yield from _by_chernoff(operator)
        if side and operator.node.is_plain:
            yield from _by_integrals(operator)
        for envelope in _envelopes(operator, side):
            yield partial(_compared, operator, envelope, side)
        if side and operator.is_finite and operator.node.is_plain:
            yield partial(_extended, operator, side)
        if side > 0 and operator.node.is_plain:
            yield partial(_by_ratio, operator)
        if side < 0:
            indices = (term.args[1] for term in opaque_terms(goal) if term.op in ("apply", "index"))
            yield from (_law(operator, "one_term", c=c) for c in dict.fromkeys([*indices, operator.low]))


def _factors(term: Expr) -> list[Expr]:
    if term.op == "/":
        return [*_factors(term.args[0]), *(1 / factor for factor in _factors(term.args[1]))]
    if term.op == "-":
        return [-ONE, *_factors(term.args[0])]
    return [factor for arg in term.args for factor in _factors(arg)] if term.op == "*" else [term]


def _without_alternation(operator: Operator) -> tuple[Expr, Expr] | None:
    """The sign of the first term, and the size of each."""
    k, sign = operator.k, (-ONE) ** (operator.k - operator.low)
    if not any(node.op == "**" and node.args[0] is -ONE and k in node.free for node in walk(operator.body)):
        return None
    for first in ONE, -ONE, (-ONE) ** operator.low, -((-ONE) ** operator.low):
        if operator.inside.holds(at_most(0, size := canonical(operator.body * sign * first))):
            return first, size
    return None


def _envelopes(operator: Operator, side: int) -> Iterator[Expr]:
    """The term with a number for its waves, or for one bounded factor; then an end term, or the term's modulus."""
    inside, k, factors = operator.inside, operator.k, _factors(operator.body)
    moving = [factor for factor in factors if k in factor.free]
    waves = tuple(factor for factor in moving if not inside.holds(at_most(0, factor)))
    for dropped in dict.fromkeys(filter(None, [waves, *((factor,) for factor in moving if moving[1:])])):
        part, kept = multiply(*dropped), multiply(*(factor for factor in factors if factor not in dropped))
        values = ranges(inside).range(part if side else call("Abs", part)) if inside.holds(real(part)) else None
        is_signed = inside.holds(at_most(0, kept))
        if values and is_finite(end := values.low if side < 0 else values.high) and (is_signed or not side):
            yield Number(rational(end)) * (kept if is_signed else call("Abs", kept))
    if not side:
        yield right_side(simplified(inside, call("Abs", operator.body)))
    elif operator.is_finite and operator.node.is_plain:
        ends = map(operator.at, (operator.low, operator.high))
        yield from (term for term in ends if not inside.samples.refute(at_most(side * operator.body, side * term)))


def _compared(operator: Operator, envelope: Expr, side: int) -> Theorem:
    if side < 0:
        return _law(operator.over(envelope), "term_by_term", g=operator.body)()
    return _law(operator, "term_by_term" if side else "triangle", g=envelope)()


def _extended(operator: Operator, side: int) -> Theorem:
    endless = operator.over(high=INFINITY)
    if not endless.inside.holds(at_most(0, side * operator.body)):
        raise Stuck
    closed(operator.context, endless.node)
    return operator.law("sum_estimates.partial_sum", c=side)


def _real_variable(operator: Operator) -> Symbol:
    return operator.context.fresh("t", Kind.REAL, operator.node, operator.k)


def _by_integrals(operator: Operator) -> Iterator[Estimate]:
    """From the first term on, from one before it, and after a few more."""
    t = _real_variable(operator)
    body = operator.at(t)
    changes = operator.inside.samples.signs(operator.at(operator.k + 1) - operator.body)
    if len(changes) != 1 or any(node.op in ("gamma", "binomial", "Sum") for node in walk(body)):
        return
    direction = changes.pop()

    start, end = (operator.context.fresh(name, Kind.REAL, operator.node) for name in "su")

    def monotone(there: Context, goal: Expr) -> Theorem | None:
        if goal.op == "ForAll":
            return there.by(rules.generalisation, goal, end, each=monotone)
        found = there.lemma("calculus.increasing", f=lambda_(t, direction * body), a=start, b=end)
        return there.by(rules.combination, goal, ((ONE, ((found.conclusion, 1),)),))

    def estimate(low: Expr) -> Theorem:
        moved = operator.over(low=canonical(low))
        if moved.is_finite and not operator.context.holds(at_most(moved.low, moved.high)):
            raise Stuck
        closed(operator.context, standardised(bind("Integral", t, body, moved.low, moved.high)))
        name = f"sum_estimates.{operator.topic}_{'increasing' if direction > 0 else 'decreasing'}"
        return moved.law(name, monotone, start, f=lambda_(t, body))

    for low in operator.low, operator.low - 1, operator.low + 3:
        if operator.context.holds(defined(operator.at(low))):
            yield partial(estimate, low)


def _by_ratio(operator: Operator) -> Theorem:
    context, inside, k = operator.context, operator.inside, operator.k
    if not inside.holds(less(0, operator.body)):
        raise Stuck
    ratio = right_side(simplified(inside, operator.at(k + 1) / operator.body))
    largest = operator.at(operator.low, ratio)
    if 1 in inside.samples.signs(ratio - largest):
        largest = _limit(operator, ratio)
    if context.samples.refute(less(largest, 1)):
        raise Stuck
    return _law(operator, "ratio", q=largest)()


def _limit(operator: Operator, term: Expr) -> Expr:
    t = _real_variable(operator)
    return right_side(closed(operator.context, standardised(bind("Limit", t, operator.at(t, term), INFINITY, -1))))


def _by_chernoff(operator: Operator) -> Iterator[Estimate]:
    """For the head or the tail of a binomial or exponential series. The tilt is the best, or a plainer one."""
    k, factors = operator.k, _factors(operator.body)
    for weight in (
        f for f in factors if canonical(f) is 1 / call("gamma", k + 1) or (f.op == "binomial" and f.args[1] is k)
    ):
        rest = multiply(*(factor for factor in factors if factor is not weight))
        if not operator.inside.holds(less(0, rest)):
            return
        x, c = (
            right_side(simplified(operator.inside, tree))
            for tree in (operator.at(k + 1, rest) / rest, operator.at(0, rest))
        )
        n = weight.args[0] if weight.op == "binomial" else None
        is_tail = not operator.is_finite or operator.high is n
        edge, name = operator.low if is_tail else operator.high, "binomial" if n else "poisson"
        for t in () if k in x.free else [edge / n, edge / (n - edge), x] if n else [edge, x]:
            if operator.context.holds(less(0, t)) and operator.context.holds(
                at_most(x, t) if is_tail else at_most(t, x)
            ):
                yield _law(operator, f"{name}_{'tail' if is_tail else 'head'}", c=c, x=x, t=t, n=n or 0)


def by_comparison(context: Context, goal: Expr) -> Theorem | None:
    """That a series or an infinite product converges."""
    [node] = goal.args
    if node.op not in ("Sum", "Product") or node.args[1] is not INFINITY:
        return None
    operator = Operator(context, node)
    operator.inside.prove(defined(operator.body))
    for test in _tests(operator) if node.op == "Sum" else [_law(operator, "exponential")]:
        with suppress(*FAILURES):
            test()
            return context.recall(goal)
    return None


def _tests(operator: Operator) -> Iterator[Estimate]:
    t = _real_variable(operator)
    if not operator.inside.holds(at_most(0, operator.body)):
        envelopes = (each for each in _envelopes(operator, 0) if each.op != "Abs")
        yield from (partial(_compared, operator, each, 0) for each in envelopes)
    if size := _without_alternation(operator):
        yield partial(operator.law, "sum_estimates.alternating_test", g=lambda_(t, operator.at(t, size[1])), c=size[0])
    elif operator.node.is_plain:
        power_test = partial(operator.law, "sum_estimates.power_test", f=lambda_(t, operator.at(t)))
        yield partial(power_test, p=2)
        modulus = operator.body if operator.inside.holds(less(0, operator.body)) else call("Abs", operator.body)
        yield lambda: power_test(p=(1 - _limit(operator, call("log", modulus) / call("log", operator.k))) / 2)
        yield from (partial(_compared, operator, each, 0) for each in _envelopes(operator, 1))
        yield from _by_integrals(operator)
