"""The main theorems on learners, Sections 2.1 and 3.

Of Theorems 2.6, 2.7, 3.1 and 3.4 only the arithmetic is checked. The other four results are proved from the first two,
which are assumed for that. The learner is any one, and is fixed throughout: the claims speak of it through notions.
"""

from theory_checks import have, let, obtain, take, use

from .notation import FALLING_SURROGATE, MARGINS, SMALL_MARGINS, dls

READING = "Read with the strict margin loss, and a surrogate that falls at 0."
FINITE_READING = f"{READING} The constraint set must hold 0."
DEGREES = "K in [1, oo)"

RATIO = (
    r"$\mathrm{Err}_{\mathcal{D},0-1}(A(\gamma)) / \mathrm{Err}_\gamma(\mathcal{D})$, or 0 if that divides by 0. "
    "The margin loss is strict. The number $D$ names the distribution, and the uniform seed $u$ draws the sample"
)
dls.notion(
    "m_kernel(gamma)",
    "the number of examples that $A$ uses, where $A$ is any one kernel-based learner whose surrogate falls at 0",
)
dls.notion("ratio_kernel(gamma, D, u)", RATIO)
dls.notion(
    "m_finite(gamma)",
    "the dimension of the embedding of $A$, where $A$ is any one finite-dimensional learner whose surrogate is "
    "Lipschitz and falls at 0, and whose constraint set holds 0",
)
dls.notion("ratio_finite(gamma, D, u)", RATIO)
dls.notion("dimension(D)", "the least $d$ for which the distribution $D$ lives on $S^{d-1}$")
dls.notion("least_margin_error(gamma, D)", "the least strict margin error of a halfspace on the distribution named $D$")


def chance(event):
    return f"Prob({event}, (u, Uniform(0, 1)))"


def kernel_fails(bound):
    """That on the distribution D, the kernel learner is very likely to have at least this ratio."""
    return f"{chance(f'ratio_kernel(gamma, D, u) >= {bound}')} >= 1 - 10*exp(-1/gamma)"


def finite_fails(bound):
    return f"{chance(f'ratio_finite(gamma, D, u) >= {bound}')} >= 1 - exp(-1/gamma)"


def always_likely(event):
    return f"ForAll(gamma in (0, 1), ForAll(D in reals, {chance(event)} >= 1/2))"


def for_small_margins(formula):
    return f"Exists(gamma_0 in (0, 1), ForAll(gamma in (0, gamma_0), {formula}))"


def grows_slower(m, power):
    """That m is at least 1, and is exp(o(γ^-power))."""
    return f"ForAll(kappa in (0, oo), {for_small_margins(f'1 <= {m} and 1 + log({m}) <= kappa*gamma**(-{power})')})"


