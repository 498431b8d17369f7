"""Surrogate losses: Sections 1.2, 2 and 3, and the steps of Section 5.5 that concern the loss alone."""

from theory_checks import apply, have, use

from .notation import (
    ABOVE_TANGENT,
    FALLING_SURROGATE,
    IS_A_SURROGATE,
    LOSS,
    MARGINS,
    VALUE_AT_X,
    dls,
    for_each_loss,
)

dls.claim(
    "hinge_sandwich",
    "zero_one(x) <= hinge(x/gamma) <= (1 + 2/gamma) * margin_loss(gamma, x)",
    over=[MARGINS, "x in [-2, 2]"],
    where="Section 1.2",
)

dls.parts(
    "svm_ratio",
    "The SVM of radius 1/γ has 0-1 error at most (1 + 2/γ) times the best margin error.",
    where="Section 1.2, program (1)",
    uses="hinge_sandwich",
    scope="that each halfspace has a feasible rival whose hinge loss is within that factor of its margin loss",
    note="Here u = y <w, x>, and c = y b. A halfspace with |b| > 1 is rivalled by the constant sign(b).",
)
dls.claim(
    "svm_ratio.small_offset",
    "hinge((u + c)/gamma) <= (1 + 2/gamma) * margin_loss(gamma, u + c)",
    over=[MARGINS, "u in [-1, 1]", "c in [-1, 1]"],
)
dls.claim(
    "svm_ratio.large_offset",
    "hinge(sign(c)) <= (1 + 2/gamma) * margin_loss(gamma, u + c)",
    over=[MARGINS, "u in [-1, 1]", "c in reals"],
    given="c > 1 or c < -1",
)

dls.claim(
    "regularised_norm",
    "w**2 / C**2 <= 2 and w <= 2*C",
    over=["C in (0, oo)", "w in [0, oo)", "risk in [0, oo)"],
    given="w**2 / C**2 + risk <= hinge(0) + 1",
    where="Section 1.2, program (3)",
    note="w is the norm of a point within 1 of the optimum, which is at most the value of the zero function.",
)

dls.parts(
    "surrogate_examples",
    "The absolute, squared, logistic and hinge losses are convex, and at least the 0-1 loss.",
    where="Section 2, Definition 2.1",
    note="For a continuous function, convexity at midpoints is convexity.",
)
for_each_loss(
    "surrogate_examples",
    "{l}(x) >= zero_one(x) and {l}((x + z)/2) <= ({l}(x) + {l}(z))/2",
    losses=["hinge", "absolute", "squared"],
    over=["x in reals", "z in reals"],
)
dls.claim(
    "surrogate_examples.logistic",
    "logistic(x) >= zero_one(x) and Derivative(logistic(x), (x, 2)) >= 0",
    over="x in reals",
)

dls.parts("surrogate_slopes", "Each of the four examples falls at 0, as the proofs assume.", where="Section 5.5")
for_each_loss("surrogate_slopes", "Limit(({l}(x) - {l}(0))/x, x, 0, '+') == {a}")

dls.claim(
    "loss_dominates_zero_one",
    "Prob(U <= 0) <= Expect(l(U))",
    over=["l in reals -> reals", "U in random reals"],
    given=IS_A_SURROGATE[1],
    where="Section 3",
    title="The 0-1 risk of a function is at most its surrogate risk",
    note="U is the function's value times the label.",
    proof=[have(IS_A_SURROGATE[1], name="surrogate"), use("surrogate", t="U")],
)

dls.define("flat(x) = Max(1, 1 - x)")
dls.claim(
    "flat_loss_example",
    "flat(x) >= zero_one(x) and flat(x) >= flat(0) and flat(Abs(x)) == flat(0)",
    over="x in reals",
    where="Section 5.5",
    note="As a maximum of two lines it is convex. So it is a surrogate, least at 0 and with right slope 0 there.",
)
dls.claim(
    "flat_loss_reduction",
    "x <= 0",
    over="x in reals",
    given="flat(x) <= flat(0)",
    witness={"x": 1},
    where="Section 5.5",
    title="A loss that does not fall at 0 mislabels a single positive point",
    uses="flat_loss_example",
    note="x is the value of a minimiser at the point, for the surrogate max(1, 1 - x).",
).erratum(
    cause="hypothesis",
    effect="The results on learners should assume that the loss falls at 0, as all four examples do. Where its slope "
    "is 0, a small multiple of any halfspace is nearly optimal, so no constant 0-1 error can be forced.",
    rank="changes",
    derived=True,
).correct(
    over=["l0 in [1, oo)", "a in (0, oo)", *VALUE_AT_X],
    given=[ABOVE_TANGENT, "value <= l0"],
    title="A loss that rises at 0 mislabels a single positive point",
    uses=[],
    note="It holds for a slope a > 0. A minimiser's loss is at most l(0), and a convex loss lies above its tangent.",
)


