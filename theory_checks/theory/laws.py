"""The laws: one record each, from which its lemmas and its evaluation come. The variable is always ``x``."""

from typing import NamedTuple


class Law(NamedTuple):
    call: str
    over: str
    """The parameters for which it is a law. Elsewhere an expectation is undefined."""
    support: str
    """A set that has probability 1."""
    weight: str = ""
    """The density on the support, or the mass if that is a range of integers."""
    within: str = ""
    """What else is sure to hold of x."""
    weighted_if: str = ""
    """Where the weight is right, if that is not everywhere."""

    @property
    def name(self) -> str:
        return self.call.partition("(")[0]

    @property
    def is_discrete(self) -> bool:
        return ".." in self.support

    @property
    def is_finite(self) -> bool:
        """Whether it draws from finitely many values."""
        return (self.is_discrete and not self.support.endswith("oo")) or self.name in ("RademacherVector", "SignedSum")

    @property
    def carrier(self) -> str:
        return "integers" if self.is_discrete else self.support if "^" in self.support else "reals"

    def mean(self, body: str) -> str:
        return f"Expect({body}, (x, {self.call}))"

    def surely(self, claim: str) -> str:
        return f"ForAll(x in {self.support}, {f'Implies({self.within}, {claim})' if self.within else claim})"


_DIMENSION, _SIGNS = "d in 1..oo", "ForAll(i in 1..d, x[i]**2 == 1)"
_RECORDS = [
    Law("Normal(mean, sd)", "mean in reals; sd in [0, oo)", "reals", "exp(-((x - mean)/sd)**2/2)/(sd*sqrt(2*pi))",
        weighted_if="0 < sd"),
    Law("Uniform(a, b)", "a in reals; b in (a, oo)", "(a, b)", "1/(b - a)"),
    Law("ChiSquared(k)", "k in (0, oo)", "(0, oo)", "x**(k/2 - 1)*exp(-x/2)/(2**(k/2)*gamma(k/2))"),
    Law("Bernoulli(p)", "p in [0, 1]", "0..1", "p*x + (1 - p)*(1 - x)"),
    Law("Binomial(n, p)", "n in 0..oo; p in [0, 1]", "0..n", "binomial(n, x)*p**x*(1 - p)**(n - x)"),
    Law("Poisson(rate)", "rate in [0, oo)", "0..oo", "exp(-rate)*rate**x/factorial(x)"),
    Law("Rademacher()", "", "-1..1", "x**2/2", "x**2 == 1"),
    Law("RademacherVector(d)", _DIMENSION, "reals^d", within=f"norm(x) == sqrt(d) and {_SIGNS}"),
    Law("Sphere(d)", _DIMENSION, "reals^d", within="norm(x) == 1"),
    Law("StandardNormal(d)", _DIMENSION, "reals^d", within="0 < norm(x)"),
    # Only proofs speak of these: u[1] on the sphere, and the sum of some u[i]**2; norm(g, oo); dot(v, signs).
    Law("Coordinate(d)", _DIMENSION, "[-1, 1]", "(1 - x**2)**((d - 3)/2)*gamma(d/2)/(sqrt(pi)*gamma((d - 1)/2))",
        weighted_if="2 <= d"),
    Law("BetaLaw(a, b)", "a, b in (0, oo)", "(0, 1)", "x**(a - 1)*(1 - x)**(b - 1)/beta(a, b)"),
    Law("GaussianMaximum(d)", _DIMENSION, "(0, oo)", "d*erf(x/sqrt(2))**(d - 1)*sqrt(2/pi)*exp(-x**2/2)"),
    Law("SignedSum(v)", f"{_DIMENSION}; v in reals^d", "reals"),
]  # fmt: skip
RECORDS = {law.name: law for law in _RECORDS}
