"""Hölder's inequality for two terms, in Radon's form, and how to solve it for either sum."""

from . import Lemma

_POWER, _ORDER = "p in 1..oo", "x**(p + 1)/u**p <= s"

LEMMAS = [
    Lemma(
        "radon",
        "(x + y)**(p + 1)/(u + v)**p <= x**(p + 1)/u**p + y**(p + 1)/v**p",
        f"x, y in [0, oo); u, v in (0, oo); {_POWER}",
        source="Hölder's inequality (Hardy, Littlewood and Pólya, Theorem 65)",
    ),
    Lemma("root_above", "x <= (s*u**p)**(1/(p + 1))", f"x in [0, oo); u in (0, oo); s in reals; {_POWER}", _ORDER),
    Lemma("root_below", "(x**(p + 1)/s)**(1/p) <= u", f"x, u in (0, oo); s in reals; {_POWER}", _ORDER),
]
