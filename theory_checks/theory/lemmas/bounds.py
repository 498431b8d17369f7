"""Plain bounds on one call of a function. Linear arithmetic uses each wherever that call occurs."""

from . import Lemma

_X, _XY, _Z = "x in reals", "x, y in reals", "z in complexes"

LEMMAS = [
    Lemma("abs", "x <= Abs(x) and -x <= Abs(x)", _X),
    Lemma("abs_positive", "0 < Abs(z)", _Z, "z != 0"),
    Lemma("max", "x <= Max(x, y) and y <= Max(x, y)", _XY),
    Lemma("min", "Min(x, y) <= x and Min(x, y) <= y", _XY),
    Lemma("floor", "x - 1 < floor(x) <= x", _X),
    Lemma("ceiling", "x <= ceiling(x) < x + 1", _X),
    Lemma("remainder", "0 <= Mod(x, y) < y", _XY, "0 < y"),
    Lemma("arctangent", "-pi/2 < atan(x) < pi/2", _X),
    Lemma("arcsine", "-pi/2 <= asin(x) <= pi/2", "x in [-1, 1]"),
    Lemma("arccosine", "0 <= acos(x) <= pi", "x in [-1, 1]"),
    Lemma("argument", "-pi < arg(z) <= pi", _Z, "z != 0"),
    Lemma("gamma_positive", "0.885 < gamma(x)", "x in (0, oo)", source="DLMF 5.4(iii)"),
    Lemma("rgamma_positive", "0 < rgamma(x) < 1.13", "x in (0, oo)", source="DLMF 5.4(iii)"),
    Lemma("beta_positive", "0 < beta(x, y)", "x, y in (0, oo)"),
]
