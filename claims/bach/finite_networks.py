"""How many rectified linear units approximate a function of finite variation (Section 4.1, Proposition 1).

A probability measure on the sphere is the law of a random unit vector, and a measure on r points is r weights and
r unit vectors.
"""

import numpy as np

from theory_checks import have, holds, let, obtain, plot, take, use
from theory_checks.maths.neuron_step import activations

from ..instances import circle
from .notation import SPHERES, bach

SPACE, ERRORS, RATE = "reals^(d + 1)", "epsilon in (0, 1/2)", "epsilon**(-2*d/(d + 3))"


def network(eta="eta", v="v", r="r"):
    return f"Sum({eta}[i] * Max(dot({v}[i], z), 0), (i, 1, {r}))"


def on_sphere(v, r):
    return f"ForAll(i in 1..{r}, norm({v}[i]) == 1)"


def some_units(r, claim, weights="reals"):
    """There are r unit vectors v and weights eta for which the claim holds."""
    return f"Exists(v in 1..{r} -> {SPACE}, Exists(eta in 1..{r} -> {weights}, {on_sphere('v', r)} and {claim}))"


def uniformly(claim):
    return f"ForAll(z in {SPACE}, Implies(norm(z) == 1, {claim}))"


def few_units(count, claim, weights="reals"):
    return f"Exists(r in 1..oo, {some_units('r', f'r <= {count} and {uniformly(claim)}', weights)})"


def mixture(V):
    return f"Expect(Max(dot({V}, z), 0))"


def zonotope(eta="eta", v="v", r="r"):
    return f"Sum({eta}[i] * Abs(dot({v}[i], z)), (i, 1, {r}))"


bach.notion("zonoid_constant(d)", "the constant in the number of segments that approximate a zonoid of R^(d+1)")
bach.cited(
    "zonoid_approximation",
    statement=few_units(
        f"zonoid_constant(d) * {RATE}", f"Abs(Expect(Abs(dot(V, z))) - {zonotope()}) <= epsilon", "[0, oo)"
    ),
    over=[SPHERES, ERRORS, f"V in random {SPACE}"],
    given="norm(V) == 1",
    source="Matoušek (1996); for d = 2 and 3, Siegel (2023)",
    title="the approximation of zonoids (Matoušek; for d = 2 and 3, Siegel, whom the paper does not cite)",
    where="Equation (4)",
    note="The segments may have any lengths; equal ones will not do (zonoid_equal_weights). "
    "For d = 2 and 3, the bound that the paper cites has a logarithmic factor, which Siegel removed later.",
)

bach.claim(
    "zonoid_two_atoms",
    "1/(9*epsilon) <= r",
    over=[ERRORS, "r in 1..oo", "c, s in 1..r -> [0, 1]"],
    given=[
        "ForAll(i in 1..r, c[i]**2 + s[i]**2 == 1)",
        "Sum(c[i], (i, 1, r))/r <= (1 - 2*epsilon) + epsilon",
        "Sum(s[i], (i, 1, r))/r <= 2*epsilon + epsilon",
    ],
    witness={"epsilon": "1/3", "r": 1, "c": "Lambda(i, 0)", "s": "Lambda(i, 1)"},
    where="Equation (4)",
    title="A measure on two points of the circle needs 1/(9ε) points of equal weight",
    note="Not in the paper. The measure has the masses 1 - 2ε at e_1 and 2ε at e_2, and c and s are the sizes of the "
    "points' coordinates. The last two conditions are what Equation (4) says at z = e_1 and z = e_2.",
    proof=[
        let(S="Sum(s[i], (i, 1, r))"),
        "Sum(s[i]**2, (i, 1, r)) <= S**2",
        have("1 - c[i] <= s[i]**2", over="i in 1..r", proof="c[i]**2 + s[i]**2 == 1"),
        "r - Sum(c[i], (i, 1, r)) <= Sum(s[i]**2, (i, 1, r))",
        "0 <= S <= 3*r*epsilon",
        "r*epsilon <= S**2 <= (3*r*epsilon)**2",
    ],
)
bach.claim(
    "zonoid_equal_weights",
    "BigO(n/9, (1/n)**(-2*d/(d + 3)), (n, oo))",
    over=["d in 1..1", "n in 3..oo"],
    where="Equation (4)",
    title="The mean of |v·z| is within ε of a plain average over C(d) ε^(-2d/(d+3)) points of the sphere",
    uses="zonoid_two_atoms",
    note="On the circle, for ε = 1/n, some measure needs n/9 points of equal weight. The paper does not say where "
    "its points lie. We read them on the sphere, as every other v of the section is; if they may have any lengths, "
    "the equation is right.",
).erratum(
    cause="slip",
    effect="None: the bound holds with unequal weights, and Proposition 1 allows any.",
    rank="misprint",
    derived=True,
)

