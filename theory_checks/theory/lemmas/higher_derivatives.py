"""Derivatives whose order n is not a number: the function records' formulas, powers, and Rodrigues' formulas."""

import re
from collections.abc import Iterator

from ..functions import FUNCTIONS
from . import Lemma

_ROWS = [
    ("power", "(b + a*x)**c", "a**n*ff(c, n)*(b + a*x)**(c - n)", "", "the power rule"),
    ("logarithm", "log(b + a*x)", "-(-a)**n*factorial(n - 1)/(b + a*x)**n", "1 <= n", "DLMF 4.7.5"),
    ("hermite", "exp(-a*x**2)", "(-sqrt(a))**n*hermite(n, sqrt(a)*x)*exp(-a*x**2)", "", "DLMF 18.5.5"),
    (
        "spherical_legendre",
        "(1 - x**2)**a",
        "(-2)**n*ff(a, n)*(1 - x**2)**(a - n)*spherical_legendre(2*(a - n) + 3, n, x)",
        "-1 < x < 1; a - n > -1",
        "DLMF 18.5.5",
    ),
    (
        "jacobi",
        "(1 - x)**a*(1 + x)**b",
        "(-2)**n*factorial(n)*(1 - x)**(a - n)*(1 + x)**(b - n)*jacobi(n, a - n, b - n, x)",
        "-1 < x < 1",
        "DLMF 18.5.5",
    ),
]


def _from_the_records() -> Iterator[tuple[str, str, str, str, str]]:
    for entry in (entry for entry in FUNCTIONS.values() if entry.higher):
        names = dict(zip(entry.parameters[::-1], ("(b + a*x)", "c"), strict=False)) | {"k": "n"}
        body, value = (
            re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)  # noqa: B023
            for text in (f"{entry.name}({', '.join(entry.parameters)})", str(entry.higher))
        )
        yield entry.name, body, f"a**n*({value})", "", "the chain rule"


def _lemmas(kind: str, numbers: str) -> Iterator[Lemma]:
    for name, body, value, given, source in (*_ROWS, *_from_the_records()):
        parameters = ", ".join(sorted(set(re.findall(r"\b[abc]\b", body))))
        yield Lemma(
            f"{name}_{kind}",
            f"Derivative({body}, (x, n)) == {value}",
            f"x in {numbers}; n in 0..oo; {parameters} in complexes",
            "; ".join(filter(None, [given, f"Analytic({body}, x)", f"Defined({value})"])),
            source,
        )


LEMMAS = [*_lemmas("real", "reals"), *_lemmas("complex", "complexes")]
