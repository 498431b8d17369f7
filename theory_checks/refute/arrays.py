"""A tree at many points at once, in floating point. It only ever suggests where to look."""

from functools import cache
from pkgutil import resolve_name
from typing import Any

import numpy as np
from flint import acb, ctx, fmpq
from numpy.typing import NDArray

from ..budget import Budget, Exhausted
from ..numerics.values import Undecided, Undefined, ball
from ..oracles.enclosures import Evaluator
from ..semantics.calculus import NoDerivative, derivative
from ..syntax.settling import meaning
from ..terms.logic import ORDERS, RELATIONS, branches
from ..terms.sets import ends
from ..terms.signatures import EXTREMA
from ..terms.tree import INFINITY, TRUE, ZERO, Binder, Call, Expr, Kind, Number, Symbol, as_integer, walk
from ..theory.functions import function

Array = NDArray[Any]
_MOST_TERMS = 120
_QUADRATURE_NODES = 81
_ARB_COST = 400
_HIGHEST_DEGREE = 2000
_ROUNDING = 2.0**-51
_JITTER = np.random.default_rng(0).choice([-1.0, -0.6, 0.6, 1.0], size=1024)


def cost(*trees: Expr) -> int:
    """Roughly the work for one point, in additions."""
    return sum(map(_node_cost, walk(*trees)))


def _node_cost(node: Expr) -> int:
    if isinstance(node, Binder):
        return cost(node.body) * _MOST_TERMS if node.op != "Derivative" else cost(_slope(node) or ZERO)
    entry = function(node.op, len(node.args)) if node.free else None
    if entry is None:
        return 1
    if entry.array is None:
        return 20 if entry.means and "hyper" not in entry.means else _ARB_COST * 30
    return _ARB_COST // 2 if entry.largest else 20 if entry.array.startswith("scipy") else 4


