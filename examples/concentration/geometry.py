"""Spheres and norms."""

from notes import notes

VECTOR = ["d in 1..oo", "x in reals^d"]
VECTORS = ["d in 1..oo", "x, y in reals^d"]

notes.claim("spherical_cap", "Prob(u[1] >= t, (u, Sphere(d))) <= exp(-d*t**2/2)", over=["d in 1..oo", "t in [0, 1]"])
notes.claim("sphere_isotropy", "Expect(dot(u, x)*dot(u, y), (u, Sphere(d))) == dot(x, y)/d", over=VECTORS)
notes.claim("sphere_fourth_moment", "Expect(dot(u, x)**4, (u, Sphere(d))) == 3*norm(x)**4/(d*(d + 2))", over=VECTOR)
notes.claim(
    "random_projection",
    "Prob(Sum(u[i]**2, (i, 1, k)) <= beta*k/d, (u, Sphere(d))) <= exp(k*(1 - beta + log(beta))/2)",
    over=["d in 1..oo", "k in 1..d", "beta in (0, 1)"],
    title="Dasgupta and Gupta's lemma",
)
notes.claim(
    "random_hyperplane",
    "Prob(sign(dot(g, x)) != sign(dot(g, y)), (g, StandardNormal(d))) == acos(dot(x, y))/pi",
    over=VECTORS,
    given=["norm(x) == 1", "norm(y) == 1"],
    title="A random hyperplane separates two unit vectors in proportion to their angle",
)
notes.claim("norm_comparison", "norm(x, oo) <= norm(x) <= norm(x, 1) <= sqrt(d)*norm(x)", over=VECTOR)
notes.claim("holder", "Abs(dot(x, y)) <= norm(x, p)*norm(y, p/(p - 1))", over=[*VECTORS, "p in (1, oo)"])
notes.claim(
    "peter_paul",
    "norm(x + y)**2 <= (1 + eta)*norm(x)**2 + (1 + 1/eta)*norm(y)**2",
    over=[*VECTORS, "eta in (0, oo)"],
)
notes.claim("log_sum_exp", "log(Sum(exp(x[i]), (i, 1, d))) <= norm(x, oo) + log(d)", over=VECTOR)
