"""Vectors by their coordinates."""

from . import Lemma

_X, _XY = "d in integers; x in reals^d", "d in integers; x, y in reals^d"
_F = "d in 1..oo; f in partial(integers, complexes)"

LEMMAS = [
    Lemma("dot", "dot(x, y) == Sum(x[i]*y[i], (i, 1, d))", _XY),
    Lemma("length", "norm(x) == sqrt(Sum(x[i]**2, (i, 1, d)))", _X),
    Lemma("even_power", "norm(x, 2*n)**(2*n) == Sum(x[i]**(2*n), (i, 1, d))", f"{_X}; n in 1..oo"),
    Lemma("power", "norm(x, p)**p == Sum(Abs(x[i])**p, (i, 1, d))", f"{_X}; p in (0, oo)"),
    Lemma("norm", "norm(x, p) == Sum(Abs(x[i])**p, (i, 1, d))**(1/p)", f"{_X}; p in (0, oo)"),
    Lemma("largest", "norm(x, oo) == Sup(Abs(x[i]), i in 1..d)", _X),
    Lemma("formula", "Defined(Vector(f(i), (i, 1, d)))", _F, "ForAll(i in 1..d, Real(f(i)))"),
    Lemma(
        "tangent",
        "(b - a + 1)*c <= Sum(f(k), (k, a, b))",
        "f, g in partial(integers, complexes); a in integers; b in a..oo; c, s in reals",
        "ForAll(k in a..b, c + s*(g(k) - Sum(g(j), (j, a, b))/(b - a + 1)) <= f(k))",
        "Jensen's inequality",
    ),
]
