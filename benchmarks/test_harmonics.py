"""Legendre tables, activation coefficients and Gram matrices, each beside the plain SciPy way.

Every benchmark records its largest error against Arb under ``extra_info``.
"""

import numpy as np
import pytest
from flint import arb, ctx
from scipy import special
from scipy.spatial.distance import cdist

from theory_checks.maths.harmonics import legendre_table
from theory_checks.maths.kernels import activation_coefficients, gram_matrix

DIMENSION = 10


def scipy_legendre_table(dimension, max_degree, cosines):
    degrees, order = np.arange(max_degree + 1)[:, None], dimension / 2 - 1
    return special.eval_gegenbauer(degrees, order, cosines) / special.eval_gegenbauer(degrees, order, 1.0)


def scipy_coefficients(dimension, alpha, max_degree):
    degrees = np.arange(max_degree + 1)
    reflected = (alpha - degrees) / 2 + 1
    constant = special.gammaln(alpha + 1) + special.gammaln(dimension / 2) - (alpha + 1) * np.log(2)
    sizes = np.exp(constant - special.gammaln(reflected) - special.gammaln((degrees + dimension + alpha) / 2))
    return np.where(sizes > 0, special.gammasgn(reflected) * sizes, 0)


def scipy_gram_matrix(alpha, points):
    angles = np.arccos(np.clip(1 - cdist(points, points, "cosine"), -1, 1))
    if alpha == 0:
        return (np.pi - angles) / (2 * np.pi)
    lengths = np.linalg.norm(points, axis=1)
    profile = (np.pi - angles) * np.cos(angles) + np.sin(angles)
    return np.outer(lengths, lengths) * profile / (2 * np.pi * points.shape[1])


def exact_legendre(degree, cosine):
    order = DIMENSION // 2 - 1
    return float(arb(cosine).gegenbauer_c(degree, order) / arb(1).gegenbauer_c(degree, order))


def exact_relu_coefficient(degree):
    reciprocals = (arb(3 - degree) / 2).rgamma() * (arb(degree + DIMENSION + 1) / 2).rgamma()
    return float((arb(DIMENSION) / 2).gamma() * reciprocals / 4)


def exact_kernel(alpha, x, y):
    def dot(left, right):
        return sum(arb(a) * arb(b) for a, b in zip(left, right, strict=True))

    area = (dot(x, x) * dot(y, y) - dot(x, y) * dot(x, y)).nonnegative_part().sqrt()
    supplement = arb.pi() - arb.atan2(area, dot(x, y))
    return float((supplement if alpha == 0 else (area + supplement * dot(x, y)) / len(x)) / (2 * arb.pi()))


@pytest.mark.benchmark(group="Legendre table, 501 degrees by 500 points")
@pytest.mark.parametrize("table", [legendre_table, scipy_legendre_table])
def test_legendre_table(benchmark, table):
    cosines = np.cos(np.linspace(0, np.pi, 500))
    values = benchmark(table, DIMENSION, 500, cosines)
    with ctx.workprec(2000):
        error = np.abs(values[500] - [exact_legendre(500, cosine) for cosine in cosines]).max()
    benchmark.extra_info["error"] = error
    assert error < 1e-9


@pytest.mark.benchmark(group="Activation coefficients to degree 10,000")
@pytest.mark.parametrize("coefficients", [activation_coefficients, scipy_coefficients])
def test_activation_coefficients(benchmark, coefficients):
    values = benchmark(coefficients, DIMENSION, 1, 10_000)
    with ctx.workprec(200):
        error = max(abs(values[degree] / exact_relu_coefficient(degree) - 1) for degree in range(0, 10_001, 50))
    benchmark.extra_info["error"] = error
    assert error < 1e-9


@pytest.mark.parametrize("alpha", [0, 1])
@pytest.mark.parametrize("gram", [gram_matrix, scipy_gram_matrix])
def test_gram_matrix(benchmark, gram, alpha):
    benchmark.group = f"Gram matrix of 2,000 points, alpha = {alpha}"
    points = np.random.default_rng(0).standard_normal((2000, DIMENSION))
    values = benchmark(gram, alpha, points)
    with ctx.workprec(200):
        exact = [[exact_kernel(alpha, x, y) for y in points[:30]] for x in points[:30]]
    benchmark.extra_info["error"] = error = np.abs(values[:30, :30] - exact).max()
    assert error < 1e-7
