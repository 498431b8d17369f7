"""Shows that an integral with no closed form exists, and is real."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...numerics.ranges import is_finite, rational
from ...polynomial.normal import canonical
from ...semantics.definedness import defined, real
from ...terms.arithmetic import multiply
from ...terms.build import call
from ...terms.logic import at_most, equal, less
from ...terms.tree import HALF, INFINITIES, ONE, Binder, Expr, Number
from ..closed_forms import NeedsCases, closed_form, decide
from ..context import FAILURES, Context, Stuck
from ..logic import split
from ..ranges import ranges
from ..rewriting import rewritten_back, right_side
from ..signs import sign_of
from .antiderivatives import first
from .integrands import knows
from .kinks import in_smooth_pieces, inner_point
from .spans import Evaluation, Span, oriented, with_inner_values


def by_continuity(context: Context, goal: Expr) -> Theorem | None:
    """The cheap case: a continuous function on a closed interval."""
    return _exists(context, goal, _of_continuous)


def by_comparison(context: Context, goal: Expr) -> Theorem | None:
    return _exists(context, goal, partial(with_inner_values, partial(in_smooth_pieces, converges)))


def _exists(context: Context, goal: Expr, evaluation: Evaluation) -> Theorem | None:
    [node] = goal.args
    if not isinstance(node, Binder) or node.op != "Integral":
        return None

    def as_real(body: Expr, span: Span) -> Theorem:
        span.outer.prove(defined(node))
        if not span.outer.recall(defined(span.integral(body))):
            evaluation(body, span)
        span.lemma(f"integrals.real{span.suffix}", f=body)
        return span.itself(body)

    try:
        equation = oriented(context, node, as_real if goal.op == "Real" else evaluation)
    except NeedsCases as needs:
        return split(context, needs.condition, goal)
    return context.recall(goal) or rewritten_back(context, goal, [equation])


def _of_continuous(body: Expr, span: Span) -> Theorem:
    if not span.is_finite:
        raise Stuck
    span.lemma("integrals.continuous", f=body)
    return span.itself(body)


def converges(body: Expr, span: Span) -> Theorem:
    """For a body with no kink."""
    methods: list[Evaluation] = [_of_continuous, _by_dropping_bounded_factors, _against_powers]
    return first(methods, body, span)


def _by_dropping_bounded_factors(body: Expr, span: Span) -> Theorem:
    for envelope in envelopes(body, span, 0):
        if envelope.op != "Abs" and span.outer.attempt(defined(span.integral(envelope))):
            span.lemma(f"integral_bounds.dominated{span.suffix}", f=body, g=envelope)
            return span.itself(body)
    raise Stuck


def envelopes(body: Expr, span: Span, side: int) -> Iterator[Expr]:
    """The body with a number for its waves, or for one bounded factor, or for them all; last, its modulus.

    Each is above the body for side 1, below it for side -1, and above its modulus for side 0. That is proved here.
    """
    term, inside = span.term(body), span.inside
    bounded = [base for base, power in term.powers.items() if _end_of_range(call("Abs", base**power), span, 1)]
    waves = [base for base in bounded if not knows(inside, less(0, base))]
    for dropped in dict.fromkeys(filter(None, (tuple(waves), *((base,) for base in bounded), tuple(bounded)))):
        kept = term.without(*dropped)
        factor = multiply(*(base ** term.powers[base] for base in dropped))
        size = factor if side else call("Abs", factor)
        with suppress(*FAILURES):
            sign, signed = sign_of(inside, kept.tree, strict=False)
            direction = sign * side or 1
            if end := _end_of_range(size, span, direction):
                envelope = end * kept.tree * (1 if side else sign)
                bound = inside.prove(at_most(size, end) if direction > 0 else at_most(end, size))
                near = body if side else call("Abs", body)
                claim = at_most(envelope, near) if side < 0 else at_most(near, envelope)
                same = inside.prove(equal(near, size * kept.tree * (1 if side else sign)))
                reasons = (
                    (ONE, ((signed.conclusion, 1), (bound.conclusion, 1))),
                    (Number(side or 1), ((same.conclusion, 1),)),
                )
                inside.by(rules.combination, claim, reasons)
                yield envelope
    if not side:
        yield call("Abs", body)


def _end_of_range(term: Expr, span: Span, side: int) -> Expr | None:
    values = ranges(span.inside).range(term) if span.inside.holds(real(term)) else None
    return Number(rational(end)) if values and is_finite(end := values.high if side > 0 else values.low) else None


def _against_powers(body: Expr, span: Span) -> Theorem:
    """Near each end, the body is small beside a power that can be integrated."""
    if span.is_finite and not decide(span.outer, less(span.low, span.high)):
        return span.lemma("integrals.empty", f=body)

    def half(body: Expr, there: Span) -> Theorem:
        methods: list[Evaluation] = [_of_continuous, partial(_near_an_end, side=1 if there.low is span.low else -1)]
        return first(methods, body, there)

    return span.cut(body, canonical(inner_point(span)), half)


def _near_an_end(body: Expr, span: Span, side: int) -> Theorem:
    end = span.low if side > 0 else span.high
    is_far = end in INFINITIES
    distance = (-span.x if side > 0 else span.x) if is_far else (span.x - end if side > 0 else end - span.x)
    name = "integral_bounds.converges_" + (("up", "down") if is_far else ("at_end", "at_start"))[side > 0]
    with suppress(*FAILURES):
        span.lemma(name, f=body, p=Number(2) if is_far else HALF + HALF / 2)
        return span.itself(body)
    size = body if knows(span.inside, less(0, body)) else call("Abs", body)
    exponent = call("log", size) / call("log", distance)
    order = closed_form(span.outer, Binder("Limit", span.x, exponent, (end, Number(side))))
    if order is None:
        raise Stuck
    span.lemma(name, f=body, p=canonical((1 - right_side(order)) / 2))
    return span.itself(body)
