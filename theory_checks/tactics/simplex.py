"""Exact linear programming, for small sparse programmes."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from flint import fmpq

from ..budget import Budget

Column = Mapping[Any, fmpq]
_Row = dict[int, fmpq]
_FEW_ROWS = 40
_TARGET = -1
"""Where a row of the tableau keeps its right-hand side."""


class Solution(NamedTuple):
    weights: dict[int, fmpq]
    is_unbounded: bool = False
    """Then the weights give the columns the sum 0, at a negative cost."""


def cheapest(columns: Sequence[Column], costs: Sequence[fmpq], target: Column, budget: Budget) -> Solution | None:
    """The weights, none negative, that give the columns the target for their sum at the least cost."""
    rows: dict[Hashable, _Row] = {key: {_TARGET: value} for key, value in target.items() if value}
    for j, column in enumerate(columns):
        for key, value in column.items():
            rows.setdefault(key, {})[j] = value
    weights: dict[int, fmpq] = {}
    parts = _independent_parts(rows, columns) if len(rows) > _FEW_ROWS and not costs else [[*rows.values()]]
    for part in parts:
        if (solution := _solved(part, costs, budget)) is None or solution.is_unbounded:
            return solution
        weights |= solution.weights
    return Solution(weights)


def _independent_parts(rows: dict[Hashable, _Row], columns: Sequence[Column]) -> Iterator[list[_Row]]:
    """The rows, in groups that share no column."""
    waiting, seen = dict(rows), {_TARGET}
    while waiting:
        part = [waiting.popitem()[1]]
        for row in part:  # The list grows.
            part += [waiting.pop(key) for j in row.keys() - seen for key in columns[j] if key in waiting]
            seen.update(row)
        yield part


def _solved(rows: list[_Row], costs: Sequence[fmpq], budget: Budget) -> Solution | None:
    tableau = _Tableau([_scaled(row, -1) if row.get(_TARGET, 0) < 0 else row for row in rows], budget)
    infeasibility: _Row = {}
    for row in tableau.rows:
        _subtract(infeasibility, row, fmpq(1))
    objective = {j: cost for j, cost in enumerate(costs) if cost}
    tableau.minimise(infeasibility, objective)
    if infeasibility.get(_TARGET):
        return None
    for i, row in enumerate(tableau.rows):
        if tableau.basis[i] is None and row:
            tableau.pivot(i, min(row), objective)
    entering = tableau.minimise(objective)
    key, sign = (_TARGET, 1) if entering is None else (entering, -1)
    weights = {j: sign * row[key] for j, row in zip(tableau.basis, tableau.rows, strict=True) if key in row}
    found = {j: weight for j, weight in weights.items() if j is not None}
    return Solution(found) if entering is None else Solution(found | {entering: fmpq(1)}, is_unbounded=True)


class _Tableau:
    """A row with no column in the basis still has its artificial variable there."""

    def __init__(self, rows: list[_Row], budget: Budget) -> None:
        self.rows, self.budget = rows, budget
        self.basis: list[int | None] = [None] * len(rows)

    def minimise(self, objective: _Row, *carried: _Row) -> int | None:
        """Gives the column along which the cost falls for ever, if any. Bland's rule comes in late, against cycles."""
        for step in count():
            is_bland = step > 2 * len(self.rows) + 10
            falling = [(0 if is_bland else cost, j) for j, cost in objective.items() if cost < 0 and j != _TARGET]
            if not falling:
                break
            self.budget.spend(len(objective) / 15)
            _, j = min(falling)
            limits = [
                (row.get(_TARGET, 0) / row[j], -1 if basic is None else basic if is_bland else len(row), len(row), i)
                for i, (row, basic) in enumerate(zip(self.rows, self.basis, strict=True))
                if j in row and row[j] > 0
            ]
            if not limits:
                return j
            self.pivot(min(limits)[-1], j, objective, *carried)
        return None

    def pivot(self, i: int, j: int, *objectives: _Row) -> None:
        pivot_row = self.rows[i] = _scaled(self.rows[i], 1 / self.rows[i][j])
        self.basis[i] = j
        others = [row for row in (*self.rows, *objectives) if j in row and row is not pivot_row]
        self.budget.spend(2 + len(self.rows) / 30 + len(others) * len(pivot_row) / 8)
        for row in others:
            _subtract(row, pivot_row, row[j])


def _scaled(row: _Row, factor: fmpq | int) -> _Row:
    return {j: value * factor for j, value in row.items()}


def _subtract(row: _Row, other: _Row, times: fmpq) -> None:
    for j, value in other.items():
        if rest := row.get(j, 0) - times * value:
            row[j] = rest
        else:
            del row[j]
