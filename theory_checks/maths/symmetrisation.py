"""Averaging a kernel over rotations, which makes it depend on the inner product alone."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .arguments import Floats

Kernel = Callable[[Floats, Floats], Floats]
"""Takes two arrays of points, one a row, and gives the matrix of its values between them."""


def random_rotations(count: int, dimension: int, rng: np.random.Generator) -> Floats:
    """``count`` matrices, uniform on the orthogonal group, reflections included."""
    rotations, triangles = np.linalg.qr(rng.normal(size=(count, dimension, dimension)))
    return rotations * np.sign(triangles.diagonal(axis1=1, axis2=2))[:, None, :]


def symmetrise(kernel: Kernel, rotations: ArrayLike) -> Kernel:
    """The mean of $k(Ax, Ay)$ over the matrices $A$ in ``rotations``.

    It is a kernel, whatever the matrices. If they form a group, it is invariant under that group. If they come
    from ``random_rotations``, it estimates the paper's $k_s$, with an error of order ``1/sqrt(count)``.

    >>> first_coordinates = lambda x, y: np.outer(x[:, 0], y[:, 0])
    >>> symmetrise(first_coordinates, [[[1, 0], [0, 1]], [[0, 1], [1, 0]]])(np.eye(2), np.eye(2))
    array([[0.5, 0. ],
           [0. , 0.5]])
    """
    matrices = np.asarray(rotations, dtype=float)
    if matrices.ndim != 3 or not len(matrices) or matrices.shape[1] != matrices.shape[2]:
        raise ValueError(f"rotations must be a stack of square matrices; got an array of shape {matrices.shape}")

    def averaged(left: Floats, right: Floats) -> Floats:
        return np.asarray(sum(kernel(left @ matrix.T, right @ matrix.T) for matrix in matrices)) / len(matrices)

    return averaged
