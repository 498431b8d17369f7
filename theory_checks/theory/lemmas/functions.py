"""What each function's record says, as lemmas."""

from collections.abc import Iterator

from ..functions import FUNCTIONS, Function
from . import Lemma
from ._equations import symmetry


def _lemmas_of(entry: Function) -> Iterator[Lemma]:
    f = entry.name
    if entry.monotone:
        direction, on, _ = entry.monotone
        word, low, high = ("increasing", "x", "y") if direction > 0 else ("decreasing", "y", "x")
        yield Lemma(f"{f}_{word}", f"{f}({low}) <= {f}({high})", f"x, y in {on}", "x <= y")
        yield Lemma(f"{f}_strictly_{word}", f"{f}({low}) < {f}({high})", f"x, y in {on}", "x < y")
    if entry.parity:
        word, sign = ("even", "") if entry.parity > 0 else ("odd", "-")
        yield symmetry(f"{f}_{word}", f"{f}(x) == {sign}{f}(-x)")


LEMMAS = [lemma for entry in FUNCTIONS.values() for lemma in _lemmas_of(entry)]
