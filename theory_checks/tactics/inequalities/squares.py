"""Nonlinear arithmetic by a semidefinite programme: sums of squares times products of facts."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import combinations, combinations_with_replacement
from math import comb

from flint import fmpq

from ...budget import Budget
from ...kernel.theorem import Theorem
from ...polynomial.sparse import Monomial, Terms, monomial_product
from ...terms.tree import Expr
from ..context import Context, Stuck
from ..linear import Row
from .constraints import UNIT, Constraints, any_real, constraints_on, times

_EXTRA_DEGREES = (0, 1, 2, 4)
_MOST_MONOMIALS, _MOST_BLOCKS = 3100, 64
_IMPORTING_CLARABEL = 20_000
Basis = tuple[Row, list[Monomial]]


def by_sums_of_squares(context: Context, goal: Expr) -> Theorem | None:
    known = constraints_on(context, goal)
    if (
        not known.denial
        or all(known.degree(row.form) <= 1 for row in (*known.rows, known.denial))
        or known.have_a_solution
    ):
        return None
    for position, extra in enumerate(_EXTRA_DEGREES):
        context.deeper(position)
        if weights := context.once((by_sums_of_squares, goal, extra), partial(_weights, known, known.denial, extra)):
            return known.concluded(weights)
    return None


def _weights(known: Constraints, denial: Row, extra: int) -> list[tuple[fmpq, Row]] | None:
    context, atoms = known.context, sorted(known.units)
    degree = max(known.degree(denial.form), min(4, max(known.degree(row.form) for row in (UNIT, *known.rows)))) + extra
    is_homogeneous = all(len({*map(known.degree_of, row.form.terms)}) == 1 for row in (denial, *known.rows))
    if comb(len(atoms) + degree - is_homogeneous, degree) > _MOST_MONOMIALS:
        raise Stuck

    def monomials(room: int, step: int = 1) -> list[Monomial]:
        """Those whose power ``step`` has a degree that fits."""
        degrees = [n for n in range(room // step + 1) if not is_homogeneous or n * step == room]
        choices = (choice for n in degrees for choice in combinations_with_replacement(atoms, n))
        return [tuple((a, known.units[a] * choice.count(a)) for a in dict.fromkeys(choice)) for choice in choices]

    bases = [(row, monomials(degree - known.degree(row.form), 2)) for row in _products(known, denial, degree)]
    room = degree - known.degree(denial.form)
    positive = [row for m in monomials(room) if (row := known.monomial(m)) and row.relation == "<"]
    strict = [times(denial, row) for row in positive] + [row for row, _ in bases if row.relation == "<"]
    if 2 * known.degree(denial.form) <= degree:
        strict.append(times(denial, denial))
    bases = [(row._replace(relation="<="), basis) for row, basis in bases if basis != [()] or row.relation != "<"]
    bases += [(row, [()]) for row in {row.form: row for row in strict if row.relation == "<"}.values()]
    equations = [row for row in (denial, *known.rows) if row.relation == "=="]
    multiples = [(row, m) for row in equations for m in monomials(degree - known.degree(row.form))]
    free = [_multiple(row, m) for row, m in multiples]
    context.afford(sum(len(basis) ** 2 * len(row.form.terms) for row, basis in bases) / 2)
    bases = _pruned(bases, {monomial for terms in free for monomial in terms}, context.budget)
    if not any(row.relation == "<" for row, _ in bases):
        return None
    context.afford_once("clarabel", _IMPORTING_CLARABEL)
    from ..semidefinite import Block, vanishing_sum

    blocks = [Block(len(basis), cache(partial(_entry, row, basis)), row.relation == "<") for row, basis in bases]
    if not (solution := vanishing_sum(blocks, free, context.afford)):
        return None
    found = [
        (weight / _size(row), row if basis == [()] else times(row, any_real({basis[i]: c for i, c in v.items()}, 2)))
        for (row, basis), squares in zip(bases, solution.squares, strict=True)
        for weight, v in squares
    ]
    for row in equations:
        cofactor = {
            m: weight for (other, m), weight in zip(multiples, solution.free, strict=True) if other is row and weight
        }
        found += [(1 / _size(row), times(row, any_real(cofactor)))] if cofactor else []
    return found


def _products(known: Constraints, denial: Row, degree: int) -> Iterator[Row]:
    """Of distinct inequalities, the fewest factors first."""
    rows = [row for row in (denial, *known.signs.values(), *known.rows) if row.relation != "=="]
    degrees, count = [known.degree(row.form) for row in rows], 0
    for length in range(len(rows) + 1):
        chosen = [each for each in combinations(range(len(rows)), length) if sum(degrees[i] for i in each) <= degree]
        if not chosen or ((count := count + len(chosen)) > _MOST_BLOCKS and length > 1):
            return
        yield from (times(UNIT, *(rows[i] for i in each)) for each in chosen)


def _size(row: Row) -> fmpq:
    """Each row is divided by this, for the sake of the floats."""
    sizes = sorted(map(abs, row.form.terms.values()))
    return sizes[len(sizes) // 2]


def _multiple(row: Row, monomial: Monomial) -> Terms:
    size = _size(row)
    return {monomial_product(monomial, term): c / size for term, c in row.form.terms.items()}


def _entry(row: Row, basis: list[Monomial], i: int, j: int) -> Terms:
    return _multiple(row, monomial_product(basis[i], basis[j]))


def _pruned(bases: list[Basis], free: set[Monomial], budget: Budget) -> list[Basis]:
    """Without the monomials whose squares give a term that nothing can cancel."""
    terms = {
        (k, u, v): [(monomial_product(monomial_product(u, v), term), c > 0) for term, c in row.form.terms.items()]
        for k, (row, basis) in enumerate(bases)
        for u, v in combinations_with_replacement(basis, 2)
    }
    while True:
        budget.spend(sum(map(len, terms.values())) / 8)
        crossed = free.union(monomial for (_, u, v), each in terms.items() if u != v for monomial, _ in each)
        squares = {(k, u): each for (k, u, v), each in terms.items() if u == v}
        met = {term for each in squares.values() for term in each}
        idle = {
            key for key, each in squares.items() if any(m not in crossed and (m, not s) not in met for m, s in each)
        }
        if not idle:
            kept = [(row, [u for u in basis if (k, u) in squares]) for k, (row, basis) in enumerate(bases)]
            return [(row, basis) for row, basis in kept if basis]
        terms = {(k, u, v): each for (k, u, v), each in terms.items() if (k, u) not in idle and (k, v) not in idle}
