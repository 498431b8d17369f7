"""How many rectified linear units approximate a function of finite variation (Section 4.1, Proposition 1)."""

import numpy as np

from theory_checks import holds, plot
from theory_checks.maths.neuron_step import activations

from ..instances import circle
from .notation import bach

bach.cited(
    "zonoid_approximation",
    "For a probability measure on S^d, the mean of |v·z| is uniformly within ε of an average over "
    "C(d) ε^(-2 + 6/(d+3)) points.",
    source="Matoušek (1996)",
    where="Equation (4)",
    note="Whether the source needs a logarithmic factor in low dimension was not checked.",
)

bach.parts(
    "prop1_units",
    r"For $\alpha = 1$ and $0 < \varepsilon < 1/2$, each $g \in \mathcal{G}_1$ is uniformly within "
    r"$\varepsilon \gamma_1(g)$ of a network of at most $C(d)\, \varepsilon^{-2d/(d+3)}$ units.",
    where="Proposition 1",
    uses=["zonoid_approximation", "prop1_split", "prop1_exponents"],
    scope="the count of units, two zonotopes and a linear part, given the cited bound for each zonotope",
)
bach.claim(
    "prop1_units.count",
    "2*C*epsilon**(-2 + 6/(d + 3)) + 2 <= (2*C + 2) * epsilon**(-2*d/(d + 3))",
    over=["d in 1..oo", "epsilon in (0, 1/2)", "C in (0, oo)"],
    step_of="Proposition 1",
)


@bach.experiment("prop1_units.circle", where="Proposition 1", scope="the constant 1 on the circle, at 4,096 points")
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
