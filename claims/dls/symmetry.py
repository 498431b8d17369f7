"""Section 5.3, and its uses: the spaces of symmetric kernels, and averaging over rotations."""

from itertools import product

import numpy as np
from flint import fmpq, fmpq_mat, fmpq_poly
from hypothesis import strategies as st

from theory_checks import apply, have, holds, use
from theory_checks.maths.dot_product_kernels import legendre_polynomials
from theory_checks.maths.surrogate import solve_kernel_program

from ..instances import hinge_risk, inner_product, kernel_matrices
from ..polynomials import coordinates, dot, harmonic_basis, rational_point, sphere_mean, zonal_coefficients
from .notation import AS_MEANT, HAAR, IS_A_KERNEL, KERNEL, dls, for_all_combinations, gram_form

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


def has_norm_at_most(value, bound):
    """Aronszajn's criterion for a function, by its value at x[i], to lie in H_k with at most that norm."""
    return for_all_combinations(f"Sum(alpha[i]*{value}, (i, 1, n))**2 <= {bound}**2 * {gram_form('k(x[i], x[j])')}")


CRITERION = (
    "A function lies in H_k with norm at most C exactly when (Σ α_i f(x_i))² ≤ C² Σ α_i α_j k(x_i, x_j) for all finite "
    "sums (Aronszajn, 1950). Kernels and functions on the sphere extend to R^d along its rays."
)
COMBINATION = ["n in 1..oo", "alpha in 1..n -> reals", "x in 1..n -> reals^d"]
ZERO_KERNEL = {"d": 1, "k": "Lambda(x, Lambda(y, 0))"}
ONE_POINT = {"n": 1, "alpha": "Lambda(i, 1)", "x": "Lambda(i, [1])"}
FUNCTION = ["f in reals^d -> reals", "C in [0, oo)"]
IN_THE_BALL = has_norm_at_most("f(x[i])", "C")
ROTATION_KEEPS_K = "ForAll(y, z in reals^d, k(A*y, A*z) == k(y, z))"

dls.parts(
    "symmetric_rkhs",
    "For a symmetric kernel, rotations keep the norm of $H_k$, whose functions are continuous, and whose inner product "
    "is $a_n^2$ times that of $L^2$ on the harmonics of degree $n$.",
    where="Theorem 5.17, parts 1-4",
    uses=["rkhs_basics", "harmonic_decomposition", "invariant_inner_product", "rotation_distance_expansion"],
    scope="parts 1 and 3 for real functions, every kernel and every dimension; part 4 for one kernel; not part 2",
    note=CRITERION,
)
dls.claim(
    "symmetric_rkhs.rotation",
    f"Sum(alpha[i]*f(A*x[i]), (i, 1, n))**2 <= C**2 * {gram_form('k(x[i], x[j])')}",
    over=[*KERNEL, "A in orthogonal(d)", *FUNCTION, *COMBINATION],
    given=[ROTATION_KEEPS_K, IN_THE_BALL],
    where="Theorem 5.17, part 1",
    scope="real functions",
    title="A rotation does not raise the norm; nor does its inverse, so it keeps the norm",
    witness={**ZERO_KERNEL, "A": "eye(1)", "f": "Lambda(x, 0)", "C": 0, **ONE_POINT},
    proof=[
        have(ROTATION_KEEPS_K, name="symmetric"),
        have(IN_THE_BALL, name="norm"),
        use("norm", x="Lambda(i, A*x[i])"),
        have(
            "Sum(alpha[i]*alpha[j]*k(A*x[i], A*x[j]), (j, 1, n)) == Sum(alpha[i]*alpha[j]*k(x[i], x[j]), (j, 1, n))",
            over="i in 1..n",
            proof=have("k(A*x[i], A*x[j]) == k(x[i], x[j])", "j in 1..n", proof=use("symmetric", y="x[i]", z="x[j]")),
        ),
        f"{gram_form('k(A*x[i], A*x[j])')} == {gram_form('k(x[i], x[j])')}",
    ],
)
dls.claim(
    "symmetric_rkhs.continuous",
    "(f(y) - f(z))**2 <= C**2 * (k(y, y) - k(y, z) - k(z, y) + k(z, z))",
    over=[*KERNEL, *FUNCTION, "y, z in reals^d"],
    given=IN_THE_BALL,
    where="Theorem 5.17, part 3",
    scope="the bound, whose right side tends to 0 with y - z if the kernel is continuous",
    title="The functions of H_k are as continuous as k",
    witness={**ZERO_KERNEL, "f": "Lambda(x, 0)", "C": 0, "y": "[1]", "z": "[1]"},
    proof=[
        have(IN_THE_BALL, name="norm"),
        use("norm", n=2, alpha="Lambda(i, 3 - 2*i)", x="Lambda(i, (2 - i)*y + (i - 1)*z)"),
    ],
)


