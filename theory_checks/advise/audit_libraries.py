"""Asks SymPy and mpmath what the sides of a proved equation come to. Either library can err."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import mpmath as mp
import sympy
from flint import fmpq

from ..refute.second_opinion import opinion
from ..suite.results import Row
from ..syntax.reading import parse_value
from ..syntax.to_sympy import to_sympy
from ..terms.build import replace
from ..terms.logic import conjuncts
from ..terms.statement import Statement
from ..terms.tree import INFINITIES, INFINITY, Binder, Expr, I, Kind, Number, Symbol, as_integer

Point = Mapping[Symbol, Expr]
_BITS = (70, 110)
_TOLERANCE, _NOISE = 1e-9, 1e-25


def opinions(library: str, statement: Statement, points: Sequence[Mapping[str, str]]) -> Iterator[Row]:
    """The library's opinion so far, after each point at which it has one."""
    for texts in points:
        point = {symbol: parse_value(texts[symbol.name]) for symbol in statement.symbols}
        for equation in (part for part in conjuncts(statement.formula) if part.op == "=="):
            with suppress(Exception), mp.workprec(_BITS[-1]):  # Each library gives up with errors of many kinds.
                left, right = (LIBRARIES[library](side, point) for side in equation.args)
                if not _are_close(left, right):
                    place = f"at {', '.join(map(' = '.join, texts.items()))}, " * bool(texts)
                    values = f"{mp.nstr(left, 12)} and {mp.nstr(right, 12)}"
                    yield {"opinion": "disagrees", "text": f"{place}{library} makes the sides of {equation} {values}"}
                    return
                yield {"opinion": "agrees"}


def _are_close(first: Any, second: Any, tolerance: float = _TOLERANCE) -> bool:
    if mp.isinf(first) or mp.isinf(second):
        return first == second
    return abs(first - second) <= tolerance * max(abs(first), abs(second)) + _NOISE


def _by_sympy(side: Expr, point: Point) -> Any:
    """In closed form only: SymPy's numerical sums and integrals are mpmath's."""
    value = to_sympy(side, {symbol: to_sympy(value, {}) for symbol, value in point.items()}).doit()
    if value.has(sympy.Sum, sympy.Product, sympy.Integral, sympy.Limit, sympy.nan, sympy.zoo):
        raise ValueError("SymPy has no value")
    real, imaginary = (mp.mpf(sympy.Float(part, 40)) for part in value.evalf(40, chop=1e-60).as_real_imag())
    return mp.mpc(real, imaginary) if imaginary else real


def _by_mpmath(side: Expr, point: Point) -> Any:
    """Only a value that stays put as the precision grows: mpmath does not say when it has failed to converge."""
    values = []
    for bits in _BITS:
        with mp.workprec(bits):
            values.append(_numerically(side, point))
    if not _are_close(values[0], values[1], _TOLERANCE / 1000):
        raise ValueError("mpmath has no value")
    return values[-1]


def _numerically(node: Expr, point: Point) -> Any:
    operators: dict[Expr, Expr] = {each: _exactly(_operator(each, point)) for each in _outermost_operators(node)}
    return opinion(replace(node, operators) if operators else node, point, mp.mp.prec)


def _outermost_operators(node: Expr) -> set[Binder]:
    return {node} if isinstance(node, Binder) else set().union(*map(_outermost_operators, node.args))


def _operator(node: Binder, point: Point) -> Any:
    def body(x: Any) -> Any:
        return _numerically(node.body, {**point, node.variable: _exactly(x)})

    first, second = (
        (mp.inf if arg is INFINITY else -mp.inf) if arg in INFINITIES else _numerically(arg, point) for arg in node.args
    )
    match node.op:
        case "Sum" | "Product" if mp.isinf(first) or mp.isinf(second):
            return (mp.nsum if node.op == "Sum" else mp.nprod)(body, [first, second])
        case "Sum" | "Product":
            return (mp.fsum if node.op == "Sum" else mp.fprod)(map(body, range(int(first), int(second) + 1)))
        case "Integral":
            return mp.quad(body, [first, second])
        case "Derivative":
            return mp.diff(body, first, int(second))
        case "Limit":
            side = -1 if as_integer(node.args[1]) == -1 and not mp.isinf(first) else 1
            return mp.limit(body, first, direction=side, exp=node.variable.kind is not Kind.INTEGER)
    raise ValueError(f"mpmath has no {node.op}")


def _exactly(value: Any) -> Expr:
    real, imaginary = (Number(fmpq(*map(int, mp.libmp.to_rational(part)))) for part in mp.mpc(value)._mpc_)
    if not mp.isfinite(value):
        raise ValueError("mpmath has no value")
    return real + imaginary * I if imaginary.value else real


LIBRARIES: dict[str, Callable[[Expr, Point], Any]] = {"SymPy": _by_sympy, "mpmath": _by_mpmath}
