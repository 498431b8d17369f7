"""The faces into which hyperplanes through the origin cut space."""

from dataclasses import dataclass
from math import comb

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arguments import Floats

ANGLE_TOLERANCE = 1e-10
"""Normals within this angle of a subspace are taken to lie in it."""
MAX_SIGNS = 10_000_000


@dataclass(frozen=True)
class Faces:
    """One row for each face: a cone on which every ``sign(normal @ v)`` is constant."""

    signs: NDArray[np.int8]
    points: Floats
    """A point inside each face."""
    projectors: Floats
    """The orthogonal projector on the span of each face."""


def faces(normals: ArrayLike) -> Faces:
    """Every face of the arrangement of the hyperplanes ``normal @ v == 0``, a normal to a row.

    There are O(n^(m-1)) faces for n normals in R^m. Normals may be repeated, dependent or zero.
    Two lines cut the plane into four quadrants, four rays and the origin:

    >>> len(faces([[1, 0], [0, 1]]).signs)
    9
    """
    rows = np.asarray(normals, dtype=float)
    if rows.ndim != 2 or not np.isfinite(rows).all():
        raise ValueError(f"expected a finite matrix with a vector to a row, not an array of shape {rows.shape}")
    count, rank = len(rows), int(np.linalg.matrix_rank(rows)) if rows.size else 0
    if rank and 2**rank * comb(count, rank - 1) * count > MAX_SIGNS:
        raise ValueError(
            f"{count} vectors spanning {rank} dimensions have too many sign patterns to list; "
            "use fewer, or an approximate step such as LocalSearchStep"
        )
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return _faces_within(rows / np.where(lengths > 0, lengths, 1), np.eye(rows.shape[1]))


def _faces_within(normals: Floats, projector: Floats) -> Faces:
    """The faces inside a subspace. Each lies in a hyperplane, or is a cell next to a facet that does."""
    projected = normals @ projector
    lengths = np.linalg.norm(projected, axis=1)
    cutting = lengths > ANGLE_TOLERANCE
    if not cutting.any():
        return Faces(np.zeros((1, len(normals)), np.int8), np.zeros((1, len(projector))), projector[None])
    parts = []
    pending = cutting.copy()
    while pending.any():
        index = pending.argmax()
        normal = projected[index] / lengths[index]
        inside = _faces_within(normals, projector - np.outer(normal, normal))
        parallel = cutting & ~inside.signs.any(axis=0)
        pending &= ~parallel
        pending[index] = False
        parts += [inside, *_cells_beside(inside, normals, normal, parallel, projector)]
    signs = np.concatenate([part.signs for part in parts])
    _, distinct = np.unique(signs.view(f"V{len(normals)}"), return_index=True)
    return Faces(
        signs[distinct],
        np.concatenate([part.points for part in parts])[distinct],
        np.concatenate([part.projectors for part in parts])[distinct],
    )


def _cells_beside(
    inside: Faces, normals: Floats, normal: Floats, parallel: NDArray[np.bool_], projector: Floats
) -> list[Faces]:
    """Step off each facet in a hyperplane, to either side, by half the way to the next hyperplane."""
    crossing = inside.signs.any(axis=0)
    facets = inside.signs[:, crossing].all(axis=1)
    points = inside.points[facets]
    step = np.abs(points @ normals[crossing].T).min(axis=1, initial=2, keepdims=True) / 2
    turned = (np.sign(normals @ normal) * parallel).astype(np.int8)
    projectors = np.broadcast_to(projector, (len(points), *projector.shape))
    return [Faces(inside.signs[facets] + side * turned, points + side * step * normal, projectors) for side in (1, -1)]
