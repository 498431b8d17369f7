"""The tree that statements are parsed into.

Nodes are immutable and shared: equal trees are the same object, so ``==`` and ``is`` agree and are instant.
The classes build exactly the node asked for. Python's operators go through ``arithmetic`` instead.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from types import NoneType
from typing import Any, NamedTuple, Self, TypeAlias
from weakref import ref
from zlib import crc32

from flint import fmpq


class Kind(IntEnum):
    """What a node is wherever it is defined. Each of the first three includes those before it."""

    INTEGER = 0
    REAL = 1
    COMPLEX = 2
    VECTOR = 3
    MATRIX = 4
    TRUTH = 5
    OUTCOME = 6
    """A point of the one probability space. A random variable is a function of it."""
    FUNCTION = 7
    SET = 8
    LAW = 9
    LIST = 10


class Sort(NamedTuple):
    """What a symbol ranges over. A vector's shape is (d,), and a matrix's is (rows, columns).

    With ``parameters``, it is a function whose values have the kind and the shape. Sequences and random variables are
    functions too. A function may be undefined anywhere: that it has values on a domain is a hypothesis.
    """

    kind: Kind
    shape: tuple[Expr, ...] = ()
    parameters: tuple[Sort, ...] = ()

    @property
    def sizes(self) -> tuple[Expr, ...]:
        """Every dimension that occurs in it."""
        return self.shape + tuple(size for parameter in self.parameters for size in parameter.sizes)

    def map(self, change: Callable[[Expr], Expr]) -> Sort:
        return Sort(self.kind, tuple(map(change, self.shape)), tuple(each.map(change) for each in self.parameters))


class _Nodes(dict[tuple[Any, ...], Callable[[], Any]]):
    """Weak references to the living nodes. Sweeping now and then is much quicker than a ``WeakValueDictionary``.

    A key may hold the addresses of a node's children, which live as long as it does.
    """

    sweep_at = 50_000

    def sweep(self) -> None:
        for key in [key for key, node in self.items() if node() is None]:
            del self[key]
        self.sweep_at = max(_Nodes.sweep_at, 2 * len(self))


_NODES = _Nodes()
GENERAL_CONDITIONS = frozenset(
    ["Convex", "Concave", "StronglyConvex", "Smooth", "Lipschitz", "Increasing", "Decreasing", "Subgradient"]
).union(["Independent", "IID", "AlmostSurely"])
GENERAL_BINDERS = GENERAL_CONDITIONS.union(
    ["grad", "proj", "Matrix", "Family", "Mean", "Conditional", "Iterate"], ["entrywise", "Probability", "Var", "Cov"]
)
"""docs/kernel.md gives their trees. The modules that know them load only when they occur."""
_BEYOND_SCALARS = GENERAL_BINDERS.union(
    ["Expect", "Joint", "Sup", "Inf", "apply", "ForAll", "Exists", "Table", "matrix", "notion"],
    ["dot", "norm", "index", "vector", "Vector", "unit", "zeros", "eye"],
)
_CLOSED: frozenset[Symbol] = frozenset()


@cache
def _code(name: str) -> int:
    """Stands in for a string's hash, so that sets of trees have the same order on every run."""
    return crc32(name.encode())


class Expr:
    """A node. ``free`` holds its unbound symbols, and ``size`` counts its nodes as if none were shared."""

    __slots__ = ("__hash__", "__weakref__", "_hash", "args", "depth", "free", "is_plain", "op", "size")
    op: str
    args: tuple[Expr, ...]
    free: frozenset[Symbol]
    size: int
    depth: int
    is_plain: bool
    """Whether the tree has no expectation, extremum, quantifier, vector or unknown function."""
    _hash: int

    @classmethod
    def _make(cls, key: tuple[Any, ...], op: str, args: tuple[Expr, ...], salt: object = 0) -> Self:
        if len(_NODES) > _NODES.sweep_at:
            _NODES.sweep()
        node = object.__new__(cls)
        _NODES[key] = ref(node)
        free, size, depth, code = _CLOSED, 1, 0, hash((_code(op), salt))
        node.is_plain = op not in _BEYOND_SCALARS
        for arg in args:
            if not arg.is_plain:
                node.is_plain = False
            if not free:
                free = arg.free
            elif not arg.free <= free:
                free |= arg.free
            size += arg.size
            if arg.depth > depth:
                depth = arg.depth
            code = hash((code, arg._hash))
        node.op, node.args, node.free, node.size, node.depth, node._hash = op, args, free, size, depth + 1, code
        node.__hash__ = code.__index__  # type: ignore[method-assign]  # Much quicker than a method in Python.
        return node

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.args

    def with_children(self, children: Sequence[Expr]) -> Expr:
        """The same node over other children, with nothing folded."""
        return self

    def __repr__(self) -> str:
        from .text import to_text

        return to_text(self)

    def __neg__(self) -> Expr:
        return arithmetic.negative(self)

    def __add__(self, other: Operand) -> Expr:
        return arithmetic.add(self, lift(other))

    def __radd__(self, other: Operand) -> Expr:
        return arithmetic.add(lift(other), self)

    def __sub__(self, other: Operand) -> Expr:
        return arithmetic.add(self, -lift(other))

    def __rsub__(self, other: Operand) -> Expr:
        return arithmetic.add(lift(other), -self)

    def __mul__(self, other: Operand) -> Expr:
        return arithmetic.multiply(self, lift(other))

    def __rmul__(self, other: Operand) -> Expr:
        return arithmetic.multiply(lift(other), self)

    def __truediv__(self, other: Operand) -> Expr:
        return arithmetic.divide(self, lift(other))

    def __rtruediv__(self, other: Operand) -> Expr:
        return arithmetic.divide(lift(other), self)

    def __pow__(self, other: Operand) -> Expr:
        return arithmetic.power(self, lift(other))

    def __rpow__(self, other: Operand) -> Expr:
        return arithmetic.power(lift(other), self)


