"""Section 5.3, and its uses: the spaces of symmetric kernels, and averaging over rotations."""

from itertools import product

import numpy as np
from flint import fmpq, fmpq_mat, fmpq_poly
from hypothesis import strategies as st

from theory_checks import holds
from theory_checks.maths.dot_product_kernels import legendre_polynomials
from theory_checks.maths.surrogate import solve_kernel_program

from ..instances import hinge_risk, inner_product, kernel_matrices, matrices
from ..polynomials import coordinates, dot, harmonic_basis, rational_point, sphere_mean, zonal_coefficients
from .notation import AS_MEANT, dls

CUBIC = "the kernel ((1 + t)/2)^3 on the sphere of R^3"
SHIFTS = range(5)
CYCLIC = "the cyclic shifts of five points, in place of the rotations of the sphere"


def profile(degree):
    return (fmpq_poly([1, 1]) / 2) ** degree


def zonal(polynomial, d):
    """The polynomial, of the first coordinate of R^d."""
    return sum(coefficient * coordinates(d - 1)[0] ** power for power, coefficient in enumerate(polynomial.coeffs()))


def legendre_weights(kernel, d):
    """The N(d, n) / (area a_n^2) of Theorem 5.17."""
    return zonal_coefficients(kernel, d - 1)


def cubic_space(rng):
    """The inner product of H_k for the cubic kernel, from its matrix on 16 points; the space has that dimension."""
    points = [rational_point(2, rng) for _ in range(16)]
    gram = fmpq_mat([[profile(3)(dot(x, y)) for y in points] for x in points])
    return lambda f, g: inner_product(gram, [f(*x) for x in points], [g(*x) for x in points])


def random_cubic(rng):
    return sum(int(rng.integers(-5, 6)) * harmonic for n in range(4) for harmonic in harmonic_basis(2, n))


@dls.experiment(
    "symmetric_rkhs",
    where="Theorem 5.17, parts 1-4",
    uses=["rkhs_basics", "harmonic_decomposition", "invariant_inner_product", "rotation_distance_expansion"],
    scope=f"{CUBIC}: all its harmonics, and one rotation",
)
def symmetric_rkhs(rng):
    """For a symmetric kernel, rotations keep the norm of $H_k$, whose inner product is $a_n^2$ times that of $L^2$
    on the harmonics of degree $n$.
    """
    inner, weights = cubic_space(rng), legendre_weights(profile(3), 3)
    yield holds("b > 0", b=weights)
    harmonics = [(n, harmonic) for n in range(4) for harmonic in harmonic_basis(2, n)]
    for (n, f), (_, g) in product(harmonics, repeat=2):
        yield holds("inner == N(3, n)/b * mean", inner=inner(f, g), n=n, b=weights[n], mean=sphere_mean(f * g))
    x, y, z = coordinates(2)
    f = random_cubic(rng)
    turned = f.compose((2 * x - y + 2 * z) / 3, (2 * x + 2 * y - z) / 3, (2 * y + 2 * z - x) / 3)
    yield holds("turned == original", turned=inner(turned, turned), original=inner(f, f))


dls.define("chord_squared(A, B) = (cos(A) - cos(B))**2 + (sin(A) - sin(B))**2")
dls.claim(
    "rotation_distance_expansion",
    "chord_squared(A, B) == 2 - cos(A - B)",
    over=["A in reals", "B in reals"],
    witness={"A": 0, "B": 0},
    step_of="Theorem 5.17",
    title="In the squared distance between two rotations of a function, the cross term has the factor 1",
    uses="rkhs_basics",
    note="For one section g of the kernel <x, y> on the circle, turned by the angles A and B.",
).erratum(cause="misprint", effect=AS_MEANT, misprint=True, derived=True).correct(
    "chord_squared(A, B) == 2 - 2*cos(A - B)",
    scope="one section of the linear kernel on the circle",
    title="It has the factor 2",
)


@dls.experiment(
    "symmetric_trace",
    where="Theorem 5.17, part 5",
    uses=["symmetric_rkhs", "addition_diagonal", "kernel_basis_expansion"],
    scope="the kernels ((1 + t)/2)^p with p <= 8, so by linearity all of degree at most 8, for d <= 10",
)
def symmetric_trace():
    r"""For a normalised symmetric kernel, $\sum_n \frac{N_{d,n}}{|S^{d-1}|} a_n^{-2} = 1$."""
    for d, degree in product(range(2, 11), range(9)):
        yield holds("total == 1", total=sum(legendre_weights(profile(degree), d)))


