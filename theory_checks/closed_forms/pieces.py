"""Cuts a range where a summand or an integrand has a corner or a jump."""

from collections.abc import Iterator
from math import ceil, floor

from ..prove import signs
from ..semantics import conditions
from ..terms.build import call, rebuild, replace
from ..terms.logic import RELATIONS, at_most, branches, equal, less, negate, unequal
from ..terms.tree import FALSE, INFINITIES, INFINITY, MINUS_INFINITY, ONE, PI, TRUE, ZERO, Call, Expr
from .terms import Span, is_polynomial
from .work import Stuck

_MOST_CUTS = 24
Piece = tuple[Expr, Span]


def smooth_pieces(body: Expr, span: Span) -> Iterator[Piece]:
    """Ranges that make up the span, each with a body that is the given one there and has no choice left in it."""
    span.work.budget.spend(body.size)
    body = _selected(body)
    choices = (_choice(node, span) for node in _evaluated(body))
    if (choice := next(filter(None, choices), None)) is None:
        yield body, span
        return
    node, condition, chosen, otherwise = choice
    if condition is not TRUE and not span.work.is_defined(condition):
        raise Stuck
    for part, holds in _by_condition(condition, span):
        yield from smooth_pieces(replace(body, {node: chosen if holds else otherwise}), part)


def _evaluated(expr: Expr) -> Iterator[Expr]:
    """Innermost first, the nodes that have a value wherever the tree has."""
    needed = expr.args[1:2] if expr.op == "Piecewise" else expr.args[:1] if expr.op in ("and", "or") else expr.args
    for arg in needed:
        yield from _evaluated(arg)
    yield expr


def _selected(expr: Expr) -> Expr:
    """With the branches dropped that a constant condition rules out."""
    if not isinstance(expr, Call) or not expr.args:
        return expr
    if expr.op != "Piecewise":
        return rebuild(expr, [_selected(arg) for arg in expr.args])
    kept = [(value, test) for value, condition in branches(expr) if (test := _selected(condition)) is not FALSE]
    if not kept:
        raise Stuck
    return _selected(kept[0][0]) if kept[0][1] is TRUE else Call("Piecewise", sum(kept, ()))


def _choice(node: Expr, span: Span) -> tuple[Expr, Expr, Expr, Expr] | None:
    """A node, a relation, and the node's values where that holds and where it fails."""
    if node.op in RELATIONS:
        return node, node, TRUE, FALSE
    if span.x not in node.free:
        return None
    match node:
        case Call("Abs", (inner,)) if span.work.is_defined(inner, real=True):
            return node, at_most(0, inner), inner, -inner
        case Call("sign", (inner,)) if span.work.is_defined(inner, real=True):
            return node, less(0, inner), ONE, Call("Piecewise", (-ONE, less(inner, 0), ZERO, TRUE))
        case Call("Max", (first, second)):
            return node, at_most(second, first), first, second
        case Call("Min", (first, second)):
            return node, at_most(first, second), first, second
        case Call("floor", (inner,)) if not span.is_discrete:
            values = signs.bounds(inner, span.work.facts)
            if values.width < _MOST_CUTS and span.work.is_defined(inner, real=True):
                least = floor(values.low) * ONE
                steps = [(least + j, less(inner, least + j + 1)) for j in range(ceil(values.width) + 2)]
                return node, TRUE, Call("Piecewise", sum(steps, ())), node
    return None


def _by_condition(condition: Expr, span: Span) -> Iterator[tuple[Span, bool]]:
    work = span.work
    if span.x not in condition.free:
        yield span, span.outer.decide(condition)
    elif work.is_evident(condition) or work.is_evident(negate(condition)):
        yield span, work.is_evident(condition)
    elif found := work.attempt(_runs if span.is_discrete else _stretches, condition, span):
        yield from found
    elif work.holds(condition) or work.holds(negate(condition)):
        yield span, work.holds(condition)
    else:
        raise Stuck


def _stretches(condition: Expr, span: Span) -> list[tuple[Span, bool]]:
    """A continuous function keeps its sign between its zeros, so one point speaks for each stretch."""
    gap = condition.args[1] - condition.args[0]
    if not span.work.is_defined(gap, real=True):
        raise Stuck
    parts = cut(span, zeros(gap, span))
    return [(part, span.outer.decide(_at(condition, _inner_point(part), span))) for part in parts]


def _at(condition: Expr, point: Expr, span: Span) -> Expr:
    gap = span.outer.tidy(span.at(condition.args[1] - condition.args[0], point))
    return conditions.tidy(Call(condition.op, (ZERO, gap)))


