from itertools import product
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from theory_checks.maths.arrangements import faces
from theory_checks.maths.neuron_step import ExactStep, LocalSearchStep, activations
from theory_checks.maths.relaxations import direction_relaxation, joint_relaxation, sign_relaxation
from theory_checks.maths.zonotopes import Zonotope, step_zonotopes

# Small integers, so that repeated, opposite, dependent and zero inputs all come up.
problems = st.tuples(st.integers(1, 6), st.integers(1, 3)).flatmap(
    lambda shape: st.tuples(
        arrays(int, shape, elements=st.integers(-2, 2), fill=st.nothing()),
        arrays(int, shape[0], elements=st.integers(-3, 3), fill=st.nothing()),
    )
)
quick = settings(max_examples=30, deadline=None)


def lattice(dimension):
    return np.array([v for v in product(range(-9, 10), repeat=dimension) if any(v)])


@pytest.mark.parametrize(("count", "dimension"), [(9, 2), (12, 3), (6, 4)])
def test_generic_arrangement_has_covers_number_of_cells(count, dimension):
    signs = faces(np.random.default_rng(0).normal(size=(count, dimension))).signs
    assert signs.all(axis=1).sum() == 2 * sum(comb(count - 1, k) for k in range(dimension))


@quick
@given(problems)
def test_faces_are_real_and_complete(problem):
    normals, _ = problem
    found = faces(normals)
    assert (np.sign((found.points @ normals.T).round(12)) == found.signs).all()
    assert set(map(tuple, np.sign(lattice(normals.shape[1]) @ normals.T))) <= set(map(tuple, found.signs))


@pytest.mark.parametrize(("alpha", "p"), [(0, 2), (1, 1), (1, 2), (2, 2)])
@quick
@given(problems)
def test_exact_step_is_attained_and_beats_a_dense_search(alpha, p, problem):
    inputs, weights = problem
    neuron = ExactStep(inputs, alpha, p)(weights)
    directions = lattice(inputs.shape[1])
    searched = activations(directions, inputs, alpha) @ weights / np.linalg.norm(directions, p, axis=1) ** alpha
    assert abs(neuron.correlation) >= np.abs(searched).max() - 1e-9
    assert np.linalg.norm(neuron.direction, p) <= 1 + 1e-12
    assert activations(neuron.direction, inputs, alpha) @ weights == pytest.approx(neuron.correlation)


@pytest.mark.parametrize(("p", "q"), [(2, 2), (1, np.inf)])
@quick
@given(problems)
def test_relu_step_is_a_hausdorff_distance(p, q, problem):
    inputs, weights = problem
    plus, minus = step_zonotopes(inputs, weights)
    step = ExactStep(inputs, p=p)
    assert plus.excess(minus, q).distance == pytest.approx(step.maximise(weights).correlation, abs=1e-6)
    assert plus.hausdorff_distance(minus, q) == pytest.approx(abs(step(weights).correlation), abs=1e-6)


def test_zonotope_geometry():
    zonotope = Zonotope([[2, 1], [-1, 1]])
    assert zonotope.hausdorff_distance(Zonotope([[1, 1]])) ** 2 == pytest.approx(2)
    assert sorted(zonotope.vertices().tolist()) == [[-1, 1], [0, 0], [1, 2], [2, 1]]
    assert zonotope.support([[1, 0], [0, 1]]).tolist() == [2, 2]
    assert zonotope.centre.tolist() == [0.5, 1]


@pytest.mark.parametrize(("alpha", "p"), [(0, 2), (1, 1), (1, 2), (2, 2)])
def test_local_search_comes_close_to_the_exact_step(alpha, p):
    random = np.random.default_rng(1)
    inputs, weights = random.normal(size=(15, 3)), random.normal(size=15)
    exact, found = (abs(step(inputs, alpha, p)(weights).correlation) for step in (ExactStep, LocalSearchStep))
    assert 0.9 * exact <= found <= exact + 1e-9


@pytest.mark.parametrize("seed", range(6))
def test_relaxations_bracket_the_exact_step(seed):
    random = np.random.default_rng(seed)
    inputs, weights = random.normal(size=(1 + seed, 3)), random.normal(size=1 + seed)
    weights[0] = abs(weights[0]) + 2
    exact = ExactStep(inputs).maximise(weights).correlation
    plain, joint, signs = (
        relax(inputs, weights) for relax in (direction_relaxation, joint_relaxation, sign_relaxation)
    )
    for relaxation in plain, joint, signs:
        assert relaxation.neuron.correlation - 1e-9 <= exact <= relaxation.bound + 1e-6
        assert relaxation.bound <= np.abs(weights) @ np.linalg.norm(inputs, axis=1) + 1e-6
    assert joint.bound <= plain.bound + 1e-6


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ExactStep(np.random.default_rng(0).normal(size=(100, 10))), "LocalSearchStep"),
        (lambda: ExactStep([[1, 2]], alpha=3), "no exact step"),
        (lambda: ExactStep([[1, 2]], alpha=0.5), "alpha is 0.5"),
        (lambda: ExactStep([[1, 2]], p=3), "p = 1 or"),
        (lambda: ExactStep([1, 2]), "2-dimensional"),
        (lambda: ExactStep([[1, 2]])([1, 2]), "one each"),
        (lambda: Zonotope([[1, 2]]).nearest([0, 0], q=3), "q is 3"),
        (lambda: joint_relaxation([[1, 2]], [1, 2]), "expected"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()
