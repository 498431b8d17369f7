"""Convex relaxations of the step that adds a neuron (Sections 5.5 and 6).

A rank-one point enters each constraint only through the products t = v·z, so they are often the variables.
"""

import numpy as np
from hypothesis import assume

from theory_checks import holds
from theory_checks.maths.relaxations import direction_relaxation, joint_relaxation, sign_relaxation

from ..instances import circle, matrices, vectors
from .deviations import unit_average
from .notation import bach

PROBLEMS = {"inputs": matrices(4, 2), "y": vectors(4)}
FOUR_INPUTS = "four inputs in the plane, to the solver's accuracy"

bach.asymptotic(
    "relaxation_condition",
    "Abs(y)",
    "O",
    "1",
    over="y in reals",
    limit="y -> oo",
    where="Equation (6)",
    title="Some κ bounds the relaxed dual norm by κR/√n for a standard Gaussian y",
    uses="dual_norm",
    scope="one observation",
    note="The expectation over y is left out. With n = R = α = 1 the dual norm is at least |y|, and a Gaussian y "
    "passes every κ with positive probability.",
).erratum(
    cause="misprint",
    effect="None once the expectation is taken; without it, no family of units meets the condition.",
    misprint=True,
    derived=True,
)


@bach.property(
    "relaxation_condition.corrected",
    over={"inputs": matrices(5, 2)},
    runs=10,
    where="Equation (6)",
    scope="five inputs in the plane, with random signs for y",
)
def relaxation_condition(inputs):
    """In expectation over y the condition can be met: the ReLUs themselves meet it with κ = 2."""
    mean = unit_average(inputs, alpha=1, p=2)
    return holds("mean <= 2*R/sqrt(5)", mean=mean, R=np.linalg.norm(inputs, axis=1).max())


bach.parts(
    "sdp_rank_one",
    "For a unit v and V = vvᵀ, u = (v·z)₊ if and only if |Vz| <= 2u - v·z <= √(zᵀVz).",
    where="Section 6.1",
    uses="relu_abs_identity",
    note="Vz is (v·z)v.",
)
NEURONS = ["d in 1..oo", "v, z in reals^d"]
CONSTRAINTS = "norm(dot(v, z)*v) <= 2*{u} - dot(v, z) <= sqrt(dot(z, dot(v, z)*v))"
bach.claim("sdp_rank_one.necessary", CONSTRAINTS.format(u="Max(dot(v, z), 0)"), over=NEURONS, given="norm(v) == 1")
bach.claim(
    "sdp_rank_one.sufficient",
    "u == Max(dot(v, z), 0)",
    over=[*NEURONS, "u in reals"],
    given=["norm(v) == 1", CONSTRAINTS.format(u="u")],
)

bach.asymptotic(
    "sdp_d_relaxation",
    "(M + 1)/2",
    "O",
    "1",
    over="M in reals",
    limit="M -> oo",
    where="Section 6.1",
    title="The d-dimensional relaxation is a finite upper bound on the step",
    uses="sdp_rank_one",
    scope="one input",
    note="The constraints use v, which is neither among the printed variables nor constrained. Take it as a "
    "variable. For y = 1, z = (1, 0) and V = diag(1, 0) the constraints say 2u - v·z = 1, so v = (M, 0) gives"
    " the objective u = (M + 1)/2. The true optimum is 1.",
).erratum(
    cause="hypothesis",
    effect="The program is unbounded, for v is unconstrained.",
    rank="breaks",
    derived=True,
).correct(
    "Abs(u) <= norm(z)",
    over=["d in 1..oo", "V in psd(d)", "v, z in reals^d", "u in reals"],
    given=["trace(V) == 1", "PSD(V - outer(v, v))", "norm(V*z) <= 2*u - dot(v, z) <= sqrt(dot(z, V*z))"],
    title="With V - vvᵀ positive semidefinite, the relaxation is finite",
    scope="",
    note="Each term of the objective is bounded. Every neuron stays feasible, with V = vvᵀ.",
    proof=[
        "0 <= dot(z, (V - outer(v, v))*z)",
        "dot(z, V*z) <= norm(z)**2",
        "dot(v, z)**2 <= norm(z)**2",
        "Abs(dot(v, z)) <= norm(z)",
        "sqrt(dot(z, V*z)) <= norm(z)",
        "0 <= norm(V*z) <= 2*u - dot(v, z) <= norm(z)",
        "-norm(z) <= u <= norm(z)",
    ],
)


