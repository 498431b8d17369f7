"""Takes relations from SymPy, and hands it expressions to propose answers for. Nothing it returns is trusted."""

from collections.abc import Iterable
from typing import Any

import sympy
from sympy.printing.str import StrPrinter

from .build import meaning
from .errors import InputError
from .logic import branches
from .statement import parse_value
from .tree import Binder, Call, Expr, Kind, Number, Symbol, as_integer

_CLASSES = {
    "+": sympy.Add, "*": sympy.Mul, "**": sympy.Pow, "/": lambda top, bottom: top / bottom, "-": lambda x: -x,
    "<": sympy.Lt, "<=": sympy.Le, "==": sympy.Eq, "!=": sympy.Ne, "and": sympy.And, "or": sympy.Or,
    "list": sympy.Tuple, "True": lambda: sympy.true, "False": lambda: sympy.false,
}  # fmt: skip


class _Writer(StrPrinter):
    """SymPy's own text, but for the forms that the language spells differently."""

    def _print_Relational(self, relation: Any) -> str:
        return f"{self._print(relation.lhs)} {relation.rel_op} {self._print(relation.rhs)}"

    def _print_And(self, formula: Any) -> str:
        return " and ".join(f"({self._print(part)})" for part in formula.args)

    def _print_Or(self, formula: Any) -> str:
        return " or ".join(f"({self._print(part)})" for part in formula.args)

    def _print_Not(self, formula: Any) -> str:
        return f"not ({self._print(formula.args[0])})"

    def _print_Implies(self, formula: Any) -> str:
        return f"not ({self._print(formula.args[0])}) or ({self._print(formula.args[1])})"

    def _print_Limit(self, limit: Any) -> str:
        return "Limit({}, {}, {}, '{}')".format(*map(self._print, limit.args))

    def _print_Float(self, number: Any) -> str:
        # The shortest decimal that gives this double is the one that was typed.
        return repr(float(number)) if number == sympy.Float(float(number)) else str(super()._print_Float(number))


def from_sympy(relation: Any) -> str:
    """The text of a SymPy relation or expression."""
    if isinstance(relation, bool | sympy.logic.boolalg.BooleanAtom):
        raise InputError(
            f"The statement is just {relation}: Python or SymPy decided it before it got here",
            "Give it as text, or build it with Eq(left, right, evaluate=False).",
        )
    return str(_Writer().doprint(relation))


def proposal(expression: Any, symbols: Iterable[Symbol]) -> Expr | None:
    """A SymPy expression as a tree, if the language can say it."""
    try:
        return parse_value(from_sympy(expression), symbols)
    except InputError:
        return None


def to_sympy(expr: Expr, positive: Iterable[Symbol] = ()) -> Any:
    """Raises ``NotImplementedError`` for what SymPy has no name for."""
    known_positive = frozenset(positive)

    def convert(node: Expr) -> Any:
        match node:
            case Number(value):
                return sympy.Rational(int(value.p), int(value.q))
            case Symbol(name, kind):
                traits = {
                    "integer": kind is Kind.INTEGER,
                    "real": kind is Kind.REAL,
                    "positive": node in known_positive,
                }
                return sympy.Symbol(name, **{trait: True for trait, holds in traits.items() if holds})
            case Binder("Sum" | "Product" | "Integral" as op, variable, body, ends):
                return getattr(sympy, op)(convert(body), tuple(map(convert, (variable, *ends))))
            case Binder("Derivative", variable, body, (point, order)):
                slope = sympy.diff(convert(body), (convert(variable), convert(order)))
                return slope.subs(convert(variable), convert(point))
            case Binder("Limit", variable, body, (point, side)):
                direction = {1: "+", -1: "-"}.get(as_integer(side) or 0, "+-")
                return sympy.Limit(convert(body), convert(variable), convert(point), direction)
            case Call("Piecewise"):
                return sympy.Piecewise(*((convert(value), convert(when)) for value, when in branches(node)))
            case Call(op, args) if op in _CLASSES:
                return _CLASSES[op](*map(convert, args))
            case Call(op, args) if hasattr(sympy, op):
                return getattr(sympy, op)(*map(convert, args)) if args else getattr(sympy, op)
        if (through_others := meaning(node)) is None:
            raise NotImplementedError(node.op)
        return convert(through_others)

    return convert(expr)
