"""Checks on the arguments that the library's functions share."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

COSINE_ROUNDING = 1e-9
"""How far past 1 the dot product of two computed unit vectors is allowed to fall."""


def require_integer(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} is {value!r}; it must be an integer of at least {least}.")


def require_dimension(dimension: int) -> None:
    require_integer("dimension (that of the ambient space, so 2 for the circle)", dimension, 2)


def as_finite(name: str, values: ArrayLike, axes: int) -> Floats:
    array = np.asarray(values, dtype=float)
    if array.ndim != axes or array.size == 0:
        raise ValueError(f"{name} has shape {array.shape}; it must be a non-empty {axes}-dimensional array.")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds {array[~np.isfinite(array)][0]}; every entry must be finite.")
    return array


def as_cosines(values: ArrayLike) -> Floats:
    """The values, with rounding past -1 or 1 undone."""
    cosines = np.asarray(values, dtype=float)
    outside = ~(np.abs(cosines) <= 1 + COSINE_ROUNDING)
    if outside.any():
        raise ValueError(f"A cosine is {cosines[outside][0]}, outside [-1, 1]. Scale the vectors to unit length first.")
    return np.clip(cosines, -1, 1)
