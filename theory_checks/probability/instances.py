"""Scalar statements that are special cases of a given one, and the way back from their points to its own."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product

from ..errors import InputError
from ..refute.evaluation import decide
from ..refute.judge import ExactPoint
from ..refute.witness import written
from ..syntax.reading import parse_value
from ..terms.arithmetic import add
from ..terms.build import substitute
from ..terms.logic import at_most
from ..terms.statement import Statement
from ..terms.tree import INFINITY, ONE, ZERO, Binder, Call, Expr, Kind, Number, Symbol, as_integer, fresh, walk
from ..terms.variables import Variable
from .expectations import expectation_rule
from .knowledge import has, restated
from .layouts import Runs, written_out
from .projections import projected
from .terms import Unsuited
from .vectors import dimensions_of, vectors_in, with_guards

_LONGEST_LIST = 64
_MOST_COORDINATES = 16


@dataclass(frozen=True)
class Instance:
    statement: Statement
    symbols: tuple[Symbol, ...]
    """Those of the original statement."""
    sizes: Mapping[Symbol, Expr] = field(default_factory=dict)
    vectors: Mapping[Symbol, Runs] = field(default_factory=dict)

    def point(self, scalars: ExactPoint) -> dict[Symbol, Expr]:
        """The original statement's point, with a list for each vector."""
        lists = {x: Call("list", tuple(v for v, n in self._runs(x, scalars) for _ in range(n))) for x in self.vectors}
        return {symbol: {**scalars, **self.sizes, **lists}[symbol] for symbol in self.symbols}

    def closed(self, scalars: ExactPoint) -> tuple[ExactPoint, dict[Symbol, Runs]]:
        """The original statement's point: its scalars, and its vectors as runs."""
        values = {symbol: value for symbol, value in {**scalars, **self.sizes}.items() if symbol in self.symbols}
        return values, {
            x: Runs(*(tuple(substitute(part, scalars) for part in parts) for parts in (runs.lengths, runs.values)))
            for x, runs in self.vectors.items()
        }

    def witness(self, found: Mapping[str, str]) -> dict[str, str]:
        scalars = read_point(found, self.statement)
        values = {symbol: written(value) for symbol, value in {**scalars, **self.sizes}.items()}
        values |= {x: _listed(self._runs(x, scalars)) for x in self.vectors}
        return {symbol.name: values[symbol] for symbol in self.symbols if symbol in values}

    def _runs(self, vector: Symbol, scalars: ExactPoint) -> list[tuple[Expr, int]]:
        pairs = zip(self.vectors[vector].values, self.vectors[vector].lengths, strict=True)
        return [(substitute(value, scalars), as_integer(substitute(length, scalars)) or 0) for value, length in pairs]


def read_point(witness: Mapping[str, str], statement: Statement) -> dict[Symbol, Expr]:
    """A witness leaves out the variables that the statement only ever binds."""
    return {symbol: parse_value(witness[symbol.name]) for symbol in statement.symbols if symbol.name in witness}


def _listed(runs: list[tuple[Expr, int]]) -> str:
    if sum(length for _, length in runs) <= _LONGEST_LIST:
        return f"[{', '.join(written(value) for value, length in runs for _ in range(length))}]"
    return " + ".join(f"[{written(value)}]" + f"*{length}" * (length > 1) for value, length in runs)


