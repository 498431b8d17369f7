"""Section 5.2: what can be learnt from m examples has norm O(m^3), in a suitable inner product."""

from itertools import combinations, product

import numpy as np
from flint import fmpq, fmpq_mat
from hypothesis import strategies as st

from theory_checks import apply, have, holds, let, take, use

from ..instances import matrices
from .notation import ABOVE_TANGENT, AS_MEANT, FALLING_SURROGATE, IS_A_SURROGATE, LOSS, VALUE_AT_X, dls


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


NORMALS = "ForAll(i, j in 1..t, dot(v[i], x[j] - x[0]) == Indicator(i == j)*norm(v[i])**2)"
DISTANCES = "ForAll(i in 1..t, norm(v[i]) >= t/C)"
WEIGHT = "f[i]/norm(v[i])**2"
dls.claim(
    "shattering_interpolation.corrected",
    "Exists(w in reals^n, Exists(b in reals, norm(w) <= C and ForAll(j in 1..t, dot(w, x[j]) + b == f[j])))",
    over=["n, t in 1..oo", "C in (0, oo)", "x in 0..t -> reals^n", "v in 1..t -> reals^n", "f in 1..t -> [-1, 1]"],
    given=[NORMALS, DISTANCES],
    witness={"n": 1, "t": 1, "C": 1, "x": "Lambda(j, [j])", "v": "Lambda(i, [1])", "f": "Lambda(i, 1)"},
    title="With x_j there, it does, and its norm is at most C",
    note="v[i] is the normal from the affine span of the other points to x[i]. This is the second half of the proof.",
    proof=[
        have(NORMALS, name="normal"),
        have(DISTANCES, name="far"),
        have("norm(v[i]) > 0", over="i in 1..t", proof=use("far")),
        have(
            "norm(c/norm(y)**2*y) <= C/t",
            over=["c in [-1, 1]", "y in reals^n"],
            given="norm(y) >= t/C",
            name="short",
            proof=["norm(y) > 0", "norm(c/norm(y)**2*y) == Abs(c)/norm(y) <= 1/norm(y) <= C/t"],
        ),
        have(f"norm({WEIGHT}*v[i]) <= C/t", over="i in 1..t", proof=[use("far"), use("short", c="f[i]", y="v[i]")]),
        f"Sum(norm({WEIGHT}*v[i]), (i, 1, t)) <= C",
        apply("vector_sums.triangle", d="n", f=f"Lambda(i, {WEIGHT}*v[i])", a=1, b="t"),
        take(w=f"Sum({WEIGHT}*v[i], (i, 1, t))", b="-dot(w, x[0])"),
        "norm(w) <= C",
        have(
            "dot(w, x[j]) + b == f[j]",
            over="j in 1..t",
            proof=[
                have(
                    f"dot({WEIGHT}*v[i], x[j] - x[0]) == f[i]*Indicator(i == j)",
                    over="i in 1..t",
                    proof=[use("normal"), "norm(v[i]) > 0"],
                ),
                f"Sum(dot({WEIGHT}*v[i], x[j] - x[0]), (i, 1, t)) == Sum(f[i]*Indicator(i == j), (i, 1, t))",
                apply("vector_sums.dot", d="n", f=f"Lambda(i, {WEIGHT}*v[i])", a=1, b="t", v="x[j] - x[0]"),
                apply("sums.one_term", f="Lambda(i, f[i]*Indicator(i == j))", a=1, b="t", c="j"),
                "f[j]*Indicator(j == j) == f[j]",
            ],
        ),
    ],
)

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
)


MIXED = "(1 - 1/m)*a[i] + 1/m*b[i]"
LARGE, LARGE_WHEN_MIXED = "Indicator(v > m*(l0 + epsilon))", "Indicator((1 - 1/m)*u + 1/m*v > z + epsilon)"
dls.claim(
    "clean_sample",
    f"Product(a[i], (i, 1, m))*{LARGE} <= 2*E*Product({MIXED}, (i, 1, m))*{LARGE_WHEN_MIXED}",
    over=["m in 2..oo", "l0, epsilon, z in reals", "a, b in 1..m -> [0, oo)", "u in [0, oo)", "v in reals"],
    given="z == l0",
    step_of="Lemma 5.14",
    title="A sample that gives a large risk on the other distribution is nearly as likely under the mixture, and "
    "makes the learner fail there",
    note="a and b are the two densities at the examples, and u and v the two risks of the output.",
    proof=[
        have(f"x*{LARGE} <= y*{LARGE_WHEN_MIXED}", over=["x in [0, oo)", "y in reals"], given="x <= y", name="event"),
        have("Product(c*a[i], (i, 1, m)) == c**m * Product(a[i], (i, 1, m))", over="c in (0, oo)", name="factor"),
        let(clean="Product(a[i], (i, 1, m))", mixed=f"Product({MIXED}, (i, 1, m))"),
        "clean >= 0",
        use("factor", c="1 - 1/m"),
        have(f"0 <= (1 - 1/m)*a[i] <= {MIXED}", over="i in 1..m", proof=["a[i] >= 0", "b[i] >= 0"]),
        apply("products.term_by_term", f="Lambda(i, (1 - 1/m)*a[i])", g=f"Lambda(i, {MIXED})", a=1, b="m"),
        use("all_samples_clean.corrected"),
        "clean/(2*E) <= (1 - 1/m)**m*clean <= mixed",
        use("event", x="clean", y="2*E*mixed"),
    ],
)


