"""Lemmas 5.11, 5.12 and 5.25: John's lemma, and the measures built from it."""

from itertools import combinations_with_replacement
from math import prod

import numpy as np
from flint import fmpq_mat
from hypothesis import strategies as st
from scipy.spatial import ConvexHull

from theory_checks import figures, holds
from theory_checks.maths.ellipsoid import minimum_volume_ellipsoid
from theory_checks.maths.john import contact_measure, john_measure

from ..instances import hinge_risk, point_sets, vectors
from ..polynomials import rational_point
from .notation import dls

CERTIFICATE = (
    "The measure is built for each set of points. An exact certificate gives a c with norm <= c E|f| for all f at "
    "once, which Lemma 5.23 turns into the bound; one drawn function is also checked directly."
)


@dls.property(
    "john_lemma",
    over={"points": point_sets(st.integers(2, 4), affine=True), "symmetric": st.booleans()},
    examples=[
        {"points": [[0, 0], [1, 0], [0, 1]], "symmetric": False},
        {"points": [[1, 1], [1, -1]], "symmetric": True},
    ],
    where="Lemma 5.11",
    scope="polytopes in up to four dimensions, to eight digits",
    note="The triangle and the square attain the two radii. The paper takes the lemma from Matousek (2002).",
)
def john_lemma(points, symmetric):
    r"""For some inner product, a convex body in dimension $m$ lies between concentric balls of radii $1/m$ and 1,
    or $1/\sqrt m$ and 1 if it is symmetric.
    """
    body = np.vstack([points, np.negative(points)]) if symmetric else points
    in_ball = minimum_volume_ellipsoid(points, symmetric=symmetric).to_ball(body)
    yield holds("outer <= 1", outer=np.linalg.norm(in_ball, axis=1).max())
    inner = -ConvexHull(in_ball).equations[:, -1].max()
    yield holds(f"inner + 1e-8 >= {'1/sqrt(m)' if symmetric else '1/m'}", inner=inner, m=len(points[0]))


def john_guarantee(points, line, factor, *, affine):
    """That the measure is a probability, the points lie in a unit ball, and norm <= factor * hinge risk."""
    measure, m = john_measure(points, affine=affine), len(points[0])
    yield holds("total == 1 and least >= 0", total=sum(measure.probabilities), least=min(measure.probabilities))
    centred = fmpq_mat(points) - fmpq_mat([measure.centre] * len(points))
    gram = centred * measure.inner_product * centred.transpose()
    yield holds("farthest <= 1", farthest=max(gram[i, i] for i in range(len(points))))
    yield holds(f"4*c_squared <= ({factor})**2", c_squared=measure.squared_constant, m=m)

    values = (np.dot(points, line[:m]) + line[-1] * affine).tolist()
    risk = sum(hinge_risk([label * value for value in values], measure.probabilities) for label in (1, -1)) / 2
    yield holds(f"norm_squared <= ({factor} * risk)**2", norm_squared=measure.squared_norm(line[:m]), risk=risk, m=m)


@dls.property(
    "john_measure_affine",
    over={"points": point_sets(st.integers(1, 4), affine=True), "line": vectors(5, 10**6)},
    examples={"points": [[-1], [1]], "line": [1000000, 0, 0, 0, 0]},
    runs=40,
    where="Lemma 5.12",
    uses="john_lemma",
    scope="sets of up to nine points in up to four dimensions",
    note=CERTIFICATE,
)
def john_measure_affine(points, line):
    r"""For a bounded set in dimension $m$, some inner product puts it in a unit ball, and some measure $\mu$ has
    $\|w\| \le 4m^2\, \mathrm{Err}_{\mu,\mathrm{hinge}}(\Lambda_{w,b})$ for all $w$ and $b$.
    """
    return john_guarantee(points, line, "4*m**2", affine=True)


@dls.property(
    "john_measure",
    over={"points": point_sets(st.integers(1, 5)), "line": vectors(5, 10**6)},
    runs=40,
    where="Lemma 5.25",
    uses=["john_lemma", "feature_map", "john_measure_signs", "noise_l1_bound"],
    scope="the hinge loss, and spaces of dimension up to five, of functions on up to nine points",
    note=CERTIFICATE,
)
def john_measure_linear(points, line):
    r"""An $m$-dimensional space of functions has a kernel with $k(x, x) \le 1$, and a measure $\mu_N$, with
    $\|f\|_k \le \frac{2m^{1.5}}{|\partial_+ l(0)|} \mathrm{Err}_{\mu_N,l}(f)$.
    """
    return john_guarantee(points, line, "2*m**1.5", affine=False)


@dls.experiment(
    "john_measure_polynomials",
    where="Lemma 5.25",
    uses="john_measure",
    scope="the polynomials of degree up to 1, 2 and 3, on 60 rational points of the sphere of R^3",
    note="The ellipsoid's own weights, which the paper does not use, improve m^1.5 to m.",
)
def john_measure_polynomials(rng):
    """The John measure of a space of spherical polynomials has norm <= m^1.5 E|f| for every f."""
    points = [rational_point(2, rng) for _ in range(60)]
    for degree in 1, 2, 3:
        # On the sphere, the forms of the two highest degrees span the rest.
        features = [
            [prod(factors) for n in (degree - 1, degree) for factors in combinations_with_replacement(point, n)]
            for point in points
        ]
        printed, contact, m = john_measure(features), contact_measure(features), (degree + 1) ** 2
        yield holds("printed <= m**1.5 and contact <= 1.001*m", printed=printed.constant, contact=contact.constant, m=m)
        yield figures(**{f"constant_for_m_{m}": printed.constant})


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
    scope="the span of 1 and x_1; john_measure builds such combinations for other spaces",
    note="The sign may vary with the point. (u, v)/√2 has the signed weights (u + v)/2 and (u - v)/2 on x_1 = 1 "
    "and x_1 = -1, and what is left of the mass is split between one point's two signs.",
)
