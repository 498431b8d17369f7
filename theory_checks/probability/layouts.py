"""Writes vectors out as runs of equal coordinates. With runs of length 1, that is every vector of a dimension."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate

from ..terms.arithmetic import add, multiply
from ..terms.binding import bind
from ..terms.build import call, rebuild, replace, substitute
from ..terms.logic import at_most
from ..terms.tree import HALF, INFINITY, ONE, PI, TRUE, ZERO, Binder, Call, Expr, Kind, Symbol, as_integer, fresh, walk
from .expectations import STANDARD
from .terms import Unsuited, may_cancel, times
from .vectors import TWO, combination, coordinate, order_of, vectors_in

_MOST_TERMS, _MOST_SIGNS = 64, 8


@dataclass(frozen=True)
class Runs:
    """A vector: each value is repeated as often as its length says, and that is at least once."""

    lengths: tuple[Expr, ...]
    values: tuple[Expr, ...]

    @classmethod
    def listing(cls, values: tuple[Expr, ...]) -> "Runs":
        return cls((ONE,) * len(values), values)

    def at(self, position: Expr) -> Expr:
        """The position must be in range, or else the value does not matter."""
        ends, index = list(accumulate(self.lengths)), as_integer(position)
        parts: list[Expr] = []
        for value, end in zip(self.values[:-1], ends, strict=False):
            if index is None or (last := as_integer(end)) is None:
                parts += [value, at_most(position, end)]
            elif index <= last:
                return value
        return Call("Piecewise", (*parts, self.values[-1], TRUE)) if parts else self.values[-1]


def written_out(expr: Expr, vectors: Mapping[Symbol, Runs]) -> Expr:
    """The tree without vectors. Raises ``Unsuited`` if a random vector in it cannot be written out."""
    if expr.is_plain:
        return expr
    match expr:
        case Call("dot", (left, right)):
            first, second = _runs(left, vectors), _runs(right, vectors)
            if first.lengths != second.lengths:
                raise Unsuited
            return add(*map(_product, first.lengths, first.values, second.values))
        case Call("norm", (vector, *_)):
            return _norm(_runs(vector, vectors), written_out(order_of(expr), vectors))
        case Call("**", (Call("norm", (vector, *_)) as size, power)) if power is order_of(size):
            return _power_sum(_runs(vector, vectors), written_out(power, vectors))
        case Call("index", (vector, position)):
            return _runs(vector, vectors).at(written_out(position, vectors))
        case Binder():
            return _operator(expr, vectors)
    return rebuild(expr, [written_out(arg, vectors) for arg in expr.args])


def _product(*factors: Expr) -> Expr:
    return times(*factors) if all(not factor.args for factor in factors[1:]) else multiply(*factors)


def _runs(vector: Expr, vectors: Mapping[Symbol, Runs]) -> Runs:
    parts = [(written_out(factor, vectors), vectors[x]) for x, factor in combination(vector).items()]
    lengths = parts[0][1].lengths
    if any(runs.lengths != lengths for _, runs in parts):
        raise Unsuited
    return Runs(lengths, tuple(add(*(c * runs.values[k] for c, runs in parts)) for k in range(len(lengths))))


def _power_sum(runs: Runs, order: Expr) -> Expr:
    is_even = (as_integer(order) or 1) % 2 == 0
    sizes = (value if is_even or value is ZERO else call("Abs", value) for value in runs.values)
    return add(*(length * size**order for length, size in zip(runs.lengths, sizes, strict=True) if size is not ZERO))


def _norm(runs: Runs, order: Expr) -> Expr:
    present = [k for k, value in enumerate(runs.values) if value is not ZERO]
    if not present:
        return ZERO
    if order is INFINITY:
        return call("Max", *(call("Abs", runs.values[k]) for k in present))
    if len(present) == 1 and runs.lengths[present[0]] is ONE:
        return call("Abs", runs.values[present[0]])
    return _power_sum(runs, order) ** (HALF if order is TWO else 1 / order)


def _operator(node: Binder, vectors: Mapping[Symbol, Runs]) -> Expr:
    around = [part for runs in vectors.values() for part in (*runs.lengths, *runs.values)]
    x = fresh(node.variable, node.variable.kind, node, *around, *vectors)
    body, args = substitute(node.body, {node.variable: x}), [written_out(arg, vectors) for arg in node.args]
    if x.kind is Kind.VECTOR:
        return _drawn(x, body, args[0], vectors)
    read = [vector for vector in vectors_in(body) if coordinate(vector, x) in walk(body)]
    if node.op in ("Sum", "Product") and read:
        join, (low, high) = add if node.op == "Sum" else multiply, map(as_integer, args)
        lengths = vectors[read[0]].lengths
        if low is not None and high is not None and high - low < _MOST_TERMS:
            return join(*(written_out(substitute(body, {x: k}), vectors) for k in range(low, high + 1)))
        entries = ({coordinate(v, x): vectors[v].values[k] for v in read} for k in range(len(lengths)))
        if low == 1 and _spans(args[1], lengths) and all(vectors[v].lengths == lengths for v in read):
            each = [written_out(replace(body, entry), vectors) for entry in entries]
            if not any(x in part.free for part in each):
                return join(*(n * part if node.op == "Sum" else part**n for n, part in zip(lengths, each, strict=True)))
    return bind(node.op, x, written_out(body, vectors), *args)


def _spans(size: Expr, lengths: tuple[Expr, ...]) -> bool:
    """The last run of a layout is written as what the others leave."""
    return lengths[-1] is size - add(*lengths[:-1])


def _drawn(g: Symbol, body: Expr, law: Expr, vectors: Mapping[Symbol, Runs]) -> Expr:
    partners = [
        x for node in walk(body) if node.op == "dot" and g in node.free for x in vectors_in(node) if x in vectors
    ]
    size = as_integer(law.args[0])
    lengths = vectors[partners[0]].lengths if partners else (ONE,) * min(size or 0, _MOST_SIGNS + 1)
    is_listed = {*lengths} == {ONE} and size == len(lengths) <= _MOST_SIGNS
    around = [body, *(part for runs in vectors.values() for part in (*runs.lengths, *runs.values))]
    kind = Kind.INTEGER if law.op == "RademacherVector" else Kind.REAL
    names = [fresh(g, kind, *around, style=f"{{}}_{k + 1}") for k in range(len(lengths))]
    values: list[Expr] = list(names)
    if is_listed and (law.op == "RademacherVector" or (law.op, size) == ("Sphere", 1)):
        values = names = [name.of_kind(Kind.INTEGER) for name in names]  # type: ignore[assignment]
        laws = [Call("Rademacher")] * len(names)
    elif is_listed and law.op == "StandardNormal" and len(names) <= 2:
        laws = [STANDARD] * len(names)
    elif is_listed and (law.op, size) == ("Sphere", 2):
        values, laws = [call("cos", names[0]), call("sin", names[0])], [Call("Uniform", (-PI, PI))]
    elif law.op == "RademacherVector" and partners and _is_only_in_inner_products(g, body, vectors):
        # An inner product sees only the mean of the signs in each run.
        values = [2 * heads / length - 1 for heads, length in zip(names, lengths, strict=True)]
        laws = [Call("Binomial", (length, HALF)) for length in lengths]
    else:
        raise Unsuited
    found = written_out(body, {**vectors, g: Runs(lengths, tuple(values))})
    absolute = call("Abs", found)
    for name, scalar_law in zip(names, laws, strict=False):
        found, absolute = (bind("Expect", name, part, scalar_law) for part in (found, absolute))
    return found + 0 * absolute if laws == [STANDARD] * 2 and may_cancel(body, g) else found


def _is_only_in_inner_products(g: Symbol, body: Expr, vectors: Mapping[Symbol, Runs]) -> bool:
    """And those with the given vectors: one that is drawn later is not constant along a run."""
    known = {g, *vectors}
    products = (node for node in walk(body) if node.op == "dot" and g in node.args and {*vectors_in(node)} <= known)
    return g not in replace(body, {node: ZERO for node in products if any(g not in v.free for v in node.args)}).free
