"""The steps of Chernoff's method. X, Y are random numbers, and F is a family of them."""

from . import Lemma
from ._averages import of_random

_RANGE, _MAXIMAL = "a in integers; b in a..oo", "the maximal inequality (Boucheron, Lugosi and Massart, section 2.5)"
_BOUND = "Expect(exp(X)) <= exp(c)"

# fmt: off
LEMMAS = [
    of_random("shift", "Expect(exp(Y)) <= exp(c + e)", "c, e in reals", f"Surely(Y == X + e); {_BOUND}"),
    of_random("majorant", "Expect(exp(X)) <= exp(Expect(Y))", "",
              "Surely(Real(X)); Surely(exp(X) <= 1 + Y); Defined(Expect(Y))"),
    of_random("sum", "Expect(exp(s*Sum(F[k], (k, a, b)))) <= exp(Sum(f(k), (k, a, b)))",
              "f in partial(integers, complexes); a, b in integers; s in reals",
              "Independent(Family(F[k], k in a..b)); ForAll(k in a..b, Surely(Real(F[k])));"
              "ForAll(k in a..b, Real(f(k))); ForAll(k in a..b, Expect(exp(s*F[k])) <= exp(f(k)))", "independence"),
    of_random("pair", "Expect(exp(s*X + t*Y)) <= exp(c + e)", "s, t, c, e in reals",
              "Independent(X, Y); Surely(Real(X)); Surely(Real(Y)); Expect(exp(s*X)) <= exp(c);"
              "Expect(exp(t*Y)) <= exp(e)", "independence"),
    *(of_random(name, f"Prob(c {op} Sup(F[k], k in a..b)) <= Sum(Prob(c {op} F[k]), (k, a, b))",
                f"{_RANGE}; c in reals", "ForAll(k in a..b, Surely(Real(F[k])))", "the union bound")
      for name, op in (("union", "<="), ("strict_union", "<"))),
    of_random("tail", "Expect(Y) <= exp(c)", "c in reals",
              f"Surely(Real(X)); Surely(Y == 0 or (Y == 1 and 0 <= X)); {_BOUND}", "Chernoff's bound"),
    of_random("maximum", "s*Expect(Sup(F[k], k in a..b)) <= log(b - a + 1) + c", f"{_RANGE}; s in (0, oo); c in reals",
              "Defined(Expect(Sup(F[k], k in a..b))); ForAll(k in a..b, Expect(exp(s*F[k])) <= exp(c))", _MAXIMAL),
    of_random("largest_size", "s*Expect(Sup(Abs(F[k]), k in a..b)) <= log(2*(b - a + 1)) + c",
              f"{_RANGE}; s in (0, oo); c in reals",
              "ForAll(k in a..b, Surely(Real(F[k]))); ForAll(k in a..b, Expect(exp(s*F[k])) <= exp(c));"
              "ForAll(k in a..b, Expect(exp(-s*F[k])) <= exp(c))", _MAXIMAL),
    Lemma("exponent", "x <= b", "x, c in reals; b in (0, oo)", "x <= exp(c); c <= log(b)"),
    Lemma("best_parameter", "e <= 2*sqrt(a*b)", "e in reals; a, b in [0, oo)",
          "ForAll(s in (0, oo), s*e <= a + b*s**2)", "AM-GM"),
    Lemma("bernstein", "exp(y) <= 1 + y + y**2/(2*(1 - a/3))", "a in [0, 3); y in (-oo, a]",
          source="Bernstein's bound on the exponential series"),
    Lemma("bennett", "exp(s*y) <= 1 + s*y + y**2*(exp(s*b) - 1 - s*b)/b**2",
          "s in [0, oo); b in (0, oo); y in (-oo, b]",
          source="Bennett's bound on the exponential series"),
    Lemma("chord", "exp(s*y) <= 1 + y*(exp(s*b) - 1)/b", "s in reals; b in (0, oo); y in [0, b]",
          source="the convexity of exp"),
]
# fmt: on
