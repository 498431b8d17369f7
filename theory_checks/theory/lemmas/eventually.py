"""A real sequence whose limit is positive is positive from some term on."""

from . import Lemma

_OVER, _IS_REAL = "f in partial(integers, complexes); n in integers", "ForAll(k in n..oo, Real(f(k)))"
_POSITIVE, _LIMIT = "Exists(m in n..oo, ForAll(k in m..oo, 0 < f(k)))", "Limit(f(n), n, oo)"

LEMMAS = [
    Lemma("positive", _POSITIVE, _OVER, f"{_IS_REAL}; 0 < {_LIMIT}"),
    Lemma("infinite", _POSITIVE, _OVER, f"{_IS_REAL}; {_LIMIT} == oo"),
]
