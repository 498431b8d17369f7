"""The values that a population of genes gives to the variables. Each lies in its domain by its construction."""

from collections.abc import Hashable, Iterator
from itertools import combinations_with_replacement, product
from math import prod
from typing import Any

import numpy as np

from ...budget import Budget
from ...terms.sets import OUTCOMES, REALS, carrier, ends
from ...terms.tree import INFINITIES, INFINITY, Expr, Kind, Symbol
from . import genes
from .batches import Batch, Unsupported, stacked, widened
from .functions import Parabola, Quadratic, Spline
from .genes import Array, Genes, Pool
from .plans import Plan, Slot, Table


class Circular(Exception):
    """A slot is solved for in terms of itself."""

    def __init__(self, slots: list[Slot]) -> None:
        self.slots = slots


def levels(domain: Expr) -> tuple[list[Expr], Expr]:
    """The sets of a function's arguments, and that of its values."""
    if domain.op not in ("->", "partial"):
        return [], domain
    sources, target = levels(domain.args[1])
    return [domain.args[0], *sources], target


def ranges_in(domain: Expr) -> list[Expr]:
    return [source for source in levels(domain)[0] if carrier(source).kind is Kind.INTEGER]


def arguments_in(domain: Expr) -> list[Expr]:
    return [source for source in levels(domain)[0] if carrier(source).kind not in (Kind.INTEGER, Kind.OUTCOME)]


