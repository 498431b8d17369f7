"""Decides ``BigO``, ``BigTheta``, ``LittleO`` and ``Equivalent`` from the expansion of the ratio."""

from ...budget import Budget
from ...prove.facts import Facts
from ...terms.text import abridged
from ...terms.tree import ONE, ZERO, Binder, Symbol
from .approaches import Approach, along
from .expansions import Expansion, Ring
from .scales import CONSTANT, TooShort, Unclear


def decide_order(node: Binder, facts: Facts, budget: Budget) -> tuple[bool, str] | None:
    """Whether the relation holds for every value of the other variables, or for none; and the reason."""
    approach = Approach.of(node)
    top, bottom = node.body.args

    def read(ratio: Expansion, ring: Ring) -> tuple[bool, str]:
        return _holds(node.op, ratio, ring), _described(ratio, node.variable)

    for answers, is_whole in along(top / bottom, approach, facts, budget, read):
        failed = [answer for answer in answers if not answer[0]]
        if failed or is_whole:
            holds, behaviour = (failed or answers)[0]
            if node.args[0].op != "oo" or len(answers) > 1:
                behaviour += f", on a path along which {node.variable.name} stands for a parameter that tends to oo"
            return holds, f"the ratio of {abridged(top)} to {abridged(bottom)} {behaviour}"
    return None


def _holds(op: str, ratio: Expansion, ring: Ring) -> bool:
    scales = ring.scales
    if ratio.size is None:
        return op in ("BigO", "LittleO")
    if op == "BigO" and scales.is_bounded(ratio.size):
        return True
    growth = scales.compare(ratio.size, CONSTANT)
    if growth < 0:
        return op in ("BigO", "LittleO")
    if not ratio.terms:
        raise TooShort("only a bound is known")
    if op == "Equivalent" and growth == 0:
        gap = scales.tidy(ratio.terms[0][1] - ONE)
        if gap is not ZERO and not scales.is_nonzero(gap):
            raise Unclear(f"{gap} may be 0")
        return gap is ZERO
    ring.leading(ratio)
    return op == "BigTheta" and growth == 0


def _described(ratio: Expansion, variable: Symbol) -> str:
    if ratio.size is None:
        return "is 0 from some point on"
    if not ratio.terms:
        return f"is O({abridged(ratio.size.tree(variable))})"
    scale, coefficient = ratio.terms[0]
    return (
        f"tends to {abridged(coefficient)}"
        if scale == CONSTANT
        else f"behaves like {abridged(coefficient * scale.tree(variable))}"
    )
