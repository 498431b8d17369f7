import numpy as np
import pytest
from flint import fmpq

from theory_checks.tactics.semidefinite import _Programme


@pytest.mark.parametrize("margin", [1e-6, 1, 100, 1e9])
def test_a_solution_is_rounded_exactly_whatever_its_margin(margin):
    """A solver that stops early may report a margin so large that the grid would be coarser than the integers."""
    programme = _Programme([1, 1], [{"gap": fmpq(3)}, {"gap": fmpq(-1)}])  # 3*a == b
    [[(a, _)], [(b, _)]], free = programme.rounded(np.array([1.01, 3.02]) * margin, margin)
    assert 3 * a == b > 0 and not free
