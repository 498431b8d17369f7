"""What a family of instances can meet by its construction: equations, bounds, independence and curvature."""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice, product
from math import prod
from typing import NamedTuple

from ...terms.build import body_at, call, substitute
from ...terms.general import OUTCOME, is_outcome, named_function, shaped
from ...terms.logic import all_of, conjuncts, equal
from ...terms.sets import OUTCOMES, REALS, ends
from ...terms.sorts import shape
from ...terms.statement import Statement
from ...terms.tree import INFINITIES, INFINITY, ZERO, Binder, Call, Expr, Kind, Number, Symbol, as_integer, walk
from ...theory.operators import ON_FUNCTIONS
from ..evaluation import decide
from .batches import FAR
from .recurrences import explicit, rules_in

Sizes = dict[Symbol, Expr]
BEYOND = FAR + 6
"""How far beyond the horizon a recurrence is followed."""
_MOST_ROWS, _JOINT_ROWS, _PARITY_ROWS, _MOST_TERMS = 64, 4, 8, 100


class Table(Enum):
    """How the random variables depend on each other."""

    JOINT = auto()  # In any way, except where they are given to be independent.
    PRODUCT = auto()  # The terms of each random sequence are independent.
    PARITIES = auto()  # Each is a function of one parity of three fair bits, so any two are independent.


def tables_for(statement: Statement, sizes: Sizes) -> Iterator[Table]:
    yield Table.JOINT
    nodes = list(walk(*statement.conditions))
    if any(node.op == "Conditional" for node in walk(*statement.trees)):
        yield Table.PRODUCT
    randoms = [x for x in statement.symbols if any(sort.kind is Kind.OUTCOME for sort in x.sort.parameters)]
    longest = max([1, *(as_integer(size) or 0 for size in sizes.values())])
    count = sum(longest if x.sort.parameters[1:] else 1 for x in randoms)
    groups = [node.children[0] for node in nodes if node.op in ("Independent", "IID")]
    is_pairwise = all(group.op == "list" and len(group.args) == 2 for group in groups)
    if 3 <= count < _PARITY_ROWS and is_pairwise and (groups or any(node.op == "Mean" for node in nodes)):
        yield Table.PARITIES


class Slot(NamedTuple):
    """A variable, a term of a sequence, or an entry of either."""

    symbol: Symbol
    path: tuple[int, ...] = ()
    entry: tuple[int, ...] = ()


class Solved(NamedTuple):
    """A slot is ``value``; or with the ``side`` 1 it is at most that, and with -1 at least that."""

    value: Expr
    side: int
    given: Expr


def sizes_for(statement: Statement) -> list[Sizes]:
    """Values for the integer variables: each small choice, and then a few with long sequences."""
    integers = [variable for variable in statement.variables if variable.symbol.kind is Kind.INTEGER]
    symbols = [variable.symbol for variable in integers]
    in_shapes = {x for y in statement.symbols for size in y.sort.sizes for x in size.free}
    needed = [bound for bound in statement.hypotheses if bound.free and bound.free <= {*symbols} and bound.is_plain]

    def at(offsets: tuple[int, ...]) -> Sizes | None:
        found: Sizes = {}
        for variable, offset in zip(integers, offsets, strict=True):
            low, high = (_whole(substitute(end, found)) for end in ends(variable.domain))
            alternating = (offset + 1) // 2 * (1 if offset % 2 else -1)
            value = low + offset if low is not None else alternating if high is None else high - offset
            found[variable.symbol] = Number(value)
        return found if decide(all_of(*needed), found) else None

    count = len(integers)
    starts = (
        each for top in range(40) for each in product(range(top + 1), repeat=count) if top in (*each, 0)[: count or 1]
    )
    if (base := next(filter(at, islice(starts, 3000)), None)) is None and count:
        return []
    small = sorted(product(range(3 if count < 4 else 2), repeat=count), key=lambda each: (max((0, *each)), sum(each)))

    def stretched(length: int, dimension: int, only: Symbol | None = None) -> tuple[int, ...]:
        return tuple(dimension if x in in_shapes else length if only in (None, x) else 1 for x in symbols)

    larger = [stretched(*each) for each in [(3, 0), (4, 0), (3, 1), (1, 3), (7, 0), (5, 0), (15, 0), (1, 7), (31, 0)]]
    larger += [stretched(7, 0, x) for x in symbols if x not in in_shapes]
    shifted = (tuple(map(sum, zip(base or (), each, strict=True))) for each in dict.fromkeys([*small[:18], *larger]))
    return [sizes for offsets in shifted if (sizes := at(offsets)) is not None]