dls.claim(
    "small_margins",
    for_small_margins("k*gamma**(-a) <= kappa*gamma**(-b) and gamma <= 1/10"),
    over=["k, kappa, a in (0, oo)", "b in (a, oo)"],
    title="A higher power of 1/γ is the larger, once γ is small",
    proof=[
        take(gamma_0="Min(1/10, exp((log(kappa) - log(k))/(b - a)))"),
        "gamma <= exp((log(kappa) - log(k))/(b - a))",
        "log(gamma) <= log(exp((log(kappa) - log(k))/(b - a))) == (log(kappa) - log(k))/(b - a)",
        "log(k) - a*log(gamma) <= log(kappa) - b*log(gamma)",
        "k*gamma**(-a) == exp(log(k) - a*log(gamma)) <= exp(log(kappa) - b*log(gamma)) == kappa*gamma**(-b)",
    ],
)
dls.claim(
    "logarithm_below_power",
    "1 <= log(1/gamma) <= gamma**(-b)/b",
    over=["gamma in (0, 1/10]", "b in (0, oo)"],
    proof=["b*log(1/gamma) == log(gamma**(-b)) <= gamma**(-b)"],
)
dls.claim(
    "polynomial_size",
    "1 + log(m) <= (1 + 2*k)*log(1/gamma) and 0 < log(m/gamma) <= (1 + 2*k)*log(1/gamma)",
    over=["gamma in (0, 1/10]", "k in (0, oo)", "m in [1, oo)"],
    given="m <= (2/gamma)**k",
    proof=[
        "1 <= log(1/gamma)",
        "0 <= log(m) <= log((2/gamma)**k) == k*(log(2) + log(1/gamma)) <= 2*k*log(1/gamma)",
        "log(m/gamma) == log(m) + log(1/gamma)",
    ],
)
dls.claim(
    "polynomial_is_slow",
    grows_slower("m(gamma)", "b"),
    over=["b, k in (0, oo)", "m in (0, 1) -> reals"],
    given="ForAll(gamma in (0, 1), 1 <= m(gamma) <= (2/gamma)**k)",
    witness={"b": 1, "k": 1, "m": "Lambda(gamma, 1)"},
    title="A polynomial in 1/γ is exp(o(γ^-b))",
    proof=[
        use("small_margins", k="2*(1 + 2*k)/b", a="b/2"),
        obtain("small"),
        take(gamma_0="small"),
        "2*(1 + 2*k)/b*gamma**(-b/2) <= kappa*gamma**(-b)",
        "gamma <= 1/10",
        "1 <= m(gamma) <= (2/gamma)**k",
        use("polynomial_size", m="m(gamma)"),
        use("logarithm_below_power", b="b/2"),
        "1 + log(m(gamma)) <= (1 + 2*k)*log(1/gamma) <= 2*(1 + 2*k)/b*gamma**(-b/2) <= kappa*gamma**(-b)",
    ],
)
dls.claim(
    "logarithm_of_size",
    "1 <= 1 + log(m) <= 2*gamma**(-a) and 0 < log(m/gamma) <= (1 + 1/a)*gamma**(-a)",
    over=["gamma in (0, 1/10]", "m in [1, oo)", "a in (0, oo)"],
    given="m < exp(gamma**(-a))",
    proof=[
        "0 <= log(m) <= gamma**(-a)",
        "1 <= gamma**(-a)",
        use("logarithm_below_power", b="a"),
        "log(m/gamma) == log(m) + log(1/gamma)",
    ],
)
dls.claim(
    "ratio_above_power",
    "gamma**(epsilon - s) < c/(gamma**s * size**p)",
    over=[MARGINS, "c, epsilon, a, size, k, p, s in (0, oo)"],
    given=["size <= k*gamma**(-a)", "2*k**p*gamma**(-p*a) <= c*gamma**(-epsilon)"],
    title="While log m is below a small power of 1/γ, the lower bound exceeds the assumed ratio",
    proof=[
        "size**p <= (k*gamma**(-a))**p == k**p*gamma**(-p*a) < c*gamma**(-epsilon)",
        "size**p < c*gamma**(-epsilon) == c/gamma**epsilon",
        have("g/h < c/(h*q)", over="g, h, q in (0, oo)", given="q < c/g", name="quotient"),
        use("quotient", g="gamma**epsilon", h="gamma**s", q="size**p"),
        "gamma**(epsilon - s) == gamma**epsilon/gamma**s",
    ],
)
dls.claim(
    "ratio_by_size",
    "c/k**p/(x*L**p) <= c/(x*size**p)",
    over="c, k, p, x, L, size in (0, oo)",
    given="size <= k*L",
    title="An upper bound on log m keeps the lower bound on the ratio",
    proof=["size**p <= (k*L)**p == k**p*L**p"],
)
dls.claim(
    "disjoint_events",
    f"{chance('f(u) <= s')} + {chance('f(u) >= t')} <= 1",
    over=["f in reals -> reals", "s, t in reals"],
    given="s < t",
)
dls.claim(
    "nested_events",
    f"{chance('f(u) >= t')} <= {chance('f(u) >= s')}",
    over=["f in reals -> reals", "s, t in reals"],
    given="s <= t",
)

