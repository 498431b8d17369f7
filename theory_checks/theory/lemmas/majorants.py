"""Inequalities between numbers whose means are the classical inequalities of probability, for any random y."""

from . import Lemma

_REACHES = "Indicator(a <= y)"
_TANGENT = "m**r + r*m**(r - 1)*(y - m)"
_SIZES, _BOTH = "y, z in complexes; a, b in reals", "Abs(y) <= a; Abs(z) <= b"

LEMMAS = [
    Lemma("weaker", f"0 <= Indicator(a < y) <= {_REACHES}", "a, y in reals"),
    Lemma("markov", f"{_REACHES} <= y/a", "a in (0, oo); y in [0, oo)", source="Markov's inequality"),
    Lemma("chebyshev", f"{_REACHES} <= y**(2*n)/a**(2*n)", "a in (0, oo); y in reals; n in 1..oo",
          source="Markov's inequality"),
    Lemma("cantelli", f"{_REACHES} <= ((a - m)*(y - m) + v)**2/((a - m)**2 + v)**2",
          "m in reals; a in (m, oo); v in [0, oo); y in reals", source="Cantelli's inequality"),
    Lemma("chernoff", f"{_REACHES} <= exp(s*(y - a))", "a, y in reals; s in [0, oo)", source="Chernoff's bound"),
    Lemma("two_sides", "Indicator(a <= Abs(y)) <= Indicator(a <= y) + Indicator(a <= -y)", "a, y in reals",
          source="the union bound"),
    Lemma("paley_zygmund", f"{_REACHES} <= 1 + 2*s*(y - a) + s**2*y**2", "a in (-oo, 0]; y in (-oo, 0]; s in [0, oo)",
          source="the Paley-Zygmund inequality"),
    Lemma("concave_power", f"y**r <= {_TANGENT}", "y in [0, oo); m in (0, oo); r in (0, 1]",
          source="Jensen's inequality"),
    Lemma("best_tangent", "e <= y**r", "e in reals; y in [0, oo); r in (0, 1]",
          f"ForAll(m in (0, oo), e <= {_TANGENT})", "Jensen's inequality"),
    Lemma("convex_power", f"{_TANGENT} <= y**r", "y in [0, oo); m in (0, oo); r in [1, oo)",
          source="Jensen's inequality"),
    Lemma("interpolation", "m**(r - 2)*((4 - r)*y**2 - (2 - r)*y**4/m**2)/2 <= y**r",
          "y in [0, oo); m in (0, oo); r in (0, 2]", source="Hölder's inequality"),
    # What grows no faster than these has a mean.
    Lemma("size_of_real", "Abs(y) <= 1 + y**2", "y in reals"),
    Lemma("size_of_sum", "Abs(y + z) <= a + b", _SIZES, _BOTH),
    Lemma("size_of_product", "Abs(y*z) <= a*b", _SIZES, _BOTH),
    Lemma("size_of_quotient", "Abs(y/z) <= a/b", _SIZES, "Abs(y) <= a; 0 < b; b <= z"),
    *(Lemma(f"size_of_{f.lower()}", f"Abs({f}(y, z)) <= a + b", "y, z, a, b in reals", _BOTH) for f in ("Max", "Min")),
    Lemma("size_of_power", "Abs(y**r) <= (1 + a)**n", "y in complexes; a in reals; n in integers; r in [0, n]",
          "Abs(y) <= a"),
    Lemma("size_of_log", "Abs(log(y)) <= a + 1/b", "y, a, b in reals", "Abs(y) <= a; 0 < b; b <= y"),
    Lemma("size_of_size", "Abs(Abs(y)) <= a", "y in complexes; a in reals", "Abs(y) <= a"),
    Lemma("size_of_negative", "Abs(-y) <= a", "y in complexes; a in reals", "Abs(y) <= a"),
    Lemma("size_of_norm", "Abs(norm(v, p)) <= d*(1 + norm(v)**2)", "d in integers; v in reals^d; p in [1, oo)"),
    Lemma("size_of_largest", "Abs(norm(v, oo)) <= 1 + norm(v)**2", "d in integers; v in reals^d"),
    Lemma("size_of_exp", "Abs(exp(y)) <= exp(y)", "y in reals"),
    Lemma("size_of_exp_of_size", "Abs(exp(s*Abs(y))) <= exp(s*y) + exp(-s*y)", "s, y in reals"),
]  # fmt: skip
