"""The modulus, and classical bounds on the moduli of functions. Bounds of one source are used together."""

from collections.abc import Iterator

from . import Lemma

_Z, _RIGHT = "z in complexes", "1 < re(z)"
_STIRLING = "sqrt(2*pi)*Abs(z**(z - 1/2)*exp(-z))"
_EXPONENTIALS = "the moduli of the exponentials that make them up (DLMF 4.18.5, 4.18.6)"
_EULER = "the moduli in Euler's integral and products, and in Dirichlet's series (DLMF 5.6.6, 5.6.7, 25.2.11)"
_BRANCHES = "the strips that hold the branches of Lambert's W (DLMF 4.13)"
_SERIES = {  # At which operand, the first terms, the sum of the moduli of all the terms, and the radius.
    "exp": ("z", ["1", "z", "z**2/2", "z**3/6", "z**4/24"], "exp(r)", ""),
    "sin": ("z", ["z", "-z**3/6", "z**5/120"], "sinh(r)", ""),
    "cos": ("z", ["1", "-z**2/2", "z**4/24"], "cosh(r)", ""),
    "sinh": ("z", ["z", "z**3/6", "z**5/120"], "sinh(r)", ""),
    "cosh": ("z", ["1", "z**2/2", "z**4/24"], "cosh(r)", ""),
    "erf": ("z", ["2*z/sqrt(pi)"], "erfi(r)", ""),
    "log": ("1 + z", ["z", "-z**2/2", "z**3/3"], "-log(1 - r)", "1"),
    "atan": ("z", ["z", "-z**3/3"], "atanh(r)", "1"),
    "atanh": ("z", ["z", "z**3/3"], "atanh(r)", "1"),
    "asin": ("z", ["z", "z**3/6"], "asin(r)", "1"),
    "asinh": ("z", ["z", "-z**3/6"], "asin(r)", "1"),
    "tan": ("z", ["z", "z**3/3"], "tan(r)", "pi/2"),
    "tanh": ("z", ["z", "-z**3/3"], "tan(r)", "pi/2"),
}


def _remainders(f: str, operand: str, terms: list[str], majorant: str, radius: str) -> Iterator[Lemma]:
    for count in range(len(terms) + 1):
        rest = "".join(f" - ({term})" for term in terms[:count])
        size = majorant.replace("r)", "Abs(z))") + rest.replace("(-", "(").replace("z", "Abs(z)")
        statement, given = f"Abs({f}({operand}){rest}) <= {size}", f"Abs(z) < {radius}" * bool(radius)
        yield Lemma(f"{f}_remainder_{count}", statement, _Z, given, "the moduli of the terms of the power series")


# fmt: off
LEMMAS = [
    Lemma("by_parts", "Abs(z) == sqrt(re(z)**2 + im(z)**2)", _Z),
    Lemma("triangle", "Abs(z) - Abs(w) <= Abs(z + w) <= Abs(z) + Abs(w)", "z, w in complexes"),
    *(
        Lemma(f, f"sinh(Abs({part}(z))) <= Abs({f}(z)) <= cosh({part}(z))", _Z, source=_EXPONENTIALS)
        for f, part in (("sin", "im"), ("cos", "im"), ("sinh", "re"), ("cosh", "re"))
    ),
    Lemma("sinc", "Abs(sinc(z)) <= cosh(im(z))", _Z, source=_EXPONENTIALS),
    Lemma("log", "Abs(log(Abs(z))) <= Abs(log(z)) <= Abs(log(Abs(z))) + pi", _Z, "z != 0", "the principal argument"),
    Lemma("gamma_above", "Abs(gamma(z)) <= gamma(re(z))", _Z, "0 < re(z)", _EULER),
    Lemma("gamma_below", "gamma(re(z))/sqrt(cosh(pi*im(z))) <= Abs(gamma(z))", _Z, "1/2 <= re(z)", _EULER),
    Lemma("zeta", "zeta(2*re(z))/zeta(re(z)) <= Abs(zeta(z)) <= zeta(re(z))", _Z, _RIGHT, _EULER),
    Lemma("stirling", f"{_STIRLING}*exp(-1/(6*Abs(z))) <= Abs(gamma(z)) <= {_STIRLING}*exp(1/(6*Abs(z)))", _Z,
          "0 <= re(z); z != 0", "the remainder of Stirling's series in the right half-plane (DLMF 5.11(ii))"),
    Lemma("principal_branch", "-pi < im(LambertW(z)) < pi", _Z, source=_BRANCHES),
    Lemma("branch_0", "-pi < im(LambertW(z, k)) < pi", f"{_Z}; k in 0..0", source=_BRANCHES),
    Lemma("upper_branches", "(2*k - 2)*pi < im(LambertW(z, k)) < (2*k + 1)*pi", f"{_Z}; k in 1..oo", "z != 0",
          _BRANCHES),
    Lemma("lower_branches", "(2*k - 1)*pi < im(LambertW(z, k)) < (2*k + 2)*pi", f"{_Z}; k in -oo..-2", "z != 0",
          _BRANCHES),
    Lemma("branch_minus_1", "-3*pi < im(LambertW(z, k)) <= 0", f"{_Z}; k in -1..-1", "z != 0", _BRANCHES),
    *(lemma for f, entry in _SERIES.items() for lemma in _remainders(f, *entry)),
]
# fmt: on
