"""Finite sums of matrices."""

from . import Lemma
from .sums import common_laws

_SQUARE = "d in 1..oo; f in partial(integers, reals^(d, d)); a, b in integers"
_SUM = "Sum(f(k), (k, a, b))"

LEMMAS = [
    *common_laws("Sum", values="reals^(d, e)", sizes="d, e in 1..oo; "),
    Lemma("symmetric", f"transpose({_SUM}) == {_SUM}", _SQUARE, "ForAll(k in a..b, transpose(f(k)) == f(k))"),
    Lemma("psd", f"PSD({_SUM})", _SQUARE, "ForAll(k in a..b, PSD(f(k)))"),
    Lemma(
        "trace",
        f"trace({_SUM}*W) == Sum(trace(f(k)*W), (k, a, b))",
        "d, e in 1..oo; f in partial(integers, reals^(d, e)); a, b in integers; W in reals^(e, d)",
        "ForAll(k in a..b, Defined(f(k)))",
    ),
]
