"""Moves special functions towards each other, by recurrences within a family and by links between families."""

from collections.abc import Iterator, Sequence
from functools import cache

from ...kernel.theorem import Theorem
from ...polynomial.normal import normal_form
from ...semantics.definedness import operands
from ...terms.build import substitute
from ...terms.tree import Expr, Number
from ...theory.lemmas import Lemma
from ..context import Context
from ..matching import Values, statement_of
from .parameters import in_order
from .table import applied, hint, lemmas_for, matches, shape

_FARTHEST = 40


def offsets(call: Expr, other: Expr) -> list[int] | None:
    """By how much each operand of the second exceeds that of the first, if all differ by integers."""
    if shape(call) != shape(other):
        return None
    found = []
    for mine, theirs in zip(operands(call), operands(other), strict=True):
        offset = (normal_form(theirs) - normal_form(mine)).cancelled().rational
        if offset is None or offset.q != 1:
            return None
        found.append(int(offset.p))
    return found


def towards_each_other(context: Context, calls: Sequence[Expr], use: str) -> Iterator[list[Theorem]]:
    """For one lemma at a time, its equations that take some of the calls towards others."""
    for op in dict.fromkeys(call.op for call in calls):
        for name, lemma in lemmas_for(use, op).items():
            found = {}
            for call in (call for call in calls if call.op == op):
                if use == "link" and len(call.args) == 1 and isinstance(call.args[0], Number):
                    continue  # Definitions choose the simplest values at rationals.
                fitting = (values for each, values in matches(use, call) if each == name)
                leading = (values for values in fitting if _leads_to_another(call, lemma, values, calls))
                if step := next(filter(None, (applied(context, call, name, values) for values in leading)), None):
                    found[call] = step
            if use == "recurrence":
                yield from [list(found.values())] if found else []
            else:  # A family crosses a link as a whole, so that nothing is left to draw it back.
                for first in sorted(found, key=lambda call: normal_form(call.args[-1]).primitive[0] > 0):
                    yield [step for call, step in found.items() if offsets(first, call) is not None]


def _leads_to_another(call: Expr, lemma: Lemma, values: Values, calls: Sequence[Expr]) -> bool:
    """Whether another call is a target but for whole shifts. Within a family, it must lie at or past the target."""
    for pattern in _targets(lemma):
        others = [other for other in calls if other is not call and shape(other) == shape(pattern)]
        if others:
            target = in_order(substitute(pattern, values))
            behind = _within_family(target, call) or [0] * len(operands(target))
            ahead = filter(None, (_within_family(target, other) for other in others))
            if any(all(k * back <= 0 for k, back in zip(steps, behind, strict=True)) for steps in ahead):
                return True
    return False


@cache
def _targets(lemma: Lemma) -> list[Expr]:
    return [hint(lemma, f"Defined({text})").args[0] for text in lemma.near.split(";")]


def _within_family(call: Expr, other: Expr) -> list[int] | None:
    steps, shifting = offsets(call, other), _shifting(shape(call))
    return (
        steps if steps and all(k == 0 or (i in shifting and abs(k) <= _FARTHEST) for i, k in enumerate(steps)) else None
    )


@cache
def _shifting(of_shape: tuple[str | int, ...]) -> set[int]:
    """The operands that the recurrences of a function move."""
    moves = (
        offsets(statement_of(name).formula.args[0], target) or []
        for name, lemma in lemmas_for("recurrence", str(of_shape[0])).items()
        for target in _targets(lemma)
        if shape(target) == of_shape
    )
    return {position for steps in moves for position, k in enumerate(steps) if k}
