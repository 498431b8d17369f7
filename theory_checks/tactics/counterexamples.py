"""Proves that a statement fails, from exact values of its variables or from a change of sign."""

from collections.abc import Mapping
from contextlib import suppress

from flint import ctx

from ..kernel import rules
from ..kernel.theorem import Premise, Rejected, Step, Theorem
from ..numerics.point import Evaluator
from ..numerics.values import Undecided, Undefined
from ..oracles import subject_of
from ..semantics.definedness import defined
from ..terms.build import body_at, lambda_, replace, substitute
from ..terms.logic import conjuncts, fails, for_all, negate, unequal
from ..terms.sets import constraints
from ..terms.signatures import GENERAL_FORMS
from ..terms.statement import Statement
from ..terms.tree import FALSE, ZERO, Binder, Call, Expr, Number, Symbol, walk
from .closed_forms import closed_forms_in
from .context import FAILURES, Context, Method, Stuck
from .dispatch import deepening
from .enclosures import evaluated
from .invariants import by_an_invariant
from .rewriting import left_side, rewritten_back, right_side

_DEPTH = 3
_PRECISIONS = (64, 256, 2048)
_WORK_IN_BALLS, _WORK_ON_SIGHT, _WORK_ON_A_PROOF = 30_000, 10_000, 150_000


def fails_at(
    context: Context, statement: Statement, point: Mapping[Symbol, Expr], bits: int = 0, briefly: bool = False
) -> Theorem:
    """``fails(statement.closure)``. A value may be of any sort. ``bits`` is a precision that is known to be enough."""

    def settled(_: Context, goal: Expr) -> Theorem:
        return _by_a_short_proof(context, goal) if briefly else closed_truth(context, goal, bits)

    goal = fails(statement.closure)
    if not statement.variables and not statement.conditions:
        return settled(context, goal)
    there = context.assuming(statement.closure)
    there.by(rules.modus_ponens, fails(_instance(there, statement, point, settled).conclusion), each=settled)
    return context.by(rules.implication, goal)


def fails_between(
    context: Context, statement: Statement, expr: Expr, before: Mapping[Symbol, Expr], after: Mapping[Symbol, Expr]
) -> Theorem:
    """The same, where the formula cannot hold at a zero of ``expr``, which changes sign along one variable."""
    (moving,) = (x for x in before if before[x] is not after[x])
    t = context.fresh(moving, moving.sort, *statement.trees)
    point = {**before, moving: t}
    f = substitute(expr, point)

    def settled(_: Context, goal: Expr) -> Theorem:
        return closed_truth(context, goal)

    ends = {"a": before[moving], "b": after[moving]}
    zero = context.lemma("calculus.intermediate_value", settled, f=lambda_(t, f), **ends).conclusion
    assert isinstance(zero, Binder)
    between = context.assuming(*constraints(t, zero.args[0]))

    def throughout(_: Context, goal: Expr) -> Theorem:
        if t not in goal.free:
            return closed_truth(context, goal)
        claim = for_all(t, zero.args[0], goal)
        return between.holds(goal) or between.by(rules.instance, claim, t, each=settled)

    there = between.assuming(statement.closure)
    at_the_zero = between.knowing(_instance(there, statement, point, throughout))
    vanishes = at_the_zero.assuming(body_at(zero, t))
    if deepening(at_the_zero, unequal(f, ZERO)):
        vanishes.by(rules.contradiction, unequal(f, ZERO), FALSE)
    elif not deepening(vanishes, FALSE):
        raise Stuck
    context.assuming(statement.closure).by(rules.choice, zero, t, FALSE)
    return context.by(rules.implication, fails(statement.closure))


def _instance(context: Context, statement: Statement, point: Mapping[Symbol, Expr], each: Method) -> Theorem:
    """The formula at the point, where the closure is assumed. ``each`` shows that the point meets the hypotheses."""
    theorem = context.by(rules.assumption, statement.closure)
    for x in statement.symbols:
        theorem = context.by(rules.instance, theorem.conclusion, _as_a_value(statement, x, point[x]), each=each)
    return context.by(rules.modus_ponens, theorem.conclusion, each=each) if statement.conditions else theorem


def _as_a_value(statement: Statement, x: Symbol, value: Expr) -> Expr:
    """``Sphere(0)`` cannot be written, though ``Sphere(d)`` is merely undefined at 0. ``floor(0)`` says the same."""
    if not isinstance(value, Number) or value.value >= 1 or statement.formula.is_plain:
        return value
    sorts = (node.variable.sort for node in walk(statement.formula) if isinstance(node, Binder))
    return Call("floor", (value,)) if any(x in sort.shape for sort in sorts) else value