IN_TURN = "Piecewise(({}[i], i <= m), ({}[i - m], True))".format
JOINED = f"Sum({IN_TURN('g', 'h')} * Max(dot({IN_TURN('x', 'y')}, z), 0), (i, {{}}, {{}}))".format
BOTH = f"{network('g', 'x', 'm')} + {network('h', 'y', 'n')}"
bach.claim(
    "prop1_join",
    some_units("m + n", f"ForAll(z in {SPACE}, {network(r='m + n')} == {BOTH})"),
    over=[
        SPHERES,
        "m, n in 1..oo",
        f"x in 1..m -> {SPACE}",
        "g in 1..m -> reals",
        f"y in 1..n -> {SPACE}",
        "h in 1..n -> reals",
    ],
    given=[on_sphere("x", "m"), on_sphere("y", "n")],
    title="The sum of two networks is a network",
    step_of="Proposition 1",
    proof=[
        take(v=f"Lambda(i, {IN_TURN('x', 'y')})", eta=f"Lambda(i, {IN_TURN('g', 'h')})"),
        have(f"norm({IN_TURN('x', 'y')}) == 1", over="i in 1..m + n"),
        have(
            f"{JOINED(1, 'm + n')} == {BOTH}",
            over=f"z in {SPACE}",
            proof=[
                f"{JOINED(1, 'm + n')} == {JOINED(1, 'm')} + {JOINED('m + 1', 'm + n')}",
                f"{JOINED(1, 'm')} == {network('g', 'x', 'm')}",
                f"{JOINED('m + 1', 'm + n')} == {network('h', 'y', 'n')}",
            ],
        ),
    ],
)

DIRECTION = f"Exists(u in {SPACE}, norm(u) == 1 and q == norm(q)*u)"
bach.claim(
    "prop1_linear",
    some_units("2", f"ForAll(z in {SPACE}, {network(r='2')} == dot(q, z))"),
    over=[SPHERES, f"q in {SPACE}"],
    title="A linear function is a network of two units",
    step_of="Proposition 1",
    proof=[
        have(DIRECTION, given="norm(q) > 0", proof=take(u="q/norm(q)")),
        have(DIRECTION, given="norm(q) <= 0", proof=take(u="Vector(1/sqrt(d + 1), (i, 1, d + 1))")),
        DIRECTION,
        obtain("u"),
        take(v="Lambda(i, (3 - 2*i)*u)", eta="Lambda(i, (3 - 2*i)*norm(q))"),
        have("norm((3 - 2*i)*u) == 1", over="i in 1..2"),
    ],
)

bach.claim(
    "prop1_zonoid",
    f"a*Expect(Abs(dot(V, z))) == 2*a*{mixture('V')} - a*dot(Expect(V), z)",
    over=[SPHERES, f"V in random {SPACE}", "a in reals", f"z in {SPACE}"],
    title="A mean of |v·z| is a mixture of units and a linear function",
    step_of="Proposition 1",
    proof=[
        "Expect(dot(V, z)) == dot(Expect(V), z)",
        have("Abs(u) == 2*Max(u, 0) - u", over="u in reals"),
        f"Expect(Abs(dot(V, z))) == 2*{mixture('V')} - Expect(dot(V, z))",
    ],
)
bach.claim(
    "prop1_zonotope",
    f"a*{zonotope()} == 2*{network('a*eta')} - a*dot(Sum(eta[i]*v[i], (i, 1, r)), z)",
    over=[SPHERES, "r in 1..oo", f"v in 1..r -> {SPACE}", "eta in 1..r -> reals", "a in reals", f"z in {SPACE}"],
    title="A sum of |v·z| is a network and a linear function",
    step_of="Proposition 1",
)


def error(a, V, units, q):
    return f"{a}*{mixture(V)} - {units} - dot({q}, z)"


def near(units):
    return f"Abs({error('a', 'V', units, 'q')}) <= Abs(a)*epsilon/2"


bach.claim(
    "prop1_one_sign",
    f"Exists(q in {SPACE}, {few_units(f'zonoid_constant(d) * {RATE}', near(network()))})",
    over=[SPHERES, ERRORS, f"V in random {SPACE}", "a in reals"],
    given="norm(V) == 1",
    title="For a measure of one sign, few units and a linear function are enough",
    step_of="Proposition 1",
    proof=[
        use("zonoid_approximation"),
        *map(obtain, "mxg"),
        take(q="a*(Expect(V) - Sum(g[i]*x[i], (i, 1, m)))/2", r="m", v="x", eta="Lambda(i, a*g[i])"),
        have(
            near(network("a*g", "x", "m")),
            over=f"z in {SPACE}",
            given="norm(z) == 1",
            proof=[
                let(e=f"Expect(Abs(dot(V, z))) - {zonotope('g', 'x', 'm')}"),
                have(
                    f"{error('a', 'V', network('a*g', 'x', 'm'), 'q')} == a*e/2",
                    proof=[
                        "dot(q, z) == a*(dot(Expect(V), z) - dot(Sum(g[i]*x[i], (i, 1, m)), z))/2",
                        use("prop1_zonoid"),
                        use("prop1_zonotope", r="m", v="x", eta="g"),
                    ],
                ),
                "Abs(e) <= epsilon",
                "Abs(a*e/2) <= Abs(a)*epsilon/2",
            ],
        ),
    ],
)

