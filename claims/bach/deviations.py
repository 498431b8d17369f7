"""Losses, Rademacher averages and the uniform deviation (Section 5.1, Proposition 7)."""

from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np

from theory_checks import figures, holds
from theory_checks.maths.neuron_step import ExactStep

from ..instances import exact, sign_vectors
from .homogeneity import SIZE
from .notation import bach

bach.define(
    "square_loss_constant(delta, Y) = Max(sqrt(2)*delta + Y, Y**2/(sqrt(2)*delta))",
    "unit_slope(alpha, q) = alpha * 2**((alpha - 1)/q)",
    "linear_average(q) = 2**(1/q) * sqrt(q - 1)",
    "corrected_deviation(alpha, q) = 1 + 8*alpha*2**(alpha/q)*sqrt(q - 1)",
)
RESULT = "Proposition 7"
BOUNDED = ["delta in (0, oo)", "Y in [0, oo)", "y in [-Y, Y]"]

bach.parts(
    "loss_constants",
    "The logistic and hinge losses are 1-Lipschitz. With the stated $G$, the square loss is $G$-Lipschitz "
    r"on $|u| \le \sqrt2\,\delta$, and at most $G\delta$ at 0.",
    where="Section 5",
    note="The paper also asks that loss(y, 0) <= Gδ. With G = 1, that needs δ >= 1 for the hinge loss, and δ "
    ">= log 2 for the logistic loss.",
)
bach.claim("loss_constants.logistic", "Lipschitz(u in reals, log(1 + exp(-u)), 1)", where="Section 5")
bach.claim(
    "loss_constants.hinge",
    "Abs(Max(1 - u, 0) - Max(1 - w, 0)) <= Abs(u - w)",
    over=["u in reals", "w in reals"],
    where="Section 5",
)
bach.claim(
    "loss_constants.square_slope",
    "Abs((y - u)**2/2 - (y - w)**2/2) <= square_loss_constant(delta, Y)*Abs(u - w)",
    over=[*BOUNDED, "u, w in [-sqrt(2)*delta, sqrt(2)*delta]"],
    proof=[
        "Abs((u + w)/2 - y) <= sqrt(2)*delta + Y <= square_loss_constant(delta, Y)",
        "Abs((y - u)**2/2 - (y - w)**2/2) == Abs((u + w)/2 - y)*Abs(u - w)",
    ],
    where="Section 5",
)
bach.claim(
    "loss_constants.square_at_zero", "y**2/2 <= square_loss_constant(delta, Y)*delta", over=BOUNDED, where="Section 5"
)

bach.claim(
    "prediction_range",
    "delta * u**alpha <= sqrt(2)*delta",
    over=["alpha in 0..oo", "delta in (0, oo)", "u in [0, sqrt(2)]"],
    witness={"alpha": 2, "delta": 1, "u": "4/3"},
    title="The loss need be Lipschitz only on |u| ≤ √2 δ",
    where="Section 5",
    uses="feature_bound",
    note="The paper does not say this in words, but the proof of Proposition 7 applies the Lipschitz bound to "
    "every prediction. For p = 2, one unit with v·z = u and weight δ predicts δu^α.",
).erratum(cause="bias", effect="Matters for α ≥ 2. No rate changes.", rank="changes", derived=True).correct(
    "delta * u**alpha <= 2**(alpha/2)*delta", title="On |u| ≤ 2^(α/2) δ, which holds every prediction"
)

bach.claim(
    "prop7_uniform_deviation",
    "2**(alpha*(p - 1)/p) <= 4*alpha/sqrt(p - 1)",
    over=["alpha in 1..oo", "p in (1, 2]"],
    witness={"alpha": 11, "p": 2},
    title="For 1 < p ≤ 2 and α ≥ 1, the expected uniform deviation is at most 4Gδα/√((p-1)n)",
    where="Proposition 7",
    uses=[
        "prop7_contraction",
        "rademacher_lq",
        "rademacher_linf",
        "feature_bound",
        "prediction_range",
        "prop7_unit_slope",
    ],
    note="Take n = d = R = G = δ = 1, x = 1, a fair sign y and the loss yu. Then J = 0, and the deviation is the "
    "largest value of a unit at z = (1, 1), which is 2^(α/q). For a loss that is Lipschitz on the whole line,"
    " we know no counterexample for small α, or for p = 1.",
    scope="one observation",
).erratum(
    cause="bias",
    effect="For p > 1 the constant is exponential in α. For p = 1 we prove a larger constant than the printed one, "
    "which we do not refute. Tables 1 and 2 stand.",
    rank="changes",
    derived=True,
)
bach.parts(
    "prop7_uniform_deviation.corrected",
    r"At most $\frac{G\delta}{\sqrt n}(1 + 8\alpha 2^{\alpha/q}\sqrt{q-1})$ for $p > 1$, and "
    r"$\frac{G\delta}{\sqrt n}(1 + 8\alpha\sqrt{2\log(2d+2)})$ for $p = 1$.",
    where="Proposition 7",
    uses=[
        "prop7_contraction.corrected",
        "prop7_unit_slope.corrected",
        "rademacher_lq.corrected",
        "rademacher_linf.corrected",
    ],
    note="The loss is G-Lipschitz on |u| <= 2^(α/q) δ, and at most Gδ in size at 0. The 1 comes from that value, and "
    "the 8 from symmetrisation and two contractions.",
)


