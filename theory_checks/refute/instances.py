"""Scalar statements that are special cases of a given one. They only suggest witnesses, so they are not trusted."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

from ..budget import Budget, Exhausted
from ..errors import InputError
from ..kernel.algebra import gap
from ..oracles.enclosures.expectations import definition
from ..polynomial.normal import canonical, normal_form
from ..semantics.definedness import is_against_infinity
from ..semantics.laws import is_valid
from ..syntax.reading import parse_value
from ..tactics.closed_forms import closed_form
from ..tactics.context import FAILURES, Context
from ..tactics.dispatch import start
from ..tactics.probability.cuts import has_kinks
from ..tactics.probability.draws import Draw
from ..tactics.probability.inequalities import event_of
from ..tactics.rewriting import right_side
from ..terms.arithmetic import add
from ..terms.binding import is_joint
from ..terms.build import call, substitute
from ..terms.logic import ORDERS, RELATIONS, at_most, less
from ..terms.sets import constraints
from ..terms.statement import Statement
from ..terms.tree import INFINITY, ONE, ZERO, Binder, Call, Expr, Kind, Number, Symbol, as_integer, fresh, walk
from ..terms.variables import Variable
from .evaluation import decide
from .judge import ExactPoint
from .layouts import Runs, written_out
from .witness import written

_MOST_COORDINATES = 16
_WORK, _DEPTH = 120_000, 3


@dataclass(frozen=True)
class Instance:
    """``sizes`` fixes the symbols of the dimensions, and ``vectors`` gives each vector in terms of new scalars."""

    statement: Statement
    original: Statement
    sizes: Mapping[Symbol, Expr] = field(default_factory=dict)
    vectors: Mapping[Symbol, Runs] = field(default_factory=dict)

    def point(self, scalars: ExactPoint) -> dict[Symbol, Expr]:
        """The original statement's point."""
        values = {**self.sizes, **scalars}
        for x, runs in self.vectors.items():
            values[x] = runs.put(values).term(substitute(x.sort.shape[0], values))
        return {x: values[x] for x in self.original.symbols}

    def witness(self, scalars: ExactPoint) -> dict[str, str]:
        texts = {x: written(value) for x, value in {**self.sizes, **scalars}.items()}
        texts |= {x: runs.put(scalars).text() for x, runs in self.vectors.items()}
        return {x.name: texts[x] for x in self.original.symbols}


