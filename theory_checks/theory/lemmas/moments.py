"""Moments and generating functions of the scalar laws, over the whole law or beyond a level.

Each body has the form ``x**r*exp(s*x)``, by which a tactic finds it. They are the Gaussian, gamma and beta integrals
(DLMF 7.2, 8.2 and 5.12), and the factorial moments of the binomial and Poisson laws.
"""

from flint import fmpz

from ..laws import RECORDS
from .expectations import STANDARD, beyond, lemma

_CHI, _SPHERE, _SIGNS = RECORDS["ChiSquared"], RECORDS["Coordinate"], RECORDS["SignedSum"]
_NATURAL, _POWER, _IS_EVEN = "r in 0..oo", "r in (-1, oo)", "(1 + (-1)**r)/2"
_DENSITY, _GAUSSIAN = "exp(-t**2/2)/sqrt(2*pi)", "2**(r/2)*gamma((r + 1)/2)/sqrt(pi)"
_SPHERICAL = "gamma((r + 1)/2)*gamma(d/2)/(sqrt(pi)*gamma((d + r)/2))"
_CHI_FACTOR, _CHI_OVER = "2**r*(1 - 2*s)**(-k/2 - r)/gamma(k/2)", "r in (-k/2, oo); s in (-oo, 1/2)"


def _falling_moment(name: str, j: int) -> str:
    """The mean of ``x*(x - 1)*...*(x - j + 1)*exp(s*x)``."""
    if name == "Poisson":
        return f"(rate*exp(s))**{j}*exp(rate*(exp(s) - 1))"
    return "".join(f"(n - {i})*" for i in range(j)) + f"(p*exp(s))**{j}*(1 - p + p*exp(s))**(n - {j})"


_ROWS = [
    (STANDARD, "power", "x**r", f"{_IS_EVEN}*{_GAUSSIAN}", _NATURAL),
    (STANDARD, "size", "Abs(x)**r", _GAUSSIAN, _POWER),
    (STANDARD, "half", beyond("x**r", "0 < x"), f"{_GAUSSIAN}/2", _POWER),
    (STANDARD, "tail", beyond("1"), "erfc(t/sqrt(2))/2", "t in reals"),
    (STANDARD, "tail_mean", beyond("x"), _DENSITY, "t in reals"),
    (STANDARD, "by_parts", beyond("x**r"), f"t**(r - 1)*{_DENSITY} + (r - 1)*{STANDARD.mean(beyond('x**(r - 2)'))}",
     "r in 2..40; t in reals"),
    (STANDARD, "tail_power", beyond("x**r"), "2**(r/2)*uppergamma((r + 1)/2, t**2/2)/(2*sqrt(pi))",
     f"{_POWER}; t in [0, oo)"),
    (_CHI, "power", "x**r*exp(s*x)", f"{_CHI_FACTOR}*gamma(k/2 + r)", _CHI_OVER),
    (_CHI, "tail", beyond("x**r*exp(s*x)"), f"{_CHI_FACTOR}*uppergamma(k/2 + r, (1 - 2*s)*t/2)",
     f"{_CHI_OVER}; t in [0, oo)"),
    (RECORDS["BetaLaw"], "power", "x**r", "gamma(a + r)*gamma(a + b)/(gamma(a)*gamma(a + b + r))", "r in (-a, oo)"),
    (_SPHERE, "power", "x**r", f"{_IS_EVEN}*{_SPHERICAL}", _NATURAL),
    (_SPHERE, "size", "Abs(x)**r", _SPHERICAL, _POWER),
    (_SPHERE, "half", beyond("x**r", "0 < x"), f"{_SPHERICAL}/2", _POWER),
    (_SPHERE, "exponential", "exp(s*x)", "hyper([], [d/2], s**2/4)", "s in complexes"),
    (RECORDS["GaussianMaximum"], "tail", beyond("1"), "1 - erf(t/sqrt(2))**d", "t in [0, oo)"),
    *((_SIGNS, f"power_{r}", f"x**{r}", "0", "") for r in (1, 3, 5)),
    (_SIGNS, "power_2", "x**2", "norm(v)**2", ""),
    (_SIGNS, "power_4", "x**4", "3*norm(v)**4 - 2*norm(v, 4)**4", ""),
    (_SIGNS, "half", beyond("x**2", "0 < x"), "norm(v)**2/2", ""),
    *(
        (RECORDS[name], f"power_{r}", f"x**{r}*exp(s*x)",
         " + ".join(f"{fmpz.stirling_s2(r, j)}*{_falling_moment(name, j)}" for j in range(r > 0, r + 1)), "s in reals")
        for name in ("Binomial", "Poisson")
        for r in range(9)
    ),
]  # fmt: skip

LEMMAS = [lemma(law, name, f"{law.mean(body)} == {value}", over) for law, name, body, value, over in _ROWS]
