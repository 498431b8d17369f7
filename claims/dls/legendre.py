"""Section 5.1.4 and Lemma 5.19: Legendre and Chebyshev polynomials, and how fast they decay near 0."""

from theory_checks import apply, have, induction, let, use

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

dls.define(
    "decay(d, n, t) = n/(n + d - 2) + 2*Abs(t)",
    "decays(d, n, t) = Product(decay(d, i, t), (i, 1, n))",
)
dls.cited(
    "legendre_gamma_bound",
    source="Atkinson and Han (2012), Section 2.7",
    title="Atkinson and Han's bound on the Legendre polynomials",
    statement="Abs(P(d, n, t)) <= gamma((d - 1)/2)/sqrt(pi) * (4/(n*(1 - t**2)))**((d - 2)/2)",
    over=[*DECAY, "t in (-1, 1)"],
    where="Lemma 5.19, first bound",
    note="The paper cites this bound, and does not prove it. At t = 1 and t = -1 it is infinite.",
)

POWER_BOUND = "Abs(P(d, n, t)) <= decay(d, n, t)**(n/2)"
dls.claim(
    "legendre_power_bound",
    POWER_BOUND,
    over=[*DECAY, HEIGHTS],
    where="Lemma 5.19, second bound",
    uses="legendre_sup_norm",
    proof=[
        let(q="decay(d, n, t)"),
        have("sqrt(y) <= x**(n/2)", over=["x in (0, oo)", "y in [0, x**n]"], name="root"),
        have(
            POWER_BOUND,
            given="q <= 1",
            proof=[
                use("legendre_product_bound"),
                apply("products.term_by_term", f="Lambda(i, decay(d, i, t))", g="Lambda(i, q)", a=1, b="n"),
                apply("products.constant", c="q", a=1, b="n"),
                use("root", x="q", y="decays(d, n, t)"),
            ],
        ),
        have(POWER_BOUND, given="q > 1", proof="Abs(P(d, n, t)) <= 1 <= q**(n/2)"),
    ],
)

dls.claim(
    "legendre_induction_step",
    "Abs(P(d, n + 2, t)) <= 2*Abs(t)*Abs(P(d, n + 1, t)) + (n + 1)/(n + d - 1)*Abs(P(d, n, t))",
    over=[HIGH_DIMENSIONS, DEGREES, HEIGHTS],
    title="The recursion, in absolute values",
    uses="legendre_recursion",
    proof=[
        let(a="(2*n + d)/(n + d - 1)*t*P(d, n + 1, t)", b="(n + 1)/(n + d - 1)*P(d, n, t)"),
        have("Abs(x - y) <= Abs(x) + Abs(y)", over="x, y in reals"),
        "Abs(P(d, n + 2, t)) == Abs(a - b) <= Abs(a) + Abs(b)",
        "Abs(a) == (2*n + d)/(n + d - 1)*Abs(t)*Abs(P(d, n + 1, t)) <= 2*Abs(t)*Abs(P(d, n + 1, t))",
        "Abs(b) == (n + 1)/(n + d - 1)*Abs(P(d, n, t))",
    ],
)
dls.claim(
    "legendre_product_bound",
    "Abs(P(d, n, t)) <= sqrt(decays(d, n, t))",
    over=[HIGH_DIMENSIONS, DEGREES, HEIGHTS],
    given="decay(d, n, t) <= 1",
    where="Lemma 5.19, third bound",
    proof=[
        induction("n", order=2, base="P(d, n, t)**2 <= decays(d, n, t)"),
        have(
            "decays(d, m + 1, t) == decays(d, m, t)*decay(d, m + 1, t)",
            over="m in 0..oo",
            name="last_factor",
            proof=[
                apply("products.split", f="Lambda(i, decay(d, i, t))", a=1, b="m + 1", c="m"),
                "Product(decay(d, i, t), (i, m + 1, m + 1)) == decay(d, m + 1, t)",
            ],
        ),
        let(q="decay(d, n + 1, t)", u="decay(d, n + 2, t)", R="decays(d, n, t)"),
        "decay(d, n, t) <= q <= u",
        "decay(d, n, t) <= 1",
        "q <= 1",
        "R >= 0",
        have(
            "Abs(P(d, n + 1, t)) <= sqrt(R)",
            proof=[
                use("last_factor", m="n"),
                "q <= 1",
                "0 <= decays(d, n + 1, t) <= R",
                "Abs(P(d, n + 1, t)) <= sqrt(decays(d, n + 1, t)) <= sqrt(R)",
            ],
        ),
        have(
            "Abs(P(d, n + 2, t)) <= q*sqrt(R)",
            proof=[
                use("legendre_induction_step"),
                "Abs(P(d, n + 1, t)) <= sqrt(R)",
                "Abs(P(d, n, t)) <= sqrt(R)",
                "2*Abs(t)*Abs(P(d, n + 1, t)) <= 2*Abs(t)*sqrt(R)",
                "(n + 1)/(n + d - 1)*Abs(P(d, n, t)) <= (n + 1)/(n + d - 1)*sqrt(R)",
            ],
        ),
        have(
            "q*sqrt(R) <= sqrt(decays(d, n + 2, t))",
            proof=[
                use("last_factor", m="n"),
                use("last_factor", m="n + 1"),
                "q <= u",
                "decays(d, n + 2, t) == R*q*u >= R*q**2",
                have("x*sqrt(y) <= sqrt(z)", over=["x, y in [0, oo)", "z in [y*x**2, oo)"], name="root"),
                use("root", x="q", y="R", z="decays(d, n + 2, t)"),
            ],
        ),
    ],
)

