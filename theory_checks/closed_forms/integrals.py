"""Closed forms of integrals."""

from functools import partial
from math import ceil, floor

from ..prove import advising as limits
from ..prove import signs
from ..prove.definedness import continuous_where, smooth_where
from ..terms.arithmetic import add
from ..terms.build import substitute
from ..terms.logic import less
from ..terms.tree import HALF, INFINITIES, INFINITY, MINUS_INFINITY, ONE, PI, ZERO, Binder, Expr, as_integer
from ..terms.variables import Variable
from .antiderivatives import BY_PARTS, antiderivative, slope
from .changes import Change, changes
from .integral_lookup import listed
from .integral_table import COMMON, FINITE_PARTS, RARE
from .matching import heads
from .pieces import cut, smooth_pieces, zeros
from .terms import Span, Term, is_polynomial, total
from .waves import factors, linearised, sine_product, without_phases
from .work import Stuck, Work

_DEEPEST = 2
_MOST_HALF_TURNS = 4
_LARGEST_SIMPLIFIED = 60
_VENTURE = 15_000


def integral(node: Binder, work: Work) -> Expr:
    low, high = node.args
    if not all(end in INFINITIES or work.is_defined(end, real=True) for end in node.args):
        raise Stuck
    x = work.facts.fresh(node.variable, node.variable.kind, node)
    body = substitute(node.body, {node.variable: x})
    if is_polynomial(body, x) and not {low, high} & {*INFINITIES}:
        line = Span(work, x, MINUS_INFINITY, INFINITY)
        if line.work.is_defined(body):
            coefficients = enumerate(line.polynomial(body), 1)
            return add(*(scale * (high**power - low**power) / power for power, scale in coefficients))
    for start, end, sign in (low, high, 1), (high, low, -1):
        if _precedes(start, end, work):
            pieces = smooth_pieces(body, Span(work, x, work.tidy(start), work.tidy(end)))
            return sign * add(*(_around_singularities(*piece) for piece in pieces))
    if low in INFINITIES:
        raise Stuck
    return ZERO


def _precedes(start: Expr, end: Expr, work: Work) -> bool:
    if start in INFINITIES or end in INFINITIES:
        return start is not INFINITY and end is not MINUS_INFINITY
    return work.decide(less(start, end))


def _around_singularities(body: Expr, span: Span) -> Expr:
    parts = [span]
    if not span.work.is_defined(body):
        divisors = [node.args[node.op == "/"] for node in span.moving_parts(body) if node.op in ("/", "**", "log")]
        parts = cut(span, [point for divisor in divisors for point in span.work.attempt(zeros, divisor, span) or ()])
        if len(parts) == 1 or not all(part.work.is_defined(body) for part in parts):
            raise Stuck
    return add(*(_value(body, part, _DEEPEST) for part in parts))


def _value(body: Expr, span: Span, depth: int) -> Expr:
    """The body is defined on the span. ``depth`` counts the changes of variable that may still be made."""
    span.work.budget.spend(20 + body.size)
    if span.high is ZERO:
        return _from_zero(body, span, depth)
    if len(span.terms(body)) == 1 and not heads(body, span.x) - {"sin", "log"}:
        return _term_by_term(body, span, depth)
    return span.work.first((_as_one_product, _of_waves, _term_by_term, _all_together), body, span, depth)


def _as_one_product(body: Expr, span: Span, depth: int) -> Expr:
    """Multiplying out could hide the weight of an orthogonal polynomial."""
    return listed(COMMON, span.term(body), span)


def _of_waves(body: Expr, span: Span, depth: int) -> Expr:
    """The terms of a long trigonometric polynomial share their frequencies, so these are collected first."""
    terms = span.terms(body)
    if len(terms) < 3 or not span.is_finite or "sin" not in heads(body, span.x):
        raise Stuck
    if not all(is_polynomial(term.without(*factors(term, "sin", "cos")).moving, span.x) for term in terms):
        raise Stuck
    collected = span.terms(add(*(span.work.attempt(linearised, term, span) or term.tree for term in terms)))
    return _by_antiderivative(total(collected), span)


