import math

import numpy as np
import pytest
from flint import arb, ctx

from theory_checks.maths.harmonics import (
    cosine_quadrature,
    funk_hecke_coefficients,
    harmonic_dimension,
    legendre,
    legendre_series,
    legendre_table,
    log_harmonic_dimensions,
    log_sphere_area,
    sphere_area,
)
from theory_checks.maths.poisson import poisson_kernel, poisson_smoothing


def test_areas():
    assert sphere_area(5) == pytest.approx(26.31894506957162298, rel=1e-14)
    ratios = sphere_area([1, 2, 3, 10]) / sphere_area([2, 3, 4, 11])
    assert ratios == pytest.approx([1 / math.pi, 0.5, 2 / math.pi, 1.23046875], rel=1e-14)
    assert log_sphere_area(1002) - log_sphere_area(1000) == pytest.approx(math.log(2 * math.pi / 1000))


@pytest.mark.parametrize(("dimension", "degree", "count"), [(2, 0, 1), (2, 9, 2), (3, 3, 7), (4, 4, 25), (5, 3, 30)])
def test_harmonic_dimension(dimension, degree, count):
    assert harmonic_dimension(dimension, degree) == count


@pytest.mark.parametrize("dimension", [2, 3, 10, 1000])
def test_log_dimensions_agree_with_the_exact_ones(dimension):
    degrees = [0, 1, 2, 77, 10_000]
    exact = [math.log(harmonic_dimension(dimension, degree)) for degree in degrees]
    assert log_harmonic_dimensions(dimension, 10_000)[degrees] == pytest.approx(exact, rel=1e-10)


@pytest.mark.parametrize(("dimension", "degree", "value"), [(2, 5, 241 / 243), (3, 4, 1 / 81), (6, 3, -19 / 135)])
def test_legendre_reference_values(dimension, degree, value):
    assert legendre(dimension, degree, 1 / 3) == pytest.approx(value, abs=1e-15)
    assert legendre(dimension, degree, -1 / 3) == pytest.approx((-1) ** degree * value, abs=1e-15)


def legendre_in_balls(dimension, degree, cosine):
    with ctx.workprec(30_000):
        value = ((1 - arb(cosine)) / 2).hypgeom_2f1(-degree, degree + dimension - 2, arb(dimension - 1) / 2)
    assert value.rad() < 1e-300
    return float(value)


@pytest.mark.parametrize("dimension", [2, 3, 50, 1000])
def test_legendre_is_stable_at_degree_ten_thousand(dimension):
    cosines = [-1 + 2**-30, 0.3125, 1 - 2**-12, 1 - 2**-24, 1]
    exact = [legendre_in_balls(dimension, 10_000, cosine) for cosine in cosines]
    assert legendre(dimension, 10_000, cosines) == pytest.approx(exact, abs=1e-12)


def test_tiny_values_in_high_dimension_keep_their_digits():
    assert legendre(1000, 200, 0.3125) == pytest.approx(legendre_in_balls(1000, 200, 0.3125), rel=1e-11, abs=0)


def test_table_keeps_the_shape_of_its_input():
    cosines = np.linspace(-1, 1, 6).reshape(2, 3)
    table = legendre_table(4, 5, cosines)
    assert table.shape == (6, 2, 3)
    assert np.array_equal(table[4], legendre(4, 4, cosines))


@pytest.mark.parametrize("dimension", [2, 3, 4, 31, 1000])
def test_orthogonality(dimension):
    cosines, weights = cosine_quadrature(dimension, 120)
    orthonormal = legendre_table(dimension, 60, cosines) * np.exp(log_harmonic_dimensions(dimension, 60) / 2)[:, None]
    assert (orthonormal * weights) @ orthonormal.T == pytest.approx(np.eye(61), abs=1e-11)


def test_a_profile_is_the_sum_of_its_harmonics():
    coefficients = funk_hecke_coefficients(4, 20, np.exp) * np.exp(log_harmonic_dimensions(4, 20))
    cosines = np.linspace(-1, 1, 9)
    assert legendre_series(4, coefficients, cosines) == pytest.approx(np.exp(cosines), abs=1e-11)


def test_poisson_reference_values():
    assert poisson_kernel(5, 0.5, 1 / 3) == pytest.approx(0.93225058726687767883, rel=1e-14)
    assert poisson_smoothing(3, 0.5, lambda t: np.sqrt(2 - 2 * t), 1) == pytest.approx(0.86967572042069154, rel=1e-13)


@pytest.mark.parametrize("dimension", [2, 3, 20, 1000])
@pytest.mark.parametrize("radius", [0, 0.6, 0.999])
def test_smoothing_damps_each_harmonic(dimension, radius):
    cosines = np.array([-1, 0.2, 0.95])
    smoothed = poisson_smoothing(dimension, radius, lambda t: legendre(dimension, 3, t), cosines)
    assert smoothed == pytest.approx(radius**3 * legendre(dimension, 3, cosines), abs=1e-11)


def test_smoothing_a_step_on_the_circle():
    smoothed = poisson_smoothing(2, 0.9, np.sign, 0.3, kinks=[0])
    assert smoothed == pytest.approx(2 / math.pi * math.atan(2 * 0.9 * 0.3 / (1 - 0.81)), abs=1e-13)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: legendre(1, 2, 0), "ambient space"),
        (lambda: legendre(3, 2.5, 0), "degree is 2.5"),
        (lambda: legendre_table(3, -1, 0), "degree is -1"),
        (lambda: legendre(3, 2, [0, 1.5]), "cosine is 1.5"),
        (lambda: legendre(3, 2, math.nan), "cosine is nan"),
        (lambda: legendre_series(3, [], 0), "non-empty"),
        (lambda: sphere_area([3, 0]), "dimension is 0"),
        (lambda: poisson_kernel(3, 1, 0), "radius is 1"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
