"""Builds an operator as an author means it, whatever the kinds of its ends: from pi to 7.5, or from 0 to I."""

from collections.abc import Callable, Mapping, Sequence

from ..theory.functions import function
from . import logic
from .build import Rewriter, call, substitute
from .kinds import is_nonnegative, is_real, kind
from .tree import (
    GENERAL_BINDERS,
    INFINITIES,
    ONE,
    TRUE,
    ZERO,
    Binder,
    Call,
    Expr,
    Kind,
    Operand,
    Symbol,
    as_integer,
    fresh,
    lift,
    walk,
)

_AT_A_POINT = ("Derivative", "Limit", *logic.ASYMPTOTICS)


def bind(op: str, variable: Symbol, body: Expr, *operands: Operand) -> Expr:
    """``bind("Sum", k, term, 1, n)``; ``Binder`` lists the operands of each operator."""
    args = tuple(map(lift, operands))
    if op in GENERAL_BINDERS:
        from .general import settled_binder

        return settled_binder(op, variable, body, args)
    if op == "Prob":
        return Binder("Expect", variable, call("Indicator", body), args)
    if op == "Joint":
        return _joint(variable, body, args)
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
        return _widened(Binder(op, variable, body, args), rebound)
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
    return Call("Piecewise", (along_the_line, logic.equal(call("im", point), 0), _widened(node, rebound), TRUE))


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


def _joint(variable: Symbol, inner: Expr, law: tuple[Expr, ...]) -> Expr:
    """The iterated expectation, where that of the size exists too (Fubini, Tonelli). ``inner`` has the other pairs."""
    if inner.op == "Piecewise":
        inner, size = inner.args[0], inner.args[1].args[0]
    elif is_nonnegative(inner):
        return Binder("Expect", variable, inner, law)
    else:
        assert isinstance(inner, Binder)
        size = inner.with_children([call("Abs", inner.body), *inner.args])
    mean, mean_size = (Binder("Expect", variable, body, law) for body in (inner, size))
    return Call("Piecewise", (mean, Call("Defined", (mean_size,))))


def is_joint(node: Expr) -> bool:
    """Whether it is an iterated expectation that counts only where that of its size is defined."""
    return node.op == "Piecewise" and node.args[1].op == "Defined"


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


def rebound(expr: Expr, values: Mapping[Symbol, Expr]) -> Expr:
    """Substitutes values of a wider kind, and reads each operator again as if it had been written with them."""
    return Rebinder(values, lambda free: False)(expr)


class Rebinder(Rewriter):
    def rebuilt(self, node: Expr, children: Sequence[Expr]) -> Expr:
        if isinstance(node, Binder):
            return bind_as_written(node.op, node.variable, *children)
        return super().rebuilt(node, children)
