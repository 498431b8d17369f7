"""Expectations, vectors, extrema and unnamed constants, by reduction to scalar statements. See docs/probability.md."""

from collections.abc import Iterator

from ..engine.scalar import Hints
from ..syntax.reading import parse_value
from ..terms.statement import Statement
from ..verdict import Evidence
from .checking import Check
from .constants import evidence_for_constants, with_values
from .shapes import without_shapes

__all__ = ["Check", "as_checked", "evidence_for", "without_shapes"]


def evidence_for(statement: Statement, hints: Hints = ()) -> Iterator[Evidence]:
    """As for a scalar statement. A single point cannot refute every constant, so ``exists`` has no use for hints."""
    return evidence_for_constants(statement) if statement.constants else Check(statement).evidence(hints)


def as_checked(statement: Statement, evidence: Evidence) -> Statement:
    """The statement with the constants that the evidence names."""
    symbols = (constant.symbol for constant in statement.constants)
    return with_values(statement, {symbol: parse_value(evidence.values[symbol.name]) for symbol in symbols})
