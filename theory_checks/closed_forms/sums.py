"""Closed forms of sums."""

from collections.abc import Callable, Iterator

from ..syntax.settling import template
from ..terms.arithmetic import add, multiply
from ..terms.binding import bind
from ..terms.build import call, substitute
from ..terms.logic import at_most
from ..terms.tree import HALF, INFINITIES, INFINITY, MINUS_INFINITY, ONE, ZERO, Binder, Expr, Kind, Number, as_integer
from .fractions import Fraction, partial_fractions
from .hypergeometric import (
    Summand,
    antidifference,
    as_series,
    at_high_end,
    binomial_theorem,
    by_telescoping,
    of_polynomial,
    polynomial_part,
)
from .integrals import integral
from .matching import heads
from .pieces import smooth_pieces
from .sum_lookup import MOST_EXTRA_TERMS, first_terms, listed, shifted
from .terms import Span, Term, is_polynomial, total
from .waves import as_exponentials, linearised
from .work import Stuck, Work

_DEEPEST = 2


def over_integers(node: Binder, work: Work, method: Callable[[Expr, Span], Expr]) -> list[Expr]:
    """The values on the runs of indices that make up a sum or a product. The body is defined on each."""
    low, high = node.args
    if not all(end in INFINITIES or work.is_defined(end) for end in node.args):
        raise Stuck
    if low is INFINITY or high is MINUS_INFINITY:
        raise Stuck
    if not {low, high} & {*INFINITIES} and not work.decide(at_most(low, high)):
        return []
    k = work.facts.fresh(node.variable, node.variable.kind, node)
    body, backwards = (substitute(node.body, {node.variable: index}) for index in (k, -k))
    rays = [(body, low, high)]
    if low is MINUS_INFINITY:
        rays = [(body, ZERO, high), (backwards, ONE, INFINITY)] if high is INFINITY else [(backwards, -high, INFINITY)]
    pieces = [piece for term, *ends in rays for piece in smooth_pieces(term, Span(work, k, *map(work.tidy, ends)))]
    if not all(span.work.is_defined(term) for term, span in pieces):
        raise Stuck
    return [method(*piece) for piece in pieces]


def summation(node: Binder, work: Work) -> Expr:
    return add(*over_integers(node, work, sum_over))


def sum_over(body: Expr, span: Span, depth: int = _DEEPEST) -> Expr:
    span.work.budget.spend(20 + body.size)
    count = span.outer.integer(span.high - span.low + 1) if span.is_finite else None
    if count is not None and count <= MOST_EXTRA_TERMS:
        return first_terms(body, span, span.low, count)
    if is_polynomial(body, span.x):
        return of_polynomial(body, span)
    return span.work.first(
        (_as_one_product, _of_rationals, _by_groups, _by_neighbours, _by_partial_sums, _by_zero_bases),
        body,
        span,
        depth,
    )


def _as_one_product(body: Expr, span: Span, depth: int) -> Expr:
    term = span.term(body)
    methods = (
        _only_one_term,
        lambda term, span, depth: listed(term, span),
        _hypergeometric,
        _by_parts,
        _rewritten,
        _by_parity,
    )
    return span.work.first(methods, term, span, depth)


def _by_groups(body: Expr, span: Span, depth: int) -> Expr:
    """Terms that differ by polynomial factors stay together."""
    groups: dict[Expr, list[Expr]] = {}
    for term in span.terms(body):
        polynomial, core = polynomial_part(term, span)
        groups.setdefault(core.moving, []).append(polynomial)
    if len(groups) == 1 and polynomial_part(span.term(body), span)[1].moving in groups:
        raise Stuck
    sums = (add(*polynomials) * core for core, polynomials in groups.items())
    methods = _as_one_product, _of_rationals
    return add(
        *(
            of_polynomial(s, span) if is_polynomial(s, span.x) else span.work.first(methods, s, span, depth)
            for s in sums
        )
    )


def _only_one_term(term: Term, span: Span, depth: int) -> Expr:
    """A power of 0 is 0, but perhaps at the end where its exponent is least."""
    if ZERO not in term.powers or not (step := as_integer(span.line(term.powers[ZERO])[0])):
        raise Stuck
    return span.at(term.tree, span.low if step > 0 else span.high)


def _hypergeometric(term: Term, span: Span, depth: int) -> Expr:
    body, start = shifted(term.tree, span, span.low)
    polynomial, core = polynomial_part(start.term(body), start)
    summand = Summand.of(polynomial, core, start)

    def rational() -> Expr:
        return _of_rationals(term.tree, span, depth)

    def completed() -> Expr:
        return _completed(term, span)

    methods = [lambda: by_telescoping(summand), rational, completed, lambda: as_series(summand)]
    if span.high is INFINITY and not span.outer.is_zero(summand.top - summand.bottom):
        del methods[0]
    return span.work.first([lambda: binomial_theorem(polynomial, core, start), *methods])