class Instances:
    def __init__(self, statement: Statement) -> None:
        self.original = statement
        self.vectors = {v.symbol: v.dimension for v in statement.variables if v.dimension}
        self.can_be_laid_out = all(v.dimension or not v.space for v in statement.variables)

    @cached_property
    def reduced(self) -> Statement:
        """With closed forms, or at least sums and integrals, for the expectations that the tactics can do."""
        statement = self.original

        def under(known: Sequence[Expr], tree: Expr) -> Expr:
            return _reduced(start(known, Budget(_WORK)).at_depth(_DEPTH), tree)

        values = {condition: under(self._bounds, condition) for condition in statement.conditions}
        values[statement.formula] = under(statement.hypotheses, statement.formula)
        return statement.map(lambda tree: values.get(tree, tree))

    @property
    def _bounds(self) -> list[Expr]:
        return [bound for variable in self.original.variables for bound in variable.bounds]

    @cached_property
    def drawn(self) -> list[Expr]:
        """The dimensions of the random vectors that are left."""
        nodes = walk(*self.reduced.trees)
        return [size for node in nodes if isinstance(node, Binder) for size in node.variable.sort.shape]

    @cached_property
    def sized(self) -> list[Symbol]:
        return [x for x in self.original.symbols if any(x in n.free for n in (*self.vectors.values(), *self.drawn))]

    def __iter__(self) -> Iterator[Instance]:
        """Every vector of a few small dimensions; and in all the larger ones, vectors with a few distinct values."""
        if not self.can_be_laid_out:
            return
        if not self.sized:
            yield from self.listed({})
            if sum(as_integer(size) or 0 for size in self.vectors.values()) > _MOST_COORDINATES:
                yield from self.families()
            return
        yield from (instance for width in (1, 2) for sizes in self._sizes(width) for instance in self.listed(sizes))
        yield from self.families() if self.vectors and not self.drawn else ()
        yield from (instance for width in (3, 4) for sizes in self._sizes(width) for instance in self.listed(sizes))

    def _sizes(self, width: int) -> Iterator[dict[Symbol, Expr]]:
        """Values for the symbols of the dimensions, of which the largest is the given one."""
        for values in product(range(width + 1), repeat=len(self.sized)):
            if max(1, *values) == width:
                yield dict(zip(self.sized, map(Number, values), strict=True))

    def listed(self, sizes: Mapping[Symbol, Expr]) -> Iterator[Instance]:
        counts = {x: as_integer(substitute(size, sizes)) or 0 for x, size in self.vectors.items()}
        if all(count > 0 for count in counts.values()) and sum(counts.values()) <= _MOST_COORDINATES:
            yield from self.laid_out(sizes, {x: Runs((ONE,) * n, self._names(x, n)) for x, n in counts.items()})

    def families(self) -> Iterator[Instance]:
        """One run; an entry and a run; two runs; and the first vector along one axis, the second in a plane."""
        dimensions = dict.fromkeys(self.vectors.values())
        splits = {size: fresh(f"run_{k}", Kind.INTEGER, *self.original.symbols) for k, size in enumerate(dimensions)}
        heads: list[dict[Expr, tuple[Expr, ...]]] = [dict.fromkeys(splits, (ONE,) * count) for count in (0, 1)]
        heads.append({size: (split,) for size, split in splits.items()})
        for head in heads:
            lengths = {size: (*runs, size - add(*runs)) for size, runs in head.items()}
            yield from self.laid_out(
                {}, {x: Runs(lengths[n], self._names(x, len(lengths[n]))) for x, n in self.vectors.items()}
            )
        triangular = {}
        for x, size in self.vectors.items():
            alike = [other for other in self.vectors if self.vectors[other] is size]
            names = self._names(x, alike.index(x) + 1)
            triangular[x] = Runs(
                (*(ONE,) * len(alike), size - len(alike)), names + (ZERO,) * (len(alike) + 1 - len(names))
            )
        yield from self.laid_out({}, triangular) if len(self.vectors) > 1 else ()

    def constant(self, sizes: Mapping[Symbol, Expr]) -> dict[Symbol, Runs]:
        """Vectors whose entries are all the same."""
        return {x: Runs((substitute(size, sizes),), self._names(x, 1)) for x, size in self.vectors.items()}

    def _names(self, vector: Symbol, count: int) -> tuple[Expr, ...]:
        return tuple(fresh(vector, Kind.REAL, *self.original.symbols, style=f"{{}}_{k + 1}") for k in range(count))

    def laid_out(self, sizes: Mapping[Symbol, Expr], vectors: Mapping[Symbol, Runs]) -> Iterator[Instance]:
        """The statement in these dimensions and for such vectors, unless its domain plainly has none."""
        if not self.can_be_laid_out:
            return
        fixed = self.reduced.at(sizes)
        runs = {
            y: vectors[x] for x, y in zip(self.vectors, (v.symbol for v in fixed.variables if v.dimension), strict=True)
        }
        variables: dict[Symbol, Variable] = {}
        conditions = [at_most(1, length) for each in vectors.values() for length in each.lengths]
        for variable in fixed.variables:
            if variable.space is None:
                variables[variable.symbol] = variable.map(lambda end: written_out(end, runs))
                continue
            entries, (lengths, values) = variable.space.args[0], runs[variable.symbol]
            for split in (n for n in lengths if isinstance(n, Symbol) and n not in fixed.symbols):
                variables[split] = Variable.closed(split, ONE, (variable.dimension or INFINITY) - 1)
            variables |= {x: Variable.within(x, entries) for x in values if isinstance(x, Symbol)}
            conditions += [c for value in values if not value.free for c in constraints(value, entries)]
        conditions = [written_out(c, runs) for c in dict.fromkeys([*conditions, *fixed.conditions])]
        closed = {c: decide(c, {}) for c in conditions if not c.free}
        if False not in closed.values():
            kept = tuple(c for c in conditions if not closed.get(c))
            scalar = Statement(written_out(fixed.formula, runs), tuple(variables.values()), kept)
            yield Instance(scalar, self.original, sizes, vectors)

    def hinted(self, hint: Mapping[str, str]) -> Iterator[tuple[Instance, dict[str, str]]]:
        """An author's witness, as a point of an instance."""
        names = [symbol.name for symbol in self.original.symbols]
        if sorted(hint) != sorted(names):
            raise InputError(f"The witness names {', '.join(hint)}", f"Give a value for each of {', '.join(names)}.")
        sizes = {symbol: parse_value(str(hint[symbol.name])) for symbol in self.sized}
        vectors = {x: Runs.read(x.name, str(hint[x.name])) for x in self.vectors}
        for x, size in self.vectors.items():
            if (count := add(*vectors[x].lengths)) is not (wanted := substitute(size, sizes)):
                raise InputError(f"The witness gives {x.name} {count} coordinates", f"Give it {wanted}.")
        for instance in self.laid_out(sizes, vectors):
            yield instance, {symbol.name: hint[symbol.name] for symbol in instance.statement.symbols}


def _reduced(context: Context, tree: Expr) -> Expr:
    """A binomial expectation of a body with kinks stays a sum, as the search for its closed form is long and vain."""
    if not any(node.op in ("Expect", "Sup", "Inf") for node in walk(tree)) or (
        tree.op in RELATIONS and is_against_infinity(tree)
    ):
        return tree
    match tree:
        case Binder("Expect", x, body, (Call("Binomial") as law,)) if body.is_plain and has_kinks(body, x):
            return Call("Piecewise", (_over_its_event(context, definition(body, x, law), body, x), is_valid(law)))
    with suppress(Exhausted, *FAILURES):
        if not is_joint(tree) and (equation := closed_form(context, tree)):
            return right_side(equation)
        if tree.op == "Expect":
            draw, body = Draw.of(context, tree)
            return tree if (plainer := _reduced(draw.inside, body)) is body else draw.mean(canonical(plainer))
    return tree if isinstance(tree, Binder) else tree.with_children([_reduced(context, arg) for arg in tree.args])


def _over_its_event(context: Context, total: Expr, body: Expr, x: Symbol) -> Expr:
    """A tail need be summed only from its level on. Floats add up few terms, so this lets them reach a larger n."""
    if not (event := event_of(body)) or event.op not in ORDERS:
        return total
    first, second = (substitute(gap(event), {x: k}) for k in (0, 1))
    slope, (low, high) = canonical(second - first), total.args
    with suppress(Exhausted, *FAILURES):
        if not normal_form(gap(event) - first - slope * x):
            level = call("floor", canonical(-first / slope))
            if context.holds(less(0, slope)):
                low = call("Max", low, level)
            elif context.holds(less(slope, 0)):
                high = call("Min", high, level)
    return total.with_children([total.children[0], low, high])