G, COUNT = f"a*{mixture('V')} - b*{mixture('W')}", f"(2*zonoid_constant(d) + 2) * {RATE}"
ALL = network("g3", "x3", "m + n + 2")
bach.claim(
    "prop1_units",
    few_units(COUNT, f"Abs({G} - {network()}) <= epsilon*gamma1"),
    over=[SPHERES, ERRORS, f"V, W in random {SPACE}", "a, b, gamma1 in [0, oo)"],
    given=["norm(V) == 1", "norm(W) == 1", "a + b <= 2*gamma1"],
    where="Proposition 1",
    title="For α = 1, each g in G1 is uniformly within ε γ1(g) of a network of C(d) ε^(-2d/(d+3)) units",
    uses=["prop1_split", "prop1_exponents"],
    note="g is the mixture of units under a signed measure, whose positive part has the mass a and the law of V, and "
    "whose negative part has the mass b and the law of W. γ1(g) is by definition the infimum of a + b over such "
    "measures, so one of them has a + b <= 2 γ1(g); if γ1(g) = 0, then g = 0.",
    proof=[
        f"1 <= {RATE}",
        have(
            "Abs(u) <= epsilon*gamma1",
            over="s, t, u in reals",
            given=["Abs(s) <= Abs(a)*epsilon/2", "Abs(t) <= Abs(-b)*epsilon/2", "u == s + t"],
            proof=["Abs(u) <= (a + b)*epsilon/2", "<= epsilon*gamma1"],
            name="errors",
        ),
        use("prop1_one_sign"),
        *map(obtain, "pmxg"),
        use("prop1_one_sign", V="W", a="-b"),
        *map(obtain, "qnyh"),
        use("prop1_join"),
        *map(obtain, ["x2", "g2"]),
        use("prop1_linear", q="p + q"),
        *map(obtain, ["y2", "h2"]),
        use("prop1_join", m="m + n", n=2, x="x2", g="g2", y="y2", h="h2"),
        *map(obtain, ["x3", "g3"]),
        take(r="m + n + 2", v="x3", eta="g3"),
        f"m + n + 2 <= {COUNT}",
        have(
            f"Abs({G} - {ALL}) <= epsilon*gamma1",
            over=f"z in {SPACE}",
            given="norm(z) == 1",
            proof=[
                f"{ALL} == {network('g2', 'x2', 'm + n')} + {network('h2', 'y2', '2')}",
                f"{network('g2', 'x2', 'm + n')} == {BOTH}",
                f"{network('h2', 'y2', '2')} == dot(p + q, z) == dot(p, z) + dot(q, z)",
                use(
                    "errors",
                    s=error("a", "V", network("g", "x", "m"), "p"),
                    t=error("-b", "W", network("h", "y", "n"), "q"),
                    u=f"{G} - {ALL}",
                ),
            ],
        ),
    ],
)


@bach.experiment("prop1_circle", where="Section 4.1", scope="the constant 1 on the circle, at 4,096 points")
def prop1_on_the_circle():
    """For d = 1 the proposition asks for an error of order γ1/r² from r units; evenly spaced ones achieve it."""
    counts = [4, 8, 16, 32, 64, 128]
    errors = [np.abs(np.pi * activations(circle(r), circle(4096)).mean(axis=0) - 1).max() for r in counts]
    yield holds("pi/r**2 <= error <= 2*pi/r**2", error=errors, r=counts)
    series = {"uniform error": errors, "γ1 / r²": np.pi / np.square(counts)}
    yield plot("Approximating a constant on the circle", counts, series, x_label="units r", y_label="error", log="xy")


bach.claim(
    "prop1_split",
    "size*Max(u/size, 0) - size*Max(u/size, 0) == u",
    over=["u in reals", "size in (0, oo)"],
    step_of="Proposition 1",
    title="Two units of direction q/|q|, with weights |q| and -|q|, give the linear remainder u = q·z",
    uses="relu_abs_identity",
    note="The second unit's direction lacks its minus sign.",
).erratum(cause="misprint", effect="None.", misprint=True, derived=True).correct(
    "size*Max(u/size, 0) - size*Max(-u/size, 0) == u",
    title="Units of directions q/|q| and -q/|q|, with weights |q| and -|q|, give the linear remainder u = q·z",
)

bach.parts("prop1_exponents", "The exponent of the number of units, against earlier ones.", where="Section 4.1")
bach.claim("prop1_exponents.form", "2 - 6/(d + 3) == 2*d/(d + 3)", over="d in 1..oo", where="Section 4.1")
bach.claim(
    "prop1_exponents.improvement",
    "2*d/(d + 3) < 2 and 2*d/(d + 3) < 2*d/(d + 1) and 2*d/(d + 3) < 2*(d + 1)/(d + 3)",
    over="d in 1..oo",
    where="Section 4.1",
)
bach.claim(
    "prop1_exponents.inverse",
    "(k**(-(d + 3)/(2*d)))**(-2*d/(d + 3)) == k",
    over=["d in 1..oo", "k in 1..oo"],
    where="Section 4.1",
)
