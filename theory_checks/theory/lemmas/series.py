"""Infinite sums of arbitrary terms. One is defined where it converges."""

from . import Lemma
from .sums import common_laws

_F, _FG = (f"{names} in partial(integers, complexes); a in integers" for names in ("f", "f, g"))
_SERIES, _OTHER = "Sum(f(k), (k, a, oo))", "Sum(g(k), (k, a, oo))"


def _each(claim: str) -> str:
    return f"ForAll(k in a..oo, {claim})"


LEMMAS = [
    *common_laws("Sum", "oo"),
    Lemma("zero", f"{_SERIES} == 0", _F, _each("f(k) == 0")),
    Lemma("real", f"Real({_SERIES})", _F, f"Defined({_SERIES}); {_each('Real(f(k))')}"),
    Lemma("one_term", f"f(c) <= {_SERIES}", f"{_F}; c in a..oo", f"Defined({_SERIES}); {_each('0 <= f(k)')}"),
    Lemma(
        "triangle",
        f"Abs({_SERIES}) <= {_OTHER}",
        _FG,
        f"Defined({_OTHER}); {_each('Abs(f(k)) <= g(k)')}",
        "the comparison test",
    ),
]
