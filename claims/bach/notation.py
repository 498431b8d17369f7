"""The paper, and the notation that its claims share.

As in the paper, ``d`` is the dimension of the sphere S^d, which lies in R^(d+1). The built-ins of the statement
language and `theory_checks.maths` take the ambient dimension, ``d + 1``.
"""

from theory_checks import Paper, use

bach = Paper(
    "bach",
    title="Breaking the Curse of Dimensionality with Convex Neural Networks",
    authors="Francis Bach",
    version="a text extraction of one version of the paper; other versions may differ",
    summary=(
        "Propositions 1, 2, 3, 5 and 6 are proved with the printed rates, given the classical results and the "
        "paper's lemmas that each names. We found no reason to change how the bounds of Tables 1 and 2 fall with n. "
        "Proposition 1 needs Equation (4) with unequal weights, and for d = 2 and 3 a later result than it cites. "
        "Most errata are constants. The closed forms of Appendix D.2 use a wrong ratio of sphere areas, and with "
        "a second slip this changes both values of γ2 in Proposition 4, though not their growth in d. "
        "Propositions 3 and 6 are true only once δ/η is large enough. Section 4.5's bound, free of d, is wrong "
        "for the sphere; Section 5 applies it to the ball, where it is right. In Proposition 7 with p > 1, the constant"
        " must grow faster with α than printed, and for α ≥ 2 the loss must be Lipschitz on a wider "
        "interval. Anyone who implements Section 6, Appendix B or Appendix E needs the corrections."
    ),
    causes={
        "area_ratio": "The ratio ω(d-1)/ω(d) of sphere areas is replaced by (d-1)/(2 π), which is ω(d-2)/ω(d).",
        "second_moment": "The mean of x x' on S^d is I/(d+1), but is taken to be I or I/d.",
        "bias": "The bias coordinate is overlooked: the lifted input (x, R) has d + 1 coordinates, "
        "and its norm reaches 2^(1/q) R.",
        "factor_two": "A factor 2 is lost, between a radius and a diameter or between one sign and both.",
        "antipodal": "The Poisson kernel is folded onto a hemisphere as if it were even.",
        "hypothesis": "A hypothesis, a constraint or an edge case is missing.",
        "slip": "An isolated slip in a calculation.",
        "misprint": "A misprint that one local edit, fixed by the context, repairs.",
    },
    symbols={
        "omega": r"\omega_{#1}",
        "P": "P_{#2}",
        "harmonic_dimension": r"\dim \mathcal{H}_{#2}",
        "poisson": "K_{#2}",
        "lambda_k": r"\lambda_{#3}",
        "circle_lambda": r"\lambda_{#2}",
        "lambda_modulus": r"\bar\lambda_{#3}",
        "power_coefficient": "c_{#3}",
        "degree": "",
        "cost": "",
        "secular": "",
        "gamma2_linear": r"\gamma_2^{\mathrm{lin}}",
        **{f"kernel{alpha}": f"k_{alpha}" for alpha in range(3)},
        "sphere_gamma1": r"\gamma_1^{(#1, #2)}",
        "sphere_gamma2": r"\gamma_2^{(#1, #2)}",
        "ball_gamma2": r"\gamma_2^{(#1, #2, #3)}",
        "in_G2": r"#3 \in \mathcal{G}_2^{(#1, #2)}",
        "in_F2": r"#4 \in \mathcal{F}_2^{(#1, #2, #3)}",
        "harmonic_energy": r"\|{#3}_{#2}\|^2_{L_2(\mathbb{S}^{#1})}",
        "loss": r"\ell",
        "angle": r"\varphi",
        "half_integral": "I_{#2,#3}",
        "arc_integral": "I_{#1,#2}",
        "zonoid_constant": "C(#1)",
        "ellipsoid_lagrangian": r"\mathcal{L}",
        "farthest_coordinate": "u^*",
        "nearest_coordinate": "v^*",
        "separation": "w",
        "square_loss_constant": "G",
        "best_budget": r"\delta^*",
        "risk": r"J(\hat f)",
        "empirical": r"\hat J(\hat f)",
        "rival": "J(f)",
        "rival_empirical": r"\hat J(f)",
    },
)

NO_RATE_CHANGES = "Constants only: no rate changes."

SPHERES = "d in 1..oo"
POWERS = "alpha in 0..oo"
DEGREES = "k in 0..oo"
RADII = "r in (0, 1)"
COSINES = "t in [-1, 1]"
HIGH_DEGREES = [SPHERES, POWERS, "j in 0..oo"]
BY_THE_INTEGRAL = use("lambda_integral")
"""The proof of what follows from the value of λ_k, which no table of the tool holds."""


def mean(profile: str, start: int = -1) -> str:
    """The mean over S^d of an expression in t, one coordinate. With ``start=0``, the upper hemisphere's share."""
    return f"(omega(d-1)/omega(d) * Integral(({profile}) * (1 - t**2)**(d/2 - 1), (t, {start}, 1)))"


bach.define(
    "omega(d) = 2*pi**((d+1)/2) / gamma((d+1)/2)",
    "N(d, k) = harmonic_dimension(d + 1, k)",
    "P(d, k, t) = spherical_legendre(d + 1, k, t)",
    "poisson(d, r, t) = (1 - r**2) / (1 + r**2 - 2*r*t)**((d+1)/2)",
    # The multiplier of the activation on harmonics of degree k, by its definition.
    f"lambda_k(d, alpha, k) = {mean('t**alpha * P(d, k, t)', start=0)}",
    # The same for the profile t**n on the whole sphere.
    f"power_coefficient(d, n, k) = {mean('t**n * P(d, k, t)')}",
    # Above alpha, these are the degrees at which lambda_k is not zero.
    "degree(alpha, j) = alpha + 1 + 2*j",
    # |lambda_k| at those degrees, for limits. The claim of the same name checks it against the definition.
    "lambda_modulus(d, alpha, k) = factorial(alpha) * gamma((d+1)/2) * gamma((k-alpha)/2)"
    " / (2**(alpha+1) * pi * gamma((k+d+alpha+1)/2))",
    # A linear function is one harmonic of degree 1, so its gamma2 is its L2 norm over lambda_1.
    f"gamma2_linear(d, alpha) = sqrt({mean('t**2')}) / lambda_k(d, alpha, 1)",
)
