"""Sums of the values of a function: Jensen's inequality, and the comparison with an integral."""

from collections.abc import Iterator

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Atom
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import evaluated_parts
from ...terms.build import body_at, lambda_
from ...terms.logic import ORDERS, at_most
from ...terms.signatures import KIND_CLAIMS
from ...terms.sorts import shape
from ...terms.tree import INFINITIES, ONE, ZERO, Binder, Call, Expr, walk
from ..context import Context, Stuck
from ..rewriting import normalised, rewritten, rewritten_back
from ..sums.linearity import in_normal_form, plain
from ..sums.operators import Operator, operators_in
from ..univariate import coefficient
from .goals import speaks_of_functions
from .interpolation import by_interpolation
from .setting import Setting, on_domain

_DEPTH = 3


def by_jensen(context: Context, goal: Expr) -> Theorem | None:
    """Puts the mean of the values for the value at a mean."""
    for condition, value, point in _values_at_sums(context, goal):
        with context.trying(3 / 4):
            bound = _jensen(Setting(context, goal), condition, point).conclusion
            mine, its = (coefficient(normal_form(gap(each)), Atom(canonical(value))) for each in (goal, bound))
            if mine and its and (sign := context.holds(at_most(0, (weight := (mine / its).cancelled()).tree))):
                rest = Call(goal.op, (ZERO, normal_form(gap(goal) - weight.tree * gap(bound)).tree))
                normalised(context, gap(goal) - weight.tree * gap(bound))
                terms = (ONE, ((sign.conclusion, 1), (bound, 1))), (ONE, ((rest, 1),))
                return context.at_depth(_DEPTH).by(rules.combination, goal, terms)
    return None


def _values_at_sums(context: Context, goal: Expr) -> Iterator[tuple[Binder, Expr, Expr]]:
    for node in evaluated_parts(goal) if goal.op in ORDERS else ():
        if node.op == "apply" and operators_in(point := node.args[-1]):
            for condition in _conditions(context, "Convex", "Concave", "StronglyConvex"):
                if shape(point) == shape(condition.variable) and body_at(condition, point) is node:
                    yield condition, node, point


def _conditions(context: Context, *ops: str) -> list[Binder]:
    formulas = (fact.conclusion for fact in context.facts)
    return [each for each in formulas if isinstance(each, Binder) and each.op in ops]


def _jensen(setting: Setting, condition: Binder, point: Expr) -> Theorem:
    """The points are those at which the goal has the function under a sum, or else the terms of a sequence."""
    form = normal_form(point)
    sums = [
        node for node in operators_in(point) if shape(node) == shape(point) and coefficient(form, Atom(canonical(node)))
    ]
    if len(sums) != 1 or {*sums[0].args} & {*INFINITIES}:
        raise Stuck
    facts = (fact.conclusion for fact in setting.context.facts)
    there = setting.context.without({fact for fact in facts if speaks_of_functions(fact)})
    total, scale = Operator(there, sums[0], setting.goal), coefficient(form, Atom(canonical(sums[0])))
    assert scale
    terms = (part for node in operators_in(setting.goal) for part in walk(body_at(node, total.k)))
    moving = [part for part in terms if total.k in part.free and part.op in ("apply", "index")]
    members = [
        part.args[-1]
        for part in moving
        if shape(part.args[-1]) == shape(point) and part is body_at(condition, part.args[-1])
    ]
    member = next(iter(members or [part for part in reversed(moving) if shape(part) == shape(point)]), None)
    if member is None:
        raise Stuck
    weight = (normal_form(total.body) / normal_form(member)).cancelled().tree
    if condition.op == "StronglyConvex":
        name, values = on_domain("strongly_convex", condition.args[0])
        there.lemma(
            name, setting.premise, **values, f=lambda_(condition.variable, condition.body), mu=condition.args[1]
        )
    name, values = on_domain("concave_jensen" if condition.op == "Concave" else "convex_jensen", condition.args[0])
    values |= {"f": lambda_(condition.variable, condition.body), "m": total.low, "n": total.high, "y": point}
    values |= {"p": lambda_(total.k, weight), "x": lambda_(total.k, member), "c": scale.tree}
    there = there.at_depth(_DEPTH)
    found = there.lemma(name, lambda _, claim: setting.known(claim), **values).conclusion
    guarded = Operator(there, next(node for node in operators_in(found) if _is_guarded(node)), found)
    return rewritten(there, found, [guarded.equals(total.at(guarded.k, weight * body_at(condition, member)))])


def _is_guarded(node: Expr) -> bool:
    """The lemma has ``f(x(k))``, which becomes the value of f only where ``x(k)`` is defined."""
    return any(part.op == "Piecewise" and part.args[1].op in KIND_CLAIMS for part in walk(node))


def by_the_integral_test(context: Context, goal: Expr) -> Theorem | None:
    integrals = [node for node in evaluated_parts(goal) if isinstance(node, Binder) and node.op == "Integral"]
    for condition in _conditions(context, "Increasing", "Decreasing") if operators_in(goal) else ():
        for node in (node for node in integrals if body_at(condition, node.variable) is node.body):
            with context.trying(3 / 4):
                setting, (a, b) = Setting(context, goal), node.args
                name, values = on_domain(f"{condition.op.lower()}_sum", condition.args[0])
                test = setting.bare.lemma(
                    name, setting.premise, **values, f=lambda_(node.variable, node.body), m=a, n=b
                )
                there, equations = in_normal_form(context.knowing(test), goal, plain)
                plainer = Call(goal.op, tuple(_side(side, equations) for side in goal.args))
                if theorem := by_interpolation(there, plainer):
                    return rewritten_back(there, goal, equations) if equations else theorem
    return None


def _side(side: Expr, equations: list[Theorem]) -> Expr:
    return next((each.conclusion.args[1] for each in equations if each.conclusion.args[0] is side), side)
