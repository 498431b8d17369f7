"""Exact work on polynomials: a program as a quotient of two, their real roots, and the Bernstein basis."""

from functools import lru_cache
from itertools import accumulate, pairwise
from math import comb, lcm
from operator import ne
from typing import Any

from flint import fmpq, fmpq_poly, fmpz, fmpz_poly

from ..budget import Budget
from .programs import Program
from .values import Undecided

_MOST_PRODUCTS, _MOST_BITS = 400_000, 100_000
_0, _ONE_MORE = fmpz(0), fmpz_poly([1, 1])


def quotients(program: Program, generators: list[Any], length: int | None = None) -> list[tuple[Any, Any]]:
    """Each place as a quotient in one of FLINT's rings. The denominator is not 0 where the program is defined."""
    found = rational_places(program, generators, length)
    if len(found) < len(program.instructions[:length]):
        raise Undecided("this is not a rational function")
    return [*found.values()]


def rational_places(program: Program, generators: list[Any], length: int | None = None) -> dict[int, tuple[Any, Any]]:
    """The same, for those of the first places that are rational functions."""
    one = generators[0] ** 0

    def times(first: Any, second: Any) -> Any:
        if second is one or not first:
            return first
        products = len(first) * len(second)
        if products > _MOST_PRODUCTS or first.leading_coefficient().height_bits() > _MOST_BITS:
            raise Undecided("the polynomial is too large")
        program.budget.spend(0.2 + products / 100)
        return first * second

    found = {place: (generator, one) for place, generator in enumerate(generators)}
    for place, (op, args, data) in enumerate(program.instructions[len(found) : length], len(found)):
        if None in (operands := [*map(found.get, args)]):
            continue
        top, bottom = a, b = found[args[0]] if args else (one, one)
        if op == "constant" and isinstance(data, fmpq):
            top = one * data
        elif op == "sum":
            top, bottom = one * data[1], one
            for (c, d), weight in zip(operands, data[0], strict=True):  # type: ignore[misc]
                if d is not bottom:
                    ours, theirs = bottom / (common := bottom.gcd(d)), d / common
                    top, bottom, c = times(top, theirs), times(bottom, theirs), times(c, ours)
                top = top + c * weight
        elif op in ("*", "/"):
            c, d = found[args[1]][:: 1 if op == "*" else -1]
            top, bottom = times(a, c), times(b, d)
        elif op == "power":
            for bit in bin(data)[3:]:
                top, bottom = times(top, top), times(bottom, bottom)
                top, bottom = (times(top, a), times(bottom, b)) if bit == "1" else (top, bottom)
        elif op == "polynomial" and b is one and isinstance(a, fmpq_poly) and a.is_gen():
            top = data
        elif op == "polynomial":
            top, bottom = one * 0, one
            for coefficient in reversed(data.coeffs()):
                top = times(top, a) + (bottom := times(bottom, b)) * coefficient
        else:
            continue
        found[place] = top, bottom
    return found


def squarefree(polynomial: fmpq_poly) -> fmpq_poly:
    return polynomial / polynomial.gcd(polynomial.derivative()) if polynomial else polynomial


def isolated_roots(polynomial: fmpq_poly, low: fmpq, high: fmpq, budget: Budget) -> list[tuple[fmpq, fmpq]]:
    """The roots of a squarefree polynomial strictly between the ends, in order, by Descartes' rule of signs.

    Each is given twice, or by two numbers around it that are neither roots nor ends.
    """
    roots, pending = [], [(low, high)] if low < high and polynomial.degree() > 0 else []
    while pending:
        start, end = pending.pop()
        middle = (start + end) / 2
        budget.spend(3 + polynomial.degree() ** 2 * (100 + middle.height_bits()) / 4000)
        on_unit = polynomial(fmpq_poly([start, end - start])).numer()
        signs = [c > _0 for c in fmpz_poly(on_unit.coeffs()[::-1])(_ONE_MORE).coeffs() if c]
        changes = sum(map(ne, signs, signs[1:]))  # The number of roots is this, or less by an even number.
        if changes == 1 and low < start and end < high and polynomial(start) and polynomial(end):
            roots.append((start, end))
        elif changes:
            roots += [] if polynomial(middle) else [(middle, middle)]
            pending += [(middle, end), (start, middle)]
    return sorted(roots)


def between_roots(roots: list[tuple[fmpq, fmpq]], low: fmpq, high: fmpq) -> list[fmpq]:
    """A point in each open interval that the roots leave."""
    return [(first[1] + second[0]) / 2 for first, second in pairwise([(low, low), *roots, (high, high)])]


@lru_cache(maxsize=1 << 8)
def bernstein_basis(n: int, a: int, b: int) -> tuple[tuple[tuple[int, ...], ...], int]:
    """Row k, over the integer, holds the Bernstein coefficients of x**k in degree n on the interval from a to b.

    The i-th is the mean of the products of k nodes, out of i at the high end and n - i at the low one.
    """
    ways = lcm(*(comb(n, k) for k in range(n + 1)))
    sums, rows = [1] * (n + 1), [(ways,) * (n + 1)]  # Each sum follows from the one with a low node for a high one.
    for k in range(1, n + 1):
        sums = [*accumulate([b * before - a * after for before, after in pairwise(sums)], initial=comb(n, k) * a**k)]
        rows.append(tuple(map((ways // comb(n, k)).__mul__, sums)))
    return tuple(rows), ways
