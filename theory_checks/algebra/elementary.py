"""Sines, cosines and floors, with the whole periods taken out of their arguments."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING

from flint import fmpq

from ..numerics.ranges import is_finite
from ..prove import signs
from .forms import Atom, Form
from .probe import floor_of

if TYPE_CHECKING:
    from .context import Context

# The square of each, as a + b*(the square of its partner).
_SQUARES = {"sin": ("cos", 1, -1), "cos": ("sin", 1, -1), "sinh": ("cosh", -1, 1), "cosh": ("sinh", 1, 1)}


def cos(context: Context, angle: Form) -> Form:
    return sin(context, angle + context.pi / 2)


def sin(context: Context, angle: Form) -> Form:
    turning = [] if angle.bottom else [term for term in angle.summands() if context.pi.atoms[0] in term.atoms]
    multiples = [term / context.pi for term in turning]
    fixed = sum((m.rational for m in multiples if m.rational is not None), fmpq(0))
    whole = context.zero.plus(m for m in multiples if m.rational is None and context.knows.is_integer(m))
    rest = angle - context.pi * (whole + fixed)
    sign = context.apply("**", context.number(-1), whole) if whole else context.number(1)
    if rest.leading < 0:
        rest, fixed, sign = -rest, -fixed, -sign
    quarters = int((2 * fixed).floor())
    fixed -= fmpq(quarters, 2)
    is_cosine = quarters % 2 == 1
    if not rest and fixed > fmpq(1, 4):
        is_cosine, fixed = not is_cosine, fmpq(1, 2) - fixed
    value = context.ruled("cos" if is_cosine else "sin", rest + context.pi * fixed)
    return sign * value * (-1 if quarters % 4 >= 2 else 1)


def shortest(context: Context, form: Form) -> Form:
    """The form, or a shorter one by sin**2 + cos**2 == 1 and its hyperbolic twin."""
    for atom in sorted({atom for atom, e in form.powers if atom.op in _SQUARES and e >= 2}):
        other = _without_square(context, form, atom)
        for factor, power in form.bottom.items():
            other = other / _without_square(context, factor, atom) ** power
        if (other := other.cancelled()).size < form.size:
            form = other
    return form


def _without_square(context: Context, form: Form, atom: Atom) -> Form:
    partner, a, b = _SQUARES[atom.op]
    square = context.plain(partner, *atom.args) ** 2 * b + a

    def lowered(base: Atom, e: int | fmpq) -> Form:
        pairs = max(0, int(fmpq(e).floor()) // 2) if base == atom else 0
        return context.raised(base, e - 2 * pairs) * square**pairs

    terms = form.terms.items()
    return context.zero.plus(prod((lowered(*power) for power in m), start=context.number(c)) for m, c in terms)


def floor(context: Context, form: Form) -> Form:
    if form.rational is not None:
        return context.number(int(form.rational.floor()))
    if context.knows.is_integer(form):
        return form
    whole = context.zero.plus(term for term in (form - form.constant_term).summands() if context.knows.is_integer(term))
    whole = whole + int(form.constant_term.floor())
    if whole:
        return whole + context.apply("floor", form - whole)
    below = _integer_below(context, form)
    if below is not None and context.knows(context.formula("n <= x < n + 1", n=below, x=form)):
        return context.number(below)
    return context.plain("floor", form)


def _integer_below(context: Context, form: Form) -> int | None:
    if form.is_closed:
        value = context.knows.value(form)
        return None if value is None else floor_of(value)
    low = signs.bounds(context.tree(form), context.facts).low
    return int(low // 1) if is_finite(low) else None
