"""Builds settled trees, which are what gets checked, and substitutes into them.

A printed tree mirrors what was typed. Its settled form has the same value and the same undefined points, in fewer
forms: no definitions, aliases, decimals, chains, ``not``, ``>`` or ``>=``; ``Max`` and ``Min`` take two arguments;
a sum's ends are integers, and an integral's are real.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, reduce
from typing import Any

from ..theory.functions import SHORTHANDS, VARIADIC, Function, function
from . import arithmetic, logic
from .kinds import is_real, kind
from .tree import (
    INFINITIES,
    ONE,
    TRUE,
    ZERO,
    Binder,
    Call,
    Expr,
    Kind,
    Number,
    Operand,
    Symbol,
    Use,
    as_integer,
    fresh,
    lift,
    walk,
)

_AT_A_POINT = ("Derivative", "Limit", *logic.ASYMPTOTICS)
_FORMS: dict[str, Callable[..., Expr]] = {
    "+": arithmetic.add,
    "*": arithmetic.multiply,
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
    if form := _FORMS.get(op):
        return form(*args)
    if op in VARIADIC and len(args) != 2:
        return reduce(lambda left, right: Call(op, (left, right)), args) if args[1:] else Call(op, args * 2)
    entry = function(op, len(args))
    if entry and entry.alias and entry.means:
        return instance(entry, entry.means, args)
    return Call(op, args)


def call(op: str, *args: Operand) -> Expr:
    """``call("sin", x)``, ``call("gamma", n + 1)``, ``call("<", 0, x)``."""
    return settled_call(op, tuple(map(lift, args)))


def bind(op: str, variable: Symbol, body: Expr, *operands: Operand) -> Expr:
    """``bind("Sum", k, term, 1, n)``; ``Binder`` lists the operands of each operator."""
    args = tuple(map(lift, operands))
    if op == "Prob":
        return Binder("Expect", variable, call("Indicator", body), args)
    if op in ("Sum", "Product"):
        args = _rounded("ceiling", args[0]), _rounded("floor", args[1])
    elif op == "Integral" and not all(map(is_real, args)):
        return _along_line(variable, body, *args)
    elif op in _AT_A_POINT and not is_real(args[0]) and variable.kind is not Kind.COMPLEX:
        return _at_any_point(Binder(op, variable, body, args))
    return Binder(op, variable, body, args)


def bind_as_written(op: str, variable: Symbol, body: Expr, *args: Expr) -> Expr:
    """For an author's operator: a derivative at a point that moves with a complex variable is the complex one."""
    if op == "Derivative" and variable.kind is not Kind.COMPLEX and _moves_in_the_plane(args[0]):
        return _widened(Binder(op, variable, body, args), settle)
    return bind(op, variable, body, *args)


def _moves_in_the_plane(expr: Expr) -> bool:
    return not is_real(expr) and (isinstance(expr, Symbol) or any(map(_moves_in_the_plane, expr.children)))


def _at_any_point(node: Binder) -> Expr:
    """At a point such as ``sqrt(y)``, a derivative is the real one where the point is real, and else the complex one.

    So a substitution keeps the meaning, whatever the form of the value.
    """
    if node.op != "Derivative" or _is_meromorphic(node.body, node.variable):
        return _widened(node, substitute)
    point, order = node.args
    along_the_line = node.with_children([node.body, call("re", point), order])
    return Call("Piecewise", (along_the_line, logic.equal(call("im", point), 0), _widened(node, settle), TRUE))


def _widened(node: Binder, put: Callable[[Expr, Mapping[Symbol, Expr]], Expr]) -> Binder:
    z = fresh(node.variable, Kind.COMPLEX, node.with_children([node.body, ZERO, ZERO]))
    return Binder(node.op, z, put(node.body, {node.variable: z}), node.args)


def _is_meromorphic(expr: Expr, x: Symbol) -> bool:
    """Whether the tree has no cut and no kink in x, so that its real and complex derivatives are the same."""

    def is_holomorphic_where_defined(node: Expr) -> bool:
        if node.op == "**":
            return as_integer(node.args[1]) is not None
        entry = function(node.op, len(node.args))
        return node.op in ("symbol", "+", "*", "-") or bool(entry and not entry.analytic and node.op != "hyper")

    return all(is_holomorphic_where_defined(node) for node in walk(expr) if x in node.free)


