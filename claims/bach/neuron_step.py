"""The step that adds a neuron: classification for α = 0, zonotopes for α = 1, duality beyond (Sections 3.2 to 3.4)."""

from itertools import combinations

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from scipy.optimize import minimize

from theory_checks import holds
from theory_checks.maths.ellipsoid import minimum_volume_ellipsoid
from theory_checks.maths.neuron_step import ExactStep
from theory_checks.maths.zonotopes import Zonotope, step_zonotopes

from ..instances import SOLVER_AGREES, matrices, vectors
from .notation import bach

# Of m positive and m negative examples, the half-space holds `hits` positive and `alarms` negative ones.
bach.define("error_rate(m, hits, alarms) = (m - hits + alarms) / (2*m)")
COUNTS = ["m in 1..oo", "hits in 0..m", "alarms in 0..m"]

bach.parts(
    "threshold_step_classification",
    "For α = 0 and balanced labels, the step minimises the error rate.",
    where="Section 3.2",
    uses="dual_norm",
)
bach.claim(
    "threshold_step_classification.objective",
    "hits - alarms == (2*m)/2 * (1 - 2*error_rate(m, hits, alarms))",
    over=COUNTS,
    where="Section 3.2",
    note="Of n = 2m examples, the half-space holds `hits` labelled 1 and `alarms` labelled -1.",
)
bach.claim(
    "threshold_step_classification.hard_instances",
    "hits - alarms <= 2*m*delta",
    over=[*COUNTS, "delta in (0, oo)"],
    given="error_rate(m, hits, alarms) >= 1/2 - delta",
    where="Section 3.2",
    note="The next sentence of the paper has nδ/2 for nδ, which is harmless as δ is arbitrary.",
)

bach.cited(
    "halfspace_hardness",
    "It is NP-hard to tell data on which some half-space errs at most ε from data on which all err at least 1/2 - δ.",
    source="Guruswami and Raghavendra (2009)",
    where="Section 3.2",
)
bach.cited(
    "relu_threshold_reduction",
    "Hardness for thresholds carries over to rectified linear units.",
    source="Livni, Shalev-Shwartz and Shamir (2014)",
    where="Section 3.3",
)
bach.claim(
    "step_np_hard",
    "n/2 * (1 - 2*epsilon) / kappa > n*delta",
    over=["n in 1..oo", "kappa in [1, oo)", "epsilon in (0, 1/4]", "delta in (0, 1/(5*kappa)]"],
    where="Sections 3.2, 3.3 and 5.5",
    title="A κ-approximate step would tell the two hard kinds of data apart",
    uses=["threshold_step_classification", "halfspace_hardness", "relu_threshold_reduction"],
    scope="the arithmetic of the reduction: for small ε and δ, a κ-approximation tells the two kinds of data apart",
)

bach.claim(
    "zonotope_support",
    "Sum(b[i]*u[i], (i, 1, n)) <= Sum(Max(u[i], 0), (i, 1, n)) == Sum(Indicator(u[i] > 0)*u[i], (i, 1, n))",
    over=["n in 1..oo", "u in reals^n", "b in [0, 1]^n"],
    where="Sections 3.3 and 4.1",
    title="Σ (t_i·z)₊ is the support function of the sum of the segments [0, t_i]",
    note="u_i is t_i·z, so the left side is the product of z with the point Σ b_i t_i.",
)


@bach.property(
    "relu_step_hausdorff",
    over={"inputs": matrices(5, 3), "y": vectors(5), "p": st.sampled_from([2, 1])},
    runs=25,
    where="Section 3.3",
    uses="zonotope_support",
    scope="five inputs in R³, with p = 1 and 2",
)
def relu_step_hausdorff(inputs, y, p):
    """The ReLU step is the ℓq Hausdorff distance between the zonotopes of the positive and the negative examples."""
    step, (plus, minus), q = ExactStep(inputs, p=p), step_zonotopes(inputs, y), 2 if p == 2 else np.inf
    excess = plus.excess(minus, q)
    yield holds(SOLVER_AGREES, left=excess.distance, right=step.maximise(y).correlation)
    yield holds(SOLVER_AGREES, left=plus.hausdorff_distance(minus, q), right=abs(step(y).correlation))
    if p == 2 and excess.distance > 1e-6:
        v = (excess.point - excess.nearest) / excess.distance
        yield holds("attained == distance", attained=plus.support(v) - minus.support(v), distance=excess.distance)