dls.parts(
    "proof_constants",
    "The constants that join Lemmas 5.22 and 5.23 to Theorem 2.6.",
    step_of=["Theorem 2.6", "Lemma 5.22"],
    uses=["main_lemma", "noise_l1_bound"],
)
dls.claim("proof_constants.ten", "steepness(gamma, K) + 2 <= 10 * K**3.5", over=[SMALL_MARGINS, DEGREES])
dls.claim("proof_constants.risk", "l0 + sqrt(gamma) <= 2*l0", over=[SMALL_MARGINS, "l0 in [1, oo)"])
dls.claim("proof_constants.confidence", "1 - (1 + 2*E)*exp(-1/gamma) >= 1 - 10*exp(-1/gamma)", over=MARGINS)
dls.claim(
    "proof_constants.leading",
    "steepness(gamma, K) * 2/Abs(a) * 2*l0/lambda == 128*l0*gamma*K**3.5 / (Abs(a)*lambda)",
    over=[SMALL_MARGINS, DEGREES, *FALLING_SURROGATE, "lambda in (0, 1)"],
)
dls.claim(
    "proof_constants.exponent",
    "gamma * K**3.5 == (K / gamma**(-2/7))**3.5",
    over=[MARGINS, DEGREES],
    note="So the noise tends to 0 exactly when K, of order log m, is o(γ^(-2/7)).",
)

dls.parts(
    "kernel_lower_bound",
    r"For a kernel-based learner with $m = \exp(o(\gamma^{-2/7}))$ examples, some distribution forces the ratio "
    r"$\Omega(1/(\gamma \operatorname{poly}(\log m)))$, with probability at least $1 - 10 e^{-1/\gamma}$.",
    where="Theorem 2.6",
    title="A kernel learner with few examples has a ratio of nearly 1/γ",
    scope="the choice of the noise, the degree and the dimension, and the ratio that results",
    uses=[
        "small_radius",
        "main_lemma",
        "noise_l1_bound",
        "levy_concentration",
        "class_weight_choice",
        "proof_constants",
        "hard_margin_error",
        "flat_loss_reduction",
    ],
    note=f"{READING} The proof gives the power 3.5 of log m.",
)
dls.define("chosen_noise(gamma, K, l0, a, alpha) = 512*l0*gamma*K**3.5 / (Abs(a)*alpha)")
CHOICE = [SMALL_MARGINS, DEGREES, *FALLING_SURROGATE, "alpha in (0, oo)"]
dls.claim(
    "kernel_lower_bound.noise",
    "steepness(gamma, K) * 2/Abs(a) * 2*l0/chosen_noise(gamma, K, l0, a, alpha) == alpha/4",
    over=CHOICE,
    step_of="Theorem 2.6",
)
dls.claim(
    "kernel_lower_bound.tail",
    "LittleO((28*log(m))**3.5 * m**3 * tail(28*log(m), 28*log(m)), 1, (m, oo))",
    note="K = d = 28 log m makes the other term vanish.",
    step_of="Theorem 2.6",
)
dls.claim(
    "kernel_lower_bound.ratio",
    "(1 - theta)*(1 - chosen_noise(gamma, K, l0, a, alpha))/2 / chosen_noise(gamma, K, l0, a, alpha)"
    " >= (1 - theta)*Abs(a)*alpha/(2048*l0) / (gamma*K**3.5)",
    over=[*CHOICE, "theta in (0, 1)"],
    given="chosen_noise(gamma, K, l0, a, alpha) <= 1/2",
    step_of="Theorem 2.6",
)

