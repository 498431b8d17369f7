"""Turns the rows of a table of definite integrals in t into lemmas."""

import re
from collections.abc import Iterator

from . import Lemma

Row = tuple[str, str, str, str, str]
"""A name, the integrand, the value, the conditions, and a source: in the DLMF, or in Gradshteyn and Ryzhik (GR)."""

_DOMAINS = {"m": "0..oo", "n": "0..oo", "p": "(0, oo)", "q": "(0, oo)", "x": "reals", "y": "reals", "d": "(1, oo)"}


def between(low: str, high: str, *rows: Row) -> Iterator[Lemma]:
    """m and n are natural, p and q positive, x and y real, d is above 1, and any other parameter is complex."""
    for name, body, value, given, source in rows:
        letters = sorted(set(re.findall(r"\b[a-su-z]\b", body)))
        over = "; ".join(f"{letter} in {_DOMAINS.get(letter, 'complexes')}" for letter in letters)
        source = f"DLMF {source}" if source[0].isdigit() else source
        yield Lemma(name, f"Integral({body}, (t, {low}, {high})) == {value}", over, given, source)


def with_logarithms(*rows: Row) -> Iterator[Row]:
    """Each Mellin transform, and its derivatives in the exponent a of t. The conditions must be open in a."""
    for name, body, value, given, source in rows:
        yield name, body, value, given, source
        slope = f"Derivative({value}, (a, m))"
        yield f"{name}_logarithm", f"log(t)**m*{body}", slope, f"{given}; 1 <= m; Defined({slope})", source
