"""Inequalities between integrals, and the tests of convergence that follow from them."""

from collections.abc import Iterator

from . import Lemma
from .integrals import RANGES

_F, _FG = "f in partial(reals, complexes)", "f, g in partial(reals, complexes)"


def _on(suffix: str, a: str, b: str, ends: str) -> Iterator[Lemma]:
    f, g = (f"Integral({name}(t), (t, {a}, {b}))" for name in "fg")
    each = f"ForAll(t in ({a}, {b}), {{}})".format
    yield Lemma(f"nonnegative{suffix}", f"0 <= {f}", _F + ends, f"{each('0 <= f(t)')}; Defined({f})")
    yield Lemma(
        f"positive{suffix}", f"0 < {f}", _F + ends, f"{'a < b; ' * (not suffix)}{each('0 < f(t)')}; Defined({f})"
    )
    yield Lemma(
        f"triangle{suffix}",
        f"Abs({f}) <= {g}",
        _FG + ends,
        f"{each('Abs(f(t)) <= g(t)')}; Defined({f}); Defined({g})",
        "the triangle inequality",
    )
    yield Lemma(
        f"dominated{suffix}",
        f"Abs({f}) <= {g}",
        _FG + ends,
        f"{each('Abs(f(t)) <= g(t)')}; Continuous(t in ({a}, {b}), f(t)); Defined({g})",
        "the comparison test",
    )


def _against_a_power(name: str, interval: str, over: str, distance: str, approach: str) -> Lemma:
    return Lemma(
        f"converges_{name}",
        f"Defined(Integral(f(t), (t, {interval[1:-1]})))",
        f"{_F}; {over}",
        f"Continuous(t in {interval}, f(t)); Limit({distance}**p*f(t), t, {approach}) == 0",
        "the comparison test",
    )


_FINITE = "a in reals; b in (a, oo); p in (-oo, 1)"

LEMMAS = [
    *(lemma for suffix, ends in RANGES.items() for lemma in _on(suffix, *ends)),
    _against_a_power("at_start", "(a, b]", _FINITE, "(t - a)", "a, '+'"),
    _against_a_power("at_end", "[a, b)", _FINITE, "(b - t)", "b, '-'"),
    _against_a_power("up", "[a, oo)", "a in reals; p in (1, oo)", "t", "oo"),
    _against_a_power("down", "(-oo, b]", "b in reals; p in (1, oo)", "(-t)", "-oo"),
    *(
        Lemma(
            name,
            f"Integral(g(t), (t, a, oo)) == {infinity}",
            f"{_FG}; a in reals",
            f"Limit(f(t), t, oo) == {infinity}; Continuous(t in [a, oo), f(t)); Real(f(a));"
            " ForAll(t in (a, oo), Derivative(f(t), t) == g(t))",
            "the fundamental theorem of calculus",
        )
        for name, infinity in (("diverges", "oo"), ("diverges_below", "-oo"))
    ),
]