class Members:
    def __init__(self, plan: Plan, all_genes: Genes, population: Array, budget: Budget) -> None:
        self.plan, self.genes, self.population, self.budget = plan, all_genes, population, budget
        self.horizon, self.cost = plan.horizon, 1 / 400
        self.found: dict[Slot, Any] = {}
        """In an order in which each is found from those before it."""
        self._pending: list[Slot] = []
        self._known: dict[Expr, Array] = {}
        self.cells = np.array(list(product(*map(range, plan.factors)))).reshape(prod(plan.factors), -1)
        self.weights = np.ones((1, population.shape[1]))
        for axis, count in enumerate(plan.factors):
            first = next((plan.axes[other] for slot, other in plan.alike.items() if plan.axes.get(slot) == axis), axis)
            if plan.table is Table.PARITIES:
                self.weights = np.full((count, population.shape[1]), 1 / count)
            elif count > 1:
                shares = np.array([self.gene(OUTCOMES, "weight", (first, row), genes.WEIGHT) for row in range(count)])
                shares[0] += shares.sum(0) == 0
                self.weights = self.weights * (shares / shares.sum(0))[self.cells[:, axis]]

    @property
    def batch(self) -> Batch:
        """Were it kept, the two would form a cycle, and their large arrays would wait for the garbage collector."""
        return Batch(self, known=self._known)

    def gene(self, owner: Expr, role: Hashable, place: Hashable, pool: Pool) -> Array:
        return self.genes.read(self.population, (owner, role, place), pool)

    def slots(self) -> Iterator[Slot]:
        for x, domain in self.plan.domains.items():
            yield from (Slot(x, path) for path in product(*map(self.plan.indices, ranges_in(domain))))

    def points_like(self, x: Symbol) -> list[Array]:
        return [self.of(y) for y in self.plan.domains if y.sort == x.sort]

    def of(self, symbol: Symbol, path: tuple[int, ...] = ()) -> Any:
        if symbol in self.plan.sizes:
            return self.batch(self.plan.sizes[symbol])
        if symbol not in self.plan.domains:
            raise Unsupported
        if (slot := Slot(symbol, path)) not in self.found:
            if slot in self._pending:
                raise Circular(self._pending[self._pending.index(slot) :])
            self._pending.append(slot)
            try:
                self.found[slot] = self._value(slot)
            finally:
                self._pending.pop()
        return self.found[slot]

    def _value(self, slot: Slot) -> Any:
        solved = self.plan.solved.get(slot)
        if solved and not solved.side:
            return self.batch(solved.value)
        free = self._free(slot)
        if solved:
            bound = self.batch(solved.value)
            is_slack = (solved.side * (bound - free) > 0) & (
                self.gene(slot.symbol, "tight", slot.path, genes.SWITCH) == 0
            )
            return np.where(is_slack, free, bound)
        entries = {key.entry: each for key, each in self.plan.solved.items() if key.entry and key[:2] == slot[:2]}
        if not entries:
            return free
        sizes = free.shape[free.ndim - len(slot.symbol.sort.shape) :]
        parts = [self.batch(entries[k].value) if k in entries else free[(..., *k)] for k in np.ndindex(sizes)]
        return (found := stacked(parts)).reshape(found.shape[:-1] + sizes)

    def _free(self, slot: Slot) -> Any:
        domain = self.plan.domains[slot.symbol]
        for place, (k, source) in enumerate(zip(slot.path, ranges_in(domain), strict=True)):
            if k not in (indices := self.plan.indices(source)) and indices:
                nearest = min(max(k, indices[0]), indices[-1])
                path = (*slot.path[:place], nearest, *slot.path[place + 1 :])
                if k > nearest and ends(source)[1] is INFINITY and self.has_tail(slot.symbol):
                    last, ratio, step = self.tail(slot.symbol)
                    return last * ratio ** (k - nearest) + step * (k - nearest)
                return self.of(slot.symbol, path)
        if arguments_in(domain):
            return self._function(slot)
        target, twin = levels(domain)[1], self.plan.alike.get(slot, slot)
        if OUTCOMES not in levels(domain)[0] or not self.plan.factors:
            return self.member(target, twin.symbol, (), twin.path)
        rows = self.cells[:, self.plan.axes[slot]] if slot in self.plan.axes else np.arange(len(self.cells))
        if self.plan.table is Table.PARITIES:
            others = [each for each in self.slots() if OUTCOMES in levels(self.plan.domains[each.symbol])[0]]
            bits = 1 + (others.index(slot) if slot in others else 0) % (len(rows) - 1)
            rows = np.array([int(row & bits).bit_count() % 2 for row in rows])
        values = [self.member(target, twin.symbol, ("row", row), twin.path) for row in range(max(rows) + 1)]
        column, rank = stacked(values, 0)[rows], len(slot.symbol.sort.shape)
        if slot.symbol not in self.plan.averaged:
            return column
        mean = (column * widened(self.weights, rank)).sum(0)
        return column - mean * widened(self.gene(twin.symbol, "centred", (), genes.SWITCH), rank)

    def has_tail(self, symbol: Symbol) -> bool:
        sources = levels(self.plan.domains[symbol])[0]
        return len(sources) == len(ranges_in(self.plan.domains[symbol])) == 1 and ends(sources[0])[1] is INFINITY

    def tail(self, symbol: Symbol) -> tuple[Array, Array, Array]:
        """So many steps beyond the horizon, an endless sequence is ``last*ratio**steps + step*steps``."""
        ([source], target), rank = levels(self.plan.domains[symbol]), len(symbol.sort.shape)
        own = widened(self.gene(symbol, "own tail", (), genes.SWITCH), rank)
        last = np.where(own, self.member(target, symbol, "tail", ()), self.of(symbol, (self.plan.indices(source)[-1],)))
        if symbol.sort.kind is Kind.INTEGER:
            return last, np.float64(1), np.float64(0)
        ratio, step = (
            self.gene(symbol, role, (), pool) for role, pool in [("ratio", genes.RATIO), ("step", genes.RARE)]
        )
        return last, widened(ratio, rank), widened(step, rank)

    def member(self, domain: Expr, owner: Expr, role: Hashable, place: Hashable) -> Array:
        sizes = tuple(map(self.batch.integer, carrier(domain).shape))

        def entries(make: Any, part: str = "") -> Array:
            found = stacked([make(owner, (role, part), (place, k)) for k in np.ndindex(sizes)])
            return found.reshape(found.shape[:-1] + sizes)

        def from_pool(pool: Pool, part: str = "") -> Array:
            return entries(lambda owner, role, place: self.gene(owner, role, place, pool), part)

        if domain.op in ("vectors", "matrices"):
            return entries(lambda *name: self._number(domain.args[0], *name))
        if domain.op == "simplex":
            shares = from_pool(genes.WEIGHT._replace(values=(1, 0, 3, 2, 9, 1, 4, 19, 99)))
            return shares / shares.sum(-1, keepdims=True)
        if not sizes:
            return self._number(domain, owner, role, place)
        n = sizes[0]
        below = np.zeros((self.population.shape[1], n, n))
        for i, j in zip(*np.tril_indices(n, -1), strict=True):
            below[:, i, j] = self.gene(owner, (role, "below"), (place, i, j), genes.SIGNED)
        pool = {"symmetric": genes.SIGNED, "psd": genes.SIZE, "pd": genes.POSITIVE}.get(domain.op, genes.SWITCH)
        diagonal = stacked([self.gene(owner, role, (place, i), pool) for i in range(n)])[..., None, :]
        above, identity = np.swapaxes(below, -1, -2), np.eye(n)
        if domain.op == "symmetric":
            return below + above + diagonal * identity
        if domain.op == "orthogonal":  # Cayley's transform, with some columns reflected.
            return np.linalg.solve(identity + below - above, identity - below + above) * (1 - 2 * diagonal)
        return (identity + below) * diagonal @ (identity + above)

    def _number(self, domain: Expr, owner: Expr, role: Hashable, place: Hashable) -> Array:
        def gene(pool: Pool) -> Array:
            return self.gene(owner, role, place, pool)

        (low, high), is_whole = ends(domain), carrier(domain).kind is Kind.INTEGER
        low_open, high_open = domain.op[0] == "(", domain.op[1] == ")"
        if low in INFINITIES and high in INFINITIES:
            return gene(genes.WHOLE if is_whole else genes.SIGNED)
        if low in INFINITIES or high in INFINITIES:
            is_open = high_open if low in INFINITIES else low_open
            away = gene(genes.NATURAL if is_whole else genes.POSITIVE if is_open else genes.SIZE)
            return self.batch(high) - away if low in INFINITIES else self.batch(low) + away
        if low is -high and not is_whole:
            pool = genes.SIGNED_SHARE
            inside = Pool(tuple(value for value in pool.values if abs(value) < 1), -0.9999, 0.9999)
            return self.batch(high) * gene(inside if low_open or high_open else pool)
        found = self.batch(low) + (self.batch(high) - self.batch(low)) * gene(genes.share(low_open, high_open))
        return np.round(found) if is_whole else found

    def _function(self, slot: Slot) -> Spline | Quadratic:
        symbol, domain = slot.symbol, self.plan.domains[slot.symbol]
        sources, target = arguments_in(domain), levels(domain)[1]
        shapes = [tuple(map(self.batch.integer, carrier(source).shape)) for source in sources]
        sizes, count = tuple(map(self.batch.integer, symbol.sort.shape)), sum(map(prod, shapes))
        height = self.member(target, symbol, "height", slot.path)

        def gene(role: str, pool: Pool, *place: int) -> Array:
            return self.gene(symbol, role, (slot.path, place), pool) * (symbol.sort.kind is not Kind.INTEGER)

        if count > 1 or prod(sizes) > 1:
            rates = [
                stacked([gene("rate", genes.SIGNED, i, *k) for k in np.ndindex(sizes)]).reshape(-1, *sizes)
                for i in range(count)
            ]
            curvatures = {
                (i, j): self._curvature(slot, "curvature", i) if i == j else gene("cross", genes.SIGNED, i, j)
                for i, j in combinations_with_replacement(range(0 if sizes else count), 2)
                if i == j or sources[1:]
            }
            return Quadratic(height, rates, curvatures, [*map(len, shapes)], sizes)
        each = sources[0].args[0] if sources[0].op in ("vectors", "matrices") else sources[0]
        centre = self._number(each, symbol, "centre", slot.path) if each.op != "simplex" else np.float64(0)
        bounds, has_pieces = self._bounds(slot), gene("has pieces", genes.SWITCH)
        steepest = bounds.get("Lipschitz")

        def slope(role: str, *place: int) -> Array:
            return (
                gene(role, genes.SIGNED, *place)
                if steepest is None
                else steepest * gene(role, genes.SIGNED_SHARE, *place)
            )

        middle = Parabola(centre, height.reshape(-1), slope("rate"), self._curvature(slot, "curvature"))
        outer = []
        for side, end in zip((-1, 1), ends(each if each.op != "simplex" else REALS), strict=True):
            reach = gene("reach", genes.SIZE, side)
            bends = gene("bends", genes.MOSTLY, side) * has_pieces
            curvature = np.where(bends, self._curvature(slot, "outer curvature", side), middle.curvature)
            if steepest is not None and end in INFINITIES:  # As in a Huber function, it goes straight on at that slope.
                room = (steepest - side * np.sign(middle.curvature) * middle.rate) / np.abs(middle.curvature)
                reach, curvature = (
                    np.where(np.isfinite(room) & ((reach > room) | (bends == 0)), room, reach),
                    0 * curvature,
                )
            knot = centre + side * reach
            rate = middle.slope(knot)
            if "Smooth" not in bounds:
                has_kink = gene("kink", genes.SWITCH, side) * has_pieces
                rate = np.where(has_kink, side * slope("outer rate", side), rate)
            outer.append(Parabola(knot, middle.at(knot), rate, curvature))
        return Spline(outer[0], middle, outer[1], len(shapes[0]), len(sizes))

    def _bounds(self, slot: Slot) -> dict[str, Array]:
        """The constant of each condition that is given of a function."""
        return {
            given.op: self.batch(given.args[1]) if given.args[1:] else np.float64(0)
            for given in self.plan.curvatures.get(slot.symbol, ())
            if given.op != "Subgradient" and self.plan.function_in(given) == slot.path
        }

    def _curvature(self, slot: Slot, role: str, *place: int) -> Array:
        """Between the bounds that the givens put on it."""

        def gene(pool: Pool) -> Array:
            return self.gene(slot.symbol, role, (slot.path, place), pool) * (slot.symbol.sort.kind is not Kind.INTEGER)

        bounds = self._bounds(slot)
        low, steepest = bounds.get("StronglyConvex", bounds.get("Convex")), bounds.get("Smooth")
        if "Concave" in bounds:
            return -gene(genes.SIZE) if steepest is None else -steepest * gene(genes.share(False, False))
        if low is None:
            return gene(genes.SIGNED) if steepest is None else steepest * gene(genes.SIGNED_SHARE)
        return low + (gene(genes.SIZE) if steepest is None else (steepest - low) * gene(genes.share(False, False)))
