"""The paper, and the notation that its claims share. As in the paper, the sphere S^(d-1) lies in R^d."""

from theory_checks import Paper

dls = Paper(
    "dls",
    title="The complexity of learning halfspaces using generalized linear methods",
    authors="Amit Daniely, Nati Linial and Shai Shalev-Shwartz",
    version="a text extraction of one version of the paper; other versions may differ",
    summary=(
        "After one repair, we found nothing that changes the rates of the main theorems. Of Theorems 2.6, 2.7, 3.1"
        " and 3.4 we checked only steps. Theorem 2.4 and Corollary 2.8 are proved from the first two; Theorem 2.5 and "
        "Corollary 2.9 need those at each γ on its own, which is how their proofs go. "
        "The hard distribution puts its clean "
        "points exactly on the margin, which the margin loss counts as an error, so as printed it shows no gap. "
        "Making the loss strict, or moving the points just outside the margin, repairs it. We then prove "
        "Lemmas 5.19 to 5.21, and Theorem 3.3 given symmetrisation, and certify gaps above 100,000 for four kernels. "
        "The measures of Lemmas 5.12 and 5.25 are proved in every dimension, given John's lemma. "
        "The results on learners should also assume that the loss falls at 0, as "
        "the paper's four examples do, and Theorem 2.7 that the constraint set holds 0. Lemma 5.22 is proved "
        "only with an axis that may depend on K and γ, which is all that the theorems need. The other errata are "
        "local: a sign in the Legendre recursion, two slips that offset each other in Lemma 5.19, a factor 2 in "
        "the discussion of Section 6, small gaps in single steps, and misprints."
    ),
    causes={
        "margin": "The clean points lie exactly on the margin, and the margin loss counts that as an error.",
        "hypothesis": "A hypothesis or an edge case is missing.",
        "quantifiers": "A choice that depends on K and γ is stated as if it served them all.",
        "limit": "A quantity that does not tend to 0 is taken to stay away from 0.",
        "asymmetry": "A surrogate risk is treated as more symmetric, or more monotone, than it need be.",
        "stirling": "Stirling's formula for Γ(a) is applied to Γ(a + 1/2), and its prefactor is then dropped.",
        "quotation": "A quoted bound lacks a factor 2: the hinge loss charges 2 for a confident wrong sign, not 1.",
        "slip": "An isolated slip in a calculation.",
        "misprint": "A misprint that one local edit, fixed by the context, repairs.",
    },
    results=[
        *("Theorem 2.4", "Theorem 2.5", "Theorem 2.6", "Theorem 2.7", "Corollary 2.8", "Corollary 2.9"),
        *("Theorem 3.1", "Theorem 3.2", "Theorem 3.3", "Theorem 3.4"),
        *("Theorem 5.1", "Theorem 5.2", "Theorem 5.3", "Theorem 5.4", "Lemma 5.5", "Theorem 5.6", "Lemma 5.7"),
        *("Proposition 5.8", "Proposition 5.9", "Theorem 5.10"),
        *("Lemma 5.11", "Lemma 5.12", "Lemma 5.13", "Lemma 5.14", "Lemma 5.15", "Theorem 5.17", "Theorem 5.18"),
        *("Lemma 5.19", "Lemma 5.20", "Lemma 5.21", "Lemma 5.22", "Lemma 5.23", "Theorem 5.24", "Lemma 5.25"),
        "Claim 1",
    ],
    symbols={
        "P": "P_{#1,#2}",
        "N": "N_{#1,#2}",
        "kernel": "k(#1, #2)",
        "inner": r"\langle #1, #2 \rangle_{H_k}",
        "in_space": r"#1 \in H_k",
        "sphere_area": r"\left|S^{#1 - 1}\right|",
        "harmonic_dimension": r"\dim \mathbb{Y}_{#2}^{#1}",
        "T": "T_{#1}",
        "U": "U_{#1}",
        "zero_one": r"l_{\text{0-1}}",
        "margin_loss": "l_{#1}",
        "strict_margin_loss": r"l_{#1}^{\mathrm{strict}}",
        **{loss: rf"l_{{\mathrm{{{loss}}}}}" for loss in ("hinge", "absolute", "squared", "logistic", "flat")},
        "adapted": "l_{#1}",
        "l0": "l(0)",
        "value": "l(x)",
        "mirrored": "l(-x)",
        "ahead": r"l(\delta)",
        "behind": r"l(-\delta)",
        "noise_risk": r"\mathrm{Err}_{\mu_N}",
        "hard_risk": r"\mathrm{Err}_{\mathcal{D}}",
        **{f"l1_{axis}": rf"\|f_{axis}\|_1" for axis in "ab"},
        **{f"norm_{axis}": rf"\|f_{axis}\|_{{H_k}}" for axis in "ab"},
        **{f"{constant}_tail": constant for constant in "rsE"},
        **dict.fromkeys(("m_kernel", "m_finite"), "m_A(#1)"),
        **dict.fromkeys(("ratio_kernel", "ratio_finite"), r"\mathrm{ratio}_A(#1, #2; #3)"),
        "kernel_optimum": r"\mathrm{OPT}_{#1,#2}(#3)",
        "least_margin_error": r"\mathrm{Err}_{#1}(#2)",
        "chosen_noise": r"\lambda",
        "modulus_of_continuity": r"\omega_{#1}(#2)",
        "is_harmonic": r"#2 \in \mathbb{Y}_{#1}^d",
        **dict.fromkeys(("tail", "steepness", "decay", "decays", "axis_error", "flipped"), ""),
    },
)

