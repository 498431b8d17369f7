"""A general statement at many instances at once, in floating point.

A number is an array whose last axes are the rows of the table and the instances. A vector has one more axis after
those, and a matrix two. Each real variable that is bound adds an axis in front. nan stands for undefined.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, reduce
from math import prod
from typing import Any, Protocol

import numpy as np

from ...budget import Budget
from ...semantics.definitions import definition_of
from ...terms.build import body_at
from ...terms.general import is_outcome, named_function, rows
from ...terms.kinds import is_truth, kind
from ...terms.logic import RELATIONS, branches
from ...terms.sets import OUTCOMES, ends
from ...terms.signatures import EXTREMA, INTERVALS, QUANTIFIERS
from ...terms.sorts import shape
from ...terms.tree import INFINITIES, INFINITY, Binder, Call, Expr, Kind, Number, Symbol, fresh, walk
from ...theory.operators import ON_FUNCTIONS
from ..arrays import Arrays
from .genes import Array

UNTOLD = np.float64(1)
"""The margin of a formula of which floats cannot tell. It is taken to hold."""
FAR = 12
"""An endless range of integers is read up to the horizon, and once more so far beyond it."""
_RANKS = {Kind.VECTOR: 1, Kind.MATRIX: 2}
_MOST_TERMS, _LARGEST_EXPONENT = 300, 300
_NOISE, _RELATIVE_NOISE, _JUST_FAILS = 1e-7, 1e-9, -1e-4
_STEP, _NUDGE = 2.0**-14, 2.0**-7
_REACHES = np.array([0, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1, 3 / 2, 2, 3, 4, 6, 10, 30, 300, 3000])
_OPERANDS = [fresh(name, Kind.REAL) for name in "abcde"]
_OF_EIGENVALUES = {"expm": np.exp, "sqrtm": np.sqrt, "logm": np.log}
_PLAIN: dict[str, Callable[..., Array]] = {
    "-": np.negative,
    "Abs": np.abs,
    "Max": np.maximum,
    "Min": np.minimum,
    "sqrt": lambda x: np.sqrt(_snapped(x)),
    "exp": lambda x: np.exp(np.minimum(x, _LARGEST_EXPONENT)),
    "log": lambda x: np.log(_snapped(x)),
    "dot": lambda x, y: _folded(np.add, x * y),
    "outer": lambda x, y: x[..., :, None] * y[..., None, :],
    "transpose": lambda a: np.swapaxes(a, -1, -2),
    "trace": lambda a: np.trace(a, axis1=-2, axis2=-1),
    "det": lambda a: _snapped(np.linalg.det(a)),
    "inv": lambda a: _inverse(a),
    "rank": lambda a: _on_finite(lambda m: np.linalg.matrix_rank(m, 1e-9), a),
    "diag": lambda x: x[..., None] * np.eye(x.shape[-1]),
    "diagonal": lambda a: np.diagonal(a, axis1=-2, axis2=-1),
    "hadamard": np.multiply,
}
_QUADRATURES = {"Normal": np.polynomial.hermite_e.hermegauss(32), "Uniform": ((np.arange(32) + 0.5) / 32, np.ones(32))}
_at = lru_cache(maxsize=1 << 14)(body_at)
_meaning = lru_cache(maxsize=1 << 10)(definition_of)


class Unsupported(Exception):
    """Floats have no way to this value."""


class Values(Protocol):
    horizon: int
    weights: Array
    budget: Budget
    cost: float

    def of(self, symbol: Symbol, path: tuple[int, ...] = ()) -> Any: ...
    def points_like(self, x: Symbol) -> list[Array]: ...


def rank_of(tree: Expr) -> int:
    return _RANKS.get(kind(tree), 0)


def widened(number: Array, rank: int) -> Array:
    return np.asarray(number)[(..., *[None] * rank)] if rank else number


def stacked(parts: Sequence[Array], axis: int = -1) -> Array:
    return np.stack(np.broadcast_arrays(*parts), axis)


def _folded(join: np.ufunc, array: Array) -> Array:
    """Along the last axis. NumPy's own reductions are slow along so short a one."""
    return reduce(join, (array[..., k] for k in range(array.shape[-1])))


