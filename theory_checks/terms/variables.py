"""A variable with its domain."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from .sets import COMPLEXES, between, constraints, ends, integer_range, interval
from .signatures import INTERVALS
from .text import to_text
from .tree import INFINITIES, INFINITY, MINUS_INFINITY, Expr, Kind, Number, Symbol


@dataclass(frozen=True)
class Variable:
    """A number between two ends, or a member of a ``space``. An infinite end is open."""

    symbol: Symbol
    low: Expr = MINUS_INFINITY
    high: Expr = INFINITY
    low_open: bool = True
    high_open: bool = True
    space: Expr | None = None

    @classmethod
    def closed(cls, symbol: Symbol, low: Expr, high: Expr) -> "Variable":
        return cls(symbol, low, high, low in INFINITIES, high in INFINITIES)

    @classmethod
    def within(cls, symbol: Symbol, domain: Expr) -> "Variable":
        if domain.op in INTERVALS:
            low, high = domain.args
            return cls(symbol, low, high, domain.op[0] == "(" or low in INFINITIES, domain.op[1] == ")")
        if symbol.kind > Kind.COMPLEX:
            return cls(symbol, space=domain)
        return cls.closed(symbol, *ends(domain))

    @property
    def domain(self) -> Expr:
        if self.space or self.symbol.kind is Kind.COMPLEX:
            return self.space or COMPLEXES
        if self.symbol.kind is Kind.INTEGER:
            first = self.low + 1 if self.low_open and self.low not in INFINITIES else self.low
            return integer_range(first, self.high - 1 if self.high_open and self.high not in INFINITIES else self.high)
        return interval(self.low, self.high, self.low_open, self.high_open)

    @property
    def has_plain_ends(self) -> bool:
        """Whether each is a rational or infinite."""
        low, high = self.low, self.high
        return (type(low) is Number or low in INFINITIES) and (type(high) is Number or high in INFINITIES)

    @property
    def dimension(self) -> Expr | None:
        return self.space.args[1] if self.space and self.space.op == "vectors" else None

    @property
    def bounds(self) -> tuple[Expr, ...]:
        """What puts the symbol in the domain: for a number, its finite ends as relations."""
        if self.space:
            return constraints(self.symbol, self.space)
        return between(self.symbol, self.low, self.high, self.low_open, self.high_open)

    def map(self, change: Callable[[Expr], Expr]) -> "Variable":
        return replace(self, low=change(self.low), high=change(self.high), space=self.space and change(self.space))

    def __str__(self) -> str:
        return f"{self.symbol.name} in {to_text(self.domain)}"
