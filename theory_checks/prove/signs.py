"""What follows from the facts at a glance: signs, ranges, and being real or whole.

Every answer is about the points of the facts where the tree is defined. ``False`` only means "not seen".
Nothing here spends a budget, and no answer depends on what was asked before.
"""

from ..numerics.ranges import Range
from ..terms import kinds
from ..terms.logic import RELATIONS, negate, unequal
from ..terms.tree import TRUE, Call, Expr, Kind, Number
from .facts import Facts
from .knowledge import Knowledge, knowledge
from .knowledge import inside as inside


def evident(condition: Expr, facts: Facts) -> bool:
    """The condition is true wherever its sides are defined, and the sides of an order are real there."""
    return condition is TRUE or _deduces(knowledge(facts), condition)


def is_real(expr: Expr, facts: Facts) -> bool:
    return kinds.is_real(expr) or knowledge(facts).is_real(expr)


def is_integer(expr: Expr, facts: Facts) -> bool:
    return kinds.kind(expr) is Kind.INTEGER or knowledge(facts).is_integer(expr)


def bounds(expr: Expr, facts: Facts) -> Range:
    """A range that holds the value, or its real part if it is not real."""
    return knowledge(facts).bounds(expr)


def is_contradictory(facts: Facts) -> bool:
    """No point meets the facts."""
    return knowledge(facts).is_contradictory


def _deduces(known: Knowledge, condition: Expr) -> bool:
    """On sight, and by contradiction too. Ranges never ask this, as it reads the facts again."""
    if known.evident(condition):
        return True
    match condition:
        case Call("and", parts):
            return all(_deduces(known, part) or known.evident_after(parts[:i], part) for i, part in enumerate(parts))
        case Call("or", parts):
            remaining = known
            for part in parts:
                if _deduces(remaining, part):
                    return True
                if not remaining.orders_are_real(part):
                    return False
                remaining = remaining.assuming(negate(part))
            return remaining.is_contradictory
        case Call("!=", (left, Number(value))) if not value and left.op in ("*", "**"):
            return all(_deduces(known, unequal(part, 0)) for part in (left.args if left.op == "*" else left.args[:1]))
    is_open_to_cases = any(
        fact.op == "or" or (fact.op == "!=" and condition.op == "!=") for fact in known.facts.conditions
    )
    if condition.op not in RELATIONS or not is_open_to_cases or not known.orders_are_real(condition):
        return False
    return known.assuming(negate(condition)).is_contradictory
