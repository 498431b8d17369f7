"""Conic programs, solved in floating point by Clarabel.

A constraint says that ``matrix @ x + offset`` lies in a cone. Solutions are accurate to about 1e-8 and may be
slightly infeasible, so they propose: round them and check exactly before drawing a conclusion.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import clarabel
import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from .arguments import Floats

Matrix: TypeAlias = ArrayLike | sparse.sparray


class SolverError(ArithmeticError):
    """The solver found no optimum."""


class InfeasibleError(SolverError):
    """No point meets the constraints."""


class UnboundedError(SolverError):
    """The objective has no lower bound."""


@dataclass(frozen=True)
class Constraint:
    """``matrix @ x + offset`` lies in the product of ``cones``."""

    matrix: sparse.csr_array
    offset: Floats
    cones: list[Any]


@dataclass(frozen=True)
class Solution:
    x: Floats
    value: float
    duals: list[Floats]
    """A multiplier in the dual cone for each constraint, in the order given."""


def zero(matrix: Matrix, offset: ArrayLike = 0) -> Constraint:
    """``matrix @ x + offset == 0``."""
    rows, shift = _affine(matrix, offset)
    return Constraint(rows, shift, [clarabel.ZeroConeT(len(shift))])


def nonnegative(matrix: Matrix, offset: ArrayLike = 0) -> Constraint:
    """``matrix @ x + offset >= 0``."""
    rows, shift = _affine(matrix, offset)
    return Constraint(rows, shift, [clarabel.NonnegativeConeT(len(shift))])


def second_order(matrix: Matrix, offset: ArrayLike = 0) -> Constraint:
    """The first entry of ``matrix @ x + offset`` is at least the Euclidean norm of the others."""
    rows, shift = _affine(matrix, offset)
    return Constraint(rows, shift, [clarabel.SecondOrderConeT(len(shift))])


def exponential(matrix: Matrix, offset: ArrayLike = 0) -> Constraint:
    """Each successive triple ``(a, b, c)`` of ``matrix @ x + offset`` has ``b * exp(a / b) <= c`` and ``b >= 0``."""
    rows, shift = _affine(matrix, offset)
    if len(shift) % 3:
        raise ValueError(f"exponential cones take rows in threes, but there are {len(shift)} rows")
    return Constraint(rows, shift, [clarabel.ExponentialConeT() for _ in range(len(shift) // 3)])


def semidefinite(matrices: ArrayLike, offset: ArrayLike = 0) -> Constraint:
    """``matrices @ x + offset`` is symmetric positive semidefinite; ``matrices`` has shape (m, m, len(x))."""
    stack = np.asarray(matrices, dtype=float)
    size = len(stack)
    # Clarabel reads the upper triangle by columns (the lower one by rows), with off-diagonal entries times sqrt(2).
    row, column = np.tril_indices(size)
    scale = np.where(row == column, 1, np.sqrt(2))
    shift = np.broadcast_to(offset, (size, size))[row, column] * scale
    return Constraint(sparse.csr_array(stack[row, column] * scale[:, None]), shift, [clarabel.PSDTriangleConeT(size)])


def minimise(
    cost: ArrayLike, constraints: Iterable[Constraint], quadratic: Matrix | None = None, *, tolerance: float = 1e-8
) -> Solution:
    """Minimise ``x @ quadratic @ x / 2 + cost @ x``, for a symmetric positive semidefinite ``quadratic``.

    The solver aims at 1e-8. If it stalls before that, with a relative residual or duality gap above ``tolerance``,
    this raises ``SolverError``.

    The lowest point of the unit disc in the direction (3, 4):

    >>> disc = second_order([[0, 0], [1, 0], [0, 1]], [1, 0, 0])
    >>> minimise([3, 4], [disc]).x.round(6)
    array([-0.6, -0.8])
    """
    linear = np.asarray(cost, dtype=float)
    blocks = list(constraints)
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    settings.max_threads = 1
    result = clarabel.DefaultSolver(
        _upper_triangle(quadratic, linear.size),
        linear,
        -sparse.vstack([block.matrix for block in blocks], format="csr").tocsc(),
        np.concatenate([block.offset for block in blocks]),
        [cone for block in blocks for cone in block.cones],
        settings,
    ).solve()
    _require_optimum(result, tolerance)
    ends = np.cumsum([len(block.offset) for block in blocks])
    return Solution(np.array(result.x), result.obj_val, np.split(np.array(result.z), ends[:-1]))


def _upper_triangle(matrix: Matrix | None, size: int) -> sparse.csc_array:
    if sparse.issparse(matrix):
        return sparse.triu(sparse.csc_array(matrix, dtype=float), format="csc")
    return sparse.csc_array((size, size) if matrix is None else np.triu(matrix), dtype=float)


def _affine(matrix: Matrix, offset: ArrayLike) -> tuple[sparse.csr_array, Floats]:
    rows = sparse.csr_array(matrix if sparse.issparse(matrix) else np.atleast_2d(matrix), dtype=float)
    return rows, np.broadcast_to(np.asarray(offset, dtype=float), rows.shape[0])


def _require_optimum(result: Any, tolerance: float) -> None:
    status, statuses = result.status, clarabel.SolverStatus
    if status == statuses.PrimalInfeasible:
        raise InfeasibleError("no point meets the constraints")
    if status == statuses.DualInfeasible:
        raise UnboundedError("the objective is unbounded below; a constraint may be missing")
    if status == statuses.AlmostSolved:  # This promises only 1e-4.
        gap = abs(result.obj_val - result.obj_val_dual) / max(1, min(abs(result.obj_val), abs(result.obj_val_dual)))
        if (error := max(gap, result.r_prim, result.r_dual)) > tolerance:
            raise SolverError(f"Clarabel stalled at an error of {error:.1e}; rescale the data, or raise the tolerance")
    elif status != statuses.Solved:
        raise SolverError(f"Clarabel stopped with status {status}; try rescaling the data")