class Number(Expr):
    """An exact rational. ``written`` keeps a decimal as it was typed, in printed trees only."""

    __slots__ = ("ratio", "value", "written")
    __match_args__ = ("value",)
    value: fmpq
    ratio: tuple[int, int]
    """The value in Python's integers, which are quicker to compare and to write."""
    written: str | None

    def __new__(cls, value: Any, written: str | None = None) -> Number:
        ratio = (value, 1) if type(value) is int else (int(value.numerator), int(value.denominator))
        node = _NODES.get(key := (ratio, written), NoneType)()
        if node is None:
            node = cls._make(key, "number", (), ratio)
            node.value, node.ratio, node.written = value if type(value) is fmpq else fmpq(*ratio), ratio, written
        return node

    def __reduce__(self) -> tuple[Any, ...]:
        return Number, (self.value, self.written)


class Symbol(Expr):
    """A variable. The symbols in the dimensions of its sort are free in it too.

    One that was read from text has no ``origin``, and one that ``fresh`` invents has one. So the two are never the
    same symbol, even where they have the same name.
    """

    __slots__ = ("kind", "name", "origin", "sort")
    __match_args__ = ("name", "kind")
    name: str
    kind: Kind
    sort: Sort
    origin: str

    def __new__(cls, name: str, sort: Sort | Kind = Kind.REAL, origin: str = "") -> Symbol:
        if isinstance(sort, Sort) and not sort.shape and not sort.parameters:
            sort = sort.kind
        node = _NODES.get(key := (sort, name, origin), NoneType)()
        if node is None:
            node = cls._make(key, "symbol", (), (crc32(name.encode()), hash(sort)))
            node.name, node.origin, node.free = name, origin, frozenset([node])
            if isinstance(sort, Sort):
                node.sort, node.kind, node.is_plain = sort, Kind.FUNCTION if sort.parameters else sort.kind, False
                node.free = node.free.union(*(size.free for size in sort.sizes))
            else:
                node.sort, node.kind = Sort(sort), sort
        return node

    def of_kind(self, sort: Sort | Kind) -> Symbol:
        """The same variable, let run over other things."""
        return Symbol(self.name, sort, self.origin)

    def __reduce__(self) -> tuple[Any, ...]:
        return Symbol, (self.name, self.sort, self.origin)


class Call(Expr):
    """A function, a constant (no arguments), or one of these forms.

    ``+ *`` (two or more arguments), ``-`` (one), ``/ **`` (two), ``< <= == !=`` (two), ``and or`` (two or more),
    ``Piecewise`` (value, condition, value, condition, ...), ``list``, ``index`` (vector, position),
    ``vector`` (entries), ``unit`` (position, dimension), ``apply`` (function symbol, arguments),
    ``notion`` (its symbol, then values and families), and the forms of ``signatures``.
    Printed trees also have ``> >= not``, and ``chain`` over the relations of ``a < b < c``.
    """

    __slots__ = ()
    __match_args__ = ("op", "args")

    def __new__(cls, op: str, args: tuple[Expr, ...] = ()) -> Call:
        return _NODES.get(key := (op, *map(id, args)), NoneType)() or cls._make(key, op, args)

    def with_children(self, children: Sequence[Expr]) -> Expr:
        return Call(self.op, tuple(children))

    def __reduce__(self) -> tuple[Any, ...]:
        return Call, (self.op, self.args)


