"""Section 2.2: the hard distribution, and the outline of the proof."""

from theory_checks import have, use

from .notation import AS_MEANT, LIFT, SMALL_MARGINS, dls

WHERE = "Section 2.2"
MIXTURES = [SMALL_MARGINS, "lambda in (0, 1)"]

dls.define(
    "rho(t) = 8 / (pi*sqrt(1 - (8*t)**2))",
    # The law is symmetric, so under a fair label this is also the chance that y t is at most u.
    "noise_below(u) = 1/2 + asin(8*u)/pi",
    "strict_margin_loss(gamma, x) = Piecewise((1, x < gamma), (0, True))",
)

dls.parts("noise_density", "ρ is a probability density, and the threshold 0 has 0-1 error λ/2.", where=WHERE)
dls.claim("noise_density.total", "Integral(rho(t), (t, -1/8, 1/8)) == 1")
dls.claim(
    "noise_density.law",
    "Derivative(noise_below(t), t) == rho(t) and rho(t) > 0 and noise_below(-1/8) == 0",
    over="t in (-1/8, 1/8)",
)
dls.claim(
    "noise_density.error",
    "(1 - lambda)*zero_one(gamma) + lambda*noise_below(0) == lambda/2",
    over=["gamma in (0, 1]", "lambda in [0, 1]"],
)

dls.claim(
    "hard_margin_error",
    "(1 - lambda)*margin_loss(gamma, gamma) + lambda*noise_below(gamma) <= lambda",
    over=MIXTURES,
    witness={"gamma": "1/100", "lambda": "1/10"},
    where=WHERE,
    step_of=["Theorem 2.6", "Theorem 2.7", "Theorem 3.1"],
    title="The hard distribution has margin error at most λ",
    uses="noise_density",
    note="Both clean points have y <e, x> = γ. No other halfspace helps: see clean_pair_within_margin.",
).erratum(
    cause="margin",
    effect="As printed the construction shows no gap. With the strict loss, or the clean points moved just "
    "outside the margin, no rate changes.",
    rank="breaks",
    derived=True,
).correct(
    "(1 - lambda)*strict_margin_loss(gamma, gamma) + lambda*noise_below(gamma) <= lambda",
    note="A point exactly on the margin is not counted as an error.",
    title="It has, if a point exactly on the margin is not counted as an error",
)

dls.claim(
    "clean_pair_within_margin",
    "margin_loss(gamma, u*gamma + c) + margin_loss(gamma, -(c - u*gamma)) >= 1",
    over=[SMALL_MARGINS, "u in [-1, 1]", "c in reals"],
    where=WHERE,
    title="With the printed loss, every halfspace errs on one of two opposite clean points",
    note="u is <w, e>, and c gathers the offset and the part of <w, x> across the axis, which the two points share.",
)

AXIS_ERROR = "(1 - lambda)*strict_margin_loss(gamma, gamma) + lambda*noise_below(gamma)"
dls.claim(
    "outline_margin_error",
    f"{AXIS_ERROR} == lambda/2",
    over=MIXTURES,
    witness={"gamma": "1/16", "lambda": "1/10"},
    where=WHERE,
    title="The best margin error is exactly λ/2",
    uses="noise_density",
    note="The outline says this of the best halfspace. None attains λ/2 either: it would have to keep one "
    "sign on all the noise, and so mislabel a clean class.",
).erratum(
    cause="slip",
    effect="None: the noise within the margin adds at most 4 γ λ, and the proofs use only the bound λ.",
    rank="misprint",
    derived=True,
).correct(
    f"lambda/2 < {AXIS_ERROR} <= lambda/2 + 4*gamma*lambda",
    title="With the strict loss, the axis has margin error just above λ/2",
)