SIZES = "Lambda(n, Abs(P(d, n, t)))"
TAIL = "Sum(Abs(P(d, n, t)), (n, K, oo))"
dls.claim(
    "legendre_tail",
    f"{TAIL} <= tail(K, d)",
    over=[HIGH_DIMENSIONS, "K in 1..oo", NEAR_ZERO],
    where="Lemma 5.19, last bound",
    note="The lemma only says that constants exist; these are the ones that its proof gives.",
    uses=["stirling_step", "legendre_tail_constants"],
    proof=[
        have(f"{TAIL} <= tail(K, d)", given="K >= d - 1", proof=use("legendre_high_degrees")),
        have(
            f"{TAIL} <= tail(K, d)",
            given="K <= d - 2",
            proof=[
                use("legendre_low_degrees"),
                use("legendre_high_degrees", K="d - 1"),
                apply("series.split", f=SIZES, a="K", c="d - 2"),
            ],
        ),
    ],
)
dls.claim("legendre_tail_constants", "E_tail > 0 and 0 < r_tail < 1 and 0 < s_tail < 1", where="Lemma 5.19, last bound")
dls.claim(
    "legendre_low_degrees",
    "Sum(Abs(P(d, n, t)), (n, K, d - 2)) <= E_tail * r_tail**K",
    over=[HIGH_DIMENSIONS, "K in 1..d - 2", NEAR_ZERO],
    title="The sum over the degrees up to d - 2",
    proof=[
        have(
            "Abs(P(d, n, t)) <= r_tail**n",
            over="n in K..d - 2",
            proof=[
                use("legendre_power_bound"),
                "decay(d, n, t) <= 3/4",
                "decay(d, n, t)**(n/2) <= (3/4)**(n/2) == r_tail**n",
            ],
        ),
        apply("sum_estimates.sums_term_by_term", f=SIZES, g="Lambda(n, r_tail**n)", a="K", b="d - 2"),
        "Sum(r_tail**n, (n, K, d - 2)) <= Sum(r_tail**n, (n, K, oo)) <= E_tail * r_tail**K",
    ],
)
dls.claim(
    "legendre_high_degrees",
    f"{TAIL} <= E_tail * s_tail**d",
    over=[HIGH_DIMENSIONS, "K in d - 1..oo", NEAR_ZERO],
    title="The sum over the degrees above d - 2",
    proof=[
        let(p="(d - 2)/2", c="gamma((d - 1)/2)/sqrt(pi) * 4.07**p"),
        "c > 0",
        have(
            "Abs(P(d, n, t)) <= c*n**-p",
            over="n in K..oo",
            proof=[
                use("legendre_gamma_bound"),
                "4/(n*(1 - t**2)) <= 4.07/n",
                "(4/(n*(1 - t**2)))**p <= (4.07/n)**p == 4.07**p * n**-p",
            ],
        ),
        have(
            "Sum(n**-p, (n, K, oo)) <= 7*(d - 2)**-p",
            proof=[
                "Integral(x**-p, (x, K, oo)) == K**(1 - p)/(p - 1)",
                apply("sum_estimates.series_decreasing", f="Lambda(x, x**-p)", a="K"),
                "K**-p <= (d - 2)**-p",
                "K**(1 - p)/(p - 1) <= (d - 2)**(1 - p)/(p - 1) <= 6*(d - 2)**-p",
            ],
        ),
        apply("series.factor", f="Lambda(n, n**-p)", a="K", c="c"),
        apply("sum_estimates.series_triangle", f=SIZES, g="Lambda(n, c*n**-p)", a="K"),
        f"{TAIL} <= Abs({TAIL})",
        "c*Sum(n**-p, (n, K, oo)) <= c*7*(d - 2)**-p == 7/6*high_degrees(d, gamma((d - 1)/2))",
        use("stirling_prefactor.corrected"),
        "7*sqrt(2)*(4.07/(2*E))**p <= E_tail * s_tail**d",
    ],
)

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