def _term_by_term(body: Expr, span: Span, depth: int) -> Expr:
    methods = (
        lambda term: listed(COMMON, term, span),
        lambda term: _dirichlet(term, span),
        lambda term: _by_antiderivative(term.tree, span),
        lambda term: listed(RARE, term, span),
        lambda term: _value(linearised(term, span), span, depth),
        lambda term: _by_symmetry(term.tree, span, depth),
        lambda term: _value(without_phases(term, span), span, depth),
        lambda term: _in_parts(term, span, [ZERO], depth),
        lambda term: _value(span.with_logarithms_apart(term), span, depth),
        lambda term: _by_change_of_variable(term.tree, span, depth),
        lambda term: _in_parts(term, span, _turning_points(term, span), depth),
        lambda term: _by_parts(term, span, depth // _DEEPEST),
    )
    return add(*(span.work.first(methods, term) for term in span.terms(body)))


def _all_together(body: Expr, span: Span, depth: int) -> Expr:
    """The integrals of the terms may diverge, though theirs together does not."""
    if len(span.terms(body)) < 2:
        raise Stuck
    methods = (
        lambda: listed(RARE, span.term(body), span),
        lambda: _by_finite_parts(body, span),
        lambda: _by_antiderivative(body, span),
        lambda: _by_change_of_variable(body, span, depth // _DEEPEST),
    )
    return span.work.first(methods)


def _dirichlet(term: Term, span: Span) -> Expr:
    if (span.low, span.high) != (ZERO, INFINITY):
        raise Stuck
    return sine_product(term, span)


def _by_finite_parts(body: Expr, span: Span) -> Expr:
    """Hadamard's finite part is linear, and is the integral wherever that converges."""
    if (span.low, span.high) != (ZERO, INFINITY):
        raise Stuck
    value = add(*(listed([*FINITE_PARTS, *COMMON, *RARE], term, span) for term in span.terms(body)))
    if not _is_integrable_at(body, span, ZERO, 1):
        raise Stuck
    span.work.note("{} converges at 0, so it is the sum of the finite parts of its terms", span.operator(body))
    return value


def _is_integrable_at(body: Expr, span: Span, end: Expr, side: int) -> bool:
    """By comparison with a power."""
    gauge = span.x**2 if end in INFINITIES else (side * (span.x - end)) ** (HALF + HALF / 2)
    found = limits.limit(
        gauge * body, span.x, end, 0 if end in INFINITIES else side, span.outer.facts, span.work.budget
    )
    return found is not None and found not in INFINITIES


def _is_continuous(body: Expr, variable: Variable, outer: Work) -> bool:
    work = outer.within(outer.facts.declare(variable))
    return work.is_defined(body) and work.holds(continuous_where(body, variable.symbol, work.facts))


def _exists(body: Expr, span: Span) -> bool:
    if span.is_finite and _is_continuous(body, Variable.closed(span.x, span.low, span.high), span.outer):
        return True
    if not _is_continuous(body, Variable(span.x, span.low, span.high), span.outer):
        return False
    return _is_integrable_at(body, span, span.low, 1) and _is_integrable_at(body, span, span.high, -1)


def _by_symmetry(body: Expr, span: Span, depth: int) -> Expr:
    """An integral that exists is that of the mean of its body and the body's mirror image."""
    work, x = span.work, span.x
    if not span.is_finite and (span.low, span.high) != (MINUS_INFINITY, INFINITY):
        raise Stuck
    mirrored = span.at(body, span.low + span.high - x if span.is_finite else -x)
    mean = total(span.terms((body + mirrored) / 2))
    may_cancel = len(span.terms(mean)) > 1 and mean.size <= _LARGEST_SIMPLIFIED
    if may_cancel and x not in (plain := work.simplify(mean)).free:
        mean = plain
    is_simpler = x not in mean.free or (
        x in span.term(body).powers and all(x not in t.powers for t in span.terms(mean))
    )
    if not is_simpler or (x in mean.free and (not depth or len(span.terms(mean)) > 1)):
        raise Stuck
    if not _exists(body, span):
        raise Stuck
    work.note("by symmetry, {} is {}", span.operator(body), span.operator(mean))
    return _value(mean, span, max(depth - 1, 0))


def _by_antiderivative(body: Expr, span: Span) -> Expr:
    primitive = antiderivative(body, span)
    value = _rise(primitive, body, span)
    span.work.note("{} has the smooth antiderivative {} between {} and {}", body, primitive, span.low, span.high)
    return value


def _by_parts(term: Term, span: Span, depth: int) -> Expr:
    for base, power in term.powers.items():
        is_eased = (base is span.x or base.op in BY_PARTS) and (as_integer(power) or 0) > 0 and len(term.powers) > 1
        if depth and is_eased and (rest := span.work.attempt(antiderivative, term.without(base).tree, span, 1)):
            remainder = rest * slope(base**power, span)
            rise = _rise(rest * base**power, term.tree + remainder, span)
            span.work.note("by parts, {} is {} - {}", span.operator(term.tree), rise, span.operator(remainder))
            return rise - _value(remainder, span, depth - 1)
    raise Stuck


def _rise(primitive: Expr, body: Expr, span: Span) -> Expr:
    """The integral of the body, once the primitive is shown to be smooth and to have it for its derivative."""
    work, found = span.work, slope(primitive, span)
    is_real = bool(heads(primitive, span.x)) and work.is_real_throughout(primitive)
    if not (work.is_defined(primitive) and work.holds(smooth_where(primitive, span.x, is_real))):
        raise Stuck
    if not (work.is_defined(found) and work.is_defined(body) and work.is_zero(found - body)):
        raise Stuck
    return _at_end(primitive, span, span.high, -1) - _at_end(primitive, span, span.low, 1)


def _at_end(primitive: Expr, span: Span, end: Expr, side: int) -> Expr:
    work = span.outer
    if end not in INFINITIES:
        value = span.at(primitive, end)
        reaching = Variable(span.x, span.low, span.high, low_open=side < 0, high_open=side > 0)
        is_smooth = work.is_defined(value) and work.is_plain(span.at(smooth_where(primitive, span.x), end))
        if is_smooth or (work.is_defined(value) and _is_continuous(primitive, reaching, work)):
            return value
    found = limits.limit(primitive, span.x, end, 0 if end in INFINITIES else side, work.facts, work.budget)
    if found is None or found in INFINITIES:
        raise Stuck
    return found


def _turning_points(term: Term, span: Span) -> list[Expr]:
    turns = signs.bounds(span.x / PI, span.work.facts)
    if "sin" not in heads(term.moving, span.x) or turns.width > _MOST_HALF_TURNS:
        return []
    step = ONE if turns.width > 1.5 else HALF
    return [count * step * PI for count in range(2 * floor(turns.low), 2 * ceil(turns.high) + 1)]


def _in_parts(term: Term, span: Span, points: list[Expr], depth: int) -> Expr:
    """Cut at some points, and bring each part to start at 0."""
    inside = [
        p for p in points if all(span.outer.holds(less(*pair)) for pair in _finite((span.low, p), (p, span.high)))
    ]
    if not inside:
        raise Stuck
    parts = cut(span, inside)
    span.work.note("{} is taken in {} parts", span.operator(term.moving), len(parts))
    return term.coefficient * add(*(_from_zero(term.moving, part, depth) for part in parts))


def _finite(*pairs: tuple[Expr, Expr]) -> list[tuple[Expr, Expr]]:
    return [pair for pair in pairs if not {*pair} & {*INFINITIES}]


def _from_zero(body: Expr, span: Span, depth: int) -> Expr:
    length = span.high - span.low if span.is_finite else INFINITY
    point = -span.x if span.high is ZERO else span.low + span.x
    return _value(span.at(body, point), span.between(ZERO, length), depth)


def _by_change_of_variable(body: Expr, span: Span, depth: int) -> Expr:
    if not depth:
        raise Stuck
    return span.work.first((partial(_changed, change) for change in changes(body, span)), body, span, depth - 1)


def _changed(change: Change, body: Expr, span: Span, depth: int) -> Expr:
    if not all(end in INFINITIES or span.outer.is_defined(end) for end in (change.low, change.high)):
        raise Stuck
    other = span.between(change.low, change.high)
    new = other.work.tidy(change.body * change.speed)
    if len(other.terms(new)) > 1:
        new = other.work.simplify(new)
    span.work.note("with {} for {}, {} is {}", change.point, span.x, span.operator(body), other.operator(new))
    with span.work.budget.at_most(_VENTURE * (depth + 1)):
        return _value(new, other, depth)
    raise Stuck
