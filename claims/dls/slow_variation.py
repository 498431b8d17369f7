"""Lemmas 5.20 to 5.22: a function of small norm, and small on the noise, hardly changes across the margin."""

from theory_checks import apply, have, let, obtain, use

from .legendre import NEAR_ZERO, SIZES, TAIL
from .notation import AS_MEANT, DIMENSIONS, HEIGHTS, HIGH_DIMENSIONS, LIFT, SMALL_MARGINS, dls

CUTS, BELOW_K = "K in 1..oo", {"a": 0, "b": "K - 1"}
NOISE, INSIDE = {"a": "-1/8", "b": "1/8"}, "t in (-1/8, 1/8)"
MAJORANT = "h in (-1/8, 1/8) -> reals"


def below_k(term, index="n"):
    return f"Sum({term}, ({index}, 0, K - 1))"


def over_the_noise(integrand):
    return f"Integral({integrand}, (t, -1/8, 1/8))"


def mean(term):
    """Under the measure μ, whose density is rho."""
    return over_the_noise(f"{term}*rho(t)")


def in_the_span(x):
    return below_k(f"alpha[i]*p[i]({x})", "i")


CROSS_TERM = "alpha[j]*p[j](X)*(alpha[i]*p[i](X))"
dls.claim(
    "l2_l1_polynomials",
    f"sqrt(Expect({in_the_span('X')}**2)) <= sqrt(K) * Expect(Abs({in_the_span('X')})) * M",
    over=[CUTS, "X in random [-1, 1]", "p in 0..K - 1 -> [-1, 1] -> reals", "alpha in 0..K - 1 -> reals", "M in reals"],
    given=[
        "ForAll(i, j in 0..K - 1, Expect(p[i](X)*p[j](X)) == Indicator(i == j))",
        f"ForAll(i in 0..K - 1, ForAll({HEIGHTS}, Abs(p[i](t)) <= M))",
    ],
    where="Lemma 5.20",
    title="The L2 norm of a polynomial of degree below K, by its L1 norm",
    note="The measure is the law of X, and M is any bound on the sizes of the p_i, such as the least. They must be "
    "orthonormal, as the proof takes them to be. They need not be polynomials, so they may be changed where the "
    "measure has no mass, and M need bound them only almost surely, as in the paper.",
    proof=[
        have("Expect(p[i](X)*p[j](X)) == Indicator(i == j)", over="i, j in 0..K - 1", name="orthonormal"),
        have("Abs(p[i](t)) <= M", over=["i in 0..K - 1", HEIGHTS], name="bounded"),
        let(f=in_the_span("X"), S=below_k("alpha[i]**2", "i"), A=below_k("Abs(alpha[i])", "i")),
        have(
            "Expect(alpha[j]*p[j](X)*f) == alpha[j]**2",
            over="j in 0..K - 1",
            proof=[
                have(
                    f"Expect({CROSS_TERM}) == alpha[i]*alpha[j]*Indicator(i == j)",
                    over="i in 0..K - 1",
                    name="term",
                    proof=[
                        use("orthonormal"),
                        apply("random_variables.linearity", X="p[i](X)*p[j](X)", Y=0, c="alpha[i]*alpha[j]"),
                    ],
                ),
                apply("random_variables.sum", F=f"Lambda(i, {CROSS_TERM})", **BELOW_K),
                have(
                    f"Expect({CROSS_TERM}) == 0",
                    over="i in 0..K - 1",
                    given="i != j",
                    proof=[use("term"), "Indicator(i == j) == 0"],
                ),
                use("term", i="j"),
                "Indicator(j == j) == 1",
                apply("sums.one_term", f=f"Lambda(i, Expect({CROSS_TERM}))", c="j", **BELOW_K),
                have(
                    f"alpha[j]*p[j](t)*{in_the_span('t')} == {below_k('alpha[j]*p[j](t)*alpha[i]*p[i](t)', 'i')}",
                    over=HEIGHTS,
                    proof=apply("sums.factor", f="Lambda(i, alpha[i]*p[i](t))", c="alpha[j]*p[j](t)", **BELOW_K),
                ),
                apply("random_variables.congruence", X="alpha[j]*p[j](X)*f", Y=below_k(CROSS_TERM, "i")),
            ],
        ),
        apply("random_variables.sum", F="Lambda(j, alpha[j]*p[j](X)*f)", **BELOW_K),
        apply("sums.congruence", f="Lambda(j, Expect(alpha[j]*p[j](X)*f))", g="Lambda(j, alpha[j]**2)", **BELOW_K),
        have(f"{in_the_span('t')}**2 == {below_k('alpha[j]*p[j](t)*' + in_the_span('t'), 'j')}", over=HEIGHTS),
        apply("random_variables.congruence", X="f**2", Y=below_k("alpha[j]*p[j](X)*f", "j")),
        "Expect(f**2) == S",
        have(
            f"{in_the_span('t')}**2 <= M*A*Abs({in_the_span('t')})",
            over=HEIGHTS,
            proof=[
                have(
                    "Abs(alpha[i]*p[i](t)) <= M*Abs(alpha[i])",
                    over="i in 0..K - 1",
                    proof=[use("bounded"), "Abs(alpha[i]*p[i](t)) == Abs(alpha[i])*Abs(p[i](t))"],
                ),
                apply(
                    "sum_estimates.sums_triangle",
                    f="Lambda(i, alpha[i]*p[i](t))",
                    g="Lambda(i, M*Abs(alpha[i]))",
                    **BELOW_K,
                ),
                apply("sums.factor", f="Lambda(i, Abs(alpha[i]))", c="M", **BELOW_K),
                f"Abs({in_the_span('t')}) <= M*A",
            ],
        ),
        "Expect(f**2) <= M*A*Expect(Abs(f))",
        have("M >= 0", proof=[use("bounded", i=0, t=0), "Abs(p[0](0)) >= 0"]),
        have(
            "A**2 <= K*S",
            proof=[
                apply(
                    "sum_inequalities.cauchy_schwarz",
                    f="Lambda(i, Abs(alpha[i]))",
                    g="Lambda(i, 1)",
                    h="Lambda(i, alpha[i]**2)",
                    **BELOW_K,
                ),
                apply("sums.constant", c=1, **BELOW_K),
            ],
        ),
        have(
            "sqrt(s) <= sqrt(K)*l*m",
            over="s, a, l, m in [0, oo)",
            given=["s <= m*a*l", "a**2 <= K*s"],
            name="division",
            proof=[
                "s**2 <= (m*a*l)**2 <= m**2*l**2*K*s",
                "s <= K*l**2*m**2",
                "sqrt(s) <= sqrt(K*l**2*m**2) == sqrt(K)*l*m",
            ],
        ),
        use("division", s="Expect(f**2)", a="A", l="Expect(Abs(f))", m="M"),
    ],
)

