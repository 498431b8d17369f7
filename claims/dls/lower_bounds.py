"""Theorems 3.2 and 3.3, for every small margin, surrogate and kernel, from Lemma 5.21."""

from theory_checks import apply, have, let, obtain, take, use

from .legendre import NEAR_ZERO
from .notation import SMALL_MARGINS, dls
from .slow_variation import FLAT, IN_THE_BALL, INSIDE, KERNEL, MEAN_SCORE, NOISE, PROFILE, SCORES, mean

READING = "Read with the strict margin loss, and a surrogate that falls at 0, with the slope -s."
SURROGATE = ["l in reals -> [0, oo)", "s in (0, oo)"]
FALLS = "ForAll(x in reals, l(x) >= l(0) - s*x)"
TANGENT = have("l(x) >= l(0) - s*x", over="x in reals", name="tangent")
SIZES = [SMALL_MARGINS, "C in (0, oo)", "K in 5..oo", "d in K..oo"]
IS_A_PROFILE = f"ForAll({NEAR_ZERO}, g(t) == {PROFILE})"
ONE = "Lambda(t, 1)"
EXAMPLE = {"s": 1, "gamma": "1e-10", "C": 1, "K": 49, "d": 49, **FLAT}
HINGE = "Lambda(x, Max(0, 1 - x))"

dls.define("axis_error(gamma, lambda) = lambda*noise_below(gamma)")
dls.claim(
    "tail_choice",
    "x*tail(K, d) <= 33*delta",
    over=["x, delta in (0, oo)", "K in 1..oo", "d in K..oo"],
    given="K >= 7*log(x/delta)",
    title="A degree and a dimension of order log x make the tail O(1/x)",
    proof=[
        "s_tail**d <= s_tail**K <= r_tail**K == exp(K*log(r_tail)) <= exp(-K/7) <= exp(-log(x/delta)) == delta/x",
        "tail(K, d) <= 2*E_tail*delta/x",
        "x*tail(K, d) <= x*(2*E_tail*delta/x)",
    ],
)
dls.claim(
    "variation_by_noise",
    f"{mean('F(t)')} >= 0 and "
    f"s*(g(gamma) - g(-gamma)) <= steepness(gamma, K)*{mean('F(t)')} + (steepness(gamma, K) + 2)*33*delta",
    over=["s, delta in (0, oo)", *SIZES, *KERNEL, "g in [-1/8, 1/8] -> reals", "F in (-1/8, 1/8) -> reals"],
    given=["K >= 7*log(s*C/delta)", *IN_THE_BALL, IS_A_PROFILE, f"ForAll({INSIDE}, s*Abs(g(t)) <= F(t))"],
    witness={**EXAMPLE, "delta": 1, "g": ONE, "F": ONE},
    title="If the loss F on the noise is small, the function hardly changes across the margin",
    proof=[
        have("F(t)*rho(t) >= 0", over=INSIDE, proof=["0 <= s*Abs(g(t)) <= F(t)", "rho(t) > 0"]),
        apply("integral_bounds.nonnegative", f="Lambda(t, F(t)*rho(t))", **NOISE),
        have("Abs(g(t)) <= 1/s*F(t)", over=INSIDE, proof="s*Abs(g(t)) <= F(t)"),
        apply("integrals.multiple", f="Lambda(t, F(t)*rho(t))", c="1/s", **NOISE),
        use("profile_variation", h="Lambda(t, 1/s*F(t))"),
        use("tail_choice", x="s*C"),
        have(
            "s*x <= v*n + (v + 2)*33*delta",
            over=["v in [0, oo)", "x, n, z in reals"],
            given=["x <= v*(1/s*n) + (v + 2)*C*z", "s*C*z <= 33*delta"],
            name="scaled",
            proof=["s*x <= s*(v*(1/s*n) + (v + 2)*C*z) == v*n + (v + 2)*s*C*z <= v*n + (v + 2)*33*delta"],
        ),
        "g(gamma) - g(-gamma) <= Abs(g(gamma) - g(-gamma))",
        use("scaled", v="steepness(gamma, K)", x="g(gamma) - g(-gamma)", n=mean("F(t)"), z="tail(K, d)"),
    ],
)
dls.claim(
    "fair_loss_bound",
    "s*Abs(x) <= l(x) + l(-x)",
    over=[*SURROGATE, "x in reals"],
    given=FALLS,
    title="Lemma 5.23 at one point",
    proof=["l(x) >= l(0) - s*x", "l(-x) >= l(0) - s*(-x)", "l(0) >= 0", "l(x) >= 0", "l(-x) >= 0"],
)
dls.claim(
    "fair_mean_bound",
    "s*Abs(Expect(X)) <= Expect(l(X) + l(-X))",
    over=[*SURROGATE, "X in random reals"],
    given=FALLS,
    title="Lemma 5.23 at one height",
    proof=[
        use("size_of_a_mean"),
        have("s*Abs(x) <= l(x) + l(-x)", over="x in reals", proof=use("fair_loss_bound")),
        "s*Expect(Abs(X)) <= Expect(l(X) + l(-X))",
    ],
)
dls.claim(
    "tangent_mean",
    "Expect(l(X)) + Expect(l(-Y)) >= 2*l(0) - s*(Expect(X) - Expect(Y))",
    over=[*SURROGATE, "X, Y in random reals"],
    given=FALLS,
    title="The loss on the clean points is at least that of the tangent",
    proof=[
        TANGENT,
        "Expect(l(X)) >= l(0) - s*Expect(X)",
        have("l(-x) >= l(0) + s*x", over="x in reals", proof=use("tangent", x="-x")),
        "Expect(l(-Y)) >= l(0) + s*Expect(Y)",
    ],
)

