"""Sections 4.4 and 4.5 with Appendix D.6: linear functions and functions of projections, on the sphere."""

from theory_checks import have, use

from ..instances import matrices, vectors
from .ball import projection_lowers_dual_norm
from .notation import POWERS, SPHERES, bach, mean
from .spaces import LINEAR, UNIT_VECTOR

WHERE = "Proposition 4"

bach.define(
    "printed_gamma2(d, alpha) = d/(d-1) * 4*pi/alpha * gamma(alpha/2 + d/2 + 1) / (gamma(alpha/2) * gamma(d/2 + 1))",
    "linear_gamma2_closed(d, alpha) = 2*sqrt(pi) * gamma((d+alpha)/2 + 1)"
    " / (sqrt(d+1) * gamma((d+1)/2) * gamma(alpha/2 + 1))",
)

bach.claim(
    "linear_l2_norm",
    f"{mean('t**2')} == 1",
    over=SPHERES,
    witness={"d": 2},
    where="Appendix D.6",
    title="A unit linear function has mean square 1, so its γ2 is 1/λ_1",
    uses="gamma2_series",
).erratum(cause="second_moment", effect="A second change to Proposition 4.", rank="changes", derived=True).correct(
    f"{mean('t**2')} == 1/(d + 1)",
    title="A unit linear function has mean square 1/(d+1), so its γ2 is 1/(λ_1 √(d+1))",
)

bach.claim(
    "prop4_gamma2_alpha0",
    "gamma2_linear(d, 0) == 2*d*pi / (d - 1)",
    over=SPHERES,
    witness={"d": 2},
    where=WHERE,
    title="γ2 of a linear function, for α = 0",
    uses=["lambda1_alpha0", "linear_l2_norm"],
).erratum(cause="area_ratio", effect="For d ≥ 2 it is still an upper bound.", rank="changes").correct(
    "gamma2_linear(d, 0) == d*sqrt(pi) * gamma(d/2) / (sqrt(d+1) * gamma((d+1)/2))"
)

bach.claim(
    "prop4_gamma2",
    "gamma2_linear(d, alpha) == printed_gamma2(d, alpha)",
    over=[SPHERES, "alpha in 1..oo"],
    witness={"d": 2, "alpha": 1},
    where=WHERE,
    title="γ2 of a linear function",
    note="A linear function is one harmonic of degree 1, so by Appendix D.2 its γ2 is its L2 norm over λ_1.",
    uses=["lambda1_closed_form", "linear_l2_norm"],
).erratum(
    cause="area_ratio", effect="For d ≥ 2 it is still an upper bound, of the right order in d.", rank="changes"
).correct(
    "gamma2_linear(d, alpha) == linear_gamma2_closed(d, alpha)",
    over=[SPHERES, POWERS],
    note="The formula covers α = 0 too. For α = 1 it is 2 √(d+1).",
)

bach.claim(
    "prop4_norms",
    f"in_G2(d, alpha, {LINEAR}) and sphere_gamma1(d, alpha, {LINEAR}) <= sphere_gamma2(d, alpha, {LINEAR})"
    " == linear_gamma2_closed(d, alpha)",
    **UNIT_VECTOR,
    where=WHERE,
    title="The norms of a linear function, with the corrected value of γ2",
    proof=[
        use("gamma2_of_one_harmonic"),
        use("gamma1_below_gamma2", g="Lambda(z, dot(v, z))"),
        use("prop4_gamma2.corrected"),
    ],
)

bach.claim(
    "prop4_limit_alpha0",
    "Limit(gamma2_linear(d, 0), d, oo) == 2*pi",
    over=SPHERES,
    where=WHERE,
    title="The limit in d of γ2 of a linear function, for α = 0",
    uses="prop4_gamma2_alpha0",
).erratum(cause="area_ratio", effect="The norm is still bounded in d.", rank="changes").correct(
    "Limit(gamma2_linear(d, 0), d, oo) == sqrt(2*pi)"
)

bach.claim(
    "prop4_upper_bound",
    "linear_gamma2_closed(d, 0) <= 2*d*pi/(d - 1) and linear_gamma2_closed(d, alpha) <= printed_gamma2(d, alpha)",
    over=["d in 2..oo", "alpha in 1..oo"],
    where="Our remark on Proposition 4",
    title="The printed values are upper bounds",
    uses="prop4_gamma2",
    note="So the proposition's bounds on γ1 stand.",
)

bach.claim(
    "prop4_growth",
    "Equivalent(gamma2_linear(d, alpha), sqrt(2*pi) / gamma(alpha/2 + 1) * (d/2)**(alpha/2), (d, oo))",
    over=[SPHERES, "alpha in 1..oo"],
    where=WHERE,
    title="γ2 of a linear function grows as d^(α/2)",
    uses="prop4_gamma2",
    note="This holds although the printed closed form does not: its two errors cancel in order.",
)

bach.claim(
    "prop4_gamma1",
    f"sphere_gamma1(d, 1, {LINEAR}) <= 2",
    over=[SPHERES, "v in reals^(d + 1)"],
    given="norm(v) == 1",
    where=WHERE,
    title="A unit linear function is the difference of two ReLUs, so its γ1 is at most 2",
    proof=[
        have("dot(v, z) == Sum((-1)**i*Max(dot((-1)**i*v, z), 0)**1, (i, 1, 2))", over="z in reals^(d + 1)"),
        use(
            "gamma1_of_a_network",
            alpha=1,
            n=2,
            g="Lambda(z, dot(v, z))",
            c="Lambda(i, (-1)**i)",
            v="Lambda(i, (-1)**i*v)",
        ),
    ],
)

bach.claim(
    "ridge_sphere_gamma1",
    "1 / lambda_k(d, 1, 0) <= 1 / lambda_k(1, 1, 0)",
    over=SPHERES,
    witness={"d": 2},
    where="Section 4.5",
    title="On S^d, φ(w.x) has no larger γ1 than the same profile on the circle",
    uses="lambda_definition",
    scope="φ = 1 and α = 1",
    note="Every unit has mean λ_0, so the constant 1 has γ1 at least 1/λ_0, and the uniform measure "
    "attains that. A measure on a great circle gives a function of two coordinates, not of w.x alone.",
).erratum(
    cause="hypothesis",
    effect="It fails on the sphere. Section 5 uses the ball, so the adaptivity results stand.",
    rank="breaks",
    derived=True,
)


@bach.property(
    "ridge_sphere_gamma1.corrected",
    over={"points": matrices(5, 3), "w": matrices(3, 1), "y": vectors(5)},
    runs=15,
    where="Section 4.6",
    uses="dual_norm",
    scope="five points of R³ and ReLU units, through the dual norms",
    note="On the ball the bias is a coordinate of its own, which is what the sphere lacks.",
)
def ridge_ball_gamma1(points, w, y):
    r"""On the ball of radius $R$, $\varphi(w^\top x)$ with $\|w\| \le \eta$ has no larger $\gamma_1$ than $\varphi$
    on $[-R\eta, R\eta]$.
    """
    return projection_lowers_dual_norm(points, w, y, p=2)
