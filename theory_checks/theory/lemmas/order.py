"""The order of the reals, and of the integers."""

from . import Lemma

_REALS, _INTEGERS, _COMPLEXES = "x, y in reals", "m, n in integers", "z, w in complexes"

LEMMAS = [
    Lemma("antisymmetry", "x == y", _REALS, "x <= y; y <= x"),
    Lemma("strictness", "x < y", _REALS, "x <= y; x != y"),
    Lemma("trichotomy", "x < y or y < x", _REALS, "x != y"),
    Lemma("positive_square", "0 < x**2", "x in reals", "x != 0"),
    *(
        lemma
        for prefix, op in (("", "<="), ("strictly_", "<"))
        for lemma in (
            Lemma(
                f"{prefix}by_powers",
                f"x {op} y",
                "x in reals; y in [0, oo); n in 1..oo",
                f"Implies(0 {'<=' if prefix else '<'} x, x**n {op} y**n)",
            ),
            Lemma(
                f"{prefix}by_logarithms", f"x {op} y", _REALS, f"0 {op} y; Implies(0 < x, 0 < y and log(x) {op} log(y))"
            ),
            Lemma(f"{prefix}by_exponentials", f"x {op} y", _REALS, f"exp(x) {op} exp(y)"),
        )
    ),
    Lemma("between", "Exists(s in [0, 1], x == a + (b - a)*s)", "a, b in reals; x in [a, b]"),
    Lemma("next_integer", "m + 1 <= n", _INTEGERS, "m < n"),
    Lemma("previous_integer", "m <= n", _INTEGERS, "m < n + 1"),
    Lemma("not_an_integer", "n != x", "n in integers; x in reals", "x != floor(x)"),
    Lemma("floor_of_an_integer", "n == floor(n)", "n in integers"),
    Lemma("equal_parts", "re(z) == re(w) and im(z) == im(w)", _COMPLEXES, "z == w"),
    *(Lemma(f"unequal_by_{f.lower()}", "z != w", _COMPLEXES, f"{f}(z) != {f}(w)") for f in ("re", "im", "Abs")),
    Lemma("off_the_line", "im(z) != 0 and z != 0", f"{_COMPLEXES}; a, b in reals", "im(w) != 0; z == a*w + b; a != 0"),
    Lemma("reciprocal_off_the_line", "im(1/z) != 0", "z in complexes", "im(z) != 0"),
    Lemma("off_both_axes", "re(z) != 0 and im(z) != 0", "z in complexes", "im(z**2) != 0"),
    Lemma("real_by_parts", "Real(z)", "z in complexes", "im(z) == 0"),
    Lemma("within_a_real_log", "0 < x", "x in reals", "Real(log(x))"),
    Lemma("within_a_real_sqrt", "0 <= x", "x in reals", "Real(sqrt(x))"),
    Lemma("equal_to_a_real", "Real(z)", "z in complexes; x in reals", "z == x"),
    Lemma("equal_to_an_integer", "Integer(z)", "z in complexes; n in integers", "z == n"),
]
