"""Paths along which the variables of a statement run towards the ends of their domains."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

from ..terms.build import substitute
from ..terms.statement import Statement
from ..terms.tree import INFINITIES, ONE, ZERO, Expr, Kind, Number, Symbol, fresh
from ..terms.variables import Variable

_MOST_PATHS = 24


@dataclass(frozen=True)
class Path:
    """The variables in terms of an integer that tends to infinity."""

    step: Symbol
    values: dict[Symbol, Expr]

    def at(self, step: int) -> dict[Symbol, Expr]:
        return {symbol: substitute(value, {self.step: step}) for symbol, value in self.values.items()}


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
