import math

import numpy as np
import pytest

from theory_checks.maths.harmonics import funk_hecke_coefficients, legendre_series
from theory_checks.maths.kernels import (
    activation,
    activation_coefficients,
    gram_matrix,
    kernel_profile,
    lift,
    log_activation_coefficients,
    random_directions,
    random_features,
)
from theory_checks.maths.norms import approximation_error, gamma1_bounds, gamma2_norm, interpolation_norm


@pytest.mark.parametrize(
    ("dimension", "alpha", "degree", "value"),
    [
        (2, 0, 3, -0.10610329539459689051),
        (2, 1, 4, -0.02122065907891937810),
        (3, 1, 2, 0.0625),
        (4, 1, 0, 0.21220659078919378103),
        (4, 1, 3, 0),
        (4, 3, 2, 0.03637827270671893389),
        (6, 2, 7, 0.00011306378463626708280),
        (11, 3, 6, -0.0000152587890625),
    ],
)
def test_coefficient_reference_values(dimension, alpha, degree, value):
    assert activation_coefficients(dimension, alpha, degree)[degree] == pytest.approx(value, rel=1e-15, abs=0)


@pytest.mark.parametrize("dimension", [2, 3, 8, 1000])
@pytest.mark.parametrize("alpha", [0, 1, 2, 5])
def test_coefficients_and_kernels_meet_their_definitions(dimension, alpha):
    coefficients = activation_coefficients(dimension, alpha, 41)
    integrals = funk_hecke_coefficients(dimension, 41, lambda t: activation(alpha, t), kinks=[0])
    eigenvalues = funk_hecke_coefficients(dimension, 41, lambda t: kernel_profile(dimension, alpha, t))
    assert coefficients == pytest.approx(integrals, abs=1e-13 * coefficients[0])
    assert coefficients**2 == pytest.approx(eigenvalues, abs=1e-13 * coefficients[0] ** 2)


def test_log_coefficients_outlast_underflow():
    logarithms = log_activation_coefficients(1000, 1, 10_000)
    # The closed form, with the reflection formula for the gamma function at a negative half-integer.
    expected = math.lgamma(500) + math.lgamma(4999.5) - math.lgamma(5500.5) - math.log(4 * math.pi)
    assert logarithms[10_000] == pytest.approx(expected, rel=1e-13)
    assert logarithms[9_999] == -math.inf


@pytest.mark.parametrize(
    ("alpha", "value"), [(0, 0.32933562560503127), (1, 0.11657286113768621), (2, 0.06976578549890531)]
)
def test_kernel_reference_values(alpha, value):
    points = lift([[1, 0, -0.5], [-0.5, 1.5, 1]], radius=2)
    assert gram_matrix(alpha, points)[1, 0] == pytest.approx(value, rel=1e-14)


@pytest.mark.parametrize("alpha", [0, 1, 3])
def test_gram_matrix_is_the_same_in_one_triangle_as_in_full(alpha):
    points = np.random.default_rng(0).standard_normal((400, 4))
    gram = gram_matrix(alpha, points)
    assert np.array_equal(gram, gram.T)
    assert np.allclose(gram, gram_matrix(alpha, points, points), rtol=1e-13, atol=1e-14)


def test_the_step_kernel_resolves_tiny_angles_and_the_origin():
    row = gram_matrix(0, [[1, 0]], [[1, 1e-9], [-1, 1e-9], [0, 0]])[0]
    assert row == pytest.approx([0.5 - 1e-9 / (2 * math.pi), 1e-9 / (2 * math.pi), 0], abs=1e-16)


@pytest.mark.parametrize("alpha", [0, 1, 2])
def test_random_features_approach_the_kernel(alpha):
    points = random_directions(3, 5, seed=1)
    features = random_features(alpha, points, 40_000, seed=2)
    assert features @ features.T == pytest.approx(gram_matrix(alpha, points), abs=0.01)


@pytest.mark.parametrize(
    ("dimension", "alpha", "norm"), [(2, 0, 2.2214414690791831), (3, 1, 3.4641016151377546), (6, 2, 8.4167332604372331)]
)
def test_gamma2_of_a_linear_function(dimension, alpha, norm):
    assert gamma2_norm(dimension, alpha, [0, 1]) == pytest.approx(norm, rel=1e-14)


def test_gamma1_bounds():
    assert gamma1_bounds(4, 1, [1]) == pytest.approx((4.7123889803846899, 4.7123889803846899))
    assert gamma1_bounds(2, 1, [0, 0, 0, 0, 1]) == pytest.approx((7.5 * math.pi, 30))
    assert gamma1_bounds(3, 1, [0, 0, 0, 1]) == (math.inf, math.inf)
    assert gamma1_bounds(3, 1, [0]) == (0, 0)


def test_interpolation_norms_rise_to_the_norm():
    coefficients = [0.5, -1, 2]
    points = random_directions(3, 300, seed=0)
    values = legendre_series(3, coefficients, points[:, 0])
    few, many = (interpolation_norm(1, points[:count], values[:count]) for count in (10, 300))
    assert few < many < gamma2_norm(3, 1, coefficients) < 1.01 * many


def test_approximation_error_falls_to_what_the_units_cannot_reach():
    coefficients = [1, 0, 2, 1]
    errors = [approximation_error(3, 1, coefficients, budget) for budget in (1e-12, 5, 10, math.inf)]
    assert errors == sorted(errors, reverse=True)
    assert (errors[0], errors[-1]) == pytest.approx((math.sqrt(1 + 4 / 5 + 1 / 7), math.sqrt(1 / 7)))


def test_approximation_error_is_the_least_on_the_budget():
    angles = np.linspace(0, np.pi / 2, 100_001)
    distances = np.hypot(1 - 5 * np.cos(angles) / 4, 2 / math.sqrt(5) - 5 * np.sin(angles) / 16)
    assert approximation_error(3, 1, [1, 0, 2], 5) == pytest.approx(distances.min())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gram_matrix(0.5, [[1, 0]]), "alpha is 0.5"),
        (lambda: gram_matrix(1, [1, 0]), "shape"),
        (lambda: gram_matrix(1, [[1, math.inf]]), "finite"),
        (lambda: gram_matrix(1, [[1, 0]], [[1, 0, 0]]), "columns"),
        (lambda: lift([[1]], radius=0), "radius is 0"),
        (lambda: interpolation_norm(1, [[1, 0]], [1, 2]), "one value a point"),
        (lambda: approximation_error(3, 1, [1], 0), "budget is 0"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
