"""Most steps of a paper are arithmetic on the lines before: each norm, sum, mean or value is just a number."""

from collections.abc import Iterator

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.normal import standardised
from ...semantics.definedness import is_against_infinity, real
from ...tactics.abstraction import for_those_values
from ...tactics.context import Context
from ...tactics.dispatch import rounds
from ...terms.build import replace, substitute
from ...terms.kinds import kind
from ...terms.logic import RELATIONS, all_of, at_most, implies
from ...terms.tree import Binder, Expr, Kind, Symbol


def rounds_in_numbers(context: Context, goal: Expr) -> Iterator[Theorem | None]:
    """As ``rounds``, with a real variable for each such term of the goal and of the facts."""

    def is_usable(formula: Expr) -> bool:
        is_of_numbers = formula.op in RELATIONS and not is_against_infinity(formula)
        is_of_numbers = is_of_numbers and all(kind(side) <= Kind.COMPLEX for side in formula.args)
        return is_of_numbers and all(context.holds(real(term)) for term in _terms(formula))

    known = [fact.conclusion for fact in context.facts]
    facts = [fact for fact in known if _terms(fact) and is_usable(fact)]
    if not is_usable(goal) or not (terms := [term for formula in (goal, *facts) for term in _terms(formula)]):
        return
    signs = (at_most(0, term) for term in dict.fromkeys(terms) if term.op not in ("apply", "notion", "dot"))
    facts += filter(context.holds, signs)
    symbols: dict[Expr, Symbol] = {}
    for term in dict.fromkeys(map(standardised, terms)):
        symbols[term] = context.fresh("x", Kind.REAL, goal, *symbols.values())
    names: dict[Expr, Expr] = {term: symbols[standardised(term)] for term in terms}
    hypothesis, claim = all_of(*(replace(fact, names) for fact in facts)), replace(goal, names)
    there = context.without({fact for fact in known if not fact.is_plain or _terms(fact)})
    for theorem in rounds(there.assuming(hypothesis), claim):
        if theorem:
            for fact in facts:
                named = substitute(replace(fact, names), {x: term for term, x in symbols.items()})
                context.by(rules.restatement, fact, named)
            theorem = for_those_values(context, there.by(rules.implication, implies(hypothesis, claim)), symbols)
            theorem = context.by(rules.restatement, theorem.conclusion, goal)
        yield theorem


def _terms(tree: Expr) -> list[Expr]:
    """The outermost that are not formulas in numbers."""
    if isinstance(tree, Binder) or any(Kind.COMPLEX < kind(arg) != Kind.TRUTH for arg in tree.args):
        return [tree]
    return [term for arg in tree.args for term in _terms(arg)]
