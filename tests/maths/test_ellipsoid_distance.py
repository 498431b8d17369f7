import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from theory_checks.maths.ellipsoid_distance import ellipsoid_excess, ellipsoid_hausdorff_distance, minimise_on_ball


@given(arrays(int, (3, 3), elements=st.integers(-3, 3)), arrays(int, 3, elements=st.integers(-3, 3)))
def test_minimum_on_the_ball_meets_the_conditions_for_a_global_optimum(half, linear):
    quadratic = half + half.T
    best = minimise_on_ball(quadratic, linear)
    shifted = quadratic + best.multiplier * np.eye(3)
    assert shifted @ best.x == pytest.approx(linear, abs=1e-8)
    assert np.linalg.eigvalsh(shifted)[0] >= -1e-9
    assert best.x @ best.x <= 1 + 1e-9
    assert best.multiplier * (1 - best.x @ best.x) == pytest.approx(0, abs=1e-8)


def test_reference_excess():
    excess = ellipsoid_excess([1, 1], np.diag([4, 1]), [0, 0], np.diag([1, 0.25]))
    assert excess.distance == pytest.approx(2.267421768784932, rel=1e-12)


@pytest.mark.parametrize("seed", range(12))
def test_hausdorff_distance_is_the_largest_difference_of_support_functions(seed):
    random = np.random.default_rng(seed)
    first, second = random.normal(size=(2, 2, 2))
    offset = random.normal(size=2) * (seed % 3)
    angles = np.linspace(0, 2 * np.pi, 50_000)
    w = np.column_stack([np.cos(angles), np.sin(angles)])
    swept = np.abs(w @ offset + np.linalg.norm(w @ first, axis=1) - np.linalg.norm(w @ second, axis=1)).max()
    distance = ellipsoid_hausdorff_distance(offset + 1, first @ first.T, [1, 1], second @ second.T)
    assert distance == pytest.approx(swept, rel=1e-5)


def test_an_ellipsoid_inside_another_has_no_excess():
    assert ellipsoid_excess([0.1, 0], np.eye(2), [0, 0], 4 * np.eye(2)).distance == pytest.approx(0, abs=1e-12)


def test_flat_shape_is_refused():
    with pytest.raises(ValueError, match="positive definite"):
        ellipsoid_excess([0, 0], np.diag([1, 0]), [0, 0], np.eye(2))
