"""Finite products."""

from . import Lemma
from .sums import common_laws

_F, _FG = (f"{names} in partial(integers, complexes); a, b in integers" for names in ("f", "f, g"))
_PRODUCT = "Product(f(k), (k, a, b))"


def _each(claim: str) -> str:
    return f"ForAll(k in a..b, {claim})"


LEMMAS = [
    *common_laws("Product"),
    Lemma("constant", "Product(c, (k, a, b)) == c**(b - a + 1)", "c in complexes; a, b in integers", "a <= b + 1"),
    Lemma(
        "multiplicativity",
        f"Product(f(k)**n*g(k), (k, a, b)) == {_PRODUCT}**n*Product(g(k), (k, a, b))",
        f"{_FG}; n in integers",
        _each("Defined(f(k)**n*g(k))"),
    ),
    Lemma("exponential", "Product(exp(f(k)), (k, a, b)) == exp(Sum(f(k), (k, a, b)))", _F, _each("Defined(f(k))")),
    Lemma("through_logarithms", f"{_PRODUCT} == exp(Sum(log(f(k)), (k, a, b)))", _F, _each("f(k) != 0")),
    Lemma("nonzero", f"{_PRODUCT} != 0", _F, _each("f(k) != 0")),
    Lemma("term_by_term", f"{_PRODUCT} <= Product(g(k), (k, a, b))", _FG, _each("0 <= f(k) <= g(k)")),
    Lemma(
        "powers",
        "Product(x**f(k), (k, a, b)) == x**Sum(f(k), (k, a, b))",
        f"{_F}; x in complexes",
        f"x != 0; {_each('Defined(f(k))')}",
    ),
    *(
        Lemma(
            f"rising_{len(shifts)}",
            f"{_PRODUCT} == c**(b - a + 1)" + "".join(f"*rf(a + {u}, b - a + 1)" for u in shifts),
            f"{_F}; c, {', '.join(shifts)} in complexes",
            "a <= b + 1; " + _each("f(k) == c" + "".join(f"*(k + {u})" for u in shifts)),
            "DLMF 5.2.4",
        )
        for shifts in (["u1"], ["u1", "u2"])
    ),
]
