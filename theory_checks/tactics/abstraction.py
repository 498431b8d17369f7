"""Names each real term that is not a formula, such as ``a[n]`` or a sum, so that the methods for scalars apply."""

from ..kernel import rules
from ..kernel.theorem import Theorem
from ..polynomial.normal import canonical
from ..semantics.definedness import is_against_infinity, real
from ..terms.build import replace
from ..terms.kinds import kind
from ..terms.logic import RELATIONS, all_of, for_all, implies
from ..terms.sets import REALS
from ..terms.tree import ONE, Expr, Kind, Symbol
from .context import Context
from .instances import opaque_terms
from .ranges import known_bounds


def in_scalars(context: Context, goal: Expr) -> Theorem | None:
    """A relation, for all real values of those terms that meet the facts and the plain bounds on them."""
    if not (own := _outermost(goal)) or (goal.op != "==" and context.holds(goal)):
        return context.attempt(goal)
    if not all(context.holds(real(term)) for term in own):
        return None
    facts = [
        f.conclusion for f in context.facts if f.conclusion.op in RELATIONS and not is_against_infinity(f.conclusion)
    ]
    facts = [fact for fact in facts if kind(fact.args[0]) <= Kind.COMPLEX and _outermost(fact)]
    terms = list(dict.fromkeys([*own, *(term for fact in facts for term in _outermost(fact))]))
    facts += [bound for term in terms for bound in known_bounds(context, term)]
    symbols: dict[Expr, Symbol] = {}
    for term in dict.fromkeys(map(canonical, terms)):
        symbols[term] = context.fresh("x", Kind.REAL, goal, *symbols.values())
    names: dict[Expr, Expr] = {
        term: symbols[canonical(term)]
        for formula in (goal, *facts)
        for term in _outermost(formula)
        if canonical(term) in symbols
    }
    named, linked = {fact: replace(fact, names) for fact in facts}, {*symbols.values()} & replace(goal, names).free
    for _ in facts:
        linked.update(*(f.free & {*symbols.values()} for f in named.values() if f.free & linked))
    named = {fact: formula for fact, formula in named.items() if formula.free & linked and not _outermost(formula)}
    there = context.without(
        {f.conclusion for f in context.facts if not f.conclusion.is_plain or _outermost(f.conclusion)}
    )
    if not there.assuming(all_of(*named.values())).attempt(replace(goal, names)):
        return None
    whole = there.by(rules.implication, implies(all_of(*named.values()), replace(goal, names)))
    for term, x in symbols.items():
        if x in linked:
            whole = context.by(
                rules.instance, there.by(rules.generalisation, for_all(x, REALS, whole.conclusion), x).conclusion, term
            )
    found = context.by(rules.modus_ponens, whole.conclusion)
    return context.recall(goal) or context.by(rules.combination, goal, ((ONE, ((found.conclusion, 1),)),))


def _outermost(tree: Expr) -> list[Expr]:
    if tree in opaque_terms(tree):
        return [tree]
    return list(dict.fromkeys(term for arg in tree.args for term in _outermost(arg))) if opaque_terms(tree) else []
