"""Equations between vectors, as goals and among the facts."""

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical, normal_form
from ...terms.build import call, lambda_
from ...terms.kinds import kind
from ...terms.logic import equal
from ...terms.sorts import shape, sort_of
from ...terms.tree import Binder, Expr, Kind, Number, Symbol
from ..context import Context
from ..rewriting import rewritten, rewritten_back


def vectors_in(*trees: Expr) -> list[Symbol]:
    return sorted({x for tree in trees for x in tree.free if x.kind is Kind.VECTOR}, key=lambda x: x.name)


def between_vectors(formula: Expr) -> bool:
    return formula.op in ("==", "!=") and kind(formula.args[0]) is Kind.VECTOR


def by_substitution(context: Context, goal: Expr) -> Theorem | None:
    """Where a fact gives one vector or matrix in terms of others, puts that for it everywhere."""
    if not (equation := context.once(by_substitution, lambda: _solved(context.at_depth(0)))):
        return None
    x = equation.conclusion.args[0]
    assert isinstance(x, Symbol)
    source = equation.premises[-1].conclusion
    facts = (f.conclusion for f in context.facts if x in f.conclusion.free and f.conclusion is not source)
    others = [rewritten(context, fact, [equation]) for fact in facts if not _is_idle(fact, source)]
    there = context.forgetting([x]).knowing(*others)
    return rewritten_back(there, goal, [equation]) if x in goal.free else there.prove(goal)


def _is_idle(fact: Expr, source: Expr) -> bool:
    return fact.op == "==" and shape(fact.args[0]) == shape(source.args[0]) and not normal_form(gap(fact) - gap(source))


def _solved(context: Context) -> Theorem | None:
    for fact in (each.conclusion for each in context.facts):
        if fact.op == "==" and shape(fact.args[0]):
            form = normal_form(gap(fact))
            arrays = vectors_in(fact) if between_vectors(fact) else [x for x in fact.args if isinstance(x, Symbol)]
            for x in sorted(arrays, key=lambda x: x is not fact.args[0]):
                slope = None if form.bottom else form.terms.get(normal_form(x).monomial or ())
                if slope and x not in (value := canonical(x - gap(fact) / Number(slope))).free:
                    return context.by(rules.combination, equal(x, value), ((Number(-1 / slope), ((fact, 1),)),))
    return None


def by_the_distance(context: Context, goal: Expr) -> Theorem | None:
    """Two vectors are equal just where the norm of their difference is 0."""
    if not between_vectors(goal):
        return None
    x, y = goal.args
    return context.lemma(f"norms.{'equal' if goal.op == '==' else 'unequal'}", d=shape(x)[0], x=x, y=y)


def with_scalar_facts(context: Context, goal: Expr) -> Theorem | None:
    """Reads each relation between vectors as relations between norms and inner products."""
    facts = [fact.conclusion for fact in context.facts if between_vectors(fact.conclusion)]
    if not facts:
        return None
    found, vectors = [], vectors_in(goal, *(fact.conclusion for fact in context.facts))
    for fact in facts:
        (x, y), [d] = fact.args, shape(fact.args[0])
        if fact.op == "!=":
            found.append(context.lemma("norms.positive", d=d, x=x, y=y, p=2))
            continue
        hole = context.fresh("hole", sort_of(x), fact)
        readings = [call("norm", hole), *(call("dot", hole, z) for z in vectors if shape(z) == (d,))]
        found += [context.by(rules.congruence, reading, ((hole, fact),)) for reading in readings]
    return context.without(facts).knowing(*found).prove(goal)


def by_its_entries(context: Context, goal: Expr) -> Theorem | None:
    """A vector that is given by a formula is defined if each entry is real."""
    [node] = goal.args
    if not isinstance(node, Binder) or node.op != "Vector":
        return None
    return context.lemma("coordinates.formula", d=node.args[1], f=lambda_(node.variable, node.body))
