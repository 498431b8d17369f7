"""Appendix D.2: gamma2 as a series over the harmonics."""

from functools import partial
from itertools import product

from theory_checks import holds
from theory_checks.maths.harmonics import funk_hecke_coefficients, legendre_series
from theory_checks.maths.kernels import activation, kernel_profile, random_directions
from theory_checks.maths.norms import gamma2_norm, interpolation_norm

from .notation import DEGREES, bach

CIRCLE_EIGENVALUE = "Integral(kernel{0}(1, 1, 1, phi) * cos(k*phi), (phi, 0, pi)) / pi == circle_lambda({0}, k)**2"
bach.claim(
    "gamma2_series",
    " and ".join(CIRCLE_EIGENVALUE.format(alpha) for alpha in range(2)),
    over=DEGREES,
    where="Appendix D.2",
    title="If g has no harmonic where λ_k = 0, then γ2(g)^2 is the sum of the other |g_k|^2 / λ_k^2",
    uses=["circle_lambda_is_lambda_k", "harmonic_projection_parseval", "rkhs_kernel", "kernel_alpha0", "kernel_alpha1"],
    scope="on the circle, the kernels for α = 0 and 1 have the eigenvalue λ_k^2 at every degree; the series "
    "is then Mercer's theorem",
)


@bach.experiment(
    "gamma2_series.eigenvalues",
    uses=[f"kernel_alpha{alpha}" for alpha in range(3)],
    scope="α <= 2, d <= 10 and k <= 20, by quadrature",
)
def eigenvalues():
    """The kernels of Section 3.1 have the eigenvalues λ_k^2 on every sphere."""
    for d, alpha in product(range(1, 11), range(3)):
        lambdas = funk_hecke_coefficients(d + 1, 20, partial(activation, alpha), kinks=[0])
        found = funk_hecke_coefficients(d + 1, 20, partial(kernel_profile, d + 1, alpha))
        # Half of the eigenvalues are 0, so the error of the quadrature is measured against the largest.
        yield holds(
            "Abs(eigenvalue - multiplier**2) <= 1e-13*top", eigenvalue=found, multiplier=lambdas, top=max(found)
        )


@bach.experiment("gamma2_series.interpolation", scope="a cubic or a quadratic on 400 points, for α <= 1 and d <= 2")
def interpolation(rng):
    """The least norm of an interpolant, from the kernel's matrix alone, is below the series and within 2% of it."""
    for d, (alpha, coefficients) in product((1, 2), enumerate([(1, 2, 0, -1), (1, 2, -1)])):
        points = random_directions(d + 1, 400, rng)
        least = interpolation_norm(alpha, points, legendre_series(d + 1, coefficients, points[:, 0]))
        series = gamma2_norm(d + 1, alpha, coefficients)
        yield holds("0.98*series <= least <= 1.001*series", least=least, series=series)
