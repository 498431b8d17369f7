"""The conditional gradient method, with an exact oracle (Section 2.5) and an approximate one (Appendix B).

The paper works in a Hilbert space, and these claims in R^n for every n. The iterates up to any step, their targets and
the point of comparison span such a space, on which J is as convex and as smooth, with the projected gradient.
"""

from fractions import Fraction
from itertools import islice

import numpy as np

from theory_checks import have, holds, induction, let, use
from theory_checks.maths.conditional_gradient import SquaredLoss, conditional_gradient

from ..instances import exact
from .notation import bach

STEPS = np.arange(1, 7)
IN_R_N = "The Hilbert space is R^n, for every n: the functions that occur up to step t span such a space."
BALL = ["n in 1..oo", "gamma1 in reals^n -> reals", "delta in (0, oo)"]
ITERATES = ["f, target in 0..oo -> reals^n", "rho in 0..oo -> [0, 1]"]
OBJECTIVE = ["L in (0, oo)", "J in reals^n -> reals"]
WITHIN_THE_BALL = [
    "Convex(gamma1)",
    "gamma1(f[0]) <= delta",
    "ForAll(k in 0..oo, gamma1(target[k]) <= delta)",
    "ForAll(k in 0..oo, f[k + 1] == (1 - rho[k])*f[k] + rho[k]*target[k])",
]
# Both the step 2/(k+2) and a line search meet this.
GOOD_STEPS = "ForAll(k in 0..oo, J(f[k + 1]) <= J((1 - 2/(k + 2))*f[k] + 2/(k + 2)*target[k]))"
METHOD = [
    "Convex(J)",
    "Smooth(J, L)",
    *WITHIN_THE_BALL,
    "ForAll(k in 0..oo, ForAll(u in reals^n,"
    " Implies(gamma1(u) <= delta, dot(target[k], grad(J, f[k])) <= dot(u, grad(J, f[k])))))",
    GOOD_STEPS,
    "gamma1(h) <= delta",
]
# A run that meets all the conditions: it rests at the end of [-1, 1] where J(x) = x is least.
AT_REST = {
    **dict.fromkeys(("n", "delta", "L", "t"), 1),
    **dict.fromkeys(("f", "target"), "Lambda(k, [-1])"),
    "gamma1": "Lambda(x, norm(x))",
    "rho": "Lambda(k, 1)",
    "J": "Lambda(x, x[1])",
    "h": "[0]",
}

bach.claim(
    "fw_step_size",
    "0 <= 2/(t + 1) <= 1",
    over="t in 0..oo",
    where="Section 2.5",
    title="The step is 2/(t+1), from t = 0",
    note="The step suits t counted from 1, and the recursion counts from 0.",
).erratum(
    cause="misprint",
    effect="The first iterate can leave the ball. The rate holds with the corrected step.",
    misprint=True,
    rank="breaks",
    derived=True,
).correct("0 <= 2/(t + 2) <= 1", title="The step is 2/(t+2)")

