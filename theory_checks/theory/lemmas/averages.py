"""Classical inequalities between averages. Each is for an expectation, and for a sum with weights that add up to 1."""

from collections.abc import Iterator

from . import Lemma
from ._averages import of_averages, of_random

_MEANS = "Defined(E{X}); Defined(E{Y}); Defined(E{Z})"
_SIGNS, _CAUCHY = f"All{{0 <= X}}; All{{0 <= Y}}; {_MEANS}", "the Cauchy-Schwarz inequality"
_WEIGHTS = "ForAll(k in l..m, 0 <= w(k)); Sum(w(k), (k, l, m)) == 1"
_WEIGHTED = "{}, w in partial(integers, complexes); l, m in integers"
_ASSOCIATION = "Chebyshev's association inequality"
_CONVEX_SETS = {
    "line": ("reals", "Real(X)"),
    "closed": ("[a, b]", "a <= X <= b"),
    "from": ("[a, oo)", "a <= X"),
    "above": ("(a, oo)", "a < X"),
}


def _jensen() -> Iterator[Lemma]:
    for op, order in ("Convex", "<="), ("Concave", ">="):
        for name, (domain, inside) in _CONVEX_SETS.items():
            ends = "".join(f"; {end} in reals" for end in "ab" if f"{end}," in domain or f" {end}]" in domain)
            yield from of_averages(
                f"{op.lower()}_{name}",
                f"f(E{{X}}) {order} E{{f(X)}}",
                f"f in partial(reals, reals){ends}",
                f"{op}(t in {domain}, f(t)); All{{{inside}}}; Defined(E{{X}}); Defined(E{{f(X)}})",
                "Jensen's inequality",
            )
        yield of_random(
            f"mean_{op.lower()}_space",
            f"f(Expect(U)) {order} Expect(f(U))",
            "f in partial(reals^d, reals)",
            f"{op}(t in reals^d, f(t)); Defined(Expect(U)); Defined(Expect(f(U)))",
            "Jensen's inequality",
        )


# fmt: off
LEMMAS = [
    *of_averages("cauchy_schwarz", "E{Z}**2 <= E{X}*E{Y}", "", f"{_SIGNS}; All{{Real(Z)}}; All{{Z**2 <= X*Y}}",
                 _CAUCHY),
    *of_averages("one_sided_cauchy_schwarz", "E{Z}**2 <= E{X}*E{Y}", "",
                 f"{_SIGNS}; All{{Z <= 0 or Z**2 <= X*Y}}; 0 <= E{{Z}}", _CAUCHY),
    *of_averages("holder", "Abs(E{Z}) <= E{X}**r*E{Y}**s", "r, s in (0, oo)",
                 f"r + s == 1; {_SIGNS}; All{{Abs(Z) <= X**r*Y**s}}", "Hölder's inequality"),
    *of_averages("minkowski", "E{Abs(Z)**r}**(1/r) <= E{Abs(X)**r}**(1/r) + E{Abs(Y)**r}**(1/r)", "r in [1, oo)",
                 "All{Abs(Z) <= Abs(X) + Abs(Y)}; Defined(E{Abs(X)**r}); Defined(E{Abs(Y)**r})",
                 "Minkowski's inequality"),
    *of_averages("hoeffding", "E{exp(s*X)} <= exp(s*E{X} + s**2*(b - a)**2/8)", "s, a, b in reals",
                 "All{a <= X}; All{X <= b}", "Hoeffding's lemma"),
    *_jensen(),
    Lemma("sum_weights", "ForAll(k in l..m, w(k) <= 1)", "w in partial(integers, complexes); l, m in integers",
          _WEIGHTS),
    Lemma("sum_positive", "0 < Sum(X(k), (k, l, m))", _WEIGHTED.format("X"),
          f"{_WEIGHTS}; ForAll(k in l..m, 0 <= X(k)); ForAll(k in l..m, w(k) <= 0 or 0 < X(k))"),
    of_random("mean_association", "Expect(X)*Expect(Y) <= Expect(X*Y)", "",
              "Surely(Real(X) and Real(Y)); Defined(Expect(X)); Defined(Expect(Y)); Defined(Expect(X*Y));"
              "Surely(ForAll(x, y in reals, Implies(x == X and y == Y, Surely(0 <= (X - x)*(Y - y)))))", _ASSOCIATION),
    Lemma("sum_association",
          "Sum(w(k)*X(k), (k, l, m))*Sum(w(k)*Y(k), (k, l, m)) <= Sum(w(k)*X(k)*Y(k), (k, l, m))",
          _WEIGHTED.format("X, Y"), f"{_WEIGHTS}; ForAll(k in l..m, Real(X(k)) and Real(Y(k)));"
          "ForAll(k in l..m, ForAll(j in l..m, 0 <= (X(k) - X(j))*(Y(k) - Y(j))))", _ASSOCIATION),
]
# fmt: on
