"""Plain bounds on one call of a function. Linear arithmetic uses each wherever that call occurs."""

from . import Lemma

_X, _XY, _Z = "x in reals", "x, y in reals", "z in complexes"

LEMMAS = [
    Lemma("abs", "x <= Abs(x) and -x <= Abs(x)", _X),
    Lemma("max", "x <= Max(x, y) and y <= Max(x, y)", _XY),
    Lemma("min", "Min(x, y) <= x and Min(x, y) <= y", _XY),
    Lemma("floor", "x - 1 < floor(x) <= x", _X),
    Lemma("ceiling", "x <= ceiling(x) < x + 1", _X),
    Lemma("remainder", "0 <= Mod(x, y) < y", _XY, "0 < y"),
    Lemma("arctangent", "-pi/2 < atan(x) < pi/2", _X),
    Lemma("arcsine", "-pi/2 <= asin(x) <= pi/2", "x in [-1, 1]"),
    Lemma("arccosine", "0 <= acos(x) <= pi", "x in [-1, 1]"),
    Lemma("argument", "-pi < arg(z) <= pi", _Z, "z != 0"),
    Lemma("angle", "-pi < atan2(y, x) <= pi", _XY, "x != 0 or y != 0"),
    Lemma("even_power", "0 <= x**n", "x in (-oo, oo); n in integers", "Integer(n/2); Defined(x**n)"),
    Lemma("odd_power", "x**n <= 0", "x in (-oo, 0]; n in integers", "Integer((n + 1)/2); Defined(x**n)"),
]
