import numpy as np
import pytest
from scipy.optimize import minimize

from theory_checks.maths.dot_product_kernels import GAUSSIAN, LINEAR
from theory_checks.maths.surrogate import LOSSES, solve_feature_program, solve_kernel_program, surrogate_risk
from theory_checks.maths.symmetrisation import random_rotations, symmetrise

rng = np.random.default_rng(0)
POINTS = rng.normal(size=(30, 3))
POINTS /= np.linalg.norm(POINTS, axis=1, keepdims=True)
LABELS = np.where(POINTS[:, 0] + rng.normal(size=30) / 2 > 0, 1, -1)
WEIGHTS = rng.random(30)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize(("radius", "norm"), [(0.5, 2), (0.5, 1), (np.inf, 2)])
def test_a_general_solver_finds_the_same_optimum(loss, radius, norm):
    fit = solve_feature_program(POINTS, LABELS, radius=radius, norm=norm, loss=loss, weights=WEIGHTS)
    other = minimize(
        lambda x: surrogate_risk(POINTS @ x[:3] + x[3], LABELS, loss, WEIGHTS),
        np.full(4, 0.1),
        method="SLSQP",
        constraints={"type": "ineq", "fun": lambda x: min(radius, 100) - np.linalg.norm(x[:3], norm)},
        tol=1e-10,
    )
    assert fit.norm <= radius
    assert fit.risk == pytest.approx(other.fun, abs=1e-4)


@pytest.mark.parametrize("loss", LOSSES)
def test_the_linear_kernel_gives_the_feature_program(loss):
    fit = solve_kernel_program(LINEAR(POINTS, POINTS), LABELS, radius=1, loss=loss)
    assert fit.risk == pytest.approx(solve_feature_program(POINTS, LABELS, radius=1, loss=loss).risk, abs=1e-7)


def test_kernel_coefficients_give_the_stated_norm_and_risk():
    gram = GAUSSIAN(POINTS, POINTS)
    fit = solve_kernel_program(gram, LABELS, radius=5)
    assert np.sqrt(fit.coefficients @ gram @ fit.coefficients) == pytest.approx(5)
    assert surrogate_risk(fit(gram), LABELS) == pytest.approx(fit.risk)


def test_without_features_the_best_constant_is_found():
    fit = solve_kernel_program(np.zeros((2, 2)), [1, -1], radius=1, weights=[7, 3])
    assert (fit.offset, fit.risk) == pytest.approx((1, 0.6))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"labels": [1, 0]}, r"\+1 or -1"),
        ({"labels": [1]}, "for each label"),
        ({"loss": "huber"}, "huber"),
        ({"radius": -1}, "radius"),
        ({"weights": [1, -1]}, "nonnegative"),
        ({"gram": [[0, 1], [1, 0]]}, "eigenvalue -1"),
        ({"gram": [[1, 1], [0, 1]]}, "symmetric"),
    ],
)
def test_bad_input_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        solve_kernel_program(**{"gram": np.eye(2), "labels": [1, -1], "radius": 1} | change)


def test_symmetrising_one_coordinate_gives_the_inner_product():
    rotations = random_rotations(4000, 3, np.random.default_rng(1))
    averaged = symmetrise(lambda x, y: np.outer(x[:, 0], y[:, 0]), rotations)
    assert averaged(POINTS, POINTS) == pytest.approx(POINTS @ POINTS.T / 3, abs=0.02)
    assert np.abs(rotations.mean(axis=0)).max() < 0.04
