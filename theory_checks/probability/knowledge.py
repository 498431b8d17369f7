"""Asks the scalar prover small questions, and rewrites trees with the facts that hold at each place in them."""

from collections.abc import Callable
from dataclasses import replace as changed
from functools import lru_cache
from math import inf

from ..algebra import factored, simplify
from ..budget import Budget
from ..prove import signs
from ..prove.definedness import prove_defined
from ..prove.facts import Facts
from ..prove.goals import prove
from ..prove.proof import Proof
from ..terms.binding import bind
from ..terms.build import call, rebuild
from ..terms.logic import all_of, any_of, at_most, branches, conjuncts, equal, negate
from ..terms.signatures import RANGED
from ..terms.statement import Statement
from ..terms.tree import FALSE, INFINITIES, INFINITY, TRUE, ZERO, Binder, Call, Expr, Number, walk
from ..terms.variables import Variable

Rule = Callable[[Expr, Facts], Expr | None]
Branch = Callable[[Facts], Expr]
_QUESTION_WORK = 5_000
_FAR = Number(16)


@lru_cache(maxsize=1 << 12)
def proof_of(goal: Expr, facts: Facts, work: float) -> Proof | None:
    if goal is FALSE or has(goal, "Expect"):
        return None
    budget = Budget(inf)
    with budget.at_most(work):
        return prove(goal, facts, budget)
    return None


def shown(condition: Expr, facts: Facts) -> bool:
    """Whether a short proof shows that the condition is defined and true."""
    match condition:
        case Call("==", (Call("im", (value,)), zero)) if zero is ZERO:
            return is_real(value, facts)
    return condition is TRUE or proof_of(condition, facts, _QUESTION_WORK) is not None


@lru_cache(maxsize=1 << 12)
def is_real(expr: Expr, facts: Facts) -> bool:
    """Whether a value is shown to be defined and real, or a formula to be defined."""
    budget = Budget(inf)
    with budget.at_most(2 * _QUESTION_WORK):
        return not has(expr, "Expect") and prove_defined(expr, facts, budget, real=True) is not None
    return False


def plainer(defined: Expr, facts: Facts) -> Expr:
    """A shorter form of a tree that is defined wherever the facts hold."""
    budget = Budget(inf)
    with budget.at_most(_QUESTION_WORK):
        return min(defined, simplify(defined, facts, budget), key=lambda tree: tree.size)
    return defined


def vanishing_factors(defined: Expr, facts: Facts) -> list[Expr]:
    """Where the tree is 0, so is one of these."""
    budget = Budget(inf)
    with budget.at_most(_QUESTION_WORK):
        content, factors = factored(defined, facts, budget)
        return [factor for factor, power in factors if power > 0] if content else [defined]
    return [defined]


def has(expr: Expr, *ops: str) -> bool:
    return any(node.op in ops for node in walk(expr))


def decided(condition: Expr, facts: Facts) -> Expr:
    """The condition without the parts of it that the facts settle."""
    if condition.op in ("and", "or"):
        return _connected(condition, facts, decided)
    return TRUE if shown(condition, facts) else FALSE if shown(negate(condition), facts) else condition


def either(condition: Expr, facts: Facts, then: Branch, otherwise: Branch) -> Expr:
    """A value by cases, of which only those that can occur are worked out."""
    condition = decided(condition, facts)
    if condition in (TRUE, FALSE):
        return then(facts) if condition is TRUE else otherwise(facts)
    return cases(condition, then(assuming(facts, condition)), otherwise(assuming(facts, negate(condition))))


def cases(condition: Expr, then: Expr, otherwise: Expr) -> Expr:
    return Call("Piecewise", (then, condition, otherwise, TRUE))


def guarded(value: Expr, condition: Expr) -> Expr:
    """The value, made undefined where the condition fails."""
    return value if condition is TRUE else Call("Piecewise", (value, condition))