dls.claim(
    "no_better_than_half",
    "(1 - lambda)*x/2 + lambda*n/2 >= 1/2",
    over=["lambda in (0, 1/3]", "v in [0, lambda]", "n in [0, oo)", "x, y in reals"],
    given=["x >= 2 - y", "y <= v*n + (v + 2)*33/154"],
    title="What a function gains on the clean points, it loses on the noise",
    proof=["v*n <= lambda*n", "x >= 3/2 - lambda*n", "(1 - lambda)*x >= (1 - lambda)*(3/2 - lambda*n) >= 1 - lambda*n"],
)

NOISE_LOSS = "Expect(l(G(t)) + l(-G(t)))"
CLEAN_LOSS = "(Expect(l(G(gamma))) + Expect(l(-G(-gamma))))"
MEAN_RISK = f"(1 - lambda)*{CLEAN_LOSS}/2 + lambda*{mean(NOISE_LOSS)}/2"
dls.claim(
    "mean_risk_bound",
    f"{MEAN_RISK} >= 1/2",
    over=[*SURROGATE, *SIZES, "lambda in (0, 1/3]", *KERNEL, SCORES],
    given=["l(0) >= 1", FALLS, "K >= 7*log(154*s*C)", "lambda == 32*gamma*K**3.5", *IN_THE_BALL, MEAN_SCORE],
    witness={**EXAMPLE, "l": HINGE, "lambda": "32e-10*7**7", "G": ONE},
    where="Section 5.5.3",
    title="Under any symmetric kernel, every feasible function has risk at least 1/2 on the hard distribution",
    uses="hinge_reduction",
    note="The surrogate falls at 0 with the slope -s, and θ = 1/2. The kernel has the Legendre coefficients w_n². G(t) "
    "is the function's value at a random point of height t.",
    proof=[
        let(noise=mean(NOISE_LOSS), change="Expect(G(gamma)) - Expect(G(-gamma))"),
        have(f"s*Abs(Expect(G(t))) <= {NOISE_LOSS}", over=INSIDE, proof=use("fair_mean_bound", X="G(t)")),
        use("variation_by_noise", delta="1/154", g="Lambda(t, Expect(G(t)))", F=f"Lambda(t, {NOISE_LOSS})"),
        use("tangent_mean", X="G(gamma)", Y="G(-gamma)"),
        use("no_better_than_half", v="steepness(gamma, K)", n="noise", x=CLEAN_LOSS, y="s*change"),
    ],
)
dls.claim(
    "axis_error_bound",
    "axis_error(gamma, lambda)/v <= 1",
    over=[SMALL_MARGINS, "lambda, v in (0, oo)"],
    given="lambda <= v",
    uses="hard_margin_error",
    title="The margin error is at most λ",
    proof=["noise_below(gamma) <= 1", "axis_error(gamma, lambda) <= v"],
)