def _inner_point(span: Span) -> Expr:
    if span.low is MINUS_INFINITY:
        return ZERO if span.high is INFINITY else span.high - 1
    return span.low + 1 if span.high is INFINITY else (span.low + span.high) / 2


def cut(span: Span, points: list[Expr]) -> list[Span]:
    """The stretches that real points cut an interval into."""
    for position, point in enumerate(points):
        pairs = (span.low, point), (point, span.high)
        if all({*pair} & {*INFINITIES} or span.outer.decide(less(*pair)) for pair in pairs):
            return [part for pair in pairs for part in cut(span.between(*pair), points[position + 1 :])]
    return [span]


def zeros(expr: Expr, span: Span) -> list[Expr]:
    """Real points between which a real tree is continuous on the span, and is 0 nowhere or everywhere."""
    work = span.outer
    if span.x not in expr.free:
        return []
    if is_polynomial(expr, span.x) and len(coefficients := span.polynomial(expr)) <= 3:
        return _roots(coefficients, span)
    found = []
    for base, exponent in (span.factored(expr) if is_polynomial(expr, span.x) else span.term(expr)).powers.items():
        if span.x not in base.free and is_polynomial(exponent, span.x):
            # A power of 0 is 0, except where its exponent vanishes.
            found += [] if work.is_plain(unequal(base, 0)) else zeros(exponent, span)
            continue
        if work.integer(exponent) is None:
            raise Stuck
        found += _roots(span.polynomial(base), span) if is_polynomial(base, span.x) else _other_zeros(base, span)
    return found


def _roots(coefficients: list[Expr], span: Span) -> list[Expr]:
    work = span.outer
    if not all(work.is_defined(coefficient, real=True) for coefficient in coefficients):
        raise Stuck
    while len(coefficients) > 1 and not work.is_nonzero(coefficients[-1]):
        coefficients = coefficients[:-1]
    match coefficients:
        case [_]:
            return []
        case [start, slope]:
            return [work.tidy(-start / slope)]
        case [c, b, a]:
            centre, spread = work.tidy(-b / (2 * a)), work.tidy((b**2 - 4 * a * c) / (4 * a**2))
            if not work.decide(at_most(0, spread)):
                return []
            return [work.tidy(centre + side * call("sqrt", spread)) for side in (-1, 1)]
    raise Stuck


def _other_zeros(base: Expr, span: Span) -> list[Expr]:
    if base.op == "log":
        return zeros(base.args[0] - 1, span) + zeros(base.args[0], span)
    if base.op in ("sin", "cos"):
        slope, start = span.line(base.args[0])
        turns = signs.bounds(base.args[0] / PI, span.work.facts)
        if turns.width < _MOST_CUTS and span.work.is_defined(base.args[0], real=True):
            offset = ZERO if base.op == "sin" else PI / 2
            counts = range(floor(turns.low), ceil(turns.high) + 1)
            return [span.outer.quotient(count * PI + offset - start, slope) for count in counts]
    terms = span.terms(base) if base.op == "+" else []
    if len(terms) == 2 and not (constant := min(terms, key=lambda term: len(term.powers))).powers:
        moving = terms[terms[0] is constant]
        level = span.outer.quotient(-constant.coefficient, moving.coefficient)
        match moving.moving:
            case Call("exp", (inner,)) if span.work.is_defined(inner, real=True):
                return zeros(inner - call("log", level), span) if span.outer.decide(less(0, level)) else []
    raise Stuck


def _runs(condition: Expr, span: Span) -> list[tuple[Span, bool]]:
    """A relation that is linear in the index changes only next to its root."""
    work = span.outer
    slope, start = span.line(condition.args[1] - condition.args[0])
    root = work.quotient(-start, slope)
    if not work.is_defined(root, real=True):
        raise Stuck
    up, down = work.tidy(call("ceiling", root)), work.tidy(call("floor", root))
    if condition.op in ("==", "!="):
        cuts, verdicts = [up, down + 1], [condition.op == "!=", condition.op == "==", condition.op == "!="]
        if not work.is_integer(root) and not work.decide(equal(root, down)):
            return [(span, condition.op == "!=")]
    else:
        is_rising = work.decide(less(0, slope))
        cuts, verdicts = [up if is_rising == (condition.op == "<=") else down + 1], [not is_rising, is_rising]
    runs: list[tuple[Span, bool]] = []
    low = span.low
    for first, verdict in zip(cuts, verdicts, strict=False):
        if span.high is not INFINITY and not work.decide(at_most(first, span.high)):
            return [*runs, (span.between(low, span.high), verdict)]
        if work.decide(less(low, first)):
            runs.append((span.between(low, first - 1), verdict))
            low = first
    return [*runs, (span.between(low, span.high), verdicts[-1])]
