"""Gaussian and chi-squared variables."""

from notes import notes

notes.claim(
    "gaussian_mgf",
    "Expect(exp(s*X), (X, Normal(mu, sigma))) == exp(s*mu + s**2*sigma**2/2)",
    over=["s, mu in reals", "sigma in (0, oo)"],
)
notes.claim(
    "gaussian_tail",
    "Prob(Abs(X - mu) >= t, (X, Normal(mu, sigma))) <= 2*exp(-t**2/(2*sigma**2))",
    over=["t in [0, oo)", "mu in reals", "sigma in (0, oo)"],
)
notes.claim("mills_ratio", "Prob(g > t, (g, Normal(0, 1))) <= exp(-t**2/2)/(t*sqrt(2*pi))", over="t in (0, oo)")
notes.claim("gaussian_moments", "Expect(Abs(g)**p, (g, Normal(0, 1)))**(1/p) <= sqrt(p)", over="p in [1, oo)")
notes.claim(
    "chi_squared_mgf",
    "Expect(exp(s*(g**2 - 1)), (g, Normal(0, 1))) <= exp(2*s**2)",
    over="s in [-1/4, 1/4]",
    title="The square of a Gaussian is sub-exponential",
)
notes.claim(
    "laurent_massart_upper",
    "Prob(X >= k + 2*sqrt(k*x) + 2*x, (X, ChiSquared(k))) <= exp(-x)",
    over=["k in 1..oo", "x in (0, oo)"],
)
notes.claim(
    "laurent_massart_lower",
    "Prob(X <= k - 2*sqrt(k*x), (X, ChiSquared(k))) <= exp(-x)",
    over=["k in 1..oo", "x in (0, oo)"],
)
notes.claim(
    "johnson_lindenstrauss",
    "Prob(Abs(norm(g)**2/k - 1) >= epsilon, (g, StandardNormal(k))) <= 2*exp(-k*(epsilon**2 - epsilon**3)/4)",
    over=["k in 1..oo", "epsilon in (0, 1)"],
    title="A Gaussian projection to k dimensions keeps the length of a vector",
)
notes.claim(
    "gaussian_length",
    "d/sqrt(d + 1) <= Expect(norm(g), (g, StandardNormal(d))) <= sqrt(d)",
    over="d in 1..oo",
)
notes.claim("gaussian_maximum", "Expect(norm(g, oo), (g, StandardNormal(d))) <= sqrt(2*log(2*d))", over="d in 1..oo")
notes.claim(
    "gaussian_shell",
    "Prob(norm(g) >= sqrt(d) + t, (g, StandardNormal(d))) <= exp(-c*t**2)",
    over=["d in 1..oo", "t in [0, oo)"],
    exists="c in (0, oo)",
)