@bach.property(
    "zonotope_john_ellipsoid",
    over={"generators": matrices(5, 3)},
    runs=20,
    where="Section 3.3",
    scope="five segments in R³",
    note="The paper writes d for the dimension m, which is d + 1 for lifted inputs.",
)
def zonotope_john_ellipsoid(generators):
    """The smallest ellipsoid around a centred zonotope in R^m, shrunk by √m, lies inside it."""
    assume(np.linalg.matrix_rank(generators) == 3)
    zonotope = Zonotope(generators)
    ellipsoid = minimum_volume_ellipsoid(zonotope.vertices() - zonotope.centre, symmetric=True, tolerance=1e-11)
    facet_normals = np.array([np.cross(*pair) for pair in combinations(generators, 2)])
    return holds(
        "ellipsoid_reach / sqrt(3) <= zonotope_reach",
        ellipsoid_reach=np.linalg.norm(facet_normals @ np.linalg.inv(ellipsoid.transform), axis=1),
        zonotope_reach=zonotope.support(facet_normals) - facet_normals @ zonotope.centre,
    )


# b u - b^β/β, where 1/α + 1/β = 1.
bach.define("fenchel_term(b, u, alpha) = b*u - b**(alpha/(alpha - 1)) * (alpha - 1)/alpha")
bach.claim(
    "power_step_fenchel",
    "u**alpha/alpha == fenchel_term(Min(u, 1)**(alpha - 1), u, alpha)",
    over=["alpha in 2..oo", "u in (0, oo)"],
    witness={"alpha": 2, "u": 2},
    where="Equation (3)",
    title="In the dual of the step for α ≥ 2, b lies in the unit box",
    scope="one input",
    note="The boxes of the case α = 1 are carried over; the line before has the orthants. With one input, y = 1 "
    "and u = |z|_q, the best b in [0, 1] is Min(u, 1)^(α-1).",
).erratum(
    cause="misprint",
    effect="None.",
    misprint=True,
    derived=True,
).correct(
    "u**alpha/alpha == fenchel_term(u**(alpha - 1), u, alpha) and u**alpha/alpha >= fenchel_term(b, u, alpha)",
    over=["alpha in 2..oo", "u in (0, oo)", "b in [0, oo)"],
    title="b lies in the non-negative orthant",
    scope="the conjugate of u^α/α, which the derivation applies to each input",
)


@bach.property(
    "power_step_fenchel.corrected.instances",
    over={"inputs": matrices(4, 2), "other": st.lists(st.integers(0, 4), min_size=2, max_size=2)},
    runs=15,
    where="Equation (3)",
    scope="α = p = 2, with two positive and two negative examples in the plane",
)
def power_step_fenchel(inputs, other):
    """The max-min over the orthants is attained at b₊ = (T₊v)₊ for the best neuron v, and equals the step."""
    plus, minus = np.split(np.array(inputs), 2)
    neuron = ExactStep(inputs, alpha=2).maximise([1, 1, -1, -1])

    def inner_minimum(b_plus):
        # By duality this is a concave maximum over |v| <= 1, which is smooth where the minimum over b₋ is not.
        def negated(v):
            return np.sum(np.maximum(minus @ v, 0) ** 2) / 2 - v @ (b_plus @ plus)

        ball = {"type": "ineq", "fun": lambda v: 1 - v @ v}
        v = minimize(negated, np.zeros(2), constraints=ball, tol=1e-13).x
        return -negated(v / max(np.linalg.norm(v), 1)) - np.dot(b_plus, b_plus) / 2

    best = inner_minimum(np.maximum(plus @ neuron.direction, 0))
    yield holds(SOLVER_AGREES, left=best, right=neuron.correlation / 2)
    yield holds("elsewhere <= step", elsewhere=inner_minimum(np.array(other)), step=neuron.correlation / 2)


bach.parts(
    "relu_abs_identity",
    "The ReLU is an absolute value plus a linear function; its square is no such thing.",
    where="Section 3.4",
)
bach.claim("relu_abs_identity.linear", "2*Max(u, 0) == u + Abs(u)", over="u in reals", where="Section 3.4")
bach.claim(
    "relu_abs_identity.square",
    "Max(2*h, 0)**2 - 3*Max(h, 0)**2 + 3*Max(0, 0)**2 - Max(-h, 0)**2 != 0",
    over="h in (0, oo)",
    where="Section 3.4",
    note="A third difference, which would vanish for a multiple of u² plus an affine function.",
)
