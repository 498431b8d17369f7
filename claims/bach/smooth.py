"""Proposition 2 with Appendices D.3 and D.5: how much smoothness a finite gamma2 needs."""

import numpy as np

from theory_checks import apply, figures, have, holds, let, obtain, plot, take, use
from theory_checks.maths.harmonics import log_harmonic_dimensions
from theory_checks.maths.kernels import activation_coefficients
from theory_checks.maths.norms import approximation_error

from .notation import DEGREES, POWERS, SPHERES, bach
from .spaces import ON_SPHERE, K, at_parity_degrees, for_all, has_parity, weighted_energy

THRESHOLD = "(d-1)/2 + alpha + 1"

bach.define(
    # What one unit of squared L2 norm costs in squared gamma2, at the j-th degree that the units reach above alpha.
    "cost(d, alpha, j) = 1 / lambda_modulus(d, alpha, degree(alpha, j))**2",
    # The squared norm of the harmonic of degree k of (w.x)_+**s.
    "ridge_energy(d, s, k) = N(d, k) * lambda_modulus(d, s, k)**2",
    # With the multiplier mu, the squared norm of the best approximation and its squared error, as integrals over k.
    "shrunk_norm(d, alpha, s, mu) = Integral(k**(d + 2*alpha - 2*s - 1)"
    " / (1 + mu*k**(d + 2*alpha + 1))**2, (k, 0, oo))",
    "shrunk_error(d, alpha, s, mu) = mu**2"
    " * Integral(k**(2*d + 4*alpha - 2*s) / (1 + mu*k**(d + 2*alpha + 1))**2, (k, 0, oo))",
    # The powers of mu with which they scale.
    "norm_scaling(d, alpha, s) = -(d + 2*alpha - 2*s) / (d + 2*alpha + 1)",
    "error_scaling(d, alpha, s) = 2 - (2*d + 4*alpha - 2*s + 1) / (d + 2*alpha + 1)",
)

