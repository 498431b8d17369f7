"""Limits and asymptotic relations, from the expansions along each way of approaching a point."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from ...budget import Budget
from ...numerics.values import Undefined
from ...prove.facts import Facts
from ...terms.build import call, replace, substitute
from ...terms.text import abridged
from ...terms.tree import INFINITIES, INFINITY, MINUS_INFINITY, ONE, ZERO, Binder, Expr, Kind, Symbol, as_integer, walk
from .expanding import Expander
from .expansions import Expansion, Ring
from .scales import CONSTANT, Scales, TooShort, Unclear

Answer = TypeVar("Answer")
_ORDERS = (2, 3, 5, 8, 12)
_TURNS = [(0, 1), (1, 0), (-1, 0), (0, -1)]
_PERIODIC = ("sin", "cos", "tan", "floor", "ceiling", "Mod", "**", "gamma", "rgamma", "binomial", "factorial2")


@dataclass(frozen=True)
class Approach:
    """The variable tends to a point, from the right (1), the left (-1) or both sides (0)."""

    variable: Symbol
    point: Expr
    side: int = 0

    @classmethod
    def of(cls, node: Binder) -> "Approach":
        return cls(node.variable, node.args[0], as_integer(node.args[1]) or 0)

    def paths(self, x: Symbol, period: int) -> list[Expr]:
        """The variable in terms of an x that tends to +oo. Together the paths cover the approach."""
        if self.point in INFINITIES:
            sign = 1 if self.point is INFINITY else -1
            return [sign * (period * x + remainder) for remainder in range(period)]
        return [self.point + side / x for side in (1, -1) if self.side in (0, side)]


def along(
    expr: Expr, approach: Approach, facts: Facts, budget: Budget, read: Callable[[Expansion, Ring], Answer]
) -> Iterator[tuple[list[Answer], bool]]:
    """What ``read`` makes of the expansion on each of some paths, and whether those paths cover the approach."""
    is_sequence = approach.variable.kind is Kind.INTEGER
    x = facts.fresh("x", Kind.INTEGER if is_sequence else Kind.REAL, expr, approach.point)
    scales = Scales(facts, budget)
    may_alternate = is_sequence and any(node.op in _PERIODIC and node.free for node in walk(expr))
    for period in (1, 2, 4, 3, 6) if may_alternate else (1,):
        answers, is_whole = [], True
        for path in approach.paths(x, period):
            on_path = substitute(expr, {approach.variable: path})
            try:
                answers.append(_read(on_path, x, scales, read))
            except Unclear:
                is_whole = False
                answers += [] if is_sequence else _between_turns(on_path, x, scales, read)
        yield answers, is_whole


def _read(expr: Expr, x: Symbol, scales: Scales, read: Callable[[Expansion, Ring], Answer]) -> Answer:
    for order in _ORDERS:
        expander = Expander(x, scales, order)
        try:
            return read(expander(expr), expander.ring)
        except TooShort:
            if expander.oscillates and order > _ORDERS[0]:
                break
    raise Unclear("too many terms cancel")


def _between_turns(expr: Expr, x: Symbol, scales: Scales, read: Callable[[Expansion, Ring], Answer]) -> list[Answer]:
    """An angle that is continuous and tends to infinity passes every quarter turn, again and again."""
    angles = dict.fromkeys(node.args[0] for node in walk(expr) if node.op in ("sin", "cos") and x in node.free)
    if len(angles) != 1 or any(
        node.op in ("floor", "ceiling", "Mod") or isinstance(node, Binder) for node in walk(expr)
    ):
        return []
    (angle,) = angles
    answers = []
    try:
        if _read(angle, x, scales, limit_of) in INFINITIES:
            for sine, cosine in _TURNS:
                frozen = replace(expr, {call("sin", angle): sine * ONE, call("cos", angle): cosine * ONE})
                answers.append(_read(frozen, x, scales, read))
    except Unclear:
        pass
    return answers


def limit_of(expansion: Expansion, ring: Ring) -> Expr:
    if expansion.terms and ring.scales.compare(expansion.terms[0][0], CONSTANT) > 0:
        return INFINITY if ring.sign(expansion) > 0 else MINUS_INFINITY
    return ring.split(expansion)[1] if expansion.size else ZERO


def find_limit(expr: Expr, approach: Approach, facts: Facts, budget: Budget) -> Expr | None:
    """The limit for each value of the other variables. Raises ``Undefined`` if there certainly is none."""
    scales = Scales(facts, budget)
    for limits, is_whole in along(expr, approach, facts, budget, limit_of):
        first, *others = dict.fromkeys(limits) or [ZERO]
        gaps = [ONE if first in INFINITIES or other in INFINITIES else scales.tidy(first - other) for other in others]
        for other, gap in zip(others, gaps, strict=True):
            if scales.is_nonzero(gap):
                raise Undefined(f"{abridged(expr)} has no limit: it comes near both {first} and {other}")
        if is_whole:
            return first if all(gap is ZERO for gap in gaps) else None
    return None
