"""Works out derivatives, and shows that a function is differentiable, analytic or continuous."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.calculus import WITH_IMAGINARY_CUTS, moving_parts, stays_real
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical
from ...semantics.calculus import has_a_rule, is_in_the_table
from ...semantics.definedness import defined, evaluated_parts, is_against_infinity, operands, real
from ...terms.build import body_at, call, lambda_, replace, substitute
from ...terms.kinds import is_real, kind
from ...terms.logic import ORDERS, all_of, at_most, branches, conjuncts, equal, implies, less, negate
from ...terms.sets import constraints
from ...terms.tree import ONE, TRUE, Binder, Call, Expr, Kind, Operand, Symbol, as_integer, lift, walk
from ...theory.functions import function
from ..closed_forms import as_stated, by_closed_forms, closed_form, closed_forms_in, has_operators, with_closed_forms
from ..context import FAILURES, Context, Stuck, load
from ..identities.reduction import shown_equal
from ..rewriting import left_side, rewritten, rewritten_back, right_side, simplified
from .branches import with_plain_conditions

_HIGHEST_ORDER, _LONG = 40, 40


def differentiated(context: Context, body: Expr, x: Symbol, order: Operand = 1, at: Expr | None = None) -> Theorem:
    """``Derivative(body, (x, order)) == formula``, at x itself unless another point is given. Or raises ``Stuck``."""
    if equation := closed_form(context, Binder("Derivative", x, body, (at or x, lift(order)))):
        return equation
    raise Stuck


def with_derivatives_taken(context: Context, goal: Expr) -> Theorem | None:
    """For a relation or a claim of a kind. Unlike other closed forms, these are cheap enough for side conditions."""
    parts = goal.args if goal.op in ("Real", "Integer", "Defined") else evaluated_parts(goal)
    operators = [node for node in parts if isinstance(node, Binder)]
    if operators and all(node.op == "Derivative" and not node.args[1].free for node in operators):
        if goal.op != "==":
            return by_closed_forms(context, goal)
        there = with_plain_conditions(context)
        return _by_reduction(there, goal) or by_closed_forms(there, goal)
    return None


def _by_reduction(context: Context, goal: Expr) -> Theorem | None:
    """A formula from a table of integrals is long, and the tactics for signs would spend most of the work on it."""
    if goal.size < _LONG or kind(goal.args[0]) > Kind.COMPLEX or not (equations := closed_forms_in(context, goal)):
        return None
    left, right = (replace(side, {left_side(each): right_side(each) for each in equations}) for side in goal.args)
    with context.trying(1 / 2):
        context.prove(defined(equal(left, right)))
        if shown_equal(context, left, right):
            return rewritten_back(context, goal, equations)
    return None


def by_being_analytic(context: Context, goal: Expr) -> Theorem | None:
    """An analytic function has derivatives of every order."""
    [node] = goal.args
    if not isinstance(node, Binder) or node.op != "Derivative":
        return None
    return about(context, "derivatives.of_analytic", node)


def analytic(context: Context, goal: Expr) -> Theorem | None:
    assert isinstance(goal, Binder)
    if has_a_rule(goal.body, goal.variable):
        return context.by(rules.analyticity, goal, _on_the_line_at_the_point(context, goal))
    if inner := _inner_derivative(goal):
        return about(context, "derivatives.analytic", inner)
    return _as_another_nearby(context, goal)


def continuous(context: Context, goal: Expr) -> Theorem | None:
    assert isinstance(goal, Binder)
    x = context.fresh(goal.variable, Kind.REAL, goal)
    inside = context.assuming(*constraints(x, goal.args[0]))
    calls = _on_the_line(goal, lambda arg: bool(inside.attempt(real(substitute(arg, {goal.variable: x})))))
    return context.by(rules.continuity, goal, calls)


def derivative_value(context: Context, node: Expr) -> Theorem | None:
    assert isinstance(node, Binder)
    order = as_integer(node.args[1])
    if order == 0:
        return about(context, "derivatives.of_order_0", node)
    if inner := _inner_derivative(node):
        return about(context, "derivatives.of_derivative", inner, m=inner.args[1], n=node.args[1])
    if order is None or order > _HIGHEST_ORDER:
        return load("calculus.higher_derivatives.by_the_table")(context, node)
    if not has_a_rule(node.body, node.variable):
        return _as_another_nearby(context, node)
    context.budget.spend(3 * node.body.size)
    rule = rules.differentiation if order == 1 else rules.higher_derivative
    with suppress(*FAILURES):
        on_the_line = _on_the_line_at_the_point(context, node)
        for part in evaluated_parts(body_at(node, node.args[0])):
            if part.op == "atan" and not is_real(part.args[0]):
                context.lemma("zeros.beside_atan", z=part.args[0])
        return context.by(rule, node, on_the_line)
    return _as_another_nearby(context, node) if node.body.op == "Integral" or _has_a_modulus(node) else None


def _has_a_modulus(node: Binder) -> bool:
    return any(part.op == "Abs" for part in moving_parts(node.body, node.variable))


def _inner_derivative(node: Binder) -> Binder | None:
    """If the body is a derivative at the variable, the same derivative at the node's point."""
    inner, x = node.body, node.variable
    if not isinstance(inner, Binder) or inner.op != "Derivative" or inner.args[0] is not x:
        return None
    stays = inner.variable.kind is x.kind and x not in (inner.body.free - {inner.variable}) | inner.args[1].free
    return Binder("Derivative", inner.variable, inner.body, (node.args[0], inner.args[1])) if stays else None