def mixed_risk(share, hypothesis):
    return f"((1 - {share})*own({hypothesis}) + {share}*other({hypothesis}))"


def weighted(share, event):
    """Its mean is the chance of the event, for a sample from the mixture with that share of the other distribution."""
    return f"Product((1 - {share})*p[i] + {share}*q[i], (i, 1, m))*Indicator({event})"


def fails(share, rival):
    return weighted(share, f"{mixed_risk(share, 'H')} > {mixed_risk(share, rival)} + epsilon")


LEARNS = f"ForAll(s in [0, 1], ForAll(h in reals, Expect({fails('s', 'h')}) <= delta))"
TOO_LARGE = "Product(p[i], (i, 1, m))*Indicator(other(H) > m*(l0 + epsilon))"
dls.claim(
    "risk_transfer.corrected",
    f"Expect({TOO_LARGE}) <= 2*E*delta",
    over=[
        "m in 2..oo",
        "l0, epsilon, delta in [0, oo)",
        "own, other in reals -> [0, oo)",
        "H in random reals",
        "p, q in 1..m -> random [0, 2]",
    ],
    given=["own(0) == l0", "other(0) == l0", LEARNS],
    where="Lemma 5.14",
    title="The same, if the class holds 0 and m ≥ 2",
    note="The real numbers h name the hypotheses, and 0 names the zero function, whose risk is l0 = l(0). own and "
    "other are their risks on the two distributions, taken to be finite, and H is the output. The sample is drawn from "
    "the even mixture of the two, against which they have the densities p[i] and q[i] at the i-th example (Radon and "
    "Nikodym). So the chance of an event under any mixture is the mean of its indicator times the product of the "
    "densities. The last condition is the learner's guarantee, which is needed only for these mixtures.",
    witness={
        "m": 2,
        "l0": 1,
        "epsilon": 0,
        "delta": 0,
        "H": 0,
        **dict.fromkeys(["own", "other", "p", "q"], "Lambda(h, 1)"),
    },
    proof=[
        have("own(h) >= 0 and other(h) >= 0", over="h in reals", name="risks"),
        have(LEARNS, name="learns"),
        use("learns", s="1/m", h=0),
        use("risks", h="H"),
        use("clean_sample", z=mixed_risk("1/m", 0), a="Lambda(i, p[i])", b="Lambda(i, q[i])", u="own(H)", v="other(H)"),
        f"Expect({TOO_LARGE}) <= 2*E*Expect({fails('1/m', 0)})",
    ],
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
).erratum(cause="misprint", effect=AS_MEANT, misprint=True, derived=True)
dls.claim(
    "hinge_transfer.corrected",
    "Expect(hinge(U + S)) <= ((l(0) + 1)/Abs(a) + 2) * m",
    over=[*LOSS, "m in 1..oo", "U in random reals", "S in random [-m, m]"],
    given=[*IS_A_SURROGATE, "a < 0", "Expect(l(U)) <= (l(0) + 1)*m"],
    title="The same, with |a| for a",
    note="U is the functional's value times the label, and S is its shift.",
    witness={"l": "Lambda(t, Max(0, 1 - t))", "a": -1, "m": 1, "U": 0, "S": 0},
    proof=[
        have(
            "hinge(u + s) <= 1 + y/Abs(a) + m",
            over=["u, y in reals", "s in [-m, m]"],
            given=["y >= 0", "y >= a*u"],
            name="shifted",
        ),
        use("above_tangent", t=0),
        use("above_tangent", t="U"),
        use("shifted", u="U", y="l(U)", s="S"),
        "Expect(hinge(U + S)) <= 1 + Expect(l(U))/Abs(a) + m",
    ],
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
