"""Functions at arguments that make them rationals, polynomials or finite sums."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING

from flint import ctx, fmpq

from ..theory.functions import function
from .forms import Form

if TYPE_CHECKING:
    from .context import Context

LONGEST = 64
_EXACT_BITS = 256


def hyper_name(upper: int, lower: int) -> str:
    """A hypergeometric atom takes its parameters and its variable as one flat list."""
    return f"{upper}F{lower}"


def hyper_shape(op: str) -> tuple[int, int] | None:
    upper, _, lower = op.partition("F")
    return (int(upper), int(lower)) if upper.isdigit() else None


def _hyper_parts(op: str, args: tuple[Form, ...]) -> tuple[list[Form], list[Form], Form]:
    count = int(op.partition("F")[0])
    return list(args[:count]), list(args[count:-1]), args[-1]


def tidied_hyper(context: Context, op: str, args: tuple[Form, ...]) -> tuple[str, tuple[Form, ...]]:
    """With common parameters cancelled, and the rest in order."""
    upper, lower, x = _hyper_parts(op, args)
    for b in list(lower):
        if b in upper and context.knows(context.formula("not pole(b)", b=b)):
            upper.remove(b)
            lower.remove(b)
    op = hyper_name(len(upper), len(lower))
    return op, ordered(op, (*upper, *lower, x))


def ordered(op: str, args: tuple[Form, ...]) -> tuple[Form, ...]:
    """The parameters in an order that shifts by integers seldom change."""
    upper, lower, x = _hyper_parts(op, args)
    for parameters in upper, lower:
        parameters.sort(key=lambda a: (hash(a - int(a.constant_term.floor())), -a.constant_term))
    return (*upper, *lower, x)


def value(context: Context, op: str, args: tuple[Form, ...]) -> Form | None:
    if hyper_shape(op):
        return _ending_series(context, *_hyper_parts(op, args))
    entry, numbers = function(op, len(args)), [arg.rational for arg in args]
    if entry is None or not args or None in numbers[:-1]:
        return None
    with ctx.workprec(_EXACT_BITS):  # The table's size limits follow the precision.
        if entry.exact and numbers[-1] is not None and (exact := entry.exact(*numbers)) is not None:
            return context.number(exact)
        is_short = numbers[-1] is not None or all(abs(n or 0) <= 4 * LONGEST for n in numbers[:-1])
        polynomial = entry.polynomial(*numbers[:-1]) if entry.polynomial and is_short else None
    if polynomial is None:
        return None
    total = context.zero
    for coefficient in reversed(polynomial.coeffs()):
        total = total * args[-1] + coefficient
    return total


def _ending_series(context: Context, upper: list[Form], lower: list[Form], x: Form) -> Form | None:
    lengths = [-n for a in upper if (n := a.integer) is not None and -LONGEST <= n <= 0] + [0] * (not x)
    if not lengths or not all(context.knows.is_nonzero(b + k) for b in lower for k in range(min(lengths))):
        return None
    terms = [context.number(1)]
    for k in range(min(lengths)):
        above = prod((a + k for a in upper), start=terms[-1] * x * fmpq(1, k + 1))
        terms.append(prod(((b + k).inverse() for b in lower), start=above))
    return context.zero.plus(terms)