AT_EACH_MARGIN = (
    "This is stronger than the printed theorem, and is what its proof gives. It asks nothing of the learner at other "
    "margins, but only that log m is at most a small enough multiple κ of the power of γ."
)
dls.assumed(
    "kernel_bound_in_the_limit",
    statement="Exists(c, p in (0, oo), "
    + for_small_margins(f"Exists(D in reals, {kernel_fails('c/(gamma*(1 + log(m_kernel(gamma)))**p)')})")
    + ")",
    given=grows_slower("m_kernel(gamma)", "2/7"),
    where="Section 2.1",
    title="Theorem 2.6 with the repairs of its errata",
    uses="kernel_lower_bound",
    note=READING,
)
dls.assumed(
    "kernel_bound_at_each_margin",
    statement="Exists(D in reals, " + kernel_fails("c/(gamma*(1 + log(m_kernel(gamma)))**3.5)") + ")",
    exists=["c in (0, oo)", "kappa in (0, oo)"],
    over=MARGINS,
    given=["m_kernel(gamma) >= 1", "1 + log(m_kernel(gamma)) <= kappa*gamma**(-2/7)"],
    where="Section 5.5.1",
    title="Theorem 2.6 in the stronger form that its proof gives, at each γ on its own",
    uses="kernel_lower_bound",
    note=f"{READING} {AT_EACH_MARGIN}",
)

EFFICIENT = "Any polynomial in 1/γ is at most (2/γ)^k for some k."
dls.claim(
    "efficient_kernel_lower_bound",
    "Exists(C, p in (0, oo), "
    + for_small_margins(f"Exists(D in reals, {kernel_fails('C/(gamma*log(1/gamma)**p)')})")
    + ")",
    over="k in (0, oo)",
    given="ForAll(gamma in (0, 1), 1 <= m_kernel(gamma) <= (2/gamma)**k)",
    where="Theorem 2.4",
    title="An efficient kernel learner has a ratio of nearly 1/γ",
    note=f"{READING} {EFFICIENT}",
    proof=[
        use("polynomial_is_slow", m="Lambda(gamma, m_kernel(gamma))", b="2/7"),
        use("kernel_bound_in_the_limit"),
        obtain("c"),
        obtain("q"),
        obtain("small", name="theorem"),
        take(C="c/(1 + 2*k)**q", p="q", gamma_0="Min(small, 1/10)"),
        "gamma < small and gamma <= 1/10",
        "1 <= m_kernel(gamma) <= (2/gamma)**k",
        use("polynomial_size", m="m_kernel(gamma)"),
        "1 <= 1 + log(m_kernel(gamma))",
        "1 <= log(1/gamma)",
        use("theorem"),
        obtain("hard"),
        take(D="hard"),
        use("ratio_by_size", k="1 + 2*k", p="q", x="gamma", L="log(1/gamma)", size="1 + log(m_kernel(gamma))"),
        use(
            "nested_events",
            f="Lambda(u, ratio_kernel(gamma, hard, u))",
            s="C/(gamma*log(1/gamma)**q)",
            t="c/(gamma*(1 + log(m_kernel(gamma)))**q)",
        ),
    ],
)

dls.claim(
    "exponential_size_inference",
    "BigO(n**a, 1 + (1 + (-1)**n)*n, (n, oo))",
    over=["a in (0, 1/8)", "n in 2..oo"],
    witness={"a": "1/10", "n": 2},
    step_of=["Theorem 2.5", "Corollary 2.9"],
    title="A learner to which Theorem 2.6 or 2.7 does not apply has m = Ω(exp((1/γ)^a))",
    note="The right side is log m at γ = 1/n. It is large at every other n, so the printed theorems say nothing of "
    "this learner; and it is 1 at the rest. This refutes the inference, not the two results.",
).erratum(
    cause="limit",
    effect="None: the proofs of Theorems 2.6 and 2.7 work at each γ on its own, and both results follow from that.",
    rank="misprint",
    derived=True,
)

