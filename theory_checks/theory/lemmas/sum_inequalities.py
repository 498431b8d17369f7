"""The inequalities of Cauchy and Schwarz, and of Hölder, for finite sums."""

from . import Lemma

_FGH = "f, g, h in partial(integers, complexes); a, b in integers"
_F, _G, _H = (f"Sum({name}(k), (k, a, b))" for name in "fgh")
_WEIGHTS = "ForAll(k in a..b, 0 <= g(k)); ForAll(k in a..b, 0 <= h(k))"

LEMMAS = [
    Lemma(
        "cauchy_schwarz",
        f"{_F}**2 <= {_G}*{_H}",
        _FGH,
        f"ForAll(k in a..b, Real(f(k))); {_WEIGHTS}; ForAll(k in a..b, f(k)**2 <= g(k)*h(k))",
        "the Cauchy-Schwarz inequality",
    ),
    Lemma(
        "holder",
        f"{_F} <= {_G}**r*{_H}**s",
        f"{_FGH}; r, s in (0, oo)",
        f"r + s == 1; {_WEIGHTS}; ForAll(k in a..b, f(k) <= g(k)**r*h(k)**s)",
        "Hölder's inequality (Hardy, Littlewood and Pólya, Theorem 11)",
    ),
]
