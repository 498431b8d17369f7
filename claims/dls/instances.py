"""Small problems for the properties to draw, and the exact computations that they share."""

from itertools import pairwise

import numpy as np
from flint import arb, fmpq, fmpq_mat, fmpq_poly, fmpz_poly
from hypothesis import strategies as st

from ..bach.instances import matrices, vectors


def point_sets(dimensions, *, affine=False):
    """Up to nine integer points that span their space, as an affine space if so asked."""

    def spans(points):
        return np.linalg.matrix_rank(np.subtract(points, points[0]) if affine else points) == len(points[0])

    return dimensions.flatmap(lambda m: st.lists(vectors(m, 5), min_size=m + affine, max_size=9)).filter(spans)


def kernel_matrices(size):
    """Positive definite matrices of integers."""
    return matrices(size, size).map(lambda rows: (np.dot(rows, np.transpose(rows)) + np.eye(size, dtype=int)).tolist())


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


def chebyshev_coefficients(polynomial):
    rest, coefficients = fmpq_poly(polynomial), []
    for degree in range(rest.degree(), -1, -1):
        chebyshev = fmpq_poly(fmpz_poly.chebyshev_t(degree))
        coefficients.insert(0, rest[degree] / chebyshev[degree])
        rest -= coefficients[0] * chebyshev
    return coefficients or [fmpq(0)]


def arcsine_norms(coefficients, cells=16):
    """The L1 and L2 norms of a Chebyshev series under the arcsine law, as balls. That of the L1 norm is wide."""
    l2 = arb(coefficients[0] ** 2 + sum(beta**2 for beta in coefficients[1:]) / fmpq(2)).sqrt()
    primitives = [
        coefficients[0] * turn
        + sum(beta * arb.sin_pi_fmpq(n * turn) / n for n, beta in enumerate(coefficients) if n) / arb.pi()
        for turn in (fmpq(end, cells) for end in range(cells + 1))
    ]
    return sum(abs(right - left) for left, right in pairwise(primitives)).union(l2), l2
