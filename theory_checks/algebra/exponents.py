"""Linear relations between the arguments of exponentials, where some are quotients: m/(m + 1) == 1 - 1/(m + 1)."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod
from typing import TYPE_CHECKING

from .forms import Atom, Form
from .polynomials import Monomial, monomial_product

if TYPE_CHECKING:
    from .context import Context


def relations(context: Context, atoms: list[Atom]) -> dict[Atom, list[Form]]:
    """For each exponential that is a product of simpler ones, their arguments."""
    arguments = {atom.args[0]: atom for atom in atoms if atom.op == "exp"}
    quotients = sorted((form for form in arguments if form.bottom), key=lambda form: (form.size, hash(form)))
    if not quotients:
        return {}
    plain = [*(form for form in arguments if not form.bottom), *(term for q in quotients for term in _whole_parts(q))]
    common = {factor: max(q.bottom.get(factor, 0) for q in quotients) for q in quotients for factor in q.bottom}
    basis: list[tuple[Form, dict[Form, Form]]] = []
    found = {}
    for form in [*dict.fromkeys(plain), *quotients]:
        row = prod((factor ** (k - form.bottom.get(factor, 0)) for factor, k in common.items()), start=form.top)
        used = {form: context.number(1)}
        for pivot, parts in basis:
            if share := row.terms.get(max(pivot.terms)):
                share /= pivot.leading
                row = row - pivot * share
                used |= {part: used.get(part, context.zero) - c * share for part, c in parts.items()}
        if row.bottom:
            return {}
        if row:
            basis.append((row, used))
        elif form.bottom:
            found[arguments[form]] = [-part * c for part, c in used.items() if part is not form and c]
    return found


def _whole_parts(quotient: Form) -> Iterator[Form]:
    """The monomials that long division might give."""
    below = prod((factor**k for factor, k in quotient.bottom.items()), start=quotient.number(1))
    for above in quotient.terms:
        for monomial in below.terms:
            left: Monomial = monomial_product(above, tuple((atom, -e) for atom, e in monomial))
            if all(e > 0 or (atom, e) in above for atom, e in left):
                yield quotient.term(left).settled()
