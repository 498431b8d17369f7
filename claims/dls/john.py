"""Lemmas 5.12 and 5.25: measures under which the risk of a function bounds its norm."""

from theory_checks import have, let, obtain, take, use

from .convex_bodies import (
    CONTINUOUS_BASIS,
    INSIDE_THE_HULL,
    INSIDE_THE_SYMMETRIC_HULL,
    LENGTH,
    SPANNING_SET,
    TABLE,
    WEIGHTS,
    for_each_point,
    have_total_1,
    over_i,
    over_j,
)
from .notation import IS_A_SURROGATE, LOSS, dls

COMBINATION = ["n in 1..oo", "p in 1..n -> [0, oo)"]
AXES = [
    use("axes"),
    obtain("e"),
    have("ForAll(i in 1..m, norm(e[i]) == 1)", name="unit"),
    have(LENGTH, name="length"),
]


def row(table):
    return f"Lambda(j, {table}[i][j])"


def value(x):
    """Of the affine functional, for the new inner product."""
    return f"dot(A*w, A*({x})) + b"


def shifted(sign, u="e[i]"):
    """Halfway from a point o inside the hull to the point c ± u/m of the inner ball, in the new coordinates."""
    return f"(c + o)/2 + {sign}*inv(A)*{u}/(2*m)"


def hinge_risk(weights, points):
    return over_j(f"{weights}[i][j]*fair_hinge({value(f'{points}[i][j]')})")


# Steps for any K, A and points. They come first in the proof, where few facts are in view and so they are quick.
MIDPOINT = have(
    "K(z) < 0",
    over=["K in reals^m -> reals", "x, y, z in reals^m"],
    given=["Convex(K)", "K(x) <= 0", "K(y) < 0", "z == (x + y)/2"],
    name="midpoint",
    proof=["Convex(K)", "K((x + y)/2) <= (K(x) + K(y))/2", "K(z) == K((x + y)/2)"],
)
SHORT = have("norm(y) <= 1/m", ["u, y in reals^m", "s in [-1, 1]"], ["norm(u) == 1", "y == s*u/m"], name="short")
TRIANGLE = have(
    "Abs(t) <= m*(Abs(r) + Abs(s))",
    over="r, s, t in reals",
    given="t == m*(r - s)",
    name="triangle",
    proof=["Abs(r - s) <= Abs(r) + Abs(s)", "Abs(m*(r - s)) == m*Abs(r - s)", "Abs(t) == Abs(m*(r - s))"],
)
HALFWAY = have(
    f"K({shifted('s', 'u')}) < 0",
    over=["K in reals^m -> reals", "A in reals^(m, m)", "c, o, u in reals^m", "s in [-1, 1]"],
    given=[
        "Convex(K)",
        "K(o) < 0",
        "det(A) != 0",
        "ForAll(y in reals^m, Implies(norm(A*(y - c)) <= 1/m, K(y) <= 0))",
        "norm(u) == 1",
    ],
    name="halfway",
    proof=[
        have("ForAll(y in reals^m, Implies(norm(A*(y - c)) <= 1/m, K(y) <= 0))", name="inner"),
        let(rim="c + s*inv(A)*u/m"),
        use("short", y="A*(rim - c)"),
        use("inner", y="rim"),
        use("midpoint", x="rim", y="o", z=shifted("s", "u")),
    ],
)
JENSEN = have(
    f"Abs({value('y')}) <= 2*Sum(p[j]*fair_hinge({value('x[j]')}), (j, 1, n))",
    over=["A in reals^(m, m)", "w in reals^m", "b in reals", *COMBINATION, "x in 1..n -> reals^m", "y in reals^m"],
    given=["Sum(p[j], (j, 1, n)) == 1", "Sum(p[j]*x[j], (j, 1, n)) == y"],
    name="jensen",
    proof=[
        have("Abs(t) <= 2*fair_hinge(t)", over="t in reals", name="size"),
        let(u="transpose(A)*A*w"),
        have(
            f"Abs(dot(u, x[j]) + b) <= 2*fair_hinge({value('x[j]')})",
            over="j in 1..n",
            proof=use("size", t=value("x[j]")),
        ),
        use("convex_combination", r=f"Lambda(j, fair_hinge({value('x[j]')}))", w="u", c=2),
    ],
)
DIFFERENCE = have(
    "Abs(dot(A*w, u)) <= m*(g + h)",
    over=["A in reals^(m, m)", "w, c, o, u in reals^m", "b, g, h in reals"],
    given=["det(A) != 0", f"Abs({value(shifted(1, 'u'))}) <= g", f"Abs({value(shifted(-1, 'u'))}) <= h"],
    name="difference",
    proof=use("triangle", r=value(shifted(1, "u")), s=value(shifted(-1, "u")), t="dot(A*w, u)"),
)


