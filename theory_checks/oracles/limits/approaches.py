"""Limits and orders of growth, from the leading term along each way of approaching a point."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

from ...budget import Budget
from ...numerics.values import Undefined
from ...polynomial.normal import normal_form
from ...semantics.definedness import defined
from ...terms.build import call, replace, substitute
from ...terms.logic import at_most, less
from ...terms.text import abridged
from ...terms.tree import (
    INFINITIES,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Binder,
    Expr,
    Kind,
    Symbol,
    as_integer,
    fresh,
    walk,
)
from ..adviser import Advice
from .constants import Constants, Unclear
from .eventually import Eventually
from .gruntz import Lead

Answer = TypeVar("Answer")
Reader = Callable[[Expr, Eventually], Answer]
_FAILURES = (Unclear, ArithmeticError)
_TURNS = [(0, 1), (1, 0), (-1, 0), (0, -1)]
_PERIODIC = ("sin", "cos", "tan", "floor", "ceiling", "Mod", "**", "gamma", "rgamma", "binomial", "factorial2")


def find_limit(node: Binder, advice: Advice, budget: Budget) -> Expr | None:
    """The limit for each value of the other variables. Raises ``Undefined`` if there certainly is none."""
    constants = Constants(advice)
    for limits, is_whole in _along(node.body, node, constants, budget, _limit):
        first, *others = dict.fromkeys(limits) or [ZERO]
        gaps = [normal_form(ONE if {first, other} & {*INFINITIES} else first - other) for other in others]
        for other, gap in zip(others, gaps, strict=True):
            if constants.is_nonzero(gap):
                raise Undefined(f"{abridged(node.body)} has no limit: it comes near both {first} and {other}")
        if is_whole:
            return first if all(map(constants.is_zero, gaps)) else None
    return None


def decide_order(node: Binder, advice: Advice, budget: Budget) -> tuple[bool, str] | None:
    """Whether the relation holds for every value of the other variables, or for none; and the reason."""
    top, bottom = node.body.args

    def read(ratio: Expr, eventually: Eventually) -> tuple[bool, str]:
        lead = eventually.gruntz.lead(eventually.form(ratio))
        return _holds(node.op, lead, eventually), _described(lead, eventually, node.variable)

    for answers, is_whole in _along(top / bottom, node, Constants(advice), budget, read):
        failed = [answer for answer in answers if not answer[0]]
        if failed or is_whole:
            holds, behaviour = (failed or answers)[0]
            if node.args[0] is not INFINITY or len(answers) > 1:
                behaviour += f", on a path along which {node.variable.name} stands for a parameter that tends to oo"
            return holds, f"the ratio of {abridged(top)} to {abridged(bottom)} {behaviour}"
    return None


def paths(node: Binder, x: Symbol, period: int) -> list[Expr]:
    """The variable in terms of an x that tends to +oo. Together the paths cover the approach."""
    point, side = node.args
    if point in INFINITIES:
        return [(1 if point is INFINITY else -1) * (period * x + remainder) for remainder in range(period)]
    return [point + sign / x for sign in (1, -1) if as_integer(side) in (0, sign)]


def _along(
    expr: Expr, node: Binder, constants: Constants, budget: Budget, read: Reader[Answer]
) -> Iterator[tuple[list[Answer], bool]]:
    """What ``read`` makes of the function on each of some paths, and whether those paths cover the approach."""
    point, is_sequence = node.args[0], node.variable.kind is Kind.INTEGER
    if as_integer(node.args[1]) not in (-1, 0, 1):
        return
    if point not in INFINITIES and (is_sequence or not constants.holds(defined(point))):
        return
    x = fresh("x", Kind.INTEGER if is_sequence else Kind.REAL, expr, point)
    eventually = Eventually(x, node, constants, budget)
    may_alternate = is_sequence and any(part.op in _PERIODIC and node.variable in part.free for part in walk(expr))
    for period in (1, 2, 4, 3, 6) if may_alternate else (1,):
        answers, is_whole = [], True
        for path in paths(node, x, period):
            on_path = substitute(expr, {node.variable: path})
            try:
                answers.append(read(on_path, eventually))
            except _FAILURES:
                is_whole = False
                answers += [] if is_sequence else _between_turns(on_path, eventually, read)
        yield answers, is_whole


def _between_turns(expr: Expr, eventually: Eventually, read: Reader[Answer]) -> list[Answer]:
    """An angle that is continuous and tends to infinity passes every quarter turn, again and again."""
    nodes = [node for node in walk(expr) if eventually.x in node.free]
    angles = dict.fromkeys(node.args[0] for node in nodes if node.op in ("sin", "cos"))
    if len(angles) != 1 or any(node.op in ("floor", "ceiling", "Mod") or isinstance(node, Binder) for node in nodes):
        return []
    (angle,), answers = angles, []
    with suppress(*_FAILURES):
        may_jump = eventually.form(angle).tree.free - angle.free  # Those stand for functions known only to be bounded.
        for sine, cosine in _TURNS if not may_jump and _limit(angle, eventually) in INFINITIES else ():
            frozen = replace(expr, {call("sin", angle): sine * ONE, call("cos", angle): cosine * ONE})
            answers.append(read(frozen, eventually))
    return answers


def _limit(expr: Expr, eventually: Eventually) -> Expr:
    form = eventually.form(expr)
    if (value := eventually.gruntz.limit(form)) is not None:
        return value.tree
    if eventually.gruntz.growth(eventually.gruntz.lead(form)) <= 0:
        raise Unclear("this oscillates")
    return INFINITY if eventually.sign(expr) > 0 else MINUS_INFINITY


def _holds(op: str, ratio: Lead | None, eventually: Eventually) -> bool:
    gruntz, constants = eventually.gruntz, eventually.constants
    if op == "BigO" and ratio and _is_bounded(ratio, constants):
        return True
    if ratio is None or (growth := gruntz.growth(ratio)) < 0:
        return op in ("BigO", "LittleO")
    if op == "Equivalent" and growth == 0 and not eventually.functions.moves(gap := ratio.coefficient - 1):
        if constants.is_zero(gap.cancelled()) or constants.is_nonzero(gap):
            return constants.is_zero(gap.cancelled())
        raise Unclear(f"{gap} may be 0")
    if not gruntz.is_sharp(ratio):
        raise Unclear("only a bound is known")
    return op == "BigTheta" and growth == 0


def _is_bounded(lead: Lead, constants: Constants) -> bool:
    """Also where a rate is 0 for some parameters, so that it has no one sign."""
    for rate, _ in lead.rates:
        if constants.holds(less(rate.tree, 0)):
            return True
        if not constants.holds(at_most(rate.tree, 0)):
            return False
    return True


def _described(ratio: Lead | None, eventually: Eventually, variable: Symbol) -> str:
    if ratio is None:
        return "is 0 from some point on"
    scale = substitute(eventually.functions.exp(ratio.logarithm).tree, {eventually.x: variable})
    if not ratio.coefficient or eventually.functions.moves(ratio.coefficient):
        return f"is O({abridged(scale)})"
    return f"{'behaves like' if ratio.rates else 'tends to'} {abridged(ratio.coefficient.tree * scale)}"
