"""Cuts a span where the integrand has a corner, a jump or a singular point."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import product

from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...numerics.ranges import is_finite, rational
from ...polynomial.normal import canonical
from ...semantics.definedness import defined, evaluated_parts, real
from ...terms.build import call, rebuild, replace
from ...terms.logic import RELATIONS, at_most, branches, equal, less, negate, unequal
from ...terms.signatures import KIND_CLAIMS
from ...terms.tree import FALSE, ONE, PI, TRUE, ZERO, Call, E, Expr, Number, as_integer
from ..closed_forms import decide
from ..context import Context, Stuck
from ..ranges import ranges
from .integrands import knows
from .spans import Evaluation, Span

_MOST_CUTS = 24


def in_smooth_pieces(evaluation: Evaluation, body: Expr, span: Span) -> Theorem:
    """The evaluation is given only bodies that are defined on their spans, and have no choice left in them."""
    smooth, chosen = body, []
    while choice := next(filter(None, (_choice(node, span) for node in evaluated_parts(smooth))), None):
        node, condition, if_true, if_false = choice
        span.inside.budget.spend(smooth.size)
        if (point := _first_inside(_edges(condition, span), span)) is not None:
            return span.cut(body, point, partial(in_smooth_pieces, evaluation))
        holds = _throughout(condition, span)
        chosen.append(condition if holds else negate(condition))
        smooth = _selected(replace(smooth, {node: if_true if holds else if_false}))
    if (point := _first_inside(_singular_points(smooth, span), span)) is not None:
        return span.cut(body, point, partial(in_smooth_pieces, evaluation))
    found = evaluation(smooth, span)
    if chosen:
        facts = [span.inside.prove(each) for each in chosen if each.op in RELATIONS]
        span.inside.knowing(*facts).prove(equal(body, smooth))
    return span.same(body, found)


def _choice(node: Expr, span: Span) -> tuple[Expr, Expr, Expr, Expr] | None:
    """A node, a condition, and the node's values where that holds and where it fails."""
    if node.op in RELATIONS or node.op in KIND_CLAIMS:
        return node, node, TRUE, FALSE
    if span.x not in node.free:
        return None
    match node:
        case Call("Abs", (inner,)) if knows(span.inside, real(inner)):
            return node, at_most(0, inner), inner, -inner
        case Call("sign", (inner,)) if knows(span.inside, real(inner)):
            return node, less(0, inner), ONE, Call("Piecewise", (-ONE, less(inner, 0), ZERO, TRUE))
        case Call("**", (base, exponent)) if base is ZERO:
            return node, unequal(exponent, 0), ZERO, ONE
        case Call("Max", (first, second)):
            return node, at_most(second, first), first, second
        case Call("Min", (first, second)):
            return node, at_most(first, second), first, second
        case Call("floor", (inner,)) if whole := levels(inner, span):
            steps = [(Number(n), less(inner, n + 1)) for n in whole]
            return node, TRUE, Call("Piecewise", sum(steps, ())), node
        case Call("ceiling", (inner,)):
            return node, TRUE, -call("floor", -inner), node
    return None


def levels(expr: Expr, span: Span) -> range:
    """The integers from its least value to its greatest, if they are few."""
    values = ranges(span.inside).range(expr) if span.inside.holds(real(expr)) else None
    if not (values and is_finite(values.low) and is_finite(values.high)):
        return range(0)
    low, high = int(rational(values.low).floor()), int(rational(values.high).ceil())
    return range(low, high + 1) if high - low <= _MOST_CUTS else range(0)


def _selected(expr: Expr) -> Expr:
    """Without the branches that a constant condition rules out."""
    if not isinstance(expr, Call) or not expr.args:
        return expr
    if expr.op != "Piecewise":
        return rebuild(expr, [_selected(arg) for arg in expr.args])
    kept = [(value, test) for value, condition in branches(expr) if (test := _selected(condition)) is not FALSE]
    if not kept:
        raise Stuck
    return _selected(kept[0][0]) if kept[0][1] is TRUE else Call("Piecewise", sum(kept, ()))