class Arrays:
    """Evaluates trees on arrays of points; nan stands for undefined, and for whatever floats cannot reach.

    A ``shaken`` one disturbs each step by a rounding error. The gap between the two estimates the noise.
    """

    def __init__(self, points: dict[Symbol, Array], shaken: bool = False, rank: int = 1) -> None:
        self.points, self.shaken, self.rank = points, shaken, rank
        self.known: dict[Expr, Any] = dict(points.items())

    def value(self, expr: Expr) -> Any:
        found = self.known.get(expr)
        if found is None:
            found = self._compute(expr)
            if self.shaken and not isinstance(expr, Number):
                found = np.where(found == np.round(found), found, found * (1 + _ROUNDING * _JITTER[hash(expr) % 1024]))
            self.known[expr] = found
        return found

    def margin(self, formula: Expr) -> tuple[Any, Any]:
        """How far the formula is from failing (below 0, it fails), and the size of what is compared."""
        if formula.op in RELATIONS:
            left, right = map(self.value, formula.args)
            parts = (term for side in formula.args for term in (side.args if side.op == "+" else (side,)))
            size = sum(np.abs(self.value(term)) for term in parts)
            gap = np.where(left == right, 0, right - left)
            if formula.op in ORDERS:
                imaginary = np.abs(np.imag(left)) + np.abs(np.imag(right))
                return np.where(imaginary > 1e-9 * size, -imaginary, np.real(gap)), size
            return (-np.abs(gap) if formula.op == "==" else np.abs(gap)), size
        if formula.op not in ("and", "or"):
            return np.float64({"True": 1, "False": -1}.get(formula.op, np.nan)), np.float64(1)
        margin, size = self.margin(formula.args[0])
        for part in formula.args[1:]:
            other, other_size = self.margin(part)
            ratio, other_ratio = margin / (size + 1e-300), other / (other_size + 1e-300)
            switch = (
                (other_ratio < ratio) | (np.isnan(other) & (margin >= 0))
                if formula.op == "and"
                else other_ratio > ratio
            )
            margin, size = np.where(switch, other, margin), np.where(switch, other_size, size)
        return margin, size

    def holds(self, formula: Expr) -> Any:
        if formula.op in ("and", "or"):
            parts = np.broadcast_arrays(*map(self.holds, formula.args))
            return np.all(parts, axis=0) if formula.op == "and" else np.any(parts, axis=0)
        margin, size = self.margin(formula)
        return margin > 0 if formula.op in ("<", "!=") else margin >= -1e-14 * size * (formula.op == "==")

    def _compute(self, expr: Expr) -> Any:
        match expr:
            case Number(value):
                return np.float64(float(ball(value)))
            case Binder():
                return self._operator(expr)
            case Call("+" | "*" as op, (first, *rest)):
                total = self.value(first)
                for part in rest:
                    total = total + self.value(part) if op == "+" else total * self.value(part)
                return total
            case Call("-", (inner,)):
                return -self.value(inner)
            case Call("Piecewise"):
                chosen: Any = np.float64(np.nan)
                for value, condition in reversed(branches(expr)):
                    chosen = np.where(condition is TRUE or self.holds(condition), self.value(value), chosen)
                return chosen
        return np.float64(np.inf) if expr is INFINITY else self._function(expr)

    def _function(self, node: Expr) -> Any:
        entry = function(node.op, len(node.args))
        if entry is None:
            return np.float64(np.nan)
        if entry.array is None:
            simpler = meaning(node) if node.free and "hyper" not in (entry.means or "hyper") else None
            return self.value(simpler) if simpler else self._through_arb(node)
        args = [self.value(arg) for arg in node.args]
        if node.op == "LambertW" and args[1:]:
            args[1] = np.nan_to_num(np.real(args[1])).astype(np.int64)
        # A polynomial costs one step a degree at each point, and for the degree nan SciPy takes the longest of all.
        is_reached = np.abs(args[0]) <= _HIGHEST_DEGREE if ":eval_" in entry.array else None
        if is_reached is not None:
            args[0] = np.where(is_reached, args[0], 0)
        try:
            result = _library(entry.array)(
                *(_tamed(a, most) for a, most in zip(args, entry.largest or [0] * 4, strict=False))
            )
            if entry.real != "True" and not np.iscomplexobj(result) and np.isnan(result).any():
                result = np.where(np.isnan(result), self._off_the_real_line(entry.array, args, result), result)
        except TypeError:  # This one takes no complex arguments.
            return np.full(np.broadcast(*args).shape, np.nan)
        result = result if is_reached is None else np.where(is_reached, result, np.nan)
        return np.real(result) if np.iscomplexobj(result) and not np.imag(result).any() else result

    def _off_the_real_line(self, name: str, args: list[Any], result: Any) -> Any:
        if not name.startswith("numpy"):
            return result
        lifted = np.asarray(args[0], dtype=complex)
        if name.endswith(("arcsin", "arccos", "arctanh")):  # Their cut on the right is joined from below.
            lifted = np.where(lifted.real > 0, lifted.conj(), lifted)
        return _library(name)(lifted, *args[1:])

    def _through_arb(self, node: Expr) -> Any:
        leaves = [item for arg in node.args for item in (arg.args if arg.op == "list" else (arg,))]
        slots = iter(symbols := [Symbol(f"#{i}", Kind.COMPLEX) for i in range(len(leaves))])
        shape = [Call("list", tuple(next(slots) for _ in a.args)) if a.op == "list" else next(slots) for a in node.args]
        pattern = Call(node.op, tuple(shape))

        def at(*numbers: complex) -> complex:
            if not (np.abs(numbers) < 1e4).all():
                return np.nan
            exact = [acb(x) if x.imag else fmpq(*float(x.real).as_integer_ratio()) for x in map(complex, numbers)]
            try:
                value = ball(Evaluator(dict(zip(symbols, exact, strict=True)), Budget(150)).value(pattern))
            except (Undecided, Undefined, Exhausted):
                return np.nan
            return complex(value) if value.rel_accuracy_bits() > 40 or value.rad() < 1e-20 else np.nan

        with ctx.workprec(80):
            values = np.vectorize(at, otypes=[complex])(*map(self.value, leaves)) if leaves else np.complex128(at())
        return values if np.nan_to_num(values.imag).any() else values.real

    def _operator(self, node: Binder) -> Any:
        if node.op == "Derivative":
            return self._derivative(node)
        if node.op not in ("Sum", "Product", "Integral", "Sup", "Inf"):
            return np.float64(np.nan)
        if node.op in EXTREMA and node.variable.kind > Kind.REAL:
            return np.float64(np.nan)
        low, high = (np.real(self.value(end)) for end in (ends(node.args[0]) if node.op in EXTREMA else node.args))
        if node.op in ("Sum", "Product"):
            return self._sum(node, low, high)
        nodes, weights = _quadrature(low, high, self._axis(np.linspace(-3, 3, _QUADRATURE_NODES - 10 * self.shaken)))
        values = self._under(node, np.round(nodes) if node.variable.kind is Kind.INTEGER else nodes)
        if node.op == "Integral":
            return np.sum(np.where(np.isfinite(values), values * weights, 0), axis=0)
        return (np.fmax if node.op == "Sup" else np.fmin).reduce(np.real(values + 0 * nodes), axis=0)

    def _sum(self, node: Binder, low: Any, high: Any) -> Any:
        most = _MOST_TERMS - 20 * self.shaken
        length = int(np.clip(np.nan_to_num(np.max(high - low), nan=most), 0, most)) + 1
        index = low + self._axis(np.arange(length))
        terms = np.where(index <= high, self._under(node, index), node.op == "Product")
        total = terms.sum(axis=0) if node.op == "Sum" else terms.prod(axis=0)
        return np.where((high - low < length) | np.isposinf(high), total, np.nan)

    def _derivative(self, node: Binder) -> Any:
        if (slope := _slope(node)) is None:
            return np.float64(np.nan)
        return Arrays({**self.points, node.variable: self.value(node.args[0])}, self.shaken, self.rank).value(slope)

    def _axis(self, values: Array) -> Array:
        return values.reshape(-1, *[1] * self.rank)

    def _under(self, node: Binder, values: Array) -> Any:
        return Arrays({**self.points, node.variable: values}, self.shaken, self.rank + 1).value(node.body)


