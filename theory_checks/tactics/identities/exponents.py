"""Linear relations between exponents, where some are quotients: ``m/(m + 1) == 1 - 1/(m + 1)``."""

from collections.abc import Iterator, Sequence
from math import prod

from ...kernel.theorem import Theorem
from ...polynomial.forms import Form
from ...polynomial.normal import normal_form
from ...polynomial.sparse import monomial_product
from ...terms.arithmetic import add
from ...terms.tree import Call, Expr
from ..context import Context, Stuck
from ..rewriting import chained, rewritten, right_side
from ..rewriting.table import by_lemma
from .calls import calls_in


def relations(context: Context, term: Expr) -> Iterator[list[Theorem]]:
    """Each exponential that is a product of simpler ones, as that product."""
    exponents = {call: normal_form(call.args[0]) for call in calls_in(term) if call.op == "exp"}
    units = dict.fromkeys(part.primitive[1] for form in exponents.values() for part in form.summands())
    context.budget.spend(len(units) ** 2)
    found = _dependent(list(units))
    yield [
        _as_product(context, call, [(part * scale).tree for part in found[unit]])
        for call, (scale, unit) in ((call, form.primitive) for call, form in exponents.items())
        if unit in found
    ]


def _as_product(context: Context, call: Expr, parts: Sequence[Expr]) -> Theorem:
    first, *others = parts
    equation = by_lemma(context, call, "powers.exponential_of_sum", x=first, y=add(*others))
    if equation is None:
        raise Stuck
    if len(others) <= 1:
        return equation
    rest = _as_product(context, Call("exp", (add(*others),)), others)
    return chained(context, equation, rewritten(context, right_side(equation), [rest]))


def _dependent(units: Sequence[Form]) -> dict[Form, list[Form]]:
    """Gaussian elimination over the common denominator."""
    quotients = sorted((form for form in units if form.bottom), key=lambda form: (form.size, hash(form)))
    plain = [*(form for form in units if not form.bottom), *(term for q in quotients for term in _whole_parts(q))]
    common = {factor: max(q.bottom.get(factor, 0) for q in quotients) for q in quotients for factor in q.bottom}
    basis: list[tuple[Form, dict[Form, Form]]] = []
    found = {}
    for form in [*dict.fromkeys(plain), *quotients] if quotients else ():
        row = prod((factor ** (k - form.bottom.get(factor, 0)) for factor, k in common.items()), start=form.top)
        used = {form: Form.number(1)}
        for pivot, parts in basis:
            if share := row.terms.get(lead := max(pivot.terms)):
                share /= pivot.terms[lead]
                row -= pivot * share
                used |= {part: used.get(part, Form.number(0)) - c * share for part, c in parts.items()}
        if row.bottom:
            return {}
        if row:
            basis.append((row, used))
        elif form.bottom:
            found[form] = [-part * c for part, c in used.items() if part is not form and c]
    return found


def _whole_parts(quotient: Form) -> Iterator[Form]:
    """The monomials that long division might give."""
    below = prod((factor**k for factor, k in quotient.bottom.items()), start=Form.number(1))
    for above in quotient.terms:
        for monomial in below.terms:
            left = monomial_product(above, tuple((atom, -e) for atom, e in monomial))
            if all(e > 0 or (atom, e) in above for atom, e in left):
                yield Form.term(left).within_periods()
