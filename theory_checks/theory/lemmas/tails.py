"""The classical upper bounds on the tails and the moments of the scalar laws. The bodies are as in ``moments``.

See Boucheron, Lugosi and Massart, Concentration Inequalities, chapter 2. A tactic tries them in this order.
"""

import re
from collections.abc import Iterator

from ..laws import RECORDS, Law
from . import Lemma
from .expectations import STANDARD, beyond, lemma

_ABOVE, _BELOW, _STRICTLY = (beyond("1", event) for event in ("t <= x", "x <= t", "t < x"))
_CHERNOFF, _HOEFFDING, _END = "Chernoff's bound", "Hoeffding's inequality", "the mass at the end"
_BINOMIAL, _POISSON, _CHI, _BETA = (RECORDS[name] for name in ("Binomial", "Poisson", "ChiSquared", "BetaLaw"))
_SPHERE, _SIGNS, _MAXIMUM = (RECORDS[name] for name in ("Coordinate", "SignedSum", "GaussianMaximum"))
_CHI_RATE = "exp(k*(log(t/k) + 1 - t/k)/2)"
_BETA_RATE = "exp(a*log(t*(a + b)/a) + b*log((1 - t)*(a + b)/b))"


def _bound(law: Law, name: str, body: str, bound: str, given: str, source: str) -> Lemma:
    over = "; ".join(f"{name} in reals" for name in re.findall(r"\b[rsqt]\b", body))
    return lemma(law, name, f"{law.mean(body)} <= {bound}", over, given, source)


def _poisson_rate(mean: str) -> str:
    return f"exp(t - {mean} - t*log(t/({mean})))"


def _binomial(side: str, event: str, gap: str) -> Iterator[Lemma]:
    variance = "n*p*(1 - p)"
    for name, bound, given, source in (
        ("hoeffding", f"exp(-2*{gap}**2/n)", f"0 <= {gap}; 0 < n", _HOEFFDING),
        ("chernoff", _poisson_rate("n*p"), f"0 <= {gap}; 0 < n*p; 0 < t", _CHERNOFF),
        ("bernstein", f"exp(-{gap}**2/(2*({variance} + {gap}/3)))", f"0 < {gap}", "Bernstein's inequality"),
        ("entropy", "exp(-t*log(t/(n*p)) - (n - t)*log((n - t)/(n*(1 - p))))",
         f"0 <= {gap}; 0 < t; t < n; 0 < p; p < 1", _CHERNOFF),
        ("bennett", f"exp({gap} - ({variance} + {gap})*log(1 + {gap}/({variance})))",
         f"0 <= {gap}; 0 < {variance}", "Bennett's inequality"),
    ):  # fmt: skip
        yield _bound(_BINOMIAL, f"{name}_{side}", event, bound, given, source)


def _below_a_gaussian(law: Law, sd: str) -> Iterator[Lemma]:
    """Haagerup, The best constants in the Khintchine inequality (1981); for the sphere, Jensen's inequality."""
    source = "comparison with Gaussian moments"
    moment = f"({sd})**r*2**(r/2)*gamma((r + 1)/2)/sqrt(pi)"
    yield _bound(law, "exponential", "exp(s*x)", f"exp(s**2*({sd})**2/2)", "", source)
    yield _bound(law, "square", "exp(q*x**2)", f"1/sqrt(1 - 2*q*({sd})**2)", f"0 <= q; 2*q*({sd})**2 < 1", source)
    yield _bound(law, "size", "Abs(x)**r", moment, "2 <= r", source)
    yield _bound(law, "power", "x**r", moment, "2 <= r; Integer(r/2)", source)


LEMMAS = [
    _bound(STANDARD, "chernoff", _ABOVE, "exp(-t**2/2)/2", "0 <= t", _CHERNOFF),
    _bound(_CHI, "above", _ABOVE, _CHI_RATE, "k <= t", _CHERNOFF),
    _bound(_CHI, "below", _BELOW, _CHI_RATE, "t <= k; 0 < t", _CHERNOFF),
    *_binomial("above", _ABOVE, "(t - n*p)"),
    *_binomial("below", _BELOW, "(n*p - t)"),
    _bound(_BINOMIAL, "gaussian_below", _BELOW, "exp(-(n*p - t)**2/(2*n*p))", "t <= n*p; 0 < n*p", _CHERNOFF),
    _bound(_BINOMIAL, "top", _ABOVE, "p**n", "n <= t", _END),
    _bound(_BINOMIAL, "bottom", _BELOW, "(1 - p)**n", "t <= 0", _END),
    _bound(_BINOMIAL, "never", _ABOVE, "0", "n*p <= 0; 0 < t", _END),
    _bound(_BINOMIAL, "never_more", _STRICTLY, "0", "n*p <= 0; 0 <= t", _END),
    _bound(_POISSON, "above", _ABOVE, _poisson_rate("rate"), "rate <= t; 0 < rate", _CHERNOFF),
    _bound(_POISSON, "below", _BELOW, _poisson_rate("rate"), "t <= rate; 0 < t", _CHERNOFF),
    _bound(_POISSON, "bottom", _BELOW, "exp(-rate)", "t <= 0", _END),
    _bound(_POISSON, "never", _ABOVE, "0", "rate <= 0; 0 < t", _END),
    _bound(_POISSON, "never_more", _STRICTLY, "0", "rate <= 0; 0 <= t", _END),
    _bound(_SPHERE, "chernoff", _ABOVE, "exp(-d*t**2/2)", "0 <= t", _CHERNOFF),
    _bound(_SPHERE, "cap", _ABOVE, "exp(-(d - 1)*t**2/2)/2", "0 <= t", "the volume of a cap"),
    _bound(_SPHERE, "narrow_cap", _ABOVE, "(1 - t**2)**((d - 1)/2)/2", "0 <= t; t < 1", "the volume of a cap"),
    _bound(_SPHERE, "pole", _ABOVE, "0", "1 <= t; 2 <= d", _END),
    *_below_a_gaussian(_SPHERE, "1/sqrt(d)"),
    _bound(_BETA, "above", _ABOVE, _BETA_RATE, "a <= t*(a + b); t < 1", "Dasgupta and Gupta's lemma"),
    _bound(_BETA, "below", _BELOW, _BETA_RATE, "t*(a + b) <= a; 0 < t", "Dasgupta and Gupta's lemma"),
    _bound(_MAXIMUM, "union", _ABOVE, "d*exp(-t**2/2)", "0 <= t", "the union bound"),
    _bound(_MAXIMUM, "mean", "x", "sqrt(2*log(2*d))", "", "the maximal inequality"),
    _bound(_MAXIMUM, "power", "x**r", "d*2**(r/2)*gamma((r + 1)/2)/sqrt(pi)", "0 <= r", "the union bound"),
    _bound(_SIGNS, "hoeffding", _ABOVE, "exp(-t**2/(2*norm(v)**2))", "0 <= t; 0 < norm(v)", _HOEFFDING),
    _bound(_SIGNS, "never", _ABOVE, "0", "norm(v) <= 0; 0 < t", _END),
    _bound(_SIGNS, "never_more", _STRICTLY, "0", "norm(v) <= 0; 0 <= t", _END),
    *_below_a_gaussian(_SIGNS, "norm(v)"),
    lemma(
        _SPHERE,
        "slab",
        f"{_SPHERE.mean(beyond('1', 's <= x <= t'))} <= (t - s)*sqrt((d - 1)/(2*pi))",
        "s in reals; t in [s, oo)",
        "3 <= d",
        "the peak of the density",
    ),
]
