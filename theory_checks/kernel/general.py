"""The rules for the defined operators of general statements, and for what holds almost surely."""

from ..semantics.definedness import defined, has, requirements
from ..terms.build import body_at
from ..terms.kinds import is_truth
from ..terms.logic import all_of, equal, for_all, negate
from ..terms.sets import OUTCOMES
from ..terms.signatures import GENERAL_CALLS
from ..terms.tree import Binder, Call, Expr, Kind, Symbol
from .theorem import Inference, Premise, Rejected, infer, require, rule


def meaning_of(node: Expr) -> Expr | None:
    """The definition of a term, of a condition, or of the opposite of a condition."""
    from ..semantics.definitions import definition_of

    found = definition_of(node.args[0] if node.op == "not" else node)
    return negate(found) if found and node.op == "not" else found


@rule
def unfolding(node: Expr) -> Inference:
    """A term equals its definition, and a condition gives its own."""
    if (meaning := meaning_of(node)) is None:
        raise Rejected("this has no definition")
    return infer(meaning, node) if is_truth(node) else infer(equal(node, meaning), defined(node))


@rule
def folding(formula: Expr) -> Inference:
    if (meaning := meaning_of(formula)) is None or not is_truth(formula):
        raise Rejected("this is not a condition with a definition")
    return infer(formula, meaning)


@rule
def where_defined(node: Expr) -> Inference:
    """An operator is defined only where its record says."""
    needed = requirements(node) if isinstance(node, Call) and node.op in GENERAL_CALLS else None
    if needed is None:
        raise Rejected("this operator has no record")
    return infer(all_of(*(has(*each) for each in needed[0]), needed[1]), defined(node))


@rule
def almost_everywhere(goal: Binder, facts: tuple[Binder, ...], outcome: Symbol) -> Inference:
    """What follows at an arbitrary outcome, from facts that hold almost surely, holds almost surely."""
    require(all(each.op == "AlmostSurely" for each in (goal, *facts)), "this is not said to hold almost surely")
    require(outcome.kind is Kind.OUTCOME and all(outcome not in each.free for each in (goal, *facts)), "it is not new")
    return infer(goal, *facts, Premise(body_at(goal, outcome), tuple(body_at(f, outcome) for f in facts), outcome))


@rule
def independent_parts(goal: Binder, whole: Binder) -> Inference:
    """Functions of disjoint groups of independent variables are independent. Some of an ``IID`` list are ``IID``."""
    outcome, parts, members = whole.variable, goal.body.args, whole.body.args
    require(goal.op in ("Independent", whole.op) and whole.op in ("Independent", "IID"), "it is not of independence")
    require(goal.variable is outcome and goal.body.op == whole.body.op == "list", "these are not two lists")
    require(goal.op != "IID" or all(part in members for part in parts), "a function may have another law")

    def group(term: Expr) -> set[Expr]:
        if term in members:
            return {term}
        if outcome not in term.free:
            return set()
        require(isinstance(term, Call), "it is random through something that is not in the list")
        return {member for operand in term.args for member in group(operand)}

    used = [member for part in parts for member in group(part)]
    require(len(used) == len({*used}), "two parts share a variable")
    return infer(goal, whole, *(for_all(outcome, OUTCOMES, defined(part)) for part in parts if part not in members))


@rule
def invariance(formula: Expr, state: Symbol, invariant: Expr) -> Inference:
    from .iteration import premises_of_invariance

    return infer(formula, *premises_of_invariance(formula, state, invariant))
