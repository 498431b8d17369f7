"""The principal logarithm among the others: whole turns, and the quadrants."""

from . import Lemma
from ._equations import equation

_Z, _ANGLE = "z in complexes", "im(log(z))"
_QUADRANTS = {
    "range": (f"-pi < {_ANGLE} <= pi", "True"),
    "off_cut": (f"{_ANGLE} < pi", "off_cut(z)"),
    "right": (f"-pi/2 < {_ANGLE} < pi/2", "0 < re(z)"),
    "not_left": (f"-pi/2 <= {_ANGLE} <= pi/2", "0 <= re(z)"),
    "above": (f"0 < {_ANGLE}", "0 < im(z)"),
    "not_below": (f"0 <= {_ANGLE}", "0 <= im(z)"),
    "below": (f"{_ANGLE} < 0", "im(z) < 0"),
    "not_above": (f"{_ANGLE} <= 0", "im(z) <= 0; 0 <= re(z)"),
}

# fmt: off
LEMMAS = [
    *(Lemma(f"angle_{name}", bound, _Z, f"Defined(log(z)); {given}") for name, (bound, given) in _QUADRANTS.items()),
    Lemma("no_turn", "z == 0", _Z, "exp(z) == 1; -2*pi < im(z); im(z) < 2*pi", "DLMF 4.2.23"),
    equation("from_another", "log(z) == y + 2*pi*I*floor(1/2 - im(y)/(2*pi))", "4.8.8", "exp(y) == z"),
    equation("power", "z**a == exp(a*y)", "4.2.26", "log(z) == y"),
]
# fmt: on
