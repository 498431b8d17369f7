"""Where a call of a function has a plainer value. Simplification uses each from left to right, wherever it holds."""

from . import Lemma

_X, _XY = "x in reals", "x, y in reals"

LEMMAS = [
    Lemma("re_of_real", "re(x) == x", _X),
    Lemma("im_of_real", "im(x) == 0", _X),
    Lemma("conjugate_of_real", "conjugate(x) == x", _X),
    Lemma("floor_of_integer", "floor(n) == n", "n in integers"),
    Lemma("ceiling_of_integer", "ceiling(n) == n", "n in integers"),
    Lemma("abs_of_positive", "Abs(x) == x", "x in [0, oo)"),
    Lemma("abs_of_negative", "Abs(x) == -x", "x in (-oo, 0]"),
    Lemma("sign_of_positive", "sign(x) == 1", "x in (0, oo)"),
    Lemma("sign_of_negative", "sign(x) == -1", "x in (-oo, 0)"),
    Lemma("sign_of_zero", "sign(x) == 0", _X, "x == 0"),
    Lemma("max_is_first", "Max(x, y) == x", _XY, "y <= x"),
    Lemma("max_is_second", "Max(x, y) == y", _XY, "x <= y"),
    Lemma("min_is_first", "Min(x, y) == x", _XY, "x <= y"),
    Lemma("min_is_second", "Min(x, y) == y", _XY, "y <= x"),
    Lemma("power", "x**y == exp(y*log(x))", "x in (0, oo); y in complexes"),
]
