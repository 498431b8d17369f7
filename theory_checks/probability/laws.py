"""The scalar laws: when each is valid, where it lives, its density or mass, and the bounds on its tails.

The laws after the named ones are those of a vector's coordinates and norms, and cannot be written in a statement.
"""

from dataclasses import dataclass
from typing import NamedTuple

from ..syntax.settling import template
from ..terms.tree import INFINITY, MINUS_INFINITY, Expr, Operand, Symbol
from ..terms.variables import Variable


class Tail(NamedTuple):
    """Where ``when`` holds, P(X >= a), or P(X <= a) for a lower tail, is at most ``bound``."""

    when: str
    bound: str
    source: str


@dataclass(frozen=True)
class Family:
    parameters: tuple[str, ...]
    valid: str
    low: str
    high: str
    weight: str | None
    """The density or the mass at x."""
    upper: tuple[Tail, ...] = ()
    lower: tuple[Tail, ...] = ()
    is_symmetric: bool = False
    """Then the upper tails serve for the lower ones too."""
    has_atoms: bool = False
    gaussian_scale: str | None = None
    """For real p >= 2, E|X|**p is at most that of a centred Gaussian with this deviation (Haagerup, 1981; Jensen)."""
    mean_at_most: str | None = None
    is_zero_when: str | None = None
    peak: Tail | None = None
    """A bound on the density."""


_CHERNOFF = "Chernoff's bound"
_HOEFFDING = "Chernoff's bound, with Hoeffding's lemma"
_BENNETT = "Chernoff's bound, with Bennett's bound on the generating function"
_BERNSTEIN = "Chernoff's bound, with Bernstein's bound on the generating function"
_END = "the mass at the end"
_POISSON_RATE = "exp(a - {0} - a*log(a/({0})))"
_BINOMIAL_RATE = "exp(-a*log(a/(n*p)) - (n - a)*log((n - a)/(n*(1 - p))))"
_CHI_RATE = "exp(k*(log(a/k) + 1 - a/k)/2)"
_SHARE_RATE = "exp(k*log(a*d/k)/2 + (d - k)*log((1 - a)*d/(d - k))/2)"


def _binomial_tails(gap: str, mean: str) -> tuple[Tail, ...]:
    """The bounds that have the same form on both sides of the mean."""
    variance = "n*p*(1 - p)"
    bennett = f"exp({gap} - ({variance} + {gap})*log(1 + {gap}/({variance})))"
    return (
        Tail(f"0 <= {gap} and 0 < n", f"exp(-2*{gap}**2/n)", _HOEFFDING),
        Tail(f"0 <= {gap} and 0 < n*p and 0 < a", _POISSON_RATE.format(mean), _CHERNOFF),
        Tail(f"0 < {gap}", f"exp(-{gap}**2/(2*({variance} + {gap}/3)))", _BERNSTEIN),
        Tail(f"0 <= {gap} and 0 < {variance}", bennett, _BENNETT),
        Tail(f"0 <= {gap} and 0 < a and a < n and 0 < p and p < 1", _BINOMIAL_RATE, _CHERNOFF),
    )


