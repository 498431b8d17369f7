"""Positively homogeneous units: their size, the choice of norm, and the lift from ball to sphere (Section 3)."""

from .notation import bach

# The ℓq norm of z/R = (x/R, 1), where t = |x|_q / R.
bach.define("lifted_norm(t, q) = (t**q + 1)**(1/q)")
SIZE = ["q in [2, oo)", "t in [0, 1]"]

bach.parts(
    "feature_bound",
    r"$\|z\|_q \le \sqrt2 R$, so the square of every unit is at most $2^\alpha$.",
    where="Section 3",
)
bach.claim(
    "feature_bound.input",
    "lifted_norm(t, q) <= sqrt(2)",
    over=SIZE,
    where="Section 3",
    note="t is |x|_q / R. For q = ∞ the left side is 1.",
)
bach.claim(
    "feature_bound.unit",
    "Max(dot(v, z), 0)**(2*alpha) <= 2**alpha",
    over=["d in 1..oo", "q in [2, oo)", "alpha in 0..oo", "v, z in reals^(d + 1)"],
    given=["norm(v, q/(q - 1)) <= 1", "norm(z, q) <= sqrt(2)"],
    where="Section 3",
    note="With R = 1.",
)

bach.claim(
    "l1_l2_comparison",
    "norm(v, 1) <= sqrt(m)*norm(v)",
    over=["m in 1..oo", "v in reals^m"],
    title="|v|_1 ≤ √m |v|_2 for a vector with m non-zero entries",
    where="Sections 3 and 5.3",
)

bach.claim(
    "gamma1_norm_equivalence",
    "Max(w*x + b, 0)**alpha <= d**(alpha/2) * (w**2 + b**2)**(alpha/2)",
    over=["d in 1..1", "alpha in 1..oo", "x in [-1, 1]", "w in reals", "b in reals"],
    witness={"d": 1, "alpha": 1, "x": 1, "w": 1, "b": 1},
    title="The norms γ1 for p in [1, 2] differ by a factor of at most d^(α/2)",
    where="Section 3",
    uses="dual_norm",
    note="With R = 1 the units for p = 1 are at most 1, so each value of a function is at most its γ1 for p = 1. "
    "The unit (wx + b)₊^α has γ1 at most (w² + b²)^(α/2) for p = 2.",
    scope="one unit in one dimension",
).erratum(cause="bias", effect="Constants only.", rank="changes", derived=True).correct(
    "norm(v)**alpha <= norm(v, p)**alpha <= (d + 1)**(alpha/2) * norm(v)**alpha",
    over=["d in 1..oo", "alpha in 0..oo", "p in [1, 2]", "v in reals^(d + 1)"],
    title="By a factor of at most (d+1)^(α/2)",
    uses=["dual_norm", "l1_l2_comparison"],
    note="v holds the d input weights and the bias.",
    scope="the cost of rescaling one unit, which bounds the ratio for every mixture",
)

BALL = ["R in (0, oo)", "r in [0, R]"]
bach.parts(
    "homogeneous_lift",
    r"Each unit on the ball is $(1 + \|x\|^2/R^2)^{\alpha/2}$ times the same unit at $(x, R)/\|(x, R)\|$, "
    r"which lies on the cap $a \ge 1/\sqrt2$; and the factor $a^\alpha$ undoes this lift.",
    where="Section 3",
)
bach.claim(
    "homogeneous_lift.unit",
    "(1 + r**2/R**2)**(alpha/2) * Max((s + b*R)/sqrt(r**2 + R**2), 0)**alpha == Max(s/R + b, 0)**alpha",
    over=[*BALL, "alpha in 1..oo", "s in reals", "b in reals"],
    where="Section 3",
    note="For the unit v = (w, b), with r = |x| and s = w·x. Both sides are linear in the measure.",
)
bach.claim(
    "homogeneous_lift.threshold",
    "sign((s + b*R)/sqrt(r**2 + R**2)) == sign(s/R + b)",
    over=[*BALL, "s in reals", "b in reals"],
    where="Section 3",
    note="The same for α = 0.",
)
bach.claim("homogeneous_lift.cap", "R/sqrt(r**2 + R**2) >= 1/sqrt(2)", over=BALL, where="Section 3")
bach.claim(
    "homogeneous_lift.inverse",
    "a**alpha * (1 + (1 - a**2)/a**2)**(alpha/2) == 1",
    over=["a in [1/sqrt(2), 1]", "alpha in 0..oo"],
    where="Section 3",
    note="At x = Rt/a, |x|²/R² is (1 - a²)/a², and the two factors cancel.",
)
