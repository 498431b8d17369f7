"""Sums of independent bounded variables, and Poisson variables."""

from notes import notes

TRIALS = ["n in 1..oo", "p in [0, 1]"]
WEIGHTS = ["n in 1..oo", "a in reals^n"]

notes.claim(
    "hoeffding_lemma",
    "Expect(exp(s*(X - p)), (X, Bernoulli(p))) <= exp(s**2/8)",
    over=["p in [0, 1]", "s in reals"],
)
notes.claim(
    "hoeffding",
    "Prob(Abs(S/n - p) >= t, (S, Binomial(n, p))) <= 2*exp(-2*n*t**2)",
    over=[*TRIALS, "t in (0, oo)"],
    uses="hoeffding_lemma",
)
notes.claim(
    "chebyshev",
    "Prob(Abs(S - n*p) >= t, (S, Binomial(n, p))) <= n*p*(1 - p)/t**2",
    over=[*TRIALS, "t in (0, oo)"],
)
notes.claim(
    "chernoff_upper",
    "Prob(S >= (1 + delta)*n*p, (S, Binomial(n, p))) <= exp(-delta**2*n*p/3)",
    over=[*TRIALS, "delta in (0, 1]"],
)
notes.claim(
    "chernoff_lower",
    "Prob(S <= (1 - delta)*n*p, (S, Binomial(n, p))) <= exp(-delta**2*n*p/2)",
    over=[*TRIALS, "delta in (0, 1)"],
)
notes.define("kl(q, p) = q*log(q/p) + (1 - q)*log((1 - q)/(1 - p))")
notes.claim(
    "chernoff_entropy",
    "Prob(S >= q*n, (S, Binomial(n, p))) <= exp(-n*kl(q, p))",
    over=["n in 1..oo", "p in (0, 1)", "q in (p, 1)"],
)
notes.claim(
    "bernstein",
    "Prob(S - n*p >= t, (S, Binomial(n, p))) <= exp(-t**2/(2*(n*p*(1 - p) + t/3)))",
    over=[*TRIALS, "t in (0, oo)"],
)
notes.claim(
    "poisson_tail",
    "Prob(N >= lambda + t, (N, Poisson(lambda))) <= exp(-t**2/(2*(lambda + t/3)))",
    over="lambda, t in (0, oo)",
)
notes.claim(
    "rademacher_tail",
    "Prob(dot(a, e) > t*norm(a), (e, RademacherVector(n))) <= exp(-t**2/2)",
    over=[*WEIGHTS, "t in [0, oo)"],
)
notes.claim(
    "khintchine_lower",
    "Expect(Abs(dot(a, e)), (e, RademacherVector(n))) >= norm(a)/sqrt(3)",
    over=WEIGHTS,
)
notes.claim("khintchine_fourth", "Expect(dot(a, e)**4, (e, RademacherVector(n))) <= 3*norm(a)**4", over=WEIGHTS)
notes.claim(
    "poisson_rate_function",
    "Sup(s*x - lambda*(exp(s) - 1), (s, -oo, oo)) == x*log(x/lambda) - x + lambda",
    over="x, lambda in (0, oo)",
    title="The Legendre transform of the Poisson law's cumulants",
)
