from fractions import Fraction
from itertools import islice

import numpy as np
import pytest

from theory_checks.maths.conditional_gradient import LogisticLoss, Rule, SquaredLoss, conditional_gradient
from theory_checks.maths.convex_network import fit_convex_network
from theory_checks.maths.neuron_step import LocalSearchStep

POINTS = np.random.default_rng(0).uniform(-0.7, 0.7, size=(12, 2))
LABELS = np.sign(POINTS[:, 0] * POINTS[:, 1])


def test_rational_iterates_stay_exact():
    loss = SquaredLoss([Fraction(9, 10)])
    *_, fourth = islice(conditional_gradient(loss, np.sign, [Fraction(1)], "plain"), 4)
    assert loss(fourth.point) == Fraction(1, 200)
    assert sum(fourth.shares) == 1


@pytest.mark.parametrize("loss", [SquaredLoss, LogisticLoss])
@pytest.mark.parametrize("rule", Rule)
def test_every_rule_meets_the_rate_and_returns_the_network_it_scored(rule, loss):
    fit = fit_convex_network(POINTS, LABELS, budget=3, steps=25, rule=rule, loss=loss)
    assert fit.lower_bound <= fit.losses.min() + 1e-12
    assert (fit.losses[1:] - fit.lower_bound <= 8 * 2 * 3**2 / np.arange(3, 28)).all()
    assert fit.losses[-1] < fit.losses[0]
    assert fit.network.variation <= 3 + 1e-9
    assert loss(LABELS)(fit.network(POINTS)) == pytest.approx(fit.losses[-1])
    if rule is not Rule.PLAIN:
        assert (np.diff(fit.losses) <= 1e-12).all()
    if rule is Rule.FULLY_CORRECTIVE:
        assert fit.losses[-1] - fit.lower_bound < 1e-4


@pytest.mark.parametrize(("alpha", "p"), [(0, 2), (1, 1), (2, 2)])
def test_other_units_close_their_duality_gap(alpha, p):
    fit = fit_convex_network(2 * POINTS, LABELS, budget=2, steps=30, alpha=alpha, p=p, radius=2)
    assert SquaredLoss(LABELS)(fit.network(2 * POINTS)) == pytest.approx(fit.lower_bound, abs=1e-4)


def test_local_search_learns_one_neuron_in_ten_dimensions_and_certifies_nothing():
    train, test = np.random.default_rng(0).normal(size=(2, 150, 10)) / 3
    fit = fit_convex_network(train, np.maximum(train[:, 0], 0), budget=1, steps=20, step=LocalSearchStep)
    assert np.mean((fit.network(test) - np.maximum(test[:, 0], 0)) ** 2) < 0.05 * np.var(np.maximum(test[:, 0], 0))
    assert fit.lower_bound is None


def test_zero_targets_give_the_zero_network():
    assert fit_convex_network(POINTS, np.zeros(12), budget=1, steps=3).network.variation == 0


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"budget": 0}, "positive"),
        ({"points": POINTS[:, 0]}, "2-dimensional"),
        ({"targets": LABELS[1:]}, "each of the 12"),
        ({"targets": LABELS + 1, "loss": LogisticLoss}, "labels -1 and 1"),
        ({"rule": "fast"}, "fast"),
    ],
)
def test_bad_input_is_explained(changes, message):
    with pytest.raises(ValueError, match=message):
        fit_convex_network(**{"points": POINTS, "targets": LABELS, "budget": 1} | changes)
