"""Section 5.2: what can be learnt from m examples has norm O(m^3), in a suitable inner product."""

from itertools import combinations, product

import numpy as np
from flint import fmpq, fmpq_mat
from hypothesis import assume
from hypothesis import strategies as st

from theory_checks import holds

from ..instances import matrices, orthogonalise, vectors
from .notation import ABOVE_TANGENT, AS_MEANT, FALLING_SURROGATE, VALUE_AT_X, dls


def edges(corners):
    return fmpq_mat(len(corners) - 1, len(corners[0]), np.subtract(corners, corners[0])[1:].ravel().tolist())


def squared_volume(corners):
    return (edges(corners) * edges(corners).transpose()).det()


def every_span_misses_a_point(points, t, C):
    """Whether each affine span of up to t of the points is farther than t/C from one of them."""
    spans = (corners for size in range(1, t + 1) for corners in combinations(points, size))
    return all(
        any(squared_volume([*corners, x]) > base * (t / C) ** 2 for x in points)
        for corners in spans
        if (base := squared_volume(corners))
    )


@dls.property(
    "affine_shattering",
    over={"points": matrices(6, 3, 5), "quarters": st.integers(1, 12)},
    examples={"points": [[0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0], [5, 0, 0]], "quarters": 1},
    runs=30,
    where="Lemma 5.13",
    uses="shattering_interpolation",
    scope="six points of R^3",
    note="The feasible values form a convex set, so it is enough to match every pattern of signs.",
)
def affine_shattering(points, quarters):
    """If every affine span of dimension below $t$ misses some point by more than $t/C$, then on some $t$ points
    the affine functionals of norm at most $C$ take all values in $[-1, 1]$.
    """
    C = fmpq(quarters, 4)
    t = max(t for t in range(4) if every_span_misses_a_point(points, t, C))
    if t == 0:
        return
    sides = edges(max(combinations(points, t + 1), key=squared_volume))
    for signs in product([-1, 1], repeat=t):
        w = sides.transpose() * (sides * sides.transpose()).solve(fmpq_mat(t, 1, signs))
        yield holds("found == wanted", found=(sides * w).entries(), wanted=signs)
        yield holds("norm_squared <= C**2", norm_squared=(w.transpose() * w)[0, 0], C=C)


dls.claim(
    "shattering_interpolation",
    "f * (x1 - x0) * ((x1 - x0) - x0) / (x1 - x0)**2 == f",
    over=["x0 in reals", "x1 in (x0, oo)", "f in [-1, 1]"],
    witness={"x0": 1, "x1": 2, "f": 1},
    step_of="Lemma 5.13",
    title="The functional, with v_j in its second argument, takes the value f(x_j) at x_j",
    note="On the line, with t = 1: v_1 = x_1 - x_0, and every point projects to x_0.",
).erratum(cause="misprint", effect=AS_MEANT, misprint=True, derived=True)


@dls.property(
    "shattering_interpolation.corrected",
    over={"points": matrices(4, 3, 5), "quarters": vectors(3, 4)},
    runs=20,
    scope="t = 3, in R^3",
    note="x_j takes the place of v_j in the second argument.",
)
def shattering_interpolation(points, quarters):
    """The sum over i of f(x_i) <v_i, x_j - P_i x_j> / |v_i|^2 is f(x_j), where P_i projects on the span without x_i."""
    assume(squared_volume(points))
    sides, f = np.array(edges(points).tolist()), [fmpq(quarter, 4) for quarter in quarters]

    def off_span(i, x):
        return x - sum(axis * (x @ axis) / (axis @ axis) for axis in orthogonalise(np.delete(sides, i, 0), np.dot))

    normals = [off_span(i, side) for i, side in enumerate(sides)]
    values = [sum(f[i] * (v @ off_span(i, x)) / (v @ v) for i, v in enumerate(normals)) for x in sides]
    return holds("found == f", found=values, f=f)


dls.claim(
    "all_samples_clean",
    "(1 - 1/m)**m > 1/(2*E)",
    over="m in 1..oo",
    step_of="Lemma 5.14",
    title="The chance that all m examples come from the first distribution",
).erratum(cause="hypothesis", effect="None: a learner can always be given a second example.", rank="misprint").correct(
    over="m in 2..oo"
)

dls.claim(
    "risk_transfer",
    "hinge(-c) <= m*(hinge(0) + epsilon)",
    over=["c in reals", "m in 1..oo", "epsilon in [0, 1]"],
    witness={"c": 100, "m": 2, "epsilon": 0},
    where="Lemma 5.14",
    title="With probability 1 - 2eδ, the output of an (ε, δ)-learner with m examples has risk at most m (l(0) + "
    "ε) on any other distribution",
    uses="all_samples_clean",
    note="The class holds only the constant c, so it is learnt with δ = 0. The other distribution always says -1.",
).erratum(
    cause="hypothesis",
    effect="The class that it is applied to holds 0, and m can be raised to 2.",
    rank="changes",
    derived=True,
).correct(
    "(1 - 1/m)*own + other/m > l0 + epsilon and 2*E*delta * (1 - 1/m)**m > delta",
    over=[
        "m in 2..oo",
        "l0 in [1, oo)",
        "epsilon in [0, oo)",
        "delta in (0, 1)",
        "own in [0, oo)",
        "other in (m*(l0 + epsilon), oo)",
    ],
    where="",
    step_of="Lemma 5.14",
    title="The same, if the class holds 0 and m ≥ 2",
    scope="the arithmetic of the contradiction",
    note="Assume m >= 2, and that the class holds 0. A larger risk on the other distribution would then make the "
    "learner fail on the mixture of the two, with probability above δ.",
)

dls.claim(
    "hinge_transfer",
    "hinge(x + shift) <= ((l0 + 1)/a + 2) * m",
    over=[*FALLING_SURROGATE, *VALUE_AT_X, "m in 1..oo", "shift in [-m, m]"],
    given=[ABOVE_TANGENT, "value <= (l0 + 1)*m"],
    witness={"l0": 1, "a": -1, "x": 0, "value": 1, "m": 1, "shift": 0},
    step_of="Lemma 5.15",
    title="After projecting on the subspace, the hinge risk is at most ((l(0) + 1)/a + 2) m, for the slope a at 0",
    uses="risk_transfer",
    note="Moving a point by m/C shifts a functional of norm C by at most m.",
).erratum(cause="misprint", effect=AS_MEANT, misprint=True, derived=True).correct(
    "hinge(x + shift) <= 1 + value/Abs(a) + m <= ((l0 + 1)/Abs(a) + 2) * m",
    scope="the chain at a point; its first step is linear in the loss, so it holds for the risks",
    title="The same, with |a| for a",
)

dls.parts(
    "small_radius",
    "For a suitable inner product, the output of a learner with $m$ examples has norm $O(m^3)$, with "
    r"probability at least $1 - 2e\delta$.",
    where="Lemma 5.15, Remark 5.16",
    uses=["affine_shattering", "risk_transfer", "john_measure_affine", "hinge_transfer"],
    scope="the chain of constants, given a subspace of dimension d <= c m and a hinge risk of at most B m",
    note="The proof asserts d = O(m) without argument; that needs ε and δ to be small.",
)
dls.claim(
    "small_radius.constants",
    "2*(4*d**2 * B*m)**2 + 2*d**2 <= (32*c**4*B**2 + 2*c**2) * m**6",
    over=["c in (0, oo)", "B in (0, oo)", "m in 1..oo", "d in [0, c*m]"],
    step_of="Lemma 5.15",
)
