"""Linear equations for unknown coefficients, and partial fractions."""

from itertools import zip_longest
from typing import NamedTuple

from ..algebra.forms import Form
from ..syntax.settling import template
from ..terms.arithmetic import add, multiply
from ..terms.build import call
from ..terms.logic import less
from ..terms.tree import ONE, ZERO, Expr, Number, as_integer
from .terms import Span, Term
from .work import Stuck

_MOST_UNKNOWNS = 40


def combination(columns: list[Expr], target: Expr, span: Span) -> list[Expr]:
    """Constants with which some polynomials add up to another. They may divide by 0: see ``defined``."""
    if len(columns) > _MOST_UNKNOWNS:
        raise Stuck
    context = span.outer.context
    listed = [list(map(context.form, span.polynomial(column))) for column in (*columns, target)]
    rows = [list(row) for row in zip_longest(*listed, fillvalue=context.zero)]
    solution = _solution([*rows], len(columns), context.zero)
    if any(
        context.zero.plus(entry * value for entry, value in zip(row, solution, strict=False)) - row[-1] for row in rows
    ):
        raise Stuck
    return [context.tree(value) for value in solution]


def _solution(rows: list[list[Form]], count: int, zero: Form) -> list[Form]:
    """By Gaussian elimination, with 0 for each unknown that is left free."""
    pivots: list[tuple[int, list[Form]]] = []
    for column in range(count):
        if usable := [row for row in rows if row[column]]:
            chosen = min(usable, key=lambda row: row[column].size)
            inverse = chosen[column].inverse()
            pivot = [(entry * inverse).cancelled() for entry in chosen]
            rows = [_cleared(row, pivot, column) for row in rows if row is not chosen]
            pivots.append((column, pivot))
    if any(row[-1] for row in rows):
        raise Stuck
    solution = [zero] * count
    for column, pivot in reversed(pivots):
        solution[column] = (pivot[-1] - zero.plus(pivot[j] * solution[j] for j in range(column + 1, count))).cancelled()
    return solution


def _cleared(row: list[Form], pivot: list[Form], column: int) -> list[Form]:
    if not row[column]:
        return row
    return [
        (mine - row[column] * theirs).cancelled() if theirs else mine for mine, theirs in zip(row, pivot, strict=True)
    ]


def defined(values: list[Expr], span: Span) -> list[Expr]:
    """The same values, once nothing that they divide by is 0."""
    context = span.outer.context
    for form in map(context.form, values):
        divisors = [*form.bottom, *(context.raised(atom) for atom, power in form.powers if power < 0)]
        if not all(span.outer.is_nonzero(context.tree(divisor)) for divisor in divisors):
            raise Stuck
    return values


class Fraction(NamedTuple):
    """``top/base**power``, where the base is monic and the top has a lower degree."""

    top: Expr
    base: Expr
    power: int


def partial_fractions(terms: list[Term], span: Span) -> tuple[Expr, list[Fraction]]:
    """A polynomial and fractions, whose sum is that of some rational terms."""
    x, work = span.x, span.work
    wholes, fractions = [], []
    for term in terms:
        top, below = term.coefficient, dict[Expr, int]()
        for base, exponent in term.powers.items():
            if (power := as_integer(exponent) or 0) > 0:
                top *= base**power
                continue
            factored = span.factored(base)
            top *= factored.coefficient**power
            for factor, count in factored.powers.items():
                leading = span.polynomial(factor)[-1]
                monic, repeats = work.tidy(factor * work.quotient(1, leading)), -power * (as_integer(count) or 0)
                top /= leading**repeats
                for part in _real_factors(monic, span):
                    below[part] = below.get(part, 0) + repeats
        degrees = {base: len(span.polynomial(base)) - 1 for base in below}
        if (degree := sum(degrees[base] * power for base, power in below.items())) > _MOST_UNKNOWNS:
            raise Stuck
        excess = len(span.polynomial(top)) - degree
        shapes = [Fraction(x**j if j else ONE, ONE, 0) for j in range(excess)] + [
            Fraction(x**j if j else ONE, base, power + 1)
            for base in below
            for power in range(below[base])
            for j in range(degrees[base])
        ]
        columns = [_over_common(shape, below) for shape in shapes]
        for shape, scale in zip(shapes, defined(combination(columns, top, span), span), strict=True):
            if shape.power and scale is not ZERO:
                fractions.append(shape._replace(top=scale * shape.top))
            elif not shape.power:
                wholes.append(scale * shape.top)
    return add(*wholes), fractions


def _real_factors(monic: Expr, span: Span) -> list[Expr]:
    """An even quartic with no real root in its square is a difference of two squares."""
    match span.polynomial(monic):
        case [c, Number(0), b, Number(0), _] if span.outer.is_plain(less(b**2, 4 * c)):
            middle = template("sqrt(2*sqrt(c) - b)", b=b, c=c)
            return [span.work.tidy(span.x**2 + side * middle * span.x + call("sqrt", c)) for side in (1, -1)]
    return [monic]


def _over_common(shape: Fraction, below: dict[Expr, int]) -> Expr:
    left = {base: power - shape.power * (base is shape.base) for base, power in below.items()}
    return multiply(shape.top, *(base**power for base, power in left.items() if power))
