"""Takes a multiple of a known equation away from a term: of a fact such as ``x*y == 1``, or of a Wronskian."""

from collections.abc import Iterator

from flint import fmpq

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form
from ...polynomial.normal import normal_form
from ...polynomial.sparse import Monomial, monomial_product
from ...semantics.definedness import is_against_infinity
from ...terms.build import substitute
from ...terms.kinds import kind
from ...terms.logic import equal
from ...terms.tree import Expr, Kind
from ..context import Context
from ..matching import statement_of
from ..rewriting import defined_within
from ..rewriting.table import matches
from .calls import calls_in


def by_facts(context: Context, term: Expr) -> Iterator[list[Theorem]]:
    """One step of long division, by degree."""
    for fact in (fact.conclusion for fact in context.facts):
        is_an_equation = fact.op == "==" and not is_against_infinity(fact) and kind(fact.args[0]) <= Kind.COMPLEX
        if is_an_equation and (divisor := normal_form(gap(fact))) and not divisor.bottom:
            lead = max(divisor.terms, key=lambda monomial: (sum(e for _, e in monomial), monomial[::-1]))
            yield from without_multiple(context, term, fact, _cofactor(normal_form(term), lead) / divisor.terms[lead])


def by_products(context: Context, term: Expr) -> Iterator[list[Theorem]]:
    for name, values in (each for call in calls_in(term) for each in matches("product", call)):
        lead = normal_form(substitute(statement_of(name).formula.args[0], values)).monomial
        if lead and (cofactor := _cofactor(normal_form(term), lead)) and (known := context.try_lemma(name, values)):
            yield from without_multiple(context, term, known.conclusion, -cofactor)


def _cofactor(form: Form, lead: Monomial) -> Form:
    """The terms that a monomial divides, over that monomial."""
    inverse = tuple((atom, -e) for atom, e in lead)
    divisible = (m for m in form.terms if lead and all(dict(m).get(atom, 0) >= e > 0 for atom, e in lead))
    return Form({monomial_product(m, inverse): fmpq(form.terms[m]) for m in divisible}, form.bottom)


def without_multiple(context: Context, term: Expr, equation: Expr, multiple: Form) -> Iterator[list[Theorem]]:
    """``term == term - multiple*(the equation's gap)``."""
    if multiple and defined_within(context, term, multiple.tree):
        goal = equal(term, term - multiple.tree * gap(equation))
        yield [context.by(rules.combination, goal, ((-multiple.tree, ((equation, 1),)),))]
