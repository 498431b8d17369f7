"""Infinite products. One is the limit of its partial products, which may be 0."""

from collections.abc import Iterator

from . import Lemma

_PRODUCT, _F = "Product(f(k), (k, a, oo))", "f in partial(integers, complexes); a in integers"
_LOGARITHMS = "Sum(log(f(k)), (k, a, oo))"


def _through_gamma(count: int) -> Iterator[Lemma]:
    upper, lower = ([f"{x}{i + 1}" for i in range(count)] for x in "uv")
    term = "*".join(f"(k + {u})/(k + {v})" for u, v in zip(upper, lower, strict=True))
    value = "*".join(f"rgamma(a + {u})*gamma(a + {v})" for u, v in zip(upper, lower, strict=True))
    over, excess = (
        f"a in integers; {', '.join(upper + lower)} in complexes",
        f"({' + '.join(upper)} - {' - '.join(lower)})",
    )
    no_pole = "; ".join(f"not pole(a + {v})" for v in lower)
    yield Lemma(
        f"rational_{count}", f"Product({term}, (k, a, oo)) == {value}", over, f"{no_pole}; {excess} == 0", "DLMF 5.8.5"
    )
    yield Lemma(
        f"weierstrass_{count}",
        f"Product({term}*exp(-{excess}/(k + c)), (k, a, oo)) == {value}*exp({excess}*digamma(a + c))",
        f"{over}; c in complexes",
        f"{no_pole}; not pole(a + c)",
        "DLMF 5.8.2",
    )


LEMMAS = [
    Lemma(
        "congruence",
        f"{_PRODUCT} == Product(g(k), (k, a, oo))",
        "f, g in partial(integers, complexes); a in integers",
        "ForAll(k in a..oo, f(k) == g(k)); Defined(Product(g(k), (k, a, oo)))",
    ),
    Lemma("through_logarithms", f"{_PRODUCT} == exp({_LOGARITHMS})", _F, f"Defined({_LOGARITHMS})"),
    *(lemma for count in range(1, 5) for lemma in _through_gamma(count)),
]