def slope(x):
    return f"(l({x}) - l(0))/{x}"


SLOPES_RISE, TANGENT_BELOW = f"{slope('x')} <= {slope('y')}", "l(0) + a*u <= l(u)"
dls.claim(
    "right_slope",
    "Subgradient(l, 0, a)",
    over=LOSS,
    given=["Convex(l)", f"Limit({slope('t')}, t, 0, '+') == a"],
    where="Section 5.5",
    title="The right slope of a convex function at 0 is a subgradient",
    witness={"l": "Lambda(t, (1 - t)**2)", "a": -2},
    proof=[
        have(
            SLOPES_RISE,
            over="x, y in reals",
            given=["x != 0", "y > 0", "x < y"],
            name="chords",
            proof=[
                have(SLOPES_RISE, given="x < 0", proof=["Convex(l)", "(y - x)*l(0) <= y*l(x) - x*l(y)"]),
                have(SLOPES_RISE, given="x > 0", proof=["Convex(l)", "y*l(x) <= (y - x)*l(0) + x*l(y)"]),
            ],
        ),
        have(
            TANGENT_BELOW,
            over="u in reals",
            proof=[
                have(
                    TANGENT_BELOW,
                    given="u > 0",
                    proof=[
                        have(f"{slope('t')} <= {slope('u')}", over="t in (0, u)", proof=use("chords", x="t", y="u")),
                        apply("extrema.sup_limit_right", f=f"Lambda(t, {slope('t')})", a=0, b="u", c=slope("u")),
                        f"a <= {slope('u')}",
                    ],
                ),
                have(
                    TANGENT_BELOW,
                    given="u < 0",
                    proof=[
                        have(f"{slope('u')} <= {slope('t')}", over="t in (0, 1)", proof=use("chords", x="u", y="t")),
                        apply("extrema.inf_limit_right", f=f"Lambda(t, {slope('t')})", a=0, b=1, c=slope("u")),
                        f"{slope('u')} <= a",
                    ],
                ),
                have(TANGENT_BELOW, given="u == 0"),
            ],
        ),
    ],
)
dls.claim(
    "above_tangent",
    "l(t) >= l(0) + a*t and l(t) >= 0",
    over=[*LOSS, "t in reals"],
    given=IS_A_SURROGATE[1:],
    where="Section 5.5",
    title="A surrogate lies above its tangent at 0, and is not negative",
    proof=["l(t) >= l(0) + a*t", "l(t) >= zero_one(t)", "zero_one(t) >= 0"],
)
dls.claim(
    "fair_loss",
    "Abs(u) <= 2/Abs(a) * (l(u) + l(-u))/2",
    over=[*LOSS, "u in reals"],
    given=[*IS_A_SURROGATE[1:], "a != 0"],
    step_of=["Lemma 5.23", "Lemma 5.25"],
    title="Under a fair label, the loss of a value bounds its size",
    proof=[
        have("Abs(u) <= y/Abs(a)", "y in reals", ["a*u <= y", "-a*u <= y"], name="size", proof="Abs(a*u) <= y"),
        *(use("above_tangent", t=t) for t in ("0", "u", "-u")),
        use("size", y="l(u) + l(-u)"),
    ],
)
dls.claim(
    "noise_l1_bound",
    "Expect(Abs(f(X))) <= 2/Abs(a) * Expect((l(f(X)) + l(-f(X)))/2)",
    over=["d in 1..oo", *LOSS, "f in reals^d -> reals", "X in random reals^d"],
    given=[*IS_A_SURROGATE, "a != 0"],
    where="Lemma 5.23",
    uses="right_slope",
    title="Under fair labels, the L1 norm of a function is at most 2/|a| times its risk",
    note="X has the law μ, on the sphere or anywhere else. The mean on the right is the risk under the product of μ "
    "and a fair label. a is any subgradient of l at 0, such as the paper's right slope.",
    proof=have("Abs(u) <= 2/Abs(a) * (l(u) + l(-u))/2", over="u in reals", proof=use("fair_loss")),
)
dls.claim("noise_l1_bound.hinge", "(1 + Abs(x))/2 <= fair_hinge(x)", over="x in reals", where="Section 2.2")

