"""Section 6: a surrogate that is chosen according to the margin."""

from theory_checks import have, use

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


def adapted_risk(r, u, b):
    return f"Expect(adapted(C, Y*({r}*F({u}) + {b})))"


def hinge_risk(r, u, b):
    return f"Expect(hinge(Y*({r}*F({u}) + {b})))"


OURS, RESCALED = adapted_risk("r", "u", "b"), hinge_risk("C*r", "u", "C*b")
SOLVES_5 = f"ForAll(s in [0, 1], ForAll(v, c in reals, {OURS} <= {adapted_risk('s', 'v', 'c')}))"
SOLVES_2 = f"ForAll(s in [0, C], ForAll(v, c in reals, {RESCALED} <= {hinge_risk('s', 'v', 'c')}))"
PROGRAMS = ["C in [1, oo)", "F in reals -> random [-1, 1]", "Y in random [-1, 1]", "r in [0, 1]", "u, b in reals"]


def rescaling(ours, theirs):
    """The risks of two functions, of which the second is C times the first."""
    x, z = (f"Y*({r}*F({u}) + {b})" for r, u, b in (ours, theirs))
    return have(f"C*({adapted_risk(*ours)} - (1 - 1/C)) == {hinge_risk(*theirs)}", proof=use("rescaled_loss", x=x, z=z))


dls.claim(
    "rescaled_loss",
    "C*(adapted(C, x) - (1 - 1/C)) == hinge(z)",
    over=[*SCALES, "z in reals"],
    given="z == C*x",
    step_of="Claim 1",
    title="The adapted loss is the hinge loss, shifted and rescaled",
)
dls.parts(
    "margin_surrogate_equivalence",
    r"The loss $\max(1 - x, 1 - 1/C)$ is a 1-Lipschitz surrogate, and $g$ minimises its risk at the radius "
    "1 exactly when $Cg$ minimises the hinge risk at the radius $C$.",
    where="Claim 1, in Section 6",
    note="A vector of the feature space is its length r times a unit vector, and the real numbers u name the unit "
    "vectors. F(u) is the inner product of that one with the embedded point, and Y is the label. So g is r F(u) + b, "
    "and it is feasible for the one program exactly when C g is for the other.",
)
dls.claim(
    "margin_surrogate_equivalence.only_if",
    SOLVES_2,
    over=PROGRAMS,
    given=SOLVES_5,
    title="If g solves Program (5), then C g solves Program (2)",
    proof=[
        rescaling(("r", "u", "b"), ("C*r", "u", "C*b")),
        rescaling(("(s/C)", "v", "c/C"), ("s", "v", "c")),
        have(SOLVES_5, name="least"),
        use("least", s="s/C", c="c/C"),
    ],
)
dls.claim(
    "margin_surrogate_equivalence.if",
    SOLVES_5,
    over=PROGRAMS,
    given=SOLVES_2,
    title="If C g solves Program (2), then g solves Program (5)",
    proof=[
        rescaling(("r", "u", "b"), ("C*r", "u", "C*b")),
        have(SOLVES_2, name="least"),
        use("least", s="C*s", c="C*c"),
        rescaling(("s", "v", "c"), ("C*s", "v", "C*c")),
    ],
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
