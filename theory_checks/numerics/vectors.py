"""Vectors at one point. A run of equal entries is worked out once, so a vector of few values may be very long."""

from collections.abc import Iterator
from functools import reduce
from itertools import accumulate, pairwise
from typing import Any, TypeAlias

from flint import acb, fmpq

from ..terms.build import call
from ..terms.kinds import kind
from ..terms.logic import RELATIONS
from ..terms.sorts import shape
from ..terms.text import abridged
from ..terms.tree import INFINITY, Binder, Call, Expr, Kind, Number, Symbol, fresh
from .values import Undecided, Undefined, Value, narrowed

Evaluator: TypeAlias = Any  # That of ``point``, which loads this module when it first meets a vector.
Runs: TypeAlias = list[tuple[Value, int]]
"""Each entry, with the number of times that it stands in a row."""
_A, _B = (fresh(name, Kind.COMPLEX) for name in "ab")


def operation(at: Evaluator, node: Expr) -> Value:
    """``dot``, ``norm`` or ``index``."""
    entries = runs(at, node.args[0])
    if node.op == "dot":
        return _total((a * b, count) for a, b, count in _aligned(entries, runs(at, node.args[1])))
    if node.op == "index":
        position = _whole(at, node.args[1])
        for (value, _), end in zip(entries, _ends(entries), strict=True):
            if 1 <= position <= end:
                return value
        raise Undefined(f"the index {position} of {abridged(node)} is out of range")
    order = node.args[1] if node.args[1:] else Number(2)
    sizes = [(abs(value), count) for value, count in entries]
    if order is INFINITY:
        return _best(at, "Max", [fmpq(0), *(size for size, _ in sizes)])
    if not (is_positive := at.truth(call("<", 0, order))):
        raise (Undecided if is_positive is None else Undefined)(f"the order of {abridged(node)} must be positive")
    p = at.value(order)
    total = _total((size * size if p == 2 else _of(at, _A**_B, size, p), count) for size, count in sizes)
    return _of(at, call("sqrt", _A) if p == 2 else _A ** (1 / _B), total, p)


def extremum(at: Evaluator, node: Binder) -> Value:
    """Over a finite range of integers, it is the largest or the least entry of a vector."""
    values = [there.finite(node.body) for there, _ in stretches(at, node)]
    if not values:
        raise Undefined(f"the range of {abridged(node)} is empty")
    return _best(at, "Max" if node.op == "Sup" else "Min", [values[0], *values])


def _best(at: Evaluator, op: str, values: list[Value]) -> Value:
    return reduce(lambda a, b: _of(at, call(op, _A, _B), a, b), values)


def are_equal(at: Evaluator, left: Expr, right: Expr) -> bool | None:
    gaps = [a - b for a, b, _ in _aligned(runs(at, left), runs(at, right))]
    return True if all(gap == 0 for gap in gaps) else False if any(gap != 0 for gap in gaps) else None


def runs(at: Evaluator, vector: Expr) -> Runs:
    if at.outer is not None and vector.free.isdisjoint(at.point):
        return runs(at.outer, vector)
    if vector not in at.vectors:
        found = [(narrowed(value), count) for value, count in _computed(at, vector)]
        at.budget.spend(1 + len(found))
        if complex_entries := [value for value, _ in found if isinstance(value, acb)]:
            is_certain = any(value.imag != 0 for value in complex_entries)
            raise (Undefined if is_certain else Undecided)(f"{abridged(vector)} must be real")
        at.vectors[vector] = found
    return at.vectors[vector]