dls.notion(
    "kernel_optimum(l: function, C, D)",
    "the optimum of Program (5) on $D$, with the surrogate $l$, the radius $C$ and any one continuous embedding "
    "into a unit ball",
)
IS_A_SURROGATE = ["Convex(l)", "l(0) >= 1", FALLS]
dls.assumed(
    "symmetrisation",
    statement=f"Exists(D, offset in reals, Exists(w, u in 0..oo -> reals, Exists({SCORES}, dimension(D) <= d"
    f" and 0 < least_margin_error(gamma, D) <= axis_error(gamma, lambda) and {' and '.join(IN_THE_BALL)}"
    f" and {MEAN_SCORE} and {MEAN_RISK} <= kernel_optimum(l, C, D) + epsilon)))",
    over=[*SURROGATE, SMALL_MARGINS, "lambda in (0, 1)", "C, epsilon in (0, oo)", "d in 5..oo"],
    given=IS_A_SURROGATE,
    where="Section 5.5.3",
    title="symmetrisation by Theorems 5.17 and 5.18",
    uses=["kernel_symmetrization", "symmetric_rkhs", "symmetrised_optimum", "zonal_projection", "hard_margin_error"],
    note="The formula is ours. D is the hard distribution with θ = 1/2, about the worst axis. G is the average of near "
    "solutions for all the axes, which by Theorem 5.18 is feasible for the symmetrised kernel. Theorem 5.17 gives the "
    "weights w_n² of that kernel, and the coefficients of the mean at each height.",
)
dls.claim(
    "kernel_integrality_gap",
    "Exists(D in reals, dimension(D) <= K and least_margin_error(gamma, D) > 0"
    " and kernel_optimum(l, C, D) >= least_margin_error(gamma, D)/(96*gamma*K**3.5))",
    over=[*SURROGATE, SMALL_MARGINS, "C in (0, oo)", "K in 5..oo"],
    given=[*IS_A_SURROGATE, "K >= 7*log(154*s*C)", "96*gamma*K**3.5 <= 1"],
    witness={"l": HINGE, "s": 1, "gamma": "1e-10", "C": 1, "K": 49},
    where="Theorem 3.3",
    title="A kernel program of moderate radius has an integrality gap of nearly 1/γ",
    note=f"{READING} The least K is of order log(C s), and for it C = exp(o(γ^(-2/7))) gives the last condition once γ "
    "is small.",
    proof=[
        let(v="32*gamma*K**3.5"),
        use("symmetrisation", epsilon="1/6", d="K", λ="v"),
        *map(obtain, ("D", "offset", "w", "u", "G")),
        use("mean_risk_bound", d="K", λ="v"),
        "kernel_optimum(l, C, D) >= 1/3",
        use("axis_error_bound", λ="v"),
        have(
            "least_margin_error(gamma, D)/v <= axis_error(gamma, v)/v",
            proof=["v > 0", "least_margin_error(gamma, D) <= axis_error(gamma, v)"],
        ),
        "least_margin_error(gamma, D)/(96*gamma*K**3.5) == least_margin_error(gamma, D)/v/3",
        take(D="D"),
    ],
)

RISK = "(1 - lambda)*((1 - eta)*{} + eta*{}) + lambda*{}/2".format
dls.claim(
    "no_worse_than_a_constant",
    "eta <= 1/8 and lambda*n <= 2*x and p < (x + y)/2",
    over=["eta in (0, oo)", "lambda in (0, eta]", "y, p, q, n in [0, oo)", "x in (y, oo)", "z in [x, oo)"],
    given=["8*eta*z <= x - y", f"{RISK('p', 'q', 'n')} <= {RISK('y', 'z', '(y + z)')}"],
    title="A function that is no worse than the constant β has a small loss on the noise and on the class +1",
    note="x, y and z are l(0), l(β) and l(-β). The losses on the classes are p and q, and that on the noise is n/2.",
    proof=[
        "eta*z <= z/8",
        "eta <= 1/8",
        f"{RISK('y', 'z', '(y + z)')} <= y + 3/2*eta*z",
        "(1 - lambda)*eta*q >= 0",
        "(1 - lambda)*(1 - eta)*p >= (1 - 2*eta)*p >= 0",
        "lambda*n >= 0",
        "eta*(x + y) <= 2*eta*z",
        "(1 - 2*eta)*p < (1 - 2*eta)*(x + y)/2",
    ],
)
dls.claim(
    "small_change",
    "v*n + (v + 2)*33*(x - y)/400 <= (x - y)/2",
    over=["lambda in (0, 1]", "y, n, v in [0, oo)", "x in (y, oo)"],
    given=["lambda >= 8*x/(x - y)*v", "lambda*n <= 2*x"],
    title="The choice of λ keeps the change across the margin small",
    note="x and y are l(0) and l(β), v is 32 γ K^3.5, and n/2 is the loss on the noise.",
    proof=["8*x*v <= lambda*(x - y) <= x", "v <= 1", "8*x*v*n <= 2*x*(x - y)", "v*n <= (x - y)/4"],
)

