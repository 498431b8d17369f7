"""Proves an order from the inequalities that a class of functions has at finitely many points."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical
from ...semantics.definedness import defined, evaluated_parts
from ...terms.build import body_at, call, replace
from ...terms.logic import ORDERS, at_most, less, negate
from ...terms.sets import constraints
from ...terms.sorts import shape
from ...terms.tree import FALSE, ONE, TRUE, ZERO, Binder, Call, Expr
from ..abstraction import in_scalars
from ..context import FAILURES, Context, Stuck
from ..linear import rearranged
from ..pieces import IN_PIECES, open_condition
from ..rewriting import normalised, rewritten_back, right_side, simplified
from .combining import Combination, Degenerate
from .goals import speaks_of_functions
from .inequalities import Claim, Instances
from .quadratic import is_length, letters, linear, quadratic
from .setting import Setting

_MOST_SPLITS, _MOST_FACTS = 5, 12
_PLAIN_LETTERS = {ONE.op, "symbol", "apply", "grad", "proj", "norm", "Sum", "Integral", "Inf", "Sup"}


def by_interpolation(context: Context, goal: Expr, splits: int = _MOST_SPLITS) -> Theorem | None:
    setting = Setting(context, goal)
    setting.require_values(context.depth)
    if goal.op == "==":
        return _from_both_sides(setting)
    pieces = [node for node in evaluated_parts(goal) if node.op in IN_PIECES]
    points = [node.args[-1] for node in evaluated_parts(goal) if node.op == "apply"]
    smaller = evaluated_parts(goal.args[0])
    urgent = [node for node in pieces if setting.unknowns & node.free and (node.op != "Abs" or node in smaller)]
    if urgent := urgent + [node for node in pieces if node.op == "Piecewise" or node in points]:
        return _in_pieces(setting, urgent[-1], splits)
    poles: list[Expr] = []
    if theorem := _between_squares(setting, poles) or _directly(setting, poles):
        return theorem
    if pieces:
        return _in_pieces(setting, pieces[0], splits)
    if theorem := _with_a_mean_value(setting):
        return theorem
    for base in poles[:1]:
        return _split(setting, less(base, 0) if setting.holds(at_most(base, 0)) else less(0, base), splits)
    return _split(setting, order, splits) if (order := Instances(setting).open_order()) else None


def _directly(setting: Setting, poles: list[Expr]) -> Theorem | None:
    """With few inequalities at first, which give the plainest proof; unless many multipliers can just be rounded."""
    instances = Instances(setting)
    with setting.context.trying(1 / 2):
        if theorem := _combined(setting, instances.along_the_goal, []):
            return theorem
    if instances.are_many:
        raise Stuck
    constants = [each.args[1] for each in instances.conditions if each.op == "Smooth"]
    is_smooth, is_numerical = bool(constants), len(instances.points) > 2 and not any(each.free for each in constants)
    for interpolates in [is_numerical, not is_numerical] if is_smooth else [False]:
        if theorem := _combined(setting, partial(instances.claims, interpolates), poles):
            return theorem
    if further := instances.further_points():
        instances.points += further
        if theorem := _combined(setting, partial(instances.claims, False), poles):
            return theorem
    earlier = Instances(setting, earlier=1)
    is_more = len(earlier.relations) > len(instances.relations)
    return _combined(setting, partial(earlier.claims, is_smooth), poles) if is_more else None


def _combined(setting: Setting, claims: Callable[[], list[Claim]], poles: list[Expr]) -> Theorem | None:
    """If the multipliers divide by what may be 0, that is added to the poles."""
    try:
        if Combination(setting, claims()).proved():
            return setting.bare.by(rules.remark, "a combination of inequalities", setting.goal)
    except Degenerate as pole:
        poles += pole.args
    except FAILURES:
        pass
    return None


def _with_a_mean_value(setting: Setting) -> Theorem | None:
    """Where the goal compares two values, and a fact speaks of the gradient everywhere."""
    values = [node for node in evaluated_parts(setting.goal) if node.op == "apply" and not shape(node)]
    everywhere = (fact.conclusion for fact in setting.context.facts)
    for fact in (each for each in everywhere if isinstance(each, Binder) and each.op == "ForAll" and len(values) == 2):
        slope = fact.body.args[0] if fact.body.op == "Defined" else None
        if isinstance(slope, Binder) and slope.op == "grad" and slope.args[1] is fact.variable:
            with suppress(*FAILURES):
                x, y = (node.args[-1] for node in values)
                found = setting.about(slope, "mean_value", x=x, y=y)[1]().conclusion
                assert isinstance(found, Binder)
                w = setting.bare.fresh("w", found.variable.sort, found, setting.goal)
                if _directly(setting.assuming(*constraints(w, found.args[0]), body_at(found, w)), []):
                    return setting.bare.by(rules.choice, found, w, setting.goal)
    return None


def by_scalar_methods(context: Context, goal: Expr) -> Theorem | None:
    """For a goal that is not linear in the values and the inner products, with the same inequalities as facts."""
    setting, found = Setting(context, goal), []
    setting.require_values(context.depth)
    with suppress(Stuck):
        if all(letter.op in _PLAIN_LETTERS for letter in letters([quadratic(gap(goal), setting.unknowns)])):
            return None
    for claim in Instances(setting).claims(interpolates=False)[:_MOST_FACTS]:
        with suppress(*FAILURES):
            known = claim.prove().conclusion
            found.append(
                rearranged(
                    setting.bare, Call(known.op, (ZERO, normalised(setting.bare, gap(known)).conclusion.args[1])), known
                )
            )
    facts = [fact.conclusion for fact in context.facts]
    for x, y in (fact.args for fact in facts if fact.op == "!=" and len(shape(fact.args[0])) == 1):
        length = setting.bare.lemma("norms.positive", d=shape(x)[0], x=x, y=y, p=2).conclusion
        found.append(rearranged(setting.bare, less(0, canonical(length.args[1])), length))
    there = context.without({f for f in facts if f.op == "ForAll" or speaks_of_functions(f)}).knowing(*found)
    with context.trying(1 / 4):
        plain = Call(goal.op, (ZERO, normalised(setting.bare, gap(goal)).conclusion.args[1]))
        if any(in_scalars(there.at_depth(depth), plain) for depth in (1, 2, 3)):
            return rearranged(setting.bare, goal, plain)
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
