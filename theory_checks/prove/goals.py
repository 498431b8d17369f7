"""Proves a formula, by taking it apart and trying each method on its relations."""

from collections.abc import Iterator

from ..budget import Budget
from ..terms.logic import ASYMPTOTICS, ORDERS, RELATIONS, any_of, at_most, negate
from ..terms.tree import INFINITIES, INFINITY, MINUS_INFINITY, TRUE, Binder, Expr, as_integer, walk
from . import cases, signs
from .definedness import defined, real_throughout, real_valued
from .derivatives import with_a_derivative_taken
from .facts import Facts
from .inequalities.induction import equal_by_induction
from .inequalities.orders import on_sight, order
from .inequalities.rewriting import mentions
from .nonzero import unequal_sides
from .proof import Proof
from .scope import PLAIN, Scope, deepening, first, preceded, remembered, resting_on

_FEW_VALUES, _MANY_VALUES = 4, 200


def prove(goal: Expr, facts: Facts, budget: Budget) -> Proof | None:
    """A proof that the goal is defined and true wherever the facts hold. May raise ``Exhausted``."""
    proof = deepening(facts, budget, lambda scope: formula(scope, goal))
    return Proof("evident", "{}, by its form", (goal,)) if proof is PLAIN else proof


@remembered
def formula(scope: Scope, goal: Expr) -> Proof | None:
    if goal is TRUE:
        return PLAIN
    scope.budget.spend(20 + min(goal.size, 1000))
    if signs.is_contradictory(scope.facts):
        return Proof("evident", "there is no such point")
    if goal.op == "and":
        return resting_on(map(scope.prove, goal.args), "conjunction", "each part of {} holds", goal)
    if goal.free and (fixed := cases.fixed_variable(scope)):
        return cases.at_value(scope, goal, *fixed)
    if not goal.free and not _needs_algebra(goal) and (truth := scope.truth(goal)) is not None:
        return Proof("evaluation", "{}, by rigorous evaluation", (goal,)) if truth else _no_point(scope)
    return first(_methods(scope.about(goal), goal))


def _needs_algebra(goal: Expr) -> bool:
    """Balls never show that an infinite sum or an integral has exactly some value."""
    return goal.op == "==" and not {*goal.args} & {*INFINITIES} and not _is_finitary(goal)


def _has_operator(goal: Expr) -> bool:
    return any(isinstance(node, Binder) for node in walk(goal))


def _is_finitary(goal: Expr) -> bool:
    operators = (node for node in walk(goal) if isinstance(node, Binder))
    return all(node.op in ("Sum", "Product", "Derivative") and not {*node.args} & {*INFINITIES} for node in operators)


def _no_point(scope: Scope) -> Proof | None:
    """A proof that one of the conditions fails wherever the others hold."""
    if not scope.facts.conditions or not scope.samples.is_empty:
        return None
    *others, last = scope.facts.conditions
    refutation = scope.within(Facts(scope.facts.variables, tuple(others))).prove(negate(last))
    return resting_on([refutation], "cases", "there is no such point")


def _methods(scope: Scope, goal: Expr) -> Iterator[Proof | None]:
    if scope.evident(goal) and (proof := defined(scope, goal)):
        yield on_sight(goal, proof)
    if goal.op in ASYMPTOTICS:
        from .advising import prove_asymptotic

        yield scope.lend(scope.budget.left, prove_asymptotic, goal)
    if not _has_operator(goal) and scope.samples.refute(goal):
        return
    if goal.op == "or":
        yield from _alternatives(scope, goal)
    elif goal.op in RELATIONS:
        yield from _relation(scope, goal)
    yield scope.venture(cases.by_given_alternatives, goal, steps=0)
    yield _no_point(scope)
    if deeper := scope.deeper():
        yield cases.by_each_integer(deeper, goal, _FEW_VALUES if scope.depth < 3 else _MANY_VALUES)