class Binder(Expr):
    """An operator that binds ``variable`` in ``body``, but not in ``args``.

    ``Sum Product Integral``: (low, high). ``Derivative``: (point, order). ``Expect Prob``: (law,).
    ``Vector``: (1, dimension), the vector whose entries the body gives.
    ``Joint``, in printed trees only: (law,), a further pair of the expectation in its body.
    ``Limit``: (point, side), the side being 1, -1, or 0 for both.
    ``BigO BigTheta LittleO Equivalent``: as for a limit, with the list of the two functions as body.
    ``ForAll Exists Continuous Sup Inf``: (set,). ``Analytic``: (point,).
    ``Lambda``: (), as the value of a function symbol.
    """

    __slots__ = ("body", "variable")
    __match_args__ = ("op", "variable", "body", "args")
    variable: Symbol
    body: Expr

    def __new__(cls, op: str, variable: Symbol, body: Expr, args: tuple[Expr, ...]) -> Binder:
        node = _NODES.get(key := (op, (*map(id, (variable, body, *args)),)), NoneType)()
        if node is None:
            node = cls._make(key, op, (body, *args), variable)
            node.variable, node.body, node.args = variable, body, args
            node.free = (body.free | variable.free).difference([variable]).union(*(arg.free for arg in args))
        return node

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.body, *self.args)

    def with_children(self, children: Sequence[Expr]) -> Expr:
        return Binder(self.op, self.variable, children[0], tuple(children[1:]))

    def __reduce__(self) -> tuple[Any, ...]:
        return Binder, (self.op, self.variable, self.body, self.args)


@dataclass(frozen=True)
class Definition:
    """An author's abbreviation. The body is a printed tree."""

    name: str
    parameters: tuple[Symbol, ...]
    body: Expr

    @property
    def notion(self) -> Symbol | None:
        """Its symbol, if it is left abstract. The origin of that is the declaration."""
        head = self.body.args[0] if self.body.op == "notion" else None
        return head if isinstance(head, Symbol) else None


class Use(Expr):
    """A use of a definition, in printed trees only."""

    __slots__ = ("definition",)
    __match_args__ = ("definition", "args")
    definition: Definition

    def __new__(cls, definition: Definition, args: tuple[Expr, ...]) -> Use:
        node = _NODES.get(key := (definition, *map(id, args)), NoneType)()
        if node is None:
            node = cls._make(key, "use", args, definition.body)
            node.definition = definition
        return node

    def with_children(self, children: Sequence[Expr]) -> Expr:
        return Use(self.definition, tuple(children))

    def __reduce__(self) -> tuple[Any, ...]:
        return Use, (self.definition, self.args)


Operand: TypeAlias = Expr | int | fmpq

ZERO, ONE, HALF = Number(0), Number(1), Number(fmpq(1, 2))
TRUE, FALSE = Call("True"), Call("False")
PI, E, I, INFINITY = Call("pi"), Call("E"), Call("I"), Call("oo")  # noqa: E741
MINUS_INFINITY = Call("-", (INFINITY,))
INFINITIES = (INFINITY, MINUS_INFINITY)


def lift(value: Operand) -> Expr:
    return value if isinstance(value, Expr) else Number(value)


def as_integer(expr: Expr) -> int | None:
    """The value of an integer literal."""
    return expr.ratio[0] if isinstance(expr, Number) and expr.ratio[1] == 1 else None


def walk(*roots: Expr) -> Iterator[Expr]:
    """Each distinct node once, children first. Goes into the bodies of binders."""
    seen: set[Expr] = set()
    pending = [(root, False) for root in reversed(roots)]
    while pending:
        node, finished = pending.pop()
        if finished:
            yield node
        elif node not in seen:
            seen.add(node)
            pending.append((node, True))
            pending.extend([(child, False) for child in reversed(node.children)])


def notions_in(*settled: Expr) -> list[Symbol]:
    heads = (node.args[0] for node in walk(*(tree for tree in settled if not tree.is_plain)) if node.op == "notion")
    return [head for head in dict.fromkeys(heads) if isinstance(head, Symbol)]


def fresh(stem: str | Symbol, sort: Sort | Kind, *around: Expr, style: str = "{}") -> Symbol:
    """A symbol whose name is not free in any of the given trees: ``t``, or else ``t_1``, and so on.

    Whatever trees are given, it is none of an author's variables, nor one that was made from another stem or style.
    Only a symbol that is its own stem, and whose name is not taken, stays itself.

    >>> fresh("t", Kind.REAL) is Symbol("t"), fresh(Symbol("z"), Kind.REAL, style="re_{}")
    (False, re_z)
    """
    name = style.format(stem)
    taken = {symbol.name for expr in around for symbol in expr.free}
    candidates = (f"{name}_{count}" if count else name for count in range(len(taken) + 1))
    name = next(candidate for candidate in candidates if candidate not in taken)
    if isinstance(stem, Symbol) and name == stem.name:
        return stem.of_kind(sort)
    return Symbol(name, sort, f"{style} {stem} {stem.origin}" if isinstance(stem, Symbol) else f"{style} {stem}")


from . import arithmetic  # noqa: E402  (it needs the classes above)