dls.define("chebyshev_square(n) = Piecewise((1, n == 0), (1/2, True))")
PRODUCTS = "Piecewise((chebyshev_square(n), m == n), (0, True))"
dls.claim(
    "noise_orthogonality",
    f"{mean('T(n, 8*t)*T(m, 8*t)')} == {PRODUCTS}",
    over="m, n in 0..oo",
    title="The T_n(8t) are orthogonal under μ",
    uses="chebyshev_orthonormal",
)

CHEBYSHEV_SERIES = below_k("beta[m]*T(m, 8*t)", "m")
AGAINST_T = "T(n, 8*t)*rho(t)*beta[m]*T(m, 8*t)"
dls.claim(
    "chebyshev_coefficient_bound",
    f"Abs(beta[n]) <= 2*({mean('h(t)')} + epsilon)",
    over=[CUTS, "n in 0..K - 1", "beta in 0..K - 1 -> reals", MAJORANT, "epsilon in reals"],
    given=f"ForAll({INSIDE}, Abs({CHEBYSHEV_SERIES}) <= h(t) + epsilon)",
    title="A Chebyshev coefficient is at most twice the L1 norm",
    note="The proof of Lemma 5.21 gets the factor 2 √K from Lemma 5.20. Integrating against T_n gives 2.",
    proof=[
        have(f"Abs({CHEBYSHEV_SERIES}) <= h(t) + epsilon", over=INSIDE, name="majorant"),
        let(J=over_the_noise(below_k(AGAINST_T, "m"))),
        have(
            "J == beta[n]*chebyshev_square(n)",
            proof=[
                have(
                    f"{over_the_noise(AGAINST_T)} == beta[m]*{PRODUCTS}",
                    over="m in 0..K - 1",
                    name="term",
                    proof=[
                        use("noise_orthogonality"),
                        apply("integrals.multiple", f="Lambda(t, T(n, 8*t)*T(m, 8*t)*rho(t))", c="beta[m]", **NOISE),
                        apply(
                            "integrals.same",
                            f=f"Lambda(t, {AGAINST_T})",
                            g="Lambda(t, beta[m]*T(n, 8*t)*T(m, 8*t)*rho(t))",
                            **NOISE,
                        ),
                    ],
                ),
                apply("integrals.finite_sum", f=f"Lambda(m, Lambda(t, {AGAINST_T}))", m=0, n="K - 1", **NOISE),
                have(
                    f"{over_the_noise(AGAINST_T)} == 0",
                    over="m in 0..K - 1",
                    given="m != n",
                    proof=[use("term"), f"{PRODUCTS} == 0"],
                ),
                use("term", m="n"),
                "Piecewise((chebyshev_square(n), n == n), (0, True)) == chebyshev_square(n)",
                apply("sums.one_term", f=f"Lambda(m, {over_the_noise(AGAINST_T)})", c="n", **BELOW_K),
            ],
        ),
        have(
            f"Abs({below_k(AGAINST_T, 'm')}) <= h(t)*rho(t) + epsilon*rho(t)",
            over=INSIDE,
            proof=[
                use("majorant"),
                apply("sums.factor", f="Lambda(m, beta[m]*T(m, 8*t))", c="T(n, 8*t)*rho(t)", **BELOW_K),
                have(
                    "Abs(z) <= u*w + v*w",
                    over=["w in (0, oo)", "u, v, x, y, z in reals"],
                    given=["z == x*w*y", "Abs(x) <= 1", "Abs(y) <= u + v"],
                    name="sizes",
                    proof="Abs(x*w*y) == Abs(x)*w*Abs(y) <= w*Abs(y)",
                ),
                use(
                    "sizes",
                    w="rho(t)",
                    u="h(t)",
                    v="epsilon",
                    x="T(n, 8*t)",
                    y=CHEBYSHEV_SERIES,
                    z=below_k(AGAINST_T, "m"),
                ),
            ],
        ),
        have(
            f"{over_the_noise('h(t)*rho(t) + epsilon*rho(t)')} == {mean('h(t)')} + epsilon",
            proof=[
                use("noise_density.total"),
                apply("integrals.linear", f="Lambda(t, h(t)*rho(t))", g="Lambda(t, rho(t))", c="epsilon", **NOISE),
            ],
        ),
        apply(
            "integral_bounds.triangle",
            f=f"Lambda(t, {below_k(AGAINST_T, 'm')})",
            g="Lambda(t, h(t)*rho(t) + epsilon*rho(t))",
            **NOISE,
        ),
        have(
            "Abs(beta[n]) <= 2*Abs(J)",
            proof=[
                "J == beta[n]*chebyshev_square(n)",
                "chebyshev_square(n) >= 1/2",
                "Abs(J) == Abs(beta[n])*chebyshev_square(n)",
            ],
        ),
    ],
)