bach.claim(
    "gamma_growth",
    "gamma(x + m) <= gamma(x) * (x + m)**m",
    over=["x in [1/2, oo)", "m in [1, oo)"],
    title="Γ grows by at most a power over a fixed step",
)
bach.claim(
    "gamma_on_an_interval",
    "gamma(x) <= gamma(M + 2)",
    over=["M in [1, oo)", "x in [1, M]"],
    title="Γ is bounded on an interval",
)
bach.define("lambda_scale(d, alpha) = factorial(alpha) * gamma((d+1)/2) / 2**(alpha+1)")
bach.claim(
    "lambda_low_degrees",
    "lambda_k(d, alpha, k) >= lambda_scale(d, alpha) / gamma(alpha + d + 2)**2",
    over=[SPHERES, POWERS, "k in 0..alpha"],
    where="Appendix D.2",
    title="Up to the degree α, λ_k is at least a positive constant",
    proof=[
        let(x="(alpha - k)/2 + 1", y="(k + d + alpha + 1)/2", top="gamma(alpha + d + 2)"),
        use("gamma_on_an_interval", M="alpha + d", x="x"),
        use("gamma_on_an_interval", M="alpha + d", x="y"),
        "gamma(x) > 0 and gamma(y) > 0 and lambda_scale(d, alpha) > 0",
        "rgamma(x) == 1/gamma(x)",
        "gamma(x)*gamma(y) <= top**2",
        have("c/b <= c/a", over="a, b, c in (0, oo)", given="a <= b", name="quotient"),
        use("quotient", a="gamma(x)*gamma(y)", b="top**2", c="lambda_scale(d, alpha)"),
        "lambda_scale(d, alpha)/top**2 <= lambda_scale(d, alpha)*rgamma(x)/gamma(y)",
        have(
            "lambda_k(d, alpha, k) == lambda_scale(d, alpha)*rgamma(x)/gamma(y)",
            proof=use("lambda_k_closed_form.corrected"),
        ),
    ],
)
bach.claim(
    "lambda_high_degrees",
    "lambda_modulus(d, alpha, k) >= lambda_scale(d, alpha) / (pi * (m*(1 + k))**m)",
    over=[SPHERES, POWERS, "k in alpha + 1..oo", "m in [1, oo)"],
    given="m == (d + 2*alpha + 1)/2",
    where="Appendix D.2",
    title="Above the degree α, λ_k falls no faster than k^(-(d + 2α + 1)/2)",
    proof=[
        let(x="(k - alpha)/2"),
        use("gamma_growth", x="x"),
        "gamma(x) > 0 and gamma(x + m) > 0 and lambda_scale(d, alpha) > 0",
        "x + m <= m*(1 + k)",
        "0 < (x + m)**m <= (m*(1 + k))**m",
        "gamma(x + m) <= gamma(x)*(m*(1 + k))**m",
        "lambda_modulus(d, alpha, k) == lambda_scale(d, alpha)*gamma(x)/(pi*gamma(x + m))",
        have("s*g/(pi*h) >= s/(pi*b)", over="s, g, h, b in (0, oo)", given="h <= g*b", name="quotient"),
        use("quotient", s="lambda_scale(d, alpha)", g="gamma(x)", h="gamma(x + m)", b="(m*(1 + k))**m"),
    ],
)
FLOOR = f"1 <= C * (1 + {K})**(d + 2*alpha + 1) * lambda_k(d, alpha, {K})**2"
bach.claim(
    "lambda_lower_bound",
    f"Exists(C in (0, oo), {at_parity_degrees(FLOOR)})",
    over=[SPHERES, POWERS],
    where="Appendix D.2",
    title="At the degrees of the parity opposite to α, 1/λ_k^2 is at most C(d, α) (1 + k)^(d + 2α + 1)",
    uses="lambda_decay",
    proof=[
        have(
            "1 <= c*w*y**2",
            over=["a, c, w in (0, oo)", "x, y in reals", "i in integers"],
            given=["c >= 1/a**2", "x >= a/sqrt(w)", "y == (-1)**i*x"],
            name="square",
            proof=["y**2 == x**2", "x**2 >= (a/sqrt(w))**2 == a**2/w"],
        ),
        have("(x*y)**x == x**x*sqrt(y**(2*x)) and y**(2*x) >= 1", over="x, y in [1, oo)", name="power"),
        let(m="(d + 2*alpha + 1)/2", scale="lambda_scale(d, alpha)"),
        let(low="scale/gamma(alpha + d + 2)**2", high="scale/(pi*m**m)"),
        "low > 0 and high > 0",
        take(C="1/low**2 + 1/high**2"),
        let(size=f"lambda_k(d, alpha, {K})", growth=f"(1 + {K})**(d + 2*alpha + 1)"),
        have(
            FLOOR,
            given="j < 0",
            proof=[
                use("lambda_low_degrees", k=K),
                use("power", x="m", y=f"1 + {K}"),
                "low/sqrt(growth) <= low",
                use("square", a="low", c="C", w="growth", x="size", y="size", i=0),
            ],
        ),
        have(
            FLOOR,
            given="j >= 0",
            proof=[
                use("lambda_modulus"),
                use("lambda_high_degrees", k=K, m="m"),
                use("power", x="m", y=f"1 + {K}"),
                use("square", a="high", c="C", w="growth", x=f"lambda_modulus(d, alpha, {K})", y="size", i="j"),
            ],
        ),
    ],
)


def term(k):
    return f"A * (1 + {k})**(d + 2*alpha + 1) * harmonic_energy(d, {k}, g)"