def are_small(statement: Statement, sizes: Sizes) -> bool:
    """Whether each array has some entries, and not too many."""
    variables = {node.variable for node in walk(*statement.trees) if isinstance(node, Binder)}
    sorts = [sort for x in (*statement.symbols, *variables) for sort in (x.sort, *x.sort.parameters)]
    shapes = [[as_integer(substitute(size, sizes)) or 0 for size in sort.shape] for sort in sorts]
    return all(min(each) > 0 and prod(each) <= _MOST_TERMS for each in shapes if each)


def _whole(end: Expr) -> int | None:
    if end.free or end in INFINITIES or isinstance(end, Number):
        return as_integer(end)
    return next((k for k in range(-8, 200) if decide(equal(end, k), {})), None)


class Plan:
    """For one choice of sizes."""

    def __init__(self, statement: Statement, sizes: Sizes, table: Table = Table.JOINT) -> None:
        self.statement, self.sizes, self.table = statement, sizes, table
        self.domains = {variable.symbol: variable.domain for variable in statement.variables}
        in_shapes = {x for y in statement.symbols for size in y.sort.sizes for x in size.free}
        self.horizon = 1 + max([2, *(abs(as_integer(n) or 0) for x, n in sizes.items() if x not in in_shapes)])
        """Up to here each term of an endless sequence is free, and from here on it follows a formula."""
        self.solved: dict[Slot, Solved] = {}
        self.curvatures: dict[Symbol, list[Binder]] = {}
        self.axes: dict[Slot, int] = {}
        self.alike: dict[Slot, Slot] = {}
        orders = (node for node in walk(*statement.conditions) if node.op in ("==", "<="))
        means = (side for order in orders for side in order.args if side.op == "Mean")
        self.averaged = {x for mean in means for x in mean.free if x.sort.kind is not Kind.INTEGER}
        """The random variables that a given may want centred."""
        self.givens = [part for given in statement.conditions for part in self._unrolled(given, self.horizon + 2)]
        conditions = [explicit(part) for given in statement.conditions for part in conjuncts(given)]
        self.rules = dict(rules_in(conditions[::-1]))
        for part in (part for given in conditions for part in self._unrolled(given, self.horizon + BEYOND)):
            self._read(part)
        for symbol in self.domains if table is Table.PRODUCT else ():
            if symbol.sort.parameters[1:] and symbol.sort.parameters[1].kind is Kind.OUTCOME:
                self._separate([[Slot(symbol, (k,))] for k in self.indices(self.domains[symbol].args[0])], False)
        count = len({*self.axes.values()})
        is_random = any(sort.kind is Kind.OUTCOME for x in self.domains for sort in x.sort.parameters)
        self.factors = [3 if count < 3 else 2] * count or [_JOINT_ROWS if is_random else 1]
        """The number of rows of each of the independent tables."""
        if prod(self.factors) > _MOST_ROWS:
            self.axes, self.factors = {}, []
        if table is Table.PARITIES:
            self.axes, self.alike, self.factors = {}, {}, [_PARITY_ROWS]

    def integer(self, tree: Expr) -> int | None:
        return _whole(substitute(tree, self.sizes))

    def indices(self, source: Expr, last: int | None = None) -> range:
        """Those of a range, up to the horizon if it has no end."""
        low, high = map(self.integer, ends(source))
        first = low if low is not None else min(0, high or 0)
        end = high if high is not None else max(first, last or self.horizon)
        return range(first, min(end, first + _MOST_TERMS) + 1)

    def _unrolled(self, formula: Expr, last: int) -> Iterator[Expr]:
        for part in conjuncts(formula):
            if isinstance(part, Binder) and part.op == "ForAll" and part.args[0] is OUTCOMES:
                yield from self._unrolled(body_at(part, OUTCOME), last)
            elif isinstance(part, Binder) and part.op == "ForAll" and part.args[0].op == "..":
                for k in self.indices(part.args[0], last if part.args[0].args[1] is INFINITY else None):
                    yield from self._unrolled(body_at(part, k), last)
            else:
                yield part

    def slot(self, term: Expr) -> Slot | None:
        match term:
            case Symbol() if term in self.domains and term not in self.sizes and not term.sort.parameters:
                return Slot(term)
            case Call("apply", (Symbol() as head, *args)) if all(
                sort.kind in (Kind.INTEGER, Kind.OUTCOME) for sort in head.sort.parameters
            ):
                path = [self.integer(arg) for arg in args if not is_outcome(arg)]
                return None if None in path or head not in self.domains else Slot(head, tuple(k or 0 for k in path))
            case Call("index", (array, *positions)) if whole := self.slot(array):
                return whole._replace(entry=tuple((self.integer(k) or 0) - 1 for k in positions))
        return None

    def function_in(self, given: Binder) -> tuple[int | None, ...]:
        """Which of a sequence of functions a condition speaks of."""
        return tuple(map(self.integer, (named_function(given) or given).args[1:]))

    def _read(self, given: Expr) -> None:
        if isinstance(given, Binder):
            if given.op in ("Independent", "IID"):
                self._separate(self._blocks(given.body), given.op == "IID")
            elif given.op in ON_FUNCTIONS and (name := named_function(given)):
                head = name.args[0]
                if isinstance(head, Symbol) and not any(head in arg.free for arg in given.args):
                    self.curvatures.setdefault(head, []).append(given)
        elif given.op in ("==", "<="):
            self._solve(given)

    def _solve(self, given: Expr) -> None:
        """For a side that is a slot: of two, the later."""
        left, right = given.args
        if given.op == "==" and left.op == "norm" and right is Number(0):
            left, right = left.args[0], Call("zeros", shape(left.args[0]))
        options = []
        for term, value, side in (left, right, 1), (right, left, -1):
            slot = self.slot(term)
            if not slot or term in walk(value) or (OUTCOME in value.free and OUTCOME not in term.free):
                continue
            if slot.entry and (given.op != "==" or slot.symbol in value.free):
                continue
            known = self.solved.get(slot)
            if given.op == "==" and not (known and not known.side):
                options.append((slot, Solved(value, 0, given)))
            elif given.op != "==" and not known and max((0, *slot.path)) <= self.horizon:
                options.append((slot, Solved(value, side, given)))
        if options:
            slot, solved = max(options, key=lambda option: option[0].path)
            self.solved[slot] = solved

    def _blocks(self, collection: Expr) -> list[list[Slot]]:
        def slots(item: Expr) -> list[Slot]:
            if isinstance(item, Binder) and item.op == "Family":
                return [slot for k in self.indices(item.args[0]) for slot in slots(body_at(item, k))]
            return [slot for node in walk(item) if node.op == "apply" and (slot := self.slot(node))]

        if isinstance(collection, Binder):
            return [slots(body_at(collection, k)) for k in self.indices(collection.args[0])]
        return [*map(slots, collection.args)]

    def _separate(self, blocks: list[list[Slot]], are_alike: bool) -> None:
        for block in blocks:
            axis = len({*self.axes.values()})
            for slot in (slot for slot in block if slot not in self.solved or self.solved[slot].side):
                self.axes.setdefault(slot, axis)
            if are_alike and len(block) == len(blocks[0]) == 1:
                self.alike[block[0]] = blocks[0][0]

    def equations(self) -> list[Expr]:
        """Those that are left to be solved numerically, with the condition of the first order at a minimiser."""
        used = {solved.given for solved in self.solved.values() if not solved.side}
        found = [given for given in self.givens if given.op == "==" and given not in used]
        for given in self.givens:
            match given:
                case Binder("ForAll", w, Call("<=", sides), (domain,)) if w.kind is not Kind.INTEGER:
                    for fixed, moving in sides, sides[::-1]:
                        points = (u for u in walk(fixed) if w not in u.free and self.slot(u) and _fits(u, w))
                        for u in (u for u in points if substitute(moving, {w: u}) is fixed):
                            slope = Binder("grad", w, moving, (domain, u))
                            found.append(equal(slope, call("*", 0, u)))
        return found


def contacts(givens: list[Expr]) -> Iterator[tuple[Expr, Expr]]:
    """For an order at all reals: that its sides meet at 0, and that they then have one slope there."""
    for given in givens:
        match given:
            case Binder("ForAll", w, Call("<=", (left, right)), (domain,)) if REALS in (domain, *domain.args[:1]):
                origin = shaped(ZERO, w.sort.shape)
                yield (
                    equal(*body_at(given, origin).args),
                    equal(Binder("grad", w, right - left, (domain, origin)), origin),
                )


def _fits(term: Expr, x: Symbol) -> bool:
    return shape(term) == x.sort.shape
