"""A real expression as a straight-line program, which intervals, arrays and series can each run."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from flint import acb, fmpq

from ...budget import Budget
from ...oracles.enclosures import Evaluator, Undecided, Undefined
from ...syntax.settling import meaning
from ...terms.tree import Call, Expr, Number, Symbol, as_integer
from ...theory.functions import function

ARGUMENT = Symbol("(argument)")
"""Stands for the one argument of a special function that varies."""

JUMPS = frozenset(["sign", "floor", "ceiling"])
TOTAL = JUMPS | {"exp", "sin", "cos", "atan", "sinh", "cosh", "tanh", "asinh", "erf", "erfc", "Abs", "Max", "Min"}
_PARTIAL = frozenset(["/", "log", "sqrt", "tan", "asin", "acos", "atanh", "acosh"])
_HIGHEST_POWER = 1 << 12
_ZERO, _ONE = fmpq(0), fmpq(1)


class Unsupported(Exception):
    """The statement is not of a kind that is proved on boxes."""


class Step(NamedTuple):
    """An operation on earlier steps. Besides the functions that go by their names, these carry ``data``.

    ``variable``: its position. ``constant``: a rational or a ball. ``sum``: the weights, then the constant term.
    ``power``: an integer above 1. ``root``: a fraction, as exponent. ``polynomial``: its coefficients.
    ``special``: a tree in ``ARGUMENT``, and the order of its derivative. ``jump``: the function whose slope it is.
    """

    op: str
    args: tuple[int, ...] = ()
    data: Any = None


def linear_form(expr: Expr) -> tuple[dict[Expr, fmpq], fmpq]:
    """The rational weight of each term of a sum, and its rational part. A term that cancels stays, with weight 0."""
    weights: dict[Expr, fmpq] = {}
    constant = _ZERO
    pending = [(expr, _ONE)]
    while pending:
        node, weight = pending.pop()
        op, args = node.op, node.args
        if isinstance(node, Number):
            constant += weight * node.value
        elif op == "+":
            pending += zip(reversed(args), repeat(weight))
        elif op == "-":
            pending.append((args[0], -weight))
        elif op == "*" and isinstance(args[0], Number):
            pending.append((args[1] if len(args) == 2 else Call("*", args[1:]), weight * args[0].value))
        elif op == "/" and isinstance(args[1], Number) and args[1].value:
            pending.append((args[0], weight / args[1].value))
        else:
            weights[node] = weights[node] + weight if node in weights else weight
    return weights, constant


def nearest(number: fmpq) -> float:
    """Python divides integers with correct rounding."""
    try:
        return int(number.p) / int(number.q)
    except OverflowError:
        raise Unsupported from None


def polynomial_family(node: Expr) -> Any:
    """The coefficients of a call such as ``legendre(5, x)``, in its last argument."""
    entry = function(node.op, len(node.args))
    parameters = [arg.value for arg in node.args[:-1] if isinstance(arg, Number)]
    if entry and entry.polynomial and len(parameters) == len(node.args) - 1:
        return entry.polynomial(*parameters)
    return None


class Tape:
    """``partial`` lists the nodes that may be undefined or not real, inner ones first."""

    def __init__(self, symbols: Sequence[Symbol], budget: Budget) -> None:
        self.steps = [Step("variable", (), position) for position in range(len(symbols))]
        self.places: dict[Expr, int] = {symbol: position for position, symbol in enumerate(symbols)}
        self.partial: list[Expr] = []
        self.dimension, self.budget = len(symbols), budget

    def place(self, expr: Expr) -> int:
        """The step that computes the expression, added if it is new."""
        found = self.places.get(expr)
        if found is None:
            self.budget.spend()
            found = self.places[expr] = self._compile(expr)
        return found

    def copy(self) -> "Tape":
        twin = Tape((), self.budget)
        twin.steps, twin.places, twin.dimension = self.steps.copy(), self.places.copy(), self.dimension
        return twin

    def add(self, op: str, *args: int, data: Any = None) -> int:
        self.steps.append(Step(op, args, data))
        return len(self.steps) - 1

    def sum(self, terms: Iterable[tuple[int, fmpq]], constant: fmpq | int = 0) -> int:
        kept = [term for term in terms if term[1]]
        if not kept:
            return self.add("constant", data=fmpq(constant))
        if len(kept) == 1 and not constant and kept[0][1] == 1:
            return kept[0][0]
        args, weights = zip(*kept, strict=True)
        return self.add("sum", *args, data=(weights, fmpq(constant)))

    def power(self, base: int, exponent: fmpq | int) -> int:
        if exponent.denominator != 1:
            return self.add("root", base, data=exponent)
        n = int(exponent.numerator)
        if n < 0:
            return self.add("/", self.sum((), 1), self.power(base, -n))
        if n > _HIGHEST_POWER:
            raise Unsupported
        return self.add("power", base, data=n) if n > 1 else base if n else self.sum((), 1)

    def _compile(self, node: Expr) -> int:
        op, args = node.op, node.args
        if not node.free:
            return self.add("constant", data=real_constant(node, self.budget))
        if not isinstance(node, Call):
            raise Unsupported
        if op in ("+", "-") or (op == "*" and isinstance(args[0], Number)) or _over_a_number(node):
            weights, constant = linear_form(node)
            return self.sum([(self.place(term), weight) for term, weight in weights.items()], constant)
        if op == "*":
            product = self.place(args[0])
            for factor in map(self.place, args[1:]):
                product = self.add("power", factor, data=2) if factor == product else self.add("*", product, factor)
            return product
        if op in TOTAL:
            return self.add(op, *map(self.place, args))
        if op == "**" and (n := as_integer(args[1])) is not None and n >= 0:
            return self.power(self.place(args[0]), n)
        if op not in _PARTIAL and (polynomial := polynomial_family(node)) is not None:
            return self.add("polynomial", self.place(args[-1]), data=polynomial)
        place = self._partial(node)
        self.partial.append(node)
        return place

    def _partial(self, node: Call) -> int:
        op, args = node.op, node.args
        if function(op, len(args)) is None:
            raise Unsupported
        places = [self.place(item) for arg in args for item in (arg.args if arg.op == "list" else (arg,))]
        if op in _PARTIAL:
            return self.add(op, *places)
        if op == "**":
            if isinstance(args[1], Number):
                return self.power(places[0], args[1].value)
            return self.add("exp", self.add("*", places[1], self.add("log", places[0])))
        moving = [arg for arg in args if arg.free]
        if len(moving) == 1 and moving[0].op != "list" and op not in ("Mod", "beta", "binomial", "rf"):
            shape = Call(op, tuple(ARGUMENT if arg.free else arg for arg in args))
            return self.add("special", self.place(moving[0]), data=(shape, 0))
        if (other := meaning(node)) is None:
            raise Unsupported
        return self.place(other)


def _over_a_number(node: Expr) -> bool:
    return node.op == "/" and isinstance(node.args[1], Number) and bool(node.args[1].value)


def real_constant(expr: Expr, budget: Budget) -> Any:
    """The rational or the ball that a closed tree is."""
    if isinstance(expr, Number):
        return expr.value
    try:
        value = Evaluator({}, budget).value(expr)
    except (Undecided, Undefined):
        raise Unsupported from None
    if isinstance(value, acb):
        raise Unsupported
    return value
