"""Integrals of the classical orthogonal polynomials against their weights."""

from ._definite import Row, between


def _orthogonal(polynomial: str, weight: str, norm: str, given: str = "") -> list[Row]:
    name, other = polynomial.partition("(")[0], polynomial.replace("n,", "m,")
    return [
        (f"{name}_norm", f"{polynomial}**2*{weight}", norm, given, "18.3"),
        (f"{name}_product", f"{polynomial}*{other}*{weight}", f"Piecewise(({norm}, n == m), (0, True))", given, "18.3"),
        (f"{name}_mean", f"{polynomial}*{weight}", f"Piecewise(({norm}, n == 0), (0, True))", given, "18.3"),
    ]


def _half_moment(polynomial: str, weight: str, d: str, scale: str = "1", given: str = "") -> Row:
    """The polynomial is a multiple of the spherical Legendre one in dimension d."""
    value = f"sqrt(pi)*gamma(a + 1)*gamma(({d} - 1)/2)*rgamma((a - n)/2 + 1)/(2**(a + 1)*gamma((n + {d} + a)/2))"
    name = f"{polynomial.partition('(')[0]}_half_moment"
    return name, f"t**a*{polynomial}*{weight}", f"{scale}*{value}", f"re(a) > -1{given}", "18.17.37"


def _against_any_weight(polynomial: str, d: str) -> Row:
    m = "floor(n/2)"
    ratio = f"rf(1/2, {m})*rf(({d} - 3)/2 - b, {m})/(rf(({d} - 1)/2, {m})*rf(b + 3/2, {m}))"
    name, value = f"{polynomial.partition('(')[0]}_weighted", f"(1 + (-1)**n)/2*beta(1/2, b + 1)*{ratio}"
    return name, f"{polynomial}*(1 - t**2)**b", value, "re(b) > -1", "16.4.3"


_SPHERICAL = "spherical_legendre(d, n, t)", "(1 - t**2)**((d - 3)/2)"
_LEGENDRE = "legendre(n, t)", "1"
_FIRST_KIND, _SECOND_KIND = ("chebyshevt(n, t)", "1/sqrt(1 - t**2)"), ("chebyshevu(n, t)", "sqrt(1 - t**2)")
_GEGENBAUER = "gegenbauer(n, x, t)", "(1 - t**2)**(x - 1/2)"

# fmt: off
LEMMAS = [
    *between(
        "0", "1",
        _half_moment(*_LEGENDRE, "3"),
        _half_moment(*_FIRST_KIND, "2"),
        _half_moment(*_SECOND_KIND, "4", "(n + 1)"),
        _half_moment(*_GEGENBAUER, "2*x + 2", "rf(2*x, n)/factorial(n)", "; x > -1/2"),
    ),
    *between(
        "-1", "1",
        *_orthogonal(*_SPHERICAL, "beta(1/2, (d - 1)/2)*Piecewise((1, n == 0),"
                     " (factorial(n)*gamma(d - 1)/((2*n + d - 2)*gamma(n + d - 2)), True))"),
        *_orthogonal(*_LEGENDRE, "2/(2*n + 1)"),
        *_orthogonal(*_FIRST_KIND, "Piecewise((pi, n == 0), (pi/2, True))"),
        *_orthogonal(*_SECOND_KIND, "pi/2"),
        *_orthogonal(*_GEGENBAUER, "pi*2**(1 - 2*x)*gamma(n + 2*x)/(factorial(n)*(n + x)*gamma(x)**2)",
                     "x > -1/2; x != 0"),
        *_orthogonal("jacobi(n, x, y, t)", "(1 - t)**x*(1 + t)**y",
                     "2**(x + y + 1)*gamma(n + x + 1)*gamma(n + y + 1)/((2*n + x + y + 1)*factorial(n))"
                     "*rgamma(n + x + y + 1)", "x > -1; y > -1; 2*n + x + y + 1 != 0"),
        _against_any_weight(_SPHERICAL[0], "d"),
        _against_any_weight(_LEGENDRE[0], "3"),
    ),
    *between(
        "-oo", "oo",
        *_orthogonal("hermite(n, t)", "exp(-t**2)", "sqrt(pi)*2**n*factorial(n)"),
        ("hermite_shifted", "hermite(n, t)*exp(-t**2 + b*t)", "sqrt(pi)*b**n*exp(b**2/4)", "", "GR 7.374.6"),
    ),
]
# fmt: on