bach.claim(
    "fw_iterates",
    "gamma1(f[t]) <= delta",
    over=[*BALL, *ITERATES, "t in 0..oo"],
    given=WITHIN_THE_BALL,
    where="Section 2.5",
    title="The iterates stay in the ball",
    proof=[
        have(
            "gamma1(w) <= delta",
            over=["s in [0, 1]", "u, v, w in reals^n"],
            given=["gamma1(u) <= delta", "gamma1(v) <= delta", "w == (1 - s)*u + s*v"],
            name="segment",
        ),
        induction("t"),
        use("segment", s="rho[t]", u="f[t]", v="target[t]", w="f[t + 1]"),
    ],
)
bach.claim(
    "fw_one_step",
    "J((1 - rho)*f + rho*target) - J(h) <= (1 - rho)*(J(f) - J(h)) + rho**2 * L*D**2/2",
    over=["n in 1..oo", *OBJECTIVE, "D in [0, oo)", "rho in [0, 1]", "f, target, h in reals^n"],
    given=["Convex(J)", "Smooth(J, L)", "dot(target, grad(J, f)) <= dot(h, grad(J, f))", "norm(target - f) <= D"],
    where="Section 2.5",
    title="One step shrinks the gap by the factor 1 - ρ, up to a term in ρ²",
)
bach.claim(
    "fw_recursion",
    "gap[t] <= 2*C/(t + 2)",
    over=["C in [0, oo)", "gap in 0..oo -> reals", "t in 1..oo"],
    given="ForAll(k in 0..oo, gap[k + 1] <= (1 - 2/(k + 2))*gap[k] + (2/(k + 2))**2 * C/2)",
    where="Section 2.5",
    title="With ρ = 2/(k+2), such steps give the rate 1/t",
)
bach.claim(
    "fw_rate",
    "J(f[t]) - J(h) <= 2*L*D**2/(t + 1)",
    over=[*BALL, *ITERATES, *OBJECTIVE, "h in reals^n", "D in [0, oo)", "t in 1..oo"],
    given=[*METHOD, "ForAll(u, v in reals^n, Implies(gamma1(u) <= delta and gamma1(v) <= delta, norm(u - v) <= D))"],
    witness=AT_REST | {"D": 2},
    where="Section 2.5",
    title="For every smooth convex J, the gap is at most 2LD²/(t+1), on a ball of diameter D",
    uses=["fw_step_size", "dual_norm"],
    note=f"{IN_R_N} h is any point of the ball. Each step does as well as the corrected one, 2/(k+2), as a line "
    "search does too. The bound starts at t = 1.",
    proof=[
        have(
            "J(f[k + 1]) - J(h) <= (1 - 2/(k + 2))*(J(f[k]) - J(h)) + (2/(k + 2))**2 * L*D**2/2",
            over="k in 0..oo",
            proof=[
                use("fw_iterates", t="k"),
                "gamma1(target[k]) <= delta",
                use("fw_one_step", rho="2/(k + 2)", f="f[k]", target="target[k]"),
                "J(f[k + 1]) <= J((1 - 2/(k + 2))*f[k] + 2/(k + 2)*target[k])",
            ],
        ),
        use("fw_recursion", C="L*D**2", gap="Lambda(k, J(f[k]) - J(h))"),
        "2*L*D**2/(t + 2) <= 2*L*D**2/(t + 1)",
    ],
)


def gaps(atoms, target, start, rule, oracle=None):
    """Half the mean squared distance to the target after each step, over the hull of ±atoms. Here L = 1."""
    corners, loss = np.vstack([atoms, -atoms]), SquaredLoss(target)
    iterates = conditional_gradient(loss, oracle or (lambda g: corners[np.argmax(corners @ g)]), start, rule)
    return [loss(iterate.point) for iterate in islice(iterates, len(STEPS))]


@bach.property(
    "fw_rate_radius",
    examples={"target": Fraction(9, 10), "start": 1},
    where="Section 2.5",
    title="The rate in terms of the radius of the ball",
    uses="fw_rate",
    note="The instance has one unit on one input, with L = r = δ = 1, and the corrected step 2/(t+2).",
)
def fw_rate_radius(target, start):
    """The gap is at most 2Lr²δ²/(t+1), where r bounds the L2 norm of the units."""
    return holds("gap <= 2/(t + 1)", gap=gaps(exact([[1]]), exact([target]), exact([start]), "plain"), t=STEPS)


fw_rate_radius.erratum(cause="factor_two", effect="A factor 4. The rate O(1/t) stands.", rank="changes")
RADIUS = "ForAll(u in reals^n, norm(u) <= r*gamma1(u))"
bach.claim(
    "fw_rate_radius.corrected",
    "J(f[t]) - J(h) <= 8*L*r**2*delta**2/(t + 1)",
    over=[*BALL, *ITERATES, *OBJECTIVE, "h in reals^n", "r in (0, oo)", "t in 1..oo"],
    given=[*METHOD, RADIUS],
    witness=AT_REST | {"r": 1},
    where="Section 2.5",
    title="The ball has diameter 2rδ, so the gap is at most 8Lr²δ²/(t+1)",
    uses="fw_norm_bound",
    note=IN_R_N,
    proof=[
        have(
            "norm(u - v) <= 2*r*delta",
            over="u, v in reals^n",
            given=["gamma1(u) <= delta", "gamma1(v) <= delta"],
            proof=[
                "norm(u) <= r*gamma1(u) <= r*delta",
                "norm(v) <= r*gamma1(v) <= r*delta",
                "norm(u - v) <= norm(u) + norm(v)",
            ],
        ),
        use("fw_rate", D="2*r*delta"),
    ],
)

