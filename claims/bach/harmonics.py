"""Appendix D.1: the review of spherical harmonics."""

from itertools import product

from flint import fmpq_poly

from theory_checks import holds
from theory_checks.maths.dot_product_kernels import legendre_polynomials

from ..polynomials import (
    coordinates,
    dot,
    harmonic_basis,
    rational_point,
    sphere_mean,
    sum_over_harmonics,
    zonal_coefficients,
    zonal_mean,
)
from .notation import COSINES, DEGREES, SPHERES, bach, mean

WHERE = "Appendix D.1"
UNUSED = "None: no later result uses it in the printed form."

bach.define("harmonic_count(d, k) = (2*k + d - 1)/k * binomial(k + d - 2, d - 1)")

bach.claim(
    "omega_area",
    "omega(0) == 2 and omega(d) == omega(d-1) * Integral(sin(u)**(d-1), (u, 0, pi))",
    over=SPHERES,
    where=WHERE,
    title="The area of the sphere",
    note="S^0 has two points, and slicing S^d by latitude gives the recurrence. Together they determine the areas.",
)

bach.parts(
    "harmonic_dimension",
    "The harmonics of degree k on S^d span a space of dimension N(d, k).",
    where=WHERE,
    scope="that the formula counts the forms of degree k less those of degree k - 2; that the Laplacian maps "
    "the first onto the second is not checked",
)
bach.claim(
    "harmonic_dimension.forms",
    "harmonic_count(d, k) == binomial(k + d, d) - binomial(k + d - 2, d)",
    over=[SPHERES, "k in 1..oo"],
    where=WHERE,
    note="The Laplacian maps the forms of degree k onto those of degree k - 2.",
)
bach.claim("harmonic_dimension.notation", "N(d, k) == harmonic_count(d, k)", over=[SPHERES, "k in 1..oo"], where=WHERE)


@bach.experiment("harmonic_nullity", where=WHERE, uses="harmonic_dimension", scope="d <= 4 and k <= 5")
def harmonic_nullity():
    """The Laplacian on forms of degree k in d + 1 variables has a null space of the printed dimension."""
    for d, k in product(range(1, 5), range(1, 6)):
        yield holds("nullity == harmonic_count(d, k)", nullity=len(harmonic_basis(d, k)), d=d, k=k)


bach.claim(
    "harmonic_dimension_growth",
    "BigTheta(harmonic_count(d, k), k**(d-1), (k, oo))",
    over=[SPHERES, "k in 1..oo"],
    where="Appendix D.5",
    uses="harmonic_dimension",
)

bach.claim(
    "laplace_eigenvalue",
    "(1 - t**2)*Derivative(P(d, k, t), (t, 2)) - d*t*Derivative(P(d, k, t), t) == -k*(k + d - 1) * P(d, k, t)",
    over=[SPHERES, DEGREES, COSINES],
    where=WHERE,
    title="Zonal harmonics are eigenfunctions of the Laplacian",
    uses="rodrigues",
    note="The left side is the sphere's Laplacian of the zonal harmonic, whose rotations span all those of degree k.",
)


@bach.experiment(
    "addition_formula",
    where=WHERE,
    uses=["harmonic_dimension", "rodrigues"],
    scope="d <= 3 and k <= 4, exactly, at three random pairs of rational points each",
)
def addition_formula(rng):
    """Over an orthonormal basis of the harmonics of degree k, the sum of Y(x) Y(y) is N(d, k) P_k(x.y)."""
    for d, k in product(range(1, 4), range(5)):
        total = sum_over_harmonics(d, k)
        for _ in range(3):
            x, y = rational_point(d, rng), rational_point(d, rng)
            yield holds("total == N(d, k) * P(d, k, cosine)", total=total(x, y), d=d, k=k, cosine=dot(x, y))


bach.claim(
    "rodrigues",
    "P(d, k, t) == (-1/2)**k * gamma(d/2)/gamma(k + d/2) * (1 - t**2)**((2-d)/2)"
    " * Derivative((1 - t**2)**(k + (d-2)/2), (t, k))",
    over=[SPHERES, DEGREES, "t in (-1, 1)"],
    where=WHERE,
    title="Rodrigues' formula",
)

bach.parts("legendre_special_cases", "The parity and the familiar cases of P_k.", where=WHERE, uses="rodrigues")
for part, statement, domain in (
    ("parity", "P(d, k, -t) == (-1)**k * P(d, k, t)", [SPHERES, DEGREES, COSINES]),
    ("circle", "P(1, k, cos(theta)) == cos(k*theta)", [DEGREES, "theta in reals"]),
    ("classical", "P(2, k, t) == legendre(k, t)", [DEGREES, COSINES]),
    ("low", "P(d, 0, t) == 1 and P(d, 1, t) == t and P(d, 2, t) == ((d+1)*t**2 - 1)/d", [SPHERES, COSINES]),
):
    bach.claim(f"legendre_special_cases.{part}", statement, over=domain, where=WHERE)

