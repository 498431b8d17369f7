"""Linear arithmetic: a goal as a positive combination of facts, with each monomial taken for an unknown."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from flint import fmpq

from ..kernel import rules
from ..kernel.algebra import Factor, gap
from ..kernel.theorem import Theorem
from ..polynomial.forms import Form, total
from ..polynomial.normal import normal_form
from ..semantics.definedness import is_against_infinity, is_total
from ..terms.kinds import kind
from ..terms.logic import ORDERS, less
from ..terms.tree import FALSE, TRUE, ZERO, Expr, Kind, Number
from .context import Context
from .rewriting import normalised
from .simplex import cheapest

_EPSILON = fmpq(1, 1 << 300)  # What a strict inequality counts for. The kernel checks the true argument.
_MOST_UNKNOWNS = 60


class Row(NamedTuple):
    """A product of the gaps of some formulas, which are facts or can be proved, with the sign that it has."""

    factors: tuple[Factor, ...]
    form: Form
    relation: str
    cofactors: tuple[tuple[Form, int], ...] = ()
    """Further factors, with their powers, that need only be real."""

    @classmethod
    @lru_cache(maxsize=1 << 12)
    def of(cls, relation: Expr) -> "Row":
        return cls(((relation, 1),), normal_form(gap(relation)), relation.op)


class Bound(NamedTuple):
    """A form is ``value`` plus a combination of rows. With no value, the combination contradicts itself."""

    value: fmpq | None
    weights: list[tuple[fmpq, Row]]

    @property
    def is_strict(self) -> bool:
        return any(row.relation == "<" for _, row in self.weights)


def unknowns(form: Form) -> dict[Hashable, fmpq]:
    """The coefficient of each term but the constant one. A term's key is its monomial, with the denominator if any."""
    if not form.bottom:
        return {monomial: c for monomial, c in form.terms.items() if monomial}
    return {Form({monomial: fmpq(1)}, form.bottom): c for monomial, c in form.terms.items()}


@lru_cache(maxsize=1 << 12)
def tree_of(unknown: Hashable) -> Expr:
    return (unknown if isinstance(unknown, Form) else Form.term(unknown)).tree  # type: ignore[arg-type]


def fact_rows(context: Context) -> list[Row]:
    return context.once(fact_rows, lambda: [row for fact in context.facts for row in rows_of(context, fact.conclusion)])


def rows_of(context: Context, formula: Expr) -> list[Row]:
    """The row of a relation that holds, if it is an order or an equation between numbers."""
    if formula.op not in (*ORDERS, "==") or is_against_infinity(formula) or kind(formula.args[0]) > Kind.COMPLEX:
        return []
    if formula.op == "<" and all(kind(side) is Kind.INTEGER for side in formula.args):
        formula = context.lemma("order.next_integer", m=formula.args[0], n=formula.args[1]).conclusion
    if not is_total(difference := gap(formula)):
        normalised(context.at_depth(0), difference)
    return [Row.of(formula)]


def related(start: Iterable[Hashable], rows: Sequence[Row], more: Callable[[Hashable], list[Row]]) -> list[Row]:
    """The rows that are linked to some unknowns through others, with what ``more`` says of each unknown met."""
    met, found, waiting = dict.fromkeys(start), list[Row](), [(row, unknowns(row.form)) for row in rows]
    queue = list(met)
    for position, unknown in enumerate(queue):  # The list grows as rows bring in more unknowns.
        joined = [row for row, own in waiting if unknown in own]
        if joined:
            waiting = [(row, own) for row, own in waiting if unknown not in own]
        if position < _MOST_UNKNOWNS:
            joined += more(unknown)
        found += joined
        for other in (other for row in joined for other in unknowns(row.form) if other not in met):
            met[other] = None
            queue.append(other)
    return found


def lower_bound(context: Context, form: Form, rows: Sequence[Row]) -> Bound | None:
    """The greatest that the rows give."""
    signed = [(sign, row) for row in rows for sign in ((1, -1) if row.relation == "==" else (1,))]
    columns = [{key: sign * c for key, c in unknowns(row.form).items()} for sign, row in signed]
    costs = [sign * row.form.constant_term - (_EPSILON if row.relation == "<" else 0) for sign, row in signed]
    context.budget.spend(5 + len(columns))
    if not (solution := cheapest(columns, costs, unknowns(form), context.budget)):
        return None
    weights = [(signed[j][0] * weight, signed[j][1]) for j, weight in sorted(solution.weights.items())]
    if solution.is_unbounded:
        return Bound(None, weights)
    return Bound((form - total(row.form * weight for weight, row in weights)).rational, weights)


def from_bound(context: Context, goal: Expr, bound: Bound | None) -> Theorem | None:
    """An order or ``False``, given a lower bound on its gap."""
    if bound is None:
        return None
    terms = tuple((Number(weight), row.factors) for weight, row in bound.weights)
    if bound.value is None:
        contradiction = context.by(rules.combination, FALSE, terms)
        return contradiction if goal is FALSE else context.by(rules.contradiction, TRUE, goal)
    if bound.value > 0 or (bound.value == 0 and (bound.is_strict or goal.op == "<=")):
        return context.by(rules.combination, goal, terms)
    difference = normal_form(gap(goal)).tree if goal.op == "<=" else None
    if (
        difference
        and kind(difference) is Kind.INTEGER
        and (bound.value > -1 or (bound.value == -1 and bound.is_strict))
    ):
        context.by(rules.combination, less(ZERO, difference + 1), terms)
        whole = context.lemma("order.previous_integer", m=0, n=difference)
        return rearranged(context, goal, whole.conclusion)
    return None


def rearranged(context: Context, goal: Expr, known: Expr) -> Theorem:
    """A relation from one whose gap is a multiple of its own."""
    ratio = normal_form(gap(goal)).primitive[0] / normal_form(gap(known)).primitive[0]
    return context.by(rules.combination, goal, ((Number(ratio), ((known, 1),)),))