def closed_truth(context: Context, goal: Expr, bits: int = 0) -> Theorem:
    """A formula with no free symbol: by evaluation where that is enough, and else by the tactics or an oracle."""
    if theorem := context.recall(goal) or _in_balls(context, goal, bits):
        return theorem
    if len(conjuncts(goal)) > 1:
        return context.by(rules.conjunction, goal, each=lambda there, part: closed_truth(there, part, bits))
    if theorem := None if goal.is_plain else _in_scalars(context, goal):
        return theorem
    if any(node.op == "Iterate" and node.free for node in walk(goal)):
        return by_an_invariant(context, goal, closed_truth)
    with context.budget.at_most(_WORK_ON_SIGHT):
        is_costly = any(node.op in ("Integral", "Sum", "Product", "Derivative") for node in walk(goal))
        theorem = None if is_costly and goal.is_plain else _by_tactics(context, goal, Context.holds)
    if not theorem and any(node.op == "Expect" for node in walk(goal)):
        theorem = _by_tactics(context, goal, _in_closed_form) or _by_an_outer_mean(context, goal)
    if not (theorem := theorem or evaluated(context, goal)):
        with context.budget.at_most(_WORK_ON_A_PROOF):
            theorem = _by_tactics(context, goal, deepening)
    if theorem is None:
        raise Stuck
    return theorem


def _by_a_short_proof(context: Context, goal: Expr) -> Theorem:
    """The enclosures bring their own work, so they are asked only about what closed forms have left."""
    theorem = context.recall(goal) or _by_tactics(context, goal, _in_closed_form)
    if theorem := theorem or _by_tactics(context.at_depth(_DEPTH - 1), goal, Context.attempt):
        return theorem
    raise Stuck


def _in_scalars(context: Context, goal: Expr) -> Theorem | None:
    """What evaluation leaves of a claim about a whole instance is for the scalar tactics."""
    if not any(node.op in (*GENERAL_FORMS, "ForAll", "Exists", "index", "dot") for node in walk(goal)):
        return None
    with suppress(*FAILURES):
        if Step(rules.in_scalars, goal).inference.premises != (Premise(goal),):
            return context.by(rules.in_scalars, goal, each=lambda there, part: closed_truth(there, part))
    return None


def _in_closed_form(context: Context, goal: Expr) -> Theorem | None:
    """Only a lemma can reduce an expectation in many dimensions to what may be evaluated."""
    equations = []
    with context.budget.at_most(_WORK_ON_A_PROOF):
        equations = closed_forms_in(context.at_depth(_DEPTH), goal)
    with suppress(*FAILURES):
        if equations:
            closed_truth(context, replace(goal, {left_side(each): right_side(each) for each in equations}))
            return rewritten_back(context, goal, equations)
    return None


def _by_an_outer_mean(context: Context, goal: Expr) -> Theorem | None:
    """A formula fails if an expectation in it diverges once those within it are worked out."""
    from .probability.means import with_plain_means

    if goal is not fails(formula := subject_of(goal)):
        return None
    there = context.at_depth(_DEPTH).assuming(formula)
    with suppress(*FAILURES), context.budget.at_most(_WORK_ON_A_PROOF):
        for equation in with_plain_means(there, formula):
            if diverges := evaluated(context, fails(defined(left_side(equation)))):
                there.by(rules.modus_ponens, diverges.conclusion)
                return context.by(rules.implication, goal)
    return None


def _in_balls(context: Context, goal: Expr, first: int) -> Theorem | None:
    may_be_long = any(isinstance(node, Binder) for node in walk(goal))
    for bits in dict.fromkeys(filter(None, (first, *_PRECISIONS))):
        is_promising = not may_be_long
        with ctx.workprec(bits), suppress(Undecided, Undefined), context.budget.at_most(_WORK_IN_BALLS):
            is_promising = is_promising or bool(Evaluator({}, context.budget).truth(goal))
        with suppress(Rejected):
            if is_promising:
                return context.by(rules.evaluation, goal, bits)
    return None


def _by_tactics(context: Context, goal: Expr, search: Method) -> Theorem | None:
    """To show that a formula fails, it is enough to prove its opposite."""
    formula = subject_of(goal)
    if goal is fails(formula) and search(context, negate(formula)):
        context.assuming(formula).by(rules.contradiction, formula, FALSE)
        return context.by(rules.implication, goal)
    return search(context, goal)
