"""Section 5.1.3: spherical harmonics; and Levy's lemma, from Section 5.5.1."""

from itertools import product

from hypothesis import strategies as st

from theory_checks import holds

from ..instances import vectors
from ..polynomials import harmonic_basis, rational_point, sum_over_harmonics
from .notation import AS_MEANT, DIMENSIONS, dls

dls.parts("harmonic_dimension", "The harmonics of degree n on S^(d-1) have dimension N(d, n).", where="Equation (8)")
dls.claim(
    "harmonic_dimension.forms",
    "N(d, n) == binomial(d + n - 1, d - 1) - binomial(d + n - 3, d - 1)"
    " == (2*n + d - 2) * factorial(n + d - 3) / (factorial(n) * factorial(d - 2))",
    over=[DIMENSIONS, "n in 0..oo"],
    given="n + d >= 3",
    note="For the constants on the circle, d = 2 and n = 0, the last form is 0 times (-1)!, and is to be read as 1.",
)


@dls.experiment("harmonic_dimension.nullity", scope="d <= 5 and n <= 5")
def nullity():
    """The Laplacian on forms of degree n in d variables has a null space of dimension N(d, n)."""
    for d, n in product(range(2, 6), range(6)):
        yield holds("nullity == N(d, n)", nullity=len(harmonic_basis(d - 1, n)), d=d, n=n)


dls.notion(
    "is_harmonic(n, Y: function) -> condition", "$Y$ is a real harmonic polynomial, homogeneous of degree $n$, or is 0"
)
SOURCE, FUNCTIONS = "Atkinson and Han (2012), Chapter 2", "reals^d -> reals"


def on_the_sphere(term):
    return f"Expect({term}, (z, Sphere(d)))"


dls.cited(
    "harmonic_decomposition",
    "$L^2(S^{d-1})$ is the orthogonal sum of the spaces of harmonics of each degree, which are its "
    "irreducible invariant subspaces of finite dimension.",
    source=SOURCE,
    statement=f"Implies(m != n, {on_the_sphere('Y(z)*Z(z)')} == 0)"
    f" and Exists(H in 0..oo -> {FUNCTIONS}, ForAll(k in 0..oo, is_harmonic(k, H[k]))"
    f" and Limit({on_the_sphere('(f(z) - Sum(H[k](z), (k, 0, M)))**2')}, M, oo) == 0)"
    " and ForAll(A in orthogonal(d), is_harmonic(n, Family(Y(A*x), x in reals^d)))"
    f" and Implies(m == n and {on_the_sphere('Y(z)**2')} > 0 and {on_the_sphere('Z(z)**2')} > 0,"
    f" Exists(A in orthogonal(d), {on_the_sphere('Y(A*z)*Z(z)')} != 0))",
    over=[DIMENSIONS, "m, n in 0..oo", f"f, Y, Z in {FUNCTIONS}"],
    given=["is_harmonic(n, Y)", "is_harmonic(m, Z)", f"{on_the_sphere('f(z)**2')} >= 0"],
    where="Theorem 5.6",
    uses=["harmonic_dimension", "complete_reducibility"],
    note="The formula is for real functions. It says that the spaces are orthogonal, span L2, and are invariant and "
    "irreducible. The language cannot say that there are no other such spaces.",
)
dls.cited(
    "addition_diagonal",
    r"For an orthonormal basis $(Y_j)$ of the harmonics of degree $n$, $\sum_j |Y_j(x)|^2 = N_{d,n} / |S^{d-1}|$.",
    source=SOURCE,
    statement="Sum(Y[j](x)**2, (j, 1, N(d, n))) == N(d, n)/sphere_area(d)",
    over=[DIMENSIONS, "n in 0..oo", f"Y in 1..oo -> {FUNCTIONS}", "x in reals^d"],
    given=[
        "norm(x) == 1",
        "ForAll(j in 1..N(d, n), is_harmonic(n, Y[j]))",
        f"ForAll(i, j in 1..N(d, n), sphere_area(d)*{on_the_sphere('Y[i](z)*Y[j](z)')} == Indicator(i == j))",
    ],
    where="Lemma 5.7",
    uses="harmonic_dimension",
    note="The formula is for real bases.",
)


