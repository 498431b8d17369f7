"""Stochastic gradient descent: one step with an unbiased gradient, and the recursion that it gives."""

from smooth import gd

from theory_checks import induction

gd.claim(
    "sgd_step",
    "Expect(norm(x - eta*G - z)**2) <= norm(x - z)**2 - 2*eta*(f(x) - f(z)) + eta**2*Expect(norm(G)**2)",
    over=["d in 1..oo", "f in reals^d -> reals", "x, z, g in reals^d", "eta in (0, oo)", "G in random reals^d"],
    given=["Subgradient(f, x, g)", "Expect(G) == g"],
    title="One step of SGD",
    proof=[
        "Expect(norm(x - eta*G - z)**2) == norm(x - z)**2 - 2*eta*dot(g, x - z) + eta**2*Expect(norm(G)**2)",
        "f(x) - f(z) <= dot(g, x - z)",
    ],
)
gd.claim(
    "sgd_recursion",
    "r[n] <= (1 - q)**n*r[0] + c/q",
    over=["q in (0, 1)", "c in [0, oo)", "r in 0..oo -> [0, oo)", "n in 0..oo"],
    given="ForAll(k in 0..oo, r[k + 1] <= (1 - q)*r[k] + c)",
    title="A constant step converges linearly, down to the noise",
    proof=[
        induction("n"),
        "r[n + 1] <= (1 - q)*r[n] + c",
        "         <= (1 - q)*((1 - q)**n*r[0] + c/q) + c",
        "         == (1 - q)**(n + 1)*r[0] + c/q",
    ],
)