bach.claim(
    "prop7_exponential_factor",
    "2**(alpha/q) <= corrected_deviation(alpha, q) <= 9*alpha*sqrt(q - 1) * 2**(alpha/q)",
    over=["alpha in 1..oo", "q in [2, oo)"],
    where="Our remark on Proposition 7",
    title="The corrected bound is within a factor 9α√(q-1) of the counterexample to the printed one",
    uses="prop7_uniform_deviation",
)


def unit_average(inputs, alpha, p):
    """E sup |mean of τ_i (v·z_i)₊^α| over |v|_p <= 1, by listing every vector of signs τ."""
    step = ExactStep(inputs, alpha, p)
    return np.mean([abs(step(signs).correlation) for signs in sign_vectors(len(inputs))]) / len(inputs)


def averages_on_the_line(points):
    """The Rademacher averages of ReLUs and of linear maps for d = p = R = 1, exactly.

    On the ℓ1 circle both suprema are piecewise linear in v, so they are attained at a corner or at a kink.
    """
    corners = exact([[1, 0], [0, 1], *([1 / (1 + abs(x)), -x / (1 + abs(x))] for x in exact(points))])
    products = np.vstack([corners, -corners]) @ exact([points, [1] * len(points)])
    signs = sign_vectors(len(points))[: 2 ** (len(points) - 1)].T  # Negating every sign changes nothing.
    return [np.abs(units @ signs).max(axis=0).mean() / len(points) for units in (np.maximum(products, 0), products)]


@bach.property(
    "prop7_contraction",
    examples={"points": [Fraction(-1, 4), 0, 0, Fraction(1, 4)]},
    step_of=RESULT,
    title="The constant of the contraction",
    uses="dual_norm",
)
def contraction(points):
    """Removing a 1-Lipschitz map does not lower E sup |mean of τ_i (.)|."""
    relu, linear = averages_on_the_line(points)
    return holds("relu <= linear", relu=relu, linear=linear)


contraction.erratum(cause="factor_two", effect="Constants only.", rank="changes")


@bach.experiment(
    "prop7_contraction.corrected",
    step_of=RESULT,
    scope="ReLUs with d = p = R = 1, on every sample of up to four points from -1, -1/4, 0, 1/4 and 1",
)
def contraction_with_factor_two():
    """With the absolute value inside the supremum, contraction costs a factor 2."""
    grid = exact([-4, -1, 0, 1, 4], 4)
    samples = [sample for n in range(1, 5) for sample in combinations_with_replacement(grid, n)]
    relu, linear = np.transpose([averages_on_the_line(sample) for sample in samples])
    yield holds("relu <= 2*linear", relu=relu, linear=linear)
    yield figures(largest_ratio=max(relu / linear))


bach.claim(
    "prop7_unit_slope",
    "alpha * (t * 2**(1/q))**(alpha - 1) <= alpha",
    over=["alpha in 1..oo", "q in [2, oo)", "t in (0, 1]"],
    witness={"alpha": 2, "q": 2, "t": 1},
    title="The unit's slope is at most α wherever v·z can fall",
    step_of=RESULT,
    note="The paper takes v·z in [-1, 1], but it reaches 2^(1/q).",
).erratum(cause="bias", effect="Constants only.", rank="changes", derived=True).correct(
    "alpha * (t * 2**(1/q))**(alpha - 1) <= unit_slope(alpha, q)",
    title="The unit's slope is at most α 2^((α-1)/q)",
)

bach.claim(
    "rademacher_lq",
    "lifted_norm(t, q) <= sqrt(q - 1)",
    over=SIZE,
    witness={"q": 2, "t": 1},
    title="E|Σ τ_i z_i|_q ≤ R √((q-1)n)",
    step_of=RESULT,
    uses=["feature_bound", "rademacher_linear_classes"],
    note="With one point the left side is |z|_q. Here R = 1 and t = |x|_q.",
    scope="one observation",
).erratum(cause="bias", effect="Constants only.", rank="changes", derived=True).correct(
    "lifted_norm(t, q) * sqrt(q - 1) <= linear_average(q)",
    title="E|Σ τ_i z_i|_q ≤ 2^(1/q) R √((q-1)n)",
    scope="the cited bound, with the true size of z_i in place of R",
)


def signed_sums(grid, largest):
    """For each sample of n <= largest points of the grid: n, and Σ τ_i (x_i, 1) for every τ."""
    for n in range(1, largest + 1):
        for sample in combinations_with_replacement(grid, n):
            yield n, sign_vectors(n) @ np.column_stack([sample, np.ones(n, dtype=int)])


