"""Sections 4.6 and 4.7: from the sphere to the ball of radius R."""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from theory_checks import holds, plot
from theory_checks.maths.kernels import lift
from theory_checks.maths.norms import interpolation_norm

from .notation import COSINES, POWERS, SPHERES, bach

WHERE = "Section 4.6"

bach.define("lifted_wave(c, b, theta) = cos(c*tan(theta) + b) * cos(theta)")

bach.claim(
    "prop5_smooth_ball",
    "Derivative(lifted_wave(c, b, theta), (theta, 2)) + lifted_wave(c, b, theta)"
    " == -c**2 * cos(c*tan(theta) + b) / cos(theta)**3",
    over=["c in reals", "b in reals", "theta in [-pi/4, pi/4]"],
    where="Proposition 5",
    title="A function on the ball with enough bounded derivatives has gamma2 at most C(d, alpha) eta",
    uses=["prop2_smooth_in_rkhs", "homogeneous_lift"],
    scope="d = 1, alpha = 1 and f(x) = cos(c x/R + b): on the cap, the lift g has g'' + g = R^2 f'' / cos^3, so the "
    "second derivative of f bounds that of g; the extension beyond the cap is not checked",
    note="The statement writes k for s once.",
)


@bach.experiment("prop5_interpolation_norms", where="Proposition 5", uses="prop5_smooth_ball")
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


bach.claim(
    "prop6_lipschitz_ball",
    "a**(2*alpha - 2) + (alpha*a**(alpha - 1) + sqrt(1 - a**2) * a**(alpha - 2))**2 <= (alpha + 3)**2",
    over=[POWERS, "a in [1/sqrt(2), 1]"],
    where="Proposition 6",
    title="A Lipschitz function on the ball is approximated at the rate of Proposition 3",
    uses=["prop3_lipschitz_rate", "prop3_hypotheses", "homogeneous_lift"],
    scope="for q = 2 and eta = 1, the chain rule's bound on the squared gradient of the lift f(R t/a) a^alpha stays "
    "below a constant on the cap; the extension beyond the cap is not checked",
    note="The hypotheses are those of the correction to prop3_hypotheses.",
)

bach.parts(
    "affine_gamma1",
    "For |w| <= eta and |b| <= eta R, w.x + b has gamma1 at most 2 R eta if alpha = 1, and C(alpha) R eta otherwise.",
    where=WHERE,
    uses="variation_finite_sum",
    note="In the parts, t is w.x / (|w| R) and c is |w| R. The paper omits the absolute value on b.",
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
    note="The weights of the two units, in multiples of R eta.",
)
bach.claim(
    "affine_gamma1.steps",
    "t + 1 == Integral(Piecewise((1, t > s), (0, True)), (s, -1, 1))",
    over=COSINES,
    where=WHERE,
    note="For alpha = 0, steps of total weight 2 give t + 1, and the unit with no slope gives 1.",
)
bach.claim(
    "affine_gamma1.powers",
    "Sum((-1)**(alpha - 1 - i) * binomial(alpha - 1, i) * (t + 1 + i)**alpha, (i, 0, alpha - 1))"
    " == factorial(alpha) * (t + (alpha + 1)/2)",
    over=["alpha in 2..oo", COSINES],
    where=WHERE,
    note="Units that are active on the whole ball give t plus a constant, with weights that depend on alpha alone.",
)

EVALUATION_BOUND = "1 / sqrt(unit_kernel(d, 1, sqrt(2), sqrt(2), 0))"
bach.claim(
    "affine_gamma2",
    f"{EVALUATION_BOUND} <= sqrt(d)",
    over=SPHERES,
    where="Sections 4.6 and 5.2",
    title="For alpha = 1, an affine function with |w| <= eta has gamma2 below sqrt(d) R eta",
    uses=["kernel_alpha1", "prop4_gamma2"],
    scope="f(x) = x_1 with R = eta = 1, whose gamma2 is at least the left side, f(e_1) / sqrt(k_1(e_1, e_1))",
).erratum(cause="slip", effect="Constants only: the order sqrt(d) R eta is right.")
bach.parts(
    "affine_gamma2.corrected",
    "For |w| = eta and |b| <= eta R, gamma2 lies between sqrt(d+1) R eta and 2 sqrt(2(d+1)) R eta.",
    where="Sections 4.6 and 5.2",
)
bach.claim(
    "affine_gamma2.corrected.lower",
    f"{EVALUATION_BOUND} == sqrt(d + 1)",
    over=SPHERES,
    where=WHERE,
    note="At one end of the diameter along w, |f| is at least R eta.",
)
bach.claim(
    "affine_gamma2.corrected.upper",
    "sqrt(1 + b**2) * gamma2_linear(d, 1) <= 2*sqrt(2*(d + 1))",
    over=[SPHERES, "b in [-1, 1]"],
    where=WHERE,
    note="In multiples of R eta, the lift of f is a linear function of length sqrt(1 + b^2).",
)


@st.composite
def projections(draw):
    """A matrix W, the weights u of a unit on its range, and an input x, all with integer entries."""
    d, s = draw(st.integers(1, 6)), draw(st.integers(1, 3))
    return [draw(arrays(np.int64, shape, elements=st.integers(-9, 9))) for shape in ((d, s), s, d)]


@bach.property(
    "projection_transfer",
    over={"projection": projections()},
    where=WHERE,
    uses="variation_finite_sum",
    scope="for d <= 6 and s <= 3, a unit u of Phi becomes the unit W u of f, with the same values and a weight at most "
    "eta times as long, and W' maps the ball of radius R into that of radius R eta; for p = 2 and p = 1",
)
def projection_transfer(projection):
    """The function Phi(W'x) on the ball of radius R has no larger gamma1 than Phi on the ball of radius R eta."""
    matrix, weights, x = projection
    yield holds("through_f == through_phi", through_f=(matrix @ weights) @ x, through_phi=weights @ (matrix.T @ x))
    for p, q in ((2, 2), (1, np.inf)):
        eta = np.linalg.norm(matrix, p)
        for image, source, order in ((matrix @ weights, weights, p), (matrix.T @ x, x, q)):
            lengths = {"image": np.linalg.norm(image, order), "source": np.linalg.norm(source, order)}
            yield holds("image <= eta*source", eta=eta, **lengths)


bach.define(
    "lipschitz_neuron_error(d, eta, delta, n) = eta * (delta/eta)**(-2/(d+1)) * log(delta/eta)"
    " + delta * n**(-(d+3)/(2*d))"
)
bach.claim(
    "lipschitz_neuron_rate",
    "lipschitz_neuron_error(d, eta, eta * n**((d+1)/(2*d)), n) == eta * n**(-1/d) * ((d+1)/(2*d) * log(n) + 1)",
    over=[SPHERES, "eta in (0, oo)", "n in 1..oo"],
    where="Section 4.7",
    title="n ReLU units approximate a Lipschitz function to order eta n^(-1/d) log n",
    uses=["prop1_units", "prop6_lipschitz_ball"],
    note="The left side is the sum of the bounds of Propositions 6 and 1, at the paper's choice of delta.",
)