def _joined(parts: Sequence[Array], axis: int, rank: int) -> Array:
    front = np.broadcast_shapes(*(part.shape[:-rank] for part in parts))
    return np.concatenate([np.broadcast_to(part, front + part.shape[-rank:]) for part in parts], axis)


def _snapped(x: Array) -> Array:
    return np.where(np.abs(x) < 1e-13, 0.0, x)


def _on_finite(compute: Callable[[Array], Array], a: Array) -> Array:
    is_finite = np.isfinite(a).all((-1, -2))
    found = compute(np.where(widened(is_finite, 2), a, 0))
    return np.where(widened(is_finite, np.ndim(found) - np.ndim(is_finite)), found, np.nan)


def _inverse(a: Array) -> Array:
    is_regular = widened(np.abs(np.linalg.det(a)) > 1e-11 * np.abs(a).max((-1, -2)) ** a.shape[-1], 2)
    return np.where(is_regular, np.linalg.inv(np.where(is_regular, a, np.eye(a.shape[-1]))), np.nan)


def _if_symmetric(a: Array) -> Array:
    gap = np.abs(a - np.swapaxes(a, -1, -2)).max((-1, -2))
    return np.where(widened(gap <= _NOISE + _RELATIVE_NOISE * np.abs(a).max((-1, -2)), 2), a, np.nan)


def _of_eigenvalues(f: Callable[[Array], Array], a: Array) -> Array:
    roots, basis = np.linalg.eigh(a)
    return basis * f(np.where(np.abs(roots) < 1e-11, 0, roots))[..., None, :] @ np.swapaxes(basis, -1, -2)


def margin_of(op: str, gap: Array, size: Array) -> Array:
    """Of ``0 op gap``, between -1 and 1. It is below 0 where that fails."""
    gap = gap * (np.abs(gap) > _NOISE + _RELATIVE_NOISE * size)
    found = gap / (size + _NOISE)
    # Against 0, the relative gap alone would not say which of two failures is the nearer miss.
    found = np.maximum(found, (found + gap / (size + 4)) / 2)  # That is `found` itself unless the gap is negative.
    found = -np.abs(found) if op == "==" else np.abs(found) if op == "!=" else found
    return np.where(found == 0, _JUST_FAILS, found) if op in ("<", "!=") else found


def _all(margins: Sequence[Array]) -> Array:
    return reduce(lambda a, b: np.where(a < 0, np.fmin(a, b), np.minimum(a, b)), margins) if margins else np.float64(1)


def _any(margins: Sequence[Array]) -> Array:
    return reduce(lambda a, b: np.where(a >= 0, np.fmax(a, b), np.maximum(a, b)), margins, np.float64(-1))


