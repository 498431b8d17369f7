"""The paper's algorithms at work: conditional gradient, random features, and the adaptivity of F1."""

from functools import partial

import numpy as np

from theory_checks import figures, holds, plot
from theory_checks.maths.conditional_gradient import Rule
from theory_checks.maths.convex_network import fit_convex_network
from theory_checks.maths.kernels import gram_matrix, lift, random_directions, random_features
from theory_checks.maths.neuron_step import LocalSearchStep

from .notation import bach


@bach.experiment(
    "fw_gap_experiment",
    where="Section 2.5",
    uses=["fw_rate_radius", "relu_step_hausdorff"],
    scope="least squares on 16 points of the disc, ReLUs, exact steps, t <= 60",
)
def conditional_gradient_gap(rng):
    """A convex network's gap stays below 8Lr²δ²/(t+1) under each rule."""
    points, budget, t = random_directions(2, 16, rng) * rng.uniform(size=(16, 1)), 4, np.arange(1, 61)
    targets = np.cos(3 * points[:, 0]) * points[:, 1] + np.abs(points[:, 0])
    fits = {rule: fit_convex_network(points, targets, budget, steps=len(t), rule=rule) for rule in Rule}
    # Measured from a dual bound, so each gap is if anything too large.
    least = max(fit.lower_bound for fit in fits.values())
    gaps = {str(rule): fit.losses[1:] - least for rule, fit in fits.items()}
    squared_radius = np.linalg.norm(lift(points), 2) ** 2 / len(points)  # At least r², as |u₊| <= |u|.
    bound = 8 * squared_radius * budget**2 / (t + 1)
    for gap in gaps.values():
        yield holds("0 <= gap <= bound", gap=gap, bound=bound)
    yield plot("Conditional gradient", t, gaps | {"bound": bound}, x_label="steps t", y_label="gap", log="xy")


@bach.experiment(
    "random_features",
    where="Sections 2.3 and 5.4",
    uses="rkhs_kernel",
    scope="α <= 2, ten points of S³, 16 <= m <= 4,096, 30 repeats",
)
def random_feature_error(rng):
    """The average over m random units has the kernel for its mean, and an error of order 1/√m."""
    points, counts, repeats, series = random_directions(4, 10, rng), 4 ** np.arange(2, 7), 30, {}

    def deviation(alpha, count):
        features = random_features(alpha, points, count, rng)
        return features @ features.T - gram_matrix(alpha, points)

    for alpha in range(3):
        deviations = np.array([[deviation(alpha, count) for _ in range(repeats)] for count in counts])
        errors = series[f"α = {alpha}"] = np.sqrt((deviations**2).mean(axis=(1, 2, 3)))
        # A product of two units lies in [0, 1], so its standard deviation is at most 1/2. The rest is for sampling.
        yield holds("error <= 3/(4*sqrt(m))", error=errors, m=counts)
        yield holds(
            "bias <= 2/sqrt(m*repeats)",
            bias=np.abs(deviations.mean(axis=1)).max(axis=(1, 2)),
            m=counts,
            repeats=repeats,
        )
        yield holds("Abs(slope + 1/2) <= 1/20", slope=np.polyfit(np.log(counts), np.log(errors), 1)[0])
    series["1/(2√m)"] = 1 / (2 * np.sqrt(counts))
    yield plot("Random features", counts, series, x_label="units m", y_label="root mean square error", log="xy")


def single_index_errors(dimension, rng):
    """The test errors of F1 and of F2 on |x_1| + noise, each as a share of the target's variance."""
    train, test = rng.uniform(-1, 1, size=(300, dimension)), rng.uniform(-1, 1, size=(1000, dimension))
    targets, truth = np.abs(train[:, 0]) + rng.normal(scale=0.05, size=len(train)), np.abs(test[:, 0])
    radius = np.sqrt(dimension)
    search = partial(LocalSearchStep, starts=12, moves=25)
    # |x_1| is the sum of two units, each of weight R.
    network = fit_convex_network(train, targets, 2 * radius, steps=100, radius=radius, step=search).network
    eigenvalues, axes = np.linalg.eigh(gram_matrix(1, lift(train, radius)))
    extension = gram_matrix(1, lift(test, radius), lift(train, radius)) @ axes
    ridges = [extension @ (targets @ axes / (eigenvalues + penalty)) for penalty in np.logspace(-6, 2, 17)]
    errors = np.mean((np.array([network(test), *ridges]) - truth) ** 2, axis=1) / truth.var()
    return errors[0], errors[1:].min()


@bach.experiment(
    "adaptivity_experiment",
    where="Section 5.4",
    uses="table1_subspace",
    scope="the target |x_1| on the cube, 300 noisy observations, d <= 32",
    note="F1 is fitted by local search, with δ the norm of the two units that make the target. F2 is kernel ridge "
    "regression, with the penalty that does best on the test set.",
)
def adaptivity(rng):
    """On a function of one projection, F1 beats F2, by a margin that grows with the dimension."""
    dimensions = [2, 4, 8, 16, 32]
    f1, f2 = np.transpose([single_index_errors(dimension, rng) for dimension in dimensions])
    yield holds("f1 < f2", f1=f1, f2=f2)
    yield holds("margin < next_margin", margin=(f2 - f1)[:-1], next_margin=(f2 - f1)[1:])
    yield figures(f1_error_at_32=f1[-1], f2_error_at_32=f2[-1])
    series = {"F1 (convex network)": f1, "F2 (kernel)": f2}
    yield plot("A single-index target", dimensions, series, x_label="d", y_label="test error / variance", log="xy")
