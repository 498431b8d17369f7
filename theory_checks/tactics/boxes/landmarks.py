"""Guesses the exact point at which an inequality touches. Every guess is checked by whoever uses it."""

from collections.abc import Callable
from math import ceil, copysign, exp, floor, log, pi

from flint import fmpq

from ...terms.build import call
from ...terms.tree import PI, Expr, Number

_MOST_COMPLEX = 10**6


def simplest(low: float, high: float) -> fmpq:
    """The fraction with the least denominator between two numbers, by its continued fraction."""
    if low <= 0 <= high:
        return fmpq(0)
    if high < 0:
        return -simplest(-high, -low)
    if ceil(low) <= high:
        return fmpq(ceil(low))
    whole = floor(low)
    # A little slack ends the expansion where floats have no more to tell.
    return whole + 1 / simplest(1 / (high - whole), (1 + 1e-15) / (low - whole))


def _signed_root(square: Number) -> Expr:
    root = call("sqrt", abs(square.value))
    return root if square.value > 0 else -root


# Each family of constants: an increasing map that makes its members rational, and the way back.
_FAMILIES: tuple[tuple[Callable[[float], float], Callable[[Number], Expr]], ...] = (
    (lambda x: x, lambda number: number),
    (lambda x: x / pi, lambda number: number * PI),
    (lambda x: copysign(x * x, x), _signed_root),
    (log, lambda number: call("exp", number)),
    (exp, lambda number: call("log", number)),
)


def landmarks(low: float, high: float, irrational: bool = True) -> list[Expr]:
    """Simple constants that seem to lie between two numbers, the simplest first."""
    found = []
    for rank, (forth, back) in enumerate(_FAMILIES if irrational else _FAMILIES[:1]):
        try:
            fraction = simplest(*sorted((forth(low), forth(high))))
        except (ValueError, OverflowError):
            continue
        complexity = (abs(fraction.p) + fraction.q) * (2 if rank else 1)
        if not rank or (fraction and complexity < _MOST_COMPLEX):
            found.append((complexity, rank, back(Number(fraction))))
    return [constant for _, _, constant in sorted(found)]
