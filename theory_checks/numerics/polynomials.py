"""Exact work on polynomials: a program as a quotient of two, their real roots, and the Bernstein basis."""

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
    one = generators[0] ** 0

    def times(first: Any, second: Any) -> Any:
        if second is one or not first:
            return first
        if len(first) * len(second) > _MOST_PRODUCTS or first.leading_coefficient().height_bits() > _MOST_BITS:
            raise Undecided("the polynomial is too large")
        program.budget.spend(0.2 + len(first) * len(second) / 100)
        return first * second

    found = [(generator, one) for generator in generators]
    for op, args, data in program.instructions[len(found) : length]:
        top, bottom = a, b = found[args[0]] if args else (one, one)
        if op == "constant" and isinstance(data, fmpq):
            top = one * data
        elif op == "sum":
            top, bottom = one * data[1], one
            for (c, d), weight in zip(map(found.__getitem__, args), data[0], strict=True):
                ours, theirs = (one, one) if bottom is d else (bottom / (common := bottom.gcd(d)), d / common)
                top, bottom = times(top, theirs) + times(c, ours) * weight, times(bottom, theirs)
        elif op in ("*", "/"):
            top, bottom = map(times, (a, b), found[args[1]][:: 1 if op == "*" else -1])
        elif op == "power":
            for bit in bin(data)[3:]:
                top, bottom = times(top, top), times(bottom, bottom)
                top, bottom = (times(top, a), times(bottom, b)) if bit == "1" else (top, bottom)
        elif op == "polynomial":
            top, bottom = one * 0, one
            for coefficient in reversed(data.coeffs()):
                top = times(top, a) + (bottom := times(bottom, b)) * coefficient
        else:
            raise Undecided("this is not a rational function")
        found.append((top, bottom))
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


def bernstein_basis(n: int, low: fmpq, high: fmpq) -> tuple[list[list[int]], int]:
    """Row k, over the integer, holds the Bernstein coefficients of x**k in degree n on the interval.

    The i-th is the mean of the products of k nodes, out of i at the high end and n - i at the low one.
    """
    d, ways = lcm(int(low.q), int(high.q)), lcm(*(comb(n, k) for k in range(n + 1)))
    a, b = int((low * d).p), int((high * d).p)
    rows = [[1] * (n + 1)]  # The sums of those products, each from the one with a low node for a high one.
    for k in range(1, n + 1):
        steps = (b * before - a * after for before, after in pairwise(rows[-1]))
        rows.append([*accumulate(steps, initial=comb(n, k) * a**k)])
    scales = (ways // comb(n, k) * d ** (n - k) for k in range(n + 1))
    return [[each * scale for each in row] for row, scale in zip(rows, scales, strict=True)], ways * d**n
