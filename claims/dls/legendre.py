"""Section 5.1.4 and Lemma 5.19: Legendre and Chebyshev polynomials, and how fast they decay near 0."""

import numpy as np

from theory_checks import holds
from theory_checks.maths.harmonics import legendre_table

from .notation import DIMENSIONS, HEIGHTS, HIGH_DIMENSIONS, dls

DEGREES = "n in 0..oo"
DECAY = [HIGH_DIMENSIONS, "n in 1..oo"]
NEAR_ZERO = "t in [-1/8, 1/8]"
RESULT = "Lemma 5.19"

dls.claim("legendre_start", "P(d, 0, t) == 1 and P(d, 1, t) == t", over=[DIMENSIONS, HEIGHTS], where="Section 5.1.4")
dls.claim(
    "legendre_recursion",
    "P(d, n, t) == (2*n + d - 4)/(n + d - 3) * t * P(d, n - 1, t) + (n - 1)/(n + d - 3) * P(d, n - 2, t)",
    over=[DIMENSIONS, "n in 2..oo", HEIGHTS],
    witness={"d": 3, "n": 2, "t": 1},
    where="Section 5.1.4",
    title="The recursion for the Legendre polynomials",
    uses="legendre_start",
    note="P is the polynomial that the rest of the paper needs: Gegenbauer's, scaled to 1 at t = 1.",
).erratum(
    cause="slip",
    effect="It gives other polynomials, for which Proposition 5.8 fails. Lemma 5.19 takes only the size of each "
    "term, so it stands.",
    rank="breaks",
).correct("P(d, n, t) == (2*n + d - 4)/(n + d - 3) * t * P(d, n - 1, t) - (n - 1)/(n + d - 3) * P(d, n - 2, t)")

dls.claim(
    "legendre_orthogonality",
    "Integral(P(d, n, t) * P(d, m, t) * (1 - t**2)**((d - 3)/2), (t, -1, 1)) == 0",
    over=[DIMENSIONS, "n in 1..oo", "m in 0..n - 1"],
    where="Proposition 5.8, part 1",
    uses="legendre_recursion",
    scope="orthogonality; completeness is Weierstrass's theorem",
    title="The P_(d,n) are an orthogonal basis for the weight (1 - t²)^((d-3)/2)",
)

dls.parts(
    "legendre_sup_norm",
    r"$\max_{|t| \le 1} |P_{d,n}(t)| = 1$.",
    where="Proposition 5.8, part 2",
    uses="legendre_recursion",
)
dls.claim("legendre_sup_norm.bound", "Abs(P(d, n, t)) <= 1", over=[DIMENSIONS, DEGREES, HEIGHTS])
dls.claim("legendre_sup_norm.attained", "P(d, n, 1) == 1", over=[DIMENSIONS, DEGREES])

dls.define("T(n, t) = P(2, n, t)", "U(n, t) = chebyshevu(n, t)")
dls.parts(
    "chebyshev_second_kind",
    r"$T_n' = n\, U_{n-1}$, and $\max_{|t| \le 1} |U_n(t)| = n + 1$.",
    where="Proposition 5.9",
    uses="legendre_recursion",
)
dls.claim(
    "chebyshev_second_kind.recursion",
    "U(0, t) == 1 and U(1, t) == 2*t and U(n, t) == 2*t*U(n - 1, t) - U(n - 2, t)",
    over=["n in 2..oo", HEIGHTS],
)
dls.claim("chebyshev_second_kind.derivative", "Derivative(T(n, t), t) == n*U(n - 1, t)", over=["n in 1..oo", HEIGHTS])
dls.claim("chebyshev_second_kind.bound", "Abs(U(n, t)) <= n + 1", over=[DEGREES, HEIGHTS])
dls.claim("chebyshev_second_kind.attained", "U(n, 1) == n + 1", over=DEGREES)

dls.define("arcsine_product(n, m) = Integral(T(n, t) * T(m, t) / (pi*sqrt(1 - t**2)), (t, -1, 1))")
dls.parts(
    "chebyshev_orthonormal",
    "1 and √2 T_n are orthonormal under the arcsine law.",
    where="Section 5.1.4",
    uses="legendre_orthogonality",
)
dls.claim("chebyshev_orthonormal.constant", "arcsine_product(0, 0) == 1")
dls.claim("chebyshev_orthonormal.norm", "2*arcsine_product(n, n) == 1", over="n in 1..oo")
dls.claim("chebyshev_orthonormal.orthogonal", "arcsine_product(n, m) == 0", over=["n in 1..oo", "m in 0..n - 1"])

