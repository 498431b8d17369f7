"""Finite sums and products."""

from . import Lemma

_F, _FG, _RANGE = "f in partial(integers, complexes)", "f, g in partial(integers, complexes)", "a, b in integers"

LEMMAS = [
    *(
        Lemma(f"{op.lower()}_{claim.lower()}", f"{claim}({op}(f(k), (k, a, b)))", f"{_F}; {_RANGE}", each)
        for op in ("Sum", "Product")
        for claim in ("Defined", "Real", "Integer")
        for each in [f"ForAll(k in a..b, {claim}(f(k)))"]
    ),
    Lemma(
        "term_by_term",
        "Sum(f(k), (k, a, b)) <= Sum(g(k), (k, a, b))",
        f"{_FG}; {_RANGE}",
        "ForAll(k in a..b, f(k) <= g(k))",
    ),
]