def _completed(term: Term, span: Span) -> Expr:
    """A row of Pascal's triangle but for a few terms."""
    work = span.outer
    for base in (base for base in term.powers if base.op == "binomial" and span.x not in base.args[0].free):
        slope, start = span.line(base.args[1])
        if slope is not ONE or span.high is INFINITY or not work.holds(template("natural(n)", n=base.args[0])):
            continue
        row = span.between(-start, base.args[0] - start)
        before, after = work.integer(span.low - row.low), work.integer(row.high - span.high)
        if before is None or after is None or not (0 < before + after <= MOST_EXTRA_TERMS and before * after >= 0):
            continue
        if row.work.is_defined(term.tree):
            extra = first_terms(term.tree, span, row.low, before) + first_terms(term.tree, span, span.high + 1, after)
            return sum_over(term.tree, row, 0) - extra
    raise Stuck


def _of_rationals(body: Expr, span: Span, depth: int) -> Expr:
    """A rational function, times a ratio to the power of the index, by partial fractions."""
    terms = span.terms(body)
    ratios = {next((base for base in term.powers if span.x not in base.free), ONE) for term in terms} or {ONE}
    ratio = ratios.pop()
    if ratios or any(term.powers.get(ratio, span.x) is not span.x for term in terms):
        raise Stuck
    terms = [term.without(ratio) for term in terms]
    if not all(map(span.is_rational, terms)) or is_polynomial(total(terms), span.x):
        raise Stuck
    whole, fractions = partial_fractions(terms, span)
    if ratio is ONE and span.high is INFINITY:
        residues = (part.top for part in fractions if part.power == 1 and len(span.polynomial(part.base)) == 2)
        if not span.outer.is_zero(add(*residues)):
            raise Stuck
    polynomial = (
        ZERO if span.work.is_zero(whole) else sum_over(whole if ratio is ONE else whole * ratio**span.x, span, 0)
    )
    span.work.note("{} is split into partial fractions", total(terms))
    return add(polynomial, *(_of_fraction(part, ratio, span) for part in fractions))


def _of_fraction(fraction: Fraction, ratio: Expr, span: Span) -> Expr:
    """Where the simple poles of a series cancel, each is summed without the logarithm that it grows like."""
    top, base, power = fraction
    if len(span.polynomial(base)) > 2:
        return listed(span.term(top * ratio**span.x / base**power), span)
    work, first = span.outer, span.outer.tidy(span.at(base, span.low))
    work.require("not pole(a)", a=first)
    if as_integer(ratio) in (1, -1):
        ends = [span.low] if span.high is INFINITY else [span.low, span.high + 1]
        tails = [ratio**end * _tail(work.tidy(span.at(base, end)), power, ratio) for end in ends]
        return top * (tails[0] - add(*tails[1:]))
    if span.high is not INFINITY:
        raise Stuck
    if work.is_integer(first):
        body, moved = shifted(top * ratio**span.x / base**power, span, span.low - first)
        return listed(moved.term(body), moved) if work.is_nonzero(ratio) else span.at(body, first)
    if (
        isinstance(first, Number)
        and isinstance(ratio, Number)
        and power == 1
        and first.value > 0
        and abs(ratio.value) < 1
    ):
        t, parts = work.facts.fresh("t", Kind.REAL), first.value.q
        series = bind("Integral", t, parts * t ** (parts * first - 1) / (1 - ratio * t**parts), 0, 1)
        if parts <= MOST_EXTRA_TERMS and (value := work.attempt(integral, series, work)):
            work.note("the series of {} is {}, by the geometric series", ratio**span.x / base, ratio**span.low * series)
            return top * ratio**span.low * value
    steps = work.integer(first - HALF) or 0
    if 0 < steps <= MOST_EXTRA_TERMS and work.is_nonzero(ratio):
        earlier = span.between(span.low - steps, INFINITY)
        extra = first_terms(top * ratio**span.x / base**power, span, earlier.low, steps)
        return _of_fraction(fraction, ratio, earlier) - extra
    body, start = shifted(top * ratio**span.x / base**power, span, span.low)
    return as_series(Summand.of(*polynomial_part(start.term(body), start), start))


