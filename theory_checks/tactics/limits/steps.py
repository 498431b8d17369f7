"""Uses the lemmas on limits, which have their own name for the variable, and a guard wherever they compose."""

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.normal import standardised
from ...terms.build import body_at, lambda_
from ...terms.logic import equal, is_guarded
from ...terms.tree import INFINITY, MINUS_INFINITY, ONE, ZERO, Binder, Expr, Operand, Symbol
from ..closed_forms import as_stated
from ..context import Context
from ..rewriting import flipped


def word_for(value: Expr) -> str:
    """The lemmas have a version for each of these."""
    return "plus" if value is INFINITY else "minus" if value is MINUS_INFINITY else "finite"


def at_infinity(t: Symbol, body: Expr) -> Binder:
    return Binder("Limit", t, body, (INFINITY, ZERO))


def by_lemma(context: Context, name: str, **values: Operand) -> Theorem:
    """Each limit among its conditions must have been ``noted``."""
    return noted(context, context.lemma(f"limits.{name}", _a_known_limit, **values))


def noted(context: Context, theorem: Theorem) -> Theorem:
    _known(context)[standardised(theorem.conclusion)] = theorem
    return theorem


def transferred(context: Context, limit: Theorem, t: Symbol, body: Expr, start: Expr) -> Theorem:
    """The same limit at +oo, for a body that is plainly equal to this one's beyond the start."""
    node, value = limit.conclusion.args
    assert isinstance(node, Binder)
    if standardised(node) is standardised(at_infinity(t, body)):
        return limit
    f, g = lambda_(t, body), lambda_(node.variable, node.body)
    return by_lemma(context, f"eventually_equal_{word_for(value)}", f=f, g=g, a=start, c=value)


def _known(context: Context) -> dict[Expr, Theorem]:
    return context.once(_known, dict)


def _a_known_limit(context: Context, premise: Expr) -> Theorem | None:
    if premise.op == "ForAll" and isinstance(premise, Binder):
        t = context.fresh("t", premise.variable.sort, premise)
        return context.by(rules.generalisation, premise, t, each=_without_its_guard)
    if premise.op != "==" or not isinstance(node := premise.args[0], Binder) or node.op != "Limit":
        return None
    if theorem := _known(context).get(standardised(premise)):
        return as_stated(context, theorem, premise)
    if is_guarded(node.body):
        t = context.fresh("t", node.variable.sort, node)
        plain = equal(at_infinity(t, body_at(node, t).args[0]), premise.args[1])
        if theorem := _known(context).get(standardised(plain)):
            return as_stated(context, transferred(context, theorem, t, body_at(node, t), ONE), premise)
    return None


def _without_its_guard(context: Context, goal: Expr) -> Theorem | None:
    """``Implies(Defined(g), f == g)``, where one side is the other under a guard."""
    if goal.op != "Implies" or goal.args[1].op != "==":
        return None
    there, (f, g) = context.assuming(goal.args[0]), goal.args[1].args
    if is_guarded(f) and f.args[0] is g:
        there.by(rules.selected_branch, f, 0, g)
    elif is_guarded(g) and g.args[0] is f:
        there.by(rules.some_branch, g)
        flipped(there, there.by(rules.selected_branch, g, 0, g))
    return context.by(rules.implication, goal)