RATIO = "eta*(l(0) - l(beta))/(512*l(0)) / (gamma*K**3.5) * axis_error(gamma, lambda)"
FAIR_LOSS = "(l(g(t)) + l(-g(t)))"
dls.claim(
    "symmetric_kernel_lower_bound",
    f"(1 - lambda)*eta*zero_one(-g(-gamma)) >= eta/2 >= {RATIO}",
    over=[*SURROGATE, "beta, eta in (0, oo)", *SIZES, "lambda in (0, eta]", *KERNEL, "g in reals -> reals"],
    given=[
        FALLS,
        "l(beta) < l(0)",
        "8*eta*l(-beta) <= l(0) - l(beta)",
        "K >= 7*log(400*s*C/(l(0) - l(beta)))",
        "lambda == 256*l(0)/(l(0) - l(beta))*gamma*K**3.5",
        *IN_THE_BALL,
        IS_A_PROFILE,
        f"{RISK('l(g(gamma))', 'l(-g(-gamma))', mean(FAIR_LOSS))}"
        f" <= {RISK('l(beta)', 'l(-beta)', '(l(beta) + l(-beta))')}",
    ],
    witness={**EXAMPLE, "l": HINGE, "beta": 1, "eta": "1/16", "lambda": "256e-10*7**7", "g": ONE},
    where="Theorem 3.2",
    title="Each minimiser that depends on the height alone has 0-1 error Ω(1/(γ log^3.5 C)) times the margin error",
    uses=["slow_variation", "zonal_projection", "noise_l1_bound", "class_weight_choice"],
    scope="every surrogate, every small γ, and every symmetric kernel, with the radius C in place of the number of "
    "examples m, and given that some minimiser depends on the height alone",
    note=f"{READING} The kernel has the Legendre coefficients w_n². The class -1 has the weight η = 1 - θ, and the "
    "left side is its share of the 0-1 error. The last condition says that g is no worse than the constant β, as a "
    "minimiser is. For the least K, C = exp(o(γ^(-2/7))) makes λ tend to 0. The paper passes from C to m by Lemma "
    "5.15, whose kernel need not be symmetric.",
    proof=[
        TANGENT,
        let(noise=mean(FAIR_LOSS)),
        have("l(0) <= l(-beta)", proof=[use("tangent", x="-beta"), "s*beta > 0"]),
        have(f"s*Abs(g(t)) <= {FAIR_LOSS}", over=INSIDE, proof=use("fair_loss_bound", x="g(t)")),
        use("variation_by_noise", delta="(l(0) - l(beta))/400", F=f"Lambda(t, {FAIR_LOSS})"),
        use(
            "no_worse_than_a_constant",
            x="l(0)",
            y="l(beta)",
            z="l(-beta)",
            p="l(g(gamma))",
            q="l(-g(-gamma))",
            n="noise",
        ),
        use("small_change", x="l(0)", y="l(beta)", n="noise", v="steepness(gamma, K)"),
        use("tangent", x="g(gamma)"),
        "s*g(-gamma) > 0",
        "eta <= 1/8",
        have(
            "(1 - lambda)*eta*zero_one(-q) >= eta/2",
            over="q in reals",
            given=["s*q > 0", "eta <= 1/8"],
            name="error",
            proof=["q > 0", "zero_one(-q) == 1"],
        ),
        use("error", q="g(-gamma)"),
        let(v="256*l(0)/(l(0) - l(beta))*gamma*K**3.5"),
        have(
            f"{RATIO} <= eta/2",
            proof=[
                "l(beta) >= 0",
                use("axis_error_bound"),
                f"{RATIO} == eta/2*(axis_error(gamma, lambda)/v) <= eta/2",
            ],
        ),
    ],
)