def _tail(first: Expr, power: int, ratio: Expr) -> Expr:
    """The sum of ``ratio**j/(first + j)**power`` from j = 0 (DLMF 5.7.6, 25.11.1, 25.11.35)."""
    if ratio is not ONE:
        return (_tail(first / 2, power, ONE) - _tail((first + 1) / 2, power, ONE)) / 2**power
    return -call("digamma", first) if power == 1 else call("zeta", power, first)


def _by_parts(term: Term, span: Span, depth: int) -> Expr:
    """A harmonic number times a term that telescopes (Abel's summation)."""
    x = span.x
    base = next((base for base in term.powers if base.op in ("harmonic", "digamma")), None)
    if (
        base is None
        or not depth
        or not 0 < (as_integer(term.powers[base]) or 0) <= 2
        or span.line(base.args[0])[0] is not ONE
    ):
        raise Stuck
    power = term.powers[base]
    through, before = antidifference(Summand.of(*polynomial_part(term.without(base), span), span))
    order = base.args[1] if len(base.args) == 2 else ONE
    following = base + (base.args[0] + (base.op == "harmonic")) ** -order
    if x in order.free or not span.work.is_defined(following):
        raise Stuck
    remainder = sum_over(total(span.terms(following**power - base**power)) * through, span, depth - 1)
    span.work.note("{} is summed by parts", span.operator(term.tree))
    return at_high_end(through * following**power, span) - span.at(before * base**power, span.low) - remainder


def _rewritten(term: Term, span: Span, depth: int) -> Expr:
    if not depth:
        raise Stuck
    plain = span.work.first(
        (linearised, as_exponentials, lambda term, span: span.with_logarithms_apart(term)), term, span
    )
    span.work.note("{} = {}", term.tree, plain)
    return _by_groups(plain, span, depth - 1)


def _by_parity(term: Term, span: Span, depth: int) -> Expr:
    """Where the terms depend on half the index, every second one is summed first."""
    halves = (arg for node in span.moving_parts(term.moving) for arg in node.args if is_polynomial(arg, span.x))
    is_halved = any(span.outer.integer(2 * slope) is not None and as_integer(slope) is None
                    for arg in halves for slope in span.polynomial(arg)[1:2])  # fmt: skip
    if not depth or not (is_halved or "Mod" in heads(term.moving, span.x)):
        raise Stuck
    parts = []
    for first in span.low, span.low + 1:
        if not span.is_finite or span.outer.decide(at_most(first, span.high)):
            count = call("floor", (span.high - first) / 2) if span.is_finite else INFINITY
            half = span.between(ZERO, count)
            parts.append(sum_over(half.work.tidy(span.at(term.tree, first + 2 * span.x)), half, depth - 1))
    return add(*parts)


def _by_zero_bases(body: Expr, span: Span, depth: int) -> Expr:
    """A power series may be shifted once its variable is not 0, so this forks on that."""
    for base in span.term(body).powers if span.high is INFINITY and heads(body, span.x) else ():
        if span.x not in base.free:
            span.outer.is_nonzero(base)
    raise Stuck


def _by_partial_sums(body: Expr, span: Span, depth: int) -> Expr:
    """The series of the terms may diverge, though theirs together does not."""
    if span.high is not INFINITY or not depth or len(span.terms(body)) < 2:
        raise Stuck
    ends = Span(span.outer, span.work.facts.fresh("N", Kind.INTEGER, body), span.low, INFINITY)
    return at_high_end(sum_over(body, Span(ends.work, span.x, span.low, ends.x), depth - 1), ends)


def _by_neighbours(body: Expr, span: Span, depth: int) -> Expr:
    """A summand that is f(k + 1) - f(k), for an f among its own parts."""
    x = span.x
    longer = span.between(span.low, span.high if span.high is INFINITY else span.high + 1)
    for candidate in _candidates(body, span):
        if longer.work.is_defined(candidate) and span.work.is_zero(span.at(candidate, x + 1) - candidate - body):
            span.work.note("{} is the difference of {} at successive {}", body, candidate, x)
            return at_high_end(candidate, longer) - span.at(candidate, span.low)
    raise Stuck


def _candidates(body: Expr, span: Span) -> Iterator[Expr]:
    x, terms = span.x, span.terms(body)
    if 1 < len(terms) <= 4:
        for term in terms:
            yield from (-term.tree, span.at(term.tree, x - 1))
    for term in terms if len(terms) == 1 else ():
        for base in term.powers:
            if base.op == "fibonacci":
                rest = term.without(base).tree
                later = span.at(base, x + 1)
                halves = (call("fibonacci", base.args[0] + shift) for shift in (1, -1))
                yield from (rest * half for half in halves)
                yield multiply(term.coefficient, base, later - base)
