from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from theory_checks.maths.dot_product_kernels import (
    GAUSSIAN,
    INVERSE,
    LINEAR,
    DotProductKernel,
    legendre_expansion,
    legendre_polynomials,
    polynomial_kernel,
)
from theory_checks.maths.hard_distribution import HardDistribution, lift_to_sphere, noise_nodes
from theory_checks.maths.harmonics import legendre_table
from theory_checks.maths.integrality_gap import ReducedProgram, certify_gap
from theory_checks.maths.surrogate import solve_kernel_program

MILD = HardDistribution("1/20", "1/10", nodes=8)


def certify(kernel, digits, noise_per_margin=150, nodes=None, cells=64):
    margin = Fraction(1, 10**digits)
    return certify_gap(kernel, 50, HardDistribution(margin, noise_per_margin * margin, nodes=nodes), margin**-2, cells)


def test_exact_legendre_polynomials():
    assert legendre_polynomials(5, 4)[4].coeffs() == [fmpq(1, 8), 0, fmpq(-7, 4), 0, fmpq(21, 8)]
    assert legendre_polynomials(50, 10)[10](fmpq(1, 8)) == fmpq(1902583, 691097042944)


@given(st.integers(2, 30), st.lists(st.integers(-9, 9).map(fmpq), min_size=1, max_size=9))
def test_the_expansion_sums_to_the_polynomial(dimension, taylor):
    terms = zip(legendre_expansion(dimension, taylor), legendre_polynomials(dimension, len(taylor) - 1), strict=True)
    total = sum(coefficient * polynomial for coefficient, polynomial in terms)
    assert [total[power] for power in range(len(taylor))] == taylor


@pytest.mark.parametrize(
    ("kernel", "expected"),
    [
        (GAUSSIAN, [0.371575976804808862, 0.371433168734524759, 0.181937481541946957, 0.058294024173157776]),
        (INVERSE, [0.502536919505327339, 0.253691950532733936, 0.126021520563653854, 0.061648732894112102]),
    ],
)
def test_coefficients_match_those_found_by_quadrature(kernel, expected):
    found = legendre_expansion(50, [kernel.taylor(power) for power in range(60)])
    assert [float(value) for value in found[:4]] == pytest.approx(expected, rel=1e-13)


def test_samples_follow_the_law():
    hard, axis = HardDistribution("1/16", "1/2"), np.array([0.6, 0, 0.8, 0])
    points, labels = hard.sample(100_000, axis, np.random.default_rng(0))
    heights = points @ axis
    assert np.abs(np.linalg.norm(points, axis=1) - 1).max() < 1e-12
    assert np.mean(labels * heights < 1 / 16 - 1e-12) == pytest.approx(float(hard.margin_error()), abs=0.005)
    assert np.mean(labels == 1) == pytest.approx(0.6, abs=0.005)
    assert np.mean(heights**2) == pytest.approx((1 / 256 + 1 / 128) / 2, rel=0.01)
    assert np.mean(points[:, 1] ** 2) == pytest.approx(1 / 3, abs=0.01)


def test_nodes_within_the_margin_are_errors_under_both_labels():
    # The three nodes are 0 and +-sqrt(3)/16.
    assert float(HardDistribution("0.1", "0.3", nodes=3).margin_error()) == pytest.approx(0.15 + 0.05)
    assert float(HardDistribution("0.12", "0.3", nodes=3).margin_error()) == pytest.approx(0.3)


@pytest.mark.parametrize(
    ("kernel", "digits", "optimum", "mislabels"),
    [
        (LINEAR, 4, 0.606, True),
        (polynomial_kernel(3), 4, 0.605425885, True),
        (GAUSSIAN, 6, 0.599257375, True),
        (INVERSE, 6, 0.59404046, True),
        (GAUSSIAN, 8, 0.533118935, False),
    ],
)
def test_the_optimum_is_enclosed_tightly(kernel, digits, optimum, mislabels):
    found = certify(kernel, digits, nodes=64)
    assert found.lower < found.upper
    assert (float(found.lower), float(found.upper)) == pytest.approx((optimum, optimum), abs=2e-7)
    assert found.mislabels_minority == mislabels
    assert float(found.margin_error) == pytest.approx(75 / 10**digits)


