"""Quadratics on the unit ball, and the Hausdorff distance between ellipsoids (Appendix E).

In a basis of eigenvectors each formula is a sum over coordinates, so some statements are about one term. There the
ellipsoids have semi-axes a and b, so that A = a² and B = b². Throughout, c is the difference of their centres.
"""

import numpy as np
from scipy.optimize import minimize_scalar

from theory_checks import holds
from theory_checks.maths.ellipsoid_distance import ellipsoid_excess, minimise_on_ball

from ..instances import SOLVER_AGREES, circle, matrices, vectors
from .notation import bach

WHERE = "Appendix E"
PLANE = "in the plane, against a search over angles"
QUADRATICS = {"factor": matrices(2, 2), "q": vectors(2, 9)}
PAIRS = {"c": vectors(2, 6), "first": matrices(2, 2), "second": matrices(2, 2)}
AXES = ["a in (0, oo)", "b in (0, oo)", "c in reals", "lambda in (0, oo)"]


def positive_definite(factor):
    return np.transpose(factor) @ factor + np.eye(2)


def quadratic_form(matrix, rows):
    return np.sum(rows @ matrix * rows, axis=-1)


def maximum_on_circle(function, count=720):
    """The largest value of a function of unit vectors, and where it is attained."""
    spacing = 2 * np.pi / count
    start = function(circle(count)).argmax() * spacing

    def at(turn):
        return np.array([np.cos(start + turn), np.sin(start + turn)])

    best = minimize_scalar(lambda turn: -function(at(turn)), bounds=(-spacing, spacing), options={"xatol": 1e-12})
    return -best.fun, at(best.x)


def support_difference(c, A, B):
    return maximum_on_circle(lambda w: w @ c + np.sqrt(quadratic_form(A, w)) - np.sqrt(quadratic_form(B, w)))


@bach.property(
    "ellipsoid_support_form",
    over=PAIRS,
    runs=15,
    where=WHERE,
    scope=f"ellipses {PLANE}",
    note="This is one side of the Hausdorff distance.",
)
def ellipsoid_support_form(c, first, second):
    """The largest distance from the first ellipsoid to the second is max w·(a-b) + |A^½ w| - |B^½ w| over |w| <= 1."""
    A, B = positive_definite(first), positive_definite(second)
    distance = ellipsoid_excess(c, A, [0, 0], B).distance
    return holds(SOLVER_AGREES, left=distance, right=max(support_difference(c, A, B)[0], 0))


ON_THE_BALL = ["n in 1..oo", "q, x, y in reals^n", "lambda in [0, oo)"]
SLACKNESS = "lambda*(norm(y)**2 - 1) == 0"
bach.claim(
    "trust_region_convex",
    "dot(y, Q*y)/2 - dot(q, y) == -dot(q, inv(Q + lambda*eye(n))*q)/2 - lambda/2 <= dot(x, Q*x)/2 - dot(q, x)",
    over=[*ON_THE_BALL, "Q in pd(n)"],
    given=["norm(x) <= 1", "y == inv(Q + lambda*eye(n))*q", SLACKNESS],
    where=WHERE,
    title="The dual of a convex quadratic on the ball",
    scope="every dimension, given λ with λ(|y|² - 1) = 0; that some such λ has |y| ≤ 1 is only tested",
)
bach.claim(
    "trust_region_multiplier",
    "lambda <= dot(q, inv(Q)*q) - lambda_min(Q)",
    over=["n in 1..oo", "Q in pd(n)", "q, x in reals^n", "lambda in [0, oo)"],
    given=["q == Q*x + lambda*x", "norm(x) == 1"],
    where=WHERE,
    title="A multiplier that puts the minimiser on the sphere is at most qᵀQ⁻¹q - λ_min(Q)",
)


@bach.property("trust_region_convex.instances", over=QUADRATICS, runs=30, where=WHERE, scope=f"quadratics {PLANE}")
def trust_region_convex(factor, q):
    """The dual value is the minimum. If the free minimiser is outside the ball, λ solves the secular equation."""
    Q = positive_definite(factor)
    multiplier, free = minimise_on_ball(Q, q).multiplier, np.linalg.solve(Q, q)
    x = np.linalg.solve(Q + multiplier * np.eye(2), q)
    least = -free @ q / 2
    if free @ free > 1:
        least = -maximum_on_circle(lambda w: w @ q - quadratic_form(Q, w) / 2)[0]
        limit = free @ q - np.linalg.eigvalsh(Q)[0]
        yield holds("squared == 1 and multiplier <= limit", squared=x @ x, multiplier=multiplier, limit=limit)
    yield holds("dual == least", dual=-(x @ q + multiplier) / 2, least=least)


