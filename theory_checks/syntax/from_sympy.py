"""Writes a SymPy relation in the statement language."""

from typing import Any

import sympy
from sympy.printing.str import StrPrinter

from ..errors import InputError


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
