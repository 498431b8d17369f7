"""Chooses a cover for an order, the cheapest first, and sees to the premises that the cover leaves."""

from contextlib import suppress
from functools import partial

from flint import ctx

from ...kernel import rules
from ...kernel.covers import PRECISION, Cover, within
from ...kernel.theorem import Theorem
from ...numerics.values import Undecided, Undefined
from ...semantics.definedness import is_total
from ...terms.logic import ORDERS, all_of, implies, less
from ...terms.tree import ONE, Expr, as_integer
from ...theory.functions import function
from ..context import FAILURES, Context, Stuck
from .regions import LooksFalse, Region, Touches, gap_at, region_of

_NAMES = {
    "roots": "real roots",
    "taylor": "Taylor models",
    "intervals": "branch and bound",
    "bernstein": "Bernstein coefficients",
}
_DEEPEST_TREE, _LARGEST_TREE, _DEPTH_FOR_ORACLES = 80, 200_000, 3
_GLANCE, _SHORT = 3_000, 15_000


def by_a_cover(context: Context, goal: Expr, may_consult: bool = False) -> Theorem | None:
    """Orders and ``!=``. Raises ``LooksFalse`` or ``Touches`` if that is why it fails."""
    if goal.op == "and":
        is_shown = all(by_a_cover(context, part, may_consult) for part in goal.args)
        return context.by(rules.conjunction, goal) if is_shown else None
    if goal.op not in (*ORDERS, "!=") or goal.depth > _DEEPEST_TREE or goal.size > _LARGEST_TREE:
        return None
    return on_region(context, goal, region_of(context, goal), may_consult)


def on_a_box(context: Context, goal: Expr) -> Theorem | None:
    """As one tactic among others, it is not tried twice where more work would not help, nor with oracles at first."""
    may_consult, failed = context.depth >= _DEPTH_FOR_ORACLES, context.once(on_a_box, set[tuple[Expr, bool]])
    if (goal, may_consult) not in failed:
        with suppress(*FAILURES):
            if theorem := by_a_cover(context, goal, may_consult):
                return theorem
        failed.add((goal, may_consult))
    return None


def on_region(context: Context, goal: Expr, region: Region, may_consult: bool = False) -> Theorem | None:
    with ctx.workprec(PRECISION), suppress(Undecided, Undefined):
        if goal.op == "!=":
            return _by_a_sign(context, goal, region, may_consult)
        try:
            found = _covered(context, goal, region, may_consult)
        except Touches:
            if may_consult and goal.op == "<=" and region.variables[1:] and all(map(_is_rational, goal.args)):
                return _by_cells(context, goal, region)
            raise
        method = type(found).__module__.rpartition(".")[2]
        premise = partial(_premise, region=region, may_consult=may_consult)
        context.by(rules.cover, method, goal, found.variables, found.facts, tuple(found.cuts), each=premise)
        return context.by(rules.remark, "interval arithmetic" if found.is_evident else _NAMES[method], goal)
    return None


def _covered(context: Context, goal: Expr, region: Region, may_consult: bool) -> Cover:
    """One that is complete."""
    is_rational = all(map(_is_rational, goal.args))
    if len(region.variables) == 1:
        return _on_a_line(context, goal, region, is_rational, may_consult)
    if not is_rational:
        return _by_branching(context, goal, region)
    from ...kernel.covers.bernstein import BernsteinCover
    from .patches import by_patches

    cover = region.start(BernsteinCover, context, goal)
    if _is_evident(cover):
        return cover
    # A short try of each, and then both in earnest.
    patches, branching = partial(by_patches, cover), partial(_by_branching, context, goal, region)
    for attempt, work in ((patches, _GLANCE), (branching, _SHORT), (patches, context.budget.left / 3)):
        try:
            with context.budget.at_most(work):
                return attempt()
        except (LooksFalse, Touches):
            if not region.constraints:
                raise
        except (*FAILURES, Undecided):
            pass
        if region.constraints:
            break
    return branching()


def _by_cells(context: Context, goal: Expr, region: Region) -> Theorem | None:
    from ..advising import by_oracle

    subject = implies(all_of(*within(region.variables, region.box)), goal)
    return by_oracle(context, "cells", subject) and context.by(rules.modus_ponens, subject)


def _is_evident(cover: Cover) -> bool:
    cover.cut("evaluate")
    return cover.is_complete


def _is_rational(term: Expr) -> bool:
    if term.op == "**":
        return as_integer(term.args[1]) is not None and _is_rational(term.args[0])
    if term.op in ("number", "symbol", "+", "-", "*", "/"):
        return all(map(_is_rational, term.args))
    entry = function(term.op, len(term.args))
    return bool(
        entry and entry.polynomial and not any(arg.free for arg in term.args[:-1]) and _is_rational(term.args[-1])
    )


def _by_branching(context: Context, goal: Expr, region: Region) -> Cover:
    from ...kernel.covers.intervals import IntervalCover
    from .branching import BranchAndBound

    cover = region.start(IntervalCover, context, goal)
    return cover if _is_evident(cover) else BranchAndBound(context, goal, region, cover).run()


def _on_a_line(context: Context, goal: Expr, region: Region, is_rational: bool, may_consult: bool) -> Cover:
    from ...kernel.covers.roots import RootCover
    from ...kernel.covers.taylor import TaylorCover
    from .bisection import Bisection

    is_bounded = region.is_bounded
    sides = (side.args if side.op in ("Abs", "Max", "Min") else [side] for side in goal.args)
    if is_rational or all(_is_rational(part) for parts in sides for part in parts):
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
            if context.recall(order) or on_region(context, order, region, may_consult):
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
    constraints = tuple(each for each in region.constraints if all(map(is_total, each.args)))
    needed = formula.free.union(*(each.free for each in constraints))
    bounds = tuple(bound for bound in region.bounds if bound.free <= needed)
    smaller = Region(tuple(x for x in region.variables if x in needed), bounds, constraints)
    with suppress(*FAILURES):
        return on_region(context, formula, smaller, may_consult)
    return None
