"""Infinite sums of arbitrary terms. One is defined where it converges."""

from . import Lemma
from .sums import common_laws

_F, _FG = (f"{names} in partial(integers, complexes); a in integers" for names in ("f", "f, g"))
_SERIES, _OTHER = "Sum(f(k), (k, a, oo))", "Sum(g(k), (k, a, oo))"
_BACKWARDS, _HALVES = "Sum(f(-k), (k, -b, oo))", "Sum(f(-k), (k, 1, oo)) + Sum(f(k), (k, 0, oo))"


def _each(claim: str) -> str:
    return f"ForAll(k in a..oo, {claim})"


LEMMAS = [
    *common_laws("Sum", "oo"),
    Lemma("zero", f"{_SERIES} == 0", _F, _each("f(k) == 0")),
    Lemma(
        "limit",
        f"{_SERIES} == c",
        f"{_F}; g in partial(reals, complexes); c in complexes",
        "ForAll(n in a..oo, Sum(f(k), (k, a, n)) == g(n)); Limit(g(x), x, oo) == c",
    ),
    Lemma("backwards", f"Sum(f(k), (k, -oo, b)) == {_BACKWARDS}", _F.replace("a in", "b in"), f"Defined({_BACKWARDS})"),
    Lemma("two_sided", f"Sum(f(k), (k, -oo, oo)) == {_HALVES}", _F.partition(";")[0], f"Defined({_HALVES})"),
    Lemma("real", f"Real({_SERIES})", _F, f"Defined({_SERIES}); {_each('Real(f(k))')}"),
]
