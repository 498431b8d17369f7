"""Finite sums of vectors."""

from . import Lemma
from .sums import common_laws

_D, _RANGE = "d in 1..oo; ", "a, b in integers"
_F = f"{_D}f in partial(integers, reals^d); {_RANGE}"
_SUM, _DEFINED = "Sum(f(k), (k, a, b))", "ForAll(k in a..b, Defined(f(k)))"

LEMMAS = [
    *common_laws("Sum", values="reals^d", sizes=_D),
    Lemma(
        "direction",
        f"Sum(f(k)*v, (k, a, b)) == {_SUM}*v",
        f"{_D}f in partial(integers, complexes); {_RANGE}; v in reals^d",
        "ForAll(k in a..b, Real(f(k)))",
    ),
    Lemma("dot", f"Sum(dot(f(k), v), (k, a, b)) == dot({_SUM}, v)", f"{_F}; v in reals^d", _DEFINED),
    Lemma("entry", f"Sum(f(k)[i], (k, a, b)) == {_SUM}[i]", f"{_F}; i in 1..d", _DEFINED),
    Lemma("triangle", f"norm({_SUM}) <= Sum(norm(f(k)), (k, a, b))", _F, _DEFINED, "the triangle inequality"),
]
