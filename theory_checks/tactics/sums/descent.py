"""Inequalities between functions that have a recurrence, from what happens when the variable grows by 1."""

from contextlib import suppress

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form
from ...polynomial.normal import canonical, standardised
from ...semantics.definedness import evaluated_parts
from ...terms.arithmetic import multiply
from ...terms.binding import bind
from ...terms.build import lambda_, substitute
from ...terms.kinds import kind
from ...terms.logic import at_most, less
from ...terms.tree import INFINITY, ONE, Expr, Kind, Number, Symbol
from ..closed_forms import closed_form
from ..context import FAILURES, Context, Stuck
from ..rewriting import right_side
from ..signs import factors_of, form_of_gap
from .induction import by_induction
from .operators import known_as, operators_in
from .ratios import groups
from .recurrences import by_recurrences

_RECURRENT = ("loggamma", "digamma", "polygamma", "gamma", "harmonic", "zeta")


def by_descent(context: Context, goal: Expr) -> Theorem | None:
    """A gap that falls as x grows by 1 is above its limit."""
    difference = canonical(gap(goal))
    for x in _variables(difference):
        if 1 not in _changes(context, difference, x):
            with suppress(*FAILURES):
                reasons = _above_the_limit(context, difference, x, goal.op)
                return context.by(rules.combination, goal, tuple((ONE, ((each, 1),)) for each in reasons))
    return None


def by_the_quotient(context: Context, goal: Expr) -> Theorem | None:
    """For two products of factorials and powers. If their quotient rises, induction applies, and otherwise descent."""
    form = form_of_gap(context, goal)
    for x in (x for x in _variables(form.tree) if x.kind is Kind.INTEGER and _has_whole_steps(form.tree, x)):
        terms = [factor * Form.term(core) for core, factor in groups(form, x).items()]
        smaller = [-term for term in terms if len(terms) == 2 and context.holds(less(term.tree, 0))]
        if len(smaller) == 1:
            c, powers = factors_of(((form + smaller[0]) / smaller[0]).cancelled())  # A product has a quicker limit.
            changes = _changes(context, excess := multiply(Number(c), *(base**n for base, n in powers)) - 1, x)
            if changes == {1}:
                return by_induction(context, goal)
            if changes == {-1}:
                reasons, scale = _above_the_limit(context, excess, x, goal.op), less(0, smaller[0].tree)
                return context.by(rules.combination, goal, tuple((ONE, ((each, 1), (scale, 1))) for each in reasons))
    return None


def _has_whole_steps(term: Expr, x: Symbol) -> bool:
    """Only then do the gamma functions cancel from the quotient of one value by the next."""
    arguments = (node.args[0] for node in evaluated_parts(term) if node.op == "gamma")
    return all(kind(canonical(substitute(z, {x: x + 1}) - z)) is Kind.INTEGER for z in arguments)


def _variables(term: Expr) -> list[Symbol]:
    moving = [] if operators_in(term) else [node for node in evaluated_parts(term) if node.op in _RECURRENT]
    return sorted({x for node in moving for x in node.free if x.kind <= Kind.REAL}, key=str)


def _changes(context: Context, term: Expr, x: Symbol) -> set[int]:
    return context.samples.signs(substitute(term, {x: x + 1}) - term)


def _above_the_limit(context: Context, term: Expr, x: Symbol, order: str) -> tuple[Expr, Expr]:
    """Proves that the limit is not negative, and that the term is above it."""
    t = context.fresh("t", Kind.REAL, term)
    body = substitute(term, {x: t})

    def each(there: Context, premise: Expr) -> Theorem | None:
        if premise.op == "ForAll":
            return there.by(rules.generalisation, premise, t, each=by_recurrences)
        return known_as(there, premise)

    if not (limit := closed_form(context, standardised(bind("Limit", t, body, INFINITY, -1)))):
        raise Stuck
    is_above = context.prove(at_most(0, c := right_side(limit)))
    name = "sum_estimates.strict_descent" if order == "<" else "sum_estimates.descent"
    return is_above.conclusion, context.lemma(name, each, f=lambda_(t, body), x=x, c=c).conclusion