@dls.experiment("symmetric_rkhs.harmonics", where="Theorem 5.17, part 4", scope=f"{CUBIC}: all its harmonics")
def symmetric_rkhs_harmonics(rng):
    """On the harmonics of degree $n$, the inner product of $H_k$ is $a_n^2$ times that of $L^2$."""
    inner, weights = cubic_space(rng), legendre_weights(profile(3), 3)
    yield holds("b > 0", b=weights)
    harmonics = [(n, harmonic) for n in range(4) for harmonic in harmonic_basis(2, n)]
    for (n, f), (_, g) in product(harmonics, repeat=2):
        yield holds("inner == N(3, n)/b * mean", inner=inner(f, g), n=n, b=weights[n], mean=sphere_mean(f * g))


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


def symmetrised(x, y):
    return f"Expect(k(A*{x}, A*{y}))"


ROTATED = [*KERNEL, "A in random orthogonal(d)"]
UNROTATED = {**ZERO_KERNEL, "A": "eye(1)"}
ROTATED_FORM, SYMMETRISED_FORM = gram_form("k(A*x[i], A*x[j])"), gram_form(symmetrised("x[i]", "x[j]"))
dls.parts(
    "kernel_symmetrization",
    r"$k_s(x, y) = \mathbb{E}_A\, k(Ax, Ay)$ is a symmetric continuous kernel, at most 1 on the diagonal. Its space "
    r"holds just the functions $\bar\Phi(x) = \mathbb{E}_A\, \Phi(A)(Ax)$, and "
    r"$\|\bar\Phi\|_{H_{k_s}}^2 \le \mathbb{E}_A \|\Phi(A)\|_{H_k}^2$.",
    where="Theorem 5.18",
    uses=["feature_map", "bochner_space", "haar_measure"],
    scope="all, for real functions, but that every function of the new space is such an average",
    note=f"A is a uniformly random rotation. {CRITERION}",
)
dls.claim(
    "kernel_symmetrization.symmetric",
    f"{symmetrised('B*x', 'B*y')} == {symmetrised('x', 'y')}",
    over=[*ROTATED, "B in orthogonal(d)", "x, y in reals^d"],
    given=HAAR,
    step_of="Theorem 5.18",
    title="Rotations keep the new kernel",
    witness={**UNROTATED, "B": "eye(1)", "x": "[1]", "y": "[1]"},
    proof=[have(HAAR, name="haar"), use("haar", g="Lambda(M, k(M*x, M*y))")],
)
dls.claim(
    "kernel_symmetrization.form",
    f"Expect({ROTATED_FORM}) == {SYMMETRISED_FORM}",
    over=[*ROTATED, *COMBINATION],
    step_of="Theorem 5.18",
    title="Its quadratic form is the mean of the rotated forms",
)
dls.claim(
    "kernel_symmetrization.kernel",
    f"{SYMMETRISED_FORM} >= 0",
    over=[*ROTATED, *COMBINATION],
    given=IS_A_KERNEL[1],
    step_of="Theorem 5.18",
    title="It is positive semidefinite",
    witness={**UNROTATED, **ONE_POINT},
    proof=[
        use("kernel_symmetrization.form"),
        have(IS_A_KERNEL[1], name="kernel"),
        use("kernel", x="Lambda(i, A*x[i])"),
        f"Expect({ROTATED_FORM}) >= 0",
    ],
)
dls.claim(
    "kernel_symmetrization.normalised",
    f"{symmetrised('x', 'x')} <= 1",
    over=[*ROTATED, "x in reals^d"],
    given="ForAll(y in reals^d, k(y, y) <= 1)",
    step_of="Theorem 5.18",
    title="It is at most 1 on the diagonal",
    proof=[have("ForAll(y in reals^d, k(y, y) <= 1)", name="normalised"), use("normalised", y="A*x")],
)
NEAR = "norm({0}) == 1 and norm({1}) == 1 and norm({0} - {1}) <= delta".format
MODULUS = f"ForAll(p, q, r, s in reals^d, Implies({NEAR('p', 'r')} and {NEAR('q', 's')}, k(p, q) - k(r, s) <= epsilon))"
dls.claim(
    "kernel_symmetrization.continuous",
    f"{symmetrised('x', 'y')} - {symmetrised('u', 'v')} <= epsilon",
    over=[*ROTATED, "epsilon, delta in (0, oo)", "x, y, u, v in reals^d"],
    given=[MODULUS, NEAR("x", "u"), NEAR("y", "v")],
    step_of="Theorem 5.18",
    title="On the sphere, it has every modulus of continuity that k has",
    witness={**UNROTATED, "epsilon": 1, "delta": 1, **dict.fromkeys("xyuv", "[1]")},
    proof=[
        have(MODULUS, name="modulus"),
        have(
            NEAR("M*p", "M*r"),
            over=["M in orthogonal(d)", "p, r in reals^d"],
            given=NEAR("p", "r"),
            name="isometry",
            proof=[
                have("norm(M*z) == norm(z)", over="z in reals^d", name="length"),
                *(use("length", z=z) for z in ("p", "r", "p - r")),
            ],
        ),
        use("isometry", M="A", p="x", r="u"),
        use("isometry", M="A", p="y", r="v"),
        use("modulus", p="A*x", q="A*y", r="A*u", s="A*v"),
    ],
)
NORMS = f"ForAll(B in orthogonal(d), {has_norm_at_most('Phi(B, x[i])', 'C(B)')})"
ROTATED_VALUE = "Sum(alpha[i]*Phi(A, A*x[i]), (i, 1, n))"
AVERAGED_VALUE = "Sum(alpha[i]*Expect(Phi(A, A*x[i])), (i, 1, n))"
dls.claim(
    "kernel_symmetrization.norm",
    f"{AVERAGED_VALUE}**2 <= Expect(C(A)**2) * {SYMMETRISED_FORM}",
    over=[*ROTATED, "Phi in reals^(d, d) -> reals^d -> reals", "C in reals^(d, d) -> reals", *COMBINATION],
    given=[IS_A_KERNEL[1], NORMS],
    step_of="Theorem 5.18",
    title="If each Φ(A) has norm at most C(A), the average has squared norm at most the mean of C(A)²",
    witness={**UNROTATED, "Phi": "Lambda(B, Lambda(x, 0))", "C": "Lambda(B, 0)", **ONE_POINT},
    proof=[
        f"Expect({ROTATED_VALUE}) == {AVERAGED_VALUE}",
        use("kernel_symmetrization.form"),
        have(IS_A_KERNEL[1], name="kernel"),
        have(NORMS, name="norms"),
        use("kernel", x="Lambda(i, A*x[i])"),
        use("norms", B="A", x="Lambda(i, A*x[i])"),
        apply("averages.mean_cauchy_schwarz", X="C(A)**2", Y=ROTATED_FORM, Z=ROTATED_VALUE),
    ],
)


def shifted(kernel, shift):
    return np.roll(kernel, (shift, shift), axis=(0, 1))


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
