"""The search of the orthant, apart from the kernel."""

import pytest
from flint import fmpq_mpoly_ctx

from theory_checks.budget import Budget
from theory_checks.tactics.dispatch import start
from theory_checks.tactics.inequalities.cones import Cut, Negative, Search, Settled, edges_of, symmetries

x, y, z = fmpq_mpoly_ctx.get(("x", 3), "lex").gens()


def cover_of(*forms):
    return Search(edges_of(forms), 10_000, start([], Budget(200_000))).cover(forms)


@pytest.mark.parametrize(
    ("form", "orbits"),
    [
        (x * y * z, [[1, 2], [2], []]),
        (x**2 * y + y**2 * z + z**2 * x, [[1, 2], [], []]),
        (x + 2 * y + z, [[2], [], []]),
    ],
)
def test_orbits(form, orbits):
    assert [[*orbit] for orbit in symmetries([form])] == orbits


def test_zero_along_a_parabola_needs_no_cut():
    assert isinstance(cover_of((x * z - y**2) ** 2 * (x * z + 2 * y**2)), Settled)


def test_zero_on_an_edge_becomes_a_corner():
    cover = cover_of((2 * x - 7 * y) ** 4 + z**4)
    assert isinstance(cover, Cut)
    assert (cover.i, cover.j, 2 * cover.ratio) == (0, 1, 7)


def test_forms_that_only_a_parabola_parts_are_added():
    cover = cover_of(y**2 - x * z, 4 * x**2 * z**2 - (y**2 - x * z) ** 2)
    assert isinstance(cover, Settled)
    assert len(cover.multipliers) == 2


def test_negative_point_ends_the_search():
    with pytest.raises(Negative):
        cover_of(100 * (x - 2 * y) ** 2 - x * y + z**2)