def brackets_the_step(relax, inputs, y):
    """The relaxation lies between the true maximum on the circle and the trivial bound."""
    return holds(
        "swept - 1e-5 <= relaxed <= trivial + 1e-5",
        swept=(np.maximum(circle(3600) @ np.transpose(inputs), 0) @ y).max(),
        relaxed=relax(inputs, y).bound,
        trivial=np.abs(y) @ np.linalg.norm(inputs, axis=1),
    )


@bach.property("sdp_d_relaxation.corrected.instances", over=PROBLEMS, runs=15, where="Section 6.1", scope=FOUR_INPUTS)
def sdp_d_relaxation(inputs, y):
    """The corrected program gives a finite upper bound."""
    return brackets_the_step(direction_relaxation, inputs, y)


bach.claim(
    "sdp_nd_relaxation",
    "4*Max(a, 0)*Max(b, 0) + a*b - 2*Max(a, 0)*b - 2*Max(b, 0)*a == Abs(a*b)",
    over=["a in reals", "b in reals"],
    where="Section 6.1",
    title="Every neuron meets the constraints of the (n+d)-dimensional relaxation",
    uses="sdp_rank_one",
    scope="the constraints at rank one",
    note="a = v·z_i and b = v·z_j. The paper writes x_j for z_j once.",
)
bach.claim(
    "sdp_nd_relaxation.lipschitz",
    "Vii + Vjj - 2*Sij <= Vii + Vjj - 2*Vij",
    over=["Vii in [0, oo)", "Vjj in [0, oo)", "Vij in reals", "Sij in [Abs(Vij), oo)"],
    where="Section 6.1",
    title="The middle step of the chain that makes s_i = 2u_i - v·z_i Lipschitz in z_i",
    scope="the middle step of the chain",
    note="Vij is z_iᵀVz_j and Sij the lift of s_i s_j. Semidefiniteness puts (s_i - s_j)² below the left side, and "
    "the trace of V puts the right side below |z_i - z_j|².",
)


@bach.property("sdp_nd_relaxation.instances", over=PROBLEMS, runs=15, where="Section 6.1", scope=FOUR_INPUTS)
def sdp_nd_relaxation(inputs, y):
    """The program gives an upper bound, and its solution is 1-Lipschitz in the inputs."""
    assume(any(y))
    yield brackets_the_step(joint_relaxation, inputs, y)
    s, z = joint_relaxation(inputs, y).magnitudes, np.array(inputs)
    distances = np.linalg.norm(z[:, None] - z, axis=2)
    yield holds("change**2 <= distance**2 + 1e-5", change=(s[:, None] - s).ravel(), distance=distances.ravel())


bach.claim(
    "sdp_sign_relaxation",
    "sqrt(w*a**2 + (1 - w)*b**2) <= w*a + (1 - w)*b",
    over=["a in [0, 1]", "b in [0, 1]", "w in [0, 1]"],
    witness={"a": 1, "b": 0, "w": "1/2"},
    where="Section 6.2",
    title="The constraint √(xᵀVx) ≤ (Jx)_i is convex, so the relaxation is a semidefinite program",
    uses="relu_abs_identity",
    scope="mixtures of two neurons",
    note="Two neurons with v·x = a and b, and sign 1, each meet it with equality. This is the constraint at their "
    "mixture with weights w and 1 - w.",
).erratum(
    cause="hypothesis",
    effect="The program is not convex, though the constraint holds at rank one.",
    rank="breaks",
    derived=True,
).correct(
    "norm(outer(v, v)*x) <= sign(dot(v, x))*dot(v, x) and norm((w*V + (1 - w)*W)*x) <= w*a + (1 - w)*b",
    over=["d in 1..oo", "v, x in reals^d", "V, W in psd(d)", "a, b in reals", "w in [0, 1]"],
    given=["norm(v) == 1", "norm(V*x) <= a", "norm(W*x) <= b"],
    title="The constraint |Vx| ≤ (Jx)_i holds at every neuron, and is convex",
    scope="",
    note="One possible repair. At a neuron v, (Jx)_i is sign(v·x) v·x. At two feasible points it is a and b.",
)


@bach.property(
    "sdp_sign_relaxation.corrected.instances", over=PROBLEMS, runs=15, where="Section 6.2", scope=FOUR_INPUTS
)
def sdp_sign_relaxation(inputs, y):
    """The repaired program gives a finite upper bound."""
    return brackets_the_step(sign_relaxation, inputs, y)
