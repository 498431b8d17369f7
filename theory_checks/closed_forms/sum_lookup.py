"""Looks a sum up in the table, after a shift of its index, and with a few terms more or less."""

from itertools import product

from ..terms.arithmetic import add
from ..terms.build import substitute
from ..terms.logic import at_most
from ..terms.tree import INFINITY, ONE, ZERO, Expr, Operand
from .matching import Family, Use, X, heads, pattern
from .sum_table import SUMS
from .terms import Span, Term
from .work import Stuck

MOST_EXTRA_TERMS = 8


def first_terms(body: Expr, span: Span, start: Expr, count: int) -> Expr:
    return add(*(span.at(body, start + j) for j in range(count)))


def shifted(body: Expr, span: Span, shift: Operand) -> tuple[Expr, Span]:
    """The same sum, over an index that is lower by the shift."""
    high = span.high if span.high is INFINITY else span.high - shift
    return span.at(body, span.x + shift), span.between(span.low - shift, high)


def listed(term: Term, span: Span) -> Expr:
    work, functions = span.outer, heads(term.moving, span.x)
    families = [f for f in SUMS if f.heads == functions and (f.high == "oo") == (span.high is INFINITY)]
    shifts = dict.fromkeys([ZERO, span.low, work.tidy(span.low - 1), -ONE, ONE])
    for short, shift, family in product((0, 1) if span.is_finite else (0,), shifts, families):
        if value := _value(family, *shifted(term.moving, span, shift), short):
            return term.coefficient * value
    raise Stuck


def _value(family: Family, body: Expr, span: Span, short: int) -> Expr | None:
    """``short`` is the number of terms that the family has after the last of the sum."""
    work, (low, high) = span.outer, family.ends
    late = work.integer(span.low - low)
    if late is None or abs(late) > MOST_EXTRA_TERMS:
        return None
    if span.is_finite and late < 0 and not work.holds(at_most(low - 1, span.high)):
        return None
    term = span.term(body)
    for values in family.instances(term, span, *([(high, span.high + short)] if span.is_finite else [])):
        listed_body = substitute(pattern(family.body), {**values, X: span.x})
        missing = first_terms(listed_body, span, low, late) + first_terms(listed_body, span, span.high + 1, short)
        work.note("{}: {}", span.operator(body), Use(family, values))
        work.listed_values.append(value := substitute(pattern(family.value), values))
        return term.coefficient * (value - missing) + first_terms(body, span, span.low, -late)
    return None
