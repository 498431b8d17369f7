"""The facts seen along one variable: its ends, and what they say of the others."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ..numerics.ranges import Range, is_finite, rational
from ..terms.arithmetic import multiply
from ..terms.build import call, substitute
from ..terms.kinds import kind
from ..terms.logic import at_most, less
from ..terms.tree import INFINITIES, INFINITY, MINUS_INFINITY, ONE, ZERO, Call, Expr, Kind, Number, Symbol
from ..terms.variables import Variable
from .facts import Facts
from .linear import canonical
from .signs import bounds, evident, is_real

_remembered = lru_cache(maxsize=1 << 11)


class End(NamedTuple):
    value: Expr
    is_open: bool

    def below(self, other: "End") -> Expr:
        return (less if self.is_open or other.is_open else at_most)(self.value, other.value)


class Ends(NamedTuple):
    """Bounds on a variable that the facts imply, the tightest first. ``complete`` if they say nothing else of it."""

    lows: tuple[End, ...]
    highs: tuple[End, ...]
    complete: bool


def affine(expr: Expr, part: Expr) -> tuple[Expr, Expr] | None:
    """The slope and the constant term in ``part``, if the tree is affine in it by its form."""
    if expr is part:
        return ONE, ZERO
    moving = [arg for arg in expr.args if _holds(arg, part)]
    if not moving:
        return None if _holds(expr, part) else (ZERO, expr)
    if expr.op not in ("+", "-") and not (
        len(moving) == 1 and (expr.op == "*" or (expr.op == "/" and moving[0] is expr.args[0]))
    ):
        return None
    pieces = [piece for arg in (expr.args if expr.op == "+" else moving) if (piece := affine(arg, part))]
    if expr.op == "+":
        slopes, constants = [slope for slope, _ in pieces], [constant for _, constant in pieces]
        return (sum(slopes, ZERO), sum(constants, ZERO)) if len(pieces) == len(expr.args) else None
    if not pieces:
        return None
    others = multiply(*(arg for arg in expr.args if arg is not moving[0]))
    factor = -ONE if expr.op == "-" else others if expr.op == "*" else 1 / others
    return factor * pieces[0][0], factor * pieces[0][1]


def _holds(expr: Expr, part: Expr) -> bool:
    return part.free <= expr.free and (expr is part or any(_holds(child, part) for child in expr.children))


def _carrier(expr: Expr, x: Symbol) -> Expr:
    """The first part with x in it that is reached through sums and multiples alone."""
    if expr.op in ("+", "-", "*") or (expr.op == "/" and x not in expr.args[1].free):
        return _carrier(next(arg for arg in expr.args if x in arg.free), x)
    return expr


def solved(expr: Expr, x: Symbol, facts: Facts) -> list[tuple[int, Expr]]:
    """What ``expr >= 0`` implies: (1, c) for x >= c and (-1, c) for x <= c, strictly if the premise is strict."""
    part = _carrier(expr, x)
    pieces = affine(expr, part)
    if pieces is None or any(x in piece.free for piece in pieces) or not is_real(part, facts):
        return []
    slope, constant = pieces
    sign = next((sign for sign in (1, -1) if evident(less(0, sign * slope), facts)), 0)
    if not sign or not is_real(constant, facts):
        return []
    level = canonical(-constant / slope)
    if part is x:
        return [(sign, level)]
    return [bound for inner in _inverted(part, sign, level, x, facts) for bound in solved(inner, x, facts)]


def _inverted(part: Expr, sign: int, level: Expr, x: Symbol, facts: Facts) -> list[Expr]:
    """Trees that are at least 0 where sign*(part - level) is."""
    if not isinstance(part, Call) or not all(kind(arg) <= Kind.COMPLEX and is_real(arg, facts) for arg in part.args):
        return []
    inner, values = part.args[0], bounds(level, facts)
    match part:
        case Call("log"):
            return [sign * (inner - call("exp", level))]
        case Call("exp") if values.is_positive or sign < 0:
            return [sign * (inner - call("log", level))]
        case Call("sqrt") if values.is_nonnegative or sign < 0:
            return [sign * (inner - level**2)]
        case Call("/", (top, bottom)) if x not in top.free and bounds(bottom, facts).is_positive:
            return [sign * (top - level * bottom)]
        case Call("**", (_, Number(power))) if power and bounds(inner, facts).is_nonnegative:
            if sign < 0 or values.is_positive or (values.is_nonnegative and power > 0):
                return [sign * (1 if power > 0 else -1) * (inner - level ** (1 / power))]
        case Call("**", (_, Number(power))) if power == 2 and sign < 0:
            return [call("sqrt", level) - inner, call("sqrt", level) + inner]
        case Call("Abs") if sign < 0:
            return [level - inner, level + inner]
        case Call("Max" | "Min" as op, args) if (op == "Max") == (sign < 0):
            return [sign * (arg - level) for arg in args if x in arg.free]
    return []


@_remembered
def ends(x: Symbol, facts: Facts) -> Ends:
    found: dict[int, list[End]] = {1: [], -1: []}
    complete = True
    for relation in reversed([relation for relation in facts.relations if x in relation.free]):
        implied = []
        if relation.op in ("<", "<=", "==") and not {*relation.args} & {*INFINITIES}:
            gap = relation.args[1] - relation.args[0]
            implied = [bound for side in (gap, -gap)[: 1 + (relation.op == "==")] for bound in solved(side, x, facts)]
        complete &= bool(implied) and relation.op != "==" and _carrier(relation.args[1] - relation.args[0], x) is x
        for sign, value in implied:
            whole = relation.op == "<" and x.kind is kind(value) is Kind.INTEGER
            found[sign].append(End(value + sign, False) if whole else End(value, relation.op == "<"))
    low, high = numeric_ends(bounds(x, facts))
    return Ends(_ranked(found[1], low, 1, facts), _ranked(found[-1], high, -1, facts), complete)


def numeric_ends(values: Range) -> tuple[End, End]:
    low = Number(rational(values.low)) if is_finite(values.low) else MINUS_INFINITY
    high = Number(rational(values.high)) if is_finite(values.high) else INFINITY
    return End(low, values.low_open), End(high, values.high_open)


def _ranked(found: list[End], numeric: End, sign: int, facts: Facts) -> tuple[End, ...]:
    def beats(first: End, second: End) -> bool:
        order = at_most if first.is_open or not second.is_open else less
        return evident(order(sign * second.value, sign * first.value), facts)

    if numeric.value in INFINITIES:
        found = found or [numeric]
    elif not any(beats(end, numeric) for end in found):
        found = [*found, numeric]
    found = list(dict.fromkeys(found))
    beaten = [end for end in found if any(other != end and beats(other, end) for other in found)]
    tightest = [end for end in found if end not in beaten] or beaten[:1]
    # A constant that another constant beats is of no use.
    looser = [end for end in beaten if end not in tightest and (end.value.free or all(t.value.free for t in tightest))]
    return (*tightest, *looser)


@_remembered
def without(x: Symbol, facts: Facts) -> Facts:
    """What the facts imply of the other variables."""
    variables = tuple(_unlinked(variable, x, facts) for variable in facts.variables if variable.symbol is not x)
    rest = Facts(variables, tuple(condition for condition in facts.conditions if x not in condition.free))
    if x.kind > Kind.REAL:
        return rest
    lows, highs, _ = ends(x, facts)
    gaps = (low.below(high) for low in lows for high in highs if not {low.value, high.value} & {*INFINITIES})
    return with_news(rest, *(gap for gap in gaps if gap.free))


def with_news(facts: Facts, *conditions: Expr) -> Facts:
    """The facts, with those of the conditions that they do not already make evident."""
    for condition in conditions:
        if not evident(condition, facts):
            facts = facts.assume(condition)
    return facts


def _unlinked(variable: Variable, x: Symbol, facts: Facts) -> Variable:
    """The variable, with a number in place of each end that depends on x."""
    if x in variable.low.free or x in variable.high.free:
        low, high = numeric_ends(bounds(variable.symbol, facts))
        if x in variable.low.free:
            variable = replace(variable, low=low.value, low_open=low.is_open)
        if x in variable.high.free:
            variable = replace(variable, high=high.value, high_open=high.is_open)
    return variable


@_remembered
def about(symbols: frozenset[Symbol], facts: Facts) -> Facts:
    """The facts without the variables that nothing of these symbols depends on."""
    for x in reversed(facts.symbols):
        if x not in symbols and _is_idle(x, facts):
            return about(symbols, without(x, facts))
    return facts


def _is_idle(x: Symbol, facts: Facts) -> bool:
    if any(variable.dimension and x in variable.dimension.free for variable in facts.variables):
        return False
    if all(relation.free == {x} for relation in facts.relations if x in relation.free):
        return True
    return x.kind <= Kind.REAL and ends(x, facts).complete


def substituted(facts: Facts, x: Symbol, value: Expr, *new: Variable) -> Facts:
    """The facts about the other variables and the new ones, at the points where x has the value."""
    variables, moved = list(new), list[Expr]()
    for variable in facts.variables:
        needs = (variable.low.free | variable.high.free) if variable.symbol is not x else frozenset()
        if variable.symbol is x:
            moved += variable.bounds
        elif x in needs and not value.free <= {known.symbol for known in variables}:
            variables.append(Variable(variable.symbol))
            moved += variable.bounds
        else:
            variables.append(variable.map(lambda end: substitute(end, {x: value})))
    return with_news(Facts(tuple(variables)), *(substitute(c, {x: value}) for c in (*moved, *facts.conditions)))


def between(x: Symbol, low: End, high: End, rest: Facts) -> Facts:
    return rest.declare(Variable(x, low.value, high.value, low.is_open, high.is_open))


def boxed(facts: Facts) -> Facts | None:
    """Facts that hold wherever these do, with finite ends in every domain; if there are such."""
    variables = []
    for variable in facts.variables:
        x = variable.symbol
        if x.kind > Kind.REAL or not (values := bounds(x, facts)).is_bounded:
            return None
        sides = zip(ends(x, facts)[:2], numeric_ends(values), strict=True)
        low, high = (next(_constants(found), numeric) for found, numeric in sides)
        variables.append(Variable(x, low.value, high.value, low.is_open, high.is_open))
    return with_news(Facts(tuple(variables)), *facts.relations)


def _constants(found: tuple[End, ...]) -> Iterator[End]:
    return (end for end in found if not end.value.free)