bach.claim(
    "gamma2_by_weights",
    "Exists(C in (0, oo), "
    + for_all(
        [f"g in {ON_SPHERE}", "B in (0, oo)"],
        [
            "continuous_on_sphere(d, g)",
            has_parity("g"),
            f"ForAll(n in 0..oo, {weighted_energy('g', 'd + 2*alpha + 1')} <= B**2)",
        ],
        "in_G2(d, alpha, g) and sphere_gamma2(d, alpha, g) <= C*B",
    )
    + ")",
    over=[SPHERES, POWERS],
    where="Appendix D.3",
    title="γ2 is at most a multiple of the Sobolev norm of order (d-1)/2 + α + 1",
    proof=[
        use("lambda_lower_bound"),
        obtain("A", name="decay"),
        take(C="sqrt(A)"),
        have(f"{term('k')} >= 0", over="k in 0..oo", proof=use("harmonic_energy_sign")),
        have("e <= x**2*(A*w*e)", over=["e in [0, oo)", "x, w in reals"], given="1 <= A*w*x**2", name="scaled"),
        have(
            f"harmonic_energy(d, {K}, g) <= lambda_k(d, alpha, {K})**2 * ({term(K)})",
            over="j in integers",
            given=f"{K} >= 0",
            proof=[
                use("decay"),
                use("harmonic_energy_sign", k=K),
                use(
                    "scaled",
                    e=f"harmonic_energy(d, {K}, g)",
                    x=f"lambda_k(d, alpha, {K})",
                    w=f"(1 + {K})**(d + 2*alpha + 1)",
                ),
            ],
        ),
        have(
            f"Sum({term('k')}, (k, 0, n)) <= A*B**2",
            over="n in 0..oo",
            proof=[
                f"{weighted_energy('g', 'd + 2*alpha + 1')} <= B**2",
                f"Sum({term('k')}, (k, 0, n)) == A*{weighted_energy('g', 'd + 2*alpha + 1')}",
            ],
        ),
        use("gamma2_by_harmonics", b=f"Lambda(k, {term('k')})", B="A*B**2"),
        "sqrt(A*B**2) == C*B",
    ],
)
bach.claim(
    "prop2_smooth_in_rkhs",
    "Exists(C in (0, oo), "
    + for_all(
        ["s in 0..oo", "eta in (0, oo)", f"g in {ON_SPHERE}"],
        [f"s >= {THRESHOLD}", "smooth_on_sphere(d, s, eta, g)", has_parity("g")],
        "in_G2(d, alpha, g) and sphere_gamma2(d, alpha, g) <= C*eta",
    )
    + ")",
    over=[SPHERES, POWERS],
    where="Proposition 2",
    title="A smooth function on the sphere has finite γ2",
    uses=["prop2_exponent", "prop2_sobolev_step", "circle_multiplier_sign"],
    proof=[
        use("gamma2_by_weights"),
        obtain("A", name="embedding"),
        use("smooth_in_sobolev", sigma=THRESHOLD),
        obtain("S", name="sobolev"),
        take(C="A*S"),
        use("sobolev"),
        use("embedding", B="S*eta"),
    ],
)

MOMENT = "t**m * P(d, k, t) * (1 - t**2)**(d/2 - 1)"
bach.define(f"whole_integral(d, m, k) = Integral({MOMENT}, (t, -1, 1))")
MIRRORED = "(-t)**m * P(d, k, -t) * (1 - (-t)**2)**(d/2 - 1)"
bach.claim(
    "power_coefficient_halves",
    "whole_integral(d, m, k) == (1 + (-1)**(m + k)) * half_integral(d, m, k)",
    over=[SPHERES, "m in 0..oo", DEGREES],
    title="The two hemispheres give a power the same coefficient, up to its sign",
    proof=[
        use("lambda_integral", alpha="m"),
        have(f"{MIRRORED} == (-1)**(m + k) * {MOMENT}", over="t in (0, 1)"),
        apply("integrals.multiple", f=f"Lambda(t, {MOMENT})", a=0, b=1, c="(-1)**(m + k)"),
        apply("integrals.same", f=f"Lambda(t, {MIRRORED})", g=f"Lambda(t, (-1)**(m + k) * {MOMENT})", a=0, b=1),
        apply("substitutions.reflection", f=f"Lambda(t, {MOMENT})", a=0, b=1, p=0, q=1),
        apply("integrals.adjacent", f=f"Lambda(t, {MOMENT})", a=-1, b=1, c=0),
        f"Integral({MOMENT}, (t, -1, 0)) == Integral({MIRRORED}, (t, 0, 1)) == (-1)**(m + k)*half_integral(d, m, k)",
    ],
)
bach.claim(
    "prop2_sobolev_step",
    "1 / lambda_k(d, 1, 0)**2 <= 0",
    over=SPHERES,
    witness={"d": 2},
    where="Appendix D.3",
    title="g is a power of the Laplacian of some f, and γ2(g)^2 is at most the sum over k ≥ 1",
    uses=["gamma2_series", "laplace_eigenvalue"],
    scope="g = 1 with α = 1: the left side is γ2(g)^2, and every term of the printed sum is 0",
).erratum(
    cause="hypothesis",
    effect="None: Proposition 2 absorbs the missing terms in its unnamed constant.",
    rank="misprint",
    derived=True,
).correct(
    "n*(n + d - 1)*power_coefficient(d, n, k) - n*(n - 1)*power_coefficient(d, n - 2, k)"
    " == k*(k + d - 1) * power_coefficient(d, n, k)",
    over=[SPHERES, "n in 2..oo", DEGREES],
    title="With f = (-Laplacian)^(s/2) g, |f_k|^2 = (k(k+d-1))^s |g_k|^2 for k ≥ 1",
    scope="s = 2 and g = (v.x)^n: the left side is the coefficient of degree k of minus the Laplacian of g",
    note="The Laplacian acts on g, not on f, and the norm of f is then at most C(d, s) η. The term k = 0 is kept"
    " apart, and k = 1 joins the maximum.",
    proof=[
        use("power_coefficient_halves", m="n"),
        use("power_coefficient_halves", m="n - 2"),
        have(
            "(n*(n + d - 1) - k*(k + d - 1))*half_integral(d, n, k) == n*(n - 1)*half_integral(d, n - 2, k)",
            proof=[use("lambda_integral", alpha="n"), use("lambda_integral", alpha="n - 2")],
        ),
        "(-1)**(n - 2 + k) == (-1)**(n + k)",
        have(
            "a*(w*x) - b*(w*y) == c*(w*x)",
            over="a, b, c, r, s, u, v, w, x, y in complexes",
            given=["x == s*u", "y == r*v", "r == s", "(a - c)*u == b*v"],
            name="scaled",
        ),
        use(
            "scaled",
            a="n*(n + d - 1)",
            b="n*(n - 1)",
            c="k*(k + d - 1)",
            r="1 + (-1)**(n - 2 + k)",
            s="1 + (-1)**(n + k)",
            u="half_integral(d, n, k)",
            v="half_integral(d, n - 2, k)",
            w="omega(d-1)/omega(d)",
            x="whole_integral(d, n, k)",
            y="whole_integral(d, n - 2, k)",
        ),
    ],
)