bach.claim(
    "trust_region_concave",
    "dot(q, y) - dot(y, Q*y)/2 == -dot(q, inv(lambda*eye(n) - Q)*q)/2 - lambda/2 <= dot(q, x) - dot(x, Q*x)/2",
    over=[*ON_THE_BALL, "Q in psd(n)"],
    given=["norm(x) <= 1", "PD(lambda*eye(n) - Q)", "y == -inv(lambda*eye(n) - Q)*q", SLACKNESS],
    where=WHERE,
    title="The dual of a concave quadratic on the ball",
    scope="every dimension, given λ > λ_max(Q) with |y| = 1; that there is no gap otherwise is only tested",
)


@bach.property(
    "trust_region_concave.instances",
    over=QUADRATICS,
    examples={"factor": [[2, 0], [0, 0]], "q": [0, 1]},
    runs=30,
    where=WHERE,
    scope=f"quadratics {PLANE}",
)
def trust_region_concave(factor, q):
    """There is no duality gap, even when q is orthogonal to the top eigenvector."""
    Q = np.transpose(factor) @ factor
    eigenvalues, axes = np.linalg.eigh(Q)

    def negated_dual(excess):
        return (np.sum((q @ axes) ** 2 / (excess + eigenvalues[-1] - eigenvalues)) + excess + eigenvalues[-1]) / 2

    dual = -minimize_scalar(negated_dual, bounds=(1e-9, np.linalg.norm(q) + 1), options={"xatol": 1e-9}).fun
    return holds(SOLVER_AGREES, left=dual, right=-maximum_on_circle(lambda w: quadratic_form(Q, w) / 2 - w @ q)[0])


# |(λI - Q)⁻¹q|² for q = (first, other), Q = diag(top, top - gap) and λ = top + excess.
bach.define("secular(first, other, gap, excess) = first**2/excess**2 + other**2/(excess + gap)**2")
bach.claim(
    "trust_region_secular",
    "q**2/top**2 >= 1",
    over=["top in (0, oo)", "q in (0, oo)"],
    witness={"top": 2, "q": 1},
    where=WHERE,
    title="The optimal λ ≥ λ_max(Q) solves |(λI - Q)⁻¹q| = 1",
    uses="trust_region_concave",
    scope="a vector orthogonal to the top eigenvector",
    note="For Q = diag(top, 0) and the vector (0, q), the squared norm is q²/λ², which falls as λ rises from top. "
    "It can equal 1 only if it starts at 1 or more.",
).erratum(
    cause="hypothesis",
    effect="Fails for concentric ellipsoids. Then λ = λ_max(Q), and x is completed along that eigenvector.",
    rank="breaks",
    derived=True,
).correct(
    "secular(first, other, gap, sqrt(first**2 + other**2)) <= 1 <= secular(first, other, gap, first)",
    over=["first in (0, oo)", "other in reals", "gap in [0, oo)"],
    title="Only if q has a component along the top eigenvector is there always such a root",
    scope="two dimensions",
    note="q = (first, other), and gap separates the eigenvalues. The squared norm is at least 1 where λ - λ_max(Q) "
    "is first, and at most 1 where it is |q|.",
)

bach.define(
    "nearest_coordinate(b, c, lambda) = b*c/(b**2 + lambda)",
    "farthest_coordinate(a, b, c, lambda, mu) = a*c/(b**2 + lambda) / (mu/lambda - a**2/(b**2 + lambda))",
    "ellipsoid_lagrangian(u, a, b, c, lambda, mu) = lambda/2*(c + a*u)**2/(b**2 + lambda) - mu/2*(u**2 - 1) - lambda/2",
    "separation(a, b, c, lambda, mu) = c + a*farthest_coordinate(a, b, c, lambda, mu)"
    " - b*nearest_coordinate(b, c + a*farthest_coordinate(a, b, c, lambda, mu), lambda)",
)

bach.claim(
    "ellipsoid_inner_dual",
    "norm(c - T*y)**2/2 + lambda*norm(y)**2/2 == lambda/2 * dot(c, inv(T*T + lambda*eye(n))*c)"
    " <= norm(c - T*v)**2/2 + lambda*norm(v)**2/2",
    over=["n in 1..oo", "T in pd(n)", "c, v, y in reals^n", "lambda in [0, oo)"],
    given="y == T*inv(T*T + lambda*eye(n))*c",
    where=WHERE,
    title="The dual of the distance from a point c to the second ellipsoid",
    uses="trust_region_convex",
    scope="the dual function and its minimiser y, in every dimension",
    note="T is the square root of B.",
)