@bach.experiment(
    "rademacher_lq.corrected.instances",
    step_of=RESULT,
    scope="q = 2, 4 and 6, on every sample of up to five points from 0, ±e_1 and ±e_2",
)
def rademacher_lq_moments():
    """The q-th moment obeys the corrected bound, and so by Jensen's inequality does the mean."""
    samples = list(signed_sums([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)], 5))
    for q in (2, 4, 6):
        moments = [Fraction(int((sums**q).sum()), 2**n) for n, sums in samples]
        yield holds("moment <= 2*((q - 1)*n)**(q/2)", moment=moments, q=q, n=[n for n, _ in samples])


bach.claim(
    "rademacher_linf",
    "Expect(Max(Abs(dot(tau, x)), Abs(Sum(tau[i], (i, 1, n)))), (tau, RademacherVector(n))) <= sqrt(2*n*log(2))",
    over=["n in 1..oo", "x in reals^n"],
    given="norm(x, oo) <= 1",
    witness={"n": 2, "x": "[1, -1]"},
    title="E|Σ τ_i z_i|_∞ ≤ R √(2n log(d+1))",
    step_of=RESULT,
    uses="rademacher_l1_ball",
    note="With d = R = 1, x lists the n observations. The logarithm is natural.",
    scope="one dimension",
).erratum(cause="factor_two", effect="Constants only: log(2d+2) replaces log(d+1).", rank="changes", derived=True)
bach.parts(
    "rademacher_linf.corrected",
    "E|Σ τ_i z_i|_∞ <= R √(2n log(2d+2)): each of the d + 1 coordinates counts with both signs.",
    step_of=RESULT,
)
MASSART = "the two steps of the bound on a maximum by exponential moments"
bach.claim(
    "rademacher_linf.corrected.moment",
    "Expect(exp(s*dot(tau, x)), (tau, RademacherVector(n))) <= exp(n*s**2/2)",
    over=["n in 1..oo", "s in reals", "x in reals^n"],
    given="norm(x, oo) <= 1",
    step_of=RESULT,
    note="x lists one coordinate of each z_i, with R = 1.",
    scope=MASSART,
)
bach.define("maximum_bound(s, n, count) = log(count)/s + n*s/2")
bach.claim(
    "rademacher_linf.corrected.best_exponent",
    "maximum_bound(sqrt(2*log(2*d + 2)/n), n, 2*d + 2) == sqrt(2*n*log(2*d + 2))",
    over=["n in 1..oo", "d in 1..oo"],
    step_of=RESULT,
    scope=MASSART,
)


@bach.experiment(
    "rademacher_linf.corrected.instances",
    step_of=RESULT,
    scope="every sample of up to six corners of the square",
)
def rademacher_linf_corners():
    """The mean is convex in each point, so corners are the worst samples."""
    samples = list(signed_sums(sign_vectors(2), 6))
    means = [Fraction(int(np.abs(sums).max(axis=1).sum()), 2**n) for n, sums in samples]
    return holds("mean <= sqrt(2*n*log(2*2 + 2))", mean=means, n=[n for n, _ in samples])


@bach.property("halfspace_vc_dimension", examples={"d": 1}, step_of=RESULT, title="The VC dimension of half-spaces")
def halfspace_vc_dimension(d):
    """The half-spaces of R^d have VC dimension d, so they cannot give 0, e_1, ..., e_d every labelling."""
    inputs = np.column_stack([np.eye(d + 1, d, -1, dtype=int), np.ones(d + 1, dtype=int)])
    neurons = np.array([[*(labels[1:] - labels[0]), labels[0]] for labels in sign_vectors(d + 1)])
    return holds("labellings < 2**(d + 1)", labellings=len(np.unique(neurons @ inputs.T > 0, axis=0)), d=d)


halfspace_vc_dimension.erratum(cause="bias", effect="None: the bound on the same line uses d + 1.", misprint=True)
bach.define("dichotomies(n, d) = 2*Sum(binomial(n - 1, k), (k, 0, d))")
bach.claim(
    "halfspace_vc_dimension.corrected",
    "dichotomies(d + 1, d) == 2**(d + 1) and dichotomies(d + 2, d) < 2**(d + 2)",
    over="d in 1..oo",
    title="The half-spaces of R^d have VC dimension d + 1",
    step_of=RESULT,
    scope="the arithmetic, given Cover's count of the labellings of n points in general position",
)

bach.claim(
    "prop7_high_probability",
    "(1 + sqrt(2)) * sqrt(log(1/u)/(2*n)) <= 2/sqrt(n) * sqrt(log(2/u))",
    over=["n in 1..oo", "u in (0, 1)"],
    title="With probability 1 - u the deviation exceeds its mean by at most 2Gδ √(log(2/u)/n)",
    where="Section 5.1",
    uses=["loss_constants", "prediction_range"],
    note="A non-negative loss ranges over at most (1 + √2)Gδ when predictions lie within √2 δ, as they do for α <= 1.",
    scope="the constant, in units of Gδ, that the bounded-differences inequality gives",
)
