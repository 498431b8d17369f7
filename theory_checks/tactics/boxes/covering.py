"""Chooses a cover for an order, the cheapest first, and sees to the premises that the cover leaves."""

from contextlib import suppress
from functools import partial

from flint import ctx

from ...kernel import rules
from ...kernel.covers import PRECISION, Cover, within
from ...kernel.covers.roots import RootCover
from ...kernel.covers.taylor import TaylorCover
from ...kernel.theorem import Theorem
from ...numerics.values import Undecided, Undefined
from ...semantics.definedness import is_total
from ...terms.logic import ORDERS, all_of, implies, less
from ...terms.tree import ONE, ZERO, Binder, Expr, as_integer, walk
from ...theory.functions import function
from ..context import FAILURES, Context, Stuck
from .bisection import Bisection
from .ratios import by_squaring, ratio_in
from .regions import LooksFalse, Region, Touches, gap_at, region_of

_NAMES = {
    "roots": "real roots",
    "taylor": "Taylor models",
    "intervals": "branch and bound",
    "bernstein": "Bernstein coefficients",
}
_DEEPEST_TREE, _LARGEST_TREE, _DEPTH_FOR_ORACLES = 80, 200_000, 3
_FEW_VARIABLES, _FEW_DIVISORS, _SMALL_TREE = 3, 3, 120
_RATIONAL_FORMS = frozenset(["number", "symbol", "+", "-", "*", "/", *ORDERS])
_GLANCE, _SHORT = 3_000, 15_000


def by_a_cover(context: Context, goal: Expr, may_consult: bool = False) -> Theorem | None:
    """Orders and ``!=``. Raises ``LooksFalse`` or ``Touches`` if that is why it fails."""
    if goal.op == "and":
        is_shown = all(by_a_cover(context, part, may_consult) for part in goal.args)
        return context.by(rules.conjunction, goal) if is_shown else None
    if goal.op not in (*ORDERS, "!=") or goal.depth > _DEEPEST_TREE or goal.size > _LARGEST_TREE:
        return None
    if any(fact.conclusion.op == "==" for fact in context.facts):
        from .changes import by_elimination

        def prove(there: Context, new: Expr) -> Theorem | None:
            if not new.free:
                return there.holds(new)
            return _as_given(there, new, may_consult) if new is goal else by_a_cover(there, new, may_consult)

        return by_elimination(context, goal, prove)
    return _as_given(context, goal, may_consult)


def at_first_sight(context: Context, goal: Expr) -> Theorem | None:
    """Before any other search. For a small polynomial that touches 0, cells are far quicker than the deeper tactics.

    The cheap tactics, which need no oracle, often do for one that is quadratic in each variable.
    """
    try:
        return by_a_cover(context, goal)
    except Touches as touch:
        if goal.op == "<=" and len(goal.free) <= _FEW_VARIABLES and goal.size <= _SMALL_TREE and _is_rational(goal):
            region = region_of(context, goal)
            if not region.constraints:
                return (context.holds(goal) if touch.degree <= 2 else None) or _by_cells(context, goal, region)
        raise


def on_a_box(context: Context, goal: Expr) -> Theorem | None:
    """As one tactic among others, it is not tried twice where more work would not help, nor with oracles at first."""
    may_consult, failed = context.depth >= _DEPTH_FOR_ORACLES, context.notes(on_a_box, set[tuple[Expr, bool]])
    if (goal, may_consult) not in failed:
        with suppress(*FAILURES):
            if theorem := by_a_cover(context, goal, may_consult):
                return theorem
        failed.add((goal, may_consult))
    return None


def _as_given(context: Context, goal: Expr, may_consult: bool) -> Theorem | None:
    region = region_of(context, goal)
    if may_consult and region.is_bounded and any(isinstance(node, Binder) and not node.free for node in walk(goal)):
        from .changes import with_operators_bounded

        with suppress(Undecided, Undefined), ctx.workprec(64):
            region = with_operators_bounded(context, goal, region)
    if may_consult and len(region.constraints) == 1 and len(region.variables) == 2 and _is_rational(goal):
        from .changes import on_a_rectangle

        with context.trying(share=2 / 3):
            if theorem := on_a_rectangle(context, goal, region, partial(by_a_cover, may_consult=True)):
                return theorem
    try:
        return _on_region(context, goal, region, may_consult)
    except LooksFalse:
        raise
    except Stuck as cause:
        if isinstance(cause, Touches) and cause.point[1:] and region.constraints and goal.op in ORDERS:
            from .changes import by_multipliers

            with suppress(*FAILURES), ctx.workprec(PRECISION):
                return by_multipliers(context, goal, region, cause.point, partial(_lagrangian, region, may_consult))
        if may_consult and goal.op == "<=" and region.variables[1:] and _is_rational(goal):
            return _by_cells(context, goal, region)
        raise


def _lagrangian(region: Region, may_consult: bool, context: Context, goal: Expr) -> Theorem | None:
    with suppress(*FAILURES):
        return _on_region(context, goal, region, may_consult)
    return context.attempt(goal)