@dls.experiment(
    "zonal_coefficient_bound",
    step_of="Lemma 5.22",
    uses=["symmetric_trace", "zonal_l2_norm"],
    scope=f"{CUBIC}, and 20 functions",
)
def zonal_coefficient_bound(rng):
    """A zonal series has squared norm sum(alpha_n^2 / b_n), which is at least the sum of the alpha_n^2."""
    inner, weights = cubic_space(rng), np.array(legendre_weights(profile(3), 3))
    for alpha in [*np.eye(4, dtype=int), *rng.choice([-5, -2, -1, 1, 3, 9], size=(16, 4))]:
        f = zonal(dot(alpha.tolist(), legendre_polynomials(3, 3)), 3)
        norm = inner(f, f)
        yield holds(
            "squares <= norm_squared == total", squares=alpha @ alpha, norm_squared=norm, total=sum(alpha**2 / weights)
        )
        yield holds("alpha**2 <= b*norm_squared <= norm_squared", alpha=alpha, b=weights, norm_squared=norm)


@dls.experiment(
    "zonal_projection",
    where="Section 5.4",
    uses="symmetric_rkhs",
    scope=f"{CUBIC}, and ten functions",
    note="Four quarter turns about the axis average a cubic as all rotations about it do.",
)
def zonal_projection(rng):
    """Averaging about an axis projects H_k on the functions of the height, and raises neither norm nor hinge risk."""
    inner, (x, y, z) = cubic_space(rng), coordinates(2)
    for f in [x**3 + x * (y**2 + z**2), *(random_cubic(rng) for _ in range(9))]:
        turns = [f.compose(x, *across) for across in [(y, z), (-z, y), (-y, -z), (z, -y)]]
        average, (t, u, v) = sum(turns) / 4, rational_point(2, rng)
        yield holds("here == there", here=average(t, u, v), there=average(t, (3 * u - 4 * v) / 5, (4 * u + 3 * v) / 5))
        yield holds("inner == 0", inner=[inner(f - average, x**power) for power in range(4)])
        yield holds("after <= before", after=inner(average, average), before=inner(f, f))
        risk = hinge_risk([turn(t, u, v) for turn in turns], [fmpq(1, 4)] * 4)
        yield holds("hinge(average) <= risk", average=average(t, u, v), risk=risk)


def shifted(kernel, shift):
    return np.roll(kernel, (shift, shift), axis=(0, 1))


@dls.property(
    "kernel_symmetrization",
    over={"kernel": kernel_matrices(5), "family": matrices(5, 5)},
    examples={
        "kernel": np.eye(5, dtype=int).tolist(),
        "family": [np.roll(SHIFTS, -shift).tolist() for shift in SHIFTS],
    },
    runs=30,
    where="Theorem 5.18",
    uses=["feature_map", "bochner_space"],
    scope=CYCLIC,
    note="The example, an invariant kernel with one function turned by each shift, gives equality.",
)
def kernel_symmetrization(kernel, family):
    r"""The kernel $k_s(x, y) = \mathbb{E}_A\, k(Ax, Ay)$ is symmetric, and $f(x) = \mathbb{E}_A\, f_A(Ax)$ has
    $\|f\|_{H_{k_s}}^2 \le \mathbb{E}_A \|f_A\|_{H_k}^2$.
    """
    symmetric = sum(shifted(kernel, shift) for shift in SHIFTS) * fmpq(1, 5)
    yield holds(
        "turned == original <= largest", turned=shifted(symmetric, 1)[0], original=symmetric[0], largest=np.max(kernel)
    )
    average = sum(np.roll(f, shift) for shift, f in enumerate(family)) * fmpq(1, 5)
    yield holds(
        "norm_squared <= mean",
        norm_squared=inner_product(fmpq_mat(symmetric.tolist()), average, average),
        mean=sum(inner_product(fmpq_mat(kernel), f, f) for f in family) / 5,
    )


@dls.property(
    "symmetrised_optimum",
    over={"kernel": kernel_matrices(5), "masses": st.lists(st.integers(1, 20), min_size=10, max_size=10)},
    runs=15,
    where="Section 5.5.3, program (17)",
    uses="kernel_symmetrization",
    scope=f"{CYCLIC}; solved to six digits",
)
def symmetrised_optimum(kernel, masses):
    """Some rotated copy of a distribution has an optimum under k at least its own under the symmetrised kernel."""

    def optimum(gram):
        return solve_kernel_program(np.tile(gram, (2, 2)), [1] * 5 + [-1] * 5, radius=0.3, weights=masses).risk

    turned = [shifted(kernel, shift) for shift in SHIFTS]
    return holds("symmetric <= worst + 1e-6", symmetric=optimum(sum(turned) / 5), worst=max(map(optimum, turned)))
