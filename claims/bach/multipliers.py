"""Appendix D.2: lambda_k, the factor by which the activation multiplies the harmonics of degree k."""

from theory_checks import induction, let, use

from .notation import BY_THE_INTEGRAL, DEGREES, HIGH_DEGREES, NO_RATE_CHANGES, POWERS, SPHERES, bach

WHERE = "Appendix D.2"
PROPOSITION_4 = "It changes the value of γ2 in Proposition 4, but not its growth in d."
CLOSED_FORM = "factorial(alpha) * gamma((d+1)/2) * rgamma((alpha-k)/2 + 1) / (2**(alpha+1) * gamma((k+d+alpha+1)/2))"

bach.define(
    # The mean over S^d of (w_1)_+**a * w_2**b, for even b.
    "half_moment(d, a, b) = gamma((d+1)/2) * gamma((a+1)/2) * gamma((b+1)/2) / (2*pi * gamma((d+1+a+b)/2))",
    "gamma_form(d, alpha, k) = factorial(alpha) * (-1)**((k-alpha-1)/2) / 2**k * gamma(d/2) * gamma(k - alpha)"
    " / (gamma((k-alpha+1)/2) * gamma((k+d+alpha+1)/2))",
    "half_integral(d, alpha, k) = Integral(t**alpha * P(d, k, t) * (1 - t**2)**(d/2 - 1), (t, 0, 1))",
)

bach.claim(
    "lambda_recurrence",
    "half_integral(d, alpha, k + 2)"
    " == ((2*k + d + 1)*half_integral(d, alpha + 1, k + 1) - (k + 1)*half_integral(d, alpha, k)) / (k + d)",
    over=[SPHERES, POWERS, DEGREES],
    where=WHERE,
    title="The integrals behind λ_k inherit the recurrence of the Legendre polynomials",
    note="Not in the paper, which integrates Rodrigues' formula by parts.",
)
bach.claim(
    "lambda_integral",
    "ForAll(alpha in 0..oo, half_integral(d, alpha, k) == sqrt(pi) * factorial(alpha) * gamma(d/2)"
    " * rgamma((alpha-k)/2 + 1) / (2**(alpha+1) * gamma((k+d+alpha+1)/2)))",
    over=[SPHERES, DEGREES],
    where=WHERE,
    title="The integral behind λ_k, at every degree",
    note="1/Γ is 0 at the poles. The degrees 0 and 1 are Beta integrals.",
    proof=[induction("k", order=2), use("lambda_recurrence")],
)

bach.claim(
    "lambda_definition",
    f"Sum((-1)**i * binomial(k, 2*i) * half_moment(d, alpha + k - 2*i, 2*i), (i, 0, floor(k/2))) == {CLOSED_FORM}",
    over=[SPHERES, POWERS, DEGREES],
    where=WHERE,
    title="A density p gives the function g with g_k = λ_k p_k",
    uses=["funk_hecke", "lambda_k_closed_form.corrected"],
    scope="for each degree, the harmonic density p(w) = Re (w_1 + i w_2)^k at the point e_1, averaged monomial by "
    "monomial",
    note="The right side is the corrected closed form of λ_k.",
)

bach.parts(
    "lambda_parity",
    "λ_k is zero exactly when k - α is positive and even.",
    where="Appendices C.1 and D.2",
    uses=["lambda_definition", "legendre_orthogonality"],
)
for part, statement, domain in (
    ("even", "lambda_k(d, alpha, alpha + 2 + 2*j) == 0", HIGH_DEGREES),
    ("odd", "lambda_k(d, alpha, degree(alpha, j)) != 0", HIGH_DEGREES),
    ("low", "lambda_k(d, alpha, k) != 0", [SPHERES, POWERS, "k in 0..alpha"]),
):
    bach.claim(f"lambda_parity.{part}", statement, over=domain, where=WHERE, proof=BY_THE_INTEGRAL)

bach.claim(
    "lambda_integration_by_parts",
    "Integral(t**alpha * Derivative((1 - t**2)**(degree(alpha, j) + (d-2)/2), (t, degree(alpha, j))), (t, 0, 1))"
    " == -(-1)**alpha * factorial(alpha) * binomial(degree(alpha, j) + (d-2)/2, j) * (-1)**j * factorial(2*j)",
    over=HIGH_DEGREES,
    where=WHERE,
    proof=[
        let(k="degree(alpha, j)"),
        "Integral(t**alpha * Derivative((1 - t**2)**(k + (d-2)/2), (t, k)), (t, 0, 1))"
        " == (-2)**k * ff(k + (d-2)/2, k) * half_integral(d, alpha, k)",
        BY_THE_INTEGRAL,
    ],
)

bach.claim(
    "lambda_k_gamma_form",
    "lambda_k(d, alpha, degree(alpha, j)) == omega(d-1)/omega(d) * gamma_form(d, alpha, degree(alpha, j))",
    over=HIGH_DEGREES,
    where=WHERE,
    title="λ_k, before the ratio of areas is substituted",
    uses=["lambda_integration_by_parts", "rodrigues"],
    proof=BY_THE_INTEGRAL,
)

