"""Vectors as runs of equal entries. With runs of length 1, that is every vector of a dimension."""

import re
from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple

from ..errors import InputError
from ..semantics.conditions import tidy
from ..syntax.reading import parse_value
from ..terms.arithmetic import add, multiply
from ..terms.build import body_at, call, rebuild, replace, substitute
from ..terms.kinds import is_real, kind
from ..terms.logic import all_of, any_of, at_most, equal, less
from ..terms.tree import (
    HALF,
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Binder,
    Call,
    Expr,
    Kind,
    Number,
    Symbol,
    as_integer,
    fresh,
    walk,
)
from .witness import written

_LONGEST_LIST = 64
_JOINS = {
    "Sum": add,
    "Product": multiply,
    "ForAll": all_of,
    "Exists": any_of,
    "Sup": lambda *values: call("Max", *values),
    "Inf": lambda *values: call("Min", *values),
}


class Runs(NamedTuple):
    """Each value is repeated as often as its length says, and that is at least once."""

    lengths: tuple[Expr, ...]
    values: tuple[Expr, ...]

    def at(self, position: Expr) -> Expr:
        """The entry. It is undefined out of range."""
        ends, index = list(accumulate(self.lengths)), as_integer(position)
        branches = [(value, tidy(at_most(position, end))) for value, end in zip(self.values, ends, strict=True)]
        first = next((value for value, holds in branches if holds is TRUE or holds.free), None)
        if index is not None and index > 0 and first and (index == 1 or not any(end.free for end in ends)):
            return first
        is_whole = TRUE if kind(position) is Kind.INTEGER else equal(position, call("floor", position))
        return _guarded(Call("Piecewise", sum(branches, ())), all_of(at_most(1, position), is_whole))

    def put(self, point: Mapping[Symbol, Expr]) -> "Runs":
        return Runs(*(tuple(substitute(part, point) for part in parts) for parts in self))

    def term(self, size: Expr) -> Expr:
        counts = [as_integer(length) or _LONGEST_LIST + 1 for length in self.lengths]
        if sum(counts) <= _LONGEST_LIST:
            return Call("vector", tuple(v for v, count in zip(self.values, counts, strict=True) for _ in range(count)))
        i = fresh("i", Kind.INTEGER, size, *self.values, *self.lengths)
        pairs = zip(self.values[:-1], accumulate(self.lengths), strict=False)
        earlier = [part for value, end in pairs for part in (value, at_most(i, end))]
        return Binder(
            "Vector",
            i,
            Call("Piecewise", (*earlier, self.values[-1], TRUE)) if earlier else self.values[-1],
            (ONE, size),
        )

    def text(self) -> str:
        """``[1, 0, 0]``, or for a long one ``[1] + [0]*99``."""
        if (listed := self.term(add(*self.lengths))).op == "vector":
            return f"[{', '.join(map(written, listed.args))}]"
        return " + ".join(
            f"[{written(v)}]" + f"*{n}" * (n is not ONE) for v, n in zip(self.values, self.lengths, strict=True)
        )

    @classmethod
    def read(cls, name: str, text: str) -> "Runs":
        run = r"(\[[^\[\]]+\])\s*(?:\*\s*([1-9]\d{0,400}))?"
        if not re.fullmatch(rf"\s*{run}\s*(?:\+\s*{run}\s*)*", text):
            raise InputError(f"The witness for the vector {name} is not a list", 'Write it as in "[1, 0, 0]".', text)
        runs = []
        for items, count in re.findall(run, text):
            entries, times = parse_value(items).args, int(count or 1)
            if entries[1:] and times > 10_000:
                raise InputError(f"The witness for the vector {name} is too long", "Repeat one entry at a time.", text)
            runs += [(ONE, entry) for entry in entries] * times if entries[1:] else [(Number(times), entries[0])]
        return cls(*zip(*runs, strict=True))


class _NotLaidOut(Exception):
    """A random vector is in the way."""


