"""Turns what was typed into the settled form that gets checked, and fills in the formulas of the tables."""

from collections.abc import Mapping, Sequence
from functools import cache

from ..terms import build
from ..terms.binding import Rebinder, bind_as_written
from ..terms.kinds import kind
from ..terms.sorts import shape
from ..terms.tree import ZERO, Call, Definition, Expr, Kind, Number, Operand, Symbol, Use, lift
from ..theory.functions import SHORTHANDS, Function, function
from .parser import Parser, parse_definition, parse_template


def settled_call(op: str, args: tuple[Expr, ...]) -> Expr:
    """With an alias written out, and with the 0 that is compared to a vector made a vector."""
    if form := build.FORMS.get(op):
        return form(*args)
    entry = function(op, len(args))
    if entry and entry.alias and entry.means:
        return instance(entry, entry.means, args)
    if op in ("apply", "matrix", "Table") or (op == "Piecewise" and not all(arg.is_plain for arg in args)):
        from ..terms import general

        return general.settled_call(op, args)
    if op in ("==", "!=") and ZERO in args:
        for side in args:
            if not side.is_plain and kind(side) in (Kind.VECTOR, Kind.MATRIX):
                return Call(op, tuple(Call("zeros", shape(side)) if arg is ZERO else arg for arg in args))
    return build.settled_call(op, args)


def settle(printed: Expr, values: Mapping[Symbol, Expr] | None = None) -> Expr:
    """The settled form of a printed tree, with settled values in place of some of its symbols."""
    return _Settler(values or {}, lambda free: False)(printed)


class _Settler(Rebinder):
    def rebuilt(self, node: Expr, children: Sequence[Expr]) -> Expr:
        match node:
            case Call(op):
                return settled_call(op, tuple(children))
            case Use(definition):
                return settle(definition.body, dict(zip(definition.parameters, children, strict=True)))
            case Number(value):
                return Number(value)
        return super().rebuilt(node, children)


class SettlingParser(Parser):
    """Reads straight into the settled form, which is quicker than settling the printed one."""

    keeps_decimals = reads_a_definition = False
    checks_sorts = True
    call = staticmethod(settled_call)

    def binder(self, op: str, variable: Symbol, body: Expr, args: tuple[Expr, ...]) -> Expr:
        return bind_as_written(op, variable, body, *args)

    def use(self, definition: Definition, args: tuple[Expr, ...]) -> Expr:
        return settle(definition.body, dict(zip(definition.parameters, args, strict=True)))

    def settled(self, tree: Expr) -> Expr:
        return tree


class PrintingParser(Parser):
    """Reads a printed tree whose symbols are those of the settled one."""

    reads_a_definition = False

    def settled(self, tree: Expr) -> Expr:
        return settle(tree)


@cache
def shorthands() -> dict[str, Definition]:
    """The abbreviations that the tables may use, such as ``pole(x)``."""
    found: dict[str, Definition] = {}
    for text in SHORTHANDS:
        definition = parse_definition(text, found)
        found[definition.name] = definition
    return found


@cache
def _template(text: str, names: tuple[str, ...]) -> Expr:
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
