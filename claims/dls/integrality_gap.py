"""Theorems 3.2 to 3.4: the programs really solved on the hard distribution, and their optima enclosed."""

from itertools import product

import numpy as np
from flint import fmpq

from theory_checks import figures, holds, plot
from theory_checks.maths.dot_product_kernels import GAUSSIAN, INVERSE, LINEAR, polynomial_kernel
from theory_checks.maths.hard_distribution import HardDistribution, lift_to_sphere, noise_nodes
from theory_checks.maths.integrality_gap import certify_gap
from theory_checks.maths.surrogate import solve_kernel_program, surrogate_risk

from .notation import MARGINS, dls

KERNELS = [LINEAR, polynomial_kernel(3), GAUSSIAN, INVERSE]
SETTING = "the hinge loss; the kernels t, ((1 + t)/2)^3, exp(t - 1) and 1/(2 - t); C = γ^-2; λ = 400 γ"
STRICT = "Read with the strict margin loss."


def hard(gamma):
    return HardDistribution(gamma, noise=400 * gamma)


@dls.experiment(
    "kernel_integrality_gap.certified",
    where="Theorem 3.3",
    uses=["zonal_projection", "hard_margin_error"],
    scope=f"{SETTING}; d = 50; γ = 1e-3, 1e-4, 1e-6 and 1e-8",
    note=f"{STRICT} Each optimum is bounded below by an exactly feasible dual point, for the paper's continuous noise.",
)
def certified_gaps():
    """On the hard distribution the optimum of the program is at least 0.59, far above the margin error."""
    margins = [fmpq(1, 10**digits) for digits in (3, 4, 6, 8)]
    gaps = {}
    for kernel in KERNELS:
        found = [certify_gap(kernel, 50, hard(gamma), gamma**-2) for gamma in margins]
        gaps[kernel.name] = [certificate.gap for certificate in found]
        yield holds("optimum_at_least >= 0.59", optimum_at_least=[certificate.lower for certificate in found])
        yield holds("gap >= 1/(2*gamma*log(gamma**-2)**2)", gap=gaps[kernel.name], gamma=margins)
    yield holds("gap > 100000", gap=[series[-1] for series in gaps.values()])
    yield figures(least_gap_at_the_least_margin=min(float(series[-1]) for series in gaps.values()))
    yield plot(
        "The certified integrality gap", margins, gaps, x_label="gamma", y_label="optimum / margin error", log="xy"
    )


@dls.experiment(
    "symmetric_kernel_lower_bound.certified",
    where="Theorem 3.2",
    uses=["zonal_projection", "hard_margin_error"],
    scope=f"{SETTING}; d = 5 and 28; γ = 1e-6",
    note=f"{STRICT} A second dual point shows that each function that is right on the class -1 is worse than one that "
    "we found. So every minimiser that depends on the height alone mislabels that whole class.",
)
def certified_minimisers():
    """On the hard distribution the minimisers have a 0-1 error far above the margin error."""
    gamma = fmpq(1, 10**6)
    for kernel, d in product(KERNELS, [5, 28]):
        found = certify_gap(kernel, d, hard(gamma), gamma**-2)
        yield holds("attained < if_correct", attained=found.upper, if_correct=found.lower_if_correct)
    ratio = hard(gamma).clean_masses[1] / hard(gamma).margin_error()
    yield holds("ratio >= 1/(gamma*log(gamma**-2)**2)", ratio=ratio, gamma=gamma)
    yield figures(ratio=ratio)


dls.claim(
    "finite_dim_integrality_gap.radius",
    "C <= 2*m**1.5/gamma",
    over=[MARGINS, "m in 1..oo", "C, hard_risk, noise_risk in [0, oo)"],
    given=["C <= 2*m**1.5 * noise_risk", "(1 - gamma)*hard_risk + gamma*noise_risk <= hinge(0)"],
    note="C is the norm of a function that is no worse than 0. The first condition is Lemma 5.25.",
    step_of="Theorem 3.4",
)


@dls.experiment(
    "finite_dim_integrality_gap.cubics",
    step_of="Theorem 3.4",
    scope="d = 50, norms up to 1e40, γ = 1e-4, 1e-6 and 1e-8",
)
def cubics():
    """The polynomials of degree 3 have a gap of order 1/γ, however large their coefficients may be."""
    for gamma in [fmpq(1, 10**digits) for digits in (4, 6, 8)]:
        found = certify_gap(polynomial_kernel(3), 50, hard(gamma), radius=10**40)
        yield holds("gap >= 1/(400*gamma)", gap=found.gap, gamma=gamma)


@dls.experiment(
    "sampled_svm",
    where="Section 2.2",
    uses=["zonal_projection", "pullback_zonal_loss"],
    scope="the kernel exp(t - 1), d = 4, γ = 1/16, λ = 1/5 on four heights, and C = 5, 15 and 25",
    note="The SVM sees 480 points of the sphere, drawn in pairs that face each other across the axis, which it is not "
    "told. Its risk is estimated on 20,000 fresh points.",
)
def sampled_svm(rng):
    """The kernel SVM in the full dimension reaches the optimum of the program reduced to heights, to within 0.04."""
    distribution, axis, radii = HardDistribution("1/16", "1/5", nodes=4), rng.normal(size=4), [5, 15, 25]
    margin, noise = float(distribution.margin), [float(node) for node in noise_nodes(4)]
    counts = [80, 80] + [10] * 8
    drawn = lift_to_sphere(np.repeat([margin, -margin, *noise, *noise], counts), axis, rng)
    points = np.vstack([drawn, 2 * np.outer(drawn @ axis, axis) / (axis @ axis) - drawn])
    labels = np.tile(np.repeat([1, -1] + [1] * 4 + [-1] * 4, counts), 2)
    masses = np.array([*distribution.clean_masses, *[distribution.noise / 8] * 8], dtype=float)
    weights = np.tile(np.repeat(masses / counts, counts), 2)
    fresh, fresh_labels = distribution.sample(20_000, axis, rng)

    gram, against_fresh = GAUSSIAN(points, points), GAUSSIAN(fresh, points)
    fits = [solve_kernel_program(gram, labels, radius=radius, weights=weights) for radius in radii]
    risks = [surrogate_risk(fit(against_fresh), fresh_labels) for fit in fits]
    reduced = [certify_gap(GAUSSIAN, 4, distribution, radius).lower for radius in radii]
    yield holds("Abs(sampled - reduced) <= 0.04", sampled=risks, reduced=reduced)
    series = {"sampled, in full dimension": risks, "reduced program": reduced}
    yield plot("The SVM against the reduced program", radii, series, x_label="C", y_label="hinge risk")