dls.claim(
    "chebyshev_slope",
    "Abs(T(n, y) - T(n, x)) <= n**2 * (y - x)",
    over=["n in 0..oo", "x in [-1, 1]", "y in [x, 1]"],
    title="T_n has slope at most n²",
    uses="chebyshev_second_kind",
    proof=[
        have("Abs(Derivative(T(n, t), t)) <= n**2", over=HEIGHTS),
        apply("calculus.increasing", f="Lambda(t, n**2*t + T(n, t))", a="x", b="y"),
        apply("calculus.increasing", f="Lambda(t, n**2*t - T(n, t))", a="x", b="y"),
    ],
)

COEFFICIENTS, HEAD = "alpha in 0..oo -> reals", below_k("alpha[n]*P(d, n, t)")
dls.cited(
    "chebyshev_expansion",
    source="linear algebra: polynomials of the degrees 0, ..., K - 1 span those of degree below K",
    title="that the Chebyshev polynomials span the polynomials",
    statement=f"Exists(beta in 0..K - 1 -> reals, ForAll({NEAR_ZERO}, offset + {HEAD} == {CHEBYSHEV_SERIES}))",
    over=[DIMENSIONS, CUTS, "offset in reals", COEFFICIENTS],
)


def series(coefficient="alpha[n]"):
    return f"Sum({coefficient}*P(d, n, t), (n, 0, oo))"