def about(context: Context, lemma: str, node: Binder, **more: Expr) -> Theorem:
    """A lemma on the derivatives of f at x, in its version for a real or for a complex variable."""
    values = {"f": lambda_(node.variable, node.body), "x": node.args[0], "n": node.args[-1], **more}
    return context.lemma(f"{lemma}_{node.variable.kind.name.lower()}", **values)


def _on_the_line_at_the_point(context: Context, node: Binder) -> tuple[Expr, ...]:
    x, point = node.variable, node.args[0]
    if x.kind is not Kind.REAL:
        return ()
    context.prove(real(point))
    context.prove(defined(body_at(node, point)))

    def is_real_nearby(arg: Expr) -> bool:
        with suppress(*FAILURES):
            return all(context.attempt(substitute(condition, {x: point})) for condition in stays_real(arg, x))
        return False

    calls = _on_the_line(node, is_real_nearby)
    parts = moving_parts(node.body, x)
    others = (part for part in parts if part.op in WITH_IMAGINARY_CUTS and part not in calls)
    squares = (part.args[0] ** 2 for part in others if not is_real(part.args[0]))
    return *calls, *(square for square in squares if square not in parts and is_real_nearby(canonical(square)))


def _on_the_line(node: Binder, stays: Callable[[Expr], bool]) -> tuple[Expr, ...]:
    """The calls that have a cut or a kink, and whose operands stay real although their form does not show it."""

    def has_a_cut(part: Expr) -> bool:
        entry = function(part.op, len(part.args))
        if part.op == "**":
            return node.variable in part.args[0].free and kind(part.args[1]) is not Kind.INTEGER
        return part.op == "hyper" or bool(entry and entry.smooth and part.op not in ("re", "im", "conjugate", "Abs"))

    calls = (part for part in moving_parts(node.body, node.variable) if is_in_the_table(part) and has_a_cut(part))
    doubtful = {part: [arg for arg in operands(part) if not is_real(arg)] for part in calls}
    return tuple(part for part, args in doubtful.items() if args and all(map(stays, args)))


def _as_another_nearby(context: Context, node: Binder) -> Theorem | None:
    """Near the point, a ``Piecewise`` is one of its branches, and an operator is its closed form."""
    if node.variable.kind is not Kind.REAL:
        return None
    t = context.fresh(node.variable, Kind.REAL, node)
    body = body_at(node, t)
    for conditions, other in _candidates(context, node, t):
        with suppress(*FAILURES):
            near = all_of(*conditions)
            context.prove(substitute(near, {t: node.args[0]}))
            if other is None:
                there = context.deeper(body.op != "Derivative").assuming(near)
                if (equation := with_closed_forms(there, body)) is None:
                    continue
                other = right_side(equation)
            return by_the_same_values(context, node, t, conditions, other)
    return None


def _candidates(context: Context, node: Binder, t: Symbol) -> Iterator[tuple[list[Expr], Expr | None]]:
    """Open conditions on t, each with the formula that may be the body there. None stands for its closed form."""
    body, point = body_at(node, t), node.args[0]
    if body.op == "Piecewise":
        for position, (value, condition) in enumerate(branches(body)):
            selected = conjuncts(all_of(*map(negate, body.args[1 : 2 * position : 2]), condition))
            moving = [part for part in selected if t in part.free]
            if all(part.op in (*ORDERS, "!=") for part in moving):
                yield [less(*part.args) if part.op == "<=" else part for part in moving], value
        yield from (([], value) for value, _ in branches(body))
    elif has_operators(body):
        facts = (fact.conclusion for fact in context.facts)
        strict = [f for f in facts if f.op == "<" and point in f.args and not is_against_infinity(f)]
        signs = [sign for sign in (less(0, point), less(point, 0)) if context.holds(sign)]
        known = dict.fromkeys([*strict, *signs])
        yield [Call("<", tuple(t if side is point else side for side in f.args)) for f in known], None
    elif context.holds(defined(body)):
        plain = right_side(simplified(context, body))
        if not any(part.op == "Abs" for part in walk(plain)):
            yield [], plain


def by_the_same_values(context: Context, node: Binder, t: Symbol, conditions: list[Expr], other: Expr) -> Theorem:
    gaps = [gap(each) if is_real(gap(each)) else call("re", gap(each)) for each in conditions]
    margins = [size**2 if each.op == "!=" else size for each, size in zip(conditions, gaps, strict=True)]
    margin = reduce(lambda first, second: call("Min", first, second), margins) if margins else ONE
    claim = equal(body_at(node, t), other)

    def same_values(there: Context, premise: Expr) -> Theorem | None:
        if not isinstance(premise, Binder) or premise.op != "ForAll":
            return None
        hypothesis = body_at(premise, t).args[0]
        near = there.assuming(hypothesis)
        for each in margins:
            positive = near.knowing(near.prove(at_most(margin, each))).prove(less(0, each))
            near = near.knowing(positive, rewritten(near, positive.conclusion, [simplified(near, each)]))
        near = near.knowing(*map(near.prove, conditions))
        for known in all_of(*conditions), all_of(*conditions, defined(other)):
            if known is not TRUE and near.assuming(known).recall(claim) and not near.recall(claim):
                near.by(rules.implication, implies(known, claim))
                near.by(rules.modus_ponens, implies(known, claim))
        as_stated(near, near.prove(claim), body_at(premise, t).args[1])
        return there.by(rules.generalisation, premise, t)

    values = {"f": lambda_(node.variable, node.body), "g": lambda_(t, other), "h": lambda_(t, margin)}
    name = "same_nearby" if conditions else f"same_{t.kind.name.lower()}"
    name = f"derivatives.{name if node.op == 'Derivative' else 'analytic_nearby'}"
    return context.lemma(name, same_values, x=node.args[0], n=node.args[-1], **values)
