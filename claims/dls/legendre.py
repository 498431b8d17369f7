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

WEIGHT = "(1 - t**2)**((d - 3)/2)"
FUNCTION, WHOLE = "f in reals -> reals", {"a": -1, "b": 1}


def weighted(term):
    return f"Integral({term}*{WEIGHT}, (t, -1, 1))"


def moment(j, n):
    return f"f(t)*t**{j}*P(d, {n}, t)*{WEIGHT}"


ORTHOGONAL = f"{weighted('P(d, n, t)*P(d, m, t)')} == 0"
NO_COEFFICIENT = f"ForAll(k in 0..oo, {weighted('f(t)*P(d, k, t)')} == 0)"
VANISHES = f"{weighted('f(t)**2')} == 0"
dls.claim(
    "legendre_orthogonality",
    ORTHOGONAL,
    over=[DIMENSIONS, "n in 1..oo", "m in 0..n - 1"],
    where="Section 5.1.4",
    uses="legendre_recursion",
    title="The Legendre polynomials are orthogonal for the weight (1 - t²)^((d-3)/2)",
)
dls.cited(
    "polynomials_are_dense",
    source="Szegő (1939), Theorem 3.1.5",
    title="Weierstrass's theorem in L2",
    statement=VANISHES,
    over=[DIMENSIONS, FUNCTION],
    given=f"ForAll(j in 0..oo, {weighted('f(t)*t**j')} == 0)",
    note="The polynomials are dense, so a function that is orthogonal to every power is 0 almost everywhere.",
)
dls.parts(
    "legendre_basis",
    r"The $P_{d,n}$ are an orthogonal basis of $L^2([-1, 1], (1 - t^2)^{(d-3)/2}\,dt)$, and $\|P_{d,n}\|_\infty = 1$.",
    where="Proposition 5.8",
    note="An orthogonal family is a basis of a Hilbert space if no member is 0, and only 0 is orthogonal to all.",
    uses=["legendre_orthogonality", "legendre_sup_norm"],
)
dls.claim(
    "legendre_basis.orthogonal",
    ORTHOGONAL,
    over=[DIMENSIONS, "n in 1..oo", "m in 0..n - 1"],
    proof=use("legendre_orthogonality"),
)
dls.claim("legendre_basis.nonzero", f"{weighted('P(d, n, t)**2')} > 0", over=[DIMENSIONS, DEGREES])
dls.claim("legendre_basis.size", "Abs(P(d, n, t)) <= P(d, n, 1) == 1", over=[DIMENSIONS, DEGREES, HEIGHTS])
dls.claim(
    "legendre_basis.complete",
    VANISHES,
    over=[DIMENSIONS, FUNCTION],
    given=NO_COEFFICIENT,
    witness={"d": 3, "f": "Lambda(t, 0)"},
    title="Only 0 is orthogonal to all the Legendre polynomials",
    proof=[
        have(
            f"Integral({moment('(j + 1)', 'n')}, (t, -1, 1)) == 0",
            over=["j, n, m in 0..oo", "a, b in reals"],
            given=[
                "ForAll(t in (-1, 1), t*P(d, n, t) == P(d, n + 1, t)*a + b*P(d, m, t))",
                f"Integral({moment('j', 'n + 1')}, (t, -1, 1)) == 0",
                f"Integral({moment('j', 'm')}, (t, -1, 1)) == 0",
            ],
            name="one_more_power",
            proof=[
                apply("integrals.multiple", f=f"Lambda(t, {moment('j', 'n + 1')})", c="a", **WHOLE),
                apply(
                    "integrals.linear",
                    f=f"Lambda(t, a*{moment('j', 'n + 1')})",
                    g=f"Lambda(t, {moment('j', 'm')})",
                    c="b",
                    **WHOLE,
                ),
                have(
                    f"{moment('(j + 1)', 'n')} == a*{moment('j', 'n + 1')} + b*{moment('j', 'm')}",
                    over="t in (-1, 1)",
                    proof=[
                        have(
                            "u*t**(j + 1)*x*w == a*u*t**j*y*w + b*u*t**j*z*w",
                            over="u, w, x, y, z in reals",
                            given="t*x == y*a + b*z",
                            name="times",
                        ),
                        use("times", u="f(t)", w=WEIGHT, x="P(d, n, t)", y="P(d, n + 1, t)", z="P(d, m, t)"),
                    ],
                ),
                apply(
                    "integrals.same",
                    f=f"Lambda(t, {moment('(j + 1)', 'n')})",
                    g=f"Lambda(t, a*{moment('j', 'n + 1')} + b*{moment('j', 'm')})",
                    **WHOLE,
                ),
            ],
        ),
        have(
            f"ForAll(n in 0..oo, Integral({moment('j', 'n')}, (t, -1, 1)) == 0)",
            over="j in 0..oo",
            name="moments",
            proof=[
                induction(
                    "j",
                    base=[
                        f"{weighted('f(t)*P(d, n, t)')} == 0",
                        apply(
                            "integrals.same",
                            f=f"Lambda(t, {moment('j', 'n')})",
                            g=f"Lambda(t, f(t)*P(d, n, t)*{WEIGHT})",
                            **WHOLE,
                        ),
                    ],
                ),
                have(
                    f"Integral({moment('(j + 1)', 'n')}, (t, -1, 1)) == 0",
                    given="n == 0",
                    proof=use("one_more_power", m=0, a=1, b=0),
                ),
                have(
                    f"Integral({moment('(j + 1)', 'n')}, (t, -1, 1)) == 0",
                    given="n >= 1",
                    proof=use("one_more_power", m="n - 1", a="(n + d - 2)/(2*n + d - 2)", b="n/(2*n + d - 2)"),
                ),
            ],
        ),
        have(
            f"{weighted('f(t)*t**j')} == 0",
            over="j in 0..oo",
            proof=[
                use("moments", n=0),
                apply("integrals.same", f=f"Lambda(t, f(t)*t**j*{WEIGHT})", g=f"Lambda(t, {moment('j', 0)})", **WHOLE),
            ],
        ),
        use("polynomials_are_dense"),
    ],
)

