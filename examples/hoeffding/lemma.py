"""Hoeffding's lemma, from the convexity of exp, for any variable in [-c, c] with mean 0."""

from theory_checks import Paper, have, use

notes = Paper("hoeffding", title="Hoeffding's inequality from first principles")

notes.claim("cosh", "cosh(s) <= exp(s**2/2)", over="s in reals")
notes.claim(
    "lemma",
    "Expect(exp(s*X)) <= exp(s**2*c**2/2)",
    over=["s in reals", "c in (0, oo)", "X in random [-c, c]"],
    given="Expect(X) == 0",
    title="Hoeffding's lemma",
    proof=[
        have("exp(s*x) <= cosh(s*c) + x/c*sinh(s*c)", over="x in [-c, c]"),  # The exponential lies below its chord.
        "Expect(exp(s*X)) <= cosh(s*c) + Expect(X)/c*sinh(s*c)",
        "                 == cosh(s*c)",
        use("cosh", s="s*c"),
    ],
)
