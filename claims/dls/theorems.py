"""The main theorems on learners, Sections 2.1 and 3: the arithmetic that takes the lemmas to the rates."""

from .notation import FALLING_SURROGATE, MARGINS, SMALL_MARGINS, dls

READING = "Read with the strict margin loss, and a surrogate that falls at 0."
FINITE_READING = f"{READING} The constraint set must hold 0."
DEGREES = "K in [1, oo)"
THRESHOLD = "the exponent: the size at which the lower bound, which falls as m grows, meets the assumed ratio"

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
    r"On some distribution, with probability at least $1 - 10e^{-1/\gamma}$, a kernel learner with $m = "
    r"\exp(o(\gamma^{-2/7}))$ examples has the ratio $\Omega\left(\frac{1}{\gamma\, \mathrm{poly}(\log "
    r"m)}\right)$.",
    where="Theorem 2.6",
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
    scope="the choice of the noise, the degree and the dimension, and the ratio that results",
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

dls.parts(
    "efficient_kernel_lower_bound",
    r"On some distribution, with probability at least $1 - 10e^{-1/\gamma}$, an efficient kernel learner "
    r"has the ratio $\Omega\left(\frac{1}{\gamma\, \mathrm{poly}(\log(1/\gamma))}\right)$ of 0-1 error to "
    "best margin error.",
    where="Theorem 2.4",
    uses="kernel_lower_bound",
    scope="that m = x^k, with x = 1/γ, meets the hypothesis of Theorem 2.6 and gives this rate",
    note=READING,
)
dls.claim(
    "efficient_kernel_lower_bound.rate",
    "LittleO(log(x**k), x**(2/7), (x, oo)) and BigTheta(x / log(x**k)**3.5, x / log(x)**3.5, (x, oo))",
    over="k in (0, oo)",
    step_of="Theorem 2.4",
)
dls.parts(
    "kernel_exponential_samples",
    r"A kernel learner with ratio at most $(1/\gamma)^{1-\epsilon}$ needs $\Omega(\exp((1/\gamma)^a))$ "
    "examples, for some $a > 0$.",
    where="Theorem 2.5",
    uses="kernel_lower_bound",
    scope=THRESHOLD,
    note=f"{READING} That size is log m = (1/γ)^(2 ε/7).",
)
dls.claim(
    "kernel_exponential_samples.exponent",
    "1/(gamma * ((1/gamma)**(2*epsilon/7))**3.5) == (1/gamma)**(1 - epsilon)",
    over=[MARGINS, "epsilon in (0, oo)"],
    step_of="Theorem 2.5",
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

dls.parts(
    "low_dimension_lower_bound",
    r"For a Lipschitz surrogate, on some distribution in dimension $O(\log(m/\gamma))$, a kernel learner "
    r"with $m = \exp(o(\gamma^{-1/8}))$ examples has the ratio $\Omega\left(\frac{1}{\sqrt\gamma\, "
    r"\mathrm{poly}(\log m)}\right)$.",
    where="Theorem 3.1",
    uses=[
        "small_radius",
        "main_lemma",
        "mixture_weights",
        "constant_noise_loss",
        "sqrt_parameter_choice",
        "markov_sign_step",
        "class_weight_choice",
        "hard_margin_error",
        "flat_loss_reduction",
    ],
    scope="the ratio that results when a fixed share of the clean points is mislabelled",
    note=f"{READING} The proof gives the probability 1 - 10 exp(-1/γ), and K of order log(m/γ).",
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
    effect="No rate changes. Theorem 2.7 and its corollaries are proved when the constraint set holds 0, which "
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
    r"For a Lipschitz surrogate, on some distribution in dimension $O(\log(m/\gamma))$, a learner with $m "
    r"= \exp(o(\gamma^{-1/8}))$ features has the ratio $\Omega\left(\frac{1}{\sqrt\gamma\, "
    r"\mathrm{poly}(\log(m/\gamma))}\right)$, with probability at least $1 - e^{-1/\gamma}$.",
    where="Theorem 2.7",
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
    scope="that the norm C has log(C/γ) = O(log(m/γ)), and the margin error that results",
    note=FINITE_READING,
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

dls.parts(
    "efficient_finite_dim_lower_bound",
    "On some distribution, an efficient finite-dimensional learner has the ratio "
    r"$\Omega\left(\frac{1}{\sqrt\gamma\, \mathrm{poly}(\log(1/\gamma))}\right)$.",
    where="Corollary 2.8",
    uses="finite_dim_lower_bound",
    scope="that m = x^k, with x = 1/γ, meets the hypothesis of Theorem 2.7 and gives this rate and dimension",
    note=FINITE_READING,
)
dls.claim(
    "efficient_finite_dim_lower_bound.rate",
    "LittleO(log(x**k), x**(1/8), (x, oo)) and BigTheta(log(x**k * x), log(x), (x, oo))",
    over="k in (0, oo)",
    step_of="Corollary 2.8",
)
dls.parts(
    "finite_dim_exponential_size",
    r"A finite-dimensional learner with ratio at most $(1/\gamma)^{1/2-\epsilon}$ needs "
    r"$\Omega(\exp((1/\gamma)^a))$ dimensions, for some $a > 0$.",
    where="Corollary 2.9",
    uses="finite_dim_lower_bound",
    scope=THRESHOLD,
    note=f"{FINITE_READING} That size is log(m/γ) of order (1/γ)^(ε/4).",
)
dls.claim(
    "finite_dim_exponential_size.exponent",
    "1/flipped(gamma, (1/gamma)**(epsilon/4)) == (1/gamma)**(1/2 - epsilon)",
    over=[MARGINS, "epsilon in (0, oo)"],
    step_of="Corollary 2.9",
)
