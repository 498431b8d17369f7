"""Hoeffding's inequality for n independent bounded variables, by Chernoff's method."""

from lemma import notes

from theory_checks import have, let, use

FAMILY = ["n in 1..oo", "c in 1..n -> (0, oo)", "X in 1..n -> random reals"]
GIVEN = ["Independent(X)", "ForAll(i in 1..n, -c[i] <= X[i] <= c[i])", "ForAll(i in 1..n, Expect(X[i]) == 0)"]

notes.claim(
    "scaled",
    "Expect(exp(s*X)) <= exp(s**2*c**2/2)",
    over=["s in reals", "c in (0, oo)", "X in random [-c, c]"],
    given="Expect(X) == 0",
    title="Hoeffding's lemma on [-c, c]",
    proof=["Expect(X/c) == 0", use("lemma", s="s*c", X="X/c")],
)
notes.claim(
    "sum",
    "Expect(exp(s*Sum(X[i], (i, 1, n)))) <= exp(s**2*Sum(c[i]**2, (i, 1, n))/2)",
    over=[*FAMILY, "s in reals"],
    given=GIVEN,
    title="The bounds multiply",
    proof=[
        have("Expect(exp(s*X[i])) <= exp(s**2*c[i]**2/2)", over="i in 1..n", proof=use("scaled", c="c[i]", X="X[i]")),
        "Expect(exp(s*Sum(X[i], (i, 1, n)))) <= exp(Sum(s**2*c[i]**2/2, (i, 1, n)))",
        "Sum(s**2*c[i]**2/2, (i, 1, n)) == s**2*Sum(c[i]**2, (i, 1, n))/2",
    ],
)
notes.claim(
    "chernoff",
    "Prob(S >= t) <= exp(-t**2/(2*v))",
    over=["S in random reals", "t in [0, oo)", "v in (0, oo)"],
    given="Expect(exp(t/v*S)) <= exp((t/v)**2*v/2)",
    title="Chernoff's bound, at its best parameter",
    proof=["Prob(S >= t) <= exp(-t**2/v)*Expect(exp(t/v*S))"],
)
notes.claim(
    "inequality",
    "Prob(Sum(X[i], (i, 1, n)) >= t) <= exp(-t**2/(2*Sum(c[i]**2, (i, 1, n))))",
    over=[*FAMILY, "t in [0, oo)"],
    given=GIVEN,
    title="Hoeffding's inequality",
    proof=[let(v="Sum(c[i]**2, (i, 1, n))"), "v > 0", use("sum", s="t/v"), use("chernoff", S="Sum(X[i], (i, 1, n))", v="v")],
)
