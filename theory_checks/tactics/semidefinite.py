"""Exact solutions of semidefinite programmes. Clarabel proposes one in floats, which is rounded and then repaired.

Where an inequality is tight, every solution is singular, and no rounding stays positive. So the kernels that show in
the floats are cut away first (facial reduction), with lattice reduction to recognise them as rational. A kernel with
long numbers in it needs more digits than Clarabel gives, and Newton's method adds those.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

import clarabel
import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat
from scipy import linalg, sparse

from .simplex import Column

Vector: TypeAlias = dict[int, fmpq]
"""A combination of the members of a block's basis."""
_MOST_REDUCTIONS, _NEWTON_STEPS, _MOST_POLISHED = 6, 5, 100
_NEGLIGIBLE = 1e-7


class Block(NamedTuple):
    """A symmetric matrix X that is to be positive semidefinite. It adds ``entry(i, j)*X[i, j]`` for each i and j."""

    size: int
    entry: Callable[[int, int], Column]
    is_essential: bool = False
    """One such block must not be 0."""


class Solution(NamedTuple):
    squares: list[list[tuple[fmpq, Vector]]]
    """Each block's matrix, as a sum of positive weights times ``outer(v, v)``."""
    free: list[fmpq]


def vanishing_sum(blocks: Sequence[Block], free: Sequence[Column], charge: Callable[[float], None]) -> Solution | None:
    """Matrices for the blocks, and weights of any sign for the free columns, with which all adds up to 0."""
    try:
        return _by_facial_reduction(blocks, free, charge, is_polished=False)
    except _WrongFace:
        if sum(block.size * (block.size + 1) // 2 for block in blocks) + len(free) <= _MOST_POLISHED:
            with suppress(_WrongFace, np.linalg.LinAlgError):
                return _by_facial_reduction(blocks, free, charge, is_polished=True)
    return None


class _WrongFace(Exception):
    """There was a solution in floats, and there is none once its kernel is cut away."""


def _by_facial_reduction(
    blocks: Sequence[Block], free: Sequence[Column], charge: Callable[[float], None], is_polished: bool
) -> Solution | None:
    bases = [[{i: fmpq(1)} for i in range(block.size)] for block in blocks]
    for reductions in range(_MOST_REDUCTIONS):
        if not any(basis and block.is_essential for basis, block in zip(bases, blocks, strict=True)):
            return None
        charge(cost([*map(len, bases)]))
        columns = [_column(block, u, v) for block, basis in zip(blocks, bases, strict=True) for u, v in _pairs(basis)]
        programme = _Programme([*map(len, bases)], [*columns, *free])
        margin, values = programme.most_definite()
        if not margin > -_NEGLIGIBLE:
            if reductions:
                raise _WrongFace
            return None
        if margin > _NEGLIGIBLE / 10 and (exact := programme.rounded(values, margin)):
            squares, weights = exact
            combined = [[(w, _combined(v, basis)) for w, v in each] for each, basis in zip(squares, bases, strict=True)]
            return Solution(combined, weights)
        matrices = programme.matrices(programme.polished(values) if is_polished else values)
        ranges = [_range_of(np.array(matrix, float), is_polished) for matrix in matrices]
        if [*map(len, ranges)] == programme.sizes:
            return None
        bases = [[_combined(v, basis) for v in kept] for kept, basis in zip(ranges, bases, strict=True)]
    return None


def cost(sizes: Sequence[int]) -> float:
    """Of one programme, in units of the budget."""
    return 1000 + sum(20 * (entries := n * (n + 1) / 2) + entries**3 / 2500 for n in sizes)


def _pairs(items: Sequence[Any]) -> Iterator[tuple[Any, Any]]:
    """The upper triangle by columns, as Clarabel lists it."""
    return ((items[i], items[j]) for j in range(len(items)) for i in range(j + 1))


def _column(block: Block, u: Vector, v: Vector) -> Column:
    found: dict[Hashable, fmpq] = {}
    for i, j, weight in ((i, j, a * b * (1 if u is v else 2)) for i, a in u.items() for j, b in v.items()):
        for key, value in block.entry(i, j).items():
            found[key] = found.get(key, 0) + weight * value
    return found


def _combined(weights: Vector, basis: list[Vector]) -> Vector:
    found: Vector = {}
    for k, weight in weights.items():
        for i, value in basis[k].items():
            found[i] = found.get(i, 0) + weight * value
    return {i: value for i, value in found.items() if value}


class _Programme:
    """The unknowns are the upper triangles of the matrices, and then the free weights."""

    def __init__(self, sizes: list[int], columns: list[Column]) -> None:
        self.sizes, self.columns = sizes, columns
        self.places = {key: i for i, key in enumerate(dict.fromkeys(key for column in columns for key in column))}
        self.equations = np.zeros((len(self.places), len(columns)))
        for j, column in enumerate(columns):
            self.equations[[self.places[key] for key in column], j] = [*map(float, column.values())]
        self.dual = np.zeros(0), self.equations
        """The weights that the last solution gave to some independent equations, and those."""
        self.on_diagonal = np.array([i == j for n in sizes for i, j in _pairs(range(n))])

    def most_definite(self) -> tuple[float, np.ndarray]:
        """With the traces adding up to their sizes, the solution whose least eigenvalue is greatest; and that value."""
        entries, count = len(self.on_diagonal), len(self.columns)
        independent = self.equations[_independent(self.equations.T)]
        trace = np.append(self.on_diagonal, np.zeros(count - entries))
        cone = sparse.diags_array(np.where(self.on_diagonal, 1, np.sqrt(2)), shape=(entries, count))
        rows = [[sparse.csr_array(np.vstack([trace, independent])), None], [-cone, self.on_diagonal[:, None] * 1.0]]
        matrix = sparse.block_array(rows, format="csc")
        right, objective = np.zeros(matrix.shape[0]), np.zeros(count + 1)
        right[0], objective[-1] = sum(self.sizes), -1
        cones = [clarabel.ZeroConeT(len(independent) + 1), *(clarabel.PSDTriangleConeT(n) for n in self.sizes if n)]
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_iter, settings.max_threads = False, 60, 1
        settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = 1e-11
        no_quadratic_part = sparse.csc_array((count + 1, count + 1))
        result = clarabel.DefaultSolver(no_quadratic_part, objective, matrix, right, cones, settings).solve()
        self.dual = np.array(result.z[1 : len(independent) + 1]), independent
        *values, margin = result.x
        return -1 if "Infeasible" in str(result.status) else margin, np.array(values)

    def polished(self, x: np.ndarray) -> np.ndarray:
        """Newton's method on ``X*Z == 0``, where Z is the matrix of the dual solution y. Both keep their traces."""
        (y, equations), entries = self.dual, len(self.on_diagonal)
        trace = np.append(self.on_diagonal, np.zeros(len(x) - entries))
        linear = linalg.block_diag(np.vstack([trace, equations]), np.vstack([equations @ trace, equations.T[entries:]]))
        wanted = np.zeros(len(linear))
        wanted[[0, len(equations) + 1]] = trace @ x, y @ equations @ trace
        in_y = equations.T[:entries] * np.where(self.on_diagonal, 1, 1 / 2)[:, None]
        pairs = zip(self.matrices(np.eye(len(x))), self.matrices(in_y), strict=True)
        maps = [(np.array(primal), np.array(dual)) for primal, dual in pairs if primal]
        for _ in range(_NEWTON_STEPS):
            slopes, errors = [linear], [linear @ np.append(x, y) - wanted]
            for primal, dual in maps:
                parts = np.einsum("ijk,jl->ilk", primal, dual @ y), np.einsum("ij,jlk->ilk", primal @ x, dual)
                slopes.append(np.concatenate(parts, axis=2).reshape(len(primal) ** 2, -1))
                errors.append(((primal @ x) @ (dual @ y)).ravel())
            step = np.linalg.lstsq(np.vstack(slopes), np.concatenate(errors), rcond=1e-7)[0]
            x, y = x - step[: len(x)], y - step[len(x) :]
        return x

    def matrices(self, values: Any) -> Iterator[list[list[Any]]]:
        remaining = iter(values)
        for n in self.sizes:
            matrix = [[0] * n for _ in range(n)]
            for i, j in _pairs(range(n)):
                matrix[i][j] = matrix[j][i] = next(remaining)
            yield matrix

    def rounded(self, values: np.ndarray, margin: float) -> tuple[list[list[tuple[fmpq, Vector]]], list[fmpq]] | None:
        """As coarsely as will do. Some of the unknowns then take up the error, exactly."""
        chosen = _independent(self.equations)
        for scale in (2 ** max(0, int(bits - np.log2(margin))) for bits in (4, 10, 18)):
            exact = [fmpq(round(value * scale), scale) for value in values]
            system = fmpq_mat(len(self.places), len(chosen) + 1)
            for position, j in enumerate(chosen):
                exact[j] = fmpq(0)
                for key, value in self.columns[j].items():
                    system[self.places[key], position] = value
            for weight, column in zip(exact, self.columns, strict=True):
                for key, value in column.items() if weight else ():
                    system[self.places[key], len(chosen)] -= weight * value
            solved, rank = system.rref()
            if rank > len(chosen) or any(solved[i, i] != 1 for i in range(rank)):
                return None
            for position, j in enumerate(chosen):
                exact[j] = solved[position, len(chosen)]
            squares = [found for matrix in self.matrices(exact) if (found := _as_squares(matrix)) is not None]
            if len(squares) == len(self.sizes):
                return squares, exact[len(self.on_diagonal) :]
        return None


def _independent(matrix: np.ndarray) -> list[int]:
    """Columns that span the others."""
    triangle, order = linalg.qr(matrix, mode="r", pivoting=True)
    sizes = np.abs(np.diag(triangle))
    return sorted(order[: np.count_nonzero(sizes > 1e-10 * sizes.max(initial=0))].tolist())


def _as_squares(matrix: list[list[fmpq]]) -> list[tuple[fmpq, Vector]] | None:
    """The factors L and D of a positive definite matrix."""
    found = []
    for k, row in enumerate(matrix):
        if row[k] <= 0:
            return None
        found.append((row[k], vector := {j: row[j] / row[k] for j in range(k, len(row)) if row[j]}))
        for i in (i for i in vector if i > k):
            for j in (j for j in vector if j >= i):
                matrix[i][j] -= row[i] * vector[j]
    return found


def _range_of(matrix: np.ndarray, is_polished: bool) -> list[Vector]:
    """Short integer vectors that span the range, where the least eigenvalues stand clearly apart from the others."""
    n = len(matrix)
    if not n:
        return []
    eigenvalues, eigenvectors = np.linalg.eigh(matrix)
    sizes = np.maximum(np.concatenate([[0], eigenvalues, [1]]), 1e-10)
    nullity = int(np.argmax(np.where(sizes[:-1] < 1e-5, sizes[1:] / sizes[:-1], 0)))
    if nullity in (0, n):
        return [{i: fmpq(1)} for i in range(n - nullity)]
    weight = 1e11 if is_polished else min(1e5, np.sqrt(sizes[nullity + 1] / sizes[nullity]))
    lattice = np.hstack([16 * np.eye(n), np.rint(16 * weight * eigenvectors[:, :nullity])]).astype(int)
    rows = sorted(fmpz_mat(lattice.tolist()).lll().tolist(), key=lambda row: sum(entry**2 for entry in row))
    return [{i: fmpq(entry, 16) for i, entry in enumerate(row[:n]) if entry} for row in rows[: n - nullity]]