MIXTURE = ["n in 1..oo", "Phi in random reals^n", "mass in [0, oo)"]
SIGNED_UNIT = "A signed measure is its total mass and the law of Φ, a unit with a sign."
bach.claim(
    "fw_norm_bound",
    "norm(mass*Expect(Phi)) <= r*mass",
    over=[*MIXTURE, "r in [0, oo)"],
    given="norm(Phi) <= r",
    where="Section 2.5",
    title="|f| ≤ r γ1(f), where r bounds the norm of the units",
    scope="finitely many inputs, and any measure",
    note=SIGNED_UNIT,
    proof=["norm(Expect(Phi)) <= Expect(norm(Phi)) <= r", "norm(mass*Expect(Phi)) == mass*norm(Expect(Phi))"],
)

bach.parts(
    "dual_norm",
    "The largest <f, g> over γ1(f) <= δ is δ times the largest |<φ_v, g>|.",
    where="Equations (1) and (2)",
    scope="finitely many inputs, as in Equation (2), and any measure",
)
bach.claim(
    "dual_norm.bound",
    "dot(mass*Expect(Phi), g) <= delta*best",
    over=[*MIXTURE, "delta in [mass, oo)", "g in reals^n", "best in [0, oo)"],
    given="Abs(dot(Phi, g)) <= best",
    where="Equation (2)",
    note=SIGNED_UNIT,
    proof=["dot(Expect(Phi), g) == Expect(dot(Phi, g)) <= best", "mass*dot(Expect(Phi), g) <= mass*best <= delta*best"],
)
bach.claim(
    "dual_norm.attained",
    "dot(delta*sign(dot(phi, g))*phi, g) == delta*Abs(dot(phi, g))",
    over=["n in 1..oo", "delta in [0, oo)", "phi, g in reals^n"],
    where="Equation (2)",
)

bach.claim(
    "finite_neuron_l2_rate",
    "norm(f[t] - h)**2 <= 16*r**2*delta**2/(t + 1)",
    over=[*BALL, *ITERATES, "J in reals^n -> reals", "h in reals^n", "r in (0, oo)", "t in 1..oo"],
    given=[*METHOD[:1], "Smooth(J, 1)", *METHOD[2:], RADIUS, "ForAll(u in reals^n, J(u) == norm(u - h)**2/2)"],
    witness={
        **{x: value for x, value in AT_REST.items() if x != "L"},
        "J": "Lambda(x, (x[1] + 1)**2/2)",
        "h": "[-1]",
        "r": 1,
    },
    where="Sections 2.5 and 4.1",
    title="After t steps, each of which adds one unit, a function h with γ1(h) ≤ δ has squared error O(δ²/t)",
    note=f"{IN_R_N} The paper gives the order; the constant 16 comes from the corrected rate.",
    proof=[use("fw_rate_radius.corrected", L=1), "J(f[t]) == norm(f[t] - h)**2/2", "J(h) == norm(h - h)**2/2"],
)

bach.claim(
    "fw_smoothing_rate",
    "epsilon + 1/(epsilon*t) >= 2/sqrt(t) and 1/sqrt(t) + 1/((1/sqrt(t))*t) == 2/sqrt(t)",
    over=["t in 1..oo", "epsilon in (0, oo)"],
    where="Section 2.5",
    title="Smoothing a loss by ε = 1/√t gives the rate 1/√t, and no ε does better",
    uses="fw_rate",
    scope="the balance of the smoothing error ε against the gap for L = 1/ε",
)

bach.claim(
    "approx_fw_direction",
    "delta*found <= -(delta/kappa)*best",
    over=["delta in (0, oo)", "kappa in [1, oo)", "found in [0, oo)", "best in [found, kappa*found]"],
    where="Appendix B",
    title="The target is -δ times the oracle's answer at -J'",
    note="The minus sign is applied twice. found is the product of the oracle's answer with -J', and best the "
    "largest such product on the unit ball. The left side is the product of J' with the target, printed as -δ"
    " times the answer.",
).erratum(
    cause="misprint",
    effect="The target lies uphill, and the line search can stall.",
    misprint=True,
    rank="breaks",
    derived=True,
).correct(
    "-delta*found <= -(delta/kappa)*best",
    note="The target is +δ times the oracle's answer at -J'.",
    title="The target is +δ times that answer",
)