dls.parts(
    "class_weight_choice",
    "Some weight θ < 1 makes the constant β beat every function that is at most α on the positive class.",
    step_of="Theorem 2.6",
    uses="surrogate_examples",
    note="A, B and Z are l(α), l(β) and l(-β). The outline's θ = 0.7 does not suit every loss.",
)
LOSS_VALUES = ["B in [0, oo)", "A in (B, oo)", "Z in [1, oo)"]
dls.claim(
    "class_weight_choice.weight",
    "0 < Z/(Z + A - B) < 1 and (theta <= Z/(Z + A - B) or (1 - theta)*Z + theta*B < theta*A)",
    over=[*LOSS_VALUES, "theta in (0, 1)"],
)
dls.claim(
    "class_weight_choice.small_noise",
    "lambda*Z + (1 - lambda)*((1 - theta)*Z + theta*B) < (1 - lambda)*theta*A",
    over=[*LOSS_VALUES, "theta in (0, 1)", "lambda in (0, 1)"],
    given="lambda*(theta*A + Z) < theta*A - (1 - theta)*Z - theta*B",
)
for_each_loss("class_weight_choice", "{l}(0.1) > {l}(1) and 0.1*{l}(-1) + 0.9*{l}(1) < 0.9*{l}(0.1)")

dls.claim(
    "constant_noise_loss",
    "delta >= 0 and (ahead + behind)/2 <= behind",
    over=[*FALLING_SURROGATE, "delta in reals", "ahead in [0, oo)", "behind in [0, oo)"],
    given=["ahead <= l0", "ahead >= l0 + a*delta", "behind >= l0 - a*delta"],
    step_of=["Theorem 2.7", "Theorem 3.1"],
    title="Under fair labels, a constant δ with l(δ) ≤ l(0) has risk at most l(-|δ|)",
    uses="surrogate_examples",
    note="The proof shows that its δ has l(δ) <= l(α/2) < l(0). Both values lie above the tangent at 0, of slope a.",
)
dls.parts(
    "constant_noise_examples",
    "The printed bound on the risk of a constant holds for the three Lipschitz examples.",
    step_of=["Theorem 2.7", "Theorem 3.1"],
)
for_each_loss(
    "constant_noise_examples",
    "({l}(u) + {l}(-u))/2 <= {l}(-u)",
    losses=["hinge", "absolute", "logistic"],
    over="u in [0, oo)",
)

dls.claim(
    "markov_sign_step",
    "Prob(G > 0) >= 1 - Expect(l(G))/l(0)",
    over=[*LOSS, "G in random reals"],
    given=[*IS_A_SURROGATE, "a < 0"],
    step_of=["Theorem 2.7", "Theorem 3.1"],
    title="P(G > 0) ≥ 1 - E l(G)/l(0)",
    proof=[
        have("Indicator(x > 0) >= 1 - y/z", ["x, y in reals", "z in [1, oo)"], ["y >= z + a*x", "y >= 0"], name="sign"),
        "l(0) >= zero_one(0) == 1",
        use("above_tangent", t="G"),
        use("sign", x="G", y="l(G)", z="l(0)"),
    ],
)

dls.define("tangent_loss(a, x) = Piecewise((a*x + 1, x <= 1/(-a)), (0, True))")
dls.parts(
    "hinge_reduction",
    "A surrogate with slope a < 0 at 0 lies above another with that slope, which is the hinge loss rescaled by |a|.",
    where="Section 5.5.3",
    uses="surrogate_examples",
    note="Convexity, and the slope at 0, follow from the rescaling.",
)
FALLING_LINE = ["a in (-oo, 0)", "x in reals"]
dls.claim("hinge_reduction.rescaled", "tangent_loss(a, x) == hinge(Abs(a)*x)", over=FALLING_LINE)
dls.claim("hinge_reduction.surrogate", "tangent_loss(a, x) >= zero_one(x)", over=FALLING_LINE)
dls.claim(
    "hinge_reduction.below",
    "tangent_loss(a, x) <= value",
    over=[*FALLING_SURROGATE, *VALUE_AT_X],
    given=ABOVE_TANGENT,
)