def test_the_continuous_law_is_approached_from_both_sides():
    coarse, fine = certify(GAUSSIAN, 6), certify(GAUSSIAN, 6, cells=256)
    assert (float(coarse.lower), float(fine.lower)) == pytest.approx((0.599240, 0.599251), abs=1e-6)
    assert fine.lower < fine.upper < coarse.upper


def test_a_radius_far_beyond_double_precision():
    found = certify(GAUSSIAN, 12, noise_per_margin=400)
    assert 0.5999 < found.lower < found.upper < 0.6001
    assert found.mislabels_minority


def test_the_reduction_agrees_with_the_program_on_the_sphere():
    # On the sphere of R^3 a slice is a circle, and eight equal steps round it average a cubic kernel exactly.
    heights = np.array([0.05, -0.05, *2 * [float(node) for node in noise_nodes(8)]]).repeat(8)
    labels = np.array([1, -1] + [1] * 8 + [-1] * 8).repeat(8)
    weights = np.array([0.63, 0.27] + [0.1 / 16] * 16).repeat(8)
    angles, radii = np.pi / 4 * np.arange(len(heights)), np.sqrt(1 - heights**2)
    points = np.column_stack([heights, radii * np.cos(angles), radii * np.sin(angles)])
    kernel = polynomial_kernel(3)
    fit = solve_kernel_program(kernel(points, points), labels, radius=20, weights=weights)
    found = certify_gap(kernel, 3, MILD, 20)
    assert (float(found.lower), float(found.upper)) == pytest.approx((fit.risk, fit.risk), abs=1e-6)


def test_the_risk_bound_covers_the_true_risk_under_the_continuous_law():
    hard, kernel = HardDistribution("1/20", "1/10"), polynomial_kernel(3)
    program = ReducedProgram(kernel, 3, hard, 100)
    coefficients, offset, multipliers = program.solve()
    heights = np.array([0.05, -0.05, *np.cos(np.pi * (np.arange(10_000) + 0.5) / 10_000) / 8])
    series = np.array(coefficients, dtype=float) * np.sqrt([1 / 4, 9 / 20, 1 / 4, 1 / 20])
    values = series @ legendre_table(3, 3, heights) + float(offset)
    risk = 0.63 * max(0, 1 - values[0]) + 0.27 * max(0, 1 + values[1]) + np.mean(1 + np.abs(values[2:]).clip(1)) / 20
    assert program.dual_bound(multipliers) < risk < program.risk_bound(coefficients, offset)


@given(st.lists(st.integers(-100, 100), min_size=8, max_size=8), st.integers(6, 21))
def test_no_feasible_multipliers_beat_the_optimum(noise, percent):
    program = ReducedProgram(polynomial_kernel(2), 4, MILD, 5)
    masses = [fmpq(share, 16_000) for share in noise]
    multipliers = [fmpq(percent, 100), -fmpq(percent, 100) - sum(masses), *masses]
    assert program.dual_bound(multipliers) < program.risk_bound(*program.solve()[:2])


@pytest.mark.parametrize(
    ("clean", "message"), [((1, -1), "exceeds"), ((fmpq(1, 10), 0), "total 0"), ((fmpq(-1, 10), fmpq(1, 10)), ">= 0")]
)
def test_infeasible_multipliers_are_refused(clean, message):
    with pytest.raises(ValueError, match=message):
        ReducedProgram(LINEAR, 3, MILD, 1).dual_bound([fmpq(mass) for mass in (*clean, *[0] * 8)])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: HardDistribution("1/8", "0.1"), "margin"),
        (lambda: HardDistribution("0.1", 2), "noise"),
        (lambda: lift_to_sphere([2], [1, 0], np.random.default_rng(0)), "height"),
        (lambda: lift_to_sphere([0], [0, 0], np.random.default_rng(0)), "direction"),
        (lambda: certify_gap(LINEAR, 3, MILD, 0), "radius"),
        (lambda: certify_gap(LINEAR, 1, MILD, 1), "dimension"),
        (lambda: certify_gap(DotProductKernel("2", np.exp, lambda _: fmpq(2)), 3, MILD, 1), "sum to 1"),
        (lambda: ReducedProgram(LINEAR, 3, MILD, 1).risk_bound([fmpq(0), fmpq(2)], fmpq(0)), "at most the radius"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