def as_combinations(sign, weights, points):
    mean = over_j(f"{weights}[i][j]*{points}[i][j]")
    return [
        have(f"K({shifted(sign)}) < 0", over="i in 1..m", proof=[use("unit"), use("halfway", u="e[i]", s=sign)]),
        use("hull", y=f"Lambda(i, {shifted(sign)})"),
        obtain(weights),
        obtain(points),
        have(have_total_1(weights), name=f"total_{weights}"),
        have(f"ForAll(i in 1..m, {mean} == {shifted(sign)})", name=f"mean_{weights}"),
    ]


def by_convexity(sign, weights, points):
    return [
        use(f"total_{weights}"),
        use(f"mean_{weights}"),
        use("jensen", n="m + 1", p=row(weights), x=row(points), y=shifted(sign)),
    ]


RISK_ON_AN_AXIS = f"({hinge_risk('p', 'x')} + {hinge_risk('q', 'z')})"
HINGE_RISK = f"{over_i(RISK_ON_AN_AXIS)}/(2*m)"
dls.claim(
    "john_measure_affine",
    f"Exists(A in reals^(m, m), Exists(c in reals^m, Exists(p, q in {WEIGHTS}, Exists(x, z in {TABLE} reals^m,"
    " det(A) != 0 and ForAll(y in reals^m, Implies(X(y) <= 0, norm(A*(y - c)) <= 1))"
    f" and {have_total_1('p')} and {have_total_1('q')}"
    f" and {for_each_point('X(x[i][j]) <= 0')} and {for_each_point('X(z[i][j]) <= 0')}"
    f" and ForAll(w in reals^m, ForAll(b in reals, norm(A*w) <= 4*m**2 * {HINGE_RISK}))))))",
    **SPANNING_SET,
    where="Lemma 5.12",
    title="For some inner product and some measure, a bounded set lies in a unit ball, and ‖w‖ is at most 4 m² "
    "times the hinge risk",
    note="The set is X <= 0, and the points v show that it spans R^m. The inner product is dot(A x, A y). As in the "
    "paper, the measure gives each label at x[i][j] the mass p[i][j]/(4m), and at z[i][j] the mass q[i][j]/(4m). The "
    "paper applies John's lemma to the hull of X, which need not be closed. We apply it to the closure, and go "
    "halfway to an inner point; the constant is the same.",
    proof=[
        *(MIDPOINT, SHORT, TRIANGLE, HALFWAY, JENSEN, DIFFERENCE),
        *AXES,
        use("convex_hull"),
        obtain("K"),
        obtain("o"),
        have("ForAll(y in reals^m, Implies(X(y) <= 0, K(y) <= 0))", name="holds"),
        have(INSIDE_THE_HULL, name="hull"),
        use("john_lemma.general", z="o"),
        obtain("A"),
        obtain("c"),
        have("ForAll(y in reals^m, Implies(K(y) <= 0, norm(A*(y - c)) <= 1))", name="outer"),
        have("norm(A*(y - c)) <= 1", over="y in reals^m", given="X(y) <= 0", proof=[use("holds"), use("outer")]),
        *as_combinations(1, "p", "x"),
        *as_combinations(-1, "q", "z"),
        take(A="A", c="c", p="p", q="q", x="x", z="z"),
        have(
            f"norm(A*w) <= 4*m**2 * {HINGE_RISK}",
            over=["w in reals^m", "b in reals"],
            proof=[
                have(
                    f"Abs(dot(A*w, e[i])) <= 2*m*{RISK_ON_AN_AXIS}",
                    over="i in 1..m",
                    proof=[
                        *by_convexity(1, "p", "x"),
                        *by_convexity(-1, "q", "z"),
                        use("difference", u="e[i]", g=f"2*{hinge_risk('p', 'x')}", h=f"2*{hinge_risk('q', 'z')}"),
                    ],
                ),
                f"{over_i('Abs(dot(A*w, e[i]))')} <= 2*m*{over_i(RISK_ON_AN_AXIS)}",
                use("length", w="A*w"),
            ],
        ),
    ],
)


