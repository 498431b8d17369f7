"""Where a function does not take a value."""

from . import Lemma

_Z, _ZW, _ZC = "z in complexes", "z, w in complexes", "z, c in complexes"
_INVERSES = {
    "log": "exp(c)", "sqrt": "c**2", "LambertW": "c*exp(c)",
    "asin": "sin(c)", "acos": "cos(c)", "asinh": "sinh(c)", "acosh": "cosh(c)",
}  # fmt: skip

LEMMAS = [
    Lemma("exp", "exp(z) != 0", _Z),
    Lemma("real_exp", "exp(x) != c", "x in reals; c in (0, oo)", "x != log(c)"),
    *(Lemma(f"real_{f}", f"{f}(x) != 0", "x in reals", "x != 0") for f in ("sinh", "tanh", "erf", "erfi")),
    Lemma("exp_off_1", "exp(z) != 1", _Z, "not integer(z/(2*pi*I))"),
    Lemma("gamma", "gamma(z) != 0", _Z, "Defined(gamma(z))", "DLMF 5.2(i)"),
    Lemma("rgamma", "rgamma(z) != 0", _Z, "not pole(z)", "DLMF 5.2(i)"),
    Lemma("rf", "rf(z, w) != 0", _ZW, "not pole(z); Defined(rf(z, w))"),
    Lemma("power", "z**w != 0", _ZW, "z != 0"),
    Lemma("beside_atan", "1 + z**2 != 0", _Z, "Defined(atan(z))"),
    Lemma("within_atan", "Defined(atan(z))", _Z, "1 + z**2 != 0", "DLMF 4.23.26"),
    Lemma("sin", "sin(z) != 0", _Z, "not integer(z/pi)"),
    Lemma("cos", "cos(z) != 0", _Z, "not integer(z/pi + 1/2)"),
    Lemma("sinh", "sinh(z) != 0", _Z, "not integer(z/(pi*I))"),
    Lemma("cosh", "cosh(z) != 0", _Z, "not integer(z/(pi*I) + 1/2)"),
    *(
        Lemma(f.lower(), f"{f}(z) != 0", _Z, f"z != 0; Defined({f}(z))")
        for f in ("Abs", "sign", "conjugate", "atan", "atanh")
    ),
    *(Lemma(f.lower(), f"{f}(z) != c", _ZC, f"z != {inverse}; Defined({f}(z))") for f, inverse in _INVERSES.items()),
]