bach.define("half_square(h, y) = (h - y)**2 / 2")
bach.claim(
    "approx_fw_convexity",
    "half_square(h, y) >= half_square(Min(y, radius), y) + (h - y)*(Min(y, radius) - h)",
    over=["y in [0, oo)", "radius in (0, oo)", "h in reals"],
    witness={"y": 1, "radius": "1/2", "h": 1},
    where="Appendix B",
    title="By convexity, J(h) ≥ J(h*) + <J'(h), h* - h>, for the minimiser h* on the smaller ball",
    scope="J(h) = (h - y)²/2 on the line",
    note="The two values of J are swapped. The minimiser on the smaller ball is Min(y, radius).",
).erratum(cause="misprint", effect="None: the next line is right.", misprint=True, derived=True).correct(
    "J(best) >= J(h) + dot(grad(J, h), best - h)",
    over=["n in 1..oo", "J in reals^n -> reals", "h, best in reals^n"],
    given="Convex(J)",
    title="J(h*) ≥ J(h) + <J'(h), h* - h>",
    scope="",
)

APPROXIMATE = [*BALL, "kappa in [1, oo)", *OBJECTIVE, "h in reals^n"]
SMOOTH_IN_A_NORM = [
    "Convex(J)",
    "ForAll(c in reals, ForAll(u in reals^n, gamma1(c*u) == Abs(c)*gamma1(u)))",
    "ForAll(u, v in reals^n, gamma1(u - v) <= gamma1(u) + gamma1(v))",
    "ForAll(u in reals^n, 0 <= gamma1(u))",
    "ForAll(u, v in reals^n, Implies(gamma1(u) <= delta,"
    " J(v) <= J(u) + dot(grad(J, u), v - u) + L/2*gamma1(u - v)**2))",
    "gamma1(h) <= delta/kappa",
]


def oracle(answer, point):
    return (
        "ForAll(u in reals^n, Implies(gamma1(u) <= 1,"
        f" dot(u, -grad(J, {point})) <= kappa*dot({answer}, -grad(J, {point}))))"
    )


bach.claim(
    "approx_fw_recursion",
    "J((1 - rho)*f + rho*delta*answer) - J(h) <= (1 - rho)*(J(f) - J(h)) + 2*L*rho**2*delta**2",
    over=[*APPROXIMATE, "rho in [0, 1]", "f, answer in reals^n"],
    given=[*SMOOTH_IN_A_NORM, "gamma1(f) <= delta", "gamma1(answer) == 1", oracle("answer", "f")],
    witness={
        **{x: AT_REST[x] for x in ("n", "gamma1", "delta", "L", "J", "h")},
        "kappa": 1,
        "rho": 1,
        "f": "[-1]",
        "answer": "[-1]",
    },
    where="Appendix B, Equation (7)",
    title="One approximate step shrinks the gap to the ball of radius δ/κ",
    uses=["approx_fw_direction"],
    note="γ1 is any norm, and h any point of the smaller ball. Two lines of the printed derivation drop a factor ρ "
    "from one term; the result is right.",
    proof=[
        let(g="grad(J, f)", w="(1 - rho)*f + rho*delta*answer"),
        "gamma1(kappa/delta*h) == Abs(kappa/delta)*gamma1(h)",
        "gamma1(kappa/delta*h) <= 1",
        "dot(kappa/delta*h, -g) <= kappa*dot(answer, -g)",
        "rho*delta*dot(answer, g) <= rho*dot(h, g)",
        "gamma1(delta*answer) == Abs(delta)*gamma1(answer)",
        "0 <= gamma1(f - delta*answer) <= gamma1(f) + gamma1(delta*answer)",
        "gamma1(f - delta*answer) <= 2*delta",
        "gamma1(f - w) == gamma1(rho*(f - delta*answer)) == Abs(rho)*gamma1(f - delta*answer)",
        have(
            "L/2*b**2 <= 2*L*rho**2*delta**2",
            over=["a in [0, 2*delta]", "b in reals"],
            given="b == Abs(rho)*a",
            name="square",
        ),
        use("square", a="gamma1(f - delta*answer)", b="gamma1(f - w)"),
        "J(w) <= J(f) + dot(grad(J, f), w - f) + L/2*gamma1(f - w)**2",
        use("approx_fw_convexity.corrected", h="f", best="h"),
        "rho*(J(f) + dot(g, h - f)) <= rho*J(h)",
        "dot(g, w - f) == rho*delta*dot(answer, g) - rho*dot(f, g)",
        "rho*(J(f) + dot(g, h - f)) == rho*J(f) + rho*dot(h, g) - rho*dot(f, g)",
        "J(w) - J(h) <= J(f) - rho*J(f) + rho*J(h) - J(h) + 2*L*rho**2*delta**2",
    ],
)


