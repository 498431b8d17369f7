"""Cuts the orthant into cones, on each of which one of some forms is plainly not negative.

A cut compares two coordinates, and puts their difference in place of the larger. That is the method of successive
difference substitution, one pair at a time. A cone is settled once AM-GM makes up for each negative coefficient.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import combinations, islice, permutations
from math import log2
from operator import add, sub
from typing import NamedTuple, TypeAlias

from flint import fmpq, fmpq_mpoly, fmpz_mat

from ..context import Context

Powers: TypeAlias = tuple[int, ...]
Order: TypeAlias = tuple[int, ...]
_MOST_NEGATIVE, _MOST_ORDERS, _DEEPEST = 60, 720, 12
_MOST_PASSES, _MOST_LINES = 5, 12
_IMPORTING_SCIPY = 30_000


class Square(NamedTuple):
    """``weight*(sqrt(first) - ratio*sqrt(second))**2``, for two monomials whose product is a square."""

    weight: fmpq
    first: Powers
    ratio: fmpq
    second: Powers


class Settled(NamedTuple):
    """The forms times the multipliers add up to these squares and terms. No coefficient of any is negative.

    The multipliers are listed by the positions of the forms, and the first of them is 1.
    """

    multipliers: dict[int, dict[Powers, fmpq]]
    squares: list[Square]
    terms: dict[Powers, fmpq]


class Cut(NamedTuple):
    """The two parts are where ``x[i] - ratio*x[j]`` stands for ``x[i]``, and where its negative stands for ``x[j]``."""

    i: int
    j: int
    ratio: fmpq
    parts: "tuple[Cover, Cover]"


Cover: TypeAlias = Settled | Cut


class Negative(Exception):
    """There is a point where all the forms are negative."""


def terms_of(form: fmpq_mpoly) -> dict[Powers, fmpq]:
    return {tuple(map(int, powers)): c for powers, c in form.terms()}


def symmetries(forms: Sequence[fmpq_mpoly]) -> list[dict[int, Order]]:
    """For each k, the variables that can take the k-th place while those before stay, each with such an order."""
    tables, n = [*map(terms_of, forms)], forms[0].context().nvars()

    def keeps(order: Order) -> bool:
        return all(table.get(tuple(m[i] for i in order)) == c for table in tables for m, c in table.items())

    def orders(k: int, j: int) -> Iterator[Order]:
        others = [*range(j + 1, n), *range(k, j)]
        return ((*range(k), j, *rest) for rest in islice(permutations(others), _MOST_ORDERS))

    return [{j: order for j in range(k + 1, n) if (order := next(filter(keeps, orders(k, j)), None))} for k in range(n)]


def edges_of(forms: Sequence[fmpq_mpoly]) -> list[tuple[int, int]]:
    """The pairs of variables that are worth comparing: those with equal weights in each way of being homogeneous."""
    n = forms[0].context().nvars()
    steps = [[a - b for a, b in zip(m, form.monomial(0), strict=True)] for form in forms for m in form.monoms()]
    weights = fmpz_mat(steps).nullspace()[0].tolist()
    pairs = [*combinations(range(n), 2)]
    return [(i, j) for i, j in pairs if weights[i] == weights[j]] or pairs


def sides(i: int, j: int, ratio: fmpq, variables: Sequence[fmpq_mpoly]) -> list[list[fmpq_mpoly]]:
    """For each part of a cut, the old coordinates in the new."""
    first, second = list(variables), list(variables)
    first[i], second[j] = variables[i] + ratio * variables[j], (variables[i] + variables[j]) / ratio
    return [first, second]


class Search:
    """``room`` is how many terms the settled forms may have in all, as the kernel must check each."""

    def __init__(self, edges: list[tuple[int, int]], room: float, context: Context) -> None:
        self.edges, self.room, self.context, self.budget = edges, room, context, context.budget

    def cover(self, forms: Sequence[fmpq_mpoly], depth: int = 0) -> Cover | None:
        n = forms[0].context().nvars()
        points = [[1] * n, *([int(i == k) for i in range(n)] for k in range(n))]
        if any(all(form(*point) < 0 for form in forms) for point in points):
            raise Negative
        for multipliers, form in self._sums(forms):
            if found := self._absorbed(form):
                self.room -= len(form)
                return Settled(multipliers, *found) if self.room >= 0 else None
        if (least := 2 * min(map(len, forms))) > self.room:
            self.room -= least
        if depth == _DEEPEST or self.room < 0:
            return None
        options = ((cut, self._parts(forms, *cut)) for cut in self._cuts(forms))
        cut, parts = min(options, key=lambda option: sum(min(map(_badness, part)) for part in option[1]))
        first = self.cover(parts[0], depth + 1)
        second = first and self.cover(parts[1], depth + 1)
        return Cut(*cut, (first, second)) if first and second else None

    def _sums(self, forms: Sequence[fmpq_mpoly]) -> Iterator[tuple[dict[int, dict[Powers, fmpq]], fmpq_mpoly]]:
        """Each form, and then the highest plus multiples of the others, for where only a curve parts their regions."""
        ring, order = forms[0].context(), sorted(range(len(forms)), key=lambda i: forms[i].total_degree())
        one = terms_of(ring.constant(1))
        yield from (({i: one}, forms[i]) for i in order)
        *others, highest = order
        if others and len(first := forms[highest]) <= self.room:
            self.context.afford_once("highs", _IMPORTING_SCIPY)
            self.context.afford(500 + len(first) * sum(len(forms[i]) for i in others) / 10)
            from .multipliers import multipliers_for

            weights = multipliers_for(terms_of(first), [terms_of(forms[i]) for i in others])
            if found := {i: terms for i, terms in zip(others, weights, strict=False) if terms}:
                yield {highest: one, **found}, first + sum(forms[i] * ring.from_dict(found[i]) for i in found)

    def _parts(self, forms: Sequence[fmpq_mpoly], i: int, j: int, ratio: fmpq) -> list[list[fmpq_mpoly]]:
        self.budget.spend(sum(10 + len(form) * 0.6 for form in forms))
        return [[form.compose(*side) for form in forms] for side in sides(i, j, ratio, forms[0].context().gens())]

    def _cuts(self, forms: Sequence[fmpq_mpoly]) -> Iterator[tuple[int, int, fmpq]]:
        """A zero on an edge must become a corner. Other edges are cut in the middle, or among the negative terms."""
        form = min(forms, key=_badness)
        negative = [m for m, c in form.terms() if c < 0]
        for i, j in self.edges:
            upper, lower = (sum(int(m[k]) for m in negative) for k in (i, j))
            ratios = {fmpq(1), fmpq(2) ** round(log2(upper / lower)) if upper and lower else fmpq(1)}
            yield from ((i, j, ratio) for ratio in _zeros_on_edge(form, i, j) or sorted(ratios))

    def _absorbed(self, form: fmpq_mpoly) -> tuple[list[Square], dict[Powers, fmpq]] | None:
        """Each negative term draws on pairs of positive ones that it lies between. One left short then goes first."""
        self.budget.spend(5 + len(form) / 10)
        if sum(c < 0 for c in form.coeffs()) > _MOST_NEGATIVE:
            return None
        given = terms_of(form)
        negative = sorted((m for m, c in given.items() if c < 0), key=given.__getitem__, reverse=True)
        lines = cache(partial(self._lines, given))
        for _ in range(_MOST_PASSES):
            terms, squares = dict(given), list[Square]()
            for middle in negative:
                for line in lines(middle):
                    squares += _drawn(terms, line) if terms[line[0]] and terms[line[-1]] and terms[middle] else ()
                if terms[middle]:
                    break
            else:
                return squares, {m: c for m, c in terms.items() if c}
            if middle == negative[0]:
                break
            negative.sort(key=middle.__ne__)
        return None

    def _lines(self, terms: dict[Powers, fmpq], middle: Powers) -> list[list[Powers]]:
        """Monomials in equal steps, with one before the middle and up to three after. The strongest ends come first."""
        self.budget.spend(len(terms) / 3)
        found = []
        for first, c in terms.items():
            step, line = [*map(sub, middle, first)], [first, middle]
            for q in (1, 2, 3) if c > 0 else ():
                if min(last := tuple(map(add, line[-1], step))) < 0:
                    break
                line = [*line, last]
                if terms.get(last, 0) > 0 and (q > 1 or first < middle):
                    found.append((log2(q + 1) + (q * _log2(c / q) + _log2(terms[last])) / (q + 1), line))
        return [line for _, line in sorted(found, reverse=True)[:_MOST_LINES]]


def _log2(value: fmpq) -> float:
    return log2(int(value.p)) - log2(int(value.q))


def _drawn(terms: dict[Powers, fmpq], line: list[Powers]) -> list[Square]:
    """Takes ``q - (q + 1)*t + t**(q + 1)`` off the terms, which is ``(1 - t)**2*(q + (q - 1)*t + ...)``."""
    first, middle, last, q = line[0], line[1], line[-1], len(line) - 2
    ratio = _near_root(q * terms[last] / terms[first], q + 1)
    weight = min(terms[first] / q, terms[last] / ratio ** (q + 1), -terms[middle] / ((q + 1) * ratio))
    terms[first] -= weight * q
    terms[middle] += weight * (q + 1) * ratio
    terms[last] -= weight * ratio ** (q + 1)
    return [Square(weight * (q - k) * ratio**k, line[k], ratio, line[k + 2]) for k in range(q)]


def _badness(form: fmpq_mpoly) -> float:
    return sum(c < 0 for c in form.coeffs()) / max(1, len(form))


def _zeros_on_edge(form: fmpq_mpoly, i: int, j: int) -> list[fmpq]:
    """The positive rational values of ``x[i]/x[j]`` where the form touches 0, if the other variables are 0."""
    edge = form.subs({k: int(k == j) for k in range(form.context().nvars()) if k != i})
    repeated = edge.gcd(edge.derivative(i))
    lines = [factor.coeffs() for factor, _ in repeated.factor()[1] if factor.total_degree() == 1]
    return [-line[1] / line[0] for line in lines if line[1:] and line[0] * line[1] < 0]


def _near_root(value: fmpq, n: int) -> fmpq:
    """The n-th root if it is rational, or else a short fraction near it."""
    if (root := fmpq(value.p.root(n), value.q.root(n))) ** n == value:
        return root
    unit = fmpq(2) ** ((value.p.bit_length() - value.q.bit_length()) // n - 5)
    return (value / unit**n).floor().root(n) * unit
