"""When a random variable is bounded, and when it has a mean. X, Y are numbers, U, V vectors, and F, G families."""

from ._averages import of_random

_HAS, _BOUNDED = "Defined(Expect({}))".format, "Exists(c in reals, Surely(Abs({}) <= c))".format
_RANGE, _REAL = "a, b in integers", "Surely(Real(X)); Surely(Real(Y))"

# fmt: off
LEMMAS = [
    of_random("between", _BOUNDED("X"), "a, b in reals", "Surely(a <= X); Surely(X <= b)"),
    of_random("constant", _BOUNDED("z"), "z in complexes"),
    *(of_random(f"bounded_{name}", _BOUNDED(term), "", f"{_BOUNDED('X')}; {_BOUNDED('Y')}")
      for name, term in (("sum", "X + Y"), ("product", "X*Y"))),
    *(of_random(f"bounded_{name}", _BOUNDED(term), "", _BOUNDED("X"))
      for name, term in (("negative", "-X"), ("exp", "exp(X)"), ("abs", "Abs(X)"), ("sqrt", "sqrt(X)"))),
    of_random("bounded_quotient", _BOUNDED("X/z"), "z in complexes", f"z != 0; {_BOUNDED('X')}"),
    of_random("bounded_power", _BOUNDED("X**n"), "n in 1..oo", _BOUNDED("X")),
    of_random("bounded", _HAS("X"), "", _BOUNDED("X")),
    of_random("times_bounded", _HAS("X*Y"), "", f"{_BOUNDED('X')}; {_HAS('Y')}"),
    of_random("dominated", _HAS("X"), "", f"Surely(Abs(X) <= 1 + Abs(Y)); {_HAS('Y')}"),
    of_random("abs", _HAS("Abs(X)"), "", _HAS("X")),
    of_random("of_abs", _HAS("X"), "", _HAS("Abs(X)")),
    of_random("of_norm", _HAS("U"), "", _HAS("norm(U)")),
    *(of_random(name.lower(), _HAS(f"{name}(X, Y)"), "", f"{_REAL}; {_HAS('X')}; {_HAS('Y')}")
      for name in ("Max", "Min")),
    *(of_random(name.lower(), _HAS(f"{name}(F[k], k in a..b)"), "a in integers; b in a..oo",
                f"ForAll(k in a..b, Surely(Real(F[k]))); ForAll(k in a..b, {_HAS('F[k]')})")
      for name in ("Sup", "Inf")),
    of_random("root", _HAS("X"), "", _HAS("X**2")),
    of_random("product", _HAS("X*Y"), "", f"{_HAS('X**2')}; {_HAS('Y**2')}"),
    of_random("dot", _HAS("dot(U, V)"), "", f"{_HAS('norm(U)**2')}; {_HAS('norm(V)**2')}"),
    of_random("square_of_sum", _HAS("Sum(F[k], (k, a, b))**2"), _RANGE, f"ForAll(k in a..b, {_HAS('F[k]**2')})"),
    of_random("vector_square_of_sum", _HAS("norm(Sum(G[k], (k, a, b)))**2"), _RANGE,
              f"ForAll(k in a..b, {_HAS('norm(G[k])**2')})"),
]
# fmt: on