def fair_loss(x):
    """Of the function <w, A psi>, under a fair label."""
    return f"(l(dot(w, A*psi({x}))) + l(-dot(w, A*psi({x}))))/2"


MULTIPLE = have(
    "Abs(t) <= c*g",
    over="c, g, s, y, t in reals",
    given=["Abs(s) == c", "Abs(y) <= g", "t == s*y"],
    name="multiple",
    proof=["Abs(t) == Abs(s*y) == Abs(s)*Abs(y) <= Abs(s)*g"],
)
RIM = have(
    "A*(inv(A)*u/r) == u/r and norm(A*(inv(A)*u/r)) <= 1/r",
    over=["A in reals^(m, m)", "u in reals^m", "r in (0, oo)"],
    given=["det(A) != 0", "norm(u) == 1"],
    name="rim",
    proof=["A*(inv(A)*u/r) == u/r", "norm(A*(inv(A)*u/r)) == norm(u/r) == norm(u)/r"],
)
MEAN_LOSS = f"Sum(p[j]*{fair_loss('x[j]')}, (j, 1, n))"
SIGNED_JENSEN = have(
    f"Abs(dot(w, u)) <= 2*r/Abs(a) * {MEAN_LOSS}",
    over=[
        "A in reals^(m, m)",
        "w, u, y in reals^m",
        "r in (0, oo)",
        *COMBINATION,
        "s in 1..n -> reals",
        "x in 1..n -> reals^d",
    ],
    given=[
        "A*y == u/r",
        "Sum(p[j], (j, 1, n)) == 1",
        "ForAll(j in 1..n, Abs(s[j]) == 1)",
        "Sum(p[j]*s[j]*psi(x[j]), (j, 1, n)) == y",
    ],
    name="jensen",
    proof=[
        "dot(w, A*y) == dot(w, u/r)",
        have("ForAll(j in 1..n, Abs(s[j]) == 1)", name="sign"),
        let(z="transpose(A)*w"),
        have(
            f"Abs(dot(z, s[j]*psi(x[j]))) <= 2/Abs(a)*({fair_loss('x[j]')})",
            over="j in 1..n",
            proof=[
                use("sign"),
                use("fair_loss", u="dot(w, A*psi(x[j]))"),
                use(
                    "multiple",
                    c=1,
                    g=f"2/Abs(a)*({fair_loss('x[j]')})",
                    s="s[j]",
                    y="dot(w, A*psi(x[j]))",
                    t="dot(z, s[j]*psi(x[j]))",
                ),
            ],
        ),
        use(
            "convex_combination",
            x="Lambda(j, s[j]*psi(x[j]))",
            r=f"Lambda(j, {fair_loss('x[j]')})",
            w="z",
            b=0,
            c="2/Abs(a)",
        ),
        use("multiple", c="r", g=f"2/Abs(a)*{MEAN_LOSS}", s="r", y="dot(w, A*y)", t="dot(w, u)"),
    ],
)

