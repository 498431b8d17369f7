"""Hoeffding's inequality for n independent bounded variables, by Chernoff's method."""

from lemma import notes

from theory_checks import apply, have, let, use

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
    over=["n in 1..oo", "c in 1..n -> (0, oo)", "X in 1..n -> random reals", "t in [0, oo)"],
    given=["Independent(X)", "ForAll(i in 1..n, -c[i] <= X[i] <= c[i] and Expect(X[i]) == 0)"],
    title="Hoeffding's inequality",
    proof=[
        let(v="Sum(c[i]**2, (i, 1, n))"),
        "v > 0",
        let(s="t/v"),
        have(
            "Expect(exp(s*X[i])) <= exp(s**2*c[i]**2/2)",
            over="i in 1..n",
            proof=use("lemma", s="s", c="c[i]", X="X[i]"),
        ),
        apply("chernoff.sum", F="X", f="Lambda(i, s**2*c[i]**2/2)", a=1, b="n", s="s"),  # Independent means multiply.
        "Sum(s**2*c[i]**2/2, (i, 1, n)) == s**2*v/2",
        "exp(Sum(s**2*c[i]**2/2, (i, 1, n))) == exp(s**2*v/2)",
        use("chernoff", S="Sum(X[i], (i, 1, n))", v="v"),
    ],
)
