"""Lemma 5.19 again: squared, each of its three bounds says that a polynomial is nonnegative, which can be shown."""

from itertools import product
from math import prod

from flint import arb, fmpq, fmpq_poly

from theory_checks import holds
from theory_checks.maths.dot_product_kernels import legendre_polynomials
from theory_checks.maths.rationals import midpoint

from .notation import dls

t = fmpq_poly([0, 1])


def least_coefficient(polynomial, low, high, halvings=8):
    """Of the Bernstein forms on pieces of [low, high], up to positive factors. If it is >= 0, so is the polynomial."""
    on_unit_interval = polynomial(low + (high - low) * t)
    least = min(fmpq_poly(on_unit_interval.coeffs()[::-1])(1 + t).coeffs())
    if least >= 0 or not halvings:
        return least
    middle = (low + high) / 2
    return min(least_coefficient(polynomial, *half, halvings - 1) for half in [(low, middle), (middle, high)])


@dls.experiment(
    "legendre_bound_certificates",
    where="Lemma 5.19",
    uses="legendre_recursion",
    scope="5 <= d <= 30 and 1 <= n <= 40, for every t",
    note="Both sides are even in t, so [0, 1] is enough. The first constant is rounded down to a rational.",
)
def legendre_bound_certificates():
    """Squared, each of the three bounds leaves a polynomial with no negative Bernstein coefficient, so it holds."""
    zero, one = fmpq(0), fmpq(1)
    for d, n in product(range(5, 31), range(1, 41)):
        square = legendre_polynomials(d, n)[n] ** 2
        factors = [fmpq(i, i + d - 2) + 2 * t for i in range(1, n + 1)]
        constant = midpoint((arb.gamma_fmpq(fmpq(d - 1, 2)) ** 2 / arb.pi()).lower()) * fmpq(4, n) ** (d - 2)
        yield holds(
            "first >= 0 and second >= 0 and third >= 0",
            first=least_coefficient(constant - square * (1 - t**2) ** (d - 2), zero, one),
            second=least_coefficient(factors[-1] ** n - square, zero, one),
            third=least_coefficient(prod(factors) - square, zero, (1 - factors[-1][0]) / 2),
        )