FEW = "m_kernel(gamma) < exp(gamma**(-a))"
dls.claim(
    "kernel_exponential_samples",
    for_small_margins("m_kernel(gamma) >= exp(gamma**(-a))"),
    over=["epsilon in (0, oo)", "a in (0, 2/7)"],
    given=[
        "a < 2*epsilon/7",
        "ForAll(gamma in (0, 1), m_kernel(gamma) >= 1)",
        always_likely("ratio_kernel(gamma, D, u) <= gamma**(epsilon - 1)"),
    ],
    where="Theorem 2.5",
    title="A kernel learner with the ratio (1/γ)^(1-ε) needs exponentially many examples",
    note=f"{READING} The paper says this of some a = a(ε); it holds for every a below 2/7 and 2ε/7.",
    proof=[
        use("kernel_bound_at_each_margin"),
        obtain("c"),
        obtain("kappa"),
        use("small_margins", k="2", b="2/7"),
        obtain("first"),
        use("small_margins", k="2*2**3.5", kappa="c", a="3.5*a", b="epsilon"),
        obtain("second"),
        take(gamma_0="Min(first, second)"),
        "gamma < first and gamma < second",
        "2*gamma**(-a) <= kappa*gamma**(-2/7)",
        "gamma <= 1/10",
        "2*2**3.5*gamma**(-3.5*a) <= c*gamma**(-epsilon)",
        "m_kernel(gamma) >= 1",
        have(
            "m_kernel(gamma) >= exp(gamma**(-a))",
            given=FEW,
            proof=[
                let(size="1 + log(m_kernel(gamma))"),
                use("logarithm_of_size", m="m_kernel(gamma)", a="a"),
                "1 <= size <= 2*gamma**(-a) <= kappa*gamma**(-2/7)",
                use("kernel_bound_at_each_margin", gamma="gamma"),
                obtain("hard"),
                use("ratio_above_power", size="size", k="2", p="3.5", s="1"),
                use(
                    "disjoint_events",
                    f="Lambda(u, ratio_kernel(gamma, hard, u))",
                    s="gamma**(epsilon - 1)",
                    t="c/(gamma*size**3.5)",
                ),
                f"{chance('ratio_kernel(gamma, hard, u) <= gamma**(epsilon - 1)')} >= 1/2",
                "10*exp(-1/gamma) < 1/2",
            ],
        ),
        have("m_kernel(gamma) >= exp(gamma**(-a))", given="m_kernel(gamma) >= exp(gamma**(-a))"),
    ],
)

dls.parts(
    "sqrt_parameter_choice",
    "With λ_2 = √(γ) K^4, λ_3 = √(γ) and λ_N = γ, each error term vanishes as K grows and γ K^8 tends to 0.",
    where="Inequalities (13)-(16), (19)-(22)",
    step_of=["Theorem 2.7", "Theorem 3.1"],
    uses=["proof_constants", "legendre_tail"],
)
dls.define("flipped(gamma, K) = sqrt(gamma) * K**4")
for part, bound in {
    "flipped": "flipped(gamma, K) == sqrt(gamma*K**8)",
    "variation": "gamma*K**3.5 / sqrt(gamma) <= sqrt(gamma*K**8)",
    "weighted_variation": "gamma*K**3.5 / (flipped(gamma, K)*sqrt(gamma)) == 1/sqrt(K)",
    "other_noise": "(sqrt(gamma) + gamma + sqrt(gamma)) / flipped(gamma, K) <= 3/K**4",
}.items():
    dls.claim(f"sqrt_parameter_choice.{part}", bound, over=[MARGINS, DEGREES])
dls.claim(
    "sqrt_parameter_choice.tail",
    "Max(r_tail, s_tail)**28 <= exp(-4) and K**3.5/flipped(gamma, K) * m**3 * (gamma/m)**4 <= gamma",
    over=[MARGINS, DEGREES, "m in 1..oo"],
    note="So once K and d are 28 log(m/γ), r^K and s^d are below (γ/m)^4, and the tail term is O(γ).",
)

