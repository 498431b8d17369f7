"""Deciding the relations that a property or an experiment returns."""

import numbers
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from typing import Any

import numpy as np
from flint import acb, arb, ctx, fmpq, fmpz

from ..evaluate import Undecided, Undefined, decide, enclosure
from ..findings import Relation
from ..language import Definitions, InputError, parse_formula
from ..language.definitions import definition_text, definitions_in
from ..language.parser import Parser
from ..language.tree import Expr, Kind, Symbol

_RELATIVE_ROUNDING = 1e-9
_ABSOLUTE_ROUNDING = 1e-12
_KINDS = {int: Kind.INTEGER, complex: Kind.COMPLEX, acb: Kind.COMPLEX} | dict.fromkeys(
    (Fraction, float, arb), Kind.REAL
)
_BALLS: dict[type, Any] = {float: arb, complex: acb}


class Outcome(Enum):
    FALSE = 0
    FALSE_IN_FLOATS = 1
    UNDECIDED = 2
    PLAUSIBLE = 3
    TRUE = 4


@dataclass(frozen=True)
class Instance:
    """A relation at one entry of its values."""

    outcome: Outcome
    text: str
    values: Mapping[str, Any]


class Relations:
    """Decides relations, parsing each once."""

    def __init__(self, definitions: Definitions) -> None:
        self._definitions = definitions
        self._formulas: dict[tuple[str, tuple[Symbol, ...]], Expr] = {}

    def decide(self, relation: Relation) -> Iterator[Instance]:
        for values in _entries(relation):
            key = relation.text, tuple(Symbol(name, _KINDS[type(value)]) for name, value in values.items())
            if key not in self._formulas:
                self._formulas[key] = parse_formula(*key, self._definitions)
            yield Instance(_outcome(self._formulas[key], values), relation.text, values)

    def texts(self) -> list[str]:
        return list(dict.fromkeys(text for text, _ in self._formulas))

    def definitions(self) -> list[str]:
        printed = [
            Parser(text, {s.name: s for s in symbols}, self._definitions, True) for text, symbols in self._formulas
        ]
        return [definition_text(used) for used in definitions_in(*(parser.formula() for parser in printed))]


def _entries(relation: Relation) -> Iterator[dict[str, Any]]:
    arrays = {name: np.asarray(value, dtype=object) for name, value in relation.values.items()}
    try:
        shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
    except ValueError:
        shapes = ", ".join(f"{name} has shape {array.shape}" for name, array in arrays.items())
        raise InputError(f"The values do not pair up: {shapes}", "Give them one shape.", relation.text) from None
    arrays = {name: np.broadcast_to(array, shape) for name, array in arrays.items()}
    for index in np.ndindex(shape):
        yield {name: _number(name, array[index]) for name, array in arrays.items()}


def _number(name: str, value: Any) -> Any:
    if isinstance(value, numbers.Integral | fmpz | np.bool_):
        return int(value)
    if isinstance(value, numbers.Rational | fmpq):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, arb | acb):
        return value
    if isinstance(value, numbers.Complex):
        return float(value) if isinstance(value, numbers.Real) else complex(value)
    raise InputError(f"{name} is a {type(value).__name__}, not a number", "Pass an int, Fraction, arb, acb or float.")


def _outcome(formula: Expr, values: Mapping[str, Any]) -> Outcome:
    in_floats = any(isinstance(value, float | complex) for value in values.values())
    point = {name: _BALLS.get(type(value), lambda exact: exact)(value) for name, value in values.items()}
    finite = all(value.is_finite() for value in point.values() if isinstance(value, arb | acb))
    truth = decide(formula, point) if finite else None
    if truth is not None and not in_floats:
        return Outcome.TRUE if truth else Outcome.FALSE
    if truth or (finite and _holds_to_rounding(formula, point)):
        return Outcome.PLAUSIBLE
    return Outcome.FALSE_IN_FLOATS if in_floats else Outcome.UNDECIDED


def _holds_to_rounding(formula: Expr, point: Mapping[str, Any]) -> bool:
    if formula.op in ("and", "or"):
        parts = (decide(part, point) or _holds_to_rounding(part, point) for part in formula.args)
        return all(parts) if formula.op == "and" else any(parts)
    if formula.op not in ("==", "<="):
        return False
    with ctx.workprec(256):
        try:
            left, right = (acb(enclosure(side, point)) for side in formula.args)
        except (Undecided, Undefined):
            return False
        return bool(abs(left - right) <= (_RELATIVE_ROUNDING * abs(right)).max(arb(_ABSOLUTE_ROUNDING)))