bach.claim(
    "omega_ratio",
    "omega(d-1) / omega(d) == (d-1) / (2*pi)",
    over=SPHERES,
    witness={"d": 2},
    where=WHERE,
    title="The ratio of the areas of successive spheres",
    uses="omega_area",
    note="The paper substitutes this value without comment, in λ_k, λ_0 and λ_1. The failure is not"
    " special to the circle: at d = 2 the sides are 1/2 and 1/(2 π).",
).erratum(
    cause="area_ratio",
    effect="Changes the closed forms of λ_k, their orders in d, and Proposition 4; not the decay in k, or any rate.",
    rank="changes",
).correct("omega(d-1) / omega(d) == gamma((d+1)/2) / (sqrt(pi) * gamma(d/2))")

bach.claim(
    "omega_ratio_two_steps",
    "omega(d-2) / omega(d) == (d-1) / (2*pi)",
    over="d in 2..oo",
    where=WHERE,
    uses="omega_area",
    note="Not in the paper: this is the ratio that has the printed value.",
)

bach.claim(
    "lambda_k_closed_form",
    "lambda_k(d, alpha, degree(alpha, j)) == (d-1)/(2*pi) * gamma_form(d, alpha, degree(alpha, j))",
    over=HIGH_DEGREES,
    witness={"d": 2, "alpha": 1, "j": 0},
    where=WHERE,
    title="The closed form of λ_k",
    uses=["lambda_k_gamma_form", "omega_ratio"],
).erratum(cause="area_ratio", effect="A factor that depends on d alone: no rate changes.", rank="changes").correct(
    f"lambda_k(d, alpha, k) == {CLOSED_FORM}",
    over=[SPHERES, POWERS, DEGREES],
    note="With 1/Γ read as 0 at the poles, one formula serves every degree.",
    proof=BY_THE_INTEGRAL,
)

bach.claim(
    "lambda_modulus",
    "lambda_k(d, alpha, degree(alpha, j)) == (-1)**j * lambda_modulus(d, alpha, degree(alpha, j))",
    over=HIGH_DEGREES,
    where=WHERE,
    uses="lambda_k_gamma_form",
    note="Not in the paper: the form of |λ_k| in which the limits in k are taken here.",
    proof=BY_THE_INTEGRAL,
)

bach.parts("lambda_beta_integrals", "The integrals behind λ_0 and λ_1 are Beta functions.", where=WHERE)
bach.claim(
    "lambda_beta_integrals.degree0",
    "Integral(t**alpha * (1 - t**2)**(d/2 - 1), (t, 0, 1))"
    " == gamma(alpha/2 + 1/2) * gamma(d/2) / (2*gamma(alpha/2 + 1/2 + d/2))",
    over=[SPHERES, POWERS],
    where=WHERE,
)
bach.claim(
    "lambda_beta_integrals.degree1",
    "Integral(t**alpha * Derivative((1 - t**2)**(d/2), t), (t, 0, 1))"
    " == -alpha/2 * gamma(alpha/2) * gamma(d/2 + 1) / gamma(alpha/2 + d/2 + 1)",
    over=[SPHERES, "alpha in 1..oo"],
    where=WHERE,
)

bach.claim(
    "lambda0_closed_form",
    "lambda_k(d, alpha, 0) == (d-1)/(4*pi) * gamma(alpha/2 + 1/2) * gamma(d/2) / gamma(alpha/2 + 1/2 + d/2)",
    over=[SPHERES, POWERS],
    witness={"d": 2, "alpha": 0},
    where=WHERE,
    title="The closed form of λ_0",
    uses=["omega_ratio", "lambda_beta_integrals"],
).erratum(cause="area_ratio", effect=NO_RATE_CHANGES, rank="changes").correct(
    "lambda_k(d, alpha, 0) == gamma((d+1)/2) * gamma((alpha+1)/2) / (2*sqrt(pi) * gamma((alpha+d+1)/2))"
)

bach.claim(
    "lambda1_closed_form",
    "lambda_k(d, alpha, 1) == (d-1)/d * alpha/(4*pi) * gamma(alpha/2) * gamma(d/2 + 1) / gamma(alpha/2 + d/2 + 1)",
    over=[SPHERES, "alpha in 1..oo"],
    witness={"d": 2, "alpha": 1},
    where="Appendices D.2 and D.6",
    title="The closed form of λ_1",
    uses=["omega_ratio", "lambda_beta_integrals"],
).erratum(cause="area_ratio", effect=PROPOSITION_4, rank="changes").correct(
    "lambda_k(d, alpha, 1) == gamma((d+1)/2) * gamma(alpha/2 + 1) / (2*sqrt(pi) * gamma((alpha+d)/2 + 1))"
)

bach.claim(
    "lambda1_alpha0",
    "lambda_k(d, 0, 1) == (d-1) / (2*d*pi)",
    over=SPHERES,
    witness={"d": 2},
    where="Appendices D.2 and D.6",
    title="The closed form of λ_1, for α = 0",
    uses="omega_ratio",
).erratum(cause="area_ratio", effect=PROPOSITION_4, rank="changes").correct(
    "lambda_k(d, 0, 1) == omega(d-1) / (d*omega(d))"
)
