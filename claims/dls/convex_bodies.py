"""Lemma 5.11, John's lemma, and the other facts on convex sets that Lemmas 5.12 and 5.25 use.

A set is where a function is at most 0. An inner product on R^m is dot(A*x, A*y), for an invertible matrix A.
"""

from theory_checks import apply, have, take, use

from .notation import dls

dls.define("axis(m, i) = Vector(Indicator(k == i), (k, 1, m))")

BODY = ["m in 1..oo", "K in reals^m -> reals", "R in reals"]
BOUNDED = "ForAll(y in reals^m, Implies(K(y) <= 0, norm(y) <= R))"
SYMMETRIC = "ForAll(y in reals^m, K(-y) == K(y))"
BODIES = (
    "The compact convex sets with an interior are the bounded sets K <= 0, for the convex functions K that are "
    "somewhere negative. An inner product is dot(A x, A y), for an invertible A."
)

dls.parts(
    "john_lemma",
    r"For some inner product, a convex body in dimension $m$ lies between concentric balls of radii $1/m$ and 1, "
    r"or $1/\sqrt m$ and 1 if it is symmetric.",
    where="Lemma 5.11",
    title="John's lemma",
    note=BODIES,
)
dls.cited(
    "john_lemma.general",
    source="Matousek (2002)",
    title="John's lemma",
    statement="Exists(A in reals^(m, m), Exists(c in reals^m, det(A) != 0"
    " and ForAll(y in reals^m, Implies(K(y) <= 0, norm(A*(y - c)) <= 1))"
    " and ForAll(y in reals^m, Implies(norm(A*(y - c)) <= 1/m, K(y) <= 0))))",
    over=[*BODY, "z in reals^m"],
    given=["Convex(K)", BOUNDED, "K(z) < 0"],
)
dls.cited(
    "john_lemma.symmetric",
    source="Matousek (2002)",
    title="John's lemma for symmetric bodies",
    statement="Exists(A in reals^(m, m), det(A) != 0"
    " and ForAll(y in reals^m, Implies(K(y) <= 0, norm(A*y) <= 1))"
    " and ForAll(y in reals^m, Implies(norm(A*y) <= 1/sqrt(m), K(y) <= 0)))",
    over=BODY,
    given=["Convex(K)", BOUNDED, "K(0) < 0", SYMMETRIC],
)

TABLE = "1..m -> 1..m + 1 ->"
WEIGHTS = f"{TABLE} [0, oo)"
SPANNING_SET = {
    "over": ["m in 1..oo", "X in reals^m -> reals", "R in reals", "v in 0..m -> reals^m"],
    "given": [
        "ForAll(y in reals^m, Implies(X(y) <= 0, norm(y) <= R))",
        "ForAll(i in 0..m, X(v[i]) <= 0)",
        "det(Sum(outer(v[i] - v[0], v[i] - v[0]), (i, 1, m))) != 0",
    ],
}
"""X is bounded, and holds m + 1 affinely independent points."""


def over_j(term):
    return f"Sum({term}, (j, 1, m + 1))"


def over_i(term):
    return f"Sum({term}, (i, 1, m))"


def have_total_1(weights):
    return f"ForAll(i in 1..m, {over_j(f'{weights}[i][j]')} == 1)"


def for_each_point(condition):
    return f"ForAll(i in 1..m, ForAll(j in 1..m + 1, {condition}))"


INSIDE_THE_HULL = (
    "ForAll(y in 1..m -> reals^m, Implies(ForAll(i in 1..m, K(y[i]) < 0), "
    f"Exists(p in {WEIGHTS}, Exists(x in {TABLE} reals^m, {have_total_1('p')} and {for_each_point('X(x[i][j]) <= 0')}"
    f" and ForAll(i in 1..m, {over_j('p[i][j]*x[i][j]')} == y[i])))))"
)
dls.cited(
    "convex_hull",
    source="Rockafellar (1970), Theorems 6.3 and 17.1",
    title="Carathéodory's theorem",
    statement=f"Exists(K in reals^m -> reals, Exists(o in reals^m, Convex(K) and {BOUNDED} and K(o) < 0"
    f" and ForAll(y in reals^m, Implies(X(y) <= 0, K(y) <= 0)) and {INSIDE_THE_HULL}))",
    **SPANNING_SET,
    note="The closed convex hull of a bounded set X that spans R^m is a convex body K. Each point inside K is a convex "
    "combination of m + 1 points of X; this is stated for m such points at once. The paper uses it without a name.",
)

