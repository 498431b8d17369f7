"""Refuses a SymPy relation whose symbols assume more than its domain gives.

SymPy simplifies as it builds, so with a positive ``x`` the relation ``Abs(x) <= exp(x)`` arrives as ``x <= exp(x)``.
That is the author's statement only where ``x`` is positive.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import sympy
from sympy.core.assumptions import assumptions
from sympy.core.function import AppliedUndef

from ..engine.proofs import Prover
from ..errors import InputError
from ..syntax.definitions import Definitions
from ..syntax.from_sympy import from_sympy
from ..syntax.reading import parse_formula, parse_statement
from ..terms.statement import Statement
from ..terms.tree import Kind
from .declarations import Formula

_WORK = 20_000
_SHOWN_BY = {
    ("real", True): "im({}) == 0",
    ("nonnegative", True): "{} >= 0",
    ("nonpositive", True): "{} <= 0",
    ("zero", False): "{} != 0",
    ("integer", True): "Mod({}, 1) == 0",
    ("even", True): "Mod({}, 2) == 0",
    ("odd", True): "Mod({}, 2) == 1",
}
"""The assumptions that we can prove. SymPy deduces the others from them."""
_TELLING = ("real", "integer", "positive", "negative", "nonnegative", "nonpositive", "nonzero", "even", "odd", "prime")


def require_assumptions(formula: Formula, statement: Statement, definitions: Definitions | None) -> None:
    """A condition in SymPy was simplified too, so it may support only what comes after it."""
    given = [item for item in formula.given if isinstance(item, str)]
    relations = [item for item in (*formula.given, formula.source) if not isinstance(item, str)]
    if not isinstance(formula.source, str):
        _refuse_cancelled(statement, {symbol.name for each in relations for symbol in each.atoms(sympy.Symbol)})
    declared = {variable.symbol.name for variable in statement.constants + statement.variables}
    for relation in relations:
        if name := min(declared & set(map(str, relation.atoms(sympy.NumberSymbol, type(sympy.I)))), default=None):
            raise InputError(f"SymPy's constant {name} would be read as the variable {name}", "Rename the variable.")
        if any(assumptions(symbol) != {"commutative": True} for symbol in relation.atoms(sympy.Symbol, AppliedUndef)):
            domain = _Domain(parse_statement("0 == 0", formula.over, given, formula.exists, definitions), definitions)
            _require(relation, {symbol: domain.stand_in(symbol.name) for symbol in relation.free_symbols})
        given.append(from_sympy(relation))


def _refuse_cancelled(statement: Statement, seen: set[str]) -> None:
    variables = statement.constants + statement.variables
    links = [end for variable in variables for end in (variable.low, variable.high, variable.dimension) if end]
    links += [condition for condition in statement.conditions if len(condition.free) > 1]
    used = seen | {symbol.name for tree in (statement.formula, *links) for symbol in tree.free}
    for name in (variable.symbol.name for variable in variables):
        if name not in used:
            raise InputError(
                f"{name} is declared, but is not in the SymPy relation. SymPy may have cancelled it by its assumptions",
                "Give the statement as text, or leave the variable out.",
                statement.text,
            )


@dataclass(frozen=True)
class _Domain:
    statement: Statement
    definitions: Definitions | None

    def stand_in(self, name: str) -> Any:
        """A SymPy symbol that assumes just what is proved of ``name`` on the domain."""
        variables = self.statement.constants + self.statement.variables
        symbols = [variable.symbol for variable in variables]
        kind = next((symbol.kind for symbol in symbols if symbol.name == name), Kind.COMPLEX)
        shown = {"complex" if kind is Kind.COMPLEX else "integer" if kind is Kind.INTEGER else "real": True}
        for (key, value), text in _SHOWN_BY.items():
            if kind is not Kind.VECTOR and getattr(sympy.Dummy(**shown), f"is_{key}") is None:
                with suppress(InputError):
                    goal = parse_formula(text.format(name), symbols, self.definitions)
                    if Prover(Statement(goal, variables, self.statement.conditions)).attempt(_WORK):
                        shown[key] = value
        return sympy.Dummy(**shown)


def _require(node: Any, stand_ins: Mapping[Any, Any]) -> None:
    if isinstance(node, sympy.Integral | sympy.Sum | sympy.Product):
        for variable, *ends in reversed(node.limits):
            for end in ends:
                _require(end, stand_ins)
            inner = _between([end.xreplace(stand_ins) for end in ends], isinstance(node, sympy.Integral))
            stand_ins = {**stand_ins, variable: inner}
            _require(variable, stand_ins)
        _require(node.function, stand_ins)
        return
    if isinstance(node, sympy.Limit):
        _require(node.args[2], stand_ins)
        stand_ins = {**stand_ins, node.args[1]: _near(node.args[2].xreplace(stand_ins), str(node.args[3]))}
    if isinstance(node, sympy.Symbol | AppliedUndef):
        known = stand_ins.get(node, sympy.Dummy())
        unmet = {key: value for key, value in assumptions(node).items() if getattr(known, f"is_{key}") != value}
        if unmet:
            words = [key for key in (*_TELLING, *sorted(unmet)) if unmet.get(key)]
            raise InputError(
                f"SymPy assumes that {node} is {words[0] if words else f'not {min(unmet)}'}, "
                "which its domain is not shown to imply, and may have simplified the relation by that",
                "Narrow the domain, make the symbol without the assumption, or give the statement as text.",
            )
    for part in node.args:
        _require(part, stand_ins)


def _between(ends: list[Any], is_integral: bool) -> Any:
    """What is known of the variable of an integral, but for single points, or of the index of a sum."""
    if not is_integral:
        low, high = ends
        signs = {"nonnegative": low.is_extended_nonnegative, "positive": low.is_extended_positive}
        if not signs["nonnegative"]:
            signs = {"nonpositive": high.is_extended_nonpositive, "negative": high.is_extended_negative}
        return sympy.Dummy(integer=True, **{key: True for key, holds in signs.items() if holds})
    for sign, weak in ("positive", "nonnegative"), ("negative", "nonpositive"), ("real", "real"):
        if ends and all(getattr(end, f"is_extended_{weak}") for end in ends):
            return sympy.Dummy(**{sign: True}, zero=False)
    return sympy.Dummy(complex=True)


def _near(point: Any, side: str) -> Any:
    """What is known of a variable as it tends to a point."""
    if point.is_extended_positive or (point.is_extended_nonnegative and side == "+"):
        return sympy.Dummy(positive=True)
    if point.is_extended_negative or (point.is_extended_nonpositive and side == "-"):
        return sympy.Dummy(negative=True)
    return sympy.Dummy(real=True) if point.is_extended_real else sympy.Dummy(complex=True)