def _throughout(condition: Expr, span: Span) -> bool:
    if span.x not in condition.free:
        return decide(span.outer, condition)
    for ask, truth in product((Context.holds, knows), (True, False)):
        if ask(span.inside, condition if truth else negate(condition)):
            return truth
    if condition.op in ("<", "<="):  # Its sign may depend on the parameters, or it may be 0 throughout.
        decide(span.outer, span.at(condition, inner_point(span)))
    raise Stuck


def inner_point(span: Span) -> Expr:
    if span.is_finite:
        return (span.low + span.high) / 2
    return {"_up": span.low + 1, "_down": span.high - 1}.get(span.suffix, ZERO)


def _first_inside(points: Iterator[Expr], span: Span) -> Expr | None:
    return next((point for point in map(canonical, points) if span.contains(point)), None)


def _edges(condition: Expr, span: Span) -> Iterator[Expr]:
    if condition.op in RELATIONS and not span.inside.holds(condition) and not span.inside.holds(negate(condition)):
        yield from zeros(gap(condition), span)


def _singular_points(body: Expr, span: Span) -> Iterator[Expr]:
    for node in evaluated_parts(body):
        is_root = node.op == "sqrt" or (node.op == "**" and as_integer(node.args[1]) is None)
        if is_root or (node.op in ("/", "**", "log", "tan") and not span.inside.holds(defined(node))):
            critical = call("cos", *node.args) if node.op == "tan" else node.args[node.op == "/"]
            if span.x in critical.free and not span.inside.holds(unequal(critical, 0)):
                yield from zeros(critical, span)


def zeros(expr: Expr, span: Span) -> Iterator[Expr]:
    """The real zeros that can be solved for."""
    if span.x not in expr.free:
        return
    if span.is_polynomial(expr) and len(coefficients := span.polynomial(expr)) <= 3:
        yield from _roots(coefficients, span)
        return
    for base in (span.factored(expr) if span.is_polynomial(expr) else span.term(expr)).powers:
        with suppress(Stuck):
            yield from _roots(span.polynomial(base), span) if span.is_polynomial(base) else _other_zeros(base, span)


def _roots(coefficients: list[Expr], span: Span) -> list[Expr]:
    if not all(knows(span.outer, real(coefficient)) for coefficient in coefficients):
        return []
    while coefficients[1:] and not decide(span.outer, unequal(coefficients[-1], 0)):
        coefficients = coefficients[:-1]
    match coefficients:
        case [start, slope]:
            return [-start / slope]
        case [c, b, a] if decide(span.outer, at_most(0, spread := canonical((b**2 - 4 * a * c) / (4 * a**2)))):
            return [-b / (2 * a) + side * call("sqrt", spread) for side in (-1, 1)]
    return []


def _other_zeros(base: Expr, span: Span) -> Iterator[Expr]:
    if base.op == "log":
        yield from (*zeros(base.args[0] - 1, span), *zeros(base.args[0], span))
    elif base.op in ("sin", "cos"):
        slope, start = span.line(base.args[0])
        if decide(span.outer, unequal(slope, 0)):
            offset = ZERO if base.op == "sin" else PI / 2
            yield from ((n * PI + offset - start) / slope for n in levels(base.args[0] / PI, span))
    elif base.op in ("sinh", "tanh", "atan", "asin", "erf", "Abs"):
        yield from zeros(base.args[0], span)
    elif base.op == "+" and len(terms := sorted(span.terms(base), key=lambda term: len(term.powers))) == 2:
        level = canonical(-terms[0].coefficient / terms[1].coefficient)
        if not terms[0].powers and len(terms[1].powers) == 1 and knows(span.outer, real(level)):
            [(inner, power)] = terms[1].powers.items()
            if inner.op == "log" and power is ONE:
                yield from zeros(inner.args[0] - call("exp", level), span)
            elif power is not ONE and decide(span.outer, less(0, level)):
                yield from zeros(power - call("log", level) if inner is E else inner - level ** (1 / power), span)