def approximate_gaps(target, kappa):
    """The gaps to the ℓ1 ball of radius 1/κ, from t = 0, when the oracle gives the worst corner that it may.

    The loss is |h - target|²/(2n), so L = 1/n, and δ = 1.
    """
    axes = exact(np.eye(len(target), dtype=int).tolist())
    corners, loss = np.vstack([axes, -axes]), SquaredLoss(target)

    def worst(g):
        return min((corner for corner in corners if kappa * (corner @ g) >= np.abs(g).max()), key=lambda c: c @ g)

    totals = np.cumsum(sorted(np.abs(target), reverse=True))
    threshold = max(0, *((total - Fraction(1, kappa)) / count for count, total in enumerate(totals, 1)))
    least = loss(target - np.clip(target, -threshold, threshold))
    return np.array([loss(0 * target), *gaps(axes, target, 0 * target, "line search", worst)]) - least


@bach.property(
    "approx_fw_rate",
    examples={"target": [Fraction(1, 2), Fraction(1, 2)], "rho": Fraction(1, 10)},
    where="Appendix B",
    title="The rate of the approximate method",
    uses="approx_fw_recursion",
    note="The step ρ is left in the final bound. Without it the constant is 4, where the recursion gives 8; we "
    "know no instance that needs the 8. The instance here is on the ℓ1 ball of the plane, with δ = κ = 1 and "
    "L = 1/2.",
)
def approx_fw_rate(target, rho):
    """The gap to the ball of radius δ/κ is at most 4Lρ²δ²/t, for ρ in [0, 1]."""
    return holds("gap <= 4*L*rho**2/t", gap=approximate_gaps(exact(target), 1)[1:], L=Fraction(1, 2), rho=rho, t=STEPS)


approx_fw_rate.erratum(
    cause="slip",
    effect="The rate O(1/t) stands.",
    rank="changes",
)
bach.claim(
    "approx_fw_rate.corrected",
    "J(f[t]) - J(h) <= 8*L*delta**2/(t + 2)",
    over=[*APPROXIMATE, "f, answer in 0..oo -> reals^n", "rho in 0..oo -> [0, 1]", "t in 1..oo"],
    given=[
        *SMOOTH_IN_A_NORM,
        "Convex(gamma1)",
        "gamma1(f[0]) <= delta",
        "ForAll(k in 0..oo, gamma1(answer[k]) == 1)",
        f"ForAll(k in 0..oo, {oracle('answer[k]', 'f[k]')})",
        "ForAll(k in 0..oo, f[k + 1] == (1 - rho[k])*f[k] + rho[k]*delta*answer[k])",
        GOOD_STEPS.replace("target[k]", "delta*answer[k]"),
    ],
    witness={**{x: value for x, value in AT_REST.items() if x != "target"}, "kappa": 1, "answer": "Lambda(k, [-1])"},
    where="Appendix B",
    title="The gap is at most 8Lδ²/(t+2) for t ≥ 1",
    note=f"{IN_R_N} γ1 is any norm, and h any point of the ball of radius δ/κ.",
    proof=[
        have(f"ForAll(k in 0..oo, {oracle('answer[k]', 'f[k]')})", name="oracle"),
        have(
            "gamma1(delta*answer[k]) <= delta",
            over="k in 0..oo",
            proof=["gamma1(answer[k]) == 1", "gamma1(delta*answer[k]) == Abs(delta)*gamma1(answer[k])"],
        ),
        have(
            "J(f[k + 1]) - J(h) <= (1 - 2/(k + 2))*(J(f[k]) - J(h)) + (2/(k + 2))**2 * 4*L*delta**2/2",
            over="k in 0..oo",
            proof=[
                use("fw_iterates", target="Lambda(j, delta*answer[j])", t="k"),
                use("oracle"),
                use("approx_fw_recursion", rho="2/(k + 2)", f="f[k]", answer="answer[k]"),
                "J(f[k + 1]) <= J((1 - 2/(k + 2))*f[k] + 2/(k + 2)*delta*answer[k])",
            ],
        ),
        use("fw_recursion", C="4*L*delta**2", gap="Lambda(k, J(f[k]) - J(h))"),
    ],
)
