"""The conditional gradient method, with an exact oracle (Section 2.5) and an approximate one (Appendix B)."""

from fractions import Fraction
from itertools import islice, pairwise

import numpy as np
from hypothesis import strategies as st
from scipy.optimize import linprog

from theory_checks import holds
from theory_checks.maths.conditional_gradient import SquaredLoss, conditional_gradient

from ..instances import exact, matrices, vectors
from .notation import bach

# By smoothness, the gap after a step rho; curvature is L times the squared diameter.
bach.define("gap_after_step(gap, rho, curvature) = (1 - rho)*gap + rho**2 * curvature / 2")

SIZES = ["L in (0, oo)", "delta in (0, oo)"]
INDUCTION = "the induction on t, from the bound that smoothness gives for one step; at t = 0 it is the base case"
STEPS = np.arange(1, 7)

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
    "fw_rate",
    "gap_after_step(2*L*D**2/(t + 1), 2/(t + 2), L*D**2) <= 2*L*D**2/(t + 2)",
    over=["t in 0..oo", "L in (0, oo)", "D in (0, oo)"],
    where="Section 2.5",
    title="The gap is at most 2LD²/(t+1), for a ball of diameter D",
    uses=["fw_step_size", "dual_norm"],
    scope=INDUCTION,
)


def gaps(atoms, target, start, rule, oracle=None):
    """Half the mean squared distance to the target after each step, over the hull of ±atoms. Here L = 1."""
    corners, loss = np.vstack([atoms, -atoms]), SquaredLoss(target)
    iterates = conditional_gradient(loss, oracle or (lambda g: corners[np.argmax(corners @ g)]), start, rule)
    return [loss(iterate.point) for iterate in islice(iterates, len(STEPS))]


def gaps_inside_ball(units, eta, rule):
    """The gaps for a target inside the ball, starting from the first unit; then r² and δ."""
    delta = max(sum(map(abs, eta)), 1)
    features = exact(units)
    squared_radius = (features**2).mean(axis=1).max()
    return gaps(delta * features, exact(eta) @ features, delta * features[0], rule), squared_radius, delta


RUNS = {"units": matrices(4, 3), "eta": vectors(4), "rule": st.sampled_from(["plain", "line search"])}
# The first plain step crosses the whole ball, away from a target close to the start.
OVERSHOOT = {"units": [[1, 1, 1]] * 4, "eta": [3, 3, 3, -1], "rule": "plain"}
QUADRATICS = "squared distances, four units on three inputs, six steps"


@bach.property("fw_rate.instances", over=RUNS, examples=OVERSHOOT, runs=30, where="Section 2.5", scope=QUADRATICS)
def fw_rate(units, eta, rule):
    """Exact runs of both rules meet the rate. The ball's diameter is 2rδ."""
    found, squared_radius, delta = gaps_inside_ball(units, eta, rule)
    yield holds("gap <= 2*D2/(t + 1)", gap=found, D2=4 * squared_radius * delta**2, t=STEPS)
    yield holds("first <= gap_after_step(0, 1, D2)", first=found[0], D2=4 * squared_radius * delta**2)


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
bach.claim(
    "fw_rate_radius.corrected",
    "gap_after_step(8*L*r**2*delta**2/(t + 1), 2/(t + 2), L*(2*r*delta)**2) <= 8*L*r**2*delta**2/(t + 2)",
    over=["t in 0..oo", *SIZES, "r in (0, oo)"],
    where="Section 2.5",
    title="The ball has diameter 2rδ, so the gap is at most 8Lr²δ²/(t+1)",
    uses="fw_rate",
    scope=INDUCTION,
)


@bach.property(
    "dual_norm",
    over={"units": matrices(5, 3), "g": vectors(3), "delta": st.integers(1, 4)},
    where="Equations (1) and (2)",
    scope="five units on three inputs",
)
def dual_norm(units, g, delta):
    """The largest <f, g> over γ1(f) <= δ is δ times the largest |<φ_v, g>|."""
    correlations = np.dot(units, g) / 3
    program = linprog(np.concatenate([-correlations, correlations]), A_ub=np.ones((1, 10)), b_ub=[delta])
    return holds("largest == delta*best", largest=-program.fun, delta=delta, best=np.abs(correlations).max())


@bach.property(
    "finite_neuron_l2_rate",
    over=RUNS,
    examples=OVERSHOOT,
    runs=30,
    where="Sections 2.5 and 4.1",
    uses="fw_rate_radius",
    scope=QUADRATICS,
    note="The paper gives the order; the constant 16 comes from the corrected rate.",
)
def finite_neuron_l2_rate(units, eta, rule):
    """t units approximate g with squared L2 error at most 16 r² γ1(g)²/(t+1)."""
    found, squared_radius, delta = gaps_inside_ball(units, eta, rule)
    return holds("2*gap <= 16*r2*delta**2/(t + 1)", gap=found, r2=squared_radius, delta=delta, t=STEPS)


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
    "half_square(Min(y, radius), y) >= half_square(h, y) + (h - y)*(Min(y, radius) - h)",
    title="J(h*) ≥ J(h) + <J'(h), h* - h>",
)

bach.claim(
    "approx_fw_recursion",
    "gap - rho*descent + L*(rho*distance)**2/2 <= (1 - rho)*gap + 2*L*rho**2*delta**2",
    over=[*SIZES, "rho in [0, 1]", "gap in reals", "descent in [gap, oo)", "distance in [0, 2*delta]"],
    where="Appendix B, Equation (7)",
    title="One approximate step shrinks the gap to the ball of radius δ/κ",
    uses=["approx_fw_direction", "approx_fw_convexity"],
    scope="the step from Equation (7), given that the target descends by at least the gap and lies within 2δ",
    note="Two lines of the printed derivation drop a factor ρ from one term; the result is right.",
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


APPROXIMATE_RUNS = {"quarters": vectors(3, 4), "kappa": st.integers(1, 3)}
WORST_ORACLE = "squared distances on the ℓ1 ball of R³, with the worst corner that the oracle may return"


@bach.property("approx_fw_recursion.instances", over=APPROXIMATE_RUNS, runs=20, where="Appendix B", scope=WORST_ORACLE)
def approx_fw_recursion(quarters, kappa):
    """Exact runs obey the recursion at ρ = 0, 1/4, ..., 1, and the corrected rate."""
    found = approximate_gaps(exact(quarters, 4), kappa)
    for before, after in pairwise(found):
        yield holds("after <= (1 - rho)*before + 2*rho**2/3", before=before, after=after, rho=exact(range(5), 4))
    yield holds("gap <= 8/(3*(t + 2))", gap=found[1:], t=STEPS)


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
    "gap_after_step(8*L*delta**2/(t + 2), 2/(t + 2), L*(2*delta)**2) <= 8*L*delta**2/(t + 3)",
    over=["t in 0..oo", *SIZES],
    where="Appendix B",
    title="The gap is at most 8Lδ²/(t+2) for t ≥ 1",
    uses="approx_fw_recursion",
    scope=INDUCTION,
)