def slowly(l1):
    return f"steepness(gamma, K) * {l1} + (steepness(gamma, K) + 2) * C * tail(K, d)"


SETTING = [HIGH_DIMENSIONS, CUTS, SMALL_MARGINS, "C in [0, oo)"]
BOUNDED = "ForAll(n in 0..oo, Abs(alpha[n]) <= C)"
PLAINEST = {"d": 5, "K": 1, "gamma": "1/16", "C": 1}
ZERO = "Lambda(x, 0)"
TRUNCATED = below_k("c[m]*T(m, 8*t)", "m")
CHANGE = "-1*c[m]*T(m, -8*gamma) + c[m]*T(m, 8*gamma)"
dls.claim(
    "variation_by_majorant",
    f"Abs(f(gamma) - f(-gamma)) <= {slowly(mean('h(t)'))}",
    over=[*SETTING, "offset in reals", COEFFICIENTS, "f in [-1/8, 1/8] -> reals", MAJORANT],
    given=[BOUNDED, f"ForAll({NEAR_ZERO}, f(t) == offset + {series()})", f"ForAll({INSIDE}, Abs(f(t)) <= h(t))"],
    witness={**PLAINEST, "offset": 1, "alpha": ZERO, "f": "Lambda(t, 1)", "h": "Lambda(t, 1)"},
    title="Lemma 5.21, with any offset, and any bound h on the size of f",
    note="The theorems apply the lemma to f + b, where the offset b is not bounded by C.",
    proof=[
        let(epsilon="C*tail(K, d)", B=f"{mean('h(t)')} + epsilon"),
        have("h(t)*rho(t) >= 0", over=INSIDE, proof=["0 <= Abs(f(t)) <= h(t)", "rho(t) > 0"]),
        apply("integral_bounds.nonnegative", f="Lambda(t, h(t)*rho(t))", **NOISE),
        "epsilon >= 0",
        use("chebyshev_expansion"),
        obtain("c"),
        have(f"offset + {HEAD} == {TRUNCATED}", over=NEAR_ZERO, name="expansion"),
        have(
            f"Abs(f(t) - {TRUNCATED}) <= epsilon",
            over=NEAR_ZERO,
            name="truncation",
            proof=[
                use("legendre_tail"),
                have(
                    "Abs(alpha[n]*P(d, n, t)) <= C*Abs(P(d, n, t))",
                    over="n in K..oo",
                    proof=["Abs(alpha[n]) <= C", "Abs(alpha[n]*P(d, n, t)) == Abs(alpha[n])*Abs(P(d, n, t))"],
                ),
                apply("series.factor", f=SIZES, a="K", c="C"),
                apply(
                    "sum_estimates.series_triangle",
                    f="Lambda(n, alpha[n]*P(d, n, t))",
                    g="Lambda(n, C*Abs(P(d, n, t)))",
                    a="K",
                ),
                f"C*{TAIL} <= epsilon",
                let(rest="Sum(alpha[n]*P(d, n, t), (n, K, oo))"),
                have(
                    f"f(t) - {TRUNCATED} == rest",
                    proof=[
                        f"f(t) == offset + {series()}",
                        apply("series.split", f="Lambda(n, alpha[n]*P(d, n, t))", a=0, c="K - 1"),
                        use("expansion"),
                    ],
                ),
                f"Abs(f(t) - {TRUNCATED}) == Abs(rest)",
            ],
        ),
        have(
            f"Abs({TRUNCATED}) <= h(t) + epsilon",
            over=INSIDE,
            proof=[
                use("truncation"),
                "Abs(f(t)) <= h(t)",
                f"Abs({TRUNCATED}) <= Abs(f(t)) + Abs(f(t) - {TRUNCATED})",
            ],
        ),
        have(
            f"Abs({CHANGE}) <= 32*gamma*K**2*B",
            over="m in 0..K - 1",
            proof=[
                use("chebyshev_coefficient_bound", beta="c", n="m"),
                use("chebyshev_slope", n="m", x="-8*gamma", y="8*gamma"),
                have(
                    "Abs(-1*x*z + x*y) <= 32*gamma*K**2*u",
                    over="u, x, y, z in reals",
                    given=["Abs(x) <= 2*u", "Abs(y - z) <= 16*gamma*m**2"],
                    name="sizes",
                    proof=[
                        "gamma*m**2 <= gamma*K**2",
                        "Abs(-1*x*z + x*y) == Abs(x)*Abs(y - z) <= Abs(x)*16*gamma*K**2",
                    ],
                ),
                use("sizes", u="B", x="c[m]", y="T(m, 8*gamma)", z="T(m, -8*gamma)"),
            ],
        ),
        let(right=below_k("c[m]*T(m, 8*gamma)", "m"), left=below_k("c[m]*T(m, -8*gamma)", "m")),
        have(
            "Abs(right - left) <= steepness(gamma, K)*B",
            proof=[
                apply(
                    "sum_estimates.sums_triangle", f=f"Lambda(m, {CHANGE})", g="Lambda(m, 32*gamma*K**2*B)", **BELOW_K
                ),
                apply("sums.constant", c="32*gamma*K**2*B", **BELOW_K),
                apply(
                    "sums.linearity",
                    f="Lambda(m, c[m]*T(m, -8*gamma))",
                    g="Lambda(m, c[m]*T(m, 8*gamma))",
                    c=-1,
                    **BELOW_K,
                ),
                f"Abs(right - left) == Abs({below_k(CHANGE, 'm')})",
                have("32*gamma*K**3*u <= steepness(gamma, K)*u", over="u in [0, oo)", name="power"),
                use("power", u="B"),
            ],
        ),
        have(
            "Abs(f(gamma) - f(-gamma)) <= steepness(gamma, K)*B + 2*epsilon",
            proof=[
                use("truncation", t="gamma"),
                use("truncation", t="-gamma"),
                "Abs(right - left) <= steepness(gamma, K)*B",
                "Abs(f(gamma) - f(-gamma)) <= Abs(f(gamma) - right) + Abs(right - left) + Abs(f(-gamma) - left)",
            ],
        ),
    ],
)
dls.claim(
    "slow_variation",
    f"Abs(f(gamma) - f(-gamma)) <= {slowly(mean('Abs(f(t))'))}",
    over=[*SETTING, COEFFICIENTS, "f in [-1, 1] -> reals"],
    given=[BOUNDED, f"ForAll({NEAR_ZERO}, f(t) == {series()})"],
    witness={**PLAINEST, "alpha": ZERO, "f": ZERO},
    where="Lemma 5.21",
    title="A Legendre series with bounded coefficients hardly changes across the margin",
    note="C is any bound on the coefficients, such as the least. The expansion is asked to converge to f only on "
    "[-1/8, 1/8]. That of a continuous f does, since by Lemma 5.19 it converges uniformly there.",
    proof=use("variation_by_majorant", offset=0, h="Lambda(t, Abs(f(t)))"),
)

