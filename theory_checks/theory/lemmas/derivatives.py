"""Derivatives of any order. They depend only on the values near the point."""

from . import Lemma

_NTH = "Derivative({}(x), (x, n))".format
_NEARBY = "f, g in partial(reals, complexes); h in partial(reals, reals); x in reals"
_SAME = "0 < h(x); Continuous(t in reals, h(t)); ForAll(t in reals, Implies(0 < h(t) and Defined(g(t)), f(t) == g(t)))"

LEMMAS = [
    *(
        lemma
        for kind, numbers in (("real", "reals"), ("complex", "complexes"))
        for f in [f"f in partial({numbers}, complexes); x in {numbers}"]
        for lemma in (
            Lemma(f"of_analytic_{kind}", f"Defined({_NTH('f')})", f"{f}; n in 0..oo", "Analytic(f(x), x)"),
            Lemma(f"analytic_{kind}", f"Analytic({_NTH('f')}, x)", f"{f}; n in 0..oo", "Analytic(f(x), x)"),
            Lemma(f"of_order_0_{kind}", "Derivative(f(x), (x, 0)) == f(x)", f, "Defined(f(x))"),
        )
    ),
    Lemma("same_nearby", f"{_NTH('f')} == {_NTH('g')}", f"{_NEARBY}; n in 0..oo", f"Defined({_NTH('g')}); {_SAME}"),
    Lemma("analytic_nearby", "Analytic(f(x), x)", _NEARBY, f"Analytic(g(x), x); {_SAME}"),
]
