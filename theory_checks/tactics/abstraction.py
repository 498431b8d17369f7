"""Names each term that is not a formula, such as ``a[n]`` or a sum, so that the methods for formulas apply."""

from collections.abc import Mapping, Sequence

from ..kernel import rules
from ..kernel.theorem import Theorem
from ..polynomial.normal import canonical
from ..semantics.definedness import is_against_infinity, real
from ..terms.build import replace
from ..terms.kinds import kind
from ..terms.logic import RELATIONS, all_of, for_all, implies
from ..terms.sets import COMPLEXES, REALS
from ..terms.signatures import LINEAR_ALGEBRA
from ..terms.sorts import shape, sort_of
from ..terms.tree import ONE, ZERO, Call, Expr, Kind, Symbol, walk
from .context import Context
from .instances import opaque_terms
from .ranges import known_bounds


def in_scalars(context: Context, goal: Expr, with_every_fact: bool = False) -> Theorem | None:
    """A relation, for all values of those terms that meet the facts and the plain bounds on them.

    If the goal has the terms of a sequence of vectors, it is those that are named, and not their inner products.
    """
    facts = [fact.conclusion for fact in context.facts]
    facts = [fact for fact in facts if fact.op in RELATIONS and not is_against_infinity(fact)]
    has_vectors = any(node.op == "apply" and kind(node) is Kind.VECTOR for node in walk(goal))
    spoken_of = {canonical(term) for fact in facts for term in opaque_terms(fact)}

    def outermost(tree: Expr) -> list[Expr]:
        if tree not in opaque_terms(tree) or (has_vectors and tree.op in LINEAR_ALGEBRA):
            return (
                list(dict.fromkeys(term for arg in tree.args for term in outermost(arg))) if opaque_terms(tree) else []
            )
        return [tree] * (goal.is_plain or not tree.is_plain or canonical(tree) in spoken_of)

    own, is_among_sequences = outermost(goal), goal.is_plain and any(map(has_sequences, facts))
    if not (own or is_among_sequences) or (goal.op != "==" and not has_sequences(goal) and context.holds(goal)):
        return context.attempt(goal)
    if not all(shape(term) or context.holds(real(term)) for term in own):
        return None
    kept = {fact for fact in facts if (has_vectors or fact.is_plain) and not outermost(fact)}
    facts = [fact for fact in facts if (has_vectors or kind(fact.args[0]) <= Kind.COMPLEX) and outermost(fact)]
    terms = list(dict.fromkeys([*own, *(term for fact in facts for term in outermost(fact))]))
    bounded = (
        term for term in terms if not shape(term) and (term in own or not has_sequences(term) or term.op == "apply")
    )
    facts += [bound for term in bounded for bound in known_bounds(context, term)]
    facts += [_as_zero(context, fact) for fact in facts if has_vectors and _is_a_zero_length(fact)]
    symbols: dict[Expr, Symbol] = {}
    for term in dict.fromkeys(map(canonical, terms)):
        symbols[term] = context.fresh("x", sort_of(term) if shape(term) else Kind.REAL, goal, *symbols.values())
    names: dict[Expr, Expr] = {
        term: symbols[canonical(term)] for f in (goal, *facts) for term in outermost(f) if canonical(term) in symbols
    }
    claim = replace(goal, names)
    named = [*dict.fromkeys(replace(fact, names) for fact in facts)]
    named = named if with_every_fact else _linked(named, claim, {*symbols.values()})
    hypothesis = all_of(*(formula for formula in named if not outermost(formula)))
    others = (f.conclusion for f in context.facts if not f.conclusion.is_plain or outermost(f.conclusion))
    there = context.without({*others} - kept)
    if not there.assuming(hypothesis).attempt(claim):
        return None
    found = for_those_values(context, there.by(rules.implication, implies(hypothesis, claim)), symbols)
    return context.recall(goal) or context.by(rules.combination, goal, ((ONE, ((found.conclusion, 1),)),))


def has_sequences(tree: Expr) -> bool:
    return any(node.op == "apply" for node in walk(tree))


def _is_a_zero_length(fact: Expr) -> bool:
    return fact.op == "==" and fact.args[1] is ZERO and fact.args[0].op == "norm" and len(fact.args[0].args) == 1


def _as_zero(context: Context, fact: Expr) -> Expr:
    [vector] = fact.args[0].args
    return context.lemma("norms.equal", d=shape(vector)[0], x=vector, y=Call("zeros", shape(vector))).conclusion


def _linked(facts: Sequence[Expr], claim: Expr, names: set[Symbol]) -> list[Expr]:
    """Those that a chain of names ties to the claim, or to a bound on one of its parameters."""
    bounds = (fact for fact in facts if any(side in claim.free and kind(side) is Kind.REAL for side in fact.args))
    linked = names & claim.free.union(*(fact.free for fact in bounds))
    for _ in facts:
        linked.update(*(fact.free & names for fact in facts if fact.free & linked))
    return [fact for fact in dict.fromkeys(facts) if fact.free & linked]


def for_those_values(context: Context, implication: Theorem, symbols: Mapping[Expr, Symbol]) -> Theorem:
    """The conclusion of an implication, with each term for its name."""
    for term, x in symbols.items():
        if x in implication.conclusion.free:
            numbers = COMPLEXES if x.kind is Kind.COMPLEX else REALS
            domain = Call("vectors", (REALS, *shape(x))) if shape(x) else numbers
            general = context.by(rules.generalisation, for_all(x, domain, implication.conclusion), x)
            implication = context.by(rules.instance, general.conclusion, term)
    return context.by(rules.modus_ponens, implication.conclusion)
