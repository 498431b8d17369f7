"""Shows that no constant serves: along a path the statement fails in the end, or it fails at a few fixed points."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, product
from math import inf
from typing import NamedTuple

from ..budget import Budget
from ..oracles.enclosures import Undecided, Undefined, enclosure
from ..prove.advising import limit
from ..prove.cases import evaluated_parts
from ..prove.facts import Facts
from ..refute.judge import ExactPoint
from ..terms.build import call, substitute
from ..terms.kinds import kind
from ..terms.logic import ORDERS, all_of, conjuncts, less, negate
from ..terms.statement import Statement
from ..terms.tree import INFINITIES, INFINITY, ONE, ZERO, Expr, Kind, Number, Symbol, fresh
from ..terms.variables import Variable
from .knowledge import has, is_real, proof_of, rewritten, shown

_MOST_PATHS, _LIMIT_WORK = 24, 30_000
_START = Number(16)
_STEPS = (16, 100, 10**4, 10**12, 10**100)


@dataclass(frozen=True)
class Path:
    """The variables in terms of an integer that tends to infinity."""

    step: Symbol
    values: dict[Symbol, Expr]

    def at(self, step: int) -> dict[Symbol, Expr]:
        return {symbol: substitute(value, {self.step: step}) for symbol, value in self.values.items()}


class Escape(NamedTuple):
    reason: str
    points: list[ExactPoint]
    """The fixed points, or some along the path."""


def paths(statement: Statement, constants: tuple[Variable, ...]) -> Iterator[Path]:
    """Each variable stays put or runs towards an end; first those paths on which few do so."""
    step, variables = fresh("N", Kind.INTEGER, *statement.symbols), statement.variables[len(constants) :]
    options = [_courses(variable, step) for variable in variables]
    choices = islice(product(*(range(len(option)) for option in options)), 2_000)
    for choice in sorted(choices, key=lambda picks: (sum(map(bool, picks)), sum(picks)))[:_MOST_PATHS]:
        values: dict[Symbol, Expr] = {}
        for variable, option, pick in zip(variables, options, choice, strict=True):
            values[variable.symbol] = substitute(option[pick], values)
        if any(step in value.free for value in values.values()):
            yield Path(step, values)


def _courses(variable: Variable, step: Symbol) -> list[Expr]:
    low, high, is_whole = variable.low, variable.high, variable.symbol.kind is Kind.INTEGER
    if low in INFINITIES and high in INFINITIES:
        return [ONE, step, -step, *([] if is_whole else [1 / step]), ZERO]
    if low in INFINITIES or high in INFINITIES:
        end, side = (low, 1) if high in INFINITIES else (high, -1)
        return [end + side, end + side * step, end if is_whole else end + side / step]
    if is_whole:
        return [low, high]
    around_zero = [1 / step] if isinstance(low, Number) and low.value < 0 else []
    return [(low + high) / 2, low + (high - low) / step, high - (high - low) / step, *around_zero]


def no_constant_serves(
    statement: Statement, constants: tuple[Variable, ...], points: list[ExactPoint]
) -> Escape | None:
    """The constants are the statement's first variables. Gives the argument, if one is found."""
    facts, names = Facts(constants), ", ".join(constant.symbol.name for constant in constants)
    variables = statement.variables[len(constants) :]
    membership = [*(bound for variable in variables for bound in variable.bounds), *statement.conditions]
    inside = [point for point in points[:3] + points[-3:] if shown(substitute(all_of(*membership), point), facts)]
    for chosen in [*([point] for point in inside), inside] if inside else ():
        if _fails_at(all_of(*(substitute(statement.formula, point) for point in chosen)), facts):
            return Escape(f"no value of {names} serves at {' and at '.join(map(_place, chosen))}", chosen)
    for path in paths(statement, constants):
        if any(kind(value) > symbol.kind for symbol, value in path.values.items()):
            continue
        along = facts.declare(Variable.closed(path.step, _START, INFINITY))
        for part in (part for part in conjuncts(statement.formula) if part.op in ORDERS):
            failure = rewritten(substitute(negate(part), path.values), along, lambda *_: None)
            needs = (substitute(condition, path.values) for condition in membership)
            if (why := _in_the_end(failure, path.step, facts)) and all(_is_met(need, along, facts) for need in needs):
                reason = f"for every {names} it fails at {_place(path.values)} once {path.step} is large, as {why}"
                return Escape(reason, [path.at(step) for step in _STEPS])
    return None


def _is_met(condition: Expr, along: Facts, facts: Facts) -> bool:
    """Whether it is defined and true from some step on. The step is the last variable along the path."""
    return shown(condition, along) or (
        is_real(condition, along) and _in_the_end(condition, along.symbols[-1], facts) is not None
    )


def _place(point: ExactPoint) -> str:
    return ", ".join(f"{symbol.name} = {value}" for symbol, value in point.items())


def _fails_at(formula: Expr, facts: Facts) -> bool:
    for side in (side for part in conjuncts(formula) if part.op != "or" for side in part.args):
        for node in (node for node in evaluated_parts(side) if not node.free and node not in INFINITIES and node.args):
            try:
                with suppress(Undecided):
                    if kind(node) <= Kind.COMPLEX and side not in INFINITIES and not has(formula, "oo"):
                        enclosure(node, {})
            except Undefined:
                return True
    return proof_of(negate(formula), facts, _LIMIT_WORK) is not None


def _in_the_end(relation: Expr, step: Symbol, facts: Facts) -> str | None:
    """Why, from some step on and for each value of the constants, an order holds wherever it is defined."""
    if relation.op not in ORDERS or {*relation.args} & {*INFINITIES}:
        return None
    smaller, larger = relation.args
    along = facts.declare(Variable.closed(step, _START, INFINITY))
    measures = [larger - smaller, call("sign", larger - smaller)]
    if shown(less(0, smaller), along) and shown(less(0, larger), along):
        measures += [larger / smaller - 1, call("log", larger) - call("log", smaller)]
    for measure in measures:
        budget = Budget(inf)
        with budget.at_most(_LIMIT_WORK):
            found = limit(measure, step, INFINITY, 0, facts, budget)
            if found is INFINITY or (found and found not in INFINITIES and shown(less(0, found), facts)):
                return f"{measure} tends to {found}"
            if found and (found in INFINITIES or shown(less(found, 0), facts)):
                return None
    return None
