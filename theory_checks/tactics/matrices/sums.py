"""Between a sum of matrices inside a trace or an inner product, and a sum of numbers."""

from collections.abc import Iterator
from contextlib import suppress

from ...kernel.theorem import Theorem
from ...polynomial.linear_algebra import Word, flip
from ...polynomial.normal import canonical, normal_form
from ...terms.build import body_at, replace
from ...terms.logic import at_most
from ...terms.sorts import shape
from ...terms.tree import Binder, Expr
from ..context import FAILURES, Context, plainly
from ..instances import instances
from ..sums.operators import Operator
from .words import UNIT, factor_of, letters_in, readings, tree_of, word_of

_WORK_ON_A_BOUND = 20_000


def between_sums(context: Context, terms: list[Expr]) -> Iterator[Theorem]:
    """``trace(Sum(F)*W) == Sum(trace(F*W))``, for each W that makes one side of it a term that occurs."""
    totals = [term for term in terms if isinstance(term, Binder) and term.op == "Sum"]
    within = letters_in(*terms, *(total.body for total in totals))
    for node in (letter for letter in within if letter.op == "Sum"):
        operator, sizes = Operator(context, node, *terms), shape(node)[::-1]
        others = [each for term in terms for each in _beside(term, node)]
        others += [each for total in totals if total.args == node.args for each in _in_the_term(operator, total)]
        for other in dict.fromkeys(others):
            with suppress(*FAILURES):
                yield operator.law("trace", plainly, W=tree_of({other: UNIT}, sizes))


def _beside(term: Expr, node: Expr) -> list[Word]:
    word = word_of(term) or ()
    places = [k for k, letter in enumerate(word) if letter.atom.tree is node and not letter.is_transposed]
    return [word[k + 1 :] + word[:k] for k in places if len(places) == 1]


def _in_the_term(operator: Operator, total: Binder) -> Iterator[Word]:
    """What stands between the letters that change with the index."""
    form = normal_form(body_at(total, operator.k))
    for atom in form.atoms:
        word = word_of(atom.tree) or ()
        still = tuple(letter for letter in word if operator.k not in letter.atom.tree.free)
        if len(word) - len(still) == 2 and (not still or shape(factor_of(still).tree)[1:]):
            yield still
        elif len(word) - len(still) == 1 and sum(letter.is_vector for letter in still) == 1:
            column = still if not still[-1].is_transposed else flip(still)
            yield column + flip(column)


def from_bounded_terms(context: Context, total: Expr) -> Iterator[Theorem]:
    """A sum is at most what the facts' bounds on the norms in its term give."""
    operator = Operator(context, total)
    terms = [*readings(operator.body)]
    given = (each.conclusion for each in instances(operator.inside, [part for term in terms for part in term.args]))
    bounds = {each.args[0]: each.args[1] for each in given if each.op == "<=" and each.args[0] in terms}
    if bounds and operator.k not in (largest := replace(operator.body, bounds)).free:
        goal = at_most(total, canonical(operator.high - operator.low + 1) * largest)
        with context.with_own_work(_WORK_ON_A_BOUND):
            context.at_depth(3).attempt(goal)
        yield from filter(None, [context.recall(goal)])
