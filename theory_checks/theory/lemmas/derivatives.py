"""Derivatives of any order. They depend only on the values near the point."""

from collections.abc import Iterator

from . import Lemma

_NTH = "Derivative({}(x), (x, n))".format
_NEARBY = "f, g in partial(reals, complexes); h in partial(reals, reals); x in reals"
_SAME = "0 < h(x); Continuous(t in reals, h(t)); ForAll(t in reals, Implies(0 < h(t) and Defined(g(t)), f(t) == g(t)))"


def _lemmas(kind: str, numbers: str) -> Iterator[Lemma]:
    one = f"f in partial({numbers}, complexes); x in {numbers}; n in 0..oo"
    two, analytic = f"g, {one}", "Analytic(f(x), x)"
    for name, statement, over, given in (
        ("of_analytic", f"Defined({_NTH('f')})", one, analytic),
        ("analytic", f"Analytic({_NTH('f')}, x)", one, analytic),
        ("of_order_0", f"{_NTH('f')} == f(x)", one, "n == 0; Defined(f(x))"),
        ("of_zero", "Derivative(0, (x, n)) == 0", f"x in {numbers}; n in 0..oo", ""),
        (
            "of_derivative",
            "Derivative(Derivative(f(x), (x, m)), (x, n)) == Derivative(f(x), (x, m + n))",
            f"{one}; m in 0..oo",
            analytic,
        ),
        (
            "linear",
            f"Derivative(f(x) + c*g(x), (x, n)) == {_NTH('f')} + c*{_NTH('g')}",
            f"{two}; c in complexes",
            f"Defined({_NTH('f')}); Defined({_NTH('g')})",
        ),
        (
            "times_the_variable",
            f"Derivative(x*f(x), (x, n)) == x*{_NTH('f')} + n*Derivative(f(x), (x, n - 1))",
            one,
            f"1 <= n; {analytic}",
        ),
        (
            "same",
            f"{_NTH('f')} == {_NTH('g')}",
            two,
            f"Defined({_NTH('g')}); ForAll(t in {numbers}, Implies(Defined(g(t)), f(t) == g(t)))",
        ),
    ):
        yield Lemma(f"{name}_{kind}", statement, over, given)


LEMMAS = [
    *_lemmas("real", "reals"),
    *_lemmas("complex", "complexes"),
    Lemma("same_nearby", f"{_NTH('f')} == {_NTH('g')}", f"{_NEARBY}; n in 0..oo", f"Defined({_NTH('g')}); {_SAME}"),
    Lemma("analytic_nearby", "Analytic(f(x), x)", _NEARBY, f"Analytic(g(x), x); {_SAME}"),
]