def as_real(value: Expr) -> Expr:
    return value if signs.is_real(value, Facts()) else guarded(value, equal(call("im", value), 0))


def clamped(value: Expr, low: Expr, high: Expr, facts: Facts) -> Expr:
    """The nearest point of an interval that is not empty."""
    if low not in INFINITIES and shown(at_most(value, low), facts):
        return low
    if high not in INFINITIES and shown(at_most(high, value), facts):
        return high
    above = value if low in INFINITIES or shown(at_most(low, value), facts) else call("Max", low, value)
    return above if high in INFINITIES or shown(at_most(value, high), facts) else call("Min", above, high)


def assuming(facts: Facts, *conditions: Expr) -> Facts:
    """With those of the conditions that the scalar prover can read."""
    return facts.assume(*(part for whole in conditions for part in conjuncts(whole) if not has(part, "Expect")))


def rewritten(expr: Expr, facts: Facts, rule: Rule) -> Expr:
    """Applies a rule from the outside in, and drops each branch that the facts rule out."""
    if not has(expr, "Expect", "Sup", "Inf", "Piecewise"):
        return expr
    if (found := rule(expr, facts)) is not None:
        return found
    if expr.op in ("and", "or"):
        return _connected(expr, facts, lambda part, known: rewritten(part, known, rule))
    if expr.op == "Piecewise":
        return _selected(expr, facts, rule)
    args = [rewritten(arg, facts, rule) for arg in expr.args]
    if not isinstance(expr, Binder):
        return rebuild(expr, args)
    inner, variable, body = facts.under(_range(expr, args, facts), expr.body)
    return bind(expr.op, variable, rewritten(body, inner, rule), *args)


def _range(node: Binder, args: list[Expr], facts: Facts) -> Variable:
    """Where the body of an operator matters."""
    if node.op in RANGED and not any(has(end, "Expect") for end in args):
        if node.op != "Integral" or ({*args} & {*INFINITIES} == set() and shown(at_most(*args), facts)):
            return Variable.closed(node.variable, *args)
        if args[1] is INFINITY:
            return Variable.closed(node.variable, *args)
    if node.op not in RANGED and args[0] is INFINITY:
        return Variable.closed(node.variable, _FAR, INFINITY)
    return Variable(node.variable)


def _connected(formula: Expr, facts: Facts, change: Callable[[Expr, Facts], Expr]) -> Expr:
    parts, is_and = [], formula.op == "and"
    for part in formula.args:
        parts.append(change(part, facts))
        if parts[-1] is (FALSE if is_and else TRUE):
            break
        facts = assuming(facts, parts[-1] if is_and else negate(parts[-1]))
    return all_of(*parts) if is_and else any_of(*parts)


def _selected(piecewise: Expr, facts: Facts, rule: Rule) -> Expr:
    kept: list[Expr] = []
    for value, written in branches(piecewise):
        condition = decided(rewritten(written, facts, rule), facts)
        if condition is not FALSE:
            kept += [rewritten(value, assuming(facts, condition), rule), condition]
            if condition is TRUE:
                break
            facts = assuming(facts, negate(condition))
    return kept[0] if kept[1:] == [TRUE] else Call("Piecewise", tuple(kept or (ZERO, FALSE)))


def restated(statement: Statement, rule: Rule, with_formula: bool = True) -> Statement:
    """The statement with a rule applied to its ends, its conditions and, unless told not to, its formula."""
    facts = Facts()
    for variable in statement.variables:
        low, high = (rewritten(end, facts, rule) for end in (variable.low, variable.high))
        facts = facts.declare(changed(variable, low=low, high=high))
    conditions = []
    for condition in statement.conditions:
        conditions.append(rewritten(condition, facts, rule))
        facts = assuming(facts, conditions[-1])
    formula = rewritten(statement.formula, facts, rule) if with_formula else statement.formula
    return Statement(formula, facts.variables, tuple(conditions))
