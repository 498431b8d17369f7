"""Section 6: a surrogate that is chosen according to the margin."""

from .notation import MARGINS, dls

WHERE = "Section 6"
DISCUSSION = "None on the main theorems: Section 6 is a discussion."
SCALES = ["C in [1, oo)", "x in reals"]

dls.define(
    "universal(s) = 1/(1 - s/2)",
    "point_risk(p, f) = p*hinge(f) + (1 - p)*hinge(-f)",
    "adapted(C, x) = Piecewise((1 - x, x <= 1/C), (1 - 1/C, True))",
)


dls.claim(
    "single_point_optimum",
    "Min(point_risk(p, 1), point_risk(p, -1)) == 2*Min(p, 1 - p) <= point_risk(p, f)",
    over=["p in [0, 1]", "f in reals"],
    where=WHERE,
    title="On one point, the least hinge risk is twice the least error",
)


APPROXIMATE_SIGN = [MARGINS, "t in [-1, 1]", "g in [-1, 1]"]
QUOTED = "at a point, for a g within γ of the sign outside the margin; that one has small norm is quoted"
dls.claim(
    "universal_kernel_hinge_bound",
    "2*Min(p, 1 - p) <= Min(p, 1 - p) + gamma",
    over=[MARGINS, "p in [0, 1]"],
    witness={"gamma": "1/10", "p": "1/2"},
    where=WHERE,
    title="For the kernel 1/(1 - <x, y>/2) and a large radius, the hinge optimum is at most the best margin error "
    "plus γ",
    uses="single_point_optimum",
    note="On one point, labelled +1 with probability p, whatever the kernel and the radius. The paper attributes "
    "the bound to Shalev-Shwartz, Shamir and Sridharan (2011). We checked it as it is printed here, not "
    "against that source.",
).erratum(cause="quotation", effect=DISCUSSION, rank="changes", derived=True).correct(
    "hinge(g) <= 2*margin_loss(gamma, t) + gamma",
    over=APPROXIMATE_SIGN,
    given="t <= gamma or g >= 1 - gamma",
    title="The hinge optimum is at most twice the best margin error, plus γ",
    scope=QUOTED,
    note="t is the best halfspace's value, and g the kernel function's, each times the label.",
)
dls.claim(
    "universal_kernel_error",
    "zero_one(-eta) <= 1/2 + 2*gamma",
    over=[MARGINS, "C in [2, oo)", "eta in (0, gamma]"],
    given="hinge(-eta) <= 1 - C*sqrt((universal(eta**2) - universal(-eta**2))/2) + gamma",
    witness={"gamma": "1/10", "C": "10**10", "eta": "10**-12"},
    where=WHERE,
    title="A solution within γ of that optimum has 0-1 error at most the best margin error plus 2 γ",
    uses=["universal_kernel_hinge_bound", "loss_dominates_zero_one"],
    note="The points η e and -η e have their signs as labels, so the best margin error is 1/2. The condition says "
    "that -<e, x> is within γ of a lower bound on the optimum; it mislabels both points.",
).erratum(cause="quotation", effect=DISCUSSION, rank="changes", derived=True).correct(
    "zero_one(x) <= 2*margin_loss(gamma, t) + 2*gamma",
    over=[*APPROXIMATE_SIGN, "x in reals"],
    given=["t <= gamma or g >= 1 - gamma", "hinge(x) <= hinge(g) + gamma"],
    title="The 0-1 error is at most twice the best margin error, plus 2 γ",
    scope=QUOTED,
    note="x is the solution's value times the label.",
)

dls.parts(
    "margin_surrogate_equivalence",
    r"The loss $\max(1 - x, 1 - 1/C)$ is a 1-Lipschitz surrogate, and $g$ minimises its risk at the radius "
    "1 exactly when $Cg$ minimises the hinge risk at the radius $C$.",
    where="Claim 1, in Section 6",
    scope="the loss at a point; the step from the rescaled loss to the programs' solutions is not checked",
)
dls.claim(
    "margin_surrogate_equivalence.rescaled",
    "C*(adapted(C, x) - (1 - 1/C)) == hinge(C*x)",
    over=SCALES,
    step_of="Claim 1",
)
dls.claim(
    "margin_surrogate_equivalence.surrogate",
    "adapted(C, x) == Max(1 - x, 1 - 1/C) >= zero_one(x)",
    over=SCALES,
    note="As a maximum of two lines, it is convex.",
    where=WHERE,
)
dls.claim(
    "margin_surrogate_equivalence.lipschitz",
    "Abs(adapted(C, x) - adapted(C, z)) <= Abs(x - z)",
    over=[*SCALES, "z in reals"],
    where=WHERE,
)

dls.claim(
    "zero_is_near_optimal",
    "adapted(C, x) >= 1 - 1/C and adapted(C, 0) == 1",
    over=SCALES,
    where=WHERE,
    title="Under the adapted loss, the zero function is within 1/C of the optimum",
    uses="margin_surrogate_equivalence",
)
