"""Real trees as a straight-line program of few operations, which intervals, Taylor models and polynomials each run."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from flint import acb, fmpq

from ..budget import Budget
from ..semantics.definedness import operands
from ..syntax.settling import meaning, template
from ..terms.kinds import kind
from ..terms.logic import all_of, any_of, at_most, less, unequal
from ..terms.tree import ZERO, Call, Expr, Kind, Number, Symbol, as_integer
from ..theory.functions import function
from .point import Evaluator
from .values import Undecided

ARGUMENT = Symbol("x", origin="argument")
"""Stands for the one operand of a special function that varies."""

_TOTAL = frozenset(["exp", "sin", "cos", "atan", "erfc", "Abs", "Max", "sign", "floor"])
# Where a right side is defined and real in all its parts, so is the function, and the two are equal.
_DEFINITIONS = {
    "tan": "sin(x)/cos(x)", "asin": "2*atan(x/(1 + sqrt(1 - x**2)))", "acos": "pi/2 - asin(x)",
    "sinh": "(exp(x) - exp(-x))/2", "cosh": "(exp(x) + exp(-x))/2", "tanh": "1 - 2/(exp(2*x) + 1)",
    "asinh": "log(x + sqrt(x**2 + 1))", "acosh": "log(x + sqrt(x**2 - 1))", "atanh": "log(2/(1 - x) - 1)/2",
    "erf": "1 - erfc(x)", "Min": "-Max(-x, -y)", "ceiling": "-floor(-x)", "re": "x",
}  # fmt: skip
_HIGHEST_POWER, _PLAIN_BITS = 1 << 12, 1 << 10
_0, _1 = fmpq(0), fmpq(1)


class Instruction(NamedTuple):
    """An operation on the results in earlier places. Besides the functions that go by their names, these have data.

    ``constant``: a rational or a ball. ``sum``: the weights, and the constant term. ``power``: an integer above 1.
    ``polynomial``: its coefficients. ``special``: a tree in ``ARGUMENT``, and the order of its derivative.
    """

    op: str
    args: tuple[int, ...] = ()
    data: Any = None


def linear_terms(*weighted: tuple[Expr, fmpq]) -> tuple[dict[Expr, fmpq], fmpq]:
    """The rational weight of each term of a sum, and its rational part. A term that cancels stays, with weight 0."""
    weights: dict[Expr, fmpq] = {}
    constant, pending = _0, list(weighted)
    while pending:
        node, weight = pending.pop()
        op, args = node.op, node.args
        if type(node) is Number:
            constant += weight * node.value
        elif op == "+":
            pending += zip(reversed(args), repeat(weight))
        elif op == "-":
            pending.append((args[0], -weight))
        elif op == "*" and type(args[0]) is Number:
            pending.append((args[1] if len(args) == 2 else Call("*", args[1:]), weight * args[0].value))
        elif op == "/" and type(args[1]) is Number and args[1] is not ZERO:
            pending.append((args[0], weight / args[1].value))
        else:
            weights[node] = weights[node] + weight if node in weights else weight
    return weights, constant


def real_constant(expr: Expr, budget: Budget) -> Any:
    if type(expr) is Number and expr.value.height_bits() <= _PLAIN_BITS:
        return expr.value
    if expr.free or isinstance(value := Evaluator({}, budget).value(expr), acb):
        raise Undecided("this is not seen to be a real constant")
    return value


class Program:
    """Its variables are any real terms, taken as independent. Compiling raises ``Undecided`` for what it cannot do.

    ``conditions`` has, for each place that may be undefined or not real, a formula under which it is neither, if its
    operands are real. ``needs`` has further formulas that it takes for the program to give the values of its trees.
    """

    def __init__(self, variables: Sequence[Expr], budget: Budget) -> None:
        self.dimension, self.budget = len(variables), budget
        self.instructions = [Instruction("variable")] * len(variables)
        self.places = {variable: place for place, variable in enumerate(variables)}
        self.conditions: dict[int, Expr] = {}
        self.needs: list[Expr] = []
        self.prepared: dict[int, Any] = {}
        """What a run on arrays keeps for the next."""

    def place(self, expr: Expr) -> int:
        """Where the tree's value is computed. It is added if it is new."""
        if (place := self.places.get(expr)) is None:
            self.budget.spend()
            place = self.places[expr] = self._compile(expr)
        return place

    def add(self, op: str, *args: int, data: Any = None, where: Expr | None = None) -> int:
        if where:
            self.conditions[len(self.instructions)] = where
        self.instructions.append(Instruction(op, args, data))
        return len(self.instructions) - 1

    def sum(self, terms: Iterable[tuple[int, fmpq]], constant: fmpq = _0) -> int:
        kept = [term for term in terms if term[1]]
        if not kept:
            return self.add("constant", data=constant)
        if len(kept) == 1 and not constant and kept[0][1] == 1:
            return kept[0][0]
        args, weights = zip(*kept, strict=True)
        return self.add("sum", *args, data=(weights, constant))

    def linear(self, weights: dict[Expr, fmpq], constant: fmpq) -> int:
        return self.sum([(self.place(term), weight) for term, weight in weights.items()], constant)

    def power(self, base: int, n: int) -> int:
        return self.add("power", base, data=n) if n > 1 else base if n else self.sum((), _1)

    def _compile(self, node: Expr) -> int:
        op, args = node.op, node.args
        if not node.free:
            return self.add("constant", data=real_constant(node, self.budget))
        may_be_linear = op in ("+", "-") or (op in ("*", "/") and Number in map(type, args))
        if may_be_linear and node not in (terms := linear_terms((node, _1)))[0]:
            return self.linear(*terms)
        if op == "*":
            product = self.place(args[0])
            for factor in map(self.place, args[1:]):
                product = self.power(factor, 2) if factor == product else self.add("*", product, factor)
            return product
        if op == "**":
            return self._raised(*args)
        if op in _TOTAL:
            return self.add(op, *map(self.place, args))
        if op in ("/", "log", "sqrt"):
            condition = unequal(args[1], 0) if op == "/" else (less if op == "log" else at_most)(0, args[0])
            return self.add(op, *map(self.place, args), where=condition)
        if op in _DEFINITIONS:
            return self.place(template(_DEFINITIONS[op], **dict(zip("xy", args, strict=False))))
        return self._special(node)

    def _raised(self, base: Expr, exponent: Expr) -> int:
        if (n := as_integer(exponent)) is not None and abs(n) <= _HIGHEST_POWER:
            power = self.power(self.place(base), abs(n))
            return power if n >= 0 else self.add("/", self.sum((), _1), power, where=unequal(base, 0))
        condition = any_of(less(0, base), all_of(less(0, exponent), at_most(0, base)))
        if isinstance(exponent, Number):
            condition = (at_most if exponent.value > 0 else less)(0, base)
        logarithm = self.add("log", self.place(base), where=condition)  # At 0 it is -oo, and the power is 0.
        return self.add("exp", self.add("*", self.place(exponent), logarithm))

    def _special(self, node: Expr) -> int:
        entry = function(node.op, len(node.args)) if isinstance(node, Call) else None
        if entry is None or kind(node) > Kind.COMPLEX:
            raise Undecided("this is not a function of the table")
        *_, last = [self.place(arg) for arg in operands(node)]
        parameters = [arg.value for arg in node.args[:-1] if isinstance(arg, Number)]
        if entry.polynomial and len(parameters) == len(node.args) - 1 and (found := entry.polynomial(*parameters)):
            return self.add("polynomial", last, data=found)
        moving = [arg for arg in node.args if arg.free]
        if len(moving) == 1 and moving[0].op != "list" and node.op not in ("Mod", "beta", "binomial", "rf"):
            shape = Call(node.op, tuple(ARGUMENT if arg.free else arg for arg in node.args))
            return self.add("special", self.place(moving[0]), data=(shape, 0), where=Call("Real", (node,)))
        if (other := meaning(node)) is None:
            raise Undecided("this function has several operands that vary")
        self.needs.append(Call("Defined", (node,)))
        return self.place(other)