class Batch:
    def __init__(self, values: Values, known: dict[Expr, Array], outer: "Batch | None" = None) -> None:
        """Within an ``outer`` one, what is known at first is the points of a bound variable."""
        self.values, self.known, self.outer = values, known, outer
        self.bound = dict(known) if outer else {}
        self.depth: int = outer.depth + 1 if outer else 0

    def __call__(self, tree: Expr) -> Array:
        """The value of a term, or the margin of a formula."""
        if (found := self.known.get(tree)) is None:
            if self.outer and tree.free.isdisjoint(self.bound):
                return self.outer(tree)
            self.known[tree] = found = self._margin(tree) if is_truth(tree) else self._value(tree)
            self.values.budget.spend(2 + getattr(found, "size", 1) * self.values.cost)
        return found

    def integer(self, tree: Expr) -> int:
        if np.ndim(found := self(tree)) or not abs(found) < 1e9 or found != int(found):
            raise Unsupported
        return int(found)

    def integers(self, limits: Sequence[Expr], is_whole: bool = False) -> list[int]:
        (low, high), horizon = limits, self.values.horizon
        first = -horizon if low in INFINITIES else self.integer(low)
        last = max(first + 2, horizon + 2) + 3 * FAR * is_whole if high is INFINITY else self.integer(high)
        if last - first > _MOST_TERMS:
            raise Unsupported
        return [*range(first, last + 1), *[last + FAR] * (high is INFINITY and not is_whole)]

    def _sizes(self, tree: Expr) -> tuple[int, ...]:
        return tuple(map(self.integer, shape(tree)))

    def _value(self, tree: Expr) -> Array:
        op, rank = tree.op, rank_of(tree)
        match tree:
            case Number():
                return np.float64(tree.ratio[0] / tree.ratio[1])
            case Symbol():
                return self.values.of(tree)
            case Binder():
                return self._operator(tree)
            case Call("apply"):
                member, args = self._member(tree)
                return member(*map(self, args)) if args else member
            case Call("+", parts):
                return reduce(np.add, map(self, parts))
            case Call("*", parts):
                arrays = [
                    self(part)[..., None] if rank_of(part) == 1 else self(part) for part in parts if rank_of(part)
                ]
                factor = reduce(np.multiply, (self(part) for part in parts if not rank_of(part)), np.float64(1))
                if not arrays:
                    return factor
                product = widened(factor, 2) * reduce(np.matmul, arrays)
                return product[..., 0] if rank == 1 else product
            case Call("/", (top, bottom)):
                return self(top) / widened(np.where(np.abs(self(bottom)) < 1e-13, np.nan, self(bottom)), rank)
            case Call("**", (base, power)):
                if not rank:
                    return self(base) ** self(power)
                k = self.integer(power)
                return np.linalg.matrix_power(self(base) if k >= 0 else _inverse(self(base)), abs(k))
            case Call("Piecewise"):
                chosen: Array = np.float64(np.nan)
                for value, condition in reversed(branches(tree)):
                    margin = widened(self(condition), rank)
                    chosen = np.where(margin >= 0, self(value), np.where(margin < 0, chosen, np.nan))
                return chosen
            case Call("index", (array, *positions)):
                places, sizes = [self.integer(k) - 1 for k in positions], self._sizes(array)
                is_inside = all(0 <= k < size for k, size in zip(places, sizes, strict=True))
                return self(array)[(..., *places)] if is_inside else np.float64(np.nan)
            case Call("norm", (vector, *order)):
                if order == [INFINITY]:
                    return _folded(np.maximum, np.abs(self(vector)))
                p = self(order[0]) if order else 2
                return _folded(np.add, np.abs(self(vector)) ** widened(p, 1)) ** (1 / p)
            case Call("vector", parts):
                return stacked([*map(self, parts)])
            case Call("matrix"):
                return stacked([stacked([*map(self, row)]) for row in rows(tree)], -2)
            case Call("block"):
                return _joined([_joined([*map(self, row)], -1, 2) for row in rows(tree)], -2, 2)
            case Call("stack", parts):
                return _joined([*map(self, parts)], -1, 1)
            case Call("zeros" | "eye"):
                return (np.zeros(self._sizes(tree)) if op == "zeros" else np.eye(self._sizes(tree)[0])) + 0.0
            case Call("eigenvalue", (matrix, k)):
                roots, place = _on_finite(np.linalg.eigvalsh, _if_symmetric(self(matrix))), self.integer(k)
                return _snapped(roots[..., -place]) if 1 <= place <= roots.shape[-1] else np.float64(np.nan)
            case Call(_, (matrix,)) if op in _OF_EIGENVALUES:
                return _on_finite(lambda a: _of_eigenvalues(_OF_EIGENVALUES[op], a), _if_symmetric(self(matrix)))
        if op in _PLAIN:
            return _PLAIN[op](*map(self, tree.args))
        if meaning := _meaning(tree):
            return self(meaning)
        if rank or op in ("hyper", "Table"):
            raise Unsupported
        operands = dict(zip(_OPERANDS, map(self, tree.args), strict=False))
        found = Arrays(operands).value(Call(op, tuple(operands)))
        return np.where(np.imag(found) == 0, np.real(found), np.nan)

    def _member(self, application: Expr) -> tuple[Any, list[Expr]]:
        """The term of a sequence, or a function with its arguments."""
        head, *args = (arg for arg in application.args if not is_outcome(arg))
        assert isinstance(head, Symbol)
        kinds = [sort.kind for sort in head.sort.parameters if sort.kind is not Kind.OUTCOME]
        pairs = list(zip(args, kinds, strict=False))
        path = tuple(self.integer(arg) for arg, each in pairs if each is Kind.INTEGER)
        return self.values.of(head, path), [arg for arg, each in pairs if each is not Kind.INTEGER]

    def _operator(self, node: Binder) -> Array:
        op, rank = node.op, rank_of(node)
        if op in ("Sum", "Product", "Vector", "Matrix"):
            terms = [self(_at(node, k)) for k in self.integers(node.args, is_whole=True)]
            if op in ("Vector", "Matrix"):
                return stacked(terms, -rank)
            if op == "Product":
                return reduce(np.multiply, terms, np.float64(1))
            return reduce(np.add, terms) if terms else np.zeros(self._sizes(node))
        if op in EXTREMA:
            join = np.maximum if op == "Sup" else np.minimum
            values = self._throughout(node)
            return reduce(join, values) if len(values) else np.float64(np.nan)
        if op == "Mean":
            return (self(node.body) * widened(self.values.weights, rank)).sum(-2 - rank, keepdims=True)
        if op == "Conditional":
            return self._conditional(node)
        if op == "Integral" and not {*node.args} & {*INFINITIES}:
            low, high = map(self, node.args)
            nodes = low + (high - low) * self._in_front((np.arange(96) + 0.5) / 96)
            return (high - low) * self._along(node, nodes).mean(0)
        if op == "Expect" and (law := node.args[0]).op in _QUADRATURES:
            nodes, weights = map(self._in_front, _QUADRATURES[law.op])
            first, second = map(self, law.args)
            values = self._along(node, first + (second if law.op == "Normal" else second - first) * nodes)
            return (weights * values).sum(0) / weights.sum()
        if op == "grad" or (op == "Derivative" and node.args[1] is Number(1)):
            return self._gradient(node, self(node.args[op == "grad"]))
        if op == "proj":
            return self._projection(node)
        raise Unsupported

    def _conditional(self, node: Binder) -> Array:
        weights, rank, known = self.values.weights, rank_of(node), node.args[0].children[0]
        if self.depth:
            raise Unsupported
        alike = np.ones((len(weights), *weights.shape), dtype=bool)
        for item in known.args if known.op == "list" else [known]:
            is_family = isinstance(item, Binder) and item.op == "Family"
            for term in [_at(item, k) for k in self.integers(ends(item.args[0]))] if is_family else [item]:
                value = self(term) + widened(0 * weights, rank_of(term))
                alike &= (np.abs(value[:, None] - value[None]) < 1e-10).reshape(*alike.shape, -1).all(-1)
        shares = alike * (weights + 1e-30)
        return (widened(shares / shares.sum(1, keepdims=True), rank) * self(node.body)).sum(1)

    def _projection(self, node: Binder) -> Array:
        domain, point = node.args[0], self(node.args[1])
        if node.body.op == "<=" and node.body.args[0] is Call("norm", (node.variable,)):
            radius = self(node.body.args[1])
            return point * widened(radius / np.maximum(radius, np.linalg.norm(point, axis=-1)), 1)
        if node.body.op != "True":
            raise Unsupported
        if domain.op == "simplex":
            shifts = (np.cumsum(-np.sort(-point), -1) - 1) / np.arange(1, point.shape[-1] + 1)
            return np.maximum(point - shifts.max(-1, keepdims=True), 0)
        low, high = (widened(self(end), rank_of(node)) for end in ends(self._entries(domain)))
        return np.clip(point, low, high)

    def _gradient(self, node: Binder, point: Array) -> Array:
        if (name := named_function(node)) and hasattr(member := self._member(name)[0], "slope"):
            return member.slope(point)
        sizes, slopes = self._sizes(node.variable), []
        for direction in np.eye(int(np.prod(sizes))).reshape(-1, *sizes):
            far_left, left, here, right, far_right = self._along(
                node, point + widened(self._in_front(np.arange(-2, 3) * _STEP), len(sizes)) * direction
            )
            before, after = 3 * here - 4 * left + far_left, 4 * right - 3 * here - far_right
            is_smooth = np.abs(after - before) < 1e-4 * _STEP * (1 + np.abs(after) / _STEP)
            slopes.append(np.where(is_smooth, (before + after) / (4 * _STEP), np.nan))
        found = stacked(slopes)
        return found.reshape(found.shape[:-1] + sizes)

    def _in_front(self, numbers: Array) -> Array:
        return np.reshape(numbers, (-1, *[1] * (self.depth + 2)))

    def _along(self, node: Binder, points: Array) -> Array:
        """The body at each of some points, which lie along the first axis."""
        inner = Batch(self.values, {node.variable: points}, self)
        if inner._least_size(node.body.free) * self.values.cost > self.values.budget.left:
            self.values.budget.spend(np.inf)  # Nested quantifiers could fill the memory before they were paid for.
        found, front = inner(node.body), widened(self._in_front(np.zeros(len(points))), rank_of(node.body))
        is_spread = np.shape(found) == np.broadcast_shapes(np.shape(found), front.shape)
        return found if is_spread else found + front  # A copy could be very large.

    def _least_size(self, symbols: frozenset[Symbol]) -> int:
        """Of an array that depends on these."""
        if not self.outer:
            return self.values.weights.shape[-1] if any(x.kind is not Kind.INTEGER for x in symbols) else 1
        own = prod(len(points) for x, points in self.bound.items() if x in symbols)
        return own * self.outer._least_size(symbols.difference(self.bound))

    def _entries(self, domain: Expr) -> Expr:
        each = domain.args[0] if domain.op in ("vectors", "matrices") else domain
        if each.op not in ("reals", *INTERVALS):
            raise Unsupported
        return each

    def _lines(self, x: Symbol, domain: Expr, stride: int = 1) -> list[Array]:
        """Points of a set, in order along each of a few lines."""
        sizes = self._sizes(x)
        count, reaches = int(np.prod(sizes)), _REACHES[::stride]
        shares = np.linspace(0, 1, 16 // stride + 1)
        if domain.op == "simplex":
            corners, steps = np.eye(count), widened(self._in_front(shares), 1)
            return [steps * corners[i] + (1 - steps) * corners[i - 1] for i in range(count)]
        each = self._entries(domain)
        (low, high), (low_open, high_open) = ends(each), (each.op[0] == "(", each.op[1] == ")")
        if low in INFINITIES and high in INFINITIES:
            line = self._in_front(np.concatenate([-reaches[:0:-1], reaches]))
            directions = [*np.eye(count), *([np.ones(count), (-1) ** np.arange(count)] if count > 1 else [])]
            return [widened(line, len(sizes)) * np.reshape(each, sizes) for each in directions]
        if low in INFINITIES or high in INFINITIES:
            away = self._in_front(np.maximum(reaches, 1e-3 * (high_open if low in INFINITIES else low_open)))
            line = self(high) - away[::-1] if low in INFINITIES else self(low) + away
        else:
            inside = np.clip(shares, 1e-3 * low_open, 1 - 1e-3 * high_open)
            line = self(low) + (self(high) - self(low)) * self._in_front(inside)
        lines = [[line] * count, *([line[::-1] if j == i else line for j in range(count)] for i in range(1, count))]
        return [stacked(each).reshape(line.shape + sizes) for each in lines]

    def _throughout(self, node: Binder) -> Any:
        """The body at each integer of its range, or else at some points of its set and near the other variables."""
        x, domain = node.variable, node.args[0]
        if x.kind is Kind.INTEGER:
            return [self(_at(node, k)) for k in self.integers(ends(domain))]
        if x.kind not in (Kind.REAL, Kind.VECTOR, Kind.MATRIX):
            raise Unsupported
        is_nested = self.depth or any(part.op in QUANTIFIERS and part.args[0].op != ".." for part in walk(node.body))
        found = [*self._along(node, np.concatenate(self._lines(x, domain, 4 if is_nested else 1)))]
        if not is_nested and domain.op != "simplex" and self._entries(domain).op == "reals":
            if x.kind is Kind.REAL:
                found += [*self._along(node, self._in_front(np.outer([1, -1], [1e-5, 1e-3, 1 / 32])))]
            sizes = self._sizes(x)
            nudges = _NUDGE * np.concatenate([np.eye(int(np.prod(sizes))), -np.eye(int(np.prod(sizes)))])
            for point in self.values.points_like(x):
                found += [*self._along(node, point + nudges.reshape(-1, 1, 1, *sizes))]
        return found

    def _margin(self, formula: Expr) -> Array:
        op = formula.op
        match formula:
            case Call("True" | "False"):
                return np.float64(1 if op == "True" else -1)
            case Call(_, (left, right)) if op in RELATIONS:
                if left in INFINITIES or right in INFINITIES:
                    raise Unsupported
                terms = (term for side in (left, right) for term in (side.args if side.op == "+" else (side,)))
                gap, size = self(right) - self(left), sum(np.abs(self(term)) for term in terms)
                for _ in range(rank_of(left)):
                    self.values.budget.spend(4 * gap.size * self.values.cost)
                    gap, size = _folded(np.maximum, np.abs(gap)), _folded(np.maximum, size)
                return margin_of(op, np.where(np.isfinite(gap), gap, np.nan), size)
            case Call("and" | "or", parts):
                return (_all if op == "and" else _any)([*map(self, parts)])
            case Call("not", (inner,)):
                return np.where(self(inner) == 0, _JUST_FAILS, -self(inner))
            case Call("Implies", (hypothesis, conclusion)):
                return np.where(self(hypothesis) >= 0, self(conclusion), 1)
            case Call("Defined" | "Real" | "Integer", (part,)):
                value = self(part)
                holds = np.isfinite(value) & (op != "Integer" or value == np.round(value))
                return np.where(holds.all(tuple(range(-rank_of(part), 0))), 1.0, -1.0)
            case Call("PSD" | "PD", (matrix,)):
                roots = _on_finite(np.linalg.eigvalsh, _if_symmetric(self(matrix)))
                margin = margin_of("<=" if op == "PSD" else "<", roots[..., 0], np.abs(roots).max(-1))
                return np.where(np.isnan(margin) & np.isfinite(self(matrix)).all((-1, -2)), -1, margin)
            case Binder(_, _, body, args) if op == "AlmostSurely" or (op == "ForAll" and args[0] is OUTCOMES):
                return np.where(self.values.weights > 0, self(body), 1).min(-2, keepdims=True)
            case Binder("ForAll" | "Exists"):
                if not len(margins := self._throughout(formula)):
                    return np.float64(1 if op == "ForAll" else -1)
                return reduce(np.minimum if op == "ForAll" else np.fmax, margins)
            case Binder() if op in ON_FUNCTIONS:
                if op == "Subgradient" or formula.variable.kind is Kind.INTEGER:
                    return self(_meaning(formula) or formula)
                return _all(
                    [self._shape_along(formula, line) for line in self._lines(formula.variable, formula.args[0])]
                )
        raise Unsupported

    def _shape_along(self, node: Binder, line: Array) -> Array:
        """A condition on a function, by divided differences."""
        bound, values = self(node.args[1]) if node.args[1:] else np.float64(0), self._along(node, line)
        steps = np.sqrt((np.diff(line, axis=0) ** 2).sum(tuple(range(-rank_of(node.variable), 0))))
        rises = np.diff(values, axis=0)
        if node.op == "Lipschitz":
            rises = np.sqrt((rises**2).sum(tuple(range(-rank_of(node.body), 0))))
        rates = rises / steps
        if node.op == "Lipschitz" and not rank_of(node.body) and line.shape[-1] * rank_of(node.variable) > 1:
            rates = (
                np.sqrt((self._gradient(node, line) ** 2).sum(tuple(range(-rank_of(node.variable), 0)))) + 0 * values
            )
        if node.op not in ("Lipschitz", "Increasing", "Decreasing"):
            rates = 2 * np.diff(rates, axis=0) / (steps[1:] + steps[:-1])
        if node.op in ("Lipschitz", "Smooth"):
            gap = bound - np.abs(rates)
        else:
            gap = -rates if node.op in ("Concave", "Decreasing") else rates - bound
        return margin_of("<=", gap.min(0), 100 * (1 + np.abs(bound)))

    def attempted(self, formula: Expr) -> Array:
        with suppress(Unsupported):
            return self(formula)
        return UNTOLD