AS_MEANT = "None: what follows uses the intended form."

MARGINS = "gamma in (0, 1)"
SMALL_MARGINS = "gamma in (0, 1/8)"
DIMENSIONS = "d in 2..oo"
HIGH_DIMENSIONS = "d in 5..oo"
HEIGHTS = "t in [-1, 1]"
LIFT = {
    "statement": "norm(t*e + sqrt(1 - t**2)*z) == 1 and dot(t*e + sqrt(1 - t**2)*z, e) == t",
    "over": [DIMENSIONS, HEIGHTS, "e, z in reals^d"],
    "given": ["norm(e) == 1", "norm(z) == 1", "dot(e, z) == 0"],
}
"""The point of the sphere at the height t along the axis e, in the direction z."""

# A general surrogate l enters through l0 = l(0), its right slope a at 0, and its value at a point x.
FALLING_SURROGATE = ["l0 in [1, oo)", "a in (-oo, 0)"]
VALUE_AT_X = ["x in reals", "value in [0, oo)"]
ABOVE_TANGENT = "value >= l0 + a*x"

# A whole surrogate l, with any subgradient a at 0. Its right slope there is one.
LOSS = ["l in reals -> reals", "a in reals"]
IS_A_SURROGATE = ["Convex(l)", "ForAll(t in reals, l(t) >= zero_one(t))", "Subgradient(l, 0, a)"]


def gram_form(entry):
    return f"Sum(Sum(alpha[i]*alpha[j]*{entry}, (j, 1, n)), (i, 1, n))"


def for_all_combinations(condition):
    return f"ForAll(n in 1..oo, ForAll(alpha in 1..n -> reals, ForAll(x in 1..n -> reals^d, {condition})))"


KERNEL = ["d in 1..oo", "k in reals^d -> reals^d -> reals"]
IS_A_KERNEL = [
    "ForAll(x, y in reals^d, k(x, y) == k(y, x))",
    for_all_combinations(f"{gram_form('k(x[i], x[j])')} >= 0"),
]
HAAR = "ForAll(g in reals^(d, d) -> reals, Expect(g(A*B)) == Expect(g(A)))"
"""The random matrix A has the same law as A B."""

dls.define(
    "P(d, n, t) = spherical_legendre(d, n, t)",
    "N(d, n) = harmonic_dimension(d, n)",
    "zero_one(x) = Piecewise((1, x <= 0), (0, True))",
    "margin_loss(gamma, x) = Piecewise((1, x <= gamma), (0, True))",
    "hinge(x) = Max(0, 1 - x)",
    "absolute(x) = Abs(1 - x)",
    "squared(x) = (1 - x)**2",
    "logistic(x) = log(1 + exp(-x)) / log(2)",
    "fair_hinge(x) = (hinge(x) + hinge(-x)) / 2",
    # The constants r, s and E of Lemma 5.19, as its proof gives them.
    "r_tail = sqrt(3) / 2",
    "s_tail = sqrt(4.07 / (2*E))",
    "E_tail = 16.03",
    "tail(K, d) = E_tail * (r_tail**K + s_tail**d)",
    "steepness(gamma, K) = 32 * gamma * K**3.5",
)

SLOPES = {"hinge": "-1", "absolute": "-1", "squared": "-2", "logistic": "-1/(2*log(2))"}
"""The paper's four examples of a surrogate, with their slopes at 0."""


def for_each_loss(name, statement, losses=tuple(SLOPES), **options):
    """Declare a part for each loss, which takes the place of ``{l}`` in the statement, and its slope of ``{a}``."""
    for loss in losses:
        dls.claim(f"{name}.{loss}", statement.format(l=loss, a=SLOPES[loss]), **options)
