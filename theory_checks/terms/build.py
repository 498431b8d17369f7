"""Builds settled trees, which are what gets checked, and substitutes into them.

A printed tree mirrors what was typed. Its settled form has the same value and the same undefined points, in fewer
forms: no definitions, aliases, decimals, chains, ``>`` or ``>=``, and ``not`` only over what has no opposite;
``Max`` and ``Min`` take two arguments. A settled tree's value depends on the values of its parts alone, not on their
kinds: a sum is undefined unless its ends are integers, and an integral unless they are real.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

from ..theory.functions import VARIADIC
from . import arithmetic, logic
from .kinds import is_polynomial, kind
from .signatures import KIND_CLAIMS
from .tree import ONE, TRUE, ZERO, Binder, Call, Expr, Kind, Operand, Symbol, fresh, lift


def _product(*factors: Expr) -> Expr:
    """A multiple of an array stays whole unless it is seen to be real: ``I*v`` is undefined, and ``I*I*v`` is not."""
    for factor in factors:
        is_an_array = not factor.is_plain and factor.op == "*" and kind(factor) > Kind.COMPLEX
        if is_an_array and Kind.COMPLEX in map(kind, factor.args):
            return Call("*", factors)
    return arithmetic.multiply(*factors)


FORMS: dict[str, Callable[..., Expr]] = {
    "+": arithmetic.add,
    "*": _product,
    "-": arithmetic.negative,
    "/": arithmetic.divide,
    "**": arithmetic.power,
    ">": lambda left, right: logic.less(right, left),
    ">=": lambda left, right: logic.at_most(right, left),
    "and": logic.all_of,
    "chain": logic.all_of,
    "or": logic.any_of,
    "not": logic.negate,
    "Indicator": lambda condition: Call("Piecewise", (ONE, condition, ZERO, TRUE)),
}


def settled_call(op: str, args: tuple[Expr, ...]) -> Expr:
    if form := FORMS.get(op):
        return form(*args)
    if op in VARIADIC and len(args) != 2:
        return reduce(lambda left, right: Call(op, (left, right)), args) if args[1:] else Call(op, args * 2)
    return Call(op, args)


def call(op: str, *args: Operand) -> Expr:
    """``call("sin", x)``, ``call("gamma", n + 1)``, ``call("<", 0, x)``."""
    return settled_call(op, tuple(map(lift, args)))


def apply(function: Symbol, *args: Operand) -> Expr:
    return Call("apply", (function, *map(lift, args)))


def lambda_(variable: Symbol, body: Expr) -> Binder:
    """A value to substitute for a function symbol. Nest them for several parameters."""
    return Binder("Lambda", variable, body, ())


def rebuild(node: Expr, children: Sequence[Expr]) -> Expr:
    """The settled node of the same form over other children."""
    return settled_call(node.op, tuple(children)) if isinstance(node, Call) else node.with_children(children)


def substitute(expr: Expr, values: Mapping[Symbol, Any]) -> Expr:
    """Put trees or rationals in place of symbols, all at once, renaming bound variables that would capture them."""
    symbols = frozenset(values)
    if expr.free.isdisjoint(symbols):
        return expr
    return Rewriter({symbol: lift(value) for symbol, value in values.items()}, symbols.isdisjoint)(expr)


def replace(expr: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """Put trees in place of whole subtrees, except where an enclosing operator binds one of a subtree's symbols."""
    return Rewriter(values, lambda free: False)(expr)


def body_at(binder: Binder, value: Operand) -> Expr:
    return binder.body if value is binder.variable else substitute(binder.body, {binder.variable: value})


class Rewriter:
    """Replaces the keys of ``values``. It passes over a node if ``is_untouched`` says so of its free symbols."""

    def __init__(self, values: Mapping[Any, Expr], is_untouched: Callable[[frozenset[Symbol]], bool]) -> None:
        self.values, self.is_untouched = values, is_untouched
        self.done: dict[Expr, Expr] = dict(values)

    def __call__(self, node: Expr) -> Expr:
        found = self.done.get(node)
        if found is None:
            if self.is_untouched(node.free):
                found = node
            elif isinstance(node, Binder):
                found = self._under(node)
            elif node.op == "apply" and self(node.args[0]).op == "Lambda":
                found = self._applied(node)
            else:
                found = self.rebuilt(node, [self(arg) for arg in node.args])
            self.done[node] = found
        return found

    def rebuilt(self, node: Expr, children: Sequence[Expr]) -> Expr:
        return rebuild(node, children)

    def _under(self, node: Binder) -> Expr:
        old = node.variable
        inner = {key: new for key, new in self.values.items() if old not in key.free and key.free <= node.free}
        sort = old.sort if old.is_plain else old.sort.map(self)
        variable, is_untouched = old, self.is_untouched
        if sort != old.sort or any(symbol.name == old.name for new in inner.values() for symbol in new.free):
            inner[old] = variable = fresh(old, sort, node, *inner.values())

            def is_untouched(free: frozenset[Symbol]) -> bool:
                return old not in free and self.is_untouched(free)

        children = type(self)(inner, is_untouched)(node.body), *map(self, node.args)
        return self.rebuilt(Binder(node.op, variable, node.body, node.args), children)

    def _applied(self, node: Expr) -> Expr:
        """``f(t)`` is undefined where ``t`` is not of the parameter's sort, whatever formula ``f`` has."""
        body, values, guards = self(node.args[0]), {}, []
        for arg in node.args[1:]:
            assert isinstance(body, Binder)
            values[body.variable], wanted, body = self(arg), body.variable.kind, body.body
            if not ((isinstance(arg, Symbol) or is_polynomial(arg)) and kind(arg) <= wanted):
                claim = next((op for op, each in KIND_CLAIMS.items() if each is wanted), "Defined")
                guards.append(Call(claim, (self(arg),)))
        value = substitute(body, values)
        return Call("Piecewise", (value, logic.all_of(*guards))) if guards else value
