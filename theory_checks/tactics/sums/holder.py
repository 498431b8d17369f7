"""Bounds one sum by powers of two others, by the inequality of Cauchy and Schwarz or by Hölder's."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import evaluated_parts
from ...terms.build import body_at
from ...terms.logic import RELATIONS, at_most, equal
from ...terms.sorts import shape
from ...terms.tree import INFINITIES, ONE, Binder, Expr, as_integer
from ..abstraction import in_scalars
from ..context import Context
from ..instances import instances, opaque_terms
from ..univariate import coefficient
from .estimates import Estimate, with_closed_forms
from .invariants import cancellations
from .operators import Operator, operators_in
from .recurrences import by_elimination


def by_holder(context: Context, goal: Expr) -> Theorem | None:
    """One of the two occurs in the goal or in a fact. The other occurs too, or is a sum of formulas."""
    facts = [fact.conclusion for fact in context.facts if fact.conclusion.op in RELATIONS]
    sums = [node for node in operators_in(goal, *facts) if node.op == "Sum" and not node.is_plain and not shape(node)]
    powers = [node for node in evaluated_parts(goal) if node.op in ("sqrt", "**", "exp")]
    for node, other in permutations(sums if powers else (), 2):
        if node.args == other.args and {*node.args}.isdisjoint(INFINITIES) and node in operators_in(goal):
            operator = Operator(context, node, goal, *sums)
            terms = [body_at(each, operator.k) for each in sums if each.args == node.args]
            weight = body_at(other, operator.k)
            for estimate in (
                *_with_exponents(operator, weight, powers),
                *_with_squares(operator, weight, terms),
            ):
                with context.trying(2 / 3):
                    bound = with_closed_forms(context, estimate(), node)
                    if theorem := by_elimination(context.knowing(bound, *_larger_sums(operator)), goal):
                        return theorem
    return None


def _upper_bounds(operator: Operator) -> list[Expr]:
    """What the hypotheses put above the term."""
    inside, form = operator.inside, -normal_form(operator.body)
    facts = (fact.conclusion for fact in instances(inside, opaque_terms(operator.body)))
    found = ((-rest).tree for fact in facts for _, rest in cancellations(inside, form, fact))
    return [bound for bound in found if not bound.is_plain]


def _larger_sums(operator: Operator) -> Iterator[Theorem]:
    return (operator.law("sum_estimates.sums_term_by_term", g=bound) for bound in _upper_bounds(operator))


def _with_squares(operator: Operator, weight: Expr, terms: list[Expr]) -> Iterator[Estimate]:
    for term in [operator.body, *_upper_bounds(operator)] if operator.inside.holds(at_most(0, weight)) else ():
        wanted = canonical(term**2 / weight)
        rest = next((each for each in terms if canonical(each) is wanted), wanted)
        if rest.is_plain or rest in terms or operator.k not in rest.free:
            yield partial(operator.over(term).law, "sum_inequalities.cauchy_schwarz", g=weight, h=rest)


def _with_exponents(operator: Operator, weight: Expr, powers: list[Expr]) -> Iterator[Estimate]:
    """Where the goal has a root of the weights' sum. The other sum has the conjugate exponent, or counts the terms."""
    roots = [
        (body_at(base, operator.k), r) for base, r in _roots(powers) if isinstance(base, Binder) and base.op == "Sum"
    ]

    def termwise(there: Context, goal: Expr) -> Theorem | None:
        return there.holds(goal) or in_scalars(there, goal)

    for r in (r for term, r in roots if term is weight and canonical(2 * r) is not ONE):
        conjugates = [(term, s) for term, s in roots if term is not weight and operator.context.holds(equal(r + s, 1))]
        for rest, s in conjugates or [(ONE, canonical(1 - r))]:
            yield partial(operator.law, "sum_inequalities.holder", termwise, g=weight, h=rest, r=r, s=s)


def _roots(powers: list[Expr]) -> Iterator[tuple[Expr, Expr]]:
    """Each base and its exponent. The simplifier writes some as ``exp(r*log(base))``."""
    for node in powers:
        if node.op == "**" and as_integer(node.args[1]) is None:
            yield node.args[0], node.args[1]
        elif node.op == "exp":
            form = normal_form(node.args[0])
            exponents = ((atom, coefficient(form, atom)) for atom in form.atoms if atom.tree.op == "log")
            yield from ((atom.tree.args[0], r.tree) for atom, r in exponents if r)
