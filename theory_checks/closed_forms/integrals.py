"""Closed forms of integrals."""

from collections.abc import Iterator
from functools import partial
from math import ceil, floor

from .. import limits
from ..language.arithmetic import add
from ..language.build import call, substitute
from ..language.calculus import NoDerivative, derivative
from ..language.logic import all_of, at_most, less
from ..language.tree import HALF, INFINITIES, INFINITY, MINUS_INFINITY, ONE, PI, ZERO, Binder, E, Expr, Number
from ..prove import signs
from ..prove.definedness import smooth_where
from .antiderivatives import antiderivative
from .integral_table import COMMON, RARE
from .matching import Family, Use, heads, pattern
from .pieces import cut, smooth_pieces, zeros
from .terms import Span, Term, is_polynomial, total
from .waves import linearised, sine_product
from .work import Stuck, Work

_MOST_CHANGES = 2
_MOST_QUARTERS = 8


def integral(node: Binder, work: Work) -> Expr:
    low, high = node.args
    if not all(end in INFINITIES or work.is_defined(end, real=True) for end in node.args):
        raise Stuck
    x = work.facts.fresh(node.variable.name, node.variable.kind, node)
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
    return add(*(_value(body, part, _MOST_CHANGES) for part in parts))


def _value(body: Expr, span: Span, changes: int) -> Expr:
    """The body is defined on the span. ``changes`` counts the changes of variable and cuts that may still be made."""
    span.work.budget.spend(20 + body.size)
    if span.high is ZERO:
        return _from_zero(body, span, changes)
    return span.work.first((_as_one_product, _term_by_term, _by_frullani, _by_antiderivative), body, span, changes)


def _as_one_product(body: Expr, span: Span, changes: int) -> Expr:
    """Multiplying out could hide the weight of an orthogonal polynomial, or part terms whose integrals diverge."""
    if len(span.terms(body)) < 2 and not heads(body, span.x) - {"sin", "log"}:
        raise Stuck
    return _listed(COMMON, span.term(body), span)


def _term_by_term(body: Expr, span: Span, changes: int) -> Expr:
    methods = (
        lambda term: _listed(COMMON, term, span),
        lambda term: _by_antiderivative(term.tree, span, changes),
        lambda term: _listed(RARE, term, span),
        lambda term: _dirichlet(term, span),
        lambda term: _value(linearised(term, span), span, changes),
        lambda term: _by_halves(term, span, changes),
        lambda term: _by_change_of_variable(term, span, changes),
    )
    terms = span.terms(body)
    found = span.work.attempt(lambda: add(*(span.work.first(methods, term) for term in terms)))
    if found is None and len(terms) > 1:
        return _listed(RARE, span.term(body), span)
    if found is None:
        raise Stuck
    return found


def _listed(table: list[Family], term: Term, span: Span) -> Expr:
    functions = heads(term.moving, span.x)
    families = [family for family in table if family.heads == functions]
    for ends in dict.fromkeys(family.ends for family in families):
        standard = span.between(*ends)
        for point, speed in _affine_maps(span, *ends):
            mapped = standard.term(span.at(term.moving, point)) if point is not span.x else Term(ONE, term.powers)
            for family in families:
                for values in family.instances(mapped, standard) if family.ends == ends else ():
                    value = speed * mapped.coefficient * substitute(pattern(family.value), values)
                    change = "" if point is span.x else f"with {point} for {span.x}, "
                    span.work.note("{}: {}{}", span.operator(term.moving), change, Use(family, values))
                    return term.coefficient * value
    raise Stuck


