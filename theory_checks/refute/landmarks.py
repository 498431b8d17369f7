"""The points where statements tend to fail: ends, zeros, poles, cuts, and the very large and very small."""

from collections.abc import Iterator, Sequence
from itertools import count, islice, product

from flint import arb, ctx, fmpq

from ..budget import Budget
from ..numerics.values import ball
from ..oracles.enclosures import Evaluator, Undecided, Undefined
from ..semantics.conditions import defined_when, smooth_when
from ..tactics.solving import solutions
from ..terms.build import substitute
from ..terms.logic import RELATIONS
from ..terms.statement import Statement
from ..terms.tree import INFINITIES, ONE, PI, ZERO, Binder, Call, E, Expr, I, Kind, Number, Symbol, walk
from ..terms.variables import Variable
from .judge import ExactPoint

_PLAIN = [Number(fmpq(p, q)) for p, q in [(1, 1), (0, 1), (2, 1), (-1, 1), (1, 2), (3, 1), (-1, 2), (-2, 1)]]
_FURTHER = [
    Number(fmpq(p, q)) for p, q in [(4, 1), (5, 1), (-3, 1), (3, 2), (1, 3), (-1, 4), (7, 1), (10, 1), (-10, 1)]
]
_SCALES = (2, 3, 4, 6, 9, 15, 30, 100, 300, 1000)
_COMPLEX = [
    I,
    1 + I,
    -I,
    I / 2,
    2 * I,
    -1 + I,
    -1 - I,
    3 * I / 4,
    -2 * I,
    5 + 5 * I,
    PI * I,
    -PI * I,
    2 * PI * I,
]
_MOST_CRITICAL = 40


def critical_expressions(statement: Statement) -> list[Expr]:
    """Expressions at whose zeros something is undefined, breaks, or becomes an equality."""
    relations = []
    for node in walk(*statement.conditions, statement.formula):
        if node.op in RELATIONS:
            relations.append(node)
        elif isinstance(node, Call) and node.free and node.op != "Piecewise":
            relations += [part for part in walk(defined_when(node), smooth_when(node)) if part.op in RELATIONS]
    symbols = frozenset(statement.symbols)
    finite = (relation.args for relation in relations if not any(side in INFINITIES for side in relation.args))
    differences = dict.fromkeys(left - right for left, right in finite)
    return [expr for expr in differences if expr.free and expr.free <= symbols][:_MOST_CRITICAL]


def solved_variables(statement: Statement) -> dict[Symbol, list[Expr]]:
    """For each equation among the conditions, a variable that it fixes. Work them out in this order."""
    solved: dict[Symbol, list[Expr]] = {}
    for equation in (part for c in statement.conditions for part in (c.args if c.op == "and" else [c])):
        if equation.op == "==":
            difference = equation.args[0] - equation.args[1]
            for symbol, values in solved.items():
                difference = substitute(difference, {symbol: values[0]})
            # The last real variable is the likeliest to be free enough.
            ranked = sorted(statement.symbols, key=lambda symbol: symbol.kind is not Kind.INTEGER)
            for symbol in reversed(ranked):
                if symbol not in solved and (values := solutions(difference, symbol)):
                    solved[symbol] = values
                    break
    return dict(reversed(solved.items()))


