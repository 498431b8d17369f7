"""Solves a relation for one of its variables, a step at a time. Every step keeps the truth at every point."""

from contextlib import suppress

from ..prove.facts import Facts
from ..terms.arithmetic import add, multiply
from ..terms.build import call, rebuild
from ..terms.kinds import kind
from ..terms.logic import ORDERS, all_of, any_of, at_most, equal, less, negate
from ..terms.tree import ZERO, Call, Expr, Kind, Number, Symbol
from .knowledge import assuming, decided, is_real, plainer, shown
from .terms import Unsuited, polynomial, terms


def is_threshold(relation: Expr, x: Symbol) -> bool:
    """Whether it compares x itself with something that is free of x."""
    return (
        relation.op in ORDERS
        and {x in side.free for side in relation.args if side is not x} == {False}
        and (x in relation.args)
    )


def peeled(relation: Expr, x: Symbol, facts: Facts) -> Expr:
    """An equivalent formula in which x is less deep. Both sides must be defined and real."""
    left, right = relation.args
    if relation.op not in ORDERS:
        same = all_of(at_most(left, right), at_most(right, left))
        return same if relation.op == "==" else negate(same)
    if x not in left.free:
        return negate(peeled(negate(relation), x, facts))
    if x in right.free:
        left, right = left - right, ZERO
    return _below(left, relation.op, right, x, facts)


def solved(formula: Expr, x: Symbol, facts: Facts) -> Expr:
    """An equivalent formula made of thresholds, and of relations without x that the facts leave open."""
    if x not in formula.free:
        return decided(formula, facts)
    if is_threshold(formula, x):
        return rebuild(formula, [side if side is x else plainer(side, facts) for side in formula.args])
    if formula.op not in ("and", "or"):
        return solved(peeled(formula, x, facts), x, facts)
    parts: list[Expr] = []
    for part in formula.args:
        parts.append(solved(part, x, facts))
        if parts[-1].op == ("False" if formula.op == "and" else "True"):
            break
        if x not in parts[-1].free:
            facts = assuming(facts, parts[-1] if formula.op == "and" else negate(parts[-1]))
    return rebuild(formula, parts)


def _below(expr: Expr, op: str, limit: Expr, x: Symbol, facts: Facts) -> Expr:
    if not all(kind(arg) <= Kind.REAL or is_real(arg, facts) for arg in expr.args):  # As in sqrt(x)**2, for x < 0.
        return _polynomial_below(expr, op, limit, x, facts)
    moving = [arg for arg in expr.args if x in arg.free]
    fixed = [arg for arg in expr.args if x not in arg.free]
    match expr:
        case Call("+") if len(moving) == 1:
            return call(op, moving[0], limit - add(*fixed))
        case Call("*") if len(moving) == 1:
            return _scaled(multiply(*fixed), moving[0], op, limit)
        case Call("/", (top, bottom)) if moving == [top]:
            return _scaled(1 / bottom, top, op, limit)
        case Call("-", (inner,)):
            return call(op, -limit, inner)
        case Call("Abs", (inner,)):
            return all_of(call(op, inner, limit), call(op, -limit, inner))
        case Call("Max" | "Min", parts):
            return (all_of if expr.op == "Max" else any_of)(*(call(op, part, limit) for part in parts))
        case Call("sqrt", (inner,)):
            return all_of(call(op, 0, limit), call(op, inner, limit**2))
        case Call("exp", (inner,)):
            return all_of(less(0, limit), call(op, inner, call("log", limit)))
        case Call("log", (inner,)):
            return call(op, inner, call("exp", limit))
        case Call("**", (base, power)) if moving == [base] and shown(less(0, power), facts):
            if isinstance(power, Number) and power.value.q == 1 and power.value.p % 2 == 0:
                base = call("Abs", base)
            if shown(at_most(0, base), facts):
                return all_of(call(op, 0, limit), call(op, base, limit ** (1 / power)))
    return _polynomial_below(expr, op, limit, x, facts)


def _polynomial_below(expr: Expr, op: str, limit: Expr, x: Symbol, facts: Facts) -> Expr:
    with suppress(Unsuited):
        constant, slope, curvature = polynomial(terms(expr, x, facts), 2)
        linear = _scaled(slope, x, op, limit - constant)
        if curvature is ZERO:
            return linear
        centre = -slope / (2 * curvature)
        square = _scaled(curvature, (x - centre) ** 2, op, limit - constant + curvature * centre**2)
        return any_of(all_of(equal(curvature, 0), linear), all_of(negate(equal(curvature, 0)), square))
    raise Unsuited


def _scaled(factor: Expr, inner: Expr, op: str, limit: Expr) -> Expr:
    return any_of(
        all_of(less(0, factor), call(op, inner, limit / factor)),
        all_of(less(factor, 0), call(op, limit / factor, inner)),
        all_of(equal(factor, 0), call(op, 0, limit)),
    )