class Reduction:
    """A statement without constants, on its way to scalar ones."""

    def __init__(self, statement: Statement) -> None:
        self.original, known = statement, dimensions_of(statement)
        self.guarded = statement.map(lambda tree: with_guards(tree, known))
        self.projected = self.guarded.map(lambda tree: projected(tree, known))
        nodes = walk(*self.projected.trees)
        drawn = [
            node.args[0].args[0] for node in nodes if isinstance(node, Binder) and node.variable.kind is Kind.VECTOR
        ]
        self.dimensions = list(dict.fromkeys([*known.values(), *drawn]))
        self.sized = [symbol for symbol in statement.symbols if any(symbol in size.free for size in self.dimensions)]

    def searched(self) -> Iterator[Instance]:
        """Every vector of a few small dimensions; and in all the larger ones, vectors with a few distinct values."""
        if not self.dimensions:
            yield from self._laid_out({}, {})
            return
        yield from (instance for width in (1, 2) for instance in self.listed(width))
        if dimensions_of(self.original):
            yield from self._families()
        yield from (instance for width in (3, 4) for instance in self.listed(width))

    def sizes(self, width: int) -> Iterator[dict[Symbol, Expr]]:
        """Values for the symbols of the dimensions, of which the largest is the given one."""
        for values in product(range(width + 1), repeat=len(self.sized)):
            sizes: dict[Symbol, Expr] = dict(zip(self.sized, map(Number, values), strict=True))
            if max(1, *values, 1) == width and not any(
                not (closed := substitute(condition, sizes)).free and decide(closed, {}) is False
                for condition in self.membership
            ):
                yield sizes

    @property
    def membership(self) -> list[Expr]:
        """What the symbols of the dimensions must meet."""
        bounds = [bound for v in self.projected.variables if v.symbol in self.sized for bound in v.bounds]
        return bounds + [at_most(1, size) for size in dimensions_of(self.original).values() if size.free]

    def listed(self, width: int) -> Iterator[Instance]:
        for sizes in self.sizes(width):
            yield from self.at(sizes)

    def at(self, sizes: Mapping[Symbol, Expr], most: int = _MOST_COORDINATES) -> Iterator[Instance]:
        """The statement in these dimensions, if it can be written out."""
        counts = {x: as_integer(substitute(size, sizes)) or 0 for x, size in dimensions_of(self.original).items()}
        if all(count > 0 for count in counts.values()) and sum(counts.values()) <= most:
            yield from self._laid_out(sizes, {x: Runs.listing(self._names(x, count)) for x, count in counts.items()})

    def _families(self) -> Iterator[Instance]:
        known = dimensions_of(self.original)
        splits = {size: self._new(f"run_{k}", Kind.INTEGER) for k, size in enumerate(dict.fromkeys(known.values()))}
        heads: list[dict[Expr, tuple[Expr, ...]]] = [dict.fromkeys(splits, (ONE,) * count) for count in (0, 1)]
        heads.append({size: (split,) for size, split in splits.items()})
        for head in heads:
            lengths = {size: (*runs, size - add(*runs)) for size, runs in head.items()}
            yield from self._laid_out({}, {x: Runs(lengths[n], self._run_names(x, head[n])) for x, n in known.items()})
        if len(known) > 1:
            yield from self._laid_out({}, self.triangular())

    def triangular(self) -> dict[Symbol, Runs]:
        """The first vector along one axis, the second in a plane, and so on. A rotation takes any vectors there."""
        known, layout = dimensions_of(self.original), {}
        for x, size in known.items():
            alike = [other for other in known if known[other] is size]
            names = self._names(x, alike.index(x) + 1)
            zeros = (ZERO,) * (len(alike) + 1 - len(names))
            layout[x] = Runs((*(ONE,) * len(alike), size - len(alike)), names + zeros)
        return layout

    def _new(self, name: str, kind: Kind) -> Symbol:
        return fresh(name, kind, *self.original.symbols)

    def _names(self, vector: Symbol, count: int) -> tuple[Expr, ...]:
        return tuple(Symbol(f"{vector.name}[{k + 1}]") for k in range(count))

    def _run_names(self, vector: Symbol, head: tuple[Expr, ...]) -> tuple[Expr, ...]:
        places = [*("1" if length is ONE else f"1..{length}" for length in head), "rest" if head else "all"]
        return tuple(Symbol(f"{vector.name}[{place}]") for place in places)

    def _laid_out(self, sizes: Mapping[Symbol, Expr], vectors: Mapping[Symbol, Runs]) -> Iterator[Instance]:
        lengths = dict.fromkeys(length for runs in vectors.values() for length in runs.lengths)
        if any((as_integer(length) or 0) < 1 and not length.free for length in lengths):
            return
        conditions = [*(self.membership if sizes else []), *(at_most(1, length) for length in lengths if length.free)]
        with suppress(Unsuited):
            scalar = restated(scalar_form(self.projected, sizes, vectors, conditions), expectation_rule)
            if not any(has(tree, "Expect") or vectors_in(tree) for tree in scalar.trees):
                yield Instance(scalar, self.original.symbols, sizes, vectors)

    def hinted(self, hint: Mapping[str, str]) -> Iterator[tuple[Instance, dict[str, str]]]:
        """An author's witness, as a point of an instance."""
        names = [symbol.name for symbol in self.original.symbols]
        if sorted(hint) != sorted(names):
            raise InputError(f"The witness names {', '.join(hint)}", f"Give a value for each of {', '.join(names)}.")
        sizes = {symbol: parse_value(str(hint[symbol.name])) for symbol in self.sized}
        values = {name: str(value) for name, value in hint.items()}
        for x, size in dimensions_of(self.original).items():
            entries = _entries(x.name, values[x.name])
            if Number(len(entries)) is not (wanted := substitute(size, sizes)):
                raise InputError(f"The witness gives {x.name} {len(entries)} coordinates", f"Give it {wanted}.")
            values |= dict(zip(map(str, self._names(x, len(entries))), entries, strict=True))
        for instance in self.at(sizes, most=len(values)):
            yield instance, {symbol.name: values[symbol.name] for symbol in instance.statement.symbols}


def _entries(name: str, text: str) -> list[str]:
    """Reads ``[1, 0, 0]`` and ``[1] + [0]*2``."""
    run = r"\[([^\[\]]+)\]\s*(?:\*\s*(\d{1,4}))?"
    if not re.fullmatch(rf"\s*{run}\s*(?:\+\s*{run}\s*)*", text):
        raise InputError(f"The witness for the vector {name} is not a list", 'Write it as in "[1, 0, 0]".', text)
    return [
        entry for items, count in re.findall(run, text) for entry in re.split(r",(?![^()]*\))", items) * int(count or 1)
    ]


def scalar_form(
    statement: Statement, sizes: Mapping[Symbol, Expr], vectors: Mapping[Symbol, Runs], conditions: list[Expr]
) -> Statement:
    """The statement with values for its dimensions and runs for its vectors, and with further conditions."""

    def scalar(tree: Expr) -> Expr:
        return written_out(substitute(tree, sizes), vectors)

    variables: dict[Symbol, Variable] = {}
    for variable in statement.variables:
        if runs := vectors.get(variable.symbol):
            for split in (n for n in runs.lengths if isinstance(n, Symbol) and n not in statement.symbols):
                variables[split] = Variable.closed(split, ONE, (variable.dimension or INFINITY) - 1)
            variables |= {value: Variable(value) for value in runs.values if isinstance(value, Symbol)}
        elif variable.symbol not in sizes:
            variables[variable.symbol] = variable.map(scalar)
    added = (part for part in map(scalar, conditions) if part.free or decide(part, {}) is not True)
    return Statement(scalar(statement.formula), tuple(variables.values()), (*added, *map(scalar, statement.conditions)))
