"""The mean value theorem and its consequences, for a function that may have complex values unless it is ordered."""

from . import Lemma

_ON_AN_INTERVAL = "f in partial(reals, complexes); a in reals; b in [a, oo)"
_CONTINUOUS = "Continuous(t in [a, b], f(t))"

LEMMAS = [
    Lemma(
        "increasing",
        "f(a) <= f(b)",
        _ON_AN_INTERVAL,
        f"{_CONTINUOUS}; ForAll(t in (a, b), 0 <= Derivative(f(t), t)); Real(f(a))",
        "the mean value theorem",
    ),
    Lemma(
        "intermediate_value",
        "Exists(t in [a, b], f(t) == 0)",
        _ON_AN_INTERVAL,
        f"{_CONTINUOUS}; ForAll(t in [a, b], Real(f(t))); f(a)*f(b) < 0",
        "the intermediate value theorem",
    ),
    Lemma(
        "constant",
        "f(a) == f(b)",
        _ON_AN_INTERVAL,
        f"{_CONTINUOUS}; ForAll(t in (a, b), Derivative(f(t), t) == 0)",
        "the mean value theorem",
    ),
]
