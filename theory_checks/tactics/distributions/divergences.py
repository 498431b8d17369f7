"""Entropy, relative entropy and total variation: their classical bounds, and else the sums that define them."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical
from ...semantics.definedness import defined, evaluated_parts, is_against_infinity
from ...terms.build import body_at, lambda_, replace
from ...terms.logic import ORDERS, RELATIONS
from ...terms.sorts import shape
from ...terms.tree import ONE, Binder, Expr, Kind, Symbol, walk
from ..context import FAILURES, Context, Hopeless, Stuck
from ..random_variables.numbers import among_numbers, unknown_terms
from ..random_variables.relations import over_indices
from ..random_variables.spaces import Space, everywhere, is_a_finite_sum
from ..rewriting import chained, left_side, rewritten, rewritten_back, right_side
from ..vectors.coordinates import scattered

MEASURES = ("entropy", "KL", "TV")
_ROUNDS_ALONE = 3


def distributions(context: Context) -> list[Expr]:
    """The vectors whose entries are given to add up to 1."""
    sums = (f.conclusion.args[0] for f in context.facts if f.conclusion.op == "==" and f.conclusion.args[1] is ONE)
    entries = (node for node in sums if isinstance(node, Binder) and node.op == "Sum" and node.body.op == "index")
    return [node.body.args[0] for node in entries if node.body.args[1] is node.variable]


def on_the_simplex(context: Context, goal: Expr) -> Theorem | None:
    has_measures = any(node.op in MEASURES for node in walk(goal))
    if is_against_infinity(goal) or not (has_measures or {*distributions(context)} & {*walk(goal)}):
        return None
    there = context.deeper().at_depth(context.depth + 1)
    is_open = context.once(on_the_simplex, list[Expr])
    if is_open:
        return None
    is_open.append(goal)
    try:
        with context.trying(1 if has_measures else 1 / 3):
            return _by_bounds(there, goal) or _as_sums(there, goal)
    finally:
        is_open.clear()
    context.search.cutoffs += 1
    raise Hopeless if has_measures and context.depth <= _ROUNDS_ALONE else Stuck


def _as_sums(context: Context, goal: Expr) -> Theorem:
    context.prove(defined(goal))
    facts = [f.conclusion for f in context.facts if f.conclusion.op in RELATIONS and not is_against_infinity(f.conclusion)]
    changed = {fact: equations for fact in facts if (equations := _definitions(context, fact))}
    there = context.without(changed).knowing(*(rewritten(context, fact, each) for fact, each in changed.items()))
    equations = _definitions(context, goal)
    claim = replace(goal, {left_side(each): right_side(each) for each in equations})
    if not over_indices(there, claim):
        raise Stuck
    return rewritten_back(there, goal, equations) if equations else there.prove(goal)


def _definitions(context: Context, formula: Expr) -> list[Theorem]:
    context, found, vectors = context.at_depth(0), list[Theorem](), {*distributions(context)}
    for node in evaluated_parts(formula):
        if node.op in MEASURES:
            equation = context.by(rules.unfolding, node)
            inner = _definitions(context, right_side(equation)) if node.op == "TV" else []
            found.append(chained(context, equation, rewritten(context, right_side(equation), inner)) if inner else equation)
        elif node.op in ("dot", "norm", "**") and not vectors.isdisjoint(walk(node)) and not any(map(is_a_finite_sum, walk(node))):
            found += filter(None, [scattered(context, node, with_roots=node.op == "norm" and node.args[1:] != ())])
    return found


def _by_bounds(context: Context, goal: Expr) -> Theorem | None:
    if goal.op not in ORDERS:
        return None
    return None