def _on_region(context: Context, goal: Expr, region: Region, may_consult: bool) -> Theorem | None:
    with ctx.workprec(PRECISION), suppress(Undecided, Undefined):
        if goal.op == "!=":
            return _by_a_sign(context, goal, region, may_consult)
        if region.variables[1:] and (ratio := ratio_in(goal)) and _is_rational(ratio.args[0] * ratio.args[1].args[0]):
            with context.trying(share=1 / 2):
                if theorem := by_squaring(context, goal, ratio, lambda new: _on_region(context, new, region, False)):
                    return theorem
        if len(region.variables) == 1:
            found = _on_a_line(context, goal, region, may_consult)
        elif _is_rational(goal):
            found = _of_a_quotient(context, goal, region, may_consult or len(region.variables) > _FEW_VARIABLES)
        else:
            found = _by_branching(context, goal, region)
        method = type(found).__module__.rpartition(".")[2]
        premise = partial(_premise, region=region, may_consult=may_consult)
        context.by(rules.cover, method, goal, found.variables, found.facts, tuple(found.cuts), each=premise)
        return context.by(rules.remark, "interval arithmetic" if found.is_evident else _NAMES[method], goal)
    return None


def _of_a_quotient(context: Context, goal: Expr, region: Region, may_touch: bool) -> Cover:
    """A short try of Bernstein coefficients and of intervals, and then of both in earnest."""
    from ...kernel.covers.bernstein import BernsteinCover
    from .patches import by_patches

    if _is_evident(cover := region.start(BernsteinCover, context, goal)):
        return cover
    patches, branching = partial(by_patches, cover), partial(_by_branching, context, goal, region)
    tries = (patches, _GLANCE), (branching, _SHORT), (patches, context.budget.left / 3)
    first = len(cover.program.conditions) > _FEW_DIVISORS  # Their common denominator would be of high degree.
    for attempt, work in tries[first:1] if region.constraints else tries[first:]:
        try:
            with context.budget.at_most(work):
                return attempt()
        except LooksFalse:
            raise
        except Touches as touch:
            if touch.point or not (may_touch or region.constraints):
                raise
        except (*FAILURES, Undecided):
            pass
    return branching()


def _by_cells(context: Context, goal: Expr, region: Region) -> Theorem | None:
    from ..advising import by_oracle

    if not by_oracle(context, "cells", subject := implies(all_of(*within(region.variables, region.box)), goal)):
        return None
    context.by(rules.modus_ponens, subject)
    return context.by(rules.remark, "cylindrical cells", goal)


def _is_evident(cover: Cover) -> bool:
    cover.cut("evaluate")
    return cover.is_complete


def _is_rational(term: Expr) -> bool:
    parts = [term]
    for part in parts:
        if part.op in _RATIONAL_FORMS:
            parts += part.args
        elif part.op == "**" and as_integer(part.args[1]) is not None:
            parts.append(part.args[0])
        elif (
            (entry := function(part.op, len(part.args)))
            and entry.polynomial
            and not any(arg.free for arg in part.args[:-1])
        ):
            parts.append(part.args[-1])
        else:
            return False
    return True


def _by_branching(context: Context, goal: Expr, region: Region) -> Cover:
    from ...kernel.covers.intervals import IntervalCover
    from .branching import BranchAndBound

    cover = region.start(IntervalCover, context, goal)
    return cover if _is_evident(cover) else BranchAndBound(context, goal, region, cover).run()


def _on_a_line(context: Context, goal: Expr, region: Region, may_consult: bool) -> Cover:
    is_bounded = region.is_bounded
    sides = (side.args if side.op in ("Abs", "Max", "Min") else [side] for side in goal.args)
    if all(_is_rational(part) for parts in sides for part in parts):
        with suppress(Undecided), context.budget.at_most(context.budget.left * 3 / 4):
            if is_bounded and _is_evident(cover := region.start(RootCover, context, goal)):
                return cover
            (cover := cover if is_bounded else region.start(RootCover, context, goal)).cut("roots")
            if cover.is_complete:
                return cover
            if all(side.op == "number" or side.free for bound in region.bounds for side in bound.args):
                raise LooksFalse
    if not is_bounded:
        raise Stuck
    models = region.start(TaylorCover, context, goal)
    return models if _is_evident(models) else Bisection(context, goal, region, models, may_consult).run()


def _by_a_sign(context: Context, goal: Expr, region: Region, may_consult: bool) -> Theorem | None:
    left, right = goal.args
    for order, sign in _likeliest_first(context, region, less(left, right), less(right, left)):
        with suppress(*FAILURES):
            if context.recall(order) or _on_region(context, order, region, may_consult):
                return context.by(rules.combination, goal, ((sign, ((order, 1),)),))
    return None


def _likeliest_first(context: Context, region: Region, order: Expr, reverse: Expr) -> list[tuple[Expr, Expr]]:
    gap = gap_at(context, order, region.generic_point()) if region.is_bounded else None
    return [(order, ONE), (reverse, -ONE)][:: -1 if gap is not None and gap < 0 else 1]


def _premise(context: Context, formula: Expr, region: Region, may_consult: bool) -> Theorem | None:
    """That a part is defined and real. A constraint may hold that very part, so only total ones are used."""
    if formula.op == "or":
        first, *_ = formula.args
        if _premise(context, first, region, may_consult):
            return context.by(rules.first_alternative, formula)
    if formula.op not in (*ORDERS, "!=") or not formula.free:
        return None
    if formula.op == "!=" and (root := formula.args[0]).op == "sqrt" and formula.args[1] is ZERO:
        positive = _premise(context, less(0, root.args[0]), region, may_consult)  # That is likelier a polynomial.
        if positive and (theorem := context.knowing(positive).holds(formula)):
            return theorem
    constraints = tuple(each for each in region.constraints if all(map(is_total, each.args)))
    needed = formula.free.union(*(each.free for each in constraints))
    bounds = tuple(bound for bound in region.bounds if bound.free <= needed)
    smaller = Region(tuple(x for x in region.variables if x.free <= needed), bounds, constraints)
    with suppress(*FAILURES):
        return _on_region(context, formula, smaller, may_consult)
    return None