# By Theorem 5.17, a symmetric kernel is a sequence of weights, w_n^2 = N(d, n)/(area a_n^2). The function of the
# height with the coefficients w_n u_n has the norm of u.
KERNEL = ["w, u in 0..oo -> reals", "offset in reals"]
IN_THE_BALL = ["Sum(w[n]**2, (n, 0, oo)) <= 1", "Sum(u[n]**2, (n, 0, oo)) <= C**2"]
PROFILE = f"offset + {series('w[n]*u[n]')}"
FLAT = {"w": ZERO, "u": ZERO, "offset": 1}
dls.claim(
    "profile_variation",
    f"Abs(g(gamma) - g(-gamma)) <= {slowly(mean('h(t)'))}",
    over=[*SETTING, *KERNEL, "g in [-1/8, 1/8] -> reals", MAJORANT],
    given=[*IN_THE_BALL, f"ForAll({NEAR_ZERO}, g(t) == {PROFILE})", f"ForAll({INSIDE}, Abs(g(t)) <= h(t))"],
    witness={**PLAINEST, **FLAT, "g": "Lambda(t, 1)", "h": "Lambda(t, 1)"},
    title="The same for a function of the height, of norm at most C under a symmetric kernel",
    note="The kernel has the Legendre coefficients w_n², and the function has the norm of u.",
    proof=[
        have(
            "Abs(w[n]*u[n]) <= C",
            over="n in 0..oo",
            proof=[
                apply("sum_estimates.series_one_term", f="Lambda(k, w[k]**2)", a=0, c="n"),
                apply("sum_estimates.series_one_term", f="Lambda(k, u[k]**2)", a=0, c="n"),
                have(
                    "Abs(x*y) <= C",
                    over="x, y in reals",
                    given=["x**2 <= 1", "y**2 <= C**2"],
                    name="sizes",
                    proof=["x**2*y**2 <= C**2", "Abs(x*y) == sqrt(x**2*y**2) <= sqrt(C**2) == C"],
                ),
                use("sizes", x="w[n]", y="u[n]"),
            ],
        ),
        use("variation_by_majorant", alpha="Lambda(n, w[n]*u[n])", f="g"),
    ],
)

