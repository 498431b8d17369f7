"""Writes a tree in SymPy's terms. SymPy simplifies as it builds, so the result is good for suggestions only."""

from collections.abc import Mapping
from typing import Any

import sympy

from ..terms.logic import RELATIONS, branches
from ..terms.tree import INFINITIES, Binder, Call, Expr, Kind, Number, Symbol, as_integer
from .settling import meaning

_NAMES = {"+": "Add", "*": "Mul", "**": "Pow", "and": "And", "or": "Or", "True": "true", "False": "false"}


class NotInSympy(Exception):
    """SymPy has no such function or operator."""


def to_sympy(node: Expr, symbols: Mapping[Symbol, Any]) -> Any:
    """``symbols`` says what each free symbol becomes."""
    match node:
        case Number():
            return sympy.Rational(*node.ratio)
        case Symbol():
            return symbols[node]
        case Binder():
            return _operator(node, symbols)
        case Call("Piecewise"):
            return sympy.Piecewise(*([to_sympy(part, symbols) for part in branch] for branch in branches(node)))
    args = [to_sympy(arg, symbols) for arg in node.args]
    match node.op:
        case "-":
            return -args[0]
        case "/":
            return args[0] / args[1]
        case "list":
            return args
        case op if op in RELATIONS:
            return sympy.Rel(*args, op)
        case op if (head := getattr(sympy, _NAMES.get(op, op), None)) is not None:
            return head(*args) if args else head
    if (through_others := meaning(node)) is None:
        raise NotInSympy(node.op)
    return to_sympy(through_others, symbols)


def _operator(node: Binder, symbols: Mapping[Symbol, Any]) -> Any:
    if node.op not in ("Sum", "Product", "Integral", "Derivative", "Limit"):
        raise NotInSympy(node.op)
    x = sympy.Dummy(node.variable.name, real=True, integer=node.variable.kind is Kind.INTEGER or None)
    body, (first, second) = (
        to_sympy(node.body, {**symbols, node.variable: x}),
        (to_sympy(a, symbols) for a in node.args),
    )
    if node.op == "Derivative":
        return sympy.Subs(sympy.Derivative(body, (x, second)), x, first)
    if node.op == "Limit":
        side = "+" if node.args[0] in INFINITIES else {1: "+", -1: "-"}.get(as_integer(node.args[1]) or 0, "+-")
        return sympy.Limit(body, x, first, side)
    if node.op != "Integral" and (second < first) == sympy.true:  # Of a reversed range, SymPy takes the negative.
        return sympy.Integer(node.op == "Product")
    return getattr(sympy, node.op)(body, (x, first, second))
