"""Sections 4.6 and 4.7: from the sphere to the ball of radius R."""

from itertools import product
from math import ceil

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from theory_checks import holds, plot
from theory_checks.maths.kernels import gram_matrix, lift
from theory_checks.maths.neuron_step import ExactStep
from theory_checks.maths.norms import interpolation_norm

from ..instances import matrices, vectors
from .notation import COSINES, POWERS, SPHERES, bach

WHERE = "Section 4.6"

bach.parts(
    "prop5_smooth_ball",
    r"If the derivatives of $f$ of each order $i \le \lceil (d-1)/2 + \alpha + 1 \rceil$ are at most "
    r"$\eta/R^i$ on the ball of radius $R$, then $\gamma_2(f) \le C(d, \alpha)\, \eta$.",
    where="Proposition 5",
    uses=["prop2_smooth_in_rkhs", "homogeneous_lift"],
    scope="d = α = 1, where an explicit density gives C = 12",
    note="The statement writes k for s once. In the parts R = η = 1.",
)
bach.claim(
    "prop5_smooth_ball.density",
    "x**n == (-1)**n + n*(-1)**(n - 1)*(x + 1) + Integral(n*(n - 1)*s**(n - 2) * Max(x - s, 0), (s, -1, 1))",
    over=["n in 2..oo", "x in [-1, 1]"],
    note="Each power, and so each polynomial f, is its tangent at -1 plus the ReLUs with kinks s, weighted by f''(s).",
    step_of="Proposition 5",
)
bach.claim(
    "prop5_smooth_ball.norm",
    "sqrt(Integral((2*pi / cos(theta)**3)**2, (theta, -pi/4, pi/4)) / (2*pi)) + sqrt(5)*gamma2_linear(1, 1) <= 12",
    note="The unit at the angle θ has its kink at s = tan(θ), and density 2 π f''(s)/cos(θ)^3. The "
    "tangent has slope at most 1 and intercept at most 2, so it lifts to a linear function of length at most √(5).",
    step_of="Proposition 5",
)


def ball_grid(d, count):
    """The points of the unit ball on a grid with that many ticks along each axis."""
    points = np.array(list(product(np.linspace(-1, 1, count), repeat=d)))
    return points[np.sum(points**2, axis=1) <= 1 + 1e-9]


@bach.experiment(
    "prop5_smooth_ball_waves",
    where="Proposition 5",
    uses="prop5_smooth_ball",
    scope="waves of frequency up to 8 on one grid, for d <= 2 and α <= 1",
)
def prop5_waves():
    """For cos(c x_1), whose derivatives up to the order s are at most c^s, interpolating a grid costs below 12 c^s."""
    frequencies, series = np.array([1, 2, 4, 8]), {}
    for d, alpha, count in ((1, 0, 65), (1, 1, 65), (2, 0, 15), (2, 1, 15)):
        points, s = ball_grid(d, count), ceil((d - 1) / 2 + alpha + 1)
        norms = [interpolation_norm(alpha, lift(points), np.cos(c * points[:, 0])) for c in frequencies]
        yield holds("norm <= 12 * c**s", norm=norms, c=frequencies, s=s)
        series[f"d = {d}, alpha = {alpha}"] = norms / frequencies**s
    yield plot("The norm of a wave", frequencies, series, x_label="frequency c", y_label="gamma2 / c^s", log="xy")


@bach.experiment(
    "prop5_interpolation_norms",
    where="Proposition 5",
    uses="prop5_smooth_ball",
    scope="two functions on grids of up to 129 points, for d = α = 1",
)
def prop5_interpolation_norms():
    """On [-1, 1] with ReLU units, the norm needed to interpolate cos(x) settles as the grid is refined.

    That of |x|, which lacks the derivatives, keeps growing.
    """
    sizes = [5, 9, 17, 33, 65, 129]
    grids = [np.linspace(-1, 1, size) for size in sizes]
    norms = {
        name: [interpolation_norm(1, lift(grid[:, None]), function(grid)) for grid in grids]
        for name, function in (("cos(x)", np.cos), ("|x|", np.abs))
    }
    yield holds("coarse <= fine <= 1.01*coarse", coarse=norms["cos(x)"][-2], fine=norms["cos(x)"][-1])
    yield holds("fine >= 1.3*coarse", coarse=norms["|x|"][-2], fine=norms["|x|"][-1])
    yield plot("The least gamma2 of an interpolant", sizes, norms, x_label="points", y_label="gamma2", log="xy")


