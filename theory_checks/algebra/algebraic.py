"""Decides whether an algebraic number is 0, by a ball and Liouville's lower bound on its size.

If ``c*x`` is an algebraic integer of degree at most ``D``, and no conjugate of ``x`` exceeds ``U`` in modulus, then
``x`` is 0 or ``|c*x| >= max(1, c*U)**(1 - D)``: the product of the conjugates of ``c*x`` is a nonzero integer.
"""

from __future__ import annotations

from math import lcm, prod
from typing import TYPE_CHECKING

from flint import arb, ctx, fmpz

from ..numerics.values import ball
from .forms import Atom, Form
from .polynomials import Monomial
from .powers import is_root_of_unity

if TYPE_CHECKING:
    from .context import Context

_MOST_BITS = 100_000


def _is_algebraic(atom: Atom) -> bool:
    return atom.op == "root" and not atom.args[0].bottom and all(map(_is_algebraic, atom.args[0].atoms))


def without_zero_coefficients(context: Context, form: Form) -> Form:
    """Drop each group of terms that differ only in algebraic factors, and add up to 0."""
    groups: dict[Monomial, list[Monomial]] = {}
    for monomial in form.terms:
        groups.setdefault(tuple(power for power in monomial if not _is_algebraic(power[0])), []).append(monomial)
    kept = {}
    for shared, members in groups.items():
        coefficient = {tuple(power for power in m if power not in shared): form.terms[m] for m in members}
        if len(members) > 1 and _is_zero(context, Form(form.budget, coefficient)):
            context.note("{} is algebraic, and too small not to be 0", context.tree(Form(form.budget, coefficient)))
        else:
            kept.update({monomial: form.terms[monomial] for monomial in members})
    return Form(form.budget, kept, form.bottom)


def _is_zero(context: Context, number: Form) -> bool:
    if context.knows.is_nonzero(number):
        return False
    orders: dict[Atom, int] = {}
    scale, largest = _size(number, orders)
    if max(orders.values(), default=1) > _MOST_BITS:
        return False
    degree = prod(int(fmpz(2 * n).euler_phi()) if is_root_of_unity(atom) else n for atom, n in orders.items())
    bits = degree * (scale * largest).bit_length() + scale.bit_length()
    if bits > _MOST_BITS:
        return False
    context.budget.spend(number.size * bits / 100)
    value = context.knows.value(number, 2 * bits + 128)
    with ctx.workprec(64):
        return value is not None and bool(abs(ball(value)) < arb(2) ** -bits)


def _size(number: Form, orders: dict[Atom, int]) -> tuple[int, int]:
    """The ``c`` and ``U`` above. Gathers the order of each root on the way."""
    scale, largest = 1, 0
    for monomial, coefficient in number.terms.items():
        term_scale, term_largest = int(coefficient.q), int(abs(coefficient).ceil())
        for atom, e in monomial:  # Each exponent lies between 0 and 1.
            orders[atom] = lcm(orders.get(atom, 1), int(e.denominator))
            base_scale, base_largest = _size(atom.args[0], orders)
            term_scale, term_largest = term_scale * base_scale, term_largest * base_largest
        scale, largest = lcm(scale, term_scale), largest + term_largest
    return scale, largest
