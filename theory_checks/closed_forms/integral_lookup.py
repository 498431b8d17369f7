"""Looks an integral up in a table, after an affine change of variable."""

from collections.abc import Iterator
from contextlib import suppress

from ..semantics.calculus import NoDerivative, derivative
from ..terms.build import call, substitute
from ..terms.tree import INFINITIES, INFINITY, ONE, ZERO, Expr, Symbol, as_integer
from .matching import Family, Use, heads, pattern
from .terms import Span, Term
from .work import Stuck

_MOST_LOGARITHMS = 4


def listed(table: list[Family], term: Term, span: Span) -> Expr:
    functions = heads(term.moving, span.x)
    families = [f for f in table if f.heads == functions or (f.is_mellin and f.heads | {"log"} == functions)]
    for ends in dict.fromkeys(family.ends for family in families):
        standard = span.between(*ends)
        for point, speed in _affine_maps(span, *ends):
            mapped = standard.term(span.at(term.moving, point)) if point is not span.x else Term(ONE, term.powers)
            views = [mapped, *_with_one_weight(mapped, standard)]
            for family in (family for family in families if family.ends == ends):
                for value, use in (found for view in views for found in _values(family, view, standard)):
                    change = "" if point is span.x else f"with {point} for {span.x}, "
                    span.work.note("{}: {}{}", span.operator(term.moving), change, use)
                    return term.coefficient * speed * mapped.coefficient * value
    raise Stuck


def _with_one_weight(term: Term, span: Span) -> Iterator[Term]:
    """Equal powers of 1 - t and 1 + t, as a power of their product."""
    if span.high is ONE and len(term.powers) > 1:
        x = span.x
        (left,), (right,), (both,) = (span.term(base).powers for base in (1 - x, 1 + x, 1 - x**2))
        if left in term.powers and term.powers[left] is term.powers.get(right):
            yield span.times(term.without(left, right), Term(ONE, {both: term.powers[left]}))


def _values(family: Family, term: Term, span: Span) -> Iterator[tuple[Expr, Use]]:
    """Inside its strip, a Mellin transform is analytic, and each derivative brings in a factor log(t)."""
    for values in family.instances(term, span):
        yield substitute(pattern(family.value), values), Use(family, values)
    logarithm = call("log", span.x)
    count = as_integer(term.powers.get(logarithm, ZERO)) or 0
    if family.is_mellin and 0 < count <= _MOST_LOGARITHMS:
        for values in family.instances(term.without(logarithm), span):
            value, exponent = pattern(family.value), pattern("a")
            assert isinstance(exponent, Symbol)
            with suppress(NoDerivative):
                for _ in range(count):
                    span.work.budget.spend(value.size)
                    value = derivative(value, exponent)
                if span.outer.is_defined(value := substitute(value, values)):
                    yield value, Use(family, values, count)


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