dls.claim("size_of_a_mean", "Abs(Expect(X)) <= Expect(Abs(X))", over="X in random reals")
SCORES = "G in reals -> random reals"
MEAN_SCORE = f"ForAll({NEAR_ZERO}, Expect(G(t)) == {PROFILE})"
dls.claim(
    "main_lemma",
    f"Abs(Expect(G(gamma)) - Expect(G(-gamma))) <= {slowly(mean('Expect(Abs(G(t)))'))}",
    over=[*SETTING, *KERNEL, SCORES],
    given=[*IN_THE_BALL, MEAN_SCORE],
    witness={**PLAINEST, **FLAT, "G": "Lambda(t, 1)"},
    where="Lemma 5.22",
    title="The means of a function of small norm at the heights γ and -γ are close",
    uses=[
        "slow_variation",
        "zonal_projection",
        "zonal_coefficient_bound",
        "kernel_symmetrization",
        "main_lemma_contrary_hypothesis",
        "main_lemma_profile",
        "main_lemma_axis",
    ],
    scope="d ≥ 5 and every symmetric kernel, given that Theorem 5.17 expands the mean of f at each height; for any "
    "other kernel, the mean over a random axis, given Theorem 5.18 too",
    note="G(t) is the value of f at a uniformly random point of height t. The kernel, or its symmetrisation, has the "
    "Legendre coefficients w_n², and the mean of f about the axis has the norm of u.",
    proof=[
        have("Abs(Expect(G(t))) <= Expect(Abs(G(t)))", over=INSIDE, proof=use("size_of_a_mean", X="G(t)")),
        use("profile_variation", g="Lambda(t, Expect(G(t)))", h="Lambda(t, Expect(Abs(G(t))))"),
    ],
)

