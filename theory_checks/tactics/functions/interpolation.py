"""Proves an order from the inequalities that a class of functions has at finitely many points."""

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...semantics.definedness import defined, evaluated_parts
from ...terms.build import call, replace
from ...terms.logic import ORDERS, at_most, less, negate
from ...terms.sorts import shape
from ...terms.tree import FALSE, ONE, TRUE, Expr
from ..context import FAILURES, Context, Stuck
from ..pieces import IN_PIECES, open_condition
from ..rewriting import rewritten_back, right_side, simplified
from .combining import Combination, Degenerate
from .inequalities import Instances
from .quadratic import is_length, linear
from .setting import Setting

_MOST_SPLITS = 4


def by_interpolation(context: Context, goal: Expr, splits: int = _MOST_SPLITS) -> Theorem | None:
    setting = Setting(context, goal)
    if not setting.holds(defined(goal)):
        context.prove(defined(goal))
    if goal.op == "==":
        return _from_both_sides(setting)
    pieces = [node for node in evaluated_parts(goal) if node.op in IN_PIECES]
    if urgent := [node for node in pieces if node.op == "Piecewise" or setting.unknowns & node.free]:
        return _in_pieces(setting, urgent[-1], splits)
    poles: list[Expr] = []
    if theorem := _between_squares(setting, poles) or _directly(setting, poles):
        return theorem
    if pieces:
        return _in_pieces(setting, pieces[0], splits)
    for base in poles[:1]:
        return _split(setting, less(base, 0) if setting.holds(at_most(base, 0)) else less(0, base), splits)
    return _split(setting, order, splits) if (order := Instances(setting).open_order()) else None


def _directly(setting: Setting, poles: list[Expr]) -> Theorem | None:
    """With few inequalities at first, which give the plainest proof."""
    instances = Instances(setting)
    is_smooth = any(each.op == "Smooth" for each in instances.conditions)
    for interpolates in [False, True][: 1 + is_smooth]:
        if theorem := _combined(instances, interpolates, poles):
            return theorem
    if further := instances.further_points():
        instances.points += further
        if theorem := _combined(instances, False, poles):
            return theorem
    earlier = Instances(setting, earlier=1)
    return _combined(earlier, is_smooth, poles) if len(earlier.relations) > len(instances.relations) else None


def _combined(instances: Instances, interpolates: bool, poles: list[Expr]) -> Theorem | None:
    """If the multipliers divide by what may be 0, that is added to the poles."""
    setting = instances.setting
    try:
        if Combination(setting, instances.claims(interpolates)).proved():
            return setting.bare.by(rules.remark, "a combination of inequalities", setting.goal)
    except Degenerate as pole:
        poles += pole.args
    except FAILURES:
        pass
    return None


def _between_squares(setting: Setting, poles: list[Expr]) -> Theorem | None:
    left, right = setting.goal.args
    lengths = linear(left, setting.unknowns) or {}
    if setting.goal.op != "<=" or len(lengths) != 1 or not is_length(*lengths):
        return None
    if not (setting.holds(at_most(0, right)) or _is_a_multiple_of_a_length(setting, right)):
        return None
    squares = at_most(left**2, right**2)
    there = Setting(setting.context, squares)
    if not (there.holds(defined(squares)) and _directly(there, poles)):
        return None
    return setting.bare.lemma("order.by_powers", x=left, y=right, n=2)


def _is_a_multiple_of_a_length(setting: Setting, term: Expr) -> Theorem | None:
    """That it is not negative, where the sign of the factor takes some search."""
    parts = linear(term, setting.unknowns) or {}
    signs = [(setting.sign(at_most(0, c.tree)), setting.holds(at_most(0, length))) for length, c in parts.items()]
    terms = tuple((ONE, ((a.conclusion, 1), (b.conclusion, 1))) for a, b in signs if a and b)
    return setting.bare.by(rules.combination, at_most(0, term), terms) if terms and len(terms) == len(parts) else None


def _from_both_sides(setting: Setting) -> Theorem | None:
    context, (x, y) = setting.context, setting.goal.args
    if len(shape(x)) == 1 and by_interpolation(context, at_most(call("norm", x - y), 0)):
        return setting.bare.lemma("norms.equal", d=shape(x)[0], x=x, y=y)
    if not shape(x) and by_interpolation(context, at_most(x, y)) and by_interpolation(context, at_most(y, x)):
        return setting.bare.lemma("order.antisymmetry", x=x, y=y)
    return None


def _in_pieces(setting: Setting, node: Expr, splits: int) -> Theorem | None:
    context = setting.context
    formulas = (fact.conclusion for fact in context.facts)
    cheaply = context.without({f for f in formulas if f.op not in ORDERS and setting.unknowns & f.free})
    if condition := open_condition(cheaply, [node]):
        return _split(setting, condition, splits)
    equation = simplified(cheaply, node)
    if any(part.op == node.op and part.size >= node.size for part in evaluated_parts(right_side(equation))):
        raise Stuck
    plainer = replace(setting.goal, {node: right_side(equation)})
    return by_interpolation(context, plainer, splits) and rewritten_back(context, setting.goal, [equation])


def _split(setting: Setting, condition: Expr, splits: int) -> Theorem | None:
    goal = setting.goal
    if (
        not splits
        or setting.holds(condition)
        or setting.holds(negate(condition))
        or not setting.holds(defined(condition))
    ):
        return None
    for case in condition, negate(condition):
        there = Setting(setting.context.assuming(case), goal)
        if not (there.bare.holds(FALSE) and there.bare.by(rules.contradiction, TRUE, goal)) and not by_interpolation(
            there.context, goal, splits - 1
        ):
            return None
    return setting.bare.by(rules.true_or_false, condition, goal)