CONTINUOUS_BASIS = {
    "over": ["d, m in 1..oo", "psi in reals^d -> reals^m", "v in 1..m -> reals^d"],
    "given": [
        "ForAll(epsilon in (0, oo), Exists(delta in (0, oo), ForAll(x, y in reals^d,"
        " Implies(norm(x) == 1 and norm(y) == 1 and norm(x - y) <= delta, norm(psi(x) - psi(y)) <= epsilon))))",
        "ForAll(i in 1..m, norm(v[i]) == 1)",
        "det(Sum(outer(psi(v[i]), psi(v[i])), (i, 1, m))) != 0",
    ],
}
"""The m coordinates of psi are continuous on the sphere, and linearly independent there, as the points v show."""
INSIDE_THE_SYMMETRIC_HULL = (
    "ForAll(y in 1..m -> reals^m, Implies(ForAll(i in 1..m, K(y[i]) <= 0),"
    f" Exists(p in {WEIGHTS}, Exists(s in {TABLE} reals, Exists(x in {TABLE} reals^d, {have_total_1('p')}"
    f" and {for_each_point('Abs(s[i][j]) == 1')} and {for_each_point('norm(x[i][j]) == 1')}"
    f" and ForAll(i in 1..m, {over_j('p[i][j]*s[i][j]*psi(x[i][j])')} == y[i]))))))"
)
dls.cited(
    "symmetric_hull",
    source="Rockafellar (1970), Theorems 17.1 and 17.2",
    title="Carathéodory's theorem for a compact set",
    statement=f"Exists(K in reals^m -> reals, Exists(R in reals, Convex(K) and {BOUNDED} and K(0) < 0 and {SYMMETRIC}"
    f" and ForAll(u in reals^d, Implies(norm(u) == 1, K(psi(u)) <= 0)) and {INSIDE_THE_SYMMETRIC_HULL}))",
    **CONTINUOUS_BASIS,
    note="The points ±psi(x) form a compact set that spans R^m. So their convex hull K is a symmetric convex body, and "
    "each of its points is a convex combination of m + 1 of them; this is stated for m points at once.",
)

LENGTH = f"ForAll(w in reals^m, norm(w) <= {over_i('Abs(dot(w, e[i]))')})"
dls.claim(
    "axes",
    f"Exists(e in 1..m -> reals^m, ForAll(i in 1..m, norm(e[i]) == 1) and {LENGTH})",
    over="m in 1..oo",
    step_of=["Lemma 5.12", "Lemma 5.25"],
    title="A length is at most the sum of the sizes of the coordinates",
    proof=[
        take(e="Lambda(i, axis(m, i))"),
        have(
            "dot(w, axis(m, i)) == w[i]",
            over=["w in reals^m", "i in 1..m"],
            name="coordinate",
            proof=[
                "dot(w, axis(m, i)) == Sum(w[k]*Indicator(k == i), (k, 1, m))",
                apply("sums.one_term", f="Lambda(k, w[k]*Indicator(k == i))", a=1, b="m", c="i"),
                "w[i]*Indicator(i == i) == w[i]",
            ],
        ),
        have(
            "norm(axis(m, i)) == 1",
            over="i in 1..m",
            proof=[use("coordinate", w="axis(m, i)"), "dot(axis(m, i), axis(m, i)) == 1"],
        ),
        have(
            f"norm(w) <= {over_i('Abs(dot(w, axis(m, i)))')}",
            over="w in reals^m",
            proof=[
                f"norm(w) <= {over_i('Abs(w[i])')}",
                have("dot(w, axis(m, i)) == w[i]", over="i in 1..m", proof=use("coordinate")),
                f"{over_i('Abs(w[i])')} <= {over_i('Abs(dot(w, axis(m, i)))')}",
            ],
        ),
    ],
)
dls.claim(
    "convex_combination",
    "Abs(dot(w, y) + b) <= c*Sum(p[j]*r[j], (j, 1, n))",
    over=[
        "m, n in 1..oo",
        "p in 1..n -> [0, oo)",
        "x in 1..n -> reals^m",
        "r in 1..n -> reals",
        "w, y in reals^m",
        "b, c in reals",
    ],
    given=[
        "Sum(p[j], (j, 1, n)) == 1",
        "Sum(p[j]*x[j], (j, 1, n)) == y",
        "ForAll(j in 1..n, Abs(dot(w, x[j]) + b) <= c*r[j])",
    ],
    step_of=["Lemma 5.12", "Lemma 5.25"],
    title="Bounds on an affine function at some points give one at their convex combination",
    proof=[
        have("ForAll(j in 1..n, Abs(dot(w, x[j]) + b) <= c*r[j])", name="bound"),
        "Sum(p[j]*(dot(w, x[j]) + b), (j, 1, n)) == dot(w, y) + b",
        *(
            step
            for sign in ("", "-")
            for step in (
                have(
                    f"{sign}p[j]*(dot(w, x[j]) + b) <= c*p[j]*r[j]",
                    over="j in 1..n",
                    proof=[use("bound"), f"{sign}(dot(w, x[j]) + b) <= c*r[j]", "p[j] >= 0"],
                ),
                f"{sign}Sum(p[j]*(dot(w, x[j]) + b), (j, 1, n)) <= c*Sum(p[j]*r[j], (j, 1, n))",
                f"{sign}(dot(w, y) + b) <= c*Sum(p[j]*r[j], (j, 1, n))",
            )
        ),
    ],
)
