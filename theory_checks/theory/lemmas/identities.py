"""Ways to show that two values are equal: by their squares, by a cofactor, and by continuity."""

from . import Lemma

_ZW, _F = "z, w in complexes", "f in partial(reals, complexes)"
_ANALYTIC = "Analytic(f(t), t)"


def _at_first(claim: str) -> str:
    """That the claim holds for all small t > 0."""
    return f"Exists(d in (0, oo), ForAll(t in (0, d), {claim}))"


# fmt: off
LEMMAS = [
    Lemma("cofactor", "z == 0", _ZW, "z*w == 0; w != 0"),
    Lemma("no_pole", "not pole(z)", "z in complexes", "ForAll(n in -oo..0, z != n)"),
    Lemma("no_real_pole", "0 < z or z != floor(z)", "z in reals", "ForAll(n in -oo..0, z != n)"),
    Lemma("factor", "z != 0", _ZW, "z*w != 0"),
    Lemma("either_root", "z == w or z == -w", _ZW, "z**2 == w**2"),
    Lemma("equal_squares", "x == y", "x, y in reals", "x**2 == y**2; 0 <= x*y"),
    Lemma("by_continuity", "f(t) == 0", f"{_F}; t in reals; d in (0, oo)",
          f"{_ANALYTIC}; ForAll(s in (0, d), Implies(Defined(f(t + s)), f(t + s) == 0))"),
    Lemma("isolated_poles", _at_first("Defined(gamma(f(t)))"), f"{_F}; {_ZW}",
          "w != 0; ForAll(t in reals, f(t) == z + w*t)"),
    Lemma("isolated_roots", _at_first("a + b*t + c*t**2 != 0"), "a, b, c in complexes", "c != 0 or b != 0 or a != 0"),
    *(Lemma(f"isolated_values_of_{f}", _at_first(f"{f}(z + w*t) != c"), "z, w, c in complexes", "w != 0")
      for f in ("sin", "cos", "sinh", "cosh", "exp")),
    Lemma("stays_positive", _at_first("0 < f(t)"), "f in partial(reals, reals)",
          "Continuous(t in [0, 1], f(t)); 0 < f(0)"),
]
# fmt: on
