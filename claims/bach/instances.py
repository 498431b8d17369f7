"""Small problems for the properties to draw, and the reference computations that they share."""

from fractions import Fraction
from itertools import product

import numpy as np
from hypothesis import strategies as st
from scipy.optimize import linprog

SOLVER_AGREES = "Abs(left - right) <= 1e-5 * (1 + Abs(right))"
"""Interior-point solvers and scalar searches give about seven digits."""


def vectors(length, bound=3):
    return st.lists(st.integers(-bound, bound), min_size=length, max_size=length)


def matrices(rows, columns, bound=3):
    return st.lists(vectors(columns, bound), min_size=rows, max_size=rows)


def exact(values, denominator=1):
    """An array of fractions."""
    return np.vectorize(lambda value: Fraction(value) / denominator, otypes=[object])(np.array(values, dtype=object))


def sign_vectors(length):
    return np.array(list(product((-1, 1), repeat=length)))


def circle(count):
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def least_variation_weights(units, values):
    """The least ℓ1 weights with ``weights @ units == values``. ``units`` has a row a unit, a column an input."""
    columns = np.asarray(units, dtype=float).T
    both_signs = np.hstack([columns, -columns])
    positive, negative = np.split(linprog(np.ones(2 * len(units)), A_eq=both_signs, b_eq=values).x, 2)
    return positive - negative


def variation(units, values):
    """γ1 of a function on finitely many inputs, for finitely many units."""
    return np.abs(least_variation_weights(units, values)).sum()
