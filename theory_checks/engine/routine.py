"""Which steps of a proof are routine, and whether all that is left is to look the statement up."""

from collections.abc import Sequence
from math import inf

from flint import fmpq

from ..kernel import rules
from ..kernel.algebra import Term, gap
from ..kernel.theorem import Rejected, Theorem
from ..polynomial.normal import normal_form
from ..terms.arithmetic import add, multiply
from ..terms.logic import ORDERS, RELATIONS, conjuncts
from ..terms.signatures import KIND_CLAIMS
from ..terms.tree import FALSE, TRUE, ZERO, Binder, Expr, Number, Symbol, walk
from ..theory.lemmas import find

_BOOKKEEPING = (
    *(rules.assumption, rules.remark, rules.restatement, rules.congruence, rules.simplification, rules.written_out),
    *(rules.conjunction, rules.conjunct, rules.first_alternative, rules.some_branch, rules.within_domain),
    *(rules.implication, rules.modus_ponens, rules.generalisation, rules.instance),
)
_SMALL_STEPS = (rules.intervals, rules.evaluation, rules.selected_branch, rules.contradiction, rules.disjunction)
_MOST_ROUTINE_STEPS, _LONGEST_LINEAR = 5, 8


def is_formality(formula: Expr) -> bool:
    """Whether it only says that terms are defined, real, whole or smooth, or that a set is not empty."""
    if formula.op in RELATIONS:
        return False
    if formula.op == "and":
        return all(map(is_formality, formula.args))
    if formula.op == "Implies":
        return is_formality(formula.args[1])
    if isinstance(formula, Binder) and formula.op == "ForAll":
        return is_formality(formula.body)
    if isinstance(formula, Binder) and formula.op == "Exists":
        return formula.body is TRUE
    return formula.op in (*KIND_CLAIMS, "Analytic", "Continuous", "True")


def is_bookkeeping(theorem: Theorem) -> bool:
    """Whether a reader would not think of it as a step: logic, putting equals for equals, or rearranging."""
    if theorem.step.rule is not rules.combination:
        return theorem.step.rule in _BOOKKEEPING
    goal, terms = theorem.step.data
    match terms:
        case ():
            return goal.op == "=="
        case [(Number(), [(premise, 1)])]:
            return premise.op in RELATIONS and goal.op in RELATIONS and not remainder(goal, terms)
    return False


def remainder(goal: Expr, terms: tuple[Term, ...]) -> fmpq:
    """The rational that a combination adds to its terms."""
    products = (multiply(c, *(gap(premise) ** power for premise, power in factors)) for c, factors in terms)
    return (normal_form(ZERO if goal is FALSE else gap(goal)) - normal_form(add(*products))).rational


def routine_parts(theorem: Theorem) -> set[Theorem]:
    """Those that a reader would see at a glance: a few steps of signs and ranges, with no classical result."""
    effort: dict[Theorem, float] = {}
    for each in theorem.derivation():
        effort[each] = (
            0 if is_formality(each.conclusion) else _effort(each) + sum(map(effort.__getitem__, each.premises))
        )
    return {each for each, steps in effort.items() if steps <= _MOST_ROUTINE_STEPS}


def is_linear(theorem: Theorem) -> bool:
    """Whether it is a short relation that is linear in symbols, and follows from others such by ranges and adding."""
    pending, seen = [theorem], set()
    while pending:
        if (each := pending.pop()) in seen or is_formality(each.conclusion):
            continue
        seen.add(each)
        if each.step.rule is rules.assumption and each is not theorem:
            continue
        formula = each.conclusion
        is_small = is_bookkeeping(each) or each.step.rule in (rules.intervals, rules.combination)
        if not is_small or formula.op not in RELATIONS or formula.size > _LONGEST_LINEAR:
            return False
        if not all(isinstance(node, Symbol | Number) or node.op in "+-" for node in walk(*formula.args)):
            return False
        pending += each.premises
    return True


def is_plain_casework(theorem: Theorem) -> bool:
    """Whether all its steps are small ones, within however many cases."""
    return all(
        each.step.rule is rules.true_or_false or _effort(each) < inf or is_formality(each.conclusion)
        for each in theorem.derivation()
    )


def _effort(theorem: Theorem) -> float:
    rule, data = theorem.step.rule, theorem.step.data
    if is_bookkeeping(theorem):
        return 0
    if rule is rules.lemma:
        return inf if _is_classical(theorem) else 1
    if rule is rules.combination:
        squares = (premise.args[0] for _, factors in data[1] for premise, _ in factors if premise.op == "Real")
        return inf if any(base.op == "+" for base in squares) else 1
    return 1 if rule in _SMALL_STEPS else inf


def looked_up(theorem: Theorem, routine: set[Theorem]) -> str | None:
    """The lemma, if the conclusion is one instance of it up to rearranging, and its conditions are routine."""
    goals = conjuncts(_matrix(theorem.conclusion))
    instances = _lemmas_in(theorem)
    for each in instances:
        # The premises of a plain lemma, such as antisymmetry, may be where the work is done.
        is_alone = len({other.conclusion for other in instances}) == 1 or _is_classical(each)
        is_for_one_case = theorem.conclusion is _matrix(theorem.conclusion) and each.hypotheses - theorem.hypotheses
        if not goals or not is_alone or is_for_one_case or not routine.issuperset(each.premises):
            continue
        if all(_is_among(goal, conjuncts(each.conclusion)) for goal in goals):
            return each.step.data[0]
    return None


def _is_among(goal: Expr, parts: Sequence[Expr]) -> bool:
    """A bound on a modulus may be there as two bounds."""
    if any(_is_rearranged(goal, part) for part in parts):
        return True
    if goal.op not in ORDERS or goal.args[0].op != "Abs":
        return False
    [inner], bound = goal.args[0].args, goal.args[1]
    return all(_is_among(goal.with_children([side, bound]), parts) for side in (inner, -inner))


def _lemmas_in(theorem: Theorem) -> list[Theorem]:
    """Those that do more than settle a formality."""
    needed, steps = {theorem}, list(theorem.derivation())
    for each in reversed(steps):
        if each in needed:
            needed.update(premise for premise in each.premises if not is_formality(premise.conclusion))
    return [each for each in steps if each in needed and each.step.rule is rules.lemma]


def _is_classical(instance: Theorem) -> bool:
    lemma = find(instance.step.data[0])
    return bool(lemma and lemma.source)


def _matrix(formula: Expr) -> Expr:
    """What stands inside the universal quantifiers and the hypotheses."""
    while formula.op in ("ForAll", "Implies"):
        formula = formula.body if isinstance(formula, Binder) else formula.args[1]
    return formula


def _is_rearranged(first: Expr, second: Expr) -> bool:
    """Terms may have changed sides, and both sides may have been multiplied or divided by the same factors."""
    if first is second or first.op not in RELATIONS or second.op not in RELATIONS:
        return first is second
    if (first.op == "==") != (second.op == "=="):
        return False
    try:
        ours, theirs = (normal_form(gap(each)).top for each in (first, second))
        ratio = (ours / theirs).cancelled() if ours and len(ours.terms) == len(theirs.terms) else None
    except (Rejected, ArithmeticError):
        return False
    return ratio is not None and (ratio.monomial if len(ours.terms) > 1 else ratio.rational) is not None