bach.claim(
    "ellipsoid_multiplier_range",
    "b*(reached - b) <= (c**2 + a)**2 - b**2",
    over=["a in (0, oo)", "c in [0, oo)", "reached in (0, c + a]", "b in (0, reached)"],
    witness={"a": "1/10", "c": "1/2", "reached": "3/5", "b": "3/10"},
    where=WHERE,
    title="The optimal λ is at most (|a - b|² + λ_max(A^½))² - λ_min(B)",
    uses=["trust_region_convex", "ellipsoid_inner_dual"],
    scope="one dimension",
    note="The distance between the centres is squared once too often. For a point reached outside the second "
    "interval, the nearest v is 1 at λ = b(reached - b).",
).erratum(
    cause="misprint",
    effect="A search over the printed range can miss the optimum.",
    misprint=True,
    rank="breaks",
    derived=True,
).correct(
    "b*(reached - b) <= (c + a)**2 - b**2",
    title="The optimal λ is 0, or at most (|a - b| + λ_max(A^½))² - λ_min(B)",
)

AT_MAXIMUM = "ellipsoid_lagrangian(farthest_coordinate(a, b, c, lambda, mu), a, b, c, lambda, mu)"
FIRST_TERMS = "lambda/2 * c**2/(b**2 + lambda) + (mu - lambda)/2"
LAST_TERM = "lambda**2 * (a*c/(b**2 + lambda))**2 / (mu - lambda*a**2/(b**2 + lambda))"
bach.claim(
    "ellipsoid_final_dual",
    f"{AT_MAXIMUM} == {FIRST_TERMS} + {LAST_TERM}",
    over=[*AXES, "mu in (lambda*a**2/(b**2 + lambda), oo)"],
    witness={"a": 1, "b": 1, "c": 1, "lambda": 1, "mu": 1},
    where=WHERE,
    title="The last term of the dual, after the maximum over u, has the factor λ²",
    uses=["ellipsoid_inner_dual", "trust_region_concave"],
    scope="one dimension",
).erratum(cause="factor_two", effect="The distance is overestimated.", rank="breaks", derived=True).correct(
    f"{AT_MAXIMUM} == {FIRST_TERMS} + {LAST_TERM} / 2", title="It has the factor λ²/2"
)

bach.claim(
    "ellipsoid_direction",
    "separation(1, 3, 2, lambda, mu) * (1 + 4**2/lambda - (3/4)**2/mu) * 15/4 "
    "== separation(3/4, 4, 15/4, lambda, mu) * (1 + 3**2/lambda - 1/mu) * 2",
    over=["lambda in [5, 5]", "mu in [5/4, 5/4]"],
    where=WHERE,
    title="At the optimum, w is parallel to (I + B/λ - A/μ)(a - b)",
    uses="ellipsoid_final_dual",
    scope="one pair of ellipses",
    note="The matrix lacks its inverse. The ellipses have semi-axes (1, 3/4) and (3, 4), and centres (2, 15/4) "
    "apart. The optimum has λ = 5, μ = 5/4 and w = (1, 1) (ellipsoid_direction.optimum). Parallel vectors "
    "have equal cross products.",
).erratum(cause="misprint", effect="The direction found is wrong.", misprint=True, rank="breaks", derived=True).correct(
    "(eye(n) + T*T/lambda - S*S/mu)*w == c",
    over=["n in 1..oo", "S, T in pd(n)", "c, u, v, w in reals^n", "lambda, mu in (0, oo)"],
    given=["u == S*w/mu", "v == T*w/lambda", "c == w - S*u + T*v"],
    title="At the optimum, w is (I + B/λ - A/μ)⁻¹(a - b)",
    scope="every stationary point of the Lagrangian, in every dimension",
    note="S and T are the square roots of A and B, and w = c + Su - Tv joins the two points.",
)


@bach.experiment("ellipsoid_direction.optimum", where=WHERE, scope=f"one pair of ellipses {PLANE}")
def ellipsoid_optimum():
    """The multipliers in the counterexample are the optimal ones: λ = |B^½ w| and μ = |A^½ w| at the best w."""
    A, B = np.diag([1, 9 / 16]), np.diag([9, 16])
    distance, direction = support_difference([2, 15 / 4], A, B)
    w = distance * direction
    found = [*w, np.sqrt(w @ B @ w), np.sqrt(w @ A @ w)]
    return holds(SOLVER_AGREES, left=found, right=[1, 1, 5, 5 / 4])