def written_out(expr: Expr, vectors: Mapping[Symbol, Runs]) -> Expr:
    """The tree with scalars for the vectors. They stay, as terms, only where they meet a random vector."""
    if expr.is_plain:
        return expr
    try:
        match expr:
            case Symbol() if expr in vectors:
                return vectors[expr].term(expr.sort.shape[0])
            case Call("dot", (left, right)):
                first, second = _aligned([left, right], vectors)
                return add(*map(multiply, first.lengths, first.values, second.values))
            case Call("norm", (vector, *order)):
                return _norm(_runs(vector, vectors), written_out(order[0], vectors) if order else Number(2))
            case Call("**", (Call("norm", (vector,)), Number(power))) if power == 2:
                return _power_sum(_runs(vector, vectors), Number(2))
            case Call("index", (vector, position)):
                return _runs(vector, vectors).at(written_out(position, vectors))
            case Call("==" | "!=" as op, (left, right)) if kind(left) is Kind.VECTOR:
                pairs = zip(*(runs.values for runs in _aligned([left, right], vectors)), strict=True)
                return (all_of if op == "==" else any_of)(*(Call(op, pair) for pair in pairs))
            case Binder() if expr.op in _JOINS and (joined := _joined(expr, vectors)):
                return joined
    except _NotLaidOut:
        pass
    return rebuild(expr, [written_out(part, vectors) for part in expr.children])


def _guarded(value: Expr, condition: Expr) -> Expr:
    return value if (condition := tidy(condition)) is TRUE else Call("Piecewise", (value, condition))


def _aligned(trees: list[Expr], vectors: Mapping[Symbol, Runs]) -> list[Runs]:
    """Runs of the same lengths."""
    found = [_runs(tree, vectors) for tree in trees if tree.op != "zeros"]
    if len({runs.lengths for runs in found}) != 1:
        raise _NotLaidOut
    zeros = Runs(found[0].lengths, (ZERO,) * len(found[0].lengths))
    return [zeros if tree.op == "zeros" else found.pop(0) for tree in trees]


def _runs(vector: Expr, vectors: Mapping[Symbol, Runs]) -> Runs:
    if isinstance(vector, Symbol) and vector in vectors:
        return vectors[vector]
    if vector.op == "vector":
        return Runs((ONE,) * len(vector.args), tuple(written_out(entry, vectors) for entry in vector.args))
    if vector.op not in ("+", "-", "*", "/"):
        raise _NotLaidOut
    parts = _aligned([arg for arg in vector.args if kind(arg) is Kind.VECTOR], vectors)
    if vector.op in ("+", "-"):
        return Runs(
            parts[0].lengths, tuple(call(vector.op, *each) for each in zip(*(p.values for p in parts), strict=True))
        )
    factor = written_out(call(vector.op, *(ONE if kind(arg) is Kind.VECTOR else arg for arg in vector.args)), vectors)
    factor = factor if is_real(factor) else Call("Piecewise", (factor, at_most(factor, factor)))
    return Runs(parts[0].lengths, tuple(factor * value for value in parts[0].values))


def _power_sum(runs: Runs, order: Expr) -> Expr:
    sizes = (value if (as_integer(order) or 1) % 2 == 0 else call("Abs", value) for value in runs.values)
    return add(*(length * size**order for length, size in zip(runs.lengths, sizes, strict=True)))


def _norm(runs: Runs, order: Expr) -> Expr:
    if order is INFINITY or runs.lengths == (ONE,):
        largest = call("Max", *(call("Abs", value) for value in runs.values))
        largest = largest if runs.values[1:] else largest.args[0]
        return largest if order is INFINITY else _guarded(largest, less(0, order))
    return _guarded(_power_sum(runs, order) ** (HALF if order is Number(2) else 1 / order), less(0, order))


def _joined(node: Binder, vectors: Mapping[Symbol, Runs]) -> Expr | None:
    """An operator that reads entries: term by term over a short range, or run by run over all the entries."""
    k, ends = node.variable, node.args if node.op in ("Sum", "Product") else node.args[0].args
    entries = [part for part in walk(node.body) if part.op == "index" and part.args[1] is k]
    if k.kind is not Kind.INTEGER or not entries or not ends:
        return None
    low, high = map(as_integer, ends)
    if low is not None and high is not None and 0 <= high - low < _LONGEST_LIST:
        return _JOINS[node.op](*(written_out(body_at(node, j), vectors) for j in range(low, high + 1)))
    read = _aligned([entry.args[0] for entry in entries], vectors)
    lengths = read[0].lengths
    bodies = [
        replace(node.body, {entry: runs.values[j] for entry, runs in zip(entries, read, strict=True)})
        for j in range(len(lengths))
    ]
    if low != 1 or lengths[-1] is not ends[1] - add(*lengths[:-1]) or any(k in body.free for body in bodies):
        return None
    repeated = {"Sum": lambda body, n: n * body, "Product": lambda body, n: body**n}.get(node.op, lambda body, _: body)
    return _JOINS[node.op](*(repeated(written_out(body, vectors), n) for body, n in zip(bodies, lengths, strict=True)))
