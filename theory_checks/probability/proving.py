"""Proves a formula that has expectations or extrema in it, but no vectors."""

from collections.abc import Iterator

from ..prove.facts import Facts
from ..prove.proof import Proof
from ..prove.scope import first, resting_on
from ..terms.logic import RELATIONS, conjuncts, negate
from ..terms.tree import FALSE, TRUE, Expr
from .bounds import by_bounds
from .expectations import without_expectations
from .extrema import by_every_point, in_closed_form
from .kinks import decisions, taken
from .knowledge import has, is_real, proof_of, rewritten
from .terms import Unsuited

_HARD_FUNCTIONS = ("Integral", "Sum", "hyper", "uppergamma", "lowergamma", "Expect")


def proved(goal: Expr, facts: Facts, work: float) -> Proof | None:
    if len(parts := conjuncts(goal)) > 1 and has(goal, "Expect", "Sup", "Inf"):
        return resting_on((proved(part, facts, work) for part in parts), "conjunction", "each part of {} holds", goal)
    goal = rewritten(goal, facts, lambda node, _: node if node.op == "Expect" else None)
    return first(_attempts(goal, facts, work))


def _attempts(goal: Expr, facts: Facts, work: float) -> Iterator[Proof | None]:
    exact = in_closed_form(without_expectations(goal, facts), facts)
    if has(goal, "Expect") and has(exact, *_HARD_FUNCTIONS, "erfc"):
        yield _by_a_condition(goal, facts, work) or by_bounds(goal, facts)
    yield by_every_point(exact, facts, work)
    if (proof := proof_of(exact, facts, work)) and exact is not goal:
        proof = Proof(proof.method, "{}, as that is {}", (goal, exact), (proof,))
    yield proof
    yield by_bounds(goal, facts)


def _by_a_condition(goal: Expr, facts: Facts, work: float) -> Proof | None:
    """Splits on a condition that chooses between expectations."""
    for relation in decisions(goal, goal.free):
        if relation.op in RELATIONS and is_real(relation, facts):
            try:
                branches = [(taken(goal, relation, TRUE), relation), (taken(goal, relation, FALSE), negate(relation))]
            except Unsuited:
                return None
            proofs = (proved(part, facts.assume(case), work) for part, case in branches)
            return resting_on(proofs, "cases", "{}, whether or not {}", goal, relation)
    return None