def _rounded(direction: str, end: Expr) -> Expr:
    return end if end in INFINITIES or kind(end) is Kind.INTEGER else Call(direction, (end,))


def _along_line(variable: Symbol, body: Expr, start: Expr, end: Expr) -> Expr:
    """An integral whose ends may be complex, as one over a real parameter."""
    step = fresh("s", Kind.REAL, body, start, end)
    if start in INFINITIES:
        return Binder("Integral", step, substitute(body, {variable: end + step}), (start, ZERO))
    if end in INFINITIES:
        return Binder("Integral", step, substitute(body, {variable: start + step}), (ZERO, end))
    length = end - start
    segment = Binder("Integral", step, length * substitute(body, {variable: start + length * step}), (ZERO, ONE))
    return Call("Piecewise", (ZERO, logic.equal(start, end), segment, TRUE))


def rebuild(node: Expr, children: Sequence[Expr]) -> Expr:
    """The settled node of the same form over other children."""
    match node:
        case Call(op):
            return settled_call(op, tuple(children))
        case Binder(op, variable):
            return bind(op, variable, *children)
        case Use(definition):
            return settle(definition.body, dict(zip(definition.parameters, children, strict=True)))
        case Number(value):
            return Number(value)
    return node


def settle(printed: Expr, values: Mapping[Symbol, Expr] | None = None) -> Expr:
    """The settled form of a printed tree, with settled values in place of some of its symbols."""
    return _Rewriter(values or {}, lambda node: False, bind_as_written)(printed)


def substitute(expr: Expr, values: Mapping[Symbol, Any]) -> Expr:
    """Put trees or rationals in place of symbols, all at once, renaming bound variables that would capture them."""
    symbols = frozenset(values)
    if expr.free.isdisjoint(symbols):
        return expr
    lifted = {symbol: lift(value) for symbol, value in values.items()}
    return _Rewriter(lifted, lambda node: node.free.isdisjoint(symbols))(expr)


def replace(expr: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """Put trees in place of whole subtrees, except where an enclosing operator binds one of a subtree's symbols."""
    return _Rewriter(values, lambda node: False)(expr)


class _Rewriter:
    def __init__(
        self, values: Mapping[Any, Expr], is_untouched: Callable[[Expr], bool], bind: Callable[..., Expr] = bind
    ) -> None:
        self.values, self.is_untouched, self.bind = values, is_untouched, bind
        self.done: dict[Expr, Expr] = dict(values)

    def __call__(self, node: Expr) -> Expr:
        found = self.done.get(node)
        if found is None:
            if self.is_untouched(node):
                found = node
            elif isinstance(node, Binder):
                found = self._under(node)
            else:
                found = rebuild(node, [self(arg) for arg in node.args])
            self.done[node] = found
        return found

    def _under(self, node: Binder) -> Expr:
        variable = node.variable
        inner = {
            old: new for old, new in self.values.items() if variable not in old.free and old.free <= node.body.free
        }
        is_untouched = self.is_untouched
        if any(symbol.name == variable.name for new in inner.values() for symbol in new.free):
            inner[variable] = variable = fresh(variable, variable.kind, node.body, *inner.values())

            def is_untouched(part: Expr) -> bool:
                return node.variable not in part.free and self.is_untouched(part)

        body = _Rewriter(inner, is_untouched, self.bind)(node.body)
        return self.bind(node.op, variable, body, *map(self, node.args))


@cache
def _template(text: str, names: tuple[str, ...]) -> Expr:
    from ..syntax.parser import parse_template

    return parse_template(text, names, SHORTHANDS)


def template(text: str, **values: Operand) -> Expr:
    """A formula of the language with trees in place of its names: ``template("sin(x)/x", x=2*t)``."""
    lifted = {Symbol(name, Kind.COMPLEX): lift(value) for name, value in values.items()}
    return settle(_template(text, tuple(values)), lifted)


def instance(entry: Function, text: str, args: Sequence[Expr]) -> Expr:
    """One of a function's conditions or formulas, at the given arguments."""
    return template(text, **dict(zip(entry.parameters, args, strict=True)))


def meaning(node: Expr) -> Expr | None:
    """The same value through other functions, wherever both are defined."""
    entry = function(node.op, len(node.args)) if isinstance(node, Call) else None
    return instance(entry, entry.means, node.args) if entry and entry.means else None