TWO_AXES = [f"{name} in (0, oo)" for name in ("q", "rest", "l1_a", "l1_b", "norm_a", "norm_b")]
dls.claim(
    "main_lemma_contrary_hypothesis",
    "1 > q*(l1_a + l1_b)/2 + (q + 2) * E_tail * (norm_a + norm_b)/2 * rest",
    over=[*TWO_AXES, "C in (0, oo)"],
    given=["1 > q*l1_a + (q + 2)*norm_a*C*rest", "1 > q*l1_b + (q + 2)*norm_b*C*rest"],
    witness={"q": 1, "rest": "1/10", "l1_a": "1/2", "l1_b": "1/2", "norm_a": 1, "norm_b": 1, "C": 1},
    where="Inequality (10)",
    step_of="Lemma 5.22",
    title="The tail term of inequality (10) has the factor C",
    note="Inequality (10) for two axes should make their average break the lemma for the symmetrised kernel. Here "
    "q = 32 γ K^3.5 and rest = r^K + s^d.",
).erratum(cause="misprint", effect=AS_MEANT, misprint=True, derived=True).correct(
    over=TWO_AXES,
    given=["1 > q*l1_a + (q + 2)*norm_a*E_tail*rest", "1 > q*l1_b + (q + 2)*norm_b*E_tail*rest"],
    scope="an average over two axes",
    note="E takes the place of C.",
    title="It has the factor E",
)
dls.claim(
    "main_lemma_profile",
    "norm(t*e) == 1",
    over=[DIMENSIONS, HEIGHTS, "e in reals^d"],
    given="norm(e) == 1",
    witness={"d": 2, "t": "1/2", "e": "[1, 0]"},
    step_of="Lemma 5.22",
    title="The profile is g(t) = f(te)",
    note="f is defined on the sphere, so te would have to lie on it.",
).erratum(cause="misprint", effect=AS_MEANT, misprint=True, derived=True).correct(
    **LIFT, title="The profile is g(t) = f(te + √(1 - t²) z), for any unit z across the axis"
)

dls.claim(
    "main_lemma_axis",
    "Min(Max(u1, v1), Max(u2, v2)) <= 0",
    over="u1, u2, v1, v2 in reals",
    given=["u1 + u2 <= 0", "v1 + v2 <= 0"],
    witness={"u1": 1, "u2": -1, "v1": -1, "v2": 1},
    step_of="Lemma 5.22",
    title="The proof, which fixes K and γ before it finds the axis, gives one axis for every K and γ",
    note="The proof fixes K and γ, averages over the axes, and so finds an axis for that pair. Here u_i and v_i are "
    "the amounts by which the axis i exceeds the bound, for two such pairs. This refutes the inference, not the lemma.",
).erratum(
    cause="quantifiers",
    effect="Lemma 5.22 is not proved as stated, though we know no counterexample. The theorems fix K and γ first, so "
    "they stand.",
    rank="changes",
    derived=True,
).correct(
    "Min(u1, u2) <= 0 and Min(v1, v2) <= 0",
    title="It gives an axis for each K and γ",
    scope="an average over two axes",
)
