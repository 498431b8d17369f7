"""Appendix D.2: how lambda_k decays, in the degree and in the dimension."""

import numpy as np

from theory_checks import figures, holds, plot
from theory_checks.maths.kernels import activation_coefficients

from .notation import BY_THE_INTEGRAL, HIGH_DEGREES, POWERS, SPHERES, bach

WHERE = "Appendix D.2"
MODULUS = "lambda_modulus(d, alpha, degree(alpha, j))"

bach.define(
    "stirling_printed(d, alpha, k) = d**(d/2 + 1/2) * k**(k/2 - alpha/2 + 1/2) * (k + d)**(-k/2 - d/2 - alpha/2)",
    "stirling_corrected(d, alpha, k) = d**(d/2) * k**(k/2 - alpha/2 - 1/2) * (k + d)**(-k/2 - d/2 - alpha/2)",
)

bach.claim(
    "stirling_formula",
    "Equivalent(gamma(x), x**(x - 1/2) * exp(-x) * sqrt(2*pi), (x, oo))",
    over="x in (0, oo)",
    where=WHERE,
    title="Stirling's formula",
)

bach.claim(
    "lambda_stirling",
    f"BigTheta({MODULUS}, stirling_printed(d, alpha, degree(alpha, j)), (j, oo))",
    over=HIGH_DEGREES,
    witness={"d": 2, "alpha": 1, "j": 0},
    where=WHERE,
    title="The order of λ_k as k or d grows",
    uses=["lambda_k_closed_form", "lambda_modulus", "stirling_formula"],
    note="The paper claims an equivalent, up to a constant, in either limit. Even the order in k fails.",
).erratum(
    cause="area_ratio",
    effect="The printed form is too large by √d, from the ratio of areas, and by a spare factor k. "
    "Only the decay in k is used later, and that is printed correctly.",
    rank="changes",
)
bach.parts("lambda_stirling.corrected", "The order of λ_k, without the spare factor k √d.", where=WHERE)
for limit, variable in (("large_degree", "j"), ("large_dimension", "d")):
    bach.claim(
        f"lambda_stirling.corrected.{limit}",
        f"BigTheta({MODULUS}, stirling_corrected(d, alpha, degree(alpha, j)), ({variable}, oo))",
        over=HIGH_DEGREES,
        where=WHERE,
        uses=["lambda_modulus", "stirling_formula"],
    )

bach.claim(
    "lambda_decay",
    "Equivalent(Abs(lambda_k(d, alpha, degree(alpha, j))),"
    " factorial(alpha) * 2**((d-1)/2) * gamma((d+1)/2) / pi * degree(alpha, j)**(-(d-1)/2 - alpha - 1), (j, oo))",
    over=HIGH_DEGREES,
    where="Appendices C.1 and D.2",
    title="The decay of λ_k in the degree",
    uses="lambda_k_gamma_form",
    note="The paper leaves the constant unnamed, as C(d). It depends on α too.",
    proof=BY_THE_INTEGRAL,
)


for name, degrees, size, k, domain, witness, proof in (
    (
        "lambda_large_d",
        "up to",
        "lambda_k(d, alpha, k)",
        "k",
        [SPHERES, POWERS, "k in 0..alpha"],
        {"d": 1, "alpha": 0, "k": 0},
        BY_THE_INTEGRAL,
    ),
    ("lambda_large_d_high", "above", MODULUS, "degree(alpha, j)", HIGH_DEGREES, (), ()),
):
    bach.claim(
        name,
        f"BigTheta({size}, d**(1/2 - alpha/2 - {k}/2), (d, oo))",
        over=domain,
        witness=witness,
        where=WHERE,
        title=f"The order of λ_k in the dimension, at the degrees {degrees} α",
        uses=["omega_ratio", "lambda_k_closed_form", "lambda_modulus"],
    ).erratum(
        cause="area_ratio",
        effect="Too large by √d. In Proposition 4 this cancels, in order, against a missing 1/√(d+1).",
        rank="changes",
    ).correct(f"BigTheta({size}, d**(-alpha/2 - {k}/2), (d, oo))", proof=proof)


@bach.experiment("lambda_slope", where=WHERE, uses="lambda_decay")
def lambda_slope():
    """Between degrees 1,000 and 10,000, log |λ_k| falls against log k with slope -(d+1)/2 - α, to 1%."""
    for d, alpha in ((1, 0), (2, 1), (5, 1), (10, 2)):
        degrees = alpha + 1 + 2 * np.unique(np.geomspace(1, 5000, 40).astype(int))
        sizes = np.abs(activation_coefficients(d + 1, alpha, degrees[-1])[degrees])
        tail = degrees >= 1000
        slope = np.polyfit(np.log(degrees[tail]), np.log(sizes[tail]), 1)[0]
        predicted = -(d + 1) / 2 - alpha
        yield holds("Abs(slope/predicted - 1) <= 1/100", slope=slope, predicted=predicted)
        yield figures(**{f"slope_d{d}_alpha{alpha}": slope})
        series = {"|lambda_k|": sizes, f"slope {predicted:g}": sizes[-1] * (degrees / degrees[-1]) ** predicted}
        yield plot(f"d = {d}, alpha = {alpha}", degrees, series, x_label="degree k", y_label="|lambda_k|", log="xy")
