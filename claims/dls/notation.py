"""The paper, and the notation that its claims share. As in the paper, the sphere S^(d-1) lies in R^d."""

from theory_checks import Paper

dls = Paper(
    "dls",
    title="The complexity of learning halfspaces using generalized linear methods",
    authors="Amit Daniely, Nati Linial and Shai Shalev-Shwartz",
    version="a text extraction of one version of the paper; other versions may differ",
    summary=(
        "After one repair, we found nothing that changes the rates of the main theorems. Of these general results"
        " we checked the steps and special cases that each scope names. The hard distribution puts its clean "
        "points exactly on the margin, which the margin loss counts as an error, so as printed it shows no gap. "
        "Making the loss strict, or moving the points just outside the margin, repairs it; we then certify gaps "
        "above 100,000 for four kernels. The results on learners should also assume that the loss falls at 0, as "
        "the paper's four examples do, and Theorem 2.7 that the constraint set holds 0. The other errata are "
        "local: a sign in the Legendre recursion, two slips that offset each other in Lemma 5.19, a factor 2 in "
        "the discussion of Section 6, small gaps in single steps, and misprints."
    ),
    causes={
        "margin": "The clean points lie exactly on the margin, and the margin loss counts that as an error.",
        "hypothesis": "A hypothesis or an edge case is missing.",
        "asymmetry": "A surrogate risk is treated as more symmetric, or more monotone, than it need be.",
        "stirling": "Stirling's formula for Gamma(a) is applied to Gamma(a + 1/2), and its prefactor is then dropped.",
        "quotation": "A quoted bound lacks a factor 2: the hinge loss charges 2 for a confident wrong sign, not 1.",
        "slip": "An isolated slip in a calculation.",
        "misprint": "A misprint that one local edit, fixed by the context, repairs.",
    },
)

AS_MEANT = "None: what follows uses the intended form."
POINTWISE = "the inequality at a point, whose mean over the distribution is the claim"

MARGINS = "gamma in (0, 1)"
SMALL_MARGINS = "gamma in (0, 1/8)"
DIMENSIONS = "d in 2..oo"
HIGH_DIMENSIONS = "d in 5..oo"
HEIGHTS = "t in [-1, 1]"

# A general surrogate l enters through l0 = l(0), its right slope a at 0, and its value at a point x.
FALLING_SURROGATE = ["l0 in [1, oo)", "a in (-oo, 0)"]
VALUE_AT_X = ["x in reals", "value in [0, oo)"]
ABOVE_TANGENT = "value >= l0 + a*x"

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