bach.parts(
    "prop6_lipschitz_ball",
    r"If $f$ on the ball of radius $R$ is bounded by $\eta$ and is $(\eta/R)$-Lipschitz, then some $g$ "
    r"with $\gamma_2(g) \le \delta$ is uniformly within $C(d, \alpha)\, \eta\, (\delta/\eta)^{-1/(\alpha + "
    r"(d-1)/2)} \log(\delta/\eta)$ of it.",
    where="Proposition 6",
    uses=["prop3_lipschitz_rate", "homogeneous_lift"],
    scope="for q = 2 and η = 1, the chain rule's bound on the squared gradient of the lift f(R t/a) a^α stays "
    "below a constant on the cap; the extension beyond the cap is not checked",
    note="The hypotheses are those of the correction to prop3_hypotheses.",
)
bach.claim(
    "prop6_lipschitz_ball.gradient",
    "a**(2*alpha - 2) + (alpha*a**(alpha - 1) + sqrt(1 - a**2) * a**(alpha - 2))**2 <= (alpha + 3)**2",
    over=[POWERS, "a in [1/sqrt(2), 1]"],
    step_of="Proposition 6",
)


@bach.experiment(
    "prop6_error_against_budget",
    where="Proposition 6",
    uses="prop6_lipschitz_ball",
    note="Each approximation is a kernel ridge fit on a grid, so its γ2 is known. The error is the largest on a "
    "grid that is twice as fine.",
    scope="the cone on a grid, at six budgets, for (d, α) = (1, 1), (1, 2) and (2, 1)",
)
def prop6_error_against_budget():
    """For the cone |x| on the ball, the error at the norm δ is below δ^(-1/m) log δ, and falls faster."""
    for d, alpha, count in ((1, 1, 201), (1, 2, 201), (2, 1, 21)):
        grid, finer = ball_grid(d, count), ball_grid(d, 2 * count - 1)
        eigenvalues, axes = np.linalg.eigh(gram_matrix(alpha, lift(grid)))
        penalties = np.geomspace(0.1, 0.1 ** (2 * alpha + 3), 6)[:, None]
        weights = np.linalg.norm(grid, axis=1) @ axes / (eigenvalues + penalties)
        budgets = np.sqrt(weights**2 @ eigenvalues)
        fits = weights @ axes.T @ gram_matrix(alpha, lift(grid), lift(finer))
        errors = np.abs(fits - np.linalg.norm(finer, axis=1)).max(axis=1)
        rates = budgets ** (-1 / (alpha + (d - 1) / 2)) * np.log(budgets)
        ratios = errors / rates
        yield holds("next_ratio < ratio <= 1", ratio=ratios[:-1], next_ratio=ratios[1:])
        series = {"error": errors, "delta^(-1/m) log delta": rates}
        yield plot(f"d = {d}, alpha = {alpha}", budgets, series, x_label="gamma2", y_label="uniform error", log="xy")


bach.parts(
    "affine_gamma1",
    "For |w| <= η and |b| <= η R, w.x + b has γ1 at most 2 R η if α = 1, and C(α) R η otherwise.",
    where=WHERE,
    uses="variation_finite_sum",
    note="In the parts, t is w.x / (|w| R) and c is |w| R. The paper omits the absolute value on b.",
    scope="the units that represent the function, and their total weight for α = 1",
)
bach.claim(
    "affine_gamma1.relu_units",
    "c*t + b == (b + c)/sqrt(2) * Max((1 + t)/sqrt(2), 0) + (b - c)/sqrt(2) * Max((1 - t)/sqrt(2), 0)",
    over=["c in [0, oo)", "b in reals", COSINES],
    where=WHERE,
)
bach.claim(
    "affine_gamma1.relu_cost",
    "Abs(b + c)/sqrt(2) + Abs(b - c)/sqrt(2) <= 2",
    over=["c in [0, 1]", "b in [-1, 1]"],
    where=WHERE,
    note="The weights of the two units, in multiples of R η.",
)
bach.claim(
    "affine_gamma1.steps",
    "t + 1 == Integral(Piecewise((1, t > s), (0, True)), (s, -1, 1))",
    over=COSINES,
    where=WHERE,
    note="For α = 0, steps of total weight 2 give t + 1, and the unit with no slope gives 1.",
)
bach.claim(
    "affine_gamma1.powers",
    "Sum((-1)**(alpha - 1 - i) * binomial(alpha - 1, i) * (t + 1 + i)**alpha, (i, 0, alpha - 1))"
    " == factorial(alpha) * (t + (alpha + 1)/2)",
    over=["alpha in 2..oo", COSINES],
    where=WHERE,
    note="Units that are active on the whole ball give t plus a constant, with weights that depend on α alone.",
)

