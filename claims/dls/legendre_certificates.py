"""The three bounds of Lemma 5.19. Squared, each says that a polynomial is nonnegative, which is shown exactly."""

from math import prod

from flint import arb, fmpq, fmpq_poly, fmpz_poly

from theory_checks import holds
from theory_checks.maths.dot_product_kernels import legendre_polynomials
from theory_checks.maths.rationals import midpoint

from .notation import dls

t = fmpq_poly([0, 1])
RANGE = "5 <= d <= 50 and 1 <= n <= 60, for every t"


def least_coefficient(polynomial, low, high, halvings=8):
    """Of the Bernstein forms on pieces of [low, high], up to positive factors. If it is >= 0, so is the polynomial."""
    on_unit_interval = polynomial(low + (high - low) * t).numer()
    least = min(fmpz_poly(on_unit_interval.coeffs()[::-1])(fmpz_poly([1, 1])).coeffs())
    if least >= 0 or not halvings:
        return least
    middle = (low + high) / 2
    return min(least_coefficient(polynomial, *half, halvings - 1) for half in [(low, middle), (middle, high)])


def certify_nonnegative(room, end=lambda d, n: fmpq(1)):
    """That room(d, n, P^2) >= 0 on [0, end]. Both sides of each bound are even in t, so that is enough."""
    for d in range(5, 51):
        squares = [polynomial**2 for polynomial in legendre_polynomials(d, 60)]
        least = [least_coefficient(room(d, n, squares[n]), fmpq(0), end(d, n)) for n in range(1, 61)]
        yield holds("least_bernstein_coefficient >= 0", least_bernstein_coefficient=least)


def decay(d, n):
    return fmpq(n, n + d - 2) + 2 * t


dls.parts(
    "legendre_certificates",
    "The three bounds hold on a wider range than the general provers reach.",
    uses="legendre_recursion",
)


@dls.experiment(
    "legendre_certificates.gamma",
    note="The constant is rounded down, to a rational.",
    scope=RANGE,
    where="Lemma 5.19, first bound",
)
def legendre_gamma_bound():
    """For |t| < 1, |P_n(t)| <= Γ((d-1)/2)/√(π) * (4/(n (1 - t^2)))^((d-2)/2)."""

    def room(d, n, square):
        constant = midpoint((arb.gamma_fmpq(fmpq(d - 1, 2)) ** 2 / arb.pi()).lower())
        return constant * fmpq(4, n) ** (d - 2) - square * (1 - t**2) ** (d - 2)

    yield from certify_nonnegative(room)


@dls.experiment("legendre_certificates.power", scope=RANGE, where="Lemma 5.19, second bound")
def legendre_power_bound():
    """For |t| <= 1, |P_n(t)| <= (n/(n+d-2) + 2|t|)^(n/2)."""
    yield from certify_nonnegative(lambda d, n, square: decay(d, n) ** n - square)


@dls.experiment("legendre_certificates.product", scope=RANGE, where="Lemma 5.19, third bound")
def legendre_product_bound():
    """If n/(n+d-2) + 2|t| <= 1, then P_n(t)^2 is at most the product of i/(i+d-2) + 2|t| over i = 1, ..., n."""
    yield from certify_nonnegative(
        lambda d, n, square: prod(decay(d, i) for i in range(1, n + 1)) - square,
        end=lambda d, n: (1 - decay(d, n)(0)) / 2,
    )
