"""Sections 4.6 and 4.7: from the sphere to the ball of radius R."""

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from theory_checks import have, holds, let, obtain, take, use
from theory_checks.maths.kernels import lift
from theory_checks.maths.neuron_step import ExactStep

from ..instances import matrices, vectors
from .notation import COSINES, POWERS, SPHERES, bach
from .spaces import LIFTED, ON_BALL, ON_SPHERE, RATE, M, for_all, has_parity, lift_of, lipschitz_on_sphere, on_ball

WHERE = "Section 4.6"

IS_LIFT = on_ball(f"f(x) == {lift_of('g')}")
LIPSCHITZ = [on_ball("Abs(f(x)) <= eta"), on_ball("Abs(f(x) - f(y)) <= eta/R*norm(x - y)", "x, y")]
EXTENSION = "On the cap g(t, a) is f(Rt/a) a^α. Whitney's theorem extends it, and a cut-off gives it its parity."
EUCLIDEAN = (
    "The statement writes the ℓq ball, but Section 4 fixes p = q = 2, the only case for which the paper chooses the "
    "measure behind γ2. Its later remark on p = 1 is not checked."
)

bach.assumed(
    "smooth_extension",
    statement="Exists(C in [1, oo), "
    + for_all(
        ["R, eta in (0, oo)", f"f in {ON_BALL}"],
        ["smooth_on_ball(d, s, R, eta, f)"],
        f"Exists(g in {ON_SPHERE}, smooth_on_sphere(d, s, C*eta, g) and {has_parity('g')} and {IS_LIFT})",
    )
    + ")",
    over=[SPHERES, POWERS, "s in 1..oo"],
    where="Section 3",
    title="the smooth extension to the sphere",
    uses="homogeneous_lift",
    note=EXTENSION,
)
bach.assumed(
    "lipschitz_extension",
    statement="Exists(C in [1, oo), "
    + for_all(
        ["R, eta in (0, oo)", f"f in {ON_BALL}"],
        LIPSCHITZ,
        f"Exists(g in {ON_SPHERE}, {' and '.join([*lipschitz_on_sphere('g', 'C*eta'), has_parity('g'), IS_LIFT])})",
    )
    + ")",
    over=[SPHERES, POWERS],
    where="Section 3",
    title="the Lipschitz extension to the sphere",
    uses="homogeneous_lift",
    note=EXTENSION,
)

ORDER = "ceiling((d - 1)/2 + alpha + 1)"
bach.claim(
    "prop5_smooth_ball",
    "Exists(C in (0, oo), "
    + for_all(
        ["R, eta in (0, oo)", f"f in {ON_BALL}"],
        [f"smooth_on_ball(d, {ORDER}, R, eta, f)"],
        "in_F2(d, alpha, R, f) and ball_gamma2(d, alpha, R, f) <= C*eta",
    )
    + ")",
    over=[SPHERES, POWERS],
    where="Proposition 5",
    title="A smooth function on the Euclidean ball has finite γ2",
    note=f"{EUCLIDEAN} The statement writes k for s once.",
    proof=[
        use("prop2_smooth_in_rkhs"),
        obtain("A", name="on_the_sphere"),
        use("smooth_extension", s=ORDER),
        obtain("B", name="extension"),
        take(C="A*B"),
        use("extension"),
        obtain("g"),
        use("on_the_sphere", s=ORDER, eta="B*eta"),
        use("lift_keeps_gamma2"),
    ],
)

bach.claim(
    "lift_on_sphere",
    f"norm({LIFTED}) == 1 and 0 < (1 + norm(x)**2/R**2)**(alpha/2) <= 2**(alpha/2)",
    over=[SPHERES, POWERS, "R in (0, oo)", "x in reals^d"],
    given="norm(x) <= R",
    where="Section 3",
    title="The lift of a point of the ball lies on the sphere, and its factor is at most 2^(α/2)",
    proof=["norm(stack(x, [R]))**2 == norm(x)**2 + R**2", f"norm({LIFTED})**2 == 1", "1 <= 1 + norm(x)**2/R**2 <= 2"],
)
bach.claim(
    "rate_rescaled",
    "B*eta*(delta/(B*eta))**(-1/m)*log(delta/(B*eta)) <= B**(1 + 1/m) * eta*(delta/eta)**(-1/m)*log(delta/eta)",
    over=["m, eta, delta in (0, oo)", "B in [1, oo)"],
    title="A constant factor in η is one in the rate",
    proof=[
        "B*(delta/(B*eta))**(-1/m) == B**(1 + 1/m)*(delta/eta)**(-1/m)",
        "log(delta/(B*eta)) <= log(delta/eta)",
        "B**(1 + 1/m)*(delta/eta)**(-1/m) > 0",
    ],
)
bach.claim(
    "prop6_lipschitz_ball",
    "Exists(C, T in (0, oo), "
    + for_all(
        ["R, eta, delta in (0, oo)", f"f in {ON_BALL}"],
        ["delta >= T*eta", *LIPSCHITZ],
        f"Exists(g in {ON_BALL}, in_F2(d, alpha, R, g) and ball_gamma2(d, alpha, R, g) <= delta and "
        + on_ball(f"Abs(f(x) - g(x)) <= {RATE}")
        + ")",
    )
    + ")",
    over=[SPHERES, POWERS],
    given=f"{M} > 0",
    where="Proposition 6",
    title="With the threshold on δ/η, a Lipschitz function on the Euclidean ball is near one of finite γ2",
    note=f"{EUCLIDEAN} The hypotheses are those of the correction to prop3_hypotheses: the threshold T is on δ/η.",
    proof=[
        let(m=M),
        use("prop3_lipschitz_rate"),
        obtain("A"),
        obtain("S", name="on_the_sphere"),
        use("lipschitz_extension"),
        obtain("B", name="extension"),
        take(C="2**(alpha/2)*A*B**(1 + 1/m)", T="S*B"),
        use("extension"),
        obtain("extended"),
        use("on_the_sphere", eta="B*eta", g="extended"),
        obtain("h"),
        take(g=f"Lambda(x, {lift_of('h')})"),
        use("lift_keeps_gamma2", f=f"Lambda(x, {lift_of('h')})", g="h"),
        have(
            "Abs(w*a - w*b) <= c*e",
            over=["w in (0, oo)", "a, b, c, e in reals"],
            given=["w <= c", "Abs(b - a) <= e"],
            name="scaled",
        ),
        have(
            f"Abs(f(x) - {lift_of('h')}) <= {RATE}",
            over="x in reals^d",
            given="norm(x) <= R",
            proof=[
                let(error="A*B**(1 + 1/m)*eta*(delta/eta)**(-1/m)*log(delta/eta)"),
                use("rate_rescaled", m="m"),
                use("lift_on_sphere"),
                f"f(x) == {lift_of('extended')}",
                f"Abs(h({LIFTED}) - extended({LIFTED})) <= A*(B*eta)*(delta/(B*eta))**(-1/m)*log(delta/(B*eta))",
                "<= error",
                use(
                    "scaled",
                    w="(1 + norm(x)**2/R**2)**(alpha/2)",
                    a=f"extended({LIFTED})",
                    b=f"h({LIFTED})",
                    c="2**(alpha/2)",
                    e="error",
                ),
            ],
        ),
    ],
)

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
