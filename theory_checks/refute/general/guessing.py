"""Guesses a formula for a sequence from its first terms. The kernel checks the guess."""

from collections.abc import Iterator

from flint import fmpq, fmpq_mat, fmpq_poly

from ...terms.tree import ONE, Expr, Number, Symbol
from .functions import combination

_HIGHEST_ORDER, _HIGHEST_DEGREE = 4, 3


def guessed(terms: list[fmpq], first: int, k: Symbol) -> Expr | None:
    """A sum of geometric terms, or a rational function, that gives ``terms`` from the index ``first`` on."""
    if not any(terms):
        return Number(0)
    return next(_geometric(terms, first, k), None) or next(_rational(terms, first, k), None)


def _solution(rows: list[list[fmpq]]) -> list[fmpq] | None:
    """The one solution of linear equations, whose right sides are the last column."""
    reduced, rank = fmpq_mat(rows).rref()
    count = len(rows[0]) - 1
    is_unique = rank == count and all(reduced[i, i] == 1 for i in range(count))
    return [reduced[i, count] for i in range(count)] if is_unique and len(rows) > count + 1 else None


def _geometric(terms: list[fmpq], first: int, k: Symbol) -> Iterator[Expr]:
    for order in range(1, _HIGHEST_ORDER + 1):
        if weights := _solution([terms[i : i + order + 1] for i in range(len(terms) - order)]):
            roots = fmpq_poly([*(-weight for weight in weights), 1]).roots()
            basis = [(root, power) for root, count in roots if root != 0 for power in range(count)]
            rows = [[*(fmpq(n) ** j * r**n for r, j in basis), term] for n, term in enumerate(terms, first)]
            if basis and (factors := _solution(rows)):
                parts = ((k**j if j else ONE) * (Number(r) ** k if r != 1 else ONE) for r, j in basis)
                yield combination(*zip(map(Number, factors), parts, strict=True))


def _rational(terms: list[fmpq], first: int, k: Symbol) -> Iterator[Expr]:
    for above, below in ((a, b) for b in range(1, _HIGHEST_DEGREE + 1) for a in range(_HIGHEST_DEGREE + 1)):
        rows = [
            [*(fmpq(n) ** j for j in range(above + 1)), *(-term * n**j for j in range(below)), term * n**below]
            for n, term in enumerate(terms, first)
        ]
        if factors := _solution(rows):
            top, bottom = (
                combination(*((Number(c), k**j if j else ONE) for j, c in reversed(list(enumerate(each)))))
                for each in (factors[: above + 1], [*factors[above + 1 :], fmpq(1)])
            )
            yield top / bottom
