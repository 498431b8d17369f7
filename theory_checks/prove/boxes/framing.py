"""Turns facts into a box: conditions become ends where they can, and ends that vary are mapped to 0 and 1.

The box may hold more points than the facts allow, never fewer. Integer variables become real ones.
"""

from dataclasses import dataclass, field, replace

from flint import fmpq

from ...budget import Budget
from ...terms.arithmetic import add
from ...terms.build import substitute
from ...terms.logic import ORDERS, at_most, less
from ...terms.tree import INFINITIES, INFINITY, MINUS_INFINITY, ONE, ZERO, Expr, Kind, Number, Symbol, fresh
from ...terms.variables import Variable
from ..facts import Facts
from .claims import Claim, Region, Sign, end_enclosure
from .tape import Unsupported, linear_form


class Empty(Exception):
    """No point meets the facts."""


@dataclass
class Frame:
    """The box, what to put for each variable that was changed, and the conditions that are left over."""

    variables: list[Variable] = field(default_factory=list)
    changes: dict[Symbol, Expr] = field(default_factory=dict)
    conditions: list[Expr] = field(default_factory=list)

    def __str__(self) -> str:
        return ", ".join(f"{symbol} = {value}" for symbol, value in self.changes.items() if symbol.kind is Kind.REAL)


def framed(goal: Expr, facts: Facts, budget: Budget) -> Frame:
    variables, conditions = _relevant(goal, facts)
    frame = Frame()
    if not conditions and all(map(_is_plain, variables)):
        frame.variables = variables
        return frame
    budget.spend(10 * (len(variables) + len(conditions)))
    frame.conditions = conditions
    taken = [variable.symbol for variable in facts.variables]
    for position, variable in enumerate(variables):
        later = frozenset(other.symbol for other in variables[position + 1 :])
        if _eliminate(frame, variable, later):
            return _reframed(goal, frame, variables[position + 1 :], budget)
        _add(frame, variable, later, taken, budget)
    return frame


def _is_plain(variable: Variable) -> bool:
    low, high = variable.low, variable.high
    is_fixed = variable.symbol.kind is Kind.REAL and not (low.free or high.free)
    return is_fixed and bool(end_enclosure(low)[1] < end_enclosure(high)[0])


def _relevant(goal: Expr, facts: Facts) -> tuple[list[Variable], list[Expr]]:
    """The variables of the goal, with the bounded ones that a condition ties to them, and their conditions."""
    needed = set(goal.free)
    conditions = [part for part in facts.conditions if part.op in (*ORDERS, "==", "!=") and part.free]
    if conditions:
        bounded = {v.symbol for v in facts.variables if len(v.bounds) == 2 and v.symbol.kind <= Kind.REAL}
        needed.update(*(part.free for part in conditions if part.free & goal.free and part.free <= goal.free | bounded))
    variables = []
    for variable in reversed(facts.variables):
        if variable.symbol in needed:
            needed |= variable.low.free | variable.high.free
            variables.append(variable)
    if len(variables) < len(needed) or any(symbol.kind > Kind.REAL for symbol in needed):
        raise Unsupported
    return variables[::-1], [part for part in conditions if part.free <= needed and not _has_infinite_side(part)]


def _has_infinite_side(relation: Expr) -> bool:
    return any(side in INFINITIES for side in relation.args)


def solved(relation: Expr, symbol: Symbol) -> tuple[Expr, bool] | None:
    """The value of the symbol that makes the sides equal, and whether the right side wins above it."""
    weights, constant = linear_form(relation.args[1] - relation.args[0])
    slope = weights.pop(symbol, fmpq(0))
    if not slope or any(symbol in term.free for term in weights):
        return None
    terms = [term * (-weight / slope) for term, weight in weights.items() if weight]
    return add(*terms, Number(-constant / slope)), slope > 0


def _eliminate(frame: Frame, variable: Variable, later: frozenset[Symbol]) -> bool:
    """Use an equation that gives the variable through earlier ones."""
    for condition in frame.conditions:
        if condition.op == "==" and not condition.free & later and (found := solved(condition, variable.symbol)):
            frame.conditions.remove(condition)
            frame.conditions += [substitute(bound, frame.changes) for bound in variable.bounds]
            _change(frame, variable.symbol, found[0])
            return True
    return False