def _alternatives(scope: Scope, goal: Expr) -> Iterator[Proof | None]:
    head, tail = goal.args[0], any_of(*goal.args[1:])
    yield scope.prove(head)
    if readable := defined(scope, head):
        yield resting_on([readable, cases.in_case(scope, negate(head), tail)], "cases", "{}", goal)
        if not scope.evident(head) and (readable := defined(scope, goal)) and defined(scope, tail):
            yield resting_on([readable, cases.in_case(scope, negate(tail), head)], "cases", "{}", goal)


def _relation(scope: Scope, goal: Expr) -> Iterator[Proof | None]:
    if _has_operator(goal):
        yield with_a_derivative_taken(scope, goal)
        found = closed_form(scope, goal)
        # An inequality is seldom easier with a hypergeometric function in it than with the sum or the integral.
        is_harder = found and goal.op in ORDERS and mentions(found[0], "hyper") and not mentions(goal, "hyper")
        if found and (not is_harder or scope.deeper(4)):
            yield resting_on([found[1], scope.prove(found[0])], "closed form", "{}, as {}", goal, found[0])
    if {*goal.args} & {*INFINITIES}:
        yield _against_infinity(scope, goal)
        return
    if not (readable := defined(scope, goal)) or scope.samples.refute(goal, most=4):
        return
    if proof := first(_defined_relation(scope, goal)):
        yield preceded(proof, readable)


def _defined_relation(scope: Scope, goal: Expr) -> Iterator[Proof | None]:
    left, right = goal.args
    if goal.op == "==":
        from ..algebra import prove_identity

        yield scope.lend(scope.budget.left / 2, prove_identity, left, right)
    if any(node.op == "**" and as_integer(node.args[0]) == -1 for node in cases.evaluated_parts(goal)):
        yield cases.by_residues(scope, goal)
        if cases.periodic_variable(scope, goal):
            return
    if goal.op in ORDERS:
        yield order(scope, goal)
    elif node := cases.piecewise_node(scope, goal):
        yield cases.by_pieces(scope, goal, node)
    elif goal.op == "==":
        yield from _equality(scope, goal)
    else:
        yield from unequal_sides(scope, goal)
    yield cases.by_residues(scope, goal)
    yield cases.by_sign_of_a_base(scope, goal)


def _equality(scope: Scope, goal: Expr) -> Iterator[Proof | None]:
    left, right = goal.args
    if real_throughout(scope, left - right):
        if not scope.expansion.terms(left - right):
            yield Proof("algebra", "{}, as the terms cancel", (goal,))
        if not scope.expansion.factored(left - right).coefficient:
            yield Proof("algebra", "{}, over a common denominator", (goal,))
    if deeper := scope.deeper():
        yield equal_by_induction(deeper, goal)
        if (
            scope.depth <= 3
            and (scope.facts.conditions or not _has_operator(goal))
            and real_throughout(scope, left - right)
        ):
            both = map(deeper.prove, (at_most(left, right), at_most(right, left)))
            yield resting_on(both, "two inequalities", "{}, as neither side exceeds the other", goal)


def _against_infinity(scope: Scope, goal: Expr) -> Proof | None:
    left, right = goal.args
    if left in INFINITIES and right in INFINITIES:
        return None
    side = right if left in INFINITIES else left
    if goal.op == "!=":
        return resting_on([defined(scope, side)], "definedness", "{} is finite", side)
    if goal.op in ORDERS and (left is MINUS_INFINITY or right is INFINITY):
        return resting_on([real_valued(scope, side)], "definedness", "{} is finite and real", side)
    return None


def closed_form(scope: Scope, expr: Expr) -> tuple[Expr, Proof] | None:
    """The tree with closed forms for some of its operators. Where the result is defined, so is the tree."""
    from ..closed_forms import eliminate

    found = scope.lend(scope.budget.left / 2, eliminate, expr)
    return found if found and found[0] is not expr else None
