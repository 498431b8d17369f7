"""Small models of a step, in floats: its sums are summed, its means are taken, and each unknown has random values.

They know no premise, and no verdict rests on them. They only tell which formulas may be true by their form alone.
A value's last axes are the outcome, the model, the row and the column. Each operator adds an axis in front.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ...terms.tree import Binder, Expr, Number, Symbol, as_integer, walk
from ..meaning.opaque import DIMENSION, NUMBER, Operator, form_of, head_of, is_fixed, name_of, outermost, sort_of
from ..meaning.translation import ROOT
from .laws import is_a_probability

Array = NDArray[Any]
Bound = Mapping[Symbol, Array]
_OUTCOMES, _MODELS, _SIZE, _TERMS, _DEEPEST = 5, 16, 3, 5, 3
_OUTCOME_AXIS, _NOISE, _FEWEST_MODELS = -4, 1e-6, 4
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(_TERMS)
_EXTREMA = {"sup": np.max, "max": np.max, "inf": np.min, "min": np.min}
_ORDERS = {"infty": np.inf, "F": "fro", "op": 2}


def _number(value: Any) -> Array:
    return np.asarray(value, float)[..., None, None]


def _turned(array: Array) -> Array:
    return np.swapaxes(array, -1, -2)


def _times(left: Array, right: Array) -> Array:
    return left * right if (1, 1) in (left.shape[-2:], right.shape[-2:]) else left @ right


def _root(matrix: Array) -> Array:
    values, vectors = np.linalg.eigh(matrix)
    return vectors * np.sqrt(values)[..., None, :] @ _turned(vectors)


_PLAIN: dict[str, Callable[..., Any]] = {
    "+": lambda *terms: reduce(np.add, terms),
    "*": lambda *factors: reduce(_times, factors),
    "Max": lambda *values: reduce(np.maximum, values),
    "Min": lambda *values: reduce(np.minimum, values),
    "dot": lambda x, y: _turned(x) @ y,
    "outer": lambda x, y: x @ _turned(y),
    "norm": lambda x: np.sqrt(_turned(x) @ x),
    "trace": lambda a: _number(np.trace(a, axis1=-2, axis2=-1)),
    "eye": lambda _: np.eye(_SIZE),
    "zeros": lambda *sizes: np.zeros((_SIZE, _SIZE if sizes[1:] else 1)),
    "pi": lambda: _number(np.pi),
    "E": lambda: _number(np.e),
    "-": np.negative, "/": np.divide, "**": np.power, "Abs": np.abs, "sqrt": np.sqrt, "exp": np.exp, "log": np.log,
    "sin": np.sin, "cos": np.cos, "floor": np.floor, "ceiling": np.ceil, "transpose": _turned, "inv": np.linalg.inv,
}  # fmt: skip


class Models:
    """What ends a sum in the step is whole. Every other number is positive, and every matrix is positive definite."""

    def __init__(self, *step: Expr) -> None:
        sums = (each for node in walk(*step) if (each := Operator.of(node)) and each.name in ("sum", "prod"))
        ends = [end for each in sums if each.form == ".." for end in each.ranging]
        self._whole = {head_of(term) for end in ends for term in outermost(end)}
        self._values: dict[Expr, Array] = {DIMENSION: _number(_SIZE)}

    def gaps(self, relation: Expr) -> Array | None:
        """Its right side less its left, with 0 for a rounding error. ``None`` if too few models give it a value."""
        try:
            with np.errstate(all="ignore"):
                left, right = (self._value(side, {}) for side in relation.args)
                gaps = np.where(abs(right - left) <= _NOISE * (abs(left) + abs(right)) + _NOISE**2, 0, right - left)
                gaps = np.where(np.isfinite(left + right), gaps, np.nan) + np.zeros((_OUTCOMES, _MODELS, 1, 1))
        except (ArithmeticError, np.linalg.LinAlgError):
            return None
        gaps = gaps.reshape(_OUTCOMES, _MODELS, -1)
        return gaps if np.isfinite(gaps).all(-1).any(0).sum() >= _FEWEST_MODELS else None

    def holds(self, relation: Expr) -> bool:
        gaps = self.gaps(relation)
        return gaps is not None and not ((abs(gaps) > 0) if relation.op == "==" else (gaps < 0)).any()

    def _value(self, tree: Expr, bound: Bound) -> Array:
        if isinstance(tree, Symbol) and tree in bound:
            return bound[tree]
        if not tree.free.isdisjoint(bound):
            return self._computed(tree, bound)
        if tree not in self._values:
            self._values[tree] = self._computed(tree, {})
        return self._values[tree]

    def _computed(self, tree: Expr, bound: Bound) -> Array:
        if isinstance(tree, Number):
            return _number(tree.ratio[0] / tree.ratio[1])
        if isinstance(tree, Binder) and (operator := Operator.of(tree)):
            value = self._folded(operator, bound)
            head = head_of(tree.body)
            return _drawn(head, [value]) if head and operator.name.startswith("arg") else value
        if head := head_of(tree):
            return self._applied(head, tree, [self._value(arg, bound) for arg in tree.args[1:]])
        values = [self._value(arg, bound) for arg in tree.args]
        if tree.op == "**" and sort_of(tree) != NUMBER and (power := as_integer(tree.args[1])) is not None:
            return np.linalg.matrix_power(values[0], power)
        if tree.op not in _PLAIN:
            raise ArithmeticError(tree.op)
        return _PLAIN[tree.op](*values)

    def _applied(self, head: Symbol, tree: Expr, args: list[Array]) -> Array:
        name, is_a_number = head.name, sort_of(tree) == NUMBER
        if name == "point" and is_a_number and as_integer(tree.args[2]) == 0 and is_fixed(head):
            return args[0]
        if name == "norm":
            return _norm(args[0], tree.args[2] if args[1:] else None)
        if name == ROOT:
            return _root(args[0])
        if name == "infty":
            return _number(np.nan)
        if name in ("0 < #", "0 <= #"):
            return np.heaviside(args[0], name == "0 <= #")
        if is_a_probability(tree) and len(args) == 1 and form_of(tree.args[1]) == "event":
            return args[0] if name == "1_bb" else _mean(args[0])
        value = _drawn(head, args)
        return np.clip(np.round(2 + 2 * value), 2, _TERMS - 1) if head in self._whole and is_a_number else value

    def _folded(self, operator: Operator, bound: Bound) -> Array:
        if operator.name == "E":
            return _mean(self._value(operator.body, bound))
        if len(bound) >= _DEEPEST:
            raise ArithmeticError("it is nested too deeply")
        shape = (_TERMS,) + (1,) * (len(bound) - _OUTCOME_AXIS)
        steps, nodes, weights = (np.reshape(each, shape) for each in (np.arange(_TERMS), _NODES, _WEIGHTS))
        points: Array = steps + 1.0
        if operator.has_finite_ends:
            low, high = (self._value(end, bound) for end in operator.ranging)
            if operator.name == "int":
                points, weights = low + (high - low) * (nodes + 1) / 2, weights * (high - low) / 2
            else:
                points, fits = low + steps, (low - 1 <= high) & (high < low + _TERMS)
                weights = np.where(fits, points <= high, np.nan)
        elif operator.name != "int":
            weights = np.ones_like(weights)
        terms, weights = np.broadcast_arrays(self._value(operator.body, {**bound, operator.index: points}), weights)
        if operator.name in _EXTREMA:
            return _EXTREMA[operator.name](np.where(weights == 0, terms[:1], terms), 0)
        if operator.name == "prod":
            return np.where(weights == 0, 1, terms * weights).prod(0)
        return np.where(weights == 0, 0, terms * weights).sum(0)


def _mean(values: Array) -> Array:
    return values.mean(_OUTCOME_AXIS, keepdims=True) if values.ndim >= -_OUTCOME_AXIS else values


def _norm(array: Array, label: Expr | None) -> Array:
    order: Any = 2 if label is None else as_integer(label) or _ORDERS.get(name_of(label), 2)
    if array.shape[-1] == 1:
        return np.linalg.norm(array, 2 if order == "fro" else order, axis=-2, keepdims=True)
    return np.linalg.norm(array, order if order in (1, 2, np.inf) else "fro", axis=(-2, -1), keepdims=True)


def _drawn(head: Symbol, args: list[Array]) -> Array:
    """A smooth function of the arguments, and of the outcome if it is random."""
    scale, phase, slopes = _coefficients(head)
    for arg, slope in zip(args, slopes, strict=False):
        phase = phase + (arg * slope[: arg.shape[-2], : arg.shape[-1]]).sum((-2, -1), keepdims=True)
    waves = np.sin(phase)
    if waves.shape[-1] > 1:
        return scale * (waves @ _turned(waves) / _SIZE + np.eye(_SIZE) / 4)
    return scale * (waves if waves.shape[-2] > 1 else 0.55 + 0.4 * waves)


@lru_cache(maxsize=1 << 10)
def _coefficients(head: Symbol) -> tuple[Array, Array, Array]:
    """In half the models every number is below 1, as a probability or a step size has to be."""
    random = np.random.default_rng(crc32(f"{head.name} {form_of(head)}".encode()))
    scale = np.where(np.arange(_MODELS) % 2, random.choice([0.3, 1, 3], _MODELS), 1)
    rows, columns = ([_SIZE] * len(head.sort.shape) + [1, 1])[:2]
    phase = random.uniform(0, 2 * np.pi, (1 if is_fixed(head) else _OUTCOMES, _MODELS, rows, columns))
    return _number(scale), phase, random.uniform(0.4, 1.2, (len(head.sort.parameters), _SIZE, _SIZE))