def _reframed(goal: Expr, frame: Frame, rest: list[Variable], budget: Budget) -> Frame:
    """Start again, since the ends of an eliminated variable are now conditions on earlier ones."""
    variables = (*frame.variables, *(variable.map(lambda end: substitute(end, frame.changes)) for variable in rest))
    result = framed(substitute(goal, frame.changes), Facts(variables, tuple(frame.conditions)), budget)
    result.changes |= {symbol: substitute(value, result.changes) for symbol, value in frame.changes.items()}
    return result


def _change(frame: Frame, symbol: Symbol, value: Expr) -> None:
    frame.changes[symbol] = value
    frame.conditions = [substitute(condition, {symbol: value}) for condition in frame.conditions]


def _add(frame: Frame, variable: Variable, later: frozenset[Symbol], taken: list[Symbol], budget: Budget) -> None:
    symbol = variable.symbol
    variable = variable.map(lambda end: substitute(end, frame.changes))
    for condition in sorted(frame.conditions, key=lambda part: (part.op == "!=", len(part.free))):
        found = symbol in condition.free and not condition.free & later and solved(condition, symbol)
        if found and (tighter := _tightened(variable, condition.op, *found, frame, budget)):
            frame.conditions.remove(condition)
            variable = tighter
    low, high = variable.low, variable.high
    is_open = variable.low_open or variable.high_open
    if low is high:
        if is_open:
            raise Empty
        _change(frame, symbol, low)
    elif (low.free or high.free) and len(variable.bounds) == 2:
        step = fresh(symbol, Kind.REAL, *taken, style="s_{}")
        taken.append(step)
        frame.variables.append(replace(variable, symbol=step, low=ZERO, high=ONE))
        frame.conditions.append((less if is_open else at_most)(low, high))
        _change(frame, symbol, low + (high - low) * step)
    else:
        _add_with_fixed_ends(frame, variable)


def _add_with_fixed_ends(frame: Frame, variable: Variable) -> None:
    if variable.low.free or variable.high.free:
        frame.conditions += variable.bounds
        variable = Variable.closed(variable.symbol, MINUS_INFINITY, INFINITY)
    if end_enclosure(variable.low)[0] > end_enclosure(variable.high)[1]:
        raise Empty
    real = variable.symbol.of_kind(Kind.REAL)
    frame.variables.append(replace(variable, symbol=real))
    if real is not variable.symbol:
        _change(frame, variable.symbol, real)


def _tightened(variable: Variable, op: str, end: Expr, is_low: bool, frame: Frame, budget: Budget) -> Variable | None:
    """The variable with a condition taken into its ends, if nothing is lost by that."""
    if op == "==":
        return None
    if op == "!=":
        if end is variable.low:
            return replace(variable, low_open=True)
        return replace(variable, high_open=True) if end is variable.high else None
    is_open = op == "<"
    if variable.symbol.kind is Kind.INTEGER and isinstance(end, Number):
        above, below = (
            (end.value.floor() + 1, end.value.ceil() - 1) if is_open else (end.value.ceil(), end.value.floor())
        )
        end, is_open = Number(above if is_low else below), False
    old, was_open = (variable.low, variable.low_open) if is_low else (variable.high, variable.high_open)
    gain = end - old if is_low else old - end
    if end is old:
        is_open |= was_open
    elif old in INFINITIES:
        pass
    elif not _evident(Sign(gain, False), frame, budget):
        return variable if _evident(Sign(-gain, True), frame, budget) else None
    elif was_open and not is_open and not _evident(Sign(gain, True), frame, budget):
        return None
    return replace(variable, low=end, low_open=is_open) if is_low else replace(variable, high=end, high_open=is_open)


def _evident(sign: Sign, frame: Frame, budget: Budget) -> bool:
    """Whether one evaluation shows the sign. This only chooses between ends, any of which would be sound."""
    if isinstance(sign.gap, Number):
        return bool(sign.follows_from(sign.gap.value))
    claim = Claim(sign, Region(tuple(frame.variables)), budget)
    return bool(sign.follows_from(claim.enclosures[claim.output][0]))
