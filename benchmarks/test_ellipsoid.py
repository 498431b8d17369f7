"""The minimum-volume ellipsoid, beside the plain CVXPY model of the same program."""

import numpy as np
import pytest

from theory_checks.maths.ellipsoid import minimum_volume_ellipsoid

SHAPES = [(100, 3), (500, 10), (1000, 20)]


def our_weights(points):
    return minimum_volume_ellipsoid(points, symmetric=True).weights


def cvxpy_weights(points):
    cvxpy = pytest.importorskip("cvxpy")
    dimension = points.shape[1]
    shape = cvxpy.Variable((dimension, dimension), PSD=True)
    inside = cvxpy.sum(cvxpy.multiply(points @ shape, points), axis=1) <= 1
    cvxpy.Problem(cvxpy.Maximize(cvxpy.log_det(shape)), [inside]).solve(solver="CLARABEL")
    return inside.dual_value / inside.dual_value.sum()


def optimality_gap(points, weights):
    """0 at the optimum; the volume is within a factor (1 + gap)**(dimension/2) of the least."""
    precision = np.linalg.inv(points.T @ (weights[:, None] * points))
    return ((points @ precision) * points).sum(axis=1).max() / points.shape[1] - 1


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize(("solve", "accuracy"), [(our_weights, 1e-9), (cvxpy_weights, 1e-3)], ids=["ours", "cvxpy"])
def test_ellipsoid(benchmark, solve, accuracy, shape):
    points = np.random.default_rng(0).normal(size=shape)
    benchmark.group = f"ellipsoid of {shape[0]} points in {shape[1]} dimensions"
    weights = benchmark.pedantic(solve, [points], rounds=3, warmup_rounds=1)
    benchmark.extra_info["optimality gap"] = gap = optimality_gap(points, weights)
    assert gap <= accuracy
