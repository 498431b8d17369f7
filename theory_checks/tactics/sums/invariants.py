"""Stronger claims to prove by induction, where the goal drops a term that the step needs."""

from collections.abc import Iterator

from ...kernel.algebra import gap
from ...polynomial.forms import Form, total
from ...polynomial.normal import canonical, normal_form
from ...terms.binding import bind
from ...terms.build import body_at, replace, substitute
from ...terms.logic import at_most, less
from ...terms.tree import INFINITY, ZERO, Call, Expr, Kind, Symbol
from ..closed_forms import closed_form
from ..context import Context
from ..instances import instances, opaque_terms
from ..linear import rows_of
from ..rewriting import right_side
from ..univariate import coefficient, value_at
from .operators import Operator, among_numbers, operators_in, whole_number
from .termwise import Sums, by_range


def invariants(context: Context, goal: Expr, n: Symbol) -> Iterator[Expr]:
    """For an order. Each is still about n."""
    form = normal_form(gap(goal))
    for sums in by_range(form)[0]:
        first = Operator(context, next(iter(sums)), goal)
        if n in first.high.free and first.high is not INFINITY:
            for last in _moved_starts(first, goal):
                yield Call(goal.op, (canonical(first.at(first.high, last)), form.tree))
            yield from _by_an_integral(first, sums, goal)
    for fact in instances(context, opaque_terms(goal)):
        yield from _with_the_whole_potential(context, goal, fact.conclusion, n)
        # As in Gronwall's lemma, it is the bound on the latest term that has the recurrence.
        if operators_in(fact.conclusion):
            for _, rest in cancellations(context, form, fact.conclusion):
                yield at_most(0, rest.tree)


def latest_parts(form: Form, k: Symbol) -> Form:
    """Where a sequence occurs at two indices that move with k, the summands that have the later one."""
    values = [node for node in opaque_terms(form.tree) if node.op == "apply" and k in node.free]
    leads = {v: [whole_number(v.args[1] - w.args[1]) for w in values if w.args[0] is v.args[0]] for v in values}
    latest = {v for v, each in leads.items() if any(each) and all(n is not None and n >= 0 for n in each)}
    return total(part for part in form.summands() if latest.intersection(opaque_terms(part.tree))).cancelled()


def _with_the_whole_potential(context: Context, goal: Expr, fact: Expr, n: Symbol) -> Iterator[Expr]:
    """A hypothesis may bound the next value of a Lyapunov function, of which the goal keeps only a part."""
    form, known = normal_form(gap(goal)), {*map(canonical, opaque_terms(goal))}
    for row in rows_of(context, fact):
        later = latest_parts(row.form, n)
        for potential in later, value_at(later, n, n - 1):
            kept = total(part for part in potential.summands() if known.issuperset(opaque_terms(part.tree)))
            atom = next((atom for atom in kept.atoms if atom.tree.op == "apply"), None)
            if atom and potential - kept and (mine := coefficient(form, atom)) and (its := coefficient(kept, atom)):
                yield Call(goal.op, (((kept - potential) * mine / its).cancelled().tree, form.tree))


def _by_an_integral(operator: Operator, sums: Sums, goal: Expr) -> Iterator[Expr]:
    """A sum of ``a[k]*f(S)``, where S is the sum of a up to k, is near the integral of f. The goal may say less."""
    context, t = operator.context, operator.context.fresh("t", Kind.REAL, goal)
    for partial in (node for node in operators_in(operator.body) if node.args[1] is operator.k and len(sums) == 1):
        integrand = canonical(replace(operator.body, {partial: t}) / body_at(partial, operator.k))
        whole, is_above = operator.at(operator.high, partial), context.holds(less(sums[operator.node].tree, 0))
        if integrand.is_plain and operator.k not in integrand.free and len(operators_in(goal)) == 1:
            end = context.fresh("s", Kind.REAL, goal)
            integral = closed_form(
                among_numbers(context).assuming(less(0, end)), bind("Integral", t, integrand, ZERO, end)
            )
            if integral:
                yield at_most(
                    *(operator.node, substitute(right_side(integral), {end: whole}))[:: 1 if is_above else -1]
                )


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