dls.define("decay(d, n, t) = n/(n + d - 2) + 2*Abs(t)")
dls.claim(
    "legendre_gamma_bound",
    "Abs(P(d, n, t)) <= gamma((d - 1)/2)/sqrt(pi) * (4/(n*(1 - t**2)))**((d - 2)/2)",
    over=[*DECAY, "t in (-1, 1)"],
    where="Lemma 5.19, first bound",
    uses="legendre_recursion",
    note="The paper takes this bound from Atkinson and Han (2012). At t = 1 and t = -1 it is infinite.",
)
dls.claim(
    "legendre_power_bound",
    "Abs(P(d, n, t)) <= decay(d, n, t)**(n/2)",
    over=[*DECAY, HEIGHTS],
    where="Lemma 5.19, second bound",
    uses=["legendre_product_bound", "legendre_sup_norm"],
)
dls.claim(
    "legendre_product_bound",
    "P(d, n, t)**2 <= Product(decay(d, i, t), (i, 1, n))",
    over=[*DECAY, HEIGHTS],
    given="decay(d, n, t) <= 1",
    where="Lemma 5.19, third bound",
    uses=["legendre_recursion", "legendre_induction_step"],
    note="Both sides of the printed bound are squared.",
)
dls.claim(
    "legendre_induction_step",
    "(2*n + d - 4)/(n + d - 3) <= 2 and (2*Abs(t) + (n - 1)/(n + d - 3))**2 <= decay(d, n - 1, t) * decay(d, n, t)",
    over=[HIGH_DIMENSIONS, "n in 2..oo", HEIGHTS],
    step_of=RESULT,
)

dls.parts(
    "legendre_tail",
    r"For some $E > 0$ and $0 < r, s < 1$, and all $K \ge 1$, $d \ge 5$ and $|t| \le 1/8$: "
    r"$\sum_{n=K}^\infty |P_{d,n}(t)| \le E r^K + E s^d$.",
    where="Lemma 5.19, last bound",
    uses=["legendre_gamma_bound", "legendre_power_bound", "stirling_step", "stirling_prefactor"],
    scope="the summation, for every d and K, given the lemma's first two bounds on each term",
    note="The lemma only says that constants exist; these are the ones that its proof gives.",
)
dls.claim(
    "legendre_tail.low_degrees",
    "decay(d, n, t)**(n/2) <= r_tail**n",
    over=[HIGH_DIMENSIONS, "n in 1..d - 2", NEAR_ZERO],
    step_of="Lemma 5.19",
)
dls.claim(
    "legendre_tail.low_sum", "Sum(r_tail**n, (n, K, oo)) <= E_tail * r_tail**K", over="K in 1..oo", step_of="Lemma 5.19"
)
dls.claim("legendre_tail.high_degrees", "4/(1 - t**2) <= 4.07", over=NEAR_ZERO, step_of="Lemma 5.19")
dls.claim(
    "legendre_tail.high_sum",
    "gamma((d - 1)/2)/sqrt(pi) * 4.07**((d - 2)/2) * Integral(n**(-(d - 2)/2), (n, d - 2, oo)) <= E_tail * s_tail**d",
    over=HIGH_DIMENSIONS,
    note="The terms fall, so the integral bounds their sum over n > d - 2.",
    step_of="Lemma 5.19",
)
dls.claim("legendre_tail.constants", "0 < r_tail < 1 and 0 < s_tail < 1", step_of="Lemma 5.19")


@dls.experiment(
    "legendre_tail_sums",
    where="Lemma 5.19, last bound",
    uses="legendre_tail",
    scope="the degrees up to 1,000, at nine points, for K <= 200 and five dimensions up to 300",
)
def legendre_tail_sums():
    """The sums of the polynomials themselves obey the bound."""
    cuts = np.array([1, 3, 10, 30, 100, 200])
    for d in 5, 10, 30, 100, 300:
        sizes = np.abs(legendre_table(d, 1000, np.linspace(0, 1 / 8, 9)))
        yield holds("total / tail(K, d) <= 1", total=[sizes[K:].sum(axis=0).max() for K in cuts], K=cuts, d=d)


dls.define(
    "printed_stirling(a) = sqrt(2*pi/a) * (a/E)**a",
    "high_degrees(d, g) = 6*g/sqrt(pi) * (4.07/(d - 2))**((d - 2)/2)",
)
OFFSETTING = "None: this line and its neighbour err in opposite directions, and 12 s^(d-2) is a true bound."

dls.asymptotic(
    "stirling_step",
    "gamma((d - 1)/2)",
    "~",
    "printed_stirling((d - 2)/2)",
    over=HIGH_DIMENSIONS,
    limit="d -> oo",
    step_of=RESULT,
    title="Stirling's formula for Γ((d-1)/2)",
).erratum(cause="stirling", effect=OFFSETTING, rank="misprint").correct(
    "Equivalent(gamma((d - 1)/2), sqrt(2*pi) * ((d - 2)/(2*E))**((d - 2)/2), (d, oo))"
)
dls.claim(
    "stirling_prefactor",
    "high_degrees(d, printed_stirling((d - 2)/2)) == 12 * (4.07/(2*E))**((d - 2)/2)",
    over=HIGH_DIMENSIONS,
    step_of=RESULT,
    title="The bound on the high degrees",
).erratum(cause="stirling", effect=OFFSETTING, rank="misprint").correct(
    "high_degrees(d, gamma((d - 1)/2)) <= 6*sqrt(2) * (4.07/(2*E))**((d - 2)/2)",
    note="With the gamma function itself, and for every d, not only in the limit.",
)