def _slope(node: Binder) -> Expr | None:
    order, slope = as_integer(node.args[1]), node.body
    if order is None or order > 4:
        return None
    try:
        for _ in range(order):
            slope = derivative(slope, node.variable)
    except NoDerivative:
        return None
    return slope


def _quadrature(low: Any, high: Any, steps: Array) -> tuple[Array, Array]:
    """Nodes and weights of the double exponential rule."""
    inner, speed = np.sinh(steps) * np.pi / 2, np.cosh(steps) * np.pi / 2 * (steps[1] - steps[0])
    growing, half = np.exp(inner), (high - low) / 2
    cases = [np.isfinite(low) & np.isfinite(high), np.isfinite(low), np.isfinite(high)]
    nodes = np.select(cases, [low + half * (1 + np.tanh(inner)), low + growing, high - growing], np.sinh(inner))
    weights = np.select(cases, [half / np.cosh(inner) ** 2, growing, growing], np.cosh(inner))
    return nodes, weights * speed


def _tamed(values: Any, largest: float) -> Any:
    """Leave out arguments at which SciPy's recurrences would run for ever."""
    return np.where(np.abs(values) <= largest, values, np.nan) if 0 < largest < 1e10 else values


@cache
def _library(name: str) -> Any:
    path, _, position = name.rstrip("]").partition("[")
    found = resolve_name(path)
    return (lambda *args: found(*args)[int(position)]) if position else found