dls.claim(
    "low_dimension_confidence",
    "1 - (1 + 2*E)*exp(-1/gamma) >= 1 - exp(-1/gamma)",
    over=MARGINS,
    witness={"gamma": "1/10"},
    step_of="Theorem 3.1",
    title="The proof gives the theorem's probability, 1 - exp(-1/γ)",
    note="The learner may fail, and so may Lemma 5.15. This refutes the inference, not the theorem.",
).erratum(cause="slip", effect="The probability should be that of Theorem 2.6.", rank="changes", derived=True).correct(
    "1 - (1 + 2*E)*exp(-1/gamma) >= 1 - 10*exp(-1/gamma)", title="It gives 1 - 10 exp(-1/γ)"
)
dls.parts(
    "low_dimension_lower_bound",
    r"For a kernel-based learner with a Lipschitz surrogate and $m = \exp(o(\gamma^{-1/8}))$ examples, some "
    r"distribution in dimension $O(\log(m/\gamma))$ forces the ratio "
    r"$\Omega(1/(\sqrt\gamma \operatorname{poly}(\log m)))$, with probability at least $1 - e^{-1/\gamma}$.",
    where="Theorem 3.1",
    title="Even in a low dimension, a kernel learner has a ratio of nearly 1/√γ",
    scope="the ratio that results when a fixed share of the clean points is mislabelled",
    uses=[
        "small_radius",
        "main_lemma",
        "mixture_weights",
        "low_dimension_confidence",
        "constant_noise_loss",
        "sqrt_parameter_choice",
        "markov_sign_step",
        "class_weight_choice",
        "hard_margin_error",
        "flat_loss_reduction",
    ],
    note=f"{READING} The proof gives the fourth power of log(m/γ), which is a power of log m if m is at least a power "
    "of 1/γ.",
)
dls.claim(
    "low_dimension_lower_bound.ratio",
    "share*(1 - flipped(gamma, K) - sqrt(gamma)) / (flipped(gamma, K) + sqrt(gamma)) >= share/(4*sqrt(gamma)*K**4)",
    over=[MARGINS, DEGREES, "share in (0, 1)"],
    given="flipped(gamma, K) <= 1/4",
    step_of="Theorem 3.1",
)

dls.claim(
    "finite_dim_norm_bound",
    "lambda_N * fair_hinge(w) <= hinge(0)",
    over=["lambda_N in (0, 1)", "w in reals"],
    witness={"lambda_N": "1/100", "w": 1000},
    step_of="Theorem 2.7",
    title="The solution has risk at most l(0), whatever the constraint set",
    uses="john_measure",
    note="Take the one feature x_1 and the constraint set {w}. The measure of Lemma 5.25 gives fair labels to x_1 "
    "= 1 and x_1 = -1, so whatever the offset, that part of the mixture alone costs at least the left side.",
).erratum(
    cause="hypothesis",
    effect="No rate changes. The paper's proof of Theorem 2.7 works when the constraint set holds 0, which "
    "Definition 2.3 does not ask; we know no counterexample without it.",
    rank="changes",
    derived=True,
).correct(
    "C <= 12*l0/Abs(a) * m**1.5/lambda_N",
    over=[MARGINS, *FALLING_SURROGATE, "m in 1..oo", "lambda_N in (0, 1)", "C, noise_risk in [0, oo)"],
    given=["C <= 2*(m + 1)**1.5/Abs(a) * noise_risk", "lambda_N*noise_risk <= l0 + sqrt(gamma)"],
    scope="the norm C, given Lemma 5.25 and that the solution is within √γ of the risk of 0",
    title="If the constraint set holds 0, the solution has norm O(m^1.5/λ_N)",
    note="Lemma 5.25 is applied to a space of dimension m + 1.",
)

