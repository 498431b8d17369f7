"""Stronger claims to prove by induction, where the goal drops a term that the step needs."""

from collections.abc import Iterator

from ...kernel.algebra import gap
from ...polynomial.forms import Form
from ...polynomial.normal import canonical, normal_form
from ...terms.build import replace
from ...terms.logic import at_most
from ...terms.tree import INFINITY, Call, Expr, Symbol
from ..context import Context
from ..instances import instances, opaque_terms
from ..linear import rows_of
from ..univariate import coefficient
from .operators import Operator, operators_in
from .termwise import by_range


def invariants(context: Context, goal: Expr, n: Symbol) -> Iterator[Expr]:
    """For an order. Each is still about n."""
    form = normal_form(gap(goal))
    for sums in by_range(form)[0]:
        first = Operator(context, next(iter(sums)), goal)
        if n in first.high.free and first.high is not INFINITY:
            for last in _moved_starts(first, goal):
                yield Call(goal.op, (canonical(first.at(first.high, last)), form.tree))
    for fact in instances(context, opaque_terms(goal)):
        # As in Gronwall's lemma, it is the bound on the latest term that has the recurrence.
        if operators_in(fact.conclusion):
            for _, rest in cancellations(context, form, fact.conclusion):
                yield at_most(0, rest.tree)


def cancellations(context: Context, form: Form, fact: Expr) -> Iterator[tuple[Form, Form]]:
    """Each multiple of a fact's gap that takes a term of a sequence out of a form, and what it leaves."""
    for row in rows_of(context, fact):
        for atom in (atom for atom in form.atoms if atom.tree.op == "apply" and len(row.form.atoms) > 1):
            if (mine := coefficient(form, atom)) and (its := coefficient(row.form, atom)):
                ratio = (mine / its).cancelled()
                if row.relation == "==" or context.holds(at_most(0, ratio.tree)):
                    yield ratio, (form - ratio * row.form).cancelled()


def _moved_starts(operator: Operator, goal: Expr) -> Iterator[Expr]:
    """A part of the bound that speaks of the first value of a sequence is a potential, to be taken after the last."""
    larger = goal.args[1]
    for part in larger.args if larger.op == "+" else [larger]:
        firsts = [node for node in opaque_terms(part) if node.op == "apply" and not node.args[1].free]
        if firsts and not operators_in(part):
            count = operator.k - operator.low + 1
            moved = {v: Call("apply", (v.args[0], canonical(v.args[1] + count), *v.args[2:])) for v in firsts}
            yield replace(part, moved)