def _affine_maps(span: Span, low: Expr, high: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Ways of running through the span as the variable goes from low to high, each with its speed."""
    x, infinite = span.x, sum(end in INFINITIES for end in (span.low, span.high))
    if infinite != sum(end in INFINITIES for end in (low, high)):
        return
    if infinite:
        yield (x if infinite == 2 else span.low + x if span.high is INFINITY else span.high - x), ONE
        return
    speed = span.outer.tidy((span.high - span.low) / (high - low))
    yield span.outer.tidy(span.low - speed * low) + speed * x, speed
    yield span.outer.tidy(span.high + speed * low) - speed * x, speed


def _dirichlet(term: Term, span: Span) -> Expr:
    if (span.low, span.high) != (ZERO, INFINITY):
        raise Stuck
    return sine_product(term, span)


def _by_frullani(body: Expr, span: Span, changes: int) -> Expr:
    """Exponentials or cosines over t, whose poles at 0 cancel (GR 3.434.2, 3.784.1)."""
    if (span.low, span.high) != (ZERO, INFINITY):
        raise Stuck
    terms, parts = span.terms(body), []
    for term in terms:
        wave = term.without(span.x).moving
        if term.powers.get(span.x) is not -ONE or wave.op not in ("exp", "cos"):
            raise Stuck
        rate, start = span.line(-wave.args[0] if wave.op == "exp" else wave.args[0])
        span.outer.require("b == 0 and " + ("re(a) > 0" if wave.op == "exp" else "a > 0"), a=rate, b=start)
        parts.append(-term.coefficient * call("log", rate))
    if not span.outer.is_zero(add(*(term.coefficient for term in terms))):
        raise Stuck
    span.work.note("{} is one of Frullani's integrals", span.operator(body))
    return add(*parts)


def _by_antiderivative(body: Expr, span: Span, changes: int) -> Expr:
    primitive, work = antiderivative(body, span), span.work
    try:
        slope = derivative(primitive, span.x)
    except NoDerivative:
        raise Stuck from None
    is_real = bool(heads(primitive, span.x)) and work.is_defined(primitive, real=True)
    smoothness = smooth_where(primitive, span.x, is_real)
    if not (work.is_defined(primitive) and work.holds(smoothness) and work.is_defined(slope)):
        raise Stuck
    if not work.is_zero(slope - body):
        raise Stuck
    value = _at_end(primitive, span, span.high, -1) - _at_end(primitive, span, span.low, 1)
    work.note("{} has the smooth antiderivative {} between {} and {}", body, primitive, span.low, span.high)
    return value


def _at_end(primitive: Expr, span: Span, end: Expr, side: int) -> Expr:
    work = span.outer
    if end not in INFINITIES:
        value = span.at(primitive, end)
        if work.is_defined(value) and work.holds(span.at(smooth_where(primitive, span.x), end)):
            return value
    found = limits.limit(primitive, span.x, end, 0 if end in INFINITIES else side, work.facts, work.budget)
    if found is None or found in INFINITIES:
        raise Stuck
    return found


def _by_halves(term: Term, span: Span, changes: int) -> Expr:
    """Cut at 0, or where a wave turns, and bring each part to start at 0."""
    if not changes:
        raise Stuck
    points = [ZERO]
    turns = signs.bounds(span.x / PI, span.work.facts)
    if "sin" in heads(term.moving, span.x) and turns.is_bounded and turns.high - turns.low <= _MOST_QUARTERS / 2:
        step = ONE if turns.high - turns.low > 1.5 else HALF
        points = [count * step * PI for count in range(2 * floor(turns.low), 2 * ceil(turns.high) + 1)]
    inside = [
        p for p in points if all(span.outer.holds(less(*pair)) for pair in _finite((span.low, p), (p, span.high)))
    ]
    if not inside:
        raise Stuck
    parts = cut(span, inside)
    span.work.note("{} is taken in {} parts", span.operator(term.moving), len(parts))
    return term.coefficient * add(*(_from_zero(term.moving, part, changes) for part in parts))


def _finite(*pairs: tuple[Expr, Expr]) -> list[tuple[Expr, Expr]]:
    return [pair for pair in pairs if not {*pair} & {*INFINITIES}]


def _from_zero(body: Expr, span: Span, changes: int) -> Expr:
    length = INFINITY if {span.low, span.high} & {*INFINITIES} else span.high - span.low
    point = -span.x if span.high is ZERO else span.low + span.x
    return _value(span.at(body, point), span.between(ZERO, length), changes)


def _by_change_of_variable(term: Term, span: Span, changes: int) -> Expr:
    if not changes:
        raise Stuck
    return span.work.first((partial(_changed, *change) for change in _changes(term, span)), term, span, changes - 1)


def _changes(term: Term, span: Span) -> Iterator[tuple[Expr, Expr, Expr, Expr]]:
    """Smooth monotone maps onto the span, each with its speed and its own ends."""
    x, low, high, work = span.x, span.low, span.high, span.outer
    parts = span.moving_parts(term.moving)
    ops = {node.op for node in parts}
    is_finite = not {low, high} & {*INFINITIES}
    if is_finite and low is not ZERO and work.tidy(low + high) is not ZERO:
        yield x + work.tidy((low + high) / 2), ONE, (low - high) / 2, (high - low) / 2
    if ops & {"sin", "cos"} and is_finite and work.holds(all_of(at_most(0, low), at_most(high, PI))):
        if all(node.op in ("sin", "cos") or x not in node.args for node in parts):
            yield call("acos", x), 1 / call("sqrt", 1 - x**2), call("cos", high), call("cos", low)
    if "log" in ops and (low, high) == (ZERO, ONE):
        yield call("exp", -x), call("exp", -x), ZERO, INFINITY
    if "log" in ops and high is INFINITY and low in (ZERO, ONE):
        yield call("exp", x), call("exp", x), ZERO if low is ONE else MINUS_INFINITY, INFINITY
    if "exp" in ops and high is INFINITY and low in (ZERO, MINUS_INFINITY) and x not in term.powers:
        yield -call("log", x), 1 / x, ZERO, ONE if low is ZERO else INFINITY
    if high is INFINITY and low not in (ZERO, MINUS_INFINITY) and E not in term.powers and work.holds(less(0, low)):
        yield low / x, low / x**2, ZERO, ONE
    if low is ZERO and high in (ONE, INFINITY):
        inner = (arg for node in parts if node.op != "**" or node.args[0] is not x for arg in node.args)
        exponents = {span.term(arg).powers.get(x) for arg in inner if arg.op in ("**", "sqrt") and x in arg.args}
        for power in exponents - {term.powers.get(x)} or exponents:
            if isinstance(power, Number) and power.value > 0 and len(exponents) <= 2:
                yield x ** (1 / power), x ** (1 / power - 1) / power, low, high


def _changed(point: Expr, speed: Expr, low: Expr, high: Expr, term: Term, span: Span, changes: int) -> Expr:
    other = span.between(low, high)
    body = total(other.terms(other.work.tidy(span.at(term.moving, point)) * speed))
    span.work.note("with {} for {}, {} is {}", point, span.x, span.operator(term.moving), other.operator(body))
    return term.coefficient * _value(body, other, changes)