bach.parts(
    "prop2_exponent",
    "The weights λ_k^(-2) k^(-2s) are bounded exactly when s >= (d-1)/2 + α + 1.",
    where="Appendix D.3",
    uses=["lambda_decay", "lambda_modulus"],
)
bach.claim(
    "prop2_exponent.eigenvalue",
    "1 / (k*(k + d - 1))**s <= 1 / k**(2*s)",
    over=[SPHERES, "k in 1..oo", "s in 0..oo"],
    where="Appendix D.3",
)
bach.claim(
    "prop2_exponent.bounded",
    "BigO(cost(d, alpha, j) / degree(alpha, j)**(2*s), 1, (j, oo))",
    over=[SPHERES, POWERS, f"s in [{THRESHOLD}, oo)", "j in 0..oo"],
    where="Appendix D.3",
)
bach.claim(
    "prop2_exponent.unbounded",
    "LittleO(1, cost(d, alpha, j) / degree(alpha, j)**(2*s), (j, oo))",
    over=[SPHERES, POWERS, f"s in [0, {THRESHOLD})", "j in 0..oo"],
    where="Appendix D.3",
)

bach.parts(
    "smooth_not_in_rkhs",
    "For even s - α, (w.x)_+^s without its harmonics of degree up to s has infinite γ2 exactly when s <= α + d/2.",
    where="Appendix D.5",
    uses=["ridge_harmonic_norm", "lambda_decay", "gamma2_series", "harmonic_dimension_growth", "lambda_modulus"],
    scope="the order of each term of the series for γ2, and where such a series diverges",
)
bach.claim(
    "smooth_not_in_rkhs.harmonics",
    "BigTheta(ridge_energy(d, s, degree(s, j)), degree(s, j)**(-2*s - 2), (j, oo))",
    over=[SPHERES, "s in 0..oo", "j in 0..oo"],
    where="Appendix D.5",
)
bach.claim(
    "smooth_not_in_rkhs.summand",
    "BigTheta(ridge_energy(d, s, degree(s, j)) / lambda_modulus(d, alpha, degree(s, j))**2,"
    " degree(s, j)**(d + 2*alpha - 2*s - 1), (j, oo))",
    over=[SPHERES, POWERS, "s in 0..oo", "j in alpha..oo"],
    where="Appendix D.5",
    note="The order is the same for either parity of s - α.",
)
bach.claim(
    "smooth_not_in_rkhs.threshold",
    "(d + 2*alpha - 2*s - 1 >= -1 and s <= alpha + d/2) or (d + 2*alpha - 2*s - 1 < -1 and s > alpha + d/2)",
    over=[SPHERES, POWERS, "s in 0..oo"],
    where="Appendix D.5",
    note="A series of powers of k diverges exactly when the exponent is at least -1.",
)