class Landmarks:
    """For each variable a list of values, likeliest first, some of them in terms of other variables."""

    def __init__(self, statement: Statement, budget: Budget, thorough: bool) -> None:
        self.statement, self.budget = statement, budget
        self.solved = solved_variables(statement)
        self.critical = critical_expressions(statement) if thorough else []
        self.constants = _constants(statement) if thorough else []
        self.values = {
            v.symbol: self.solved.get(v.symbol) or self._admitted(v, self._candidates(v, thorough)) or [v.low]
            for v in statement.variables
        }

    def points(self, combinations: int) -> Iterator[ExactPoint]:
        """The likeliest combinations, then every value of each variable against a few of the others."""
        lists = list(self.values.values())
        sizes = [len(values) for values in lists]
        choices = [*islice(_by_total(sizes), combinations)]
        if self.critical or self.constants or combinations > 100:
            for shared, (position, size) in product(range(3 if lists[1:] else 1), enumerate(sizes)):
                base = [min(shared, other - 1) for other in sizes]
                choices += [(*base[:position], index, *base[position + 1 :]) for index in range(size)]
            choices += [tuple(max(0, size - back) for size in sizes) for back in range(1, 30)]
        for choice in dict.fromkeys(choices):
            chosen = {
                symbol: values[index] for (symbol, values), index in zip(self.values.items(), choice, strict=True)
            }
            if (point := resolved(chosen, self.budget)) is not None:
                yield point

    def _candidates(self, variable: Variable, thorough: bool) -> Iterator[Expr]:
        symbol = variable.symbol
        ends = [(end, inward) for end, inward in ((variable.low, 1), (variable.high, -1)) if end not in INFINITIES]
        yield from (
            end
            for end, is_open in ((variable.low, variable.low_open), (variable.high, variable.high_open))
            if not is_open
        )
        if symbol.kind is Kind.INTEGER:
            yield from (end + inward * step for step in (1, 2, 3) for end, inward in ends)
        elif symbol.kind is Kind.COMPLEX:
            yield from (ONE, ZERO, I, -ONE)
        yield from _PLAIN
        if ends[1:]:
            yield from ((variable.low + variable.high) / 2, (2 * variable.low + variable.high) / 3)
        yield from (end + inward for end, inward in ends)
        if symbol.kind is Kind.COMPLEX:
            yield from _COMPLEX
        if thorough:
            critical = list(dict.fromkeys(value for expr in self.critical for value in solutions(expr, symbol)))
            yield from critical
            yield from (other for other in self.statement.symbols if other is not symbol)
            yield from _FURTHER
            if symbol.kind is Kind.INTEGER:
                yield from (
                    variable.low + step if ends else Number(step)
                    for step in range(4, 42)
                    if variable.low not in INFINITIES or not ends
                )
            yield from (value for constant in self.constants for value in (constant, -constant))
            yield from (PI, PI / 2, E, -PI, -PI / 2, 2 * PI, 3 * PI / 2, 1 / E, -1 / E)
            yield from _beside(critical[:8], symbol.kind)
            yield from self._extremes(symbol, ends)

    def _extremes(self, symbol: Symbol, ends: list[tuple[Expr, int]]) -> Iterator[Expr]:
        for scale in _SCALES:
            large = Number(10**scale)
            if symbol.kind is not Kind.INTEGER:
                yield from (end + inward / large for end, inward in ends or [(ZERO, 1)])
                yield from (1 / large, -1 / large)
            yield from (large, -large, large + 1) if symbol.kind is Kind.INTEGER else (large, -large)
            if symbol.kind is Kind.COMPLEX and scale < 30:
                yield from (large * I, -1 - I / large)

    def _admitted(self, variable: Variable, candidates: Iterator[Expr]) -> list[Expr]:
        """Without the constants that are plainly outside the domain."""
        kept: dict[Expr, None] = {}
        bounds = [bound for bound in variable.bounds if bound.free == {variable.symbol}]
        for candidate in dict.fromkeys(candidates):
            value = candidate if candidate.free else _constant(variable.symbol, candidate, self.budget)
            if value is not None and (value.free or not _violates(bounds, variable.symbol, value, self.budget)):
                kept[value] = None
        return list(kept)


def _beside(values: list[Expr], kind: Kind) -> Iterator[Expr]:
    """Just inside a condition, and next to a pole or a cut."""
    if kind is Kind.INTEGER:
        return (value + step for value in values for step in (1, -1))
    if kind is Kind.COMPLEX:
        values = [*values, I, -I]
    directions = (ONE, -ONE, I, -I) if kind is Kind.COMPLEX else (ONE, -ONE)
    return (value + direction / 10**scale for scale in (5, 30) for value in values for direction in directions)


def _violates(bounds: list[Expr], symbol: Symbol, value: Expr, budget: Budget) -> bool:
    at = Evaluator({symbol: value}, budget)
    try:
        return any(at.truth(bound) is False for bound in bounds)
    except Undefined:
        return True
    except Undecided:
        return False


def resolved(chosen: dict[Symbol, Expr], budget: Budget) -> ExactPoint | None:
    """The point with each value that names other variables worked out, unless they name each other."""
    point: dict[Symbol, Expr] = {}
    while len(point) < len(chosen):
        ready = [symbol for symbol, value in chosen.items() if symbol not in point and value.free <= point.keys()]
        for symbol in ready:
            value = _constant(symbol, substitute(chosen[symbol], point), budget)
            if value is None:
                return None
            point[symbol] = value
        if not ready:
            return None
    return {symbol: point[symbol] for symbol in chosen}


def _constant(symbol: Symbol, closed: Expr, budget: Budget) -> Expr | None:
    """A closed tree as a value for the symbol: a number if it is one, rounded down for an integer."""
    if isinstance(closed, Number):
        return Number(closed.value.floor()) if symbol.kind is Kind.INTEGER else closed
    try:
        with ctx.workprec(128):
            value = Evaluator({}, budget).value(closed)
    except (Undecided, Undefined):
        return None
    if isinstance(value, fmpq):
        return _constant(symbol, Number(value), budget)
    if symbol.kind is Kind.INTEGER:
        fits = isinstance(value, arb) and abs(value) < 2**100
        return Number(ball(value).mid().floor().unique_fmpz() or 0) if fits else None
    return closed if isinstance(value, arb) or symbol.kind is Kind.COMPLEX else None


def _constants(statement: Statement) -> list[Expr]:
    """The largest closed parts of the statement."""
    nodes = [node for node in walk(statement.formula, *statement.conditions) if node.free]
    closed = (arg for node in nodes for arg in node.args if not arg.free and arg not in INFINITIES)
    plain = (arg for arg in closed if arg.size < 12 and arg.op not in ("list", "True", *RELATIONS))
    return [arg for arg in dict.fromkeys(plain) if not any(isinstance(node, Binder) for node in walk(arg))][:12]


def _by_total(sizes: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Tuples of indices, in the order of their sum."""

    def with_total(position: int, total: int) -> Iterator[tuple[int, ...]]:
        if total > sum(sizes[position:]) - len(sizes) + position:
            return
        if position == len(sizes):
            yield ()
            return
        for index in range(min(total + 1, sizes[position])):
            yield from ((index, *rest) for rest in with_total(position + 1, total - index))

    for total in count():
        if total > sum(sizes) - len(sizes):
            return
        yield from with_total(0, total)
