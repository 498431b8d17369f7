"""Gradient descent with the step 1/L, on any smooth convex function, in any dimension."""

from theory_checks import Paper, induction, use

gd = Paper("gd", title="Gradient descent")

FUNCTION = ["d in 1..oo", "L in (0, oo)", "f in reals^d -> reals"]

gd.claim(
    "descent",
    "f(x - grad(f, x)/L) <= f(x) - norm(grad(f, x))**2/(2*L)",
    over=[*FUNCTION, "x in reals^d"],
    given="Smooth(f, L)",
    title="The descent lemma",
)
gd.claim(
    "one_step",
    "f(y) - f(z) <= L/2*(norm(x - z)**2 - norm(y - z)**2)",
    over=[*FUNCTION, "x, y, z in reals^d"],
    given=["Convex(f)", "Smooth(f, L)", "y == x - grad(f, x)/L"],
    title="One step, against any point",
)
gd.claim(
    "potential",
    "n*(f(x[n]) - f(z)) + L/2*norm(x[n] - z)**2 <= L/2*norm(x[0] - z)**2",
    over=[*FUNCTION, "x in 0..oo -> reals^d", "z in reals^d", "n in 0..oo"],
    given=["Convex(f)", "Smooth(f, L)", "ForAll(k in 0..oo, x[k + 1] == x[k] - grad(f, x[k])/L)"],
    title="A potential that never grows",
    proof=[
        induction("n"),
        use("one_step", x="x[n]", y="x[n + 1]", z="x[n]"),
        "f(x[n + 1]) <= f(x[n])",
        "n*f(x[n + 1]) <= n*f(x[n])",
        use("one_step", x="x[n]", y="x[n + 1]"),
    ],
)
gd.claim(
    "rate",
    "f(x[n]) - f(z) <= L*norm(x[0] - z)**2/(2*n)",
    over=[*FUNCTION, "x in 0..oo -> reals^d", "z in reals^d", "n in 1..oo"],
    given=["Convex(f)", "Smooth(f, L)", "ForAll(k in 0..oo, x[k + 1] == x[k] - grad(f, x[k])/L)"],
    title="The rate 1/n",
    proof=[use("potential"), "n*(f(x[n]) - f(z)) <= L/2*norm(x[0] - z)**2"],
)