dls.parts(
    "finite_dim_lower_bound",
    r"For a learner with a Lipschitz surrogate and $m = \exp(o(\gamma^{-1/8}))$ features, some distribution in "
    r"dimension $O(\log(m/\gamma))$ forces the ratio $\Omega(1/(\sqrt\gamma \operatorname{poly}(\log(m/\gamma))))$, "
    r"with probability at least $1 - e^{-1/\gamma}$.",
    where="Theorem 2.7",
    title="A learner with few features has a ratio of nearly 1/√γ",
    scope="that the norm C has log(C/γ) = O(log(m/γ)), and the margin error that results",
    uses=[
        "john_measure",
        "main_lemma",
        "noise_l1_bound",
        "finite_dim_norm_bound",
        "sqrt_parameter_choice",
        "markov_sign_step",
        "constant_noise_loss",
        "class_weight_choice",
        "hard_margin_error",
        "flat_loss_reduction",
        "mixture_constant_risk",
    ],
    note=f"{FINITE_READING} The proof gives the fourth power of log(m/γ).",
)
dls.claim(
    "finite_dim_lower_bound.norm",
    "4*(m + 1)**1.5*l0/(Abs(a)*gamma) / gamma <= 12*l0/Abs(a) * (m/gamma)**2",
    over=[MARGINS, *FALLING_SURROGATE, "m in 1..oo"],
    step_of="Theorem 2.7",
)
dls.claim(
    "finite_dim_lower_bound.margin_error",
    "flipped(gamma, K) + sqrt(gamma) + gamma <= 3*sqrt(gamma)*K**4",
    over=[MARGINS, DEGREES],
    step_of="Theorem 2.7",
)


def hard_in_low_dimension(power):
    size = "log(m_finite(gamma)/gamma)"
    return f"Exists(D in reals, dimension(D) <= B*{size} and {finite_fails(f'c/(sqrt(gamma)*{size}**{power})')})"


dls.assumed(
    "finite_bound_in_the_limit",
    statement=f"Exists(c, p, B in (0, oo), {for_small_margins(hard_in_low_dimension('p'))})",
    given=grows_slower("m_finite(gamma)", "1/8"),
    where="Section 2.1",
    title="Theorem 2.7 with the repairs of its errata",
    uses="finite_dim_lower_bound",
    note=FINITE_READING,
)
dls.assumed(
    "finite_bound_at_each_margin",
    statement=hard_in_low_dimension(4),
    exists=["c in (0, oo)", "kappa in (0, oo)", "B in (0, oo)"],
    over=MARGINS,
    given=["m_finite(gamma) >= 1", "1 + log(m_finite(gamma)) <= kappa*gamma**(-1/8)"],
    where="Section 5.5.4",
    title="Theorem 2.7 in the stronger form that its proof gives, at each γ on its own",
    uses="finite_dim_lower_bound",
    note=f"{FINITE_READING} {AT_EACH_MARGIN}",
)

dls.claim(
    "efficient_finite_dim_lower_bound",
    "Exists(C, p, M in (0, oo), "
    + for_small_margins(
        f"Exists(D in reals, dimension(D) <= M*log(1/gamma) and {finite_fails('C/(sqrt(gamma)*log(1/gamma)**p)')})"
    )
    + ")",
    over="k in (0, oo)",
    given="ForAll(gamma in (0, 1), 1 <= m_finite(gamma) <= (2/gamma)**k)",
    where="Corollary 2.8",
    title="An efficient finite-dimensional learner has a ratio of nearly 1/√γ",
    note=f"{FINITE_READING} {EFFICIENT}",
    proof=[
        use("polynomial_is_slow", m="Lambda(gamma, m_finite(gamma))", b="1/8"),
        use("finite_bound_in_the_limit"),
        obtain("c"),
        obtain("q"),
        obtain("B"),
        obtain("small", name="theorem"),
        take(C="c/(1 + 2*k)**q", p="q", M="B*(1 + 2*k)", gamma_0="Min(small, 1/10)"),
        let(size="log(m_finite(gamma)/gamma)"),
        "gamma < small and gamma <= 1/10",
        "1 <= m_finite(gamma) <= (2/gamma)**k",
        use("polynomial_size", m="m_finite(gamma)"),
        "1 <= log(1/gamma)",
        use("theorem"),
        obtain("hard"),
        take(D="hard"),
        "dimension(hard) <= B*size <= M*log(1/gamma)",
        use("ratio_by_size", k="1 + 2*k", p="q", x="sqrt(gamma)", L="log(1/gamma)", size="size"),
        use(
            "nested_events",
            f="Lambda(u, ratio_finite(gamma, hard, u))",
            s="C/(sqrt(gamma)*log(1/gamma)**q)",
            t="c/(sqrt(gamma)*size**q)",
        ),
        f"{chance('ratio_finite(gamma, hard, u) >= C/(sqrt(gamma)*log(1/gamma)**q)')} >= 1 - exp(-1/gamma)",
    ],
)

