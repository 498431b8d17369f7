"""Deciding the relations that a property or an experiment returns."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from flint import acb, arb, ctx

from ...errors import InputError
from ...numerics.values import Undecided, Undefined, ball, narrowed
from ...refute.evaluation import decide, enclosure
from ...syntax.definitions import Definitions, definition_text, definitions_in
from ...syntax.reading import parse_formula
from ...terms.logic import conjuncts
from ...terms.tree import TRUE, Call, Expr, Kind, Symbol
from .entries import DOUBLE_BITS, MASKED, Entry, Float
from .findings import Relation

_DIGITS_OF_A_DOUBLE = 9
"""How many digits of a double count as right. A more precise type keeps the same share of its own."""

Values = Mapping[str, Entry]


class Truth(IntEnum):
    """From worst to best."""

    FALSE = 0
    FALSE_IN_FLOATS = 1
    UNDEFINED = 2
    UNDECIDED = 3
    PLAUSIBLE = 4
    TRUE = 5


@dataclass(frozen=True)
class Instance:
    """A relation at one entry of its values."""

    outcome: Truth
    text: str
    values: Mapping[str, Any]


class Relations:
    """Decides relations, parsing each once."""

    def __init__(self, definitions: Definitions) -> None:
        self._definitions = definitions
        self._formulas: dict[tuple[str, tuple[Symbol, ...]], Expr] = {}

    def decide(self, text: str, values: Values) -> Instance:
        key = text, tuple(Symbol(name, kind_of(value)) for name, value in values.items())
        if key not in self._formulas:
            self._formulas[key] = parse_formula(*key, self._definitions)
        return Instance(_outcome(self._formulas[key], values), text, values)

    def texts(self) -> list[str]:
        return list(dict.fromkeys(text for text, _ in self._formulas))

    def definitions(self) -> list[str]:
        printed = [parse_formula(text, symbols, self._definitions, printed=True) for text, symbols in self._formulas]
        return [definition_text(used) for used in definitions_in(*printed)]


def entries(relation: Relation) -> Iterator[Values | None]:
    """The values at each entry of the broadcast arrays, or ``None`` where one of them is masked."""
    try:
        shape = np.broadcast_shapes(*(array.shape for array in relation.values.values()))
    except ValueError:
        shapes = ", ".join(f"{name} has shape {array.shape}" for name, array in relation.values.items())
        raise InputError(f"The values do not pair up: {shapes}", "Give them one shape.", relation.text) from None
    arrays = {name: np.broadcast_to(array, shape) for name, array in relation.values.items()}
    for index in np.ndindex(shape):
        values = {name: array[index] for name, array in arrays.items()}
        yield None if any(value is MASKED for value in values.values()) else values


def kind_of(entry: Entry) -> Kind:
    return Kind.INTEGER if isinstance(entry, int) else Kind.COMPLEX if isinstance(exactly(entry), acb) else Kind.REAL


def exactly(entry: Entry) -> Any:
    """The number that an entry stands for, if it is taken at its word."""
    return entry.value if isinstance(entry, Float) else entry


def _outcome(formula: Expr, values: Values) -> Truth:
    point = {name: exactly(value) for name, value in values.items()}
    if not all(value.is_finite() for value in point.values() if isinstance(value, arb | acb)):
        return Truth.UNDEFINED
    point = {name: narrowed(value) if isinstance(value, acb) else value for name, value in point.items()}
    # Each part is judged by its own values, so that a float beside it does not excuse an exact one.
    outcome = Truth.TRUE
    for part in conjuncts(formula):
        outcome = min(outcome, _outcome_of_part(part, point, values))
        if outcome is Truth.FALSE:
            break
    return outcome


def _outcome_of_part(formula: Expr, point: Mapping[str, Any], values: Values) -> Truth:
    in_floats = bool(_floats_in(formula, values))
    truth = decide(formula, point)
    if truth is not None and not in_floats:
        return Truth.TRUE if truth else Truth.FALSE
    if truth or decide(_forgiving_rounding(formula, point, values), point):
        return Truth.PLAUSIBLE
    return Truth.UNDECIDED if truth is None else Truth.FALSE_IN_FLOATS


def _floats_in(formula: Expr, values: Values) -> dict[str, Float]:
    return {symbol.name: value for symbol in formula.free if isinstance(value := values[symbol.name], Float)}


def _forgiving_rounding(formula: Expr, point: Mapping[str, Any], values: Values) -> Expr:
    """The formula with ``True`` for each ``==`` and ``<=`` that holds to rounding."""
    if formula.op in ("and", "or"):
        return Call(formula.op, tuple(_forgiving_rounding(part, point, values) for part in formula.args))
    return TRUE if formula.op in ("==", "<=") and _holds_to_rounding(formula, point, values) else formula


def _holds_to_rounding(relation: Expr, point: Mapping[str, Any], values: Values) -> bool:
    """The sides agree in their leading digits, and the errors of the floats and balls can account for the rest."""
    floats = _floats_in(relation, values)
    given = (point[symbol.name] for symbol in relation.free)
    if not floats and all(value.is_exact() for value in given if isinstance(value, arb | acb)):
        return False
    precise = [value.bits for value in floats.values()]
    bits = DOUBLE_BITS if any(value.is_double for value in floats.values()) else max([DOUBLE_BITS, *precise])
    with ctx.workprec(bits + 200):
        try:
            left, right = (ball(enclosure(side, point)) for side in relation.args)
            written = [abs(ball(enclosure(term, {}))) for term in _constant_terms(relation)]
        except (Undecided, Undefined):
            return False
        if relation.op == "<=" and not (isinstance(left, arb) and isinstance(right, arb)):
            return False
        if not abs(left - right) <= _tolerance(bits) * abs(right):
            return False
        if any(size > 0 and not 2 * abs(left - right) < size for size in written):
            return False  # As in a <= b + 1e-15: rounding must not swallow what the author wrote.
        blurred = {name: _blurred(ball(value.value), _tolerance(value.bits)) for name, value in floats.items()}
    return decide(relation, {**point, **blurred}) is not False


def _constant_terms(relation: Expr) -> Iterator[Expr]:
    return (term for side in relation.args if side.op == "+" for term in side.args if not term.free)


def _tolerance(bits: int) -> arb:
    return arb(10) ** -(_DIGITS_OF_A_DOUBLE * max(bits, DOUBLE_BITS) // DOUBLE_BITS)


def _blurred(value: arb | acb, tolerance: arb) -> arb | acb:
    error = arb(0, (tolerance * abs(value)).upper())
    return value + (error if isinstance(value, arb) or value.imag.is_zero() else acb(error, error))