ORTHOGONALITY = "Piecewise((omega(d) / (omega(d-1) * N(d, k)), j == k), (0, True))"
bach.claim(
    "legendre_orthogonality",
    f"Integral(P(d, k, t) * P(d, j, k) * (1 - t**2)**((d-2)/2), (t, -1, 1)) == {ORTHOGONALITY}",
    over=[SPHERES, DEGREES, "j in 0..oo"],
    witness={"d": 2, "k": 1, "j": 1},
    where=WHERE,
    title="Orthogonality of the Legendre polynomials",
    uses=["rodrigues", "harmonic_dimension", "omega_area"],
).erratum(cause="misprint", effect=UNUSED, misprint=True).correct(
    f"Integral(P(d, k, t) * P(d, j, t) * (1 - t**2)**((d-2)/2), (t, -1, 1)) == {ORTHOGONALITY}",
    note="Read P_j(t) for P_j(k).",
)


@bach.experiment(
    "funk_hecke",
    where=WHERE,
    uses=["rodrigues", "omega_area"],
    scope="f(t) = t^n for n <= 5, d <= 3 and k <= 3, with one random harmonic and one random rational point each",
)
def funk_hecke(rng):
    """For a harmonic Y of degree k, the mean over y of f(x.y) Y(y) is Y(x) times the mean of f(t) P_k(t)."""
    for d, k, n in product(range(1, 4), range(4), range(6)):
        basis, x = harmonic_basis(d, k), rational_point(d, rng)
        harmonic = dot(rng.integers(1, 10, size=len(basis)).tolist(), basis)
        average = sphere_mean(dot(x, coordinates(d)) ** n * harmonic)
        yield holds("average == Y * power_coefficient(d, n, k)", average=average, Y=harmonic(*x), d=d, n=n, k=k)


@bach.experiment(
    "harmonic_projection_parseval",
    where=WHERE,
    uses="addition_formula",
    scope="the functions (v.x)^n, which span the polynomials, for n <= 20 and d <= 10, exactly and at every x",
)
def harmonic_projection_parseval():
    """A function is the sum of its harmonics g_k, and its squared norm is the sum of theirs."""
    for d, n in product(range(1, 11), range(21)):
        g = fmpq_poly([0, 1]) ** n
        harmonics = [c * p for c, p in zip(zonal_coefficients(g, d), legendre_polynomials(d + 1, n), strict=True)]
        yield holds("total == g", total=[sum(harmonics)[power] for power in range(n + 1)], g=g.coeffs())
        yield holds("total == whole", total=sum(zonal_mean(h**2, d) for h in harmonics), whole=zonal_mean(g**2, d))


bach.claim(
    "linear_part",
    f"d * {mean('t**2')} == 1",
    over=SPHERES,
    witness={"d": 2},
    where=WHERE,
    title="The linear part g_1 has the factor d",
    uses="harmonic_projection_parseval",
    note="For g(x) = w.x, the printed formula returns g times the left side.",
).erratum(cause="second_moment", effect=UNUSED, rank="misprint", derived=True).correct(
    f"(d + 1) * {mean('t**2')} == 1", note="The factor is N(d, 1) = d + 1.", title="It has the factor d + 1"
)

RIDGE_HARMONIC_NORM = f"(N(d, k) * c)**2 * {mean('P(d, k, t)**2')}"
bach.claim(
    "ridge_harmonic_norm",
    f"{RIDGE_HARMONIC_NORM} == (P(d, k, s) * c)**2 * N(d, k)",
    over=[SPHERES, DEGREES, "c in reals", "s in [-1, 1]"],
    witness={"d": 2, "k": 1, "c": "1/3", "s": 0},
    where="Appendices D.1 and D.5",
    title="The squared norm of the harmonic g_k of φ(v·x) has a factor P_k(v·x)²",
    uses=["funk_hecke", "addition_formula"],
    note="c is the mean of φ(t) P_k(t), so that g_k = N(d, k) c P_k(v.x); φ(t) = t has c = 1/3 at d = 2 and k "
    "= 1. The printed norm depends on the point x, through s = v.x.",
).erratum(cause="misprint", effect="None: Appendix D.5 uses only the order in k.", misprint=True, derived=True).correct(
    f"{RIDGE_HARMONIC_NORM} == c**2 * N(d, k)",
    over=[SPHERES, DEGREES, "c in reals"],
    note="Drop the stray factor P_k(v.x).",
    title="It has no such factor",
)
