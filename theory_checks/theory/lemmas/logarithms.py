"""The principal logarithm among the others: whole turns, and the quadrants."""

from . import Lemma
from ._equations import equation

_Z = "z in complexes"
ANGLES = {
    "anywhere": ("-pi < {} <= pi", "True"),
    "off_cut": ("-pi < {} < pi", "off_cut(z)"),
    "right": ("-pi/2 < {} < pi/2", "0 < re(z)"),
    "not_left": ("-pi/2 <= {} <= pi/2", "0 <= re(z)"),
    "above": ("0 < {} < pi", "0 < im(z)"),
    "not_below": ("0 <= {} <= pi", "0 <= im(z)"),
    "below": ("-pi < {} < 0", "im(z) < 0"),
    "lower_right": ("-pi/2 <= {} <= 0", "im(z) <= 0; 0 <= re(z)"),
}

# fmt: off
LEMMAS = [
    *(Lemma(f"angle_{name}", bounds.format("im(log(z))"), _Z, f"Defined(log(z)); {given}")
      for name, (bounds, given) in ANGLES.items()),
    Lemma("no_turn", "z == 0", _Z, "exp(z) == 1; -2*pi < im(z); im(z) < 2*pi", "DLMF 4.2.23"),
    equation("from_another", "log(z) == y + 2*pi*I*floor(1/2 - im(y)/(2*pi))", "4.8.8", "exp(y) == z"),
    equation("power", "z**a == exp(a*y)", "4.2.26", "log(z) == y"),
]
# fmt: on
