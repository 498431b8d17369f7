"""Writes a polynomial as a positive combination of squares and products of facts, by exact linear programming."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

from flint import fmpq

from ...budget import Budget
from ...terms.arithmetic import add, multiply
from ...terms.tree import INFINITIES, ONE, Expr, Number, walk
from ..proof import Proof
from ..regions import numeric_ends
from ..scope import Scope, claim, remembered
from .rewriting import is_evidently_real_throughout
from .terms import (
    CONSTANT,
    Monomial,
    Terms,
    bases,
    constant,
    power_tree,
    scaled,
    single,
    term_tree,
    total,
    tree,
    unit_of,
)

_MOST_COLUMNS = 900


class Piece(NamedTuple):
    """Something that is at least 0, or above 0 if strict, as a product to show and as terms."""

    shown: Expr
    terms: Terms
    strict: bool


@remembered
def by_combination(scope: Scope, expr: Expr, strict: bool) -> Proof | None:
    target = scope.expansion.terms(expr)
    if len(expr.free | {*scope.facts.symbols}) < 2 or len(target) > 40:
        return None
    constrained = {node.op for node in walk(*scope.facts.conditions)}
    if any(base.free and base.op not in ("symbol", "+", *constrained) for base in bases(target)):
        return None
    for pieces in _growing_lists(scope, target):
        if (weights := _weights(target, pieces, strict, scope.budget)) is not None:
            parts = [Number(weight) * pieces[index].shown for index, weight in sorted(weights.items())]
            combined = add(*parts)
            return Proof(
                "combination", "{}, as it equals {}, where no factor is negative", (claim(expr, strict), combined)
            )
    return None


def _given(scope: Scope) -> Iterator[Piece]:
    at = scope.expansion
    for relation in scope.facts.relations:
        if relation.op in ("<", "<=", "==") and not {*relation.args} & {*INFINITIES}:
            gap = relation.args[1] - relation.args[0]
            if not is_evidently_real_throughout(gap, at):
                continue
            coefficient, factors = at.factored(gap)
            kept = [(base, power) for base, power in factors.items() if not at.base_range(base, power).is_positive]
            cleared = term_tree(kept, coefficient) if any(power < 0 for power in factors.values()) else gap
            for side in (cleared, -cleared)[: 1 + (relation.op == "==")]:
                yield Piece(at.normal(side), at.terms(side), relation.op == "<")


def _ranges(scope: Scope, everything: list[Terms]) -> Iterator[Piece]:
    at = scope.expansion
    for base, unit in _units(everything).items():
        generator = power_tree(base, unit)
        low, high = numeric_ends(scope.bounds(generator))
        if unit.denominator > 1:
            yield Piece(generator, single(base, unit), at.base_range(base, unit).is_positive)
        for end, gap in ((low, generator - low.value), (high, high.value - generator)):
            if end.value not in INFINITIES:
                yield Piece(gap, at.terms(gap), end.is_open)


def _units(everything: list[Terms]) -> dict[Expr, Fraction]:
    powers = [power for terms in everything for monomial in terms for power in monomial]
    ordered = sorted({base for base, _ in powers}, key=hash)
    return {base: unit_of(base, (e for other, e in powers if other is base)) for base in ordered}


def _degree(terms: Terms) -> float:
    return max((sum(float(e) for base, e in monomial if base.free and e > 0) for monomial in terms), default=0)


def _growing_lists(scope: Scope, target: Terms) -> Iterator[list[Piece]]:
    at = scope.expansion
    given = list(_given(scope))
    known = [target, *(piece.terms for piece in given)]
    simple = _distinct([*given, *_ranges(scope, known)])
    limit = max(_degree(target), *(_degree(piece.terms) for piece in simple), 2)

    def product(*factors: Piece) -> Iterator[Piece]:
        if sum(_degree(piece.terms) for piece in factors) <= limit + (len(factors) == 2 and limit < 3):
            shown = multiply(*(piece.shown for piece in factors))
            yield Piece(shown, at.product(piece.terms for piece in factors), all(piece.strict for piece in factors))

    squares = [Piece(tree(root) ** 2, at.times(root, root), False) for root in _roots(known)]
    pieces = [Piece(ONE, constant(1), True), *simple, *squares]
    pieces += (made for pair in combinations_with_replacement(simple, 2) for made in product(*pair))
    yield pieces
    more = [made for square in squares for piece in simple for made in product(square, piece)]
    more += (made for triple in combinations_with_replacement(simple, 3) for made in product(*triple))
    if 0 < len(more) <= _MOST_COLUMNS:
        yield pieces + more


def _distinct(pieces: list[Piece]) -> list[Piece]:
    return list({(tree(piece.terms), piece.strict): piece for piece in pieces if piece.terms}.values())


def _roots(known: list[Terms]) -> Iterator[Terms]:
    """What to square: the halves of even monomials, and their sums and differences where the cross term occurs."""
    present = {monomial for terms in known for monomial in terms}
    even = (m for m in present if all(e % 2 == 0 for _, e in m))
    halves = {CONSTANT, *(frozenset((base, e // 2) for base, e in m) for m in even)}
    halves |= {frozenset([power]) for m in present for power in m if power[1] == 1 and len(m) == 2}
    ordered = sorted(halves, key=lambda monomial: hash(term_tree(monomial)))[:10]
    yield from ({half: fmpq(1)} for half in ordered if half)
    for first, second in combinations(ordered, 2):
        yield from ({first: fmpq(1), second: fmpq(sign)} for sign in (1, -1))


def _weights(target: Terms, pieces: list[Piece], strict: bool, budget: Budget) -> dict[int, fmpq] | None:
    """Weights, none negative, that make the pieces add up to the target; and if strict, use a strict piece."""
    columns = [piece.terms for piece in pieces]
    if not strict:
        found = nonnegative_solution(columns, target, budget)
    else:
        # In sum(w*piece) = t*target, the strict weights add up to 1; t is then positive, unless the facts clash.
        mark: Monomial = frozenset([(ONE, 1)])
        marked = [{**piece.terms, mark: fmpq(1)} if piece.strict else piece.terms for piece in pieces]
        found = nonnegative_solution([*marked, scaled(target, -1)], {mark: fmpq(1)}, budget)
        scale = found.pop(len(pieces), None) if found else None
        found = {index: weight / scale for index, weight in found.items()} if found and scale else None
    return (
        found if found and total(scaled(columns[index], weight) for index, weight in found.items()) == target else None
    )


def nonnegative_solution(columns: list[Terms], target: Terms, budget: Budget) -> dict[int, fmpq] | None:
    """The first phase of the simplex method, with Bland's rule, on sparse rows."""
    right_side = len(columns)
    table: dict[Monomial, dict[int, fmpq]] = {}
    for index, column in enumerate([*columns, target]):
        for monomial, coefficient in column.items():
            table.setdefault(monomial, {})[index] = coefficient
    rows = [{j: -c for j, c in row.items()} if row.get(right_side, 0) < 0 else row for row in table.values()]
    basis = [-1 - position for position in range(len(rows))]
    cost: dict[int, fmpq] = {}
    for row in rows:
        _subtract(cost, row, fmpq(-1), budget)
    while cost.get(right_side):
        entering = min((j for j, c in cost.items() if c > 0 and j != right_side), default=None)
        if entering is None:
            return None
        candidates = (i for i, row in enumerate(rows) if row.get(entering, 0) > 0)
        leaving = min(candidates, key=lambda i: (rows[i].get(right_side, fmpq(0)) / rows[i][entering], basis[i]))
        pivot = rows[leaving] = {j: c / rows[leaving][entering] for j, c in rows[leaving].items()}
        basis[leaving] = entering
        for row in (*rows, cost):
            if row is not pivot and entering in row:
                _subtract(row, pivot, row[entering], budget)
    return {j: row[right_side] for j, row in zip(basis, rows, strict=True) if j >= 0 and right_side in row}


def _subtract(row: dict[int, fmpq], other: dict[int, fmpq], factor: fmpq, budget: Budget) -> None:
    budget.spend(1 + len(other) / 4)
    for index, coefficient in other.items():
        if value := row.get(index, 0) - factor * coefficient:
            row[index] = value
        else:
            del row[index]
