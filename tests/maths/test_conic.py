import clarabel
import numpy as np
import pytest
from scipy import sparse

from theory_checks.maths import conic


def test_linear_program_returns_its_multipliers():
    solution = conic.minimise([1, 2], [conic.zero([1, 1], -1), conic.nonnegative(sparse.eye_array(2))])
    assert solution.x == pytest.approx([1, 0], abs=1e-7)
    assert solution.duals[0] == pytest.approx([1], abs=1e-7)
    assert solution.duals[1] == pytest.approx([0, 1], abs=1e-7)


def test_quadratic_term_counts_off_diagonal_entries_once():
    quadratic, cost = np.array([[2.0, 1], [1, 3]]), np.array([-1.0, -4])
    solution = conic.minimise(cost, [conic.nonnegative(np.eye(2), 10)], quadratic)
    assert solution.x == pytest.approx(np.linalg.solve(quadratic, -cost), abs=1e-6)


def test_semidefinite_program_finds_the_largest_eigenvalue():
    half = np.random.default_rng(0).normal(size=(4, 4))
    solution = conic.minimise([1], [conic.semidefinite(np.eye(4)[:, :, None], -half - half.T)])
    assert solution.value == pytest.approx(np.linalg.eigvalsh(half + half.T)[-1])


def test_exponential_cone():
    assert conic.minimise([1], [conic.exponential([[0], [0], [1]], [2, 1, 0])]).value == pytest.approx(np.exp(2))
    with pytest.raises(ValueError, match="in threes"):
        conic.exponential([[0], [1]])


def test_programs_without_an_optimum_raise():
    with pytest.raises(conic.InfeasibleError):
        conic.minimise([1], [conic.nonnegative([[1], [-1]], -1)])
    with pytest.raises(conic.UnboundedError):
        conic.minimise([-1], [conic.nonnegative([[1]])])


def test_a_stalled_solver_is_not_taken_for_a_finished_one(monkeypatch):
    hurried = clarabel.DefaultSettings()
    hurried.max_iter = 3
    monkeypatch.setattr(clarabel, "DefaultSettings", lambda: hurried)
    program = [1, 2], [conic.zero([1, 1], -1), conic.nonnegative(np.eye(2))]
    with pytest.raises(conic.SolverError, match="stalled at an error of"):
        conic.minimise(*program)
    assert 1e-8 < abs(conic.minimise(*program, tolerance=1e-4).value - 1) < 1e-4
