"""Traces, forms and products of matrices, by their entries."""

from . import Lemma

_X = "m, n in integers; X in reals^(m, n)"
_SMALL, _FOUR = "[[a, b], [c, d]]", "a, b, c, d in reals"

LEMMAS = [
    Lemma("trace", "trace(X) == Sum(X[i, i], (i, 1, n))", "n in integers; X in reals^(n, n)"),
    Lemma(
        "trace_of_a_product",
        "trace(transpose(X)*Y) == Sum(Sum(X[i, j]*Y[i, j], (j, 1, n)), (i, 1, m))",
        f"{_X}; Y in reals^(m, n)",
    ),
    Lemma(
        "form",
        "dot(x, X*y) == Sum(Sum(x[i]*X[i, j]*y[j], (j, 1, n)), (i, 1, m))",
        f"{_X}; x in reals^m; y in reals^n",
    ),
    Lemma("diagonal_form", "dot(x, diag(w)*y) == Sum(w[i]*x[i]*y[i], (i, 1, n))", "n in 1..oo; w, x, y in reals^n"),
    Lemma("diagonal_trace", "trace(diag(w)) == Sum(w[i], (i, 1, n))", "n in 1..oo; w in reals^n"),
    Lemma("small_det", f"det({_SMALL}) == a*d - b*c", _FOUR),
    Lemma("small_trace", f"trace({_SMALL}) == a + d", _FOUR),
    Lemma("small_psd", f"PSD({_SMALL})", _FOUR, "b == c; 0 <= a + d; b*c <= a*d"),
    Lemma("small_pd", f"PD({_SMALL})", _FOUR, "b == c; 0 < a; b*c < a*d"),
    Lemma("image", "(X*y)[k] == Sum(X[k, j]*y[j], (j, 1, n))", f"{_X}; y in reals^n; k in 1..m"),
    Lemma(
        "product",
        "(X*Y)[k, l] == Sum(X[k, j]*Y[j, l], (j, 1, n))",
        f"{_X}; p in integers; Y in reals^(n, p); k in 1..m; l in 1..p",
    ),
]