dls.parts(
    "legendre_sup_norm", r"$\max_{|t| \le 1} |P_{d,n}(t)| = 1$.", where="Section 5.1.4", uses="legendre_recursion"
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
GAMMA_BOUND = "Abs(P(d, n, t)) <= gamma((d - 1)/2)/sqrt(pi) * (4/(n*(1 - t**2)))**((d - 2)/2)"
POINT, HALF = "(t + I*sqrt(1 - t**2)*s)", "gamma(p)*(2/c)**p/2"
LAPLACE = f"{POINT}**n*(1 - s**2)**((d - 4)/2)"
LEFT, RIGHT = (f"(2*{distance})**(p - 1)*exp(-c*{distance})" for distance in ("(1 + s)", "(1 - s)"))
GAUSSIAN_BOUND = f"Abs({LAPLACE}) <= exp(-c*(1 - s**2))*(1 - s**2)**((d - 4)/2)"
ABOVE_LAPLACE = f"Abs({LAPLACE}) <= {LEFT} + {RIGHT}"
dls.claim(
    "laplace_majorant",
    f"Integral({LEFT} + {RIGHT}, (s, -1, 1)) <= 2*{HALF}",
    over=["p in [3/2, oo)", "c in (0, oo)"],
    title="Each half of the majorant of Laplace's integral is part of Euler's integral",
    proof=[
        f"Integral({LEFT}, (s, -1, 1)) <= {HALF}",
        f"Integral({RIGHT}, (s, -1, 1)) <= Integral({RIGHT}, (s, -oo, 1)) == {HALF}",
        apply("integrals.linear", f=f"Lambda(s, {LEFT})", g=f"Lambda(s, {RIGHT})", c=1, **WHOLE),
    ],
)
dls.claim(
    "legendre_gamma_bound",
    GAMMA_BOUND,
    over=[*DECAY, "t in (-1, 1)"],
    where="Section 5.4",
    title="The first bound of Lemma 5.19",
    note="The paper takes this bound from Atkinson and Han (2012). Here it is derived from Laplace's integral.",
    proof=[
        let(c="n*(1 - t**2)/2", p="(d - 2)/2", J=f"Integral({LAPLACE}, (s, -1, 1))"),
        have(
            "exp(-u*y)*y**((d - 4)/2) <= (2*x)**(p - 1)*exp(-u*x)",
            over=["u, x in (0, oo)", "y in [x, 2*x]"],
            name="near_an_end",
            proof=["exp(-u*y) <= exp(-u*x)", "y**((d - 4)/2) <= (2*x)**(p - 1)"],
        ),
        have("(1 - x)**(n/2) <= exp(-n*x/2)", over="x in [0, 1]", name="exponential"),
        have(
            ABOVE_LAPLACE,
            over="s in (-1, 1)",
            proof=[
                use("exponential", x="(1 - t**2)*(1 - s**2)"),
                f"Abs({LAPLACE}) == (1 - (1 - t**2)*(1 - s**2))**(n/2)*(1 - s**2)**((d - 4)/2)",
                "<= exp(-c*(1 - s**2))*(1 - s**2)**((d - 4)/2)",
                GAUSSIAN_BOUND,
                have(
                    ABOVE_LAPLACE,
                    given="s <= 0",
                    proof=[GAUSSIAN_BOUND, use("near_an_end", u="c", x="1 + s", y="1 - s**2"), f"{RIGHT} >= 0"],
                ),
                have(
                    ABOVE_LAPLACE,
                    given="s > 0",
                    proof=[GAUSSIAN_BOUND, use("near_an_end", u="c", x="1 - s", y="1 - s**2"), f"{LEFT} >= 0"],
                ),
            ],
        ),
        apply("orthogonal.laplace", d="d", n="n", t="t"),
        use("laplace_majorant"),
        apply("integral_bounds.triangle", f=f"Lambda(s, {LAPLACE})", g=f"Lambda(s, {LEFT} + {RIGHT})", **WHOLE),
        let(factor="gamma((d - 1)/2)/(sqrt(pi)*gamma(p))"),
        have(
            "Abs(z) <= x*u",
            over=["x in (0, oo)", "u, z in reals", "y in complexes"],
            given=["z == x*y", "Abs(y) <= u"],
            name="sizes",
            proof="Abs(x*y) == x*Abs(y)",
        ),
        use("sizes", x="factor", u=f"2*{HALF}", z="P(d, n, t)", y="J"),
        f"factor*2*{HALF} == gamma((d - 1)/2)/sqrt(pi) * (4/(n*(1 - t**2)))**((d - 2)/2)",
    ],
)

PRODUCT_BOUND = "Abs(P(d, n, t)) <= sqrt(decays(d, n, t))"
POWER_BOUND = "Abs(P(d, n, t)) <= decay(d, n, t)**(n/2)"
dls.claim(
    "legendre_power_bound",
    POWER_BOUND,
    over=[*DECAY, HEIGHTS],
    where="Section 5.4",
    title="The second bound of Lemma 5.19",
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
    PRODUCT_BOUND,
    over=[HIGH_DIMENSIONS, DEGREES, HEIGHTS],
    given="decay(d, n, t) <= 1",
    where="Section 5.4",
    title="The third bound of Lemma 5.19",
    proof=[
        induction(
            "n",
            order=2,
            base=["decays(d, n, t) == decay(d, 1, t)**n", "Abs(P(d, n, t)) == Abs(t)**n <= sqrt(decay(d, 1, t)**n)"],
        ),
        have(
            "decays(d, m + 1, t) == decays(d, m, t)*decay(d, m + 1, t)",
            over="m in 0..oo",
            name="last_factor",
            proof=[
                let(last="decay(d, m + 1, t)"),
                apply("products.split", f="Lambda(i, decay(d, i, t))", a=1, b="m + 1", c="m"),
                "Product(decay(d, i, t), (i, m + 1, m + 1)) == last",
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
TAIL = "Sum(Abs(P(d, k, t)), (k, K, oo))"
TAIL_BOUND = f"{TAIL} <= tail(K, d)"
dls.claim(
    "legendre_tail",
    TAIL_BOUND,
    over=[HIGH_DIMENSIONS, "K in 1..oo", NEAR_ZERO],
    where="Section 5.4",
    title="The last bound of Lemma 5.19",
    uses="stirling_step",
    proof=[
        have(TAIL_BOUND, given="K >= d - 1", proof=use("legendre_high_degrees")),
        have(
            TAIL_BOUND,
            given="K <= d - 2",
            proof=[
                use("legendre_low_degrees"),
                use("legendre_high_degrees", K="d - 1"),
                apply("series.split", f=SIZES, a="K", c="d - 2"),
            ],
        ),
    ],
)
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

dls.claim(
    "legendre_bounds",
    f"Implies(Abs(t) < 1, {GAMMA_BOUND}) and {POWER_BOUND} and Implies(decay(d, n, t) <= 1, {PRODUCT_BOUND})"
    f" and Implies(Abs(t) <= 1/8, {TAIL_BOUND}) and r_tail < 1 and s_tail < 1",
    over=[*DECAY, "K in 1..oo", HEIGHTS],
    where=RESULT,
    title="The Legendre polynomials decay near 0",
    note="The first bound is infinite at t = 1 and t = -1. The lemma only says that constants exist; these are the "
    "ones that its proof gives.",
    proof=[
        have(GAMMA_BOUND, given="Abs(t) < 1", proof=use("legendre_gamma_bound")),
        use("legendre_power_bound"),
        have(PRODUCT_BOUND, given="decay(d, n, t) <= 1", proof=use("legendre_product_bound")),
        have(TAIL_BOUND, given="Abs(t) <= 1/8", proof=use("legendre_tail")),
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