bach.parts(
    "best_approximation_rate",
    "Within γ2 <= δ, the least L2 error for that function has order δ^(-(2s+1)/(d + 2 α - 2s)).",
    where="Appendix D.5",
    uses="smooth_not_in_rkhs",
)
bach.claim(
    "best_approximation_rate.shrinkage",
    "(1 - a)**2 + mu*c*a**2 >= (1 - 1/(1 + mu*c))**2 + mu*c/(1 + mu*c)**2",
    over=["a in reals", "mu in (0, oo)", "c in (0, oo)"],
    where="Appendix D.5",
    note="A harmonic that costs c is best shrunk by the factor a = 1/(1 + μ c).",
)

for size in "norm", "error":
    bach.claim(
        f"best_approximation_rate.{size}",
        f"shrunk_{size}(d, alpha, s, mu) == mu**{size}_scaling(d, alpha, s) * shrunk_{size}(d, alpha, s, 1)",
        over=[SPHERES, POWERS, "s in [0, alpha + d/2)", "mu in (0, oo)"],
        scope="the integral that the paper puts in place of the series",
    )

bach.claim(
    "best_approximation_rate.exponent",
    "error_scaling(d, alpha, s) / norm_scaling(d, alpha, s) == -(2*s + 1) / (d + 2*alpha - 2*s)",
    over=[SPHERES, POWERS, "s in [0, alpha + d/2)"],
    where="Appendix D.5",
    scope="the elimination of μ between the two scalings; best_approximation_slope measures the rate itself",
)

bach.claim(
    "prop3_tightness_exponent",
    "error_scaling(d, 2*i + 1, 1) / norm_scaling(d, 2*i + 1, 1) == -2 / (d/2 + (2*i + 1) - 2)",
    over=[SPHERES, "i in 0..oo"],
    witness={"d": 4, "i": 0},
    where="Section 4.3",
    title="The Lipschitz example has the exponent -2/(d/2 + α - 2)",
    uses="best_approximation_rate",
    note="The example has s = 1, so α = 2i + 1 is odd. The left side is the exponent that Appendix D.5 derives.",
).erratum(cause="slip", effect="The conclusion stands.", rank="changes", derived=True).correct(
    "error_scaling(d, 2*i + 1, 1) / norm_scaling(d, 2*i + 1, 1) == -3 / (d + 2*(2*i + 1) - 2)",
    title="It has the exponent -3/(d + 2α - 2)",
)


@bach.experiment("best_approximation_slope", where="Appendix D.5", uses="best_approximation_rate")
def best_approximation_slope():
    """With 20,000 harmonics of (w.x)_+^s, the least error falls against the budget at the predicted slope, to 2%."""
    for d, alpha, s, largest_budget in ((2, 1, 1, 300), (4, 1, 1, 1e5), (3, 2, 2, 2e4), (6, 1, 1, 1e7)):
        coefficients = np.exp(log_harmonic_dimensions(d + 1, 20_000)) * activation_coefficients(d + 1, s, 20_000)
        coefficients[: s + 1] = 0
        budgets = np.geomspace(1, largest_budget, 12)
        errors = np.array([approximation_error(d + 1, alpha, coefficients, budget) for budget in budgets])
        slope = np.log(errors[-1] / errors[-2]) / np.log(budgets[-1] / budgets[-2])
        predicted = -(2 * s + 1) / (d + 2 * alpha - 2 * s)
        yield holds("Abs(slope/predicted - 1) <= 1/50", slope=slope, predicted=predicted)
        yield figures(**{f"slope_d{d}_alpha{alpha}": slope})
        series = {"least error": errors, f"slope {predicted:.3g}": errors[-1] * (budgets / budgets[-1]) ** predicted}
        title = f"d = {d}, alpha = {alpha}, s = {s}"
        yield plot(title, budgets, series, x_label="budget for gamma2", y_label="L2 error", log="xy")