FAMILIES = {
    "Normal": Family(
        ("mean", "sd"),
        "0 <= sd",
        "-oo",
        "oo",
        "exp(-x**2/2)/sqrt(2*pi)",  # Only the standard one gets here.
        upper=(Tail("0 <= a", "exp(-a**2/2)/2", _CHERNOFF + ", on half the line"),),
        is_symmetric=True,
    ),
    "Uniform": Family(("low", "high"), "low < high", "low", "high", "1/(high - low)"),
    "ChiSquared": Family(
        ("k",),
        "0 < k",
        "0",
        "oo",
        "x**(k/2 - 1)*exp(-x/2)/(2**(k/2)*gamma(k/2))",
        upper=(Tail("k <= a", _CHI_RATE, _CHERNOFF),),
        lower=(Tail("a <= k and 0 < a", _CHI_RATE, _CHERNOFF),),
    ),
    "Bernoulli": Family(("p",), "0 <= p and p <= 1", "0", "1", "p*x + (1 - p)*(1 - x)", has_atoms=True),
    "Rademacher": Family((), "True", "-1", "1", "x**2/2", has_atoms=True),
    "Binomial": Family(
        ("n", "p"),
        "natural(n) and 0 <= p and p <= 1",
        "0",
        "n",
        "binomial(n, x)*p**x*(1 - p)**(n - x)",
        upper=(
            *_binomial_tails("(a - n*p)", "n*p"),
            Tail("n <= a", "p**n", _END),
        ),
        lower=(
            *_binomial_tails("(n*p - a)", "n*p"),
            Tail("a <= n*p and 0 < n*p", "exp(-(n*p - a)**2/(2*n*p))", _CHERNOFF),
            Tail("a <= 0", "(1 - p)**n", _END),
        ),
        is_zero_when="n*p <= 0",
        has_atoms=True,
    ),
    "Poisson": Family(
        ("rate",),
        "0 <= rate",
        "0",
        "oo",
        "exp(-rate)*rate**x/factorial(x)",
        upper=(Tail("rate <= a and 0 < rate", _POISSON_RATE.format("rate"), _CHERNOFF),),
        lower=(
            Tail("a <= rate and 0 < a", _POISSON_RATE.format("rate"), _CHERNOFF),
            Tail("a <= 0", "exp(-rate)", _END),
        ),
        is_zero_when="rate <= 0",
        has_atoms=True,
    ),
    # One coordinate of a point on the sphere of R^d. For d = 1 it is a sign, and has no density.
    "Coordinate": Family(
        ("d",),
        "1 <= d",
        "-1",
        "1",
        "(1 - x**2)**((d - 3)/2)*gamma(d/2)/(sqrt(pi)*gamma((d - 1)/2))",
        upper=(
            Tail("0 <= a", "exp(-d*a**2/2)", _CHERNOFF),
            Tail("0 <= a", "exp(-(d - 1)*a**2/2)/2", "the volume of a cap"),
            Tail("0 <= a and a < 1", "(1 - a**2)**((d - 1)/2)/2", "the volume of a cap"),
            Tail("1 <= a and 2 <= d", "0", _END),
        ),
        is_symmetric=True,
        has_atoms=True,
        gaussian_scale="1/sqrt(d)",
        peak=Tail("3 <= d", "gamma(d/2)/(sqrt(pi)*gamma((d - 1)/2))", "the peak of the density"),
    ),
    # The sum of the squares of k such coordinates.
    "Share": Family(
        ("k", "d"),
        "0 < k and k < d",
        "0",
        "1",
        "x**(k/2 - 1)*(1 - x)**((d - k)/2 - 1)/beta(k/2, (d - k)/2)",
        upper=(Tail("k/d <= a and a < 1", _SHARE_RATE, _CHERNOFF + " (Dasgupta and Gupta, 2003)"),),
        lower=(Tail("a <= k/d and 0 < a", _SHARE_RATE, _CHERNOFF + " (Dasgupta and Gupta, 2003)"),),
    ),
    # The largest size among d standard Gaussians.
    "Largest": Family(
        ("d",),
        "1 <= d",
        "0",
        "oo",
        "d*erf(x/sqrt(2))**(d - 1)*sqrt(2/pi)*exp(-x**2/2)",
        upper=(Tail("0 <= a", "d*exp(-a**2/2)", "the union bound"),),
        mean_at_most="sqrt(2*log(2*d))",  # By Jensen's inequality for exp(s*x), at the best s.
    ),
    # The sum of a vector's coordinates with independent signs, known only by two norms of the vector.
    "SignedSum": Family(
        ("two", "four"),
        "True",
        "-oo",
        "oo",
        None,
        upper=(Tail("0 <= a and 0 < two", "exp(-a**2/(2*two**2))", _HOEFFDING),),
        is_symmetric=True,
        has_atoms=True,
        gaussian_scale="two",
        is_zero_when="two <= 0",
    ),
}


class Law:
    """A family with its parameters."""

    def __init__(self, node: Expr) -> None:
        self.node, self.name, self.family = node, node.op, FAMILIES[node.op]
        self.valid = self.formula(self.family.valid)
        self.low = MINUS_INFINITY if self.family.low == "-oo" else self.formula(self.family.low)
        self.high = INFINITY if self.family.high == "oo" else self.formula(self.family.high)

    def formula(self, text: str, **values: Operand) -> Expr:
        return template(text, **dict(zip(self.family.parameters, self.node.args, strict=True)), **values)

    def support(self, x: Symbol) -> Variable:
        """A set that has probability 1."""
        return Variable.closed(x, self.low, self.high) if self.family.has_atoms else Variable(x, self.low, self.high)