SMALL = "m_finite(gamma) < exp(gamma**(-a))"
dls.claim(
    "finite_dim_exponential_size",
    for_small_margins("m_finite(gamma) >= exp(gamma**(-a))"),
    over=["epsilon in (0, oo)", "a in (0, 1/8)"],
    given=[
        "a < epsilon/4",
        "ForAll(gamma in (0, 1), m_finite(gamma) >= 1)",
        always_likely("ratio_finite(gamma, D, u) <= gamma**(epsilon - 1/2)"),
    ],
    where="Corollary 2.9",
    title="A learner with the ratio (1/γ)^(1/2-ε) in every dimension needs exponentially many features",
    note=f"{FINITE_READING} The ratio is assumed in every dimension d = ω(log(1/γ)), and so for every distribution. "
    "One such d would not do, as Theorem 2.7 is used in a dimension of order log m. The paper says this of some "
    "a = a(ε); it holds for every a below 1/8 and ε/4.",
    proof=[
        use("finite_bound_at_each_margin"),
        obtain("c"),
        obtain("kappa"),
        obtain("B"),
        use("small_margins", k="2", b="1/8"),
        obtain("first"),
        use("small_margins", k="2*(1 + 1/a)**4", kappa="c", a="4*a", b="epsilon"),
        obtain("second"),
        take(gamma_0="Min(first, second)"),
        "gamma < first and gamma < second",
        "2*gamma**(-a) <= kappa*gamma**(-1/8)",
        "gamma <= 1/10",
        "2*(1 + 1/a)**4*gamma**(-4*a) <= c*gamma**(-epsilon)",
        "m_finite(gamma) >= 1",
        have(
            "m_finite(gamma) >= exp(gamma**(-a))",
            given=SMALL,
            proof=[
                let(size="log(m_finite(gamma)/gamma)"),
                use("logarithm_of_size", m="m_finite(gamma)", a="a"),
                "1 + log(m_finite(gamma)) <= 2*gamma**(-a) <= kappa*gamma**(-1/8)",
                use("finite_bound_at_each_margin", gamma="gamma"),
                obtain("hard"),
                use("ratio_above_power", size="size", k="1 + 1/a", p="4", s="1/2"),
                use(
                    "disjoint_events",
                    f="Lambda(u, ratio_finite(gamma, hard, u))",
                    s="gamma**(epsilon - 1/2)",
                    t="c/(sqrt(gamma)*size**4)",
                ),
                f"{chance('ratio_finite(gamma, hard, u) <= gamma**(epsilon - 1/2)')} >= 1/2",
                "exp(-1/gamma) < 1/2",
            ],
        ),
        have("m_finite(gamma) >= exp(gamma**(-a))", given="m_finite(gamma) >= exp(gamma**(-a))"),
    ],
)

dls.parts(
    "finite_dim_integrality_gap",
    r"If $m = \exp(o(\gamma^{-2/7}))$ and $d = \omega(\log(m/\gamma))$, then on some distribution on $S^{d-1}$ the "
    r"optimum of Program (4) is $\Omega(1/(\gamma \operatorname{poly}(\log(m/\gamma))))$ times the margin error.",
    where="Theorem 3.4",
    title="A program with few features has an integrality gap of nearly 1/γ",
    uses=["john_measure", "kernel_integrality_gap"],
    scope="the reduction to a bounded norm, and one space of polynomials",
    note="Read with the strict margin loss. The proof's second bound on the margin error should name the mixture, not "
    "its first part.",
)
