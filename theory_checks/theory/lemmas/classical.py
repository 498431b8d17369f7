"""Classical bounds on single functions, which the tactics cannot derive. Bounds of one source are used together."""

from collections.abc import Iterator
from math import factorial

from flint import fmpq

from . import Lemma

_POSITIVE, _WHOLE = "x in (0, oo)", "n in 0..oo"
_MILLS, _FIRST_TERM = "2*exp(-x**2)/(sqrt(pi)*(x + sqrt(x**2 + {})))", "(x/2)**nu/gamma(nu + 1)"


def _stirling(terms: int, shift: int) -> Iterator[Lemma]:
    """For positive arguments, each series lies between any two of its consecutive partial sums."""
    y, passed = f"(x + {shift})", [f"(x + {j})" for j in range(min(shift, 0), max(shift, 0))]
    plus, minus, domain = ("+", "-", _POSITIVE) if shift >= 0 else ("-", "+", f"x in ({-shift}, oo)")
    numbers = [(2 * k, fmpq.bernoulli(2 * k)) for k in range(1, terms + 2)]

    def bracket(head: str, tail: list[str], turn: int = 1) -> list[str]:
        return [" + ".join([head, *tail[:count]]) for count in (terms, terms + 1)][:: turn * (-1) ** terms]

    loggamma = bracket(
        f"({y} - 1/2)*log({y}) - {y} + log(2*pi)/2" + "".join(f" {minus} log({p})" for p in passed),
        [f"({b / (k * (k - 1))})/{y}**{k - 1}" for k, b in numbers],
    )
    digamma = bracket(
        f"log({y}) - 1/(2*{y})" + "".join(f" {minus} 1/{p}" for p in passed),
        [f"({-b / k})/{y}**{k}" for k, b in numbers],
        turn=-1,
    )
    size = bracket(
        f"gamma(n)/{y}**n + gamma(n + 1)/(2*{y}**(n + 1))"
        + "".join(f" {plus} gamma(n + 1)/{p}**(n + 1)" for p in passed),
        [f"({b / factorial(k)})*gamma(n + {k})/{y}**(n + {k})" for k, b in numbers],
    )
    source = f"Stirling's series to {terms} and {terms + 1} terms, at x {plus} {abs(shift)} (DLMF 5.11(ii), 5.15.8)"
    orders = f"n in 1..oo; {domain}"
    for name, statement, over, given in (
        ("loggamma", "{} < loggamma(x) < {}".format(*loggamma), domain, ""),
        ("gamma", "exp({}) < gamma(x) < exp({})".format(*loggamma), domain, ""),
        ("digamma", "{} < digamma(x) < {}".format(*digamma), domain, ""),
        ("odd_polygamma", "{} < polygamma(n, x) < {}".format(*size), orders, "Integer((n + 1)/2)"),
        ("even_polygamma", "-({1}) < polygamma(n, x) < -({0})".format(*size), orders, "Integer(n/2)"),
    ):
        yield Lemma(f"stirling_{name}_{terms}_{shift}".replace("-", "back_"), statement, over, given, source)


# fmt: off
LEMMAS = [
    *(lemma for each in ((0, 0), (1, 0), (2, 0), (0, 1), (0, -1), (1, -1), (2, 1), (3, 3))
      for lemma in _stirling(*each)),
    Lemma("mills_ratio", f"{_MILLS.format('2')} <= erfc(x) <= {_MILLS.format('4/pi')}", "x in [0, oo)",
          source="the bounds on Mills' ratio (DLMF 7.8.2)"),
    Lemma("zeta", "1 + 2**(-x)*(1/2 + 2/(x - 1)) <= zeta(x) <= 1 + 2**(-x)*(1 + 2/(x - 1))", "x in (1, oo)",
          source="comparing the series of zeta with an integral (DLMF 25.2.8)"),
    Lemma("binomial_factors", "(n/k)**k <= binomial(n, k) <= n**k/factorial(k)", f"{_WHOLE}; k in 1..n",
          source="bounding each factor of a binomial coefficient"),
    Lemma("binomial_theorem", "binomial(n, k) <= 2**n", f"{_WHOLE}; k in integers", source="the binomial theorem"),
    Lemma("besseli",
          f"{_FIRST_TERM}*(1 + x**2/(4*nu + 4)) <= besseli(nu, x) <= {_FIRST_TERM}*exp(x**2/(4*nu + 4))",
          "nu, x in [0, oo)", source="comparing power series term by term (DLMF 10.25.2)"),
    Lemma("besselj", f"-{_FIRST_TERM} <= besselj(nu, x) <= {_FIRST_TERM}", "nu, x in [0, oo)", source="DLMF 10.14.4"),
    Lemma("gegenbauer", "-rf(2*a, n)/factorial(n) <= gegenbauer(n, a, x) <= rf(2*a, n)/factorial(n)",
          f"{_WHOLE}; a in (0, oo); x in [-1, 1]", source="DLMF 18.14.4"),
]
# fmt: on
