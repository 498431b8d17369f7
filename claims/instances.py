"""Small problems for the properties to draw, and the reference computations that both papers share."""

from fractions import Fraction
from itertools import product

import numpy as np
from flint import fmpq_mat
from hypothesis import strategies as st

SOLVER_AGREES = "Abs(left - right) <= 1e-5 * (1 + Abs(right))"
"""Interior-point solvers and scalar searches give about seven digits."""


def vectors(length, bound=3):
    return st.lists(st.integers(-bound, bound), min_size=length, max_size=length)


def matrices(rows, columns, bound=3):
    return st.lists(vectors(columns, bound), min_size=rows, max_size=rows)


def kernel_matrices(size):
    """Positive definite matrices of integers."""
    return matrices(size, size).map(lambda rows: (np.dot(rows, np.transpose(rows)) + np.eye(size, dtype=int)).tolist())


def exact(values, denominator=1):
    """An array of fractions."""
    return np.vectorize(lambda value: Fraction(value) / denominator, otypes=[object])(np.array(values, dtype=object))


def sign_vectors(length):
    return np.array(list(product((-1, 1), repeat=length)))


def circle(count):
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def inner_product(gram, left, right):
    """That of H_k on a finite set, between two functions given by their values."""
    return (fmpq_mat([list(left)]) * gram.solve(fmpq_mat([list(right)]).transpose()))[0, 0]


def orthogonalise(functions, inner):
    """Gram–Schmidt without normalising, on arrays of exact values. Dependent functions are dropped."""
    basis = []
    for function in functions:
        rest = function - sum(other * (inner(function, other) / inner(other, other)) for other in basis)
        basis += [rest] if inner(rest, rest) else []
    return basis


def hinge_risk(margins, probabilities):
    return sum(probability * max(0, 1 - margin) for margin, probability in zip(margins, probabilities, strict=True))
