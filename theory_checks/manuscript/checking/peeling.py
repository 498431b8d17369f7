"""The commonest way in which a line follows from others: as a sum of multiples of them, and a plain remainder."""

from collections.abc import Iterator

from ...kernel import rules
from ...kernel.algebra import Term, gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form
from ...polynomial.normal import normal_form
from ...tactics.context import Context
from ...terms.logic import ORDERS, at_most
from ...terms.tree import ONE, ZERO, Call, Expr
from ..meaning.opaque import is_array

_MOST_TERMS, _MOST_PEELED = 30, 4


def by_peeling(context: Context, goal: Expr) -> Theorem | None:
    """Takes off each multiple of a fact that leaves fewer terms."""
    if goal.op not in ("<=", "==") or is_array(goal.args[0]):
        return None
    usable = ("==", *ORDERS) if goal.op == "<=" else ("==",)
    facts = [each.conclusion for each in context.facts if each.conclusion.op in usable]
    facts = [
        fact for fact in facts if not is_array(fact.args[0]) and 1 < len(normal_form(gap(fact)).terms) <= _MOST_TERMS
    ]
    rest, terms = normal_form(gap(goal)), list[Term]()
    for _ in range(_MOST_PEELED if len(rest.terms) <= _MOST_TERMS else 0):
        options = [(left, factor, fact) for fact in facts for left, factor in _remainders(context, rest, fact)]
        options.sort(key=lambda option: (len(option[0].terms), option[0].size))
        valid = (each for each in options if each[2].op == "==" or context.holds(at_most(0, each[1].tree)))
        if not (best := next(valid, None)):
            break
        rest, factor, fact = best
        facts.remove(fact)
        if factor.rational is None and fact.op != "==":
            terms.append((ONE, ((at_most(0, factor.tree), 1), (fact, 1))))
        else:
            terms.append((factor.tree, ((fact, 1),)))
        if context.holds(remainder := Call(goal.op, (ZERO, rest.tree))):
            return context.by(rules.combination, goal, (*terms, (ONE, ((remainder, 1),))))
    if terms and context.at_depth(1).attempt(remainder):
        return context.by(rules.combination, goal, (*terms, (ONE, ((remainder, 1),))))
    return None


def _remainders(context: Context, form: Form, fact: Expr) -> Iterator[tuple[Form, Form]]:
    known = normal_form(gap(fact))
    if len(known.terms) == len(form.terms) and (multiple := (form / known).cancelled()).monomial is not None:
        yield Form.number(0), multiple
    heaviest = sorted(
        known.summands(),
        key=lambda term: -max((atom.tree.size + len(repr(atom)) for atom in term.top.atoms), default=0),
    )
    for term in heaviest[:2]:
        for other in (each for each in form.summands() if {*term.top.atoms} & {*each.top.atoms}):
            context.budget.spend(10 + form.size + known.size)
            factor = (other / term).cancelled()
            left = (form - factor * known).cancelled()
            if (
                (fact.op == "==" or factor.primitive[0] > 0)
                and (len(left.terms), left.size) < (len(form.terms), form.size)
            ) or len(left.terms) == 1:
                yield left, factor
