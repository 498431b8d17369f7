"""The regret of online gradient descent, against any point, for any convex losses."""

from theory_checks import Paper, have, induction, use

ogd = Paper("ogd", title="Online gradient descent")

PLAY = ["d, T in 1..oo", "eta in (0, oo)", "x, g in 1..oo -> reals^d", "u in reals^d"]
UPDATE = "ForAll(t in 1..oo, x[t + 1] == x[t] - eta*g[t])"

ogd.claim(
    "one_round",
    "dot(g, x - u) == (norm(x - u)**2 - norm(y - u)**2)/(2*eta) + eta/2*norm(g)**2",
    over=["d in 1..oo", "eta in (0, oo)", "x, y, g, u in reals^d"],
    given="y == x - eta*g",
)
ogd.claim(
    "linear_losses",
    "Sum(dot(g[t], x[t] - u), (t, 1, T)) <= (norm(x[1] - u)**2 - norm(x[T + 1] - u)**2)/(2*eta) + eta*G**2*T/2",
    over=[*PLAY, "G in (0, oo)"],
    given=[UPDATE, "ForAll(t in 1..oo, norm(g[t])**2 <= G**2)"],
    proof=[
        have(
            "dot(g[t], x[t] - u) <= (norm(x[t] - u)**2 - norm(x[t + 1] - u)**2)/(2*eta) + eta*G**2/2",
            over="t in 1..oo",
            proof=[use("one_round", x="x[t]", y="x[t + 1]", g="g[t]"), "eta*norm(g[t])**2 <= eta*G**2"],
        ),
        induction("T", base="Sum(dot(g[t], x[t] - u), (t, 1, 1)) == dot(g[1], x[1] - u)"),
        "Sum(dot(g[t], x[t] - u), (t, 1, T + 1)) == Sum(dot(g[t], x[t] - u), (t, 1, T)) + dot(g[T + 1], x[T + 1] - u)",
    ],
)
ogd.claim(
    "regret",
    "Sum(f[t](x[t]) - f[t](u), (t, 1, T)) <= D*G*sqrt(T)",
    over=[*PLAY, "G, D in (0, oo)", "f in 1..oo -> reals^d -> reals"],
    given=[
        UPDATE,
        "ForAll(t in 1..oo, norm(g[t])**2 <= G**2)",
        "ForAll(t in 1..oo, Subgradient(f[t], x[t], g[t]))",
        "norm(x[1] - u)**2 <= D**2",
        "eta == D/(G*sqrt(T))",
    ],
    title="The regret grows as the root of the number of rounds",
    proof=[
        use("linear_losses"),
        have("f[t](x[t]) - f[t](u) <= dot(g[t], x[t] - u)", over="t in 1..T"),
        "Sum(f[t](x[t]) - f[t](u), (t, 1, T)) <= Sum(dot(g[t], x[t] - u), (t, 1, T))",
        "    <= D**2/(2*eta) + eta*G**2*T/2",
        "    == D*G*sqrt(T)",
    ],
)
