"""Hoeffding's lemma, from the convexity of exp, for any variable in [-1, 1] with mean 0."""

from theory_checks import Paper, use

notes = Paper("hoeffding", title="Hoeffding's lemma from first principles")

notes.claim("cosh", "cosh(s) <= exp(s**2/2)", over="s in reals")
notes.claim(
    "lemma",
    "Expect(exp(s*X)) <= exp(s**2/2)",
    over=["s in reals", "X in random [-1, 1]"],
    given="Expect(X) == 0",
    title="Hoeffding's lemma",
    proof=[
        "Expect(exp(s*X)) <= Expect(cosh(s) + X*sinh(s))",  # The exponential lies below its chord.
        "                 == cosh(s)",
        "Expect(exp(s*X)) <= cosh(s)",
        use("cosh"),
    ],
)
