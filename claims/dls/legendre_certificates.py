"""Evidence for the bound that Lemma 5.19 cites. Squared, it says that a polynomial is nonnegative."""

from flint import arb, fmpq, fmpq_poly, fmpz_poly

from theory_checks import holds
from theory_checks.maths.dot_product_kernels import legendre_polynomials
from theory_checks.maths.rationals import midpoint

from .notation import dls

t = fmpq_poly([0, 1])


def least_coefficient(polynomial, low, high, halvings=8):
    """Of the Bernstein forms on pieces of [low, high], up to positive factors. If it is >= 0, so is the polynomial."""
    on_unit_interval = polynomial(low + (high - low) * t).numer()
    least = min(fmpz_poly(on_unit_interval.coeffs()[::-1])(fmpz_poly([1, 1])).coeffs())
    if least >= 0 or not halvings:
        return least
    middle = (low + high) / 2
    return min(least_coefficient(polynomial, *half, halvings - 1) for half in [(low, middle), (middle, high)])


@dls.experiment(
    "legendre_certificates.gamma",
    note="The constant is rounded down, to a rational. Both sides are even in t.",
    scope="5 <= d <= 50 and 1 <= n <= 60, for every t",
    where="Lemma 5.19, first bound",
)
def legendre_gamma_bound():
    """For |t| < 1, |P_n(t)| <= Γ((d-1)/2)/√(π) * (4/(n (1 - t^2)))^((d-2)/2)."""
    for d in range(5, 51):
        constant = midpoint((arb.gamma_fmpq(fmpq(d - 1, 2)) ** 2 / arb.pi()).lower())
        polynomials = legendre_polynomials(d, 60)
        rooms = (constant * fmpq(4, n) ** (d - 2) - polynomials[n] ** 2 * (1 - t**2) ** (d - 2) for n in range(1, 61))
        least = [least_coefficient(room, fmpq(0), fmpq(1)) for room in rooms]
        yield holds("least_bernstein_coefficient >= 0", least_bernstein_coefficient=least)
