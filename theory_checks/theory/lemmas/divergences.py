"""Relative entropy and total variation. Only p and q need be distributions: the other vectors may have any mass."""

from . import Lemma

_D = "d in 1..oo"
_PQ, _AFFINITY = f"{_D}; p, q in simplex(d)", "Sum(sqrt(p[i]*q[i]), (i, 1, d))"
_FAMILIES = f"{_D}; f, g in partial(integers, reals^d); a, b in integers"
_LOG_SUM, _MASS = "the log-sum inequality (Cover and Thomas, theorem 2.7.1)", "Sum(u[i], (i, 1, d))"
_CONCAVE = "the concavity of entropy (Cover and Thomas, theorem 2.7.3)"

# fmt: off
LEMMAS = [
    Lemma("pinsker", "2*TV(p, q)**2 <= KL(p, q)", _PQ, "Defined(KL(p, q))", "Pinsker's inequality"),
    Lemma("le_cam", f"TV(p, q)**2 <= 1 - {_AFFINITY}**2", _PQ, source="Le Cam's inequality (Tsybakov, lemma 2.3)"),
    Lemma("affinity", f"exp(-KL(p, q)) <= {_AFFINITY}**2", _PQ, "Defined(KL(p, q))",
          "Jensen's inequality (Tsybakov, lemma 2.6)"),
    Lemma("kl_of_two", "KL(u + x, v + y) <= KL(u, v) + KL(x, y)", f"{_D}; u, v, x, y in reals^d",
          "Defined(KL(u, v)); Defined(KL(x, y))", _LOG_SUM),
    *(Lemma(f"{name.lower()}_of_sums",
            f"{name}(Sum(f(k), (k, a, b)), Sum(g(k), (k, a, b))) <= Sum({name}(f(k), g(k)), (k, a, b))", _FAMILIES,
            f"ForAll(k in a..b, Defined({name}(f(k), g(k))))", source)
      for name, source in (("KL", _LOG_SUM), ("TV", "the triangle inequality"))),
    Lemma("entropy_of_two", "s*entropy(u) + t*entropy(v) <= entropy(s*u + t*v)",
          f"{_D}; u, v in [0, oo)^d; s, t in [0, oo)", "s + t == 1", _CONCAVE),
    Lemma("entropy_of_sums", "Sum(w(k)*entropy(f(k)), (k, a, b)) <= entropy(Sum(w(k)*f(k), (k, a, b)))",
          f"{_D}; f in partial(integers, reals^d); w in partial(integers, reals); a, b in integers",
          "ForAll(k in a..b, 0 <= w(k)); Sum(w(k), (k, a, b)) == 1; ForAll(k in a..b, Defined(entropy(f(k))))",
          _CONCAVE),
    Lemma("kl_scaled", "KL(s*u, s*v) == s*KL(u, v)", f"{_D}; u, v in reals^d; s in [0, oo)", "Defined(KL(u, v))"),
    Lemma("kl_along", f"KL(s*u, t*u) == Piecewise((0, s == 0), (s*log(s/t), True))*{_MASS}",
          f"{_D}; u in [0, oo)^d; s, t in [0, oo)", "0 < t or s == 0"),
    Lemma("tv_along", f"TV(s*u, t*u) == Abs(s - t)/2*{_MASS}", f"{_D}; u in [0, oo)^d; s, t in reals"),
]
# fmt: on