def _computed(at: Evaluator, vector: Expr) -> Runs:
    match vector:
        case Symbol() if vector.kind is Kind.VECTOR:
            return runs(at, at.given(vector))
        case Call("vector", entries):
            return [(at.finite(entry), 1) for entry in entries]
        case Binder("Vector", _, body):
            return [(there.finite(body), count) for there, count in stretches(at, vector)]
        case Call("zeros", (size,)):
            return [(fmpq(0), n)] if (n := at.integer(size)) > 0 else []
        case Call("unit", (position, size)):
            k, n = _whole(at, position), at.integer(size)
            if not 1 <= k <= n:
                raise Undefined(f"the position of {abridged(vector)} is out of range")
            return [run for run in [(fmpq(0), k - 1), (fmpq(1), 1), (fmpq(0), n - k)] if run[1]]
        case Call("+", terms):
            return reduce(_sum, (runs(at, term) for term in terms))
        case Call("-", (inner,)):
            return [(-value, count) for value, count in runs(at, inner)]
        case Call("*" | "/" as op, parts) if len(arrays := [part for part in parts if kind(part) > Kind.COMPLEX]) == 1:
            factor = at.finite(call(op, *(1 if part in arrays else part for part in parts)))
            return [(factor * value, count) for value, count in runs(at, arrays[0])]
        case Call("Piecewise"):
            return runs(at, at.selected(vector))
        case Binder("Sum", _, body):
            summands = (
                [(n * value, count) for value, count in runs(there, body)] for there, n in stretches(at, vector)
            )
            return reduce(_sum, summands, next(summands, [])) or runs(at, Call("zeros", shape(vector)))
    return at.column(vector)


def stretches(at: Evaluator, node: Binder) -> Iterator[tuple[Evaluator, int]]:
    """For each stretch of a range of integers on which the body keeps its value: its first point, and its length."""
    low, high = map(at.integer, node.args if node.args[1:] else node.args[0].args)
    try:
        starts = sorted({low, *(k for k in _changes(at, node.body, node.variable) if low < k <= high)})
    except (Undecided, Undefined):
        starts = None
    for first, after in pairwise(range(low, high + 2) if starts is None or high < low else [*starts, high + 1]):
        at.budget.spend()
        yield at.where({node.variable: fmpq(first)}), after - first


def _changes(at: Evaluator, expr: Expr, k: Symbol) -> Iterator[int]:
    """The integers at which a tree may differ from what it is at the one before."""
    if k not in expr.free:
        return
    if not isinstance(expr, Call):
        raise Undecided("it may differ everywhere")
    fixed = [arg for arg in expr.args if k not in arg.free]
    if expr.op == "index" and expr.args[1:] == (k,) and fixed:
        yield from (end + 1 for end in (0, *_ends(runs(at, expr.args[0]))))
    elif expr.op in RELATIONS and k in expr.args and fixed:
        yield from (at.integer(fixed[0]) + step for step in (0, 1))
    else:
        yield from (place for arg in expr.args for place in _changes(at, arg, k))


def _whole(at: Evaluator, position: Expr) -> int:
    if at.truth(Call("Integer", (position,))) is False:
        raise Undefined(f"the index {abridged(position)} is not an integer")
    return at.integer(position)


def _of(at: Evaluator, formula: Expr, a: Value, b: Value) -> Value:
    return at.where({_A: narrowed(a), _B: b}).value(formula)


def _total(terms: Iterator[tuple[Value, int]]) -> Value:
    return narrowed(sum((value * count for value, count in terms), fmpq(0)))


def _ends(entries: Runs) -> Iterator[int]:
    return accumulate(count for _, count in entries)


def _sum(left: Runs, right: Runs) -> Runs:
    return [(a + b, count) for a, b, count in _aligned(left, right)]


def _aligned(left: Runs, right: Runs) -> Iterator[tuple[Value, Value, int]]:
    ends = [dict(zip(_ends(each), each, strict=True)) for each in (left, right)]
    if max(ends[0], default=0) != max(ends[1], default=0):
        raise Undecided("the vectors are of different lengths")
    a = b = (fmpq(0), 0)
    found = []
    for end, before in pairwise(sorted({0, *ends[0], *ends[1]}, reverse=True)):
        a, b = ends[0].get(end, a), ends[1].get(end, b)
        found.append((a[0], b[0], end - before))
    return reversed(found)
