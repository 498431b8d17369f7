import itertools

import numpy as np
import pytest
from flint import fmpq, fmpq_mat
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.spatial import ConvexHull

from theory_checks.maths.ellipsoid import minimum_volume_ellipsoid
from theory_checks.maths.john import contact_measure, john_measure


@st.composite
def clouds(draw, least_dimension=1):
    dimension = draw(st.integers(least_dimension, 4))
    point = st.lists(st.integers(-6, 6), min_size=dimension, max_size=dimension)
    points = np.array(draw(st.lists(point, min_size=dimension + 2, max_size=12)))
    assume(np.linalg.matrix_rank(points - points[0]) == dimension)
    return points


def test_the_triangle_has_its_steiner_ellipse():
    ellipse = minimum_volume_ellipsoid([[0, 0], [1, 0], [0, 1]])
    assert ellipse.centre == pytest.approx([1 / 3, 1 / 3])
    assert ellipse.matrix == pytest.approx(np.array([[3, 1.5], [1.5, 3]]))
    assert ellipse.inner_radius == pytest.approx(1 / 2)


def test_a_stretched_cube_among_many_inner_points():
    corners = np.array(list(itertools.product([-1, 1], repeat=4)))
    stretch = np.array([1e-8, 1, 3, 1e9])
    points = np.vstack([np.random.default_rng(0).uniform(-1, 1, (3000, 4)), corners]) * stretch
    ellipsoid = minimum_volume_ellipsoid(points, symmetric=True)
    assert ellipsoid.matrix * np.outer(stretch, stretch) == pytest.approx(np.eye(4) / 4, abs=1e-7)
    assert ellipsoid.weights[-16:].sum() == pytest.approx(1)


@given(clouds(least_dimension=2), st.booleans())
def test_the_hull_lies_between_the_two_balls(points, symmetric):
    ellipsoid = minimum_volume_ellipsoid(points, symmetric=symmetric)
    in_ball = ellipsoid.to_ball(np.vstack([points, -points]) if symmetric else points)
    assert np.linalg.norm(in_ball, axis=1).max() == pytest.approx(1)
    assert -ConvexHull(in_ball).equations[:, -1].max() >= ellipsoid.inner_radius - 1e-12
    assert ellipsoid.inner_radius == pytest.approx(points.shape[1] ** (-0.5 if symmetric else -1), rel=1e-8)


@pytest.mark.parametrize(
    ("points", "options", "message"),
    [
        ([1, 2], {}, "shape"),
        ([[np.nan]], {}, "finite"),
        ([[1, 2], [2, 4]], {"symmetric": True}, "span only 1 of their 2"),
        ([[0], [1]], {"tolerance": 0}, "tolerance"),
    ],
)
def test_bad_input_is_refused(points, options, message):
    with pytest.raises(ValueError, match=message):
        minimum_volume_ellipsoid(points, **options)


@pytest.mark.parametrize("build", [john_measure, contact_measure])
@given(points=clouds(), affine=st.booleans(), line=st.lists(st.integers(-9, 9), min_size=5, max_size=5))
def test_the_guarantee_of_a_measure_holds_exactly(build, points, affine, line):
    measure = build(points, affine=affine)
    assert sum(measure.probabilities) == 1
    assert min(measure.probabilities) >= 0
    centred = fmpq_mat(points.tolist()) - fmpq_mat([measure.centre] * len(points))
    gram = centred * measure.inner_product * centred.transpose()
    assert max(gram[index, index] for index in range(len(points))) == 1

    coefficients, offset = line[: points.shape[1]], line[-1] * affine
    mean_size = sum(np.abs(points @ coefficients + offset).astype(object) * measure.probabilities)
    assert measure.squared_norm(coefficients) <= measure.squared_constant * mean_size**2


@given(clouds())
def test_the_constants_are_the_promised_ones(points):
    dimension, rounding = points.shape[1], 1 + 1e-6
    assert john_measure(points).squared_constant <= dimension**3
    assert john_measure(points, affine=True).constant < dimension**2 * rounding
    assert contact_measure(points).constant < dimension * rounding
    assert contact_measure(points, affine=True).constant < dimension * rounding


def test_an_axis_through_a_face_centre_of_the_cube_is_no_trouble():
    cube = [*itertools.product([-1, 1], repeat=3), *np.eye(3)]
    assert john_measure(cube).squared_constant <= 27


def test_fractions_stay_exact():
    assert john_measure([[fmpq(1, 3)], [fmpq(-1, 7)]]).inner_product == fmpq_mat([[9]])