@dls.experiment(
    "addition_diagonal.exact",
    where="Lemma 5.7",
    scope="d <= 4 and n <= 4, exactly, at three rational points each",
    note="The basis is orthonormal for the uniform probability, which takes the sphere's area out of both sides.",
)
def addition_diagonal(rng):
    """The squares of an orthonormal basis of the harmonics add up to their number."""
    for d, n in product(range(2, 5), range(5)):
        total = sum_over_harmonics(d - 1, n)
        for point in [rational_point(d - 1, rng) for _ in range(3)]:
            yield holds("total == N(d, n)", total=total(point, point), d=d, n=n)


dls.define("zonal_square(d, n) = sphere_area(d - 1) * Integral(P(d, n, t)**2 * (1 - t**2)**((d - 3)/2), (t, -1, 1))")
dls.claim(
    "zonal_l2_norm",
    "sqrt(zonal_square(d, n)) == sphere_area(d) / N(d, n)",
    over=[DIMENSIONS, "n in 0..oo"],
    witness={"d": 3, "n": 1},
    step_of="Lemma 5.22",
    title="The L2 norm of a zonal harmonic",
    uses=["legendre_orthogonality", "harmonic_dimension"],
    corrected="zonal_square(d, n) == sphere_area(d) / N(d, n)",
).erratum(cause="misprint", effect="None: the next line uses it as the squared norm.", misprint=True)


dls.notion("modulus_of_continuity(f: function, epsilon)", r"$\omega_f(\epsilon)$, for $f$ on the unit sphere")
dls.cited(
    "levy_concentration",
    source="Milman and Schechtman (2002)",
    title="Levy's lemma",
    statement=f"Prob(Abs(f(x) - {on_the_sphere('f(z)')}) > modulus_of_continuity(f, epsilon), (x, Sphere(d)))"
    " <= exp(-eta*d*epsilon**2)",
    exists="eta in (0, oo)",
    over=[DIMENSIONS, "epsilon in (0, oo)", f"f in {FUNCTIONS}"],
    given="ForAll(c in (0, oo), Exists(delta in (0, oo), modulus_of_continuity(f, delta) <= c))",
    where="Theorem 5.24",
    uses="modulus_composition",
    note="The condition says that f is continuous on the sphere.",
)
dls.claim(
    "levy_concentration.linear",
    "Integral((d - 2) * rho * (1 - rho**2)**((d - 4)/2), (rho, epsilon, 1)) <= exp(-d*epsilon**2/6)",
    over=["d in 3..oo", "epsilon in (0, 1)"],
    where="Theorem 5.24",
    title="For linear functions, η = 1/6 serves",
    scope="linear functions, for every d >= 3",
    note="|x_1| is at most the length ρ of (x_1, x_2), whose density is the integrand.",
)
dls.claim(
    "levy_concentration.density",
    "2*pi*sphere_area(d - 2) / sphere_area(d) == d - 2",
    over="d in 3..oo",
    title="The constant in that density: a circle of radius ρ, times a sphere in the other d - 2 coordinates",
    step_of="Theorem 5.24",
)


dls.claim(
    "modulus_composition",
    "Abs(a*b)*epsilon <= Abs(a)*epsilon * Abs(b)*epsilon",
    over=["a in reals", "b in reals", "epsilon in (0, oo)"],
    witness={"a": 1, "b": 1, "epsilon": "1/2"},
    where="Section 5.5.1",
    title="The modulus of a composition is at most the product of the moduli",
    note="For the maps x -> a x and x -> b x of the line.",
).erratum(cause="misprint", effect=AS_MEANT, misprint=True, derived=True)


def modulus(values, epsilon):
    """Of the map that takes each of 0, 1, 2, ... to its value."""
    return max(abs(u - v) for (i, u), (j, v) in product(enumerate(values), repeat=2) if abs(i - j) <= epsilon)


@dls.property(
    "modulus_composition.corrected",
    over={"f": vectors(8, 20), "g": st.lists(st.integers(0, 7), min_size=2, max_size=8), "epsilon": st.integers(1, 7)},
    where="Section 5.5.1",
    scope="maps between sets of up to eight integers",
)
def composed_moduli(f, g, epsilon):
    """The modulus of a composition is at most the composition of the moduli."""
    return holds(
        "whole <= composed", whole=modulus([f[x] for x in g], epsilon), composed=modulus(f, modulus(g, epsilon))
    )
