"""The signs of the circular functions, and where they stay off their peaks."""

from . import Lemma

ARCS = {
    "sin_positive": ("0 < sin(x)", "(", 0, 2, ")"),
    "sin_negative": ("sin(x) < 0", "(", 2, 4, ")"),
    "sin_nonnegative": ("0 <= sin(x)", "[", 0, 2, "]"),
    "sin_nonpositive": ("sin(x) <= 0", "[", 2, 4, "]"),
    "sin_below_1": ("sin(x) < 1", "(", 1, 5, ")"),
    "sin_above_minus_1": ("-1 < sin(x)", "(", -1, 3, ")"),
    "cos_positive": ("0 < cos(x)", "(", -1, 1, ")"),
    "cos_negative": ("cos(x) < 0", "(", 1, 3, ")"),
    "cos_nonnegative": ("0 <= cos(x)", "[", -1, 1, "]"),
    "cos_nonpositive": ("cos(x) <= 0", "[", 1, 3, "]"),
    "cos_below_1": ("cos(x) < 1", "(", 0, 4, ")"),
    "cos_above_minus_1": ("-1 < cos(x)", "(", -2, 2, ")"),
    "tan_positive": ("0 < tan(x)", "(", 0, 1, ")"),
    "tan_negative": ("tan(x) < 0", "(", -1, 0, ")"),
    "tan_nonnegative": ("0 <= tan(x)", "[", 0, 1, ")"),
    "tan_nonpositive": ("tan(x) <= 0", "(", -1, 0, "]"),
}
"""Each holds on an arc, whose ends are counted in quarter turns, and after any number k of whole turns."""

LEMMAS = [
    Lemma(name, statement, f"k in integers; x in {opening}(4*k + {low})*pi/2, (4*k + {high})*pi/2{closing}")
    for name, (statement, opening, low, high, closing) in ARCS.items()
]