ON_THE_AXIS = "inv(A)*e[i]/sqrt(m)"
LOSS_ON_AN_AXIS = over_j(f"p[i][j]*{fair_loss('x[i][j]')}")
SURROGATE_RISK = f"{over_i(LOSS_ON_AN_AXIS)}/m"
dls.claim(
    "john_measure",
    f"Exists(A in reals^(m, m), Exists(p in {WEIGHTS}, Exists(x in {TABLE} reals^d,"
    " det(A) != 0 and ForAll(u in reals^d, Implies(norm(u) == 1, dot(A*psi(u), A*psi(u)) <= 1))"
    f" and {have_total_1('p')} and {for_each_point('norm(x[i][j]) == 1')}"
    f" and ForAll(w in reals^m, norm(w) <= 2*m**1.5/Abs(a) * {SURROGATE_RISK}))))",
    over=[*CONTINUOUS_BASIS["over"], *LOSS],
    given=[*CONTINUOUS_BASIS["given"], *IS_A_SURROGATE, "a != 0"],
    where="Lemma 5.25",
    title="An m-dimensional space of functions has a kernel and a measure for which the norm is at most "
    "2 m^1.5/|a| times the risk",
    note="The coordinates of psi are a basis of the space, and the points v show that they are independent. The "
    "kernel is dot(A psi(x), A psi(y)), which is continuous as psi is. By Theorem 5.2, its space holds just the "
    "functions dot(w, A psi(x)), with the norms ‖w‖. The measure gives each label at x[i][j] the mass p[i][j]/(2m). "
    "a is any subgradient of l at 0, such as the paper's right slope.",
    uses=["feature_map", "right_slope", "john_measure_signs"],
    witness={"d": 1, "m": 1, "psi": "Lambda(x, [1])", "v": "Lambda(i, [1])", "l": "Lambda(t, Max(0, 1 - t))", "a": -1},
    proof=[
        MULTIPLE,
        RIM,
        have("dot(y, y) <= 1", over="y in reals^m", given="norm(y) <= 1", name="squared"),
        SIGNED_JENSEN,
        *AXES,
        use("symmetric_hull"),
        obtain("K"),
        obtain("R"),
        have("ForAll(u in reals^d, Implies(norm(u) == 1, K(psi(u)) <= 0))", name="holds"),
        have(INSIDE_THE_SYMMETRIC_HULL, name="hull"),
        use("john_lemma.symmetric"),
        obtain("A"),
        have("ForAll(y in reals^m, Implies(K(y) <= 0, norm(A*y) <= 1))", name="outer"),
        have("ForAll(y in reals^m, Implies(norm(A*y) <= 1/sqrt(m), K(y) <= 0))", name="inner"),
        have(
            "dot(A*psi(u), A*psi(u)) <= 1",
            over="u in reals^d",
            given="norm(u) == 1",
            proof=[use("holds"), use("outer", y="psi(u)"), use("squared", y="A*psi(u)")],
        ),
        have(
            f"K({ON_THE_AXIS}) <= 0",
            over="i in 1..m",
            proof=[use("unit"), use("rim", u="e[i]", r="sqrt(m)"), use("inner", y=ON_THE_AXIS)],
        ),
        use("hull", y=f"Lambda(i, {ON_THE_AXIS})"),
        obtain("p"),
        obtain("s"),
        obtain("x"),
        have(have_total_1("p"), name="total"),
        have(for_each_point("Abs(s[i][j]) == 1"), name="signs"),
        have(f"ForAll(i in 1..m, {over_j('p[i][j]*s[i][j]*psi(x[i][j])')} == {ON_THE_AXIS})", name="mean"),
        take(A="A", p="p", x="x"),
        have(
            f"norm(w) <= 2*m**1.5/Abs(a) * {SURROGATE_RISK}",
            over="w in reals^m",
            proof=[
                have(
                    f"Abs(dot(w, e[i])) <= 2*sqrt(m)/Abs(a) * {LOSS_ON_AN_AXIS}",
                    over="i in 1..m",
                    proof=[
                        *(use(name, i="i") for name in ("total", "signs", "mean", "unit")),
                        use("rim", u="e[i]", r="sqrt(m)"),
                        use(
                            "jensen",
                            n="m + 1",
                            p=row("p"),
                            s=row("s"),
                            x=row("x"),
                            u="e[i]",
                            y=ON_THE_AXIS,
                            r="sqrt(m)",
                        ),
                    ],
                ),
                f"{over_i('Abs(dot(w, e[i]))')} <= 2*sqrt(m)/Abs(a) * {over_i(LOSS_ON_AN_AXIS)}",
                use("length"),
            ],
        ),
    ],
)

dls.claim(
    "john_measure_signs",
    "cos(phi)/sqrt(2) == 1/sqrt(2) or cos(phi)/sqrt(2) == -1/sqrt(2)",
    over="phi in reals",
    witness={"phi": "pi/2"},
    step_of="Lemma 5.25",
    title="Each e/√m is a convex combination of points y psi(x) with one sign y",
    uses="john_lemma",
    note="For the span of 1 and x_1, psi(x) = (1, x_1)/√2, so every such combination has first coordinate "
    "y/√2. The unit vector e is at the angle φ.",
).erratum(
    cause="misprint",
    effect="None: the measure gives each point both labels, so it is unchanged.",
    misprint=True,
    derived=True,
).correct(
    "Abs(u + v)/2 + Abs(u - v)/2 <= 1",
    over="u, v in reals",
    given="u**2 + v**2 <= 1",
    title="Each e/√m is a convex combination of points y psi(x), with a sign y for each",
    scope="the span of 1 and x_1; john_measure uses such combinations for every space",
    note="The sign may vary with the point. (u, v)/√2 has the signed weights (u + v)/2 and (u - v)/2 on x_1 = 1 "
    "and x_1 = -1, and what is left of the mass is split between one point's two signs.",
)