dls.claim(
    "sketch_derivative_bound",
    "(8*sqrt(2))**2 * Sum(n**4, (n, 1, K)) * 2*(K + 1) * (2/lambda)**2 <= (46 * K**3 / lambda)**2",
    over=["K in 1..oo", "lambda in (0, 1)"],
    where=WHERE,
    title="A polynomial of degree K and risk at most 1 has slope O(K^3/λ)",
    uses=["noise_l1_bound", "l2_l1_polynomials", "chebyshev_second_kind"],
    scope="the chain of constants, which gives the slope 46 K^3/λ",
    note="The factors, squared: Cauchy–Schwarz over the slopes 8 √2 n^2 of the orthonormal polynomials, the step "
    "from the L2 norm to the L1 norm, and the bound on that. The outline's expansions must start at index 0, not 1.",
)

dls.claim(
    "pullback_zonal_loss",
    **LIFT,
    where=WHERE,
    title="The lifted point is on the sphere, at height t",
    uses="noise_density",
    note="So a function of the height has the risk of its profile.",
)

dls.define("line_risk(gamma, lambda, b, w) = (1 - lambda)*(0.7*hinge(b + w*gamma) + 0.3*hinge(w*gamma - b)) + lambda")
dls.claim(
    "negation_step",
    "line_risk(gamma, lambda, -b, -w) <= 1",
    over=[*MIXTURES, "b in [-1, 1]", "w in [-8, 0)"],
    given=["Abs(b) + Abs(w)/8 <= 1", "line_risk(gamma, lambda, b, w) <= 1"],
    witness={"gamma": "1/100", "lambda": "1/100", "b": "3/4", "w": -2},
    where=WHERE,
    title="Negating a function keeps its risk at most 1",
    uses="pullback_zonal_loss",
    note="For f = b + w t, which is at most 1 in size on the noise, so that its loss there is exactly 1.",
).erratum(
    cause="asymmetry",
    effect="None: the full proof, in Lemma 5.22, works with the L1 norm.",
    rank="misprint",
    derived=True,
).correct(
    "Expect(Abs(-F)) <= 2*Expect(fair_hinge(F))",
    over="F in random reals",
    given=[],
    title="The L1 norm of a function is at most twice its risk under a fair label",
    proof=[have("Abs(-t) <= 2*fair_hinge(t)", over="t in reals", name="size"), use("size", t="F")],
    note="What survives negation is the bound 2/λ on the L1 norm under the noise.",
)

dls.define("constant_risk(a) = 0.3*Max(0, 1 + a) + 0.7*Max(0, 1 - a)")
dls.claim(
    "constant_minimiser",
    "constant_risk(1) == 0.6 and constant_risk(a) > 0.6",
    over="a in reals",
    given="a != 1",
    where=WHERE,
)


dls.claim(
    "mixture_weights",
    "(1 - lambda_1 - lambda_2) + lambda_2 + lambda_3 == 1",
    over=["lambda_1 in [0, 1/2)", "lambda_2 in (0, 1/2)", "lambda_3 in (0, 1/2)"],
    step_of="Theorem 3.1",
    title="The first weight of the mixture is 1 - λ_1 - λ_2",
    note="λ_1 is never defined.",
).erratum(cause="misprint", effect=AS_MEANT, misprint=True, derived=True).correct(
    "(1 - lambda_2 - lambda_3) + lambda_2 + lambda_3 == 1",
    over=["lambda_2 in (0, 1/2)", "lambda_3 in (0, 1/2)"],
    title="It is 1 - λ_2 - λ_3",
)
CLEAN_RISK = "Sum(theta**k * (1 - theta)**(1 - k) * hinge((2*k - 1)*delta), (k, 0, 1))"
dls.claim(
    "mixture_constant_risk",
    f"{CLEAN_RISK} == (-1)*hinge(delta) + (1 - theta)*hinge(-delta)",
    over=["theta in (0, 1)", "delta in reals"],
    witness={"theta": "7/10", "delta": 0},
    step_of="Theorem 2.7",
    title="In the risk of a constant δ, l(δ) has the weight a",
    note="The printed weight is a, the slope at 0, which is -1 for the hinge loss. The label is 2k - 1.",
).erratum(cause="misprint", effect=AS_MEANT, misprint=True, derived=True).correct(
    f"{CLEAN_RISK} == theta*hinge(delta) + (1 - theta)*hinge(-delta)",
    scope="the hinge loss",
    title="It has the weight θ",
)