EVALUATION_BOUND = "1 / sqrt(Expect(Max(sqrt(2)*v[1], 0)**2, (v, Sphere(d + 1))))"
bach.claim(
    "affine_gamma2",
    f"{EVALUATION_BOUND} <= sqrt(d)",
    over=SPHERES,
    where="Sections 4.6 and 5.2",
    title="For α = 1, an affine function with |w| ≤ η has γ2 below √d R η",
    uses=["kernel_alpha1", "prop4_gamma2"],
    scope="f(x) = x_1 with R = η = 1, whose γ2 is at least the left side, f(e_1) / √(k_1(e_1, e_1))",
    note="This takes the words of Section 5.2 literally. Read up to a constant, like the bounds around them, they "
    "are right.",
).erratum(
    cause="slip",
    effect="None: read up to a constant, as the bounds around it are, it is right.",
    rank="misprint",
    derived=True,
)
bach.parts(
    "affine_gamma2.corrected",
    "For |w| = η and |b| <= η R, γ2 lies between √(d+1) R η and 2 √(2(d+1)) R η.",
    where="Sections 4.6 and 5.2",
    scope="the values of the two bounds; the notes say why they bound γ2",
)
bach.claim(
    "affine_gamma2.corrected.lower",
    f"{EVALUATION_BOUND} == sqrt(d + 1)",
    over=SPHERES,
    where=WHERE,
    note="At one end of the diameter along w, |f| is at least R η.",
)
bach.claim(
    "affine_gamma2.corrected.upper",
    "sqrt(1 + b**2) * gamma2_linear(d, 1) <= 2*sqrt(2*(d + 1))",
    over=[SPHERES, "b in [-1, 1]"],
    where=WHERE,
    note="In multiples of R η, the lift of f is a linear function of length √(1 + b^2).",
)


def projection_lowers_dual_norm(points, matrix, y, p):
    """That no ReLU of W'x/eta matches y better than the best ReLU of x. For every y, this compares the norms gamma1."""
    assume(np.any(points) and np.any(matrix))
    radius, eta = np.linalg.norm(points, 2 if p == 2 else np.inf, axis=1).max(), np.linalg.norm(matrix, p)
    projected, whole = lift(np.dot(points, matrix), radius * eta), lift(points, radius)
    best = [abs(ExactStep(inputs, p=p)(y).correlation) for inputs in (projected, whole)]
    return holds("projected <= whole", projected=best[0], whole=best[1])


@bach.property(
    "projection_transfer",
    over={"points": matrices(5, 3), "matrix": matrices(3, 2), "y": vectors(5), "p": st.sampled_from([2, 1])},
    runs=20,
    where=WHERE,
    uses="dual_norm",
    scope="five points of R³, s = 2 and ReLU units, through the dual norms, for p = 2 and p = 1",
)
def projection_transfer(points, matrix, y, p):
    """The function Φ(W'x) on the ball of radius R has no larger γ1 than Φ on the ball of radius R η."""
    return projection_lowers_dual_norm(points, matrix, y, p)


bach.define(
    "lipschitz_neuron_error(d, eta, delta, n) = eta * (delta/eta)**(-2/(d+1)) * log(delta/eta)"
    " + delta * n**(-(d+3)/(2*d))"
)
bach.claim(
    "lipschitz_neuron_rate",
    "lipschitz_neuron_error(d, eta, eta * n**((d+1)/(2*d)), n) == eta * n**(-1/d) * ((d+1)/(2*d) * log(n) + 1)"
    " <= 3*eta * n**(-1/d) * log(n)",
    over=[SPHERES, "eta in (0, oo)", "n in 2..oo"],
    where="Section 4.7",
    title="At the paper's δ, the bounds of Propositions 1 and 6 for n units sum to at most 3η n^(-1/d) log n",
    uses=["prop1_units", "prop6_lipschitz_ball"],
    note="The left side is the sum of the bounds of Propositions 6 and 1, at the paper's choice of δ.",
    scope="the sum of the two bounds, each with its constant taken as 1; neither bound is checked here",
)
