"""The least further fact that would give a step."""

from math import prod

from ...kernel.algebra import gap
from ...polynomial.forms import Form, total
from ...polynomial.normal import normal_form
from ...terms.kinds import is_nonnegative
from ...terms.logic import ORDERS
from ...terms.sorts import shape
from ...terms.tree import ZERO, Call, Expr
from ..meaning.opaque import is_array
from .premises import Premise


def residue(goal: Expr, premises: dict[Premise, Expr]) -> tuple[Expr, list[Premise]]:
    """The goal without its common terms and factors, and without what the premises that come with it account for."""
    form, used = normal_form(gap(goal)), list[Premise]()
    orders = {premise: tree for premise, tree in premises.items() if tree.op in ORDERS} if goal.op in ORDERS else {}
    signs = {tree.args[1]: premise for premise, tree in orders.items() if tree.args[0] is ZERO and goal.op == "<="}
    for premise, tree in orders.items():
        known = normal_form(gap(tree))
        for monomial in (each for each in known.terms if each in form.terms and known.bottom == form.bottom):
            weight = form.terms[monomial] / known.terms[monomial]
            if weight > 0 and premise.lines and 1 < len((rest := form - known * weight).terms) < len(form.terms):
                form, used = rest, [*used, premise]
                break
    if len(form.terms) > 1:
        common = [(atom, min(dict(monomial).get(atom, 0) for monomial in form.terms)) for atom in form.top.atoms]
        common = [(atom, power) for atom, power in common if power > 0 and not is_array(atom.tree)]
        common = [
            (a, n)
            for a, n in common
            if goal.op == "==" or a.tree in signs or (goal.op == "<=" and is_nonnegative(a.tree))
        ]
        used += [signs[atom.tree] for atom, _ in common if atom.tree in signs]
        form = form / prod((Form.term((power,)) for power in common), start=Form.number(abs(form.primitive[0])))
    terms = [(next(iter(term.terms.values())) > 0, term.cancelled()) for term in form.summands()]
    left, right = (
        total(term * sign for is_positive, term in terms if is_positive == (sign > 0)).cancelled() for sign in (-1, 1)
    )
    zero = Call("zeros", shape(goal.args[0])) if is_array(goal.args[0]) else ZERO
    found = Call(goal.op, (left.tree if left else zero, right.tree if right else zero))
    return (found, used) if found.size <= goal.size else (goal, [])
